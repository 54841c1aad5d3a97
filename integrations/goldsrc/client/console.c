/* The engine's console: printing to it, reading its words, and the table of commands. The engine
 * calls a command or a server's message with no context. */
#include "client/state.h"

#include <marrow/wire.h>

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* GoldSrc formats into a buffer of 1024 bytes. */
enum {
    LONGEST_PRINT = 1000
};

typedef void engine_printer(const char *format, ...);

static void print_text(engine_printer *print, const char *text, size_t size)
{
    for (size_t done = 0; done < size; done += LONGEST_PRINT) {
        size_t piece = size - done < LONGEST_PRINT ? size - done : LONGEST_PRINT;
        print("%.*s", (int)piece, text + done);
    }
}

/* Names come from files and servers, which must not be able to forge a line. */
static void print_line(engine_printer *print, const char *prefix, const char *text)
{
    char line[2048];
    size_t length = (size_t)snprintf(line, sizeof line, "%s", prefix);
    length += strlen(mrw_make_printable(line + length, sizeof line - length, text));
    line[length] = '\n';
    print_text(print, line, length + 1);
}

void console_say(const client_plugin *plugin, const char *format, ...)
{
    char text[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(plugin->engine.print, "Marrow: ", text);
}

void console_print(const client_plugin *plugin, const char *format, ...)
{
    char text[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(plugin->engine.print, "", text);
}

void console_tell_developer(const client_plugin *plugin, const char *text)
{
    print_line(plugin->engine.print_for_developer, "Marrow: ", text);
}

static void write_log(void *user, mrw_log_level level, const char *message)
{
    (void)level;
    console_say(user, "%s", message);
}

mrw_log console_log(client_plugin *plugin)
{
    return (mrw_log){write_log, plugin};
}

static bool write_text(void *user, const char *text, size_t size)
{
    const client_plugin *plugin = user;
    print_text(plugin->engine.print, text, size);
    return true;
}

mrw_writer console_writer(client_plugin *plugin)
{
    return (mrw_writer){write_text, plugin};
}

bool console_read_count(const client_plugin *plugin, const char *word, const char *meaning,
                        uint32_t *count)
{
    double value = 0;
    if (word[strspn(word, "0123456789")] || !mrw_parse_number(word, strchr(word, 0), &value) ||
        value > UINT32_MAX) {
        console_say(plugin, "%s must be a whole number such as 12, not \"%s\"", meaning, word);
        return false;
    }
    *count = (uint32_t)value;
    return true;
}

bool console_read_number(const client_plugin *plugin, const char *word, const char *meaning,
                         float *number)
{
    double value = 0;
    if (!mrw_parse_number(word, strchr(word, 0), &value) || value > FLT_MAX || value < -FLT_MAX) {
        console_say(plugin, "%s must be a number such as 0.5, not \"%s\"", meaning, word);
        return false;
    }
    *number = (float)value;
    return true;
}

/* Bit n allows n arguments. */
#define TAKES(count) (1u << (count))
#define TAKES_ANY (~0u)

/* A row of the table of console commands. */
typedef struct command {
    const char *name;
    const char *usage;
    unsigned argument_counts;
    void (*run)(client_plugin *plugin, const console_arguments *arguments);
} command;

static const command commands[] = {
    {"r_studio_info", "", TAKES(0), reports_print_info},
    {"r_studio_rigid_stats", " [reset]", TAKES(0) | TAKES(1), reports_print_rigid_stats},
    {"r_studio_dump", " [name] [lit]", TAKES(0) | TAKES(1) | TAKES(2), recorders_start_dump},
    {"r_studio_elights", " [seconds]", TAKES(0) | TAKES(1), recorders_start_light_watch},
    {"r_studio_ab", " [name]", TAKES(0) | TAKES(1), ab_capture_start},
    {"r_studio_phases_start", " <name> [first last]", TAKES(1) | TAKES(3), phase_capture_start},
    {"r_studio_phases_stop", "", TAKES(0), phase_capture_stop},
    {"r_studio_phases_status", "", TAKES(0), phase_capture_print_status},
    {"r_studio_phases_export", " [name]", TAKES(0) | TAKES(1), phase_capture_export},
    {"r_mat_presets", " [file | clear]", TAKES(0) | TAKES(1), material_presets},
    {"r_mat_bind", " [<entity> [<preset> <material>]]", TAKES(0) | TAKES(1) | TAKES(3),
     material_bind},
    {"r_mat_param", " <entity> <name | texture/name> <value>", TAKES(3), material_set_parameter},
    {"r_mat_edit", " <verb> [at most 23 words]", TAKES_ANY, edit_command_run},
    {"r_mat_panel", "", TAKES(0), panel_toggle},
    {"r_mat_state", "", TAKES(0), panel_print_state},
    {"r_mat_scene_state", "", TAKES(0), panel_print_preview},
    {"r_preview_state", "", TAKES(0), panel_print_preview},
    {"r_mat_entities", "", TAKES(0), entity_list_start},
    {"r_mat_reload", " [file]", TAKES(0) | TAKES(1), material_reload},
    {"print_ncl_strings", "", TAKES(0), material_print_strings},
};

static client_plugin *attached;

static void run(client_plugin *plugin, const command *found)
{
    console_arguments arguments = {.count = plugin->engine.argument_count() - 1};
    if (arguments.count > (int)COUNT_OF(arguments.words) ||
        !(found->argument_counts & TAKES(arguments.count))) {
        console_print(plugin, "usage: %s%s", found->name, found->usage);
        return;
    }
    for (int i = 0; i < arguments.count; i++)
        arguments.words[i] = plugin->engine.argument(i + 1);
    plugin_note_context(plugin);
    connection_update(plugin);
    found->run(plugin, &arguments);
}

static void dispatch(void)
{
    for (size_t i = 0; attached && i < COUNT_OF(commands); i++)
        if (mrw_equal_ignoring_case(attached->engine.argument(0), commands[i].name))
            run(attached, &commands[i]);
}

static int receive(const char *name, int size, void *bytes)
{
    if (attached)
        connection_receive(attached, name, bytes, size);
    return 1;
}

void commands_register(client_plugin *plugin)
{
    attached = plugin;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        plugin->engine.add_command(commands[i].name, dispatch);
    for (int kind = 0; kind < MRW_MESSAGE_KIND_COUNT; kind++) {
        const char *name = mrw_message_name((mrw_message_kind)kind);
        const char *short_name = mrw_message_short_name((mrw_message_kind)kind);
        plugin->engine.hook_message(name, receive);
        if (!mrw_equal_ignoring_case(short_name, name))
            plugin->engine.hook_message(short_name, receive);
    }
}

void commands_detach(void)
{
    attached = NULL;
}

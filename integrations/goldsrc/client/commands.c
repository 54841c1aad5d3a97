#include "client/commands.h"

#include "client/edit_command.h"
#include "client/material_commands.h"
#include "client/state.h"

#include <marrow/wire.h>

/* Bit n allows n arguments. */
#define TAKES(count) (1u << (count))
#define TAKES_ANY (~0u)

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
    engine_gl_note_context(&plugin->gl);
    connection_update(plugin);
    found->run(plugin, &arguments);
}

static void dispatch(void)
{
    for (size_t i = 0; attached && i < COUNT_OF(commands); i++)
        if (console_word_is(attached->engine.argument(0), commands[i].name))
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
        if (!console_word_is(short_name, name))
            plugin->engine.hook_message(short_name, receive);
    }
}

void commands_detach(void)
{
    attached = NULL;
}

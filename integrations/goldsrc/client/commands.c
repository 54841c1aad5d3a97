#include "client/commands.h"

#include "client/state.h"

/* Bit n allows n arguments. */
#define TAKES(count) (1u << (count))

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
};

/* The engine's calls carry no context. */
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
    found->run(plugin, &arguments);
}

static void dispatch(void)
{
    for (size_t i = 0; attached && i < COUNT_OF(commands); i++)
        if (console_word_is(attached->engine.argument(0), commands[i].name))
            run(attached, &commands[i]);
}

void commands_register(client_plugin *plugin)
{
    attached = plugin;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        plugin->engine.add_command(commands[i].name, dispatch);
}

void commands_detach(void)
{
    attached = NULL;
}

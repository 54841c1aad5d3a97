/* The server's console: what the module says there, and its commands. */
#include "server.h"

#include <marrow/renderer.h>
#include <marrow/text.h>

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void say(const char *format, ...)
{
    /* The stock engine's own line holds 1,024 bytes. */
    char text[1000], printable[1000], line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "Marrow: %s\n",
             mrw_make_printable(printable, sizeof printable, text));
    server.engine->print(line);
}

static const char *argument(int index)
{
    return server.engine->argument(index);
}

static const char *optional_pattern(int index)
{
    return index < server.engine->argument_count() ? argument(index) : "*";
}

static bool read_entity(uint32_t *index, mrw_error *error)
{
    char *end;
    long number = strtol(argument(1), &end, 10);
    *index = (uint32_t)number;
    return (!*end && number >= 1 && number <= MRW_MAX_ENTITY && entities_find(*index)) ||
           FAIL(error, "there is no entity \"%s\"; marrow_list * shows them all", argument(1));
}

static const char *text_of(engine_string string)
{
    return string ? server.engine->text(string) : "";
}

static void show_entity(uint32_t index)
{
    const edict *entity = entities_find(index);
    const tracked_entity *tracked = &server.entities[index];
    say("entity %u: %s %s", index, text_of(entity->class_name), text_of(entity->model));
    if (entity->view_model || entity->weapon_model)
        say("  holds %s %s", text_of(entity->view_model), text_of(entity->weapon_model));
    if (tracked->drawn && tracked->drawn != index)
        say("  is drawn as entity %u", tracked->drawn);
    if (tracked->through_walls)
        say("  is sent through walls");
    const finish *sent = &tracked->sent;
    for (uint32_t i = 0; i < sent->bindings.count; i++)
        say("  %s %s", sent->bindings.items[i].name, sent->bindings.items[i].material);
    for (uint32_t i = 0; i < sent->values.count; i++)
        say("  %s = %g", sent->values.items[i].name, sent->values.items[i].value);
}

static bool bind_materials(mrw_error *error)
{
    uint32_t index;
    if (!read_entity(&index, error))
        return false;
    download_list opened = {0};
    finish chosen = {0};
    mrw_renderer *reader = presets_open(&opened, error);
    bool done = reader && presets_choose(reader, argument(2), optional_pattern(3), &chosen, error);
    for (uint32_t i = 0; done && i < chosen.bindings.count; i++)
        done = entities_put(index, &chosen.bindings.items[i], error);
    finish_release(&chosen);
    mrw_renderer_destroy(reader);
    if (done) {
        show_entity(index);
        downloads_report_late(&opened);
    }
    return done;
}

/* A client ignores a key that it does not know, so it is checked against what the entity shows. */
static bool set_value(mrw_error *error)
{
    uint32_t index;
    if (!read_entity(&index, error))
        return false;
    double value;
    if (!mrw_parse_number(argument(3), strchr(argument(3), '\0'), &value) || fabs(value) > FLT_MAX)
        return FAIL(error, "\"%s\" is not a number, such as 0.5", argument(3));
    finish chosen = {0};
    const setting_list *bound = &server.entities[index].sent.bindings;
    download_list opened = {0};
    mrw_renderer *reader = presets_open(&opened, error);
    bool done = reader && (bound->count || FAIL(error, "entity %u has no material", index));
    for (uint32_t i = 0; done && i < bound->count; i++) {
        /* Loading it first skips the check of its images, which would hold up the game. */
        const setting *binding = &bound->items[i];
        done = mrw_load_preset(reader, binding->name, NULL, error) &&
               presets_choose(reader, binding->name, binding->material, &chosen, error);
    }
    done = done && presets_set_value(reader, &chosen, argument(2), (float)value, error);
    for (uint32_t i = 0; done && i < chosen.values.count; i++)
        done = entities_put(index, &chosen.values.items[i], error);
    finish_release(&chosen);
    mrw_renderer_destroy(reader);
    if (done)
        show_entity(index);
    return done;
}

static bool clear_entity(mrw_error *error)
{
    uint32_t index;
    if (!read_entity(&index, error) || !entities_clear(index, error))
        return false;
    show_entity(index);
    return true;
}

static bool is_listed(uint32_t index, const edict *entity)
{
    if (server.engine->argument_count() == 1)
        return server.entities[index].drawn != 0;
    return matches(argument(1), text_of(entity->class_name)) ||
           matches(argument(1), text_of(entity->model));
}

static bool list_entities(mrw_error *error)
{
    (void)error;
    const engine_api *engine = server.engine;
    for (uint32_t index = 1; index < MRW_MAX_CLIENTS; index++) {
        const client_slot *client = &server.clients[index];
        if (client->entity)
            say("player %u, %s the plugin: %s %s", index, client->has_plugin ? "with" : "without",
                engine->auth_id(client->entity),
                engine->info_value(engine->userinfo(client->entity), "name"));
    }
    uint32_t count = 0;
    for (uint32_t index = 1; index <= MRW_MAX_ENTITY; index++) {
        const edict *entity = entities_find(index);
        if (entity && is_listed(index, entity)) {
            show_entity(index);
            count++;
        }
    }
    say("entities: %u, rules: %u, files to download: %u", count, server.rules.count,
        server.downloads.count);
    return true;
}

static bool reload_rules(mrw_error *error)
{
    (void)error;
    rules_reload();
    downloads_report_late(&server.rules.downloads);
    entities_scan(true);
    return true;
}

/* A row of the table of commands. */
static const struct command {
    const char *name, *usage;
    int fewest_arguments, most_arguments;
    bool (*run)(mrw_error *error);
} commands[] = {
    {"marrow_bind", "ENTITY PRESET [MATERIAL]", 2, 3, bind_materials},
    {"marrow_set", "ENTITY KEY VALUE", 3, 3, set_value},
    {"marrow_clear", "ENTITY", 1, 1, clear_entity},
    {"marrow_list", "[CLASS OR MODEL]", 0, 1, list_entities},
    {"marrow_reload", "", 0, 0, reload_rules},
};

static void run_command(void)
{
    int count = server.engine->argument_count() - 1;
    for (const struct command *next = commands; next < commands + COUNT_OF(commands); next++) {
        if (!matches(next->name, argument(0)))
            continue;
        mrw_error error;
        if (count < next->fewest_arguments || count > next->most_arguments) {
            say("usage: %s %s", next->name, next->usage);
        } else if (!server.has_map) {
            say("%s needs a running map", next->name);
        } else {
            entities_scan(false);
            if (!next->run(&error))
                say("%s: %s", next->name, error.message);
        }
    }
}

void commands_register(void)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        server.engine->add_command(commands[i].name, run_command);
}

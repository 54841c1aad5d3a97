/* The r_mat commands, and print_ncl_strings. */
#include "client/state.h"

#include <marrow/bindings.h>
#include <marrow/material.h>

#include <inttypes.h>
#include <string.h>

static void print_preset(const client_plugin *plugin, uint32_t index)
{
    const mrw_preset_info *preset = mrw_get_preset(plugin->renderer, index);
    if (preset->failure)
        console_print(plugin, "%s: failed: %s", preset->path, preset->failure);
    else
        console_print(plugin, "%s: materials=%" PRIu32, preset->path, preset->material_count);
    for (uint32_t i = 0; i < preset->material_count; i++) {
        const mrw_preset_material *material = mrw_get_preset_material(plugin->renderer, index, i);
        console_print(plugin, "  %s: texture=%s program=%s", material->name, material->texture,
                      material->program);
    }
}

static void list_presets(const client_plugin *plugin)
{
    uint32_t count = 0;
    for (; mrw_get_preset(plugin->renderer, count); count++)
        print_preset(plugin, count);
    console_print(plugin, "presets: %" PRIu32 " of %d", count, MRW_MAX_PRESETS);
}

void material_presets(client_plugin *plugin, const console_arguments *arguments)
{
    mrw_error error;
    uint32_t index;
    if (arguments->count == 0) {
        list_presets(plugin);
    } else if (!connection_check_unlocked(plugin)) {
        return;
    } else if (mrw_equal_ignoring_case(arguments->words[0], "clear")) {
        bool cleared = mrw_clear_presets(plugin->renderer, &error);
        console_say(plugin, "%s", cleared ? "dropped all presets and bindings" : error.message);
    } else if (mrw_load_preset(plugin->renderer, arguments->words[0], &index, &error)) {
        print_preset(plugin, index);
    } else {
        console_say(plugin, "%s", error.message);
    }
}

static uint32_t print_bindings(const client_plugin *plugin, uint32_t entity)
{
    uint32_t count = 0;
    for (const mrw_binding *binding; (binding = mrw_get_binding(plugin->renderer, entity, count));
         count++)
        console_print(plugin, "entity %" PRIu32 ": texture=%s preset=%s material=%s from=%s%s",
                      entity, binding->texture, binding->preset, binding->material,
                      binding->from_console ? "console" : "server",
                      binding->entity_drawn ? "" : " (never drawn)");
    return count;
}

static void list_bindings(const client_plugin *plugin)
{
    uint32_t count = 0;
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
        count += print_bindings(plugin, entity);
    console_print(plugin, "bindings: %" PRIu32, count);
}

void material_bind(client_plugin *plugin, const console_arguments *arguments)
{
    if (arguments->count == 0) {
        list_bindings(plugin);
        return;
    }
    const char *const *words = arguments->words;
    uint32_t entity;
    if (!console_read_count(plugin, words[0], "the entity", &entity))
        return;
    mrw_error error;
    bool done = arguments->count == 1
                    ? mrw_unbind_materials(plugin->renderer, entity, &error)
                    : mrw_bind_material(plugin->renderer, entity, words[1], words[2], &error);
    if (!done)
        console_say(plugin, "%s", error.message);
    else if (print_bindings(plugin, entity) == 0)
        console_print(plugin, "entity %" PRIu32 " has no bindings", entity);
}

/* What was set may have been clamped, and may apply to only some of the textures. */
static void print_values(const client_plugin *plugin, uint32_t entity, const char *key)
{
    const char *slash = strchr(key, '/'), *name = slash ? slash + 1 : key;
    const mrw_binding *binding;
    float value;
    for (uint32_t i = 0; (binding = mrw_get_binding(plugin->renderer, entity, i)); i++)
        if (mrw_get_bound_parameter(plugin->renderer, entity, i, name, &value))
            console_print(plugin, "entity %" PRIu32 ": %s/%s=%g", entity, binding->texture, name,
                          value);
}

void material_set_parameter(client_plugin *plugin, const console_arguments *arguments)
{
    const char *const *words = arguments->words;
    uint32_t entity;
    float value;
    if (!console_read_count(plugin, words[0], "the entity", &entity) ||
        !console_read_number(plugin, words[2], "the value", &value))
        return;
    mrw_error error;
    if (mrw_set_bound_parameter(plugin->renderer, entity, words[1], value, &error))
        print_values(plugin, entity, words[1]);
    else
        console_say(plugin, "%s", error.message);
}

void material_reload(client_plugin *plugin, const console_arguments *arguments)
{
    const char *path = arguments->words[0];
    plugin->index.is_current = false;
    mrw_reload_materials(plugin->renderer, path);
    console_say(plugin, "%s will be read again", path ? path : "every document and image");
}

void material_print_strings(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    uint32_t count = 0, id;
    for (const char *text; (text = mrw_get_server_string(plugin->renderer, count, &id)); count++)
        console_print(plugin, "%5" PRIu32 " %s", id, text);
    console_print(plugin, "strings: %" PRIu32 " of %d", count, MRW_MAX_SERVER_STRINGS);
}

void entity_list_start(client_plugin *plugin, const console_arguments *arguments)
{
    (void)arguments;
    plugin->entities = (entity_list){.draws_left = ENTITY_LIST_DRAWS};
    console_say(plugin, "listing the entities of the next %d model draws", ENTITY_LIST_DRAWS);
}

void entity_list_add_part(client_plugin *plugin, const mrw_part_report *part)
{
    entity_list *self = &plugin->entities;
    bool same_draw =
        self->view == plugin->view && self->header == part->header && self->entity == part->entity;
    if (self->draws_left == 0 || same_draw)
        return;
    self->draws_left--;
    self->view = plugin->view;
    self->header = part->header;
    self->entity = part->entity;

    for (uint32_t i = 0; i < self->listed_count; i++)
        if (self->listed[i] == part->entity)
            return;
    self->listed[self->listed_count++] = part->entity;
    console_print(plugin, "entity %" PRId32 ": %s", part->entity, part->model);
}

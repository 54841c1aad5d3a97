/* The public calls on bindings: the server's messages, the console, and listing. */
#include "addons/bindings/bindings.h"
#include "core/base/base.h"
#include "core/renderer/renderer.h"

static mrw_bindings *open_bindings(mrw_renderer *renderer, mrw_error *error)
{
    return mrw_renderer_check_alive(renderer, error) ? mrw_bindings_open(renderer, error) : NULL;
}

bool mrw_receive_message(mrw_renderer *renderer, mrw_message_kind kind, const void *payload,
                         size_t size, mrw_error *error)
{
    const char *name = mrw_message_name(kind);
    if (!name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the kind is not an mrw_message_kind");
    if (!payload && size > 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the size is set, but the payload is not");
    mrw_set_connected(renderer, true);
    mrw_bindings *bindings = open_bindings(renderer, error);
    return (bindings && mrw_bindings_receive(bindings, kind, payload, size, error)) ||
           MRW_FAIL_IN(error, "%s", name);
}

static mrw_bindings *open_console(mrw_renderer *renderer, mrw_error *error)
{
    if (!renderer->materials.connected)
        return open_bindings(renderer, error);
    mrw_set_error(error, MRW_ERROR_MISUSE,
                  "while connected, only the server chooses materials; disconnect first");
    return NULL;
}

/* A file callback that connects cancels the read. */
static mrw_bindings *open_console_with(mrw_renderer *renderer, const char *path, mrw_error *error)
{
    mrw_bindings *bindings = open_console(renderer, error);
    bool ready = bindings && (!mrw_presets_want(&bindings->presets, path) ||
                              mrw_presets_read(&bindings->presets, path, error));
    return ready ? bindings : NULL;
}

bool mrw_bind_material(mrw_renderer *renderer, uint32_t entity, const char *preset,
                       const char *material, mrw_error *error)
{
    if (!preset || !material)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name a preset and one of its materials");
    mrw_bindings *bindings =
        mrw_check_entity(entity, error) ? open_console_with(renderer, preset, error) : NULL;
    const mrw_preset_entry *entry =
        bindings ? mrw_presets_find_entry(&bindings->presets, preset, material, error) : NULL;
    return entry && mrw_console_bind(bindings, entity, entry, error);
}

bool mrw_unbind_materials(mrw_renderer *renderer, uint32_t entity, mrw_error *error)
{
    mrw_bindings *bindings = open_console(renderer, error);
    if (!bindings || !mrw_check_entity(entity, error))
        return false;
    mrw_bindings_remove(bindings, mrw_console_id(entity));
    return true;
}

bool mrw_set_bound_parameter(mrw_renderer *renderer, uint32_t entity, const char *key, float value,
                             mrw_error *error)
{
    mrw_bindings *bindings = open_console(renderer, error);
    return bindings && mrw_check_entity(entity, error) && mrw_check_override(key, value, error) &&
           mrw_console_set(bindings, entity, key, value, error);
}

bool mrw_load_preset(mrw_renderer *renderer, const char *path, uint32_t *index, mrw_error *error)
{
    if (!path)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name a preset");
    const mrw_bindings *bindings = open_console_with(renderer, path, error);
    uint32_t found;
    if (!bindings || !mrw_presets_find(&bindings->presets, path, &found, error))
        return false;
    if (index)
        *index = found;
    return true;
}

bool mrw_clear_presets(mrw_renderer *renderer, mrw_error *error)
{
    mrw_bindings *bindings = open_console(renderer, error);
    if (bindings)
        mrw_bindings_clear(bindings);
    return bindings != NULL;
}

const char *mrw_get_server_string(const mrw_renderer *renderer, uint32_t index, uint32_t *id)
{
    const mrw_bindings *bindings = mrw_bindings_of(&renderer->materials);
    if (!bindings || index >= bindings->strings.count)
        return NULL;
    if (id)
        *id = bindings->strings.strings[index].id;
    return bindings->strings.strings[index].text;
}

static const mrw_preset *preset_at(const mrw_renderer *renderer, uint32_t index)
{
    const mrw_bindings *bindings = mrw_bindings_of(&renderer->materials);
    return bindings && index < bindings->presets.count ? bindings->presets.files[index] : NULL;
}

const mrw_preset_info *mrw_get_preset(const mrw_renderer *renderer, uint32_t index)
{
    const mrw_preset *preset = preset_at(renderer, index);
    return preset ? &preset->info : NULL;
}

const mrw_preset_material *mrw_get_preset_material(const mrw_renderer *renderer, uint32_t preset,
                                                   uint32_t index)
{
    const mrw_preset *file = preset_at(renderer, preset);
    return file && index < file->info.material_count ? &file->entries[index].info : NULL;
}

static const mrw_candidate *candidate_at(const mrw_renderer *renderer, uint32_t entity,
                                         uint32_t index)
{
    const mrw_bindings *bindings = mrw_bindings_of(&renderer->materials);
    return bindings ? mrw_bindings_admitted(bindings, entity, index) : NULL;
}

const mrw_binding *mrw_get_binding(const mrw_renderer *renderer, uint32_t entity, uint32_t index)
{
    const mrw_candidate *candidate = candidate_at(renderer, entity, index);
    return candidate ? &candidate->info : NULL;
}

bool mrw_get_bound_parameter(const mrw_renderer *renderer, uint32_t entity, uint32_t index,
                             const char *name, float *value)
{
    const mrw_candidate *candidate = candidate_at(renderer, entity, index);
    if (!candidate || !name)
        return false;
    const mrw_manifest *manifest = candidate->entry->material->manifest;
    int32_t parameter = mrw_manifest_find(manifest, name, NULL);
    if (parameter < 0 || manifest->parameters[parameter].type != MRW_PARAMETER_SCALAR)
        return false;
    *value = candidate->values[manifest->program.slots[parameter].index];
    return true;
}

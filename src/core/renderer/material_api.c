/* The public calls on materials and their programs. */
#include "core/renderer/renderer.h"

static const mrw_manifest *manifest_of(const mrw_program_info *program)
{
    return (const mrw_manifest *)program;
}

const mrw_program_info *mrw_get_program(mrw_renderer *renderer, uint32_t index)
{
    const mrw_manifest *manifest =
        renderer->shut_down ? NULL : mrw_catalog_list(&renderer->materials.programs, index);
    return manifest ? &manifest->info : NULL;
}

const mrw_program_info *mrw_find_program(mrw_renderer *renderer, const char *name, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    const mrw_manifest *manifest = mrw_catalog_find(&renderer->materials.programs, name, error);
    return manifest ? &manifest->info : NULL;
}

const mrw_parameter_info *mrw_program_get_parameter(const mrw_program_info *program, uint32_t index)
{
    bool exists = program && index < program->parameter_count;
    return exists ? &manifest_of(program)->parameters[index] : NULL;
}

const mrw_parameter_info *mrw_program_find_parameter(const mrw_program_info *program,
                                                     const char *name)
{
    int32_t index = program ? mrw_manifest_find(manifest_of(program), name, NULL) : -1;
    return index < 0 ? NULL : &manifest_of(program)->parameters[index];
}

const mrw_group_info *mrw_program_get_group(const mrw_program_info *program, uint32_t index)
{
    return program && index < program->group_count ? &manifest_of(program)->groups[index] : NULL;
}

/* Compiles the catalog's newest program, if there is a context. On failure nothing of it is kept.
 */
static bool try_newest_program(mrw_renderer *renderer, mrw_error *error)
{
    mrw_catalog *catalog = &renderer->materials.programs;
    if (!mrw_device_check_current(&renderer->device, NULL))
        return true;
    mrw_variant variant = {.addressing = mrw_queue_addressing(&renderer->queue),
                           .level = (mrw_level)(MRW_LEVEL_STUDIO + catalog->count - 1)};
    if (mrw_programs_compile(&renderer->pipeline.programs, variant, error))
        return true;
    mrw_programs_release_level(&renderer->pipeline.programs, variant.level);
    catalog->count--;
    return false;
}

const mrw_program_info *mrw_register_program_sized(mrw_renderer *renderer,
                                                   const mrw_program_desc *desc, size_t desc_size,
                                                   mrw_error *error)
{
    mrw_program_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    mrw_catalog *catalog = &renderer->materials.programs;
    mrw_manifest *draft = mrw_catalog_draft(catalog, &given, error);
    if (!draft || !mrw_renderer_check_alive(renderer, error) ||
        !mrw_catalog_add(catalog, draft, error) || !try_newest_program(renderer, error)) {
        mrw_manifest_free(draft);
        return NULL;
    }
    return &draft->info;
}

/* Switches and reloading. */

void mrw_set_materials_enabled(mrw_renderer *renderer, bool enabled)
{
    renderer->materials.disabled = !enabled;
}

void mrw_set_skin_conventions(mrw_renderer *renderer, uint32_t conventions)
{
    if ((conventions & MRW_SKINS_ALL) != renderer->materials.skin_conventions)
        mrw_materials_forget_replacements(&renderer->materials);
    renderer->materials.skin_conventions = conventions & MRW_SKINS_ALL;
}

const mrw_replacement_info *mrw_model_find_replacement(mrw_renderer *renderer, mrw_model_id model,
                                                       uint32_t texture)
{
    return mrw_materials_find_replacement(&renderer->materials, model, texture);
}

void mrw_set_connected(mrw_renderer *renderer, bool connected)
{
    mrw_materials *materials = &renderer->materials;
    if (materials->connected == connected)
        return;
    materials->connected = connected;
    materials->in_own_game = materials->playing_alone = false;
    /* So that every material's surface is made anew. */
    materials->images.revision++;
    mrw_renderer_notify(renderer, MRW_EVENT_CONNECTION_CHANGED);
}

bool mrw_is_locked(const mrw_renderer *renderer)
{
    return mrw_materials_are_locked(&renderer->materials);
}

static void set_game(mrw_renderer *renderer, bool in_own_game, bool playing_alone)
{
    bool was_locked = mrw_is_locked(renderer);
    renderer->materials.images.revision += renderer->materials.in_own_game != in_own_game;
    renderer->materials.in_own_game = in_own_game;
    renderer->materials.playing_alone = playing_alone;
    if (!was_locked && mrw_is_locked(renderer))
        mrw_renderer_notify(renderer, MRW_EVENT_LOCKED);
}

void mrw_set_own_game(mrw_renderer *renderer, bool in_own_game)
{
    set_game(renderer, in_own_game, renderer->materials.playing_alone);
}

void mrw_set_playing_alone(mrw_renderer *renderer, bool playing_alone)
{
    set_game(renderer, renderer->materials.in_own_game, playing_alone);
}

bool mrw_is_connected(const mrw_renderer *renderer)
{
    return renderer->materials.connected;
}

bool mrw_set_material_directory(mrw_renderer *renderer, const char *directory, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return false;
    mrw_materials *materials = &renderer->materials;
    char *old = materials->game.directory, *copy = NULL;
    if (strcmp(old ? old : "", directory ? directory : "") == 0)
        return true;
    if (directory && *directory) {
        copy = mrw_allocate(&renderer->device.allocator, strlen(directory) + 1, 1, error);
        if (!copy)
            return false;
        memcpy(copy, directory, strlen(directory) + 1);
    }
    mrw_release(&renderer->device.allocator, old);
    materials->game.directory = copy;
    mrw_materials_forget_replacements(materials);
    mrw_images_forget(&materials->images, NULL);
    return true;
}

void mrw_reload_materials(mrw_renderer *renderer, const char *path)
{
    mrw_materials *materials = &renderer->materials;
    mrw_images_forget(&materials->images, path);
    /* The file may be one that was looked for in vain. */
    if (path && !mrw_has_ending(path, ".mat"))
        mrw_materials_forget_replacements(materials);
    mrw_materials_forget_documents(materials, path);
}

/* The host's own materials. */

static const mrw_material_id NULL_ID = {0};

/* Takes the material over. NULL gives the null id. */
static mrw_material_id publish(mrw_renderer *renderer, mrw_material *material, mrw_error *error)
{
    mrw_id_pool *pool = &renderer->materials.host_materials;
    uint32_t index;
    if (material && mrw_id_pool_add(pool, &renderer->device.allocator, material, &index, error))
        return (mrw_material_id){index, pool->slots[index].generation};
    mrw_material_release(material);
    return NULL_ID;
}

static mrw_material *find(const mrw_renderer *renderer, mrw_material_id id, mrw_error *error)
{
    mrw_material *material =
        mrw_id_pool_find(&renderer->materials.host_materials, id.index, id.generation);
    if (!material)
        mrw_set_error(error, MRW_ERROR_STALE_ID, "the material id is %s",
                      mrw_material_is_null(id) ? "null" : "stale: it was destroyed");
    return material;
}

mrw_material_id mrw_material_create(mrw_renderer *renderer, const char *program, mrw_error *error)
{
    const mrw_manifest *manifest = manifest_of(mrw_find_program(renderer, program, error));
    return publish(renderer, mrw_material_new(&renderer->materials.images, manifest, error), error);
}

mrw_material_id mrw_material_parse(mrw_renderer *renderer, const char *json, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL_ID;
    return publish(renderer,
                   mrw_parse_material(&renderer->materials.programs, json ? json : "", error),
                   error);
}

void mrw_material_destroy(mrw_renderer *renderer, mrw_material_id material)
{
    mrw_material *found = find(renderer, material, NULL);
    if (!found)
        return;
    mrw_material_release(found);
    mrw_id_pool_remove(&renderer->materials.host_materials, material.index);
}

static bool set(mrw_renderer *renderer, mrw_material_id id, const char *parameter,
                const mrw_given_value *value, mrw_error *error)
{
    mrw_material *material = find(renderer, id, error);
    return material && mrw_material_set(material, parameter, value, MRW_PATH_IMAGE, error);
}

bool mrw_material_set_scalar(mrw_renderer *renderer, mrw_material_id material,
                             const char *parameter, float value, mrw_error *error)
{
    mrw_given_value given = {MRW_PARAMETER_SCALAR, .numbers = {value}};
    return set(renderer, material, parameter, &given, error);
}

bool mrw_material_set_vec4(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                           const float value[4], mrw_error *error)
{
    if (!value)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the value is NULL; give 4 numbers");
    mrw_given_value given = {MRW_PARAMETER_VEC4, {value[0], value[1], value[2], value[3]}, NULL};
    return set(renderer, material, parameter, &given, error);
}

bool mrw_material_set_image(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                            const char *path, mrw_error *error)
{
    mrw_given_value given = {MRW_PARAMETER_TEXTURE, .path = path ? path : ""};
    return set(renderer, material, parameter, &given, error);
}

bool mrw_material_clear(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                        mrw_error *error)
{
    return set(renderer, material, parameter, NULL, error);
}

bool mrw_material_get_value(const mrw_renderer *renderer, mrw_material_id material,
                            const char *parameter, mrw_parameter_value *value, mrw_error *error)
{
    const mrw_material *found = find(renderer, material, error);
    int32_t index = found ? mrw_manifest_find(found->manifest, parameter, error) : -1;
    if (index >= 0)
        *value = mrw_material_value(found, (uint32_t)index);
    return index >= 0;
}

const mrw_program_info *mrw_material_get_program(const mrw_renderer *renderer,
                                                 mrw_material_id material)
{
    const mrw_material *found = find(renderer, material, NULL);
    return found ? &found->manifest->info : NULL;
}

bool mrw_query_material_sized(mrw_renderer *renderer, const mrw_material_query *query,
                              size_t query_size, mrw_material_origin *origin, mrw_material_id *copy,
                              mrw_error *error)
{
    mrw_material_query given;
    mrw_read_descriptor(&given, sizeof given, query, query_size);
    mrw_material *made = NULL;
    bool answered =
        mrw_materials_query(&renderer->materials, &given, origin, copy ? &made : NULL, error);
    if (copy)
        *copy = publish(renderer, made, error);
    return copy ? !mrw_material_is_null(*copy) : answered;
}

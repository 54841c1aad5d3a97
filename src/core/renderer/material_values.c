/* The public calls on the host's own materials. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/renderer/renderer.h"

static const mrw_material_id NULL_ID = {0};

/* Takes the material over, and frees it on failure. */
static mrw_material_id publish(mrw_renderer *renderer, mrw_material *material, mrw_error *error)
{
    mrw_id_pool *pool = &renderer->materials.host_materials;
    uint32_t index;
    if (material && mrw_id_pool_add(pool, &renderer->device.allocator, material, &index, error))
        return (mrw_material_id){index, pool->slots[index].generation};
    mrw_material_free(&renderer->materials.images, material);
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

/* The material, if it has this parameter. */
static mrw_material *find_parameter(const mrw_renderer *renderer, mrw_material_id id,
                                    const char *name, uint32_t *parameter, mrw_error *error)
{
    mrw_material *material = find(renderer, id, error);
    int32_t index = material ? mrw_manifest_find(material->manifest, name ? name : "", error) : -1;
    *parameter = (uint32_t)index;
    return index < 0 ? NULL : material;
}

mrw_material_id mrw_material_create(mrw_renderer *renderer, const char *program, mrw_error *error)
{
    const mrw_manifest *manifest = (const mrw_manifest *)mrw_find_program(renderer, program, error);
    if (!manifest)
        return NULL_ID;
    return publish(renderer, mrw_material_new(&renderer->materials.images, manifest, error), error);
}

mrw_material_id mrw_material_parse(mrw_renderer *renderer, const char *json, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL_ID;
    return publish(renderer, mrw_materials_parse(&renderer->materials, json ? json : "", error),
                   error);
}

void mrw_material_destroy(mrw_renderer *renderer, mrw_material_id material)
{
    mrw_material *found = find(renderer, material, NULL);
    if (!found)
        return;
    mrw_material_free(&renderer->materials.images, found);
    mrw_id_pool_remove(&renderer->materials.host_materials, material.index);
}

static bool set_numbers(mrw_renderer *renderer, mrw_material_id id, const char *name,
                        mrw_parameter_type type, const float *numbers, mrw_error *error)
{
    uint32_t parameter;
    mrw_material *material = find_parameter(renderer, id, name, &parameter, error);
    if (!material)
        return false;
    if (!mrw_parameter_accepts(&material->manifest->parameters[parameter], type, numbers, error))
        return MRW_FAIL_IN(error, "%s", name);
    mrw_material_put_numbers(material, parameter, numbers);
    return true;
}

bool mrw_material_set_scalar(mrw_renderer *renderer, mrw_material_id material,
                             const char *parameter, float value, mrw_error *error)
{
    return set_numbers(renderer, material, parameter, MRW_PARAMETER_SCALAR, &value, error);
}

bool mrw_material_set_vec4(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                           const float value[4], mrw_error *error)
{
    if (!value)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the value is NULL; give 4 numbers");
    return set_numbers(renderer, material, parameter, MRW_PARAMETER_VEC4, value, error);
}

bool mrw_material_set_image(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                            const char *path, mrw_error *error)
{
    uint32_t index;
    mrw_material *found = find_parameter(renderer, material, parameter, &index, error);
    if (!found)
        return false;
    const mrw_parameter_info *info = &found->manifest->parameters[index];
    if (!mrw_parameter_accepts(info, MRW_PARAMETER_TEXTURE, NULL, error) ||
        !mrw_check_game_path(path ? path : "", MRW_PATH_IMAGE, error))
        return MRW_FAIL_IN(error, "%s", parameter);
    return mrw_material_put_image(&renderer->materials.images, found, index, path, error);
}

bool mrw_material_clear(mrw_renderer *renderer, mrw_material_id material, const char *parameter,
                        mrw_error *error)
{
    uint32_t index;
    mrw_material *found = find_parameter(renderer, material, parameter, &index, error);
    return found && mrw_material_put_default(&renderer->materials.images, found, index, error);
}

bool mrw_material_get_value(const mrw_renderer *renderer, mrw_material_id material,
                            const char *parameter, mrw_parameter_value *value, mrw_error *error)
{
    uint32_t index;
    const mrw_material *found = find_parameter(renderer, material, parameter, &index, error);
    if (found)
        *value = mrw_material_value(found, index);
    return found != NULL;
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

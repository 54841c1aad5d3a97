#include "core/material/material.h"

#include "core/base/base.h"

static size_t size_for(const mrw_manifest *manifest)
{
    return sizeof(mrw_material) + 2 * sizeof(float) * manifest->program.value_count;
}

mrw_material *mrw_material_new(mrw_image_cache *cache, const mrw_manifest *manifest,
                               mrw_error *error)
{
    const mrw_allocator *allocator = &cache->device->allocator;
    mrw_material *material =
        manifest ? mrw_allocate_zeroed(allocator, 1, size_for(manifest), error) : NULL;
    if (!material)
        return NULL;
    *material = (mrw_material){.manifest = manifest, .cache = cache, .owners = 1};
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++) {
        if (!mrw_material_put_default(material, i, error)) {
            mrw_material_release(material);
            return NULL;
        }
    }
    return material;
}

mrw_material *mrw_material_copy(const mrw_material *source, mrw_error *error)
{
    size_t size = size_for(source->manifest);
    mrw_material *copy = mrw_allocate(&source->cache->device->allocator, 1, size, error);
    if (!copy)
        return NULL;
    memcpy(copy, source, size);
    copy->owners = 1;
    copy->revision = 0; /* its surface points into the source */
    for (size_t i = 0; i < MRW_MAX_MATERIAL_IMAGES; i++) {
        if (copy->images[i])
            copy->images[i]->users++;
    }
    return copy;
}

mrw_material *mrw_entity_material_copy(const mrw_entity_material *bound, mrw_error *error)
{
    mrw_material *copy = mrw_material_copy(bound->material, error);
    for (uint32_t i = 0; copy && i < copy->manifest->program.slot_count; i++) {
        const mrw_slot *slot = &copy->manifest->program.slots[i];
        if (slot->type == MRW_PARAMETER_SCALAR &&
            bound->values[slot->index] != copy->values[slot->index])
            mrw_material_put(copy, i, &bound->values[slot->index], NULL, NULL);
    }
    return copy;
}

mrw_material *mrw_material_share(mrw_material *material)
{
    material->owners++;
    return material;
}

void mrw_material_release(mrw_material *material)
{
    if (!material || --material->owners > 0)
        return;
    for (size_t i = 0; i < MRW_MAX_MATERIAL_IMAGES; i++)
        mrw_images_release(material->cache, material->images[i]);
    mrw_release(&material->cache->device->allocator, material);
}

bool mrw_material_replace(mrw_material **place, mrw_material *material)
{
    if (!material)
        return false;
    mrw_material_release(*place);
    *place = material;
    return true;
}

bool mrw_material_put(mrw_material *material, uint32_t parameter, const float *numbers,
                      const char *path, mrw_error *error)
{
    assert(material->owners == 1 && parameter < material->manifest->program.slot_count);
    const mrw_slot *slot = &material->manifest->program.slots[parameter];
    if (slot->type == MRW_PARAMETER_TEXTURE) {
        mrw_cached_image *image = path ? mrw_images_acquire(material->cache, path, error) : NULL;
        if (path && !image)
            return false;
        mrw_images_release(material->cache, material->images[slot->index]);
        material->images[slot->index] = image;
    } else {
        memcpy(material->values + slot->index, numbers,
               mrw_component_count(slot->type) * sizeof *numbers);
    }
    material->written |= (uint64_t)1 << parameter;
    material->revision = 0;
    return true;
}

bool mrw_material_put_default(mrw_material *material, uint32_t parameter, mrw_error *error)
{
    const mrw_parameter_info *info = &material->manifest->parameters[parameter];
    if (!mrw_material_put(material, parameter, info->defaults, info->default_image, error))
        return false;
    material->written &= ~((uint64_t)1 << parameter);
    return true;
}

mrw_parameter_value mrw_material_value(const mrw_material *material, uint32_t parameter)
{
    mrw_parameter_type type = material->manifest->parameters[parameter].type;
    uint32_t index = material->manifest->program.slots[parameter].index;
    mrw_parameter_value value = {.is_set = material->written >> parameter & 1};
    if (type != MRW_PARAMETER_TEXTURE)
        memcpy(value.numbers, material->values + index, mrw_component_count(type) * sizeof(float));
    else if (material->images[index])
        value.image = material->images[index]->path;
    return value;
}

bool mrw_material_set(mrw_material *material, const char *name, const mrw_given_value *value,
                      mrw_path_kind kind, mrw_error *error)
{
    int32_t found = mrw_manifest_find(material->manifest, name, error);
    if (found < 0)
        return false;
    if (!value)
        return mrw_material_put_default(material, (uint32_t)found, error);
    const mrw_parameter_info *parameter = &material->manifest->parameters[found];
    if (!mrw_parameter_accepts(parameter, value->type, value->numbers, error) ||
        (value->path && !mrw_check_game_path(value->path, kind, error)))
        return MRW_FAIL_IN(error, "%s", name);
    return mrw_material_put(material, (uint32_t)found, value->numbers, value->path, error);
}

void mrw_guard_effects(const mrw_material_program *program, float *values)
{
    if (!program->has_contract)
        return;
    values[program->roles[MRW_ROLE_OCCLUDED_AMOUNT]->index] = 0;
    values[program->roles[MRW_ROLE_OUTLINE_WIDTH]->index] = 0;
}

void mrw_guard_coverage(const mrw_material_program *program, float *values)
{
    if (!program->has_contract)
        return;
    values[program->roles[MRW_ROLE_DISSOLVE]->index] = 0;
    values[program->roles[MRW_ROLE_NOISE]->index] = 0;
    values[program->roles[MRW_ROLE_GLITCH_AMOUNT]->index] = 0;
    /* It would show round a corner before the model does. */
    if (program->ink_width)
        values[program->ink_width->index] = 0;
}

#include "core/material/material.h"

#include "core/base/memory.h"

#include <assert.h>
#include <string.h>

static mrw_material *allocate(mrw_image_cache *images, const mrw_manifest *manifest,
                              mrw_error *error)
{
    size_t count = manifest->program.value_count;
    mrw_material *material = mrw_allocate_zeroed(
        &images->device->allocator, 1, sizeof *material + 2 * count * sizeof(float), error);
    if (material) {
        material->manifest = manifest;
        material->values = (float *)(material + 1);
        material->shown = material->values + count;
    }
    return material;
}

mrw_material *mrw_material_new(mrw_image_cache *images, const mrw_manifest *manifest,
                               mrw_error *error)
{
    mrw_material *material = allocate(images, manifest, error);
    for (uint32_t i = 0; material && i < manifest->info.parameter_count; i++) {
        if (!mrw_material_put_default(images, material, i, error)) {
            mrw_material_free(images, material);
            return NULL;
        }
    }
    return material;
}

mrw_material *mrw_material_copy(mrw_image_cache *images, const mrw_material *source,
                                const float *values, mrw_error *error)
{
    mrw_material *copy = allocate(images, source->manifest, error);
    if (!copy)
        return NULL;
    const mrw_material_program *program = &source->manifest->program;
    memcpy(copy->values, values, program->value_count * sizeof *values);
    copy->written = source->written;
    for (uint32_t i = 0; i < program->slot_count; i++) {
        const mrw_slot *slot = &program->slots[i];
        if (slot->type == MRW_PARAMETER_SCALAR &&
            values[slot->index] != source->values[slot->index])
            copy->written |= (uint64_t)1 << i;
        if (slot->type == MRW_PARAMETER_TEXTURE && source->images[slot->index]) {
            copy->images[slot->index] = source->images[slot->index];
            copy->images[slot->index]->users++;
        }
    }
    return copy;
}

void mrw_material_free(mrw_image_cache *images, mrw_material *material)
{
    for (size_t i = 0; material && i < MRW_MAX_MATERIAL_IMAGES; i++)
        mrw_images_release(images, material->images[i]);
    mrw_release(&images->device->allocator, material);
}

static void note_change(mrw_material *material, uint32_t parameter)
{
    material->written |= (uint64_t)1 << parameter;
    material->revision = 0;
}

void mrw_material_put_numbers(mrw_material *material, uint32_t parameter, const float *numbers)
{
    assert(parameter < material->manifest->program.slot_count);
    const mrw_manifest *manifest = material->manifest;
    memcpy(material->values + manifest->program.slots[parameter].index, numbers,
           mrw_component_count(manifest->parameters[parameter].type) * sizeof *numbers);
    note_change(material, parameter);
}

bool mrw_material_put_image(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                            const char *path, mrw_error *error)
{
    assert(material->manifest->program.slots[parameter].type == MRW_PARAMETER_TEXTURE);
    mrw_cached_image *image = path ? mrw_images_acquire(images, path, error) : NULL;
    if (path && !image)
        return false;
    uint32_t index = material->manifest->program.slots[parameter].index;
    mrw_images_release(images, material->images[index]);
    material->images[index] = image;
    note_change(material, parameter);
    return true;
}

bool mrw_material_put_default(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                              mrw_error *error)
{
    const mrw_parameter_info *info = &material->manifest->parameters[parameter];
    if (info->type != MRW_PARAMETER_TEXTURE)
        mrw_material_put_numbers(material, parameter, info->defaults);
    else if (!mrw_material_put_image(images, material, parameter, info->default_image, error))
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

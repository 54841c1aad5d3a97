#include "core/material/material.h"

#include "core/base/base.h"

mrw_material mrw_material_new(const mrw_manifest *manifest)
{
    mrw_material material = {.manifest = manifest};
    for (uint32_t i = 0; i < manifest->info.parameter_count; i++)
        mrw_material_put_default(&material, i);
    return material;
}

mrw_material mrw_material_copy(const mrw_material *source)
{
    mrw_material copy = *source;
    copy.revision = 0; /* its surface points into the source */
    for (size_t i = 0; i < MRW_MAX_MATERIAL_IMAGES; i++)
        mrw_images_retain(copy.images[i]);
    return copy;
}

void mrw_material_release(mrw_material *material)
{
    mrw_material_replace(material, (mrw_material){0});
}

void mrw_material_replace(mrw_material *place, mrw_material material)
{
    assert(material.revision == 0); /* a surface cannot move */
    for (size_t i = 0; i < MRW_MAX_MATERIAL_IMAGES; i++)
        mrw_images_release(place->images[i]);
    *place = material;
}

void mrw_material_put(mrw_material *material, uint32_t parameter, const float *numbers,
                      mrw_cached_image *image)
{
    assert(parameter < material->manifest->program.slot_count);
    const mrw_slot *slot = &material->manifest->program.slots[parameter];
    if (slot->type == MRW_PARAMETER_TEXTURE) {
        mrw_images_retain(image);
        mrw_images_release(material->images[slot->index]);
        material->images[slot->index] = image;
    } else {
        memcpy(material->values + slot->index, numbers,
               mrw_component_count(slot->type) * sizeof *numbers);
    }
    material->written |= (uint64_t)1 << parameter;
    material->revision = 0;
}

void mrw_material_put_default(mrw_material *material, uint32_t parameter)
{
    const mrw_manifest *manifest = material->manifest;
    mrw_material_put(material, parameter, manifest->parameters[parameter].defaults,
                     manifest->default_images[parameter]);
    material->written &= ~((uint64_t)1 << parameter);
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

bool mrw_material_assign(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                         const mrw_given_value *value, mrw_error *error)
{
    mrw_cached_image *image = value->path ? mrw_images_acquire(images, value->path, error) : NULL;
    if (value->path && !image)
        return false;
    mrw_material_put(material, parameter, value->numbers, image);
    mrw_images_release(image);
    return true;
}

bool mrw_material_set(mrw_image_cache *images, mrw_material *material, const char *name,
                      const mrw_given_value *value, mrw_path_kind kind, mrw_error *error)
{
    int32_t found = mrw_manifest_find(material->manifest, name, error);
    if (found < 0)
        return false;
    if (!value) {
        mrw_material_put_default(material, (uint32_t)found);
        return true;
    }
    const mrw_parameter_info *parameter = &material->manifest->parameters[found];
    if (!mrw_parameter_accepts(parameter, value->type, value->numbers, error) ||
        (value->path && !mrw_check_game_path(value->path, kind, error)))
        return MRW_FAIL_IN(error, "%s", name);
    return mrw_material_assign(images, material, (uint32_t)found, value, error);
}

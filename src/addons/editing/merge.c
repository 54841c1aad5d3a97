#include "addons/editing/merge.h"

static bool is_set(const mrw_material *material, uint32_t parameter)
{
    return mrw_material_value(material, parameter).is_set;
}

bool mrw_parameter_looks_same(const mrw_material *a, const mrw_material *b, uint32_t parameter)
{
    mrw_parameter_value first = mrw_material_value(a, parameter);
    mrw_parameter_value second = mrw_material_value(b, parameter);
    for (size_t i = 0; i < 4; i++) {
        if (first.numbers[i] != second.numbers[i])
            return false;
    }
    /* The image cache holds each path once. */
    return first.image == second.image;
}

bool mrw_parameter_is_same(const mrw_material *a, const mrw_material *b, uint32_t parameter)
{
    return is_set(a, parameter) == is_set(b, parameter) &&
           mrw_parameter_looks_same(a, b, parameter);
}

bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved)
{
    bool clean =
        material->manifest == saved->manifest && (saved->written & ~material->written) == 0;
    for (uint32_t i = 0; clean && i < material->manifest->info.parameter_count; i++)
        clean = mrw_parameter_looks_same(material, saved, i);
    return clean;
}

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b)
{
    return a->written == b->written && mrw_material_is_clean(a, b);
}

/* The parameter of `manifest` that can stand for this one of `source`, or -1. */
static int32_t find_counterpart(const mrw_manifest *manifest, const mrw_material *source,
                                uint32_t parameter)
{
    const mrw_parameter_info *info = &source->manifest->parameters[parameter];
    mrw_parameter_value value = mrw_material_value(source, parameter);
    int32_t found = mrw_manifest_find(manifest, info->name, NULL);
    if (found < 0 || !value.is_set)
        return found;
    return mrw_parameter_accepts(&manifest->parameters[found], info->type, value.numbers, NULL)
               ? found
               : -1;
}

/* Succeeds without a change if there is no counterpart. */
static bool carry_over(mrw_image_cache *images, mrw_material *target, const mrw_material *source,
                       uint32_t parameter, mrw_error *error)
{
    int32_t found = find_counterpart(target->manifest, source, parameter);
    mrw_parameter_value value = mrw_material_value(source, parameter);
    if (found < 0)
        return true;
    if (!value.is_set)
        return mrw_material_put_default(images, target, (uint32_t)found, error);
    if (target->manifest->parameters[found].type == MRW_PARAMETER_TEXTURE)
        return mrw_material_put_image(images, target, (uint32_t)found, value.image, error);
    mrw_material_put_numbers(target, (uint32_t)found, value.numbers);
    return true;
}

/* Takes `target` over, and frees it on failure. `chosen` has a bit for each parameter to carry. */
static mrw_material *carry_each(mrw_image_cache *images, mrw_material *target,
                                const mrw_material *source, uint64_t chosen, mrw_error *error)
{
    for (uint32_t i = 0; target && i < source->manifest->info.parameter_count; i++) {
        if (chosen >> i & 1 && !carry_over(images, target, source, i, error)) {
            mrw_material_free(images, target);
            return NULL;
        }
    }
    return target;
}

mrw_material *mrw_material_convert(mrw_image_cache *images, const mrw_material *source,
                                   const mrw_manifest *manifest, mrw_error *error)
{
    if (manifest == source->manifest)
        return mrw_material_copy(images, source, source->values, error);
    return carry_each(images, mrw_material_new(images, manifest, error), source, source->written,
                      error);
}

mrw_material *mrw_material_merge(mrw_image_cache *images, const mrw_material *base,
                                 const mrw_material *theirs, const mrw_material *ours,
                                 mrw_error *error)
{
    mrw_material *before = mrw_material_convert(images, base, ours->manifest, error);
    if (!before)
        return NULL;
    const mrw_manifest *manifest = (ours->manifest == base->manifest ? theirs : ours)->manifest;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < ours->manifest->info.parameter_count; i++) {
        if (mrw_parameter_is_same(before, ours, i))
            continue;
        changed |= (uint64_t)1 << i;
        /* Their change of program would lose this change of ours. */
        if (is_set(ours, i) && find_counterpart(manifest, ours, i) < 0)
            manifest = ours->manifest;
    }
    mrw_material_free(images, before);
    return carry_each(images, mrw_material_convert(images, theirs, manifest, error), ours, changed,
                      error);
}

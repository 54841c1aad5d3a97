/* A material as someone wrote it: a manifest, and a value for each parameter. */
#ifndef MRW_MATERIAL_MATERIAL_H
#define MRW_MATERIAL_MATERIAL_H

#include "core/material/image_cache.h"
#include "core/material/manifest.h"

/* One allocation, of the size that its program needs, which the last of its owners frees. It counts
 * as a user of its images, and changes only while it has one owner. */
struct mrw_material {
    const mrw_manifest *manifest;
    mrw_image_cache *cache;
    uint32_t owners;
    uint64_t written;                                  /* a bit for each parameter that was set */
    mrw_cached_image *images[MRW_MAX_MATERIAL_IMAGES]; /* may be NULL */

    /* What drawing sees. materials.c makes it anew unless `revision` is the image cache's. */
    uint64_t revision;
    mrw_surface surface;

    float values[]; /* laid out by manifest->program, and followed by as many for the surface */
};

/* A value that someone gives a parameter. It borrows the path. */
typedef struct mrw_given_value {
    mrw_parameter_type type;
    float numbers[4];
    const char *path; /* NULL for a texture whose path was refused */
} mrw_given_value;

/* With the manifest's defaults. A NULL manifest, from a call that failed, gives NULL. */
mrw_material *mrw_material_new(mrw_image_cache *cache, const mrw_manifest *manifest,
                               mrw_error *error);
mrw_material *mrw_material_copy(const mrw_material *source, mrw_error *error);

/* Its material with its values, of which those that differ count as set. */
mrw_material *mrw_entity_material_copy(const mrw_entity_material *bound, mrw_error *error);

/* These add an owner and remove one. The second ignores NULL. */
mrw_material *mrw_material_share(mrw_material *material);
void mrw_material_release(mrw_material *material);

/* Takes `material` over, and releases what was there. NULL changes nothing, and gives false. */
bool mrw_material_replace(mrw_material **place, mrw_material *material);

/* These take a parameter's index, whose type says whether the numbers or the path count. The value
 * must have been checked. Only a path can fail. */
bool mrw_material_put(mrw_material *material, uint32_t parameter, const float *numbers,
                      const char *path, mrw_error *error);
bool mrw_material_put_default(mrw_material *material, uint32_t parameter, mrw_error *error);
mrw_parameter_value mrw_material_value(const mrw_material *material, uint32_t parameter);

/* Checks the name, the value, and its path as one of that kind. NULL brings back the default. */
bool mrw_material_set(mrw_material *material, const char *name, const mrw_given_value *value,
                      mrw_path_kind kind, mrw_error *error);

/* Turn off what would show an entity through walls, and what would remove or move its pixels. */
void mrw_guard_effects(const mrw_material_program *program, float *values);
void mrw_guard_coverage(const mrw_material_program *program, float *values);

#endif

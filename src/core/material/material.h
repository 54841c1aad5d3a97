/* A material as someone wrote it: a manifest, and a value for each parameter. */
#ifndef MRW_MATERIAL_MATERIAL_H
#define MRW_MATERIAL_MATERIAL_H

#include "core/material/image_cache.h"
#include "core/material/manifest.h"

#define MRW_MAX_MATERIAL_VALUES (4 * MRW_LIMIT_PARAMETERS)

/* A value that counts as a user of its images, so whoever makes one releases it. Only naming a new
 * image can fail. Zeroed, it is empty. */
typedef struct mrw_material {
    const mrw_manifest *manifest;                      /* NULL if it is empty */
    uint64_t written;                                  /* a bit for each parameter that was set */
    mrw_cached_image *images[MRW_MAX_MATERIAL_IMAGES]; /* may be NULL */

    /* What drawing sees. materials.c makes it anew unless `revision` is the image cache's. */
    uint64_t revision;
    mrw_surface surface;
    float shown[MRW_MAX_MATERIAL_VALUES];

    float values[MRW_MAX_MATERIAL_VALUES]; /* laid out by manifest->program */
} mrw_material;

/* A value that someone gives a parameter. It borrows the path. */
typedef struct mrw_given_value {
    mrw_parameter_type type;
    float numbers[4];
    const char *path; /* NULL for a texture whose path was refused */
} mrw_given_value;

/* With the manifest's defaults. */
mrw_material mrw_material_new(const mrw_manifest *manifest);
mrw_material mrw_material_copy(const mrw_material *source);

/* Both release what was there. The second takes `material` over. */
void mrw_material_release(mrw_material *material);
void mrw_material_replace(mrw_material *place, mrw_material material);

/* These take a parameter's index. Its type says whether the numbers or the image count. */
void mrw_material_put(mrw_material *material, uint32_t parameter, const float *numbers,
                      mrw_cached_image *image);
void mrw_material_put_default(mrw_material *material, uint32_t parameter);
mrw_parameter_value mrw_material_value(const mrw_material *material, uint32_t parameter);

/* Likewise, for a value that has been checked. */
bool mrw_material_assign(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                         const mrw_given_value *value, mrw_error *error);

/* Checks the name, the value, and its path as one of that kind. NULL brings back the default. */
bool mrw_material_set(mrw_image_cache *images, mrw_material *material, const char *name,
                      const mrw_given_value *value, mrw_path_kind kind, mrw_error *error);

#endif

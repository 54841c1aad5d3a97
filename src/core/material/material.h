/* A material as someone wrote it: a manifest, and a value for each parameter. */
#ifndef MRW_MATERIAL_MATERIAL_H
#define MRW_MATERIAL_MATERIAL_H

#include "core/material/image_cache.h"
#include "core/material/manifest.h"

/* A document, a hook or the host owns it. */
typedef struct mrw_material {
    const mrw_manifest *manifest;
    float *values;                                     /* laid out by manifest->program */
    mrw_cached_image *images[MRW_MAX_MATERIAL_IMAGES]; /* may be NULL */
    uint64_t written;                                  /* a bit for each parameter that was set */

    /* What drawing sees. materials.c makes it anew unless `revision` is the image cache's. */
    mrw_surface surface;
    float *shown;
    uint64_t revision;
} mrw_material;

/* With the manifest's defaults. */
mrw_material *mrw_material_new(mrw_image_cache *images, const mrw_manifest *manifest,
                               mrw_error *error);

/* `values` are the source's, or others in the same layout. */
mrw_material *mrw_material_copy(mrw_image_cache *images, const mrw_material *source,
                                const float *values, mrw_error *error);

/* NULL is ignored. */
void mrw_material_free(mrw_image_cache *images, mrw_material *material);

/* These take a parameter's index, and a value that has been checked. The path may be NULL. */
void mrw_material_put_numbers(mrw_material *material, uint32_t parameter, const float *numbers);
bool mrw_material_put_image(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                            const char *path, mrw_error *error);
bool mrw_material_put_default(mrw_image_cache *images, mrw_material *material, uint32_t parameter,
                              mrw_error *error);

mrw_parameter_value mrw_material_value(const mrw_material *material, uint32_t parameter);

#endif

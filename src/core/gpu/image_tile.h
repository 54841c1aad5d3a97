/* A material's image in the pages. Unlike a skin it is never bound alone, since a mesh has several:
 * it is stored with its longer side down, which fits 2,048 texels, and halved if it is longer. */
#ifndef MRW_GPU_IMAGE_TILE_H
#define MRW_GPU_IMAGE_TILE_H

#include "core/gpu/skin_pages.h"

/* As surface.glsl reads it. Zeroed is no image. */
typedef struct mrw_image_record {
    uint32_t place;         /* x and y in 12 bits each, then the layer */
    uint16_t width, height; /* as stored; the top bit of the height says that it is transposed */
} mrw_image_record;

typedef struct mrw_image_source {
    const uint8_t *rgba;
    uint32_t width, height;
} mrw_image_source;

bool mrw_image_tile_add(mrw_skin_pages *pages, mrw_device *device, mrw_image_source source,
                        mrw_skin_slot *slot, mrw_error *error);

mrw_image_record mrw_image_tile_record(const mrw_skin_pages *pages, mrw_image_source source,
                                       const mrw_skin_slot *slot);

#endif

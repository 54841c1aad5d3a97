/* Skins of any size, packed into pages, which are the layers of a few array textures. One draw call
 * takes several of those, so a change of skin is no change of state. A skin never moves, so adding
 * one copies no other and disturbs nothing that is queued. */
#ifndef MRW_GPU_SKIN_PAGES_H
#define MRW_GPU_SKIN_PAGES_H

#include "core/gpu/device.h"
#include "core/gpu/page_grid.h"
#include "core/gpu/skin_tile.h"

#define MRW_NO_ARRAY UINT16_MAX

/* Where a skin is. Zeroed is nowhere. */
typedef struct mrw_skin_slot {
    float rectangle[4]; /* x, y, width and height of level 0, in texture coordinates */
    mrw_gpu_name texture;
    uint32_t bytes; /* that it takes up; never 0 for a skin that is there */
    uint16_t array; /* MRW_NO_ARRAY if no page can hold it, so that the texture is its own */
    uint8_t layer;
    bool mipmapped;
    mrw_cells cells;
} mrw_skin_slot;

typedef struct mrw_page_array {
    mrw_gpu_name texture;
    uint32_t side; /* in texels */
    uint32_t layer_count;
    mrw_page_grid *grids;
} mrw_page_array;

typedef struct mrw_skin_pages {
    mrw_filter filter; /* a new one needs these three set */
    mrw_mipmap_filter mipmap_filter;
    /* For images, of which one mesh samples several. The one array has large pages, and grows by
     * copying, which changes its name and not that in the slots. */
    bool single_array;

    mrw_page_array *arrays;
    uint32_t array_count, array_capacity;
    uint32_t texture_count; /* these two include the textures of single skins */
    uint64_t bytes;
} mrw_skin_pages;

/* That of the largest pages, in texels. */
uint32_t mrw_skin_pages_side(const mrw_device *device);

bool mrw_skin_pages_add_tile(mrw_skin_pages *pages, mrw_device *device, const mrw_skin_tile *tile,
                             mrw_skin_slot *slot, mrw_error *error);

/* Overwrites the image's texels if there are mipmaps. */
bool mrw_skin_pages_add(mrw_skin_pages *pages, mrw_device *device, mrw_image image, bool mipmapped,
                        mrw_skin_slot *slot, mrw_error *error);

/* Zeroes `slot`. A zeroed one is ignored. */
void mrw_skin_pages_remove(mrw_skin_pages *pages, mrw_device *device, mrw_skin_slot *slot);

/* Every skin must have been removed. */
void mrw_skin_pages_release(mrw_skin_pages *pages, mrw_device *device);

#endif

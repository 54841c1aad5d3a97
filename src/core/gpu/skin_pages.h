/* Skins of any size, packed into pages, which are the layers of a few array textures. One draw call
 * takes several of those, so a change of skin is no change of state. A skin never moves, so adding
 * one copies no other and disturbs nothing that is queued. */
#ifndef MRW_GPU_SKIN_PAGES_H
#define MRW_GPU_SKIN_PAGES_H

#include "core/gpu/device.h"
#include "core/io/image.h"

static inline uint8_t *mrw_image_texel(mrw_image image, uint32_t x, uint32_t y)
{
    return image.rgba + ((size_t)y * image.width + x) * 4;
}

/* Gives each transparent texel the mean colour of its visible neighbours, so that filtering draws
 * no fringe round a cut-out. */
void mrw_image_bleed(mrw_image image);

typedef enum mrw_mipmap_filter {
    MRW_MIPMAP_BY_ALPHA, /* for cut-outs, whose holes have no colour */
    MRW_MIPMAP_PLAIN     /* each channel by itself */
} mrw_mipmap_filter;

/* The next mipmap level, which overwrites the image's texels. */
mrw_image mrw_image_halve(mrw_image image, mrw_mipmap_filter filter);

/* A rectangle of a page's grid. */
typedef struct mrw_cells {
    uint8_t x, y, width, height;
} mrw_cells;

/* Where a skin is. Whoever added the skin holds it, until it is removed. Zeroed is nowhere. */
typedef struct mrw_atlas_region {
    float rectangle[4]; /* x, y, width and height of level 0, in texture coordinates */
    mrw_gpu_name texture;
    uint32_t bytes; /* that it takes up; never 0 for a skin that is there */
    uint16_t array; /* UINT16_MAX if no page can hold it, so that the texture is its own */
    uint8_t layer;
    bool mipmapped;
    mrw_cells cells;
} mrw_atlas_region;

/* One array texture, whose layers are pages. Its mrw_skin_pages owns it. */
typedef struct mrw_page_array {
    mrw_gpu_name texture;
    uint32_t side; /* in texels */
    uint32_t layer_count;
    struct mrw_page_grid *grids; /* one for each layer */
} mrw_page_array;

/* A texture atlas. The store owns one for skins and one for materials' images. */
typedef struct mrw_skin_pages {
    mrw_filter filter; /* a new one needs these three set */
    mrw_mipmap_filter mipmap_filter;
    /* For images, of which one mesh samples several. The one array has large pages, and grows by
     * copying, which changes its name and not that in the regions. */
    bool single_array;
    uint32_t wanted_cell; /* in texels, once images call for still larger pages; or 0 */

    mrw_page_array *arrays;
    uint32_t array_count, array_capacity;
    uint32_t region_count;
    uint32_t texture_count; /* these two include the textures of single skins */
    uint64_t bytes;
} mrw_skin_pages;

/* Overwrites the image's texels if there are mipmaps. */
bool mrw_skin_pages_add(mrw_skin_pages *pages, mrw_device *device, mrw_image image, bool mipmapped,
                        mrw_atlas_region *region, mrw_error *error);

/* Zeroes `region`. A zeroed one is ignored. */
void mrw_skin_pages_remove(mrw_skin_pages *pages, mrw_device *device, mrw_atlas_region *region);

/* Every skin must have been removed. */
void mrw_skin_pages_release(mrw_skin_pages *pages, mrw_device *device);

/* A copy in the pages of a texture that the host owns, so that draws with it can merge where
 * samplers cannot be indexed. A model's texture owns it. Zeroed is not yet tried. */
typedef struct mrw_host_copy {
    mrw_gpu_name source;
    mrw_atlas_region region; /* nowhere, if the pages would not give the same picture */
} mrw_host_copy;

/* Copies the first texture that it is given, with its own mipmaps. Returns NULL for any other, and
 * wherever the copy cannot be made: the texture is then bound as it is, which is never wrong. */
const mrw_atlas_region *mrw_host_copy_find(mrw_host_copy *copy, mrw_host_skin skin,
                                           bool with_mipmaps, mrw_skin_pages *pages,
                                           mrw_device *device);

void mrw_host_copy_release(mrw_host_copy *copy, mrw_skin_pages *pages, mrw_device *device);

/* Where a material's image is, as surface.glsl reads it. Zeroed is no image. */
typedef struct mrw_image_record {
    uint32_t place;         /* x and y in 13 bits each, then the layer */
    uint16_t width, height; /* as stored; the top bit of the height says that it is transposed */
} mrw_image_record;

/* Has the single array made with pages that hold an image of this size, as far as the GL and the
 * budget allow. True if the array that there is must be released for that. */
bool mrw_image_pages_expect(mrw_skin_pages *pages, const mrw_device *device, uint32_t width,
                            uint32_t height);

/* Adds a material's image to pages that are a single array. Unlike a skin it is never bound alone,
 * since a mesh has several: it is stored with its longer side down, and halved until it fits. */
bool mrw_image_tile_add(mrw_skin_pages *pages, mrw_device *device, mrw_image source,
                        mrw_atlas_region *region, mrw_error *error);

mrw_image_record mrw_image_tile_record(const mrw_skin_pages *pages, mrw_image source,
                                       const mrw_atlas_region *region);

#endif

/* Lays a skin out so that, inside a shared page, it filters and repeats like a texture of its own.
 *
 * Each mipmap level gets a border of one texel, copied from its opposite edge. Level 0 is at the
 * left, and the others are stacked to its right. skin.frag finds them by the same rule. */
#ifndef MRW_GPU_SKIN_TILE_H
#define MRW_GPU_SKIN_TILE_H

#include <marrow/base.h>

/* RGBA, top row first. */
typedef struct mrw_image {
    uint8_t *rgba;
    uint32_t width, height;
} mrw_image;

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

/* The next mipmap level, by a box filter, in place. */
mrw_image mrw_image_halve(mrw_image image, mrw_mipmap_filter filter);

typedef struct mrw_skin_tile {
    mrw_image texels; /* the caller releases them */
    uint32_t skin_width, skin_height;
    uint32_t last_level;
} mrw_skin_tile;

/* A tile with no level set. */
bool mrw_skin_tile_create(mrw_skin_tile *tile, uint32_t width, uint32_t height, bool mipmapped,
                          const mrw_allocator *allocator, mrw_error *error);

/* Each level is half the one before, rounded down, as in GL. */
void mrw_skin_tile_set_level(mrw_skin_tile *tile, uint32_t level, uint8_t *rgba);

/* Sets every level from one image, whose texels are overwritten if there are mipmaps. */
void mrw_skin_tile_fill(mrw_skin_tile *tile, mrw_image image, mrw_mipmap_filter filter);

#endif

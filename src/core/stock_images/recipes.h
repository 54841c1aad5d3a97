/* How each stock image is made. */
#ifndef MRW_STOCK_IMAGES_RECIPES_H
#define MRW_STOCK_IMAGES_RECIPES_H

#include "core/stock_images/canvas.h"

#define MRW_MAX_STOPS 8

/* An image that repeats: heights, and the colours for them from lowest to highest. */
typedef struct mrw_tile_recipe {
    const char *path;
    void (*shape)(mrw_canvas *canvas);
    const mrw_stop *ramp;
} mrw_tile_recipe;

/* A rectangular lamp, placed by the direction in which the sphere reflects it. All is in percent:
 * right and up from -100 to 100, then half its size. */
typedef struct mrw_softbox {
    int32_t x, y, half_width, half_height;
    uint8_t rgb[3];
} mrw_softbox;

#define MRW_SOFTBOX_COUNT 3

/* A picture of a sphere in a photographer's studio. */
typedef struct mrw_matcap_recipe {
    const char *path;
    mrw_stop surroundings[MRW_MAX_STOPS]; /* from the floor to the ceiling */
    mrw_softbox lamps[MRW_SOFTBOX_COUNT];
    int32_t blur; /* of the lamps' edges */
    int32_t rim;  /* the light that is added where the surface turns away, up to 255 */
} mrw_matcap_recipe;

#define MRW_MASK_COUNT 17
#define MRW_SURFACE_COUNT 10
#define MRW_MATCAP_COUNT 6

/* Thresholds for wear and dissolving, in which dark goes first. */
const mrw_tile_recipe *mrw_mask_recipe(uint32_t index);

/* Bare materials, and how much they shine. */
const mrw_tile_recipe *mrw_surface_recipe(uint32_t index);

const mrw_matcap_recipe *mrw_matcap_recipe_at(uint32_t index);
void mrw_draw_matcap(const mrw_matcap_recipe *recipe, uint8_t *rgba);

/* Many marks at random places. Each pair is a range, in texels or in the field's heights. */
typedef struct mrw_pits {
    int32_t count;
    int32_t radius[2]; /* in sixteenths; small ones are the more common */
    int32_t depth[2];
} mrw_pits;

typedef struct mrw_scratches {
    int32_t count;
    int32_t length[2];
    int32_t radius[2]; /* in sixteenths */
    int32_t depth[2];
    int32_t heading_x, heading_y; /* up to 100 */
    int32_t spread;               /* how far each of the two may stray */
    int32_t bend;                 /* the most, in percent of the length */
    int32_t wobble;
    int32_t companions; /* the most that run beside each, as when grit is dragged along */
} mrw_scratches;

void mrw_scatter_pits(mrw_canvas *canvas, mrw_field *field, mrw_pits pits);
void mrw_scatter_scratches(mrw_canvas *canvas, mrw_field *field, mrw_scratches scratches);

#endif

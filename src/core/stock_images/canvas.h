/* What the repeating stock images are made with. Everything wraps at the edges, so it tiles, and is
 * whole-number arithmetic, so no compiler or processor changes a texel. */
#ifndef MRW_STOCK_IMAGES_CANVAS_H
#define MRW_STOCK_IMAGES_CANVAS_H

#include <marrow/authoring.h>

#include <math.h>

#define MRW_SIDE ((int32_t)MRW_STOCK_IMAGE_SIDE)
#define MRW_UNIT 4096 /* 1.0 in fixed point */
#define MRW_LEVEL_COUNT 4096

/* A height for each texel. Only their order counts in the end: see mrw_develop. */
typedef struct mrw_field {
    int16_t rows[MRW_SIDE][MRW_SIDE];
} mrw_field;

typedef struct mrw_canvas {
    mrw_field image, spare; /* both start at zero */
    uint32_t random;
    uint32_t levels[MRW_LEVEL_COUNT];
} mrw_canvas;

/* One colour of a ramp. `at` rises from 0 in the first stop to 255 in the last. */
typedef struct mrw_stop {
    uint8_t at;
    uint8_t rgb[3];
} mrw_stop;

/* Gradient noise. Each further octave has about twice the cells. */
typedef struct mrw_noise {
    int32_t across, down; /* cells in the first octave */
    int32_t octaves;
    int32_t height;    /* which the first octave stays within, up and down */
    int32_t roughness; /* each octave's height, in percent of the one before */
} mrw_noise;

/* A curved groove that tapers at both ends. Lengths are in sixteenths of a texel. */
typedef struct mrw_stroke {
    int32_t x, y;
    int32_t heading_x, heading_y; /* of any length but zero */
    int32_t length, radius;
    int32_t bend;   /* how far its end strays to the side */
    int32_t wobble; /* how unsteady the hand is; 0 to about 100 */
    int32_t depth;
} mrw_stroke;

static inline int32_t mrw_wrap(int32_t coordinate)
{
    return (int32_t)((uint32_t)coordinate % MRW_STOCK_IMAGE_SIDE);
}

static inline int32_t mrw_limit(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* Rounded down, which a double does exactly. */
static inline int32_t mrw_root(int32_t square)
{
    return (int32_t)sqrt((double)square);
}

/* Smoothstep, from and to 0..MRW_UNIT. */
static inline int32_t mrw_ease(int32_t t)
{
    return t * t / MRW_UNIT * (3 * MRW_UNIT - 2 * t) / MRW_UNIT;
}

/* From `low` to `high`, both included. Call it once a statement: C leaves the order of arguments
 * and initializers to the compiler. */
int32_t mrw_random(mrw_canvas *canvas, int32_t low, int32_t high);

void mrw_add_noise(mrw_canvas *canvas, mrw_field *field, mrw_noise noise);

/* Gives each texel a random step of up to `height`. */
void mrw_add_grain(mrw_canvas *canvas, mrw_field *field, int32_t height);

/* Adds `percent` of the spare field to the image, and clears it. */
void mrw_merge_spare(mrw_canvas *canvas, int32_t percent);

/* Pushes the image's texels about by up to `reach`, along noise of so many cells. */
void mrw_warp(mrw_canvas *canvas, int32_t cells, int32_t reach);

/* These two lower the field to their own shape, where it is not lower already. */
void mrw_dig_pit(mrw_field *field, int32_t x, int32_t y, int32_t radius, int32_t depth);
void mrw_dig_stroke(mrw_canvas *canvas, mrw_field *field, const mrw_stroke *stroke);

/* `position` is from 0 to 255 * 256. */
void mrw_sample_ramp(const mrw_stop *ramp, int32_t position, uint8_t rgb[3]);

/* Colours each texel by its rank among all the image's heights. So the ramp alone decides the
 * histogram, and a straight one gives a mask of which any threshold cuts off just that share. */
void mrw_develop(mrw_canvas *canvas, const mrw_stop *ramp, uint8_t *rgba);

#endif

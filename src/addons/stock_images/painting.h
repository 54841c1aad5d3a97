/* What tiles and matcaps are both painted with. It is whole-number arithmetic, so no compiler or
 * processor changes a texel. */
#ifndef MRW_STOCK_IMAGES_PAINTING_H
#define MRW_STOCK_IMAGES_PAINTING_H

#include <marrow/authoring.h>

#include <math.h>

#define SIDE ((int32_t)MRW_STOCK_IMAGE_SIDE)
#define UNIT 4096 /* 1.0 in fixed point */

/* One colour of a ramp. `at` rises from 0 in the first stop to 255 in the last. */
typedef struct stop {
    uint8_t at;
    uint8_t rgb[3];
} stop;

static inline int32_t limit(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* Rounded down, which a double does exactly. */
static inline int32_t root(int32_t square)
{
    return (int32_t)sqrt((double)square);
}

/* Smoothstep, from and to 0..UNIT. */
static inline int32_t ease(int32_t t)
{
    return t * t / UNIT * (3 * UNIT - 2 * t) / UNIT;
}

/* `position` is from 0 to 255 * 256. */
static inline void sample_ramp(const stop *ramp, int32_t position, uint8_t rgb[3])
{
    while (ramp[1].at * 256 < position)
        ramp++;
    int32_t span = (ramp[1].at - ramp[0].at) * 256, along = position - ramp[0].at * 256;
    for (int i = 0; i < 3; i++)
        rgb[i] =
            (uint8_t)((ramp[0].rgb[i] * (span - along) + ramp[1].rgb[i] * along + span / 2) / span);
}

#endif

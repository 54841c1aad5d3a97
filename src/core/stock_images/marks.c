#include "core/stock_images/canvas.h"

#include <stdlib.h>

static void lower(int16_t *texel, int32_t depth)
{
    *texel = (int16_t)(*texel < -depth ? *texel : -depth);
}

void mrw_dig_pit(mrw_field *field, int32_t x, int32_t y, int32_t radius, int32_t depth)
{
    int32_t steepness = depth * 4096 / (radius * radius / 16 + 1);
    for (int32_t row = (y - radius + 15) >> 4; row * 16 < y + radius; row++) {
        int16_t *texels = field->rows[mrw_wrap(row)];
        int32_t room = radius * radius - (row * 16 - y) * (row * 16 - y), half = mrw_root(room);
        for (int32_t column = (x - half + 15) >> 4; column * 16 < x + half; column++) {
            int32_t away = column * 16 - x;
            lower(&texels[mrw_wrap(column)], ((room - away * away) >> 4) * steepness >> 12);
        }
    }
}

/* One cut across a stroke: a V round `middle`, in the row or column `line`. */
static void dig_across(mrw_field *field, bool steep, int32_t line, int32_t middle, int32_t radius,
                       int32_t depth)
{
    int32_t steepness = depth / radius;
    for (int32_t i = (middle - radius + 15) >> 4; i * 16 < middle + radius; i++)
        lower(&field->rows[mrw_wrap(steep ? line : i)][mrw_wrap(steep ? i : line)],
              (radius - abs(i * 16 - middle)) * steepness);
}

void mrw_dig_stroke(mrw_canvas *canvas, mrw_field *field, const mrw_stroke *stroke)
{
    /* It goes a texel at a time along the axis that it runs closer to. */
    bool steep = abs(stroke->heading_y) > abs(stroke->heading_x);
    int32_t along = steep ? stroke->heading_y : stroke->heading_x;
    int32_t aside = steep ? stroke->heading_x : stroke->heading_y;
    int32_t norm = mrw_root(along * along + aside * aside);
    int32_t steps = stroke->length * abs(along) / norm / 16 + 1;
    int32_t radius = stroke->radius * norm / abs(along);

    /* In 65536ths of a texel. */
    int32_t middle = (steep ? stroke->x : stroke->y) * 4096;
    int32_t slope = aside * 65536 / abs(along), turn = stroke->bend * 8192 / (steps * steps);
    int32_t line = (steep ? stroke->y : stroke->x) / 16, pressure = 224, sway = 0;
    for (int32_t step = 0; step<steps; step++, line += along> 0 ? 1 : -1) {
        /* It bites quickly and trails off slowly. */
        int32_t t = (2 * step + 1) * 128 / steps;
        int32_t taper = mrw_limit(t < 32 ? 64 + t * 6 : (256 - t) * 2, 0, 256);
        int32_t tremor = mrw_random(canvas, -16, 16);
        pressure = mrw_limit(pressure + tremor, 150, 256);
        sway += mrw_random(canvas, -64, 64) * stroke->wobble - sway / 8;
        slope += turn;
        middle += slope + sway;
        dig_across(field, steep, line, middle >> 12, 16 + radius * taper / 256,
                   stroke->depth * (taper * pressure >> 8) >> 8);
    }
}

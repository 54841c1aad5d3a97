#include "core/stock_images/recipes.h"

static int32_t anywhere(mrw_canvas *canvas)
{
    return mrw_random(canvas, 0, MRW_SIDE * 16 - 1);
}

/* Within a range, and mostly near its start. */
static int32_t mostly_small(mrw_canvas *canvas, const int32_t range[2])
{
    int32_t share = mrw_random(canvas, 0, 256);
    return range[0] + (range[1] - range[0]) * (share * share * share >> 16) / 256;
}

void mrw_scatter_pits(mrw_canvas *canvas, mrw_field *field, mrw_pits pits)
{
    for (int32_t i = 0; i < pits.count; i++) {
        int32_t x = anywhere(canvas);
        int32_t y = anywhere(canvas);
        int32_t radius = mostly_small(canvas, pits.radius);
        mrw_dig_pit(field, x, y, radius, mrw_random(canvas, pits.depth[0], pits.depth[1]));
    }
}

static mrw_stroke pick_stroke(mrw_canvas *canvas, const mrw_scratches *from)
{
    mrw_stroke stroke = {.wobble = from->wobble};
    stroke.x = anywhere(canvas);
    stroke.y = anywhere(canvas);
    while (stroke.heading_x * stroke.heading_x + stroke.heading_y * stroke.heading_y < 400) {
        stroke.heading_x = from->heading_x + mrw_random(canvas, -from->spread, from->spread);
        stroke.heading_y = from->heading_y + mrw_random(canvas, -from->spread, from->spread);
    }
    stroke.length = mostly_small(canvas, from->length) * 16;
    stroke.radius = mostly_small(canvas, from->radius);
    stroke.bend = stroke.length * mrw_random(canvas, -from->bend, from->bend) / 100;
    stroke.depth = mrw_random(canvas, from->depth[0], from->depth[1]);
    return stroke;
}

void mrw_scatter_scratches(mrw_canvas *canvas, mrw_field *field, mrw_scratches scratches)
{
    for (int32_t i = 0; i < scratches.count; i++) {
        mrw_stroke stroke = pick_stroke(canvas, &scratches);
        for (int32_t left = mrw_random(canvas, 0, scratches.companions); left >= 0; left--) {
            mrw_dig_stroke(canvas, field, &stroke);
            stroke.x += mrw_random(canvas, -110, 110);
            stroke.y += mrw_random(canvas, -110, 110);
            stroke.length = stroke.length * 7 / 8;
            stroke.bend = stroke.bend * 49 / 64;
            stroke.radius = stroke.radius * 3 / 4;
            stroke.depth = stroke.depth * 7 / 8;
        }
    }
}

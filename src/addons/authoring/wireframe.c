#include "addons/authoring/unwrap.h"

#include <math.h>

/* In pixels, with `from` before `to` on the axis that the line runs closer to. A side that two
 * triangles share is then the same pixels for both. */
typedef struct line {
    double from[2], to[2];
    int axis;
} line;

static line side_of(const mrw_flat_corner *corners, uint32_t corner, const mrw_unwrap_image *image)
{
    const mrw_flat_corner *a = &corners[corner], *b = corner % 3 == 2 ? a - 2 : a + 1;
    /* A coordinate that was a whole texel must not round into the pixel before it. */
    const double nudge = 1.0 / 1024, width = image->width, height = image->height;
    double ax = a->u * width + nudge, ay = a->v * height + nudge;
    double bx = b->u * width + nudge, by = b->v * height + nudge;
    int axis = fabs(by - ay) > fabs(bx - ax);
    return (axis ? ay <= by : ax <= bx) ? (line){{ax, ay}, {bx, by}, axis}
                                        : (line){{bx, by}, {ax, ay}, axis};
}

static void draw_line(const line *side, mrw_unwrap_image *image)
{
    int along = side->axis, aside = !along;
    int32_t first = (int32_t)floor(side->from[along]), last = (int32_t)floor(side->to[along]);
    double start = floor(side->from[aside]) + 0.5, rise = floor(side->to[aside]) + 0.5 - start;
    double slope = last > first ? rise / (last - first) : 0;
    int32_t pixel[2];
    for (pixel[along] = first; pixel[along] <= last; pixel[along]++) {
        pixel[aside] = (int32_t)floor(start + slope * (pixel[along] - first));
        uint32_t x = mrw_wrap_pixel(pixel[0], image->width);
        uint32_t y = mrw_wrap_pixel(pixel[1], image->height);
        memset(image->rgba + (y * image->width + x) * 4, 255, 4);
    }
}

bool mrw_draw_wireframe(const mrw_unwrap *unwrap, const mrw_chart *chart, mrw_unwrap_image *image,
                        mrw_error *error)
{
    const mrw_flat_corner *corners = unwrap->corners + chart->first;
    double visits = 0;
    for (uint32_t i = 0; i < chart->count; i++) {
        line side = side_of(corners, i, image);
        visits += side.to[side.axis] - side.from[side.axis];
    }
    if (!mrw_check_pixel_visits(visits, error))
        return false;
    for (uint32_t i = 0; i < chart->count; i++) {
        line side = side_of(corners, i, image);
        draw_line(&side, image);
    }
    return true;
}

/* Smooth lines, dots and flat triangles in the open pass. They are blended in the order given, and
 * write no depth. Widths are in pixels of a small picture, and grow with a large one. */
#ifndef MRW_DEBUG_DRAW_LINES_H
#define MRW_DEBUG_DRAW_LINES_H

#include "core/renderer/renderer.h"

/* The GL objects, and the corners that wait. The renderer's, until it releases its GPU storage. */
typedef struct mrw_lines mrw_lines;

/* How a line looks. */
typedef struct mrw_stroke {
    mrw_rgb color;
    float opacity;
    float width, end_width; /* an end of 0 is as wide as the start */
    bool on_top;            /* of the models, which otherwise hide it */
} mrw_stroke;

/* Submits the queue, and does all that can fail. Nothing else may draw until the end. */
mrw_lines *mrw_lines_begin(mrw_renderer *renderer, mrw_error *error);
void mrw_lines_end(mrw_lines *lines);

/* Points are in the world. What is not finite is left out. Equal ends make a dot. */
void mrw_lines_add(mrw_lines *lines, mrw_vec3 from, mrw_vec3 to, const mrw_stroke *stroke);
void mrw_lines_add_triangle(mrw_lines *lines, const mrw_vec3 corners[3], const mrw_stroke *stroke);

/* Upright, to the right of a point. */
void mrw_lines_add_number(mrw_lines *lines, mrw_vec3 at, uint32_t number, const mrw_stroke *stroke);

#endif

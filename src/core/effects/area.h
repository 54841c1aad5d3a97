/* Rectangles of pixels, and the one that a posed model can cover. */
#ifndef MRW_EFFECTS_AREA_H
#define MRW_EFFECTS_AREA_H

#include "core/effects/pieces.h"

static inline bool mrw_area_is_empty(mrw_rectangle area)
{
    return area.width <= 0 || area.height <= 0;
}

/* Any of these may be given an empty area. */
mrw_rectangle mrw_area_union(mrw_rectangle a, mrw_rectangle b);
mrw_rectangle mrw_area_intersection(mrw_rectangle a, mrw_rectangle b);
mrw_rectangle mrw_area_grown(mrw_rectangle area, int32_t pixels);
bool mrw_area_contains(mrw_rectangle outer, mrw_rectangle inner);

/* From its bones' boxes. It is the whole viewport if one of those crosses the near plane, or is not
 * finite. */
mrw_rectangle mrw_area_of_piece(const mrw_piece *piece, mrw_rectangle viewport, bool upside_down);

#endif

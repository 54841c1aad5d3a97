/* What is under a point. All that a view drew is one silhouette, marked by draw and texture. */
#ifndef MRW_EFFECTS_PICKING_H
#define MRW_EFFECTS_PICKING_H

#include "core/effects/silhouette.h"

#include <marrow/views.h>

/* One draw of a pickable view, with what it takes to find the point behind a pixel. */
typedef struct mrw_pickable_draw {
    mrw_hit hit;
    float clip_from_world[4][4];
    float depth_range[2];
    uint32_t layer;
} mrw_pickable_draw;

/* The draws of a pickable view, which owns it. */
typedef struct mrw_picking {
    mrw_mask_source source; /* these two are all that a new one needs set */
    mrw_silhouette silhouette;
    mrw_pickable_draw *draws; /* by their number; only those that made a packet are set */
    uint32_t draw_capacity;
    bool depth_was_cleared; /* since the last retained packet */

    /* A layer is the draws between two clears of depth. Each earlier one keeps its depth here. */
    mrw_silhouette *layers;
    uint32_t layer_count, layer_capacity;
    mrw_rectangle layer_area; /* of the current one, as far as it is in the mask */
} mrw_picking;

bool mrw_picking_add(mrw_picking *picking, const mrw_queued_packet *queued,
                     const mrw_view_target *view_target, mrw_error *error);

/* Draws every retained packet into the mask, and keeps none. The two below need this first. */
bool mrw_picking_flush_mask(mrw_picking *picking, mrw_error *error);

mrw_pick_result mrw_picking_read(const mrw_picking *picking, int32_t x, int32_t y);
bool mrw_picking_highlight(const mrw_picking *picking, const mrw_hit *hit, mrw_error *error);

/* `budget` is that of mrw_retained_clear. */
void mrw_picking_clear(mrw_picking *picking, size_t budget);

#endif

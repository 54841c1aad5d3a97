/* Turns a draw into packets at the end of the queue's run. Whatever they need is uploaded, compiled
 * and reserved first, so a draw is either queued whole or not at all. */
#ifndef MRW_DRAW_CAPTURE_H
#define MRW_DRAW_CAPTURE_H

#include "core/draw/lighting.h"
#include "core/draw/queue.h"
#include "core/pose/pool.h"

/* A checked draw, with its lighting worked out. It is on the stack, or for a draw in parts in
 * the renderer. */
typedef struct mrw_checked_draw {
    mrw_model *model;
    const mrw_draw_desc *desc;
    const mrw_surface *const *surfaces; /* NULL, or one for each texture, which may be NULL */
    mrw_packet_record records[MRW_LAYER_SHADOW + 1]; /* by mrw_layer, without their bones */
    mrw_palette palette;
    mrw_pose *pose; /* owns the palette, if the draw is held */
} mrw_checked_draw;

/* Which of its meshes to capture. */
typedef struct mrw_selection {
    mrw_submodel *submodel; /* NULL for the whole body */
    uint32_t layers;        /* a bit for each mrw_layer */
} mrw_selection;

static inline bool mrw_has_layer(uint32_t layers, mrw_layer layer)
{
    return layers >> layer & 1;
}

/* What a capture added to the run. */
typedef struct mrw_captured {
    uint32_t packet_count; /* at the end of the run */
    bool urgent;           /* it uses a skin that the host is about to rewrite */
} mrw_captured;

bool mrw_capture(mrw_queue *queue, const mrw_mesh_styles *styles, const mrw_checked_draw *draw,
                 mrw_selection selection, mrw_captured *captured, mrw_error *error);

#endif

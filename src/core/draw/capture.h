/* Turns a draw into packets at the end of the queue's run. Whatever they need is uploaded, compiled
 * and reserved first, so a draw is either queued whole or not at all. */
#ifndef MRW_DRAW_CAPTURE_H
#define MRW_DRAW_CAPTURE_H

#include "core/draw/lighting.h"
#include "core/draw/queue.h"
#include "core/pose/pool.h"

/* A checked draw, which each step fills in further. It is on the stack, or for a draw in parts in
 * the renderer. */
typedef struct mrw_checked_draw {
    mrw_model *model;
    const mrw_draw_desc *desc;
    const mrw_surface *const *surfaces; /* NULL, or one for each texture, which may be NULL */
    mrw_packet_record records[MRW_LAYER_SHADOW + 1]; /* by mrw_layer, without their bones */
    mrw_palette palette;
    mrw_pose *pose; /* owns the palette, if the draw is held */

    mrw_submodel *submodel; /* the one to capture, or NULL for the whole body */
    uint32_t layers;        /* a bit for each mrw_layer to capture */

    uint32_t packet_count; /* that capture added at the end of the run */
    bool is_urgent;        /* they use a skin that the host is about to rewrite */
} mrw_checked_draw;

static inline bool mrw_has_layer(const mrw_checked_draw *draw, mrw_layer layer)
{
    return draw->layers >> layer & 1;
}

/* The start of a material's record in the stream. */
typedef struct mrw_surface_header {
    uint32_t packet; /* the offset of its record */
    uint32_t mark;
    uint32_t level; /* of its own program */
    uint32_t is_ink;
} mrw_surface_header;

bool mrw_capture(mrw_queue *queue, const mrw_mesh_styles *styles, mrw_checked_draw *draw,
                 mrw_error *error);

#endif

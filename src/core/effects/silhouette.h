/* The pixels that some pieces cover. Each holds the mark of the nearest surface, and its depth. */
#ifndef MRW_EFFECTS_SILHOUETTE_H
#define MRW_EFFECTS_SILHOUETTE_H

#include "core/effects/mask_pool.h"
#include "core/effects/pieces.h"

/* Where a view draws. */
typedef struct mrw_stage {
    mrw_target target;
    mrw_rectangle viewport;
    mrw_rectangle visible; /* the part of that inside the clip and the framebuffer */
    mrw_screen screen;
} mrw_stage;

mrw_stage mrw_stage_of(const mrw_view *view, mrw_backend *backend);

typedef struct mrw_silhouette {
    uint32_t first_piece, last_piece; /* those not yet in the mask */
    float displacement;               /* the furthest that a vertex strays, in pixels */
    mrw_canvas mask;                  /* none while nothing of it is visible */
    mrw_rectangle area;               /* of the framebuffer, for which the mask's corner stands */
} mrw_silhouette;

#define MRW_EMPTY_SILHOUETTE ((mrw_silhouette){.first_piece = MRW_NO_PIECE})

/* What drawing silhouettes needs, in every view. */
typedef struct mrw_marker {
    mrw_queue queue;
    mrw_mask_pool masks;
} mrw_marker;

void mrw_silhouette_add(mrw_silhouette *silhouette, mrw_pieces *kept, uint32_t piece);

/* Draws its waiting pieces into its mask, which grows if it must. Even on failure none is left. */
bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_pieces *kept, const mrw_stage *stage,
                         mrw_marker *marker, mrw_error *error);

#endif

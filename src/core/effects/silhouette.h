/* The pixels that some pieces cover. Each holds the mark of the nearest surface, and its depth. */
#ifndef MRW_EFFECTS_SILHOUETTE_H
#define MRW_EFFECTS_SILHOUETTE_H

#include "core/effects/mask_pool.h"
#include "core/effects/pieces.h"
#include "core/effects/settings.h"

/* Where a view draws. */
typedef struct mrw_stage {
    mrw_target target;
    mrw_rectangle viewport;
    mrw_rectangle visible; /* the part of that inside the clip and the framebuffer */
    mrw_screen screen;
} mrw_stage;

mrw_stage mrw_stage_of(const mrw_view *view, mrw_backend *backend);

/* The screen's, or none if this GL's textures cannot have as many. */
uint32_t mrw_stage_mask_samples(const mrw_stage *stage, const mrw_device *device);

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

static inline mrw_device *mrw_marker_device(const mrw_marker *marker)
{
    return marker->queue.pipeline->store->device;
}

void mrw_silhouette_add(mrw_silhouette *silhouette, mrw_pieces *kept, uint32_t piece);

/* Widens it by as much as this surface, which may be NULL, moves its vertices. */
void mrw_silhouette_allow_for(mrw_silhouette *silhouette, const mrw_surface *surface);

/* All that it can cover, waiting pieces included. */
mrw_rectangle mrw_silhouette_area(const mrw_silhouette *silhouette, const mrw_pieces *kept,
                                  const mrw_stage *stage);

/* Draws its waiting pieces into its mask, which grows if it must. Even on failure none is left. */
bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_pieces *kept, const mrw_stage *stage,
                         mrw_marker *marker, mrw_error *error);

/* The same, counted as a mask that could not wait. */
bool mrw_silhouette_draw_early(mrw_silhouette *silhouette, const mrw_pieces *kept,
                               const mrw_stage *stage, mrw_marker *marker, mrw_error *error);

#endif

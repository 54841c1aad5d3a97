/* The pixels that some retained packets cover, and the masks that hold them. */
#ifndef MRW_EFFECTS_SILHOUETTE_H
#define MRW_EFFECTS_SILHOUETTE_H

#include "core/effects/retained.h"
#include "core/effects/steps.h"

/* What drawing silhouettes needs, in every view: a queue, and a pool of the masks that they are
 * drawn into, kept from view to view within a budget. The view stack owns it. */
typedef struct mrw_mask_renderer {
    mrw_device *device;
    mrw_steps *steps;
    mrw_queue queue;
    mrw_render_target *idle; /* with room for those that are lent out */
    uint32_t idle_count, lent_count, capacity;
} mrw_mask_renderer;

/* Zeroes `mask`. A zeroed one is ignored. */
void mrw_masks_return(mrw_mask_renderer *masks, mrw_render_target *mask);

uint64_t mrw_masks_idle_pixels(const mrw_mask_renderer *masks);
void mrw_masks_trim(mrw_mask_renderer *masks, uint64_t pixels);

/* Every mask must have been returned. */
void mrw_masks_release(mrw_mask_renderer *masks);

/* Where a view draws. */
typedef struct mrw_view_target {
    mrw_target target; /* with the state for effects, which is not any pass's */
    mrw_rectangle viewport;
    mrw_rectangle visible; /* the part of that inside the clip and the framebuffer */
    mrw_screen screen;
    uint32_t mask_samples; /* the screen's, or none if this GL's textures cannot have as many */
    float brightest;       /* that a glow may be */
} mrw_view_target;

mrw_view_target mrw_view_target_of(const mrw_view *view, mrw_backend *backend);

/* The pixels that some retained packets cover. Each holds the mark of the nearest surface, and
 * its depth. The mask is borrowed from the pool. */
typedef struct mrw_silhouette {
    uint32_t first_retained, last_retained; /* those not yet in the mask */
    float displacement;                     /* the furthest that a vertex strays, in pixels */
    mrw_render_target mask;                 /* none while nothing of it is visible */
    mrw_rectangle area; /* of the framebuffer, for which the mask's corner stands */
} mrw_silhouette;

#define MRW_EMPTY_SILHOUETTE ((mrw_silhouette){.first_retained = MRW_NO_PACKET})

/* What the silhouettes of one view are drawn from, and for. Its effects own one, and its picking
 * another. */
typedef struct mrw_mask_source {
    mrw_mask_renderer *masks; /* all that a new one needs set */
    mrw_view_target view_target;
    mrw_retained_list kept;
} mrw_mask_source;

/* Retains a packet for it, as mrw_retained_add does. */
const mrw_retained_packet *mrw_silhouette_add(mrw_silhouette *silhouette, mrw_mask_source *source,
                                              const mrw_queued_packet *queued, mrw_error *error);

/* All that its retained packets can cover. */
mrw_rectangle mrw_silhouette_find_area(const mrw_silhouette *silhouette,
                                       const mrw_mask_source *source);

/* Draws its retained packets into its mask, which grows if it must. Even on failure none is
 * left. */
bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_mask_source *source,
                         mrw_error *error);

/* Clears the depth of a mask without multisampling, so that what it holds hides nothing more. That
 * within the area of `taken` is first copied to a mask, which the caller returns even on failure.
 */
bool mrw_silhouette_take_depth(const mrw_silhouette *silhouette, mrw_silhouette *taken,
                               const mrw_mask_source *source, mrw_error *error);

#endif

/* Silhouettes: packets that are retained after their run, and drawn again into a mask. There each
 * pixel holds a mark: a number that says which surface covers it. */
#ifndef MRW_EFFECTS_SILHOUETTE_H
#define MRW_EFFECTS_SILHOUETTE_H

#include "core/draw/capture.h"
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

#define MRW_NO_PACKET UINT32_MAX

/* A packet of the surface layer that is still in its run. */
typedef struct mrw_queued_packet {
    const mrw_run *run;
    const mrw_packet *packet;
    const mrw_checked_draw *draw; /* NULL if it is of an earlier draw, which had no effect */
    mrw_pose *pose;
    uint32_t draw_number; /* in the view */
} mrw_queued_packet;

/* A copy of a packet, in an mrw_mask_source. It shares its pose, and stays good until a model,
 * an image or a program changes. */
typedef struct mrw_retained_packet {
    const mrw_model *model;
    uint32_t entity;
    bool is_ink;
    mrw_pose *pose;
    mrw_view view;
    mrw_packet_record record;
    uint32_t first_mesh, mesh_count;
    uint32_t first_texel, texel_count; /* a surface record for each mesh, if only its header */
    uint32_t next;                     /* of the same silhouette */
} mrw_retained_packet;

/* One of its meshes, in the same source. */
typedef struct mrw_retained_mesh {
    mrw_mesh_draw draw; /* whose record counts from the packet's first texel */
    uint32_t mark;      /* never 0 by the time that it is drawn */
} mrw_retained_mesh;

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
 * another. It owns its arrays. */
typedef struct mrw_mask_source {
    mrw_mask_renderer *masks; /* all that a new one needs set */
    mrw_view_target view_target;
    mrw_retained_packet *packets;
    mrw_retained_mesh *meshes;
    mrw_texel *texels;
    uint32_t packet_count, mesh_count, texel_count;
    uint32_t packet_capacity, mesh_capacity, texel_capacity;
} mrw_mask_source;

/* Drops every retained packet from the nth on. */
void mrw_retained_truncate(mrw_mask_source *source, uint32_t count);

/* Drops them all. Frees the arrays too, and says so, if they pass `budget` bytes or that is 0. */
bool mrw_retained_clear(mrw_mask_source *source, size_t budget);

/* Copies a packet of the run, and takes a reference to the pose. The caller sets the marks. */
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

/* The pixels that some retained packets cover, and the masks that hold them. */
#ifndef MRW_EFFECTS_SILHOUETTE_H
#define MRW_EFFECTS_SILHOUETTE_H

#include "core/effects/retained.h"
#include "core/gpu/device.h"
#include "core/gpu/render_target.h"
#include "core/material/surface.h"
#include "core/shaders/programs.h"

/* Compiles and draws the steps of steps.frag, each one triangle over the viewport. */

#define MRW_PROBE_SPACING 8

/* As steps.frag reads it. */
typedef struct mrw_step_uniforms {
    mrw_rectangle mask, reached, visible;
    int32_t reach;
    uint32_t samples;      /* of the screen */
    float depth_tolerance; /* negative if nothing can hide a pixel */
    uint32_t mark;
    uint32_t reversed_depth;
    float brightest;
    uint32_t padding[2];
} mrw_step_uniforms;

/* Steps that share one save of the host's state. It lives on the stack. */
typedef struct mrw_step_run {
    mrw_device *device;
    const mrw_blank_array *triangle;
    mrw_step_uniforms uniforms;
} mrw_step_run;

/* What selects a step of steps.frag, and what it reads. A constant. */
typedef struct mrw_step_source {
    const char *name;        /* the macro that selects it */
    mrw_sampler samplers[4]; /* all that it declares */
} mrw_step_source;

/* As mrw_program_prepare does. */
bool mrw_step_compile(mrw_program *program, mrw_device *device, const mrw_step_source *step,
                      mrw_error *failure, mrw_error *error);

void mrw_step_run_open(const mrw_step_run *run, const mrw_target *target, mrw_blend blend,
                       mrw_depth_mode depth);
void mrw_step_run_bind(const mrw_step_run *run, mrw_texture_unit unit, mrw_texture_kind kind,
                       mrw_gpu_name texture);
void mrw_step_run_draw(const mrw_step_run *run, const mrw_program *program);
void mrw_step_run_close(const mrw_step_run *run);

/* The targets that silhouettes are drawn into, kept from view to view within a budget. Zeroed is
 * empty. */
typedef struct mrw_mask_pool {
    mrw_render_target *idle; /* with room for those that are lent out */
    uint32_t idle_count, lent_count, capacity;

    /* For copying a multisampled mask. */
    mrw_program copier;
    mrw_error failure;
    mrw_blank_array triangle;
} mrw_mask_pool;

/* Zeroes `mask`. A zeroed one is ignored. */
void mrw_mask_pool_return(mrw_mask_pool *pool, mrw_render_target *mask);

/* The program that copies a multisampled mask. */
bool mrw_mask_pool_compile(mrw_mask_pool *pool, mrw_device *device, mrw_error *error);

uint64_t mrw_mask_pool_pixels(const mrw_mask_pool *pool);
void mrw_mask_pool_trim(mrw_mask_pool *pool, mrw_device *device, uint64_t pixels);

/* Every mask must have been returned. */
void mrw_mask_pool_release(mrw_mask_pool *pool, mrw_device *device);

/* Where a view draws. */
typedef struct mrw_view_target {
    mrw_target target; /* with the state for effects, which is not any pass's */
    mrw_rectangle viewport;
    mrw_rectangle visible; /* the part of that inside the clip and the framebuffer */
    mrw_screen screen;
    float brightest; /* that a glow may be */
} mrw_view_target;

mrw_view_target mrw_view_target_of(const mrw_view *view, mrw_backend *backend);

/* The screen's, or none if this GL's textures cannot have as many. */
uint32_t mrw_view_target_mask_samples(const mrw_view_target *view_target, const mrw_device *device);

/* The pixels that some retained packets cover. Each holds the mark of the nearest surface, and
 * its depth. The mask is borrowed from the pool. */
typedef struct mrw_silhouette {
    uint32_t first_retained, last_retained; /* those not yet in the mask */
    float displacement;                     /* the furthest that a vertex strays, in pixels */
    mrw_render_target mask;                 /* none while nothing of it is visible */
    mrw_rectangle area; /* of the framebuffer, for which the mask's corner stands */
} mrw_silhouette;

#define MRW_EMPTY_SILHOUETTE ((mrw_silhouette){.first_retained = MRW_NO_PACKET})

/* What drawing silhouettes needs, in every view. The view stack owns it. */
typedef struct mrw_mask_renderer {
    mrw_queue queue;
    mrw_mask_pool masks;
} mrw_mask_renderer;

static inline mrw_device *mrw_mask_renderer_device(const mrw_mask_renderer *mask_renderer)
{
    return mask_renderer->queue.pipeline->store->device;
}

void mrw_silhouette_add(mrw_silhouette *silhouette, mrw_retained_list *kept, uint32_t retained);

/* The furthest that a surface, which may be NULL, moves a vertex, in pixels. It may be infinite. */
float mrw_surface_displacement(const mrw_surface *surface);

/* Widens it by as much as this surface, which may be NULL, moves its vertices. */
void mrw_silhouette_allow_for(mrw_silhouette *silhouette, const mrw_surface *surface);

/* All that it can cover, retained packets included. */
mrw_rectangle mrw_silhouette_area(const mrw_silhouette *silhouette, const mrw_retained_list *kept,
                                  const mrw_view_target *view_target);

/* Draws its retained packets into its mask, which grows if it must. Even on failure none is
 * left. */
bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_retained_list *kept,
                         const mrw_view_target *view_target, mrw_mask_renderer *mask_renderer,
                         mrw_error *error);

/* The same, counted as a mask that could not wait. */
bool mrw_silhouette_draw_early(mrw_silhouette *silhouette, const mrw_retained_list *kept,
                               const mrw_view_target *view_target, mrw_mask_renderer *mask_renderer,
                               mrw_error *error);

/* Clears the depth of a mask without multisampling, so that what it holds hides nothing more. That
 * within the area of `taken` is first copied to a mask, which the caller returns even on failure.
 */
bool mrw_silhouette_take_depth(const mrw_silhouette *silhouette, mrw_silhouette *taken,
                               const mrw_view_target *view_target, mrw_mask_renderer *mask_renderer,
                               mrw_error *error);

#endif

/* Turns a silhouette into fill, outline and glow on the screen, in the steps of steps.frag. */
#ifndef MRW_EFFECTS_COMPOSITOR_H
#define MRW_EFFECTS_COMPOSITOR_H

#include "core/effects/settings.h"
#include "core/effects/silhouette.h"
#include "core/effects/steps.h"

typedef enum mrw_step {
    MRW_STEP_CLASSIFY,
    MRW_STEP_CLASSIFY_SAMPLES,
    MRW_STEP_PACK_EDGES,
    MRW_STEP_SEARCH_COLUMNS,
    MRW_STEP_PROBE_ROWS,
    MRW_STEP_COMPOSITE,
    MRW_STEP_HIGHLIGHT,
    MRW_STEP_COUNT
} mrw_step;

/* Zeroed is empty. Each part is made when it is first needed. */
typedef struct mrw_compositor {
    mrw_program programs[MRW_STEP_COUNT];
    mrw_error failure; /* of the last that did not compile */
    mrw_blank_array triangle;
    mrw_texel_buffer settings;
    uint32_t settings_capacity;

    mrw_canvas scene_depth;
    bool has_scene_depth;
    bool stencil_is_misreported;      /* by the screen, as its copies have shown */
    mrw_canvas pixels, columns, step; /* the last holds the edges, and then the probes */
} mrw_compositor;

/* Takes a view's settings, and a snapshot of its depth within an area, which may be empty. */
bool mrw_compositor_begin(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                          const mrw_effect_settings *settings, uint32_t settings_count,
                          mrw_rectangle depth_area, mrw_error *error);

/* `reach` is the largest of the silhouette's settings. */
bool mrw_compositor_draw(mrw_compositor *compositor, mrw_device *device, const mrw_stage *stage,
                         const mrw_silhouette *silhouette, int32_t reach, mrw_error *error);

/* Draws a border round the pixels that have this mark, in a mask without multisampling. */
bool mrw_compositor_highlight(mrw_compositor *compositor, mrw_device *device,
                              const mrw_stage *stage, const mrw_silhouette *silhouette,
                              uint32_t mark, mrw_error *error);

bool mrw_compositor_compile(mrw_compositor *compositor, mrw_device *device, mrw_step step,
                            mrw_error *error);
void mrw_compositor_release_programs(mrw_compositor *compositor, mrw_device *device);

/* Keeps the programs. */
void mrw_compositor_release(mrw_compositor *compositor, mrw_device *device);

#endif

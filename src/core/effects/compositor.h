/* Fill, outline and glow: collects a view's entities that have them, and turns their silhouettes
 * into pixels in the steps of steps.frag. */
#ifndef MRW_EFFECTS_COMPOSITOR_H
#define MRW_EFFECTS_COMPOSITOR_H

#include "core/effects/silhouette.h"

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

/* The programs and targets of the steps, which the view stack owns. Zeroed is empty; each part
 * is made when it is first needed. */
typedef struct mrw_compositor {
    mrw_program programs[MRW_STEP_COUNT];
    mrw_error failure; /* of the last that did not compile */
    mrw_blank_array triangle;
    mrw_texel_buffer settings;
    uint32_t settings_capacity;

    mrw_render_target scene_depth;
    bool has_scene_depth;
    bool stencil_is_misreported;             /* by the screen, as its copies have shown */
    mrw_render_target pixels, columns, step; /* the last holds the edges, and then the probes */
} mrw_compositor;

/* Draws a border round the pixels that have this mark, in a mask without multisampling. */
bool mrw_compositor_highlight(mrw_compositor *compositor, mrw_device *device,
                              const mrw_view_target *view_target, const mrw_silhouette *silhouette,
                              uint32_t mark, mrw_error *error);

bool mrw_compositor_compile(mrw_compositor *compositor, mrw_device *device, mrw_step step,
                            mrw_error *error);
void mrw_compositor_release_programs(mrw_compositor *compositor, mrw_device *device);

/* Keeps the programs. */
void mrw_compositor_release(mrw_compositor *compositor, mrw_device *device);

/* What a surface asks of the effects, as steps.frag reads it. An effect list has one for each
 * mark. Zeros ask for nothing. */
typedef struct mrw_effect_settings {
    float fill_color[4]; /* both alphas include the surface's opacity */
    float line_color[4];
    float width, glow_radius, glow_strength; /* in pixels */
    float mode;                              /* which edges: 0 the hidden, 1 all, 2 the visible */
} mrw_effect_settings;

/* A packet of the surface layer that is still in its run. */
typedef struct mrw_queued_packet {
    const mrw_run *run;
    const mrw_packet *packet;
    const mrw_checked_draw *draw; /* NULL if it is of an earlier draw, which had no effect */
    mrw_pose *pose;
    uint32_t draw_number; /* in the view */
} mrw_queued_packet;

/* An entity in an mrw_effect_list: all its draws share one silhouette. */
typedef struct mrw_effect_entity {
    uint64_t key;
    mrw_silhouette silhouette;
    int32_t reach;
    bool fills, needs_depth;
    /* A run's last entity is kept even without an effect, since its weapon may yet bring one. */
    bool has_effect;
} mrw_effect_entity;

/* The entities of one view that have effects, in the order in which they were first drawn.
 * Zeroed is empty. */
typedef struct mrw_effect_list {
    mrw_retained_list kept;
    mrw_effect_entity *entities;
    mrw_effect_settings *settings;
    uint32_t entity_count, entity_capacity;
    uint32_t settings_count, settings_capacity;
} mrw_effect_list;

/* Whether any texture of the model has an effect, drawn now or not. */
bool mrw_draw_has_effect(const mrw_checked_draw *draw);

/* Whether this entity's packets are wanted. Forgets any other that has no effect. */
bool mrw_effect_list_select(mrw_effect_list *effects, uint32_t entity);

/* Returns the packet's entity, or NULL. */
mrw_effect_entity *mrw_effect_list_add(mrw_effect_list *effects, const mrw_queued_packet *queued,
                                       const mrw_device *device, mrw_error *error);

/* Draws every retained packet into its entity's mask, and keeps none. */
bool mrw_effect_list_flush_masks(mrw_effect_list *effects, const mrw_view_target *view_target,
                                 mrw_mask_renderer *mask_renderer, mrw_error *error);

/* An entity that fails is left out, and the others are drawn. */
bool mrw_effect_list_composite(mrw_effect_list *effects, const mrw_view_target *view_target,
                               mrw_mask_renderer *mask_renderer, mrw_compositor *compositor,
                               mrw_error *error);

void mrw_effect_list_clear(mrw_effect_list *effects, mrw_mask_renderer *mask_renderer);

/* It must be clear. */
void mrw_effect_list_release(mrw_effect_list *effects, const mrw_allocator *allocator);

#endif

/* Fill, outline and glow: collects a view's entities that have them, and turns their silhouettes
 * into pixels in the steps of steps.frag. */
#ifndef MRW_EFFECTS_COMPOSITOR_H
#define MRW_EFFECTS_COMPOSITOR_H

#include "core/effects/silhouette.h"

/* The buffer and the targets that the steps work in, each made when it is first needed. The view
 * stack owns it. */
typedef struct mrw_compositor {
    mrw_device *device; /* these two are all that a new one needs set */
    mrw_steps *steps;
    mrw_texel_buffer settings;

    mrw_render_target scene_depth;
    bool has_scene_depth;
    bool stencil_is_misreported; /* by the screen, as its copies have shown */
    mrw_render_target pixels, edges, columns, probes;
} mrw_compositor;

void mrw_compositor_release(mrw_compositor *compositor);

/* What a surface asks of the effects, as steps.frag reads it. An effect list has one for each
 * mark. Zeros ask for nothing. */
typedef struct mrw_effect_settings {
    float fill_color[4]; /* both alphas include the surface's opacity */
    float line_color[4];
    float width, glow_radius, glow_strength; /* in pixels */
    float mode;                              /* which edges: 0 the hidden, 1 all, 2 the visible */
} mrw_effect_settings;

/* An entity in an mrw_effect_list: all its draws share one silhouette. The last is kept even
 * without an effect, since its weapon may yet bring one. */
typedef struct mrw_effect_entity {
    uint64_t key;
    mrw_silhouette silhouette;
    int32_t reach;
    bool fills, needs_depth;
} mrw_effect_entity;

/* The entities of one view that have effects, in the order in which they were first drawn. */
typedef struct mrw_effect_list {
    mrw_mask_source source;
    mrw_effect_entity *entities;
    mrw_effect_settings *settings;
    uint32_t entity_count, entity_capacity;
    uint32_t settings_count, settings_capacity;
} mrw_effect_list;

/* Whether any texture of the model has an effect, drawn now or not. */
bool mrw_draw_has_effect(const mrw_checked_draw *draw);

/* Whether this entity's packets are wanted. Forgets any other that has no effect. */
bool mrw_effect_list_select(mrw_effect_list *effects, uint32_t entity);

/* With `at_once`, a packet that has an effect is drawn into its mask now. */
void mrw_effect_list_add(mrw_effect_list *effects, const mrw_queued_packet *queued, bool at_once,
                         mrw_error *error);

/* Draws every retained packet into its entity's mask, and keeps none. In these two, an entity that
 * fails sets `error` and is left out, and the others are drawn. */
void mrw_effect_list_flush_masks(mrw_effect_list *effects, mrw_error *error);
void mrw_effect_list_composite(mrw_effect_list *effects, mrw_compositor *compositor,
                               mrw_error *error);

/* `budget` is that of mrw_retained_clear. */
void mrw_effect_list_clear(mrw_effect_list *effects, size_t budget);

#endif

/* The entities of one view that have effects, in the order in which they were first drawn. */
#ifndef MRW_EFFECTS_GATHERING_H
#define MRW_EFFECTS_GATHERING_H

#include "core/effects/compositor.h"

/* A packet of the surface layer that is still in its run. */
typedef struct mrw_sighting {
    const mrw_run *run;
    const mrw_packet *packet;
    const mrw_subject *subject; /* NULL if it is of an earlier draw, which had no effect */
    mrw_pose *pose;
    uint32_t draw; /* its number in the view */
} mrw_sighting;

typedef struct mrw_effect_entity {
    uint64_t key;
    mrw_silhouette silhouette;
    int32_t reach;
    bool fills, needs_depth;
    /* A run's last entity is kept even without an effect, since its weapon may yet bring one. */
    bool has_effect;
} mrw_effect_entity;

/* Zeroed is empty. */
typedef struct mrw_gathering {
    mrw_pieces kept;
    mrw_effect_entity *entities;
    mrw_effect_settings *settings;
    uint32_t entity_count, entity_capacity;
    uint32_t settings_count, settings_capacity;
} mrw_gathering;

/* Whether any texture of the model has an effect, drawn now or not. */
bool mrw_subject_has_effect(const mrw_subject *subject);

/* Whether this entity's packets are wanted. Forgets any other that has no effect. */
bool mrw_gathering_turn_to(mrw_gathering *gathering, uint32_t entity);

/* Returns the packet's entity, or NULL. */
mrw_effect_entity *mrw_gathering_add(mrw_gathering *gathering, const mrw_sighting *sighting,
                                     const mrw_device *device, mrw_error *error);

/* Draws every waiting piece into its entity's mask, and keeps none. */
bool mrw_gathering_secure(mrw_gathering *gathering, const mrw_stage *stage, mrw_marker *marker,
                          mrw_error *error);

/* An entity that fails is left out, and the others are drawn. */
bool mrw_gathering_composite(mrw_gathering *gathering, const mrw_stage *stage, mrw_marker *marker,
                             mrw_compositor *compositor, mrw_error *error);

void mrw_gathering_clear(mrw_gathering *gathering, mrw_marker *marker);

/* It must be clear. */
void mrw_gathering_release(mrw_gathering *gathering, const mrw_allocator *allocator);

#endif

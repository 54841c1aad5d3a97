/* One model on its way from the client: what each of its calls has said so far. */
#ifndef MRW_INTERCEPTOR_DRAW_H
#define MRW_INTERCEPTOR_DRAW_H

#include "interceptor/models.h"

#define MRW_MAX_LIGHT_SLOTS 256
#define MRW_NOT_SET (-1)

/* A copy of the engine's entity lights that have not ended. */
typedef struct mrw_live_lights {
    uint32_t count;
    mrw_entity_light lights[MRW_MAX_LIGHT_SLOTS];
} mrw_live_lights;

/* Copies, since the client's own are on its stack. */
typedef struct mrw_engine_light {
    bool is_set; /* for this header */
    mrw_light light;
    mrw_vec3 origin;      /* from which the engine chose among `live` */
    mrw_live_lights live; /* these two outlast the header, as a weapon needs */
} mrw_engine_light;

/* The model that the client is drawing. The interceptor's; the pointers in it are borrowed. */
typedef struct mrw_engine_draw {
    uint64_t serial; /* changes whenever a pointer that was borrowed for the draw may be stale */
    const mrw_mdl_header *header;
    mrw_known_model *model; /* NULL if the header is unknown */
    const engine_model *render_model;
    mrw_engine_light light;

    /* Between SetupRenderer and RestoreRenderer. Each is MRW_NOT_SET until it is given. */
    int renderer_mode, part_mode;
    int body_part;
    int32_t body;
    int opacity;
    bool blending_was_changed; /* through the triangle API */
    bool must_drain;           /* before the engine draws anything else */
    bool part_was_taken;       /* the last one, whose submodel this is: */
    uint32_t submodel;
    bool part_is_empty;
    bool refused; /* also for its shell */

    /* What the renderer's open parts were captured with. */
    bool parts_are_open;
    mrw_draw_desc captured;
    mrw_host_skin shell_skin;
} mrw_engine_draw;

/* The client's calls, in their usual order. Those that stand for the engine's come before it. */
void mrw_on_header(mrw_interceptor *self, const mrw_mdl_header *header);
void mrw_after_entity_lights(mrw_interceptor *self);
void mrw_on_lighting(mrw_interceptor *self, const engine_lighting *lighting);
void mrw_on_renderer_set_up(mrw_interceptor *self, int render_mode);
void mrw_on_body_part(mrw_interceptor *self, int body_part);
bool mrw_take_body_part(mrw_interceptor *self); /* false leaves it to the engine */
bool mrw_take_shadow(mrw_interceptor *self);    /* likewise */
void mrw_on_renderer_restored(mrw_interceptor *self);

/* Forgets the model, so that the rest of it goes to the engine. */
void mrw_abandon_engine_draw(mrw_interceptor *self);

/* The next part captures the pose anew. */
void mrw_close_engine_parts(mrw_interceptor *self);

#endif

/* The interceptor's state, and the steps that more than one of its files take. */
#ifndef MRW_INTERCEPTOR_INTERCEPTOR_H
#define MRW_INTERCEPTOR_INTERCEPTOR_H

#include "abi/client.h"
#include "interceptor/context.h"
#include "interceptor/draw.h"
#include "interceptor/settings.h"
#include "interceptor/shadows.h"
#include "interceptor/skins.h"
#include "interceptor/view_model.h"

#include <marrow/views.h>

/* The renderer's view, which gathers fills, outlines and glows over the passes of one of the
 * engine's. A model outside it, such as the view model, has its effects drawn with it. Zeroed is
 * outside any view. */
typedef struct mrw_engine_effects {
    bool gathers;
    mrw_view_id view;    /* null until the first part */
    bool saw_view_model; /* since the entities last ended */
    bool has_warned;     /* on this map */
} mrw_engine_effects;

/* Owns the renderer and its records of the engine's models. The plugin owns it. */
struct mrw_interceptor {
    mrw_interceptor_desc desc;
    const engine_studio_api *engine; /* the originals; all NULL until a table is patched */
    const engine_triangle_api *triangles;
    engine_render_api render_api; /* Xash3D's; all NULL until it is given */
    mrw_renderer *renderer;
    mrw_engine_context context;
    mrw_engine_models models;
    bool switched_off[MRW_SWITCH_CULLING + 1];

    /* What is looked up once for each of the engine's frames, or views if it has several. */
    int engine_frame;
    bool frame_is_known;
    mrw_engine_variables variables;
    mrw_engine_settings settings;

    /* What was announced of the engine's list of opaque entities. */
    struct {
        const engine_entity *last_model;
        const engine_entity *after_brushes; /* the first model after the last brush */
        bool has_sprite, has_brush;
        bool brush_may_follow;
        bool is_complete;    /* a view has begun, so the next entity starts another list */
        bool sprite_is_next; /* for all that is known */
    } list;

    /* GL's state is read for the first model after anything that may have changed it. */
    mrw_engine_view view;
    double time;
    bool view_is_known;
    mrw_pass_kind pass_kind;
    bool pass_is_open; /* the renderer's, which waits for the first part */
    bool
        saw_foreign_gl; /* since it was opened: not the engine's, so it may have changed anything */
    bool parts_wait;
    uint32_t run, effects_view; /* count those that have ended, from 1 */
    uint32_t pauses;
    mrw_engine_effects effects;

    mrw_engine_draw draw;
    const engine_point_light *light_slots;
    uint32_t light_slot_count;
    mrw_live_lights reported_lights;

    mrw_interceptor_stats stats;
    void (*observe)(void *user, const mrw_part_report *part);
    void *observer;

    mrw_engine_shadows shadows;
    mrw_engine_skins skins;
    mrw_view_model view_model;
};

/* Gives the patched tables to `interceptor`, or takes them from it. False if another has them. */
bool mrw_claim_tables(mrw_interceptor *interceptor);
void mrw_release_tables(void);

/* Connects to the current context, unless that is done. */
bool mrw_set_up_engine_gl(mrw_interceptor *self, mrw_error *error);

/* Brings the settings, the context and the view up to date, where they may have changed. */
void mrw_follow_engine(mrw_interceptor *self);

/* Opens the renderer's pass unless it is open, and submits and closes it if it is. */
bool mrw_open_engine_pass(mrw_interceptor *self, mrw_error *error);
void mrw_close_engine_pass(mrw_interceptor *self);

/* A barrier, after which only the engine draws. */
void mrw_end_engine_run(mrw_interceptor *self);

/* Before a model: notes its place in the list, and submits the queue if this is the last chance to
 * before a sprite. */
void mrw_follow_entity_list(mrw_interceptor *self);

void mrw_before_view_model(mrw_interceptor *self);

/* Whether a part may wait in the queue at all. */
static inline bool mrw_may_defer(const mrw_interceptor *self)
{
    return self->pass_kind != MRW_PASS_IMMEDIATE && !self->switched_off[MRW_SWITCH_QUEUE] &&
           self->pauses == 0;
}

#endif

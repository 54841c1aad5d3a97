/* The state of an engine's extra views. engine_views.c runs them, and hooks.c does what only a
 * plugin with hooks can. */
#ifndef MRW_VIEWS_ENGINE_VIEWS_H
#define MRW_VIEWS_ENGINE_VIEWS_H

#include "abi/view.h"
#include "interceptor/interceptor.h"

#include <marrow/goldsrc_views.h>

struct mrw_engine_views {
    mrw_extra_api api;
    mrw_interceptor *interceptor;
    bool is_rendering;

    mrw_engine_hooks hooks; /* zeroed in a proxy client */
    struct {
        int32_t client_state, signon;
        void *world, *world_entity_model;
        float no_visibility;
    } saved;
    engine_world empty_world;
    engine_leaf empty_leaf;
    bool world_is_empty;
    const mrw_extra_view_setup *setup; /* of the view that the engine is rendering, or NULL */
};

bool mrw_check_engine_hooks(const mrw_engine_hooks *hooks, mrw_error *error);

/* Makes the engine willing to render a view, and puts back what that changed. */
void mrw_force_engine_state(mrw_engine_views *self);
void mrw_restore_engine_state(mrw_engine_views *self);

/* For mrw_extra_views_desc. */
void mrw_render_through_engine(void *views, const mrw_extra_view_setup *setup);
bool mrw_draw_through_engine(void *views, void *entity, mrw_error *error);

#endif

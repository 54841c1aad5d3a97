/* Runs the view manager on an interceptor's renderer, and offers it to other plugins. */
#include "views/engine_views.h"

#include "interceptor/support.h"

static void enter(void *user)
{
    mrw_engine_views *self = user;
    mrw_interceptor *interceptor = self->interceptor;
    /* A view needs the context and the gamma even if the engine has drawn no model, and in a menu
     * the engine counts no frames. */
    mrw_interceptor_end_view(interceptor);
    interceptor->frame_is_known = false;
    mrw_follow_engine(interceptor);
    mrw_interceptor_barrier(interceptor);
    if (self->hooks.render_view)
        mrw_force_engine_state(self);
}

static void leave(void *user)
{
    mrw_engine_views *self = user;
    if (self->hooks.render_view)
        mrw_restore_engine_state(self);
    mrw_interceptor_end_view(self->interceptor);
}

static mrw_extra_api make_api(mrw_extra_views *views, mrw_renderer *renderer)
{
    return (mrw_extra_api){
        .views = views,
        .renderer = renderer,
        .add_sized = mrw_extra_views_add_sized,
        .remove = mrw_extra_views_remove,
        .set_active = mrw_extra_views_set_active,
        .pose_sized = mrw_extra_views_pose_sized,
        .draw_sized = mrw_extra_views_draw_sized,
        .draw_entity = mrw_extra_views_draw_entity,
        .barrier = mrw_extra_views_barrier,
        .cancel = mrw_extra_views_cancel,
        .load_model = mrw_model_load,
        .get_model_info = mrw_model_get_info,
        .find_sequence = mrw_model_find_sequence,
        .get_sequence = mrw_model_get_sequence,
        .tight_bounds = mrw_pose_tight_bounds,
    };
}

mrw_engine_views *mrw_engine_views_create_sized(mrw_interceptor *interceptor,
                                                const mrw_engine_hooks *hooks, size_t hooks_size,
                                                mrw_error *error)
{
    mrw_engine_hooks given = {0};
    if (hooks)
        memcpy(&given, hooks, hooks_size < sizeof given ? hooks_size : sizeof given);
    if (hooks && !mrw_check_engine_hooks(&given, error))
        return NULL;
    mrw_engine_views *self = mrw_take_zeroed(&interceptor->desc.allocator, sizeof *self, error);
    if (!self)
        return NULL;

    mrw_extra_views_desc host = {.enter = enter,
                                 .leave = leave,
                                 .render = hooks ? mrw_render_through_engine : NULL,
                                 .draw_entity = hooks ? mrw_draw_through_engine : NULL,
                                 .user = self};
    self->interceptor = interceptor;
    self->hooks = given;
    self->api = make_api(mrw_extra_views_create(interceptor->renderer, &host, error),
                         interceptor->renderer);
    if (self->api.views)
        return self;
    mrw_engine_views_destroy(self);
    return NULL;
}

void mrw_engine_views_destroy(mrw_engine_views *views)
{
    if (!views)
        return;
    mrw_extra_views_destroy(views->api.views);
    mrw_give_back(&views->interceptor->desc.allocator, views);
}

mrw_extra_api *mrw_engine_views_find_interface(mrw_engine_views *views, const char *name)
{
    return name && strcmp(name, MRW_EXTRA_API_NAME) == 0 ? &views->api : NULL;
}

void mrw_engine_views_render(mrw_engine_views *views, float time, bool playing_demo)
{
    if (playing_demo || views->is_rendering || !views->interceptor->engine->get_times)
        return;
    views->is_rendering = true;
    mrw_extra_views_render(views->api.views, time, NULL);
    views->is_rendering = false;
}

void mrw_engine_views_present(mrw_engine_views *views)
{
    if (!views->is_rendering)
        mrw_extra_views_present(views->api.views);
}

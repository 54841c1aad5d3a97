/* Runs the view manager on an interceptor's renderer, and offers it to other plugins. With hooks, a
 * view goes through the engine's own V_RenderView, which wants an active client and a world. */
#include "abi/view.h"
#include "interceptor/interceptor.h"
#include "interceptor/support.h"

#include <marrow/goldsrc_views.h>

/* The view manager on a borrowed interceptor, and the engine's state that a view changes. */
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

static bool check_engine_hooks(const mrw_engine_hooks *hooks, mrw_error *error)
{
    return (hooks->client_state && hooks->signon && hooks->world && hooks->world_entity_model &&
            hooks->no_visibility && hooks->current_entity && hooks->blend && hooks->render_view &&
            hooks->entity_blend && hooks->draw_brush && hooks->draw_sprite) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "set every field of the mrw_engine_hooks");
}

/* Made anew each time, since the engine writes to both. */
static void *make_empty_world(mrw_engine_views *self)
{
    self->empty_leaf = (engine_leaf){.contents = ENGINE_CONTENTS_EMPTY};
    self->empty_world = (engine_world){.name = "*empty_world",
                                       .type = ENGINE_MODEL_IS_BRUSH,
                                       .leaves.items = &self->empty_leaf,
                                       .nodes.items = &self->empty_leaf};
    return &self->empty_world;
}

/* Makes the engine willing to render a view, and puts back what that changed. */
static void force_engine_state(mrw_engine_views *self)
{
    const mrw_engine_hooks *hooks = &self->hooks;
    int32_t active = self->interceptor->desc.host == MRW_SHADING_XASH3D ? ENGINE_XASH3D_IS_ACTIVE
                                                                        : ENGINE_GOLDSRC_IS_ACTIVE;
    self->saved.client_state = *hooks->client_state;
    self->saved.signon = *hooks->signon;
    *hooks->client_state = active;
    *hooks->signon = ENGINE_SIGNON_IS_DONE;

    /* While a map loads its world is set already, and not yet prepared for drawing. */
    self->world_is_empty = self->saved.client_state != active ||
                           self->saved.signon != ENGINE_SIGNON_IS_DONE || !*hooks->world ||
                           !*hooks->world_entity_model;
    if (!self->world_is_empty)
        return;
    self->saved.world = *hooks->world;
    self->saved.world_entity_model = *hooks->world_entity_model;
    self->saved.no_visibility = *hooks->no_visibility;
    *hooks->world = *hooks->world_entity_model = make_empty_world(self);
    /* Nothing is visible in an empty world, so a client would cull every model. */
    *hooks->no_visibility = 1;
}

static void restore_engine_state(mrw_engine_views *self)
{
    const mrw_engine_hooks *hooks = &self->hooks;
    if (self->world_is_empty) {
        *hooks->world = self->saved.world;
        *hooks->world_entity_model = self->saved.world_entity_model;
        *hooks->no_visibility = self->saved.no_visibility;
    }
    *hooks->client_state = self->saved.client_state;
    *hooks->signon = self->saved.signon;
}

/* A callback may have lost it. */
static bool has_context(const mrw_interceptor *interceptor)
{
    return interceptor->context.backend &&
           !mrw_context_was_replaced(&interceptor->context, &interceptor->desc);
}

/* For mrw_extra_views_desc. */
static void render_through_engine(void *views, const mrw_extra_view_setup *setup)
{
    mrw_engine_views *self = views;
    mrw_rectangle screen = setup->screen;
    self->setup = setup;
    self->hooks.render_view();
    self->setup = NULL;
    /* The engine leaves the view's viewport, which the next view would take for the screen. */
    PFNGLVIEWPORTPROC set_viewport = self->interceptor->context.gl.Viewport;
    if (set_viewport && has_context(self->interceptor))
        set_viewport(screen.x, screen.y, screen.width, screen.height);
}

bool mrw_engine_views_take_refdef(mrw_engine_views *views, void *ref_params)
{
    const mrw_extra_view_setup *setup = views->setup;
    if (!setup)
        return false;
    engine_view *view = ref_params;
    view->origin = setup->origin;
    view->angles = setup->angles;
    view->viewport[0] = setup->viewport.x;
    view->viewport[1] =
        setup->screen.y + setup->screen.height - setup->viewport.y - setup->viewport.height;
    view->viewport[2] = setup->viewport.width;
    view->viewport[3] = setup->viewport.height;
    view->has_next_view = 0;
    view->only_client_draws = 1;
    return true;
}

bool mrw_engine_views_take_pass(mrw_engine_views *views, mrw_pass_kind kind)
{
    mrw_interceptor *interceptor = views->interceptor;
    if (!views->setup)
        return false;
    if (has_context(interceptor)) {
        mrw_camera camera = mrw_read_engine_camera(&interceptor->context);
        mrw_extra_views_run_pass(views->api.views, kind, &camera);
    }
    return true;
}

bool mrw_engine_views_suppress_portals(const mrw_engine_views *views)
{
    return views->setup != NULL;
}

static bool draw_through_engine(void *views, void *entity, mrw_error *error)
{
    const mrw_engine_hooks *hooks = &((mrw_engine_views *)views)->hooks;
    const engine_entity *drawn = entity;
    int32_t type = drawn && drawn->model ? drawn->model->type : -1;
    if (type != ENGINE_MODEL_IS_BRUSH && type != ENGINE_MODEL_IS_SPRITE)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "give an entity whose model is a brush or a sprite");

    void *previous_entity = *hooks->current_entity;
    float previous_blend = *hooks->blend;
    *hooks->current_entity = entity;
    bool is_solid = drawn->current.render_mode == MRW_RENDER_NORMAL;
    *hooks->blend = is_solid ? 1 : (float)hooks->entity_blend(entity) / 255;
    if (*hooks->blend > 0)
        (type == ENGINE_MODEL_IS_BRUSH ? hooks->draw_brush : hooks->draw_sprite)(entity);
    *hooks->current_entity = previous_entity;
    *hooks->blend = previous_blend;
    return true;
}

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
        force_engine_state(self);
}

static void leave(void *user)
{
    mrw_engine_views *self = user;
    if (self->hooks.render_view)
        restore_engine_state(self);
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
    if (hooks && !check_engine_hooks(&given, error))
        return NULL;
    mrw_engine_views *self = allocate_zeroed(&interceptor->desc.allocator, sizeof *self, error);
    if (!self)
        return NULL;

    mrw_extra_views_desc host = {.enter = enter,
                                 .leave = leave,
                                 .render = hooks ? render_through_engine : NULL,
                                 .draw_entity = hooks ? draw_through_engine : NULL,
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
    deallocate(&views->interceptor->desc.allocator, views);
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

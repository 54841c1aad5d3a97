/* A view through the engine's own V_RenderView, which wants an active client and a world. */
#include "views/engine_views.h"

#include "interceptor/support.h"

bool mrw_check_engine_hooks(const mrw_engine_hooks *hooks, mrw_error *error)
{
    return (hooks->client_state && hooks->signon && hooks->world && hooks->world_entity_model &&
            hooks->no_visibility && hooks->current_entity && hooks->blend && hooks->render_view &&
            hooks->entity_blend && hooks->draw_brush && hooks->draw_sprite) ||
           mrw_fail_with(error, MRW_ERROR_MISUSE, "set every field of the mrw_engine_hooks");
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

void mrw_force_engine_state(mrw_engine_views *self)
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

void mrw_restore_engine_state(mrw_engine_views *self)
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

void mrw_render_through_engine(void *views, const mrw_extra_view_setup *setup)
{
    mrw_engine_views *self = views;
    self->setup = setup;
    self->hooks.render_view();
    self->setup = NULL;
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
    /* An earlier callback may have lost the context. */
    if (interceptor->context.backend &&
        !mrw_context_was_replaced(&interceptor->context, &interceptor->desc)) {
        mrw_camera camera = mrw_read_engine_view(&interceptor->context).pass.camera;
        mrw_extra_views_run_pass(views->api.views, kind, &camera);
    }
    return true;
}

bool mrw_engine_views_suppress_portals(const mrw_engine_views *views)
{
    return views->setup != NULL;
}

bool mrw_draw_through_engine(void *views, void *entity, mrw_error *error)
{
    const mrw_engine_hooks *hooks = &((mrw_engine_views *)views)->hooks;
    const engine_entity *drawn = entity;
    int32_t type = drawn && drawn->model ? drawn->model->type : -1;
    if (type != ENGINE_MODEL_IS_BRUSH && type != ENGINE_MODEL_IS_SPRITE)
        return mrw_fail_with(error, MRW_ERROR_MISUSE,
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

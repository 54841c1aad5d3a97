/* Frames, views, passes and barriers: when the engine's state is read, when the queue drains, and
 * when effects are drawn. */
#include "interceptor/interceptor.h"
#include "interceptor/support.h"

#include <marrow/renderer.h>

/* Not before there is a part to draw, since setting up GL would cancel it. */
static bool open_effects(mrw_interceptor *self, mrw_error *error)
{
    mrw_engine_effects *effects = &self->effects;
    if (!effects->gathers || !mrw_view_is_null(effects->view))
        return true;
    effects->view = mrw_begin_view(self->renderer, NULL, error);
    return !mrw_view_is_null(effects->view);
}

/* Logs the first on each map. */
static void report_lost_effect(mrw_interceptor *self, const mrw_error *error)
{
    /* A view is stale if the plugin began a phase on the renderer itself. */
    if (error->code == MRW_ERROR_STALE_ID || self->effects.has_warned)
        return;
    mrw_warn(&self->desc.log, error->message);
    self->effects.has_warned = true;
}

void mrw_interceptor_end_view(mrw_interceptor *interceptor)
{
    mrw_engine_effects *effects = &interceptor->effects;
    mrw_close_engine_pass(interceptor);
    interceptor->pass_kind = MRW_PASS_IMMEDIATE;
    mrw_error error;
    if (!mrw_view_is_null(effects->view) &&
        !mrw_end_view(interceptor->renderer, effects->view, &error)) {
        mrw_cancel_view(interceptor->renderer, effects->view);
        report_lost_effect(interceptor, &error);
    }
    effects->view = (mrw_view_id){0};
    effects->gathers = false;
    interceptor->effects_view++;
    memset(interceptor->skins.in_use, 0, sizeof interceptor->skins.in_use);
}

void mrw_interceptor_end_entities(mrw_interceptor *interceptor)
{
    if (!interceptor->effects.saw_view_model)
        mrw_interceptor_end_view(interceptor);
    interceptor->effects.saw_view_model = false;
}

void mrw_before_view_model(mrw_interceptor *self)
{
    /* If a client draws it among the entities, the scene's depth is not finished. */
    self->effects.saw_view_model = self->pass_kind == MRW_PASS_IMMEDIATE;
    if (self->effects.saw_view_model)
        mrw_interceptor_end_view(self);
    else
        mrw_end_engine_run(self);
}

#define HARDWARE_IS_OPENGL 1

bool mrw_set_up_engine_gl(mrw_interceptor *self, mrw_error *error)
{
    if (mrw_context_was_replaced(&self->context, &self->desc))
        mrw_interceptor_context_lost(self);
    if (self->engine->is_hardware && self->engine->is_hardware() != HARDWARE_IS_OPENGL)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the engine does not draw with OpenGL");
    if (!mrw_connect_context(&self->context, &self->desc))
        return MRW_FAIL(error, self->context.fault.code, "%s", self->context.fault.message);
    return mrw_set_backend(self->renderer, self->context.backend, error);
}

bool mrw_interceptor_prepare(mrw_interceptor *interceptor, mrw_error *error)
{
    return mrw_set_up_engine_gl(interceptor, error) &&
           mrw_compile_programs(interceptor->renderer, error);
}

/* The renderer has discarded its queue, and ended its pass and its view. */
static void forget_queue(mrw_interceptor *self)
{
    self->effects.view = (mrw_view_id){0};
    self->pass_is_open = self->draw.parts_are_open = self->parts_wait = false;
    self->frame_is_known = self->view_is_known = false;
    self->shadows.blob_count = 0;
    self->run++;
}

static void abandon_frame(mrw_interceptor *self)
{
    mrw_abandon_engine_draw(self);
    forget_queue(self);
    while (self->pauses > 0)
        mrw_interceptor_resume(self);
    self->pass_kind = MRW_PASS_IMMEDIATE;
    self->view_model.has_own_projection = false; /* the engine loads its own for each view */
}

void mrw_interceptor_begin_frame(mrw_interceptor *interceptor)
{
    /* Waiting parts are always in a view, unless the plugin opened no opaque pass. */
    if (!mrw_view_is_null(interceptor->effects.view))
        mrw_cancel_view(interceptor->renderer, interceptor->effects.view);
    else if (interceptor->pass_is_open)
        mrw_end_pass(interceptor->renderer, NULL);
    abandon_frame(interceptor);
    interceptor->effects.gathers = false;
}

void mrw_interceptor_context_lost(mrw_interceptor *interceptor)
{
    mrw_context_lost(interceptor->renderer);
    mrw_forget_context(&interceptor->context);
    forget_queue(interceptor);
    interceptor->skins.revision++;
}

void mrw_interceptor_change_map(mrw_interceptor *interceptor)
{
    mrw_change_map(interceptor->renderer);
    abandon_frame(interceptor);
    mrw_forget_engine_models(interceptor);
    interceptor->variables = (mrw_engine_variables){0};
    interceptor->effects = (mrw_engine_effects){0};
    interceptor->draw.render_model = NULL;
    interceptor->draw.light.live.count = 0;
}

static bool equal_gammas(mrw_gamma a, mrw_gamma b)
{
    return a.gamma == b.gamma && a.texgamma == b.texgamma && a.lightgamma == b.lightgamma &&
           a.brightness == b.brightness;
}

static void start_frame(mrw_interceptor *self)
{
    bool connected = mrw_set_up_engine_gl(self, NULL);
    self->frame_is_known = true;
    mrw_close_engine_pass(self);
    if (!connected)
        return;
    mrw_find_engine_variables(&self->variables, self->engine, self->desc.host);
    mrw_engine_settings settings = mrw_read_engine_settings(&self->variables, self->desc.host);
    if (!equal_gammas(settings.gamma, self->settings.gamma))
        mrw_set_gamma(self->renderer, settings.gamma, NULL);
    if (memcmp(settings.skin_state, self->settings.skin_state, sizeof settings.skin_state) != 0) {
        mrw_forget_host_skins(self->renderer);
        self->skins.revision++;
    }
    self->settings = settings;
}

void mrw_follow_engine(mrw_interceptor *self)
{
    if (self->view_is_known)
        return;
    int frame = 0;
    double before = 0;
    self->engine->get_times(&frame, &self->time, &before);
    if (!self->frame_is_known || frame != self->engine_frame)
        start_frame(self);
    self->engine_frame = frame;
    if (!self->context.backend)
        return;

    mrw_engine_view view = mrw_read_engine_view(&self->context);
    bool changed =
        self->saw_foreign_gl ||
        memcmp((const void *)&view.pass, (const void *)&self->view.pass, sizeof view.pass) != 0;
    bool is_steady = self->pass_is_open && !changed && !self->desc.reports_barriers;
    view.raster = is_steady ? self->view.raster : mrw_read_engine_raster(&self->context);
    if (changed || memcmp((const void *)&view.raster, (const void *)&self->view.raster,
                          sizeof view.raster) != 0)
        mrw_close_engine_pass(self);
    self->view = view;
    self->view_is_known = true;
}

bool mrw_open_engine_pass(mrw_interceptor *self, mrw_error *error)
{
    if (self->pass_is_open)
        return true;
    const mrw_engine_view *view = &self->view;
    mrw_pass_desc pass = {
        .camera = view->pass.camera,
        .kind = self->switched_off[MRW_SWITCH_QUEUE] ? MRW_PASS_IMMEDIATE : self->pass_kind,
        .depth_range = {view->pass.depth_range[0], view->pass.depth_range[1]},
        .fog = view->pass.fog,
        .time = (float)self->time,
        .shell_frequency = self->settings.shell_frequency,
        .keep_host_clipping = true,
        .host_state = self->desc.reports_barriers || mrw_view_is_unusual(view)
                          ? MRW_HOST_STATE_ANY
                          : MRW_HOST_STATE_STEADY,
        .depth_function = view->pass.depth_function,
        .masked = view->pass.masked | view->raster.masked,
        .clip_plane = view->pass.clip_plane,
        .polygon_offset = view->raster.polygon_offset,
        .wireframe = view->raster.polygon_modes[0] == GL_LINE,
    };
    self->saw_foreign_gl = false;
    self->pass_is_open = open_effects(self, error) && mrw_begin_pass(self->renderer, &pass, error);
    return self->pass_is_open;
}

static void end_run(mrw_interceptor *self)
{
    mrw_draw_blob_shadows(self);
    self->view_is_known = self->parts_wait = self->draw.must_drain = false;
    self->run++;
}

void mrw_close_engine_pass(mrw_interceptor *self)
{
    mrw_error error;
    if (self->pass_is_open && !mrw_end_pass(self->renderer, &error))
        report_lost_effect(self, &error);
    self->pass_is_open = self->draw.parts_are_open = false;
    end_run(self);
}

void mrw_interceptor_begin_pass(mrw_interceptor *interceptor, mrw_pass_kind kind)
{
    mrw_close_engine_pass(interceptor);
    if (kind == MRW_PASS_OPAQUE) {
        mrw_interceptor_end_view(interceptor);
        interceptor->effects.gathers = true;
        interceptor->frame_is_known = false;
        interceptor->list.is_complete = true;
    }
    interceptor->list.sprite_is_next = false;
    interceptor->list.brush_may_follow = interceptor->list.has_brush;
    interceptor->pass_kind = (unsigned)kind < MRW_PASS_IMMEDIATE ? kind : MRW_PASS_IMMEDIATE;
}

void mrw_end_engine_run(mrw_interceptor *self)
{
    mrw_barrier(self->renderer);
    end_run(self);
}

/* A plugin that reports barriers has one before each brush, and its passes promise nothing. */
void mrw_interceptor_barrier(mrw_interceptor *interceptor)
{
    mrw_end_engine_run(interceptor);
    interceptor->saw_foreign_gl = !interceptor->desc.reports_barriers;
}

/* The engine leaves out the local player, and a follower whose parent is missing. */
static bool is_sure_to_be_drawn(const mrw_interceptor *self, const engine_entity *entity)
{
    return entity->current.move_type != ENGINE_MOVES_WITH_PARENT &&
           !(entity->current.flags & ENGINE_ENTITY_IS_HIDDEN) &&
           !(entity->is_player && entity->index == self->engine->view_entity()->index);
}

void mrw_interceptor_add_entity(mrw_interceptor *interceptor, const void *entity)
{
    const engine_entity *added = entity;
    if (interceptor->desc.reports_barriers || !interceptor->engine->view_entity)
        return;
    if (interceptor->list.is_complete)
        memset(&interceptor->list, 0, sizeof interceptor->list);
    if (!added || !added->model || added->current.render_mode != MRW_RENDER_NORMAL)
        return;
    /* Xash3D's normal-mode sprites do not blend. */
    interceptor->list.has_sprite |= added->model->type == ENGINE_MODEL_IS_SPRITE &&
                                    interceptor->desc.host == MRW_SHADING_GOLDSRC;
    if (added->model->type == ENGINE_MODEL_IS_BRUSH) {
        interceptor->list.has_brush = true;
        interceptor->list.after_brushes = NULL;
    } else if (added->model->type == ENGINE_MODEL_IS_STUDIO &&
               is_sure_to_be_drawn(interceptor, added)) {
        interceptor->list.last_model = added;
        if (!interceptor->list.after_brushes)
            interceptor->list.after_brushes = added;
    }
}

/* A sprite's soft edge writes depth, and would cut a halo out of a model that came after it. No
 * call ends a model that is culled, so the queue drains before the last one, and after each since.
 */
void mrw_follow_entity_list(mrw_interceptor *self)
{
    if (self->list.brush_may_follow)
        self->list.brush_may_follow = self->list.after_brushes != self->engine->current_entity();
    if (!self->list.has_sprite || self->list.sprite_is_next || self->settings.has_hard_sprites ||
        self->pass_kind != MRW_PASS_OPAQUE ||
        (self->list.last_model && self->list.last_model != self->engine->current_entity()))
        return;
    self->list.sprite_is_next = true;
    mrw_end_engine_run(self);
}

void mrw_interceptor_pause(mrw_interceptor *interceptor)
{
    mrw_interceptor_barrier(interceptor);
    mrw_secure_views(interceptor->renderer);
    mrw_pause(interceptor->renderer);
    interceptor->pauses++;
}

void mrw_interceptor_resume(mrw_interceptor *interceptor)
{
    if (interceptor->pauses == 0)
        return;
    mrw_resume(interceptor->renderer);
    interceptor->pauses--;
    interceptor->saw_foreign_gl = !interceptor->desc.reports_barriers;
    interceptor->view_is_known = false;
}

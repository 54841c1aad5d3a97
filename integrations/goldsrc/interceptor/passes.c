/* Frames, passes and barriers: when the engine's state is read, and when the queue drains. */
#include "interceptor/interceptor.h"
#include "interceptor/support.h"

#include <marrow/renderer.h>

#define HARDWARE_IS_OPENGL 1

static bool set_up_gl(mrw_interceptor *self, mrw_error *error)
{
    if (mrw_context_was_replaced(&self->context, &self->desc))
        mrw_interceptor_context_lost(self);
    if (self->engine->is_hardware && self->engine->is_hardware() != HARDWARE_IS_OPENGL)
        return mrw_fail_with(error, MRW_ERROR_UNSUPPORTED, "the engine does not draw with OpenGL");
    if (!mrw_connect_context(&self->context, &self->desc))
        return mrw_fail_with(error, self->context.fault.code, self->context.fault.message);
    return mrw_set_backend(self->renderer, self->context.backend, error);
}

bool mrw_interceptor_prepare(mrw_interceptor *interceptor, mrw_error *error)
{
    return set_up_gl(interceptor, error) && mrw_compile_programs(interceptor->renderer, error);
}

void mrw_interceptor_context_lost(mrw_interceptor *interceptor)
{
    mrw_context_lost(interceptor->renderer);
    mrw_forget_context(&interceptor->context);
    interceptor->effects.view = (mrw_view_id){0};
    interceptor->pass_is_open = interceptor->draw.parts_are_open = false;
    interceptor->frame_is_known = interceptor->view_is_known = false;
}

void mrw_interceptor_change_map(mrw_interceptor *interceptor)
{
    mrw_change_map(interceptor->renderer);
    mrw_abandon_engine_draw(interceptor);
    mrw_forget_engine_models(interceptor);
    interceptor->variables = (mrw_engine_variables){0};
    interceptor->effects = (mrw_engine_effects){0};
    interceptor->draw.render_model = NULL;
    interceptor->draw.light.live.count = 0;
    interceptor->pass_kind = MRW_PASS_IMMEDIATE;
    interceptor->pass_is_open = interceptor->frame_is_known = interceptor->view_is_known = false;
}

static bool equal_gammas(mrw_gamma a, mrw_gamma b)
{
    return a.gamma == b.gamma && a.texgamma == b.texgamma && a.lightgamma == b.lightgamma &&
           a.brightness == b.brightness;
}

static void start_frame(mrw_interceptor *self)
{
    bool connected = set_up_gl(self, NULL);
    self->frame++;
    self->frame_is_known = true;
    mrw_close_engine_pass(self);
    if (!connected)
        return;
    mrw_engine_settings settings =
        mrw_read_engine_settings(&self->variables, self->engine, self->desc.host);
    if (!equal_gammas(settings.gamma, self->settings.gamma))
        mrw_set_gamma(self->renderer, settings.gamma, NULL);
    if (settings.skin_state != self->settings.skin_state)
        mrw_forget_host_skins(self->renderer);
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
    if (memcmp((const void *)&view.pass, (const void *)&self->view.pass, sizeof view.pass) != 0)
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
    };
    self->pass_is_open =
        mrw_open_engine_effects(self, error) && mrw_begin_pass(self->renderer, &pass, error);
    return self->pass_is_open;
}

void mrw_close_engine_pass(mrw_interceptor *self)
{
    mrw_error error;
    if (self->pass_is_open && !mrw_end_pass(self->renderer, &error))
        mrw_report_lost_effect(self, &error);
    self->pass_is_open = self->view_is_known = false;
    self->draw.parts_are_open = self->draw.must_drain = false;
}

void mrw_interceptor_begin_pass(mrw_interceptor *interceptor, mrw_pass_kind kind)
{
    mrw_close_engine_pass(interceptor);
    if (kind == MRW_PASS_OPAQUE) {
        mrw_begin_engine_effects(interceptor);
        interceptor->frame_is_known = false;
    }
    interceptor->pass_kind = (unsigned)kind < MRW_PASS_IMMEDIATE ? kind : MRW_PASS_IMMEDIATE;
}

void mrw_interceptor_barrier(mrw_interceptor *interceptor)
{
    mrw_barrier(interceptor->renderer);
    interceptor->view_is_known = interceptor->draw.must_drain = false;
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
    interceptor->view_is_known = false;
}

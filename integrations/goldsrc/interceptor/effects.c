/* The renderer's view, which gathers fills, outlines and glows over the passes of one of the
 * engine's. A model outside it, such as the view model, has its effects drawn with it. */
#include "interceptor/interceptor.h"
#include "interceptor/support.h"

/* Not before there is a part to draw, since setting up GL would cancel it. */
bool mrw_open_engine_effects(mrw_interceptor *self, mrw_error *error)
{
    mrw_engine_effects *effects = &self->effects;
    if (!effects->gathers || !mrw_view_is_null(effects->view))
        return true;
    effects->view = mrw_begin_view(self->renderer, NULL, error);
    return !mrw_view_is_null(effects->view);
}

void mrw_report_lost_effect(mrw_interceptor *self, const mrw_error *error)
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
        mrw_report_lost_effect(interceptor, &error);
    }
    effects->view = (mrw_view_id){0};
    effects->gathers = false;
    interceptor->effects_view++;
    memset(interceptor->skins.in_use, 0, sizeof interceptor->skins.in_use);
}

void mrw_begin_engine_effects(mrw_interceptor *self)
{
    mrw_interceptor_end_view(self);
    self->effects.gathers = true;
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

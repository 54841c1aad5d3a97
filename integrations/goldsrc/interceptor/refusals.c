/* Why a body part goes to the engine, whatever its model holds. */
#include "interceptor/part.h"

const char *mrw_refusal_name(mrw_refusal refusal)
{
    static const char *const names[] = {
        [MRW_REFUSAL_SWITCHED_OFF] = "switched_off",
        [MRW_REFUSAL_NO_GL] = "no_gl",
        [MRW_REFUSAL_MODEL] = "model",
        [MRW_REFUSAL_SHADOW] = "shadow",
        [MRW_REFUSAL_FORCED_FLAGS] = "forced_flags",
        [MRW_REFUSAL_RENDER_MODE] = "render_mode",
        [MRW_REFUSAL_GL_STATE] = "gl_state",
        [MRW_REFUSAL_MESH_ORDER] = "mesh_order",
        [MRW_REFUSAL_CALL_ORDER] = "call_order",
        [MRW_REFUSAL_FAILURE] = "failure",
        [MRW_REFUSAL_EARLIER_PART] = "earlier_part",
    };
    return (size_t)refusal < sizeof names / sizeof *names ? names[refusal] : NULL;
}

static bool check_readiness(const mrw_interceptor *self, mrw_engine_part *part)
{
    const mrw_engine_draw *draw = &self->draw;
    if (self->switched_off[MRW_SWITCH_SHADER])
        return mrw_refuse_part(part, MRW_REFUSAL_SWITCHED_OFF, "Marrow is switched off");
    if (!part->entity || draw->renderer_mode == MRW_NOT_SET || draw->body_part == MRW_NOT_SET ||
        !draw->light.is_set)
        return mrw_refuse_part(part, MRW_REFUSAL_CALL_ORDER,
                               "its lighting, renderer or body part was not set up");
    if (!self->context.backend)
        return mrw_refuse_part(part, MRW_REFUSAL_NO_GL,
                               self->context.fault.code ? self->context.fault.message
                                                        : "the engine does not draw with OpenGL");
    return !draw->refused ||
           mrw_refuse_part(part, MRW_REFUSAL_EARLIER_PART, "an earlier part was refused");
}

static bool check_modes(const mrw_engine_draw *draw, mrw_engine_part *part)
{
    const engine_entity_state *state = &part->entity->current;
    if ((part->forced_flags && !part->is_shell) ||
        part->is_shell != (state->render_effect == ENGINE_EFFECT_GLOW_SHELL))
        return mrw_refuse_part(part, MRW_REFUSAL_FORCED_FLAGS,
                               "its forced flags do not go with its render effect");
    if (part->is_shell && (uint32_t)state->render_amount > 255)
        return mrw_refuse_part(part, MRW_REFUSAL_FORCED_FLAGS, "its shell is thicker than 255");

    int mode = part->is_shell ? MRW_RENDER_ADDITIVE : state->render_mode;
    /* Setting normal mode does nothing, so a client may leave that out. */
    int part_mode = draw->part_mode == MRW_NOT_SET ? MRW_RENDER_NORMAL : draw->part_mode;
    if ((uint32_t)state->render_mode > MRW_RENDER_ADDITIVE)
        return mrw_refuse_part(part, MRW_REFUSAL_RENDER_MODE, "its render mode is unknown");
    return (draw->renderer_mode == mode && part_mode == mode) ||
           mrw_refuse_part(part, MRW_REFUSAL_RENDER_MODE,
                           "the client set another render mode than the entity's");
}

/* Normal mode inherits blending and depth writing, and colour mode the latter. */
static bool check_gl_state(const mrw_interceptor *self, mrw_engine_part *part)
{
    const mrw_engine_view *view = &self->view;
    int mode = self->draw.renderer_mode;
    if (view->oddity)
        return mrw_refuse_part(part, MRW_REFUSAL_GL_STATE, view->oddity);
    if (self->draw.blending_was_changed || (mode == MRW_RENDER_NORMAL && view->blends))
        return mrw_refuse_part(part, MRW_REFUSAL_GL_STATE, "blending was set from elsewhere");
    return view->writes_depth || mode > MRW_RENDER_COLOR ||
           mrw_refuse_part(part, MRW_REFUSAL_GL_STATE, "depth writing was left off");
}

static bool check_settings(const mrw_interceptor *self, mrw_engine_part *part)
{
    /* Only every other frame reverses the depth test, but the two pictures must not alternate. */
    if (self->settings.alternates_depth)
        return mrw_refuse_part(part, MRW_REFUSAL_GL_STATE, "gl_ztrick is on");
    if (self->settings.whitens_skins)
        return mrw_refuse_part(part, MRW_REFUSAL_RENDER_MODE, "r_fullbright is 2 or more");
    return self->render_api.sample_light || !mrw_has_planar_shadow(self, part->entity) ||
           mrw_refuse_part(part, MRW_REFUSAL_SHADOW, "r_shadows is on");
}

bool mrw_check_engine_state(const mrw_interceptor *self, mrw_engine_part *part)
{
    return check_readiness(self, part) && check_settings(self, part) &&
           check_modes(&self->draw, part) && check_gl_state(self, part);
}

/* StudioDrawPoints: turns what the client has set up into a packet, or leaves it to the engine. */
#include "interceptor/part.h"

#include <string.h>

static bool refuse_for_error(mrw_engine_part *part, mrw_refusal refusal)
{
    if (part->error.code == MRW_ERROR_CANCELLED)
        refusal = MRW_REFUSAL_CALL_ORDER;
    if (part->error.code == MRW_ERROR_OUT_OF_MEMORY)
        refusal = MRW_REFUSAL_FAILURE;
    return mrw_refuse_part(part, refusal, part->error.message);
}

static bool find_submodel(mrw_interceptor *self, mrw_engine_part *part)
{
    const mrw_engine_draw *draw = &self->draw;
    if (!draw->model)
        return mrw_refuse_part(part, MRW_REFUSAL_MODEL, "its header came from no known model");
    part->texture_header = mrw_prepare_engine_model(self, &part->error);
    if (!part->texture_header)
        return refuse_for_error(part, MRW_REFUSAL_MODEL);

    const mrw_body_part_info *info =
        mrw_model_get_body_part(self->renderer, draw->model->id, (uint32_t)draw->body_part);
    if (!info || info->submodel_count == 0 || (draw->body < 0 && info->submodel_count > 1))
        return mrw_refuse_part(part, MRW_REFUSAL_MODEL, "it has no such body part or submodel");
    part->submodel_index =
        info->base ? (uint32_t)draw->body / info->base % info->submodel_count : 0;
    part->submodel = mrw_model_get_submodel(self->renderer, draw->model->id,
                                            (uint32_t)draw->body_part, part->submodel_index);
    return true;
}

/* No call gives the opacity after the render effects, but texture mode leaves it in GL's colour. */
static uint8_t find_opacity(mrw_interceptor *self)
{
    mrw_engine_draw *draw = &self->draw;
    if (draw->opacity == MRW_NOT_SET) {
        self->engine->set_render_mode(MRW_RENDER_TEXTURE);
        draw->opacity = mrw_read_current_alpha(&self->context);
        self->engine->set_render_mode(draw->part_mode);
    }
    return (uint8_t)draw->opacity;
}

static bool is_mirrored_view_model(const mrw_interceptor *self, const engine_entity *entity)
{
    if (!mrw_mirrors_view_model(&self->variables))
        return false;
    const engine_entity *view_model = self->engine->view_entity();
    return self->desc.host == MRW_SHADING_XASH3D ? entity == view_model
                                                 : entity->index == view_model->index;
}

/* GoldSrc ends each part with culling on. Xash3D leaves it off after a mirrored view model, which
 * shows in the water drawn next. */
static void leave_culling(mrw_interceptor *self, const engine_entity *entity)
{
    bool culls = self->desc.host == MRW_SHADING_GOLDSRC ||
                 (self->view.culls && !is_mirrored_view_model(self, entity));
    if (culls == self->view.culls || !self->triangles->cull_face)
        return;
    self->triangles->cull_face(culls ? ENGINE_CULL_FRONT : ENGINE_CULL_NONE);
    self->view.culls = culls;
}

/* What may differ between two parts of one draw. */
static mrw_draw_desc describe_look(mrw_interceptor *self, const mrw_engine_part *part)
{
    const engine_entity_state *state = &part->entity->current;
    bool culls = self->view.culls && !is_mirrored_view_model(self, part->entity);
    bool fades = state->render_mode != MRW_RENDER_NORMAL && !part->is_shell;
    return (mrw_draw_desc){
        .skin = (uint32_t)state->skin,
        .render_mode = (mrw_render_mode)state->render_mode,
        .culling = culls ? MRW_CULL_HIDDEN : MRW_CULL_NONE,
        .render_amount = fades ? find_opacity(self) : (uint8_t)state->render_amount,
        .render_color = state->render_color,
        .entity = mrw_index_of(part->entity),
    };
}

static bool look_alike(const mrw_draw_desc *a, const mrw_draw_desc *b)
{
    return a->skin == b->skin && a->render_mode == b->render_mode && a->culling == b->culling &&
           a->render_amount == b->render_amount && a->entity == b->entity &&
           memcmp(&a->render_color, &b->render_color, sizeof a->render_color) == 0;
}

static bool open_parts(mrw_interceptor *self, mrw_draw_desc desc, mrw_error *error)
{
    mrw_engine_draw *draw = &self->draw;
    desc.model = draw->model->id;
    desc.bones = self->engine->bones();
    desc.light_bones = self->engine->light_bones();
    /* Nearly always they are the same, and then the cheaper programs will do. */
    size_t size = mrw_model_get_info(self->renderer, desc.model)->bone_count * sizeof *desc.bones;
    if (memcmp((const void *)desc.bones, (const void *)desc.light_bones, size) == 0)
        desc.light_bones = NULL;
    desc.light = draw->light.light;
    desc.entity_lights = draw->light.live.lights;
    desc.entity_light_count = self->settings.ignores_entity_lights ? 0 : draw->light.live.count;
    desc.origin = draw->light.origin;
    if (mrw_casts_shadows(&self->variables) && self->render_api.get_parameter)
        desc.shadow = (mrw_shadow){
            .stenciled = self->render_api.get_parameter(ENGINE_PARAMETER_HAS_STENCIL, 0) != 0,
            .ground = self->shadows.ground};
    desc.host_skins = draw->model->skins;
    desc.host_shell_skin = &draw->shell_skin;

    draw->parts_are_open = mrw_begin_parts(self->renderer, &desc, error);
    draw->captured = desc;
    return draw->parts_are_open;
}

static bool capture(mrw_interceptor *self, mrw_engine_part *part)
{
    mrw_engine_draw *draw = &self->draw;
    bool blends = draw->renderer_mode != MRW_RENDER_NORMAL || part->has_additive_mesh;
    /* It must blend over them. The run goes on counting, as this part's skins belong to it. */
    if (blends && self->shadows.blob_count > 0) {
        mrw_barrier(self->renderer);
        mrw_draw_blob_shadows(self);
    }
    mrw_draw_desc look = describe_look(self, part);
    bool is_open = draw->parts_are_open && look_alike(&look, &draw->captured);
    if (!mrw_open_engine_pass(self, &part->error) ||
        !(is_open || open_parts(self, look, &part->error)) ||
        !mrw_draw_part(self->renderer, (uint32_t)draw->body_part, part->submodel_index,
                       part->is_shell ? MRW_LAYER_SHELL : MRW_LAYER_SURFACE, &part->error))
        return refuse_for_error(part, MRW_REFUSAL_FAILURE);

    /* Unannounced brushes and sprites can only be left to overtake what the depth test sorts. */
    if (!self->desc.reports_barriers &&
        (blends || self->pass_kind != MRW_PASS_OPAQUE || self->list.sprite_is_next))
        draw->must_drain = true;
    self->parts_wait = mrw_may_defer(self);
    return true;
}

bool mrw_take_body_part(mrw_interceptor *self)
{
    /* Field by field, to leave the error's kilobyte alone. */
    mrw_engine_part part;
    part.entity = self->engine->current_entity();
    part.forced_flags = (uint32_t)self->engine->get_forced_flags();
    part.is_shell = part.forced_flags == MRW_TEXTURE_CHROME;
    part.submodel = NULL;
    part.submodel_index = 0;
    part.has_additive_mesh = false;
    part.cause = NULL;

    uint64_t serial = self->draw.serial;
    bool taken = mrw_check_engine_state(self, &part) && find_submodel(self, &part) &&
                 mrw_resolve_meshes(self, &part) &&
                 (part.submodel->mesh_count == 0 || capture(self, &part));
    self->draw.part_was_taken = taken;
    self->draw.part_is_empty = taken && part.submodel->mesh_count == 0;
    if (taken) {
        self->stats.last_model = self->draw.model->id;
        self->draw.submodel = part.submodel_index;
        leave_culling(self, part.entity);
    } else {
        mrw_end_engine_run(self);
        mrw_on_foreign_skin(self);
        /* A callback may have unloaded the model. */
        if (self->draw.serial != serial)
            part.submodel = NULL;
        self->draw.refused = true;
    }
    mrw_report_part(self, &part);
    return taken;
}

/* If capturing it fails it is left out, since the engine has no vertices to draw it from. */
bool mrw_take_shadow(mrw_interceptor *self)
{
    mrw_engine_draw *draw = &self->draw;
    if (!draw->part_was_taken || !mrw_has_planar_shadow(self, self->engine->current_entity()))
        return false;
    if (!draw->part_is_empty && draw->parts_are_open)
        mrw_draw_part(self->renderer, (uint32_t)draw->body_part, draw->submodel, MRW_LAYER_SHADOW,
                      NULL);
    /* It blends and writes depth, so a brush just below it must not overtake it. */
    draw->must_drain |= self->list.brush_may_follow;
    return true;
}

/* StudioDrawPoints: checks what the client has set up, turns it into a packet or leaves it to the
 * engine, and records which it was. */
#include "interceptor/interceptor.h"

#include <marrow/bindings.h>

#include <stdio.h>
#include <string.h>

/* One body part at StudioDrawPoints, and the verdict on it. It lives on the stack. */
typedef struct engine_part {
    const engine_entity *entity;
    uint32_t forced_flags;
    bool is_shell;

    /* Once the model is loaded. */
    mrw_mdl_header *texture_header;
    uint32_t submodel_index;
    const mrw_submodel_info *submodel;
    bool has_additive_mesh;

    mrw_refusal refusal;
    const char *cause; /* NULL unless it is refused; may be the error's message */
    mrw_error error;
} engine_part;

static bool refuse_part(engine_part *part, mrw_refusal refusal, const char *cause)
{
    part->refusal = refusal;
    part->cause = cause;
    return false;
}

/* Temporary entities have none. The view model has its player's. */
static uint32_t index_of(const engine_entity *entity)
{
    return entity->index > 0 ? (uint32_t)entity->index : 0;
}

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

static bool check_readiness(const mrw_interceptor *self, engine_part *part)
{
    const mrw_engine_draw *draw = &self->draw;
    if (self->switched_off[MRW_SWITCH_SHADER])
        return refuse_part(part, MRW_REFUSAL_SWITCHED_OFF, "Marrow is switched off");
    if (!part->entity || draw->renderer_mode == MRW_NOT_SET || draw->body_part == MRW_NOT_SET ||
        !draw->light.is_set)
        return refuse_part(part, MRW_REFUSAL_CALL_ORDER,
                           "its lighting, renderer or body part was not set up");
    if (!self->context.backend)
        return refuse_part(part, MRW_REFUSAL_NO_GL,
                           self->context.fault.code ? self->context.fault.message
                                                    : "the engine does not draw with OpenGL");
    return !draw->refused ||
           refuse_part(part, MRW_REFUSAL_EARLIER_PART, "an earlier part was refused");
}

static bool check_modes(const mrw_engine_draw *draw, engine_part *part)
{
    const engine_entity_state *state = &part->entity->current;
    if ((part->forced_flags && !part->is_shell) ||
        part->is_shell != (state->render_effect == ENGINE_EFFECT_GLOW_SHELL))
        return refuse_part(part, MRW_REFUSAL_FORCED_FLAGS,
                           "its forced flags do not go with its render effect");
    if (part->is_shell && (uint32_t)state->render_amount > 255)
        return refuse_part(part, MRW_REFUSAL_FORCED_FLAGS, "its shell is thicker than 255");

    int mode = part->is_shell ? MRW_RENDER_ADDITIVE : state->render_mode;
    /* Setting normal mode does nothing, so a client may leave that out. */
    int part_mode = draw->part_mode == MRW_NOT_SET ? MRW_RENDER_NORMAL : draw->part_mode;
    if ((uint32_t)state->render_mode > MRW_RENDER_ADDITIVE)
        return refuse_part(part, MRW_REFUSAL_RENDER_MODE, "its render mode is unknown");
    return (draw->renderer_mode == mode && part_mode == mode) ||
           refuse_part(part, MRW_REFUSAL_RENDER_MODE,
                       "the client set another render mode than the entity's");
}

/* Normal mode inherits blending and depth writing, and colour mode the latter. */
static bool check_gl_state(const mrw_interceptor *self, engine_part *part)
{
    const mrw_engine_view *view = &self->view;
    int mode = self->draw.renderer_mode;
    if (view->oddity)
        return refuse_part(part, MRW_REFUSAL_GL_STATE, view->oddity);
    const int32_t *faces = view->raster.polygon_modes;
    if (faces[0] != faces[1] || faces[0] == GL_POINT)
        return refuse_part(part, MRW_REFUSAL_GL_STATE,
                           "polygons are points, or differ by their side");
    if (view->pass.depth_function != MRW_DEPTH_LESS_OR_EQUAL &&
        mrw_has_planar_shadow(self, part->entity))
        return refuse_part(part, MRW_REFUSAL_GL_STATE, "its shadow would reset the depth test");
    if (self->draw.blending_was_changed || (mode == MRW_RENDER_NORMAL && view->blends))
        return refuse_part(part, MRW_REFUSAL_GL_STATE, "blending was set from elsewhere");
    return view->writes_depth || mode > MRW_RENDER_COLOR ||
           refuse_part(part, MRW_REFUSAL_GL_STATE, "depth writing was left off");
}

static bool check_settings(const mrw_interceptor *self, engine_part *part)
{
    if (self->settings.whitens_skins)
        return refuse_part(part, MRW_REFUSAL_RENDER_MODE, "r_fullbright is 2 or more");
    return self->render_api.sample_light || !mrw_has_planar_shadow(self, part->entity) ||
           refuse_part(part, MRW_REFUSAL_SHADOW, "r_shadows is on");
}

/* Whether the engine would draw it in a way that Marrow can, whatever the model holds. */
static bool check_engine_state(const mrw_interceptor *self, engine_part *part)
{
    return check_readiness(self, part) && check_settings(self, part) &&
           check_modes(&self->draw, part) && check_gl_state(self, part);
}

/* Xash3D lets the mask win where a texture has both flags. */
static uint32_t override_of(uint32_t flags)
{
    return flags & MRW_TEXTURE_MASKED ? MRW_TEXTURE_MASKED : flags & MRW_TEXTURE_ADDITIVE;
}

/* The overrides that Xash3D does not undo in this mode, so that later meshes inherit them. */
static uint32_t leaking_overrides(const mrw_interceptor *self)
{
    int mode = self->draw.renderer_mode;
    if (self->desc.host != MRW_SHADING_XASH3D || mode == MRW_RENDER_NORMAL)
        return 0;
    return MRW_TEXTURE_ADDITIVE | (mode == MRW_RENDER_ADDITIVE ? MRW_TEXTURE_MASKED : 0);
}

/* Games do change these in the engine's copy, for a draw or for good. */
static bool flags_are_as_loaded(const mrw_known_model *model, const mrw_mdl_header *header,
                                uint32_t texture)
{
    return (int32_t)texture < header->textures.count &&
           mrw_read_texture_field((const uint8_t *)header + header->textures.offset, texture,
                                  offsetof(mrw_mdl_texture, flags)) ==
               model->textures[texture].flags;
}

/* Xash3D makes a skin of one row a 1D texture, which no program here samples. A stub is one, and is
 * not needed under its replacement, unless the guard wants what it covers. */
static bool check_one_row(mrw_interceptor *self, engine_part *part, uint32_t texture)
{
    const mrw_engine_draw *draw = &self->draw;
    bool shapes =
        override_of(draw->model->textures[texture].flags) ||
        (draw->renderer_mode != MRW_RENDER_NORMAL && draw->renderer_mode != MRW_RENDER_TEXTURE);
    uint64_t serial = draw->serial;
    bool is_replaced = !(shapes && mrw_is_locked(self->renderer)) &&
                       mrw_model_find_replacement(self->renderer, draw->model->id, texture);
    if (draw->serial != serial)
        return refuse_part(part, MRW_REFUSAL_CALL_ORDER,
                           "another draw came while a file was loading");
    return is_replaced ||
           refuse_part(part, MRW_REFUSAL_MODEL, "the engine made a skin of one row a 1D texture");
}

/* Checks its meshes likewise, and asks the engine for their skins. */
static bool resolve_meshes(mrw_interceptor *self, engine_part *part)
{
    mrw_engine_draw *draw = &self->draw;
    uint32_t skin = (uint32_t)part->entity->current.skin;
    uint32_t leaking = leaking_overrides(self), previous = 0;
    uint32_t previous_texture = UINT32_MAX;
    for (uint32_t i = 0; i < part->submodel->mesh_count; i++) {
        uint32_t texture = (uint32_t)mrw_model_find_texture(self->renderer, draw->model->id, skin,
                                                            part->submodel->skin_references[i]);
        if (!flags_are_as_loaded(draw->model, part->texture_header, texture))
            return refuse_part(part, MRW_REFUSAL_MODEL, "the game changed a texture's flags");
        uint32_t flags = draw->model->textures[texture].flags, override = override_of(flags);
        bool is_1d = draw->model->textures[texture].is_one_row &&
                     self->desc.host == MRW_SHADING_XASH3D && !part->is_shell;
        if (is_1d && !check_one_row(self, part, texture))
            return false;
        if (i > 0 && override != previous && (previous & leaking))
            return refuse_part(part, MRW_REFUSAL_MESH_ORDER,
                               "the engine lets one mesh's blending reach the next");
        if (i > 0 && override != previous && self->settings.sorts_meshes)
            return refuse_part(part, MRW_REFUSAL_MESH_ORDER, "r_studio_sort_textures is on");
        part->has_additive_mesh |= (flags & MRW_TEXTURE_ADDITIVE) != 0;
        if (!part->is_shell && !is_1d && texture != previous_texture)
            mrw_resolve_skin(self, part->entity, part->texture_header, texture);
        previous = override;
        previous_texture = texture;
    }

    /* The client has bound a shell's sprite, and no skin replaces it. */
    if (part->is_shell && !draw->shell_skin.texture)
        draw->shell_skin.texture = mrw_read_bound_texture(&self->context);
    return true;
}

static bool is_bound_by_server(const mrw_renderer *renderer, const mrw_material_query *query)
{
    const mrw_binding *binding;
    for (uint32_t i = 0; (binding = mrw_get_binding(renderer, query->entity, i)) != NULL; i++) {
        if (mrw_model_texture_has_name(renderer, query->model, query->texture, binding->texture))
            return !binding->from_console;
    }
    return false;
}

/* The draw has read every file that this needs. */
static void count_materials(const mrw_interceptor *self, const engine_entity *entity,
                            const mrw_submodel_info *submodel, mrw_part_report *report)
{
    mrw_material_query query = {.model = self->draw.model->id, .entity = index_of(entity)};
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        query.texture = (uint32_t)mrw_model_find_texture(self->renderer, query.model,
                                                         (uint32_t)entity->current.skin,
                                                         submodel->skin_references[i]);
        mrw_material_origin origin = MRW_MATERIAL_FROM_FLAGS;
        mrw_query_material(self->renderer, &query, &origin, NULL, NULL);
        report->material_meshes += origin != MRW_MATERIAL_FROM_FLAGS;
        report->server_meshes +=
            origin == MRW_MATERIAL_FROM_BINDING && is_bound_by_server(self->renderer, &query);
    }
}

static void tell_observer(const mrw_interceptor *self, const engine_part *part, const char *name)
{
    static const engine_entity nobody = {.index = MRW_NOT_SET};
    const mrw_engine_draw *draw = &self->draw;
    const engine_entity *entity = part->entity ? part->entity : &nobody;
    const engine_entity_state *state = &entity->current;
    int opacity = draw->opacity != MRW_NOT_SET ? draw->opacity : state->render_amount;
    mrw_part_report report = {
        .model = name,
        .submodel = part->submodel ? part->submodel->name : "",
        .refusal = part->cause,
        .header = (uintptr_t)draw->header,
        .entity = entity->index,
        .view_model = entity == self->engine->view_entity(),
        .forced_flags = part->forced_flags,
        .render_effect = (uint32_t)state->render_effect,
        .own_mode = (mrw_render_mode)state->render_mode,
        .effective_mode =
            (mrw_render_mode)(draw->renderer_mode != MRW_NOT_SET ? draw->renderer_mode
                                                                 : state->render_mode),
        .opacity = state->render_mode == MRW_RENDER_NORMAL ? 1 : (float)opacity / 255,
        .shell = part->is_shell,
        .shell_amount = (uint8_t)state->render_amount,
        .shell_color = state->render_color,
        .mesh_count = part->submodel ? part->submodel->mesh_count : 0,
        .light = draw->light.light,
        .entity_light_count = draw->light.live.count,
    };
    if (draw->model && part->submodel && !part->cause && !part->is_shell)
        count_materials(self, entity, part->submodel, &report);
    self->observe(self->observer, &report);
}

/* Counts it, and tells the observer. */
static void report_part(mrw_interceptor *self, const engine_part *part)
{
    mrw_interceptor_stats *stats = &self->stats;
    const char *name = self->draw.model ? self->draw.model->name : "an unknown model";
    if (self->observe)
        tell_observer(self, part, name);
    if (!part->cause) {
        stats->parts_drawn++;
        return;
    }

    stats->parts_refused++;
    stats->refusals[part->refusal]++;
    /* These two would only hide the cause that is worth knowing. */
    if (part->refusal == MRW_REFUSAL_SWITCHED_OFF || part->refusal == MRW_REFUSAL_EARLIER_PART)
        return;
    bool named = strncmp(part->cause, name, strlen(name)) == 0;
    snprintf(stats->last_refusal, sizeof stats->last_refusal, "%s%s%.950s", named ? "" : name,
             named ? "" : ": ", part->cause);
}

static bool refuse_for_error(engine_part *part, mrw_refusal refusal)
{
    if (part->error.code == MRW_ERROR_CANCELLED)
        refusal = MRW_REFUSAL_CALL_ORDER;
    if (part->error.code == MRW_ERROR_OUT_OF_MEMORY)
        refusal = MRW_REFUSAL_FAILURE;
    return refuse_part(part, refusal, part->error.message);
}

static bool find_submodel(mrw_interceptor *self, engine_part *part)
{
    const mrw_engine_draw *draw = &self->draw;
    if (!draw->model)
        return refuse_part(part, MRW_REFUSAL_MODEL, "its header came from no known model");
    part->texture_header = mrw_prepare_engine_model(self, &part->error);
    if (!part->texture_header)
        return refuse_for_error(part, MRW_REFUSAL_MODEL);

    const mrw_body_part_info *info =
        mrw_model_get_body_part(self->renderer, draw->model->id, (uint32_t)draw->body_part);
    if (!info || info->submodel_count == 0 || (draw->body < 0 && info->submodel_count > 1))
        return refuse_part(part, MRW_REFUSAL_MODEL, "it has no such body part or submodel");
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
static mrw_draw_desc describe_look(mrw_interceptor *self, const engine_part *part)
{
    const engine_entity_state *state = &part->entity->current;
    bool culls = self->view.culls && !self->switched_off[MRW_SWITCH_CULLING] &&
                 !is_mirrored_view_model(self, part->entity);
    bool fades = state->render_mode != MRW_RENDER_NORMAL && !part->is_shell;
    return (mrw_draw_desc){
        .skin = (uint32_t)state->skin,
        .render_mode = (mrw_render_mode)state->render_mode,
        .culling = culls ? MRW_CULL_HIDDEN : MRW_CULL_NONE,
        .render_amount = fades ? find_opacity(self) : (uint8_t)state->render_amount,
        .render_color = state->render_color,
        .entity = index_of(part->entity),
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

static bool capture(mrw_interceptor *self, engine_part *part)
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
        (blends || self->pass_kind != MRW_PASS_OPAQUE || self->list.sprite_is_next ||
         !mrw_depth_sorts(&self->view)))
        draw->must_drain = true;
    self->parts_wait = mrw_may_defer(self);
    return true;
}

bool mrw_take_body_part(mrw_interceptor *self)
{
    /* Field by field, to leave the error's kilobyte alone. */
    engine_part part;
    part.entity = self->engine->current_entity();
    part.forced_flags = (uint32_t)self->engine->get_forced_flags();
    part.is_shell = part.forced_flags == MRW_TEXTURE_CHROME;
    part.submodel = NULL;
    part.submodel_index = 0;
    part.has_additive_mesh = false;
    part.cause = NULL;

    uint64_t serial = self->draw.serial;
    bool taken = check_engine_state(self, &part) && find_submodel(self, &part) &&
                 resolve_meshes(self, &part) &&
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
    report_part(self, &part);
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

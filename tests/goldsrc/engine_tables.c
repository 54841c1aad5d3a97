/* The model engine's side of the studio and triangle tables. */
#include "engine_parts.h"

static engine_entity *current_entity(void)
{
    return engine.entity ? &engine.entity->base : NULL;
}

static engine_entity *view_entity(void)
{
    static engine_entity unused;
    return engine.view_model ? &engine.view_model->base : &unused;
}

static void get_times(int *frame, double *now, double *before)
{
    *frame = engine.frame;
    *now = *before = engine.time;
}

static mrw_transform *bones(void)
{
    return engine.bones;
}

static mrw_transform *light_bones(void)
{
    return engine.light_bones;
}

static mrw_transform *entity_transform(void)
{
    return &engine.placement;
}

/* GoldSrc hands back the addresses of its own pointers, and Xash3D their values. */
static void set_up_model(int body_part, void **part, void **submodel)
{
    static mrw_mdl_body_part *chosen;
    chosen = RECORDS(mrw_mdl_body_part, engine.header, engine.header->body_parts.offset);
    chosen += body_part < engine.header->body_parts.count ? body_part : 0;
    engine.submodel = RECORDS(mrw_mdl_submodel, engine.header, chosen->submodels) +
                      engine.entity->base.current.body / chosen->base % chosen->submodel_count;
    bool goldsrc = engine.host == MRW_SHADING_GOLDSRC;
    *part = goldsrc ? (void *)&chosen : chosen;
    *submodel = goldsrc ? (void *)&engine.submodel : (void *)engine.submodel;
}

/* A light's key is the first of its unread bytes here. Such a light follows that entity. */
static void choose_entity_lights(engine_lighting *lighting)
{
    (void)lighting;
    for (size_t i = 0; i < ENGINE_LIGHT_SLOTS; i++) {
        if (engine.lights[i].unread[0] && engine.lights[i].unread[0] == engine.entity->base.index)
            engine.lights[i].origin = engine.entity->origin;
    }
}

static void set_up_lighting(engine_lighting *lighting)
{
    engine.light = (mrw_light){(float)lighting->ambient, (float)lighting->shade, lighting->color,
                               *lighting->direction};
}

static void draw_debug_lines(void)
{
    engine_will_draw("lines");
}

static void set_up_skin(void *texture_header, int texture)
{
    const mrw_mdl_header *header = texture_header;
    REQUIRE(texture >= 0 && texture < header->textures.count);
    engine.skin_calls++;
    if (!((uint32_t)engine.forced_flags & MRW_TEXTURE_CHROME))
        engine_bind_skin(RECORDS(mrw_mdl_texture, header, header->textures.offset)[texture].pixels);
}

static int get_forced_flags(void)
{
    return engine.forced_flags;
}

static void set_forced_flags(int flags)
{
    engine.forced_flags = flags;
}

static void set_header(mrw_mdl_header *header)
{
    engine.header = header;
    engine.has_colors = false;
}

static void set_render_model(engine_model *model)
{
    engine.render_model = model;
}

static void set_up_renderer(int render_mode)
{
    engine.render_mode = render_mode;
    engine.fog_was_on = engine.gl.IsEnabled(GL_FOG);
    if (engine.host == MRW_SHADING_XASH3D &&
        (render_mode == MRW_RENDER_ADDITIVE || render_mode == MRW_RENDER_GLOW))
        engine.gl.Disable(GL_FOG);
}

static void restore_renderer(void)
{
    engine.has_colors = false;
    if (engine.render_mode != MRW_RENDER_NORMAL)
        engine.gl.Disable(GL_BLEND);
    if (engine.fog_was_on)
        engine.gl.Enable(GL_FOG);
}

static int is_hardware(void)
{
    return engine.hardware;
}

static void set_render_mode(int render_mode)
{
    const GladGLContext *gl = &engine.gl;
    if (render_mode == MRW_RENDER_NORMAL)
        return;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (render_mode == MRW_RENDER_ADDITIVE) {
        gl->BlendFunc(GL_ONE, GL_ONE);
        gl->Color4f(engine.opacity, engine.opacity, engine.opacity, 1);
        gl->DepthMask(GL_FALSE);
    } else if (render_mode != MRW_RENDER_COLOR) {
        gl->Color4f(1, 1, 1, engine.opacity);
        gl->DepthMask(GL_TRUE);
    }
}

static void set_render_amount(int amount)
{
    engine.entity->base.current.render_amount = amount;
    engine.opacity = (float)amount / 255;
}

static void set_triangle_mode(int render_mode)
{
    (render_mode == MRW_RENDER_NORMAL ? engine.gl.Disable : engine.gl.Enable)(GL_BLEND);
    engine.gl.BlendFunc(GL_SRC_ALPHA, GL_ONE);
    engine.gl.DepthMask(render_mode == MRW_RENDER_NORMAL);
}

static void begin_triangles(int primitive)
{
    (void)primitive;
    engine_will_draw("triangles");
}

static int bind_sprite(engine_model *sprite, int frame)
{
    (void)sprite;
    engine_bind_slot(SHELL_SPRITE_SLOT + frame);
    return 1;
}

static void cull_face(int style)
{
    (style == ENGINE_CULL_NONE ? engine.gl.Disable : engine.gl.Enable)(GL_CULL_FACE);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static void set_fog(float *color, float start, float end, int on)
{
    const GladGLContext *gl = &engine.gl;
    (on ? gl->Enable : gl->Disable)(GL_FOG);
    gl->Fogi(GL_FOG_MODE, GL_LINEAR);
    gl->Fogfv(GL_FOG_COLOR, (const float[]){color[0] / 255, color[1] / 255, color[2] / 255, 1});
    gl->Fogf(GL_FOG_START, start);
    gl->Fogf(GL_FOG_END, end);
}

void engine_fill_tables(void)
{
    engine.client_studio = engine.studio = (engine_studio_api){
        .model_for_name = engine_model_for_name,
        .model_data = engine_model_data,
        .current_entity = current_entity,
        .view_entity = view_entity,
        .get_times = get_times,
        .find_variable = engine_find_variable,
        .bones = bones,
        .light_bones = light_bones,
        .entity_transform = entity_transform,
        .set_up_model = set_up_model,
        .find_light = engine_find_light,
        .choose_entity_lights = choose_entity_lights,
        .set_up_lighting = set_up_lighting,
        .draw_points = engine_draw_points,
        .draw_hulls = draw_debug_lines,
        .draw_box = draw_debug_lines,
        .draw_bones = draw_debug_lines,
        .set_up_skin = set_up_skin,
        .set_team_colors = engine_set_team_colors,
        .get_forced_flags = get_forced_flags,
        .set_forced_flags = set_forced_flags,
        .set_header = set_header,
        .set_render_model = set_render_model,
        .set_up_renderer = set_up_renderer,
        .restore_renderer = restore_renderer,
        .is_hardware = is_hardware,
        .draw_shadow = engine_draw_shadow,
        .set_render_mode = set_render_mode,
        .set_render_amount = set_render_amount,
        .draw_sprite_shadow = engine_draw_sprite_shadow,
    };
    engine.client_triangles = engine.triangles = (engine_triangle_api){
        .version = 1,
        .set_render_mode = set_triangle_mode,
        .begin = begin_triangles,
        .cull_face = cull_face,
        .bind_sprite = bind_sprite,
        .fog = set_fog,
    };
    engine.render = (engine_render_api){.get_parameter = engine_get_parameter,
                                        .sample_light = engine_sample_light,
                                        .current_textures = engine_current_textures};
}

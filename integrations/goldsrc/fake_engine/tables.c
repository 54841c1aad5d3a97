/* The fake engine's side of the studio and triangle tables. */
#include "fake_engine/engine.h"

#include <string.h>

static engine_entity *current_entity(void)
{
    return mrw_fake.entity ? &mrw_fake.entity->base : NULL;
}

static engine_entity *view_entity(void)
{
    static engine_entity unused;
    return mrw_fake.view_model ? &mrw_fake.view_model->base : &unused;
}

static void get_times(int *frame, double *now, double *before)
{
    *frame = mrw_fake.frame;
    *now = *before = mrw_fake.time;
}

static engine_variable *count_and_find_variable(const char *name)
{
    mrw_fake.variable_calls++;
    return mrw_fake_find_variable(name);
}

static mrw_transform *bones(void)
{
    return mrw_fake.bones;
}

static mrw_transform *light_bones(void)
{
    return mrw_fake.light_bones;
}

static mrw_transform *entity_transform(void)
{
    return &mrw_fake.placement;
}

/* GoldSrc hands back the addresses of its own pointers, and Xash3D their values. */
static void set_up_model(int body_part, void **part, void **submodel)
{
    static mrw_mdl_body_part *chosen;
    chosen = RECORDS(mrw_mdl_body_part, mrw_fake.header, mrw_fake.header->body_parts.offset);
    chosen += body_part < mrw_fake.header->body_parts.count ? body_part : 0;
    mrw_fake.submodel = RECORDS(mrw_mdl_submodel, mrw_fake.header, chosen->submodels);
    if (chosen->base > 0 && chosen->submodel_count > 0)
        mrw_fake.submodel +=
            mrw_fake.entity->base.current.body / chosen->base % chosen->submodel_count;
    bool goldsrc = mrw_fake.host == MRW_SHADING_GOLDSRC;
    *part = goldsrc ? (void *)&chosen : chosen;
    *submodel = goldsrc ? (void *)&mrw_fake.submodel : (void *)mrw_fake.submodel;
}

/* A light's key is the first of its unread bytes here. Such a light follows that entity. */
static void choose_entity_lights(engine_lighting *lighting)
{
    (void)lighting;
    for (size_t i = 0; i < ENGINE_LIGHT_SLOTS; i++) {
        if (mrw_fake.lights[i].unread[0] &&
            mrw_fake.lights[i].unread[0] == mrw_fake.entity->base.index)
            mrw_fake.lights[i].origin = mrw_fake.entity->origin;
    }
}

static void set_up_lighting(engine_lighting *lighting)
{
    mrw_fake.light = (mrw_light){(float)lighting->ambient, (float)lighting->shade, lighting->color,
                                 *lighting->direction};
}

static void draw_points(void)
{
    mrw_fake_will_draw("part");
    bool goldsrc = mrw_fake.host == MRW_SHADING_GOLDSRC;
    bool is_view_model = goldsrc
                             ? mrw_fake.entity->base.index == mrw_fake.studio.view_entity()->index
                             : mrw_fake.entity == mrw_fake.view_model;
    if (is_view_model && mrw_fake_value("cl_righthand") > 0)
        mrw_fake.gl.Disable(GL_CULL_FACE);
    if (mrw_fake.rasterizer)
        mrw_fake.rasterizer->draw_meshes();
    if (goldsrc)
        mrw_fake.gl.Enable(GL_CULL_FACE);
}

static void draw_debug_lines(void)
{
    mrw_fake_will_draw("lines");
}

static void set_up_skin(void *texture_header, int texture)
{
    const mrw_mdl_header *header = texture_header;
    if (!mrw_fake_expect(texture >= 0 && texture < header->textures.count, "StudioSetupSkin",
                         "the model has no such texture"))
        return;
    mrw_fake.skin_calls++;
    if (!((uint32_t)mrw_fake.forced_flags & MRW_TEXTURE_CHROME))
        mrw_fake_bind_skin(
            RECORDS(mrw_mdl_texture, header, header->textures.offset)[texture].pixels);
}

static int get_forced_flags(void)
{
    return mrw_fake.forced_flags;
}

static void set_forced_flags(int flags)
{
    mrw_fake.forced_flags = flags;
}

static void set_header(mrw_mdl_header *header)
{
    mrw_fake.header = header;
    mrw_fake.has_colors = false;
}

static void set_render_model(engine_model *model)
{
    mrw_fake.render_model = model;
}

static void set_up_renderer(int render_mode)
{
    mrw_fake.render_mode = render_mode;
    mrw_fake.fog_was_on = mrw_fake.gl.IsEnabled(GL_FOG);
    if (mrw_fake.host == MRW_SHADING_XASH3D &&
        (render_mode == MRW_RENDER_ADDITIVE || render_mode == MRW_RENDER_GLOW))
        mrw_fake.gl.Disable(GL_FOG);
}

static void restore_renderer(void)
{
    mrw_fake.has_colors = false;
    if (mrw_fake.render_mode != MRW_RENDER_NORMAL)
        mrw_fake.gl.Disable(GL_BLEND);
    if (mrw_fake.fog_was_on)
        mrw_fake.gl.Enable(GL_FOG);
}

static int is_hardware(void)
{
    return mrw_fake.hardware;
}

static void set_render_mode(int render_mode)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    if (render_mode == MRW_RENDER_NORMAL)
        return;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (render_mode == MRW_RENDER_ADDITIVE) {
        gl->BlendFunc(GL_ONE, GL_ONE);
        gl->Color4f(mrw_fake.opacity, mrw_fake.opacity, mrw_fake.opacity, 1);
        gl->DepthMask(GL_FALSE);
    } else if (render_mode != MRW_RENDER_COLOR) {
        gl->Color4f(1, 1, 1, mrw_fake.opacity);
        gl->DepthMask(GL_TRUE);
    }
}

static void set_render_amount(int amount)
{
    mrw_fake.entity->base.current.render_amount = amount;
    mrw_fake.opacity = (float)amount / 255;
}

static void set_triangle_mode(int render_mode)
{
    (render_mode == MRW_RENDER_NORMAL ? mrw_fake.gl.Disable : mrw_fake.gl.Enable)(GL_BLEND);
    mrw_fake.gl.BlendFunc(GL_SRC_ALPHA, GL_ONE);
    mrw_fake.gl.DepthMask(render_mode == MRW_RENDER_NORMAL);
}

static void begin_triangles(int primitive)
{
    (void)primitive;
    mrw_fake_will_draw("triangles");
}

static int bind_sprite(engine_model *sprite, int frame)
{
    (void)sprite;
    mrw_fake_bind_slot(SHELL_SPRITE_SLOT + frame);
    return 1;
}

static void cull_face(int style)
{
    (style == ENGINE_CULL_NONE ? mrw_fake.gl.Disable : mrw_fake.gl.Enable)(GL_CULL_FACE);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static void set_fog(float *color, float start, float end, int on)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    (on ? gl->Enable : gl->Disable)(GL_FOG);
    gl->Fogi(GL_FOG_MODE, GL_LINEAR);
    gl->Fogfv(GL_FOG_COLOR, (const float[]){color[0] / 255, color[1] / 255, color[2] / 255, 1});
    gl->Fogf(GL_FOG_START, start);
    gl->Fogf(GL_FOG_END, end);
}

/* Both stand for functions of any signature, whose callers clear the stack. */
static intptr_t report_missing(void)
{
    mrw_fake_expect(false, NULL, "the plugin called a function that the fake engine lacks");
    return 0;
}

static intptr_t ignore(void)
{
    return 0;
}

static void fill_gaps(void *table, size_t size, intptr_t (*filler)(void))
{
    static const engine_function none;
    for (char *slot = table; slot < (char *)table + size; slot += sizeof none) {
        if (memcmp(slot, &none, sizeof none) == 0)
            memcpy(slot, &filler, sizeof filler);
    }
}

void mrw_fake_fill_tables(void)
{
    mrw_fake.studio = (engine_studio_api){
        .model_for_name = mrw_fake_model_for_name,
        .model_data = mrw_fake_model_data,
        .current_entity = current_entity,
        .view_entity = view_entity,
        .get_times = get_times,
        .find_variable = count_and_find_variable,
        .bones = bones,
        .light_bones = light_bones,
        .entity_transform = entity_transform,
        .set_up_model = set_up_model,
        .find_light = mrw_fake_find_light,
        .choose_entity_lights = choose_entity_lights,
        .set_up_lighting = set_up_lighting,
        .draw_points = draw_points,
        .draw_hulls = draw_debug_lines,
        .draw_box = draw_debug_lines,
        .draw_bones = draw_debug_lines,
        .set_up_skin = set_up_skin,
        .set_team_colors = mrw_fake_set_team_colors,
        .get_forced_flags = get_forced_flags,
        .set_forced_flags = set_forced_flags,
        .set_header = set_header,
        .set_render_model = set_render_model,
        .set_up_renderer = set_up_renderer,
        .restore_renderer = restore_renderer,
        .is_hardware = is_hardware,
        .draw_shadow = mrw_fake_draw_shadow,
        .set_render_mode = set_render_mode,
        .set_render_amount = set_render_amount,
        .draw_sprite_shadow = mrw_fake_draw_sprite_shadow,
    };
    mrw_fake.triangles = (engine_triangle_api){
        .version = 1,
        .set_render_mode = set_triangle_mode,
        .begin = begin_triangles,
        .cull_face = cull_face,
        .bind_sprite = bind_sprite,
        .fog = set_fog,
    };
    mrw_fake.render = (engine_render_api){.get_parameter = mrw_fake_get_parameter,
                                          .sample_light = mrw_fake_sample_light,
                                          .current_textures = mrw_fake_current_textures};
    fill_gaps(&mrw_fake.studio, sizeof mrw_fake.studio, report_missing);
    fill_gaps(&mrw_fake.render, sizeof mrw_fake.render, report_missing);
    fill_gaps(&mrw_fake.triangles, sizeof mrw_fake.triangles, ignore);
}

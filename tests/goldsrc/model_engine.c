/* The model engine's life, its variables and its frame. */
#include "engine_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

model_engine_state engine;

mrw_gl_function model_engine_find_gl(void *user, const char *name)
{
    (void)user;
    return engine.offscreen ? mrw_offscreen_get_proc_address(engine.offscreen, name)
                            : fake_gl_find(name);
}

void model_engine_move_to(mrw_offscreen *offscreen)
{
    GladGLContext *gl = &engine.gl;
    engine.offscreen = offscreen;
    if (offscreen)
        REQUIRE(gladLoadGLContextUserPtr(gl, model_engine_find_gl, NULL));
    else
        fake_gl_load(gl);
    gl->Enable(GL_TEXTURE_2D);
    gl->Enable(GL_DEPTH_TEST);
    gl->Disable(GL_DITHER);
    gl->Disable(GL_FOG);
    gl->DepthFunc(GL_LEQUAL);
    gl->DepthMask(GL_TRUE);
    gl->DepthRange(0, 1);
    gl->CullFace(GL_FRONT);
    engine_upload_textures();
}

void model_engine_reset_variables(void)
{
    static const char *const zeros[] = {"brightness",    "r_shadows",
                                        "cl_righthand",  "r_studio_sort_textures",
                                        "gl_anisotropy", "gl_ansio"};
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        model_engine_set(zeros[i], "0");
    model_engine_set("r_dynamic", "1");
    model_engine_set("gamma", "2.5");
    model_engine_set("r_glowshellfreq", "2.2");
}

void model_engine_open(mrw_shading host, mrw_offscreen *offscreen)
{
    memset(&engine, 0, sizeof engine);
    engine.host = host;
    engine.hardware = 1;
    engine.time = 1;
    engine.camera = (mrw_camera_desc){.origin = {-130, 0, 40}};
    engine.texture_count = SHELL_SPRITE_SLOT + 1;
    engine.poser = mrw_renderer_create(&(mrw_renderer_desc){.shading = host}, &test_error);
    assert_ok(engine.poser);
    engine_fill_tables();
    model_engine_move_to(offscreen);
    model_engine_reset_variables();
}

void model_engine_close(void)
{
    model_engine_unload_all();
    mrw_renderer_destroy(engine.poser);
}

static engine_variable *find_variable(const char *name)
{
    for (uint32_t i = 0; i < engine.variable_count; i++) {
        if (strcmp(engine.variables[i].name, name) == 0)
            return &engine.variables[i].base;
    }
    return NULL;
}

engine_variable *engine_find_variable(const char *name)
{
    engine.variable_calls++;
    return find_variable(name);
}

float engine_value(const char *name)
{
    const engine_variable *variable = find_variable(name);
    return variable ? variable->value : 0;
}

engine_variable *model_engine_set(const char *name, const char *value)
{
    uint32_t i = 0;
    while (i < engine.variable_count && strcmp(engine.variables[i].name, name) != 0)
        i++;
    REQUIRE(i < ENGINE_MAX_VARIABLES);
    engine.variable_count += i == engine.variable_count;
    snprintf(engine.variables[i].name, sizeof engine.variables[i].name, "%s", name);
    snprintf(engine.variables[i].string, sizeof engine.variables[i].string, "%s", value);
    engine.variables[i].base = (engine_variable){.name = engine.variables[i].name,
                                                 .string = engine.variables[i].string,
                                                 .value = strtof(value, NULL)};
    return &engine.variables[i].base;
}

static void draw_square(const scene_entity *entity)
{
    const GladGLContext *gl = &engine.gl;
    engine_calls(CALL_BRUSH_OR_SPRITE);
    engine_will_draw(entity->kind == ENTITY_BRUSH ? "brush" : "sprite");
    engine_bind_slot(SHELL_SPRITE_SLOT);
    if (!engine.offscreen)
        return;
    mrw_rgb color = entity->base.current.render_color;
    mrw_vec3 at = entity->origin;
    bool is_normal = entity->base.current.render_mode == MRW_RENDER_NORMAL;
    bool is_soft = is_normal && entity->kind == ENTITY_SPRITE && engine.has_soft_sprites &&
                   engine.host == MRW_SHADING_GOLDSRC;
    if (!is_normal || is_soft) {
        gl->Enable(GL_BLEND);
        gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        gl->DepthMask(is_normal);
    }
    gl->Color4ub(color.r, color.g, color.b, (GLubyte)(is_soft ? 128 : engine.opacity * 255));
    gl->Begin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        gl->TexCoord2i(i == 1 || i == 2, i > 1);
        gl->Vertex3f(at.x, at.y + (i == 1 || i == 2 ? -20.0f : 20), at.z + (i > 1 ? -20.0f : 20));
    }
    gl->End();
    gl->Disable(GL_BLEND);
    gl->DepthMask(GL_TRUE);
}

void model_engine_draw(scene_entity *entity)
{
    const engine_entity_state *state = &entity->base.current;
    int amount = state->render_amount + (state->render_effect == ENGINE_EFFECT_PULSE ? 16 : 0);
    engine.opacity = state->render_mode == MRW_RENDER_NORMAL ? 1 : (float)amount / 255;
    if (entity->parent) {
        engine.entity = entity->parent;
        client_draw_model(false);
    }
    engine.entity = entity;
    entity->base.origin = entity->origin;
    if (entity->kind == ENTITY_STUDIO)
        client_draw_model(true);
    else
        draw_square(entity);
}

static bool is_translucent(const scene_entity *entity)
{
    return entity->is_sorted || entity->base.current.render_mode != MRW_RENDER_NORMAL;
}

static void set_up_view(void)
{
    const GladGLContext *gl = &engine.gl;
    mrw_camera camera = mrw_camera_perspective(&engine.camera);
    if (engine.offscreen)
        mrw_offscreen_clear(engine.offscreen, (mrw_rgb){40, 60, 70}, 255);
    gl->MatrixMode(GL_PROJECTION);
    gl->LoadMatrixf(camera.projection);
    gl->MatrixMode(GL_MODELVIEW);
    gl->LoadMatrixf(camera.view);
    gl->Enable(GL_CULL_FACE);
}

static void announce(scene_entity *entities, size_t count)
{
    static engine_model squares[] = {[ENTITY_BRUSH] = {.type = ENGINE_MODEL_IS_BRUSH},
                                     [ENTITY_SPRITE] = {.type = ENGINE_MODEL_IS_SPRITE}};
    for (size_t i = 0; engine.add_entity && i < count; i++) {
        if (entities[i].kind != ENTITY_STUDIO)
            entities[i].base.model = &squares[entities[i].kind];
        engine.add_entity(&entities[i].base);
    }
}

/* GoldSrc turns the fog off before each. */
static void draw_translucent(scene_entity *entities, size_t count)
{
    bool had_fog = engine.gl.IsEnabled(GL_FOG);
    for (size_t i = 0; i < count; i++) {
        if (!is_translucent(&entities[i]))
            continue;
        if (engine.host == MRW_SHADING_GOLDSRC)
            engine.gl.Disable(GL_FOG);
        model_engine_draw(&entities[i]);
    }
    if (had_fog)
        engine.gl.Enable(GL_FOG);
}

void model_engine_frame(scene_entity *entities, size_t count)
{
    engine.frame++;
    announce(entities, count);
    engine_calls(CALL_VIEW);
    set_up_view();
    for (int sprites = 0; sprites <= 1; sprites++) {
        for (size_t i = 0; i < count; i++) {
            if (!is_translucent(&entities[i]) && (entities[i].kind == ENTITY_SPRITE) == sprites)
                model_engine_draw(&entities[i]);
        }
    }
    engine_calls(CALL_NORMAL_TRIANGLES);
    draw_translucent(entities, count);
    engine_calls(CALL_TRANSPARENT_TRIANGLES);
    engine_calls(CALL_PARTICLES);
    if (engine.view_model) {
        engine.gl.DepthRange(0, 0.3);
        model_engine_draw(engine.view_model);
        engine.gl.DepthRange(0, 1);
    }
    engine_calls(CALL_REDRAW);
    engine_require_true_cache();
}

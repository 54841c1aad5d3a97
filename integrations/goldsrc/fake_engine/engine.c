/* The fake engine's life, its calls to a plugin, and its scene. */
#include "fake_engine/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_SECONDS 0.01

mrw_fake_engine mrw_fake;

bool mrw_fake_fail(mrw_error *error, mrw_code code, const char *subject, const char *cause)
{
    return MRW_FAIL(error, code, "%.200s%s%s", subject ? subject : "", subject ? ": " : "", cause);
}

bool mrw_fake_expect(bool holds, const char *subject, const char *cause)
{
    if (!holds && mrw_fake.fault.code == MRW_OK)
        mrw_fake_fail(&mrw_fake.fault, MRW_ERROR_MISUSE, subject, cause);
    return holds;
}

static void read_descriptor(void *copy, size_t size, const void *given, size_t given_size)
{
    memset(copy, 0, size);
    if (given)
        memcpy(copy, given, given_size < size ? given_size : size);
}

static void call_back(void (*callback)(void *user))
{
    if (callback)
        callback(mrw_fake.desc.user);
}

static void call_plugin(engine_call call)
{
    const mrw_fake_engine_desc *desc = &mrw_fake.desc;
    void (*const callbacks[CALL_BODY_PART + 1])(void *user) = {
        [CALL_VIEW] = desc->calc_refdef,
        [CALL_NORMAL_TRIANGLES] = desc->draw_normal_triangles,
        [CALL_TRANSPARENT_TRIANGLES] = desc->draw_transparent_triangles,
        [CALL_REDRAW] = desc->redraw,
        [CALL_STUDIO_EVENT] = desc->studio_event,
        [CALL_BRUSH_OR_SPRITE] = desc->before_brush_or_sprite,
        [CALL_PARTICLES] = desc->before_particles};
    call_back(callbacks[call]);
}

static void announce_entity(const engine_entity *entity)
{
    mrw_fake.desc.add_entity(mrw_fake.desc.user, entity);
}

static void announce_draw(const char *what)
{
    mrw_fake.desc.engine_draws(mrw_fake.desc.user, what);
}

void mrw_fake_start_context(void)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    gl->Enable(GL_TEXTURE_2D);
    gl->Enable(GL_DEPTH_TEST);
    gl->Disable(GL_DITHER);
    gl->Disable(GL_FOG);
    gl->DepthFunc(GL_LEQUAL);
    gl->DepthMask(GL_TRUE);
    gl->DepthRange(0, 1);
    gl->CullFace(GL_FRONT);
    mrw_fake_upload_textures();
}

static void set_up(mrw_fake_engine *engine)
{
    const mrw_fake_engine_desc *desc = &engine->desc;
    engine->host = desc->host;
    engine->call = call_plugin;
    engine->add_entity = desc->add_entity ? announce_entity : NULL;
    engine->will_draw = desc->engine_draws ? announce_draw : NULL;
    engine->hardware = 1;
    engine->time = 1;
    engine->camera = (mrw_camera_desc){.origin = {-130, 0, 40}};
    engine->texture_count = SHELL_SPRITE_SLOT + 1;
    bool is_xash3d = desc->host == MRW_SHADING_XASH3D;
    engine->tables =
        (mrw_fake_tables){.studio_api = &engine->studio,
                          .triangle_api = &engine->triangles,
                          .render_api = is_xash3d ? &engine->render : NULL,
                          .entity_lights = engine->lights,
                          .entity_light_count = is_xash3d ? ENGINE_XASH3D_ENTITY_LIGHTS
                                                          : ENGINE_GOLDSRC_ENTITY_LIGHTS};
    mrw_fake_fill_tables();
    mrw_fake_engine_set_client_tables(engine, NULL, NULL);
    mrw_fake_load_gl(&engine->gl);
    mrw_fake_start_context();
    mrw_fake_reset_variables();
}

mrw_fake_engine *mrw_fake_engine_create_sized(const mrw_fake_engine_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    mrw_fake_engine *engine = &mrw_fake;
    if (engine->poser) {
        mrw_fake_fail(error, MRW_ERROR_MISUSE, NULL,
                      "there is a fake engine already; destroy it first");
        return NULL;
    }
    memset(engine, 0, sizeof *engine);
    read_descriptor(&engine->desc, sizeof engine->desc, desc, desc_size);
    engine->scene = calloc(ENGINE_MAX_ENTITIES + 1, sizeof *engine->scene);
    if (!engine->scene) {
        mrw_fake_fail(error, MRW_ERROR_OUT_OF_MEMORY, NULL, "out of memory");
        return NULL;
    }
    engine->poser = mrw_renderer_create(&(mrw_renderer_desc){.shading = engine->desc.host}, error);
    if (!engine->poser) {
        free(engine->scene);
        return NULL;
    }
    set_up(engine);
    return engine;
}

void mrw_fake_engine_destroy(mrw_fake_engine *engine)
{
    if (!engine)
        return;
    mrw_fake_unload_all();
    mrw_renderer_destroy(engine->poser);
    engine->poser = NULL;
    free(engine->scene);
}

const mrw_fake_tables *mrw_fake_engine_get_tables(const mrw_fake_engine *engine)
{
    return &engine->tables;
}

void mrw_fake_engine_set_client_tables(mrw_fake_engine *engine, const void *studio_api,
                                       const void *triangle_api)
{
    engine->client_studio = studio_api ? *(const engine_studio_api *)studio_api : engine->studio;
    engine->client_triangles =
        triangle_api ? *(const engine_triangle_api *)triangle_api : engine->triangles;
}

static bool check_between_frames(const mrw_fake_engine *engine, mrw_error *error)
{
    return !engine->in_frame ||
           mrw_fake_fail(error, MRW_ERROR_MISUSE, NULL, "a frame is running; call this after it");
}

static bool find_model(const char *name, engine_model **model, mrw_error *error)
{
    *model = name ? mrw_fake_find_model(name) : NULL;
    return *model || mrw_fake_fail(error, MRW_ERROR_NOT_FOUND, name,
                                   "the entity needs a model that is loaded");
}

static bool find_parent(mrw_fake_engine *engine, uint32_t index, scene_entity **parent,
                        mrw_error *error)
{
    for (*parent = engine->scene; *parent < engine->scene + engine->scene_count; ++*parent) {
        if ((uint32_t)(*parent)->base.index == index && (*parent)->kind == ENTITY_STUDIO)
            return true;
    }
    return mrw_fake_fail(error, MRW_ERROR_MISUSE, NULL,
                         "add the model that an entity follows before it");
}

static scene_entity make_entity(const mrw_fake_entity_desc *desc)
{
    entity_kind square = desc->kind == MRW_FAKE_BRUSH ? ENTITY_BRUSH : ENTITY_SPRITE;
    bool is_square = desc->kind == MRW_FAKE_BRUSH || desc->kind == MRW_FAKE_SPRITE;
    engine_entity_state state = {.number = (int32_t)desc->index,
                                 .colors = desc->team_colors.top |
                                           (uint32_t)desc->team_colors.bottom << 8,
                                 .skin = (int16_t)desc->skin,
                                 .render_mode = (int32_t)desc->render_mode,
                                 .render_amount = desc->render_amount,
                                 .render_color = desc->render_color,
                                 .render_effect = desc->glow_shell ? ENGINE_EFFECT_GLOW_SHELL : 0,
                                 .move_type = desc->follows ? ENGINE_MOVES_WITH_PARENT : 0,
                                 .body = (int32_t)desc->body};
    return (scene_entity){.base = {.index = state.number,
                                   .current = state,
                                   .origin = desc->origin,
                                   .angles = {0, desc->yaw, 0}},
                          .kind = is_square ? square : ENTITY_STUDIO,
                          .origin = desc->origin,
                          .yaw = desc->yaw,
                          .colors = desc->team_colors,
                          .has_event = desc->studio_event,
                          .has_blob = desc->blob_shadow};
}

bool mrw_fake_engine_add_entity_sized(mrw_fake_engine *engine, const mrw_fake_entity_desc *desc,
                                      size_t desc_size, mrw_error *error)
{
    mrw_fake_entity_desc given;
    read_descriptor(&given, sizeof given, desc, desc_size);
    if ((uint32_t)given.kind > MRW_FAKE_VIEW_MODEL || (given.index | given.body) > INT32_MAX ||
        given.skin > INT16_MAX)
        return mrw_fake_fail(error, MRW_ERROR_MISUSE, given.model,
                             "the entity's kind, index, body or skin is out of range");
    bool is_view_model = given.kind == MRW_FAKE_VIEW_MODEL;
    if (!is_view_model && engine->scene_count == ENGINE_MAX_ENTITIES)
        return mrw_fake_fail(error, MRW_ERROR_LIMIT, given.model,
                             "the scene has 512 entities already");
    scene_entity entity = make_entity(&given);
    if (!check_between_frames(engine, error) ||
        (entity.kind == ENTITY_STUDIO && !find_model(given.model, &entity.base.model, error)) ||
        (given.weapon && !find_model(given.weapon, &entity.weapon, error)) ||
        (given.follows && !find_parent(engine, given.follows, &entity.parent, error)))
        return false;
    scene_entity *added =
        &engine->scene[is_view_model ? ENGINE_MAX_ENTITIES : engine->scene_count++];
    *added = entity;
    if (is_view_model)
        engine->view_model = added;
    return true;
}

void mrw_fake_engine_clear_entities(mrw_fake_engine *engine)
{
    engine->scene_count = 0;
    engine->view_model = NULL;
}

bool mrw_fake_engine_run_frame(mrw_fake_engine *engine, mrw_error *error)
{
    if (!check_between_frames(engine, error))
        return false;
    engine->in_frame = true;
    engine->time += FRAME_SECONDS;
    call_back(engine->desc.frame);
    bool sound = mrw_fake_draw_frame(engine->scene, engine->scene_count, error);
    engine->in_frame = false;
    return sound;
}

bool mrw_fake_engine_change_map(mrw_fake_engine *engine, mrw_error *error)
{
    if (!check_between_frames(engine, error))
        return false;
    mrw_fake_engine_clear_entities(engine);
    engine->entity = NULL;
    mrw_fake_unload_all();
    call_back(engine->desc.vid_init);
    return true;
}

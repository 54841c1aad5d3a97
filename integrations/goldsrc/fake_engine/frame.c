/* The order in which the fake engine draws a frame. */
#include "fake_engine/engine.h"

static void draw_square(const scene_entity *entity)
{
    mrw_fake_call(CALL_BRUSH_OR_SPRITE);
    mrw_fake_will_draw(entity->kind == ENTITY_BRUSH ? "brush" : "sprite");
    mrw_fake_bind_slot(SHELL_SPRITE_SLOT);
    if (mrw_fake.rasterizer)
        mrw_fake.rasterizer->draw_square(entity);
}

void mrw_fake_draw_entity(scene_entity *entity)
{
    const engine_entity_state *state = &entity->base.current;
    int amount = state->render_amount + (state->render_effect == ENGINE_EFFECT_PULSE ? 16 : 0);
    mrw_fake.opacity = state->render_mode == MRW_RENDER_NORMAL ? 1 : (float)amount / 255;
    if (entity->parent) {
        mrw_fake.entity = entity->parent;
        mrw_fake_client_draw_model(false);
    }
    mrw_fake.entity = entity;
    entity->base.origin = entity->origin;
    if (entity->kind == ENTITY_STUDIO)
        mrw_fake_client_draw_model(true);
    else
        draw_square(entity);
}

static bool is_translucent(const scene_entity *entity)
{
    return entity->is_sorted || entity->base.current.render_mode != MRW_RENDER_NORMAL;
}

static void set_up_view(void)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    mrw_camera camera = mrw_camera_perspective(&mrw_fake.camera);
    if (mrw_fake.rasterizer)
        mrw_fake.rasterizer->clear();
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
    for (size_t i = 0; mrw_fake.add_entity && i < count; i++) {
        if (entities[i].kind != ENTITY_STUDIO)
            entities[i].base.model = &squares[entities[i].kind];
        mrw_fake.add_entity(&entities[i].base);
    }
}

/* GoldSrc turns the fog off before each. */
static void draw_translucent(scene_entity *entities, size_t count)
{
    bool had_fog = mrw_fake.gl.IsEnabled(GL_FOG);
    for (size_t i = 0; i < count; i++) {
        if (!is_translucent(&entities[i]))
            continue;
        if (mrw_fake.host == MRW_SHADING_GOLDSRC)
            mrw_fake.gl.Disable(GL_FOG);
        mrw_fake_draw_entity(&entities[i]);
    }
    if (had_fog)
        mrw_fake.gl.Enable(GL_FOG);
}

bool mrw_fake_draw_frame(scene_entity *entities, size_t count, mrw_error *error)
{
    mrw_fake.frame++;
    announce(entities, count);
    mrw_fake_call(CALL_VIEW);
    set_up_view();
    for (int sprites = 0; sprites <= 1; sprites++) {
        for (size_t i = 0; i < count; i++) {
            if (!is_translucent(&entities[i]) && (entities[i].kind == ENTITY_SPRITE) == sprites)
                mrw_fake_draw_entity(&entities[i]);
        }
    }
    mrw_fake_call(CALL_NORMAL_TRIANGLES);
    draw_translucent(entities, count);
    mrw_fake_call(CALL_TRANSPARENT_TRIANGLES);
    mrw_fake_call(CALL_PARTICLES);
    if (mrw_fake.view_model) {
        mrw_fake.gl.DepthRange(0, 0.3);
        mrw_fake_draw_entity(mrw_fake.view_model);
        mrw_fake.gl.DepthRange(0, 1);
    }
    mrw_fake_call(CALL_REDRAW);
    mrw_fake_check_texture_cache();

    bool sound = mrw_fake.fault.code == MRW_OK;
    if (!sound && error)
        *error = mrw_fake.fault;
    mrw_fake.fault.code = MRW_OK;
    return sound;
}

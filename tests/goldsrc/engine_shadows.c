/* The model engine's light spot, its planar shadow, and the sprite shadow that a client asks for.
 */
#include "engine_parts.h"

#include <stdlib.h>

engine_color engine_sample_light(const mrw_vec3 *start, const mrw_vec3 *end, mrw_vec3 *spot,
                                 mrw_vec3 *direction)
{
    float floor = engine.floor_at ? engine.floor_at(start->x, start->y) : 0;
    bool hits = (start->z >= floor) != (end->z >= floor);
    *direction = (mrw_vec3){0};
    *spot = hits ? (mrw_vec3){start->x, start->y, floor} : (mrw_vec3){0};
    return hits ? (engine_color){90, 80, 70, 0} : (engine_color){0};
}

/* The scene gives the light itself, so only the spot and the entity's record of it are found. */
void engine_find_light(engine_entity *entity, engine_lighting *lighting)
{
    (void)lighting;
    if (entity->current.flags & ENGINE_ENTITY_IS_FULLBRIGHT)
        return;
    entity->light = (engine_color){200, 210, 250, 0};
    if (((scene_entity *)entity)->sees_sky)
        return;
    float down = entity->current.flags & ENGINE_ENTITY_IS_LIT_FROM_CEILING ? -1 : 1;
    mrw_vec3 start = entity->origin, end = start, spot, direction;
    start.z += 8 * down;
    end.z -= 2040 * down;
    entity->light = engine_sample_light(&start, &end, &spot, &direction);
    engine.ground = spot.z;
}

static void draw_flattened(const mrw_mdl_mesh *mesh)
{
    const int16_t *command = RECORDS(int16_t, engine.header, mesh->commands);
    while (*command) {
        engine.gl.Begin(*command > 0 ? GL_TRIANGLE_STRIP : GL_TRIANGLE_FAN);
        for (int left = abs(*command++); left > 0; left--, command += 4) {
            mrw_vec3 at = engine_place_vertex(command[0]), light = engine.light.direction;
            float reach = 8 * (at.z - engine.ground);
            engine.gl.Vertex3f(at.x + light.x * reach, at.y + light.y * reach, engine.ground + 1);
        }
        engine.gl.End();
    }
}

/* GoldSrc never registers the variable that its own shadow waits for. */
void engine_draw_shadow(void)
{
    const GladGLContext *gl = &engine.gl;
    gl->DepthMask(GL_TRUE);
    if (engine.host == MRW_SHADING_GOLDSRC || engine_value("r_shadows") == 0 ||
        engine.render_mode == MRW_RENDER_ADDITIVE ||
        (engine.render_model->flags & ENGINE_MODEL_HAS_NO_SHADOW))
        return;
    gl->Disable(GL_TEXTURE_2D);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->Color4f(0, 0, 0, engine.opacity / 2);
    gl->DepthFunc(GL_LESS);
    if (!(engine.entity->base.current.flags & ENGINE_ENTITY_HAS_NO_SHADOW)) {
        engine_will_draw("shadow");
        for (int32_t i = 0; engine.offscreen && i < engine.submodel->meshes.count; i++)
            draw_flattened(RECORDS(mrw_mdl_mesh, engine.header, engine.submodel->meshes.offset) +
                           i);
    }
    gl->DepthFunc(GL_LEQUAL);
    gl->Enable(GL_TEXTURE_2D);
    gl->Disable(GL_BLEND);
    gl->Color4f(1, 1, 1, 1);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
void engine_draw_sprite_shadow(int sprite, float *a, float *b, float *c, float *d)
{
    const GladGLContext *gl = &engine.gl;
    const float *corners[] = {a, b, c, d};
    REQUIRE(sprite && a && b && c && d);
    engine_will_draw("shadow");
    engine_bind_slot(SHELL_SPRITE_SLOT);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthMask(GL_FALSE);
    gl->Color4f(0, 0, 0, 0.6f); /* a real sprite has this alpha of its own */
    if (engine.offscreen) {
        gl->Begin(GL_QUADS);
        for (int i = 0; i < 4; i++)
            gl->Vertex3fv(corners[i]);
        gl->End();
    }
    gl->Disable(GL_BLEND);
    gl->DepthMask(GL_TRUE);
}

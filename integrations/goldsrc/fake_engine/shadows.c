/* The fake engine's light spot, its planar shadow, and the sprite shadow that a client asks for.
 */
#include "fake_engine/engine.h"

engine_color mrw_fake_sample_light(const mrw_vec3 *start, const mrw_vec3 *end, mrw_vec3 *spot,
                                   mrw_vec3 *direction)
{
    float floor = mrw_fake.floor_at ? mrw_fake.floor_at(start->x, start->y) : 0;
    bool hits = (start->z >= floor) != (end->z >= floor);
    *direction = (mrw_vec3){0};
    *spot = hits ? (mrw_vec3){start->x, start->y, floor} : (mrw_vec3){0};
    return hits ? (engine_color){90, 80, 70, 0} : (engine_color){0};
}

/* The scene gives the light itself, so only the spot and the entity's record of it are found. */
void mrw_fake_find_light(engine_entity *entity, engine_lighting *lighting)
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
    entity->light = mrw_fake_sample_light(&start, &end, &spot, &direction);
    mrw_fake.ground = spot.z;
}

/* GoldSrc never registers the variable that its own shadow waits for. */
void mrw_fake_draw_shadow(void)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    gl->DepthMask(GL_TRUE);
    if (mrw_fake.host == MRW_SHADING_GOLDSRC || mrw_fake_value("r_shadows") == 0 ||
        mrw_fake.render_mode == MRW_RENDER_ADDITIVE ||
        (mrw_fake.render_model->flags & ENGINE_MODEL_HAS_NO_SHADOW))
        return;
    gl->Disable(GL_TEXTURE_2D);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->Color4f(0, 0, 0, mrw_fake.opacity / 2);
    gl->DepthFunc(GL_LESS);
    if (!(mrw_fake.entity->base.current.flags & ENGINE_ENTITY_HAS_NO_SHADOW)) {
        mrw_fake_will_draw("shadow");
        if (mrw_fake.rasterizer)
            mrw_fake.rasterizer->draw_flattened_meshes();
    }
    gl->DepthFunc(GL_LEQUAL);
    gl->Enable(GL_TEXTURE_2D);
    gl->Disable(GL_BLEND);
    gl->Color4f(1, 1, 1, 1);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
void mrw_fake_draw_sprite_shadow(int sprite, float *a, float *b, float *c, float *d)
{
    const mrw_gl_api *gl = &mrw_fake.gl;
    const float *corners[] = {a, b, c, d};
    if (!mrw_fake_expect(sprite && a && b && c && d, "StudioRenderShadow", "an argument is 0"))
        return;
    mrw_fake_will_draw("shadow");
    mrw_fake_bind_slot(SHELL_SPRITE_SLOT);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthMask(GL_FALSE);
    gl->Color4f(0, 0, 0, 0.6f); /* a real sprite has this alpha of its own */
    if (mrw_fake.rasterizer)
        mrw_fake.rasterizer->draw_quad(corners);
    gl->Disable(GL_BLEND);
    gl->DepthMask(GL_TRUE);
}

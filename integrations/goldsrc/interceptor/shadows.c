#include "interceptor/interceptor.h"

/* Xash3D looks for the floor from this far behind an entity's origin, and this far on. */
#define SAMPLE_START 8.0f
#define SAMPLE_REACH 2048.0f

static bool is_same_light(uint32_t sampled, uint32_t found, const engine_entity_state *state)
{
    if (state->render_effect != ENGINE_EFFECT_LIGHT_MULTIPLIER)
        return sampled == found;
    float expected = (float)sampled * ((float)state->light_tenths / 10);
    return (float)found > expected - 1.5f && (float)found < expected + 0.5f;
}

/* No call gives the spot, so the sample is taken again. The engine takes none for a model that is
 * fullbright or lit by the sky, which then has the shadow's height of the model before it. */
void mrw_follow_light_spot(mrw_interceptor *self, const engine_entity *entity)
{
    if (!self->render_api.sample_light || !entity || self->switched_off[MRW_SWITCH_SHADER])
        return;
    mrw_find_engine_variables(&self->variables, self->engine, self->desc.host);
    const engine_entity_state *state = &entity->current;
    if (!mrw_casts_shadows(&self->variables) || mrw_is_fullbright(&self->variables) ||
        (state->flags & ENGINE_ENTITY_IS_FULLBRIGHT))
        return;

    float toward = state->flags & ENGINE_ENTITY_IS_LIT_FROM_CEILING ? 1.0f : -1.0f;
    mrw_vec3 start = entity->origin, end = start, spot = {0, 0, self->shadows.ground}, direction;
    start.z -= toward * SAMPLE_START;
    end.z = start.z + toward * SAMPLE_REACH;
    engine_color light = self->render_api.sample_light(&start, &end, &spot, &direction);
    /* If the engine found another light, that was the sky's. */
    if (is_same_light(light.r, entity->light.r, state) &&
        is_same_light(light.g, entity->light.g, state) &&
        is_same_light(light.b, entity->light.b, state))
        self->shadows.ground = spot.z;
    mrw_close_engine_parts(self);
}

bool mrw_has_planar_shadow(const mrw_interceptor *self, const engine_entity *entity)
{
    const engine_model *model = self->draw.render_model ? self->draw.render_model : entity->model;
    return mrw_casts_shadows(&self->variables) && self->draw.renderer_mode != MRW_RENDER_ADDITIVE &&
           !(model && (model->flags & ENGINE_MODEL_HAS_NO_SHADOW)) &&
           !(entity->current.flags & ENGINE_ENTITY_HAS_NO_SHADOW);
}

bool mrw_queue_blob_shadow(mrw_interceptor *self, int sprite, float *const corners[4])
{
    mrw_engine_shadows *shadows = &self->shadows;
    if (!self->parts_wait || !self->view_is_known || self->draw.renderer_mode != MRW_NOT_SET ||
        mrw_view_is_unusual(&self->view) || !self->context.can_return_to_view ||
        !self->triangles->set_render_mode || shadows->blob_count == MRW_MAX_WAITING_BLOBS ||
        !corners[0] || !corners[1] || !corners[2] || !corners[3])
        return false;
    mrw_blob_shadow *blob = &shadows->blobs[shadows->blob_count++];
    blob->sprite = sprite;
    blob->culls = self->view.culls;
    for (int i = 0; i < 4; i++)
        memcpy(blob->corners[i], corners[i], sizeof blob->corners[i]);

    /* The engine's call ends with this, and the next model may count on it. */
    self->triangles->set_render_mode(MRW_RENDER_NORMAL);
    self->view.blends = false;
    self->view.writes_depth = true;
    return true;
}

void mrw_draw_blob_shadows(mrw_interceptor *self)
{
    mrw_blob_shadow *blob = self->shadows.blobs, *end = blob + self->shadows.blob_count;
    self->shadows.blob_count = 0;
    while (blob < end) {
        bool culls = blob->culls;
        mrw_return_to_view(&self->context, self->view.pass.depth_range, culls);
        for (; blob < end && blob->culls == culls; blob++)
            self->engine->draw_sprite_shadow(blob->sprite, blob->corners[0], blob->corners[1],
                                             blob->corners[2], blob->corners[3]);
        self->context.gl.PopAttrib();
    }
}

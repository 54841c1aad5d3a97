/* Follows the client's calls for one model. part.c then decides on each body part. */
#include "interceptor/interceptor.h"

#include <float.h>

void mrw_close_engine_parts(mrw_interceptor *self)
{
    if (self->draw.parts_are_open)
        mrw_end_parts(self->renderer);
    self->draw.parts_are_open = false;
}

void mrw_abandon_engine_draw(mrw_interceptor *self)
{
    mrw_engine_draw *draw = &self->draw;
    mrw_close_engine_parts(self);
    draw->serial++;
    draw->header = NULL;
    draw->model = NULL;
    draw->light.is_set = draw->refused = draw->part_was_taken = false;
    draw->renderer_mode = draw->body_part = MRW_NOT_SET;
}

void mrw_on_header(mrw_interceptor *self, const mrw_mdl_header *header)
{
    /* In case the last model's renderer was never restored. */
    if (self->draw.must_drain)
        mrw_end_engine_run(self);
    mrw_follow_entity_list(self);
    mrw_abandon_engine_draw(self);
    self->skins.are_colored = false;
    self->draw.header = header;
    self->draw.model = mrw_find_engine_model(&self->models, header);
}

/* Every model looks at every slot, and nearly all are long dead, so four share a branch. */
static const engine_point_light *skip_ended(const engine_point_light *slot,
                                            const engine_point_light *end, float time)
{
    for (; end - slot >= 4; slot += 4) {
        float first = slot[0].end_time > slot[1].end_time ? slot[0].end_time : slot[1].end_time;
        float second = slot[2].end_time > slot[3].end_time ? slot[2].end_time : slot[3].end_time;
        if (!((first > second ? first : second) < time))
            break;
    }
    return slot;
}

static void gather_lights(const mrw_interceptor *self, mrw_live_lights *live)
{
    live->count = 0;
    if (self->light_slot_count == 0 || !self->engine->get_times)
        return;
    int frame = 0;
    double now = 0, before = 0;
    self->engine->get_times(&frame, &now, &before);
    const engine_point_light *slot = self->light_slots, *end = slot + self->light_slot_count;
    for (; (slot = skip_ended(slot, end, (float)now - 1)) < end; slot++) {
        if (slot->end_time >= now && slot->radius > 0)
            live->lights[live->count++] =
                (mrw_entity_light){slot->origin, slot->radius, slot->color};
    }
}

/* After the engine's, which first moves each light that is keyed to this entity. */
void mrw_after_entity_lights(mrw_interceptor *self)
{
    mrw_engine_light *light = &self->draw.light;
    gather_lights(self, &light->live);
    const mrw_transform *placement = self->engine->entity_transform();
    light->origin = (mrw_vec3){placement->rows[0][3], placement->rows[1][3], placement->rows[2][3]};
    mrw_close_engine_parts(self);
}

const mrw_entity_light *mrw_interceptor_get_live_lights(mrw_interceptor *interceptor,
                                                        uint32_t *count)
{
    gather_lights(interceptor, &interceptor->reported_lights);
    *count = interceptor->reported_lights.count;
    return interceptor->reported_lights.lights;
}

void mrw_on_lighting(mrw_interceptor *self, const engine_lighting *lighting)
{
    if (!lighting || !lighting->direction)
        return;
    mrw_light light = {(float)lighting->ambient, (float)lighting->shade, lighting->color,
                       *lighting->direction};
    /* To Marrow, zeros would be white. */
    if (light.color.x == 0 && light.color.y == 0 && light.color.z == 0)
        light.color.x = FLT_MIN;
    self->draw.light.light = light;
    self->draw.light.is_set = true;
    mrw_close_engine_parts(self);
}

void mrw_on_renderer_set_up(mrw_interceptor *self, int render_mode)
{
    mrw_engine_draw *draw = &self->draw;
    /* A shell is the same draw again. For anything else, the client may have moved the bones. */
    if (self->engine->get_forced_flags() == 0) {
        mrw_close_engine_parts(self);
        draw->refused = false;
        draw->opacity = MRW_NOT_SET;
    }
    draw->renderer_mode = render_mode;
    draw->part_mode = draw->body_part = MRW_NOT_SET;
    draw->blending_was_changed = false;
    draw->shell_skin.texture = 0;

    /* The view model has a depth range of its own, and no call says so. */
    bool is_view_model = self->engine->current_entity() == self->engine->view_entity();
    if (is_view_model && !self->switched_off[MRW_SWITCH_SHADER])
        mrw_before_view_model(self);
    if (is_view_model)
        mrw_set_view_model_projection(self);
    if (self->switched_off[MRW_SWITCH_SHADER])
        return;
    /* Before the engine's, which may turn the fog off for this one model. */
    mrw_follow_engine(self);
    draw->must_drain |= is_view_model;
}

/* The submodel is worked out again later, as the engines hand back different things for it. */
void mrw_on_body_part(mrw_interceptor *self, int body_part)
{
    const engine_entity *entity = self->engine->current_entity();
    self->draw.body_part = entity ? body_part : MRW_NOT_SET;
    self->draw.body = entity ? entity->current.body : 0;
    self->draw.part_was_taken = false;
}

void mrw_on_renderer_restored(mrw_interceptor *self)
{
    self->draw.renderer_mode = MRW_NOT_SET;
    self->draw.part_was_taken = self->skins.are_colored = false;
    if (!mrw_may_defer(self))
        mrw_close_engine_pass(self);
    else if (self->draw.must_drain)
        mrw_end_engine_run(self);
    mrw_restore_world_projection(self);
}

/* A game's studio renderer: the calls that one makes for a model, through its copy of the table. */
#include "fake_engine/engine.h"

#include <string.h>

static const engine_studio_api *const api = &mrw_fake.client_studio;

/* The last model's pose, for a weapon or a follower to take its bones from. */
static struct {
    mrw_model_id model;
    mrw_transform bones[MRW_MAX_BONES];
} saved;

static void set_up_bones(const engine_model *model, bool follows)
{
    const scene_entity *entity = mrw_fake.entity;
    mrw_pose_desc pose = {.model = ((const loaded_model *)model)->id,
                          .origin = entity->origin,
                          .angles = {0, entity->yaw, 0},
                          .mirrored = entity->mirrored,
                          .controllers = {127, 127, 127, 127},
                          .parent = follows ? saved.model : (mrw_model_id){0},
                          .parent_bones = follows ? saved.bones : NULL};
    mrw_error error;
    if (!mrw_pose_evaluate(mrw_fake.poser, &pose, api->light_bones(), &error))
        mrw_fake_expect(false, "StudioSetupBones", error.message);
    saved.model = pose.model;
    memcpy(saved.bones, api->light_bones(), sizeof saved.bones);
    memcpy(api->bones(), saved.bones, sizeof saved.bones);
    for (int i = 0; entity->stretch != 0 && i < MRW_MAX_BONES * 4; i++)
        api->bones()[i / 4].rows[2][i % 4] *= entity->stretch;
    mrw_vec3 at = entity->origin;
    *api->entity_transform() = (mrw_transform){{{1, 0, 0, at.x}, {0, 1, 0, at.y}, {0, 0, 1, at.z}}};
}

static void set_light(bool chooses_entity_lights)
{
    mrw_light light = mrw_fake.entity->light;
    if (light.ambient == 0)
        light = (mrw_light){128, 100, {1, 1, 1}, {0, 0, -1}};
    engine_lighting lighting = {(int32_t)light.ambient, (int32_t)light.shade, light.color,
                                &light.direction};
    if (chooses_entity_lights) {
        api->find_light(&mrw_fake.entity->base, &lighting);
        api->choose_entity_lights(&lighting);
    }
    api->set_up_lighting(&lighting);
}

void mrw_fake_client_set_light(void)
{
    set_light(true);
}

void mrw_fake_client_render(int render_mode)
{
    api->set_up_renderer(render_mode);
    for (int i = 0, count = mrw_fake.header->body_parts.count; i < count; i++) {
        void *part = NULL, *submodel = NULL;
        api->set_up_model(i, &part, &submodel);
        api->set_render_mode(render_mode);
        mrw_fake_call(CALL_BODY_PART);
        api->draw_points();
        api->draw_shadow();
    }
    api->restore_renderer();
}

static void render_with_shell(void)
{
    engine_entity_state *state = &mrw_fake.entity->base.current;
    bool has_shell = state->render_effect == ENGINE_EFFECT_GLOW_SHELL;
    api->set_forced_flags(0);
    if (has_shell)
        state->render_effect = 0;
    mrw_fake_client_render(state->render_mode);
    if (has_shell) {
        api->set_forced_flags(MRW_TEXTURE_CHROME);
        mrw_fake.client_triangles.bind_sprite(NULL, 0);
        state->render_effect = ENGINE_EFFECT_GLOW_SHELL;
        mrw_fake_client_render(MRW_RENDER_ADDITIVE);
    }
}

static void flip_hand(const scene_entity *entity)
{
    if (entity->flips_hand)
        mrw_fake_engine_set_variable(&mrw_fake, "cl_righthand",
                                     mrw_fake_value("cl_righthand") > 0 ? "0" : "1", NULL);
}

/* The corners are overwritten at once, as they would be on a client's stack. */
static void draw_blob(mrw_vec3 at)
{
    static float corners[4][3];
    for (int i = 0; i < 4; i++) {
        corners[i][0] = at.x + (i == 1 || i == 2 ? 20.0f : -20.0f);
        corners[i][1] = at.y + (i < 2 ? 20.0f : -20.0f);
        corners[i][2] = at.z - 1;
    }
    api->draw_sprite_shadow(1, corners[0], corners[1], corners[2], corners[3]);
    memset(corners, 0, sizeof corners);
}

void mrw_fake_client_draw_model(bool draws)
{
    scene_entity *entity = (scene_entity *)api->current_entity();
    api->set_header(api->model_data(entity->base.model));
    api->set_render_model(entity->base.model);
    set_up_bones(entity->base.model, entity->parent != NULL);
    if (!draws)
        return;
    if (entity->has_event)
        mrw_fake_call(CALL_STUDIO_EVENT);
    set_light(true);
    api->set_team_colors(entity->colors.top, entity->colors.bottom);
    flip_hand(entity);
    render_with_shell();
    flip_hand(entity);

    /* A weapon gets neither SetRenderModel nor entity lights of its own. */
    if (entity->weapon) {
        api->set_header(api->model_data(entity->weapon));
        set_up_bones(entity->weapon, true);
        set_light(false);
        render_with_shell();
    }
    if (entity->has_blob)
        draw_blob(entity->origin);
}

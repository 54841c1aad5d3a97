#include "crowd.h"

#include <samples.h>

#define PLAYER_COUNT 4
#define PROP_COUNT 12
#define DRAW_COUNT (PLAYER_COUNT * 2 + PROP_COUNT + SAMPLE_SCENERY_COUNT)

static mrw_draw_desc draws[DRAW_COUNT];
static mrw_transform bones[DRAW_COUNT][MRW_MAX_BONES];
static draw_list list = {draws, 0};

static mrw_draw_desc *add(sample_files files, mrw_pose_desc pose)
{
    pose.model = test_load_files(canvas.renderer, files);
    assert_ok(mrw_pose_evaluate(canvas.renderer, &pose, bones[list.count], &test_error));
    draws[list.count] = (mrw_draw_desc){
        .model = pose.model,
        .bones = bones[list.count],
        .light = {.ambient = 90, .shade = 150, .direction = {0.5f, 0.3f, -0.8f}},
        .origin = pose.origin,
    };
    return &draws[list.count++];
}

static mrw_draw_desc *add_armed_player(uint32_t number)
{
    mrw_pose_desc pose = {.origin = {(float)(number % 2) * 20, (float)number * 26 - 39, 0},
                          .angles = {0, 140 + (float)number * 25, 0},
                          .playback = {number + 1, (float)number * 2.5f, {100}}};
    mrw_draw_desc *player = add(sample_player(number), pose);
    player->team_colors = (mrw_team_colors){(uint8_t)(number * 60), (uint8_t)(200 - number * 40)};
    add(sample_weapon(number),
        (mrw_pose_desc){.parent = player->model, .parent_bones = player->bones});
    return player;
}

const draw_list *crowd_load(void)
{
    static const mrw_entity_light flash = {{-30, 0, 50}, 24, {255, 192, 64}};
    list.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SCENERY_COUNT; i++)
        add(sample_scenery(i), (mrw_pose_desc){.origin = {i ? 60.0f : 0, 0, (float)i}});
    /* In threes, so that they can be instanced. */
    for (uint32_t i = 0; i < PROP_COUNT; i++)
        add(sample_prop(i / 3 * 5), (mrw_pose_desc){.origin = {-30, (float)i * 8 - 44, 0},
                                                    .angles = {0, (float)i * 40, 0},
                                                    .scale = 0.3f});
    mrw_draw_desc *players[PLAYER_COUNT];
    for (uint32_t i = 0; i < PLAYER_COUNT; i++)
        players[i] = add_armed_player(i);
    players[1]->entity_lights = &flash;
    players[1]->entity_light_count = 1;
    players[2]->glow_shell = true;
    players[2]->render_color = (mrw_rgb){20, 60, 110};
    players[2]->render_amount = 20;
    players[3]->render_mode = MRW_RENDER_TEXTURE;
    players[3]->render_amount = 170;

    canvas.pass.camera =
        mrw_camera_perspective(&(mrw_camera_desc){.origin = {-110, 0, 55}, .angles = {15, 0, 0}});
    return &list;
}

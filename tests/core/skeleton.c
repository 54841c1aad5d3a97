/* Chains of bones in the world: the entity, followers, attachments, bounds and the gait. */
#include "posing.h"

#include <string.h>

#define assert_at(vector, x_, y_, z_)                                                              \
    (assert_near((vector).x, x_), assert_near((vector).y, y_), assert_near((vector).z, z_))

static mrw_vec3 place_of(const mrw_transform *bone)
{
    return (mrw_vec3){bone->rows[0][3], bone->rows[1][3], bone->rows[2][3]};
}

static mrw_model_id load_bones(test_host *host, const char *name, const sample_bone *bones,
                               uint32_t count)
{
    return test_load_files(host->renderer, test_write_triangle((sample_model){
                                               .name = name, .bones = bones, .bone_count = count}));
}

HOST_TEST(the_entity_turns_scales_and_mirrors_its_roots)
{
    mrw_pose_desc pose = {.model =
                              load_bones(host, NULL, &(sample_bone){.position = {10, 2, 0}}, 1),
                          .origin = {0, 0, 100}};
    pose.angles = (mrw_vec3){90, 0, 0};
    assert_at(place_of(pose_bones(host, pose)), 0, 2, 110);
    pose.angles = (mrw_vec3){0, 90, 90};
    assert_at(place_of(pose_bones(host, pose)), 0, 10, 102);
    pose.angles = (mrw_vec3){0};
    pose.scale = 3;
    pose.mirrored = true;
    assert_at(place_of(pose_bones(host, pose)), 30, -6, 100);
}

HOST_TEST(a_child_follows_a_parent_that_is_stored_after_it)
{
    const sample_bone bones[] = {{"child", 1, .position = {5, 0, 0}},
                                 {"root", -1, {1, 0, 0}, {0, 0, 90 * DEGREE}}};
    mrw_pose_desc pose = {.model = load_bones(host, NULL, bones, 2)};
    assert_at(place_of(pose_bones(host, pose)), 1, 5, 0);
}

HOST_TEST(a_follower_takes_the_first_bone_of_each_name)
{
    const sample_bone player[] = {{"root", -1, .position = {1, 0, 0}},
                                  {"Hand", 0, .position = {10, 0, 0}},
                                  {"hand", 0, .position = {50, 0, 0}}};
    const sample_bone weapon[] = {{"HAND", -1, .position = {7, 7, 7}},
                                  {"muzzle", 0, .position = {0, 0, 3}}};
    mrw_transform carrier[3];
    mrw_pose_desc pose = {.model = load_bones(host, "player.mdl", player, 3)};
    memcpy(carrier, pose_bones(host, pose), sizeof carrier);

    pose = (mrw_pose_desc){.model = load_bones(host, "weapon.mdl", weapon, 2),
                           .parent = pose.model,
                           .parent_bones = carrier};
    const mrw_transform *bones = pose_bones(host, pose);
    assert_memory_equal(&bones[0], &carrier[1], sizeof *bones);
    assert_at(place_of(&bones[1]), 11, 0, 3);
}

HOST_TEST(attachments_and_bounds_follow_the_pose)
{
    sample_attachment muzzle = {"muzzle", 0, {4, 0, 0}};
    mrw_model_id model = test_load_files(
        host->renderer,
        test_write_triangle((sample_model){.attachments = &muzzle, .attachment_count = 1}));
    const mrw_transform *bones = pose_bones(
        host, (mrw_pose_desc){.model = model, .origin = {100, 0, 0}, .angles = {0, 90, 0}});

    mrw_vec3 point;
    assert_ok(mrw_pose_attachment(host->renderer, model, bones, 0, &point, &test_error));
    assert_at(point, 100, 4, 0);
    assert_fails(mrw_pose_attachment(host->renderer, model, bones, 1, &point, &test_error),
                 MRW_ERROR_MISUSE, "attachment");

    mrw_bounds boxes[2];
    assert_ok(mrw_pose_bounds(host->renderer, model, bones, &boxes[0], &test_error));
    assert_ok(mrw_pose_tight_bounds(host->renderer, model, bones, 0, &boxes[1], &test_error));
    for (size_t i = 0; i < 2; i++) {
        assert_at(boxes[i].min, 99, 0, 0);
        assert_at(boxes[i].max, 100, 0, 2);
    }
}

HOST_TEST(the_gait_takes_the_pelvis_and_legs_but_not_the_spine)
{
    const sample_bone bones[] = {{.name = "Bip01 Pelvis"},
                                 {.name = "Bip01 Spine", .parent = 0},
                                 {.name = "arm", .parent = 1},
                                 {.name = "thigh", .parent = 0},
                                 {.name = "foot", .parent = 3}};
    const sample_key keys[] = {{{1}}, {{2}}, {{4}}, {{8}}, {{16}}};
    const sample_sequence sequences[] = {{0}, {.keys = keys}};
    mrw_pose_desc pose = {.gait_sequence = 1};
    pose.model = test_load_files(
        host->renderer,
        test_write_triangle((sample_model){
            .bones = bones, .bone_count = 5, .sequences = sequences, .sequence_count = 2}));
    const float expected[] = {1, 1, 1, 9, 25};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_near(x_of(&pose_bones(host, pose)[i]), expected[i]);
}

TEST(legs_face_their_travel_and_step_by_distance)
{
    const mrw_sequence_info walk = {.fps = 30, .frame_count = 20, .linear_movement = {100, 0, 0}};
    mrw_gait gait = {0};
    mrw_gait_advance(&gait, &walk, (mrw_vec3){0, 100, 0}, 30, 0.1f);
    assert_near(gait.yaw, 90);
    assert_near(gait.twist, -60);
    assert_near(gait.frame, 2);

    /* Backing away from where it looks. */
    mrw_gait_advance(&gait, &walk, (mrw_vec3){-250, 0, 0}, 10, 0.1f);
    assert_near(gait.yaw, 0);
    assert_near(gait.twist, 10);
    assert_near(gait.frame, 17);
}

TEST(still_legs_turn_towards_the_view_and_play_by_time)
{
    const mrw_sequence_info idle = {.fps = 30, .frame_count = 20};
    mrw_gait gait = {0};
    mrw_gait_advance(&gait, &idle, (mrw_vec3){3, 0, 0}, 50, 0.1f);
    assert_near(gait.yaw, 20);
    assert_near(gait.frame, 3);
}

TEST(the_twist_goes_to_the_spine_or_to_the_aim_grid)
{
    const mrw_gait gait = {.yaw = 70, .twist = 45, .frame = 6};
    mrw_pose_desc pose = {0};
    mrw_gait_apply(&gait,
                   &(mrw_sequence_info){.blend_count = 2, .blend_start = -45, .blend_end = 45}, 20,
                   &pose);
    assert_near(pose.controllers[3], (45 / 4.0f + 30) * 255 / 60);
    assert_near(pose.playback.blends[0], 255);
    assert_at(pose.angles, 5, 70, 0);
    assert_near(pose.gait_frame, 6);

    mrw_gait_apply(&gait, &(mrw_sequence_info){.blend_count = 9}, 3, &pose);
    assert_near(pose.playback.blends[0], 255 - 191);
    assert_near(pose.playback.blends[1], 102);
    assert_at(pose.angles, 0, 70, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_entity_turns_scales_and_mirrors_its_roots),
        cmocka_unit_test(a_child_follows_a_parent_that_is_stored_after_it),
        cmocka_unit_test(a_follower_takes_the_first_bone_of_each_name),
        cmocka_unit_test(attachments_and_bounds_follow_the_pose),
        cmocka_unit_test(the_gait_takes_the_pelvis_and_legs_but_not_the_spine),
        cmocka_unit_test(legs_face_their_travel_and_step_by_distance),
        cmocka_unit_test(still_legs_turn_towards_the_view_and_play_by_time),
        cmocka_unit_test(the_twist_goes_to_the_spine_or_to_the_aim_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

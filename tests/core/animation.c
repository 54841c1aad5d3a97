/* From a sequence, a frame and blend inputs to one bone. */
#include "posing.h"

/* A step along X and a turn about Z. */
#define KEY(x, yaw)                                                                                \
    {                                                                                              \
        {                                                                                          \
            x, 0, 0, 0, 0, (yaw)*DEGREE                                                            \
        }                                                                                          \
    }

static const sample_key stride[] = {KEY(0, 0), KEY(10, 40), KEY(30, 120)};

static const mrw_transform *at(const test_host *host, mrw_model_id model, mrw_playback playback)
{
    return pose_bones(host, (mrw_pose_desc){.model = model, .playback = playback});
}

static float blended_x(const test_host *host, mrw_model_id model, float across, float down)
{
    return x_of(at(host, model, (mrw_playback){.blends = {across, down}}));
}

/* Blend n stands at X = n * n, so that no wrong pair averages to the right place. */
static mrw_model_id load_blends(test_host *host, uint32_t count)
{
    sample_key keys[9] = {0};
    for (uint32_t i = 0; i < count; i++)
        keys[i].channels[0] = (float)(i * i);
    return load_sequences(host, &(sample_sequence){.blend_count = count, .keys = keys}, 1);
}

HOST_TEST(frames_interpolate_position_and_rotation)
{
    mrw_model_id model =
        load_sequences(host, &(sample_sequence){.frame_count = 3, .keys = stride}, 1);
    const mrw_transform *bone = at(host, model, (mrw_playback){.frame = 1.25f});
    assert_near(x_of(bone), 15);
    assert_near(yaw_of(bone), 60);
}

HOST_TEST(a_loop_wraps_and_anything_else_stops)
{
    const sample_sequence sequences[] = {{.frame_count = 3, .keys = stride},
                                         {.frame_count = 3, .keys = stride, .loops = true}};
    mrw_model_id model = load_sequences(host, sequences, 2);
    assert_near(x_of(at(host, model, (mrw_playback){.frame = 2.5f})), 29.98f);
    assert_near(x_of(at(host, model, (mrw_playback){.frame = -3})), 0);
    assert_near(x_of(at(host, model, (mrw_playback){.sequence = 1, .frame = 2.5f})), 5);
    assert_near(x_of(at(host, model, (mrw_playback){.sequence = 1, .frame = -0.5f})), 20);
    assert_near(x_of(at(host, model, (mrw_playback){.sequence = 1, .frame = NAN})), 0);
    assert_near(x_of(at(host, model, (mrw_playback){.sequence = 7, .frame = 2.5f})), 29.98f);
}

HOST_TEST(rotation_takes_the_short_way_round)
{
    const sample_key keys[] = {KEY(0, 170), KEY(0, -170)};
    mrw_model_id model =
        load_sequences(host, &(sample_sequence){.frame_count = 2, .keys = keys}, 1);
    assert_near(yaw_of(at(host, model, (mrw_playback){.frame = 0.25f})), 175);
}

HOST_TEST(a_position_holds_at_the_end_of_a_full_run_and_a_rotation_does_not)
{
    /* A run spans 255 frames at most. */
    static sample_key keys[300];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = (sample_key)KEY((float)i, (float)i / 2);
    mrw_model_id model =
        load_sequences(host, &(sample_sequence){.frame_count = 300, .keys = keys}, 1);
    assert_near(x_of(at(host, model, (mrw_playback){.frame = 253.5f})), 253.5f);
    const mrw_transform *bone = at(host, model, (mrw_playback){.frame = 254.5f});
    assert_near(x_of(bone), 254);
    assert_near(yaw_of(bone), 127.25f);
}

HOST_TEST(motion_flags_pin_the_motion_bone)
{
    const sample_key key = {{5, 6, 7}};
    mrw_model_id model =
        load_sequences(host, &(sample_sequence){.keys = &key, .motion = MRW_MDL_MOVE_X * 5}, 1);
    const mrw_transform *bone = at(host, model, (mrw_playback){0});
    assert_near(x_of(bone), 0);
    assert_near(bone->rows[1][3], 6);
    assert_near(bone->rows[2][3], 0);
}

HOST_TEST(two_or_three_blends_mix_the_first_two)
{
    assert_near(blended_x(host, load_blends(host, 2), 51, 255), 0.2f);
    assert_near(blended_x(host, load_blends(host, 3), 255, 255), 1);
}

HOST_TEST(four_blends_are_a_square)
{
    mrw_model_id model = load_blends(host, 4);
    assert_near(blended_x(host, model, 0, 255), 4);
    assert_near(blended_x(host, model, 51, 102), 0.6f * 0.2f + 0.4f * (4 + 5 * 0.2f));
}

HOST_TEST(nine_blends_are_a_grid)
{
    mrw_model_id model = load_blends(host, 9);
    assert_near(blended_x(host, model, 255, 0), 4);
    assert_near(blended_x(host, model, 0, 255), 36);
    assert_near(blended_x(host, model, 51, 0), 0.4f);
    /* 178 is 0.4 into the second cell, and 229 is 0.8. */
    assert_near(blended_x(host, model, 178, 229), 0.2f * (16 + 9 * 0.4f) + 0.8f * (49 + 15 * 0.4f));
}

HOST_TEST(a_cross_fade_mixes_in_the_frozen_sequence)
{
    const sample_sequence sequences[] = {{0}, {.frame_count = 3, .keys = stride}};
    mrw_pose_desc pose = {.model = load_sequences(host, sequences, 2),
                          .previous = {.sequence = 1, .frame = 1},
                          .previous_weight = mrw_cross_fade_weight(0.05f)};
    assert_near(x_of(pose_bones(host, pose)), 7.5f);
    assert_near(yaw_of(pose_bones(host, pose)), 30);
    assert_near(mrw_cross_fade_weight(0.3f), 0);
}

TEST(an_entitys_clock_gives_its_frame)
{
    mrw_sequence_info sequence = {.fps = 10, .frame_count = 21, .loops = true};
    assert_near(mrw_sequence_frame(&sequence, 128, 2, 0.25f), 15);
    assert_near(mrw_sequence_frame(&sequence, 128, 2, 0.75f), 5);
    assert_near(mrw_sequence_frame(&sequence, 128, 2, -1), 10);
    sequence.loops = false;
    assert_near(mrw_sequence_frame(&sequence, 128, 2, 0.75f), 20);
}

static const mrw_transform *controlled(test_host *host, mrw_mdl_controller controller,
                                       mrw_pose_desc pose)
{
    pose.model = test_load_files(
        host->renderer,
        test_write_triangle((sample_model){.controllers = &controller, .controller_count = 1}));
    return pose_bones(host, pose);
}

HOST_TEST(controllers_and_the_mouth_move_their_channel)
{
    const uint32_t turn = MRW_MDL_ROTATE_X << 2;
    mrw_mdl_controller slide = {.motion = MRW_MDL_MOVE_X, .start = -10, .end = 40, .input = 2};
    mrw_mdl_controller wheel = {.motion = turn | MRW_MDL_WRAPPING, .start = 10, .end = 20};
    mrw_mdl_controller jaw = {.motion = turn, .end = 40, .input = 4};
    assert_near(x_of(controlled(host, slide, (mrw_pose_desc){.controllers[2] = 102})), 10);
    assert_near(yaw_of(controlled(host, wheel, (mrw_pose_desc){.controllers[0] = 64})), 100);
    assert_near(yaw_of(controlled(host, jaw, (mrw_pose_desc){.mouth = 16})), 10);
    assert_near(yaw_of(controlled(host, jaw, (mrw_pose_desc){.mouth = 200})), 40);
}

TEST(a_controllers_input_spans_its_range_or_a_whole_turn)
{
    const mrw_controller_info spine = {.start = -30, .end = 30};
    const mrw_controller_info turret = {.start = -180, .end = 180, .wraps = true};
    assert_float_equal(mrw_controller_input(&spine, 0), 127.5f, 1e-4);
    assert_float_equal(mrw_controller_input(&spine, 30), 255, 1e-4);
    assert_float_equal(mrw_controller_input(&turret, 90), 192, 1e-3);
    assert_float_equal(mrw_controller_input(&(mrw_controller_info){.start = 5, .end = 5}, 0), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_interpolate_position_and_rotation),
        cmocka_unit_test(a_loop_wraps_and_anything_else_stops),
        cmocka_unit_test(rotation_takes_the_short_way_round),
        cmocka_unit_test(a_position_holds_at_the_end_of_a_full_run_and_a_rotation_does_not),
        cmocka_unit_test(motion_flags_pin_the_motion_bone),
        cmocka_unit_test(two_or_three_blends_mix_the_first_two),
        cmocka_unit_test(four_blends_are_a_square),
        cmocka_unit_test(nine_blends_are_a_grid),
        cmocka_unit_test(a_cross_fade_mixes_in_the_frozen_sequence),
        cmocka_unit_test(an_entitys_clock_gives_its_frame),
        cmocka_unit_test(controllers_and_the_mouth_move_their_channel),
        cmocka_unit_test(a_controllers_input_spans_its_range_or_a_whole_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What a camera or a pass can see, and the boxes of sequences. */
#include "posing.h"

/* A cube with sides of 2. */
static bool sees(mrw_frustum frustum, float x, float y, float z)
{
    return mrw_frustum_sees(&frustum, (mrw_bounds){{x - 1, y - 1, z - 1}, {x + 1, y + 1, z + 1}});
}

/* It looks along +Y from X = 500. At 100 units it sees 100 up and down, and 200 to each side. */
static mrw_camera make_camera(void)
{
    return mrw_camera_perspective(&(mrw_camera_desc){
        .origin = {500, 0, 0}, .angles = {0, 90, 0}, .fov_y = 90, .aspect = 2, .far_plane = 1000});
}

TEST(a_box_is_seen_until_it_is_wholly_past_a_plane)
{
    const mrw_camera camera = make_camera();
    const mrw_frustum frustum = mrw_camera_frustum(&camera);
    for (int i = 0; i < 4; i++) {
        const bool inside = i < 2;
        const float step = inside ? -0.1f : 0.1f, side = i % 2 ? 1 : -1;
        assert_int_equal(sees(frustum, 500 + side * (201 + step), 99, 0), inside);
        assert_int_equal(sees(frustum, 500, 99, side * (101 + step)), inside);
        assert_int_equal(sees(frustum, 500, 3 - step, 0), inside);
        assert_int_equal(sees(frustum, 500, 1001 + step, 0), inside);
    }
    assert_false(sees(frustum, 500, -100, 0));
    assert_true(
        mrw_frustum_sees(&frustum, (mrw_bounds){{-9e3f, -9e3f, -9e3f}, {9e3f, 9e3f, 9e3f}}));
    assert_false(mrw_frustum_sees(&frustum, (mrw_bounds){{501, 101, 1}, {499, 99, -1}}));
}

TEST(reversed_depth_with_no_far_plane_sees_any_distance)
{
    mrw_camera camera = make_camera();
    camera.projection[10] = 0;
    camera.projection[14] = 4;
    assert_true(sees(mrw_camera_frustum(&camera), 500, 1e7f, 0));
    assert_false(sees(mrw_camera_frustum(&camera), 500, 2.9f, 0));
}

TEST(a_pass_adds_its_field_of_view_and_its_clip_plane)
{
    const mrw_pass_desc pass = {.camera = make_camera(), .fov = 90, .clip_plane = {{1, 0, 0}, 490}};
    assert_true(sees(mrw_pass_frustum(&pass), 489.1f, 99, 75.9f));
    assert_false(sees(mrw_pass_frustum(&pass), 488.9f, 99, 0));
    assert_false(sees(mrw_pass_frustum(&pass), 500, 99, 76.1f));
}

static mrw_bounds bound(const test_host *host, mrw_pose_desc pose)
{
    mrw_bounds bounds;
    assert_ok(mrw_pose_sequence_bounds(host->renderer, &pose, &bounds, &test_error));
    return bounds;
}

HOST_TEST(sequence_boxes_are_placed_and_joined_and_a_bad_one_culls_nothing)
{
    const mrw_vec3 boxes[][2] = {{{-1, -2, 0}, {10, 3, 4}},
                                 {{0, 0, -7}, {1, 1, 1}},
                                 {{0, 0, 0}, {0, 0, 0}},
                                 {{0, NAN, 0}, {1, 1, 1}},
                                 {{1, 1, 1}, {0, 0, 0}}};
    const sample_sequence sequences[COUNT_OF(boxes)] = {0};
    sample_files files = test_write_triangle(
        (sample_model){.sequences = sequences, .sequence_count = COUNT_OF(boxes)});
    const mrw_mdl_header *header = files.files[0].data;
    mrw_mdl_sequence *records = test_record(&files, header->sequences.offset);
    for (size_t i = 0; i < 2 * COUNT_OF(boxes); i++)
        records[i / 2].box[i % 2] = boxes[i / 2][i % 2];
    mrw_pose_desc pose = {.model = test_load_files(host->renderer, files),
                          .origin = {100, 0, 0},
                          .angles = {0, 90, 0},
                          .scale = 2,
                          .mirrored = true,
                          .previous.sequence = 1};
    const mrw_bounds placed = bound(host, pose);
    assert_near(placed.min.x, 96);
    assert_near(placed.max.x, 106);
    assert_near(placed.max.y, 20);
    assert_near(placed.min.z, 0);
    pose.previous_weight = 0.5f;
    assert_near(bound(host, pose).min.z, -14);
    pose.previous_weight = 0;
    pose.gait_sequence = 1;
    assert_near(bound(host, pose).min.z, -14);

    const mrw_camera camera = make_camera();
    const mrw_frustum frustum = mrw_camera_frustum(&camera);
    for (pose.playback.sequence = 0; pose.playback.sequence <= 5; pose.playback.sequence++)
        assert_int_equal(mrw_frustum_sees(&frustum, bound(host, pose)),
                         pose.playback.sequence % 5 >= 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_seen_until_it_is_wholly_past_a_plane),
        cmocka_unit_test(reversed_depth_with_no_far_plane_sees_any_distance),
        cmocka_unit_test(a_pass_adds_its_field_of_view_and_its_clip_plane),
        cmocka_unit_test(sequence_boxes_are_placed_and_joined_and_a_bad_one_culls_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

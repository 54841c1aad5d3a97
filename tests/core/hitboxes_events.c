/* Hit boxes and the rays that meet them; events and the times that pass them. */
#include "posing.h"

static bool has_oddity(const test_host *host, mrw_model_id model, mrw_oddity oddity)
{
    return mrw_model_get_info(host->renderer, model)->oddities >> oddity & 1;
}

static mrw_model_id load_boxes(test_host *host, const mrw_mdl_hitbox *boxes, uint32_t count)
{
    const sample_bone bones[] = {
        {.name = "root"}, {.name = "arm", .position = {10, 0, 0}, .rotation = {0, 0, 90 * DEGREE}}};
    sample_model model = {
        .bones = bones, .bone_count = 2, .hitboxes = boxes, .hitbox_count = count};
    return test_load_files(host->renderer, test_write_triangle(model));
}

static mrw_trace trace(test_host *host, mrw_pose_desc pose, mrw_vec3 origin, mrw_vec3 direction)
{
    mrw_trace hit;
    assert_ok(mrw_pose_trace_hitboxes(host->renderer, pose.model, pose_bones(host, pose), origin,
                                      direction, &hit, &test_error));
    return hit;
}

HOST_TEST(a_ray_finds_the_nearest_box_of_the_pose)
{
    /* The second spans X from 8 to 10 and Y from 0 to 6, once its bone has turned. */
    const mrw_mdl_hitbox boxes[] = {{0, 2, {-1, -1, -1}, {1, 1, 1}}, {1, 4, {0, 0, -1}, {6, 2, 1}}};
    mrw_pose_desc pose = {.model = load_boxes(host, boxes, 2)};
    const mrw_vec3 back = {-1, 0, 0};
    mrw_trace hit = trace(host, pose, (mrw_vec3){20, 0.5f, 0}, (mrw_vec3){-2, 0, 0});
    assert_int_equal(hit.hitbox, 1);
    assert_near(hit.distance, 5);
    assert_near(hit.point.x, 10);
    assert_near(hit.normal.x, 1);
    assert_int_equal(trace(host, pose, (mrw_vec3){20, -0.5f, 0}, back).hitbox, 0);
    assert_int_equal(trace(host, pose, (mrw_vec3){20, 7, 0}, back).hitbox, -1);
    assert_int_equal(trace(host, pose, (mrw_vec3){-2, 0.5f, 0}, back).hitbox, -1);
    assert_int_equal(trace(host, pose, (mrw_vec3){20, NAN, 0}, back).hitbox, -1);

    hit = trace(host, pose, (mrw_vec3){9, 3, 0}, back);
    assert_true(hit.hitbox == 1 && hit.distance == 0 && hit.normal.x == 0);

    pose.scale = 2;
    pose.mirrored = true;
    hit = trace(host, pose, (mrw_vec3){18, -20, 0}, (mrw_vec3){0, 1, 0});
    assert_near(hit.distance, 8);
    assert_near(hit.normal.y, -1);
}

HOST_TEST(a_bad_box_is_left_out_and_an_inverted_one_put_right)
{
    const mrw_mdl_hitbox boxes[] = {
        {.bone = 2}, {.bone = -1}, {.max = {INFINITY, 0, 0}}, {1, 7, {3, -1, 0}, {-3, 1, 0}}};
    mrw_model_id model = load_boxes(host, boxes, 4);
    assert_true(has_oddity(host, model, MRW_ODDITY_BAD_HITBOX));
    assert_int_equal(mrw_model_get_info(host->renderer, model)->hitbox_count, 1);
    const mrw_hitbox_info expected = {1, 7, {-3, -1, 0}, {3, 1, 0}};
    assert_memory_equal(mrw_model_get_hitbox(host->renderer, model, 0), &expected, sizeof expected);
    assert_null(mrw_model_get_hitbox(host->renderer, model, 1));
}

/* Frames 0 to 10, with a at 0, b and c at 4, d at 10, and two that lie outside. */
static const mrw_sequence_info *load_events(test_host *host, bool loops, uint32_t frame_count)
{
    const mrw_mdl_event events[] = {{10, 1, 0, "d"}, {4, 1, 0, "b"},  {11, 1, 0, "x"},
                                    {4, 1, 0, "c"},  {-1, 1, 0, "x"}, {0, 1, 0, "a"}};
    sample_sequence sequence = {
        .loops = loops, .frame_count = frame_count, .events = events, .event_count = 6};
    mrw_model_id model = load_sequences(host, &sequence, 1);
    assert_true(has_oddity(host, model, MRW_ODDITY_EVENT_OUTSIDE_SEQUENCE));
    return mrw_model_get_sequence(host->renderer, model, 0);
}

/* The letters of the events, when the time is played in equal steps. */
static const char *play(const mrw_sequence_info *sequence, double from, double to, int steps)
{
    static char letters[64];
    size_t length = 0;
    for (int step = 0; step < steps; step++) {
        const mrw_event_info *events[16];
        uint32_t count =
            mrw_sequence_events_between(sequence, from + (to - from) * step / steps,
                                        from + (to - from) * (step + 1) / steps, events, 16);
        REQUIRE(count <= 16 && length + count < sizeof letters);
        for (uint32_t i = 0; i < count; i++)
            letters[length++] = *events[i]->text;
    }
    letters[length] = 0;
    return letters;
}

HOST_TEST(any_steps_through_a_loop_pass_each_event_once_a_cycle)
{
    const mrw_sequence_info *loop = load_events(host, true, 11);
    for (int steps = 1; steps <= 60; steps++) {
        assert_string_equal(play(loop, 0, 30, steps), "abcdabcdabcd");
        assert_string_equal(play(loop, 9, 15, steps), "dabc");
        assert_string_equal(play(loop, 5, -15, steps), "cbadcbad");
        assert_string_equal(play(loop, 4, 4, steps), "");
    }
    assert_int_equal(mrw_sequence_events_between(loop, 0, 1e6, NULL, 0), 400000);
    assert_int_equal(mrw_sequence_events_between(loop, -INFINITY, INFINITY, NULL, 0), UINT32_MAX);
    assert_int_equal(mrw_sequence_events_between(loop, 0, NAN, NULL, 0), 0);
}

HOST_TEST(a_sequence_that_ends_passes_its_events_once)
{
    const mrw_sequence_info *once = load_events(host, false, 11);
    for (int steps = 1; steps <= 60; steps++) {
        assert_string_equal(play(once, 0, 10, steps), "abcd");
        assert_string_equal(play(once, -20, 40, steps), "abcd");
        assert_string_equal(play(once, 10, 0, steps), "dcba");
    }
    assert_string_equal(play(load_events(host, true, 1), 0, 50, 7), "a");
}

HOST_TEST(sequences_that_share_too_many_events_load_without_some)
{
    enum {
        COUNT = 500
    };
    static const mrw_mdl_event events[COUNT];
    static const sample_sequence sequences[COUNT] = {{.events = events, .event_count = COUNT}};
    sample_files files =
        test_write_triangle((sample_model){.sequences = sequences, .sequence_count = COUNT});
    mrw_mdl_sequence *records = test_record(&files, test_header(&files)->sequences.offset);
    for (int i = 1; i < COUNT; i++)
        records[i].events = records[0].events;
    mrw_model_id model = test_load_files(host->renderer, files);
    assert_true(has_oddity(host, model, MRW_ODDITY_SHARED_EVENTS));
    assert_int_equal(mrw_model_get_sequence(host->renderer, model, 1)->event_count, COUNT);
    assert_int_equal(mrw_model_get_sequence(host->renderer, model, COUNT - 1)->event_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_finds_the_nearest_box_of_the_pose),
        cmocka_unit_test(a_bad_box_is_left_out_and_an_inverted_one_put_right),
        cmocka_unit_test(any_steps_through_a_loop_pass_each_event_once_a_cycle),
        cmocka_unit_test(a_sequence_that_ends_passes_its_events_once),
        cmocka_unit_test(sequences_that_share_too_many_events_load_without_some),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

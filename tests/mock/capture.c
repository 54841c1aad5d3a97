/* What a draw leaves in the queue, and what that costs. */
#include "support/host.h"

#include <samples.h>

#include <string.h>

#define PARTS 3

static mrw_model_id load_parts(test_host *host, uint32_t bone_count)
{
    static const sample_bone bones[MRW_MAX_BONES];
    const sample_body_part parts[PARTS] = {test_triangle_part, test_triangle_part,
                                           test_triangle_part};
    return test_load_files(host->renderer, sample_write(&(sample_model){.name = "parts.mdl",
                                                                        .bones = bones,
                                                                        .bone_count = bone_count,
                                                                        .body_parts = parts,
                                                                        .body_part_count = PARTS}));
}

/* How often a word was streamed since the last reset. */
static size_t times_streamed(const test_host *host, float value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    size_t times = 0;
    for (size_t n = 0; n < host->totals->calls[MRW_COMMAND_STREAM_BUFFER]; n++) {
        const mrw_mock_record *record = test_host_record(host, MRW_COMMAND_STREAM_BUFFER, n);
        for (size_t i = 0; i < record->size / sizeof word; i++)
            times += ((const uint32_t *)record->data)[i] == word;
    }
    return times;
}

static void draw_part(test_host *host, uint32_t part, mrw_layer layer)
{
    assert_ok(mrw_draw_part(host->renderer, part, 0, layer, &test_error));
}

HOST_TEST(each_draw_has_its_own_copy_of_the_bones)
{
    mrw_transform bone = {.rows[0][3] = 1001};
    mrw_draw_desc draw = {.model = load_parts(host, 1), .bones = &bone};
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    bone.rows[0][3] = 1002;
    test_host_end(host);
    assert_int_equal(times_streamed(host, 1001), 2);
    assert_int_equal(times_streamed(host, 1002), 0);
}

HOST_TEST(body_parts_and_the_shell_share_one_pose)
{
    mrw_transform bone = {.rows[0][3] = 1001};
    mrw_draw_desc draw = {.model = load_parts(host, 1), .bones = &bone, .glow_shell = true};
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    bone.rows[0][3] = 1002;
    assert_ok(mrw_begin_parts(host->renderer, &draw, &test_error));
    bone.rows[0][3] = 1003;
    for (uint32_t i = 0; i < 2 * PARTS; i++)
        draw_part(host, i % PARTS, i / PARTS);
    test_host_end(host);
    assert_int_equal(host->stats->packets, 2 + 2 * PARTS);
    assert_int_equal(times_streamed(host, 1001), 1);
    assert_int_equal(times_streamed(host, 1002), 1);
}

HOST_TEST(a_pose_outlasts_a_barrier_between_parts)
{
    mrw_transform bone = {.rows[0][3] = 1001};
    test_host_begin(host);
    assert_ok(mrw_begin_parts(host->renderer,
                              &(mrw_draw_desc){.model = load_parts(host, 1), .bones = &bone},
                              &test_error));
    bone.rows[0][3] = 1002;
    draw_part(host, 0, MRW_LAYER_SURFACE);
    mrw_barrier(host->renderer);
    draw_part(host, 1, MRW_LAYER_SURFACE);
    test_host_end(host);
    assert_int_equal(times_streamed(host, 1001), 2);
}

HOST_TEST(uploads_are_sized_by_the_bones_captured)
{
    assert_ok(mrw_set_schedule(host->renderer, MRW_SCHEDULE_PER_PACKET, &test_error));
    for (uint32_t bones = 1; bones <= MRW_MAX_BONES; bones += MRW_MAX_BONES - 1) {
        test_host_frame(host, load_parts(host, bones));
        assert_int_equal(test_host_record(host, MRW_COMMAND_STREAM_BUFFER, 0)->size, bones * 48);
    }
}

HOST_TEST(a_draw_after_an_elaborate_one_uploads_what_it_did_before)
{
    mrw_model_id model = load_parts(host, 2);
    test_host_frame(host, model);
    const mrw_mock_record *record = test_host_record(host, MRW_COMMAND_STREAM_BUFFER, 0);
    char before[1024];
    size_t size = record->size;
    REQUIRE(size <= sizeof before);
    memcpy(before, record->data, size);

    mrw_entity_light flash = {.radius = 50, .color = {255, 192, 64}};
    mrw_draw_desc elaborate = {.model = model,
                               .entity_lights = &flash,
                               .entity_light_count = 1,
                               .render_mode = MRW_RENDER_ADDITIVE,
                               .render_amount = 90,
                               .render_color = {9, 9, 9},
                               .glow_shell = true};
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &elaborate, &test_error));
    test_host_end(host);

    test_host_frame(host, model);
    record = test_host_record(host, MRW_COMMAND_STREAM_BUFFER, 0);
    assert_int_equal(record->size, size);
    assert_memory_equal(record->data, before, size);
}

static void draw_squad(test_host *host, const mrw_model_id models[8])
{
    test_host_reset(host);
    test_host_begin(host);
    for (uint32_t i = 0; i < 512; i++) {
        mrw_draw_desc draw = {.model = models[i % 8],
                              .team_colors = {(uint8_t)(i % 3 * 80), 10},
                              .glow_shell = i == 100};
        assert_ok(i % 5 ? mrw_draw(host->renderer, &draw, &test_error)
                        : mrw_begin_parts(host->renderer, &draw, &test_error) &&
                              mrw_draw_part(host->renderer, 0, 0, MRW_LAYER_SURFACE, &test_error));
    }
    test_host_end(host);
}

HOST_TEST(a_warm_frame_allocates_and_creates_nothing)
{
    mrw_model_id models[8];
    for (uint32_t i = 0; i < 8; i++)
        models[i] = test_load_files(host->renderer, i % 2 ? sample_player(i) : sample_prop(i));
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        assert_ok(mrw_set_schedule(host->renderer, schedule, &test_error));
        draw_squad(host, models);
        size_t allocations = host->memory.allocations;
        draw_squad(host, models);
        assert_int_equal(host->memory.allocations, allocations);
        for (mrw_command command = 0; command < MRW_COMMAND_SAVE_STATE; command++)
            assert_int_equal(host->totals->calls[command], 0);
    }
}

TEST(the_queue_keeps_to_its_budget_and_drops_nothing)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){.queue_budget = 1000});
    mrw_model_id small = test_host_model(&host, "small.mdl", "oo");
    mrw_model_id large =
        test_host_model(&host, "large.mdl", "oooooooooooooooooooooooooooooooooooooooo");
    test_host_frame(&host, large);
    test_host_frame(&host, small);
    size_t live_bytes = host.memory.live_bytes;

    test_host_reset(&host);
    test_host_begin(&host);
    for (int i = 0; i < 1000; i++)
        test_host_draw(&host, i == 500 ? large : small);
    test_host_end(&host);
    assert_int_equal(host.totals->triangles, 999 * 2 + 40);
    assert_int_equal(host.stats->batch_ends[MRW_END_QUEUE_FULL], host.stats->runs - 1);
    assert_true(host.stats->runs > 100);
    assert_in_range(host.memory.live_bytes, 0, live_bytes + 1000);
    test_host_close(&host);
}

HOST_TEST(a_refused_part_follows_the_earlier_ones_and_takes_the_rest)
{
    mrw_draw_desc draw = {.model = load_parts(host, 1)};
    test_host_begin(host);
    assert_ok(mrw_begin_parts(host->renderer, &draw, &test_error));
    draw_part(host, 0, MRW_LAYER_SURFACE);
    assert_int_equal(host->totals->triangles, 0);
    assert_fails(mrw_draw_part(host->renderer, 1, 7, MRW_LAYER_SURFACE, &test_error),
                 MRW_ERROR_MISUSE, "submodel 7");
    assert_int_equal(host->totals->triangles, 1);
    assert_fails(mrw_draw_part(host->renderer, 2, 0, MRW_LAYER_SURFACE, &test_error),
                 MRW_ERROR_CANCELLED, "host");

    assert_ok(mrw_begin_parts(host->renderer, &draw, &test_error));
    draw_part(host, 2, MRW_LAYER_SURFACE);
    test_host_end(host);
    assert_int_equal(host->totals->triangles, 2);
}

HOST_TEST(a_draw_whose_shell_fails_leaves_no_surface)
{
    mrw_model_id model = load_parts(host, 1);
    test_host_frame(host, model);
    test_host_reset(host);
    test_host_begin(host);
    test_host_draw(host, model);
    mrw_mock_fail_creation(host->mock, 0);
    assert_false(
        mrw_draw(host->renderer, &(mrw_draw_desc){.model = model, .glow_shell = true}, NULL));
    assert_int_equal(host->totals->triangles, PARTS);
    test_host_end(host);
    assert_int_equal(host->totals->triangles, PARTS);
}

HOST_TEST(a_fully_transparent_draw_costs_nothing)
{
    mrw_draw_desc draw = {.model = load_parts(host, 1), .render_mode = MRW_RENDER_TEXTURE};
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    test_host_end(host);
    assert_int_equal(host->totals->commands, 0);
}

/* A run keeps its last entity, whose next part may have an effect. The first frame makes room for
 * that one. */
HOST_TEST(a_draw_with_an_entity_keeps_nothing_more_than_one_without)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "om")};
    size_t allocations = 0;
    for (uint32_t frame = 0; frame < 2; frame++) {
        allocations = host->memory.allocations;
        test_host_begin(host);
        for (uint32_t i = 1; i <= 500; i++) {
            draw.entity = frame == 1 || i == 500 ? i : 0;
            assert_ok(mrw_draw(host->renderer, &draw, &test_error));
        }
        test_host_end(host);
    }
    assert_int_equal(host->memory.allocations, allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_draw_has_its_own_copy_of_the_bones),
        cmocka_unit_test(body_parts_and_the_shell_share_one_pose),
        cmocka_unit_test(a_pose_outlasts_a_barrier_between_parts),
        cmocka_unit_test(uploads_are_sized_by_the_bones_captured),
        cmocka_unit_test(a_draw_after_an_elaborate_one_uploads_what_it_did_before),
        cmocka_unit_test(a_warm_frame_allocates_and_creates_nothing),
        cmocka_unit_test(the_queue_keeps_to_its_budget_and_drops_nothing),
        cmocka_unit_test(a_refused_part_follows_the_earlier_ones_and_takes_the_rest),
        cmocka_unit_test(a_draw_whose_shell_fails_leaves_no_surface),
        cmocka_unit_test(a_fully_transparent_draw_costs_nothing),
        cmocka_unit_test(a_draw_with_an_entity_keeps_nothing_more_than_one_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

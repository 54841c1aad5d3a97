/* What effects cost, and how long their targets live, on the mock's screen of 640x480. */
#include "effect.h"
#include "support/host.h"

#include <math.h>

#define MASK_BUDGET (512 * 1024)
#define MASKED_TEXTURE 1

typedef struct actor {
    mrw_model_id model;
    mrw_material_id material;
} actor;

static actor make_actor(test_host *host, effect wanted)
{
    wanted.fill_color[3] = 1;
    return (actor){test_host_model(host, "a.mdl", "m"), effect_material(host->renderer, wanted)};
}

static mrw_view_id begin_view(test_host *host)
{
    mrw_view_id view = mrw_begin_view(host->renderer, NULL, &test_error);
    assert_ok(view.serial);
    return view;
}

/* The camera is 100 units from the origin, so a size of 1 is a few pixels. */
static bool draw_entities(test_host *host, actor drawn, uint32_t count, float size, float x)
{
    mrw_pass_desc pass = {.camera =
                              mrw_camera_perspective(&(mrw_camera_desc){.origin = {-100, 0, 0}})};
    const mrw_material_id materials[4] = {[MASKED_TEXTURE] = drawn.material};
    bool complete = mrw_begin_pass(host->renderer, &pass, &test_error);
    for (uint32_t i = 0; complete && i < count; i++) {
        float scale = size * (1 + (float)i / 50);
        mrw_transform bone = {{{1, scale, 0, x}, {0, scale, 0, 0}, {0, 0, scale, -scale}}};
        mrw_draw_desc draw = {
            .model = drawn.model, .bones = &bone, .entity = i + 1, .materials = materials};
        complete = mrw_draw(host->renderer, &draw, &test_error);
    }
    return mrw_end_pass(host->renderer, complete ? &test_error : NULL) && complete;
}

static void frame(test_host *host, actor drawn, uint32_t count, float size)
{
    test_host_reset(host);
    assert_ok(draw_entities(host, drawn, count, size, 0));
    test_host_require_true_stats(host);
}

static uint64_t calls(const test_host *host, mrw_command command)
{
    return host->totals->calls[command];
}

HOST_TEST(a_frame_with_no_effect_pays_nothing_for_them)
{
    actor drawn = make_actor(host, (effect){.glow_radius = 64, .glow_strength = 4});
    for (int i = 0; i < 2; i++) {
        frame(host, drawn, 20, 1);
        assert_int_equal(calls(host, MRW_COMMAND_CREATE_FRAMEBUFFER), 0);
    }
    mrw_mock_totals alone = *host->totals;
    assert_int_equal(alone.draw_calls, 1);
    assert_int_equal(alone.calls[MRW_COMMAND_COPY_PIXELS], 0);
    assert_int_equal(alone.calls[MRW_COMMAND_DESCRIBE_SCREEN], 0);

    /* Nor in a view, nor after a frame that had some. */
    frame(host, (actor){drawn.model, effect_material(host->renderer, OUTLINE(2))}, 1, 1);
    test_host_reset(host);
    mrw_view_id view = begin_view(host);
    assert_ok(draw_entities(host, drawn, 20, 1, 0));
    mrw_secure_views(host->renderer);
    assert_ok(mrw_end_view(host->renderer, view, &test_error));
    assert_memory_equal(host->totals->calls, alone.calls, sizeof alone.calls);
}

HOST_TEST(depth_is_copied_once_a_view_and_only_if_it_matters)
{
    actor drawn = make_actor(host, (effect){.fill = 1});
    frame(host, drawn, 20, 1);
    assert_int_equal(host->stats->silhouettes, 20);
    assert_int_equal(calls(host, MRW_COMMAND_COPY_PIXELS), 1);
    frame(host, (actor){drawn.model, effect_material(host->renderer, OUTLINE(2))}, 20, 1);
    assert_int_equal(calls(host, MRW_COMMAND_COPY_PIXELS), 0);
}

HOST_TEST(a_warm_frame_allocates_creates_and_waits_for_nothing)
{
    actor drawn = make_actor(host, (effect){.width = 2, .fill = 1});
    frame(host, drawn, 32, 5);
    size_t allocations = host->memory.allocations;
    frame(host, drawn, 32, 5);
    assert_int_equal(host->memory.allocations, allocations);
    assert_int_equal(calls(host, MRW_COMMAND_CREATE_TEXTURE), 0);
    assert_int_equal(calls(host, MRW_COMMAND_READ_PIXEL), 0);
    assert_int_equal(host->stats->draw_calls, host->totals->draw_calls);
    assert_int_equal(host->stats->bytes_uploaded, host->totals->bytes_uploaded);
}

HOST_TEST(work_is_limited_to_the_projected_bounds_where_there_are_any)
{
    const struct {
        float size, x;
        uint64_t least, most;
    } cases[] = {{1, -200, 0, 0},
                 {1, 0, 1, 64 * 64},
                 {20, -105, 640 * 480, MASK_BUDGET},
                 {NAN, 0, 0, 0} /* it is not drawn at all */};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mrw_disconnect(host->renderer);
        assert_ok(draw_entities(host, make_actor(host, OUTLINE(2)), 1, cases[i].size, cases[i].x));
        assert_in_range(mrw_get_retained_mask_pixels(host->renderer), cases[i].least,
                        cases[i].most);
    }
}

TEST(the_mask_budget_holds_after_200_outlined_entities)
{
    const uint32_t budgets[] = {0, 20000};
    for (size_t i = 0; i < 2 * COUNT_OF(budgets); i++) {
        test_host host;
        uint32_t budget = budgets[i / 2];
        /* The immediate schedule needs all 200 masks at once. */
        mrw_schedule schedule = i % 2 ? MRW_SCHEDULE_IMMEDIATE : MRW_SCHEDULE_MERGED;
        test_host_open(&host, (mrw_mock_desc){0},
                       (mrw_renderer_desc){.schedule = schedule, .mask_budget = budget});
        actor drawn = make_actor(&host, OUTLINE(2));
        frame(&host, drawn, 1, 6);
        uint64_t bytes_of_one = host.totals->live_bytes;
        frame(&host, drawn, 200, 6);
        assert_int_equal(host.stats->silhouettes, 200);
        assert_int_equal(host.stats->early_masks, i % 2 ? 200 : 0);
        assert_in_range(mrw_get_retained_mask_pixels(host.renderer), 1,
                        budget ? budget : MASK_BUDGET);
        assert_true(host.totals->live_bytes - bytes_of_one < 16 * MASK_BUDGET);
        test_host_close(&host);
    }
}

HOST_TEST(depth_is_kept_only_for_the_same_format_and_samples)
{
    /* Samples, bits, and the new targets: the copy of the depth, and the mask. */
    const uint32_t screens[][3] = {{0, 24, 0}, {0, 16, 2}, {0, 16, 0}, {4, 16, 2}, {4, 16, 0}};
    actor drawn = make_actor(host, (effect){.fill = 1});
    frame(host, drawn, 1, 1);
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        mrw_mock_set_screen(host->mock, screens[i][0], screens[i][1]);
        frame(host, drawn, 1, 1);
        assert_int_equal(calls(host, MRW_COMMAND_CREATE_FRAMEBUFFER), screens[i][2]);
    }
}

HOST_TEST(a_resource_change_makes_masks_in_every_open_view_and_composites_none)
{
    actor drawn = make_actor(host, OUTLINE(2));
    mrw_view_id outer = begin_view(host);
    assert_ok(draw_entities(host, drawn, 2, 1, 0));
    mrw_view_id inner = begin_view(host);
    assert_ok(draw_entities(host, drawn, 3, 1, 0));
    assert_int_equal(host->stats->early_masks, 0);

    mrw_model_unload(host->renderer, drawn.model);
    assert_int_equal(host->stats->early_masks, 5);
    assert_int_equal(host->stats->silhouettes, 0);
    assert_fails(mrw_end_view(host->renderer, outer, &test_error), MRW_ERROR_MISUSE, "inside");
    assert_ok(mrw_end_view(host->renderer, inner, &test_error));
    assert_int_equal(host->stats->silhouettes, 3);
    assert_ok(mrw_end_view(host->renderer, outer, &test_error));
    assert_int_equal(host->stats->silhouettes, 5);
}

HOST_TEST(a_view_goes_on_after_compositing_and_draws_no_effect_twice)
{
    actor drawn = make_actor(host, OUTLINE(2));
    mrw_view_id view = begin_view(host);
    assert_ok(draw_entities(host, drawn, 2, 1, 0));
    assert_ok(mrw_composite_view(host->renderer, view, &test_error));
    assert_int_equal(host->stats->silhouettes, 2);
    assert_ok(draw_entities(host, drawn, 1, 1, 0));
    assert_ok(mrw_end_view(host->renderer, view, &test_error));
    assert_int_equal(host->stats->silhouettes, 3);
}

HOST_TEST(a_cancelled_view_draws_nothing_and_its_id_stays_dead)
{
    mrw_view_id cancelled = begin_view(host);
    assert_ok(draw_entities(host, make_actor(host, OUTLINE(2)), 2, 1, 0));
    begin_view(host);
    test_host_reset(host);
    mrw_cancel_view(host->renderer, cancelled);
    mrw_view_id next = begin_view(host);
    assert_fails(mrw_end_view(host->renderer, cancelled, &test_error), MRW_ERROR_STALE_ID, "ended");
    assert_ok(mrw_end_view(host->renderer, next, &test_error));
    assert_int_equal(host->totals->commands, 0);

    for (int i = 0; i < MRW_MAX_NESTED_VIEWS; i++)
        begin_view(host);
    assert_fails(mrw_begin_view(host->renderer, NULL, &test_error).serial, MRW_ERROR_LIMIT, "open");
}

HOST_TEST(a_lost_context_ends_the_view_with_no_gl_call)
{
    actor drawn = make_actor(host, (effect){.width = 2, .fill = 1});
    frame(host, drawn, 2, 1);
    mrw_view_id view = begin_view(host);
    assert_ok(draw_entities(host, drawn, 2, 1, 0));
    mrw_secure_views(host->renderer);
    assert_ok(draw_entities(host, drawn, 3, 1, 0));
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
    assert_fails(mrw_end_view(host->renderer, view, &test_error), MRW_ERROR_STALE_ID, "context");

    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
    frame(host, drawn, 2, 1);
    assert_int_equal(host->stats->silhouettes, 2);
}

HOST_TEST(a_failure_costs_only_that_frame_its_effect)
{
    actor drawn = make_actor(host, (effect){.width = 2, .fill = 1});
    frame(host, (actor){drawn.model, effect_material(host->renderer, (effect){0})}, 2, 1);
    test_host_reset(host);
    host->memory.failing_allocation = host->memory.allocations + 1;
    assert_fails(draw_entities(host, drawn, 2, 1, 0), MRW_ERROR_OUT_OF_MEMORY,
                 "effect was left out");
    assert_int_equal(host->stats->packets, 2);
    frame(host, drawn, 2, 1);
    assert_int_equal(host->stats->silhouettes, 2);
}

HOST_TEST(every_program_outlasts_a_disconnect_and_none_a_reload)
{
    assert_ok(mrw_compile_programs(host->renderer, &test_error));
    const uint64_t programs = calls(host, MRW_COMMAND_CREATE_PROGRAM);
    mrw_disconnect(host->renderer);
    assert_int_equal(host->totals->live_objects, programs);
    mrw_reload_programs(host->renderer);
    assert_int_equal(host->totals->live_objects, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_with_no_effect_pays_nothing_for_them),
        cmocka_unit_test(depth_is_copied_once_a_view_and_only_if_it_matters),
        cmocka_unit_test(a_warm_frame_allocates_creates_and_waits_for_nothing),
        cmocka_unit_test(work_is_limited_to_the_projected_bounds_where_there_are_any),
        cmocka_unit_test(the_mask_budget_holds_after_200_outlined_entities),
        cmocka_unit_test(depth_is_kept_only_for_the_same_format_and_samples),
        cmocka_unit_test(a_resource_change_makes_masks_in_every_open_view_and_composites_none),
        cmocka_unit_test(a_view_goes_on_after_compositing_and_draws_no_effect_twice),
        cmocka_unit_test(a_cancelled_view_draws_nothing_and_its_id_stays_dead),
        cmocka_unit_test(a_lost_context_ends_the_view_with_no_gl_call),
        cmocka_unit_test(a_failure_costs_only_that_frame_its_effect),
        cmocka_unit_test(every_program_outlasts_a_disconnect_and_none_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

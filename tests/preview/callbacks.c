/* Whatever a file callback does to a preview, at whichever file, the call ends cleanly. Closing the
 * host checks for leaks, stray GL calls and state that was not restored. */
#include "fixtures.h"

#include <marrow/views.h>

static struct {
    mrw_preview *preview;
    void (*act)(test_host *host);
    unsigned opens_to_wait;
    bool acted;
} plan;

static void count_down(test_host *host)
{
    plan.acted = plan.opens_to_wait-- == 0;
    if (plan.acted)
        plan.act(host);
    else
        host->on_open = count_down;
}

static void arm(test_host *host, void (*act)(test_host *), unsigned opens_to_wait)
{
    plan.act = act;
    plan.opens_to_wait = opens_to_wait;
    plan.acted = false;
    host->on_open = count_down;
}

static void open_room(test_host *host)
{
    fixture_serve_room(host);
    fixture_serve_text(host, "a.mat",
                       "{\"version\": 1, \"materials\": {\"skin.bmp\": {\"program\": \"studio\", "
                       "\"params\": {\"uOutlineWidth\": 2}}}}");
    plan.preview = fixture_open(host);
}

static void cancel(test_host *host)
{
    (void)host;
    mrw_preview_cancel(plan.preview);
}

static void close_preview(test_host *host)
{
    (void)host;
    mrw_preview_destroy(plan.preview);
    plan.preview = NULL;
}

static void change_map(test_host *host)
{
    mrw_change_map(host->renderer);
}

static void disconnect(test_host *host)
{
    mrw_disconnect(host->renderer);
}

static void lose_context(test_host *host)
{
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
}

static void replace_context(test_host *host)
{
    lose_context(host);
    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
}

static void shut_down(test_host *host)
{
    mrw_shutdown(host->renderer);
}

static void (*const endings[])(test_host *) = {
    cancel, close_preview, change_map, disconnect, lose_context, replace_context, shut_down};

static bool is_cancelled(mrw_preview_status status)
{
    REQUIRE(status == MRW_PREVIEW_READY || status == MRW_PREVIEW_CANCELLED);
    return status == MRW_PREVIEW_CANCELLED;
}

static bool draw(void)
{
    return !is_cancelled(mrw_preview_draw(plan.preview, &fixture_full_scene, &test_error));
}

static bool load(void)
{
    return !is_cancelled(mrw_preview_load(plan.preview, "b.mdl", NULL, &test_error));
}

static bool thumbnail(void)
{
    return !is_cancelled(
        mrw_preview_thumbnail(plan.preview, "b.mdl", &fixture_full_scene, &test_error));
}

static bool set_backdrop(void)
{
    return mrw_preview_set_backdrop(plan.preview, &fixture_room, &test_error);
}

/* Returns whether the call opened that many files. */
static bool interrupt(bool (*call)(void), void (*ending)(test_host *), unsigned file)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.max_texture_size = 128}, (mrw_renderer_desc){0});
    open_room(&host);
    mrw_preview_scene empty = {.viewport = {0, 0, 8, 8}, .to_texture = true, .obstacle = true};
    assert_ready(mrw_preview_draw(plan.preview, &empty, &test_error));
    test_host_reset(&host);
    arm(&host, ending, file);
    bool finished = call();
    assert_int_equal(finished, !plan.acted);
    if (!finished) {
        assert_int_equal(test_error.code, MRW_ERROR_CANCELLED);
        assert_int_equal(host.totals->calls[MRW_COMMAND_SAVE_STATE], 0);
        if (plan.preview && ending != lose_context && ending != shut_down)
            assert_ok(call());
    }
    mrw_preview_destroy(plan.preview);
    test_host_close(&host);
    return !finished;
}

static void interrupt_at_each_file(bool (*call)(void), unsigned file_count)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        unsigned file = 0;
        while (interrupt(call, endings[i], file))
            file++;
        assert_int_equal(file, file_count);
    }
}

TEST(a_draw_that_is_ended_at_any_file_draws_nothing)
{
    /* Two models, a companion, and for each model a document and four replacement skins' files. */
    interrupt_at_each_file(draw, 13);
}

TEST(so_can_every_other_call_that_reads_be_ended)
{
    interrupt_at_each_file(load, 2);
    interrupt_at_each_file(thumbnail, 2);
    interrupt_at_each_file(set_backdrop, 2);
}

HOST_TEST(a_cancelled_load_is_neither_kept_nor_counted)
{
    open_room(host);
    arm(host, cancel, 0);
    assert_false(load());
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 0);
    size_t opens = host->opens;
    assert_true(load());
    assert_int_equal(host->opens, opens + 2);
    mrw_preview_destroy(plan.preview);
}

/* Makes the document be read again, once the picture is under way. */
static void defer_document(test_host *host)
{
    mrw_reload_materials(host->renderer, "a.mat");
}

static void (*late_ending)(test_host *host);

static void defer_then_end(test_host *host)
{
    defer_document(host);
    arm(host, late_ending, 0);
}

TEST(a_draw_that_is_ended_within_its_pass_stops_there)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){.max_texture_size = 128}, (mrw_renderer_desc){0});
        open_room(&host);
        late_ending = endings[i];
        arm(&host, defer_then_end, 12);
        assert_false(draw());
        assert_int_equal(host.totals->triangles, 2); /* the obstacle's */
        assert_int_equal(host.stats->silhouettes, 0);
        if (plan.preview && late_ending != lose_context && late_ending != shut_down) {
            assert_ok(draw());
            assert_int_equal(host.stats->silhouettes, 1);
        }
        mrw_preview_destroy(plan.preview);
        test_host_close(&host);
    }
}

HOST_TEST(cancelling_leaves_an_enclosing_view_open)
{
    open_room(host);
    mrw_view_id outer = mrw_begin_view(host->renderer, NULL, &test_error);
    late_ending = cancel;
    arm(host, defer_then_end, 4);
    assert_false(draw());
    assert_ok(mrw_end_view(host->renderer, outer, &test_error));
    mrw_preview_destroy(plan.preview);
}

static void reload_programs(test_host *host)
{
    mrw_reload_programs(host->renderer);
}

HOST_TEST(programs_may_be_reloaded_between_the_obstacles_two_draws)
{
    open_room(host);
    late_ending = reload_programs;
    arm(host, defer_then_end, 12);
    assert_true(draw());
    assert_true(plan.acted && plan.act == reload_programs);
    mrw_preview_destroy(plan.preview);
}

static void leave_context(test_host *host)
{
    mrw_mock_set_current(host->mock, false);
}

HOST_TEST(a_context_that_leaves_unannounced_gets_no_call)
{
    open_room(host);
    late_ending = leave_context;
    for (int late = 0; late < 2; late++) {
        mrw_change_map(host->renderer);
        arm(host, late ? defer_then_end : leave_context, 4);
        assert_status(mrw_preview_draw(plan.preview, &fixture_full_scene, &test_error),
                      MRW_PREVIEW_UNAVAILABLE, MRW_ERROR_NO_CONTEXT, "not current");
        mrw_mock_set_current(host->mock, true);
    }
    mrw_preview_destroy(plan.preview);
}

static void unload_first_model(test_host *host)
{
    mrw_model_unload_file(host->renderer, "a.mdl");
}

HOST_TEST(a_model_that_a_callback_unloads_fails_alone)
{
    open_room(host);
    arm(host, unload_first_model, 2);
    assert_status(mrw_preview_draw(plan.preview, &fixture_full_scene, &test_error),
                  MRW_PREVIEW_MODEL_FAILED, MRW_ERROR_STALE_ID, "unloaded");
    assert_true(draw());
    mrw_preview_destroy(plan.preview);
}

static void reenter(test_host *host)
{
    assert_status(mrw_preview_load(plan.preview, "a.mdl", NULL, &test_error),
                  MRW_PREVIEW_UNAVAILABLE, MRW_ERROR_MISUSE, "only cancel or close");
    mrw_preview *other = fixture_open(host);
    assert_ready(fixture_draw(host, other, "b.mdl"));
    mrw_preview_destroy(other);
}

HOST_TEST(a_callback_may_use_another_preview_but_not_the_same)
{
    open_room(host);
    arm(host, reenter, 0);
    assert_true(load());
    assert_true(plan.acted);
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 2);
    mrw_preview_destroy(plan.preview);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_that_is_ended_at_any_file_draws_nothing),
        cmocka_unit_test(so_can_every_other_call_that_reads_be_ended),
        cmocka_unit_test(a_cancelled_load_is_neither_kept_nor_counted),
        cmocka_unit_test(a_draw_that_is_ended_within_its_pass_stops_there),
        cmocka_unit_test(cancelling_leaves_an_enclosing_view_open),
        cmocka_unit_test(programs_may_be_reloaded_between_the_obstacles_two_draws),
        cmocka_unit_test(a_context_that_leaves_unannounced_gets_no_call),
        cmocka_unit_test(a_model_that_a_callback_unloads_fails_alone),
        cmocka_unit_test(a_callback_may_use_another_preview_but_not_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What mrw_set_timing measures, on the mock, whose GPU takes a microsecond for each draw call. */
#include "support/host.h"

static void draw_runs(test_host *host, mrw_model_id model, int runs)
{
    test_host_begin(host);
    for (int i = 0; i < runs; i++) {
        test_host_draw(host, model);
        mrw_barrier(host->renderer);
    }
    test_host_end(host);
}

static uint64_t query_commands(const test_host *host)
{
    const uint64_t *calls = host->totals->calls;
    return calls[MRW_COMMAND_CREATE_QUERY] + calls[MRW_COMMAND_MARK_TIME] +
           calls[MRW_COMMAND_READ_TIME];
}

HOST_TEST(it_is_off_at_first_and_then_costs_nothing)
{
    draw_runs(host, test_host_model(host, "a.mdl", "o"), 2);
    draw_runs(host, (mrw_model_id){0}, 0);
    assert_int_equal(host->stats->capture_ns + host->stats->submit_ns + host->stats->gpu_runs, 0);
    assert_int_equal(query_commands(host), 0);
}

HOST_TEST(cpu_times_are_counted_at_once_and_gpu_time_when_a_later_pass_begins)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "oa");
    mrw_set_timing(host->renderer, true);
    uint64_t start = mrw_clock_ns();
    draw_runs(host, model, 3);
    uint64_t elapsed = mrw_clock_ns() - start;
    assert_true(host->stats->capture_ns > 0 && host->stats->submit_ns > 0);
    assert_true(host->stats->capture_ns + host->stats->submit_ns <= elapsed);
    assert_int_equal(host->totals->calls[MRW_COMMAND_MARK_TIME], 2 * 3);
    assert_int_equal(host->stats->gpu_runs + host->totals->calls[MRW_COMMAND_READ_TIME], 0);

    draw_runs(host, model, 0);
    assert_int_equal(host->stats->gpu_runs, 3);
    assert_int_equal(host->stats->gpu_ns, 6 * 1000);
}

HOST_TEST(queries_are_reused_and_runs_past_the_limit_go_untimed)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    mrw_set_timing(host->renderer, true);
    draw_runs(host, model, 300);
    test_host_reset(host);
    draw_runs(host, model, 300);
    assert_int_equal(host->stats->gpu_runs, 256);
    assert_int_equal(host->stats->gpu_ns, 256 * 1000);
    assert_int_equal(host->totals->calls[MRW_COMMAND_CREATE_QUERY], 0);
}

HOST_TEST(turning_it_off_frees_the_queries_and_drops_pending_results)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    draw_runs(host, model, 1);
    uint64_t objects = host->totals->live_objects;
    mrw_set_timing(host->renderer, true);
    draw_runs(host, model, 4);
    mrw_set_timing(host->renderer, false);
    assert_int_equal(host->totals->live_objects, objects);
    mrw_set_timing(host->renderer, true);
    draw_runs(host, model, 0);
    assert_int_equal(host->stats->gpu_runs, 0);
}

HOST_TEST(a_query_that_cannot_be_made_loses_no_draw)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_frame(host, model);
    for (uint32_t successes = 0; successes < 2; successes++) {
        mrw_set_timing(host->renderer, true);
        mrw_mock_fail_creation(host->mock, successes);
        test_host_frame(host, model);
        assert_int_equal(host->totals->draw_calls, 1);
        mrw_set_timing(host->renderer, false);
    }
}

HOST_TEST(queries_of_a_lost_context_are_never_read)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    mrw_set_timing(host->renderer, true);
    draw_runs(host, model, 5);
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
    draw_runs(host, model, 1);
    draw_runs(host, model, 0);
    assert_int_equal(host->stats->gpu_runs, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_off_at_first_and_then_costs_nothing),
        cmocka_unit_test(cpu_times_are_counted_at_once_and_gpu_time_when_a_later_pass_begins),
        cmocka_unit_test(queries_are_reused_and_runs_past_the_limit_go_untimed),
        cmocka_unit_test(turning_it_off_frees_the_queries_and_drops_pending_results),
        cmocka_unit_test(a_query_that_cannot_be_made_loses_no_draw),
        cmocka_unit_test(queries_of_a_lost_context_are_never_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

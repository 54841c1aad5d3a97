/* What debug drawing holds, and how it fails. */
#include "support/host.h"

static const mrw_transform bone = {{{1}, {0, 1}, {0, 0, 1}}};

static bool show_all(test_host *host, mrw_model_id model)
{
    mrw_debug_draw_desc desc = {.model = model, .bones = &bone, .show = UINT32_MAX};
    return mrw_debug_draw(host->renderer, &desc, &test_error);
}

HOST_TEST(it_comes_after_the_queue_and_a_second_call_allocates_nothing)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_begin(host);
    test_host_draw(host, model);
    assert_ok(show_all(host, model));
    assert_int_equal(host->totals->draw_calls, 2);
    test_host_require_true_stats(host);
    size_t allocations = host->memory.allocations;
    uint64_t objects = host->totals->live_objects;
    assert_ok(show_all(host, model));
    assert_true(host->memory.allocations == allocations && host->totals->live_objects == objects);
    test_host_end(host);
}

HOST_TEST(it_goes_on_after_a_disconnect_or_a_lack_of_memory)
{
    for (int round = 0; round < 2; round++) {
        mrw_model_id model = test_host_model(host, "a.mdl", "o");
        test_host_begin(host);
        host->memory.failing_allocation = host->memory.allocations + 1;
        assert_fails(show_all(host, model), MRW_ERROR_OUT_OF_MEMORY, "memory");
        assert_ok(show_all(host, model));
        test_host_end(host);
        mrw_disconnect(host->renderer);
    }
}

HOST_TEST(misuse_is_named)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    assert_fails(show_all(host, model), MRW_ERROR_MISUSE, "no pass is open");
    test_host_begin(host);
    assert_fails(show_all(host, (mrw_model_id){0}), MRW_ERROR_STALE_ID, "");
    assert_fails(
        mrw_debug_draw(host->renderer, &(mrw_debug_draw_desc){.model = model}, &test_error),
        MRW_ERROR_MISUSE, "give the bones");
    test_host_end(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_after_the_queue_and_a_second_call_allocates_nothing),
        cmocka_unit_test(it_goes_on_after_a_disconnect_or_a_lack_of_memory),
        cmocka_unit_test(misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

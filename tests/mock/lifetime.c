/* Models coming and going, and the phases of a renderer's life. */
#include "support/host.h"

static bool is_loaded(const test_host *host, mrw_model_id model)
{
    return mrw_model_get_info(host->renderer, model) != NULL;
}

static uint64_t creations(const test_host *host)
{
    uint64_t count = 0;
    for (mrw_command command = 0; command <= MRW_COMMAND_CREATE_PROGRAM; command++)
        count += host->totals->calls[command];
    return count;
}

static mrw_model_id serve_and_load(test_host *host, const char *letters)
{
    test_host_serve(host, test_write_meshes("a.mdl", letters));
    return mrw_model_load(host->renderer, "a.mdl", &test_error);
}

/* Leaves one triangle in the queue of an open pass. */
static mrw_model_id queue_triangle(test_host *host)
{
    mrw_model_id model = serve_and_load(host, "o");
    test_host_begin(host);
    test_host_draw(host, model);
    test_host_reset(host);
    return model;
}

HOST_TEST(geometry_is_uploaded_on_the_first_draw_only)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    assert_int_equal(host->totals->commands, 0);
    test_host_frame(host, model);
    assert_true(host->totals->calls[MRW_COMMAND_WRITE_BUFFER] > 0);
    test_host_frame(host, model);
    assert_int_equal(host->totals->calls[MRW_COMMAND_WRITE_BUFFER], 0);
}

HOST_TEST(the_same_name_and_bytes_are_one_model_until_the_map_changes)
{
    mrw_model_id first = test_host_model(host, "a.mdl", "o");
    mrw_model_id again = test_host_model(host, "a.mdl", "o");
    assert_memory_equal(&first, &again, sizeof first);
    mrw_change_map(host->renderer);
    assert_true(is_loaded(host, test_host_model(host, "a.mdl", "o")));
    test_host_begin(host);
    assert_fails(mrw_draw(host->renderer, &(mrw_draw_desc){.model = first}, &test_error),
                 MRW_ERROR_STALE_ID, "model");
}

HOST_TEST(replacing_a_model_submits_its_draws_first)
{
    mrw_model_id old = queue_triangle(host);
    mrw_model_id fresh = test_host_model(host, "a.mdl", "ooo");
    assert_int_equal(host->totals->triangles, 1);
    assert_false(is_loaded(host, old));
    test_host_draw(host, fresh);
    test_host_end(host);
    assert_int_equal(host->totals->triangles, 4);
}

HOST_TEST(reloading_submits_first_and_keeps_the_id)
{
    mrw_model_id model = queue_triangle(host);
    test_host_serve(host, test_write_meshes("a.mdl", "ooo"));
    assert_ok(mrw_model_reload(host->renderer, model, &test_error));
    assert_int_equal(host->totals->triangles, 1);

    sample_files_free(&host->files);
    assert_fails(mrw_model_reload(host->renderer, model, &test_error), MRW_ERROR_NOT_FOUND,
                 "a.mdl");
    test_host_draw(host, model);
    test_host_end(host);
    assert_int_equal(host->totals->triangles, 4);
}

HOST_TEST(unloading_discards_that_models_draws_alone)
{
    mrw_model_id kept = test_host_model(host, "kept.mdl", "oooo"), gone = queue_triangle(host);
    test_host_draw(host, kept);
    assert_ok(mrw_begin_parts(host->renderer, &(mrw_draw_desc){.model = gone}, &test_error));
    assert_ok(mrw_draw_part(host->renderer, 0, 0, MRW_LAYER_SURFACE, &test_error));
    mrw_model_unload(host->renderer, gone);
    mrw_model_unload(host->renderer, gone);
    assert_fails(mrw_draw_part(host->renderer, 0, 0, MRW_LAYER_SHELL, &test_error),
                 MRW_ERROR_CANCELLED, "host");
    test_host_end(host);
    assert_int_equal(host->totals->triangles, 4);
}

HOST_TEST(retiring_a_companion_unloads_only_its_model)
{
    mrw_model_id other = test_host_model(host, "other.mdl", "o");
    mrw_model_id man = test_load_files(
        host->renderer,
        test_write_triangle((sample_model){.name = "man.mdl", .texture_companion = true}));
    mrw_model_unload_file(host->renderer, "MANT.mdl");
    assert_false(is_loaded(host, man));
    assert_true(is_loaded(host, other));
}

HOST_TEST(each_phase_discards_the_queue_and_ends_the_pass)
{
    void (*const phases[])(mrw_renderer *) = {mrw_change_map, mrw_disconnect, mrw_shutdown};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        mrw_model_id model = queue_triangle(host);
        uint64_t objects = host->totals->live_objects;
        phases[i](host->renderer);
        mrw_barrier(host->renderer);
        assert_int_equal(host->totals->draw_calls, 0);
        assert_false(mrw_end_pass(host->renderer, NULL));
        assert_false(is_loaded(host, model));
        /* Everything is kept, then the one program, then nothing. */
        assert_int_equal(host->totals->live_objects, i == 0 ? objects : 2 - i);
    }
}

HOST_TEST(a_disconnect_gives_back_the_queues_memory)
{
    mrw_model_id model = queue_triangle(host);
    mrw_disconnect(host->renderer);
    size_t idle_bytes = host->memory.live_bytes;
    assert_false(is_loaded(host, model));
    model = queue_triangle(host);
    for (int i = 0; i < 5000; i++)
        test_host_draw(host, model);
    mrw_disconnect(host->renderer);
    assert_int_equal(host->memory.live_bytes, idle_bytes);
    assert_int_equal(mrw_get_gpu_bytes(host->renderer), 0);
}

HOST_TEST(shutdown_is_final)
{
    mrw_renderer *renderer = host->renderer;
    mrw_shutdown(renderer);
    mrw_shutdown(renderer);
    assert_fails(!mrw_model_is_null(serve_and_load(host, "o")), MRW_ERROR_MISUSE, "shut down");
    assert_fails(mrw_set_backend(renderer, mrw_mock_get_backend(host->mock), &test_error),
                 MRW_ERROR_MISUSE, "shut down");
    assert_fails(mrw_begin_pass(renderer, &(mrw_pass_desc){0}, &test_error), MRW_ERROR_MISUSE,
                 "shut down");
    assert_fails(mrw_compile_programs(renderer, &test_error), MRW_ERROR_MISUSE, "shut down");
}

HOST_TEST(a_lost_context_is_forgotten_silently_and_rebuilt_on_the_next)
{
    mrw_model_id model = queue_triangle(host);
    uint64_t objects = host->totals->live_objects;
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
    assert_int_equal(host->totals->commands, 0);
    assert_int_equal(host->log_count, 0);
    assert_true(is_loaded(host, model));

    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
    test_host_frame(host, model);
    assert_int_equal(host->totals->triangles, 1);
    assert_int_equal(host->totals->live_objects, objects);
}

HOST_TEST(the_same_backend_keeps_its_objects_and_another_gets_its_own)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_frame(host, model);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
    test_host_frame(host, model);
    assert_int_equal(creations(host), 0);

    mrw_mock *other = mrw_mock_create(NULL);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(other), &test_error));
    assert_int_equal(host->totals->live_objects, 0);
    test_host_frame(host, model);
    assert_int_equal(mrw_mock_get_totals(other)->triangles, 1);
    mrw_shutdown(host->renderer);
    assert_true(mrw_mock_check_leaks(other));
    mrw_mock_destroy(other);
}

HOST_TEST(nothing_reaches_a_context_that_is_not_current)
{
    queue_triangle(host);
    mrw_mock_set_current(host->mock, false);
    assert_fails(mrw_end_pass(host->renderer, &test_error), MRW_ERROR_NO_CONTEXT, "dropped");
    assert_fails(mrw_begin_pass(host->renderer, &(mrw_pass_desc){0}, &test_error),
                 MRW_ERROR_NO_CONTEXT, "not current");
    mrw_shutdown(host->renderer);
    assert_int_equal(host->totals->commands, 0);
    assert_contains(host->last_log, "abandoned");
    mrw_mock_lose_context(host->mock);
}

HOST_TEST(programs_compiled_ahead_serve_every_draw)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "m");
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_PER_PACKET; schedule++) {
        assert_ok(mrw_set_schedule(host->renderer, schedule, &test_error));
        assert_ok(mrw_compile_programs(host->renderer, &test_error));
        test_host_reset(host);
        test_host_begin(host);
        for (int i = 0; i < 3; i++)
            assert_ok(mrw_draw(host->renderer,
                               &(mrw_draw_desc){.model = model, .glow_shell = i == 2},
                               &test_error));
        test_host_end(host);
        assert_int_equal(host->totals->calls[MRW_COMMAND_CREATE_PROGRAM], 0);
    }
}

HOST_TEST(a_failed_compile_is_reported_once_until_it_is_retried)
{
    mrw_mock_fail_creation(host->mock, 0);
    for (int i = 0; i < 3; i++)
        assert_fails(mrw_compile_programs(host->renderer, &test_error), MRW_ERROR_PROGRAM,
                     "compile");
    assert_int_equal(host->log_count, 1);
    assert_int_equal(creations(host), 1);
    mrw_reload_programs(host->renderer);
    assert_ok(mrw_compile_programs(host->renderer, &test_error));
}

static void change_map(test_host *host)
{
    mrw_change_map(host->renderer);
}

static void load_again(test_host *host)
{
    mrw_model_load(host->renderer, "a.mdl", NULL);
}

static void unload(test_host *host)
{
    mrw_model_unload_file(host->renderer, "a.mdl");
}

HOST_TEST(a_load_cancelled_from_a_callback_leaves_nothing)
{
    size_t live_bytes = host->memory.live_bytes;
    host->on_open = change_map;
    assert_fails(!mrw_model_is_null(serve_and_load(host, "o")), MRW_ERROR_CANCELLED, "a.mdl");
    assert_int_equal(host->memory.live_bytes, live_bytes);
    assert_true(is_loaded(host, serve_and_load(host, "o")));
    assert_int_equal(host->opens, 2);
}

HOST_TEST(a_callback_may_load_or_unload_the_model_being_read)
{
    host->on_open = load_again;
    mrw_model_id model = serve_and_load(host, "o");
    assert_true(is_loaded(host, model));
    host->on_open = unload;
    assert_fails(mrw_model_reload(host->renderer, model, &test_error), MRW_ERROR_STALE_ID, "model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geometry_is_uploaded_on_the_first_draw_only),
        cmocka_unit_test(the_same_name_and_bytes_are_one_model_until_the_map_changes),
        cmocka_unit_test(replacing_a_model_submits_its_draws_first),
        cmocka_unit_test(reloading_submits_first_and_keeps_the_id),
        cmocka_unit_test(unloading_discards_that_models_draws_alone),
        cmocka_unit_test(retiring_a_companion_unloads_only_its_model),
        cmocka_unit_test(each_phase_discards_the_queue_and_ends_the_pass),
        cmocka_unit_test(a_disconnect_gives_back_the_queues_memory),
        cmocka_unit_test(shutdown_is_final),
        cmocka_unit_test(a_lost_context_is_forgotten_silently_and_rebuilt_on_the_next),
        cmocka_unit_test(the_same_backend_keeps_its_objects_and_another_gets_its_own),
        cmocka_unit_test(nothing_reaches_a_context_that_is_not_current),
        cmocka_unit_test(programs_compiled_ahead_serve_every_draw),
        cmocka_unit_test(a_failed_compile_is_reported_once_until_it_is_retried),
        cmocka_unit_test(a_load_cancelled_from_a_callback_leaves_nothing),
        cmocka_unit_test(a_callback_may_load_or_unload_the_model_being_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

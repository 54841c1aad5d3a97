/* Phase capture. */
#include "diagnostics/recording.h"
#include "support/host.h"

#include <string.h>

static mrw_phases *create(mrw_phases_desc desc)
{
    desc.clock = test_clock();
    mrw_phases *phases = mrw_phases_create(&desc, &test_error);
    assert_ok(phases);
    return phases;
}

static void spend(mrw_phases *phases, mrw_phase phase, uint64_t nanoseconds)
{
    mrw_phases_enter(phases, phase);
    test_now_ns += nanoseconds;
}

static void empty_view(mrw_phases *phases, mrw_phases_view view)
{
    mrw_phases_begin_view(phases, &view);
    mrw_phases_end_view(phases);
}

/* Without the line of column names. */
static const char *rows_of(mrw_phases *phases)
{
    mrw_phases_stop(phases);
    assert_ok(mrw_phases_write_csv(phases, test_writer(), &test_error));
    return strchr(test_text, '\n') + 1;
}

static const char *metadata_of(mrw_phases *phases)
{
    mrw_phases_stop(phases);
    assert_ok(mrw_phases_write_metadata(phases, test_writer(), &test_error));
    return test_text;
}

static void check_rows(void)
{
    mrw_stats stats = {.packets = 1000};
    mrw_phases *phases = create((mrw_phases_desc){.stats = &stats});
    empty_view(phases, (mrw_phases_view){.host_frame = 6});
    test_now_ns += 16000500;
    mrw_phases_begin_view(phases, &(mrw_phases_view){7, 8, 2, true, 90, 1.25, 1.125});
    test_now_ns += 1;
    spend(phases, MRW_PHASE_WORLD, 1000);
    spend(phases, MRW_PHASE_OPAQUE, 15000);
    spend(phases, MRW_PHASE_TRANSPARENT, 300000);
    spend(phases, MRW_PHASE_OPAQUE, 5000);
    stats = (mrw_stats){.packets = 1011,
                        .meshes = 30,
                        .triangles_selected = 400,
                        .draw_calls = 5,
                        .instanced_draws = 1,
                        .instances = 8,
                        .triangles_submitted = 450};
    mrw_phases_end_view(phases);
    rows_of(phases);
    assert_string_equal(
        test_text,
        "view_id,host_frame,render_frame,output_id,demo_frame,client_time,old_client_time,"
        "view_cpu_us,frame_interval_us,opaque_cpu_us,transparent_cpu_us,world_cpu_us,packets,draws,"
        "meshes,triangles,complete,physical_draws,submitted_triangles\n"
        "0,6,0,0,-1,0.000000,0.000000,0.000,0.000,0.000,0.000,0.000,0,0,0,0,1,0,0\n"
        "1,7,8,2,90,1.250000,1.125000,321.001,16000.500,20.000,300.000,1.000,11,12,30,400,1,5,450"
        "\n");
    assert_contains(metadata_of(phases), "\"view_cpu_us\": 321.001,");
    mrw_phases_destroy(phases);
}

TEST(each_view_is_a_row_of_times_and_counts)
{
    check_rows();
}

TEST(a_decimal_comma_does_not_change_the_text)
{
    test_enter_comma_locale();
    check_rows();
    test_leave_comma_locale();
}

TEST(an_inner_view_counts_in_its_parent_and_once_in_the_totals)
{
    mrw_stats stats = {0};
    mrw_phases *phases = create((mrw_phases_desc){.stats = &stats});
    mrw_phases_begin_view(phases, NULL);
    spend(phases, MRW_PHASE_WORLD, 1000);
    mrw_phases_begin_view(phases, NULL);
    spend(phases, MRW_PHASE_OPAQUE, 2000);
    stats.packets = stats.runs = 3;
    mrw_phases_end_view(phases);
    mrw_phases_end_view(phases);
    mrw_phases_end_view(phases);
    assert_string_equal(
        rows_of(phases),
        "0,0,0,0,-1,0.000000,0.000000,3.000,0.000,0.000,0.000,3.000,3,0,0,0,1,0,0\n"
        "1,0,0,0,-1,0.000000,0.000000,2.000,0.000,2.000,0.000,0.000,3,0,0,0,1,0,0\n");
    assert_contains(metadata_of(phases), "\"view_cpu_us\": 3.000,");
    assert_contains(test_text, "\"runs\": 3,");
    mrw_phases_destroy(phases);
}

TEST(an_abandoned_view_or_one_with_reset_totals_is_incomplete)
{
    mrw_stats stats = {.packets = 9};
    mrw_phases *phases = create((mrw_phases_desc){.stats = &stats});
    mrw_phases_begin_view(phases, NULL);
    mrw_phases_abandon_views(phases);
    mrw_phases_begin_view(phases, NULL);
    stats.packets = 2;
    mrw_phases_end_view(phases);
    empty_view(phases, (mrw_phases_view){0});
    mrw_phases_begin_view(phases, NULL);
    assert_contains(rows_of(phases), ",2,0,0,0,0,0,0\n2,");
    assert_int_equal(mrw_phases_get_status(phases)->views, 4);
    assert_int_equal(mrw_phases_get_status(phases)->complete_views, 1);
    mrw_phases_destroy(phases);
}

TEST(a_range_of_demo_frames_includes_both_ends_and_stops_the_capture)
{
    mrw_phases_desc desc = {.has_range = true, .first_demo_frame = 3, .last_demo_frame = 5};
    mrw_phases *phases = create(desc);
    empty_view(phases, (mrw_phases_view){.demo_frame = 4});
    for (uint32_t i = 0; i < 9; i++)
        empty_view(phases, (mrw_phases_view){.in_demo = true, .demo_frame = i});
    assert_int_equal(mrw_phases_get_status(phases)->state, MRW_PHASES_RANGE_ENDED);
    assert_int_equal(mrw_phases_get_status(phases)->views, 3);
    assert_memory_equal(rows_of(phases), "0,0,0,0,3,", 10);
    assert_contains(test_text, "\n2,0,0,0,5,");
    assert_contains(metadata_of(phases), "\"first_demo_frame\": 3,\n  \"last_demo_frame\": 5,");
    mrw_phases_destroy(phases);

    desc.first_demo_frame = 6;
    assert_fails(mrw_phases_create(&desc, &test_error), MRW_ERROR_MISUSE, "after the last");
}

TEST(too_many_views_stop_the_capture_and_recording_allocates_nothing)
{
    test_memory memory = {0};
    mrw_phases *phases = create((mrw_phases_desc){.allocator = test_allocator(&memory)});
    size_t allocations = memory.allocations;
    for (int i = 0; i < 16384; i++)
        empty_view(phases, (mrw_phases_view){0});
    assert_int_equal(mrw_phases_get_status(phases)->state, MRW_PHASES_RECORDING);
    empty_view(phases, (mrw_phases_view){0});
    assert_int_equal(memory.allocations, allocations);

    rows_of(phases);
    assert_int_equal(test_count_in_text("\n"), 1 + 16384);
    assert_contains(metadata_of(phases), "\"too_many_views\",\n  \"overflow\": true");
    mrw_phases_destroy(phases);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_ninth_level_of_views_stops_the_capture)
{
    mrw_phases *phases = create((mrw_phases_desc){0});
    for (int i = 0; i < 8; i++)
        mrw_phases_begin_view(phases, NULL);
    assert_int_equal(mrw_phases_get_status(phases)->state, MRW_PHASES_RECORDING);
    empty_view(phases, (mrw_phases_view){0});
    assert_contains(metadata_of(phases), "\"state\": \"too_deep\",\n  \"overflow\": true,\n"
                                         "  \"views\": 8,\n  \"complete_views\": 0,");
    mrw_phases_destroy(phases);
}

TEST(export_waits_for_the_end_and_a_failed_one_keeps_the_data)
{
    mrw_phases *phases = create((mrw_phases_desc){0});
    for (int i = 0; i < 300; i++)
        empty_view(phases, (mrw_phases_view){0});
    assert_fails(mrw_phases_write_csv(phases, test_writer(), &test_error), MRW_ERROR_MISUSE,
                 "still recording");
    assert_fails(mrw_phases_write_metadata(phases, test_writer(), &test_error), MRW_ERROR_MISUSE,
                 "still recording");
    mrw_phases_stop(phases);
    assert_fails(mrw_phases_write_csv(phases, test_refusing_writer(), &test_error),
                 MRW_ERROR_CANCELLED, "writer");
    empty_view(phases, (mrw_phases_view){0});
    rows_of(phases);
    assert_int_equal(test_count_in_text("\n"), 1 + 300);
    mrw_phases_destroy(phases);
}

TEST(settings_are_copied_and_any_bytes_make_valid_json)
{
    char map[] = "caf\xC3\xA9 \xF0\x9F\x99\x82";
    const mrw_setting settings[] = {
        {"map", map}, {"a\"b", "\\\n"}, {"not UTF-8", "\xE9 \xC0\x80 \xED\xA0\x80 \xE2\x82"}};
    mrw_phases *phases = create((mrw_phases_desc){.settings = settings, .setting_count = 3});
    map[0] = 'X';
    assert_contains(metadata_of(phases),
                    "\"settings\": {\n    \"map\": \"caf\xC3\xA9 \xF0\x9F\x99\x82\",\n"
                    "    \"a\\\"b\": \"\\\\\\u000a\",\n"
                    "    \"not UTF-8\": \"\\u00e9 \\u00c0\\u0080 \\u00ed\\u00a0\\u0080 "
                    "\\u00e2\\u0082\"\n  }\n}\n");
    mrw_phases_destroy(phases);
}

static void record_frame(test_host *host, mrw_phases *phases, mrw_model_id model)
{
    mrw_phases_begin_view(phases, NULL);
    test_host_begin(host);
    test_host_draw(host, model);
    test_host_end(host);
    mrw_phases_end_view(phases);
}

HOST_TEST(two_renderers_keep_separate_measurements)
{
    test_host other;
    test_host_open(&other, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    mrw_phases *own = create((mrw_phases_desc){.stats = host->stats});
    mrw_phases *others = create((mrw_phases_desc){.stats = other.stats});
    mrw_set_timing(host->renderer, true);

    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    mrw_phases_begin_view(others, NULL);
    for (int i = 0; i < 3; i++)
        record_frame(host, own, model);
    mrw_phases_end_view(others);
    record_frame(&other, others, test_host_model(&other, "b.mdl", "ooo"));

    rows_of(own);
    assert_int_equal(test_count_in_text(",1,1,1,1,1,1,1\n"), 3);
    assert_contains(rows_of(others), ",0,0,0,0,1,0,0\n1,");
    assert_contains(test_text, ",1,1,3,3,1,1,3\n");

    /* The mock's GPU takes a microsecond a call, and the last run's time is not in yet. */
    assert_contains(metadata_of(own),
                    "\"runs\": 3,\n    \"gpu_us\": 2.000,\n    \"gpu_runs\": 2\n");
    assert_null(strstr(test_text, "\"submit_cpu_us\": 0.000"));
    assert_null(strstr(test_text, "\"capture_cpu_us\": 0.000"));
    assert_contains(metadata_of(others), "\"submit_cpu_us\": 0.000");
    assert_contains(test_text, "\"gpu_runs\": 0\n");
    mrw_phases_destroy(own);
    mrw_phases_destroy(others);
    test_host_close(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_view_is_a_row_of_times_and_counts),
        cmocka_unit_test(a_decimal_comma_does_not_change_the_text),
        cmocka_unit_test(an_inner_view_counts_in_its_parent_and_once_in_the_totals),
        cmocka_unit_test(an_abandoned_view_or_one_with_reset_totals_is_incomplete),
        cmocka_unit_test(a_range_of_demo_frames_includes_both_ends_and_stops_the_capture),
        cmocka_unit_test(too_many_views_stop_the_capture_and_recording_allocates_nothing),
        cmocka_unit_test(a_ninth_level_of_views_stops_the_capture),
        cmocka_unit_test(export_waits_for_the_end_and_a_failed_one_keeps_the_data),
        cmocka_unit_test(settings_are_copied_and_any_bytes_make_valid_json),
        cmocka_unit_test(two_renderers_keep_separate_measurements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

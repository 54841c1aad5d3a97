/* When the queue drains, and how many commands a run takes under each schedule. */
#include "support/host.h"

#include <samples.h>

static uint64_t calls(const test_host *host, mrw_command command)
{
    return host->totals->calls[command];
}

static void assert_stats_agree_with_the_mock(const test_host *host)
{
    const mrw_stats *stats = host->stats;
    test_host_require_true_stats(host);
    assert_int_equal(stats->single_groups + stats->multi_groups + stats->instanced_draws,
                     stats->draw_calls);
    assert_int_equal(stats->instanced_draws, calls(host, MRW_COMMAND_DRAW_INSTANCED));
    assert_int_equal(stats->runs, calls(host, MRW_COMMAND_SAVE_STATE));
    assert_int_equal(stats->runs, calls(host, MRW_COMMAND_RESTORE_STATE));
}

/* 512 draws of twelve models, with differing lights and team colours. */
static void draw_crowd(test_host *host, uint32_t repeats)
{
    mrw_model_id models[12];
    for (uint32_t i = 0; i < COUNT_OF(models); i++)
        models[i] = test_load_files(host->renderer, i < 4 ? sample_player(i) : sample_prop(i));
    test_host_reset(host);
    test_host_begin(host);
    for (uint32_t i = 0; i < 512; i++) {
        uint32_t turn = i / repeats;
        mrw_draw_desc draw = {.model = models[turn % COUNT_OF(models)],
                              .light.ambient = (float)(turn % 200),
                              .team_colors.top = (uint8_t)(turn % 5 * 50)};
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    }
    test_host_end(host);
    assert_int_equal(host->stats->packets, 512);
    assert_stats_agree_with_the_mock(host);
}

TEST(different_models_merge_into_one_upload_and_one_call)
{
    for (int gl33 = 0; gl33 < 2; gl33++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){.only_gl33 = gl33}, (mrw_renderer_desc){0});
        draw_crowd(&host, 1);
        assert_int_equal(host.totals->draw_calls, 1);
        assert_int_equal(host.totals->multi_draws, 1);
        assert_int_equal(calls(&host, MRW_COMMAND_STREAM_BUFFER), 1);
        assert_int_equal(calls(&host, MRW_COMMAND_USE_PROGRAM), 1);
        assert_int_equal(calls(&host, MRW_COMMAND_FLUSH), 0);
        test_host_close(&host);
    }
}

TEST(a_software_rasteriser_gets_a_long_run_in_a_few_slices)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.software = true}, (mrw_renderer_desc){0});
    draw_crowd(&host, 1);
    assert_int_equal(host.totals->draw_calls, 6);
    assert_int_equal(calls(&host, MRW_COMMAND_FLUSH), 5);
    assert_int_equal(calls(&host, MRW_COMMAND_STREAM_BUFFER), 1);
    test_host_close(&host);
}

TEST(a_software_rasteriser_gets_short_runs_in_slices_too)
{
    for (int software = 0; software < 2; software++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){.software = software}, (mrw_renderer_desc){0});
        mrw_model_id model = test_host_model(&host, "a.mdl", "o");
        for (int pass = 0; pass < 2; pass++) {
            test_host_begin(&host);
            for (int i = 1; i <= 230; i++) {
                test_host_draw(&host, model);
                if (i % 20 == 0)
                    mrw_barrier(host.renderer);
            }
            test_host_end(&host);
        }
        assert_int_equal(calls(&host, MRW_COMMAND_FLUSH), software ? 4 : 0);
        test_host_close(&host);
    }
}

TEST(a_software_rasteriser_gets_each_heavy_model_of_a_short_run_at_once)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.software = true}, (mrw_renderer_desc){0});
    mrw_model_id heavy = test_load_files(host.renderer, sample_heavy_player(0));
    mrw_model_id light = test_load_files(host.renderer, sample_player(0));
    const struct {
        uint32_t draws, calls;
    } cases[] = {{1, 1}, {10, 2}, {12, 3}, {512, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_host_reset(&host);
        test_host_begin(&host);
        for (uint32_t draw = 0; draw < cases[i].draws; draw++)
            test_host_draw(&host, draw % 10 == 0 ? heavy : light);
        test_host_end(&host);
        assert_int_equal(host.totals->draw_calls, cases[i].calls);
    }
    test_host_close(&host);
}

HOST_TEST(statistics_agree_with_the_mock_under_every_schedule)
{
    for (mrw_schedule schedule = 0; schedule <= MRW_SCHEDULE_IMMEDIATE; schedule++) {
        assert_ok(mrw_set_schedule(host->renderer, schedule, &test_error));
        draw_crowd(host, 4);
        assert_int_equal(host->stats->runs, schedule == MRW_SCHEDULE_IMMEDIATE ? 512 : 1);
        assert_int_equal(host->stats->instances > 0, schedule == MRW_SCHEDULE_PER_PACKET);
    }
}

static const mrw_mock_desc least_gl33 = {.max_buffer_texels = 65536,
                                         .max_texture_size = 1024,
                                         .max_texture_layers = 256,
                                         .only_gl33 = true};

TEST(a_run_splits_where_a_buffer_texture_would_overflow)
{
    static const sample_bone bones[MRW_MAX_BONES];
    test_host host;
    test_host_open(&host, least_gl33, (mrw_renderer_desc){0});
    mrw_model_id model = test_load_files(
        host.renderer,
        test_write_triangle((sample_model){.bones = bones, .bone_count = MRW_MAX_BONES}));
    test_host_begin(&host);
    for (int i = 0; i < 400; i++)
        test_host_draw(&host, model);
    test_host_end(&host);
    assert_int_equal(host.totals->triangles, 400);
    assert_int_equal(host.totals->draw_calls, 3);
    for (size_t i = 0; i < 3; i++)
        assert_in_range(test_host_record(&host, MRW_COMMAND_STREAM_BUFFER, i)->size, 1, 65536 * 16);
    test_host_close(&host);
}

TEST(geometry_that_outgrows_a_buffer_texture_is_drawn_per_packet)
{
    test_host host;
    test_host_open(&host, least_gl33, (mrw_renderer_desc){0});
    mrw_model_id small = test_host_model(&host, "small.mdl", "o");
    mrw_model_id heavy[] = {test_load_files(host.renderer, sample_heavy_player(0)),
                            test_load_files(host.renderer, sample_heavy_player(1))};
    test_host_begin(&host);
    test_host_draw(&host, small);
    test_host_draw(&host, heavy[0]);
    test_host_draw(&host, heavy[1]);
    test_host_end(&host);
    assert_int_equal(host.stats->packets, 3);
    assert_int_equal(host.stats->unmerged_runs, 1);
    assert_stats_agree_with_the_mock(&host);

    mrw_model_unload(host.renderer, heavy[0]);
    mrw_model_unload(host.renderer, heavy[1]);
    test_host_frame(&host, small);
    assert_int_equal(host.stats->unmerged_runs, 0);
    test_host_close(&host);
}

HOST_TEST(a_change_of_raster_state_ends_a_batch_in_place)
{
    test_host_frame(host, test_host_model(host, "a.mdl", "omcaao"));
    const uint32_t ranges[] = {3, 2, 1};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_int_equal(mrw_mock_get_draw(host->mock, i)->range_count, ranges[i]);
    assert_int_equal(host->stats->batch_ends[MRW_END_RASTER_STATE], 2);
}

HOST_TEST(a_barrier_drains_and_an_idle_one_is_free)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_begin(host);
    test_host_draw(host, model);
    assert_int_equal(host->totals->draw_calls, 0);
    mrw_barrier(host->renderer);
    assert_int_equal(host->stats->batch_ends[MRW_END_BARRIER], 1);
    uint64_t commands = host->totals->commands;
    mrw_barrier(host->renderer);
    test_host_end(host);
    assert_int_equal(host->totals->commands, commands);
}

HOST_TEST(pauses_nest)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_begin(host);
    test_host_draw(host, model);
    mrw_pause(host->renderer);
    assert_int_equal(host->totals->triangles, 1);
    mrw_pause(host->renderer);
    mrw_resume(host->renderer);
    test_host_draw(host, model);
    assert_int_equal(host->totals->triangles, 2);
    mrw_resume(host->renderer);
    mrw_resume(host->renderer);
    test_host_draw(host, model);
    assert_int_equal(host->totals->triangles, 2);
}

HOST_TEST(only_opaque_and_transparent_passes_defer)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    for (mrw_pass_kind kind = 0; kind <= MRW_PASS_IMMEDIATE; kind++) {
        test_host_reset(host);
        assert_ok(mrw_begin_pass(host->renderer, &(mrw_pass_desc){.kind = kind}, &test_error));
        test_host_draw(host, model);
        assert_int_equal(host->totals->triangles, kind == MRW_PASS_IMMEDIATE);
        test_host_end(host);
        assert_int_equal(host->totals->triangles, 1);
    }
}

HOST_TEST(a_changed_setting_drains_first)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    test_host_begin(host);
    test_host_draw(host, model);
    assert_ok(mrw_set_gamma(host->renderer, (mrw_gamma){.gamma = 2}, &test_error));
    test_host_draw(host, model);
    assert_ok(mrw_set_shell_image(host->renderer, (uint8_t[4]){0}, 1, 1, &test_error));
    test_host_draw(host, model);
    mrw_reload_programs(host->renderer);
    test_host_draw(host, model);
    assert_ok(mrw_set_schedule(host->renderer, MRW_SCHEDULE_PER_PACKET, &test_error));
    assert_int_equal(host->stats->batch_ends[MRW_END_RESOURCE_CHANGE], 4);
}

HOST_TEST(a_hosts_first_skin_is_on_unit_0_and_skins_wait_unless_one_is_rewritten)
{
    mrw_host_skin skins[4] = {{.texture = 900}};
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"), .host_skins = skins};
    test_host_begin(host);
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    assert_int_equal(host->totals->draw_calls, 0);
    skins[0] = (mrw_host_skin){.texture = 901, .rewritten = true};
    assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    assert_int_equal(host->totals->draw_calls, 1);

    const mrw_mock_draw *call = mrw_mock_get_draw(host->mock, 0);
    assert_true(call->textures[0].unit == 0 && call->textures[0].name == 900);
    assert_true(call->textures[1].unit >= 3);
    assert_int_equal(call->textures[call->texture_count - 1].name, 901);
}

HOST_TEST(per_packet_repeats_its_setup_for_each_packet_and_groups_equal_meshes)
{
    assert_ok(mrw_set_schedule(host->renderer, MRW_SCHEDULE_PER_PACKET, &test_error));
    mrw_model_id model = test_host_model(host, "a.mdl", "ooco");
    test_host_begin(host);
    for (int i = 0; i < 5; i++)
        test_host_draw(host, model);
    test_host_end(host);
    assert_int_equal(calls(host, MRW_COMMAND_SAVE_STATE), 1);
    assert_int_equal(calls(host, MRW_COMMAND_USE_PROGRAM), 5);
    assert_int_equal(calls(host, MRW_COMMAND_STREAM_BUFFER), 5);
    assert_int_equal(calls(host, MRW_COMMAND_SET_UNIFORMS), 5 * (2 + 3));
    assert_int_equal(calls(host, MRW_COMMAND_MULTI_DRAW), 5 * 3);
    assert_int_equal(host->stats->multi_groups, 5);
    assert_int_equal(host->stats->single_groups, 10);
}

HOST_TEST(redundant_state_is_skipped_only_within_a_run)
{
    assert_ok(mrw_set_schedule(host->renderer, MRW_SCHEDULE_PER_PACKET, &test_error));
    mrw_model_id model = test_host_model(host, "a.mdl", "oc");
    test_host_frame(host, model);
    uint64_t bindings = calls(host, MRW_COMMAND_BIND_TEXTURE);

    test_host_reset(host);
    test_host_begin(host);
    for (int i = 0; i < 6; i++) {
        test_host_draw(host, model);
        if (i == 2)
            mrw_barrier(host->renderer);
    }
    test_host_end(host);
    assert_int_equal(calls(host, MRW_COMMAND_SET_RASTER), 2);
    assert_int_equal(calls(host, MRW_COMMAND_BIND_TEXTURE), 2 * bindings);
}

HOST_TEST(a_repeated_run_uploads_no_stream_and_lasts_until_a_change)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "oa");
    test_host_frame(host, model);
    test_host_reset(host);
    assert_ok(mrw_repeat_run(host->renderer, &test_error));
    assert_int_equal(host->totals->draw_calls, 2);
    assert_int_equal(calls(host, MRW_COMMAND_STREAM_BUFFER), 0);
    mrw_model_unload(host->renderer, model);
    assert_fails(mrw_repeat_run(host->renderer, &test_error), MRW_ERROR_MISUSE, "no run");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(different_models_merge_into_one_upload_and_one_call),
        cmocka_unit_test(a_software_rasteriser_gets_a_long_run_in_a_few_slices),
        cmocka_unit_test(a_software_rasteriser_gets_short_runs_in_slices_too),
        cmocka_unit_test(a_software_rasteriser_gets_each_heavy_model_of_a_short_run_at_once),
        cmocka_unit_test(statistics_agree_with_the_mock_under_every_schedule),
        cmocka_unit_test(a_run_splits_where_a_buffer_texture_would_overflow),
        cmocka_unit_test(geometry_that_outgrows_a_buffer_texture_is_drawn_per_packet),
        cmocka_unit_test(a_change_of_raster_state_ends_a_batch_in_place),
        cmocka_unit_test(a_barrier_drains_and_an_idle_one_is_free),
        cmocka_unit_test(pauses_nest),
        cmocka_unit_test(only_opaque_and_transparent_passes_defer),
        cmocka_unit_test(a_changed_setting_drains_first),
        cmocka_unit_test(a_hosts_first_skin_is_on_unit_0_and_skins_wait_unless_one_is_rewritten),
        cmocka_unit_test(per_packet_repeats_its_setup_for_each_packet_and_groups_equal_meshes),
        cmocka_unit_test(redundant_state_is_skipped_only_within_a_run),
        cmocka_unit_test(a_repeated_run_uploads_no_stream_and_lasts_until_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

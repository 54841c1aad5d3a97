/* GPU memory: it is reused, it is counted, and it respects the driver's limits. */
#include "support/host.h"

#include <samples.h>

#include <stdio.h>

static mrw_model_id load_skin(test_host *host, sample_texture texture)
{
    return test_load_files(host->renderer, test_write_triangle((sample_model){.textures = &texture,
                                                                              .texture_count = 1}));
}

HOST_TEST(models_that_come_and_go_reuse_their_space)
{
    mrw_model_id models[6] = {0};
    uint64_t settled_bytes = 0;
    for (uint32_t turn = 0; turn < 160; turn++) {
        mrw_model_id *model = &models[turn * 5 % COUNT_OF(models)];
        mrw_model_unload(host->renderer, *model);
        *model =
            test_load_files(host->renderer, turn % 4 ? sample_prop(turn) : sample_player(turn / 4));
        test_host_frame(host, *model);
        settled_bytes = turn == 80 ? host->totals->live_bytes : settled_bytes;
    }
    assert_int_equal(host->totals->live_bytes, settled_bytes);
    /* The rest is the stream and the gamma tables. */
    assert_in_range(mrw_get_gpu_bytes(host->renderer), settled_bytes - 65536, settled_bytes);
}

HOST_TEST(each_team_colour_is_uploaded_once)
{
    mrw_draw_desc draw = {.model = load_skin(host, (sample_texture){.name = "DM_Base.bmp"})};
    test_host_begin(host);
    for (int i = 0; i < 30; i++) {
        draw.team_colors.bottom = (uint8_t)(i % 3);
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    }
    test_host_end(host);
    assert_int_equal(host->totals->calls[MRW_COMMAND_WRITE_TEXTURE], 3);
    assert_int_equal(host->totals->draw_calls, 1);
}

TEST(a_player_who_cycles_colours_does_not_fill_the_gpu)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.null_backend = true},
                   (mrw_renderer_desc){.team_color_budget = 1 << 20});
    mrw_draw_desc draw = {
        .model =
            load_skin(&host, (sample_texture){.name = "DM_Base.bmp", .width = 256, .height = 256})};
    for (int frame = 0; frame < 600; frame++) {
        draw.team_colors = (mrw_team_colors){(uint8_t)frame, (uint8_t)(frame >> 8)};
        test_host_begin(&host);
        assert_ok(mrw_draw(host.renderer, &draw, &test_error));
        test_host_end(&host);
    }
    /* All 600 would take 150 MiB. */
    assert_in_range(mrw_get_gpu_bytes(host.renderer), 1, 24 << 20);
    test_host_close(&host);
}

TEST(skins_fit_the_least_that_gl_promises)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.max_texture_size = 1024, .max_texture_layers = 256},
                   (mrw_renderer_desc){0});
    test_host_frame(&host, load_skin(&host, (sample_texture){.width = 1000, .height = 700}));
    test_host_frame(&host, load_skin(&host, (sample_texture){.width = 1022, .height = 1022}));
    assert_int_equal(host.totals->triangles, 1);

    mrw_draw_desc draw = {.model = load_skin(&host, (sample_texture){.width = 1023, .height = 16})};
    test_host_begin(&host);
    assert_fails(mrw_draw(host.renderer, &draw, &test_error), MRW_ERROR_LIMIT, "1024");
    test_host_close(&host);
}

HOST_TEST(a_skin_too_large_for_a_page_takes_a_texture_of_its_own)
{
    mrw_model_id small = test_host_model(host, "small.mdl", "o");
    mrw_model_id large = load_skin(host, (sample_texture){.width = 4096, .height = 16});
    test_host_begin(host);
    test_host_draw(host, small);
    test_host_draw(host, large);
    test_host_end(host);
    assert_int_equal(host->stats->draw_calls, 1);
    uint64_t objects = host->totals->live_objects;
    mrw_model_unload(host->renderer, large);
    assert_int_equal(host->totals->live_objects, objects - 1);
}

HOST_TEST(adding_a_skin_copies_and_frees_no_other)
{
    for (uint32_t i = 0; i < 200; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u.mdl", i);
        const sample_texture skin = {.width = 512 - i % 3 * 100, .height = 512};
        test_host_frame(host,
                        test_load_files(host->renderer,
                                        test_write_triangle((sample_model){
                                            .name = name, .textures = &skin, .texture_count = 1})));
        assert_int_equal(host->totals->calls[MRW_COMMAND_WRITE_TEXTURE], 1);
        assert_int_equal(host->totals->calls[MRW_COMMAND_COPY_TEXTURE], 0);
        assert_int_equal(host->totals->calls[MRW_COMMAND_DELETE], 0);
    }
    const uint64_t raw = 200ull * 412 * 512 * 4;
    assert_in_range(mrw_get_gpu_bytes(host->renderer), raw, raw * 14 / 10);
}

/* Returns how many skins were uploaded. */
static uint64_t draw_teams(test_host *host, mrw_model_id model, int teams, int first_color)
{
    test_host_reset(host);
    test_host_begin(host);
    for (int i = first_color; i < first_color + teams; i++) {
        mrw_draw_desc draw = {.model = model, .team_colors = {(uint8_t)i, (uint8_t)(i >> 8)}};
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    }
    test_host_end(host);
    assert_int_equal(host->totals->draw_calls, 1);
    return host->totals->calls[MRW_COMMAND_WRITE_TEXTURE];
}

TEST(past_the_budget_steady_colours_stay_and_changing_ones_take_no_more_room)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.null_backend = true},
                   (mrw_renderer_desc){.team_color_budget = 1 << 20});
    const mrw_model_id model =
        load_skin(&host, (sample_texture){.name = "DM_Base.bmp", .width = 256, .height = 256});
    assert_int_equal(draw_teams(&host, model, 32, 0), 32);
    for (int frame = 0; frame < 40; frame++)
        assert_int_equal(draw_teams(&host, model, 32, 0), 0);
    const uint64_t steady_bytes = mrw_get_gpu_bytes(host.renderer);
    for (int frame = 1; frame < 60; frame++)
        assert_int_equal(draw_teams(&host, model, 32, 32 * frame), 32);
    assert_int_equal(mrw_get_gpu_bytes(host.renderer), steady_bytes);
    test_host_close(&host);
}

static mrw_model_id load_large(test_host *host, const char *name)
{
    sample_texture skin = {.width = 1000, .height = 1000};
    return test_load_files(
        host->renderer,
        test_write_triangle((sample_model){.name = name, .textures = &skin, .texture_count = 1}));
}

TEST(models_together_stay_within_the_budget_and_the_next_map_has_it_all_again)
{
    const size_t budget = 16 << 20;
    test_host host;
    test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){.gpu_budget = budget});
    mrw_model_id first = load_large(&host, "a.mdl");
    test_host_begin(&host);
    test_host_draw(&host, first);
    test_host_draw(&host, load_large(&host, "b.mdl"));
    test_host_draw(&host, load_large(&host, "c.mdl"));
    assert_fails(
        mrw_draw(host.renderer, &(mrw_draw_desc){.model = load_large(&host, "d.mdl")}, &test_error),
        MRW_ERROR_LIMIT, "budget of 16 MiB");
    test_host_draw(&host, first);
    test_host_end(&host);
    assert_int_equal(host.stats->packets, 4);
    assert_in_range(mrw_get_gpu_bytes(host.renderer), budget / 2, budget);
    mrw_change_map(host.renderer);
    assert_int_equal(mrw_get_gpu_bytes(host.renderer), 0);
    test_host_frame(&host, load_large(&host, "d.mdl"));
    test_host_close(&host);
}

HOST_TEST(a_hosts_framebuffer_may_have_any_small_name_and_a_clear_is_no_run)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o")};
    for (uint32_t name = 1; name <= 20; name++) {
        mrw_pass_desc pass = {.framebuffer = name, .clear_color = true, .clear_depth = true};
        assert_ok(mrw_begin_pass(host->renderer, &pass, &test_error) &&
                  mrw_draw(host->renderer, &draw, &test_error));
        test_host_end(host);
        assert_int_equal(host->stats->runs, name);
    }
    assert_int_equal(host->totals->violations, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_that_come_and_go_reuse_their_space),
        cmocka_unit_test(each_team_colour_is_uploaded_once),
        cmocka_unit_test(a_player_who_cycles_colours_does_not_fill_the_gpu),
        cmocka_unit_test(skins_fit_the_least_that_gl_promises),
        cmocka_unit_test(a_skin_too_large_for_a_page_takes_a_texture_of_its_own),
        cmocka_unit_test(adding_a_skin_copies_and_frees_no_other),
        cmocka_unit_test(past_the_budget_steady_colours_stay_and_changing_ones_take_no_more_room),
        cmocka_unit_test(models_together_stay_within_the_budget_and_the_next_map_has_it_all_again),
        cmocka_unit_test(a_hosts_framebuffer_may_have_any_small_name_and_a_clear_is_no_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What a draw's record says, and the text of a frame. */
#include "diagnostics/comma_locale.h"
#include "support/host.h"

#include <stdio.h>
#include <string.h>

#define assert_draws(host, text) assert_string_equal(mrw_mock_print_draws((host)->mock), text)

static void draw_all(test_host *host, mrw_pass_desc pass, const mrw_draw_desc *draws, size_t count)
{
    test_host_reset(host);
    assert_ok(mrw_begin_pass(host->renderer, &pass, &test_error));
    for (size_t i = 0; i < count; i++)
        assert_ok(mrw_draw(host->renderer, &draws[i], &test_error));
    test_host_end(host);
}

static const mrw_mock_draw *draw_at(const test_host *host, size_t index)
{
    const mrw_mock_draw *draw = mrw_mock_get_draw(host->mock, index);
    REQUIRE(draw);
    return draw;
}

static const mrw_mock_desc drivers[] = {
    {.only_gl33 = false}, {.only_gl33 = true}, {.fence_latency = 2}};

TEST(three_meshes_go_out_in_one_multi_draw_in_order_with_blending_off)
{
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        test_host host;
        test_host_open(&host, drivers[i], (mrw_renderer_desc){0});
        mrw_model_id man = test_host_model(&host, "man.mdl", "oc");
        mrw_model_id lamp = test_host_model(&host, "lamp.mdl", "oa");
        draw_all(&host, (mrw_pass_desc){0},
                 (mrw_draw_desc[]){{.model = man, .entity = 7}, {.model = lamp, .entity = 4}}, 2);
        assert_int_equal(host.totals->multi_draws, 2);
        assert_int_equal(host.totals->calls[MRW_COMMAND_MULTI_DRAW], drivers[i].only_gl33 ? 2 : 0);
        const mrw_mock_draw *draw = draw_at(&host, 0);
        assert_ptr_equal(mrw_mock_get_record(host.mock, draw->record)->draw, draw);
        assert_memory_equal(&draw->ranges[1].model, &man, sizeof man);
        assert_memory_equal(&draw->ranges[2].model, &lamp, sizeof lamp);
        assert_null(mrw_mock_get_draw(host.mock, 2));

        mrw_change_map(host.renderer);
        assert_draws(&host, "multi_draw, 3 ranges, 3 triangles, ended by raster_state\n"
                            "  program chrome, blend off\n"
                            "  entity 7, man.mdl, mesh 0, opaque: 1 triangle\n"
                            "  entity 7, man.mdl, mesh 1, chrome: 1 triangle\n"
                            "  entity 4, lamp.mdl, mesh 0, opaque: 1 triangle\n"
                            "multi_draw, 1 range, 1 triangle, ended by pass_end\n"
                            "  program chrome, blend add, no depth write\n"
                            "  entity 4, lamp.mdl, mesh 1, additive: 1 triangle\n");
        test_host_close(&host);
    }
}

static bool binds_skin(const mrw_mock_draw *draw, const mrw_mock_range *range)
{
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        if (draw->textures[i].name == range->skin)
            return draw->textures[i].is_hosts == range->skin_is_hosts;
    }
    return false;
}

/* An entity's digit, then each of its meshes, with "s" for a shell's and "d" for a shadow's. */
static void assert_ranges(const test_host *host, const char *expected)
{
    char listed[256] = "";
    uint64_t ends[MRW_MAX_REASONS] = {0}, triangles = 0;
    const mrw_mock_draw *draw;
    for (size_t i = 0; (draw = mrw_mock_get_draw(host->mock, i)); i++) {
        ends[draw->end]++;
        triangles += draw->triangles;
        for (const mrw_mock_range *at = draw->ranges; at < draw->ranges + draw->range_count; at++) {
            snprintf(listed + strlen(listed), sizeof listed - strlen(listed), "%u%c%u ", at->entity,
                     ".sd"[at->layer], at -> mesh);
            assert_true(at->layer == MRW_LAYER_SHADOW || binds_skin(draw, at));
        }
    }
    assert_string_equal(listed, expected);
    assert_memory_equal(ends, host->stats->batch_ends, sizeof ends);
    assert_int_equal(triangles, host->stats->triangles_submitted);
}

TEST(every_schedule_and_addressing_records_the_same_ranges)
{
    for (size_t i = 0; i < COUNT_OF(drivers) * 3; i++) {
        mrw_schedule schedule = (mrw_schedule)(i % 3);
        test_host host;
        test_host_open(&host, drivers[i / 3], (mrw_renderer_desc){.schedule = schedule});
        mrw_model_id man = test_host_model(&host, "man.mdl", "oa");
        mrw_model_id gib = test_host_model(&host, "gib.mdl", "o");
        const mrw_draw_desc draws[] = {
            {.model = man, .entity = 1, .glow_shell = true},
            {.model = gib, .entity = 2},
            {.model = gib, .entity = 3},
            {.model = gib, .entity = 4, .shadow.cast = true},
            {.model = man, .entity = 5, .host_skins = (mrw_host_skin[4]){{.texture = 900}}}};
        draw_all(&host, (mrw_pass_desc){0}, draws, COUNT_OF(draws));
        assert_ranges(&host, "1.0 1.1 1s0 1s1 2.0 3.0 4.0 4d0 5.0 5.1 ");
        assert_int_equal(host.stats->instanced_draws > 0, schedule == MRW_SCHEDULE_PER_PACKET);
        assert_int_equal(host.totals->multi_draws,
                         host.stats->draw_calls - host.stats->instanced_draws);
        if (schedule == MRW_SCHEDULE_MERGED) {
            test_host_reset(&host);
            assert_ok(mrw_repeat_run(host.renderer, &test_error));
            assert_ranges(&host, "1.0 1.1 1s0 1s1 2.0 3.0 4.0 4d0 5.0 5.1 ");
        }
        test_host_close(&host);
    }
}

HOST_TEST(the_draws_of_an_unloaded_model_leave_no_range)
{
    mrw_model_id kept = test_host_model(host, "a.mdl", "oo"),
                 gone = test_host_model(host, "b.mdl", "o");
    test_host_begin(host);
    for (uint32_t i = 1; i <= 3; i++) {
        mrw_draw_desc draw = {.model = i == 2 ? gone : kept, .entity = i};
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    }
    mrw_model_unload(host->renderer, gone);
    test_host_end(host);
    assert_ranges(host, "1.0 1.1 3.0 3.1 ");
}

HOST_TEST(a_silhouette_names_its_entity)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"), .entity = 9};
    mrw_view_id view =
        mrw_begin_view(host->renderer, &(mrw_view_desc){.pickable = true}, &test_error);
    mrw_pass_desc pass = {.camera =
                              mrw_camera_perspective(&(mrw_camera_desc){.origin = {-9, 0, 0}})};
    draw_all(host, pass, &draw, 1);
    mrw_hit hit;
    assert_ok(mrw_pick(host->renderer, view, 320, 240, &hit, &test_error));
    assert_string_equal(draw_at(host, 1)->program_name, "silhouette");
    assert_ranges(host, "9.0 9.0 ");
}

HOST_TEST(the_state_of_a_pass_is_printed_with_a_point_in_any_locale)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"), .culling = MRW_CULL_NONE};
    mrw_pass_desc pass = {.viewport = {1, 2, 30, 40},
                          .depth_range = {0, 0.3f},
                          .framebuffer = 5,
                          .clip = {3, 4, 10, 20},
                          .depth_function = MRW_DEPTH_EQUAL,
                          .masked = MRW_MASK_RED | MRW_MASK_ALPHA | MRW_MASK_DEPTH,
                          .clip_plane = {{-0.0f, 0.6f, -0.8f}, 1200.25f},
                          .polygon_offset = {-1, -0.00001f},
                          .wireframe = true};
    draw_all(host, pass, &draw, 1);
    test_enter_comma_locale();
    const char *text = mrw_mock_print_draws(host->mock);
    test_leave_comma_locale();
    assert_contains(text, ", blend off, wireframe, both faces, depth equal, no depth write, "
                          "depth range 0 to 0.3, polygon offset -1 0, "
                          "clip plane 0 0.6 -0.8 at 1200.25, masked ra, host's framebuffer 5, "
                          "viewport 30x40 at 1 2, clip 10x20 at 3 4\n");
}

HOST_TEST(the_depth_function_is_the_one_that_gl_gets)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"), .shadow = {true, true, 0}};
    draw_all(host, (mrw_pass_desc){.depth_range = {1, 0}}, &draw, 1);
    assert_int_equal(draw_at(host, 0)->depth_function, MRW_DEPTH_GREATER_OR_EQUAL);
    assert_int_equal(draw_at(host, 1)->depth_function, MRW_DEPTH_GREATER);
    assert_true(!draw_at(host, 0)->stenciled && draw_at(host, 1)->stenciled);
}

HOST_TEST(strangers_names_are_spelled)
{
    sample_model model = {.name = "a\n\x1b[2J\xff.mdl",
                          .textures = &(sample_texture){.name = "%s\\\r"},
                          .texture_count = 1};
    test_host_frame(host, test_load_files(host->renderer, test_write_triangle(model)));
    assert_contains(mrw_mock_print_draws(host->mock),
                    "  entity 0, a\\x0A\\x1B[2J\\xFF.mdl, mesh 0, %s\\x5C\\x0D: 1 triangle\n");
}

HOST_TEST(every_command_is_printed_with_its_index_and_its_object)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "o"),
                          .host_skins = (mrw_host_skin[4]){{.texture = 900}}};
    for (int frame = 0; frame < 2; frame++)
        draw_all(host, (mrw_pass_desc){0}, &draw, 1);
    const char *text = mrw_mock_print_commands(host->mock);
    assert_contains(text, "0 save_state\n"
                          "1 bind_texture, texture 4, unit 4\n"
                          "2 stream_buffer, buffer 5, 160 bytes\n"
                          "3 use_program, program 8\n");
    assert_contains(text,
                    "8 bind_texture, host's 900, unit 0\n"
                    "9 multi_draw_indirect, buffer 5, 1 range, 1 triangle, ended by pass_end\n"
                    "  program plain, blend off\n"
                    "  unit 0 host's 900, unit 4 texture 4, unit 5 texture 6\n"
                    "  entity 0, a.mdl, mesh 0, opaque (host's 900): 1 triangle\n"
                    "10 restore_state\n");
    test_host_reset(host);
    assert_string_equal(mrw_mock_print_commands(host->mock), "");
}

TEST(the_null_backend_counts_and_keeps_nothing)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.null_backend = true}, (mrw_renderer_desc){0});
    test_host_frame(&host, test_host_model(&host, "a.mdl", "oa"));
    assert_int_equal(host.totals->multi_draws, 2);
    assert_null(mrw_mock_get_draw(host.mock, 0));
    assert_draws(&host, "");
    test_host_close(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_meshes_go_out_in_one_multi_draw_in_order_with_blending_off),
        cmocka_unit_test(every_schedule_and_addressing_records_the_same_ranges),
        cmocka_unit_test(the_draws_of_an_unloaded_model_leave_no_range),
        cmocka_unit_test(a_silhouette_names_its_entity),
        cmocka_unit_test(the_state_of_a_pass_is_printed_with_a_point_in_any_locale),
        cmocka_unit_test(the_depth_function_is_the_one_that_gl_gets),
        cmocka_unit_test(strangers_names_are_spelled),
        cmocka_unit_test(every_command_is_printed_with_its_index_and_its_object),
        cmocka_unit_test(the_null_backend_counts_and_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What loading and drawing report, and how many models previews may add. */
#include "fixtures.h"

#include <math.h>
#include <stdio.h>

static mrw_preview_status load(mrw_preview *preview, const char *path)
{
    return mrw_preview_load(preview, path, NULL, &test_error);
}

/* Leaves the room's files served. */
static void spend(test_host *host, mrw_preview *preview, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "filler%u.mdl", i);
        test_host_serve(host, test_write_meshes(name, "o"));
        assert_ready(load(preview, name));
    }
    fixture_serve_room(host);
}

HOST_TEST(loading_tells_a_missing_model_from_a_bad_one)
{
    mrw_preview *preview = fixture_open(host);
    fixture_serve_room(host);
    mrw_model_id model = {0};
    assert_ready(mrw_preview_load(preview, "a.mdl", &model, &test_error));
    assert_status(mrw_preview_load(preview, "gone.mdl", &model, &test_error), MRW_PREVIEW_NOT_FOUND,
                  MRW_ERROR_NOT_FOUND, "gone.mdl");
    assert_string_equal(mrw_model_get_info(host->renderer, model)->path, "a.mdl");
    assert_status(load(preview, "room.wad"), MRW_PREVIEW_INVALID, MRW_ERROR_UNSUPPORTED,
                  "room.wad");
    fixture_serve(host, "c.mdl", host->files.files[1].data, host->files.files[1].size);
    assert_status(load(preview, "c.mdl"), MRW_PREVIEW_INVALID, MRW_ERROR_NO_COMPANION, "cT.mdl");
    assert_status(load(preview, NULL), MRW_PREVIEW_INVALID, MRW_ERROR_MISUSE, "NULL");
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 1);
    assert_int_equal(host->totals->commands, 0);

    mrw_shutdown(host->renderer);
    assert_status(load(preview, "a.mdl"), MRW_PREVIEW_UNAVAILABLE, MRW_ERROR_MISUSE, "shut down");
    mrw_preview_destroy(preview);
}

HOST_TEST(all_previews_together_load_128_models)
{
    mrw_preview *first = fixture_open(host), *second = fixture_open(host);
    spend(host, first, 127);
    assert_ready(load(second, "a.mdl"));
    size_t opens = host->opens;
    assert_status(load(second, "b.mdl"), MRW_PREVIEW_OVER_CAPACITY, MRW_ERROR_LIMIT, "b.mdl");
    assert_status(fixture_draw(host, first, "b.mdl"), MRW_PREVIEW_MODEL_FAILED, MRW_ERROR_LIMIT,
                  "128");
    assert_int_equal(host->opens, opens);

    assert_ready(fixture_draw(host, second, "filler5.mdl"));
    test_host_model(host, "hosts.mdl", "o");
    assert_ready(fixture_draw(host, second, "hosts.mdl"));
    mrw_preview_destroy(first);
    mrw_preview_destroy(second);
}

HOST_TEST(a_texture_companion_counts_and_a_sequence_group_does_not)
{
    mrw_preview *preview = fixture_open(host);
    spend(host, preview, 124);
    assert_ready(load(preview, "b.mdl"));
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 126);
    const sample_sequence sequences[] = {{0}, {.group = 1}};
    fixture_serve_model(
        host, (sample_model){.name = "c.mdl", .sequences = sequences, .sequence_count = 2});
    assert_ready(load(preview, "c.mdl"));

    fixture_serve_model(host, (sample_model){.name = "d.mdl", .texture_companion = true});
    for (int attempt = 0; attempt < 2; attempt++)
        assert_status(load(preview, "d.mdl"), MRW_PREVIEW_OVER_CAPACITY, MRW_ERROR_LIMIT, "d.mdl");
    assert_ready(load(preview, "a.mdl"));
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 128);
    mrw_preview_destroy(preview);
}

HOST_TEST(only_a_map_change_refunds_the_count)
{
    mrw_preview *preview = fixture_open(host);
    spend(host, preview, 128);
    mrw_model_unload_file(host->renderer, "filler0.mdl");
    mrw_preview_destroy(preview);
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 128);

    preview = fixture_open(host);
    assert_status(load(preview, "a.mdl"), MRW_PREVIEW_OVER_CAPACITY, MRW_ERROR_LIMIT, "a.mdl");
    mrw_change_map(host->renderer);
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 0);
    assert_ready(load(preview, "a.mdl"));
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 1);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_thumbnail_costs_nothing_and_reads_no_material)
{
    mrw_preview *preview = fixture_open(host);
    spend(host, preview, 128);
    const mrw_preview_scene scene = {.viewport = {0, 0, 32, 32}};
    assert_ready(mrw_preview_thumbnail(preview, "b.mdl", &scene, &test_error));
    size_t bytes = host->memory.live_bytes, opens = host->opens;
    assert_ready(mrw_preview_thumbnail(preview, "a.mdl", &scene, &test_error));
    assert_int_equal(host->memory.live_bytes, bytes);
    assert_int_equal(host->opens, opens + 1);
    assert_int_equal(host->totals->triangles, 2);

    assert_ready(mrw_preview_thumbnail(preview, "filler0.mdl", &scene, &test_error));
    assert_ready(load(preview, "filler0.mdl"));
    assert_status(mrw_preview_thumbnail(preview, "gone.mdl", &scene, &test_error),
                  MRW_PREVIEW_NOT_FOUND, MRW_ERROR_NOT_FOUND, "gone.mdl");
    mrw_preview_destroy(preview);
}

HOST_TEST(a_model_that_fails_spares_the_others)
{
    mrw_preview *preview = fixture_open(host);
    fixture_serve_room(host);
    const mrw_preview_model models[] = {{.path = "gone.mdl"},
                                        {.path = "b.mdl", .carried = true},
                                        {.path = "a.mdl", .origin = {NAN, 0, 0}},
                                        {.path = "a.mdl", .camera_space = true, .fov = 180},
                                        {.path = "a.mdl"}};
    mrw_preview_scene scene = {.viewport = {0, 0, 8, 8}, .models = models, .model_count = 5};
    assert_status(mrw_preview_draw(preview, &scene, &test_error), MRW_PREVIEW_MODEL_FAILED,
                  MRW_ERROR_NOT_FOUND, "gone.mdl");
    assert_int_equal(host->totals->triangles, 1);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_bad_viewport_or_camera_draws_nothing)
{
    static const struct {
        mrw_rectangle viewport, clip;
        mrw_preview_camera camera;
    } cases[] = {
        {.viewport = {0, 0, 0, 8}},
        {.viewport = {0, 0, 8, -8}},
        {.viewport = {0, 0, INT32_MAX, 8}},
        {.viewport = {INT32_MAX, 0, 8, 8}},
        {.viewport = {0, 0, 8, 8}, .clip = {0, 0, -1, 4}},
        {.viewport = {0, 0, 8, 8}, .camera = {.fov = 180}},
        {.viewport = {0, 0, 8, 8}, .camera = {.angles = {0, INFINITY, 0}}},
    };
    mrw_preview *preview = fixture_open(host);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mrw_preview_scene scene = {
            .viewport = cases[i].viewport, .clip = cases[i].clip, .camera = cases[i].camera};
        assert_status(mrw_preview_draw(preview, &scene, &test_error), MRW_PREVIEW_BAD_VIEWPORT,
                      MRW_ERROR_MISUSE, "the ");
    }
    mrw_preview_scene hidden = {.viewport = {0, 0, 8, 8}, .clip = {8, 0, INT32_MAX, 8}};
    assert_ready(mrw_preview_draw(preview, &hidden, &test_error));
    assert_int_equal(host->totals->commands, 0);
    mrw_preview_destroy(preview);
}

HOST_TEST(drawing_needs_the_context_and_no_open_pass)
{
    mrw_preview *preview = fixture_open(host);
    fixture_serve_room(host);
    mrw_mock_set_current(host->mock, false);
    assert_status(fixture_draw(host, preview, "a.mdl"), MRW_PREVIEW_UNAVAILABLE,
                  MRW_ERROR_NO_CONTEXT, "not current");
    mrw_mock_set_current(host->mock, true);
    test_host_begin(host);
    assert_status(fixture_draw(host, preview, "a.mdl"), MRW_PREVIEW_UNAVAILABLE, MRW_ERROR_MISUSE,
                  "a pass is open");
    test_host_end(host);
    mrw_preview_destroy(preview);
}

HOST_TEST(measuring_gives_the_box_of_the_placed_model)
{
    mrw_preview *preview = fixture_open(host);
    fixture_serve_room(host);
    mrw_preview_model model = {.path = "a.mdl", .origin = {5, 0, 1}, .scale = 3, .mirrored = true};
    mrw_bounds box;
    assert_ready(mrw_preview_measure(preview, &model, &box, &test_error));
    REQUIRE(box.min.x == 5 && box.min.y == -3 && box.min.z == 1);
    REQUIRE(box.max.x == 5 && box.max.y == 0 && box.max.z == 7);
    mrw_preview_destroy(preview);
}

static float measured_height(mrw_preview *preview, uint32_t sequence, float position)
{
    mrw_preview_model model = {.path = "c.mdl", .sequence = sequence, .position = position};
    mrw_bounds box;
    assert_ready(mrw_preview_measure(preview, &model, &box, &test_error));
    return box.min.z;
}

HOST_TEST(a_position_spans_the_sequence_with_its_inputs_centred)
{
    const sample_key rise[] = {{{0, 0, 0}}, {{0, 0, 4}}, {{0, 0, 20}}};
    const sample_sequence sequences[] = {{.frame_count = 3, .keys = rise},
                                         {.blend_count = 2, .keys = rise}};
    const mrw_mdl_controller lift = {.motion = MRW_MDL_MOVE_X << 2, .start = -10, .end = 30};
    fixture_serve_model(host, (sample_model){.name = "c.mdl",
                                             .sequences = sequences,
                                             .sequence_count = 2,
                                             .controllers = &lift,
                                             .controller_count = 1});
    mrw_preview *preview = fixture_open(host);
    assert_float_equal(measured_height(preview, 0, 0), 0, 0.05f);
    assert_float_equal(measured_height(preview, 0, 0.75f), 12, 0.05f);
    assert_float_equal(measured_height(preview, 7, 9), 20, 0.05f);
    assert_float_equal(measured_height(preview, 1, 0), 2, 0.05f);
    mrw_preview_destroy(preview);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_tells_a_missing_model_from_a_bad_one),
        cmocka_unit_test(all_previews_together_load_128_models),
        cmocka_unit_test(a_texture_companion_counts_and_a_sequence_group_does_not),
        cmocka_unit_test(only_a_map_change_refunds_the_count),
        cmocka_unit_test(a_thumbnail_costs_nothing_and_reads_no_material),
        cmocka_unit_test(a_model_that_fails_spares_the_others),
        cmocka_unit_test(a_bad_viewport_or_camera_draws_nothing),
        cmocka_unit_test(drawing_needs_the_context_and_no_open_pass),
        cmocka_unit_test(measuring_gives_the_box_of_the_placed_model),
        cmocka_unit_test(a_position_spans_the_sequence_with_its_inputs_centred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

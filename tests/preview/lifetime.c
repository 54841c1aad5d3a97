/* What a preview holds, what it gives back, and how it follows its renderer's phases. */
#include "fixtures.h"

/* The backdrop, the obstacle twice, two models, and those again to be picked. */
#define FULL_TRIANGLES (2 + 4 + 2 + 2)

static mrw_preview *open_room(test_host *host)
{
    fixture_serve_room(host);
    mrw_preview *preview = fixture_open(host);
    assert_ok(mrw_preview_set_backdrop(preview, &fixture_room, &test_error));
    return preview;
}

static void draw_all(test_host *host, mrw_preview *preview)
{
    test_host_reset(host);
    assert_ready(mrw_preview_draw(preview, &fixture_full_scene, &test_error));
    assert_int_equal(host->totals->triangles, FULL_TRIANGLES);
    test_host_require_true_stats(host);
}

static uint64_t count_uploads(const test_host *host)
{
    return host->totals->calls[MRW_COMMAND_WRITE_BUFFER] +
           host->totals->calls[MRW_COMMAND_WRITE_TEXTURE];
}

HOST_TEST(a_warm_draw_allocates_opens_and_creates_nothing)
{
    mrw_preview *preview = open_room(host);
    draw_all(host, preview);
    size_t allocations = host->memory.allocations, opens = host->opens;
    draw_all(host, preview);
    assert_int_equal(host->memory.allocations, allocations);
    assert_int_equal(host->opens, opens);
    for (mrw_command command = 0; command <= MRW_COMMAND_COPY_TEXTURE; command++)
        assert_int_equal(host->totals->calls[command], 0);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_plain_scene_makes_no_target_and_never_waits)
{
    fixture_serve_room(host);
    mrw_preview *preview = fixture_open(host);
    assert_ready(fixture_draw(host, preview, "a.mdl"));
    assert_int_equal(host->totals->draw_calls, 1);
    assert_int_equal(host->totals->calls[MRW_COMMAND_CLEAR], 1);
    assert_int_equal(host->totals->calls[MRW_COMMAND_CREATE_FRAMEBUFFER], 0);
    assert_int_equal(host->totals->calls[MRW_COMMAND_READ_PIXEL], 0);
    assert_int_equal(mrw_preview_get_result(preview)->texture, 0);
    mrw_preview_destroy(preview);
}

HOST_TEST(closing_releases_the_backdrop_and_the_texture)
{
    mrw_preview *preview = open_room(host);
    draw_all(host, preview);
    mrw_preview_destroy(preview);
    uint64_t objects = host->totals->live_objects;
    size_t bytes = host->memory.live_bytes;

    preview = open_room(host);
    draw_all(host, preview);
    assert_true(host->totals->live_objects > objects);
    mrw_preview_destroy(preview);
    assert_int_equal(host->totals->live_objects, objects);
    assert_int_equal(host->memory.live_bytes, bytes);
}

HOST_TEST(closing_evicts_its_models_and_keeps_their_metadata)
{
    fixture_serve_room(host);
    mrw_preview *preview = fixture_open(host);
    mrw_model_id model = {0};
    assert_ready(mrw_preview_load(preview, "a.mdl", &model, &test_error));
    assert_ready(fixture_draw(host, preview, "a.mdl"));
    uint64_t cold_uploads = count_uploads(host);
    mrw_preview_destroy(preview);

    assert_int_equal(mrw_model_get_info(host->renderer, model)->texture_count, 1);
    assert_int_equal(mrw_get_preview_file_count(host->renderer), 1);
    test_host_frame(host, model);
    assert_true(host->totals->calls[MRW_COMMAND_WRITE_BUFFER] > 0);
    assert_in_range(host->totals->calls[MRW_COMMAND_WRITE_TEXTURE], 1, cold_uploads);
}

HOST_TEST(the_last_preview_takes_its_images_and_targets_with_it)
{
    mrw_preview *first = open_room(host), *second = fixture_open(host);
    assert_ready(fixture_draw(host, second, "a.mdl"));
    uint64_t plain_bytes = host->totals->live_bytes;
    fixture_serve_text(host, "a.mat",
                       "{\"version\": 1, \"materials\": {\"skin.bmp\": {\"program\": \"studio\", "
                       "\"params\": {\"uOutlineWidth\": 2, \"uBaseTexture\": "
                       "{\"texture\": \"materials/masks/noise/fine.png\"}}}}}");
    mrw_reload_materials(host->renderer, NULL);
    assert_ready(mrw_preview_draw(first, &fixture_full_scene, &test_error));
    mrw_preview_destroy(first);
    assert_true(host->totals->live_bytes > plain_bytes + MRW_STOCK_IMAGE_BYTES);
    mrw_preview_destroy(second);
    assert_true(host->totals->live_bytes <= plain_bytes);
}

HOST_TEST(closing_leaves_other_previews_and_the_hosts_models_alone)
{
    mrw_preview *first = open_room(host), *second = open_room(host);
    mrw_model_id own = test_host_model(host, "hosts.mdl", "o");
    draw_all(host, first);
    draw_all(host, second);
    assert_ready(fixture_draw(host, first, "hosts.mdl"));
    mrw_preview_destroy(first);

    draw_all(host, second);
    assert_int_equal(count_uploads(host), 0);
    test_host_frame(host, own);
    assert_int_equal(count_uploads(host), 0);
    mrw_preview_destroy(second);
}

HOST_TEST(a_preview_outlives_a_map_change_and_a_disconnect)
{
    mrw_preview *preview = open_room(host);
    draw_all(host, preview);
    mrw_change_map(host->renderer);
    draw_all(host, preview);
    mrw_disconnect(host->renderer);
    assert_int_equal(mrw_preview_get_result(preview)->texture, 0);
    assert_int_equal(host->totals->live_bytes, 0);
    draw_all(host, preview);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_lost_context_gets_no_call_and_the_next_needs_no_file)
{
    mrw_preview *preview = open_room(host);
    draw_all(host, preview);
    size_t opens = host->opens;
    mrw_mock_lose_context(host->mock);
    mrw_context_lost(host->renderer);
    assert_int_equal(mrw_preview_get_result(preview)->texture, 0);
    assert_status(fixture_draw(host, preview, "a.mdl"), MRW_PREVIEW_UNAVAILABLE,
                  MRW_ERROR_NO_CONTEXT, "no backend");

    mrw_mock_set_current(host->mock, true);
    assert_ok(mrw_set_backend(host->renderer, mrw_mock_get_backend(host->mock), &test_error));
    draw_all(host, preview);
    assert_int_equal(host->opens, opens);
    mrw_preview_destroy(preview);
}

HOST_TEST(a_shutdown_deletes_what_an_open_preview_made)
{
    mrw_preview *preview = open_room(host);
    draw_all(host, preview);
    mrw_shutdown(host->renderer);
    assert_int_equal(host->totals->live_objects, 0);
    assert_fails(mrw_preview_create(host->renderer, &test_error), MRW_ERROR_MISUSE, "shut down");
    mrw_preview_destroy(preview);
}

HOST_TEST(a_failed_compile_is_logged_once_until_programs_are_reloaded)
{
    mrw_preview *preview = open_room(host);
    mrw_mock_fail_creation(host->mock, 0);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_status(mrw_preview_draw(preview, &fixture_full_scene, &test_error),
                      MRW_PREVIEW_UNAVAILABLE, MRW_ERROR_PROGRAM, "");
    assert_int_equal(host->log_count, 1);
    mrw_reload_programs(host->renderer);
    draw_all(host, preview);
    mrw_preview_destroy(preview);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_draw_allocates_opens_and_creates_nothing),
        cmocka_unit_test(a_plain_scene_makes_no_target_and_never_waits),
        cmocka_unit_test(closing_releases_the_backdrop_and_the_texture),
        cmocka_unit_test(closing_evicts_its_models_and_keeps_their_metadata),
        cmocka_unit_test(the_last_preview_takes_its_images_and_targets_with_it),
        cmocka_unit_test(closing_leaves_other_previews_and_the_hosts_models_alone),
        cmocka_unit_test(a_preview_outlives_a_map_change_and_a_disconnect),
        cmocka_unit_test(a_lost_context_gets_no_call_and_the_next_needs_no_file),
        cmocka_unit_test(a_shutdown_deletes_what_an_open_preview_made),
        cmocka_unit_test(a_failed_compile_is_logged_once_until_programs_are_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each allocation, and each creation on the GPU, fails in turn. */
#include "support/host.h"

static void serve_model(test_host *host)
{
    const sample_texture textures[] = {{.name = "DM_Base.bmp", .width = 600, .height = 600}};
    const sample_sequence sequences[] = {{0}, {.group = 1}};
    test_host_serve(host, test_write_triangle((sample_model){.name = "a.mdl",
                                                             .sequences = sequences,
                                                             .sequence_count = 2,
                                                             .textures = textures,
                                                             .texture_count = 1,
                                                             .texture_companion = true}));
}

/* Grows the queue and the skin pages on its way. */
static bool draw_pass(mrw_renderer *renderer, mrw_model_id model, mrw_error *error)
{
    bool drawn = mrw_begin_pass(renderer, &(mrw_pass_desc){0}, error);
    mrw_draw_desc draw = {.model = model};
    for (int i = 0; drawn && i < 300; i++) {
        draw.team_colors.top = (uint8_t)(i / 100);
        draw.glow_shell = i == 299;
        drawn = mrw_draw(renderer, &draw, error);
    }
    drawn = drawn && mrw_begin_parts(renderer, &draw, error) &&
            mrw_draw_part(renderer, 0, 0, MRW_LAYER_SURFACE, error);
    return mrw_end_pass(renderer, error) && drawn;
}

static bool run_cycle(test_host *host)
{
    mrw_renderer *renderer = host->renderer;
    mrw_error *error = &test_error;
    test_host_reset(host);
    mrw_model_id model = mrw_model_load(renderer, "a.mdl", error);
    return !mrw_model_is_null(model) &&
           mrw_set_shell_image(renderer, (uint8_t[16]){0}, 2, 2, error) &&
           mrw_set_schedule(renderer, MRW_SCHEDULE_MERGED, error) &&
           draw_pass(renderer, model, error) && mrw_model_reload(renderer, model, error) &&
           mrw_set_schedule(renderer, MRW_SCHEDULE_PER_PACKET, error) &&
           draw_pass(renderer, model, error);
}

/* Returns how many steps there were to fail. */
static uint32_t fail_each_step(mrw_mock_desc mock, void (*arm)(test_host *, uint32_t))
{
    for (uint32_t step = 0;; step++) {
        test_host host;
        test_host_open(&host, mock, (mrw_renderer_desc){0});
        serve_model(&host);
        arm(&host, step);
        test_error = (mrw_error){0};
        bool finished = run_cycle(&host);
        if (!finished) {
            assert_true(test_error.code == MRW_ERROR_OUT_OF_MEMORY ||
                        test_error.code == MRW_ERROR_PROGRAM);
            mrw_reload_programs(host.renderer);
            assert_ok(run_cycle(&host));
        }
        assert_int_equal(host.totals->triangles, 2 * 302);

        /* A model is drawn even if its materials cannot be chosen, and only the log is told. */
        bool survived =
            finished && host.failing_allocation > 0 && host.allocations >= host.failing_allocation;
        if (survived)
            assert_contains(host.last_log, "memory");
        test_host_close(&host);
        if (finished && !survived)
            return step;
    }
}

static void fail_allocation(test_host *host, uint32_t step)
{
    host->failing_allocation = host->allocations + step + 1;
}

static void fail_creation(test_host *host, uint32_t step)
{
    mrw_mock_fail_creation(host->mock, step);
}

TEST(any_failed_allocation_is_an_error_that_passes)
{
    assert_true(fail_each_step((mrw_mock_desc){0}, fail_allocation) > 20);
}

TEST(any_failed_creation_is_an_error_that_passes)
{
    assert_true(fail_each_step((mrw_mock_desc){0}, fail_creation) > 15);
    assert_true(fail_each_step((mrw_mock_desc){.only_gl33 = true}, fail_creation) > 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_failed_allocation_is_an_error_that_passes),
        cmocka_unit_test(any_failed_creation_is_an_error_that_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

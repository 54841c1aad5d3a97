/* Rigid instancing, under the per-packet schedule. */
#include "support/host.h"

static void draw_all(test_host *host, const mrw_draw_desc *draws, size_t count)
{
    assert_ok(mrw_set_schedule(host->renderer, MRW_SCHEDULE_PER_PACKET, &test_error));
    test_host_reset(host);
    test_host_begin(host);
    for (size_t i = 0; i < count; i++)
        assert_ok(mrw_draw(host->renderer, &draws[i], &test_error));
    test_host_end(host);
}

static void assert_falls_back(test_host *host, mrw_draw_desc first, mrw_draw_desc second,
                              mrw_rigid_fallback reason)
{
    draw_all(host, (mrw_draw_desc[]){first, second}, 2);
    assert_int_equal(host->totals->calls[MRW_COMMAND_DRAW_INSTANCED], 0);
    assert_true(host->stats->rigid_fallbacks[reason] > 0);
    assert_int_equal(host->totals->triangles, host->stats->triangles_selected);
}

static mrw_draw_desc draw_of_mesh(test_host *host, sample_mesh mesh)
{
    static const sample_bone bones[2];
    sample_body_part part = {"body", &(sample_submodel){"only", &mesh, 1}, 1};
    sample_model model = {
        .bones = bones, .bone_count = 2, .body_parts = &part, .body_part_count = 1};
    return (mrw_draw_desc){.model = test_load_files(host->renderer, sample_write(&model))};
}

HOST_TEST(matrix_opacity_and_body_may_differ_within_one_draw)
{
    const sample_submodel bodies[] = {*test_triangle_part.submodels, *test_triangle_part.submodels};
    mrw_model_id model = test_load_files(
        host->renderer,
        sample_write(&(sample_model){.body_parts = &(sample_body_part){"gibs", bodies, 2},
                                     .body_part_count = 1}));
    mrw_transform bones[10] = {0};
    mrw_draw_desc draws[10];
    for (uint8_t i = 0; i < 10; i++) {
        bones[i].rows[0][3] = i;
        draws[i] = (mrw_draw_desc){.model = model,
                                   .bones = &bones[i],
                                   .body = i % 2u,
                                   .render_mode = MRW_RENDER_TEXTURE,
                                   .render_amount = (uint8_t)(100 + i)};
    }
    draw_all(host, draws, 10);
    assert_int_equal(host->totals->draw_calls, 1);
    const mrw_mock_draw *call = mrw_mock_get_draw(host->mock, 0);
    assert_true(call->command == MRW_COMMAND_DRAW_INSTANCED && call->range_count == 10);
    for (uint32_t i = 0; i < 10; i++)
        assert_true(call->ranges[i].mesh == i % 2 && call->ranges[i].triangles == 1);
    assert_int_equal(test_host_record(host, MRW_COMMAND_STREAM_BUFFER, 0)->size, 10 * 64);
    assert_int_equal(host->stats->triangles_selected, 10);
    assert_int_equal(host->stats->triangles_submitted, 20);
}

HOST_TEST(more_instances_than_a_buffer_holds_take_more_draws)
{
    static mrw_draw_desc draws[500];
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    for (size_t i = 0; i < COUNT_OF(draws); i++)
        draws[i].model = model;
    draw_all(host, draws, COUNT_OF(draws));
    assert_int_equal(host->stats->instances, 500);
    assert_int_equal(host->totals->draw_calls, 3);
}

HOST_TEST(geometry_that_is_not_one_small_rigid_mesh_falls_back)
{
    mrw_draw_desc draw = {.model = test_host_model(host, "two.mdl", "oo")};
    assert_falls_back(host, draw, draw, MRW_RIGID_SEVERAL_MESHES);
    draw = draw_of_mesh(host, (sample_mesh){(sample_corner[3]){{.bone = 1}}, 1, 0});
    assert_falls_back(host, draw, draw, MRW_RIGID_SEVERAL_BONES);
    draw = draw_of_mesh(
        host, (sample_mesh){(sample_corner[3]){{.has_normal_bone = true, .normal_bone = 1}}, 1, 0});
    assert_falls_back(host, draw, draw, MRW_RIGID_SEVERAL_BONES);
    static const sample_corner many[3 * 257];
    draw = draw_of_mesh(host, (sample_mesh){many, 257, 0});
    assert_falls_back(host, draw, draw, MRW_RIGID_TOO_LARGE);
}

HOST_TEST(any_difference_in_shared_state_falls_back)
{
    mrw_model_id model = test_host_model(host, "a.mdl", "o");
    mrw_draw_desc plain = {.model = model};
    assert_falls_back(host, plain, (mrw_draw_desc){.model = test_host_model(host, "b.mdl", "o")},
                      MRW_RIGID_OTHER_MODEL);

    const mrw_draw_desc others[] = {
        {.model = model, .light.ambient = 191},
        {.model = model, .culling = MRW_CULL_NONE},
        {.model = model, .render_mode = MRW_RENDER_TEXTURE, .render_amount = 255},
        {.model = model,
         .entity_lights = &(mrw_entity_light){.radius = 9},
         .entity_light_count = 1},
        {.model = model, .host_skins = (mrw_host_skin[4]){{.texture = 900}}},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_falls_back(host, plain, others[i], MRW_RIGID_OTHER_STATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_opacity_and_body_may_differ_within_one_draw),
        cmocka_unit_test(more_instances_than_a_buffer_holds_take_more_draws),
        cmocka_unit_test(geometry_that_is_not_one_small_rigid_mesh_falls_back),
        cmocka_unit_test(any_difference_in_shared_state_falls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What bone weights cost, and files whose weights are odd or damaged. */
#include "support/host.h"

#include <samples.h>

#include <math.h>

static uint32_t last_program(const test_host *host)
{
    return test_host_record(host, MRW_COMMAND_USE_PROGRAM,
                            (size_t)host->totals->calls[MRW_COMMAND_USE_PROGRAM] - 1)
        ->object;
}

HOST_TEST(only_a_call_with_a_weighted_model_uses_the_program_for_weights)
{
    mrw_model_id plain = test_host_model(host, "plain.mdl", "oc");
    mrw_model_id weighted = test_load_files(host->renderer, sample_tentacle(0));
    test_host_frame(host, plain);
    const uint32_t plain_program = last_program(host);

    test_host_reset(host);
    test_host_begin(host);
    for (int i = 0; i < 9; i++)
        test_host_draw(host, i % 2 ? weighted : plain);
    test_host_end(host);
    assert_int_equal(host->totals->draw_calls, 1);
    assert_int_not_equal(last_program(host), plain_program);

    test_host_frame(host, plain);
    assert_int_equal(last_program(host), plain_program);
}

HOST_TEST(programs_for_weights_are_compiled_ahead_once_a_model_has_them)
{
    assert_ok(mrw_compile_programs(host->renderer, &test_error));
    mrw_model_id weighted = test_load_files(host->renderer, sample_tentacle(0));
    mrw_mock_clear(host->mock);
    assert_ok(mrw_compile_programs(host->renderer, &test_error));
    assert_true(host->totals->calls[MRW_COMMAND_CREATE_PROGRAM] > 0);
    test_host_frame(host, weighted);
    assert_int_equal(host->totals->calls[MRW_COMMAND_CREATE_PROGRAM], 0);
}

TEST(weights_that_a_buffer_texture_cannot_reach_fail_the_draw)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.max_buffer_texels = 65536, .only_gl33 = true},
                   (mrw_renderer_desc){0});
    test_host_begin(&host);
    for (uint32_t i = 0; i < 2; i++)
        test_host_draw(&host, test_load_files(host.renderer, sample_heavy_player(i)));
    mrw_material_id cel = mrw_material_create(host.renderer, "cel", NULL);
    mrw_draw_desc draw = {.model = test_load_files(host.renderer, sample_tentacle(0)),
                          .materials = (mrw_material_id[]){cel, cel}};
    for (int i = 0; i < 2; i++)
        assert_fails(mrw_draw(host.renderer, &draw, &test_error), MRW_ERROR_LIMIT, "bone weights");
    assert_int_equal(host.log_count, 0); /* the material is not blamed */
    test_host_end(&host);
    test_host_close(&host);
}

/* A triangle at X = 1 on bone 1, with these weights. */
static sample_files write_weighted(mrw_mdl_weights weights)
{
    static const sample_bone bones[3] = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
    const mrw_transform same = {{{1}, {0, 1}, {0, 0, 1}}};
    sample_corner corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = (sample_corner){{1, (float)i, 0}, .bone = 1, .weights = weights};
    const sample_submodel submodel = {"", &(sample_mesh){corners, 1, 0}, 1};
    return sample_write(&(sample_model){.bones = bones,
                                        .bone_count = 3,
                                        .body_parts = &(sample_body_part){"", &submodel, 1},
                                        .body_part_count = 1,
                                        .pose_to_bone = (mrw_transform[]){same, same, same}});
}

/* Its X, when the bones move it by 0, 254 and 509. */
static float posed_x(test_host *host, mrw_model_id model)
{
    mrw_transform bones[3];
    for (int i = 0; i < 3; i++)
        bones[i] = (mrw_transform){{{1, 0, 0, fmaxf((float)i * 255 - 1, 0)}, {0, 1}, {0, 0, 1}}};
    mrw_bounds tight, loose;
    assert_ok(mrw_pose_tight_bounds(host->renderer, model, bones, 0, &tight, &test_error) &&
              mrw_pose_bounds(host->renderer, model, bones, &loose, &test_error));
    assert_true(loose.min.x <= tight.min.x + 0.01f && loose.max.x >= tight.max.x - 0.01f);
    test_host_frame(host, model);
    return roundf(tight.min.x);
}

HOST_TEST(odd_weights_follow_xash3d_s_rules)
{
    static const struct {
        mrw_mdl_weights weights;
        float x;
    } cases[] = {
        {{{0}, {2, -1, -1, -1}}, 510},          /* one bone has it all, whatever its share */
        {{{0, 55}, {1, 2, -1, -1}}, 310},       /* the first gets the rest */
        {{{255, 255}, {1, 2, -1, -1}}, 765},    /* too much stays too much */
        {{{200, 55, 99}, {1, 2, -1, -1}}, 310}, /* an unused slot's share is ignored */
        {{{0}, {-1, -1, -1, -1}}, 255},         /* with no bone, its own stands in */
        {{{200, 55}, {100, 2, -1, -1}}, 310},   /* and for one that the model lacks */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(posed_x(host, test_load_files(host->renderer,
                                                  write_weighted(cases[i].weights))) == cases[i].x);
}

HOST_TEST(damaged_weights_fail_the_draw_and_say_why)
{
    static const char *const causes[] = {"no bind pose", "bone weights, 3 at", "not a finite"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        sample_files files = write_weighted((mrw_mdl_weights){.bones = {0, -1, -1, -1}});
        mrw_mdl_header *header = test_header(&files);
        mrw_mdl_body_part *part = test_record(&files, header->body_parts.offset);
        mrw_mdl_submodel *submodel = test_record(&files, part->submodels);
        mrw_mdl_bone *bones = test_record(&files, header->bones.offset);
        if (i == 0)
            header->flags &= ~MRW_MDL_HAS_BONE_INFO;
        else if (i == 1)
            submodel->weights[0] = header->length - 8;
        else
            *(float *)(bones + 3) = NAN;
        mrw_model_id model = test_load_files(host->renderer, files);
        const mrw_error *error = mrw_model_get_info(host->renderer, model)->draw_error;
        REQUIRE(error);
        assert_contains(error->message, causes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_call_with_a_weighted_model_uses_the_program_for_weights),
        cmocka_unit_test(programs_for_weights_are_compiled_ahead_once_a_model_has_them),
        cmocka_unit_test(weights_that_a_buffer_texture_cannot_reach_fail_the_draw),
        cmocka_unit_test(odd_weights_follow_xash3d_s_rules),
        cmocka_unit_test(damaged_weights_fail_the_draw_and_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* marrow-bench runs, and reports in the promised shape. No time is ever judged. */
#include "pictures.h"
#include "program.h"

#include <string.h>

#define BENCH(...)                                                                                 \
    run_program((const char *[]){BENCH_PATH, "--rounds", "2", "--scale", "0.04", __VA_ARGS__, NULL})

static const char *const scenes[] = {"crowd", "props", "heavy", "mixed"};
static const char *const paths[] = {"stock_immediate", "stock_arrays", "per_packet", "merged",
                                    "floor"};

static void check_scene(const cJSON *scene)
{
    assert_int_equal(cJSON_GetArraySize(scene), COUNT_OF(paths));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const cJSON *figures = member(scene, paths[i]);
        assert_true(number_member(figures, "submit_ms") >= 0);
        assert_true(number_member(figures, "frame_ms") >= 0);
        assert_true(number_member(figures, "draw_calls") >= 0);
        assert_int_equal(number_member(figures, "allocations"), 0);
    }
    double merged = number_member(member(scene, "merged"), "draw_calls");
    assert_in_range(merged, 1, 8);
    assert_true(merged < number_member(member(scene, "per_packet"), "draw_calls"));
}

/* Success also says that the benchmark found the pictures of all paths alike. */
static void check_report(outcome run, bool is_null)
{
    cJSON *report = parse_json(assert_succeeds(run).output);
    assert_int_equal(strcmp(text_member(report, "renderer"), "null") == 0, is_null);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        check_scene(member(member(report, "scenes"), scenes[i]));
    cJSON_Delete(report);
}

TEST(every_scene_and_path_is_reported_without_gl)
{
    check_report(BENCH("--backend", "null", "--json"), true);
}

TEST(every_path_draws_the_same_picture_on_gl)
{
    check_report(BENCH("--json", "--pictures", "."), false);
    survey merged = survey_picture("crowd-merged.png");
    mrw_rgb background = {merged.corner[0], merged.corner[1], merged.corner[2]};
    assert_true(merged.covered > 1000);
    assert_true(percent_agreeing("crowd-merged.png", "crowd-stock_immediate.png", background, 4) >=
                99);
}

TEST(the_table_holds_the_chosen_scene_alone)
{
    outcome run = assert_succeeds(BENCH("--backend", "null", "--scene", "props"));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_contains(run.output, paths[i]);
    assert_contains(run.output, "props");
    assert_null(strstr(run.output, "crowd"));
}

TEST(bad_usage_is_2_and_bad_input_1)
{
    assert_contains(assert_succeeds(BENCH("--help")).output, "Example: marrow-bench");
    assert_exits(BENCH("--scene", "parade"), 2, "parade");
    assert_exits(BENCH("--backend", "null", "--models", "absent"), 1, "absent");
}

int main(void)
{
    enter_scratch_folder("tools-benchmark");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_and_path_is_reported_without_gl),
        cmocka_unit_test(every_path_draws_the_same_picture_on_gl),
        cmocka_unit_test(the_table_holds_the_chosen_scene_alone),
        cmocka_unit_test(bad_usage_is_2_and_bad_input_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* marrow-bench runs, and reports in the promised shape. No time is ever judged. */
#include "pictures.h"
#include "program.h"

#include <string.h>

#define BENCH(...)                                                                                 \
    run_program((const char *[]){BENCH_PATH, "--rounds", "2", "--scale", "0.04", __VA_ARGS__, NULL})

static const char *const scenes[] = {"crowd", "props", "heavy", "mixed"};
static const char *const paths[] = {"stock_immediate", "stock_arrays", "per_packet", "merged",
                                    "floor"};
static const char *const outline_paths[] = {"per_packet", "merged", "glow_64", "no_effects"};

static void check_scene(const cJSON *scene, const char *const *names, size_t count,
                        const char *merged_path)
{
    assert_int_equal(cJSON_GetArraySize(scene), count);
    for (size_t i = 0; i < count; i++) {
        const cJSON *figures = member(scene, names[i]);
        assert_true(number_member(figures, "submit_ms") >= 0);
        assert_true(number_member(figures, "frame_ms") >= 0);
        assert_true(number_member(figures, "draw_calls") >= 0);
        assert_int_equal(number_member(figures, "allocations"), 0);
    }
    double merged = number_member(member(scene, merged_path), "draw_calls");
    assert_in_range(merged, 1, 8);
    assert_true(merged < number_member(member(scene, "per_packet"), "draw_calls"));
}

/* Success also says that the benchmark found the pictures of all paths alike. */
static void check_report(outcome run, bool is_null)
{
    cJSON *report = parse_json(assert_succeeds(run).output);
    assert_int_equal(strcmp(text_member(report, "renderer"), "null") == 0, is_null);
    const cJSON *reported = member(report, "scenes");
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        check_scene(member(reported, scenes[i]), paths, COUNT_OF(paths), "merged");
    check_scene(member(reported, "finishes"), paths + 2, COUNT_OF(paths) - 2, "merged");
    check_scene(member(reported, "outlines"), outline_paths, COUNT_OF(outline_paths), "no_effects");
    assert_true(number_member(member(report, "poses"), "marrow_us") > 0);
    assert_true(number_member(member(report, "memory"), "gpu_bytes") > 0);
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

    /* The paths of `outlines` are compared for their cost, so each must draw more than the last. */
    assert_true(survey_picture("outlines-no_effects.png").covered <
                survey_picture("outlines-merged.png").covered);
    assert_true(survey_picture("outlines-merged.png").covered <
                survey_picture("outlines-glow_64.png").covered);
}

TEST(all_256_finishes_take_at_most_8_calls_and_no_allocation)
{
    outcome run = BENCH("--backend", "null", "--scene", "finishes", "--scale", "1", "--json");
    cJSON *report = parse_json(assert_succeeds(run).output);
    check_scene(member(member(report, "scenes"), "finishes"), paths + 2, COUNT_OF(paths) - 2,
                "merged");
    cJSON_Delete(report);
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

TEST(uploads_are_measured_only_when_asked_for)
{
    cJSON *report = parse_json(assert_succeeds(BENCH("--scene", "uploads", "--json")).output);
    const cJSON *uploads = member(report, "uploads");
    assert_true(number_member(uploads, "last_ns_a_byte") > 0);
    assert_true(number_member(uploads, "raw_bytes") > 1e6);
    assert_null(cJSON_GetObjectItem(report, "memory"));
    cJSON_Delete(report);
}

int main(void)
{
    enter_scratch_folder("tools-benchmark");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_and_path_is_reported_without_gl),
        cmocka_unit_test(every_path_draws_the_same_picture_on_gl),
        cmocka_unit_test(all_256_finishes_take_at_most_8_calls_and_no_allocation),
        cmocka_unit_test(the_table_holds_the_chosen_scene_alone),
        cmocka_unit_test(bad_usage_is_2_and_bad_input_1),
        cmocka_unit_test(uploads_are_measured_only_when_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

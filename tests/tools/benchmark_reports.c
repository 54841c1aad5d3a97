/* The benchmark's statistics, comparison and plot, on fixed figures. Nothing is measured. */
#include "program.h"

#include <bench/statistics.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BENCH(...) run_program((const char *[]){BENCH_PATH, __VA_ARGS__, NULL})
#define COMPARE(...) BENCH("--compare", "old.json", "--load", "new.json", __VA_ARGS__)
#define WORSE 3

/* A run of one scene. Zeros give one where the baseline takes 10 ms, and `merged` 1 ms. */
typedef struct fixture {
    const char *renderer, *scene;
    double machine; /* all times are longer by this fraction */
    double cpu;     /* and these of `merged` by these */
    double frame;
    double spread, lost_cpu_share;
    int more_calls, more_models, fewer_rounds;
    bool no_baseline;
} fixture;

static void add_time(cJSON *object, const char *name, double median, double spread)
{
    const char *const infixes[] = {"_q1", "", "_q3"};
    for (int i = 0; i < 3; i++) {
        char key[32];
        snprintf(key, sizeof key, "%s%s_ms", name, infixes[i]);
        cJSON_AddNumberToObject(object, key, median * (1 + (i - 1) * spread));
    }
}

static void add_path(cJSON *paths, const char *name, double cpu, double frame, double spread,
                     int calls)
{
    cJSON *path = cJSON_AddObjectToObject(paths, name);
    add_time(path, "cpu", cpu, spread);
    add_time(path, "frame", frame, spread);
    cJSON_AddNumberToObject(path, "draw_calls", calls);
    cJSON_AddNumberToObject(path, "allocations", 0);
}

static void save_run(const char *name, fixture run)
{
    const char *scene = run.scene ? run.scene : "crowd";
    double unit = 1 + run.machine;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "renderer", run.renderer ? run.renderer : "llvmpipe (LLVM 15)");
    cJSON_AddStringToObject(root, "sweep", "models");
    cJSON *paths = cJSON_AddObjectToObject(cJSON_AddObjectToObject(root, "scenes"), scene);
    if (!run.no_baseline)
        add_path(paths, "stock_arrays", 10 * unit, 20 * unit, run.spread, 300 + run.more_models);
    add_path(paths, "per_packet", 5 * unit, 8 * unit, run.spread, 300);
    add_path(paths, "merged", unit * (1 + run.cpu), 2 * unit * (1 + run.frame), run.spread,
             2 + run.more_calls);
    cJSON *conditions = cJSON_AddObjectToObject(cJSON_AddObjectToObject(root, "conditions"), scene);
    cJSON_AddNumberToObject(conditions, "models", 100 + run.more_models);
    cJSON_AddNumberToObject(conditions, "packets", 100);
    cJSON_AddNumberToObject(conditions, "triangles", 50000);
    cJSON_AddNumberToObject(conditions, "rounds", 50 - run.fewer_rounds);
    cJSON_AddNumberToObject(conditions, "cpu_share", 1 - run.lost_cpu_share);
    add_time(conditions, "calibration", unit / 2, run.spread);
    char *text = cJSON_Print(root);
    save_text(name, text);
    cJSON_free(text);
    cJSON_Delete(root);
}

static outcome compare_with_old(fixture run)
{
    save_run("new.json", run);
    return COMPARE(NULL);
}

#define AGAINST_OLD(...) compare_with_old((fixture){__VA_ARGS__})

static outcome against_plain(fixture run)
{
    save_run("old.json", (fixture){0});
    return compare_with_old(run);
}

#define AGAINST_PLAIN(...) against_plain((fixture){__VA_ARGS__})

static void assert_says(outcome run, int status, const char *words)
{
    assert_int_equal(run.status, status);
    assert_contains(run.output, words);
}

TEST(quartiles_lie_between_samples)
{
    bench_summary summary = bench_summarize((double[]){8, 1, 4, 2}, 4);
    assert_true(summary.of[BENCH_Q1] == 1.75 && summary.of[BENCH_MEDIAN] == 3);
    assert_true(summary.of[BENCH_Q3] == 5 && summary.of[BENCH_MAX] == 8);
    assert_float_equal(bench_spread(&summary), 3.25 / 6, 1e-6);
    assert_true(bench_median((double[]){7}, 1) == 7);
    assert_true(isnan(bench_median(NULL, 0)));
}

TEST(a_99th_percentile_takes_100_samples)
{
    double values[250];
    for (int i = 0; i < 250; i++)
        values[i] = i + 1;
    assert_true(isnan(bench_summarize(values, 99).of[BENCH_P99]));
    assert_true(bench_summarize(values, 100).of[BENCH_P99] == 99);
    assert_true(bench_summarize(values, 250).of[BENCH_P99] == 248);
}

TEST(throughput_is_of_the_median_frame)
{
    save_run("new.json", (fixture){.spread = 0.125});
    outcome table = assert_succeeds(BENCH("--load", "new.json"));
    assert_contains(table.output, "2.000   12.5%");
    assert_contains(table.output, "50.0k        25.0M");
    assert_contains(table.output, "--rounds 100");
    cJSON *run = parse_json(assert_succeeds(BENCH("--load", "new.json", "--json")).output);
    const cJSON *merged = member(member(member(run, "scenes"), "crowd"), "merged");
    assert_float_equal(number_member(merged, "packets_per_second"), 50e3, 1e-3);
    assert_float_equal(number_member(merged, "triangles_per_second"), 25e6, 1);
    assert_true(cJSON_IsNull(member(merged, "frame_p99_ms")));
    cJSON_Delete(run);
}

TEST(a_time_must_change_both_by_itself_and_against_the_reference)
{
    assert_says(AGAINST_PLAIN(.machine = 2), 0, "Of 8 figures compared, 0 worse and 0 better");
    assert_says(AGAINST_PLAIN(.machine = 2, .no_baseline = true), 0, "8 figures compared, 0 worse");
    assert_says(AGAINST_PLAIN(.machine = 0.5, .cpu = 1), WORSE,
                "worse   crowd merged cpu_ms: 1.000 to 3.000, judged as 2.00x");
    /* The processor is twice as fast, and the GPU the same. */
    assert_says(AGAINST_PLAIN(.machine = -0.5, .frame = 1), 0, "0 worse");
    assert_says(AGAINST_PLAIN(.cpu = 1, .no_baseline = true), WORSE, "1 worse");
    assert_says(AGAINST_PLAIN(.cpu = -0.5), 0, "better  crowd merged cpu_ms");
    assert_says(AGAINST_PLAIN(.renderer = "llvmpipe (LLVM 19)"), 0, "0 worse");
}

TEST(a_change_must_pass_the_noise_and_the_tolerance)
{
    assert_says(AGAINST_PLAIN(.cpu = 0.15), 0, "0 worse");
    assert_says(COMPARE("--tolerance", "5"), WORSE, "1 worse");
    assert_says(AGAINST_PLAIN(.cpu = 0.4), WORSE, "1 worse");
    assert_says(AGAINST_PLAIN(.cpu = 0.4, .spread = 0.2), 0, "0 worse");
    assert_says(AGAINST_PLAIN(.cpu = 0.4, .fewer_rounds = 47), 0, "0 worse");
}

TEST(frames_count_only_on_a_quiet_machine)
{
    assert_says(AGAINST_PLAIN(.frame = 1), WORSE, "crowd merged frame_ms");
    assert_says(AGAINST_PLAIN(.frame = 1, .lost_cpu_share = 0.5), 0, "a machine was busy");
    assert_says(COMPARE(NULL), 0, "ran for only 50%");
    assert_says(AGAINST_PLAIN(.cpu = 1, .lost_cpu_share = 0.5), WORSE, "cpu_ms");
}

TEST(one_more_draw_call_is_worse)
{
    assert_says(AGAINST_PLAIN(.more_calls = 1), WORSE, "crowd merged draw_calls: 2 to 3");
    outcome run = COMPARE("--json");
    assert_int_equal(run.status, WORSE);
    cJSON *root = parse_json(run.output);
    const cJSON *calls = cJSON_GetArrayItem(member(member(root, "comparison"), "figures"), 6);
    assert_string_equal(text_member(calls, "figure"), "draw_calls");
    assert_string_equal(text_member(calls, "verdict"), "worse");
    cJSON_Delete(root);
}

TEST(runs_of_different_jobs_are_refused)
{
    assert_exits(AGAINST_PLAIN(.renderer = "NOOP"), 1, "this one on NOOP");
    assert_exits(AGAINST_PLAIN(.more_models = 100, .cpu = 1), 1, "models was 100, and is 200");
    assert_exits(AGAINST_PLAIN(.scene = "props"), 1, "no scene in common");
}

TEST(a_report_of_medians_alone_can_be_compared)
{
    save_text("old.json", "{\"renderer\": \"llvmpipe (LLVM 15)\", \"scenes\": {\"crowd\": {\n"
                          "\"stock_arrays\": {\"submit_ms\": 10, \"frame_ms\": 20, \"draw_calls\": "
                          "300, \"allocations\": 0},\n"
                          "\"per_packet\": {\"submit_ms\": 5, \"frame_ms\": 8, \"draw_calls\": "
                          "300, \"allocations\": 0},\n"
                          "\"merged\": {\"submit_ms\": 1, \"frame_ms\": 2, \"draw_calls\": 2, "
                          "\"allocations\": 0}}}}");
    assert_says(AGAINST_OLD(.cpu = 0.3), 0, "8 figures compared, 0 worse");
    assert_says(AGAINST_OLD(.cpu = 0.5), WORSE, "merged cpu_ms");
    assert_says(AGAINST_OLD(.cpu = 5, .no_baseline = true), 0, "only counts are judged");
    assert_exits(AGAINST_OLD(.more_models = 1), 1, "was 300, and is 301");
}

TEST(poses_and_memory_are_compared_with_their_baselines)
{
    save_text("old.json", "{\"poses\": {\"scalar_us\": 8, \"marrow_us\": 2},"
                          " \"memory\": {\"raw_bytes\": 100, \"gpu_bytes\": 120}}");
    save_text("new.json", "{\"poses\": {\"scalar_us\": 16, \"marrow_us\": 4},"
                          " \"memory\": {\"raw_bytes\": 100, \"gpu_bytes\": 180}}");
    assert_says(COMPARE(NULL), WORSE, "Of 2 figures compared, 1 worse");
    save_text("new.json", "{\"memory\": {\"raw_bytes\": 900, \"gpu_bytes\": 9000}}");
    assert_exits(COMPARE(NULL), 1, "raw_bytes was 100");
}

TEST(a_file_that_is_no_report_is_named)
{
    static const char *const cases[][2] = {
        {"", "old.json"},
        {"{\"version\": 1}", "old.json: it has no results"},
        {"{\"renderer\": \"a\", \"scenes\": {\"b\": {\"merged\": {\"frame_ms\": -1}}}}",
         "old.json:1: scenes.b.merged.frame_ms"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_text("old.json", cases[i][0]);
        assert_exits(BENCH("--compare", "old.json"), 1, cases[i][1]);
    }
}

TEST(a_plot_has_each_path_in_its_place_and_names_stay_text)
{
    save_run("new.json", (fixture){.scene = "<a&b>\033\xFF\xEF\xBF\xBF", .renderer = "</text>"});
    outcome run = assert_succeeds(BENCH("--load", "new.json", "--plot", "plot.svg"));
    assert_null(strchr(run.output, '\033'));
    char *svg = read_text("plot.svg");
    assert_contains(svg, "&#60;a&#38;b&#62;?\\xFF?</text>");
    assert_contains(svg, "Driver: &#60;/text&#62;</text>");
    assert_contains(svg, "Models in the frame");
    assert_contains(svg, "Marrow, merged: 2.00 ms");
    /* 100 lies between 64 at x = 78 and 128 at 548; 2 ms between 1 at y = 380 and 100 at 76. */
    assert_contains(svg, "<circle cx='380.6' cy='334.2'");
    free(svg);
    REQUIRE(rename("new.json", "run.svg") == 0);
    assert_exits(BENCH("--load", "run.svg", "--plot", "run.svg"), 1, "also an input");
}

int main(void)
{
    enter_scratch_folder("tools-benchmark-reports");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quartiles_lie_between_samples),
        cmocka_unit_test(a_99th_percentile_takes_100_samples),
        cmocka_unit_test(throughput_is_of_the_median_frame),
        cmocka_unit_test(a_time_must_change_both_by_itself_and_against_the_reference),
        cmocka_unit_test(a_change_must_pass_the_noise_and_the_tolerance),
        cmocka_unit_test(frames_count_only_on_a_quiet_machine),
        cmocka_unit_test(one_more_draw_call_is_worse),
        cmocka_unit_test(runs_of_different_jobs_are_refused),
        cmocka_unit_test(a_report_of_medians_alone_can_be_compared),
        cmocka_unit_test(poses_and_memory_are_compared_with_their_baselines),
        cmocka_unit_test(a_file_that_is_no_report_is_named),
        cmocka_unit_test(a_plot_has_each_path_in_its_place_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

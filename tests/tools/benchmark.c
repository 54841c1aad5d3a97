/* marrow-bench runs, and reports in the promised shape. No time is ever judged. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <samples.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BENCH(...)                                                                                 \
    run_program((const char *[]){BENCH_PATH, "--rounds", "2", "--scale", "0.04", __VA_ARGS__, NULL})

static const char *const scenes[] = {"crowd", "props", "heavy", "weights", "mixed"};
static const char *const material_scenes[] = {"finishes", "normal_maps", "replaced"};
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
        assert_true(number_member(figures, "triangles_per_second") > 0);
        assert_true(cJSON_IsNull(member(figures, "frame_p99_ms")));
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
    for (size_t i = 0; i < COUNT_OF(material_scenes); i++)
        check_scene(member(reported, material_scenes[i]), paths + 2, COUNT_OF(paths) - 2, "merged");
    assert_true(number_member(member(member(reported, "show"), "merged"), "draw_calls") > 2);
    assert_int_equal(number_member(member(member(reported, "show"), "merged"), "allocations"), 0);
    check_scene(member(reported, "outlines"), outline_paths, COUNT_OF(outline_paths), "no_effects");
    const cJSON *gpu_time = member(member(member(reported, "crowd"), "merged"), "gpu_ms");
    assert_int_equal(cJSON_IsNull(gpu_time), is_null);
    assert_true(number_member(member(report, "poses"), "marrow_us") > 0);
    assert_true(number_member(member(report, "memory"), "gpu_bytes") > 0);
    cJSON_Delete(report);
}

TEST(every_scene_and_path_is_reported_without_gl)
{
    check_report(BENCH("--backend", "null", "--json"), true);
}

/* So few models are still larger at this size than in the whole scenes. */
TEST(every_path_draws_the_same_picture_on_gl)
{
    check_report(BENCH("--json", "--pictures", ".", "--rounds", "1", "--size", "240x180"), false);
    survey merged = survey_picture("crowd-merged.png");
    mrw_rgb background = {merged.corner[0], merged.corner[1], merged.corner[2]};
    assert_true(merged.width == 240 && merged.covered > 1000);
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
    assert_exits(BENCH("--scene", "crowd", "--scene", "absent.json"), 1, "absent.json");
    assert_exits(BENCH("--scene", "crowd", "--scene", "uploads"), 2, "whole process");
    assert_exits(BENCH("--sweep", "bones"), 2, "barriers");
    assert_exits(BENCH("--plot", "cost.png"), 2, "end the name in .svg");
    assert_exits(BENCH("--plot", "cost.svg", "--sweep", "none"), 2, "cannot go with");
    assert_string_equal(assert_exits(BENCH("--plot", "absent/a.svg"), 1, "no such folder").output,
                        "");
    assert_exits(run_program((const char *[]){"/usr/bin/env", "GALLIUM_NOOP=1", BENCH_PATH,
                                              "--pictures", ".", NULL}),
                 1, "draws nothing");
    assert_exits(BENCH("--load", "run.json"), 2, "measures nothing");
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

#define RUN(...) run_program((const char *[]){BENCH_PATH, "--json", __VA_ARGS__, NULL})
#define LIT "'lighting': {'ambient': 70.4, 'shade': 120, 'direction': [-1, 0, -1]}"

/* Two players and a flag, of which the flag gets `more`. Its green skin is fullbright and
 * two-sided, if `switches` say so. Single quotes are saved as double ones. */
static void save_scene(const char *name, const char *switches, const char *more)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "{%s'version': 1, 'size': [96, 64], 'background': [0, 0, 80], 'camera': {"
        "'origin': [90, 0, 36], 'angles': [0, 180, 0], 'fov_y': 50, 'near': 1, 'far': 999},"
        "'gamma': {'lightgamma': 2, 'brightness': 1},"
        "'fog': {'mode': 'linear', 'color': [90, 90, 0], 'start': 10, 'end': 300}, 'entities': ["
        "{'model': 'Trooper.mdl', 'origin': [0, -30, 0], 'top_color': 90, " LIT "},"
        "{'model': 'trooper.mdl', 'origin': [0, 30, 0], 'top_color': 170, " LIT "},"
        "{'model': 'flag.mdl', 'scale': 3, 'body': 1, 'skin': 1, " LIT "%s}]}",
        switches, more);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    test_write_file("mine", name, text, strlen(text));
    sample_model flag = flag_model("flag.mdl");
    sample_texture textures[] = {flag.textures[0], flag.textures[1]};
    textures[1].flags = MRW_TEXTURE_FULLBRIGHT | MRW_TEXTURE_TWO_SIDED;
    flag.textures = textures;
    save_model("mine", sample_write(&flag));
    save_model("mine", sample_player(0));
}

TEST(a_scene_file_is_drawn_as_the_command_line_draws_it)
{
    save_scene("plain.json", "'order': 'engine',", "");
    save_scene("shell.json", "", ", 'render_fx': 'glow_shell'");
    outcome run = RUN("--scene", "mine/plain.json", "--scene", "mine/shell.json", "--rounds", "1",
                      "--pictures", "out");
    cJSON *report = parse_json(assert_succeeds(run).output);
    check_scene(member(member(report, "scenes"), "mine/plain.json"), paths, 5, "merged");
    check_scene(member(member(report, "scenes"), "mine/shell.json"), paths + 2, 3, "merged");
    const cJSON *shell = member(member(report, "conditions"), "mine/shell.json");
    assert_int_equal(number_member(shell, "models"), 3);
    assert_int_equal(number_member(shell, "packets"), 4);
    assert_string_equal(text_member(member(shell, "skipped"), "stock_arrays"),
                        "it cannot draw a glow shell (entities[2])");
    cJSON_Delete(report);
    assert_succeeds(MARROW("render", "mine/plain.json", "-o", "plain.png"));
    assert_true(same_picture("plain.png", "out/mine_plain_json-merged.png"));
    assert_true(percent_agreeing("plain.png", "out/mine_plain_json-stock_arrays.png",
                                 (mrw_rgb){0, 0, 80}, 4) >= 99);
}

TEST(a_scene_files_switches_reach_marrow)
{
    save_scene("bright.json", "'fullbright': true,", "");
    assert_succeeds(RUN("--scene", "mine/bright.json", "--size", "40x60", "--rounds", "1",
                        "--pictures", "out"));
    assert_succeeds(MARROW("render", "mine/bright.json", "--size", "40x60", "-o", "bright.png"));
    assert_true(same_picture("bright.png", "out/mine_bright_json-merged.png"));
}

static void assert_declined(const char *switches, const char *more, const char *cause)
{
    save_scene("a.json", switches, more);
    outcome run = BENCH("--backend", "null", "--scene", "mine/a.json");
    assert_contains(assert_succeeds(run).output, cause);
}

/* With no pixels, no picture would give it away. */
TEST(the_baselines_decline_what_they_cannot_draw)
{
    assert_declined("'fullbright': true,", "", "cannot draw a fullbright skin (entities[2])");
    assert_declined("'two_sided': true,", "", "cannot draw a two-sided skin (entities[2])");
    assert_declined("", ", 'cull': 'none'", "cannot draw a model with no culling (entities[2])");
    const uint8_t texel[] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, [20] = 255};
    test_write_file("mine/textures/flag", "green.tga", texel, sizeof texel);
    assert_declined("", "", "cannot draw a replacement skin (entities[2])");
    REQUIRE(remove("mine/textures/flag/green.tga") == 0);
}

static double calls_of(const cJSON *report, const char *step, const char *path)
{
    return number_member(member(member(member(report, "scenes"), step), path), "draw_calls");
}

TEST(a_sweep_doubles_the_models_up_to_the_scale)
{
    save_scene("plain.json", "", "");
    outcome run = RUN("--backend", "null", "--scene", "mine/plain.json", "--scale", "2", "--rounds",
                      "100", "--plot", "models.svg");
    cJSON *report = parse_json(assert_succeeds(run).output);
    assert_int_equal(cJSON_GetArraySize(member(report, "scenes")), 4);
    double player = calls_of(report, "mine/plain.json:models=1", "per_packet");
    assert_int_equal(calls_of(report, "mine/plain.json:models=2", "per_packet"), 2 * player);
    assert_int_equal(calls_of(report, "mine/plain.json:models=4", "per_packet"), 3 * player + 1);
    assert_int_equal(calls_of(report, "mine/plain.json:models=6", "per_packet"), 4 * player + 2);
    const cJSON *merged = member(member(report, "scenes")->child, "merged");
    assert_true(number_member(merged, "frame_p99_ms") >= number_member(merged, "frame_q3_ms"));
    cJSON_Delete(report);

    /* What is stored gives the same plot, and is no worse than itself. */
    save_text("run.json", run.output);
    assert_succeeds(RUN("--load", "run.json", "--compare", "run.json", "--plot", "again.svg"));
    char *first = read_text("models.svg"), *again = read_text("again.svg");
    assert_string_equal(first, again);
    free(first);
    free(again);
}

TEST(each_barrier_of_a_sweep_costs_a_call)
{
    outcome run = BENCH("--backend", "null", "--sweep", "barriers", "--json");
    cJSON *report = parse_json(assert_succeeds(run).output);
    assert_int_equal(calls_of(report, "crowd:barriers=1", "merged"), 22);
    assert_int_equal(calls_of(report, "crowd:barriers=4", "merged"), 6);
    assert_int_equal(calls_of(report, "crowd:barriers=22", "merged"), 1);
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
        cmocka_unit_test(a_scene_file_is_drawn_as_the_command_line_draws_it),
        cmocka_unit_test(a_scene_files_switches_reach_marrow),
        cmocka_unit_test(the_baselines_decline_what_they_cannot_draw),
        cmocka_unit_test(a_sweep_doubles_the_models_up_to_the_scale),
        cmocka_unit_test(each_barrier_of_a_sweep_costs_a_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

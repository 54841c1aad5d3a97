/* The plugin keeps drawing the right picture through whatever a player does to the engine. */
#include "harness/comparison.h"
#include "harness/model_sets.h"

#include <string.h>

/* `first` chooses the models, so that two scenes need share none. */
static void set_scene(int first)
{
    script("camera -150 0 56 8 0");
    for (int i = 0; i < 5; i++)
        script("entity %s at=0,%d,0 angles=0,190,0 team=%d,20", generated_models.crowd[first + i],
               100 - 50 * i, 60 * i);
    script("entity models/player6.mdl at=-50,20,0 mode=2 amount=150");
    script("view_model %s", generated_models.view_models[0]);
    script("frames 2");
}

static void compare(const char *name)
{
    script("freeze");
    script_comparison(name);
    script("thaw");
}

static void assert_all_pass(const char *const *names)
{
    bool passes = true;
    for (; *names; names++)
        passes &= comparison_passes(*names);
    assert_true(passes);
}

#define ASSERT_ALL_PASS(...) assert_all_pass((const char *[]){__VA_ARGS__, NULL})

TEST(a_gl_error_would_be_noticed)
{
    script("gl_anisotropy 1");
    script("map room");
    script("gl_error");
    script("frames 2");
    assert_true(engine_gl_errors(engine_run((engine_options){0})) > 0);
}

TEST(switched_off_it_changes_no_pixel)
{
    for (int with_plugin = 0; with_plugin < 2; with_plugin++) {
        script("%s", with_plugin ? "r_studio_shader 0" : "");
        script("map room");
        set_scene(0);
        script("shot %s", with_plugin ? "switched_off" : "absent");
        engine_run((engine_options){.without_plugin = !with_plugin});
    }
    assert_int_equal(count_changed_pixels("absent", "switched_off"), 0);
}

TEST(it_prints_nothing_from_frame_to_frame)
{
    script("gl_anisotropy 1");
    script("map room");
    set_scene(0);
    script("echo watching");
    script("frames 20");
    const char *watched = strstr(run_without_gl_error(), "watching");
    REQUIRE(watched);
    assert_int_equal(count_occurrences(watched, "\n") -
                         count_occurrences(strstr(watched, "director:"), "\n"),
                     1);
}

TEST(it_survives_map_changes)
{
    script("map room");
    set_scene(0);
    compare("first_map");
    script("map other");
    set_scene(5);
    compare("second_map");
    script("changelevel room");
    set_scene(2);
    compare("third_map");
    run_without_gl_error();
    ASSERT_ALL_PASS("first_map", "second_map", "third_map");
}

/* The engine frees what the client loaded, and the next model takes its slot and texture names. */
TEST(a_model_in_a_freed_ones_place_is_not_taken_for_it)
{
    static const char *const names[] = {"crate", "barrel"};
    static const char *const lines[] = {"entity models/crate.mdl", "entity models/barrel.mdl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        script("map room");
        script("camera -60 10 40 20 0");
        script_without_precaching(lines[i]);
        script("frames 2");
        compare(names[i]);
    }
    run_without_gl_error();
    ASSERT_ALL_PASS("crate", "barrel");
}

TEST(it_survives_video_restarts)
{
    script("map room");
    set_scene(0);
    script("vid_setmode 800 600");
    script("frames 4");
    compare("larger");
    script("vid_setmode 640 480");
    script("frames 4");
    compare("smaller");
    run_without_gl_error();
    ASSERT_ALL_PASS("larger", "smaller");
    assert_true(compare_shots("larger").model_pixels > compare_shots("smaller").model_pixels * 1.4);
}

TEST(it_survives_every_switch_at_run_time)
{
    script("gl_anisotropy 1");
    script("map room");
    set_scene(0);
    script("shot before_switching");
    for (int step = 0; step < 32; step++) {
        script("r_studio_shader %d; r_studio_queue %d; r_studio_materials %d; r_studio_schedule %s",
               step & 1, step >> 1 & 1, step >> 2 & 1, step & 8 ? "merged" : "per-packet");
        script("frames 1");
    }
    script("shot after_switching");
    compare("switched");
    run_without_gl_error();
    assert_int_equal(count_changed_pixels("before_switching", "after_switching"), 0);
    ASSERT_ALL_PASS("switched");
}

TEST(skins_follow_the_engines_filter_and_team_colors)
{
    script("map room");
    set_scene(0);
    script("gl_texture_nearest 1");
    compare("nearest");
    script("gl_texture_nearest 0; gl_anisotropy 1; gl_texture_lodbias 1.5");
    compare("biased");
    script("gl_texture_lodbias 0");
    script("clear");
    script("entity %s at=0,100,0 angles=0,190,0 team=140,200", generated_models.crowd[0]);
    script("frames 2");
    compare("recolored");
    run_without_gl_error();
    ASSERT_ALL_PASS("nearest", "biased", "recolored");
}

TEST(gl_3_3_is_enough)
{
    script("map room");
    set_scene(0);
    compare("gl_3_3");
    const char *output =
        engine_run((engine_options){.variable = "MESA_GL_VERSION_OVERRIDE", .value = "3.3COMPAT"});
    assert_contains(output, "3.3 (Compatibility Profile)");
    assert_int_equal(engine_gl_errors(output), 0);
    ASSERT_ALL_PASS("gl_3_3");
}

TEST(with_older_gl_it_says_so_once_and_the_engine_draws)
{
    engine_options options = {
        .without_plugin = true, .variable = "MESA_GL_VERSION_OVERRIDE", .value = "2.1"};
    script("map room");
    const int engines_own_errors = engine_gl_errors(engine_run(options));

    script("map room");
    set_scene(0);
    script("map other");
    set_scene(0);
    compare("gl_2_1");
    options.without_plugin = false;
    const char *output = engine_run(options);
    assert_int_equal(engine_gl_errors(output), engines_own_errors);
    assert_int_equal(count_occurrences(output, "OpenGL 3.3"), 1);
    assert_true(count_changed_pixels("gl_2_1_empty", "gl_2_1_on") > 1000);
    assert_int_equal(count_changed_pixels("gl_2_1_off", "gl_2_1_on"), 0);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    engine_prepare("engine_survival");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gl_error_would_be_noticed),
        cmocka_unit_test(switched_off_it_changes_no_pixel),
        cmocka_unit_test(it_prints_nothing_from_frame_to_frame),
        cmocka_unit_test(it_survives_map_changes),
        cmocka_unit_test(a_model_in_a_freed_ones_place_is_not_taken_for_it),
        cmocka_unit_test(it_survives_video_restarts),
        cmocka_unit_test(it_survives_every_switch_at_run_time),
        cmocka_unit_test(skins_follow_the_engines_filter_and_team_colors),
        cmocka_unit_test(gl_3_3_is_enough),
        cmocka_unit_test(with_older_gl_it_says_so_once_and_the_engine_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

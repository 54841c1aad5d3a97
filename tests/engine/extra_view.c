/* The example plugin, which shows a player in a corner through the client library's factory. */
#include "harness/comparison.h"

#include <stb_image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The example's viewport on a screen of 640x480, from the upper left, and its background. */
static const mrw_rectangle corner = {480, 16, 144, 192};
static const mrw_rgb background = {28, 34, 44};

typedef struct corner_counts {
    int changed_outside, changed_inside, of_models;
} corner_counts;

static mrw_rgb *load(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "%s.png", name);
    int width, height;
    void *pixels = stbi_load(path, &width, &height, NULL, 3);
    REQUIRE(pixels && width == 640 && height == 480);
    return pixels;
}

static corner_counts compare(const char *first_name, const char *second_name)
{
    mrw_rgb *first = load(first_name), *second = load(second_name);
    corner_counts counts = {0};
    for (int i = 0; i < 640 * 480; i++) {
        int x = i % 640 - corner.x, y = i / 640 - corner.y;
        bool is_inside = x >= 0 && x < corner.width && y >= 0 && y < corner.height;
        bool changed = memcmp(&first[i], &second[i], sizeof *first) != 0;
        counts.changed_outside += changed && !is_inside;
        counts.changed_inside += changed && is_inside;
        counts.of_models += is_inside && memcmp(&second[i], &background, sizeof background) != 0;
    }
    stbi_image_free(first);
    stbi_image_free(second);
    return counts;
}

/* The main view has the very models of the corner, and an entity that reaches under it. */
static void script_pair(const char *name)
{
    script("camera -120 0 56 8 0");
    script("entity models/player.mdl at=0,30,0 angles=0,170,0 team=200,90");
    script("entity models/p_crowbar.mdl at=-40,0,0");
    script("entity models/player2.mdl at=-50,-40,20 angles=0,200,0 mode=2 amount=160");
    script("view_model models/weapon0.mdl at=22,-6,-5");
    script("frames 2");
    script("freeze");
    script("shot %s_with", name);
    script("corner_player");
    script("shot %s_without", name);
    script("corner_player");
}

static void check_pair(const char *with, const char *without)
{
    const int area = corner.width * corner.height;
    corner_counts counts = compare(without, with);
    assert_int_equal(counts.changed_outside, 0);
    assert_in_range(counts.changed_inside, area * 99 / 100, area);
    assert_in_range(counts.of_models, area / 10, area / 2);
}

TEST(the_example_shows_its_player_and_leaves_the_main_view_alone)
{
    script("map room");
    script_pair("first");
    script("corner_player models/player.mdl models/weapon3.mdl");
    script("shot other_weapon");
    script("corner_player models/player.mdl models/p_crowbar.mdl");
    script("thaw");
    script("frames 20");
    script("shot later");

    /* Every id is stale now, and the engine draws its own models. */
    script("r_studio_shader 0");
    script("map other");
    script_pair("second");
    script_without_precaching("corner_player models/missing.mdl models/p_crowbar.mdl");
    script("shot missing");

    setenv("MARROW_CLIENT", PLUGIN_PATH, true);
    const char *output =
        engine_run((engine_options){.variable = "DIRECTOR_CLIENT", .value = EXAMPLE_PATH});
    assert_int_equal(engine_gl_errors(output), 0);
    assert_int_equal(count_occurrences(output, "an extra view"), 0);
    check_pair("first_with", "first_without");
    check_pair("second_with", "second_without");
    assert_true(compare("first_with", "other_weapon").changed_inside > 50);
    assert_true(compare("first_with", "later").changed_inside > 500);
    assert_int_equal(count_occurrences(output, "corner_player: models/missing.mdl"), 1);
    assert_int_equal(count_changed_pixels("second_without", "missing"), 0);
}

int main(void)
{
    engine_prepare("engine_extra_view");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_shows_its_player_and_leaves_the_main_view_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

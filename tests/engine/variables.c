/* Whatever the engine is set to, Marrow either draws the same picture or leaves it to
 * the engine. */
#include "harness/comparison.h"
#include "harness/game.h"

#include "support/shapes.h"

#include <stdio.h>

typedef struct setting {
    const char *variable, *value, *usual;
} setting;

static void set_scene(void)
{
    script("gl_anisotropy 1");
    script("map room");
    script("camera -120 0 56 8 0");
    script("entity models/player1.mdl at=0,64,0 angles=0,170,0 team=40,200");
    script("entity models/orb.mdl at=-30,30,0");
    script("entity models/fern.mdl at=-20,-20,0");
    script("entity models/lamp.mdl at=30,0,0");
    script("entity models/player2.mdl at=0,-64,0 angles=0,200,0 mode=2 amount=160");
    script("entity models/crate.mdl at=40,40,0");
    script("view_model models/weapon0.mdl at=22,-6,-5");
    script("light -30 0 50 40 255 60 0");
    script("frames 2");
}

static void check_settings(const setting *settings, size_t count, bool (*passes)(const char *name))
{
    char names[16][64];
    REQUIRE(count <= COUNT_OF(names));
    set_scene();
    script("freeze");
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof *names, "%s_%s", settings[i].variable, settings[i].value);
        script("%s %s", settings[i].variable, settings[i].value);
        script_comparison(names[i]);
        script("%s %s", settings[i].variable, settings[i].usual);
    }
    assert_int_equal(count_occurrences(run_without_gl_error(), "Unknown command"), 0);

    bool all_pass = true;
    for (size_t i = 0; i < count; i++)
        all_pass &= passes(names[i]);
    assert_true(all_pass);
}

TEST(marrow_follows_the_settings_that_players_change)
{
    static const setting settings[] = {{"r_studio_drawelements", "0", "1"},
                                       {"r_fullbright", "1", "0"},
                                       {"r_dynamic", "0", "1"},
                                       {"gl_overbright", "0", "1"},
                                       {"brightness", "2", "0"},
                                       {"texgamma", "3", "2"},
                                       {"r_shadows", "1", "0"},
                                       {"gl_nosort", "1", "0"}};
    check_settings(settings, COUNT_OF(settings), comparison_passes);
}

TEST(sorting_and_debug_views_keep_their_picture)
{
    static const setting settings[] = {{"r_studio_sort_textures", "1", "0"},
                                       {"r_lightmap", "1", "0"},
                                       {"r_drawentities", "2", "1"},
                                       {"r_drawentities", "5", "1"},
                                       {"gl_wireframe", "1", "0"}};
    check_settings(settings, COUNT_OF(settings), pictures_agree);
}

TEST(marrow_draws_under_the_raster_state_that_a_client_sets)
{
    static const setting settings[] = {{"raster", "clip", ""},
                                       {"raster", "offset", ""},
                                       {"raster", "no_red", ""},
                                       {"raster", "wireframe", ""},
                                       {"raster", "always", ""}};
    check_settings(settings, COUNT_OF(settings), comparison_passes);
}

TEST(what_the_engine_draws_keeps_its_place_among_marrows_models)
{
    /* In a translucent entity, the engine goes on adding after an additive mesh. */
    sample_files model = test_write_meshes("leak.mdl", "ao");
    test_write_file(GAME_FOLDER, "models/leak.mdl", model.files[0].data, model.files[0].size);
    sample_files_free(&model);
    set_scene();
    for (int side = 0; side < 2; side++)
        script("entity models/leak.mdl at=-114,0,54 angles=0,%d,0 mode=2 amount=128", 180 * side);
    script("frames 2");
    script("freeze");
    script_comparison("handed_back");
    run_without_gl_error();
    assert_true(pictures_agree("handed_back"));
    assert_int_equal(count_occurrences(read_dump("handed_back"), "-> engine"), 2);
    assert_contains(read_dump("handed_back"), "-> shader");
}

int main(void)
{
    engine_prepare("engine_variables");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marrow_follows_the_settings_that_players_change),
        cmocka_unit_test(sorting_and_debug_views_keep_their_picture),
        cmocka_unit_test(marrow_draws_under_the_raster_state_that_a_client_sets),
        cmocka_unit_test(what_the_engine_draws_keeps_its_place_among_marrows_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

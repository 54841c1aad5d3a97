/* `marrow which`, the other verbs on a model in an archive, and the benchmark. */
#include "installation.h"

#include "tools/flag_model.h"
#include "tools/pictures.h"
#include "tools/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUITE "files-command-line"
#define FLAG "models/flag.mdl"
#define GAME "--game", "hl/mod", "--cache", "none"
#define WHICH(...) MARROW("which", __VA_ARGS__, GAME)

#if HAS_LIBZIP
#define ARCHIVE "hl/valve/flags.pk3"
#else
#define ARCHIVE "hl/valve/flags.pak"
#endif

TEST(which_lists_every_candidate_with_the_rule_that_decided)
{
    enter_scratch_folder(SUITE);
    install("hl/valve/pak0.pak:x.mdl hl/valve/fire.pak:x.mdl hl/valve/fire.pak:maps/fire.bsp "
            "hl/valve:X.MDL hl/mod_downloads:x.mdl hl/tfc:x.mdl hl/tfc:liblist.gam hl/tfc:y.mdl "
            "hl/mod:z");
    assert_string_equal(
        assert_succeeds(WHICH("x.mdl", "--core", "pak0.pak", "--map", "fire")).output,
        "valve/pak0.pak  x.mdl  wins: it is in a core archive\n"
        "valve/fire.pak  x.mdl  loses: the one above is in a core archive\n"
        "valve           X.MDL  loses: the one above is in the current map's archive\n"
        "mod_downloads   x.mdl  loses: the one above is not a download\n"
        "tfc             x.mdl  blocked: it is in an inactive mod\n");
    assert_string_equal(assert_succeeds(WHICH("y.mdl", "--base", "tfc")).output,
                        "tfc  y.mdl  wins: it has no rival\n");
    outcome run =
        assert_succeeds(MARROW("which", "--core", "pak0.pak", "--core", "fire.pak", "x.mdl", GAME));
    assert_contains(run.output, "valve/fire.pak  x.mdl  wins: it is in the later core archive");

    run = assert_exits(WHICH("y.mdl"), 1, "y.mdl: the one in tfc is blocked, since it is in an");
    assert_string_equal(run.output, "");
    assert_exits(WHICH("none.mdl"), 1, "none.mdl: the game has no such file");
    assert_exits(WHICH("x.mdl", "--core", "pak9.pak"), 0, "the game has no core archive pak9.pak");
    assert_exits(MARROW("which", "x.mdl"), 2, "--game DIR");
    assert_exits(MARROW("which", "x.mdl", "--game", "none"), 1, "--game none: there is no such");
}

TEST(which_knows_images_and_companions)
{
    enter_scratch_folder(SUITE);
    install("hl/mod/a.pak:x.jpg hl/valve:x.png hl/valve:x.mdl hl/valve:xT.mdl hl/mod:xT.mdl");
    assert_contains(assert_succeeds(WHICH("x", "--image")).output, "mod/a.pak  x.jpg  wins");
    assert_contains(assert_succeeds(WHICH("xt.mdl")).output, "valve  xT.mdl  wins: it lies with");

    sample_model model = flag_model("xT.mdl");
    save_model("hl/mod", sample_write(&model));
    assert_contains(assert_succeeds(WHICH("xt.mdl")).output, "mod    xT.mdl  wins: it is in the");
}

/* The model, a document that paints it with an image, and that image, which is blue. */
static void install_flag(void)
{
    static const char document[] =
        "{\"version\": 1, \"materials\": {\"red.bmp\": {\"program\": \"weapon_finish\", "
        "\"params\": {\"uPattern\": {\"texture\": \"materials/blue.tga\"}, \"uLayerMix\": 1}}}}";
    static const char blue[] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0\xFF\0\0";
    enter_scratch_folder(SUITE);
    sample_model model = flag_model(FLAG);
    sample_files flag = sample_write(&model);
    const sample_entry entries[] = {{FLAG, flag.files->data, flag.files->size, .method = 8},
                                    {"models/flag.mat", document, .size = sizeof document - 1},
                                    {"materials/blue.tga", blue, .size = sizeof blue - 1}};
    install_archive(ARCHIVE, entries, COUNT_OF(entries));
    install("hl/mod:liblist.gam");
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        test_write_file("unpacked", entries[i].name, entries[i].data, entries[i].size);
    sample_files_free(&flag);
}

TEST(a_model_in_an_archive_renders_with_its_materials)
{
    install_flag();
    assert_succeeds(MARROW("render", FLAG, GAME, "--size", "64x64", "-o", "packed.png"));
    assert_succeeds(
        MARROW("render", "unpacked/models/flag.mdl", "--size", "64x64", "-o", "unpacked.png"));
    assert_true(same_picture("packed.png", "unpacked.png"));
    survey picture = survey_picture("packed.png");
    assert_true(picture.mean[2] > 2 * picture.mean[0]);

    assert_succeeds(MARROW("sheet", "models", GAME, "--cell", "32x32", "-o", "sheet.png"));
    assert_exits(MARROW("render", FLAG, GAME, "-o", ARCHIVE), 1, "also an input");
}

TEST(the_other_verbs_read_the_archive_and_write_to_the_mod)
{
    install_flag();
    assert_contains(assert_succeeds(MARROW("info", FLAG, GAME)).output, "pole");
    assert_contains(assert_succeeds(MARROW("check", "models/flag.mat", GAME)).output, "no faults");
    assert_succeeds(MARROW("compare", "materials/blue.tga", "unpacked/materials/blue.tga", GAME));
    assert_string_equal(assert_succeeds(MARROW("bake", "edges", FLAG, GAME)).output,
                        "hl/mod/models/red_bmp_edges.png\n");

    assert_succeeds(MARROW("edit", FLAG, GAME, "--texture", "red.bmp", "--set", "uWear=0.5"));
    char *saved = read_text("hl/mod/models/flag.mat");
    assert_contains(saved, "materials/blue.tga");
    assert_contains(saved, "0.5");
    free(saved);
    assert_exits(MARROW("info", FLAG, "--map", "fire"), 2, "need --game");
    assert_exits(MARROW("render", FLAG, "-o", "x.png", "--replacements", "few"), 2, "takes usual");
}

TEST(a_scene_takes_a_model_from_beside_itself_and_else_from_the_game)
{
    install_flag();
    save_text("scene.json",
              "{\"version\": 1, \"size\": [8, 8], \"background\": [0, 0, 0], \"camera\": "
              "{\"origin\": [0, 0, 0], \"angles\": [0, 0, 0], \"fov_y\": 45, \"near\": 1, "
              "\"far\": 9}, \"entities\": [{\"model\": \"models/flag.mdl\", \"lighting\": "
              "{\"ambient\": 0, \"shade\": 0, \"direction\": [0, 0, 1]}}]}");
    assert_succeeds(MARROW("render", "scene.json", GAME, "--bones", "bones.json"));
    install_text(FLAG, "no model");
    assert_exits(MARROW("render", "scene.json", GAME, "--bones", "bones.json"), 1,
                 "./models/flag.mdl");
}

/* It checks each answer itself. */
TEST(the_benchmark_runs_beside_physicsfs)
{
#ifdef BENCH_PATH
    const char *arguments[] = {BENCH_PATH, "--archives", "3", "--rounds", "1", NULL};
    const char *line = strstr(assert_succeeds(run_program(arguments)).output, "3  marrow_warm");
    REQUIRE(line);
    char *rest;
    assert_true(strtod(line + strlen("3  marrow_warm"), &rest) > 0);
    assert_int_equal(strtol(rest, NULL, 10), 0); /* archives opened */
    assert_contains(rest, "as fast as PhysicsFS");
#else
    skip();
#endif
}

TEST(an_edit_of_a_core_model_lands_in_the_game_and_is_read_with_or_without_core)
{
    enter_scratch_folder(SUITE);
    sample_model model = flag_model("flag.mdl");
    sample_files files = sample_write(&model);
    install_archive(
        "hl/valve/pak0.pak",
        &(sample_entry){.name = FLAG, .data = files.files[0].data, .size = files.files[0].size}, 1);
    sample_files_free(&files);
#define BASE_GAME "--game", "hl/valve", "--cache", "none"
    const char *const cores[] = {"--core", NULL};
    for (size_t saved = 0; saved < COUNT_OF(cores); saved++) {
        remove("hl/valve/models/flag.mat");
        assert_succeeds(MARROW("edit", FLAG, "--texture", "red.bmp", "--program", "studio",
                               BASE_GAME, cores[saved], "pak0.pak"));
        assert_true(file_exists("hl/valve/models/flag.mat") && !file_exists("hl/basemod"));
        for (size_t read = 0; read < COUNT_OF(cores); read++)
            assert_contains(assert_succeeds(MARROW("which", "models/flag.mat", BASE_GAME,
                                                   cores[read], "pak0.pak"))
                                .output,
                            "wins");
    }
    assert_contains(assert_succeeds(MARROW("which", FLAG, BASE_GAME, "--checksums")).output,
                    "valve/pak0.pak:");
    install("hl/valve/unused.pak:x");
    assert_exits(MARROW("render", FLAG, BASE_GAME, "--bones", "hl/valve/unused.pak"), 1,
                 "also an input");
}

TEST(without_a_core_list_the_base_games_numbered_archives_are_core)
{
    enter_scratch_folder(SUITE);
    install("hl/valve/pak0.pak:x hl/valve/pak10.pak:x hl/valve/pak2.pak:x hl/valve/zzz.pak:x "
            "hl/valve/pak3b.pak:x hl/valve/downloads/pak99.pak:x hl/mod:z");
    assert_string_equal(
        assert_succeeds(WHICH("x")).output,
        "valve/pak10.pak            x  wins: it is in the later core archive\n"
        "valve/pak2.pak             x  loses: the one above is in the later core archive\n"
        "valve/pak0.pak             x  loses: the one above is in the later core archive\n"
        "valve/zzz.pak              x  loses: the one above is in a core archive\n"
        "valve/pak3b.pak            x  loses: the one above is in the archive with the later name\n"
        "valve/downloads/pak99.pak  x  loses: the one above is not a download\n");
    assert_contains(assert_succeeds(WHICH("x", "--core", "zzz.pak")).output,
                    "zzz.pak              x  wins");
}

TEST(which_ranks_a_sound_by_its_place_before_its_format)
{
    enter_scratch_folder(SUITE);
    install("hl/valve/pak0.pak:x.opus hl/valve:x.ogg hl/valve:x.wav hl/valve:x.png hl/mod:z");
    const char *expected =
        "valve/pak0.pak  x.opus  wins: it is in a core archive\n"
        "valve           x.wav   loses: the one above is in a core archive\n"
        "valve           x.ogg   loses: the one above has the preferred format\n";
    assert_string_equal(assert_succeeds(WHICH("X.WAV")).output, expected);
    assert_string_equal(assert_succeeds(WHICH("/x", "--sound")).output, expected);
    assert_exits(WHICH("x", "--sound", "--image"), 2, "not both");
}

TEST(a_download_does_not_replace_a_stock_image)
{
    enter_scratch_folder(SUITE);
    install("hl/mod_downloads:materials/masks/wear/blotches.tga hl/mod:z");
    assert_exits(WHICH("materials/masks/wear/blotches.png", "--image"), 1,
                 "may not replace a stock image");
    install("hl/mod:materials/masks/wear/blotches.png");
    assert_contains(assert_succeeds(WHICH("materials/masks/wear/blotches.png", "--image")).output,
                    "wins");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(which_lists_every_candidate_with_the_rule_that_decided),
        cmocka_unit_test(which_knows_images_and_companions),
        cmocka_unit_test(a_model_in_an_archive_renders_with_its_materials),
        cmocka_unit_test(the_other_verbs_read_the_archive_and_write_to_the_mod),
        cmocka_unit_test(a_scene_takes_a_model_from_beside_itself_and_else_from_the_game),
        cmocka_unit_test(the_benchmark_runs_beside_physicsfs),
        cmocka_unit_test(
            an_edit_of_a_core_model_lands_in_the_game_and_is_read_with_or_without_core),
        cmocka_unit_test(without_a_core_list_the_base_games_numbered_archives_are_core),
        cmocka_unit_test(which_ranks_a_sound_by_its_place_before_its_format),
        cmocka_unit_test(a_download_does_not_replace_a_stock_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

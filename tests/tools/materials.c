/* Material documents in `marrow render`, `sheet` and `check`, and the finishes of the gallery. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <samples.h>

#include <stdio.h>
#include <string.h>

#define RENDER(output, ...)                                                                        \
    MARROW("render", "mod/models/flag.mdl", "--size", "64x64", "-o", output, __VA_ARGS__)

static int draw_stock_flag(void **state)
{
    (void)state;
    sample_model flag = flag_model("flag.mdl");
    save_model("mod/models", sample_write(&flag));
    assert_succeeds(RENDER("stock.png", NULL));
    return 0;
}

static void save_document(const char *parameters)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"materials\": {\"red.bmp\": "
             "{\"program\": \"studio\", \"params\": {%s}}}}",
             parameters);
    save_text("mod/models/flag.mat", text);
}

TEST(the_document_beside_a_model_applies_unless_materials_are_off)
{
    save_document("\"uBaseTint\": [0.5, 1, 1, 1]");
    assert_succeeds(RENDER("a.png", NULL));
    assert_float_equal(survey_picture("a.png").mean[0], survey_picture("stock.png").mean[0] / 2, 1);
    assert_succeeds(RENDER("a.png", "--no-materials"));
    assert_true(same_picture("a.png", "stock.png"));

    assert_succeeds(MARROW("sheet", "mod", "-o", "with.png"));
    assert_succeeds(MARROW("sheet", "mod", "-o", "without.png", "--no-materials"));
    assert_true(survey_picture("with.png").mean[0] < survey_picture("without.png").mean[0] - 20);
}

TEST(a_faulty_document_is_a_warning_and_the_model_is_still_drawn)
{
    save_document("\"uBaseTnit\": [0.5, 1, 1, 1]");
    assert_exits(RENDER("a.png", NULL), 0, "uBaseTnit");
    assert_true(same_picture("a.png", "stock.png"));
}

TEST(time_moves_the_noise_and_runs_on_through_frames)
{
    save_document("\"uNoise\": 0.5, \"uNoiseSpace\": 1, \"uNoiseScale\": 16, \"uNoiseSpeed\": 30");
    assert_succeeds(RENDER("early.png", "--time", "1.01", "--sequence", "hang"));
    assert_succeeds(RENDER("late.png", "--time", "1.04", "--sequence", "hang"));
    assert_false(same_picture("early.png", "late.png"));

    /* The flag of one still frame would turn, so it gets a sequence in which nothing moves. */
    sample_model flag = flag_model("flag.mdl");
    flag.sequences = &(sample_sequence){.label = "wait", .frame_count = 2};
    flag.sequence_count = 1;
    save_model("mod/models", sample_write(&flag));
    assert_succeeds(RENDER("f.png", "--time", "1.01", "--sequence", "wait", "--frames", "2"));
    assert_true(same_picture("f_000.png", "early.png") && same_picture("f_001.png", "late.png"));
}

static outcome render_scene(const char *materials, const char *output)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"size\": [64, 64], \"background\": [0, 0, 90], \"camera\": "
             "{\"origin\": [60, 0, 0], \"angles\": [0, 180, 0], \"fov_y\": 90, \"near\": 1, "
             "\"far\": 99},"
             "\"entities\": [{\"model\": \"models/flag.mdl\", \"materials\": {%s}, \"lighting\": "
             "{\"ambient\": 200, \"shade\": 0, \"direction\": [0, 0, -1]}}]}",
             materials);
    save_text("mod/scene.json", text);
    return MARROW("render", "mod/scene.json", "-o", output);
}

#define HALF_RED "{\"program\": \"studio\", \"params\": {\"uBaseTint\": [0.5, 1, 1, 1]}}"

TEST(a_scene_s_materials_outrank_the_document)
{
    save_document("\"uBaseTint\": [0.5, 1, 1, 1]");
    assert_succeeds(render_scene("", "half.png"));
    save_document("\"uBaseTint\": [0, 1, 1, 1]");
    assert_succeeds(render_scene("\"*\": " HALF_RED, "a.png"));
    assert_true(same_picture("a.png", "half.png"));
    assert_succeeds(
        render_scene("\"*\": {\"program\": \"studio\"}, \"RED.bmp\": " HALF_RED, "a.png"));
    assert_true(same_picture("a.png", "half.png"));
    assert_exits(render_scene("\"red\": " HALF_RED, "a.png"), 0, "has no such texture");
    assert_false(same_picture("a.png", "half.png"));
}

TEST(check_lists_every_fault_by_line_and_says_what_is_allowed)
{
    save_text(
        "mod/models/flag.mat",
        "{\"version\": 1, \"materials\": {\"red.bmp\": {\"program\": \"studio\", \"params\": {\n"
        "\"uDissolveMap\": {\"texture\": \"masks/noise/fine.png\"},\n"
        "\"uBaseTint\": [255, 0, 0, 255],\n"
        "\"uWear\": 0.5,\n"
        "\"uNormals\": {\"texture\": \"mod/a.png\"},\n"
        "\"uNoise\": \"0.5\"}},\n"
        "\"*\": {\"program\": \"studio\", \"uNoise\": 1}}}");
    static const char *const lines[] = {
        "flag.mat:2: materials[\"red.bmp\"].params.uDissolveMap: this shows only once uDissolve is",
        "did you mean materials/masks/noise/fine.png? (the image is ignored)",
        "flag.mat:3: materials[\"red.bmp\"].params.uBaseTint: found 255; each",
        "so divide by 255 (the material is ignored)",
        "no parameter \"uWear\"; weapon_finish has it",
        "no parameter \"uNormals\"; for such a value it has uBaseTexture, uDissolveMap (",
        "mod/a.png: the game has no such file; a path starts from the folder that holds",
        "found \"0.5\"; it must be a number (the whole file is ignored)",
        "the keys here are program, params, overlays (warning)",
        "flag.mdl has no such texture; it has red.bmp",
    };
    outcome run = assert_exits(MARROW("check", "mod/models/flag.mat"), 1, lines[0]);
    assert_string_equal(run.output, "mod/models/flag.mat: 6 faults, 3 warnings\n");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_contains(run.messages, lines[i]);
        run.messages = strstr(run.messages, lines[i]);
    }
    assert_exits(MARROW("check", "mod/models/flag.mdl"), 1, "mod/models/flag.mat:6");
    assert_exits(MARROW("check", "mod/models/flag.txt"), 2, "name its model");
}

TEST(the_gallery_passes_the_check_and_is_drawn_without_a_warning)
{
    const char *script = FINISHES_PATH "/draw.sh";
    outcome run = assert_succeeds(run_program((const char *[]){
        "/bin/sh", script, PROGRAMS_PATH, "game", "--cell", "48x32", "-o", "finished.png", NULL}));
    assert_contains(run.output, "verdigris.mat: no faults\n");
    assert_succeeds(MARROW("sheet", "game/models", "--cell", "48x32", "--columns", "3", "--view",
                           "-68,12", "--background", "58,62,74", "--no-materials", "-o",
                           "bare.png"));
    assert_false(same_picture("finished.png", "bare.png"));
}

#define SKINS "mod/materials/a:b.mat"
#define DIM "mod/materials/a:b.mat:dim"
#define GONE "mod/materials/a:b.mat:gone"
#define LEAF "mod/materials/a:b.mat:leaf"
#define EDIT_PRESET(preset, ...)                                                                   \
    MARROW("edit", "mod/models/flag.mdl", "--preset", preset, __VA_ARGS__)

TEST(a_preset_that_edit_made_is_drawn_as_a_player_sees_it)
{
    save_document("\"uBaseTint\": [0.5, 1, 1, 1]");
    assert_succeeds(RENDER("half.png", NULL));
    REQUIRE(remove("mod/models/flag.mat") == 0);
    assert_exits(EDIT_PRESET(DIM, "--program", "studio"), 1, "add --texture");
    assert_exits(EDIT_PRESET(DIM, "--texture", "red.bmp", "green.bmp"), 2, "one texture");
    assert_contains(
        assert_succeeds(EDIT_PRESET(DIM, "--texture", "red.bmp", "--program", "studio")).output,
        SKINS ": saved");
    assert_succeeds(EDIT_PRESET("mod/materials/a:b.mat:DIM", "--set", "uBaseTint=0.5,1,1,1"));
    assert_contains(assert_succeeds(EDIT_PRESET(SKINS, NULL)).output, "\"name\": \"dim\"");
    assert_succeeds(RENDER("a.png", "--preset", SKINS));
    assert_true(same_picture("a.png", "half.png"));

    assert_succeeds(EDIT_PRESET(GONE, "--texture", "red.bmp", "--set", "uNoise=1"));
    assert_succeeds(EDIT_PRESET(LEAF, "--texture", "green.bmp", "--set", "uGlowRadius=1"));
    assert_succeeds(MARROW("check", SKINS));
    assert_exits(RENDER("a.png", "--preset", SKINS), 1, "it has dim, gone, leaf");
    assert_exits(RENDER("a.png", "--preset", DIM, "--preset", GONE), 0, "uNoise is drawn as 0");
    assert_true(same_picture("a.png", "stock.png"));
    assert_succeeds(RENDER("a.png", "--preset", "MOD/materials/A:B.MAT:dim", LEAF));
    assert_true(same_picture("a.png", "half.png"));
    assert_exits(RENDER("a.png", "--preset", DIM, "--bones", SKINS), 1, "also an input");
    assert_exits(RENDER("a.png", "--preset", DIM, "--no-materials"), 2, "one or the other");
    REQUIRE(remove(SKINS) == 0);
}

TEST(render_and_edit_point_out_a_misspelt_texture_in_a_preset)
{
    const char *advice = "does not have; did you mean red.bmp?";
    save_text(SKINS,
              "{\"version\": 1, \"materials\": ["
              "{\"name\": \"dim\", \"texture\": \"rde.bmp\", \"material\": " HALF_RED "},"
              "{\"name\": \"leaf\", \"texture\": \"green.bmp\", \"material\": " HALF_RED "}]}");
    assert_exits(RENDER("a.png", "--preset", DIM), 1, advice);
    assert_exits(EDIT_PRESET(DIM, NULL), 1, advice);
    assert_exits(RENDER("a.png", "--preset", SKINS), 0, advice);
    assert_exits(EDIT_PRESET(SKINS, NULL), 0, advice);
    assert_string_equal(assert_succeeds(RENDER("a.png", "--preset", LEAF)).messages, "");
    REQUIRE(remove(SKINS) == 0);
}

/* Two flags side by side, of which the first has these keys too. */
static void save_scene(const char *path, const char *keys)
{
    char text[1024];
    const char *flag = "\"model\": \"models/flag.mdl\", \"lighting\": {\"ambient\": 200, "
                       "\"shade\": 0, \"direction\": [0, 0, -1]}";
    snprintf(text, sizeof text,
             "{\"version\": 1, \"size\": [64, 32], \"background\": [0, 0, 0], \"camera\": "
             "{\"origin\": [40, 0, 8], "
             "\"angles\": [0, 180, 0], \"fov_y\": 45, \"near\": 4, \"far\": 99}, \"entities\": [\n"
             "{%s, \"origin\": [0, -10, 0], %s},\n{%s, \"origin\": [0, 10, 0]}]}",
             flag, keys, flag);
    save_text(path, text);
}

static double red_of(outcome run)
{
    assert_succeeds(run);
    return survey_picture("a.png").mean[0];
}

TEST(a_preset_goes_on_an_entity_or_on_all_of_a_scene)
{
    assert_succeeds(EDIT_PRESET("mod/materials/s.mat:dim", "--texture", "red.bmp", "--set",
                                "uBaseTint=0.5,1,1,1"));
    assert_succeeds(
        EDIT_PRESET("mod/materials/s.mat:gone", "--texture", "red.bmp", "--set", "uNoise=1"));
    save_scene("mod/s.json", "\"presets\": null");
    const double stock = red_of(MARROW("render", "mod/s.json", "-o", "a.png"));
    assert_float_equal(red_of(MARROW("render", "mod/s.json", "-o", "a.png", "--preset",
                                     "mod/materials/s.mat:dim")),
                       stock / 2, 1);
    save_scene("mod/s.json", "\"presets\": [\"Materials\\\\s.mat:dim\"]");
    assert_float_equal(red_of(MARROW("render", "mod/s.json", "-o", "a.png")), stock * 3 / 4, 1);
    assert_exits(MARROW("render", "mod/s.json", "--bones", "mod/materials/s.mat"), 1,
                 "also an input");
    REQUIRE(rename("mod/s.json", "s.json") == 0);
    assert_float_equal(
        red_of(MARROW("render", "s.json", "--game", "mod", "--cache", "none", "-o", "a.png")),
        stock * 3 / 4, 1);

    save_scene("mod/s.json", "\"presets\": [\"materials/s.mat:gone\", \"materials/s.mat:gone\"]");
    const char *warning = strstr(
        assert_exits(MARROW("render", "mod/s.json", "--stats"), 0, "uNoise").messages, "uNoise");
    assert_null(strstr(warning + 1, "uNoise"));
    save_scene("mod/s.json", "\"presets\": [\"materials/s.mat:dum\"]");
    assert_exits(MARROW("render", "mod/s.json", "--stats"), 1,
                 "s.json:2: entities[0].presets[0]: ");
    save_scene("mod/s.json", "\"presets\": [1]");
    assert_exits(MARROW("render", "mod/s.json", "--stats"), 1,
                 "s.json:2: entities[0].presets[0]: ");
    REQUIRE(remove("mod/materials/s.mat") == 0);
}

#define SHEET(output, ...)                                                                         \
    MARROW("sheet", "mod/models/flag.mdl", "bare", "--cell", "32x32", "-o", output, __VA_ARGS__)

TEST(a_sheet_shows_a_preset_on_the_models_that_have_its_texture)
{
    save_model("bare", sample_prop(0));
    save_document("\"uBaseTint\": [0.5, 1, 1, 1]");
    assert_succeeds(SHEET("half.png", NULL));
    REQUIRE(remove("mod/models/flag.mat") == 0);
    assert_succeeds(EDIT_PRESET(DIM, "--texture", "red.bmp", "--set", "uBaseTint=0.5,1,1,1"));
    assert_succeeds(SHEET("a.png", "--preset", DIM));
    assert_true(same_picture("a.png", "half.png"));
    assert_exits(SHEET("never.png", "--preset", DIM, LEAF), 1, "no material named \"leaf\"");
    assert_false(file_exists("never.png"));
    assert_exits(SHEET("a.png", "--preset", DIM, "--no-materials"), 2, "one or the other");
    REQUIRE(remove(SKINS) == 0);
}

TEST(a_new_preset_is_made_in_the_game_by_either_path)
{
    static const char *const presets[] = {"mod/materials/new.mat:a", "materials/new.mat:b"};
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        assert_succeeds(EDIT_PRESET(presets[i], "--game", "mod", "--cache", "none", "--texture",
                                    "red.bmp", "--program", "studio"));
    assert_exits(EDIT_PRESET("mod/materials/new.mat", NULL), 1, "it has a, b");
}

TEST(check_knows_a_manifest_by_its_keys)
{
    save_text(
        "mod/toon.mat",
        "{\"version\": 1, \"program\": \"toon\", \"extends\": \"studio\", \"parameters\": {}}");
    assert_contains(assert_succeeds(MARROW("check", "mod/toon.mat")).output, "no faults");
    save_text("mod/toon.json", "{\"version\": 2, \"program\": \"toon\", \"parameters\": {\n"
                               "\"uSteps\": {\"type\": \"scaler\"}}}");
    outcome run = assert_exits(MARROW("check", "mod/toon.json"), 1, "toon.json:1: version: ");
    assert_contains(run.messages, "toon.json:2: parameters.uSteps.type: ");
    save_text("mod/toon.json",
              "{\"version\": 1, \"program\": \"toon\", \"strings\": \"no.txt\", \"parameters\": {\n"
              "\"uRamp\": {\"type\": \"texture\", \"default\": \"no.png\"}}}");
    run = assert_exits(MARROW("check", "mod/toon.json"), 1,
                       "toon.json:2: parameters.uRamp.default: no.png");
    assert_contains(run.messages, "toon.json:1: strings: no.txt");
    assert_contains(run.output, "1 fault, 1 warning");
}

int main(void)
{
    enter_scratch_folder("tools-materials");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_document_beside_a_model_applies_unless_materials_are_off),
        cmocka_unit_test(a_faulty_document_is_a_warning_and_the_model_is_still_drawn),
        cmocka_unit_test(time_moves_the_noise_and_runs_on_through_frames),
        cmocka_unit_test(a_scene_s_materials_outrank_the_document),
        cmocka_unit_test(check_lists_every_fault_by_line_and_says_what_is_allowed),
        cmocka_unit_test(the_gallery_passes_the_check_and_is_drawn_without_a_warning),
        cmocka_unit_test(a_preset_that_edit_made_is_drawn_as_a_player_sees_it),
        cmocka_unit_test(render_and_edit_point_out_a_misspelt_texture_in_a_preset),
        cmocka_unit_test(a_preset_goes_on_an_entity_or_on_all_of_a_scene),
        cmocka_unit_test(a_sheet_shows_a_preset_on_the_models_that_have_its_texture),
        cmocka_unit_test(a_new_preset_is_made_in_the_game_by_either_path),
        cmocka_unit_test(check_knows_a_manifest_by_its_keys),
    };
    return cmocka_run_group_tests(tests, draw_stock_flag, NULL);
}

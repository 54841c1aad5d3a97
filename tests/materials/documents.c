/* What each fault of a document or a preset costs, and their limits. */
#include "game.h"

#include <stdio.h>
#include <string.h>

#define GOOD_GRIP "'grip.bmp': " FINISH("'uWear': 0.5")
#define BESIDE_GOOD(material) DOCUMENT(GOOD_GRIP ", 'slide.bmp': " material)
#define OVERLAID(overlays) "{'program': 'weapon_finish', 'overlays': [" overlays "]}"
#define OVERLAY(name) "{'name': '" name "', 'rect': [0, 0, 1, 1]}"

typedef const char *const fault_case[2];

/* The check and drawing must agree. */
static void assert_costs(test_host *host, const char *text, mrw_fault_effect effect,
                         const char *words)
{
    assert_one_fault(host, text, effect, words);
    mrw_model_id gun = game_gun(host, text);
    assert_int_equal(game_surface(host, gun, GRIP) != NULL, effect < MRW_FAULT_FILE);
    assert_int_equal(game_surface(host, gun, SLIDE) != NULL, effect < MRW_FAULT_MATERIAL);
    test_host_frame(host, gun);
    assert_int_equal(host->stats->packets, 1);
    assert_int_equal(host->log_count, effect != MRW_FAULT_WARNING);
    if (effect != MRW_FAULT_WARNING) {
        assert_contains(host->last_log, GUN_DOCUMENT);
        assert_contains(host->last_log, words);
    }
}

HOST_TEST(a_wrong_shape_costs_the_whole_file)
{
    static fault_case cases[] = {
        {"[]", "found an array of 0; it must be an object"},
        {"{'materials': {" GOOD_GRIP "}}", "\"version\" is missing"},
        {"{'version': 2, 'materials': {" GOOD_GRIP "}}", "found 2; it must be 1"},
        {"{'version': '1', 'materials': {" GOOD_GRIP "}}", "found \"1\"; it must be 1"},
        {"{'version': 1}", "\"materials\" is missing"},
        {"{'version': 1, 'materials': null}", "found null; it must be an object"},
        {DOCUMENT(GOOD_GRIP ",'': " FINISH("")), "name is empty"},
        {DOCUMENT(GOOD_GRIP ",'GRIP.bmp': " FINISH("")), "differ in more than case"},
        {DOCUMENT(GOOD_GRIP "," GOOD_GRIP), "duplicate key"},
        {BESIDE_GOOD("'studio'"), "it must be an object"},
        {BESIDE_GOOD("{}"), "\"program\" is missing"},
        {BESIDE_GOOD("{'program': ''}"), "not empty"},
        {BESIDE_GOOD("{'program': 'studio', 'params': []}"), "it must be an object"},
        {BESIDE_GOOD(FINISH("'uWear': true")), "found true"},
        {BESIDE_GOOD(FINISH("'uWear': null")), "found null"},
        {BESIDE_GOOD(FINISH("'uPattern': 'a.png'")), "{\"texture\": PATH}"},
        {BESIDE_GOOD(FINISH("'uPattern': {}")), "\"texture\" is missing"},
        {BESIDE_GOOD(FINISH("'uPattern': {'texture': ''}")), "not empty"},
        {BESIDE_GOOD(FINISH("'uBaseTint': [1, 1, 1]")), "an array of 3; it must be an array of 4"},
        {BESIDE_GOOD(FINISH("'uBaseTint': [1, 1, '1', 1]")), "uBaseTint[2]: found \"1\""},
        {BESIDE_GOOD(FINISH("'uPatternTransform': [1, 1, -1e39, 1]")), "a float can hold"},
        {BESIDE_GOOD(FINISH("'uWear': 1e999")), "a float can hold"},
        {BESIDE_GOOD(FINISH("'': 1")), "name is empty"},
        {BESIDE_GOOD("{'program': 'studio_legacy', 'params': {'a': true}}"), "found true"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_costs(host, cases[i][0], MRW_FAULT_FILE, cases[i][1]);
}

HOST_TEST(a_bad_overlay_costs_the_whole_file)
{
    static fault_case cases[] = {
        {BESIDE_GOOD(OVERLAID("1")), "it must be an object"},
        {BESIDE_GOOD(OVERLAID("{'name': 'a'}")), "\"rect\" is missing"},
        {BESIDE_GOOD(OVERLAID("{'rect': [0, 0, 1, 1]}")), "\"name\" is missing"},
        {BESIDE_GOOD(OVERLAID(OVERLAY("a") "," OVERLAY("A"))), "overlays[1].name"},
        {BESIDE_GOOD(OVERLAID(OVERLAY("a") "," OVERLAY("a"))), "came earlier"},
        {BESIDE_GOOD(OVERLAID("{'name': 'a', 'rect': [0.5, 0, 0.5, 1]}")), "u0 < u1"},
        {BESIDE_GOOD(OVERLAID("{'name': 'a', 'rect': [0, 0, 1, 1.5]}")), "found [0, 0, 1, 1.5]"},
        {BESIDE_GOOD(OVERLAID("{'name': 'a', 'rect': [0, -1, 1, 1]}")), "from 0 to 1"},
        {BESIDE_GOOD(OVERLAID("{'name': 'a', 'rect': [0,0,1,1], 'rotation': '9'}")), "a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_costs(host, cases[i][0], MRW_FAULT_FILE, cases[i][1]);
}

HOST_TEST(what_the_manifest_does_not_allow_costs_that_material)
{
    static fault_case cases[] = {
        {BESIDE_GOOD("{'program': 'toon'}"), "weapon_finish and studio_legacy are built in"},
        {BESIDE_GOOD("{'program': 'Weapon_Finish'}"), "did you mean weapon_finish?"},
        {BESIDE_GOOD("{'program': 'studio', 'params': {'uWear': 0}}"), "no parameter \"uWear\""},
        {BESIDE_GOOD(FINISH("'uwear': 0")), "did you mean uWear?"},
        {BESIDE_GOOD(FINISH("'wear': 0")), "did you mean uWear?"},
        {BESIDE_GOOD(FINISH("'uWear': [0, 0, 0, 0]")), "it must be a number"},
        {BESIDE_GOOD(FINISH("'uBaseTint': 1")), "it must be an array of 4"},
        {BESIDE_GOOD(FINISH("'uPattern': 1")), "it must be an image"},
        {BESIDE_GOOD(FINISH("'uWear': 1.001")), "found 1.001; it must be a number from 0 to 1"},
        {BESIDE_GOOD(FINISH("'uReflectWear': -2")), "from -1 to 1"},
        {BESIDE_GOOD(FINISH("'uBaseTint': [1, 1, 1, 255]")), "found 255; each of the four"},
        {BESIDE_GOOD(FINISH("'uOutlineMode': 0.5")), "a whole number from 0 to 2"},
        {BESIDE_GOOD("{'program': 'studio', 'overlays': [" OVERLAY("a") "]}"), "studio allows 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_costs(host, cases[i][0], MRW_FAULT_MATERIAL, cases[i][1]);
    assert_sound(host, ON_SLIDE(FINISH("'uWearSoftness': 0.001, 'uWear': 1, 'uNoiseSeed': 0.5")));
}

HOST_TEST(a_bad_image_path_costs_the_image_in_a_document_and_the_file_in_a_preset)
{
    static fault_case cases[] = {
        {"materials\\\\a.png", "has a backslash"},
        {"materials\\new.png", "a backslash before"},
        {"/a.png", "no leading /"},
        {"C:a.png", "no colon"},
        {"a\\u0001.png", "control character"},
        {"a\x7F.png", "control character"},
        {"a//b.png", "step"},
        {"./a.png", "step"},
        {"a/../b.png", "step"},
        {"a.jpg", "must end in .png or .tga"},
        {"a.png/b", "must end in"},
        {"png", "must end in"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, BESIDE_GOOD(FINISH("'uPattern': {'texture': '%s'}")),
                 cases[i][0]);
        assert_costs(host, text, MRW_FAULT_IMAGE, cases[i][1]);
        assert_int_equal(host->opens, 1 + GUN_PROBES);
        snprintf(text, sizeof text, PRESET(ENTRY("a", FINISH("'uPattern': {'texture': '%s'}"))),
                 cases[i][0]);
        assert_one_fault(host, text, MRW_FAULT_FILE, cases[i][1]);
    }
}

HOST_TEST(an_image_path_may_have_128_bytes_in_a_document_and_96_in_a_preset)
{
    char text[512];
    for (int over = 0; over < 2; over++) {
        snprintf(text, sizeof text, ON_SLIDE(FINISH("'uPattern': {'texture': '%0*d.PNG'}")),
                 124 + over, 0);
        assert_one_fault(host, text, MRW_FAULT_IMAGE, over ? "at most 128" : "no such file");
        snprintf(text, sizeof text,
                 PRESET(ENTRY("a", FINISH("'uPattern': {'texture': '%0*d.Tga'}"))), 92 + over, 0);
        assert_one_fault(host, text, over ? MRW_FAULT_FILE : MRW_FAULT_IMAGE,
                         over ? "at most 96" : "no such file");
    }
}

HOST_TEST(unknown_keys_and_textures_cost_nothing)
{
    assert_costs(host, BESIDE_GOOD("{'program': 'studio', 'Params': 1}"), MRW_FAULT_WARNING,
                 "did you mean params?");
    mrw_model_id gun = game_gun(host, DOCUMENT("'*': " FINISH("") ", 'slide': " FINISH("")));
    assert_null(mrw_materials_choose(&host->renderer->materials, gun, 0, NULL));
    assert_int_equal(host->log_count, 0);
}

HOST_TEST(each_count_is_limited)
{
    static const struct {
        const char *before, *item, *after;
        int most;
    } lists[] = {
        {"{'version': 1, 'materials': {", "'#': {'program': 'studio'}", "}}", 64},
        {"{'version': 1, 'materials': [", ENTRY("#", "{'program': 'studio'}"), "]}", 128},
        {"{'version': 1, 'materials': {'a': {'program': 'studio_legacy', 'params': {", "'p#': 1",
         "}}}}", 64},
        {"{'version': 1, 'materials': {'a': {'program': 'studio_legacy', 'overlays': [",
         OVERLAY("#"), "]}}}", 8},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        int most = lists[i].most;
        assert_sound(host, game_list(lists[i].before, lists[i].item, most, lists[i].after));
        assert_one_fault(host, game_list(lists[i].before, lists[i].item, most + 1, lists[i].after),
                         MRW_FAULT_FILE, "there may be at most");
    }
    const char *finish =
        "{'version': 1, 'materials': {'a': {'program': 'weapon_finish', 'overlays': [";
    assert_sound(host, game_list(finish, OVERLAY("#"), 4, "]}}}"));
    assert_one_fault(host, game_list(finish, OVERLAY("#"), 5, "]}}}"), MRW_FAULT_MATERIAL,
                     "found 5 overlays");
}

HOST_TEST(a_file_may_name_64_images_counted_with_case)
{
    static const char start[] = "{'version': 1, 'materials': {";
    static const char pair[] = "'#': " FINISH("'uPattern': {'texture': 'a#.png'}, "
                                              "'uWearMap': {'texture': 'A#.png'}, "
                                              "'uUnderlay': {'texture': 'a0.png'}");
    assert_non_null(
        game_surface(host, game_gun(host, game_list(start, pair, 32, "," GOOD_GRIP "}}")), GRIP));
    const char *more = ", 'grip.bmp': " FINISH("'uPattern': {'texture': 'b.png'}") "}}";
    assert_null(game_surface(host, game_gun(host, game_list(start, pair, 32, more)), GRIP));
    assert_contains(host->last_log, "a file may name at most 64");
}

HOST_TEST(a_document_may_ask_for_the_stock_look)
{
    const char *text = BESIDE_GOOD("{'program': 'studio_legacy', 'params': {'chrome': 7}}");
    assert_sound(host, text);
    mrw_material_query query = {.model = game_gun(host, text), .texture = SLIDE};
    assert_null(game_surface(host, query.model, SLIDE));
    mrw_material_origin origin;
    assert_ok(mrw_query_material(host->renderer, &query, &origin, NULL, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_DOCUMENT);
}

HOST_TEST(many_faults_fill_only_a_few_lines_of_the_log)
{
    game_surface(host,
                 game_gun(host, game_list("{'version': 1, 'materials': {", "'#': {'program': 'x'}",
                                          60, "}}")),
                 SLIDE);
    assert_int_equal(host->log_count, 9);
    assert_contains(host->last_log, "60 faults in all");
}

static bool read_preset(test_host *host, const char *path)
{
    return mrw_load_preset(host->renderer, path, NULL, &test_error);
}

HOST_TEST(a_preset_keeps_its_sound_entries_in_order)
{
    game_put_text(host, "materials/p.mat",
                  PRESET(ENTRY("Worn", FINISH("'uWear': 0.5")) "," ENTRY(
                      "old", "{'program': 'studio_legacy'}") "," ENTRY("new", FINISH(""))));
    assert_ok(read_preset(host, "materials/p.mat"));
    assert_int_equal(mrw_get_preset(host->renderer, 0)->material_count, 2);
    assert_string_equal(mrw_get_preset_material(host->renderer, 0, 0)->name, "Worn");
    assert_string_equal(mrw_get_preset_material(host->renderer, 0, 1)->name, "new");
    assert_contains(host->last_log, "materials[1].material.program: a preset may not name");

    mrw_material_origin origin;
    mrw_material_query query = {.model = game_gun(host, NULL), .texture = SLIDE, .entity = 1};
    assert_ok(mrw_bind_material(host->renderer, 1, "materials/p.mat", "new", &test_error));
    assert_ok(mrw_query_material(host->renderer, &query, &origin, NULL, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_BINDING);
}

HOST_TEST(a_faulty_preset_is_refused)
{
    assert_one_fault(host, PRESET(ENTRY("a", FINISH("")) "," ENTRY("A", FINISH(""))),
                     MRW_FAULT_FILE, "differ in more than case");
    assert_one_fault(host, PRESET(ENTRY("", FINISH(""))), MRW_FAULT_FILE, "not empty");
    assert_one_fault(host, PRESET("{'name': 'a', 'material': " FINISH("") "}"), MRW_FAULT_FILE,
                     "\"texture\" is missing");
    assert_fails(read_preset(host, "../p.mat"), MRW_ERROR_CORRUPT, "step");
    assert_fails(read_preset(host, "p.json"), MRW_ERROR_CORRUPT, "must end in .mat");
    assert_int_equal(host->opens, 0);
    assert_fails(read_preset(host, "p.mat"), MRW_ERROR_NOT_FOUND, "p.mat: no such file");
}

HOST_TEST(a_preset_and_a_document_are_not_taken_for_each_other)
{
    assert_null(game_surface(host, game_gun(host, PRESET(ENTRY("a", FINISH("")))), SLIDE));
    assert_contains(host->last_log, "this is a preset");
    game_put_text(host, "p.mat", DOCUMENT(GOOD_GRIP));
    assert_fails(read_preset(host, "p.mat"), MRW_ERROR_CORRUPT, "this is a model's document");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_shape_costs_the_whole_file),
        cmocka_unit_test(a_bad_overlay_costs_the_whole_file),
        cmocka_unit_test(what_the_manifest_does_not_allow_costs_that_material),
        cmocka_unit_test(a_bad_image_path_costs_the_image_in_a_document_and_the_file_in_a_preset),
        cmocka_unit_test(an_image_path_may_have_128_bytes_in_a_document_and_96_in_a_preset),
        cmocka_unit_test(unknown_keys_and_textures_cost_nothing),
        cmocka_unit_test(each_count_is_limited),
        cmocka_unit_test(a_file_may_name_64_images_counted_with_case),
        cmocka_unit_test(a_document_may_ask_for_the_stock_look),
        cmocka_unit_test(many_faults_fill_only_a_few_lines_of_the_log),
        cmocka_unit_test(a_preset_keeps_its_sound_entries_in_order),
        cmocka_unit_test(a_faulty_preset_is_refused),
        cmocka_unit_test(a_preset_and_a_document_are_not_taken_for_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

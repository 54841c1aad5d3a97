/* Sessions on a preset's material. */
#include "session.h"

#define SKINS "materials/skins.mat"
#define SKINS_OF(items) "{'by': 'me', 'version': 1, 'materials': [ " items " ]}\r\n"
#define ITEM(name, texture, params)                                                                \
    "{'name': '" name "', 'texture': '" texture "', 'material': {'program': 'weapon_finish', "     \
    "'params': {" params "}}}"
#define GOLD(params) ITEM("Gold", "slide.BMP", params)
#define RUST ITEM("rust", "slide.bmp", "'uWear': 0.90")
#define FAULTY ITEM("odd", "barrel.bmp", "'uWaer': 1")

static bool open_preset(const char *preset, const char *new_texture)
{
    mrw_edit_destroy(session.edit);
    session.model = mrw_model_load(session.host.renderer, V_GUN, &test_error);
    mrw_edit_desc desc = {.model = session.model, .preset = preset, .new_texture = new_texture};
    session.edit = mrw_edit_create(session.host.renderer, &desc, &test_error);
    session.state = session.edit ? mrw_edit_get_state(session.edit) : NULL;
    return session.edit != NULL;
}

#define assert_refused(call, words) (assert_false(call), assert_contains(test_error.message, words))

SESSION_TEST(a_save_changes_one_material_and_keeps_every_other_byte)
{
    put_text(SKINS, SKINS_OF(RUST ",\t" GOLD("'uGloss': 8.0") " , " FAULTY));
    assert_ok(open_preset("Materials/SKINS.MAT:gold", "grip.bmp"));
    assert_string_equal(session.state->preset_name, "Gold");
    assert_true(!session.state->dirty && drawn(SLIDE, "uGloss") == 8);
    SET("uWear", 0.25f);
    assert_ok(SAVE());
    assert_file(SKINS, SKINS_OF(RUST ",\t" GOLD("'uGloss': 8.0, 'uWear': 0.25") " , " FAULTY));
    assert_true(mrw_edit_undo(session.edit));
    assert_ok(SAVE());
    assert_file(SKINS, SKINS_OF(RUST ",\t" GOLD("'uGloss': 8.0") " , " FAULTY));
    assert_null(text_of(V_GUN_DOCUMENT));
}

SESSION_TEST(a_new_material_starts_from_the_document_and_a_client_can_bind_it)
{
    begin_with("{'version': 1, 'materials': {'grip.bmp': {'program': 'weapon_finish', "
               "'params': {'uWear': 0.5}}}}");
    assert_ok(open_preset(SKINS ":worn", "GRIP.bmp"));
    assert_true(session.state->dirty);
    assert_ok(SAVE());
    assert_false(session.state->dirty);
    assert_ok(open_preset(SKINS ":a:b", "slide.bmp"));
    assert_ok(SAVE());
    assert_file(SKINS,
                "{\n  'version': 1,\n  'materials': [\n"
                "    {\n      'name': 'worn',\n      'texture': 'grip.bmp',\n"
                "      'material': {\n        'program': 'weapon_finish',\n"
                "        'params': {\n          'uWear': 0.5\n        }\n      }\n    },\n"
                "    {\n      'name': 'a:b',\n      'texture': 'Slide.bmp',\n"
                "      'material': {\n        'program': 'studio'\n      }\n    }\n  ]\n}\n");
    mrw_renderer *renderer = session.host.renderer;
    float wear;
    assert_ok(mrw_check_materials(renderer, &(mrw_check_desc){.path = SKINS}, &test_error));
    assert_ok(mrw_bind_material(renderer, 1, SKINS, "worn", &test_error));
    assert_true(mrw_get_bound_parameter(renderer, 1, 0, "uWear", &wear) && wear == 0.5f);
}

SESSION_TEST(what_others_do_to_the_file_is_merged_or_stops_the_save)
{
    put_text(SKINS, SKINS_OF(GOLD("")));
    assert_ok(open_preset(SKINS, NULL));
    SET("uWear", 0.25f);
    put_text(SKINS, SKINS_OF(RUST ", " GOLD("'uGloss': 4")));
    assert_ok(mrw_edit_reload(session.edit, &test_error));
    assert_true(drawn(SLIDE, "uGloss") == 4 && drawn(SLIDE, "uWear") == 0.25f);

    put_text(SKINS, SKINS_OF(ITEM("gold", "grip.bmp", "")));
    assert_refused(SAVE(), "is now for another texture, grip.bmp");
    assert_file(SKINS, SKINS_OF(ITEM("gold", "grip.bmp", "")));

    put_text(SKINS, SKINS_OF(RUST));
    assert_ok(SAVE());
    assert_file(SKINS, SKINS_OF(RUST ", " ITEM("Gold", "Slide.bmp", "'uWear': 0.25, 'uGloss': 4")));
}

SESSION_TEST(what_a_preset_cannot_hold_is_refused)
{
    PUT_MODEL("models/w_gun.mdl", "slide.bmp");
    put_text(SKINS, SKINS_OF(GOLD("")));
    assert_ok(open_preset(SKINS ":gold", NULL));
    assert_refused(mrw_edit_set_program(session.edit, "studio_legacy", &test_error), "use studio");
    assert_refused(mrw_edit_select(session.edit, &(uint32_t){GRIP}, 1, &test_error),
                   "is for Slide.bmp");
    char path[101] = "";
    memset(path, 'a', 96);
    memcpy(path + 96, ".png", sizeof ".png");
    assert_refused(mrw_edit_set_image(session.edit, "uPattern", path, &test_error), "at most 96");
    assert_null(mrw_edit_get_sibling(session.edit, 0));
    mrw_edit_save_desc desc = {.other_models = (const char *[]){"models/w_gun.mdl"},
                               .other_model_count = 1};
    assert_refused(mrw_edit_save(session.edit, &desc, &test_error), "no other models");
    assert_false(session.state->dirty);
}

SESSION_TEST(a_material_that_cannot_be_opened_is_explained)
{
    assert_refused(open_preset(SKINS ":gold", NULL), "no such file");
    assert_refused(open_preset(SKINS, "slide.bmp"), "name the new material");
    assert_refused(open_preset("gold", NULL), "FILE.mat:NAME");
    assert_refused(open_preset(V_GUN_DOCUMENT ":gold", "slide.bmp"), "the model's document");
    put_text(SKINS, SKINS_OF(GOLD("'uWear': 2") ", " RUST ", " FAULTY));
    assert_refused(open_preset(SKINS, NULL), SKINS ":Gold; for this model it has Gold, rust");
    assert_refused(open_preset(SKINS ":rusty", NULL), "did you mean rust?");
    assert_refused(open_preset(SKINS ":odd", "slide.bmp"), "is for the texture barrel.bmp");
    assert_refused(open_preset(SKINS ":gold", "slide.bmp"), "materials[0].material.params.uWear");
    assert_refused(open_preset(SKINS ":new", "slid.bmp"), "did you mean Slide.bmp?");
    put_text(SKINS, "{'version': 1, 'materials': {}}");
    assert_refused(open_preset(SKINS ":gold", "slide.bmp"), "this is a model's document");
}

SESSION_TEST(a_misspelt_texture_is_pointed_out_to_an_editor_but_not_to_a_game)
{
    put_text(SKINS, SKINS_OF(ITEM("gold", "slid.bmp", "")));
    assert_refused(open_preset(SKINS ":gold", NULL), "does not have; did you mean Slide.bmp?");
    assert_refused(open_preset(SKINS, NULL), "does not have; did you mean Slide.bmp?");

    put_text(SKINS, SKINS_OF(ITEM("gold", "slid.bmp", "") ", " ITEM("wood", "grip.bmp", "")));
    mrw_renderer *renderer = session.host.renderer;
    assert_ok(mrw_bind_material(renderer, 1, SKINS, "gold", &test_error));
    mrw_material_origin origin;
    assert_ok(mrw_query_material(renderer, &(mrw_material_query){session.model, SLIDE, .entity = 1},
                                 &origin, NULL, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_FLAGS);
    assert_ok(open_preset(SKINS ":wood", NULL));
    assert_int_equal(session.host.log_count, 0);

    assert_ok(open_preset(SKINS, NULL));
    assert_string_equal(session.state->preset_name, "wood");
    assert_int_equal(session.host.log_count, 1);
    assert_contains(session.host.last_log, "did you mean Slide.bmp? (the material is passed over)");
}

SESSION_TEST(running_out_of_memory_anywhere_leaves_the_preset_and_leaks_nothing)
{
    static const char *const presets[] = {SKINS ":rust", SKINS ":new"};
    begin_with(NULL);
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        put_text(SKINS, SKINS_OF(RUST));
        for (size_t spared = 1;; spared++) {
            session.host.memory.failing_allocation = session.host.memory.allocations + spared;
            if (open_preset(presets[i], "grip.bmp") &&
                mrw_edit_set_scalar(session.edit, "uNoise", 1, &test_error) && SAVE())
                break;
            assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
            assert_file(SKINS, SKINS_OF(RUST));
        }
        assert_contains(text_of(SKINS), game_json("'uNoise': 1"));
    }
}

SESSION_TEST(a_bake_for_another_texture_is_refused_before_a_map_is_written)
{
    begin_with(ON_SLIDE(FINISH("")));
    mrw_wear_bake *bake =
        mrw_wear_bake_create(session.edit, &(mrw_wear_bake_desc){.longer_side = 16}, &test_error);
    assert_ok(bake && mrw_wear_bake_run(bake, &test_error));
    put_text(SKINS, SKINS_OF(ITEM("wood", "grip.bmp", "")));
    assert_ok(open_preset(SKINS, NULL));
    assert_refused(mrw_edit_apply_wear(session.edit, bake, &test_error),
                   "needs a material of another name");
    assert_int_equal(count_files("materials"), 1);
    mrw_wear_bake_destroy(bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_changes_one_material_and_keeps_every_other_byte),
        cmocka_unit_test(a_new_material_starts_from_the_document_and_a_client_can_bind_it),
        cmocka_unit_test(what_others_do_to_the_file_is_merged_or_stops_the_save),
        cmocka_unit_test(what_a_preset_cannot_hold_is_refused),
        cmocka_unit_test(a_material_that_cannot_be_opened_is_explained),
        cmocka_unit_test(a_misspelt_texture_is_pointed_out_to_an_editor_but_not_to_a_game),
        cmocka_unit_test(running_out_of_memory_anywhere_leaves_the_preset_and_leaks_nothing),
        cmocka_unit_test(a_bake_for_another_texture_is_refused_before_a_map_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

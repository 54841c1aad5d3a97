/* A weapon's siblings, and its baked wear. */
#include "session.h"

#include <marrow/authoring.h>

#include <stdio.h>

#define P_GUN "models/p_gun.mdl"
#define W_GUN "models/w_gun.mdl"
#define MAP(number) "materials/generated/v_gun_Slide_" #number ".png"

static char reports[256];

static void note_report(void *user, const char *path, const mrw_error *failure)
{
    (void)user;
    size_t used = strlen(reports);
    snprintf(reports + used, sizeof reports - used, "%s%s ", failure ? "!" : "", path + 7);
}

static bool save_all_three(void)
{
    *reports = '\0';
    mrw_edit_save_desc desc = {(const char *[]){P_GUN, W_GUN}, 2, note_report, NULL};
    return mrw_edit_save(session.edit, &desc, &test_error);
}

SESSION_TEST(siblings_are_those_that_exist_and_say_what_they_lack)
{
    begin_with(NULL);
    assert_null(mrw_edit_get_sibling(session.edit, 0));
    PUT_MODEL("models/W_GUN.MDL", "SLIDE.BMP");
    assert_ok(mrw_edit_reload(session.edit, &test_error));
    const mrw_edit_sibling *sibling = mrw_edit_get_sibling(session.edit, 0);
    REQUIRE(sibling);
    assert_string_equal(sibling->model_path, W_GUN);
    assert_null(sibling->missing_texture);
    SELECT(SLIDE, GRIP);
    assert_string_equal(mrw_edit_get_sibling(session.edit, 0)->missing_texture, "grip.bmp");
    assert_null(mrw_edit_get_sibling(session.edit, 1));
}

SESSION_TEST(a_sibling_gets_the_whole_material_and_keeps_its_other_entries)
{
    PUT_MODEL(P_GUN, "grip.bmp", "slide.bmp");
    PUT_MODEL(W_GUN, "slide.bmp");
    put_text("models/w_gun.mat",
             DOCUMENT("'box.bmp': " FINISH("") ", 'slide.bmp': " FINISH("'uNoise': 1")));
    begin_with(ON_SLIDE(FINISH("'uGloss': 9")));
    SELECT(GRIP);
    PROGRAM("studio");
    SELECT(SLIDE);
    SET("uWear", 0.5f);
    assert_ok(save_all_three());
    assert_string_equal(reports, "p_gun.mat w_gun.mat v_gun.mat ");
    assert_file("models/w_gun.mat", DOCUMENT("'box.bmp': " FINISH("") ", 'slide.bmp': " FINISH(
                                        "'uWear': 0.5, 'uGloss': 9")));
    assert_contains(text_of("models/p_gun.mat"), "\"grip.bmp\"");
    assert_false(session.state->dirty);
}

SESSION_TEST(a_sibling_that_fails_is_reported_and_leaves_the_edit_unsaved)
{
    PUT_MODEL(P_GUN, "grip.bmp");
    PUT_MODEL(W_GUN, "slide.bmp");
    begin_with(NULL);
    PROGRAM("studio");
    assert_fails(save_all_three(), MRW_ERROR_MISUSE, P_GUN " has no texture \"Slide.bmp\"");
    assert_string_equal(reports, "!p_gun.mat w_gun.mat ");
    PUT_MODEL(P_GUN, "slide.bmp");
    put_text("models/w_gun.mat", "{");
    assert_fails(save_all_three(), MRW_ERROR_CORRUPT, "w_gun.mat:1");
    assert_string_equal(reports, "p_gun.mat !w_gun.mat ");
    assert_true(session.state->dirty);
    assert_null(text_of(V_GUN_DOCUMENT));
}

static bool bake(void)
{
    mrw_wear_bake_desc desc = {.longer_side = 64, .scratches = 0.5f};
    mrw_wear_bake *wear = mrw_wear_bake_create(session.edit, &desc, &test_error);
    bool baked = wear && mrw_wear_bake_run(wear, &test_error) &&
                 mrw_edit_apply_wear(session.edit, wear, &test_error);
    mrw_wear_bake_destroy(wear);
    return baked;
}

SESSION_TEST(a_bake_is_one_step_that_puts_on_the_map_of_the_models_edges)
{
    begin_with(ON_SLIDE(FINISH("'uWearMapTransform': [2, 2, 0, 0]")));
    assert_ok(bake());
    assert_string_equal(value_of("uWearMap").first.image, MAP(1));
    assert_false(value_of("uWearMapTransform").any_set);

    mrw_unwrap *unwrap = mrw_unwrap_create(session.host.renderer, session.model, 0, NULL);
    mrw_unwrap_image *expected =
        mrw_unwrap_draw(unwrap, &(mrw_unwrap_image_desc){MRW_UNWRAP_EDGES, SLIDE, 64, 0.5f}, NULL);
    const mrw_material_image *shown =
        surface_image(game_surface(&session.host, session.model, SLIDE), "uWearMap");
    REQUIRE(expected && shown && shown->pixels.width == 64 &&
            shown->pixels.height == expected->height);
    assert_memory_equal(shown->pixels.rgba, expected->rgba, 64 * shown->pixels.height * 4);
    mrw_unwrap_release_image(unwrap, expected);
    mrw_unwrap_destroy(unwrap);

    assert_true(mrw_edit_undo(session.edit) && !session.state->dirty);
}

SESSION_TEST(only_the_maps_that_were_saved_outlast_the_session)
{
    put_text(MAP(1), "another's");
    begin_with(ON_SLIDE(FINISH("")));
    assert_ok(bake() && bake() && SAVE() && bake());
    assert_int_equal(count_files("materials/generated"), 4);
    assert_contains(text_of(V_GUN_DOCUMENT), MAP(3));
    begin_with(NULL);
    assert_int_equal(count_files("materials/generated"), 2);
    assert_file(MAP(1), "another's");
    assert_non_null(text_of(MAP(3)));
}

SESSION_TEST(a_bake_that_cannot_work_says_why)
{
    begin_with(NULL);
    assert_fails(bake(), MRW_ERROR_MISUSE, "give Slide.bmp that program first");
    SELECT(SLIDE, GRIP);
    PROGRAM("weapon_finish");
    assert_fails(bake(), MRW_ERROR_MISUSE, "no triangle uses grip.bmp in skin 0");
    SELECT(SLIDE);
    put_text("materials", "a file");
    assert_fails(bake(), MRW_ERROR_UNWRITABLE, MAP(1) ": creating");

    mrw_wear_bake *wear = mrw_wear_bake_create(session.edit, NULL, &test_error);
    assert_fails(mrw_edit_apply_wear(session.edit, wear, &test_error), MRW_ERROR_MISUSE, "run the");
    mrw_wear_bake_destroy(wear);
    assert_false(value_of("uWearMap").any_set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(siblings_are_those_that_exist_and_say_what_they_lack),
        cmocka_unit_test(a_sibling_gets_the_whole_material_and_keeps_its_other_entries),
        cmocka_unit_test(a_sibling_that_fails_is_reported_and_leaves_the_edit_unsaved),
        cmocka_unit_test(a_bake_is_one_step_that_puts_on_the_map_of_the_models_edges),
        cmocka_unit_test(only_the_maps_that_were_saved_outlast_the_session),
        cmocka_unit_test(a_bake_that_cannot_work_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

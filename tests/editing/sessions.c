/* Selections, values, history, and what draws are given meanwhile. */
#include "session.h"

#include <marrow/bindings.h>

#include <math.h>

#define WORN ON_SLIDE(FINISH("'uWear': 0.25"))
#define BOTH                                                                                       \
    DOCUMENT("'slide.bmp': " FINISH("'uWear': 0.25, 'uGloss': 32") ", 'grip.bmp': " FINISH(""))

static const mrw_edit_texture *texture(uint32_t index)
{
    return mrw_edit_get_texture(session.edit, index);
}

SESSION_TEST(draws_show_a_change_at_once_and_lose_it_with_the_session)
{
    begin_with(WORN);
    assert_int_equal(texture(SLIDE)->origin, MRW_MATERIAL_FROM_DOCUMENT);
    assert_int_equal(texture(GRIP)->origin, MRW_MATERIAL_FROM_FLAGS);
    SET("uWear", 0.75f);
    SELECT(GRIP);
    assert_true(drawn(SLIDE, "uWear") == 0.75f);
    assert_null(game_surface(&session.host, session.model, GRIP));

    mrw_material_origin origin;
    mrw_material_query query = {session.model, SLIDE, 0, game_material(&session.host, FINISH(""))};
    assert_ok(mrw_query_material(session.host.renderer, &query, &origin, NULL, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_EDIT);
    assert_null(game_surface(&session.host, test_host_model(&session.host, "other.mdl", "o"), 0));

    mrw_edit_destroy(session.edit);
    session.edit = NULL;
    assert_true(drawn(SLIDE, "uWear") == 0.25f);
    assert_file(V_GUN_DOCUMENT, WORN);
}

SESSION_TEST(a_session_waits_unseen_while_connected_and_outlasts_the_map)
{
    mrw_renderer *renderer = session.host.renderer;
    begin_with(WORN);
    SET("uWear", 0.75f);
    SET("uOutlineWidth", 4);
    mrw_set_connected(renderer, true);
    assert_true(drawn(SLIDE, "uWear") == 0.25f && drawn(SLIDE, "uOutlineWidth") == 0);
    const char *words = "only while disconnected";
    assert_fails(mrw_edit_set_scalar(session.edit, "uWear", 1, &test_error), MRW_ERROR_MISUSE,
                 words);
    assert_fails(mrw_edit_set_program(session.edit, "studio", &test_error), MRW_ERROR_MISUSE,
                 words);
    assert_fails(SAVE(), MRW_ERROR_MISUSE, words);
    assert_fails(mrw_edit_create(renderer, &(mrw_edit_desc){.model = session.model}, &test_error),
                 MRW_ERROR_MISUSE, words);
    assert_false(mrw_edit_undo(session.edit));

    mrw_disconnect(renderer);
    mrw_set_connected(renderer, false);
    session.model = mrw_model_load(renderer, "MODELS/V_GUN.MDL", NULL);
    assert_true(drawn(SLIDE, "uWear") == 0.75f && drawn(SLIDE, "uOutlineWidth") == 4);
}

SESSION_TEST(a_group_shows_the_first_value_and_marks_those_that_differ)
{
    begin_with(BOTH);
    SELECT(GRIP, SLIDE);
    mrw_edit_value wear = value_of("uWear");
    assert_true(wear.mixed && wear.any_set && !wear.first.is_set && wear.first.numbers[0] == 0);
    assert_true(!value_of("uGloss").mixed && value_of("uGloss").any_set);
    assert_true(!value_of("uSpecular").mixed && !value_of("uSpecular").any_set);
    SET("uWear", 0.5f);
    assert_false(value_of("uWear").mixed);
    assert_true(drawn(SLIDE, "uWear") == 0.5f && drawn(GRIP, "uWear") == 0.5f);
}

SESSION_TEST(a_group_needs_one_program_which_keeps_the_values_that_fit)
{
    begin_with(ON_SLIDE(FINISH("'uWear': 0.25, 'uNoise': 0.5, 'uDissolve': 0.75")));
    SELECT(SLIDE, GRIP);
    assert_null(session.state->program);
    assert_fails(mrw_edit_clear(session.edit, "uWear", &test_error), MRW_ERROR_MISUSE,
                 "different programs");
    const char *manifest = game_json("{'version': 1, 'program': 'own', 'parameters': {"
                                     "'uWear': {'type': 'vec4'}, 'uNoise': {'type': 'scalar'},"
                                     "'uDissolve': {'type': 'scalar', 'min': 0, 'max': 0.5}}}");
    assert_ok(mrw_register_program(session.host.renderer,
                                   &(mrw_program_desc){.manifest = manifest, .fragment = ""},
                                   &test_error));
    PROGRAM("own");
    assert_string_equal(session.state->program->name, "own");
    assert_true(value_of("uNoise").first.numbers[0] == 0.5f);
    assert_false(value_of("uWear").any_set || value_of("uDissolve").any_set);
    assert_ok(SAVE());
    assert_contains(text_of(V_GUN_DOCUMENT), game_json("'own', 'params': {'uNoise': 0.5}}"));
}

SESSION_TEST(numbers_are_clamped_and_nonsense_is_refused)
{
    begin_with(WORN);
    mrw_edit *edit = session.edit;
    assert_fails(mrw_edit_set_scalar(edit, "uWear", NAN, &test_error), MRW_ERROR_MISUSE, "finite");
    assert_fails(mrw_edit_set_scalar(edit, "uWear", INFINITY, &test_error), MRW_ERROR_MISUSE,
                 "finite");
    assert_fails(mrw_edit_set_scalar(edit, "uOutlineMode", 2.5f, &test_error), MRW_ERROR_MISUSE,
                 "whole number");
    assert_fails(mrw_edit_set_scalar(edit, "uBaseTint", 1, &test_error), MRW_ERROR_MISUSE,
                 "4 numbers");
    assert_fails(mrw_edit_set_image(edit, "uPattern", "../a.png", &test_error), MRW_ERROR_CORRUPT,
                 "uPattern: the path");
    assert_fails(mrw_edit_select(edit, (uint32_t[]){2}, 1, &test_error), MRW_ERROR_MISUSE,
                 "no texture 2");
    assert_false(session.state->dirty || session.state->can_undo);

    SET("uWear", 7);
    assert_true(drawn(SLIDE, "uWear") == 1);
    assert_ok(mrw_edit_set_vec4(edit, "uBaseTint", (float[]){2, -1, 0.123f, 1}, &test_error));
    assert_memory_equal(value_of("uBaseTint").first.numbers, ((float[]){1, 0, 0.123f, 1}), 16);
}

SESSION_TEST(going_back_to_the_saved_values_is_clean)
{
    begin_with(BOTH);
    SET("uWear", 0.5f);
    SET("uSpecular", 1);
    assert_true(session.state->dirty && texture(SLIDE)->dirty && !texture(GRIP)->dirty);
    SET("uWear", 0.25f);
    SET("uSpecular", 0);
    assert_false(session.state->dirty);
    CLEAR("uGloss");
    assert_true(session.state->dirty);
    assert_ok(SAVE());
    assert_false(session.state->dirty);
    assert_true(mrw_edit_undo(session.edit) && mrw_edit_undo(session.edit) && session.state->dirty);
}

SESSION_TEST(undo_and_redo_select_the_textures_that_they_change)
{
    begin_with(BOTH);
    SET("uWear", 0.5f);
    SET("uWear", 0.5f);
    SELECT(GRIP);
    PROGRAM("studio");
    assert_true(mrw_edit_undo(session.edit) && mrw_edit_undo(session.edit));
    assert_false(mrw_edit_undo(session.edit) || session.state->can_undo || session.state->dirty);
    assert_true(texture(SLIDE)->selected && !texture(GRIP)->selected);
    assert_true(mrw_edit_redo(session.edit) && drawn(SLIDE, "uWear") == 0.5f);
    assert_true(session.state->can_redo);
    SET("uWear", 1);
    assert_false(mrw_edit_redo(session.edit) || session.state->can_redo);
}

SESSION_TEST(the_oldest_steps_are_forgotten)
{
    begin_with(WORN);
    for (int i = 1; i <= MRW_MAX_EDIT_STEPS + 10; i++)
        SET("uNoiseSeed", (float)i);
    while (mrw_edit_undo(session.edit))
        continue;
    assert_true(drawn(SLIDE, "uNoiseSeed") == 10);
}

SESSION_TEST(a_step_takes_under_a_kibibyte_for_each_texture)
{
    begin_with(BOTH);
    SELECT(SLIDE, GRIP);
    size_t before = session.host.memory.live_bytes;
    for (int i = 1; i <= MRW_MAX_EDIT_STEPS + 10; i++)
        SET("uNoiseSeed", (float)i);
    assert_in_range(session.host.memory.live_bytes - before, 1, MRW_MAX_EDIT_STEPS * 2 * 1024);
}

SESSION_TEST(a_drag_is_one_step)
{
    begin_with(WORN);
    mrw_edit_begin_gesture(session.edit);
    for (int i = 0; i <= 8; i++) {
        SET("uWear", (float)i / 8);
        assert_true(drawn(SLIDE, "uWear") == (float)i / 8);
    }
    mrw_edit_end_gesture(session.edit);
    assert_true(mrw_edit_undo(session.edit) && drawn(SLIDE, "uWear") == 0.25f);
    assert_false(session.state->can_undo);

    mrw_edit_begin_gesture(session.edit);
    SET("uWear", 0);
    SET("uWear", 0.25f);
    mrw_edit_end_gesture(session.edit);
    assert_true(!session.state->can_undo && session.state->can_redo);
}

SESSION_TEST(cancelling_gives_each_texture_its_own_value_back)
{
    begin_with(BOTH);
    SELECT(GRIP, SLIDE);
    mrw_edit_begin_gesture(session.edit);
    SET("uWear", 1);
    assert_ok(mrw_edit_set_image(session.edit, "uPattern", "a.png", &test_error));
    assert_true(session.state->in_gesture);
    mrw_edit_cancel_gesture(session.edit);
    assert_true(drawn(SLIDE, "uWear") == 0.25f && !value_of("uWear").first.is_set);
    assert_false(value_of("uPattern").any_set || session.state->dirty || session.state->can_undo ||
                 session.state->in_gesture);
}

SESSION_TEST(textures_of_one_name_are_edited_as_one)
{
    PUT_MODEL(V_GUN, "Slide.bmp", "SLIDE.BMP");
    begin_with(WORN);
    SELECT(1, 0);
    assert_int_equal(session.state->selection_count, 1);
    SET("uWear", 1);
    assert_true(texture(0)->dirty && drawn(0, "uWear") == 1 && drawn(1, "uWear") == 1);
    assert_ok(SAVE());
    assert_file(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uWear': 1")));
}

SESSION_TEST(a_session_can_start_from_a_binding_and_save_it)
{
    mrw_renderer *renderer = session.host.renderer;
    begin_with(WORN);
    mrw_edit_destroy(session.edit);
    put_text("skins.mat", PRESET(ENTRY("shiny", FINISH("'uSpecular': 2"))));
    assert_ok(mrw_bind_material(renderer, 7, "skins.mat", "shiny", &test_error) &&
              mrw_set_bound_parameter(renderer, 7, "uLayerMix", 0.5f, &test_error));
    session.edit = mrw_edit_create(renderer, &(mrw_edit_desc){.model = session.model, .entity = 7},
                                   &test_error);
    SELECT(SLIDE);
    assert_int_equal(texture(SLIDE)->origin, MRW_MATERIAL_FROM_BINDING);
    assert_false(texture(SLIDE)->dirty);
    assert_ok(SAVE());
    assert_int_equal(texture(SLIDE)->origin, MRW_MATERIAL_FROM_DOCUMENT);
    assert_file(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uLayerMix': 0.5, 'uSpecular': 2")));
}

SESSION_TEST(a_session_fails_cleanly_after_its_renderer)
{
    begin_with(WORN);
    SET("uWear", 1);
    mrw_edit_begin_gesture(session.edit);
    SET("uWear", 0);
    mrw_renderer_destroy(session.host.renderer);
    session.host.renderer = NULL;
    assert_fails(SAVE(), MRW_ERROR_MISUSE, "shut down");
    assert_fails(mrw_edit_clear(session.edit, "uWear", &test_error), MRW_ERROR_MISUSE, "shut down");
    mrw_edit_cancel_gesture(session.edit);
    assert_false(mrw_edit_undo(session.edit) || texture(SLIDE) ||
                 mrw_edit_get_sibling(session.edit, 0));
    mrw_edit_destroy(session.edit);
    session.edit = NULL;
}

static void shut_down(test_host *host)
{
    mrw_shutdown(host->renderer);
}

TEST(a_file_callback_may_shut_the_renderer_down)
{
    for (int call = 0; call < 3; call++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
        mrw_edit_desc desc = {.model = game_gun(&host, WORN)};
        mrw_edit *edit = mrw_edit_create(host.renderer, &desc, &test_error);
        assert_ok(edit);
        host.on_open = shut_down;
        assert_fails(call == 0   ? mrw_edit_create(host.renderer, &desc, &test_error) != NULL
                     : call == 1 ? mrw_edit_reload(edit, &test_error)
                                 : mrw_edit_save(edit, NULL, &test_error),
                     MRW_ERROR_MISUSE, "shut down");
        mrw_edit_destroy(edit);
        test_host_close(&host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_show_a_change_at_once_and_lose_it_with_the_session),
        cmocka_unit_test(a_session_waits_unseen_while_connected_and_outlasts_the_map),
        cmocka_unit_test(a_group_shows_the_first_value_and_marks_those_that_differ),
        cmocka_unit_test(a_group_needs_one_program_which_keeps_the_values_that_fit),
        cmocka_unit_test(numbers_are_clamped_and_nonsense_is_refused),
        cmocka_unit_test(going_back_to_the_saved_values_is_clean),
        cmocka_unit_test(undo_and_redo_select_the_textures_that_they_change),
        cmocka_unit_test(the_oldest_steps_are_forgotten),
        cmocka_unit_test(a_step_takes_under_a_kibibyte_for_each_texture),
        cmocka_unit_test(a_drag_is_one_step),
        cmocka_unit_test(cancelling_gives_each_texture_its_own_value_back),
        cmocka_unit_test(textures_of_one_name_are_edited_as_one),
        cmocka_unit_test(a_session_can_start_from_a_binding_and_save_it),
        cmocka_unit_test(a_session_fails_cleanly_after_its_renderer),
        cmocka_unit_test(a_file_callback_may_shut_the_renderer_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

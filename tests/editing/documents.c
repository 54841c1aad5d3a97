/* What a save writes, and what it leaves. */
#include "diagnostics/comma_locale.h"
#include "session.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static void save_and_check(void)
{
    assert_ok(SAVE());
    assert_ok(mrw_check_materials(session.host.renderer, &(mrw_check_desc){.path = V_GUN_DOCUMENT},
                                  &test_error));
}

SESSION_TEST(a_new_document_is_laid_out_for_people)
{
    begin_with(NULL);
    assert_ok(SAVE());
    assert_null(text_of(V_GUN_DOCUMENT));
    PROGRAM("weapon_finish");
    SET("uWear", 0.1f);
    assert_ok(
        mrw_edit_set_vec4(session.edit, "uBaseTint", (float[]){1, 0.2f, -0.0f, 1}, &test_error) &&
        mrw_edit_set_image(session.edit, "uPattern", "materials/surfaces/brass.png", &test_error));
    SELECT(GRIP);
    PROGRAM("studio");
    save_and_check();
    assert_file(V_GUN_DOCUMENT, "{\n"
                                "  'version': 1,\n"
                                "  'materials': {\n"
                                "    'Slide.bmp': {\n"
                                "      'program': 'weapon_finish',\n"
                                "      'params': {\n"
                                "        'uBaseTint': [1, 0.2, 0, 1],\n"
                                "        'uPattern': {'texture': 'materials/surfaces/brass.png'},\n"
                                "        'uWear': 0.1\n"
                                "      }\n"
                                "    },\n"
                                "    'grip.bmp': {\n"
                                "      'program': 'studio'\n"
                                "    }\n"
                                "  }\n"
                                "}\n");
    assert_true(drawn(SLIDE, "uWear") == 0.1f);
}

/* NextClient refuses any other version whole, and drops a material with a parameter that it lacks.
 */
SESSION_TEST(a_document_is_version_1_with_cel_and_keeps_no_trace_of_it_afterwards)
{
    const char *before = ON_SLIDE("{'program': 'studio', 'params': {'uNoise': 0.5}}");
    begin_with(before);
    PROGRAM("cel");
    SET("uBands", 4);
    save_and_check();
    assert_file(V_GUN_DOCUMENT,
                ON_SLIDE("{'program': 'cel', 'params': {'uNoise': 0.5, 'uBands': 4}}"));
    PROGRAM("studio");
    save_and_check();
    assert_file(V_GUN_DOCUMENT, before);
}

/* In a layout, <old|new> marks what becomes of it when uWear is set and uGloss is cleared. */
static const char *side_of(const char *layout, bool after)
{
    static char text[1024];
    char *end = text;
    for (bool shown = true; *layout; layout++) {
        if (strchr("<|>", *layout))
            shown = *layout == '>' || (*layout == '|') == after;
        else if (shown)
            *end++ = *layout;
    }
    *end = '\0';
    return text;
}

SESSION_TEST(only_the_changed_values_are_rewritten_in_any_layout)
{
    static const char *const layouts[] = {
        ON_SLIDE(FINISH("'uNoise': 5.0E-1, 'uWear': <1|0.1>, 'uLayerMix': 0.30000001192")),
        ON_SLIDE(FINISH("<'uGloss': 8, |>'uWear': 0.100")),
        ON_SLIDE(FINISH("'uNoise': 0, <'uGloss': 8, |>'uWear' :  <0|0.1> ")),
        ON_SLIDE(FINISH("<'uGloss': 8|'uWear': 0.1>")),
        ON_SLIDE(FINISH("<|'uWear': 0.1>")),
        ON_SLIDE("{'program': 'weapon_finish'<|, 'params': {'uWear': 0.1}>}"),
        ON_SLIDE("{'program': '<studio_legacy|weapon_finish>', 'params': {<'chrome': 1|'uWear': "
                 "0.1>}}"),
        /* Unknown keys at each level, and what might be mistaken for structure. */
        "{'note': {'materials': ['}', '\\\\', '\\'{', 12345678901234567890, null]}, 'materials': {"
        "'gone.bmp': {'program': 'mine', 'params': {'uWear': 9}}, '\\u0053LIDE.bmp': {'by': "
        "'J\xC3\xB6',"
        "'params': {'u\\u0057ear': <1e0|0.1>}, 'overlays': [{'name': 'a', 'rect': [0, 0, 1, 1]}], "
        "'program': 'weapon\\u005ffinish'}}, 'version': 1.0, 'z': true}  \n\n",
        /* Notepad. */
        "\xEF\xBB\xBF{\r\n\t'version': 1,\r\n\t'materials':\r\n\t{\r\n\t\t'grip.bmp': {'program': "
        "'studio'}<|,\r\n\t\t'Slide.bmp': {\r\n\t\t\t'program': "
        "'weapon_finish',\r\n\t\t\t'params': "
        "{\r\n\t\t\t\t'uWear': 0.1\r\n\t\t\t}\r\n\t\t}>\r\n\t}\r\n}",
        "{\n    'version': 1,\n    'materials': {\n        'slide.bmp': {\n"
        "            'program': 'weapon_finish',\n            'params': {\n"
        "                'uNoise': 1,\n\n                <'uGloss': 8|'uWear': 0.1>\n"
        "            }\n        }\n    }\n}\n",
        /* Commas first. */
        ("{ 'version': 1\n, 'materials': { 'slide.bmp':\n  { 'program': 'weapon_finish'\n"
         "  , 'params': { <'uGloss': 2\n    , |>'uNoise': 1<|\n    , 'uWear': 0.1>\n    } } } }"),
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        begin_with(side_of(layouts[i], false));
        PROGRAM("weapon_finish");
        SET("uWear", 0.1f);
        CLEAR("uGloss");
        assert_ok(SAVE());
        assert_file(V_GUN_DOCUMENT, side_of(layouts[i], true));
    }
}

SESSION_TEST(an_image_keeps_the_unknown_keys_beside_its_path)
{
    begin_with(ON_SLIDE(FINISH("'uPattern': {'by': 'me', 'texture': 'a.png'}, "
                               "'uUnderlay': {'texture': '/bad.png'}")));
    assert_ok(mrw_edit_set_image(session.edit, "uPattern", "b.tga", &test_error) && SAVE());
    assert_file(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uPattern': {'by': 'me', 'texture': 'b.tga'}, "
                                                "'uUnderlay': {'texture': '/bad.png'}")));
}

SESSION_TEST(a_new_program_drops_only_what_it_cannot_take)
{
    begin_with(ON_SLIDE("{'program': 'weapon_finish', 'params': {'uWear': 1, 'uNoise': 0.50}, "
                        "'overlays': [{'name': 'a', 'rect': [0, 0, 1, 1]}], 'by': 'me'}"));
    PROGRAM("studio");
    save_and_check();
    assert_file(V_GUN_DOCUMENT,
                ON_SLIDE("{'program': 'studio', 'params': {'uNoise': 0.50}, 'by': 'me'}"));
}

SESSION_TEST(numbers_are_short_and_exact_under_a_decimal_comma)
{
    static const float numbers[][4] = {{0.1f, 100, 1e-7f, 1.0f / 3},
                                       {FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, 16777216}};
    test_enter_comma_locale();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        begin_with(ON_SLIDE(FINISH("")));
        assert_ok(mrw_edit_set_vec4(session.edit, "uPatternTransform", numbers[i], &test_error));
        save_and_check();
        if (i == 0)
            assert_contains(text_of(V_GUN_DOCUMENT), "[0.1, 100, 1e-07, 0.33333334]");
        SELECT(GRIP);
        const mrw_surface *read_back = game_surface(&session.host, session.model, SLIDE);
        assert_memory_equal(surface_numbers(read_back, "uPatternTransform"), numbers[i], 16);
    }
    test_leave_comma_locale();
}

SESSION_TEST(what_someone_else_changed_meanwhile_is_merged)
{
    static const char *const cases[][2] = {
        {ON_SLIDE(FINISH("'uWear': 0.25, 'uNoise': 1, 'uGloss': 9")),
         ON_SLIDE(FINISH("'uWear': 0.5, 'uNoise': 1, 'uGloss': 9"))},
        {ON_SLIDE(FINISH("'uWear': 0.75")), ON_SLIDE(FINISH("'uWear': 0.5"))},
        {DOCUMENT("'grip.bmp': " FINISH("'uWear': 1") ", 'slide.bmp': " FINISH("")),
         DOCUMENT("'grip.bmp': " FINISH("'uWear': 1") ", 'slide.bmp': " FINISH("'uWear': 0.5"))},
        {ON_SLIDE("{'program': 'studio', 'params': {'uNoise': 1}}"),
         ON_SLIDE(FINISH("'uNoise': 1, 'uWear': 0.5"))},
        {DOCUMENT(""), DOCUMENT("'Slide.bmp': " FINISH("'uWear': 0.5"))},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_with(ON_SLIDE(FINISH("'uWear': 0.25, 'uNoise': 0.5")));
        SET("uWear", 0.5f);
        put_text(V_GUN_DOCUMENT, cases[i][0]);
        save_and_check();
        assert_file(V_GUN_DOCUMENT, cases[i][1]);
        assert_false(session.state->dirty);
    }
}

SESSION_TEST(undoing_after_a_merge_keeps_the_others_work)
{
    begin_with(ON_SLIDE(FINISH("'uWear': 0.25, 'uNoise': 0.5")));
    SET("uNoise", 1);
    put_text(V_GUN_DOCUMENT, ON_SLIDE("{'program': 'studio', 'params': {'uDissolve': 0.75}}"));
    assert_ok(mrw_edit_reload(session.edit, &test_error));
    assert_string_equal(session.state->program->name, "studio");
    assert_true(drawn(SLIDE, "uNoise") == 1 && drawn(SLIDE, "uDissolve") == 0.75f);
    assert_true(mrw_edit_undo(session.edit) && drawn(SLIDE, "uDissolve") == 0.75f);
    assert_false(session.state->dirty);
}

SESSION_TEST(a_faulty_document_or_entry_is_left_alone_until_it_is_mended)
{
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {DOCUMENT("'grip.bmp': " FINISH("") ","), "trailing comma"},
        {"{'version': 2, 'materials': {}}", "version"},
        {"\xFF\xFE{", "UTF-16"},
        {PRESET(""), "this is a preset"},
        {ON_SLIDE(FINISH("'uWear': 5")), "v_gun.mat:1: materials[\"slide.bmp\"].params.uWear"},
        {ON_SLIDE("{'program': 'theirs'}"), "there is no program \"theirs\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_with(cases[i][0]);
        const mrw_error *fault = session.state->document_error;
        fault = fault ? fault : mrw_edit_get_texture(session.edit, SLIDE)->error;
        REQUIRE(fault);
        assert_contains(fault->message, cases[i][1]);
        PROGRAM("weapon_finish");
        SET("uWear", 0.5f);
        assert_fails(SAVE(), MRW_ERROR_CORRUPT, cases[i][1]);
        assert_file(V_GUN_DOCUMENT, cases[i][0]);

        put_text(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uGloss': 9")));
        save_and_check();
        assert_file(V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uGloss': 9, 'uWear': 0.5")));
        assert_false(session.state->document_error ||
                     mrw_edit_get_texture(session.edit, SLIDE)->error);
    }
}

SESSION_TEST(a_save_that_would_break_the_document_is_refused)
{
    char *full =
        strdup(game_list("{'version': 1, 'materials': {", "'t#': {'program': 'studio'}", 64, "}}"));
    begin_with(full);
    PROGRAM("studio");
    assert_fails(SAVE(), MRW_ERROR_LIMIT, "found 65 entries");
    assert_file(V_GUN_DOCUMENT, full);
    free(full);
}

SESSION_TEST(any_name_is_saved_and_is_spelled_only_where_it_must_be)
{
    static const char *const written[] = {"\"a\\\"b\\\\c\xC3\xA9.bmp\"", "\"\\\\xEF\\\\xF0.bmp\"",
                                          "\"\\\\x00\"", "\"\\\\x5CxEF\\\\x5CxF0.bmp\""};
    PUT_MODEL(V_GUN, "a\"b\\c\xC3\xA9.bmp", "\xEF\xF0.bmp", "", "\\xEF\\xF0.bmp");
    begin_with(NULL);
    for (uint32_t i = 0; i < COUNT_OF(written); i++) {
        SELECT(i);
        PROGRAM("studio");
        SET("uNoiseSeed", (float)i + 1);
        save_and_check();
        assert_contains(text_of(V_GUN_DOCUMENT), written[i]);
    }
    mrw_edit_select(session.edit, NULL, 0, NULL);
    for (uint32_t i = 0; i < COUNT_OF(written); i++)
        assert_true(drawn(i, "uNoiseSeed") == (float)i + 1);
}

SESSION_TEST(a_document_in_another_letter_case_is_the_one_that_is_saved)
{
    put_text("models/V_GUN.MAT", ON_SLIDE(FINISH("")));
    begin_with(NULL);
    SET("uWear", 1);
    assert_ok(SAVE());
    assert_file("models/V_GUN.MAT", ON_SLIDE(FINISH("'uWear': 1")));
    assert_int_equal(count_files("models"), 2);
}

/* As an engine's files are: read from wherever it finds them, and written to the mod's folder. */
static bool locate_in_mod(void *user, const char *path, char *located, size_t size,
                          mrw_error *error)
{
    (void)user;
    (void)error;
    return snprintf(located, size, "mod/%s", path) > 0;
}

SESSION_TEST(a_document_from_elsewhere_is_the_start_of_the_mods_own_which_it_must_not_hide)
{
    session.host.renderer->files.locate = NULL;
    begin_with(ON_SLIDE(FINISH("'uGloss': 9")));
    SET("uWear", 1);
    assert_fails(SAVE(), MRW_ERROR_UNWRITABLE, "no place to save");

    session.host.renderer->files.locate = locate_in_mod;
    assert_ok(SAVE());
    assert_file("mod/" V_GUN_DOCUMENT, ON_SLIDE(FINISH("'uGloss': 9, 'uWear': 1")));
    assert_contains(session.host.last_log, "is not what the game reads");
    SET("uWear", 0.5f);
    assert_fails(SAVE(), MRW_ERROR_UNWRITABLE, "reads another file in place of mod/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_document_is_laid_out_for_people),
        cmocka_unit_test(a_document_is_version_1_with_cel_and_keeps_no_trace_of_it_afterwards),
        cmocka_unit_test(only_the_changed_values_are_rewritten_in_any_layout),
        cmocka_unit_test(an_image_keeps_the_unknown_keys_beside_its_path),
        cmocka_unit_test(a_new_program_drops_only_what_it_cannot_take),
        cmocka_unit_test(numbers_are_short_and_exact_under_a_decimal_comma),
        cmocka_unit_test(what_someone_else_changed_meanwhile_is_merged),
        cmocka_unit_test(undoing_after_a_merge_keeps_the_others_work),
        cmocka_unit_test(a_faulty_document_or_entry_is_left_alone_until_it_is_mended),
        cmocka_unit_test(a_save_that_would_break_the_document_is_refused),
        cmocka_unit_test(any_name_is_saved_and_is_spelled_only_where_it_must_be),
        cmocka_unit_test(a_document_in_another_letter_case_is_the_one_that_is_saved),
        cmocka_unit_test(
            a_document_from_elsewhere_is_the_start_of_the_mods_own_which_it_must_not_hide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

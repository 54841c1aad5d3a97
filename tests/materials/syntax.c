/* Documents as people save them, and JSON that is not strict. */
#include "game.h"

#include "diagnostics/comma_locale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORN FINISH("'uWear': 0.25, 'uBaseTint': [0.5, 1, 2.5e-1, 1]")
#define WITH_NOTE(value) "{'version': 1, 'materials': {},\n'note': " value "}"

static void assert_worn(test_host *host, const char *document)
{
    const mrw_surface *surface = game_surface(host, game_gun(host, document), SLIDE);
    assert_true(*surface_numbers(surface, "uWear") == 0.25f);
    assert_memory_equal(surface_numbers(surface, "uBaseTint"), ((float[]){0.5f, 1, 0.25f, 1}), 16);
    assert_int_equal(host->log_count, 0);
}

HOST_TEST(ways_of_saving_give_the_same_values)
{
    assert_worn(host, ON_SLIDE(WORN));
    assert_worn(host, "\xEF\xBB\xBF" ON_SLIDE(WORN));
    assert_worn(host, "\r\n{\r\n\t'version':\t1.0,\r\n\t'materials': {\r\n'slide.bmp': " WORN
                      "\r\n}\r\n}\r\n\r\n");
    assert_worn(host, DOCUMENT("'SLIDE.BMP': " WORN));
    assert_worn(host, DOCUMENT("'\\u0073lide.bmp': " WORN));
    assert_worn(host, "{'materials': {'slide.bmp': " WORN "}, 'by': 'Zo\xC3\xAB', 'version': 1e0}");
}

HOST_TEST(a_decimal_comma_in_the_hosts_locale_changes_nothing)
{
    test_enter_comma_locale();
    assert_worn(host, ON_SLIDE(WORN));
    assert_true(*surface_numbers(game_surface(host, game_gun(host, NULL), SLIDE),
                                 "uWearSoftness") == 0.08f);
    assert_one_fault(host, ON_SLIDE(FINISH("'uWearSoftness': 0.75")), MRW_FAULT_MATERIAL,
                     "found 0.75; it must be a number from 0.001 to 0.5");
    test_leave_comma_locale();
}

HOST_TEST(the_check_warns_of_a_byte_order_mark)
{
    assert_one_fault(host, "\xEF\xBB\xBF" DOCUMENT(""), MRW_FAULT_WARNING, "NextClient");
    mrw_check_desc desc = {.data = game_json("\xEF\xBB\xBF" DOCUMENT(""))};
    desc.size = strlen(desc.data);
    assert_ok(mrw_check_materials(host->renderer, &desc, &test_error));
}

HOST_TEST(each_lapse_from_json_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {WITH_NOTE("1 // why\n"), "no comments"},
        {WITH_NOTE("/* why\n not */ 1"), "no comments"},
        {WITH_NOTE("1 # why\n"), "no comments"},
        {WITH_NOTE("1,\n\n"), "trailing comma"},
        {WITH_NOTE("[1, 2, ]"), "trailing comma"},
        {WITH_NOTE("1\n'other': 2"), "comma is missing"},
        {WITH_NOTE("1, 'version': 1"), "version: duplicate key, also on line 1"},
        {WITH_NOTE("[{'a': 1, '\\u0061': 2}]"), "note[0].a: duplicate key"},
        {WITH_NOTE("'materials\\masks\\new.png'"), "backslash"},
        {WITH_NOTE("'C:\\users'"), "backslash"},
        {WITH_NOTE("'a\tb'"), "a tab"},
        {WITH_NOTE("'caf\xE9'"), "not UTF-8"},
        {WITH_NOTE("'\xC0\xAF'"), "not UTF-8"},
        {WITH_NOTE("'\xED\xA0\x80'"), "not UTF-8"},
        {WITH_NOTE("'\xF8\x90\x80\x80'"), "not UTF-8"},
        {WITH_NOTE("'\\ud800'"), "surrogate"},
        {WITH_NOTE("'a\\u0000'"), "zero"},
        {WITH_NOTE("'open\n"), "no closing quote"},
        {WITH_NOTE("\xE2\x80\x9Cword\xE2\x80\x9D"), "straight double quotes"},
        {WITH_NOTE("\xC2\xA0 1"), "no-break space"},
        {WITH_NOTE("0,5"), "decimal comma"},
        {WITH_NOTE(".5"), ".5 is not a JSON number"},
        {WITH_NOTE("1."), "1. is not a JSON number"},
        {WITH_NOTE("01"), "01 is not a JSON number"},
        {WITH_NOTE("+1"), "+1 is not a JSON number"},
        {WITH_NOTE("0.5f"), "0.5f is not a JSON number"},
        {WITH_NOTE("1e"), "1e is not a JSON number"},
        {WITH_NOTE("NaN"), "found 'NaN' where a value"},
        {WITH_NOTE("True"), "found 'True' where a value"},
        {WITH_NOTE("1, key: 2"), "found 'key' where a key in double quotes"},
        {WITH_NOTE("1, 'key' = 2"), "found '=' where a colon"},
        {WITH_NOTE("[1"), "found '}' where a comma or ]"},
        {WITH_NOTE("{"), "the file ends"},
        {WITH_NOTE("1}"), "more text after the end"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const findings *found = game_check(host, cases[i][0]);
        assert_contains(found->faults[0].message, cases[i][1]);
        assert_int_equal(found->faults[0].line, 2);
        assert_int_equal(found->faults[0].effect, MRW_FAULT_FILE);
        /* Any other is the warning about the note. */
        assert_true(found->count == 1 || found->faults[1].effect == MRW_FAULT_WARNING);
    }
}

HOST_TEST(what_json_allows_is_read)
{
    assert_one_fault(host,
                     WITH_NOTE("[true, false, null, -0, 1E+2, 0.0e-0, [], {}, [[{'': {}}]], "
                               "'// \\' \\\\ \\/ \\n \\ud83d\\ude00 \xF0\x9F\x98\x80 \x7F']"),
                     MRW_FAULT_WARNING, "x.mat:2: note: this key is unknown");
}

HOST_TEST(lines_are_counted_with_any_line_ending)
{
    assert_one_fault(host, "{\n'materials': {},\n\n'version': 2}", MRW_FAULT_FILE, "x.mat:4: ");
    assert_one_fault(host, "{\r\n'materials': {},\r\n\r\n'version': 2}", MRW_FAULT_FILE, ":4: ");
    assert_one_fault(host, "{\r'materials': {},\r\r'version': 2}", MRW_FAULT_FILE, ":4: ");
}

HOST_TEST(files_that_are_not_utf8_text_are_named)
{
    assert_contains(game_check_bytes(host, "\xFF\xFE{\0}\0", 6)->faults[0].message, "UTF-16");
    assert_contains(game_check_bytes(host, "\xFE\xFF\0{\0}", 6)->faults[0].message, "UTF-16");
    assert_contains(game_check_bytes(host, "{\0}\0", 4)->faults[0].message, "UTF-16");
    assert_contains(game_check_bytes(host, "{}\0\0", 4)->faults[0].message, "zero bytes");
    assert_contains(game_check_bytes(host, "{'a':1}", 7)->faults[0].message, "double quotes");
    assert_one_fault(host, "", MRW_FAULT_FILE, "empty");
    assert_one_fault(host, " \r\n", MRW_FAULT_FILE, "empty");
}

HOST_TEST(a_file_cut_anywhere_is_refused)
{
    static const char whole[] = ON_SLIDE(FINISH("'uWear': 1e-1, 'u\\u0041\xC3\xA9': [true]"));
    for (size_t size = 0; size < strlen(whole); size++) {
        const findings *found = game_check_bytes(host, game_json(whole), size);
        assert_in_range(found->count, 1, 2);
        assert_int_equal(found->faults[0].effect, MRW_FAULT_FILE);
    }
}

HOST_TEST(nesting_is_limited_to_32)
{
    char text[256];
    static const char opening[] = "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[";
    static const char closing[] = "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]";
    snprintf(text, sizeof text, WITH_NOTE("%.31s1%.31s"), opening, closing);
    assert_one_fault(host, text, MRW_FAULT_WARNING, "unknown");
    snprintf(text, sizeof text, WITH_NOTE("%.32s1%.32s"), opening, closing);
    assert_one_fault(host, text, MRW_FAULT_FILE, "nested more than 32 deep");
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
}

HOST_TEST(a_document_of_over_a_mebibyte_is_not_read)
{
    char *padded = calloc((1 << 20) + 2, 1);
    REQUIRE(padded);
    snprintf(padded, (1 << 20) + 2, "%*s", (1 << 20) + 1, ON_SLIDE(WORN));
    assert_worn(host, padded + 1);
    assert_one_fault(host, padded, MRW_FAULT_FILE, "1048577 bytes, where the limit is 1048576");
    assert_null(game_surface(host, game_gun(host, padded), SLIDE));
    assert_contains(host->last_log, "models/gun.mat: it is too large");
    free(padded);
}

HOST_TEST(one_duplicate_is_found_among_very_many_keys)
{
    const char *text =
        game_list("{'version': 1, 'materials': {}, 'note': {", "'#':0", 100000, ",'777':0}}");
    const findings *found = game_check(host, text);
    assert_int_equal(found->count, 2);
    assert_string_equal(found->faults[0].key_path, "note.777");
}

HOST_TEST(one_check_reports_every_fault)
{
    const findings *found = game_check(host, "{'version': 1, // mine\n"
                                             "'materials': {'a.bmp': {'program': 'weapon_finish',\n"
                                             "'params': {'uWaer': 0.5,\n"
                                             "'uGloss': 0,\n"
                                             "'uPattern': {'texture': 'materials/no.png'},\n"
                                             "}},\n"
                                             "'b.bmp': {'program': 'Studio', 'param': {}}}}");
    static const char *const expected[] = {
        "x.mat:1: JSON has no comments; remove this one",
        "x.mat:5: JSON allows no trailing comma before a closing bracket; remove it",
        ("x.mat:3: materials[\"a.bmp\"].params.uWaer: the program weapon_finish has no parameter "
         "\"uWaer\"; did you mean uWear?"),
        "x.mat:4: materials[\"a.bmp\"].params.uGloss: found 0; it must be a number from 1 to 256",
        ("x.mat:7: materials[\"b.bmp\"].param: this key is unknown, and ignored; did you mean "
         "params?"),
        ("x.mat:7: materials[\"b.bmp\"].program: there is no program \"Studio\"; did you mean "
         "studio?"),
        ("x.mat:5: materials[\"a.bmp\"].params.uPattern.texture: materials/no.png: the game has no "
         "such file; a path starts from the folder that holds \"models\""),
    };
    assert_int_equal(found->count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(found->faults[i].message, expected[i]);
    assert_string_equal(test_error.message, expected[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ways_of_saving_give_the_same_values),
        cmocka_unit_test(a_decimal_comma_in_the_hosts_locale_changes_nothing),
        cmocka_unit_test(the_check_warns_of_a_byte_order_mark),
        cmocka_unit_test(each_lapse_from_json_is_named_with_its_line),
        cmocka_unit_test(what_json_allows_is_read),
        cmocka_unit_test(lines_are_counted_with_any_line_ending),
        cmocka_unit_test(files_that_are_not_utf8_text_are_named),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(nesting_is_limited_to_32),
        cmocka_unit_test(a_document_of_over_a_mebibyte_is_not_read),
        cmocka_unit_test(one_duplicate_is_found_among_very_many_keys),
        cmocka_unit_test(one_check_reports_every_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

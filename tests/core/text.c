/* Strangers' names, text and numbers. */
#include "support/host.h"

#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *spelled(const char *name)
{
    static char text[MRW_SPELLED_NAME_SIZE];
    return mrw_spell_name(text, sizeof text, name);
}

static const char *printable(const char *given, size_t size)
{
    static char text[64];
    return mrw_make_printable(text, size, given);
}

TEST(a_spelling_is_printable_ascii)
{
    assert_string_equal(spelled("Skin 1.bmp"), "Skin 1.bmp");
    assert_string_equal(spelled("\x95\\\t\xC3\xA9"), "\\x95\\x5C\\x09\\xC3\\xA9");
    assert_string_equal(spelled(""), "\\x00");
}

TEST(printable_text_has_no_control_character_and_keeps_its_letters)
{
    assert_string_equal(printable("a\033[0m\n\x7F\xC2\x9B\xE2\x80\xA8z", 64), "a?[0m????z");
    assert_string_equal(printable("\xD0\x9B \x9B\xC0\x9B", 64), "\xD0\x9B \\x9B\\xC0\\x9B");
    assert_string_equal(printable("a\xD0\x9B", 3), "a");
}

/* The first four hold what another one spells, and the next two are letters of Shift-JIS. */
HOST_TEST(each_spelling_finds_its_own_name_and_no_other)
{
    static const char *const names[] = {"\xE1",     "\\xE1", "\\x5CxE1", "\\",      "\x83\x41",
                                        "\x83\x61", "",      "\\x00",    "\xC3\xA9"};
    sample_texture textures[COUNT_OF(names)] = {0};
    sample_sequence sequences[COUNT_OF(names)] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        textures[i].name = sequences[i].label = names[i];
    sample_model written = {.textures = textures,
                            .texture_count = COUNT_OF(names),
                            .sequences = sequences,
                            .sequence_count = COUNT_OF(names)};
    mrw_model_id model = test_load_files(host->renderer, test_write_triangle(written));
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(mrw_model_find_sequence(host->renderer, model, spelled(names[i])), i);
        for (uint32_t j = 0; j < COUNT_OF(names); j++)
            assert_int_equal(
                mrw_model_texture_has_name(host->renderer, model, j, spelled(names[i])), i == j);
    }
}

HOST_TEST(a_name_written_as_it_is_still_counts)
{
    static const char *const names[][2] = {{"dir\\xab.bmp", "DIR\\xab.bmp"},
                                           {"a\\b", "A\\B"},
                                           {"\xC3\xA9Z", "\xC3\xA9z"},
                                           {"\xF0.bmp", "\xF0.BMP"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        sample_model written = {.textures = &(sample_texture){.name = names[i][0]},
                                .texture_count = 1,
                                .sequences = &(sample_sequence){.label = names[i][0]},
                                .sequence_count = 1};
        mrw_model_id model = test_load_files(host->renderer, test_write_triangle(written));
        assert_true(mrw_model_texture_has_name(host->renderer, model, 0, names[i][1]));
        assert_int_equal(mrw_model_find_sequence(host->renderer, model, names[i][1]), 0);
    }
}

static void assert_parses_as_strtod(const char *text)
{
    double parsed, expected = strtod(text, NULL);
    assert_true(mrw_parse_number(text, text + strlen(text), &parsed));
    assert_memory_equal(&parsed, &expected, sizeof parsed);
}

TEST(a_number_has_the_value_that_the_c_library_gives_it)
{
    static const char *const numbers[] = {"0",
                                          "-0",
                                          "+.5",
                                          "2.E+3",
                                          "007",
                                          "0e999",
                                          "1e999",
                                          "-1e-999",
                                          "1e23",
                                          "9007199254740993",
                                          "4.9e-324",
                                          "1.7976931348623157e308",
                                          "1e99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_parses_as_strtod(numbers[i]);
    char text[256];
    double number = 1e-40;
    for (int i = 0; i < 20000; i++) {
        number *= 1.0093;
        snprintf(text, sizeof text, i % 2 ? "%.*g" : "%.*f", i % 2 ? i % 19 : i % 101, number);
        assert_parses_as_strtod(text);
    }
}

TEST(what_is_not_one_decimal_number_is_refused)
{
    static const char *const texts[] = {"",      "-",   ".",   "e1",  "1e", "1e+",
                                        "1.2.3", "1,5", "0x1", "inf", " 1", "--1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(mrw_parse_number(texts[i], texts[i] + strlen(texts[i]), &(double){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spelling_is_printable_ascii),
        cmocka_unit_test(printable_text_has_no_control_character_and_keeps_its_letters),
        cmocka_unit_test(each_spelling_finds_its_own_name_and_no_other),
        cmocka_unit_test(a_name_written_as_it_is_still_counts),
        cmocka_unit_test(a_number_has_the_value_that_the_c_library_gives_it),
        cmocka_unit_test(what_is_not_one_decimal_number_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

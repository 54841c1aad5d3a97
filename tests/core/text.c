/* Strangers' names and text. */
#include "support/host.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spelling_is_printable_ascii),
        cmocka_unit_test(printable_text_has_no_control_character_and_keeps_its_letters),
        cmocka_unit_test(each_spelling_finds_its_own_name_and_no_other),
        cmocka_unit_test(a_name_written_as_it_is_still_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which folders a game has: GoldSrc's order, liblist.gam, changing the mod, and what lies about. */
#include "installation.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUITE "files-search-path"

/* The folders whose "x" can be read, best first. */
static const char *list_folders(void)
{
    static char list[1024];
    *list = '\0';
    mrw_game_find(watched.game, &(mrw_file_request){.path = "x"}, NULL);
    const mrw_candidate *each;
    for (uint32_t i = 0; (each = mrw_game_get_candidate(watched.game, i)) && !each->block; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), i ? " %s" : "%s", each->place);
    return list;
}

static void expect_folders(mrw_game_desc desc, const char *folders)
{
    open_game(desc);
    assert_string_equal(list_folders(), folders);
    close_game();
}

TEST(folders_are_searched_as_goldsrc_does_but_with_downloads_last)
{
    begin_installation(SUITE);
    install(".:x basemod:x platform:x cz:x cz_hd:x cz_lv:x cz_addon:x cz_french:x cz_downloads:x "
            "CS:x cs_hd:x cs_downloads:x old:x valve:x valve_hd:x valve_lv:x valve_addon:x "
            "valve_french:x valve_downloads:x");
    install_text("cz/liblist.gam", "fallback_dir \"cs\"\n");
    install_text("CS/LIBLIST.GAM", "fallback_dir \"old\"\n");
    mrw_game_desc all = {.directory = "cz", .hd = true, .addons = true, .low_violence = true};
    expect_folders((mrw_game_desc){.directory = "cz"},
                   "cz basemod CS old . valve platform cz_downloads");
    expect_folders(all, "cz_lv cz_addon cz_hd cz basemod cs_hd CS old valve_hd . valve platform "
                        "cz_downloads");
    all.language = "french";
    expect_folders(all, "cz_lv cz_addon cz_french cz_hd cz basemod cs_hd CS old valve_lv "
                        "valve_addon valve_french valve_hd . valve platform cz_downloads");
    expect_folders((mrw_game_desc){.directory = "valve", .addons = true},
                   "basemod valve_addon valve . platform valve_downloads");
    expect_folders((mrw_game_desc){.directory = "old", .base = "cs"}, "old basemod . CS platform");
}

TEST(the_directory_may_be_spelled_in_any_way)
{
    begin_installation(SUITE);
    install("hl/mod:x hl/mod:models/y hl/valve:x away:x .hidden:x");
    REQUIRE(symlink("../away", "hl/link") == 0);
    const char *spellings[] = {"hl/mod/", "HL\\Mod", "./hl//mod//", "hl/mod/.", "hl/mod/models/.."};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect_folders((mrw_game_desc){.directory = spellings[i]}, "mod valve");
    expect_folders((mrw_game_desc){.directory = "hl/link"}, "link valve");
    expect_folders((mrw_game_desc){.directory = ".hidden"}, ".hidden");

    assert_fails(try_game((mrw_game_desc){.directory = "hl/none"}), MRW_ERROR_NOT_FOUND,
                 "hl/none: there is no such folder");
    assert_fails(try_game((mrw_game_desc){.base = "../valve"}), MRW_ERROR_MISUSE, "not a path");
    assert_fails(mrw_game_create(NULL, &test_error), MRW_ERROR_MISUSE, "directory");
}

#define TEXT(text) text, sizeof(text) - 1

TEST(a_liblist_is_read_as_people_save_it_or_its_fault_is_named)
{
    static const struct {
        const char *text;
        size_t size;
        const char *folders, *warning;
    } cases[] = {
        {TEXT("\xEF\xBB\xBF"
              "fallback_dir \"cs\""),
         "cs valve", ""},
        {TEXT("game \"A\"\r\n\r\n\tFallback_Dir\t\"CS\"  // why\r\n"), "cs valve", ""},
        {TEXT("game \"unclosed\rfallback_dir cs//why\r"), "cs valve", ""},
        {TEXT("\"fallback_dir\"\"cs\"\nfallback_dir \"other\"\n\0"), "cs valve", ""},
        {TEXT("// fallback_dir \"cs\"\ngame \"fallback_dir\" cs\n"), "valve", ""},
        {TEXT("fallback_dir \"valve\""), "valve", ""},
        {TEXT("fallback_dir \"mod\""), "valve", ""},
        {TEXT(""), "valve", ""},
        {TEXT("fallback_dir \"gone\""), "valve", "liblist.gam: its fallback_dir \"gone\" is not"},
        {TEXT("fallback_dir \"../cs\""), "valve", "must be just the name of a folder"},
        {TEXT("fallback_dir=cs"), "valve", "\"fallback_dir=cs\" is no key"},
        {TEXT("\xFF\xFEg\0a\0m\0e\0"), "valve", "it is UTF-16"},
    };
    begin_installation(SUITE);
    install("cs:x valve:x");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_write_file("mod", "liblist.gam", cases[i].text, cases[i].size);
        expect_folders((mrw_game_desc){0}, cases[i].folders);
        assert_contains(watched.log, cases[i].warning);
        assert_int_equal(*watched.log == '\0', *cases[i].warning == '\0');
    }
}

TEST(a_chain_of_fallbacks_ends_at_a_circle_or_the_limit)
{
    begin_installation(SUITE);
    for (int i = 0; i < 10; i++) {
        char text[32], folder[] = {(char)('0' + i), '\0'};
        snprintf(text, sizeof text, "fallback_dir %d", (i + 1) % 10);
        test_write_file(folder, "liblist.gam", text, strlen(text));
        test_write_file(folder, "x", "", 0);
    }
    expect_folders((mrw_game_desc){.directory = "0"}, "0 1 2 3 4 5 6 7 8");
    assert_contains(watched.log, "8/liblist.gam: it leads past the limit of 8 fallbacks");
    install_text("3/liblist.gam", "fallback_dir 1");
    open_game((mrw_game_desc){.directory = "0"});
    assert_string_equal(list_folders(), "0 1 2 3");
    install_text("1/liblist.gam", "");
    assert_ok(mrw_game_rescan(watched.game, &test_error));
    assert_string_equal(list_folders(), "0 1");
    assert_string_equal(watched.log, "");
    close_game();
}

TEST(changing_the_mod_indexes_nothing_again)
{
    begin_installation(SUITE);
    install("mod/a.pak:x tfc/a.pak:x tfc:liblist.gam tfc_downloads:x valve/a.pak:x bare/a.pak:x");
    mrw_game *game = open_game((mrw_game_desc){0});
    assert_int_equal(watched.info->archives_opened, 3);
    size_t allocations = (list_folders(), watched.memory.allocations);

    assert_ok(mrw_game_set_mod(game, NULL, &test_error));
    assert_string_equal(list_folders(), "valve/a.pak");
    assert_int_equal(watched.memory.allocations, allocations);
    install("tfc:x");
    assert_ok(mrw_game_set_mod(game, "TFC", &test_error));
    assert_string_equal(list_folders(), "tfc/a.pak valve/a.pak tfc_downloads");
    assert_int_equal(watched.info->archives_opened, 3);

    assert_ok(mrw_game_set_mod(game, "bare", &test_error));
    assert_string_equal(list_folders(), "bare/a.pak valve/a.pak");
    assert_int_equal(watched.info->archives_opened, 4);
    assert_fails(mrw_game_set_mod(game, "none", &test_error), MRW_ERROR_NOT_FOUND, "no mod");
    assert_fails(mrw_game_set_mod(game, "..", &test_error), MRW_ERROR_NOT_FOUND, "no mod");
    close_game();
}

TEST(folders_that_merely_lie_beside_the_game_are_left_alone)
{
    begin_installation(SUITE);
    install("mod:x photos:x photos:torn.pk3 .:models/y");
    open_game((mrw_game_desc){0});
    assert_int_equal(watched.info->entries, 1);
    install("valve:x");
    assert_ok(mrw_game_rescan(watched.game, &test_error));
    assert_int_equal(watched.info->entries, 3);
    assert_string_equal(read_name("models/y"), ".:models/y");
    assert_string_equal(watched.log, "");
    close_game();
}

TEST(links_are_followed_but_not_in_circles_and_pipes_are_passed_over)
{
    begin_installation(SUITE);
    install("away:x mod:models/.git/y mod:a\\b");
    REQUIRE(symlink("../../away", "mod/models/away") == 0 && symlink("..", "mod/models/up") == 0 &&
            symlink(".", "mod/same") == 0 && symlink("none", "mod/broken.pak") == 0 &&
            mkfifo("mod/pipe.pak", 0600) == 0 && mkfifo("mod/liblist.gam", 0600) == 0);
    open_game((mrw_game_desc){0});
    assert_int_equal(watched.info->entries, 1);
    assert_string_equal(read_name("MODELS\\away\\X"), "away:x");
    assert_string_equal(watched.log, "mod: \"a\\b\" is skipped, since it has a backslash where a "
                                     "folder is meant\n");
    close_game();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folders_are_searched_as_goldsrc_does_but_with_downloads_last),
        cmocka_unit_test(the_directory_may_be_spelled_in_any_way),
        cmocka_unit_test(a_liblist_is_read_as_people_save_it_or_its_fault_is_named),
        cmocka_unit_test(a_chain_of_fallbacks_ends_at_a_circle_or_the_limit),
        cmocka_unit_test(changing_the_mod_indexes_nothing_again),
        cmocka_unit_test(folders_that_merely_lie_beside_the_game_are_left_alone),
        cmocka_unit_test(links_are_followed_but_not_in_circles_and_pipes_are_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

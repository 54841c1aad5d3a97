/* Reading archives, sound and otherwise. Most tests run once for each kind that the build reads. */
#include "installation.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SUITE "files-archives"
#define KINDS (HAS_LIBZIP ? 2 : 1)
#define DEFLATED .method = 8

static const char *const archives[] = {"mod/a.pak", "mod/a.pk3"};

static void open_with(const char *archive, const sample_entry *entries, size_t count)
{
    begin_installation(SUITE);
    install_archive(archive, entries, count);
    open_game((mrw_game_desc){0});
}

static void expect_skipped(const char *archive, const char *cause)
{
    char warning[256];
    snprintf(warning, sizeof warning, "%s: %s", archive, cause);
    install("valve/sound.pak:x");
    open_game((mrw_game_desc){0});
    assert_contains(watched.log, warning);
    assert_contains(watched.log, "(it is skipped)");
    assert_string_equal(read_name("x"), "valve/sound.pak:x");
    assert_int_equal(watched.info->archives, 1);
    close_game();
}

TEST(entries_are_found_however_a_tool_spelled_them)
{
    const sample_entry entries[] = {
        {"Models\\Player\\A.MDL", "a", .size = 1},
        {"./models//b.mdl", "b", 1, DEFLATED},
        {"models/", .size = 0},
        {"caf\xC3\xA9.mdl", "c", .size = 1},
        {"empty", .size = 0},
        {"twice", "first", .size = 5},
        {"twice", "second", .size = 6},
        {"a_name_that_fills_its_whole_field_and_has_no_terminator!", "d", .size = 1}};
    const char *contents[][2] = {{"models/player/a.mdl", "a"}, {"MODELS\\b.mdl", "b"},
                                 {"CAF\xC3\xA9.mdl", "c"},     {"empty", ""},
                                 {"twice", "second"},          {entries[7].name, "d"}};
    for (int kind = 0; kind < KINDS; kind++) {
        open_with(archives[kind], entries, COUNT_OF(entries));
        for (size_t i = 0; i < COUNT_OF(contents); i++)
            assert_string_equal(read_name(contents[i][0]), contents[i][1]);
        assert_fails(read_name("models"), MRW_ERROR_NOT_FOUND, "no such file");
        assert_string_equal(watched.log, "");
        close_game();
    }
}

TEST(no_name_leads_out_of_the_game)
{
    const char *names[] = {"../outside", "..\\outside", "a/../../outside", "/outside",
                           "\\outside",  "C:outside",   "a\033[2J",        ""};
    sample_entry entries[COUNT_OF(names) + 1] = {{"inside", "x", .size = 1}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        entries[i + 1] = (sample_entry){names[i], "x", .size = 1};
    for (int kind = 0; kind < KINDS; kind++) {
        open_with(archives[kind], entries, COUNT_OF(entries));
        install_text("outside", "x");
        assert_contains(watched.log, archives[kind]);
        assert_contains(watched.log, "\"../outside\" is skipped, since it leads out of the game");
        assert_int_equal(watched.info->entries, 1 + (kind == 1)); /* ZIP reads ESC as an arrow */
        char path[256];
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            assert_fails(read_name(names[i]), MRW_ERROR_UNREADABLE, "the name");
            assert_false(
                watched.files.locate(watched.game, names[i], path, sizeof path, &test_error));
        }
        assert_fails(read_name("outside"), MRW_ERROR_NOT_FOUND, "no such file");
        close_game();
    }
}

TEST(an_archive_that_is_torn_anywhere_is_skipped_with_a_warning)
{
    for (int kind = 0; kind < KINDS; kind++) {
        begin_installation(SUITE);
        install_archive(archives[kind], &(sample_entry){"x", "torn", .size = 4}, 1);
        sample_buffer whole = read_whole_file(archives[kind]);
        for (size_t size = 0; size < whole.size; size++) {
            test_write_file(".", archives[kind], whole.data, size);
            expect_skipped(archives[kind], size ? "it" : "the file is empty");
        }
        free(whole.data);
    }
}

TEST(a_changed_byte_never_gives_wrong_data_from_a_pk3_nor_a_crash_from_a_pak)
{
    for (int kind = 0; kind < KINDS; kind++) {
        begin_installation(SUITE);
        install_archive(archives[kind], &(sample_entry){"x", "content", 7, DEFLATED}, 1);
        sample_buffer whole = read_whole_file(archives[kind]);
        for (uint8_t *byte = whole.data; byte < (uint8_t *)whole.data + whole.size; byte++) {
            *byte ^= 1;
            test_write_file(".", archives[kind], whole.data, whole.size);
            *byte ^= 1;
            open_game((mrw_game_desc){0});
            const char *content = read_name("x");
            assert_true(!content ||
                        (kind ? strcmp(content, "content") == 0 : strlen(content) <= 7));
            close_game();
        }
        free(whole.data);
    }
}

TEST(a_file_of_another_kind_is_named_for_what_it_is)
{
    begin_installation(SUITE);
    install_text("mod/a.pak", "<html>404 Not Found</html>");
    expect_skipped("mod/a.pak", "it is not a .pak archive");
    REQUIRE(rename("mod/a.pak", "mod/a.pk3") == 0);
    expect_skipped("mod/a.pk3", HAS_LIBZIP ? "it is not a ZIP archive" : "a .pk3 needs libzip");
    install("mod/a.pk3:x");
    REQUIRE(rename("mod/a.pk3", "mod/a.pak") == 0);
    expect_skipped("mod/a.pak", "it is a ZIP; rename it to .pk3");
}

TEST(a_pk3_is_read_if_there_is_libzip_and_else_skipped_with_a_warning)
{
    begin_installation(SUITE);
    install("mod/a.pk3:x");
    open_game((mrw_game_desc){0});
    assert_int_equal(watched.info->reads_pk3, HAS_LIBZIP);
    assert_int_equal(read_name("x") != NULL, HAS_LIBZIP);
    close_game();
    if (!HAS_LIBZIP)
        expect_skipped("mod/a.pk3", "a .pk3 needs libzip, which this Marrow was built without");
}

TEST(an_archive_past_a_limit_is_skipped)
{
    begin_installation(SUITE);
    const int32_t header[] = {0x4B434150, 12, 64 * 65537};
    test_write_file("mod", "a.pak", header, sizeof header);
    REQUIRE(truncate("mod/a.pak", 12 + header[2]) == 0);
    expect_skipped("mod/a.pak", "it has more than 65536 entries");
    REQUIRE(truncate("mod/a.pak", 4240000001) == 0);
    expect_skipped("mod/a.pak", "it is larger than the limit");
    REQUIRE(remove("mod/a.pak") == 0);
    if (!HAS_LIBZIP)
        return;

    static char name[60000];
    memset(name, 'n', sizeof name - 1);
    sample_entry entries[300];
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        entries[i] = (sample_entry){.name = name};
    install_archive("mod/a.pk3", entries, COUNT_OF(entries));
    expect_skipped("mod/a.pk3", "its directory passes the limit of 16 MiB");
}

TEST(a_pak_entry_that_leads_outside_is_skipped_and_a_huge_one_is_refused)
{
    const sample_entry entries[] = {{"x", "x", 1, .stated_size = 1000},
                                    {"y", "y", 1, .stated_size = 0x80000000},
                                    {"huge", "z", 1, .stated_size = (256u << 20) + 1}};
    open_with("mod/a.pak", entries, COUNT_OF(entries));
    assert_contains(watched.log, "mod/a.pak: \"x\" is skipped, since it has a size or offset that "
                                 "leads outside the archive (3 entries are skipped in all)");
    REQUIRE(truncate("mod/a.pak", 257 << 20) == 0);
    assert_ok(mrw_game_rescan(watched.game, &test_error));
    assert_fails(read_name("huge"), MRW_ERROR_LIMIT, "in mod/a.pak: its stated size is past");
    close_game();
}

TEST(a_pk3_entry_of_an_untrue_size_is_refused_and_one_that_cannot_be_read_is_skipped)
{
    if (!HAS_LIBZIP)
        skip();
    const sample_entry entries[] = {
        {"huge", "data", 4, DEFLATED, .stated_size = 0xF0000000},
        {"impossible", "data", 4, DEFLATED, .stated_size = 200 << 20},
        {"stored", "data", 4, .stated_size = 5},
        {"more", "data", 4, DEFLATED, .stated_size = 5},
        {"less", "data", 4, DEFLATED, .stated_size = 3},
        {"secret", "data", 4, .flags = 1},
        {"lzma", "data", 4, .method = 14},
        {"caf\x82", "data", .size = 4},
    };
    open_with("mod/a.pk3", entries, COUNT_OF(entries));
    assert_fails(read_name("huge"), MRW_ERROR_LIMIT, "past the limit of 256 MiB");
    for (size_t i = 1; i <= 4; i++) {
        assert_fails(read_name(entries[i].name), MRW_ERROR_CORRUPT, "is untrue");
        assert_contains(test_error.message, "a.pk3");
    }
    assert_contains(watched.log, "\"secret\" is skipped, since it is encrypted (2 entries");
    assert_fails(read_name("lzma"), MRW_ERROR_NOT_FOUND, "no such file");
    assert_string_equal(read_name("caf\xC3\xA9"), "data");
    close_game();
}

TEST(an_archive_that_changes_is_not_misread_and_a_rescan_finds_it)
{
    for (int kind = 0; kind < KINDS; kind++) {
        open_with(archives[kind], &(sample_entry){"x", "old", .size = 3}, 1);
        install_archive(archives[kind], &(sample_entry){"x", "newer", .size = 5}, 1);
        assert_fails(read_name("x"), MRW_ERROR_UNREADABLE, "has changed since it was indexed");
        assert_ok(mrw_game_rescan(watched.game, &test_error));
        assert_string_equal(read_name("x"), "newer");
        REQUIRE(remove(archives[kind]) == 0);
        assert_ok(mrw_game_rescan(watched.game, &test_error));
        assert_fails(read_name("x"), MRW_ERROR_NOT_FOUND, "no such file");
        close_game();
    }
}

TEST(two_files_of_one_archive_can_be_read_in_turns)
{
    const sample_entry entries[] = {{"x", "ab", 2, DEFLATED}, {"y", "cd", 2, DEFLATED}};
    for (int kind = 0; kind < KINDS; kind++) {
        open_with(archives[kind], entries, 2);
        const mrw_files *files = &watched.files;
        void *held[2];
        uint64_t size;
        char content[5] = "";
        for (int i = 0; i < 2; i++)
            assert_ok(held[i] =
                          files->open(files->user, &(mrw_file_request){.path = entries[i].name},
                                      &size, &test_error));
        for (int i = 0; i < 4; i++)
            assert_ok(files->read(files->user, held[i % 2], &content[i], 1, &test_error));
        assert_string_equal(content, "acbd");
        files->close(files->user, held[0]);
        files->close(files->user, held[1]);
        close_game();
    }
}

static int count_descriptors(void)
{
    DIR *folder = opendir("/dev/fd");
    REQUIRE(folder);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

TEST(few_files_are_open_however_many_archives_are_read)
{
    begin_installation(SUITE);
    char words[100][32];
    for (int i = 0; i < 100; i++) {
        snprintf(words[i], sizeof words[i], "mod/%d.%s:%d", i, i % 4 % KINDS ? "pk3" : "pak", i);
        install(words[i]);
    }
    int before = count_descriptors();
    const mrw_files *files = (open_game((mrw_game_desc){0}), &watched.files);
    assert_int_equal(count_descriptors(), before);

    void *held[16];
    uint64_t size;
    for (int i = 0; i < 100; i++) {
        mrw_file_request request = {.path = strchr(words[i], ':') + 1};
        if (i < 15)
            assert_ok(held[i] = files->open(files->user, &request, &size, &test_error));
        assert_string_equal(read_request(request), words[i]);
    }
    assert_ok(held[15] =
                  files->open(files->user, &(mrw_file_request){.path = "15"}, &size, &test_error));
    assert_fails(read_name("0"), MRW_ERROR_LIMIT, "16 of the game's files are already open");
    assert_in_range(count_descriptors() - before, 16, 32);

    assert_ok(mrw_game_rescan(watched.game, &test_error));
    for (int i = 0; i < 16; i++) {
        char content[32] = "";
        assert_ok(files->read(files->user, held[i], content, 4, &test_error));
        assert_ok(
            files->read(files->user, held[i], content + 4, strlen(words[i]) - 4, &test_error));
        assert_string_equal(content, words[i]);
        assert_fails(files->read(files->user, held[i], content, 1, &test_error), MRW_ERROR_MISUSE,
                     "more than is left");
        files->close(files->user, held[i]);
    }
    close_game();
    assert_int_equal(count_descriptors(), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_are_found_however_a_tool_spelled_them),
        cmocka_unit_test(no_name_leads_out_of_the_game),
        cmocka_unit_test(an_archive_that_is_torn_anywhere_is_skipped_with_a_warning),
        cmocka_unit_test(a_changed_byte_never_gives_wrong_data_from_a_pk3_nor_a_crash_from_a_pak),
        cmocka_unit_test(a_file_of_another_kind_is_named_for_what_it_is),
        cmocka_unit_test(a_pk3_is_read_if_there_is_libzip_and_else_skipped_with_a_warning),
        cmocka_unit_test(an_archive_past_a_limit_is_skipped),
        cmocka_unit_test(a_pak_entry_that_leads_outside_is_skipped_and_a_huge_one_is_refused),
        cmocka_unit_test(
            a_pk3_entry_of_an_untrue_size_is_refused_and_one_that_cannot_be_read_is_skipped),
        cmocka_unit_test(an_archive_that_changes_is_not_misread_and_a_rescan_finds_it),
        cmocka_unit_test(two_files_of_one_archive_can_be_read_in_turns),
        cmocka_unit_test(few_files_are_open_however_many_archives_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The index cache saves time, and can cost nothing else. */
#include "installation.h"

#include "addons/game_files/game.h"
#include "core/base/memory.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUITE "files-index-cache"
#define CACHE "caches/game.index"

#if HAS_LIBZIP
#define SECOND "valve/b.pk3"
#else
#define SECOND "valve/b.pak"
#endif

static void install_two(void)
{
    begin_installation(SUITE);
    install("mod/a.pak:x " SECOND ":y");
}

/* Returns how many archives it had to open. */
static uint32_t start_with(const char *cache)
{
    open_game((mrw_game_desc){.cache = cache});
    assert_string_equal(read_name("x"), "mod/a.pak:x");
    assert_string_equal(read_name("y"), SECOND ":y");
    uint32_t opened = watched.info->archives_opened;
    close_game();
    return opened;
}

static struct stat examine(const char *path)
{
    struct stat status;
    REQUIRE(stat(path, &status) == 0);
    return status;
}

static void set_time(const char *path, struct timespec time)
{
    REQUIRE(utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0) == 0);
}

TEST(a_warm_start_opens_no_archive_and_writes_nothing)
{
    install_two();
    assert_int_equal(start_with(CACHE), 2);
    set_time(CACHE, (struct timespec){1, 0});
    assert_int_equal(start_with(CACHE), 0);
    assert_int_equal(examine(CACHE).st_mtim.tv_sec, 1);

    /* Had the archive been opened, it would now be found ruined. */
    struct stat status = examine(SECOND);
    REQUIRE(truncate(SECOND, 0) == 0 && truncate(SECOND, status.st_size) == 0);
    set_time(SECOND, status.st_mtim);
    open_game((mrw_game_desc){.cache = CACHE});
    assert_string_equal(list_candidates((mrw_file_request){.path = "y"}), SECOND ":y");
    close_game();
}

TEST(an_archive_is_known_by_its_path_size_and_time)
{
    install_two();
    install("valve/c.pak:z");
    struct timespec time = {1000, 0};
    set_time("valve/c.pak", time);
    start_with(CACHE);

    install("valve/c.pak:z valve/c.pak:more");
    set_time("valve/c.pak", time);
    assert_int_equal(start_with(CACHE), 1);
    time.tv_sec--;
    set_time("valve/c.pak", time);
    assert_int_equal(start_with(CACHE), 1);
    REQUIRE(rename("valve/c.pak", "valve/d.pak") == 0);
    assert_int_equal(start_with(CACHE), 1);

    off_t size = examine(CACHE).st_size;
    REQUIRE(remove("valve/d.pak") == 0);
    assert_int_equal(start_with(CACHE), 0);
    assert_true(examine(CACHE).st_size < size);
}

TEST(a_torn_archive_is_warned_of_at_each_start_but_opened_once)
{
    install_two();
    install_text("mod/torn.pak", "PACK");
    for (uint32_t start = 0; start < 2; start++) {
        assert_int_equal(start_with(CACHE), start ? 0 : 3);
        assert_contains(watched.log, "mod/torn.pak: it is cut short");
    }
}

/* This covers the version too, and an old file. */
TEST(any_damage_is_noticed_and_mended)
{
    install_two();
    start_with(CACHE);
    sample_buffer cache = read_whole_file(CACHE);
    uint8_t *bytes = cache.data;
    for (size_t i = 0; i < 2 * cache.size; i++) {
        bool is_cut = i >= cache.size;
        size_t at = is_cut ? i - cache.size : i;
        bytes[at] ^= 0x11;
        test_write_file(".", CACHE, bytes, is_cut ? at : cache.size);
        bytes[at] ^= 0x11;
        /* Only the count of listings can be wrong while all of them are sound. */
        assert_true(start_with(CACHE) > 0 || i / 4 == 3);
        assert_string_equal(watched.log, "");
        assert_int_equal(start_with(CACHE), 0);
    }
    free(cache.data);
}

TEST(a_forged_entry_cannot_be_larger_than_its_archive)
{
    install_two();
    start_with(CACHE);
    mrw_allocator allocator = {0};
    mrw_index_cache cache = {.allocator = &allocator};
    REQUIRE(mrw_allocator_resolve(&allocator, NULL) && mrw_index_cache_read(&cache, CACHE));
    ((mrw_entry *)mrw_listing_entries(cache.listings[0]))->size = 1000;
    assert_ok(mrw_index_cache_write(&cache, CACHE, &test_error));
    mrw_index_cache_release(&cache);
    open_game((mrw_game_desc){.cache = CACHE});
    assert_fails(read_name("x"), MRW_ERROR_CORRUPT, "outside the archive");
    close_game();
}

TEST(the_file_is_replaced_and_never_written_over)
{
    install_two();
    start_with(CACHE);
    REQUIRE(link(CACHE, "reader") == 0);
    off_t size = examine(CACHE).st_size;
    install("mod/c.pak:z");
    start_with(CACHE);
    assert_int_equal(examine("reader").st_size, size);
    assert_true(examine(CACHE).st_size > size);
    glob_t found;
    REQUIRE(glob("caches/*", 0, NULL, &found) == 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
}

TEST(a_cache_that_cannot_be_written_only_costs_time)
{
    install_two();
    install_text("notes.txt", "A player's own words, and more of them than a header has bytes.");
    REQUIRE(mkfifo("pipe", 0600) == 0);
    const char *paths[] = {"mod/a.pak/below", "valve", "pipe", "mod/a.pak", "notes.txt"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_int_equal(start_with(paths[i]), 2);
        assert_contains(watched.log, "cannot be written, which only costs time");
    }
    assert_true(S_ISFIFO(examine("pipe").st_mode));
}

TEST(by_default_it_lies_in_the_users_cache_folder)
{
    install_two();
    char folder[4096];
    REQUIRE(getcwd(folder, sizeof folder) && setenv("XDG_CACHE_HOME", folder, 1) == 0);
    const char *spellings[] = {"mod", "./valve/../mod/"};
    for (uint32_t start = 0; start < 2; start++) {
        mrw_game *game =
            mrw_game_create(&(mrw_game_desc){.directory = spellings[start]}, &test_error);
        assert_ok(game);
        assert_int_equal(mrw_game_get_info(game)->archives_opened, start ? 0 : 2);
        mrw_game_destroy(game);
    }
    assert_true(S_ISDIR(examine("marrow").st_mode));
}

TEST(an_entry_costs_under_150_bytes_besides_its_name)
{
    begin_installation(SUITE);
    char names[100][16], archive[32];
    sample_entry entries[100];
    for (int i = 0; i < 200 * 100; i++) {
        snprintf(names[i % 100], sizeof *names, "%05d.mdl", i);
        entries[i % 100] = (sample_entry){.name = names[i % 100]};
        snprintf(archive, sizeof archive, "mod/%d.pak", i / 100);
        if (i % 100 == 99)
            install_archive(archive, entries, 100);
    }
    for (int start = 0; start < 2; start++) {
        open_game((mrw_game_desc){.cache = CACHE});
        assert_int_equal(watched.info->entries, 20000);
        assert_true(watched.memory.live_bytes < 20000 * (150 + sizeof "00000.mdl"));
        close_game();
    }
}

static bool count_name(void *count, const char *name)
{
    *(int *)count += *name != '\0';
    return true;
}

static bool use_every_call(mrw_game *game)
{
    int count = 0;
    char path[256];
    return mrw_game_set_pure_list(game, NAMES("a.pak"), false, &test_error) &&
           mrw_game_set_mod(game, "bare", &test_error) && mrw_game_rescan(game, &test_error) &&
           read_name("y") && watched.files.locate(game, "new", path, sizeof path, &test_error) &&
           mrw_game_list(game, NULL, NULL, count_name, &count, &test_error) && count == 5;
}

TEST(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing)
{
    install_two();
    install("valve:models/z valve/c.pk3dir:w bare/a.pak:x");
    install_text("bare/liblist.gam", "fallback_dir mod");
    bool failed = true;
    for (size_t failing = 1; failed; failing++) {
        failed = false;
        remove(CACHE);
        for (int start = 0; start < 2; start++) {
            watched.memory.failing_allocation = failing;
            mrw_game *game = try_game((mrw_game_desc){.cache = CACHE});
            if (!game || !use_every_call(game))
                assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
            failed |= watched.memory.allocations >= failing;
            watched.memory.failing_allocation = 0;
            assert_ok(!game || use_every_call(game));
            close_game();
            start_with(CACHE);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_start_opens_no_archive_and_writes_nothing),
        cmocka_unit_test(an_archive_is_known_by_its_path_size_and_time),
        cmocka_unit_test(a_torn_archive_is_warned_of_at_each_start_but_opened_once),
        cmocka_unit_test(any_damage_is_noticed_and_mended),
        cmocka_unit_test(a_forged_entry_cannot_be_larger_than_its_archive),
        cmocka_unit_test(the_file_is_replaced_and_never_written_over),
        cmocka_unit_test(a_cache_that_cannot_be_written_only_costs_time),
        cmocka_unit_test(by_default_it_lies_in_the_users_cache_folder),
        cmocka_unit_test(an_entry_costs_under_150_bytes_besides_its_name),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

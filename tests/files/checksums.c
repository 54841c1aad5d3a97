/* Archives that are known by their contents. */
#include "installation.h"

#include "addons/game_files/archive.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SUITE "files-checksums"

/* The CRC-32s are CBF43926 and E8B7BE43. */
static const sample_entry genuine[] = {{.name = "x", .data = "123456789", .size = 9},
                                       {.name = "empty", .data = ""},
                                       {.name = "y", .data = "a", .size = 1}};
#define GENUINE "52008547"

static uint32_t checksum_of(const char *text, size_t size)
{
    mrw_checksum sum = {0};
    for (const uint8_t *next = (const uint8_t *)text; size > 0; size -= 4, next += 4)
        mrw_checksum_add(&sum, next[0] + 256 * (next[1] + 256 * (next[2] + 256u * next[3])));
    return mrw_checksum_finish(&sum);
}

/* The digests are RFC 1320's, as little-endian words. */
TEST(it_is_md4_folded_into_one_word)
{
#define TEN "1234567890"
    assert_int_equal(checksum_of("", 0), 0xE0CFD631 ^ 0x31E96AD1 ^ 0xD7593CB7 ^ 0xC089C0E0);
    assert_int_equal(checksum_of(TEN TEN TEN TEN TEN TEN TEN TEN, 80),
                     0xDC4D3BE3 ^ 0x19F2389C ^ 0x167B3E9C ^ 0x3605CC4F);
}

static void check_list_with(const char *kind)
{
    char path[32], listed[32];
    snprintf(path, sizeof path, "mod/a.%s", kind);
    snprintf(listed, sizeof listed, "a.%s:" GENUINE, kind);
    begin_installation(SUITE);
    install_archive(path, &(sample_entry){.name = "x", .data = "forged", .size = 6}, 1);
    mrw_game *game = open_game((mrw_game_desc){0});
    assert_ok(mrw_game_set_pure_list(game, NAMES(listed), true, &test_error));
    assert_null(read_name("x"));

    install_archive(path, genuine, COUNT_OF(genuine));
    assert_ok(mrw_game_rescan(game, &test_error));
    assert_string_equal(read_name("x"), "123456789");
    uint32_t checksum;
    assert_ok(mrw_game_get_checksum(game, path, &checksum, &test_error));
    assert_int_equal(checksum, strtoul(GENUINE, NULL, 16));
    close_game();
}

TEST(a_file_of_the_right_name_and_other_contents_is_off_the_pure_list)
{
    check_list_with("pak");
    if (HAS_LIBZIP)
        check_list_with("pk3");
}

TEST(a_core_archive_is_known_by_its_checksum_and_a_pk3_under_any_name)
{
    begin_installation(SUITE);
    install("valve/pak0.pak:x valve/z.pak:x");
    open_game((mrw_game_desc){.core = NAMES("pak0.pak:" GENUINE)});
    assert_string_equal(read_name("x"), "valve/z.pak:x");
    assert_contains(watched.log, "the game has no core archive pak0.pak:" GENUINE);
    close_game();
    install_archive(HAS_LIBZIP ? "valve/a.pk3" : "valve/pak0.pak", genuine, COUNT_OF(genuine));
    open_game((mrw_game_desc){.core = NAMES("pak0.pak:" GENUINE)});
    assert_string_equal(read_name("x"), "123456789");
    close_game();
}

TEST(a_core_archive_with_a_checksum_marks_its_folder_as_a_mod)
{
    begin_installation(SUITE);
    install_archive("other/pak0.pak", genuine, COUNT_OF(genuine));
    open_game((mrw_game_desc){.core = NAMES("pak0.pak:" GENUINE)});
    assert_string_equal(watched.log, "");
    assert_string_equal(read_name("x"), "123456789");
    close_game();
}

/* The archive changes behind the cache's back, so only the cache can give the old checksum. */
TEST(the_index_cache_keeps_a_paks_checksum)
{
    begin_installation(SUITE);
    sample_entry entries[] = {genuine[0], genuine[1], genuine[2]};
    for (int start = 0; start < 2; start++) {
        install_archive("valve/pak0.pak", entries, COUNT_OF(entries));
        REQUIRE(utimensat(AT_FDCWD, "valve/pak0.pak", (struct timespec[2]){0}, 0) == 0);
        open_game((mrw_game_desc){.core = NAMES("pak0.pak:" GENUINE), .cache = "game.index"});
        assert_string_equal(watched.log, "");
        close_game();
        entries[2].data = "b";
    }
}

TEST(a_malformed_checksum_is_refused)
{
    begin_installation(SUITE);
    mrw_game *game = open_game((mrw_game_desc){0});
    const char *const items[] = {"a.pk3:", "a.pk3:123", "a.pk3:0x345678", "a.pk3:123456789"};
    for (size_t i = 0; i < COUNT_OF(items); i++)
        assert_fails(mrw_game_set_pure_list(game, NAMES(items[i]), true, &test_error),
                     MRW_ERROR_MISUSE, "8 hexadecimal digits");
    close_game();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_md4_folded_into_one_word),
        cmocka_unit_test(a_file_of_the_right_name_and_other_contents_is_off_the_pure_list),
        cmocka_unit_test(a_core_archive_is_known_by_its_checksum_and_a_pk3_under_any_name),
        cmocka_unit_test(a_core_archive_with_a_checksum_marks_its_folder_as_a_mod),
        cmocka_unit_test(the_index_cache_keeps_a_paks_checksum),
        cmocka_unit_test(a_malformed_checksum_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

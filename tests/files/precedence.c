/* Which candidate wins, and by which rule. In each case the loser has what later rules prefer. */
#include "installation.h"

#include <stdio.h>
#include <string.h>

#define SUITE "files-precedence"

typedef struct contest {
    const char *winner, *loser; /* as `install` takes them; a "!" marks one that is blocked */
    mrw_rule rule;
    const char *others; /* more files */
    mrw_file_request request;
    const char *pure[2];
    bool exclusive;
    mrw_inactive_mods inactive_mods;
} contest;

#define MAP "valve/map.pak:maps/here.bsp"
#define IMAGE .request = {.path = "x", .is_image = true}
#define DOCUMENT .request.path = "x.mat"
#define OTHER_MOD "other:liblist.gam"

static void hold(const contest *each)
{
    char files[512], expected[512];
    const char *winner = each->winner + (*each->winner == '!');
    snprintf(files, sizeof files, "%s %s %s", each->loser + (*each->loser == '!'), winner,
             each->others ? each->others : "");
    if (!HAS_LIBZIP && strstr(files, ".pk3:"))
        return;
    begin_installation(SUITE);
    install(files);
    mrw_game *game = open_game((mrw_game_desc){
        .core = NAMES("pak1.pak", "pak0.pak"), .hd = true, .inactive_mods = each->inactive_mods});
    mrw_names pure = {each->pure, (uint32_t)(each->pure[0] != NULL) + (each->pure[1] != NULL)};
    assert_ok(mrw_game_set_map(game, "here", &test_error));
    assert_ok(mrw_game_set_pure_list(game, pure, each->exclusive, &test_error));

    mrw_file_request request = each->request;
    request.path = request.path ? request.path : "x";
    snprintf(expected, sizeof expected, "%s %s", each->winner, each->loser);
    assert_string_equal(list_candidates(request), expected);
    assert_string_equal(mrw_rule_text(mrw_game_get_candidate(game, 0)->rule),
                        mrw_rule_text(each->rule));
    if (winner == each->winner)
        assert_string_equal(read_request(request), winner);
    else
        assert_fails(read_request(request), MRW_ERROR_NOT_FOUND, "is blocked, since it");
    close_game();
}

/* A test of one or more contests. */
#define CONTESTS(name, ...)                                                                        \
    TEST(name)                                                                                     \
    {                                                                                              \
        static const contest contests[] = {__VA_ARGS__};                                           \
        for (size_t i = 0; i < COUNT_OF(contests); i++)                                            \
            hold(&contests[i]);                                                                    \
    }

CONTESTS(the_pure_list_comes_first_and_in_its_order,
         {"mod_downloads/a.pak:x", "mod:x", .rule = MRW_RULE_PURE, .pure = {"A.PAK"}},
         {"valve/a.pak:x", "mod/z.pak:x", .rule = MRW_RULE_PURE, .pure = {"a.pak", "z.pak"}},
         {"valve/a.pak:x", "mod/a.pak:x", .rule = MRW_RULE_PURE, .pure = {"valve\\a.pak"}})

CONTESTS(an_exclusive_pure_list_blocks_all_else,
         {"valve/a.pak:x", "!mod:x", .rule = MRW_RULE_USABLE, .pure = {"a.pak"}, .exclusive = true},
         {"!mod:x", "!valve/pak0.pak:x", .rule = MRW_RULE_MOD, .pure = {"a.pak"},
          .exclusive = true},
         {"mod:x", "valve:x", .rule = MRW_RULE_MOD, .exclusive = true})

CONTESTS(the_mod_and_then_basemod_beat_core_archives,
         {"mod/a.pak:x", "basemod:x", .rule = MRW_RULE_MOD},
         {"mod/a.pak:x", "valve/pak0.pak:x", .rule = MRW_RULE_MOD},
         {"basemod/a.pak:x", "valve/pak0.pak:x", .rule = MRW_RULE_BASEMOD})

CONTESTS(core_archives_beat_the_rest_and_later_ones_win,
         {"valve/pak1.pak:x", "valve:x", .rule = MRW_RULE_CORE},
         {"valve/pak1.pak:x", "valve/zzz.pak:x", .rule = MRW_RULE_CORE},
         {"valve/pak1.pak:x", "valve/map.pak:x", .rule = MRW_RULE_CORE, .others = MAP},
         {"valve/PAK0.PAK:x", "valve/pak1.pak:x", .rule = MRW_RULE_LATER_CORE})

CONTESTS(a_core_name_does_nothing_for_a_download_or_within_a_mod,
         {"valve/a.pak:x", "mod_downloads/pak0.pak:x", .rule = MRW_RULE_NOT_DOWNLOADED},
         {"valve/a.pak:x", "valve/downloads/pak0.pak:x", .rule = MRW_RULE_NOT_DOWNLOADED},
         {"mod/zzz.pak:x", "mod/pak0.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"basemod:x", "basemod/pak0.pak:x", .rule = MRW_RULE_LOOSE})

CONTESTS(the_archive_that_supplies_the_map_beats_the_rest,
         {"valve/map.pak:x", "valve:x", .rule = MRW_RULE_MAP, .others = MAP},
         {"valve/a.pk3dir:x", "valve:x", .rule = MRW_RULE_MAP,
          .others = "valve/a.pk3dir:MAPS/Here.bsp"},
         {"mod_downloads/a.pak:x", "valve:x", .rule = MRW_RULE_MAP,
          .others = "mod_downloads/a.pak:maps/here.bsp"},
         {"valve/n.pak:x", "valve/map.pak:x", .rule = MRW_RULE_MAP,
          .others = MAP " valve/n.pak:maps/here.bsp"})

#define DOWNLOADED_MAP "mod_downloads/a.pak:maps/here.bsp"
#define NAMED_IMAGE .request = {"x.png", .is_image = true}

CONTESTS(a_downloaded_maps_image_beats_only_other_downloads,
         {"valve:x.png", "mod_downloads/a.pak:x.png", .rule = MRW_RULE_NOT_DOWNLOADED, NAMED_IMAGE,
          .others = DOWNLOADED_MAP},
         {"valve/z.pak:x.tga", "mod_downloads/a.pak:x.png", .rule = MRW_RULE_NOT_DOWNLOADED,
          NAMED_IMAGE, .others = DOWNLOADED_MAP},
         {"mod_downloads/a.pak:x.png", "mod_downloads:x.png", .rule = MRW_RULE_MAP, NAMED_IMAGE,
          .others = DOWNLOADED_MAP},
         {"valve/map.pak:x.png", "valve:x.png", .rule = MRW_RULE_MAP, NAMED_IMAGE, .others = MAP})

CONTESTS(a_loose_map_or_a_mods_favours_no_archive,
         {"valve/z.pak:x", "valve/map.pak:x", .rule = MRW_RULE_ARCHIVE_NAME,
          .others = MAP " valve:maps/here.bsp"},
         {"valve/a.pak:x", "mod_downloads:x", .rule = MRW_RULE_NOT_DOWNLOADED,
          .others = "mod_downloads:maps/here.bsp"},
         {"mod/z.pak:x", "mod/a.pak:x", .rule = MRW_RULE_ARCHIVE_NAME,
          .others = "mod/a.pak:maps/here.bsp"})

CONTESTS(inactive_mods_are_read_only_as_far_as_the_host_allows,
         {"mod_downloads/a.pak:x", "!other:x", .rule = MRW_RULE_USABLE, .others = OTHER_MOD},
         {"valve:x", "!other_downloads:x", .rule = MRW_RULE_USABLE, .others = OTHER_MOD},
         {"other/pak0.pak:x", "valve:x", .rule = MRW_RULE_CORE},
         {"valve:x", "!other/pak0.pak:x", .rule = MRW_RULE_USABLE, .others = "valve/pak0.pak:y"},
         {"other/a.pak:x", "mod:x", .rule = MRW_RULE_PURE, .others = OTHER_MOD, .pure = {"a.pak"}},
         {"valve:x", "!other/pak0.pak:x", .rule = MRW_RULE_USABLE,
          .inactive_mods = MRW_INACTIVE_MODS_NONE},
         {"mod_downloads/a.pak:x", "other:x", .rule = MRW_RULE_ACTIVE, .others = OTHER_MOD,
          .inactive_mods = MRW_INACTIVE_MODS_ALL})

CONTESTS(downloads_come_last, {"valve/a.pak:x", "mod_downloads:x", .rule = MRW_RULE_NOT_DOWNLOADED},
         {"platform/a.pak:x", "valve/Downloads/z.pak:x", .rule = MRW_RULE_NOT_DOWNLOADED},
         {"valve/a.pak:x", "mod/downloads/z.pak:x", .rule = MRW_RULE_NOT_DOWNLOADED})

CONTESTS(an_earlier_folder_wins_and_within_it_a_loose_file,
         {"mod_hd/a.pak:x", "mod:x", .rule = MRW_RULE_SEARCH_ORDER},
         {"valve:x", "valve/z.pak:x", .rule = MRW_RULE_LOOSE},
         {"valve:x", "valve/z.pk3dir:x", .rule = MRW_RULE_LOOSE})

CONTESTS(the_later_archive_name_wins_with_letters_over_digits_over_the_rest,
         {"valve/B.pak:x", "valve/a.pk3dir:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/a.pak:x", "valve/9.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/0.pak:x", "valve/_.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/0.pak:x", "valve/~.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/a9.pak:x", "valve/a10.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/a!.pak:x", "valve/a.pak:x", .rule = MRW_RULE_ARCHIVE_NAME},
         {"valve/a.pk3dir:x", "valve/a.pak:x", .rule = MRW_RULE_ARCHIVE_KIND},
         {"valve/a.pk3dir:x", "valve/a.pk3:x", .rule = MRW_RULE_ARCHIVE_KIND},
         {"valve/a.pk3:x", "valve/a.pak:x", .rule = MRW_RULE_ARCHIVE_KIND})

CONTESTS(in_one_place_the_named_image_format_wins_and_else_the_earlier,
         {"valve:x.png", "valve:x.tga", .rule = MRW_RULE_FORMAT, IMAGE,
          .others = "valve:x.txt valve:x"},
         {"valve:x.TGA", "valve:x.jpg", .rule = MRW_RULE_FORMAT, IMAGE},
         {"valve:x.jpg", "valve:x.jpeg", .rule = MRW_RULE_FORMAT, IMAGE},
         {"valve:x.jpeg", "valve:x.pcx", .rule = MRW_RULE_FORMAT, IMAGE},
         {"valve:x.1.pcx", "valve:x.1.bmp", .rule = MRW_RULE_FORMAT,
          .request = {"/x.1", .is_image = true}},
         {"valve:x.tga", "valve:x.png", .rule = MRW_RULE_FORMAT,
          .request = {"x.tga", .is_image = true}, .others = "mod:x.bmp"})

CONTESTS(then_the_later_entry_wins_and_then_the_matching_case,
         {"valve/a.pak:X", "valve/a.pak:x", .rule = MRW_RULE_LATER_ENTRY},
         {"valve:X", "valve:x", .rule = MRW_RULE_CASE, .request.path = "X"},
         {"valve:xY", "valve:Xy", .rule = MRW_RULE_SPELLING, .request.path = "xy"},
         {"valve/a.pak:x", "valve/A.pak:x", .rule = MRW_RULE_SPELLING})

CONTESTS(a_companion_comes_from_its_models_place_if_it_is_there,
         {"valve/pak0.pak:xT.mdl", "mod:xT.mdl", .rule = MRW_RULE_COMPANION,
          .others = "valve/pak0.pak:x.mdl", .request = {"xT.mdl", .companion_of = "X.mdl"}},
         {"mod:xT.mdl", "valve:xT.mdl", .rule = MRW_RULE_MOD, .others = "valve/pak0.pak:x.mdl",
          .request = {"xT.mdl", .companion_of = "x.mdl"}})

/* The first conflict: a stray archive has its own document for a core model. */
CONTESTS(a_stray_document_never_replaces_a_core_one_whatever_the_names,
         {"valve/pak0.pak:x.mat", "!valve/ql_map.pak:x.mat", .rule = MRW_RULE_USABLE, DOCUMENT,
          .others = "valve/pak0.pak:x.mdl"},
         {"valve/pak0.pak:x.mat", "!valve/map.pak:x.mat", .rule = MRW_RULE_USABLE, DOCUMENT,
          .others = "valve/pak0.pak:x.mdl"},
         {"valve/pak0.pak:x.mat", "valve/zzz.pak:x.mat", .rule = MRW_RULE_CORE, DOCUMENT})

/* The second: another map's archive has changed a file that it copied. */
TEST(each_map_keeps_its_own_version_of_a_shared_file)
{
    begin_installation(SUITE);
    install("valve/shop.pak:maps/shop.bsp valve/shop.pak:x valve/zoo.pak:maps/zoo.bsp "
            "valve/zoo.pak:x");
    mrw_game *game = open_game((mrw_game_desc){0});
    const char *cases[][2] = {{"shop", "valve/shop.pak:x"},
                              {"zoo", "valve/zoo.pak:x"},
                              {"maps/SHOP.bsp", "valve/shop.pak:x"},
                              {NULL, "valve/zoo.pak:x"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(mrw_game_set_map(game, cases[i][0], &test_error));
        assert_string_equal(read_name("x"), cases[i][1]);
    }
    assert_int_equal(watched.info->archives_opened, 2);
    assert_fails(mrw_game_set_map(game, "../shop", &test_error), MRW_ERROR_MISUSE, "leads out");
    close_game();
}

/* The third: a stray document is for a model that has none. */
CONTESTS(a_stray_or_downloaded_document_cannot_restyle_a_core_model_or_the_maps,
         {"!valve/z.pak:x.mat", "!mod_downloads:x.mat", .rule = MRW_RULE_NOT_DOWNLOADED, DOCUMENT,
          .others = "valve/pak0.pak:x.mdl"},
         {"!valve:x.mat", "!mod/downloads/z.pak:x.mat", .rule = MRW_RULE_NOT_DOWNLOADED, DOCUMENT,
          .others = MAP " valve/map.pak:x.mdl"},
         {"!valve/map.pak:x.mat", "!valve:x.mat", .rule = MRW_RULE_MAP, DOCUMENT,
          .others = MAP " valve/pak0.pak:x.mdl"},
         {"valve/a.pak:x.mat", "!mod_downloads:x.mat", .rule = MRW_RULE_USABLE, DOCUMENT,
          .others = "valve:x.mdl"})

/* Steam's games have no archives, so none of their models is core. */
CONTESTS(a_downloaded_map_restyles_only_downloaded_models,
         {"valve:x.mat", "!mod_downloads/a.pak:x.mat", .rule = MRW_RULE_USABLE, DOCUMENT,
          .others = DOWNLOADED_MAP " valve:x.mdl"},
         {"!mod_downloads/a.pak:s.tga", "!mod_downloads:s.tga", .rule = MRW_RULE_MAP,
          .request = {"s.tga", "x.mdl", true}, .others = DOWNLOADED_MAP " valve:x.mdl"},
         {"mod_downloads/a.pak:x.mat", "mod_downloads:x.mat", .rule = MRW_RULE_MAP, DOCUMENT,
          .others = DOWNLOADED_MAP " mod_downloads:x.mdl"},
         /* The map's model wins the ranking, but an engine may draw the game's. */
         {"!mod_downloads/a.pak:x.mat", "!mod_downloads:x.mat", .rule = MRW_RULE_MAP, DOCUMENT,
          .others = DOWNLOADED_MAP " mod_downloads/a.pak:x.mdl valve:x.mdl"},
         {"!mod_downloads/a.pak:s.tga", "!mod_downloads:s.tga", .rule = MRW_RULE_MAP,
          .request = {"s.tga", "x.mdl", true},
          .others = DOWNLOADED_MAP " mod_downloads/a.pak:x.mdl valve:x.mdl"})

CONTESTS(a_replacement_skin_ranks_as_a_document_does,
         {"!valve/z.pak:s.tga", "!mod_downloads:s.tga", .rule = MRW_RULE_NOT_DOWNLOADED,
          .request = {"s.tga", "x.mdl", true}, .others = "valve/pak0.pak:x.mdl"},
         {"mod:x.txt", "!mod_downloads:x.txt", .rule = MRW_RULE_USABLE,
          .request = {"x.txt", "x.mdl", false}, .others = "valve:x.mdl"},
         {"valve:s.tga", "mod_downloads:s.tga", .rule = MRW_RULE_NOT_DOWNLOADED,
          .request = {"s.tga", "x.mdl", true}, .others = "mod_downloads:x.mdl"})

CONTESTS(a_document_that_someone_chose_may_restyle_anything,
         {"mod:x.mat", "basemod:x.mat", .rule = MRW_RULE_MOD, DOCUMENT,
          .others = "valve/pak0.pak:x.mdl"},
         {"basemod:x.mat", "valve/map.pak:x.mat", .rule = MRW_RULE_BASEMOD, DOCUMENT,
          .others = MAP " valve/map.pak:x.mdl"},
         {"valve/pak0.pak:x.mat", "!valve:x.mat", .rule = MRW_RULE_USABLE, DOCUMENT,
          .others = "mod:x.mdl"},
         {"valve/b.pak:x.mat", "mod:x.mat", .rule = MRW_RULE_PURE, DOCUMENT,
          .others = "valve/a.pak:x.mdl", .pure = {"a.pak", "b.pak"}})

/* The fourth: a stray image has the preferred format. */
CONTESTS(location_outranks_image_format,
         {"valve/pak0.pak:x.jpg", "valve/z.pak:x.tga", .rule = MRW_RULE_CORE, IMAGE},
         {"valve/z.pak:x.bmp", "valve/a.pak:x.png", .rule = MRW_RULE_ARCHIVE_NAME, IMAGE},
         {"valve/pak0.pak:x.tga", "valve:x.png", .rule = MRW_RULE_CORE,
          .request = {"x.png", .is_image = true}})

TEST(the_earlier_installation_decides_only_between_equals)
{
    begin_installation(SUITE);
    install("home/mod:y home/valve/a.pak:x steam/valve/a.pak:x steam/valve/b.pak:x");
    open_game((mrw_game_desc){.directory = "home/mod", .other_roots = NAMES("steam")});
    assert_string_equal(list_candidates((mrw_file_request){.path = "x"}),
                        "valve/b.pak:x valve/a.pak:x valve/a.pak:x");
    assert_string_equal(mrw_game_get_candidate(watched.game, 1)->place_path, "home/valve/a.pak");
    assert_int_equal(mrw_game_get_candidate(watched.game, 1)->rule, MRW_RULE_ROOT);
    close_game();
}

static void shuffle(const char **items, size_t count, uint32_t *seed)
{
    for (size_t i = count - 1; i > 0; i--) {
        size_t other = test_random_below(seed, i + 1);
        const char *kept = items[i];
        items[i] = items[other];
        items[other] = kept;
    }
}

/* Each tier's archive lies in an installation of its own, and those are mounted in any order. */
TEST(neither_names_nor_the_order_of_mounting_change_a_winner_across_tiers)
{
    static const char *const tiers[] = {"mod",   "basemod", "valve",
                                        "valve", "valve",   "mod_downloads"};
    const size_t core = 2, map = 3, count = COUNT_OF(tiers);
    const char *names[] = {"pak0.pak", "zzz.pak", "_.pak", "0.pak", "a.pak", "pak1.pak"};
    const char *roots[] = {"a", "b", "c", "d", "e", "f"};
    for (uint32_t round = 0, seed = 1; round < 40; round++) {
        begin_installation(SUITE);
        shuffle(names, count, &seed);
        char files[128], expected[512] = "";
        for (size_t i = 0; i < count; i++) {
            char place[32];
            snprintf(place, sizeof place, "%c/%s/%s", (int)('a' + i), tiers[i], names[i]);
            snprintf(files, sizeof files, "%s:x %s:maps/%s.bsp", place, place,
                     i == map ? "here" : "elsewhere");
            install(files);
            snprintf(expected + strlen(expected), sizeof expected - strlen(expected), "%s%s:x",
                     i ? " " : "", place + 2);
        }
        shuffle(roots, count, &seed);
        open_game(
            (mrw_game_desc){.core = {&names[core], 1}, .other_roots = {roots, (uint32_t)count}});
        assert_ok(mrw_game_set_map(watched.game, "here", &test_error));
        assert_string_equal(list_candidates((mrw_file_request){.path = "x"}), expected);
        close_game();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pure_list_comes_first_and_in_its_order),
        cmocka_unit_test(an_exclusive_pure_list_blocks_all_else),
        cmocka_unit_test(the_mod_and_then_basemod_beat_core_archives),
        cmocka_unit_test(core_archives_beat_the_rest_and_later_ones_win),
        cmocka_unit_test(a_core_name_does_nothing_for_a_download_or_within_a_mod),
        cmocka_unit_test(the_archive_that_supplies_the_map_beats_the_rest),
        cmocka_unit_test(a_downloaded_maps_image_beats_only_other_downloads),
        cmocka_unit_test(a_loose_map_or_a_mods_favours_no_archive),
        cmocka_unit_test(inactive_mods_are_read_only_as_far_as_the_host_allows),
        cmocka_unit_test(downloads_come_last),
        cmocka_unit_test(an_earlier_folder_wins_and_within_it_a_loose_file),
        cmocka_unit_test(the_later_archive_name_wins_with_letters_over_digits_over_the_rest),
        cmocka_unit_test(in_one_place_the_named_image_format_wins_and_else_the_earlier),
        cmocka_unit_test(then_the_later_entry_wins_and_then_the_matching_case),
        cmocka_unit_test(a_companion_comes_from_its_models_place_if_it_is_there),
        cmocka_unit_test(a_stray_document_never_replaces_a_core_one_whatever_the_names),
        cmocka_unit_test(each_map_keeps_its_own_version_of_a_shared_file),
        cmocka_unit_test(a_stray_or_downloaded_document_cannot_restyle_a_core_model_or_the_maps),
        cmocka_unit_test(a_downloaded_map_restyles_only_downloaded_models),
        cmocka_unit_test(a_replacement_skin_ranks_as_a_document_does),
        cmocka_unit_test(a_document_that_someone_chose_may_restyle_anything),
        cmocka_unit_test(location_outranks_image_format),
        cmocka_unit_test(the_earlier_installation_decides_only_between_equals),
        cmocka_unit_test(neither_names_nor_the_order_of_mounting_change_a_winner_across_tiers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

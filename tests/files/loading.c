/* A renderer and a tool on a game: models with their companions and materials, lists,
 * and saving. */
#include "installation.h"

#include "support/shapes.h"

#include <stdio.h>
#include <string.h>

#define SUITE "files-loading"
#define MODEL "models/man.mdl"
#define CORE .core = NAMES("pak0.pak")

static mrw_renderer *renderer;

/* Of the model, its textures and its sequence group, those from `first` on. */
static void install_man(const char *archive, const char *texture, size_t first)
{
    static const sample_sequence sequences[] = {{.label = "own"}, {.label = "far", .group = 1}};
    sample_files man =
        test_write_triangle((sample_model){.name = MODEL,
                                           .textures = &(sample_texture){.name = texture},
                                           .texture_count = 1,
                                           .sequences = sequences,
                                           .sequence_count = 2,
                                           .texture_companion = true});
    sample_entry entries[3];
    for (size_t i = 0; i < 3; i++)
        entries[i] =
            (sample_entry){man.files[i].name, man.files[i].data, .size = man.files[i].size};
    install_archive(archive, entries + first, 3 - first);
    sample_files_free(&man);
}

static mrw_model_id start(mrw_game_desc desc)
{
    open_game(desc);
    renderer = mrw_renderer_create(&(mrw_renderer_desc){.files = watched.files}, NULL);
    mrw_model_id model = mrw_model_load(renderer, MODEL, &test_error);
    assert_ok(!mrw_model_is_null(model));
    return model;
}

static void stop(void)
{
    mrw_renderer_destroy(renderer);
    close_game();
}

TEST(a_model_takes_its_companions_from_its_own_archive)
{
    begin_installation(SUITE);
    install_man("valve/a.pak", "own.bmp", 0);
    install_man("valve/z.pak", "stray.bmp", 1);
    install("mod:models/man01.mdl");
    mrw_model_id model = start((mrw_game_desc){0});
    assert_string_equal(mrw_model_get_texture(renderer, model, 0)->name, "own.bmp");
    assert_null(mrw_model_get_sequence(renderer, model, 1)->error);

    assert_int_equal(mrw_identify_mdl(&watched.files, MODEL), MRW_MDL_MODEL);
    assert_int_equal(mrw_identify_mdl(&watched.files, "models/manT.mdl"), MRW_MDL_COMPANION);
    assert_int_equal(mrw_identify_mdl(&watched.files, "models/man01.mdl"), MRW_MDL_UNKNOWN);
    stop();
}

static const char document[] =
    "{\"version\": 1, \"materials\": {\"own.bmp\": {\"program\": "
    "\"weapon_finish\", \"params\": {\"uWearMap\": {\"texture\": \"wear.png\"}}}}}";

static const char targa[] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0rgb";

static mrw_material_origin find_origin(mrw_model_id model)
{
    mrw_material_origin origin;
    mrw_material_query query = {.model = model};
    assert_ok(mrw_query_material(renderer, &query, &origin, NULL, &test_error));
    return origin;
}

TEST(a_core_model_is_restyled_from_basemod_but_not_by_a_download)
{
    begin_installation(SUITE);
    install_man("valve/pak0.pak", "own.bmp", 0);
    install_text("mod_downloads/models/man.mat", document);
    assert_int_equal(find_origin(start((mrw_game_desc){CORE})), MRW_MATERIAL_FROM_FLAGS);
    assert_string_equal(watched.log, "models/man.mat in mod_downloads may not restyle the model in "
                                     "valve/pak0.pak (it is ignored)\n");
    stop();
    install_text("basemod/models/man.mat", document);
    assert_int_equal(find_origin(start((mrw_game_desc){CORE})), MRW_MATERIAL_FROM_DOCUMENT);
    stop();
}

TEST(a_materials_image_comes_from_the_best_place_in_either_format)
{
    begin_installation(SUITE);
    install_man("valve/pak0.pak", "own.bmp", 0);
    install_text("mod/models/man.mat", document);
    install("valve:wear.png mod:wear.bmp");
    start((mrw_game_desc){CORE});
    mrw_check_desc check = {.path = "models/man.mat"};
    assert_fails(mrw_check_materials(renderer, &check, &test_error), MRW_ERROR_CORRUPT,
                 "not a PNG or TGA");
    test_write_file("basemod", "wear.tga", targa, sizeof targa - 1);
    assert_ok(mrw_game_rescan(watched.game, &test_error));
    assert_ok(mrw_check_materials(renderer, &check, &test_error));
    stop();
}

/* The download's image is no image, so a check passes only with the player's. */
TEST(a_downloaded_map_cannot_replace_the_image_of_the_players_document)
{
    begin_installation(SUITE);
    install_man("valve/pak0.pak", "own.bmp", 0);
    install_text("valve/models/man.mat", document);
    install("valve_downloads/a.pak:maps/here.bsp valve_downloads/a.pak:wear.png");
    start((mrw_game_desc){"valve", CORE});
    assert_ok(mrw_game_set_map(watched.game, "here", &test_error));
    char path[256];
    assert_ok(watched.files.locate(watched.game, "wear.png", path, sizeof path, &test_error));
    test_write_file(".", path, targa, sizeof targa - 1);
    mrw_check_desc check = {.path = "models/man.mat"};
    assert_ok(mrw_check_materials(renderer, &check, &test_error));
    stop();
}

static bool append_name(void *list, const char *name)
{
    assert_ok(mrw_game_rescan(watched.game, &test_error));
    snprintf((char *)list + strlen(list), 64, "%s ", name);
    return strstr(name, "stop") == NULL;
}

TEST(a_list_has_each_readable_name_once_as_its_winner_spells_it)
{
    begin_installation(SUITE);
    install("mod/a.pak:models/b.MDL valve:Models/B.mdl valve:models/a/c.mdl valve:models/b.mat "
            "valve:models2/d.mdl tfc:models/e.mdl tfc:liblist.gam valve:stop valve:z");
    const char *cases[][3] = {{"MODELS/", ".mdl", "models/a/c.mdl models/b.MDL "},
                              {"models\\a", NULL, "models/a/c.mdl "},
                              {NULL, ".mat", ""},
                              {"", NULL, "models/a/c.mdl models/b.MDL models2/d.mdl stop "}};
    mrw_game *game = open_game((mrw_game_desc){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char list[512] = "";
        assert_ok(mrw_game_list(game, cases[i][0], cases[i][1], append_name, list, &test_error));
        assert_string_equal(list, cases[i][2]);
    }
    close_game();
}

static bool note_live_bytes(void *bytes, const char *name)
{
    (void)name;
    *(size_t *)bytes = watched.memory.live_bytes;
    return true;
}

TEST(a_list_takes_memory_for_its_names_and_not_for_the_whole_game)
{
    static sample_entry entries[20000];
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        entries[i].name = i ? "sound/x.wav" : MODEL;
    begin_installation(SUITE);
    install_archive("mod/a.pak", entries, COUNT_OF(entries));
    mrw_game *game = open_game((mrw_game_desc){0});
    size_t before = watched.memory.live_bytes, during = 0;
    assert_ok(mrw_game_list(game, "models", NULL, note_live_bytes, &during, &test_error));
    assert_in_range(during, before, before + COUNT_OF(entries));
    close_game();
}

TEST(a_long_pure_list_takes_little_more_memory_than_its_names)
{
    static const char *names[4096];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = "pak0.pak";
    begin_installation(SUITE);
    mrw_game *game = open_game((mrw_game_desc){0});
    size_t before = watched.memory.live_bytes;
    assert_ok(
        mrw_game_set_pure_list(game, (mrw_names){names, COUNT_OF(names)}, false, &test_error));
    assert_in_range(watched.memory.live_bytes - before, 0, 64 * COUNT_OF(names));
    close_game();
}

TEST(a_file_is_saved_where_it_wins_and_is_found_at_once)
{
    static const struct {
        const char *directory, *files, *name, *path;
    } cases[] = {
        {"mod", "valve:models/x.mat", "models/x.mat", "mod/models/x.mat"},
        {"mod", "mod:Models/X.MAT", "models/x.mat", "mod/Models/X.MAT"},
        {"mod", "mod:Models/x.mdl", "models\\x.mat", "mod/Models/x.mat"},
        {"mod", "mod_hd/a.pak:x.mat", "x.mat", "mod_hd/x.mat"},
        {"mod", "basemod:x.mat", "x.mat", "basemod/x.mat"},
        {"mod", "mod_hd:x.tga", "x.png", "mod_hd/x.png"},
        {"valve", "valve/a.pak:x.mdl valve/a.pak:x.mat", "x.mat", "valve/x.mat"},
        {"valve", "valve/pak0.pak:x.mdl valve:x.mat", "x.mat", "valve/x.mat"},
        {"valve", "valve/pak0.pak:x.mdl valve/pak0.pak:x.mat", "x.mat", "valve/x.mat"},
        {"valve", "valve/pak0.pak:x.mdl valve_hd:x.mat", "x.mat", "valve_hd/x.mat"},
        {"valve", "valve:x.mat basemod:x.mat", "x.mat", "basemod/x.mat"},
        {"mod", "basemod/a.pak:x.mat", "x.mat", "mod/x.mat"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_installation(SUITE);
        install("mod:y");
        install(cases[i].files);
        mrw_game *game = open_game((mrw_game_desc){cases[i].directory, CORE, .hd = true});
        char path[256];
        assert_ok(watched.files.locate(game, cases[i].name, path, sizeof path, &test_error));
        assert_string_equal(path, cases[i].path);
        install_text(path, "saved");
        mrw_file_request request = {cases[i].name, .is_image = strstr(path, ".png") != NULL};
        assert_string_equal(read_request(request), "saved");

        assert_ok(mrw_game_set_pure_list(game, NAMES("z.pak"), true, &test_error));
        assert_fails(watched.files.locate(game, cases[i].name, path, sizeof path, &test_error),
                     MRW_ERROR_UNWRITABLE, "pure list");
        close_game();
    }
}

TEST(a_tool_may_name_files_on_the_disk_but_the_game_comes_first)
{
    begin_installation(SUITE);
    install("hl/mod:x.mdl .:x.mdl .:x.mat .:own.mdl .:own.png");
    mrw_game *game = open_game((mrw_game_desc){"hl/mod", .allows_disk_paths = true});
    assert_string_equal(read_name("x.mdl"), "hl/mod:x.mdl");
    assert_string_equal(read_name("./x.mdl"), ".:x.mdl");
    assert_string_equal(read_name("own.mdl"), ".:own.mdl");
    assert_null(read_name("x.mat"));
    assert_null(read_request((mrw_file_request){"own.png", .is_image = true}));
    char path[256];
    assert_ok(watched.files.locate(game, "own.mat", path, sizeof path, &test_error));
    assert_string_equal(path, "own.mat");
    close_game();
}

TEST(a_save_that_would_not_be_read_is_refused_with_the_cause)
{
    begin_installation(SUITE);
    install("valve/pak0.pak:x.tga basemod/a.pak:x.mat");
    mrw_game *game = open_game((mrw_game_desc){"valve", CORE});
    char path[256];
    assert_fails(watched.files.locate(game, "x.png", path, sizeof path, &test_error),
                 MRW_ERROR_UNWRITABLE, "in valve, it would lose to the one in valve/pak0.pak");
    assert_fails(watched.files.locate(game, "x.mat", path, sizeof path, &test_error),
                 MRW_ERROR_UNWRITABLE, "would lose to the one in basemod/a.pak");
    close_game();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_takes_its_companions_from_its_own_archive),
        cmocka_unit_test(a_core_model_is_restyled_from_basemod_but_not_by_a_download),
        cmocka_unit_test(a_materials_image_comes_from_the_best_place_in_either_format),
        cmocka_unit_test(a_downloaded_map_cannot_replace_the_image_of_the_players_document),
        cmocka_unit_test(a_list_has_each_readable_name_once_as_its_winner_spells_it),
        cmocka_unit_test(a_list_takes_memory_for_its_names_and_not_for_the_whole_game),
        cmocka_unit_test(a_long_pure_list_takes_little_more_memory_than_its_names),
        cmocka_unit_test(a_file_is_saved_where_it_wins_and_is_found_at_once),
        cmocka_unit_test(a_tool_may_name_files_on_the_disk_but_the_game_comes_first),
        cmocka_unit_test(a_save_that_would_not_be_read_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* r_mat_edit. */
#include "plugin/play.h"
#include "support/shapes.h"

#include <stdio.h>

const char play_program[] = "editing";

#define EDIT(words) play_type("r_mat_edit " words)
#define DOCUMENT(params)                                                                           \
    "{\"version\": 1, \"materials\": {\"opaque\": {\"program\": \"studio\", \"params\": " params   \
    "}}}"

static void write_model(const char *path, const char *first_texture)
{
    const sample_texture textures[] = {{.name = first_texture}, {.name = "chrome"}};
    sample_files model =
        test_write_triangle((sample_model){.name = path, .textures = textures, .texture_count = 2});
    test_write_file(play.folder, path, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
}

#define MENU_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        play_open((play_options){.stays_in_menu = true});                                          \
        write_model("models/v_gun.mdl", "opaque");                                                 \
        name##_body();                                                                             \
        play_close();                                                                              \
    }                                                                                              \
    static void name##_body(void)

static uint8_t green_of(scene_entity entity)
{
    SHOW(entity);
    return play_look().rgba[50][50][1];
}

MENU_TEST(what_is_saved_in_the_menu_shows_in_the_next_game_and_what_is_not_does_not)
{
    scene_entity entity = game_entity("ooc");
    write_model("models/0.mdl", "opaque");
    assert_contains(EDIT("begin models/0.mdl opaque"), "program=studio_legacy from=built-in");
    EDIT("program studio");
    assert_contains(EDIT("set uBaseTint 1 0 0 1"), "uBaseTint 1 0 0 1\n");
    play_connect();
    assert_true(green_of(entity) > 0);

    play_disconnect();
    assert_contains(EDIT("save"), "saved models/0.mat");
    play_connect();
    assert_int_equal(green_of(entity), 0);
}

#define RED "{\"program\": \"studio\", \"params\": {\"uBaseTint\": [1, 0, 0, 1]}}"

/* The player's own game, with a weapon in hand that the preset's "red" fits. */
static scene_entity take_weapon(void)
{
    scene_entity weapon = game_numbered(game_entity("ooc"), 1);
    write_model("models/0.mdl", "opaque");
    play_write("materials/skins.mat", "{\"version\": 1, \"materials\": [{\"name\": \"red\", "
                                      "\"texture\": \"opaque\", \"material\": " RED "}]}");
    play.is_own_game = true;
    play.view_model = weapon.base;
    play_connect();
    play_idle_frame();
    return weapon;
}

static void let_server_bind(uint32_t entity)
{
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, entity, "materials/skins.mat", "red", &test_error));
    mrw_sender_destroy(server);
}

MENU_TEST(in_the_players_own_game_an_edit_starts_from_the_servers_binding_and_wins)
{
    scene_entity weapon = take_weapon();
    let_server_bind(1);
    assert_contains(EDIT("begin models/0.mdl opaque"), "program=studio from=binding");
    assert_contains(EDIT("show"), "uBaseTint 1 0 0 1\n");
    assert_int_equal(green_of(weapon), 0);
    EDIT("set uBaseTint 1 1 0 1");
    assert_true(green_of(weapon) > 0);
    assert_contains(EDIT("save"), "saved models/0.mat");
    EDIT("end");
    assert_int_equal(green_of(weapon), 0);
}

MENU_TEST(an_edit_may_outline_a_model_in_the_players_own_game_but_its_document_may_not)
{
    scene_entity weapon = take_weapon();
    SHOW(weapon);
    const play_picture stock = play_look();
    EDIT("begin models/0.mdl opaque");
    EDIT("program studio");
    EDIT("set uOutlineMode 1");
    EDIT("set uOutlineWidth 4");
    for (int saved = 0; saved < 2; saved++) {
        SHOW(weapon);
        const play_picture now = play_look();
        assert_int_equal(play_difference(&stock, &now) > 100, !saved);
        EDIT("save");
        EDIT("end");
    }
}

MENU_TEST(a_guest_a_demo_or_another_server_hides_the_edit_and_drops_the_consoles_bindings)
{
    static const struct {
        const char *players;
        bool in_demo, is_own_game;
    } locks[] = {{"pb p", false, true}, {"", false, true}, {"p", true, true}, {"p", false, false}};
    scene_entity weapon = take_weapon(), other = game_numbered(game_entity("ooc"), 5);
    let_server_bind(9);
    EDIT("begin models/0.mdl opaque");
    EDIT("program studio");
    EDIT("set uBaseTint 1 0 0 1");
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        play.players = "b p";
        play.in_demo = false;
        play.is_own_game = true;
        assert_true(green_of(other) > 0);
        play_type("r_mat_bind 5 materials/skins.mat red");
        assert_true(green_of(weapon) == 0 && green_of(other) == 0);
        assert_contains(play_type("r_mat_presets clear"), "disconnect first");

        play.players = locks[i].players;
        play.in_demo = locks[i].in_demo;
        play.is_own_game = locks[i].is_own_game;
        assert_true(green_of(weapon) > 0 && green_of(other) > 0);
        assert_contains(EDIT("save"), "only while disconnected");
        assert_contains(play_type("r_mat_bind 5 materials/skins.mat red"), "while connected");
        assert_contains(play_type("r_mat_bind"), "from=server (never drawn)\nbindings: 1\n");
    }
}

MENU_TEST(the_last_games_address_does_not_unlock_the_next_connection)
{
    take_weapon();
    play.level = "";
    assert_contains(EDIT("begin models/0.mdl opaque"), "only while disconnected");
}

MENU_TEST(models_are_listed_without_their_companions)
{
    write_model("models/player/Gunner.MDL", "opaque");
    write_model("models/crate.mdl", "opaque");
    play_write("models/v_gun01.mdl", "IDSQ");
    assert_string_equal(EDIT("models gun"),
                        "models/player/Gunner.MDL\nmodels/v_gun.mdl\nmodels: 2\n");
    assert_contains(EDIT("models"), "models: 3\n");
}

MENU_TEST(no_verb_works_while_connected)
{
    EDIT("begin models/v_gun.mdl opaque");
    EDIT("program studio");
    play_connect();
    static const char *const lines[] = {"r_mat_edit save", "r_mat_edit set uOutlineWidth 4",
                                        "r_mat_edit end", "r_mat_edit textures models/v_gun.mdl"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(play_type(lines[i]), "only while disconnected");
    assert_null(play_read("models/v_gun.mat", NULL));
}

MENU_TEST(a_group_shows_its_mixed_values_and_a_save_keeps_the_rest)
{
    play_write("models/v_gun.mat", DOCUMENT("{\"uNoise\": 0.50}"));
    assert_contains(EDIT("textures models/v_gun.mdl"), "opaque: program=studio from=document");
    EDIT("begin models/v_gun.mdl opaque CHROME");
    assert_contains(EDIT("set uDissolve 0.1"), "different programs");
    EDIT("program studio");
    test_enter_comma_locale();
    assert_contains(EDIT("set uDissolve 7"), "uDissolve 1\n");
    assert_contains(EDIT("set uDissolve 0.1"), "uDissolve 0.1\n");
    assert_contains(EDIT("show"), "uNoise 0.5 (mixed)\n");
    assert_contains(play.console, "uBaseTexture none (default)\n");
    assert_contains(play.console, "models/v_gun.mat: unsaved changes");
    EDIT("save");
    test_leave_comma_locale();
    assert_contains(play_read("models/v_gun.mat", NULL), "{\"uNoise\": 0.50, \"uDissolve\": 0.1}");

    assert_contains(EDIT("clear uDissolve"), "uDissolve 0 (default)");
    assert_null(strstr(EDIT("undo"), "unsaved"));
    assert_contains(EDIT("redo"), "unsaved");
    assert_contains(EDIT("redo"), "nothing to redo");
    play_write("models/v_gun.mat", DOCUMENT("{\"uNoise\": 0.25}"));
    EDIT("reload");
    EDIT("begin models/v_gun.mdl opaque");
    assert_contains(EDIT("show"), "uNoise 0.25");
}

MENU_TEST(unsaved_work_is_lost_only_by_ending)
{
    write_model("models/w_gun.mdl", "opaque");
    EDIT("begin models/v_gun.mdl opaque");
    EDIT("program studio");
    assert_contains(EDIT("begin models/w_gun.mdl opaque"), "has unsaved changes");
    EDIT("begin models/v_gun.mdl chrome");
    assert_contains(EDIT("textures models/v_gun.mdl"), "program=studio from=built-in (unsaved)");
    assert_contains(EDIT("end"), "discarded");
    assert_contains(EDIT("show"), "nothing is being edited");
    assert_null(play_read("models/v_gun.mat", NULL));
}

MENU_TEST(a_baked_finish_is_saved_to_a_sibling_and_printed_as_a_preset)
{
    write_model("models/w_gun.mdl", "opaque");
    write_model("models/p_gun.mdl", "hands");
    EDIT("begin models/v_gun.mdl opaque");
    EDIT("program weapon_finish");
    assert_contains(EDIT("bake"), "uWearMap materials/generated/v_gun_opaque_1.png");
    assert_contains(EDIT("show"), "sibling models/p_gun.mdl lacks opaque\n");
    assert_contains(EDIT("save models/p_gun.mdl"), "not saved: models/p_gun.mdl has no texture");
    assert_contains(EDIT("save models/w_gun.mdl"), "saved models/w_gun.mat");
    assert_contains(play_read("models/w_gun.mat", NULL), "v_gun_opaque_1.png");

    play_write("materials/stub.mat", EDIT("stub"));
    assert_contains(play_type("r_mat_presets materials/stub.mat"),
                    "opaque: texture=opaque program=weapon_finish");
    EDIT("end");
    assert_non_null(play_read("materials/generated/v_gun_opaque_1.png", NULL));
}

MENU_TEST(each_mistake_is_explained)
{
    static const char *const cases[][2] = {
        {"", "usage: r_mat_edit stub"},
        {"paint", "usage: r_mat_edit begin <model> <texture>..."},
        {"begin models/v_gun.mdl", "usage: r_mat_edit begin"},
        {"begin models/none.mdl opaque", "models/none.mdl: no such file"},
        {"begin ../v_gun.mdl opaque", "leaves the game's folders"},
        {"begin models/v_gun.mdl opaqe", "did you mean opaque?"},
        {"begin models/v_gun.mdl opaque", "from=built-in"},
        {"set uWear 1", "give it a program first"},
        {"stub", "which a preset cannot name"},
        {"program finish", "there is no program \"finish\""},
        {"programs", "weapon_finish: parameters="},
        {"program studio", "program=studio"},
        {"bake", "wear is baked for weapon_finish"},
        {"set uNois 1", "did you mean uNoise?"},
        {"set uNoise 0,5", "uNoise must be a number such as 0.5"},
        {"set uBaseTint 1 0 0", "uBaseTint takes 4 numbers"},
        {"set uOutlineMode 0.5", "whole number"},
        {"set uBaseTexture ../paint.png", "\"..\" step"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "r_mat_edit %s", cases[i][0]);
        assert_contains(play_type(line), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_saved_in_the_menu_shows_in_the_next_game_and_what_is_not_does_not),
        cmocka_unit_test(in_the_players_own_game_an_edit_starts_from_the_servers_binding_and_wins),
        cmocka_unit_test(
            an_edit_may_outline_a_model_in_the_players_own_game_but_its_document_may_not),
        cmocka_unit_test(
            a_guest_a_demo_or_another_server_hides_the_edit_and_drops_the_consoles_bindings),
        cmocka_unit_test(the_last_games_address_does_not_unlock_the_next_connection),
        cmocka_unit_test(models_are_listed_without_their_companions),
        cmocka_unit_test(no_verb_works_while_connected),
        cmocka_unit_test(a_group_shows_its_mixed_values_and_a_save_keeps_the_rest),
        cmocka_unit_test(unsaved_work_is_lost_only_by_ending),
        cmocka_unit_test(a_baked_finish_is_saved_to_a_sibling_and_printed_as_a_preset),
        cmocka_unit_test(each_mistake_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

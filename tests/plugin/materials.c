/* Materials from the game's folders, and the r_mat commands. */
#include "plugin/play.h"

#include <archive_writer.h>

#include <stdlib.h>

const char play_program[] = "materials";

#define DOCUMENT(params)                                                                           \
    "{\"version\": 1, \"materials\": {\"opaque\": {\"program\": \"studio\", \"params\": " params   \
    "}}}"
#define ONLY_RED "{\"uBaseTint\": [1, 0, 0, 1]}"

static void write_preset(void)
{
    play_write("materials/skins.mat",
               "{\"version\": 1, \"materials\": ["
               "{\"name\": \"blue\", \"texture\": \"opaque\", \"material\": "
               "{\"program\": \"studio\", \"params\": {\"uBaseTint\": [0, 0, 1, 1]}}},"
               "{\"name\": \"worn\", \"texture\": \"chrome\", \"material\": "
               "{\"program\": \"weapon_finish\"}}]}");
}

static void write_image(uint8_t red, uint8_t green, uint8_t blue)
{
    const uint8_t tga[21] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, [18] = blue, green, red};
    test_write_file(play.folder, "materials/paint.tga", tga, sizeof tga);
}

/* Draws the entity in the middle, and gives the colours that it has any of, such as "r-b". */
static const char *channels_of(scene_entity entity)
{
    static char channels[4];
    SHOW(entity);
    play_picture picture = play_look();
    for (int i = 0; i < 3; i++)
        channels[i] = (picture.rgba[50][50][i] > 0 ? "rgb" : "---")[i];
    return channels;
}

static const char *dump_of(scene_entity entity)
{
    play_type("r_studio_dump");
    SHOW(entity);
    const char *dump = play_read("studio_dump.txt", NULL);
    REQUIRE(dump);
    return dump;
}

PLAY_TEST(a_document_beside_a_model_applies_while_materials_are_on)
{
    play_write("models/0.mat", DOCUMENT(ONLY_RED));
    scene_entity entity = game_entity("ooc");
    assert_string_equal(channels_of(entity), "r--");
    assert_contains(dump_of(entity), " meshes=3 ");
    assert_contains(dump_of(entity), " mat=2 srv=0 ");

    play_type("r_studio_materials 0");
    assert_string_equal(channels_of(entity), "rgb");
    assert_int_equal(play.engine_parts, 0);
    assert_contains(dump_of(entity), " mat=0 srv=0 ");
    play_type("r_studio_materials 1");
    assert_string_equal(channels_of(entity), "r--");
}

PLAY_TEST(both_frames_of_an_ab_capture_are_without_materials)
{
    play_write("models/0.mat", DOCUMENT(ONLY_RED));
    scene_entity entity = game_entity("o");
    play_type("r_studio_ab");
    assert_string_equal(channels_of(entity), "rgb");
    assert_string_equal(channels_of(entity), "rgb");
    assert_string_equal(channels_of(entity), "r--");
}

PLAY_TEST(files_are_read_once_until_they_are_reloaded)
{
    play_write("models/0.mat",
               DOCUMENT("{\"uBaseTexture\": {\"texture\": \"materials/paint.tga\"}}"));
    write_image(0, 255, 0);
    scene_entity entity = game_entity("o");
    assert_string_equal(channels_of(entity), "-g-");

    size_t loads = play.loads;
    write_image(0, 255, 255);
    play_write("models/0.mat", DOCUMENT(ONLY_RED));
    assert_string_equal(channels_of(entity), "-g-");
    assert_int_equal(play.loads, loads);
    play_type("r_mat_reload materials/paint.tga");
    assert_string_equal(channels_of(entity), "-gb");
    play_type("r_mat_reload");
    assert_string_equal(channels_of(entity), "r--");
}

PLAY_TEST(a_faulty_document_is_named_once_and_the_model_is_still_drawn)
{
    play_write("models/0.mat", DOCUMENT("{\"uBaseTint\": [1, 0, 0, 1],}"));
    scene_entity entity = game_entity("o");
    assert_string_equal(channels_of(entity), "rgb");
    assert_string_equal(channels_of(entity), "rgb");
    assert_int_equal(play.engine_parts, 0);
    assert_int_equal(play_count(play.console, "Marrow: models/0.mat"), 1);
    assert_contains(play.console, "comma");
}

PLAY_TEST(a_models_name_cannot_lead_out_of_the_games_folders)
{
    static const char *const names[] = {"../x.mdl", "models\\..\\..\\x.mdl", "/x.mdl", "c:x.mdl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene_entity entity = {.base.model = model_engine_load(game_write(names[i], "o", false))};
        assert_string_equal(channels_of(entity), "rgb");
    }
    assert_int_equal(play.loads, 0);

    play_write("models/a..b.mat", DOCUMENT(ONLY_RED));
    scene_entity dotted = {.base.model =
                               model_engine_load(game_write("models/a..b.mdl", "o", false))};
    assert_string_equal(channels_of(dotted), "r--");
}

PLAY_TEST(a_servers_binding_replaces_the_document_on_its_entity_alone)
{
    write_preset();
    play_write("models/0.mat", DOCUMENT(ONLY_RED));
    scene_entity bound = game_entity("oc"), other = bound;
    other.base.index = 2;
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, 1, "materials/skins.mat", "blue", &test_error));
    assert_string_equal(channels_of(bound), "--b");
    assert_string_equal(channels_of(other), "r--");
    assert_contains(dump_of(bound), " mat=1 srv=1 ");
    assert_contains(play_type("r_mat_bind"), "from=server\n");

    mrw_sender_clear(server, 1);
    assert_string_equal(channels_of(bound), "r--");
    mrw_sender_destroy(server);
}

PLAY_TEST(presets_are_loaded_listed_and_cleared_while_disconnected)
{
    play_disconnect();
    write_preset();
    assert_string_equal(play_type("r_mat_presets materials/skins.mat"),
                        "materials/skins.mat: materials=2\n"
                        "  blue: texture=opaque program=studio\n"
                        "  worn: texture=chrome program=weapon_finish\n");
    assert_int_equal(play_count(play_type("r_mat_presets materials/none.mat"), "no such file"), 1);
    assert_contains(play_type("r_mat_presets"), "materials/none.mat: failed: ");
    assert_contains(play.console, "presets: 2 of 32\n");
    play_type("r_mat_presets clear");
    assert_string_equal(play_type("r_mat_presets"), "presets: 0 of 32\n");
}

PLAY_TEST(the_console_binds_sets_and_unbinds_while_disconnected)
{
    play_disconnect();
    write_preset();
    play_type("r_mat_bind 4095 materials/skins.mat blue");
    play_type("r_mat_bind 4095 materials/skins.mat worn");
    play_idle_frame();
    assert_contains(play_type("r_mat_bind"),
                    "material=worn from=console (never drawn)\nbindings: 2");
    assert_string_equal(play_type("r_mat_param 4095 uWear 7"), "entity 4095: chrome/uWear=1\n");
    assert_string_equal(play_type("r_mat_param 4095 opaque/uNoise .25"),
                        "entity 4095: opaque/uNoise=0.25\nentity 4095: chrome/uNoise=0\n");

    assert_contains(play_type("r_mat_param 4095 uWare 1"), "uWare");
    assert_contains(play_type("r_mat_param 4095 uWear half"), "must be a number");
    assert_contains(play_type("r_mat_bind gun"), "the entity must be a whole number");
    assert_contains(play_type("r_mat_bind 4096 materials/skins.mat blue"), "4095");
    assert_contains(play_type("r_mat_bind 1 materials/skins.mat green"), "green");
    assert_string_equal(play_type("r_mat_bind 4095"), "entity 4095 has no bindings\n");
}

TEST(a_value_is_read_with_a_point_in_any_locale)
{
    test_enter_comma_locale();
    play_open((play_options){.stays_in_menu = true});
    write_preset();
    play_type("r_mat_bind 1 materials/skins.mat worn");
    assert_string_equal(play_type("r_mat_param 1 uWear 0.75"), "entity 1: chrome/uWear=0,75\n");
    play_close();
    test_leave_comma_locale();
}

PLAY_TEST(entities_are_listed_once_each_for_64_draws)
{
    scene_entity first = game_with_shell(game_entity("o o o")), second = game_entity("o");
    scene_entity third = game_entity("o");
    play_type("r_mat_entities");
    for (int draw = 0; draw < 63; draw++)
        SHOW(first);
    SHOW(second, third);
    assert_string_equal(strchr(play.console, '\n') + 1,
                        "entity 1: models/0.mdl\nentity 2: models/1.mdl\n");
}

static void write_archive(const char *name, const char *document)
{
    sample_entry entry = {"models/0.mat", document, .size = strlen(document)};
    sample_buffer pak = sample_write_pak(&entry, 1);
    test_write_file(play.folder, name, pak.data, pak.size);
    free(pak.data);
}

PLAY_TEST(a_download_styles_only_a_model_that_was_downloaded_too)
{
    const char *downloads = test_scratch_folder("plugin_materials/valve_downloads");
    test_write_file(downloads, "models/0.mdl", "", 0);
    test_write_file(downloads, "models/0.mat", DOCUMENT(ONLY_RED), strlen(DOCUMENT(ONLY_RED)));
    scene_entity entity = game_entity("o");
    play_type("r_mat_reload");
    assert_string_equal(channels_of(entity), "r--");

    play_write("models/0.mdl", "only its place matters");
    play_type("r_mat_reload");
    assert_string_equal(channels_of(entity), "rgb");
    test_scratch_folder("plugin_materials/valve_downloads");
}

PLAY_TEST(a_core_archive_beats_one_with_a_later_name)
{
    REQUIRE(setenv("XDG_CACHE_HOME", play.folder, 1) == 0);
    write_archive("pak0.pak", DOCUMENT(ONLY_RED));
    write_archive("zzz.pak", DOCUMENT("{\"uBaseTint\": [0, 0, 1, 1]}"));
    play_type("r_mat_reload");
    assert_string_equal(channels_of(game_entity("o")), "r--");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_beside_a_model_applies_while_materials_are_on),
        cmocka_unit_test(both_frames_of_an_ab_capture_are_without_materials),
        cmocka_unit_test(files_are_read_once_until_they_are_reloaded),
        cmocka_unit_test(a_faulty_document_is_named_once_and_the_model_is_still_drawn),
        cmocka_unit_test(a_models_name_cannot_lead_out_of_the_games_folders),
        cmocka_unit_test(a_servers_binding_replaces_the_document_on_its_entity_alone),
        cmocka_unit_test(presets_are_loaded_listed_and_cleared_while_disconnected),
        cmocka_unit_test(the_console_binds_sets_and_unbinds_while_disconnected),
        cmocka_unit_test(a_value_is_read_with_a_point_in_any_locale),
        cmocka_unit_test(entities_are_listed_once_each_for_64_draws),
        cmocka_unit_test(a_download_styles_only_a_model_that_was_downloaded_too),
        cmocka_unit_test(a_core_archive_beats_one_with_a_later_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Fill, outline and glow: where in the engine's frame they are drawn, and who may turn them on. */
#include "plugin/play.h"

const char play_program[] = "effects";

#define COLORS "\"uOccludedColor\": [1, 0, 1, 1], \"uOutlineColor\": [0, 1, 1, 1]"
#define SWITCHES "\"uOccludedAmount\": 1, \"uOutlineWidth\": 3, \"uOutlineMode\": 1"
#define XRAY "{\"program\": \"studio\", \"params\": {" COLORS ", " SWITCHES "}}"

/* One unit is one pixel where the models stand. A first mesh covers columns 34 to 61 of
 * this row. */
#define ROW 46
#define BARE "..........................................."
#define OUTLINED "...oooo............................oooo...."
#define HALF_HIDDEN "...oooo##############..............oooo...."

static void set_scene(void)
{
    engine.camera = (mrw_camera_desc){.origin = {-48, 0, 40}, .fov_y = 90};
    play_write("materials/xray.mat",
               "{\"version\": 1, \"materials\": ["
               "{\"name\": \"plain\", \"texture\": \"opaque\", \"material\": " XRAY "},"
               "{\"name\": \"holed\", \"texture\": \"masked\", \"material\": " XRAY "}]}");
}

/* The first entity is number 1. */
static void let_server_reveal_it(void)
{
    set_scene();
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, 1, "materials/xray.mat", "plain", &test_error));
    assert_ok(mrw_sender_bind(server, 1, "materials/xray.mat", "holed", &test_error));
    assert_ok(mrw_sender_set_parameter(server, 1, "uOccludedAmount", 1, &test_error));
    assert_ok(mrw_sender_set_parameter(server, 1, "uOutlineWidth", 4, &test_error));
    mrw_sender_destroy(server);
}

/* Columns 27 to 69: '#' is the fill and 'o' the outline, at full strength. */
static const char *effects_in_row(int row)
{
    static char marks[sizeof BARE];
    play_picture picture = play_look();
    for (size_t i = 0; i < sizeof marks - 1; i++) {
        const uint8_t *pixel = picture.rgba[row][27 + i];
        bool filled = memcmp(pixel, "\xFF\x00\xFF", 3) == 0;
        marks[i] = ".o#"[filled ? 2 : memcmp(pixel, "\x00\xFF\xFF", 3) == 0];
    }
    return marks;
}

#define assert_effects(expected) assert_string_equal(effects_in_row(ROW), expected)

/* It hides the left half of the picture. */
static scene_entity wall(void)
{
    return (scene_entity){
        .base.current.render_color = {90, 90, 90}, .kind = ENTITY_BRUSH, .origin = {-24, 20, 40}};
}

PLAY_TEST(a_wall_that_is_drawn_later_still_hides_and_the_fill_shows_through_it)
{
    let_server_reveal_it();
    scene_entity entity = game_entity("o");
    static const char *const lines[] = {"r_studio_queue 1", "r_studio_schedule per-packet",
                                        "r_studio_queue 0"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        play_type(lines[i]);
        SHOW(entity, wall());
        assert_effects(HALF_HIDDEN);
    }
    play_type("r_studio_materials 0");
    SHOW(entity, wall());
    assert_effects(BARE);
}

PLAY_TEST(effects_lie_over_the_transparent_pass)
{
    let_server_reveal_it();
    scene_entity glass = game_in_mode(wall(), MRW_RENDER_TEXTURE, 128);
    SHOW(game_entity("o"), glass);
    assert_effects(OUTLINED);
}

static void draw_particles(engine_call call)
{
    scene_entity smoke = game_in_mode(wall(), MRW_RENDER_TEXTURE, 128);
    if (call == CALL_PARTICLES)
        mrw_fake_draw_entity(&smoke);
}

PLAY_TEST(effects_lie_under_the_view_model_and_over_the_particles_before_it)
{
    let_server_reveal_it();
    scene_entity entity = game_entity("o"), hands = game_entity("c");
    hands.origin.y = -24;
    engine.view_model = &hands;
    play.on_call = draw_particles;
    SHOW(entity);
    SHOW(entity);
    assert_effects("...oooo....................................");

    /* Without one, only the first frame waits for it. */
    engine.view_model = NULL;
    SHOW(entity);
    assert_effects(OUTLINED);
    SHOW(entity);
    assert_effects("...................................oooo....");
}

PLAY_TEST(a_view_model_has_its_own_outline)
{
    let_server_reveal_it();
    scene_entity hands = game_entity("o");
    engine.view_model = &hands;
    SHOW(wall());
    assert_effects(OUTLINED);
}

PLAY_TEST(a_player_and_its_weapon_share_one_outline)
{
    let_server_reveal_it();
    scene_entity player = game_entity("o");
    player.weapon = game_entity("oo").base.model;
    SHOW(player);
    play_picture armed = play_look();
    player.weapon = NULL;
    player.base.model = game_entity("oo").base.model;
    SHOW(player);
    play_picture whole = play_look();
    assert_string_not_equal(effects_in_row(ROW), OUTLINED);
    assert_int_equal(play_difference(&armed, &whole), 0);
}

static void erase_skins_in_the_event(engine_call call)
{
    for (uint32_t i = 1; call == CALL_STUDIO_EVENT && i < engine.texture_count; i++) {
        engine.gl.BindTexture(GL_TEXTURE_2D, engine.textures[i].name);
        engine.gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                                (uint8_t[16]){0});
        engine.gl.BindTexture(GL_TEXTURE_2D, engine.cached_texture);
    }
}

PLAY_TEST(a_skin_that_an_event_changes_leaves_an_earlier_silhouette_alone)
{
    let_server_reveal_it();
    play_type("r_studio_schedule per-packet"); /* which makes no copy of the skin */
    scene_entity holed = game_entity("m"), unseen = game_entity("o");
    unseen.has_event = true;
    unseen.origin.z = 500;
    SHOW(holed, unseen);
    play_picture before = play_look();
    assert_contains(effects_in_row(ROW), "oooo");
    play.on_call = erase_skins_in_the_event;
    SHOW(holed, unseen);
    play_picture during = play_look();
    SHOW(holed, unseen);
    play_picture after = play_look();
    assert_int_equal(play_difference(&before, &during), 0);
    assert_true(play_difference(&before, &after) > 100);
}

PLAY_TEST(a_masked_team_skin_that_the_engine_frees_leaves_its_silhouette_alone)
{
    set_scene();
    sample_files files = game_write("holed.mdl", "m", false);
    const mrw_mdl_header *header = files.files[0].data;
    size_t masked = (size_t)header->textures.offset + sizeof(mrw_mdl_texture);
    memcpy((char *)files.files[0].data + masked, "DM_Base.bmp", sizeof "DM_Base.bmp");
    scene_entity holed = game_numbered((scene_entity){.base.model = model_engine_load(files)}, 1);
    scene_entity unseen = game_numbered(game_entity("t"), 1);
    unseen.origin.x = -500;
    play_write("materials/team.mat", "{\"version\": 1, \"materials\": [{\"name\": \"team\", "
                                     "\"texture\": \"DM_Base.bmp\", \"material\": " XRAY "}]}");
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, 1, "materials/team.mat", "team", &test_error) &&
              mrw_sender_set_parameter(server, 1, "uOutlineWidth", 4, &test_error));
    mrw_sender_destroy(server);

    SHOW(holed);
    play_picture alone = play_look();
    assert_contains(effects_in_row(ROW), "oooo");
    SHOW(holed, unseen);
    play_picture freed = play_look();
    assert_int_equal(play_difference(&alone, &freed), 0);
}

static void change_map_after_the_opaque_pass(engine_call call)
{
    if (call == CALL_NORMAL_TRIANGLES)
        play_connect();
}

PLAY_TEST(a_map_change_cancels_the_view_and_the_next_one_works)
{
    let_server_reveal_it();
    scene_entity entity = game_entity("o");
    play.on_call = change_map_after_the_opaque_pass;
    SHOW(entity);
    assert_effects(BARE);
    play.on_call = NULL;
    let_server_reveal_it();
    SHOW(entity);
    assert_effects(OUTLINED);
    assert_string_equal(play.console, "");
}

TEST(effects_hold_with_multisampling_and_on_a_new_context)
{
    play_open((play_options){.host = MRW_SHADING_XASH3D, .samples = 4});
    let_server_reveal_it();
    scene_entity entity = game_entity("o");
    for (int context = 0; context < 2; context++) {
        size_t links = play.links;
        SHOW(entity, wall());
        assert_effects(HALF_HIDDEN);
        assert_true(context > 0 || play.links == links);
        play_restart_video();
    }
    play_close();
}

PLAY_TEST(while_connected_no_document_preset_or_command_reveals_a_model)
{
    set_scene();
    play_write("models/0.mat", "{\"version\": 1, \"materials\": {\"opaque\": " XRAY "}}");
    scene_entity documented = game_entity("o"), bound = game_entity("o");
    play_disconnect();
    play_type("r_mat_bind 2 materials/xray.mat plain");

    /* A view is itself a sign of a connection. */
    SHOW(documented, bound, wall());
    assert_effects(BARE);
    play_connect();
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, 2, "materials/xray.mat", "plain", &test_error));
    play_type("r_mat_param 2 uOutlineWidth 4");
    play_type("r_mat_reload");
    SHOW(documented, bound, wall());
    assert_effects(BARE);

    assert_ok(mrw_sender_set_parameter(server, 2, "uOutlineWidth", 4, &test_error));
    SHOW(documented, bound, wall());
    assert_effects(OUTLINED);
    mrw_sender_destroy(server);
}

PLAY_TEST(the_consoles_binding_shows_on_a_model_that_is_drawn_in_the_menu)
{
    set_scene();
    play_frame(NULL, 0); /* which leaves the camera in GL */
    play_disconnect();
    play_type("r_mat_bind 1 materials/xray.mat plain");
    play_type("r_mat_param 1 uOutlineWidth 4");
    play_idle_frame();
    scene_entity entity = game_entity("o");
    mrw_fake_draw_entity(&entity);
    assert_effects(OUTLINED);
}

PLAY_TEST(a_document_makes_a_model_vanish_only_in_the_players_own_game)
{
    set_scene();
    scene_entity entity = game_entity("o");
    SHOW(entity);
    const play_picture stock = play_look();
    play_write("models/0.mat", "{\"version\": 1, \"materials\": {\"opaque\": {\"program\": "
                               "\"studio\", \"params\": {\"uDissolve\": 1}}}}");
    play_connect();
    for (int i = 0; i < 4; i++) {
        play.is_own_game = i == 1 || i == 2;
        play.in_demo = i == 2;
        SHOW(entity);
        const play_picture now = play_look();
        assert_int_equal(play_difference(&stock, &now) > 100, i == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_that_is_drawn_later_still_hides_and_the_fill_shows_through_it),
        cmocka_unit_test(effects_lie_over_the_transparent_pass),
        cmocka_unit_test(effects_lie_under_the_view_model_and_over_the_particles_before_it),
        cmocka_unit_test(a_view_model_has_its_own_outline),
        cmocka_unit_test(a_player_and_its_weapon_share_one_outline),
        cmocka_unit_test(a_skin_that_an_event_changes_leaves_an_earlier_silhouette_alone),
        cmocka_unit_test(a_masked_team_skin_that_the_engine_frees_leaves_its_silhouette_alone),
        cmocka_unit_test(a_map_change_cancels_the_view_and_the_next_one_works),
        cmocka_unit_test(effects_hold_with_multisampling_and_on_a_new_context),
        cmocka_unit_test(while_connected_no_document_preset_or_command_reveals_a_model),
        cmocka_unit_test(the_consoles_binding_shows_on_a_model_that_is_drawn_in_the_menu),
        cmocka_unit_test(a_document_makes_a_model_vanish_only_in_the_players_own_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

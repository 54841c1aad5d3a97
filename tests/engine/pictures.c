/* With the plugin on, Xash3D's picture stays what it was. Run with "generated" or "real". */
#include "harness/comparison.h"
#include "harness/model_sets.h"

#include <stdio.h>
#include <string.h>

enum {
    GLOW_SHELL = 19,
    PULSE = 1 /* any other effect moves a model into the translucent pass */
};

#define NO_SHADOW "268435456" /* an entity's effect */

static const model_set *models;

/* Each is compared in turn. The engine's default anisotropy is 8. */
static const struct {
    const char *name, *command;
} settings[] = {{"anisotropic", "gl_anisotropy 8"},
                {"trilinear", "gl_anisotropy 1"},
                {"per_packet", "r_studio_schedule per-packet"},
                {"unqueued", "r_studio_schedule merged; r_studio_queue 0"}};

static void enter_room(void)
{
    script("gl_anisotropy 1"); /* llvmpipe loads the map sooner */
    script("map room");
    script("camera -120 0 56 8 0");
}

static void place(const char *model, int x, int y, const char *options)
{
    const int path_length =
        (int)strcspn(model, " "); /* the model's own options come last, and win */
    script("entity %.*s at=%d,%d,0 angles=0,%d,0 %s %s", path_length, model, x, y, 200 - y / 2,
           options, model + path_length);
}

static void place_three(const char *const three[3], int x, const char *options)
{
    for (int i = 0; i < 3; i++)
        place(three[i], x, 64 - 64 * i, options);
}

/* Returns the last dump. */
static const char *check_scene(const char *scene)
{
    char names[COUNT_OF(settings)][64];
    script("frames 2");
    script("freeze");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        snprintf(names[i], sizeof names[i], "%s_%s", scene, settings[i].name);
        script("%s", settings[i].command);
        script_comparison(names[i]);
    }
    run_without_gl_error();

    bool passes = true;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        passes &= comparison_passes(names[i]);
    assert_true(passes);
    return read_dump(names[COUNT_OF(settings) - 1]);
}

static void check_render_mode(const char *scene, mrw_render_mode mode)
{
    char options[64], mark[16];
    snprintf(options, sizeof options, "mode=%d amount=170 color=255,80,40", mode);
    enter_room();
    place_three(models->figures, 0, options);
    place(models->masked[0], 70, 40, options);
    place(models->additive[0], 40, -32, options);
    place(models->chrome[0], -30, 24, options);
    snprintf(mark, sizeof mark, " rm=%d>", mode);
    assert_contains(check_scene(scene), mark);
}

#define RENDER_MODE_TEST(name, mode)                                                               \
    TEST(name##_mode_matches)                                                                      \
    {                                                                                              \
        check_render_mode(#name, mode);                                                            \
    }
RENDER_MODE_TEST(normal, MRW_RENDER_NORMAL)
RENDER_MODE_TEST(color, MRW_RENDER_COLOR)
RENDER_MODE_TEST(texture, MRW_RENDER_TEXTURE)
RENDER_MODE_TEST(glow, MRW_RENDER_GLOW)
RENDER_MODE_TEST(solid, MRW_RENDER_SOLID)
RENDER_MODE_TEST(additive, MRW_RENDER_ADDITIVE)

TEST(chrome_matches)
{
    enter_room();
    place_three(models->chrome, -10, "");
    check_scene("chrome");
}

TEST(masked_skins_match)
{
    enter_room();
    place_three(models->masked, 20, "");
    check_scene("masked");
}

TEST(additive_meshes_match)
{
    enter_room();
    place_three(models->additive, -20, "");
    check_scene("additive_meshes");
}

TEST(each_entity_keeps_its_team_colors)
{
    enter_room();
    for (int i = 0; i < 6; i++)
        script("entity %s at=0,%d,%d angles=0,180,0 team=%d,%d", models->team_colored[i / 2],
               90 - 36 * i, models->player_height, 45 * i, 250 - 40 * i);
    check_scene("team_colors");
}

TEST(a_player_with_a_weapon_and_a_follower_match)
{
    script("topcolor 150; bottomcolor 40");
    enter_room();
    script("player %s at=-50,-20,%d angles=0,130,0 weapon=%s", models->player,
           models->player_height, models->weapon);
    script("entity %s at=-40,30,%d angles=0,240,0", models->player, models->player_height);
    script("entity %s follow", models->weapon);
    assert_int_equal(count_occurrences(check_scene("player"), models->weapon), 2);
}

TEST(view_models_match)
{
    for (int i = 0; i < 3; i++) {
        char name[32];
        snprintf(name, sizeof name, "view_model%d", i);
        enter_room();
        script("entity *1 at=-104,-34,40"); /* the view model's depth range keeps it in front */
        script("view_model %s team=90,200", models->view_models[i]);
        assert_contains(check_scene(name), "* model=");
    }
}

TEST(entity_lights_match)
{
    enter_room();
    place_three(models->figures, 0, "");
    place(models->chrome[0], -40, 30, "");
    script("light -30 60 60 40 255 0 0");
    script("light -30 -60 20 50 0 255 0");
    script("light -40 0 80 30 40 80 255");
    script("light -20 20 10 25 255 255 0");
    script("light 30 -30 50 45 255 0 255");
    script("light -60 -20 40 20 0 255 255");
    assert_contains(check_scene("entity_lights"), " lights=6 ");
}

TEST(sprites_beams_and_brushes_keep_their_place_among_models)
{
    enter_room();
    place(models->figures[0], 0, 60, "");
    script("entity *1 at=-20,96,32");
    place(models->figures[1], 10, 0, "");
    script("entity *2 at=-40,-60,20 mode=4");
    place(models->figures[2], 0, -60, "");
    script("entity sprites/disc.spr at=-10,45,50 scale=0.6");
    script("entity *1 at=-30,20,0 mode=2 amount=110");
    place(models->figures[0], -50, -10, "mode=2 amount=140");
    script("entity sprites/glow.spr at=-25,-10,50 mode=5");
    place(models->additive[0], 30, 30, "");
    script("entity *1 at=50,20,60 mode=5 amount=120");
    place(models->figures[2], 70, 30, "mode=5 amount=200");
    script("entity %s at=60,-40,0 fx=%d", models->figures[1], PULSE);
    script("entity sprites/glow.spr at=80,-30,60 mode=2 amount=150");
    script("beam -60 -120 20 60 120 70 2 255 60 60");
    script("beam 60 -120 60 -40 120 30 1 60 255 120");
    check_scene("mixed");
}

TEST(glow_shells_match)
{
    enter_room();
    for (int i = 0; i < 3; i++)
        script("entity %s at=0,%d,0 angles=0,170,0 fx=%d amount=%d color=%d,160,%d",
               models->figures[i], 64 - 64 * i, GLOW_SHELL, 10 + 90 * i, 120 * i, 255 - 120 * i);
    place(models->figures[0], 60, 36, "");
    assert_contains(check_scene("glow_shells"), " shell=");
}

TEST(glow_shells_match_on_every_kind_of_model)
{
    const char *shell = "fx=19 amount=40 color=255,120,40";
    enter_room();
    script("light -30 0 60 40 0 0 255");
    place(models->chrome[0], -20, 70, shell);
    place(models->masked[0], 40, 30, shell);
    place(models->additive[0], 0, -70, shell);
    script("entity %s at=30,-30,0 mode=2 %s amount=150", models->figures[0], shell);
    script("entity %s at=60,-90,0 mode=5 %s amount=150", models->figures[1], shell);
    script("player %s at=-30,10,%d angles=0,130,0 weapon=%s %s", models->player,
           models->player_height, models->weapon, shell);
    script("view_model %s %s", models->view_models[0], shell);
    check_scene("more_shells");
}

TEST(fog_matches)
{
    enter_room();
    script("fog 170 150 120 40 320");
    place_three(models->figures, 0, "");
    place(models->figures[0], 80, 50, "mode=5 amount=200");
    place(models->figures[1], 80, -50, "mode=2 amount=160");
    place(models->additive[0], -30, 24, "");
    check_scene("fog");
}

/* From above, where shadows fill much of the picture. */
static void enter_room_with_shadows(void)
{
    script("r_shadows 1");
    enter_room();
    script("camera -110 0 130 45 0");
}

/* The engine's own shadows must be too large for a picture without them to pass. */
static const char *check_shadows(const char *scene)
{
    script("frames 2");
    script("freeze");
    script("r_studio_shader 0; r_shadows 0");
    script("shot shadowless");
    script("r_shadows 1");
    script("shot shadowed");
    const char *dump = check_scene(scene);
    char name[64];
    snprintf(name, sizeof name, "%s_%s", scene, settings[0].name);
    assert_true(count_changed_pixels("shadowless", "shadowed") * 50 >
                compare_shots(name).model_pixels);
    return dump;
}

TEST(shadows_of_opaque_and_masked_models_match)
{
    enter_room_with_shadows();
    place_three(models->figures, 0, "");
    place(models->figures[1], 14, 50, ""); /* its shadow overlaps another */
    place(models->masked[0], 70, 30, "");
    place(models->additive[0], -40, -40, "");
    place(models->chrome[0], -40, 30, "at=-40,30,30");
    place(models->figures[0], 70, -50, "effects=" NO_SHADOW);
    check_shadows("shadows");
}

TEST(shadows_of_translucent_models_match)
{
    enter_room_with_shadows();
    for (int mode = MRW_RENDER_COLOR; mode <= MRW_RENDER_ADDITIVE; mode++)
        script("entity %s at=0,%d,0 angles=0,170,0 mode=%d amount=%d", models->figures[mode % 3],
               120 - 40 * mode, mode, 60 + 35 * mode);
    place(models->figures[0], 10, 20, "");
    place(models->masked[0], 70, 30, "mode=2 amount=150");
    check_shadows("translucent_shadows");
}

TEST(shadows_of_a_player_a_weapon_and_a_view_model_match)
{
    enter_room_with_shadows();
    script("camera -80 0 90 45 0");
    script("player %s at=-20,30,%d angles=0,250,0 weapon=%s", models->player, models->player_height,
           models->weapon);
    script("view_model %s", models->view_models[0]);
    const char *dump = check_shadows("player_shadows");
    assert_contains(dump, models->weapon);
    assert_contains(dump, "* model=");
}

TEST(shadows_in_fog_and_under_a_glow_shell_match)
{
    enter_room_with_shadows();
    script("fog 170 150 120 40 320");
    place_three(models->figures, 0, "");
    place(models->figures[0], 70, 40, "fx=19 amount=30 color=0,200,255");
    place(models->figures[1], 70, -40, "mode=2 amount=160");
    check_shadows("fogged_shadows");
}

/* The engine finds the ground on the server's brushes only, and draws those before the script's. */
TEST(shadows_on_and_beside_brush_entities_match)
{
    map_entity("\"classname\" \"func_wall\" \"origin\" \"0 64 0\" \"model\" \"*1\"");
    enter_room_with_shadows();
    place(models->figures[0], 0, 64, "at=0,64,33");
    place(models->figures[1], 0, 0, "");
    place(models->figures[2], 0, -64, "");
    script("entity *1 at=-10,0,0");
    script("entity *1 at=-16,-64,0 mode=2 amount=120");
    check_shadows("brush_shadows");
}

/* A shadow blends with what was there when it was drawn, and hides what comes later below it. */
TEST(shadows_keep_their_order_with_a_brush_just_below_them)
{
    enter_room_with_shadows();
    place(models->figures[0], 0, 50, "");
    script("entity *1 at=0,50,-3.5 angles=90,0,0");
    script("entity *1 at=0,-50,-3.5 angles=90,0,0");
    place(models->figures[0], 0, -50, "");
    check_shadows("shadows_over_brushes");
}

/* No real model has them. */
static const char *const weighted[3] = {"models/tentacle0.mdl frame=40",
                                        "models/tentacle1.mdl sequence=1 frame=250",
                                        "models/tentacle2.mdl frame=170"};

TEST(bone_weights_match_with_chrome_and_entity_lights)
{
    enter_room();
    place_three(weighted, -10, "");
    script("light -50 60 60 40 255 0 0");
    script("light -40 -20 20 25 0 255 255");
    check_scene("weights");
}

TEST(bone_weights_match_in_shadows_and_shells)
{
    enter_room_with_shadows();
    place(weighted[0], 0, 64, "fx=19 amount=200 color=0,200,255");
    place(weighted[1], 0, 0, "");
    place(weighted[2], 0, -64, "mode=2 amount=160");
    place(models->figures[0], 70, 30, "");
    check_shadows("weighted_shadows");
}

TEST(a_change_of_gamma_is_followed)
{
    enter_room();
    place_three(models->figures, 0, "");
    script("frames 2");
    script("gamma 2; brightness 1; lightgamma 2");
    check_scene("gamma");
}

TEST(a_distant_crowd_matches)
{
    enter_room();
    script("camera -330 0 260 32 0");
    for (int i = 0; i < 96; i++)
        script("entity %s at=%d,%d,36 angles=0,%d,0 frame=%d team=%d,90",
               models->crowd[i % CROWD_SIZE], i / 12 * 70 - 140, i % 12 * 56 - 300, i * 47 % 360,
               i * 29 % 256, i * 31 % 256);
    check_scene("crowd");
}

/* Nothing here is the director's: the server sends it all. */
TEST(the_games_own_entities_match)
{
    const char *path = models->figures[0];
    map_entity("\"classname\" \"cycler\" \"origin\" \"-330 50 0\" \"model\" \"%.*s\"",
               (int)strcspn(path, " "), path);
    map_entity("\"classname\" \"func_wall\" \"origin\" \"-300 -60 32\" \"model\" \"*1\"");
    map_entity("\"classname\" \"weapon_crowbar\" \"origin\" \"-400 0 10\"");
    script("gl_anisotropy 1; sv_cheats 1");
    script("map room");
    script("thirdperson");
    script("frames 60");
    const char *dump = check_scene("server");
    assert_contains(dump, "model=models/player.mdl");
    assert_contains(dump, "model=models/p_crowbar.mdl");
}

int main(int count, char **arguments)
{
    const bool real = count > 1 && strcmp(arguments[1], "real") == 0;
    if (real)
        test_data_folder();
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    models = real ? &real_models : &generated_models;
    engine_prepare(real ? "engine_pictures_real" : "engine_pictures_generated");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_mode_matches),
        cmocka_unit_test(color_mode_matches),
        cmocka_unit_test(texture_mode_matches),
        cmocka_unit_test(glow_mode_matches),
        cmocka_unit_test(solid_mode_matches),
        cmocka_unit_test(additive_mode_matches),
        cmocka_unit_test(chrome_matches),
        cmocka_unit_test(masked_skins_match),
        cmocka_unit_test(additive_meshes_match),
        cmocka_unit_test(each_entity_keeps_its_team_colors),
        cmocka_unit_test(a_player_with_a_weapon_and_a_follower_match),
        cmocka_unit_test(view_models_match),
        cmocka_unit_test(entity_lights_match),
        cmocka_unit_test(sprites_beams_and_brushes_keep_their_place_among_models),
        cmocka_unit_test(glow_shells_match),
        cmocka_unit_test(glow_shells_match_on_every_kind_of_model),
        cmocka_unit_test(fog_matches),
        cmocka_unit_test(shadows_of_opaque_and_masked_models_match),
        cmocka_unit_test(shadows_of_translucent_models_match),
        cmocka_unit_test(shadows_of_a_player_a_weapon_and_a_view_model_match),
        cmocka_unit_test(shadows_in_fog_and_under_a_glow_shell_match),
        cmocka_unit_test(shadows_on_and_beside_brush_entities_match),
        cmocka_unit_test(shadows_keep_their_order_with_a_brush_just_below_them),
        cmocka_unit_test(bone_weights_match_with_chrome_and_entity_lights),
        cmocka_unit_test(bone_weights_match_in_shadows_and_shells),
        cmocka_unit_test(a_change_of_gamma_is_followed),
        cmocka_unit_test(a_distant_crowd_matches),
        cmocka_unit_test(the_games_own_entities_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Marrow.dll between a model of MetaHook and a caller of StandaloneView. With an argument, the
 * pictures that it judges are saved as PPM files. */
#include "../proxy/check.h"
#include "game.h"

#include <marrow/goldsrc_views.h>

#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <GL/gl.h>

#define MANAGER "StandaloneViewManager_API_003"

/* Each view is a square in the top row of the screen, where one unit at the model is a pixel. */
#define SIDE 128

/* As GL reads it, from the bottom. */
typedef struct picture {
    uint8_t rgb[SIDE][SIDE][3];
} picture;

static picture pictures[CALLER_VIEW_COUNT];
static bool saves_pictures;
static engine_entity soldier, weapon;
static void *kept_functions;

static void read_picture(picture *into, int x, int y)
{
    static int saved;
    glReadPixels(x, y, SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, into);
    if (!saves_pictures)
        return;
    char name[32];
    snprintf(name, sizeof name, "picture-%02d.ppm", saved++);
    FILE *file = fopen(name, "wb");
    CHECK(file && fprintf(file, "P6 %d %d 255\n", SIDE, SIDE) > 0, name);
    for (int row = SIDE; row-- > 0;)
        fwrite(into->rgb[row], sizeof into->rgb[row], 1, file);
    fclose(file);
}

static void copy_out(int view)
{
    read_picture(&pictures[view], view * SIDE, SCREEN_HEIGHT - SIDE);
}

static bool is_black(const uint8_t rgb[3])
{
    return !rgb[0] && !rgb[1] && !rgb[2];
}

static const uint8_t *chest(const picture *of)
{
    return of->rgb[SIDE / 2 + 12][SIDE / 2];
}

static int count_differences(const picture *a, const picture *b)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        count += memcmp(a->rgb[i / SIDE][i % SIDE], b->rgb[i / SIDE][i % SIDE], 3) != 0;
    return count;
}

static int count_said(const char *text)
{
    int count = 0;
    for (const char *at = fake_console; (at = strstr(at, text)) != NULL; at++)
        count++;
    return count;
}

static void draw_soldier(void *functions)
{
    caller_draw_model(functions, &soldier, NULL, LIGHT_BY_DEFAULT);
}

static void *find_nothing(const char *name)
{
    (void)name;
    return NULL;
}

static void load_engine(loader_setup setup)
{
    game_reset();
    setup.render_view = &game.render_view;
    const char *version = loader_start(&setup, &fake_engine);
    CHECK(version && strcmp(version, mrw_version()) == 0, "the plugin");
}

/* The views are registered before the client has started, and one of them twice. */
static void start(loader_setup setup)
{
    load_engine(setup);
    CHECK(!caller_find_manager("StandaloneViewManager_API_002") && caller_find_manager(MANAGER),
          "the manager");
    for (int i = 0; i < CALLER_VIEW_COUNT; i++) {
        caller_scripts[i] =
            (caller_script){true, {i * SIDE, 0, SIDE, SIDE}, draw_soldier, copy_out};
        caller_register(i);
    }
    caller_register(0);
    loader_load_client(game.client.functions);
    game_start_client();
    soldier = (engine_entity){.model = &game.soldier, .current.controllers = {127}};
    weapon = (engine_entity){.model = &game.weapon, .current.move_type = ENGINE_MOVES_WITH_PARENT};
}

static void stop(void)
{
    game.client.HUD_Shutdown();
    caller_unregister(0);
    loader_stop();
    CHECK(!GetModuleHandleA("StandaloneView.dll") && !GetModuleHandleA("Marrow.dll"), "unloading");
}

static void play(const char *expected_calls)
{
    game_play_frame();
    CHECK(strcmp(caller_journal, expected_calls) == 0, caller_journal);
}

/* A blue square at the view's upper right, by the matrices that are current. */
static void draw_soldier_and_square(void *functions)
{
    caller_draw_model(functions, &soldier, NULL, LIGHT_GREEN);
    glColor3f(0, 0, 1);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++)
        glVertex3f(0, i == 1 || i == 2 ? 60 : 40, i < 2 ? 76 : 96);
    glEnd();
}

static void check_two_views(void)
{
    caller_scripts[1].draw = draw_soldier_and_square;
    play("BCNTAbcnta");
    const uint8_t *white = chest(&pictures[0]), *green = chest(&pictures[1]);
    CHECK(white[0] && white[1] && !green[0] && green[1] == white[1] && !green[2], "the light");
    CHECK(is_black(pictures[0].rgb[SIDE / 2 + 44][SIDE / 2]), "above its head");
    const int edge = SIDE / 2 + 59;
    CHECK(pictures[1].rgb[edge][edge][2] == 255 && is_black(pictures[1].rgb[edge][edge + 1]) &&
              is_black(pictures[1].rgb[edge + 1][edge]),
          "the caller's own square");
}

static void views_run_in_the_main_menu(void)
{
    check_two_views();
    CHECK(game.state == 1 && game.signon == 0 && !game.world && !game.entities[0].model, "state");
    CHECK(game.client_views == 0, "the client saw a view");
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    CHECK(viewport[2] == SCREEN_WIDTH && viewport[3] == SCREEN_HEIGHT, "the viewport");

    caller_scripts[0].is_active = false;
    play("bcnta");
    caller_scripts[0].is_active = true;
    game.plays_demo = true;
    play("");
    game.plays_demo = false;
}

static void draw_following_weapon(void *functions)
{
    caller_draw_model(functions, &soldier, NULL, LIGHT_DISABLED);
    caller_draw_model(functions, &weapon, &soldier, LIGHT_DISABLED);
}

static void draw_player(void *functions)
{
    engine_entity player = {.index = 1, .is_player = 1, .angles = soldier.angles};
    caller_draw_model(functions, &player, NULL, LIGHT_DISABLED);
}

static void a_player_has_the_model_colors_and_weapon_of_its_slot(void)
{
    soldier.angles.y = 60;
    soldier.current.colors = 150 << 8 | 150;
    static picture by_hand;
    caller_scripts[0].draw = draw_following_weapon;
    play("BCNTAbcnta");
    by_hand = pictures[0];

    soldier.current.colors = 0;
    play("BCNTAbcnta");
    CHECK(count_differences(&pictures[0], &by_hand) > 20, "in other colours");
    caller_scripts[0].draw = draw_player;
    play("BCNTAbcnta");
    CHECK(count_differences(&pictures[0], &by_hand) > 20, "with no weapon");
    game.player_state.weapon_model = 7;
    play("BCNTAbcnta");
    CHECK(count_differences(&pictures[0], &by_hand) == 0, "with the weapon");
    game.player_state.gait_sequence = 2;
    play("BCNTAbcnta");
    CHECK(count_differences(&pictures[0], &by_hand) > 20, "running");
    soldier.angles.y = 0;
}

static void check_poses(void *functions)
{
    static mrw_transform first[MRW_MAX_BONES];
    engine_entity runner = soldier;
    runner.origin.x = 500;
    runner.current.sequence = 2;
    CHECK(caller_set_up_pose(functions, &weapon, &runner), "a follower");
    CHECK(abs((int)game.bones[0].rows[0][3] - 500) < 40, "it is with its source");

    /* The clock says 1, so a quarter of a second has passed. */
    runner.current.cycle_time = 0.75f;
    CHECK(caller_set_up_pose(functions, &runner, NULL), "a runner");
    memcpy(first, game.bones, sizeof first);
    runner.current.rate = 1;
    CHECK(caller_set_up_pose(functions, &runner, NULL), "a runner");
    CHECK(memcmp((void *)first, (void *)game.bones, sizeof first) != 0, "it moves");
    CHECK(memcmp((void *)game.light_bones, (void *)game.bones, sizeof first) == 0, "both sets");

    runner.model = NULL;
    CHECK(!caller_set_up_pose(functions, &weapon, &runner), "a source with no model");
    kept_functions = functions;
}

static void poses_reach_the_engines_bones_and_misuse_is_said_once(void)
{
    caller_scripts[0].draw = check_poses;
    for (int i = 0; i < 2; i++) {
        play("BCNTAbcnta");
        draw_soldier(kept_functions);
    }
    CHECK(count_said("has no studio model") == 1, fake_console);
    CHECK(count_said("only in a triangle callback") == 1, fake_console);
}

static void draw_brush_and_sprite(void *functions)
{
    engine_entity brush = {.model = &game.brush};
    engine_entity sprite = {
        .model = &game.sprite,
        .current = {.render_mode = MRW_RENDER_ADDITIVE, .render_amount = 51, .skin = 1, .body = 2}};
    game.entities[1].attachments[1].z = 17;
    caller_draw_brush(functions, &brush);
    caller_draw_sprite(functions, &sprite);
}

static void brushes_and_sprites_need_the_engines_symbols(bool has_symbols)
{
    caller_scripts[0].draw = draw_brush_and_sprite;
    play("BCNTAbcnta");
    play("BCNTAbcnta");
    CHECK(count_said("cannot draw its brushes") == !has_symbols, fake_console);
    CHECK(!has_symbols || (game.last_brush && game.last_sprite && game.sprite_origin.z == 17),
          "the engine's calls");
    CHECK(!game.current_entity && game.blend == 0, "the engine's state");
    caller_scripts[0].draw = draw_soldier;
}

static void frame_overlay(void *user, mrw_extra_view_setup *setup)
{
    (void)user;
    setup->viewport = (mrw_rectangle){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT / 2};
    setup->background = (mrw_rgb){0, 0, 200};
    setup->overlay = true;
    setup->transparency = 0.5f;
}

static void in_a_map_marrow_draws_the_models_and_an_overlay_shows_them_through(void)
{
    void *(*create)(const char *, int *) = (void *(*)(const char *, int *))(
        engine_function)GetProcAddress(GetModuleHandleA("Marrow.dll"), "CreateInterface");
    mrw_extra_api *api = create(MRW_EXTRA_API_NAME, NULL);
    CHECK(api, MRW_EXTRA_API_NAME);
    mrw_extra_api_add(api, &(mrw_extra_view_desc){.camera = frame_overlay}, NULL);
    game_load_map();
    check_two_views();
    CHECK(game.client_views == 1 && game.engine_parts == 0, fake_console);

    static picture middle;
    read_picture(&middle, (SCREEN_WIDTH - SIDE) / 2, (SCREEN_HEIGHT - SIDE) / 2);
    const uint8_t *above = chest(&middle), *below = middle.rgb[SIDE / 2 - 1][SIDE / 2];
    CHECK(above[0] > 200 && !above[1] && !above[2], "the engine's red skin");
    CHECK(abs(2 * below[0] - above[0]) <= 2 && below[2] == 100, "under the overlay");
}

static void unregister_both(void *functions)
{
    (void)functions;
    caller_unregister(0);
    caller_unregister(1);
}

static void a_view_that_is_unregistered_in_a_callback_is_not_called_again(void)
{
    caller_scripts[0].draw = unregister_both;
    play("BCN");
    play("");
    caller_scripts[0].draw = draw_soldier;
    caller_register(1);
    caller_register(0);
    play("bcntaBCNTA");
}

static void check_game(loader_setup setup, bool has_symbols)
{
    start(setup);
    RUN(views_run_in_the_main_menu);
    RUN(a_player_has_the_model_colors_and_weapon_of_its_slot);
    CHECK(!*fake_console, fake_console);
    RUN(poses_reach_the_engines_bones_and_misuse_is_said_once);
    brushes_and_sprites_need_the_engines_symbols(has_symbols);
    RUN(in_a_map_marrow_draws_the_models_and_an_overlay_shows_them_through);
    RUN(a_view_that_is_unregistered_in_a_callback_is_not_called_again);
    stop();
}

static void with_the_engines_symbols(void)
{
    check_game((loader_setup){.engine_type = 2, .find_symbol = game_find_symbol}, true);
}

static void with_an_old_metahook(void)
{
    check_game((loader_setup){.engine_type = 2, .is_old = true}, false);
}

static void the_engine_is_not_hooked_without_a_catalog_or_in_sven_coop(void)
{
    const loader_setup setups[] = {{.engine_type = 2, .find_symbol = find_nothing},
                                   {.engine_type = 3, .find_symbol = game_find_symbol}};
    for (size_t i = 0; i < 2; i++) {
        load_engine(setups[i]);
        void (*original)(void) = game.render_view;
        loader_load_client(game.client.functions);
        CHECK(game.render_view == original && caller_find_manager(MANAGER), "V_RenderView");
        loader_stop();
    }
}

/* Any other DLL can play it. */
static void the_real_standalone_view_keeps_its_name_and_the_engine(void)
{
    CHECK(CopyFileA(PROXY_PATH, "valve/StandaloneView.dll", FALSE), PROXY_PATH);
    HMODULE real = LoadLibraryA("valve\\StandaloneView.dll");
    load_engine((loader_setup){.engine_type = 2, .find_symbol = game_find_symbol});
    void (*original)(void) = game.render_view;
    loader_load_client(game.client.functions);
    CHECK(real && FreeLibrary(real) && !GetModuleHandleA("StandaloneView.dll"), "a second module");
    CHECK(game.render_view == original, "V_RenderView");
    loader_stop();
}

static void it_stands_down_beside_renderer_or_the_proxy(void)
{
    const loader_setup setups[] = {{.other_plugin = "Renderer.dll"},
                                   {.other_plugin = "renderer_AVX2.dll"},
                                   {.client_base = LoadLibraryA(PROXY_PATH)}};
    for (size_t i = 0; i < 3; i++) {
        load_engine(setups[i]);
        real_client before = game.client;
        loader_load_client(game.client.functions);
        CHECK(memcmp(before.functions, game.client.functions, sizeof before.functions) == 0,
              "the client's table");
        game_start_client();
        game_load_map();
        game_play_frame();
        CHECK(game.engine_parts > 0 && !caller_find_manager(MANAGER), "the engine draws");
        CHECK(count_said("stands down") == 1 && count_said(i < 2 ? "Renderer" : "client.dll") == 1,
              fake_console);
        loader_stop();
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    saves_pictures = argc > 1;
    game_install();
    RUN(with_the_engines_symbols);
    RUN(with_an_old_metahook);
    RUN(the_engine_is_not_hooked_without_a_catalog_or_in_sven_coop);
    RUN(the_real_standalone_view_keeps_its_name_and_the_engine);
    RUN(it_stands_down_beside_renderer_or_the_proxy);
    return 0;
}

/* The plugin's commands, materials and connection in the real engine. */
#include "engine/harness/comparison.h"
#include "engine/harness/game.h"

#include <string.h>

#define RED "{\"program\": \"studio\", \"params\": {\"uBaseTint\": [1, 0, 0, 1]}}"

/* The director's "frames" waits for views, of which there are none while disconnected. */
#define IDLE "time 10 idle"

/* The orb is entity 100. */
static void set_scene(void)
{
    game_write_text("materials/skins.mat", "{\"version\": 1, \"materials\": [{\"name\": \"red\", "
                                           "\"texture\": \"chrome.bmp\", \"material\": " RED "}]}");
    script("map room");
    script("camera -70 0 30 5 0");
    script("entity models/orb.mdl at=0,0,0");
    script("frames 2");
}

/* Checks that the pieces come in this order. */
static void assert_in_order(const char *text, const char *const *pieces)
{
    for (; *pieces; pieces++) {
        assert_contains(text, *pieces);
        text = strstr(text, *pieces) + strlen(*pieces);
    }
}

#define ASSERT_IN_ORDER(text, ...) assert_in_order(text, (const char *[]){__VA_ARGS__, NULL})

TEST(the_recorders_write_into_the_games_folder)
{
    set_scene();
    script("light -30 0 60 60 255 0 0");
    script("r_studio_phases_start run; r_studio_dump flash lit; r_mat_entities");
    script("frames 3");
    script("r_studio_phases_stop; r_studio_phases_export; r_studio_info; r_studio_ab");
    script("frames 3");
    ASSERT_IN_ORDER(run_without_gl_error(), "entity 100: models/orb.mdl", "wrote valve/flash.txt",
                    "wrote valve/studio_diagnostics/run.phases.metadata.json",
                    "host=xash3d gl=ready", "wrote valve/studio_ab_on.tga");
    ASSERT_IN_ORDER(engine_read_file("valve/flash.txt"), "radius=60.00 color=255,0,0", "ent=100 ",
                    "elight=1 -> shader");
}

TEST(the_light_watch_the_rigid_counts_and_the_drivers_messages_reach_the_console)
{
    set_scene();
    script("light -30 0 60 60 255 0 0");
    script("r_studio_schedule per-packet; gl_debug_output 1");
    script("frames 2");
    script("r_studio_elights 0.5; fps_max 50");
    script("frames 40");
    script("gl_error");
    script("r_studio_rigid_stats");
    script("frames 1");
    ASSERT_IN_ORDER(engine_run((engine_options){0}), " most_at_once=1", "color=255,0,0",
                    "Marrow: GL_INVALID_ENUM", "rigid instancing: draws=");
}

TEST(bindings_outlast_a_new_video_mode_but_not_a_new_map)
{
    set_scene();
    script("serve_bind 100 materials/skins.mat red");
    script("frames 4");
    script("vid_setmode 800 600");
    script("frames 4");
    script("r_mat_bind; r_mat_bind 100; r_mat_presets clear; print_ncl_strings");
    script("changelevel other");
    script("r_mat_bind; print_ncl_strings");
    ASSERT_IN_ORDER(run_without_gl_error(), "material=red from=server", "bindings: 1",
                    "material=red from=server", "connected", "strings: 2 ", "bindings: 0",
                    "strings: 0 ");
}

TEST(too_many_strings_disconnect_and_then_the_console_may_bind)
{
    set_scene();
    for (int first = 1; first < 2048; first += 256) {
        script("serve_strings %d %d", first, first + 255);
        script("frames 4");
    }
    script("print_ncl_strings; serve_strings 2049 2049");
    script(IDLE);
    script("print_ncl_strings; r_mat_bind 7 materials/skins.mat red");
    script("map room");
    script("r_mat_bind");
    ASSERT_IN_ORDER(run_without_gl_error(), "strings: 2048 ",
                    "Marrow: disconnecting: ", "strings: 0 ", "material=red from=console",
                    "bindings: 0");
}

int main(void)
{
    engine_prepare("plugin_in_xash3d");
    game_install_material_server();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recorders_write_into_the_games_folder),
        cmocka_unit_test(
            the_light_watch_the_rigid_counts_and_the_drivers_messages_reach_the_console),
        cmocka_unit_test(bindings_outlast_a_new_video_mode_but_not_a_new_map),
        cmocka_unit_test(too_many_strings_disconnect_and_then_the_console_may_bind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

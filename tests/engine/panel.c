/* The panel in the running game, under a real mouse and keyboard. */
#include "harness/comparison.h"
#include "harness/game.h"

#include <stdlib.h>
#include <string.h>

#define DOCUMENT GAME_FOLDER "/models/weapon0.mat"

static const char preset[] =
    "{\"version\": 1, \"materials\": [{\"name\": \"gold\", \"texture\": \"weapon.bmp\", "
    "\"material\": {\"program\": \"weapon_finish\", \"params\": {"
    "\"uPattern\": {\"texture\": \"materials/surfaces/brass.png\"}, \"uLayerMix\": 0.7, "
    "\"uPatternTint\": [1, 0.8, 0.3, 1], \"uWear\": 0.1, "
    "\"uWearMap\": {\"texture\": \"materials/masks/wear/blotches.png\"}, "
    "\"uUnderlay\": {\"texture\": \"materials/surfaces/steel_dark.png\"}, "
    "\"uSphereMap\": {\"texture\": \"materials/matcaps/metal_sharp.png\"}, \"uReflectWear\": -0.8, "
    "\"uReflectivity\": 0.6, \"uReflectTint\": [1, 0.74, 0.28, 1]}}}]}";

static void take_rifle(void)
{
    script("map room");
    script("view_model models/weapon0.mdl at=26,-11,-9 angles=0,20,0");
    script("serve_bind 1 materials/rifle.mat gold");
    script("frames 5");
}

static const char *run_with_input(void)
{
    const char *output = engine_run((engine_options){.takes_input = true});
    assert_int_equal(engine_gl_errors(output), 0);
    return output;
}

TEST(an_artist_clicks_the_servers_rifle_drags_its_wear_and_saves)
{
    take_rifle();
    script("shot before");
    script("r_mat_panel");
    script("frames 3");
    click_at(560, 150);
    script("r_mat_state");
    point_at(138, 430);
    script("shot gold");
    script("input mousedown 1");
    script("input mousemove_relative 20 0");
    script("input mousemove_relative 20 0");
    script("input mouseup 1");
    script("shot worn");
    click_at(28, 66);
    script("r_mat_state");
    script("input key ctrl+y");
    click_at(193, 66);
    point_at(178, 434);
    script("shot saved");
    script("input key Escape");
    script("shot after");
    script("r_mat_state");
    const char *output = run_with_input();
    assert_contains(output, "selected=weapon.bmp program=weapon_finish from=binding");
    assert_contains(output, "unsaved=no undo=no redo=yes");
    assert_contains(output, "panel=closed");

    /* Only the weapon in hand reaches past the preview, which ends at 832. */
    const change wear = find_change("gold", "worn");
    assert_true(wear.count > 5000 && wear.right > 880);

    /* The view has not turned, and the server's binding is back. */
    assert_int_equal(count_changed_pixels("before", "after"), 0);
    const char *saved = engine_read_file(DOCUMENT);
    assert_contains(saved, "brass.png");
    assert_contains(saved, "\"uWear\": ");
    const double amount = strtod(strstr(saved, "\"uWear\": ") + strlen("\"uWear\": "), NULL);
    assert_true(amount > 0.35 && amount < 0.45);
}

TEST(the_game_has_the_keys_and_the_mouse_only_while_the_panel_is_closed)
{
    take_rifle();
    script("bind k \"echo heard a key\"; bind mouse1 \"echo heard a button\"; bind F6 r_mat_panel");
    script("frames 2");
    for (int open = 1; open >= 0; open--) {
        script("input key F6");
        script("echo the panel is %s", open ? "open" : "closed");
        point_at(900, 600);
        script("input key k click 1");
    }
    script("shot still");
    script("input mousemove_relative 200 0");
    script("shot turned");
    const char *output = run_with_input(), *closed = strstr(output, "the panel is closed");
    assert_int_equal(count_occurrences(output, "heard a"), 2);
    assert_non_null(closed);
    assert_contains(closed, "heard a key");
    assert_contains(closed, "heard a button");
    assert_true(count_changed_pixels("still", "turned") > 50000);
}

TEST(a_game_with_room_for_others_is_unlocked_and_its_demo_is_not)
{
    script("maxplayers 4");
    take_rifle();
    script("r_mat_state; record rifle");
    script("frames 60");
    script("stop; playdemo rifle");
    script("frames 10");
    script("r_mat_panel; r_mat_edit programs; r_mat_state");
    script("frames 2");
    const char *output = run_without_gl_error();
    assert_contains(output, "panel=closed locked=no");
    assert_int_equal(count_occurrences(output, "only while disconnected"), 2);
    assert_contains(output, "panel=closed locked=yes");
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    engine_prepare("engine_panel");
    game_install_material_server();
    game_write_text("materials/rifle.mat", preset);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_artist_clicks_the_servers_rifle_drags_its_wear_and_saves),
        cmocka_unit_test(the_game_has_the_keys_and_the_mouse_only_while_the_panel_is_closed),
        cmocka_unit_test(a_game_with_room_for_others_is_unlocked_and_its_demo_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

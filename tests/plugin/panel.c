/* The panel in the model engine, driven by the input that an engine would give. */
#include "plugin/play.h"

const char play_program[] = "panel";

/* Where the controls are in a window of 1024x640. */
#define MODELS 150, 40
#define FIRST_TEXTURE 100, 92
#define LIST_BOTTOM 100, 151
#define FIND_SETTING 150, 198
#define FIRST_SETTING_Y 250
#define SECOND_GROUP 100, 250
#define SECOND_GROUPS_SLIDER 250, 276
#define UNDO 28, 66
#define PREVIEW_CORNER 340, 70
#define PREVIEW_MIDDLE 576, 172
#define PROMPT_SAVE 415, 345
#define PROMPT_DISCARD 512, 345
#define PROMPT_CANCEL 609, 345

#define STATE() play_type("r_mat_state")

static scene_entity weapon;

/* Beside the picture, which so shows the weapon alone. */
static void give_window(engine_call call)
{
    if (call == CALL_REDRAW)
        engine.gl.Viewport(PLAY_SIDE, 0, 1024, 640);
}

/* ImGui lays a new window out in one frame, and shows it in the next. */
static void run_frames(void)
{
    for (int i = 0; i < 3; i++) {
        engine.gl.Viewport(0, 0, PLAY_SIDE, PLAY_SIDE);
        SHOW(weapon);
    }
}

static void point_at(int x, int y)
{
    play.pointer_x = x;
    play.pointer_y = y;
    run_frames();
}

static void set_button(bool down)
{
    assert_true(plugin_take_buttons(play.plugin, down));
    run_frames();
}

/* Both halves come between two frames. */
static void click_at(int x, int y)
{
    point_at(x, y);
    plugin_take_buttons(play.plugin, 1);
    set_button(false);
}

static void type(const char *keys)
{
    for (; *keys; keys++) {
        assert_true(plugin_take_key(play.plugin, true, *keys, NULL));
        assert_false(plugin_take_key(play.plugin, false, *keys, NULL));
    }
    run_frames();
}

#define ESCAPE "\033"
#define ENTER "\r"

static void write_model(const char *path, const char *meshes)
{
    sample_files model = game_write(path, meshes, false);
    test_write_file(play.folder, path, model.files[0].data, model.files[0].size);
    sample_files_free(&model);
}

static uint8_t green_in_hand(void)
{
    run_frames();
    return play_look().rgba[50][50][1];
}

#define PANEL_TEST(name)                                                                           \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        play_open((play_options){0});                                                              \
        weapon = game_numbered(game_entity("o"), 1);                                               \
        write_model("models/0.mdl", "o");                                                          \
        play.is_own_game = true;                                                                   \
        play.view_model = weapon.base;                                                             \
        play.on_call = give_window;                                                                \
        name##_body();                                                                             \
        play_close();                                                                              \
    }                                                                                              \
    static void name##_body(void)

static void open_panel(void)
{
    assert_string_equal(play_type("r_mat_panel"), "");
    run_frames();
    assert_true(plugin_holds_input(play.plugin));
}

static void open_with_unsaved_change(void)
{
    play_type("r_mat_edit begin models/0.mdl opaque");
    play_type("r_mat_edit program studio");
    play_type("r_mat_edit set uBaseTint 1 0 0 1");
    open_panel();
}

static void turn_to_front(void)
{
    point_at(PREVIEW_MIDDLE);
    set_button(true);
    point_at(576 + 275, 172);
    point_at(576 + 250, 172);
    set_button(false);
}

PANEL_TEST(a_click_in_the_preview_selects_a_texture_and_a_drag_turns_the_camera)
{
    open_panel();
    assert_contains(STATE(), "model=models/0.mdl");
    click_at(PREVIEW_CORNER);
    turn_to_front();
    assert_contains(play_type("r_preview_state"), "yaw=190 ");
    assert_null(strstr(STATE(), "selected="));
    click_at(PREVIEW_MIDDLE);
    assert_contains(STATE(), "selected=opaque program=studio_legacy from=built-in\n");
    assert_contains(play_read("materials_state.txt", NULL), "selected=opaque");
}

PANEL_TEST(the_list_scrolls_to_a_texture_that_was_clicked_in_the_preview)
{
    play.view_model = game_entity("t").base;
    write_model("models/1.mdl", "t");
    open_panel();
    turn_to_front();
    click_at(LIST_BOTTOM);
    assert_contains(STATE(), "selected=additive");
    click_at(PREVIEW_MIDDLE);
    assert_contains(STATE(), "selected=DM_Base.bmp");
    click_at(LIST_BOTTOM);
    assert_contains(STATE(), "selected=DM_Base.bmp");
}

PANEL_TEST(a_programs_own_settings_come_before_the_effects)
{
    play_type("r_mat_edit begin models/0.mdl opaque");
    play_type("r_mat_edit program cel");
    open_panel();
    click_at(SECOND_GROUP);
    click_at(SECOND_GROUPS_SLIDER);
    play_type("r_mat_edit save");
    assert_contains(play_read("models/0.mat", NULL), "uBands");
}

static void drag_green_away(void)
{
    point_at(165, FIRST_SETTING_Y);
    set_button(true);
    for (int x = 100; x >= -200; x -= 100)
        point_at(x, FIRST_SETTING_Y);
    assert_int_equal(green_in_hand(), 0);
}

PANEL_TEST(a_drag_shows_on_the_weapon_at_once_is_one_step_and_escape_takes_it_back)
{
    play_write("models/0.mat",
               "{\"version\": 1, \"materials\": {\"opaque\": {\"program\": \"studio\"}}}");
    play_type("r_mat_reload");
    const uint8_t green = green_in_hand();
    assert_true(green > 0);
    open_panel();
    click_at(FIRST_TEXTURE);
    click_at(FIND_SETTING);
    type("basetint" ENTER);
    drag_green_away();
    type(ESCAPE);
    set_button(false);
    assert_int_equal(green_in_hand(), green);
    assert_contains(STATE(), "unsaved=no undo=no");

    click_at(PREVIEW_CORNER); /* or the next press would be a double click */
    drag_green_away();
    set_button(false);
    assert_contains(STATE(), "unsaved=yes");
    click_at(UNDO);
    assert_int_equal(green_in_hand(), green);
    assert_contains(STATE(), "unsaved=no undo=no redo=yes");
}

PANEL_TEST(closing_with_unsaved_changes_asks_first)
{
    open_with_unsaved_change();
    type(ESCAPE);
    click_at(PROMPT_CANCEL);
    assert_contains(STATE(), "panel=open");
    play_type("r_mat_panel");
    click_at(PROMPT_DISCARD);
    assert_false(plugin_holds_input(play.plugin));
    assert_true(green_in_hand() > 0);
    assert_null(play_read("models/0.mat", NULL));

    open_with_unsaved_change();
    type(ESCAPE);
    click_at(PROMPT_SAVE);
    assert_false(plugin_holds_input(play.plugin));
    assert_int_equal(green_in_hand(), 0);
    assert_contains(play_read("models/0.mat", NULL), "uBaseTint");
}

PANEL_TEST(a_save_that_fails_keeps_the_panel_and_the_changes)
{
    open_with_unsaved_change();
    play_write("models/0.mat", "{");
    type(ESCAPE);
    click_at(PROMPT_SAVE);
    assert_contains(STATE(), "panel=open");
    assert_contains(play.console, "unsaved=yes");
}

PANEL_TEST(a_model_is_found_by_a_part_of_its_name_and_a_failure_keeps_the_open_one)
{
    write_model("models/w_%s%n###rifle.mdl", "o");
    open_with_unsaved_change();
    click_at(MODELS);
    type("rifle" ENTER);
    assert_contains(STATE(), "model=models/0.mdl");
    click_at(PROMPT_DISCARD);
    assert_contains(STATE(), "model=models/w_%s%n###rifle.mdl");
    click_at(MODELS);
    type("none.mdl" ENTER);
    assert_contains(STATE(), "rifle.mdl");
    assert_contains(play_type("r_mat_scene_state"), "last load error: none.mdl: no such file");
}

PANEL_TEST(a_guest_closes_the_panel_and_the_unsaved_changes_wait)
{
    open_with_unsaved_change();
    play.players = "pp";
    assert_true(green_in_hand() > 0);
    assert_contains(play.console, "keeps your unsaved changes");
    assert_contains(play_type("r_mat_panel"), "only while disconnected");
    assert_false(plugin_holds_input(play.plugin));
    play.players = "p";
    open_panel();
    assert_int_equal(green_in_hand(), 0);

    play_restart_video();
    run_frames();
    assert_false(plugin_holds_input(play.plugin));
    open_panel();
    play_disconnect();
    play_idle_frame();
    assert_contains(play_type("r_mat_panel"), "needs a map");
    assert_contains(STATE(), "unsaved=yes");
}

PANEL_TEST(the_view_and_the_input_are_held_only_while_it_is_open)
{
    play.view_model.model = NULL;
    for (int open = 0; open < 2; open++) {
        play.view_angles.y = 10;
        if (open)
            open_panel();
        play.view_angles.y = 20;
        run_frames();
        assert_true(play.view_angles.y == (open ? 10 : 20));
        assert_int_equal(plugin_take_key(play.plugin, true, 'w', "+forward"), open);
        assert_int_equal(plugin_take_buttons(play.plugin, 0), open);
        assert_false(plugin_take_key(play.plugin, true, '`', "toggleconsole"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_in_the_preview_selects_a_texture_and_a_drag_turns_the_camera),
        cmocka_unit_test(the_list_scrolls_to_a_texture_that_was_clicked_in_the_preview),
        cmocka_unit_test(a_programs_own_settings_come_before_the_effects),
        cmocka_unit_test(a_drag_shows_on_the_weapon_at_once_is_one_step_and_escape_takes_it_back),
        cmocka_unit_test(closing_with_unsaved_changes_asks_first),
        cmocka_unit_test(a_save_that_fails_keeps_the_panel_and_the_changes),
        cmocka_unit_test(a_model_is_found_by_a_part_of_its_name_and_a_failure_keeps_the_open_one),
        cmocka_unit_test(a_guest_closes_the_panel_and_the_unsaved_changes_wait),
        cmocka_unit_test(the_view_and_the_input_are_held_only_while_it_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

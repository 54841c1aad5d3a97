/* marrow-editor, driven through its real window. The model is a sign of two halves, a red and a
 * green, so each check is a count of the pixels of one colour. */
#include "desktop.h"

#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DOCUMENT "game/mod/models/w_sign.mat"
#define PRESET "game/mod/materials/skins.mat:blue"
#define CLEAN "w_sign.mdl – Marrow"
#define UNSAVED "• " CLEAN
/* Where the pointer raises no tooltip. */
#define AWAY "mousemove 400 20 "

static const mrw_rectangle notice = {250, 100, 440, 40}, picture = {240, 170, 420, 430};
static const mrw_rectangle panel = {730, 110, 350, 580}, timeline = {206, 648, 537, 46};

/* From the middle of the button "Stock". */
enum {
    TO_WEAPON_FINISH = 240,
    DOWN_TO_FIRST_SETTING = 141,
    TO_SLIDER = 85,
    DOWN_PAST_TWO_SETTINGS = 198
};
static pixel_match stock_button;

static bool is_red(mrw_rgb color)
{
    return color.r > 90 && color.g < 12 && color.b < 12;
}

static bool is_green(mrw_rgb color)
{
    return color.g > 90 && color.r < 12 && color.b < 12;
}

static bool is_blue(mrw_rgb color)
{
    return color.b > 90 && color.r < 12 && color.g < 12;
}

static bool is_white(mrw_rgb color)
{
    return color.r > 120 && color.r == color.g && color.g == color.b;
}

static bool is_plain(mrw_rgb color)
{
    return color.r > 70 && color.r == color.g && color.g == color.b;
}

#define DEFINE_COLOR(name, red, green, blue)                                                       \
    static bool name(mrw_rgb color)                                                                \
    {                                                                                              \
        return color.r == (red) && color.g == (green) && color.b == (blue);                        \
    }
DEFINE_COLOR(is_border, 255, 199, 31)
DEFINE_COLOR(is_obstacle, 61, 66, 74)
DEFINE_COLOR(is_chosen, 0x1b, 0x62, 0xb8)
DEFINE_COLOR(is_failure, 0x8c, 0x2b, 0x2b)
DEFINE_COLOR(is_sound, 102, 217, 255)
DEFINE_COLOR(is_flash, 255, 153, 51)
DEFINE_COLOR(is_playhead, 255, 255, 255)
DEFINE_COLOR(is_bounds, 255, 240, 0)
DEFINE_COLOR(is_popover_edge, 0, 0, 0)

static int count(bool (*matches)(mrw_rgb))
{
    return find_pixels(matches, picture).count;
}

static bool shows_failure(void)
{
    return find_pixels(is_failure, notice).count > 2000;
}

static bool shows_sign(void)
{
    return count(is_red) > 10000 && count(is_green) > 10000;
}

#define CORNER(y, z)                                                                               \
    {                                                                                              \
        .position = {0, y, z}, .normal = {1, 0, 0}, .s = (y)*4, .t = (z)*4                         \
    }
#define HALF(y)                                                                                    \
    CORNER(y, 0), CORNER(y, 16), CORNER((y) + 16, 16), CORNER(y, 0), CORNER((y) + 16, 16),         \
        CORNER((y) + 16, 0)

static sample_model describe_sign(const char *name)
{
    static const sample_corner left[] = {HALF(-16)}, right[] = {HALF(0)};
    static const sample_mesh meshes[] = {{left, 2, 0}, {right, 2, 1}};
    static const sample_submodel submodel = {"board", meshes, 2};
    static const sample_body_part part = {"body", &submodel, 1};
    static const sample_key keys[] = {{{0, 0, 0}}, {{0, 0, 8}}, {{0, 0, 8}}, {{0, 0, 8}}};
    static const mrw_mdl_event events[] = {{1, 5004, 0, "creak\xFF\x1B.wav"}, {2, 5001, 0, "21"}};
    static const sample_sequence rise = {.label = "rise",
                                         .fps = 4,
                                         .frame_count = 4,
                                         .keys = keys,
                                         .events = events,
                                         .event_count = 2};
    static const mrw_rgb red = {255, 0, 0}, green = {0, 255, 0};
    static const sample_texture textures[] = {{"red.bmp", 0, 64, 64, NULL, &red, 1},
                                              {"green.bmp", 0, 64, 64, NULL, &green, 1}};
    return (sample_model){.name = name,
                          .sequences = &rise,
                          .sequence_count = 1,
                          .body_parts = &part,
                          .body_part_count = 1,
                          .textures = textures,
                          .texture_count = 2};
}

static void save_sign(const char *name)
{
    sample_model model = describe_sign(name);
    save_model("game/mod/models", sample_write(&model));
}

static void choose_model(const char *filter)
{
    input("key ctrl+f type %s", filter);
    input("key Return");
}

static void point_at_green(void)
{
    pixel_match green = find_pixels(is_green, picture);
    input("mousemove %d %d", green.x, green.y);
    AWAIT(count(is_border) > 500);
}

static bool shows_many_settings(void)
{
    int top = stock_button.y + DOWN_PAST_TWO_SETTINGS;
    return find_pixels(is_white, (mrw_rectangle){panel.x, top, panel.width, 200}).count > 0;
}

static void give_green_a_finish(void)
{
    AWAIT(shows_sign() && (stock_button = find_pixels(is_chosen, panel)).count > 1500);
    point_at_green();
    input("click 1 mousemove %d %d click 1", stock_button.x + TO_WEAPON_FINISH, stock_button.y);
    AWAIT(title_is(UNSAVED) && shows_many_settings());
}

/* Leaves the pointer at the start of its control. */
static void find_setting(const char *group, const char *label)
{
    input(AWAY "key ctrl+k BackSpace");
    AWAIT(shows_many_settings());
    input("type %s", group);
    input("key space type %s", label);
    AWAIT(!shows_many_settings());
    input("mousemove %d %d", stock_button.x + TO_SLIDER, stock_button.y + DOWN_TO_FIRST_SETTING);
}

static bool shows_picker(void)
{
    return find_pixels(is_popover_edge, panel).count > 500;
}

static void pick_by_typing(const char *group, const char *label, const char *text)
{
    find_setting(group, label);
    input("click 1");
    AWAIT(shows_picker());
    input(AWAY "key ctrl+a type %s", text);
    input("key Return");
}

static void quit(void)
{
    input("key ctrl+q");
    await_editor_exit();
}

static void require_saved_wear(double least, double most)
{
    assert_int_equal(MARROW("check", DOCUMENT).status, 0);
    cJSON *document = read_json(DOCUMENT);
    assert_int_equal(cJSON_GetArraySize(member(document, "materials")), 1);
    const cJSON *material = member(member(document, "materials"), "green.bmp");
    assert_string_equal(text_member(material, "program"), "weapon_finish");
    double wear = number_member(member(material, "params"), "uWear");
    REQUIRE(wear >= least && wear <= most);
    cJSON_Delete(document);
}

TEST(wear_that_is_dragged_shows_at_once_and_is_there_after_a_save)
{
    start_editor("--game", "game/mod");
    choose_model("SIGN");
    give_green_a_finish();
    int red = count(is_red), green = count(is_green);

    pick_by_typing("wear", "map", "blotches");
    AWAIT(!shows_picker());
    find_setting("wear", "amount");
    assert_int_equal(count(is_white), 0);

    input("mousedown 1 mousemove_relative 30 0");
    AWAIT(count(is_white) > 0);
    input("mousemove_relative 40 0 mouseup 1");
    AWAIT(count(is_white) > green / 4);
    input("key ctrl+z");
    AWAIT(count(is_white) == 0 && count(is_green) == green);
    input("key ctrl+shift+z ctrl+s");
    AWAIT(title_is(CLEAN) && count(is_white) > green / 4 && count(is_red) == red);
    require_saved_wear(0.4, 0.65);
    int worn = count(is_white);

    pick_by_typing("underlay", "tint", "#0000ff");
    AWAIT(count(is_blue) > green / 4 && title_is(UNSAVED));
    input("key Escape");
    AWAIT(count(is_white) == worn && title_is(CLEAN) && !shows_picker());
    quit();

    start_editor("game/mod/models/w_sign.mdl");
    AWAIT(title_is(CLEAN) && count(is_white) == worn && count(is_red) == red);
    quit();
}

static bool is_asking(void)
{
    return count(is_green) == 0 && count(is_red) == 0;
}

TEST(unsaved_work_is_lost_only_when_the_user_says_so)
{
    start_editor("game/mod/models/w_sign.mdl");
    give_green_a_finish();
    input("key ctrl+q");
    AWAIT(is_asking());
    input("key Escape");
    AWAIT(shows_sign() && title_is(UNSAVED));

    find_setting("wear", "amount");
    input("mousemove_relative 180 0 click --repeat 3 --delay 10 1 type 0,1");
    input("key Return");
    AWAIT(shows_failure());
    input("key ctrl+a type 0.1");
    input("key ctrl+s");
    AWAIT(title_is(CLEAN) && !shows_failure());
    require_saved_wear(0.1, 0.1);

    /* Somebody else breaks the document, so that it cannot be merged. */
    input("key ctrl+z");
    AWAIT(title_is(UNSAVED));
    save_text(DOCUMENT, "{\"version\": 1, ");
    input("key ctrl+q");
    AWAIT(is_asking());
    input("key Return");
    AWAIT(shows_sign() && shows_failure() && title_is(UNSAVED));

    choose_model("other");
    AWAIT(is_asking());
    input("key alt+d");
    AWAIT(title_is("other.mdl – Marrow"));
    quit();
    char *text = read_text(DOCUMENT);
    assert_string_equal(text, "{\"version\": 1, ");
    free(text);
}

static void save_image(mrw_rgb color)
{
    REQUIRE(stbi_write_png("game/mod/materials/paint.png", 1, 1, 3, &color, 0));
}

static void try_the_view(void)
{
    input("key c");
    AWAIT(count(is_green) > 2000 &&
          find_pixels(is_green, picture).x < find_pixels(is_blue, picture).x);
    input("key c o");
    AWAIT(count(is_green) == 0 && count(is_obstacle) > 50000 && count(is_red) < 3000);
    input("key o");
    AWAIT(count(is_obstacle) < 500);

    const pixel_match start = find_pixels(is_blue, picture);
    input("mousemove 300 600 click --repeat 3 --delay 10 5");
    AWAIT(count(is_blue) < start.count * 6 / 10);
    input("mousedown 3 mousemove_relative 0 -80 mouseup 3");
    AWAIT(find_pixels(is_blue, picture).y < start.y - 40);
    input("key f");
    AWAIT(abs(count(is_blue) - start.count) < 50);
    input("key space");
    AWAIT(find_pixels(is_blue, picture).y < start.y - 40);
    input("key space mousedown 1 mousemove_relative 390 0 mouseup 1");
    AWAIT(count(is_blue) == 0 && count(is_red) == 0);
}

TEST(it_follows_the_disk_survives_bad_files_and_shows_the_model_every_way)
{
    save_text(DOCUMENT,
              "{\"version\": 1, \"materials\": {\"green.bmp\": {\"program\": \"studio\", "
              "\"params\": {\"uBaseTexture\": {\"texture\": \"materials/paint.png\"}}}}}");
    save_text("game/mod/materials/keep.txt", "");
    start_editor("--game", "game/mod", "models/w_sign.mdl");
    AWAIT(shows_sign() && shows_failure());
    save_image((mrw_rgb){255, 255, 255});
    AWAIT(count(is_white) > 10000 && !shows_failure());
    save_image((mrw_rgb){0, 0, 255});
    AWAIT(count(is_blue) > 10000);

    choose_model("broken");
    AWAIT(shows_failure());
    REQUIRE(title_is(CLEAN) && count(is_blue) > 10000);
    input("key F5");
    AWAIT(!shows_failure() && count(is_blue) > 10000);
    input("mousemove 300 600 click 1");
    try_the_view();
    quit();
}

static bool is_wire(mrw_rgb color)
{
    return color.g > 150 && color.b > 70 && color.g > color.r + 80 && color.g > color.b + 50;
}

/* The middle of a marker's dot, without its text. */
static int marker_of(bool (*matches)(mrw_rgb))
{
    int x = timeline.x;
    while (x < timeline.x + timeline.width &&
           find_pixels(matches, (mrw_rectangle){x, timeline.y, 1, timeline.height}).count < 15)
        x++;
    return x;
}

static bool playhead_is_at(int x)
{
    return abs(find_pixels(is_playhead, timeline).x - x) <= 1;
}

TEST(the_timeline_marks_events_and_is_scrubbed_and_keys_show_parts)
{
    start_editor("game/mod/models/w_sign.mdl");
    AWAIT(shows_sign() && find_pixels(is_flash, timeline).count > 40);
    const int start = find_pixels(is_playhead, timeline).x, low = find_pixels(is_red, picture).y;
    const int sound = marker_of(is_sound), flash = marker_of(is_flash);
    REQUIRE(sound > start + 100 && abs(flash - sound - (sound - start)) <= 2);

    input("mousemove %d 680 mousedown 1 mousemove %d 680 mouseup 1", start + 40, flash - 4);
    AWAIT(playhead_is_at(flash) && find_pixels(is_red, picture).y < low - 40);
    input(AWAY "key Left");
    AWAIT(playhead_is_at(sound));
    input("key Home");
    AWAIT(playhead_is_at(start) && find_pixels(is_red, picture).y == low);

    REQUIRE(count(is_wire) == 0 && count(is_bounds) == 0);
    input("key 5");
    AWAIT(count(is_wire) > 500);
    input("key 5 6");
    AWAIT(count(is_bounds) > 100);
    input("key 6 space");
    AWAIT(count(is_bounds) + count(is_wire) == 0 && find_pixels(is_playhead, timeline).x > sound);
    quit();
}

TEST(the_pose_has_a_slider_for_each_blend_and_controller)
{
    sample_model model = describe_sign("posed.mdl");
    model.sequences =
        &(sample_sequence){.blend_count = 2, .keys = (sample_key[]){{{0, 0, -4}}, {{0, 0, 4}}}};
    model.controllers = &(mrw_mdl_controller){0, MRW_MDL_MOVE_X << 1, -6, 6, 0, 1};
    model.controller_count = 1;
    save_model("posed/models", sample_write(&model));
    start_editor("posed/models/posed.mdl");
    AWAIT(shows_sign());
    /* The sliders open over the picture's lower right. */
    const mrw_rectangle above = {picture.x, 100, picture.width, 380};
    const pixel_match rest = find_pixels(is_red, above);
    input("mousemove 550 627 click 1");
    AWAIT(find_pixels(is_popover_edge, (mrw_rectangle){500, 490, 400, 130}).count > 100);
    input("mousemove 820 523 click 1");
    AWAIT(count(is_red) > 1000 && find_pixels(is_red, above).y < rest.y - 20);
    input("mousemove 820 563 click 1");
    AWAIT(find_pixels(is_red, above).x > rest.x + 30);
    input("key Escape");
    quit();
}

TEST(a_view_model_opens_in_the_first_person_and_changes_hands)
{
    sample_model model = describe_sign("v_sign.mdl");
    model.bones = &(sample_bone){"sign", -1, {60, -24, -7}, {0, 0, 3.14159265f}};
    model.bone_count = 1;
    save_model("held/models", sample_write(&model));
    start_editor("held/models/v_sign.mdl");
    AWAIT(count(is_red) > 1000 && count(is_green) > 1000);
    /* At 90 degrees, 60 units are half of the picture's width. Each half of the sign has 16. */
    const pixel_match red = find_pixels(is_red, picture), green = find_pixels(is_green, picture);
    const int middle = timeline.x + timeline.width / 2, half = 16 * timeline.width / 120;
    REQUIRE(abs(red.x - middle - half) < 4 && abs(green.x - red.x - half) < 4);
    REQUIRE(screen_pixel(middle, 110).b < 60 && screen_pixel(middle, 170).b > 100); /* 4:3 */
    input("key m");
    AWAIT(count(is_red) > 1000 && abs(find_pixels(is_red, picture).x + red.x - 2 * middle) < 8);
    quit();
}

static bool shows_preset_menu(void)
{
    return find_pixels(is_popover_edge, (mrw_rectangle){0, 50, 230, 200}).count > 100;
}

TEST(a_preset_is_made_saved_and_opened_again)
{
    start_editor("game/mod/models/w_sign.mdl");
    AWAIT(shows_sign() && (stock_button = find_pixels(is_chosen, panel)).count > 1500);
    point_at_green();
    input("click 1 " AWAY "key ctrl+p");
    AWAIT(shows_preset_menu());
    input("type blue");
    input("key Return");
    AWAIT(title_is(UNSAVED) && shows_many_settings());
    input("key ctrl+s");
    AWAIT(title_is(CLEAN));
    assert_succeeds(MARROW("edit", "game/mod/models/w_sign.mdl", "--preset", PRESET, "--set",
                           "uBaseTint=0,0,0,1"));
    AWAIT(count(is_green) == 0 && count(is_red) > 10000 && title_is(CLEAN));
    quit();
    assert_false(file_exists(DOCUMENT));

    start_editor("game/mod/models/w_sign.mdl", "--preset", PRESET);
    AWAIT(count(is_green) == 0 && count(is_red) > 10000);
    input("key ctrl+p");
    AWAIT(shows_preset_menu());
    input("key Tab Return");
    AWAIT(shows_sign());
    quit();
}

TEST(bad_usage_and_a_missing_display_are_explained)
{
    assert_contains(
        assert_succeeds(run_program((const char *[]){EDITOR_PATH, "--help", NULL})).output,
        "Example: marrow-editor");
    assert_exits(run_program((const char *[]){EDITOR_PATH, "--gmae", NULL}), 2, "--gmae");
    assert_exits(run_program((const char *[]){EDITOR_PATH, "a", "b", NULL}), 2, "give one model");
    assert_exits(run_program((const char *[]){"/usr/bin/env", "-u", "DISPLAY", EDITOR_PATH, NULL}),
                 1, "no display");
}

static int tidy_up(void **state)
{
    (void)state;
    kill_editor();
    unlink(DOCUMENT);
    input(AWAY "mouseup 1");
    return 0;
}

TEST(a_model_that_lacks_its_companions_is_shown_plain_with_a_warning)
{
    sample_model model = describe_sign("lonely.mdl");
    model.texture_companion = true;
    model.sequences = &(sample_sequence){.label = "far", .group = 1};
    save_model("lonely/models", sample_write(&model));
    REQUIRE(remove("lonely/models/lonelyT.mdl") == 0 && remove("lonely/models/lonely01.mdl") == 0);
    start_editor("lonely/models/lonely.mdl");
    AWAIT(count(is_plain) > 20000 && shows_failure());
    pixel_match sign = find_pixels(is_plain, picture);
    input("mousemove %d %d", sign.x, sign.y);
    AWAIT(count(is_border) > 500);
    input("click 1 key ctrl+s key ctrl+q");
    await_editor_exit();
    assert_false(file_exists("lonely/models/lonely.mat"));
}

static int count_sequence_letters(void)
{
    return find_pixels(is_white, (mrw_rectangle){timeline.x + 50, 615, 120, 24}).count;
}

TEST(the_sequence_that_is_named_is_the_one_that_is_shown)
{
    sample_model model = describe_sign("stray.mdl");
    model.sequences = (sample_sequence[]){
        {.label = "far", .group = 1}, model.sequences[0], {.label = "standing still"}};
    model.sequence_count = 3;
    save_model("stray/models", sample_write(&model));
    REQUIRE(remove("stray/models/stray01.mdl") == 0);
    start_editor("stray/models/stray.mdl");
    /* Only the first that can be played has events. */
    AWAIT(find_pixels(is_flash, timeline).count > 40);
    const int rise = count_sequence_letters();

    input("mousemove %d 627 click 1", timeline.x + 70);
    AWAIT(find_pixels(is_popover_edge, (mrw_rectangle){timeline.x, 480, 200, 130}).count > 100);
    input(AWAY "key End Return");
    AWAIT(find_pixels(is_flash, timeline).count == 0 && count_sequence_letters() > rise * 3 / 2);
    input("key ctrl+p");
    AWAIT(shows_preset_menu());
    input("type new");
    input("key Return");
    AWAIT(title_is("• stray.mdl – Marrow") && !shows_preset_menu() && shows_many_settings());
    REQUIRE(count_sequence_letters() > rise * 3 / 2);
    input("key ctrl+s");
    AWAIT(title_is("stray.mdl – Marrow"));
    quit();
}

int main(void)
{
    enter_scratch_folder("editor_window");
    save_sign("w_sign.mdl");
    save_sign("other.mdl");
    save_text("game/mod/models/broken.mdl", "IDST");
    desktop_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(wear_that_is_dragged_shows_at_once_and_is_there_after_a_save,
                                  tidy_up),
        cmocka_unit_test_teardown(unsaved_work_is_lost_only_when_the_user_says_so, tidy_up),
        cmocka_unit_test_teardown(
            it_follows_the_disk_survives_bad_files_and_shows_the_model_every_way, tidy_up),
        cmocka_unit_test_teardown(a_model_that_lacks_its_companions_is_shown_plain_with_a_warning,
                                  tidy_up),
        cmocka_unit_test_teardown(a_preset_is_made_saved_and_opened_again, tidy_up),
        cmocka_unit_test_teardown(the_timeline_marks_events_and_is_scrubbed_and_keys_show_parts,
                                  tidy_up),
        cmocka_unit_test_teardown(a_view_model_opens_in_the_first_person_and_changes_hands,
                                  tidy_up),
        cmocka_unit_test_teardown(the_pose_has_a_slider_for_each_blend_and_controller, tidy_up),
        cmocka_unit_test_teardown(the_sequence_that_is_named_is_the_one_that_is_shown, tidy_up),
        cmocka_unit_test(bad_usage_and_a_missing_display_are_explained),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    desktop_close();
    return failures;
}

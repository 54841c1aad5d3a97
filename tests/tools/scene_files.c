/* Scene files as people and other programs write them, and the keys that only Marrow has. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The flag fills the middle 32 by 32 pixels. Single quotes are saved as double ones. */
static const char plain[] =
    "{'version': 1, 'size': [64, 64], 'background': [0, 0, 80],\n"
    " 'camera': {'origin': [16, 0, 8], 'angles': [0, 180, 0], 'fov_y': 90, 'near': 1, 'far': 99},\n"
    " 'entities': [\n"
    "  {'model': 'models/flag.mdl', 'sequence': 0, 'render_mode': 'normal',\n"
    "   'lighting': {'ambient': 60, 'shade': 0, 'direction': [0, 0, -1]}}\n"
    " ]}\n";

static char text[1024];

static void save_scene(void)
{
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    test_write_file("scenes", "a.json", text, strlen(text));
}

/* Saves the plain scene with the first `old` replaced. */
static void edit(const char *old, const char *replacement)
{
    const char *place = strstr(plain, old);
    REQUIRE(place);
    snprintf(text, sizeof text, "%.*s%s%s", (int)(place - plain), plain, replacement,
             place + strlen(old));
    save_scene();
}

static outcome render(void)
{
    remove("a.png");
    return MARROW("render", "scenes/a.json", "-o", "a.png");
}

static survey render_edited(const char *old, const char *replacement)
{
    edit(old, replacement);
    assert_succeeds(render());
    return survey_picture("a.png");
}

static int render_plain(void **state)
{
    (void)state;
    sample_model flag = flag_model("flag.mdl");
    save_model("scenes/models", sample_write(&flag));
    render_edited("", "");
    return rename("a.png", "plain.png");
}

TEST(the_camera_size_and_background_are_the_files)
{
    survey picture = survey_picture("plain.png");
    assert_true(picture.width == 64 && picture.height == 64 && picture.corner[2] == 80);
    assert_true(picture.left == 16 && picture.top == 16 && picture.covered == 32 * 32);
}

TEST(options_override_the_size_and_background)
{
    edit("", "");
    assert_succeeds(MARROW("render", "scenes/a.json", "-o", "a.png", "--size", "64x32",
                           "--background", "none"));
    survey picture = survey_picture("a.png");
    assert_true(picture.left == 24 && picture.covered == 16 * 16 && picture.corner[3] == 0);
}

TEST(a_file_saved_on_windows_gives_the_same_picture)
{
    char *end = stpcpy(text, "\xEF\xBB\xBF");
    for (const char *letter = plain; *letter; letter++)
        end += sprintf(end, *letter == '\n' ? "\r%c" : "%c", *letter);
    save_scene();
    assert_succeeds(render());
    assert_true(same_picture("a.png", "plain.png"));
}

TEST(letter_case_makes_no_difference)
{
    for (size_t i = 0; i < sizeof plain; i++)
        text[i] = (char)toupper(plain[i]);
    save_scene();
    REQUIRE(rename("scenes/a.json", "scenes/A.JSON") == 0);
    assert_succeeds(MARROW("render", "scenes/A.JSON", "-o", "upper.png"));
    assert_true(same_picture("upper.png", "plain.png"));
}

TEST(other_spellings_of_a_value_give_the_same_picture)
{
    static const char *const cases[][2] = {
        {"models/", "models\\\\"},
        {"[64, 64]", "[64.0, 6.4e1]"},
        {"[64, 64]", "[064, 64.]"},
        {"'sequence': 0", "'sequence': 'hang', 'follow': null, 'previous': null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        render_edited(cases[i][0], cases[i][1]);
        assert_true(same_picture("a.png", "plain.png"));
    }
}

TEST(an_unknown_key_is_a_warning)
{
    edit("'sequence'", "'sequense'");
    assert_exits(render(), 0,
                 "scenes/a.json:4: entities[0].sequense: this key is unknown, and ignored; did you "
                 "mean sequence?");
    assert_true(same_picture("a.png", "plain.png"));
}

TEST(bytes_that_strict_json_forbids_are_read)
{
    edit(" ]}\n", " ], 'by': 'Zo\xEB\tC:\\users', 'by': 0}\x1A");
    assert_exits(render(), 0, "by: this key is unknown");
    assert_true(same_picture("a.png", "plain.png"));
}

TEST(a_fault_names_the_file_and_the_place)
{
    static const char *const cases[][3] = {
        {"'far': 99}", "'far': 99,}", ":2: JSON allows no trailing comma before a closing bracket"},
        {" 'entities'", "// cast\n 'entities'", ":3: JSON has no comments"},
        {"'shade': 0", "'shade': NaN", ":5: found 'NaN' where a value"},
        {" ]}\n", " ]", ":6: the file ends where a comma or } should be"},
        {plain, "[1]", ":1: found an array of 1; it must be an object"},
        {"'version': 1", "'version': 2", ": it has version 2"},
        {"'fov_y': 90, ", "", ":2: camera: the key \"fov_y\" is missing"},
        {"90", "null", ":2: camera.fov_y: found null; it must be a number"},
        {"90", "'90'", ":2: camera.fov_y: found \"90\"; it must be a number"},
        {"99", "1", ":2: camera.far: it must be greater than near"},
        {"[64, 64]", "[64, 8193]",
         ":1: size[1]: found 8193; it must be a whole number from 1 to 8192"},
        {"[0, 0, 80]", "[0, 0, 0.5]", ":1: background[2]: found 0.5"},
        {"[0, 0, -1]", "[0, -1]",
         ":5: entities[0].lighting.direction: found an array of 2; it must be an array of 3 "
         "numbers"},
        {"'normal'", "'shiny'",
         ":4: entities[0].render_mode: found \"shiny\"; it must be \"normal\", \"color\""},
        {"'sequence': 0", "'skin': 0, 'Skin': 1",
         ":4: entities[0].Skin: duplicate key, also on line 4"},
        {"'sequence'", "'follow'",
         ":4: entities[0].follow: it must be the number of an earlier entity"},
        {"'version'", "'fog': {'mode': 'exp', 'color': [0, 0, 0]}, 'version'",
         ":1: fog: the key \"density\" is missing"},
        {"'sequence': 0", "'shadow': {}", ":4: entities[0].shadow: the key \"ground\" is missing"},
        {"flag.mdl", "absent.mdl", ": entities[0] cannot be drawn"},
        {"'sequence': 0", "'sequence': 'fall'", ": entities[0] cannot be drawn"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char message[256];
        snprintf(message, sizeof message, "scenes/a.json%s", cases[i][2]);
        edit(cases[i][0], cases[i][1]);
        assert_exits(render(), 1, message);
        assert_false(file_exists("a.png"));
    }
}

TEST(one_run_reports_several_faults)
{
    edit("'sequence': 0", "'body': -1, 'mouth': 256");
    assert_contains(assert_exits(render(), 1, "body: found -1").messages, "mouth: found 256");
}

TEST(a_file_that_is_absent_not_utf8_or_too_large_is_refused)
{
    assert_exits(MARROW("render", "absent.json", "--stats"), 1, "absent.json: No such file");
    test_write_file("scenes", "a.json", "\xFF\xFE{\0}\0", 6);
    assert_exits(render(), 1, "save it as UTF-8");
    REQUIRE(truncate("scenes/a.json", (16 << 20) + 1) == 0);
    assert_exits(render(), 1, "scenes/a.json: it is larger than the limit of 16 MiB");
}

TEST(a_scene_is_never_overwritten)
{
    edit("", "");
    assert_exits(MARROW("render", "scenes/a.json", "--bones", "scenes/a.json"), 1, "also an input");
}

TEST(scale_mirroring_and_a_cross_fade_move_the_model)
{
    assert_int_equal(render_edited("'sequence': 0", "'scale': 0.5").covered, 16 * 16);
    survey fading =
        render_edited("'sequence': 0", "'previous': {'sequence': 1, 'frame': 1, 'weight': 0.5}");
    assert_int_equal(fading.top, 8);

    edit("'sequence': 0", "'mirrored': true");
    assert_succeeds(MARROW("render", "scenes/a.json", "--bones", "bones.json"));
    cJSON *bones = read_json("bones.json");
    const cJSON *matrix = member(bones, "entities")->child->child;
    assert_float_equal(cJSON_GetArrayItem(matrix, 5)->valuedouble, -1, 0);
    cJSON_Delete(bones);
}

TEST(an_entity_light_brightens_and_a_black_light_colour_darkens)
{
    survey lit =
        render_edited("'entities'", "'entity_lights': [{'origin': [9, 0, 8], 'radius': 99, "
                                    "'color': [255, 255, 255]}], 'entities'");
    assert_true(lit.mean[0] > survey_picture("plain.png").mean[0] + 20);
    assert_true(render_edited("'shade'", "'color': [0, 0, 0], 'shade'").mean[0] < 1);
}

/* The second flag lies wholly within the first. */
TEST(a_follower_is_inside_the_outline_of_what_it_follows)
{
    const char *lined = "'materials': {'*': {'program': 'studio', 'params': "
                        "{'uOutlineMode': 1, 'uOutlineWidth': 3}}}, 'lighting'";
    char both[512];
    snprintf(both, sizeof both,
             "%s: {'ambient': 60, 'shade': 0, 'direction': [0, 0, -1]}},"
             "{'model': 'models/flag.mdl', 'follow': 0, 'body': 1, %s",
             lined, lined);
    survey outlined = render_edited("'lighting'", lined);
    assert_int_equal(outlined.right - outlined.left + 1, 32 + 2 * 3);
    assert_int_equal(rename("a.png", "alone.png"), 0);
    render_edited("'lighting'", both);
    assert_true(same_picture("a.png", "alone.png"));
}

/* It lies 15 units below the eye, and from 17.3 to 19.8 away: rows 56 to 59, each of 26 pixels or
 * more. */
TEST(a_shadow_darkens_the_floor_under_a_model)
{
    edit("'direction': [0, 0, -1]}", "'direction': [-0.02, 0, -1]}, 'shadow': {'ground': -8}");
    assert_succeeds(MARROW("render", "scenes/a.json", "-o", "a.png", "--shading", "xash3d"));
    const survey shadowed = survey_picture("a.png"), bare = survey_picture("plain.png");
    assert_int_equal(shadowed.top, bare.top);
    assert_int_equal(shadowed.bottom, 59);
    assert_in_range(shadowed.covered - bare.covered, 4 * 26, 4 * 30);
}

/* Flags one behind another: a half-transparent red one, a green one, and an opaque red one. */
static void render_layers(const char *order, const int listed[3], const char *output)
{
    static const char *const layers[] = {
        "'origin': [4, 0, 0], 'render_mode': 'texture', 'render_amount': 128",
        "'origin': [2, 0, 0], 'render_mode': 'texture', 'render_amount': 128, 'skin': 1",
        "'origin': [0, 0, 0]"};
    size_t used = (size_t)snprintf(text, sizeof text, "%.*s 'order': '%s', 'entities': [",
                                   (int)(strstr(plain, " 'entities'") - plain), plain, order);
    for (int i = 0; i < 3; i++)
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "{'model': 'models/flag.mdl', %s, 'lighting': {'ambient': 255, "
                                 "'shade': 0, 'direction': [0, 0, -1]}}%s",
                                 layers[listed[i]], i < 2 ? "," : "]}");
    save_scene();
    assert_succeeds(MARROW("render", "scenes/a.json", "-o", output));
}

TEST(the_engines_order_is_opaque_first_and_then_far_to_near)
{
    render_layers("listed", (int[]){2, 1, 0}, "right.png");
    render_layers("listed", (int[]){0, 1, 2}, "a.png");
    assert_false(same_picture("a.png", "right.png"));
    render_layers("engine", (int[]){0, 1, 2}, "a.png");
    assert_true(same_picture("a.png", "right.png"));
}

int main(void)
{
    enter_scratch_folder("tools-scene-files");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_size_and_background_are_the_files),
        cmocka_unit_test(options_override_the_size_and_background),
        cmocka_unit_test(a_file_saved_on_windows_gives_the_same_picture),
        cmocka_unit_test(letter_case_makes_no_difference),
        cmocka_unit_test(other_spellings_of_a_value_give_the_same_picture),
        cmocka_unit_test(an_unknown_key_is_a_warning),
        cmocka_unit_test(bytes_that_strict_json_forbids_are_read),
        cmocka_unit_test(a_fault_names_the_file_and_the_place),
        cmocka_unit_test(one_run_reports_several_faults),
        cmocka_unit_test(a_file_that_is_absent_not_utf8_or_too_large_is_refused),
        cmocka_unit_test(a_scene_is_never_overwritten),
        cmocka_unit_test(scale_mirroring_and_a_cross_fade_move_the_model),
        cmocka_unit_test(an_entity_light_brightens_and_a_black_light_colour_darkens),
        cmocka_unit_test(a_follower_is_inside_the_outline_of_what_it_follows),
        cmocka_unit_test(the_engines_order_is_opaque_first_and_then_far_to_near),
        cmocka_unit_test(a_shadow_darkens_the_floor_under_a_model),
    };
    return cmocka_run_group_tests(tests, render_plain, NULL);
}

/* `marrow render --first-person` and `--show`. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#define RENDER(model, ...) assert_succeeds(MARROW("render", model, "-o", "a.png", __VA_ARGS__))

/* The flag, turned to face the eye from 20 units, with its middle 10 to the right. */
static void save_view_model(const char *name, float distance)
{
    sample_model flag = flag_model(name);
    flag.bones = &(sample_bone){"pole", -1, {distance, -10, -11}, {0, 0, 3.14159265f}};
    flag.sequences += 1;
    flag.sequence_count = 1;
    save_model(".", sample_write(&flag));
}

static void assert_outline(int left, int top, int right, int bottom)
{
    survey picture = survey_picture("a.png");
    const int found[] = {picture.left, picture.top, picture.right + 1, picture.bottom + 1};
    assert_memory_equal(found, ((int[]){left, top, right, bottom}), sizeof found);
}

TEST(the_first_person_view_is_the_games)
{
    /* At 90 degrees across 160 pixels, a unit is 4 of them. The model stands a unit lower. */
    save_view_model("v_flag.mdl", 20);
    RENDER("v_flag.mdl", "--first-person", "--size", "160x120");
    assert_outline(88, 44, 152, 108);
    RENDER("v_flag.mdl", "--first-person", "--size", "160x120", "--mirrored");
    assert_outline(8, 44, 72, 108);
    RENDER("v_flag.mdl", "--first-person", "--size", "160x120", "--fov", "126.87");
    assert_outline(84, 52, 116, 84);
    RENDER("v_flag.mdl", "--first-person", "--size", "240x120");
    assert_outline(128, 44, 192, 108);
    RENDER("v_flag.mdl", "--first-person", "--size", "160x160");
    assert_outline(88, 64, 152, 128);
}

TEST(in_the_first_person_frames_play_the_default_sequence)
{
    save_view_model("v_flag.mdl", 20);
    RENDER("v_flag.mdl", "--first-person", "--frames", "3", "--size", "160x120");
    assert_int_equal(survey_picture("a_001.png").top, 44 - 8 * 4);
}

TEST(a_first_person_view_that_is_empty_or_makes_no_sense_is_explained)
{
    save_view_model("v_behind.mdl", -20);
    assert_exits(MARROW("render", "v_behind.mdl", "--first-person", "-o", "a.png"), 0,
                 "out of the player's sight");
    assert_exits(MARROW("render", "a.mdl", "--fov", "80", "--stats"), 2, "add --first-person");
    assert_exits(MARROW("render", "a.mdl", "--first-person", "--fov", "180", "--stats"), 2,
                 "from 1 to 179");
    assert_exits(MARROW("render", "a.mdl", "--first-person", "--view", "0,0", "--stats"), 2,
                 "one or the other");
}

TEST(each_shown_part_changes_the_picture_and_is_framed_with_the_model)
{
    sample_model flag = flag_model("flag.mdl");
    flag.bones =
        (sample_bone[]){{.name = "pole", .parent = -1}, {.name = "tip", .position = {0, 0, 30}}};
    flag.bone_count = 2;
    flag.sequence_count = 1;
    flag.attachments = &(sample_attachment){"foot", 0, {0, 0, -20}};
    flag.attachment_count = 1;
    flag.hitboxes = &(mrw_mdl_hitbox){0, 1, {-20, -20, 0}, {20, 20, 16}};
    flag.hitbox_count = 1;
    save_model(".", sample_write(&flag));
    assert_succeeds(MARROW("render", "flag.mdl", "-o", "plain.png"));
    const char *const parts[] = {"bones",     "hitboxes", "attachments", "normals",
                                 "wireframe", "bounds",   "ALL",         "bones, bounds"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        RENDER("flag.mdl", "--show", parts[i]);
        assert_true(is_framed(survey_picture("a.png")) && !same_picture("a.png", "plain.png"));
    }
    assert_succeeds(
        MARROW("render", "flag.mdl", "--show", "bounds ,", "--show", "bones", "-o", "twice.png"));
    assert_true(same_picture("a.png", "twice.png"));
    assert_exits(MARROW("render", "flag.mdl", "--show", "bones,skin", "--stats"), 2,
                 "--show has \"skin\"; it takes all, or any of bones, hitboxes");
}

int main(void)
{
    enter_scratch_folder("tools-viewing");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_person_view_is_the_games),
        cmocka_unit_test(in_the_first_person_frames_play_the_default_sequence),
        cmocka_unit_test(a_first_person_view_that_is_empty_or_makes_no_sense_is_explained),
        cmocka_unit_test(each_shown_part_changes_the_picture_and_is_framed_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

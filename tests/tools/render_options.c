/* What each option of `marrow render` does to a model's picture, bones and statistics. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <samples.h>

#include <stdio.h>

#define RENDER(model, output, ...)                                                                 \
    assert_succeeds(MARROW("render", model, "--size", "96x96", "-o", output, __VA_ARGS__))

static int save_models(void **state)
{
    (void)state;
    sample_model flag = flag_model("flag.mdl");
    save_model(".", sample_write(&flag));
    save_model("game/models", sample_write(&flag));
    save_model(".", sample_player(0));
    save_model(".", sample_weapon(0));
    RENDER("flag.mdl", "flag.png", NULL);
    RENDER("trooper.mdl", "trooper.png", NULL);
    return 0;
}

static double statistic(outcome run, const char *key)
{
    cJSON *stats = parse_json(run.output);
    double value = number_member(stats, key);
    cJSON_Delete(stats);
    return value;
}

static double flag_height(const char *sequence, const char *frame)
{
    assert_succeeds(MARROW("render", "flag.mdl", "--sequence", sequence, "--frame", frame,
                           "--bones", "b.json"));
    cJSON *bones = read_json("b.json");
    const cJSON *matrix = member(bones, "entities")->child->child;
    assert_int_equal(cJSON_GetArraySize(matrix), 12);
    double height = cJSON_GetArrayItem(matrix, 11)->valuedouble;
    cJSON_Delete(bones);
    return height;
}

TEST(by_default_a_model_is_framed_in_512_pixels_and_nothing_is_printed)
{
    assert_string_equal(assert_succeeds(MARROW("render", "trooper.mdl", "-o", "a.png")).output, "");
    survey picture = survey_picture("a.png");
    assert_true(picture.width == 512 && picture.height == 512 && picture.channels == 3);
    assert_true(is_framed(picture));
    assert_true(picture.bottom - picture.top > 400);
}

TEST(a_narrow_picture_still_holds_the_whole_model)
{
    RENDER("flag.mdl", "a.png", "--size", "60x200");
    survey picture = survey_picture("a.png");
    assert_true(picture.width == 60 && picture.height == 200 && is_framed(picture));
}

TEST(the_background_is_written_as_given)
{
    RENDER("flag.mdl", "a.png", "--background", "1,128,254");
    assert_memory_equal(survey_picture("a.png").corner, ((uint8_t[]){1, 128, 254, 255}), 4);
}

TEST(no_background_is_transparent_round_an_opaque_model)
{
    RENDER("flag.mdl", "a.png", "--background", "none");
    survey picture = survey_picture("a.png");
    assert_true(picture.channels == 4 && picture.corner[3] == 0 && picture.translucent == 0);
    assert_int_equal(picture.covered, survey_picture("flag.png").covered);
}

TEST(samples_soften_edges_without_darkening_them)
{
    RENDER("flag.mdl", "a.png", "--background", "none", "--samples", "4");
    survey picture = survey_picture("a.png");
    assert_true(picture.translucent > 50);
    assert_float_equal(picture.mean[0], survey_picture("flag.png").mean[0], 0.5);
}

TEST(body_chooses_the_submodel)
{
    RENDER("flag.mdl", "a.png", "--body", "1");
    assert_in_range(100 * survey_picture("a.png").covered / survey_picture("flag.png").covered, 45,
                    65);
}

TEST(skin_chooses_the_family_and_one_past_the_last_is_a_warning)
{
    RENDER("flag.mdl", "a.png", "--skin", "1");
    survey red = survey_picture("flag.png"), green = survey_picture("a.png");
    assert_true(red.mean[0] > 100 && red.mean[1] == 0);
    assert_true(green.mean[1] > 100 && green.mean[0] == 0);
    assert_exits(MARROW("render", "flag.mdl", "--skin", "2", "--bones", "b.json"), 0,
                 "flag.mdl has no skin 2, so 0 is shown");
}

TEST(sequence_and_frame_pose_the_bones)
{
    assert_float_equal(flag_height("hang", "0"), 0, 0.01);
    assert_float_equal(flag_height("1", "1"), 8, 0.01);
    assert_float_equal(flag_height("RISE", "0.5"), 4, 0.01);
    assert_exits(MARROW("render", "flag.mdl", "--sequence", "fall", "-o", "a.png"), 1,
                 "flag.mdl has no sequence \"fall\"");
    assert_exits(MARROW("render", "flag.mdl", "--sequence", "2", "-o", "a.png"), 1,
                 "flag.mdl has no sequence \"2\"");
}

TEST(frames_play_a_sequence_before_one_camera)
{
    RENDER("flag.mdl", "rise.png", "--sequence", "rise", "--frames", "3");
    survey first = survey_picture("rise_000.png"), second = survey_picture("rise_001.png"),
           last = survey_picture("rise_002.png");
    assert_true(is_framed(first) && is_framed(last));
    assert_true(first.top > second.top + 10 && second.top > last.top + 10);
    assert_false(file_exists("rise.png") || file_exists("rise_003.png"));
}

TEST(frames_without_a_sequence_turn_the_model)
{
    RENDER("flag.mdl", "turn.png", "--frames", "2");
    assert_true(is_framed(survey_picture("turn_000.png")));
    assert_int_equal(survey_picture("turn_001.png").covered, 0); /* its back is culled */
}

TEST(view_goes_round_the_model_and_above_it)
{
    RENDER("flag.mdl", "a.png", "--view", "0,0");
    survey front = survey_picture("a.png");
    assert_int_equal(front.covered,
                     (front.right - front.left + 1) * (front.bottom - front.top + 1));
    RENDER("flag.mdl", "a.png", "--view", "30,12");
    assert_true(same_picture("a.png", "flag.png"));
    RENDER("flag.mdl", "a.png", "--view", "-180,0");
    assert_int_equal(survey_picture("a.png").covered, 0);
}

TEST(colors_turn_the_team_colours)
{
    RENDER("trooper.mdl", "a.png", "--colors", "170,170");
    survey red = survey_picture("trooper.png"), blue = survey_picture("a.png");
    assert_true(blue.mean[2] > red.mean[2] + 3 && blue.mean[0] < red.mean[0] - 3);
}

TEST(a_weapon_is_a_second_entity_in_the_same_draw_call)
{
    outcome run =
        RENDER("trooper.mdl", "a.png", "--weapon", "p_rifle.mdl", "--stats", "--bones", "b.json");
    assert_int_equal(statistic(run, "packets"), 2);
    assert_int_equal(statistic(run, "draw_calls"), 1);
    assert_false(same_picture("a.png", "trooper.png"));

    /* The weapon's root is one of the player's bones. */
    cJSON *bones = read_json("b.json");
    const cJSON *player = member(bones, "entities")->child, *bone = player->child;
    while (bone && !cJSON_Compare(bone, player->next->child, true))
        bone = bone->next;
    assert_true(bone && bone != player->child);
    cJSON_Delete(bones);
}

TEST(shading_filter_and_mipmaps_each_change_the_picture)
{
    static const char *const options[][2] = {
        {"--shading", "xash3d"}, {"--filter", "nearest"}, {"--mipmaps", "all"}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        RENDER("trooper.mdl", "a.png", options[i][0], options[i][1]);
        assert_false(same_picture("a.png", "trooper.png"));
    }
}

/* The flag, in the dark, from `side` 1 (its front) or -1. `root` and `own` are more keys. */
static survey draw_flagged(int side, const char *root, const char *own, const char *option)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"size\": [32, 32], \"background\": [0, 0, 99], %s \"camera\": "
             "{\"origin\": [%d, 0, 8], \"angles\": [0, %d, 0], \"fov_y\": 45, \"near\": 1, "
             "\"far\": 99}, "
             "\"entities\": [{%s \"model\": \"flagged.mdl\", \"lighting\": "
             "{\"ambient\": 4, \"shade\": 0, \"direction\": [0, 0, -1]}}]}",
             root, 40 * side, 90 + 90 * side, own);
    save_text("flagged.json", text);
    assert_succeeds(MARROW("render", "flagged.json", "-o", "a.png", option));
    return survey_picture("a.png");
}

TEST(fullbright_and_two_sided_skins_wait_for_an_option_or_a_key)
{
    sample_model model = flag_model("flagged.mdl");
    const sample_texture white = {.flags = MRW_TEXTURE_FULLBRIGHT | MRW_TEXTURE_TWO_SIDED};
    model.textures = (sample_texture[]){white, white};
    save_model(".", sample_write(&model));
    assert_contains(MARROW("info", "flagged.mdl").output, "fullbright  two_sided");

    assert_true(draw_flagged(1, "", "", NULL).mean[0] < 20);
    assert_true(draw_flagged(1, "", "", "--fullbright").mean[0] == 255);
    assert_true(draw_flagged(1, "", "", "--shading=svengine").mean[0] == 255);
    assert_int_equal(draw_flagged(-1, "", "", NULL).covered, 0);
    assert_true(draw_flagged(-1, "", "", "--two-sided").covered > 100);
    assert_true(draw_flagged(-1, "", "", "--no-cull").covered > 100);
    assert_true(draw_flagged(-1, "", "\"cull\": \"none\",", NULL).covered > 100);
    assert_true(draw_flagged(-1, "\"two_sided\": true, \"fullbright\": true,", "", NULL).mean[0] ==
                255);
}

TEST(schedules_change_the_statistics_and_not_the_picture)
{
    static const struct {
        const char *name;
        int runs;
    } schedules[] = {{"per-packet", 1}, {"per_packet", 1}, {"immediate", 2}};
    RENDER("trooper.mdl", "merged.png", "--weapon", "p_rifle.mdl", "--background", "0,0,0");
    for (size_t i = 0; i < COUNT_OF(schedules); i++) {
        outcome run = RENDER("trooper.mdl", "a.png", "--weapon", "p_rifle.mdl", "--background",
                             "0,0,0", "--stats", "--schedule", schedules[i].name);
        assert_int_equal(statistic(run, "runs"), schedules[i].runs);
        assert_true(statistic(run, "draw_calls") > 2);
        assert_true(percent_agreeing("a.png", "merged.png", (mrw_rgb){0}, 2) >= 99.9);
    }
}

TEST(stats_alone_need_no_picture_and_count_one_frame)
{
    outcome run = assert_succeeds(MARROW("render", "flag.mdl", "--stats"));
    assert_int_equal(statistic(run, "packets"), 1);
    assert_int_equal(statistic(run, "draw_calls"), 1);
    assert_int_equal(statistic(run, "triangles_submitted"), 2);
}

TEST(game_is_a_second_place_to_look)
{
    assert_exits(MARROW("render", "models/flag.mdl", "-o", "a.png"), 1, "no such file");
    RENDER("Models\\FLAG.mdl", "a.png", "--game", "game");
    assert_true(same_picture("a.png", "flag.png"));
    assert_contains(assert_succeeds(MARROW("info", "models/flag.mdl", "--game", "game")).output,
                    "pole");
}

/* A slab of 40 by 10 by 2, like a rifle. Its broad side is green, and all else red. */
static void save_slab(mrw_vec3 rotation)
{
    sample_corner faces[6][6] = {0};
    sample_mesh meshes[6];
    for (int face = 0; face < 6; face++) {
        static const float halves[] = {20, 5, 1},
                           steps[6][2] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
        const int axis = face / 2;
        const float side = face % 2 ? -1 : 1;
        for (int i = 0; i < 6; i++) {
            float point[3];
            point[axis] = side * halves[axis];
            point[(axis + 1) % 3] = side * steps[i][0] * halves[(axis + 1) % 3];
            point[(axis + 2) % 3] = steps[i][1] * halves[(axis + 2) % 3];
            faces[face][i].position = (mrw_vec3){point[0], point[1], point[2]};
        }
        meshes[face] = (sample_mesh){faces[face], 2, axis == 2};
    }
    sample_model model = flag_model("slab.mdl");
    model.bones = &(sample_bone){.rotation = rotation};
    model.body_parts = &(sample_body_part){"slab", &(sample_submodel){"slab", meshes, 6}, 1};
    model.skins = NULL;
    model.skin_count = model.skin_reference_count = 0;
    save_model(".", sample_write(&model));
}

TEST(a_flat_model_is_seen_from_its_broad_side_however_it_lies)
{
    static const mrw_vec3 rotations[] = {
        {0, 0, 0}, {0, 0, 0.6f}, {0.3f, -0.2f, 2}, {1.57f, 0, 0.4f}};
    for (size_t i = 0; i < COUNT_OF(rotations); i++) {
        save_slab(rotations[i]);
        assert_succeeds(MARROW("render", "slab.mdl", "--size", "128x128", "-o", "slab.png"));
        survey slab = survey_picture("slab.png");
        assert_true(is_framed(slab) && slab.mean[1] > 20 * slab.mean[0]);
        assert_in_range(slab.covered, 3200, 3800); /* about 120 by 30 */
    }
}

int main(void)
{
    enter_scratch_folder("tools-render-options");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_a_model_is_framed_in_512_pixels_and_nothing_is_printed),
        cmocka_unit_test(a_narrow_picture_still_holds_the_whole_model),
        cmocka_unit_test(the_background_is_written_as_given),
        cmocka_unit_test(no_background_is_transparent_round_an_opaque_model),
        cmocka_unit_test(samples_soften_edges_without_darkening_them),
        cmocka_unit_test(body_chooses_the_submodel),
        cmocka_unit_test(skin_chooses_the_family_and_one_past_the_last_is_a_warning),
        cmocka_unit_test(sequence_and_frame_pose_the_bones),
        cmocka_unit_test(frames_play_a_sequence_before_one_camera),
        cmocka_unit_test(frames_without_a_sequence_turn_the_model),
        cmocka_unit_test(view_goes_round_the_model_and_above_it),
        cmocka_unit_test(colors_turn_the_team_colours),
        cmocka_unit_test(a_weapon_is_a_second_entity_in_the_same_draw_call),
        cmocka_unit_test(shading_filter_and_mipmaps_each_change_the_picture),
        cmocka_unit_test(fullbright_and_two_sided_skins_wait_for_an_option_or_a_key),
        cmocka_unit_test(schedules_change_the_statistics_and_not_the_picture),
        cmocka_unit_test(stats_alone_need_no_picture_and_count_one_frame),
        cmocka_unit_test(game_is_a_second_place_to_look),
        cmocka_unit_test(a_flat_model_is_seen_from_its_broad_side_however_it_lies),
    };
    return cmocka_run_group_tests(tests, save_models, NULL);
}

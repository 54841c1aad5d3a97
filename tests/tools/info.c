/* `marrow info`, as text and as JSON. */
#include "flag_model.h"
#include "program.h"

static cJSON *describe(sample_model model)
{
    save_model(".", sample_write(&model));
    return parse_json(assert_succeeds(MARROW("info", model.name, "--json")).output);
}

static void assert_json(const cJSON *found, const char *expected)
{
    char *text = cJSON_PrintUnformatted(found);
    assert_string_equal(text, expected);
    cJSON_free(text);
}

TEST(json_lists_what_the_model_holds)
{
    cJSON *info = describe(flag_model("flag.mdl"));
    assert_json(member(info, "bones"), "[{\"name\":\"pole\",\"parent\":-1}]");
    assert_json(member(info, "skins"), "[{\"textures\":[0]},{\"textures\":[1]}]");
    assert_json(cJSON_GetArrayItem(member(info, "sequences"), 1),
                "{\"name\":\"rise\",\"frames\":3,\"fps\":30,\"blends\":1,\"group\":0,"
                "\"loops\":false,\"events\":[]}");
    assert_json(
        cJSON_GetArrayItem(member(member(info, "body_parts")->child, "submodels"), 1),
        "{\"name\":\"narrow\",\"meshes\":1,\"vertices\":4,\"triangles\":2,\"weighted\":false}");
    assert_string_equal(text_member(member(info, "textures")->child, "name"), "red.bmp");
    cJSON_Delete(info);
}

TEST(text_has_the_same_sections)
{
    static const char *const words[] = {"bones: 1", "pole",         "body_parts: 1",
                                        "narrow",   "textures: 2",  "green.bmp",
                                        "skins: 2", "sequences: 2", "frames 3  fps 30"};
    outcome run = assert_succeeds(MARROW("info", "flag.mdl"));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_contains(run.output, words[i]);
}

TEST(a_name_outside_ascii_is_spelled_out_and_listed_as_odd)
{
    sample_model model = flag_model("odd.mdl");
    model.bones = &(sample_bone){.name = "m\xE2t\n\"1\""};
    cJSON *info = describe(model);
    assert_string_equal(text_member(member(info, "bones")->child, "name"), "m\\xE2t\\x0A\"1\"");
    cJSON_Delete(info);
    assert_contains(MARROW("info", "odd.mdl").output, mrw_oddity_text(MRW_ODDITY_NON_ASCII_NAME));
}

TEST(hit_boxes_and_events_are_listed_in_both_forms)
{
    sample_model model = flag_model("boxes.mdl");
    model.hitboxes = &(mrw_mdl_hitbox){0, 6, {-1, -2, -3}, {0.1f, 2, 3}};
    model.sequences = &(sample_sequence){
        .frame_count = 4, .events = &(mrw_mdl_event){2, 5004, 0, "a\033.wav"}, .event_count = 1};
    model.hitbox_count = model.sequence_count = 1;
    cJSON *info = describe(model);
    assert_json(member(info, "hitboxes"),
                "[{\"bone\":0,\"group\":6,\"min\":[-1,-2,-3],\"max\":[0.1,2,3]}]");
    assert_json(member(member(info, "sequences")->child, "events"),
                "[{\"frame\":2,\"event\":5004,\"text\":\"a\\\\x1B.wav\"}]");
    cJSON_Delete(info);
    outcome run = MARROW("info", "boxes.mdl");
    assert_contains(run.output, "bone 0  group 6  min -1 -2 -3  max 0.1 2 3");
    assert_contains(run.output, "frame 2  event 5004  text a\\x1B.wav");
}

int main(void)
{
    enter_scratch_folder("tools-info");
    sample_model flag = flag_model("flag.mdl");
    save_model(".", sample_write(&flag));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_lists_what_the_model_holds),
        cmocka_unit_test(text_has_the_same_sections),
        cmocka_unit_test(hit_boxes_and_events_are_listed_in_both_forms),
        cmocka_unit_test(a_name_outside_ascii_is_spelled_out_and_listed_as_odd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

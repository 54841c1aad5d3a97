/* `marrow edit`. */
#include "support/shapes.h"
#include "tools/program.h"

#include <archive_writer.h>

#include <stdlib.h>
#include <string.h>

#define GUN "cstrike/models/v_gun.mdl"
#define DOCUMENT_PATH "cstrike/models/v_gun.mat"
#define DOCUMENT(slide)                                                                            \
    "{\"author\": \"me\", \"version\": 1, \"materials\": {\"grip.bmp\": {\"program\": "            \
    "\"studio\"}, \"slide.bmp\": {\"program\": \"weapon_finish\", \"params\": {" slide "}}}}\r\n"
#define OLD DOCUMENT("\"uGloss\": 8.0, \"uNoise\": 0.50")
#define EDIT(...) MARROW("edit", GUN, "--texture", "slide.bmp", __VA_ARGS__)

static sample_files write_gun(void)
{
    static const sample_texture textures[] = {{.name = "Slide.bmp"}, {.name = "grip.bmp"}};
    return test_write_triangle(
        (sample_model){.name = "v_gun.mdl", .textures = textures, .texture_count = 2});
}

static void start_with(const char *document)
{
    enter_scratch_folder("editing_command");
    save_model("cstrike/models", write_gun());
    if (document)
        save_text(DOCUMENT_PATH, document);
}

static void assert_document(const char *expected)
{
    char *text = read_text(DOCUMENT_PATH);
    assert_string_equal(text, expected);
    free(text);
}

TEST(it_changes_only_what_it_is_told_to)
{
    start_with(OLD);
    assert_contains(assert_succeeds(EDIT("--set", "uWear=0.1", "--clear", "uGloss")).output,
                    DOCUMENT_PATH ": saved");
    assert_document(DOCUMENT("\"uNoise\": 0.50, \"uWear\": 0.1"));
    assert_contains(assert_succeeds(EDIT("--set", "uNoise=.5", "--clear", "uGloss")).output,
                    "nothing to change");
    assert_succeeds(EDIT("--set", "uWear=0", "--set", "uLayerMix=0"));
    assert_document(DOCUMENT("\"uNoise\": 0.50, \"uWear\": 0, \"uLayerMix\": 0"));
}

TEST(with_no_edit_it_prints_the_material_and_writes_nothing)
{
    start_with(NULL);
    assert_contains(assert_succeeds(EDIT(NULL)).output, "\"program\": \"studio_legacy\"");
    assert_false(file_exists(DOCUMENT_PATH));
    start_with(OLD);
    cJSON *printed = parse_json(assert_succeeds(EDIT(NULL)).output);
    assert_int_equal(cJSON_GetArraySize(member(printed, "materials")), 1);
    const cJSON *slide = member(member(printed, "materials"), "Slide.bmp");
    assert_true(number_member(member(slide, "params"), "uNoise") == 0.5);
    cJSON_Delete(printed);
    assert_document(OLD);
}

TEST(a_new_document_for_several_textures_passes_the_check)
{
    static const char *const tints[] = {"uBaseTint=1,0.5,0,1", "uBaseTint=[1, 0.5, 0, 1]",
                                        "uBaseTint=1 0.5 0 1"};
    for (size_t i = 0; i < COUNT_OF(tints); i++) {
        start_with(NULL);
        assert_succeeds(EDIT("GRIP.BMP", "--program", "weapon_finish", "--set", tints[i],
                             "uPattern=materials/surfaces/brass.png", "uLayerMix=1"));
        assert_contains(assert_succeeds(MARROW("check", DOCUMENT_PATH)).output, "no faults");
        outcome grip = MARROW("edit", "--texture", "slide.bmp", "--texture", "grip.bmp",
                              "models/v_gun.mdl", "--game", "cstrike", "--cache", "none");
        assert_contains(strstr(assert_succeeds(grip).output, "grip.bmp"), "[1, 0.5, 0, 1]");
    }
}

TEST(a_model_in_an_archive_gets_a_loose_document_that_starts_from_the_archives)
{
    enter_scratch_folder("editing_command");
    sample_files gun = write_gun();
    const sample_entry entries[] = {
        {.name = "models/v_gun.mdl", .data = gun.files[0].data, .size = gun.files[0].size},
        {.name = "models/v_gun.mat", .data = OLD, .size = strlen(OLD)}};
    sample_buffer archive = sample_write_pak(entries, COUNT_OF(entries));
    test_write_file("cstrike", "pak0.pak", archive.data, archive.size);
    free(archive.data);
    sample_files_free(&gun);

    static const char *const settings[] = {"uWear=0.1", "uNoise=1"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        outcome run = MARROW("edit", "models/v_gun.mdl", "--game", "cstrike", "--cache", "none",
                             "--texture", "slide.bmp", "--set", settings[i]);
        assert_contains(assert_succeeds(run).output, DOCUMENT_PATH ": saved");
    }
    assert_document(DOCUMENT("\"uGloss\": 8.0, \"uNoise\": 1, \"uWear\": 0.1"));
}

TEST(a_value_that_cannot_show_yet_is_saved_with_a_warning)
{
    start_with(OLD);
    assert_exits(EDIT("--set", "uPattern=materials/surfaces/brass.png"), 0, "only once uLayerMix");
    assert_exits(EDIT("--set", "uPattern=materials/later.png"), 0,
                 "materials/later.png: the game has no such file");
    assert_succeeds(EDIT("--set", "uNoise=0.25"));
}

TEST(a_mistake_is_named_and_nothing_is_saved)
{
    static const struct {
        const char *flag, *value;
        int status;
        const char *words;
    } cases[] = {
        {"--set", "uWear", 2, "it takes PARAM=VALUE"},
        {"--clear", "uGloss", 2, "uGloss is both set and cleared"},
        {"--set", "uWaer=1", 1, "did you mean uWear?"},
        {"--set", "uWear=50", 1, "it must be from 0 to 1"},
        {"--set", "uWear=0,5", 1, "a number, such as 0.4"},
        {"--set", "uWear=", 1, "a number, such as 0.4"},
        {"--set", "uWear=nan", 1, "finite"},
        {"--set", "uOutlineMode=0.5", 1, "whole number"},
        {"--set", "uBaseTint=1,0,0", 1, "4 numbers"},
        {"--set", "uBaseTint=255,0,0,255", 1, "each of the four must be from 0 to 1"},
        {"--set", "uPattern=materials\\a.png", 1, "write paths with /"},
        {"--clear", "uShine", 1, "no parameter \"uShine\""},
        {"--program", "finish", 1, "there is no program \"finish\""},
        {"--texture", "slide", 1, "did you mean Slide.bmp?"},
        {"--texture", "grip.bmp", 1, "different programs"},
    };
    start_with(OLD);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_exits(EDIT("--set", "uGloss=1", cases[i].flag, cases[i].value), cases[i].status,
                     cases[i].words);
        assert_document(OLD);
    }
    assert_exits(MARROW("edit", GUN), 2, "--texture");
}

TEST(a_faulty_document_is_neither_printed_nor_changed)
{
    static const char *const faulty[] = {DOCUMENT("\"uWear\": 1,"), DOCUMENT("\"uWear\": 9")};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        start_with(faulty[i]);
        assert_exits(EDIT(NULL), 1, DOCUMENT_PATH ":1: ");
        assert_exits(EDIT("--program", "studio"), 1, DOCUMENT_PATH ":1: ");
        assert_document(faulty[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_changes_only_what_it_is_told_to),
        cmocka_unit_test(with_no_edit_it_prints_the_material_and_writes_nothing),
        cmocka_unit_test(a_new_document_for_several_textures_passes_the_check),
        cmocka_unit_test(a_model_in_an_archive_gets_a_loose_document_that_starts_from_the_archives),
        cmocka_unit_test(a_value_that_cannot_show_yet_is_saved_with_a_warning),
        cmocka_unit_test(a_mistake_is_named_and_nothing_is_saved),
        cmocka_unit_test(a_faulty_document_is_neither_printed_nor_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

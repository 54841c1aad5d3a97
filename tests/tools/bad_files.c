/* Files that cannot be read give exit status 1, and a message with file and cause. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HEADER(field) offsetof(mrw_mdl_header, field)

static void assert_refused(const char *path, const char *cause)
{
    char named[64];
    snprintf(named, sizeof named, "marrow: %s: ", path);
    assert_contains(assert_exits(MARROW("info", path), 1, cause).messages, named);
    outcome run = assert_exits(MARROW("render", path, "-o", "out.png", "--stats"), 1, cause);
    assert_contains(run.messages, named);
    assert_string_equal(strchr(run.messages, '\n'), "\n"); /* it is said once */
    assert_string_equal(run.output, "");
    assert_false(file_exists("out.png"));
}

/* Returns the size of the model's own file. */
static long save(sample_model model)
{
    sample_files files = sample_write(&model);
    long size = (long)files.files[0].size;
    save_model(".", files);
    return size;
}

static void overwrite(const char *path, size_t offset, uint32_t value)
{
    FILE *file = fopen(path, "r+b");
    REQUIRE(file && fseek(file, (long)offset, SEEK_SET) == 0);
    REQUIRE(fwrite(&value, sizeof value, 1, file) == 1 && fclose(file) == 0);
}

TEST(a_path_that_is_no_file)
{
    assert_refused("absent.mdl", "no such file");
    test_write_file("folder.mdl", "inside", "", 0);
    assert_refused("folder.mdl", "it is a folder");
}

TEST(a_truncated_model)
{
    long size = save(flag_model("cut.mdl"));
    const long lengths[] = {size - 1, size / 2, sizeof(mrw_mdl_header), 100, 3};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        REQUIRE(truncate("cut.mdl", lengths[i]) == 0);
        assert_refused("cut.mdl", "it is truncated");
    }
    save_text("cut.mdl", "");
    assert_refused("cut.mdl", "the file is empty");
}

TEST(a_corrupt_or_unsupported_header)
{
    static const struct {
        size_t offset;
        uint32_t value;
        const char *cause;
    } cases[] = {
        {HEADER(bones.count), UINT32_MAX, "the count of bones is negative"},
        {HEADER(bones.count), INT32_MAX, "it claims 2147483647 bones, and the limit is 128"},
        {HEADER(sequences.offset), INT32_MAX, "lie outside the file"},
        {HEADER(textures.offset), 1u << 20, "lie outside the file"},
        {HEADER(version), 6, "it is an alpha or pre-release Half-Life model (version 6)"},
        {HEADER(version), 21, "it is a Counter-Strike Online model"},
        {HEADER(version), 48, "it is a Source engine model"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save(flag_model("bad.mdl"));
        overwrite("bad.mdl", cases[i].offset, cases[i].value);
        assert_refused("bad.mdl", cases[i].cause);
    }
}

TEST(a_foreign_file)
{
    static const char *const cases[][2] = {{"IDPO\6", "it is a Quake model"},
                                           {"PK\3\4", "it is a zip archive"},
                                           {"<html>", "it is not a GoldSrc studio model"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_text("foreign.mdl", cases[i][0]);
        assert_refused("foreign.mdl", cases[i][1]);
    }
}

TEST(broken_geometry_is_still_described)
{
    const sample_corner corners[3] = {
        {.bone = 9}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}};
    sample_submodel submodel = {.meshes = &(sample_mesh){corners, 1, 0}, .mesh_count = 1};
    sample_model model = flag_model("broken.mdl");
    model.body_parts = &(sample_body_part){"part", &submodel, 1};
    save(model);
    assert_refused("broken.mdl", "bone 9");
    assert_contains(MARROW("info", "broken.mdl").output, "sequences: 2");
}

TEST(a_texture_companion_by_itself_damaged_or_missing)
{
    sample_model model = flag_model("split.mdl");
    model.texture_companion = true;
    save(model);
    assert_succeeds(MARROW("info", "split.mdl"));
    assert_refused("splitT.mdl", "open split.mdl instead");
    REQUIRE(truncate("splitT.mdl", 300) == 0);
    assert_refused("split.mdl", "its texture companion splitT.mdl: the textures");
    REQUIRE(remove("splitT.mdl") == 0);
    const char *warning = "its texture companion splitT.mdl is missing";
    outcome run = assert_exits(MARROW("info", "split.mdl"), 0, warning);
    assert_true(strstr(run.output, "sequences: 2") && strstr(run.output, "textures: 0"));
    assert_exits(MARROW("render", "split.mdl", "-o", "grey.png"), 0, warning);
    survey grey = survey_picture("grey.png");
    assert_true(is_framed(grey) && grey.mean[0] == grey.mean[1] && grey.mean[0] > 80);
    assert_exits(MARROW("uv", "split.mdl"), 1, warning);
}

TEST(a_missing_sequence_group_fails_only_its_sequences)
{
    sample_model model = flag_model("grouped.mdl");
    model.sequences = (sample_sequence[]){{.label = "near"}, {.label = "far", .group = 1}};
    save(model);
    assert_refused("grouped01.mdl", "open grouped.mdl instead");
    REQUIRE(remove("grouped01.mdl") == 0);
    const char *cause = "grouped01.mdl is missing";
    assert_exits(MARROW("render", "grouped.mdl", "--sequence", "near", "--bones", "b.json"), 0,
                 cause);
    assert_exits(MARROW("render", "grouped.mdl", "--sequence", "far", "--bones", "b.json"), 1,
                 cause);
}

TEST(where_sequence_0_is_missing_another_is_shown_or_else_the_rest_pose)
{
    sample_model model = flag_model("lost.mdl");
    model.sequences = (sample_sequence[]){{.label = "far", .group = 1}, {.label = "near"}};
    for (model.sequence_count = 2; model.sequence_count > 0; model.sequence_count--) {
        save(model);
        REQUIRE(remove("lost01.mdl") == 0);
        assert_exits(MARROW("render", "lost.mdl", "-o", "lost.png"), 0,
                     model.sequence_count == 2 ? "sequence near is shown" : "rest pose is shown");
        assert_true(is_framed(survey_picture("lost.png")));
        assert_exits(MARROW("render", "lost.mdl", "--sequence", "0", "--stats"), 1, "is missing");
    }
}

static void assert_only_text(outcome run)
{
    assert_true(!strpbrk(run.output, "\033\x9B") && !strpbrk(run.messages, "\033\x9B"));
    assert_true(strstr(run.output, "?[31m") || strstr(run.messages, "?[31m"));
}

TEST(no_control_character_of_a_strangers_is_printed)
{
#define FOLDER "a\033[31m\xC2\x9B"
    sample_model model = flag_model("flag.mdl");
    model.textures = (sample_texture[]){{.name = "red.bmp"}, {.name = "\x9B\033"}};
    save_model(FOLDER, sample_write(&model));
    save_text(FOLDER "/flag.mat",
              "{\"version\": 1, \"materials\": {\"red.bmp\": {\"program\": \"studio\", "
              "\"params\": {\"uBaseTexture\": {\"texture\": \"\\u009b.png\"}}}}}");
    const char *path = FOLDER "/flag.mdl", *sheet = FOLDER "/sheet.png";
    assert_only_text(MARROW("uv", path));
    assert_only_text(MARROW("check", FOLDER "/flag.mat"));
    assert_only_text(MARROW("edit", path, "--texture", "red.bmp", "--set", "uNoise=0.5"));
    assert_only_text(MARROW("edit", path, "--texture", "other"));
    assert_only_text(MARROW("sheet", FOLDER, "-o", sheet));
    assert_only_text(MARROW("images", "--only", "brass", "-o", FOLDER));
    assert_contains(MARROW("edit", path, "--texture", "red.bmp").output, "\\u009b.png");
}

int main(void)
{
    enter_scratch_folder("tools-bad-files");

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_that_is_no_file),
        cmocka_unit_test(a_truncated_model),
        cmocka_unit_test(a_corrupt_or_unsupported_header),
        cmocka_unit_test(a_foreign_file),
        cmocka_unit_test(broken_geometry_is_still_described),
        cmocka_unit_test(a_texture_companion_by_itself_damaged_or_missing),
        cmocka_unit_test(a_missing_sequence_group_fails_only_its_sequences),
        cmocka_unit_test(where_sequence_0_is_missing_another_is_shown_or_else_the_rest_pose),
        cmocka_unit_test(no_control_character_of_a_strangers_is_printed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

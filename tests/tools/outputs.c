/* What a verb writes is whole, is what its name says, and never takes the place of what it read. */
#include "flag_model.h"
#include "pictures.h"
#include "program.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MODEL "game/models/m.mdl"
#define IMAGE "game/materials/a_001.png"

static const char *const inputs[] = {MODEL, "game/models/mT.mdl", "game/models/m01.mdl",
                                     "game/models/m.mat", IMAGE};

static int set_up(void **state)
{
    (void)state;
    enter_scratch_folder("tools-outputs");
    sample_model model = flag_model("m.mdl");
    model.texture_companion = true;
    model.sequences = (sample_sequence[]){{.label = "near"}, {.label = "far", .group = 1}};
    save_model("game/models", sample_write(&model));
    REQUIRE(mkdir("game/materials", 0777) == 0);
    assert_succeeds(MARROW("render", MODEL, "--size", "32x32", "-o", IMAGE));
    save_text(inputs[3],
              "{\"version\": 1, \"materials\": {\"red.bmp\": {\"program\": \"studio\", "
              "\"params\": {\"uBaseTexture\": {\"texture\": \"materials/a_001.png\"}}}}}");
    return 0;
}

/* A replaced file is another file. */
static ino_t identity_of(const char *path)
{
    struct stat status;
    REQUIRE(stat(path, &status) == 0);
    return status.st_ino;
}

#define assert_spared(...) assert_exits(MARROW(__VA_ARGS__), 1, "it is also an input")

TEST(no_input_is_written_over_by_any_name_or_link)
{
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        ino_t identity = identity_of(inputs[i]);
        REQUIRE(link(inputs[i], "hard.png") == 0 && symlink(inputs[i], "soft.png") == 0);
        assert_spared("render", MODEL, "-o", inputs[i]);
        assert_spared("render", MODEL, "--bones", inputs[i]);
        assert_spared("render", MODEL, "--no-materials", "-o", "hard.png");
        assert_spared("render", "models/M.MDL", "--game", "game", "--cache", "none", "-o",
                      "soft.png");
        assert_spared("sheet", "game", "--cell", "32x32", "-o", "soft.png");
        assert_int_equal(identity_of(inputs[i]), identity);
        REQUIRE(remove("hard.png") == 0 && remove("soft.png") == 0);
    }
    assert_spared("render", MODEL, "--frames", "2", "-o", "game/materials/a.png");
    assert_false(file_exists("game/materials/a_000.png"));
    assert_spared("compare", IMAGE, IMAGE, "-o", IMAGE);
    REQUIRE(symlink(inputs[1], "green_bmp_uv.png") == 0);
    assert_spared("uv", MODEL, "-o", ".");
    assert_false(file_exists("red_bmp_uv.png"));
}

TEST(a_write_that_fails_leaves_the_old_file_and_no_other)
{
    const char *const options[] = {"render " MODEL " -o", "sheet game -o"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        char line[128];
        snprintf(line, sizeof line, "ulimit -f 1; \"$0\" %s old.png", options[i]);
        save_text("old.png", "old");
        assert_exits(run_program((const char *[]){"/bin/sh", "-c", line, MARROW_PATH, NULL}), 1,
                     "old.png: it cannot be written");
        char *kept = read_text("old.png");
        assert_string_equal(kept, "old");
        free(kept);
        assert_int_equal(glob(".marrow*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    }
}

TEST(an_output_that_cannot_be_written_is_named)
{
    assert_exits(MARROW("render", MODEL, "-o", "absent/a.png"), 1,
                 "absent/a.png: it cannot be written");
    assert_exits(MARROW("render", MODEL, "--bones", "."), 1, ".: it cannot be written");
    assert_exits(MARROW("render", MODEL, "-o", "/dev/full"), 1, "No space left");
    const char *const full[] = {"/bin/sh",   "-c",  "\"$0\" info $1 >/dev/full",
                                MARROW_PATH, MODEL, NULL};
    assert_exits(run_program(full), 1, "standard output: it cannot be written");
}

TEST(a_picture_has_the_format_of_its_name_or_is_refused)
{
    static const char *const formats[][2] = {{"a.PNG", "\x89PNG"},
                                             {"a.bmp", "BM"},
                                             {"a.jpeg", "\xFF\xD8"},
                                             {"a.tga", ""},
                                             {"a", "\x89PNG"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_succeeds(MARROW("render", MODEL, "--size", "32x32", "-o", formats[i][0]));
        char *bytes = read_text(formats[i][0]);
        assert_memory_equal(bytes, formats[i][1], *formats[i][1] ? strlen(formats[i][1]) : 1);
        free(bytes);
    }
    assert_true(same_picture("a.PNG", "a.tga"));
    assert_exits(MARROW("render", MODEL, "-o", "a.tif"), 1, "end the name in .png, .tga, .bmp");
    assert_exits(MARROW("sheet", "game", "-o", "a.gif"), 1, "that format cannot be written");
    assert_false(file_exists("a.gif"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_input_is_written_over_by_any_name_or_link),
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file_and_no_other),
        cmocka_unit_test(an_output_that_cannot_be_written_is_named),
        cmocka_unit_test(a_picture_has_the_format_of_its_name_or_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}

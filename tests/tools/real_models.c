/* One test for each file that models/index.tsv lists, against what the index says of it. */
#include "pictures.h"
#include "program.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_FILES 4096

/* The index's first columns. */
enum {
    PATH,
    SOURCE,
    KIND,
    BONES,
    BODY_PARTS,
    SUBMODELS,
    TRIANGLES,
    MESHES,
    TEXTURES,
    SKINS,
    SEQUENCES,
    COLUMN_COUNT
};

static char folder[PATH_MAX];

static const char *full_path(const char *name)
{
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/models/%s", folder, name);
    return path;
}

static void check_info(char **row)
{
    cJSON *info =
        parse_json(assert_succeeds(MARROW("info", full_path(row[PATH]), "--json")).output);
    const char *const lists[COLUMN_COUNT] = {[BONES] = "bones",
                                             [BODY_PARTS] = "body_parts",
                                             [TEXTURES] = "textures",
                                             [SKINS] = "skins",
                                             [SEQUENCES] = "sequences"};
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (lists[i])
            assert_int_equal(cJSON_GetArraySize(member(info, lists[i])), strtol(row[i], NULL, 10));
    }
    cJSON_Delete(info);
}

static void a_model_is_described_and_drawn_in_its_frame(void **state)
{
    char **row = *state;
    check_info(row);
    outcome run =
        MARROW("render", full_path(row[PATH]), "--size", "128x128", "--stats", "-o", "model.png");
    /* Its one triangle has no area. */
    if (strcmp(row[PATH], "snow-wars/player.mdl") == 0) {
        assert_exits(run, 0, "shows nothing");
        assert_int_equal(survey_picture("model.png").covered, 0);
        return;
    }
    cJSON *stats = parse_json(assert_succeeds(run).output);
    assert_int_equal(number_member(stats, "triangles_selected"), strtol(row[TRIANGLES], NULL, 10));
    cJSON_Delete(stats);

    survey picture = survey_picture("model.png");
    assert_true(is_framed(picture));
    assert_true(picture.right - picture.left >= 64 || picture.bottom - picture.top >= 64);
}

static void a_companion_is_refused_and_its_model_named(void **state)
{
    char **row = *state;
    bool is_texture = strcmp(row[KIND], "texture") == 0;
    outcome run = assert_exits(MARROW("render", full_path(row[PATH]), "-o", "companion.png"), 1,
                               is_texture ? "it is a texture companion" : "it is a sequence group");
    assert_contains(run.messages, row[PATH]);
    assert_false(file_exists("companion.png"));

    const char *name = strrchr(full_path(row[PATH]), '/') + 1;
    char model[NAME_MAX + 1];
    snprintf(model, sizeof model, "%.*s.mdl",
             (int)(strlen(name) - strlen(is_texture ? "T.mdl" : "01.mdl")), name);
    assert_contains(strstr(run.messages, "; open "), model);
    if (!is_texture)
        return;

    /* Linked into another folder, the model has lost this file. */
    char original[2 * PATH_MAX];
    snprintf(original, sizeof original, "%.*s%s", (int)(name - full_path(row[PATH])),
             full_path(row[PATH]), model);
    REQUIRE(symlink(original, model) == 0);
    run = assert_exits(MARROW("render", model, "-o", "plain.png"), 0, "T.mdl is missing");
    assert_true(is_framed(survey_picture("plain.png")));
    assert_contains(run.messages, model);
    REQUIRE(remove(model) == 0);
}

int main(void)
{
    REQUIRE(realpath(test_data_folder(), folder));
    enter_scratch_folder("tools-real-models");

    static char *rows[MOST_FILES][COLUMN_COUNT];
    static struct CMUnitTest tests[MOST_FILES];
    char *index = read_text(full_path("index.tsv")), *rest = index;
    size_t count = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line; count++) {
        REQUIRE(count < MOST_FILES);
        char **row = rows[count];
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row[column] = strsep(&line, "\t");
            REQUIRE(row[column]);
        }
        tests[count] =
            (struct CMUnitTest){.name = row[PATH],
                                .test_func = strcmp(row[KIND], "model") == 0
                                                 ? a_model_is_described_and_drawn_in_its_frame
                                                 : a_companion_is_refused_and_its_model_named,
                                .initial_state = row};
    }
    REQUIRE(count > 0);
    int failures = _cmocka_run_group_tests("real models", tests, count, NULL, NULL);
    free(index);
    return failures;
}

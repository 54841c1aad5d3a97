/* Each real model by itself, filling the picture, so that no small fault hides in a large total. */
#include "harness/comparison.h"
#include "harness/game.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MODELS_IN_A_RUN 24
#define ROOM_CENTRE_Z 512

static const char *pattern; /* for the names of the files */

typedef struct subject {
    mrw_bounds bounds;
    bool has_1d_skin;
} subject;

/* Xash3D makes a skin of one row a 1D texture, and Mesa 22.3 crashes on filtering one of those
 * anisotropically, with or without the plugin. Marrow hands back a part that has one. */
static bool has_skin_of_one_row(const mrw_renderer *renderer, mrw_model_id model)
{
    const mrw_texture_info *skin;
    for (uint32_t i = 0; (skin = mrw_model_get_texture(renderer, model, i)); i++)
        if (skin->height == 1)
            return true;
    return false;
}

/* False for a companion file, and for a model with too little to see. */
static bool measure(mrw_renderer *renderer, const char *path, subject *found)
{
    mrw_transform bones[MRW_MAX_BONES];
    mrw_pose_desc pose = {.model = mrw_model_load(renderer, path, NULL),
                          .angles = {0, 150, 0},
                          .controllers = {127, 127, 127, 127},
                          .playback.blends = {127, 127}};
    if (mrw_model_is_null(pose.model))
        return false;
    assert_ok(mrw_pose_evaluate(renderer, &pose, bones, &test_error));
    assert_ok(mrw_pose_tight_bounds(renderer, pose.model, bones, 0, &found->bounds, &test_error));
    found->has_1d_skin = has_skin_of_one_row(renderer, pose.model);
    const mrw_submodel_info *first = mrw_model_get_submodel(renderer, pose.model, 0, 0);
    return first && first->triangle_count > 2;
}

static void script_portrait(const char *path, mrw_bounds box)
{
    const float size =
        hypotf(hypotf(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z);
    const float distance = fminf(0.7f * size + 5, 1000);
    script("clear");
    script("camera %f 0 %f 20 0", -distance * 0.94, ROOM_CENTRE_Z + distance * 0.34);
    script("entity %s angles=0,150,0 team=100,200 at=%f,%f,%f", path, -(box.min.x + box.max.x) / 2,
           -(box.min.y + box.max.y) / 2, ROOM_CENTRE_Z - (box.min.z + box.max.z) / 2);
    script("frames 1");
}

/* Returns how many comparisons it made. */
static int check_models(char **paths, size_t count, bool *passes)
{
    mrw_renderer *renderer =
        mrw_renderer_create(&(mrw_renderer_desc){.directory = GAME_FOLDER}, &test_error);
    assert_ok(renderer);
    char names[MODELS_IN_A_RUN * 2][64];
    bool may_be_handed_back[COUNT_OF(names)];
    int compared = 0;
    script("gl_anisotropy 1; vid_setmode 320 240");
    script("map room");
    for (size_t i = 0; i < count; i++) {
        const char *path = paths[i] + sizeof GAME_FOLDER, *file = strrchr(path, '/') + 1;
        subject found;
        if (!measure(renderer, path, &found))
            continue;
        script_portrait(path, found.bounds);
        script("freeze");
        for (int anisotropy = 1; anisotropy <= (found.has_1d_skin ? 1 : 8); anisotropy *= 8) {
            snprintf(names[compared], sizeof *names, "%.*s_%dx", (int)strcspn(file, "."), file,
                     anisotropy);
            script("gl_anisotropy %d", anisotropy);
            may_be_handed_back[compared] = found.has_1d_skin;
            script_comparison(names[compared++]);
        }
        script("gl_anisotropy 1");
        script("thaw");
    }
    mrw_renderer_destroy(renderer);
    run_without_gl_error();
    for (int i = 0; i < compared; i++)
        *passes &= (may_be_handed_back[i] ? pictures_agree : comparison_passes)(names[i]);
    return compared;
}

TEST(every_real_model_matches)
{
    glob_t found;
    char paths[256];
    snprintf(paths, sizeof paths, GAME_FOLDER "/models/*/%s.mdl", pattern);
    REQUIRE(glob(paths, 0, NULL, &found) == 0);
    int compared = 0;
    bool passes = true;
    for (size_t first = 0; first < found.gl_pathc; first += MODELS_IN_A_RUN) {
        const size_t left = found.gl_pathc - first;
        compared += check_models(found.gl_pathv + first,
                                 left < MODELS_IN_A_RUN ? left : MODELS_IN_A_RUN, &passes);
    }
    globfree(&found);
    assert_true(passes && compared > 0);
}

int main(int count, char **arguments)
{
    test_data_folder();
    pattern = count > 1 ? arguments[1] : "*";
    engine_prepare("engine_every_model");
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_real_model_matches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

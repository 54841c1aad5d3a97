/* Frames captured from Xash3D, each a scene file, a picture and its bones. One test for each.
 * With an argument, they are drawn on EGL, whose renderer must have that word in its name. */
#include "pictures.h"
#include "program.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BONES_SUFFIX ".bones.json"

typedef struct reference {
    char scene[PATH_MAX], picture[PATH_MAX];
    mrw_rgb background;
    bool has_shell;
} reference;

static const char *required_renderer = "";

static struct {
    double plain, shell, schedules, contexts; /* the lowest percentages of agreeing pixels */
    double rotation, position;                /* the largest errors in bones */
} worst = {100, 100, 100, 100, 0, 0};

static reference open_case(const char *bones_path)
{
    reference frame = {0};
    int stem = (int)(strlen(bones_path) - strlen(BONES_SUFFIX));
    snprintf(frame.scene, sizeof frame.scene, "%.*s.json", stem, bones_path);
    snprintf(frame.picture, sizeof frame.picture, "%.*s.png", stem, bones_path);

    cJSON *scene = read_json(frame.scene);
    const cJSON *red = member(scene, "background")->child;
    frame.background = (mrw_rgb){(uint8_t)red->valueint, (uint8_t)red->next->valueint,
                                 (uint8_t)red->next->next->valueint};
    for (const cJSON *each = member(scene, "entities")->child; each; each = each->next) {
        const char *effect = cJSON_GetStringValue(cJSON_GetObjectItem(each, "render_fx"));
        frame.has_shell |= effect && strcmp(effect, "glow_shell") == 0;
    }
    cJSON_Delete(scene);
    return frame;
}

static void check_bone(const cJSON *ours, const cJSON *theirs)
{
    REQUIRE(cJSON_GetArraySize(ours) == 12 && cJSON_GetArraySize(theirs) == 12);
    for (int i = 0; i < 12; i++) {
        double error = fabs(cJSON_GetNumberValue(cJSON_GetArrayItem(ours, i)) -
                            cJSON_GetNumberValue(cJSON_GetArrayItem(theirs, i)));
        bool is_position = i % 4 == 3;
        double *largest = is_position ? &worst.position : &worst.rotation;
        *largest = fmax(*largest, error);
        if (!(error <= (is_position ? 5e-3 : 1e-4)))
            fail_msg("entry %d of a bone is off by %g", i, error);
    }
}

static void check_bones(const char *our_path, const char *their_path)
{
    cJSON *our_file = read_json(our_path), *their_file = read_json(their_path);
    const cJSON *ours = member(our_file, "entities"), *theirs = member(their_file, "entities");
    assert_int_equal(cJSON_GetArraySize(ours), cJSON_GetArraySize(theirs));
    for (ours = ours->child, theirs = theirs->child; ours;
         ours = ours->next, theirs = theirs->next) {
        assert_int_equal(cJSON_GetArraySize(ours), cJSON_GetArraySize(theirs));
        for (const cJSON *a = ours->child, *b = theirs->child; a; a = a->next, b = b->next)
            check_bone(a, b);
    }
    cJSON_Delete(our_file);
    cJSON_Delete(their_file);
}

#define RENDER(frame, output, ...)                                                                 \
    assert_succeeds(MARROW("render", (frame).scene, "--shading", "xash3d", "--stats", "-o",        \
                           output, __VA_ARGS__))

static bool drew_in_software(outcome run)
{
    cJSON *stats = parse_json(run.output);
    assert_contains(text_member(stats, "renderer"), required_renderer);
    bool software = strstr(text_member(stats, "renderer"), "llvmpipe");
    cJSON_Delete(stats);
    return software;
}

static void require(const char *picture, double percent, double least, double *lowest)
{
    *lowest = fmin(*lowest, percent);
    if (percent < least)
        fail_msg("%s: %.3f%% of the pixels agree, not %g%%", picture, percent, least);
}

static void require_alike(const reference *frame, const char *picture, double *lowest)
{
    require(picture, percent_agreeing(picture, "merged.png", frame->background, 2), 99.9, lowest);
}

static void matches_the_engine_on_every_schedule_and_context(void **state)
{
    const char *bones_path = *state;
    reference frame = open_case(bones_path);
    const char *backend = *required_renderer ? "egl" : "any";
    bool software = drew_in_software(
        RENDER(frame, "merged.png", "--backend", backend, "--bones", "bones.json"));
    check_bones("bones.json", bones_path);
    double percent = percent_agreeing("merged.png", frame.picture, frame.background, 4);
    if (frame.has_shell)
        require("merged.png", percent, 99, &worst.shell);
    else
        require("merged.png", percent, software ? 99 : 96, &worst.plain);

    RENDER(frame, "per-packet.png", "--backend", backend, "--schedule", "per-packet");
    require_alike(&frame, "per-packet.png", &worst.schedules);
    RENDER(frame, "immediate.png", "--backend", backend, "--schedule", "immediate");
    require_alike(&frame, "immediate.png", &worst.schedules);

    RENDER(frame, "core33.png", "--backend", "egl", "--profile", "core", "--gl33");
    require_alike(&frame, "core33.png", &worst.contexts);
}

int main(int argc, char **argv)
{
    required_renderer = argc > 1 ? argv[1] : "";
    char folder[PATH_MAX], pattern[PATH_MAX + 32];
    REQUIRE(realpath(test_data_folder(), folder));
    snprintf(pattern, sizeof pattern, "%s/reference/*" BONES_SUFFIX, folder);
    enter_scratch_folder(argc > 1 ? "tools-reference-frames-egl" : "tools-reference-frames");

    glob_t cases;
    REQUIRE(glob(pattern, 0, NULL, &cases) == 0);
    struct CMUnitTest *tests = calloc(cases.gl_pathc, sizeof *tests);
    REQUIRE(tests);
    for (size_t i = 0; i < cases.gl_pathc; i++)
        tests[i] =
            (struct CMUnitTest){.name = strrchr(cases.gl_pathv[i], '/') + 1,
                                .test_func = matches_the_engine_on_every_schedule_and_context,
                                .initial_state = cases.gl_pathv[i]};
    int failures = _cmocka_run_group_tests("reference frames", tests, cases.gl_pathc, NULL, NULL);
    printf("Lowest agreement over %zu cases: with the engine %.3f%% (%.3f%% with a glow shell), "
           "between schedules %.3f%%, with GL 3.3 core on EGL %.3f%%.\n"
           "Largest error in a bone: rotation %.2g, position %.2g.\n",
           cases.gl_pathc, worst.plain, worst.shell, worst.schedules, worst.contexts,
           worst.rotation, worst.position);
    free(tests);
    globfree(&cases);
    return failures;
}

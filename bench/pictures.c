#include "pictures.h"

#include "fail.h"

#include <buffer.h>

#include <errno.h>
#include <limits.h>
#include <stb_image_write.h>
#include <string.h>
#include <sys/stat.h>

#define TOLERANCE 4           /* in each channel */
#define REQUIRED_PERCENT 99.0 /* of the pixels that either picture covers */

typedef struct picture {
    uint8_t pixels[BENCH_WIDTH * BENCH_HEIGHT][4];
} picture;

static bool is_covered(const uint8_t pixel[4])
{
    return pixel[0] != BENCH_BACKGROUND.r || pixel[1] != BENCH_BACKGROUND.g ||
           pixel[2] != BENCH_BACKGROUND.b;
}

/* Two empty pictures score 0, since they prove nothing. */
static double percent_agreeing(const picture *first, const picture *second)
{
    uint32_t covered = 0, agreeing = 0;
    for (size_t i = 0; i < BENCH_WIDTH * BENCH_HEIGHT; i++) {
        const uint8_t *a = first->pixels[i], *b = second->pixels[i];
        if (!is_covered(a) && !is_covered(b))
            continue;
        covered++;
        agreeing += abs(a[0] - b[0]) <= TOLERANCE && abs(a[1] - b[1]) <= TOLERANCE &&
                    abs(a[2] - b[2]) <= TOLERANCE;
    }
    return covered ? 100.0 * agreeing / covered : 0;
}

/* A PNG comes in one piece. */
static void replace_file(void *path, void *bytes, int size)
{
    mrw_error error;
    if (!mrw_replace_file(path, bytes, (size_t)size, &error))
        bench_fail("--pictures", error.message);
}

static void save(picture *frame, const char *folder, const char *scene, const char *path)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        bench_fail(folder, strerror(errno));
    /* Blending leaves holes in the alpha channel that a screen would not show. */
    for (size_t i = 0; i < BENCH_WIDTH * BENCH_HEIGHT; i++)
        frame->pixels[i][3] = UINT8_MAX;
    char name[PATH_MAX];
    if (snprintf(name, sizeof name, "%s/%s-%s.png", folder, scene, path) >= PATH_MAX ||
        !stbi_write_png_to_func(replace_file, name, BENCH_WIDTH, BENCH_HEIGHT, 4, frame->pixels, 0))
        bench_fail(name, "cannot be written");
}

bool bench_check_pictures(bench_rig *rig, const char *folder)
{
    if (!rig->offscreen || strcmp(bench_renderer_name(rig), "NOOP") == 0)
        return true;
    picture *frames = sample_allocate(BENCH_PATH_COUNT, sizeof *frames);
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!bench_has_path(rig, path))
            continue;
        bench_prepare(rig, path);
        bench_submit(rig, path);
        mrw_offscreen_read(rig->offscreen, (uint8_t *)frames[path].pixels);
        if (folder)
            save(&frames[path], folder, rig->scene.name, bench_path_names[path]);
    }
    bool all_agree = true;
    for (bench_path path = 0; path <= BENCH_FLOOR; path++) {
        double percent = percent_agreeing(&frames[path], &frames[BENCH_MERGED]);
        if (!bench_has_path(rig, path) || percent >= REQUIRED_PERCENT)
            continue;
        fprintf(stderr,
                "marrow-bench: %s: %s agrees with merged on %.2f%% of the pixels, not %g%%\n",
                rig->scene.name, bench_path_names[path], percent, REQUIRED_PERCENT);
        all_agree = false;
    }
    free(frames);
    return all_agree;
}

#include "measure.h"

#include "fail.h"

#include <buffer.h>

#include <stb_image_write.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define FEWEST_ROUNDS 3
#define SCENE_BUDGET_MS 5000

/* One path's figures in every round. */
typedef struct series {
    double values[BENCH_FIGURE_COUNT][BENCH_MAX_ROUNDS];
} series;

double bench_now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void run_round(bench_rig *rig, series *paths, uint32_t round)
{
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (!bench_has_path(rig, path))
            continue;
        /* A game draws the same way frame after frame, so no path inherits another's caches. */
        bench_prepare(rig, path);
        bench_submit(rig, path);
        bench_prepare(rig, path);
        uint64_t allocations = rig->allocations;
        double start = bench_now_ms();
        uint64_t draw_calls = bench_submit(rig, path);
        double submitted = bench_now_ms();
        bench_finish(rig);
        paths[path].values[BENCH_FRAME_MS][round] = bench_now_ms() - start;
        paths[path].values[BENCH_SUBMIT_MS][round] = submitted - start;
        paths[path].values[BENCH_DRAW_CALLS][round] = (double)draw_calls;
        paths[path].values[BENCH_ALLOCATIONS][round] = (double)(rig->allocations - allocations);
    }
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double bench_median(double *values, uint32_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

bench_results bench_measure(bench_rig *rig, uint32_t rounds)
{
    series *paths = sample_allocate(BENCH_PATH_COUNT, sizeof *paths);
    double deadline = bench_now_ms() + SCENE_BUDGET_MS;
    run_round(rig, paths, 0); /* uploads, compiles and grows buffers; it is overwritten */
    uint32_t fewest = rounds ? rounds : FEWEST_ROUNDS, most = rounds ? rounds : BENCH_MAX_ROUNDS;
    uint32_t done = 0;
    while (done < fewest || (done < most && bench_now_ms() < deadline))
        run_round(rig, paths, done++);

    bench_results results;
    for (size_t path = 0; path < BENCH_PATH_COUNT; path++) {
        for (size_t figure = 0; figure < BENCH_FIGURE_COUNT; figure++)
            results.medians[path][figure] = bench_median(paths[path].values[figure], done);
    }
    free(paths);
    return results;
}

#define TOLERANCE 4           /* in each channel */
#define REQUIRED_PERCENT 99.0 /* of the pixels that either picture covers */

/* One frame, as RGBA. */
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

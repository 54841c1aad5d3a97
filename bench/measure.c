#include "measure.h"

#include <buffer.h>

#include <stdlib.h>
#include <time.h>

#define FEWEST_ROUNDS 3
#define SCENE_BUDGET_MS 5000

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

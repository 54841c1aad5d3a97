#include "measure.h"

#include "clock.h"

#include <cglm/mat4.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST_ROUNDS 3
#define CALIBRATION_POINTS 16384

/* One path's figures in every round. */
typedef struct series {
    double times[BENCH_TIME_COUNT][BENCH_MAX_ROUNDS];
    double counts[BENCH_COUNT_COUNT][BENCH_MAX_ROUNDS];
} series;

/* Turns points round an axis. Old reports are judged by its time, so it must never change. */
static double time_calibration(void)
{
    static vec4 points[CALIBRATION_POINTS];
    static volatile float one = 1, result;
    mat4 turn = {{0, one, 0, 0}, {-one, 0, 0, 0}, {0, 0, one, 0}, {0, 0, 0, one}};
    double start = bench_thread_ms();
    for (size_t pass = 0; pass < 16; pass++) {
        for (size_t i = 0; i < CALIBRATION_POINTS; i++)
            glm_mat4_mulv(turn, points[i], points[i]);
    }
    result = points[(size_t)result][0];
    return bench_thread_ms() - start;
}

/* The queries have a frame to themselves, so that they add to no other time. 0 without timers. */
static double time_on_gpu(bench_rig *rig, bench_path path)
{
    const mrw_gl_api *gl = &rig->gl;
    if (!rig->timers[0]) {
        bench_draw(rig, path);
        return 0;
    }
    bench_prepare(rig, path);
    gl->QueryCounter(rig->timers[0], GL_TIMESTAMP);
    /* llvmpipe would stamp the time after the draws that are flushed with the query. */
    if (strstr(bench_renderer_name(rig), "llvmpipe"))
        bench_finish(rig);
    bench_submit(rig, path);
    gl->QueryCounter(rig->timers[1], GL_TIMESTAMP);
    GLint64 start, end;
    gl->GetQueryObjecti64v(rig->timers[0], GL_QUERY_RESULT, &start);
    gl->GetQueryObjecti64v(rig->timers[1], GL_QUERY_RESULT, &end);
    return fmax(0, (double)(end - start) / 1e6);
}

static void time_path(bench_rig *rig, bench_path path, series *into, uint32_t round)
{
    /* A game draws the same way frame after frame. So this comes first, and the next frame does
     * not inherit another path's caches. */
    into->times[BENCH_GPU][round] = time_on_gpu(rig, path);
    bench_prepare(rig, path);
    uint64_t allocations = rig->allocations;
    double thread_start = bench_thread_ms(), start = bench_now_ms();
    uint64_t draw_calls = bench_submit(rig, path);
    double submitted = bench_now_ms(), thread_end = bench_thread_ms();
    bench_finish(rig);
    into->times[BENCH_FRAME][round] = bench_now_ms() - start;
    into->times[BENCH_SUBMIT][round] = submitted - start;
    into->times[BENCH_CPU][round] = fmin(thread_end - thread_start, submitted - start);
    into->counts[BENCH_DRAW_CALLS][round] = (double)draw_calls;
    into->counts[BENCH_ALLOCATIONS][round] = (double)(rig->allocations - allocations);
}

static void run_round(bench_rig *rig, const bench_result *result, series *paths, uint32_t round)
{
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        if (result->rows[path].measured)
            time_path(rig, path, &paths[path], round);
    }
}

static bool has_time(uint32_t done, double budgets_spent)
{
    return done < FEWEST_ROUNDS || (done < BENCH_MAX_ROUNDS && budgets_spent < 1) ||
           (done < BENCH_P99_SAMPLES && budgets_spent / done * BENCH_P99_SAMPLES < 2);
}

static void summarize(series *paths, uint32_t rounds, bench_result *result)
{
    double running = 0, submitting = 0;
    for (bench_path path = 0; path < BENCH_PATH_COUNT; path++) {
        bench_row *row = &result->rows[path];
        for (uint32_t round = 0; round < rounds; round++) {
            running += paths[path].times[BENCH_CPU][round];
            submitting += paths[path].times[BENCH_SUBMIT][round];
        }
        for (bench_time time = 0; time < BENCH_TIME_COUNT; time++)
            row->times[time] = bench_summarize(paths[path].times[time], rounds);
        if (row->times[BENCH_GPU].of[BENCH_MEDIAN] == 0)
            row->times[BENCH_GPU] = bench_summarize(NULL, 0);
        for (bench_count count = 0; count < BENCH_COUNT_COUNT; count++)
            row->counts[count] = bench_median(paths[path].counts[count], rounds);
    }
    result->conditions[BENCH_ROUNDS] = rounds;
    result->conditions[BENCH_CPU_SHARE] = running / submitting;
}

void bench_measure(bench_rig *rig, bench_result *result, uint32_t rounds, double budget_ms)
{
    series *paths = allocate(BENCH_PATH_COUNT, sizeof *paths);
    double calibration[BENCH_MAX_ROUNDS];
    /* First frames upload, compile and grow buffers. Where there are pictures, theirs did that. */
    if (!bench_draws_pixels(rig))
        run_round(rig, result, paths, 0);
    double start = bench_now_ms();
    uint32_t done = 0;
    for (; rounds ? done < rounds : has_time(done, (bench_now_ms() - start) / budget_ms); done++) {
        run_round(rig, result, paths, done);
        calibration[done] = time_calibration();
    }
    summarize(paths, done, result);
    result->calibration = bench_summarize(calibration, done);
    free(paths);
}

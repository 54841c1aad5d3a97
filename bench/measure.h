/* Times the paths in turn, so that a busy machine slows all of them alike. It also checks that each
 * draws what `merged` draws: a time means nothing otherwise. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "paths.h"

#define BENCH_MAX_ROUNDS 1000

typedef enum bench_figure {
    BENCH_SUBMIT_MS, /* until the last call returns */
    BENCH_FRAME_MS,  /* until glFinish does */
    BENCH_DRAW_CALLS,
    BENCH_ALLOCATIONS,
    BENCH_FIGURE_COUNT
} bench_figure;

/* What is reported of one scene. */
typedef struct bench_results {
    double medians[BENCH_PATH_COUNT][BENCH_FIGURE_COUNT]; /* per frame */
} bench_results;

double bench_now_ms(void);

/* Sorts the values. */
double bench_median(double *values, uint32_t count);

/* `rounds` of 0 means as many as fit a few seconds. */
bench_results bench_measure(bench_rig *rig, uint32_t rounds);

/* Draws each path once, and says on standard error which of them differ. With a `folder`, it also
 * writes the frames there. Passes where nothing is drawn: on the null backend and Mesa's NOOP. */
bool bench_check_pictures(bench_rig *rig, const char *folder);

#endif

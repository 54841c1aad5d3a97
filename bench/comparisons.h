/* The measures that draw no picture. Each sets a figure of Marrow's beside a baseline's. */
#ifndef BENCH_COMPARISONS_H
#define BENCH_COMPARISONS_H

#include "options.h"

#define BENCH_MOST_FIGURES 4
#define BENCH_COMPARISON_COUNT 3

/* A row of the table of such measures. */
typedef struct bench_comparison {
    const char *name;
    const char *labels[BENCH_MOST_FIGURES]; /* in pairs: the baseline's, then Marrow's */
    void (*measure)(const bench_options *options, double *figures);
} bench_comparison;

/* The last measures the whole process, so it must run alone. */
extern const bench_comparison bench_poses, bench_memory, bench_uploads;
extern const bench_comparison *const bench_comparisons[BENCH_COMPARISON_COUNT];

#endif

/* The measures that draw no picture. Each sets a figure of Marrow's beside a baseline's. */
#ifndef BENCH_COMPARISONS_H
#define BENCH_COMPARISONS_H

#include "options.h"

typedef struct bench_comparison {
    const char *name;
    const char *labels[2]; /* the baseline's, then Marrow's */
    void (*measure)(const bench_options *options, double figures[2]);
} bench_comparison;

extern const bench_comparison bench_poses, bench_memory;

#endif

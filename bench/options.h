/* Those of the options that are more than their text. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <cli/cli_host.h>

#define BENCH_MAX_ROUNDS 1000

typedef enum bench_sweep {
    BENCH_SWEEP_NONE,
    BENCH_SWEEP_MODELS,
    BENCH_SWEEP_BARRIERS
} bench_sweep;

/* The parsed values, which main owns. */
typedef struct bench_options {
    mrw_offscreen_api api;
    bool null_backend, only_gl33;
    bench_sweep sweep;
    uint32_t size[2]; /* zeros keep each scene's */
    double scale;
    double tolerance; /* a fraction */
    uint32_t rounds;  /* 0 runs as many as there is time for */
} bench_options;

#endif

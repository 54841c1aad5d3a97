/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <cli/game.h>

#define BENCH_MAX_ROUNDS 1000

typedef enum bench_sweep {
    BENCH_SWEEP_NONE,
    BENCH_SWEEP_MODELS,
    BENCH_SWEEP_BARRIERS
} bench_sweep;

/* The parsed arguments. The strings are argv's, and NULL where none was given. */
typedef struct bench_options {
    mrw_offscreen_api api;
    bool null_backend;
    bool only_gl33;
    bool json;
    const char *models;
    const char *scenes[MAX_LIST_VALUES + 1]; /* each once, ending with NULL; never empty */
    const char *pictures, *plot, *compare, *load;
    game_options game;
    bench_sweep sweep;
    uint32_t size[2]; /* zeros keep each scene's */
    double scale;
    double tolerance; /* a fraction */
    uint32_t rounds;  /* 0 runs as many as there is time for */
} bench_options;

/* False if the program is to end at once, with `*status`: after --help, or bad usage. */
bool bench_parse_options(bench_options *options, int argc, char **argv, exit_status *status);

#endif

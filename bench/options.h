/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <marrow/offscreen.h>

typedef struct bench_options {
    mrw_offscreen_api api;
    bool null_backend;
    bool only_gl33;
    bool json;
    const char *models;   /* NULL generates them */
    const char *scene;    /* NULL runs all */
    const char *pictures; /* NULL writes none */
    double scale;
    uint32_t rounds; /* 0 runs as many as there is time for */
} bench_options;

/* Exits after --help, and with status 2 on bad usage. */
bench_options bench_parse_options(int argc, char **argv);

#endif

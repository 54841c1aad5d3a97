/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <marrow/offscreen.h>

/* The parsed arguments. The strings are argv's. */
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

#endif

/* Chooses and loads the models for a role in a scene. */
#ifndef BENCH_CAST_H
#define BENCH_CAST_H

#include "stock_model.h"

typedef enum bench_role {
    BENCH_NOBODY,
    BENCH_PLAYERS,
    BENCH_WEAPONS,
    BENCH_PROPS,
    BENCH_HEAVY_PLAYERS,
    BENCH_ANYTHING_LIGHT,
    BENCH_WALLS,
    BENCH_EVERYTHING
} bench_role;

typedef struct bench_cast {
    stock_model *models;
    size_t count;
} bench_cast;

/* Takes the models below `folder` that fit, in path order, and names them on standard error.
 * Generated ones make up for too few, or for a NULL folder. */
bench_cast bench_cast_load(mrw_renderer *renderer, bench_role role, const char *folder);

void bench_cast_free(bench_cast *cast);

#endif

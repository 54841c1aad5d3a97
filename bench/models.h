/* Chooses and loads the models for a role in a scene. */
#ifndef BENCH_MODELS_H
#define BENCH_MODELS_H

#include "stock_model.h"

typedef enum bench_role {
    BENCH_NO_MODELS,
    BENCH_PLAYERS,
    BENCH_WEAPONS,
    BENCH_PROPS,
    BENCH_HEAVY_PLAYERS,
    BENCH_WEIGHTED,
    BENCH_ANYTHING_LIGHT,
    BENCH_WALLS,
    BENCH_EVERYTHING
} bench_role;

/* The models of one role. It owns the baselines' copies; the renderer owns Marrow's. */
typedef struct bench_model_set {
    stock_model *models;
    size_t count;
} bench_model_set;

/* Takes the models below `folder` that fit, in path order, and names them on standard error.
 * Generated ones make up for too few, or for a NULL folder, but not past `needed`. */
bench_model_set bench_model_set_load(mrw_renderer *renderer, bench_role role, const char *folder,
                                     size_t needed);

void bench_model_set_free(bench_model_set *set);

#endif

/* The two baselines, which draw through fixed-function GL as the engines do. */
#ifndef BENCH_STOCK_DRAW_H
#define BENCH_STOCK_DRAW_H

#include "scene.h"

#include <gl_loader.h>

typedef struct stock_renderer stock_renderer;

typedef enum stock_method {
    STOCK_IMMEDIATE, /* glBegin for each strip or fan */
    STOCK_ARRAYS     /* an indexed draw from client arrays for each mesh */
} stock_method;

/* Uploads the skins of the scene as it is arranged. With no `gl`, the baselines do their work on
 * the CPU and make no GL call. */
stock_renderer *stock_create(const mrw_gl_api *gl, const mrw_renderer *renderer,
                             const bench_scene *shown);

/* NULL is ignored. */
void stock_destroy(stock_renderer *stock);

/* Draws a frame, and returns the number of draw calls in it. */
uint64_t stock_draw(stock_renderer *stock, stock_method method);

#endif

/* One scene on a context of its own, and the ways to draw it. */
#ifndef BENCH_PATHS_H
#define BENCH_PATHS_H

#include "options.h"
#include "stock_draw.h"

#include <marrow/mock.h>

/* In the order in which they run. The floor repeats the merged frame, so it follows that. */
typedef enum bench_path {
    BENCH_STOCK_IMMEDIATE,
    BENCH_STOCK_ARRAYS,
    BENCH_PER_PACKET,
    BENCH_MERGED,
    BENCH_FLOOR,
    BENCH_GLOW_64,    /* merged, with the widest glow rather than one of 8 pixels */
    BENCH_NO_EFFECTS, /* merged, with the stock look */
    BENCH_PATH_COUNT
} bench_path;

extern const char *const bench_path_names[BENCH_PATH_COUNT];

/* A context, a renderer and a scene, all of which it owns. */
typedef struct bench_rig {
    mrw_offscreen *offscreen; /* NULL on the null backend, which has the next two instead */
    mrw_mock *mock;
    mrw_transform *pose_copy;
    mrw_renderer *renderer;
    uint64_t allocations; /* by the renderer, so far */
    bench_scene scene;
    stock_renderer *stock;
} bench_rig;

bench_rig *bench_rig_create(const bench_options *options, size_t scene);
void bench_rig_destroy(bench_rig *rig);

/* GL_RENDERER, or "null". */
const char *bench_renderer_name(const bench_rig *rig);

/* The baselines cannot draw a material, and an effect has no floor. */
bool bench_has_path(const bench_rig *rig, bench_path path);

/* Does what is not timed: leaves a cleared frame and an idle driver. */
void bench_prepare(bench_rig *rig, bench_path path);

/* Submits a frame, and returns the number of draw calls in it. */
uint64_t bench_submit(bench_rig *rig, bench_path path);

void bench_finish(bench_rig *rig);

#endif

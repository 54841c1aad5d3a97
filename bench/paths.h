/* One scene on a context of its own, and the ways to draw it. */
#ifndef BENCH_PATHS_H
#define BENCH_PATHS_H

#include "report.h"
#include "stock_draw.h"

#include <marrow/mock.h>

/* A context, a renderer and a scene, all of which it owns. */
typedef struct bench_rig {
    mrw_offscreen *offscreen; /* NULL on the null backend, which has the next two instead */
    mrw_mock *mock;
    mrw_transform *pose_copy;
    mrw_gl_api gl;
    GLuint timers[2];  /* queries, or zeros if the driver has no timers */
    game_options game; /* opened only for a scene file */
    mrw_renderer *renderer;
    uint64_t allocations; /* by the renderer, so far */
    bench_scene scene;
    size_t run_length; /* the models between barriers */
    stock_renderer *stock;
} bench_rig;

/* `file` has been read, and outlives the rig. If it is NULL, `name` is that of a built-in scene. */
bench_rig *bench_rig_create(const bench_options *options, const char *name, scene *file);
void bench_rig_destroy(bench_rig *rig);

/* As bench_scene_arrange, and with no barriers. A new rig needs this first. */
void bench_rig_arrange(bench_rig *rig, size_t count);

/* GL_RENDERER, or "null". */
const char *bench_renderer_name(const bench_rig *rig);
bool bench_draws_pixels(const bench_rig *rig);

/* Draws a merged frame to learn what is in it. Marks the rows of the paths that can draw it as
 * measured, and says in the others why not. */
void bench_choose_paths(bench_rig *rig, bench_result *result);

/* Does what is not timed: leaves a cleared frame and an idle driver. */
void bench_prepare(bench_rig *rig, bench_path path);

/* Submits a frame, and returns the number of draw calls in it. */
uint64_t bench_submit(bench_rig *rig, bench_path path);

/* Both of those, for a frame that is not timed. */
void bench_draw(bench_rig *rig, bench_path path);

void bench_finish(bench_rig *rig);

#endif

/* Measures one scene. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "report.h"
#include "scene.h"

/* Adds its results to `run`. False if a picture is wrong. `file` has been read; if it is NULL,
 * `name` is that of a built-in scene. */
bool bench_run_scene(const bench_options *options, const char *name, scene *file,
                     bench_report *run);

#endif

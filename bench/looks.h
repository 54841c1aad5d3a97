/* The materials of the `finishes` and `outlines` scenes. */
#ifndef BENCH_LOOKS_H
#define BENCH_LOOKS_H

#include "scene.h"

/* Gives each entity a material of its own, in the scene's look, for all of its textures. */
void bench_dress(mrw_renderer *renderer, bench_scene *scene);

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *scene, float pixels);

#endif

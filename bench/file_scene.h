/* A user's scene file as a scene of the benchmark. */
#ifndef BENCH_FILE_SCENE_H
#define BENCH_FILE_SCENE_H

#include "scene.h"

/* Loads and poses the models of `file`, which has entities and outlives the result. */
bench_scene bench_file_scene_load(mrw_renderer *renderer, scene *file, const game_options *game);

/* Takes the file's first `count` entities, going round again if it has fewer. */
void bench_file_scene_arrange(const mrw_renderer *renderer, bench_scene *shown, size_t count);

#endif

/* The scenes, from which every path draws. A built-in one has its entities on a grid that fills the
 * view. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "models.h"
#include "options.h"

#include <cli/scene.h>

/* One draw. What it points to belongs to the scene, or to the scene's file. */
typedef struct bench_entity {
    mrw_draw_desc draw;
    const stock_model *model;
    uint8_t team; /* below STOCK_TEAMS, and the same for the same colours */
} bench_entity;

/* Owns its model sets, entities and bones. The renderer owns the materials. */
typedef struct bench_scene {
    const char *name;
    const struct bench_scene_desc *desc; /* of a built-in scene; a file has the next two instead */
    const scene *file;
    bench_entity *originals;
    size_t count;         /* at scale 1. Only a file's includes what is carried. */
    bool outlined;        /* so it has paths with a wider glow, and with none */
    uint32_t show;        /* MRW_SHOW_*, over every entity */
    const char *obstacle; /* what in it the baselines cannot draw, or NULL */
    bench_model_set bodies, carried, walls;

    bench_entity *entities;
    size_t entity_count;
    mrw_transform *bones; /* of all entities, end to end */
    size_t bone_count;

    uint32_t size[2];
    mrw_rgb background;
    mrw_gamma gamma;
    mrw_pass_desc pass;
    mrw_vec3 eye, right; /* the camera's, in the world */
} bench_scene;

/* NULL past the last built-in scene. */
const char *bench_scene_name(size_t index);

/* Loads the models of a built-in scene. */
bench_scene bench_scene_load(mrw_renderer *renderer, const char *name, const bench_options *options,
                             const uint32_t size[2]);

/* Fills a built-in scene, which must be clear, with `count` bodies and what they carry. */
void bench_scene_arrange(mrw_renderer *renderer, bench_scene *shown, size_t count);

/* Loads and poses the models of `file`, which has entities and outlives the result. */
bench_scene bench_file_scene_load(const cli_host *host, scene *file);

/* Takes the file's first `count` entities, going round again if it has fewer. */
void bench_file_scene_arrange(const mrw_renderer *renderer, bench_scene *shown, size_t count);

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *shown, float pixels);

/* Frees the entities alone. */
void bench_scene_clear(bench_scene *shown);
void bench_scene_free(bench_scene *shown);

#endif

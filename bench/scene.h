/* The scenes: posed entities on a grid that fills the view. Every path draws from the same one. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "models.h"

#include <marrow/camera.h>
#include <marrow/material.h>
#include <marrow/shading.h>

#define BENCH_WIDTH 640
#define BENCH_HEIGHT 480
#define BENCH_BACKGROUND ((mrw_rgb){40, 44, 52})

typedef enum bench_look {
    BENCH_STOCK,
    BENCH_FINISHED, /* a weapon finish, more worn on each entity */
    BENCH_OUTLINED  /* an outline with a glow, and a fill behind the wall */
} bench_look;

/* One draw. The scene owns all that it points to. */
typedef struct bench_entity {
    const stock_model *model;
    const mrw_transform *bones;
    uint32_t number; /* from 1; a weapon has its carrier's */
    mrw_light light; /* its direction has length 1 */
    mrw_render_mode render_mode;
    uint8_t render_amount;
    uint8_t team;               /* below STOCK_TEAMS */
    mrw_material_id *materials; /* one for each texture, or NULL */
} bench_entity;

/* Owns its model sets, entities and bones. The renderer owns the materials. */
typedef struct bench_scene {
    const char *name;
    bench_look look;
    bench_model_set bodies, carried, walls;
    bench_entity *entities;
    size_t entity_count;
    mrw_transform *bones; /* of all entities, end to end */
    size_t bone_count;
    mrw_camera camera;
    mrw_vec3 eye, right; /* the camera's, in the world */
} bench_scene;

extern const mrw_team_colors bench_team_colors[STOCK_TEAMS];

/* NULL past the last scene. */
const char *bench_scene_name(size_t index);

/* Loads the scene's models into `renderer`. `folder` is as for bench_model_set_load. */
bench_scene bench_scene_create(mrw_renderer *renderer, size_t index, double scale,
                               const char *folder);

void bench_set_glow_radius(mrw_renderer *renderer, const bench_scene *scene, float pixels);

void bench_scene_free(bench_scene *scene);

#endif

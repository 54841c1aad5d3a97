/* The CPU's share of the baselines: skinning, GoldSrc's vertex light, and chrome. */
#ifndef BENCH_STOCK_SHADE_H
#define BENCH_STOCK_SHADE_H

#include "scene.h"

/* A lit vertex colour. */
typedef struct stock_color {
    uint8_t rgba[4];
} stock_color;

/* Tables and results for the entity that is being drawn. The stock renderer owns it. */
typedef struct stock_shader {
    float light_table[256];

    /* Of the entity, in each bone's space. */
    mrw_vec3 light_directions[MRW_MAX_BONES];
    mrw_vec3 chrome_axes[MRW_MAX_BONES][2];
    bool has_chrome_axes[MRW_MAX_BONES];

    stock_point blended_normals[STOCK_MAX_POINTS]; /* of a weighted part */

    /* The results: by vertex, and by normal. */
    mrw_vec3 positions[STOCK_MAX_POINTS];
    stock_color colors[STOCK_MAX_POINTS];
    float chrome[STOCK_MAX_POINTS][2];
} stock_shader;

void stock_shader_init(stock_shader *shader, mrw_gamma gamma);

/* Call these for each entity, each of its parts, and each of the part's meshes. */
void stock_shade_entity(stock_shader *shader, const bench_entity *each);
void stock_shade_part(stock_shader *shader, const bench_entity *each, const stock_part *part);
void stock_shade_mesh(stock_shader *shader, const bench_scene *shown, const bench_entity *each,
                      const stock_part *part, const stock_mesh *mesh);

#endif

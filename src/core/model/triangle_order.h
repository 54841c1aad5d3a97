/* Orders a mesh's triangles for the vertex cache, where that cannot change the picture. */
#ifndef MRW_MODEL_TRIANGLE_ORDER_H
#define MRW_MODEL_TRIANGLE_ORDER_H

#include "core/base/memory.h"

/* Working memory for finding the triangles of a mesh that overlap in one plane, as duplicates
 * and decals do. Their depths tie, so the order in which they are drawn decides which is seen. */
typedef struct mrw_coplanar_search {
    struct mrw_face *faces;
    uint16_t *sorted, *slab_starts;
    uint16_t *groups; /* the result: for each triangle, the first of its group */
} mrw_coplanar_search;

bool mrw_coplanar_search_init(mrw_coplanar_search *search, uint32_t most_triangles,
                              mrw_arena *arena, mrw_error *error);

/* Triangles that overlap, directly or by way of others, form a group. Time is linear: a mesh that
 * would take longer becomes a single group. */
void mrw_find_coplanar_groups(mrw_coplanar_search *search, const mrw_vec3 *points,
                              const uint16_t *indices, uint32_t triangle_count);

/* Working memory, which serves one mesh after another. */
typedef struct mrw_cache_optimizer {
    struct mrw_cache_vertex *vertices;
    uint16_t *adjacent;  /* the triangles of each vertex */
    uint16_t *dead_ends; /* a stack of the vertices that were used */
    struct mrw_cache_triangle *triangles;
} mrw_cache_optimizer;

/* A borrowed mesh that is to be ordered. */
typedef struct mrw_indexed_mesh {
    const uint16_t *indices;
    const uint16_t *groups; /* for each triangle, the first of those whose order it must keep */
    uint32_t triangle_count, vertex_count;
} mrw_indexed_mesh;

bool mrw_cache_optimizer_init(mrw_cache_optimizer *optimizer, uint32_t most_triangles,
                              mrw_arena *arena, mrw_error *error);

/* Writes the same triangles, each with its corners as they were, in linear time. */
void mrw_optimize_for_cache(mrw_cache_optimizer *optimizer, const mrw_indexed_mesh *mesh,
                            uint16_t *ordered);

#endif

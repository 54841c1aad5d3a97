/* Orders a mesh's triangles so that a GPU finds most of their vertices already shaded. */
#ifndef MRW_MODEL_VERTEX_CACHE_H
#define MRW_MODEL_VERTEX_CACHE_H

#include "core/base/arena.h"

/* Working memory, which serves one mesh after another. */
typedef struct mrw_cache_optimizer {
    struct mrw_cache_vertex *vertices;
    uint16_t *adjacent;  /* the triangles of each vertex */
    uint16_t *dead_ends; /* a stack of the vertices that were used */
    struct mrw_cache_triangle *triangles;
} mrw_cache_optimizer;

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

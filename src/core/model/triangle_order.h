/* Orders a mesh's triangles for the vertex cache, where that cannot change the picture. */
#ifndef MRW_MODEL_TRIANGLE_ORDER_H
#define MRW_MODEL_TRIANGLE_ORDER_H

#include "core/base/memory.h"

/* A borrowed mesh that is to be ordered. */
typedef struct mrw_indexed_mesh {
    const mrw_vec3 *points;
    const uint16_t *indices;
    uint32_t vertex_count, triangle_count;
} mrw_indexed_mesh;

/* Working memory, which serves one mesh after another. The arena owns it. NULL on failure. */
typedef struct mrw_triangle_order mrw_triangle_order;
mrw_triangle_order *mrw_triangle_order_create(uint32_t most_triangles, mrw_arena *arena,
                                              mrw_error *error);

/* Writes the same triangles, each with its corners as they were, in linear time. Those that overlap
 * in one plane, as duplicates and decals do, keep their order: their depths tie, so it decides
 * which is seen. */
void mrw_order_triangles(mrw_triangle_order *state, mrw_indexed_mesh mesh, uint16_t *ordered);

#endif

/* Finds the triangles of a mesh that overlap in one plane, as duplicates and decals do. Their
 * depths tie, so the order in which they are drawn decides which is seen. */
#ifndef MRW_MODEL_COPLANAR_H
#define MRW_MODEL_COPLANAR_H

#include "core/base/arena.h"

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

#endif

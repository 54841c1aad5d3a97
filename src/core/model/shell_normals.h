/* One normal for each vertex, along which a glow shell moves it. A vertex on a hard edge has
 * several in the file, and using those would tear the shell open. */
#ifndef MRW_MODEL_SHELL_NORMALS_H
#define MRW_MODEL_SHELL_NORMALS_H

#include "core/model/model.h"

typedef struct mrw_normal {
    mrw_vec3 direction; /* the first that the vertex is paired with, which places the image */
    mrw_vec3 outward;   /* along which it moves, in its own bone's space; both of any length */
    uint8_t bone;
    bool found;

    /* At a joint, a smooth normal turns with the pose. The shader then works it out from the far
     * edges of the triangles round the vertex, and `outward` is only that of the rest pose. */
    bool at_joint;
    uint32_t first_edge, edge_count;
} mrw_normal;

/* As stock.vert reads it. */
typedef struct mrw_shell_edge {
    struct {
        mrw_vec3 position;
        uint32_t bone;
    } ends[2];
} mrw_shell_edge;

/* Writes one for each of the submodel's vertices, and returns how many edges they have in all.
 * `rest_pose` is needed for smooth normals only. */
uint32_t mrw_find_shell_normals(const mrw_submodel *submodel, const mrw_profile *profile,
                                const mrw_transform *rest_pose, mrw_normal *normals);

/* Writes those edges, and sets each normal's count of them. */
void mrw_list_shell_edges(const mrw_submodel *submodel, mrw_normal *normals, mrw_shell_edge *edges);

#endif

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
} mrw_normal;

/* Writes one for each of the submodel's vertices. `rest_pose` is needed for smooth normals only. */
void mrw_find_shell_normals(const mrw_submodel *submodel, const mrw_profile *profile,
                            const mrw_transform *rest_pose, mrw_normal *normals);

#endif

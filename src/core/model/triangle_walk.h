/* Turns checked strips and fans into triangles, in order and with their winding. */
#ifndef MRW_MODEL_TRIANGLE_WALK_H
#define MRW_MODEL_TRIANGLE_WALK_H

#include "core/model/model.h"

#include <stdlib.h>

/* A place among a submodel's triangles. Start it with only `submodel` set. */
typedef struct triangle_walk {
    const mrw_submodel *submodel;
    const mrw_mesh *mesh; /* these three are of the triangle that it is at */
    uint32_t first_index;
    mrw_mdl_corner corners[3];

    uint32_t meshes_entered;
    const uint8_t *command; /* of the current strip or fan */
    int32_t next;           /* triangle within it */
} triangle_walk;

/* False after the last. */
static inline bool walk_next(triangle_walk *walk)
{
    walk->first_index += 3;
    if (!walk->mesh || walk->first_index == walk->mesh->first_index + walk->mesh->index_count) {
        if (walk->meshes_entered == walk->submodel->mesh_count)
            return false;
        walk->mesh = &walk->submodel->meshes[walk->meshes_entered++];
        walk->first_index = walk->mesh->first_index;
        walk->command = walk->mesh->commands ? walk->mesh->commands : walk->command;
    }
    int16_t command;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a first mesh has commands
    memcpy(&command, walk->command, sizeof command);
    assert(walk->next + 2 < abs(command));
    const uint8_t *run = walk->command + sizeof command;
    int32_t index = walk->next++, odd = index & 1;
    bool fan = command < 0;
    int32_t picks[3] = {fan ? 0 : index + odd, fan ? index + 1 : index + 1 - odd, index + 2};
    for (int i = 0; i < 3; i++)
        memcpy(&walk->corners[i], run + (size_t)picks[i] * sizeof(mrw_mdl_corner),
               sizeof(mrw_mdl_corner));
    if (picks[2] + 1 == abs(command)) {
        walk->command = run + (size_t)abs(command) * sizeof(mrw_mdl_corner);
        walk->next = 0;
    }
    return true;
}

#endif

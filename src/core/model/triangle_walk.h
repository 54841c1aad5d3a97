/* Turns checked strips and fans into triangles, in order and with their winding. */
#ifndef MRW_MODEL_TRIANGLE_WALK_H
#define MRW_MODEL_TRIANGLE_WALK_H

#include "core/model/model.h"

#include <stdlib.h>

/* A place among a submodel's triangles. Start it zeroed. */
typedef struct triangle_walk {
    const uint8_t *command; /* of the current strip or fan */
    int32_t next;           /* triangle within it */
} triangle_walk;

/* Call it for each mesh of a submodel in turn, then take index_count / 3 triangles. */
static inline void walk_enter(triangle_walk *walk, const mrw_mesh *mesh)
{
    if (mesh->commands)
        *walk = (triangle_walk){mesh->commands, 0};
}

static inline void walk_take(triangle_walk *walk, mrw_mdl_corner corners[3])
{
    int16_t command;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a first mesh has commands
    memcpy(&command, walk->command, sizeof command);
    assert(walk->next + 2 < abs(command));
    const uint8_t *run = walk->command + sizeof command;
    int32_t index = walk->next++, odd = index & 1;
    bool fan = command < 0;
    int32_t picks[3] = {fan ? 0 : index + odd, fan ? index + 1 : index + 1 - odd, index + 2};
    for (int i = 0; i < 3; i++)
        memcpy(&corners[i], run + (size_t)picks[i] * sizeof *corners, sizeof *corners);
    if (picks[2] + 1 == abs(command))
        *walk = (triangle_walk){run + (size_t)abs(command) * sizeof *corners, 0};
}

#endif

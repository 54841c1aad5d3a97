/* What an engine needs in order to render a view, as far as Marrow writes it. */
#ifndef MRW_ABI_VIEW_H
#define MRW_ABI_VIEW_H

#include "abi/studio.h"

/* Of cls.state and cls.signon, once a map is being played. */
#define ENGINE_GOLDSRC_IS_ACTIVE 5
#define ENGINE_XASH3D_IS_ACTIVE 4
#define ENGINE_SIGNON_IS_DONE 2

#define ENGINE_CONTENTS_EMPTY (-1)

/* Xash3D's goes on past this. */
typedef struct engine_view {
    mrw_vec3 origin, angles;
    uint8_t unread_before_time[40];
    float time;
    uint8_t unread_client_state[132];
    void *unread_command_and_movement[2];
    int32_t viewport[4]; /* x, y, width, height, from the upper left */
    int32_t has_next_view;
    int32_t only_client_draws;
} engine_view;

/* It also stands where a node is expected: negative contents end a walk down the tree. */
typedef struct engine_leaf {
    int32_t contents;
    void *unread[31]; /* more than either engine has */
} engine_leaf;

/* A count and a pointer, as model_t pairs them. */
typedef struct engine_array {
    int32_t count;
    void *items;
} engine_array;

/* An engine_model, with the fields that a world needs. */
typedef struct engine_world {
    char name[64];
    int32_t unread_loading;
    int32_t type;
    uint8_t unread_box_and_surfaces[48];
    engine_array unread_submodels, unread_planes, leaves, unread_vertices, unread_edges, nodes;
    uint8_t unread_rest[ENGINE_BY_WIDTH(224, 320)];
} engine_world;

static_assert(offsetof(engine_view, viewport) == ENGINE_BY_WIDTH(208, 216), "ref_params_t");
static_assert(sizeof(engine_world) == sizeof(engine_model) &&
                  offsetof(engine_world, nodes.items) == ENGINE_BY_WIDTH(164, 208),
              "model_t");

#endif

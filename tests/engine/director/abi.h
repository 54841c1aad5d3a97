/* What the director writes to and calls, beyond what the plugin itself reads. */
#ifndef TESTS_ENGINE_DIRECTOR_ABI_H
#define TESTS_ENGINE_DIRECTOR_ABI_H

#include "abi/studio.h"

typedef struct scene_state {
    int32_t type, number;
    uint8_t unread_message[8];
    mrw_vec3 origin, angles;
    int32_t model_index, sequence;
    float frame;
    uint8_t team_colors[4];
    int16_t skin, solid;
    int32_t effects;
    float scale;
    uint8_t flags;
    int32_t render_mode, render_amount;
    uint8_t render_color[3];
    int32_t render_effect, movement;
    float animation_time, frame_rate;
    int32_t body;
    uint8_t controllers[4], blending[4];
    uint8_t unread_velocity_and_box[36];
    int32_t followed;
    uint8_t unread_physics_and_team[28];
    int32_t weapon_model, gait_sequence;
    uint8_t unread_rest[152];
} scene_state;

#define SCENE_MOVEMENT_FOLLOW 12

typedef struct scene_entity {
    int32_t index, is_player;
    scene_state baseline, previous, current;
    uint8_t unread_history[1860];
    mrw_vec3 origin, angles, attachments[4];
    int32_t unread_before_model;
    engine_model *model;
    uint8_t unread_rest[ENGINE_BY_WIDTH(32, 40)];
} scene_entity;

typedef struct scene_view {
    mrw_vec3 origin, angles;
    uint8_t unread_axes_and_time[48];
    int32_t paused;
} scene_view;

typedef struct scene_effects_api {
    engine_function unread[62];
    void *(*add_beam)(const mrw_vec3 *start, const mrw_vec3 *end, int sprite, float life,
                      float width, float noise, float brightness, float speed, int first_frame,
                      float frame_rate, float red, float green, float blue);
    engine_function unread_ring_and_world_light[2];
    engine_point_light *(*allocate_entity_light)(int key);
} scene_effects_api;

typedef struct scene_client_api {
    engine_function unread_sprites_and_variables[20];
    int (*run_command)(const char *text);
    engine_function unread_text[19];
    void (*print)(const char *format, ...);
    engine_function unread_input[11];
    scene_entity *(*view_model)(void);
    scene_entity *(*entity)(int index);
    float (*client_time)(void);
    engine_function unread_world[5];
    engine_model *(*precached_model)(const char *name, int *index);
    int (*show_entity)(int type, scene_entity *entity);
    engine_function unread_files[20];
    const engine_triangle_api *triangles;
    const scene_effects_api *effects;
} scene_client_api;

typedef struct scene_studio_api {
    engine_function unread_memory[3];
    engine_model *(*model_for_name)(const char *name, int fatal_if_missing);
    engine_function unread_models[4];
    scene_state *(*player_state)(int player);
} scene_studio_api;

/* How the client draws studio models. */
typedef struct scene_drawing_api {
    int32_t version;
    int (*draw_model)(int flags);
    int (*draw_player)(int flags, scene_state *state);
} scene_drawing_api;

static_assert(sizeof(scene_state) == sizeof(engine_entity_state) &&
                  offsetof(scene_state, body) == 100 && offsetof(scene_state, weapon_model) == 180,
              "entity_state_t");
static_assert(sizeof(scene_entity) == sizeof(engine_entity) &&
                  offsetof(scene_entity, origin) == 2888 &&
                  offsetof(scene_entity, model) == offsetof(engine_entity, model),
              "cl_entity_t");
static_assert(offsetof(scene_view, paused) == 72, "ref_params_t");
static_assert(ENGINE_SLOT_IS(scene_client_api, run_command, 20) &&
                  ENGINE_SLOT_IS(scene_client_api, view_model, 52) &&
                  ENGINE_SLOT_IS(scene_client_api, precached_model, 60) &&
                  ENGINE_SLOT_IS(scene_client_api, triangles, 82),
              "cl_enginefunc_t");

#endif

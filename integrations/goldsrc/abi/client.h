/* The tables that the engine gives a client library, as far as the plugin reads them. Each goes on
 * past the end of its declaration, by a length that depends on the engine's version. */
#ifndef MRW_ABI_CLIENT_H
#define MRW_ABI_CLIENT_H

#include "abi/studio.h"

#define ENGINE_VARIABLE_IS_SAVED 1
#define ENGINE_VARIABLE_IS_USERINFO 2
#define ENGINE_LOAD_FOR_CALLER 5 /* the file stays in memory until free_file */

/* The sizes of the arrays of entity lights. */
#define ENGINE_GOLDSRC_ENTITY_LIGHTS 64
#define ENGINE_XASH3D_ENTITY_LIGHTS 128
#define ENGINE_SVEN_COOP_ENTITY_LIGHTS 256

#define ENGINE_MAX_PLAYERS 32

/* As HUD_Key_Event numbers them. A key that types has its character, in lower case. */
enum {
    ENGINE_KEY_TAB = 9,
    ENGINE_KEY_ENTER = 13,
    ENGINE_KEY_ESCAPE = 27,
    ENGINE_KEY_BACKSPACE = 127,
    ENGINE_KEY_UP,
    ENGINE_KEY_DOWN,
    ENGINE_KEY_LEFT,
    ENGINE_KEY_RIGHT,
    ENGINE_KEY_ALT,
    ENGINE_KEY_CONTROL,
    ENGINE_KEY_SHIFT,
    ENGINE_KEY_DELETE = 148,
    ENGINE_KEY_HOME = 151,
    ENGINE_KEY_END,
    ENGINE_KEY_WHEEL_DOWN = 239,
    ENGINE_KEY_WHEEL_UP,
    ENGINE_KEY_COUNT = 256
};

typedef int (*engine_message_hook)(const char *name, int size, void *bytes);

/* The SDK's efx_api_t. */
typedef struct engine_effects_api {
    engine_function unread[65];
    engine_point_light *(*allocate_entity_light)(int key);
} engine_effects_api;

/* The SDK's demo_api_t. */
typedef struct engine_demo_api {
    engine_function unread_is_recording;
    int (*is_playing)(void);
} engine_demo_api;

#define ENGINE_ADDRESS_LOOPBACK 1 /* not 127.0.0.1, but the server of this very process */

/* The SDK's netadr_t. */
typedef struct engine_address {
    int32_t type;
    uint8_t unread[16];
} engine_address;

/* The SDK's net_status_t. */
typedef struct engine_network_status {
    int32_t connected; /* in any state but fully disconnected; a local game counts */
    engine_address local, remote;
    double unread[16]; /* room for the rest, whose layout depends on the compiler */
} engine_network_status;

/* The SDK's net_api_t. */
typedef struct engine_network_api {
    engine_function unread_initialize;
    void (*get_status)(engine_network_status *status);
} engine_network_api;

/* The SDK's cl_enginefunc_t. */
typedef struct engine_client_api {
    engine_function unread_sprites[14];
    engine_variable *(*register_variable)(const char *name, const char *value, int flags);
    engine_function unread_variable_values[2];
    int (*add_command)(const char *name, void (*run)(void));
    int (*hook_message)(const char *name, engine_message_hook hook);
    engine_function unread_server_command;
    int (*run_command)(const char *text); /* later, from the command buffer */
    engine_function unread_text[13];
    void (*get_view_angles)(mrw_vec3 *angles);
    void (*set_view_angles)(const mrw_vec3 *angles);
    engine_function unread_max_clients;
    void (*set_variable)(const char *name, float value);
    int (*argument_count)(void);
    const char *(*argument)(int index);
    void (*print)(const char *format, ...);
    void (*print_for_developer)(const char *format, ...);
    engine_function unread_info[5];
    int (*find_launch_option)(const char *option, const char **next);
    engine_function unread_key_event;
    void (*get_pointer)(int *x, int *y); /* in the window's pixels, from its top left */
    engine_function unread_local_player[2];
    engine_entity *(*view_model)(void);
    engine_entity *(*entity_by_index)(int index);
    float (*client_time)(void);
    engine_function unread_world[16];
    const char *(*game_directory)(void);
    engine_variable *(*find_variable)(const char *name);
    engine_function unread_key_binding;
    const char *(*level_name)(void);
    engine_function unread_fade_and_panels[4];
    uint8_t *(*load_file)(const char *path, int storage, int *size);
    engine_function unread_parse;
    void (*free_file)(void *bytes);
    void *triangles;
    const engine_effects_api *effects;
    const void *unread_events;
    const engine_demo_api *demos;
    const engine_network_api *network;
    engine_function unread_voice_and_paths[5];
    const char *(*player_value)(int player, const char *key); /* from 1; NULL for a free slot */
} engine_client_api;

#define ENGINE_PARAMETER_GL_TEXTURE 9 /* of one of the engine's texture slots */
#define ENGINE_PARAMETER_HAS_STENCIL 36

/* Xash3D only. */
typedef struct engine_render_api {
    intptr_t (*get_parameter)(int which, int argument);
    engine_function unread_details_and_lights[4];
    engine_point_light *(*entity_light)(int slot);
    engine_function unread_textures[35];
    engine_function (*get_proc_address)(const char *name);
    engine_function unread_particles_and_sprites[6];
    engine_color (*sample_light)(const mrw_vec3 *start, const mrw_vec3 *end, mrw_vec3 *spot,
                                 mrw_vec3 *direction);
    /* The records that StudioSetupSkin would take its slots from. */
    const void *(*current_textures)(const engine_entity *entity);
} engine_render_api;

static_assert(ENGINE_SLOT_IS(engine_client_api, run_command, 20) &&
                  ENGINE_SLOT_IS(engine_client_api, get_view_angles, 34) &&
                  ENGINE_SLOT_IS(engine_client_api, print, 40) &&
                  ENGINE_SLOT_IS(engine_client_api, find_launch_option, 47) &&
                  ENGINE_SLOT_IS(engine_client_api, view_model, 52) &&
                  ENGINE_SLOT_IS(engine_client_api, client_time, 54) &&
                  ENGINE_SLOT_IS(engine_client_api, find_variable, 72) &&
                  ENGINE_SLOT_IS(engine_client_api, load_file, 79) &&
                  ENGINE_SLOT_IS(engine_client_api, triangles, 82) &&
                  ENGINE_SLOT_IS(engine_client_api, network, 86) &&
                  ENGINE_SLOT_IS(engine_client_api, player_value, 92),
              "cl_enginefunc_t");
static_assert(ENGINE_SLOT_IS(engine_render_api, get_proc_address, 41) &&
                  ENGINE_SLOT_IS(engine_render_api, sample_light, 48),
              "render_api_t");

#endif

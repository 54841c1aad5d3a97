/* What the engine, Metamod and AMX Mod X give a module, as far as this one reads it. Each structure
 * is theirs, and may go on past the end of its declaration. */
#ifndef MRW_SERVER_ABI_H
#define MRW_SERVER_ABI_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#define ENGINE_CALL __stdcall
#else
#define EXPORTED __attribute__((visibility("default")))
#define ENGINE_CALL
#endif

typedef void (*unread_function)(void);
#define SLOT_IS(table, member, slot) (offsetof(table, member) == (slot) * sizeof(void *))
#define OFFSET_IS(type, member, in_32_bits, in_64_bits)                                            \
    (offsetof(type, member) == (sizeof(void *) == 4 ? (in_32_bits) : (in_64_bits)))

/* The engine. */

#define EFFECT_NO_DRAW 128
#define FLAG_BOT (1 << 13)
#define MESSAGE_TO_ONE_RELIABLY 1
#define MESSAGE_OF_ANY_LENGTH (-1)

/* A handle that engine_api.text reads. */
typedef int32_t engine_string;

/* The SDK's edict_t, with its entvars_t from `class_name` on. */
typedef struct edict {
    int32_t is_free, serial;
    void *unread_links[2];
    int32_t unread_leaves_and_time[27];
    void *unread_private_data;
    engine_string class_name;
    int32_t unread_motion[44];
    int32_t model_index;
    engine_string model, view_model, weapon_model;
    int32_t unread_bounds_and_physics[21];
    int32_t effects;
    int32_t unread_animation_and_health[27];
    void *unread_entities[4];
    struct edict *owner;
    void *unread_ground;
    int32_t unread_spawn_flags, flags;
} edict;

static_assert(OFFSET_IS(edict, model_index, 308, 324) && OFFSET_IS(edict, effects, 408, 424) &&
                  OFFSET_IS(edict, owner, 536, 568) && OFFSET_IS(edict, flags, 548, 588),
              "edict_t");

/* The SDK's globalvars_t. */
typedef struct engine_globals {
    float time;
    int32_t unread_game_and_trace[28];
    void *unread_traced_entity;
    int32_t unread_rest[6];
    int32_t client_limit, entity_limit;
} engine_globals;

/* The SDK's enginefuncs_t. */
typedef struct engine_api {
    unread_function unread_world[46];
    void (*begin_message)(int destination, int number, const float *origin, edict *client);
    void (*end_message)(void);
    void (*write_byte)(int value);
    unread_function unread_writers_and_variables[17];
    const char *(*text)(engine_string string);
    engine_string (*copy_text)(const char *text); /* it lasts for the map */
    unread_function unread_offsets[3];
    int (*index_of)(const edict *entity);
    edict *(*entity_at)(int index);
    unread_function unread_search_and_model[2];
    int (*register_message)(const char *name, int size);
    unread_function unread_bones_and_names[5];
    void (*print)(const char *text);
    unread_function unread_whole_line;
    const char *(*argument)(int index);
    int (*argument_count)(void);
    unread_function unread_checksums_and_view[10];
    uint8_t *(*load_file)(const char *path, int *size);
    void (*free_file)(void *bytes);
    unread_function unread_clients[9];
    char *(*userinfo)(edict *client);
    const char *(*info_value)(char *info, const char *key);
    unread_function unread_keys_and_decals[4];
    int (*precache_file)(const char *path);
    unread_function unread_events[13];
    int (*is_visible)(const edict *entity, const uint8_t *set);
    unread_function unread_deltas[13];
    void (*add_command)(const char *name, void (*run)(void));
    unread_function unread_voice[2];
    const char *(*auth_id)(edict *client);
} engine_api;

static_assert(SLOT_IS(engine_api, text, 66) && SLOT_IS(engine_api, index_of, 71) &&
                  SLOT_IS(engine_api, print, 81) && SLOT_IS(engine_api, load_file, 95) &&
                  SLOT_IS(engine_api, userinfo, 106) && SLOT_IS(engine_api, is_visible, 126) &&
                  SLOT_IS(engine_api, auth_id, 143),
              "enginefuncs_t");

/* The SDK's DLL_FUNCTIONS. */
typedef struct game_api {
    unread_function unread_entities[16];
    void (*client_left)(edict *client);
    unread_function unread_kill;
    void (*client_entered)(edict *client);
    unread_function unread_commands[2];
    void (*map_started)(edict *entities, int count, int client_limit);
    void (*map_ended)(void);
    unread_function unread_before_thinking;
    void (*player_thought)(edict *client);
    void (*start_frame)(void);
    unread_function unread_spectators_and_movement[13];
    int (*add_to_packet)(void *state, int index, edict *entity, edict *viewer, int flags,
                         int is_player, uint8_t *set);
} game_api;

static_assert(SLOT_IS(game_api, map_started, 21) && SLOT_IS(game_api, add_to_packet, 39),
              "DLL_FUNCTIONS");

/* The SDK's NEW_DLL_FUNCTIONS. */
typedef struct newer_game_api {
    void (*entity_freed)(edict *entity);
} newer_game_api;

/* Metamod. */

#define META_VERSION "5:13"

enum {
    META_BETWEEN_MAPS = 2,
    META_ANY_TIME = 3
};

enum {
    META_IGNORED = 1,
    META_SKIP_ORIGINAL = 4
};

/* Its plugin_info_t. This one is the module's. */
typedef struct meta_plugin {
    const char *interface_version, *name, *version, *date, *author, *address, *log_tag;
    int32_t loadable, unloadable;
} meta_plugin;

/* Its META_FUNCTIONS. Each is given a zeroed table, to set the hooks in. */
typedef struct meta_getters {
    unread_function unread_old_game_api[2];
    int (*before_game)(game_api *hooks, int *version);
    int (*after_game)(game_api *hooks, int *version);
    int (*before_newer_game)(newer_game_api *hooks, int *version);
    unread_function unread_after_newer_game;
    int (*before_engine)(engine_api *hooks, int *version);
    unread_function unread_after_engine;
} meta_getters;

/* Its meta_globals_t. */
typedef struct meta_globals {
    int32_t result; /* every hook must set it */
} meta_globals;

EXPORTED void ENGINE_CALL GiveFnptrsToDll(const engine_api *engine, const engine_globals *globals);
EXPORTED int Meta_Query(const char *version, meta_plugin **plugin, void *utilities);
EXPORTED int Meta_Attach(int phase, meta_getters *getters, meta_globals *globals, void *game);
EXPORTED int Meta_Detach(int phase, int reason);

/* AMX Mod X. */

#define AMXX_VERSION 4

enum {
    AMXX_OK = 0,
    AMXX_WRONG_VERSION = 1,
    AMXX_MISSING_FUNCTION = 3
};

/* Its amxx_module_info_s. */
typedef struct amxx_module {
    const char *name, *author, *version;
    int32_t reloads_with_map;
    const char *log_tag, *library, *library_class;
} amxx_module;

/* Its AMX_NATIVE_INFO. `arguments[0]` is the size of the rest, in bytes. */
typedef struct amxx_native {
    const char *name;
    int32_t (*run)(void *script, const int32_t *arguments);
} amxx_native;

EXPORTED int AMXX_Query(int *version, amxx_module *module);
EXPORTED int AMXX_Attach(unread_function (*find)(const char *name));
EXPORTED int AMXX_PluginsLoaded(void);
EXPORTED int AMXX_Detach(void);

#endif

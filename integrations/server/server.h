/* The server module's state, and what its files offer each other. Everything runs on the engine's
 * one thread. */
#ifndef MRW_SERVER_SERVER_H
#define MRW_SERVER_SERVER_H

#include "abi.h"

#include <marrow/bindings.h>
#include <marrow/wire.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define RULES_PATH "addons/marrow/rules.json"
#define TEXT_SIZE (MRW_MAX_STRING_LENGTH + 1)
/* Bindings of an entity, and also its values. It must fit in a client's reliable buffer. */
#define MAX_SETTINGS 128
/* The stock engine has 512 places for all that the game and its plugins offer. */
#define MAX_DOWNLOADS 256
#define DOWNLOAD_PATH_SIZE 64

/* A binding or a value, as a plain value. */
typedef struct setting {
    char name[TEXT_SIZE];     /* a preset's path, or a value's key */
    char material[TEXT_SIZE]; /* empty for a value */
    float value;
} setting;

/* Settings in the order in which they apply. It owns the array. */
typedef struct setting_list {
    setting *items;
    uint32_t count, capacity;
} setting_list;

/* What an entity is to show. It is a part of a rule or of an entity. */
typedef struct finish {
    setting_list bindings, values;
} finish;

/* Files for clients to download, as a plain value. */
typedef struct download_list {
    char paths[MAX_DOWNLOADS][DOWNLOAD_PATH_SIZE];
    uint32_t count;
} download_list;

typedef enum condition {
    CONDITION_MODEL,
    CONDITION_CLASS,
    CONDITION_PLAYER,
    CONDITION_AUTH_ID,
    CONDITION_COUNT
} condition;

/* One rule of the owner's file. Its rule_set owns it. */
typedef struct rule {
    char patterns[CONDITION_COUNT][TEXT_SIZE]; /* an empty one is no condition */
    finish finish;
} rule;

/* The owner's file, as it was last read without a fault. The module owns it. */
typedef struct rule_set {
    rule *rules;
    uint32_t count;
    download_list downloads;
} rule_set;

/* All that rules ask about an entity, as a plain value. */
typedef struct entity_traits {
    engine_string class_name, models[3];
    uint32_t player; /* itself, or who owns it; 0 for nobody */
    bool is_player;
} entity_traits;

/* One slot of the engine's entities. It is a part of the module. */
typedef struct tracked_entity {
    int32_t serial;
    entity_traits traits;
    finish own;     /* from commands and scripts, which come after the rules */
    finish sent;    /* what the sender has */
    uint32_t drawn; /* the entity that shows it; 0 until there is anything to show */
    uint32_t age;   /* rises with the id of its record */
    bool through_walls;
} tracked_entity;

/* One slot of the engine's clients. It is a part of the module. */
typedef struct client_slot {
    edict *entity; /* NULL until its first move, before which the engine drops messages */
    bool has_plugin;
    float next_refill;
} client_slot;

/* The engine's calls carry no context, so there is one of these. */
typedef struct server_module {
    const engine_api *engine;
    const engine_globals *globals;
    meta_globals *meta;
    mrw_sender *sender; /* NULL unless Metamod has attached the module */
    rule_set rules;

    /* For the present map. */
    bool has_map, has_complained;
    int message_numbers[MRW_MESSAGE_KIND_COUNT];
    download_list downloads;
    float next_scan, next_rematch;
    uint32_t last_age;
    client_slot clients[MRW_MAX_CLIENTS];
    tracked_entity entities[MRW_MAX_ENTITY + 1];
    bool is_revealed[MRW_MAX_ENTITY + 1]; /* by drawn entity: it is sent through walls */
    const edict *being_revealed;          /* while the game decides whether to send it */
} server_module;

extern server_module server;

/* The module only prints its errors, so they need no code. */
#define FAIL(error, ...) MRW_FAIL(error, MRW_ERROR_MISUSE, __VA_ARGS__)

/* commands.c */

void commands_register(void);
/* Prints one line, whatever bytes it is given. */
MRW_PRINTF(1) void say(const char *format, ...);

/* finish.c */

bool setting_make(setting *made, const char *name, const char *material, float value,
                  mrw_error *error);
/* By name and material. Gives the list's count if it is not there. */
uint32_t settings_find(const setting_list *list, const setting *wanted);
/* One that is there already keeps its place, and takes the value. */
bool settings_put(setting_list *list, const setting *item, mrw_error *error);
bool settings_remove(setting_list *list, const setting *item);
/* Puts all of `top` after the rest, so that it wins. */
bool finish_overlay(finish *base, const finish *top, mrw_error *error);
bool finish_is_empty(const finish *subject);
/* Brings the sender, and `sent` with it, to `wanted`. */
bool finish_send(uint32_t entity, finish *sent, const finish *wanted, mrw_error *error);
void finish_release(finish *subject);

/* presets.c */

/* Reads presets as a client will, and adds each file that it opens to `opened`. */
mrw_renderer *presets_open(download_list *opened, mrw_error *error);
/* Binds each material of the preset whose name matches. It fails if the preset has a fault. */
bool presets_choose(mrw_renderer *reader, const char *path, const char *pattern, finish *chosen,
                    mrw_error *error);
/* Checks a value against the materials that presets_choose gave, and sets it on just those. */
bool presets_set_value(mrw_renderer *reader, finish *chosen, const char *key, float value,
                       mrw_error *error);
bool downloads_add(download_list *list, const char *path, mrw_error *error);
/* Warns of each that clients were not offered when this map started. */
void downloads_report_late(const download_list *wanted);

/* rules.c */

/* Ignores letter case. In a pattern, * is any text and ? any one byte. */
bool matches(const char *pattern, const char *text);
/* Says what it found. After a fault, the rules stay as they were. */
void rules_reload(void);
void rules_release(rule_set *set);
bool rules_apply(const entity_traits *traits, finish *result, mrw_error *error);

/* entities.c */

/* NULL if no entity has this number. */
edict *entities_find(uint32_t index);
/* Applies the rules to what has changed, or to everything, and follows owners. */
void entities_scan(bool rematch_all);
void entities_forget(uint32_t index);
/* For commands and scripts. A call that fails changes nothing. */
bool entities_put(uint32_t index, const setting *item, mrw_error *error);
bool entities_unbind(uint32_t index, const setting *binding, mrw_error *error);
bool entities_clear(uint32_t index, mrw_error *error);
bool entities_set_through_walls(uint32_t index, bool enabled, mrw_error *error);

#endif

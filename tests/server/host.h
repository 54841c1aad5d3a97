/* A model of the engine, Metamod and AMX Mod X, which loads the built module. It knows their tables
 * by slot and their entities by offset, so it shares no declaration with the module. It fails the
 * test for whatever would drop a client or stop a real server. */
#ifndef TESTS_SERVER_HOST_H
#define TESTS_SERVER_HOST_H

#include "proxy/check.h"

#include <marrow/bindings.h>

#define HOST_CLIENTS 32
#define HOST_ENTITIES 900

/* A player's end of the connection. The host owns it. */
typedef struct host_client {
    mrw_renderer *renderer; /* NULL unless he is connected */
    const char *name, *auth_id, *announcement;
    bool is_stalled;  /* he sends no moves, and acknowledges nothing */
    bool has_spawned; /* the engine drops what he is sent before */
    size_t received, unacknowledged, most_unacknowledged; /* in bytes */
} host_client;

/* What a test may read and set. There is one. */
typedef struct host_state {
    host_client clients[HOST_CLIENTS + 1];
    char console[1 << 16]; /* since the last command or map */
    bool has_no_room_for_messages;
} host_state;

extern host_state host;

/* Loads the module, with no files and no map. */
void host_open(void);
void host_close(void);

/* The text is borrowed. NULL removes the file. */
void host_write(const char *path, const char *text);
void host_write_bytes(const char *path, const void *bytes, size_t size);

void host_start_map(void);
/* Players stay connected, and must join again. */
void host_end_map(void);
/* The offered files, each followed by a space. */
const char *host_downloads(void);

/* Runs 100 frames a second. Clients acknowledge after half a second. */
void host_run(float seconds);

/* `announcement` is the value of _marrow. */
void host_join(int index, const char *name, const char *announcement);
void host_make_bot(int index);
void host_leave(int index);

/* A NULL model hides the entity, as the game does with a carried weapon. */
void host_spawn(int index, const char *class_name, const char *model);
void host_set_model(int index, const char *model);
void host_set_owner(int index, int owner);
void host_hold(int player, const char *view_model, const char *weapon_model);
/* The engine tells nobody when it frees an entity that has no private data. */
void host_free(int index, bool tells);

/* Whether the game would send the viewer an entity that is behind a wall. */
bool host_sends_through_wall(int index, int viewer);

/* Words are split at spaces. Returns the console. */
const char *host_type(const char *line);

/* Each letter of `types` is an argument: i for an int, s for a string and f for a double. */
int host_call(const char *native, const char *types, ...);

#endif

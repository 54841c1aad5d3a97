/* The Metamod plugin: its entry points, and the hooks that follow maps, clients and frames. */
#include "server.h"

#include <stdlib.h>
#include <string.h>

/* A client's reliable buffer holds 3,990 bytes, is shared with the game, and is emptied once in a
 * round trip. */
#define BYTES_PER_REFILL 300
#define SECONDS_PER_REFILL 0.1f
/* A server may run 1,000 frames a second, but sends at most 100 updates. */
#define SECONDS_PER_SCAN 0.009f
/* For what changes with no sign in an entity, such as a player's name. */
#define SECONDS_PER_REMATCH 1.0f
/* Above those of NextClientServerApi, which shares the message that registers a string. */
#define FIRST_ID 32768

server_module server;

/* The clock starts again with a map, and can go back when a saved game is loaded. */
static bool is_due(float *next, float interval)
{
    float now = server.globals->time;
    if (now < *next && now >= *next - 2 * interval)
        return false;
    *next = now + interval;
    return true;
}

/* Clients. */

static void send_message(void *user, uint32_t client, const mrw_message *message)
{
    (void)user;
    assert(server.clients[client].has_plugin && server.message_numbers[message->kind]);
    const engine_api *engine = server.engine;
    engine->begin_message(MESSAGE_TO_ONE_RELIABLY, server.message_numbers[message->kind], NULL,
                          server.clients[client].entity);
    for (uint32_t i = 0; i < message->size; i++)
        engine->write_byte(message->payload[i]);
    engine->end_message();
}

/* Sending a message that has no number would stop the server. */
static bool can_send(void)
{
    for (mrw_message_kind kind = 0; kind < MRW_MESSAGE_KIND_COUNT; kind++) {
        if (!server.message_numbers[kind])
            return false;
    }
    return true;
}

static bool has_announced_itself(edict *client)
{
    const char *value = server.engine->info_value(server.engine->userinfo(client), "_marrow");
    return !(client->flags & FLAG_BOT) && value && strtol(value, NULL, 10) >= 1;
}

/* The game runs this when a client's move arrives. So one that has stalled is sent no more. */
static void player_thought(edict *entity)
{
    server.meta->result = META_IGNORED;
    uint32_t index = (uint32_t)server.engine->index_of(entity);
    if (!server.has_map || index >= MRW_MAX_CLIENTS)
        return;
    client_slot *client = &server.clients[index];
    client->entity = entity;
    if (!is_due(&client->next_refill, SECONDS_PER_REFILL))
        return;
    if (!client->has_plugin && can_send() && has_announced_itself(entity)) {
        client->has_plugin = true;
        mrw_sender_add_client(server.sender, index, NULL);
    }
    if (client->has_plugin)
        mrw_sender_refill(server.sender, index);
}

static void reset_client(edict *entity)
{
    server.meta->result = META_IGNORED;
    uint32_t index = (uint32_t)server.engine->index_of(entity);
    if (index >= MRW_MAX_CLIENTS)
        return;
    mrw_sender_remove_client(server.sender, index);
    server.clients[index] = (client_slot){0};
}

static void entity_freed(edict *entity)
{
    /* An engine that is shutting down may no longer know its entities. */
    if (server.has_map)
        entities_forget((uint32_t)server.engine->index_of(entity));
    server.meta->result = META_IGNORED;
}

static void client_left(edict *entity)
{
    if (server.has_map)
        reset_client(entity);
    entity_freed(entity);
}

/* Maps and frames. */

static void begin_map(void)
{
    for (mrw_message_kind kind = 0; kind < MRW_MESSAGE_KIND_COUNT; kind++)
        server.message_numbers[kind] =
            server.engine->register_message(mrw_message_short_name(kind), MESSAGE_OF_ANY_LENGTH);
    if (!can_send())
        say("the engine has no room for four more user messages, so no player gets materials");
    rules_reload();
    server.has_map = true;
}

static void map_started(edict *entities, int count, int client_limit)
{
    (void)entities;
    (void)count;
    (void)client_limit;
    begin_map();
    mrw_error error;
    for (uint32_t i = 0; i < server.rules.downloads.count; i++) {
        if (!downloads_add(&server.downloads, server.rules.downloads.paths[i], &error))
            say("%s", error.message);
    }
    /* The stock engine keeps the pointer, so the text must be its own. */
    const engine_api *engine = server.engine;
    for (uint32_t i = 0; i < server.downloads.count; i++)
        engine->precache_file(engine->text(engine->copy_text(server.downloads.paths[i])));
    server.meta->result = META_IGNORED;
}

static void end_map(void)
{
    mrw_sender_change_map(server.sender);
    for (uint32_t index = 1; index <= MRW_MAX_ENTITY; index++)
        entities_forget(index);
    memset(server.clients, 0, sizeof server.clients);
    server.downloads.count = 0;
    server.has_map = server.has_complained = false;
}

static void map_ended(void)
{
    end_map();
    server.meta->result = META_IGNORED;
}

static void start_frame(void)
{
    /* The module was loaded in the middle of a map. */
    if (!server.has_map) {
        begin_map();
        downloads_report_late(&server.rules.downloads);
    }
    if (is_due(&server.next_scan, SECONDS_PER_SCAN))
        entities_scan(is_due(&server.next_rematch, SECONDS_PER_REMATCH));
    server.meta->result = META_IGNORED;
}

/* Through walls. Only the test of visibility is answered, so the game's other rules hold. */

static int before_packing(void *state, int index, edict *entity, edict *viewer, int flags,
                          int is_player, uint8_t *set) /* NOLINT(readability-non-const-parameter) */
{
    (void)state;
    (void)flags;
    (void)is_player;
    (void)set;
    server.being_revealed = NULL;
    if ((uint32_t)index <= MRW_MAX_ENTITY && server.is_revealed[index]) {
        uint32_t client = (uint32_t)server.engine->index_of(viewer);
        if (client < MRW_MAX_CLIENTS && server.clients[client].has_plugin)
            server.being_revealed = entity;
    }
    server.meta->result = META_IGNORED;
    return 0;
}

static int after_packing(void *state, int index, edict *entity, edict *viewer, int flags,
                         int is_player, uint8_t *set)
{
    (void)index;
    return before_packing(state, 0, entity, viewer, flags, is_player, set);
}

static int is_visible(const edict *entity, const uint8_t *set)
{
    (void)set;
    server.meta->result =
        entity && entity == server.being_revealed ? META_SKIP_ORIGINAL : META_IGNORED;
    return 1;
}

/* Entry points. The signatures are Metamod's. */
/* NOLINTBEGIN(readability-non-const-parameter) */

static int hook_before_game(game_api *hooks, int *version)
{
    (void)version;
    hooks->client_entered = reset_client;
    hooks->add_to_packet = before_packing;
    return 1;
}

static int hook_after_game(game_api *hooks, int *version)
{
    (void)version;
    hooks->client_left = client_left;
    hooks->map_started = map_started;
    hooks->map_ended = map_ended;
    hooks->player_thought = player_thought;
    hooks->start_frame = start_frame;
    hooks->add_to_packet = after_packing;
    return 1;
}

static int hook_before_newer_game(newer_game_api *hooks, int *version)
{
    (void)version;
    hooks->entity_freed = entity_freed;
    return 1;
}

static int hook_before_engine(engine_api *hooks, int *version)
{
    (void)version;
    hooks->is_visible = is_visible;
    return 1;
}

/* NOLINTEND(readability-non-const-parameter) */

void ENGINE_CALL GiveFnptrsToDll(const engine_api *engine, const engine_globals *globals)
{
    server.engine = engine;
    server.globals = globals;
}

int Meta_Query(const char *version, meta_plugin **plugin, void *utilities)
{
    (void)version;
    (void)utilities;
    /* AMX Mod X loads its modules at a time that Metamod counts as "any". */
    static meta_plugin info = {META_VERSION,         "Marrow", "",       "",
                               "The Marrow project", "",       "MARROW", META_ANY_TIME,
                               META_BETWEEN_MAPS};
    info.version = mrw_version();
    *plugin = &info;
    return 1;
}

int Meta_Attach(int phase, meta_getters *getters, meta_globals *globals, void *game)
{
    (void)phase;
    (void)game;
    mrw_error error;
    server.meta = globals;
    server.sender = mrw_sender_create(
        &(mrw_sender_desc){.send = send_message, .first_id = FIRST_ID, .budget = BYTES_PER_REFILL},
        &error);
    if (!server.sender) {
        say("%s", error.message);
        return 0;
    }
    *getters = (meta_getters){.before_game = hook_before_game,
                              .after_game = hook_after_game,
                              .before_newer_game = hook_before_newer_game,
                              .before_engine = hook_before_engine};
    commands_register();
    return 1;
}

int Meta_Detach(int phase, int reason)
{
    (void)phase;
    (void)reason;
    if (server.sender)
        end_map();
    rules_release(&server.rules);
    mrw_sender_destroy(server.sender);
    server.sender = NULL;
    return 1;
}

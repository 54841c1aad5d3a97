/* The connection to a server: whether there is one, what it sends, and when that is forgotten.
 *
 * While connected, only a server may show a model through walls or take its pixels away.
 * So the plugin is connected unless every sign that the engine gives says otherwise. */
#include "client/state.h"

#include <marrow/bindings.h>
#include <marrow/material.h>

/* The host of a game that others have joined is one player among them. Bots do not count. */
static bool plays_alone(const engine_client_api *engine)
{
    int people = 0;
    for (int player = 1; engine->player_value && player <= ENGINE_MAX_PLAYERS; player++) {
        const char *name = engine->player_value(player, "name");
        if (!name || !*name)
            continue;
        const char *bot = engine->player_value(player, "*bot");
        people += !bot || strcmp(bot, "1") != 0;
    }
    return people == 1;
}

void connection_update(client_plugin *plugin)
{
    const engine_client_api *engine = &plugin->engine;
    engine_network_status status = {.connected = 1};
    if (engine->network)
        engine->network->get_status(&status);
    bool plays_demo = engine->demos->is_playing();
    bool connected = status.connected || plays_demo || plugin_has_map(plugin);
    if (!connected && mrw_is_connected(plugin->renderer)) {
        connection_change_map(plugin);
        mrw_disconnect(plugin->renderer);
    }
    mrw_set_connected(plugin->renderer, connected);

    /* Until the next server answers, the address and the players are those of the last one. */
    bool own_game =
        status.connected && !plays_demo && status.remote.type == ENGINE_ADDRESS_LOOPBACK;
    mrw_set_own_game(plugin->renderer, own_game);
    mrw_set_playing_alone(plugin->renderer,
                          own_game && plugin_has_map(plugin) && plays_alone(engine));
}

bool connection_check_unlocked(const client_plugin *plugin)
{
    bool locked = mrw_is_locked(plugin->renderer);
    if (locked)
        console_say(plugin, "materials can be changed only while disconnected, or alone in a "
                            "game of your own");
    return !locked;
}

void connection_confirm(client_plugin *plugin)
{
    mrw_set_connected(plugin->renderer, true);
}

void connection_change_map(client_plugin *plugin)
{
    mrw_interceptor_change_map(plugin->interceptor);
    plugin->index.is_current = false;
    plugin->is_leaving = false;
}

static mrw_message_kind find_kind(const char *name)
{
    int kind = 0;
    while (kind < MRW_MESSAGE_KIND_COUNT &&
           !mrw_equal_ignoring_case(name, mrw_message_name((mrw_message_kind)kind)) &&
           !mrw_equal_ignoring_case(name, mrw_message_short_name((mrw_message_kind)kind)))
        kind++;
    return (mrw_message_kind)kind;
}

void connection_receive(client_plugin *plugin, const char *name, const void *bytes, int size)
{
    mrw_error error;
    if (plugin->is_leaving || size < 0 ||
        mrw_receive_message(plugin->renderer, find_kind(name), bytes, (size_t)size, &error))
        return;
    if (error.code != MRW_ERROR_LIMIT) {
        console_tell_developer(plugin, error.message);
        return;
    }
    console_say(plugin, "disconnecting: %s", error.message);
    plugin->engine.run_command("disconnect\n");
    plugin->is_leaving = true;
}

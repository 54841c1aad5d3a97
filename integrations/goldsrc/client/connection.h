/* The connection to a server: whether there is one, what it sends, and when that is forgotten.
 *
 * While connected, only a server may show a model through walls or take its pixels away.
 * So the plugin is connected unless every sign that the engine gives says otherwise. */
#ifndef MRW_CLIENT_CONNECTION_H
#define MRW_CLIENT_CONNECTION_H

#include "client/plugin.h"

typedef struct connection {
    bool is_leaving; /* the server sent too much, and the engine has been told to disconnect */
} connection;

/* Asks the engine. No callback tells of a disconnect, so call this before each frame
 * and command. */
void connection_update(client_plugin *plugin);

/* For what happens only while connected, whatever the engine would answer. */
void connection_confirm(client_plugin *plugin);

/* Forgets the last map's models, and all that its server sent. */
void connection_change_map(client_plugin *plugin);

void connection_receive(client_plugin *plugin, const char *name, const void *bytes, int size);

#endif

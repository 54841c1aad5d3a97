/* The console commands and the server's messages: the calls that an engine makes with
 * no context. */
#ifndef MRW_CLIENT_COMMANDS_H
#define MRW_CLIENT_COMMANDS_H

#include "client/plugin.h"

void commands_register(client_plugin *plugin);

/* The engine keeps its pointers to them. From now on they do nothing. */
void commands_detach(void);

#endif

/* The table of console commands. */
#ifndef MRW_CLIENT_COMMANDS_H
#define MRW_CLIENT_COMMANDS_H

#include "client/plugin.h"

void commands_register(client_plugin *plugin);

/* The engine keeps its pointers to the commands. From now on they do nothing. */
void commands_detach(void);

#endif

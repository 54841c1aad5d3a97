/* r_mat_edit: an edit session on the console. */
#ifndef MRW_CLIENT_EDIT_COMMAND_H
#define MRW_CLIENT_EDIT_COMMAND_H

#include "client/console.h"

void edit_command_run(client_plugin *plugin, const console_arguments *arguments);

#endif

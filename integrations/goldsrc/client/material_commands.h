/* The r_mat commands, and print_ncl_strings. */
#ifndef MRW_CLIENT_MATERIAL_COMMANDS_H
#define MRW_CLIENT_MATERIAL_COMMANDS_H

#include "client/console.h"

void material_presets(client_plugin *plugin, const console_arguments *arguments);
void material_bind(client_plugin *plugin, const console_arguments *arguments);
void material_set_parameter(client_plugin *plugin, const console_arguments *arguments);
void material_reload(client_plugin *plugin, const console_arguments *arguments);
void material_print_strings(client_plugin *plugin, const console_arguments *arguments);

#endif

/* r_studio_dump and r_studio_elights. */
#ifndef MRW_CLIENT_RECORDERS_H
#define MRW_CLIENT_RECORDERS_H

#include "client/console.h"
#include "client/output_file.h"

typedef struct recorders {
    mrw_dump *dump; /* NULL while none is pending */
    output_path dump_path;
    mrw_light_watch *watch;
} recorders;

void recorders_start_dump(client_plugin *plugin, const console_arguments *arguments);
void recorders_start_light_watch(client_plugin *plugin, const console_arguments *arguments);

void recorders_begin_frame(client_plugin *plugin);
void recorders_add_part(client_plugin *plugin, const mrw_part_report *part);

/* Only for a frame that drew a view. */
void recorders_end_frame(client_plugin *plugin);

void recorders_release(client_plugin *plugin);

#endif

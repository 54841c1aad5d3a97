/* r_studio_info and r_studio_rigid_stats. The renderer's totals are never reset, since a phase
 * capture may be reading them: these keep their own starting points. */
#ifndef MRW_CLIENT_REPORTS_H
#define MRW_CLIENT_REPORTS_H

#include "client/console.h"

typedef struct frame_counts {
    uint64_t packets, meshes, triangles, runs, draw_calls, bytes_uploaded;
} frame_counts;

typedef struct reports {
    frame_counts at_frame_start, last_frame;
    mrw_stats at_rigid_reset;
} reports;

/* Round the views of a frame. */
void reports_begin_frame(client_plugin *plugin);
void reports_end_frame(client_plugin *plugin);

void reports_print_info(client_plugin *plugin, const console_arguments *arguments);
void reports_print_rigid_stats(client_plugin *plugin, const console_arguments *arguments);

#endif

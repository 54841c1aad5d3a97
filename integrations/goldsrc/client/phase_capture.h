/* The r_studio_phases commands. */
#ifndef MRW_CLIENT_PHASE_CAPTURE_H
#define MRW_CLIENT_PHASE_CAPTURE_H

#include "client/console.h"
#include "client/output_file.h"

typedef struct phase_capture {
    mrw_phases *recording; /* kept after it stops, until the next one starts */
    output_name name;
    bool running;
    bool in_world; /* the view has drawn no model yet */

    uint32_t demo_frames; /* drawn since the demo or its map began */
    uint32_t output;      /* of the next view in this frame */
    double time, previous_time;
} phase_capture;

void phase_capture_start(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_stop(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_print_status(client_plugin *plugin, const console_arguments *arguments);
void phase_capture_export(client_plugin *plugin, const console_arguments *arguments);

void phase_capture_change_map(client_plugin *plugin);
void phase_capture_begin_frame(client_plugin *plugin);

/* Before the frame is marked as having a view. */
void phase_capture_begin_view(client_plugin *plugin);

/* No callback tells a client that the world is drawn, so the first model stands for that. */
void phase_capture_note_model(client_plugin *plugin);
void phase_capture_enter(client_plugin *plugin, mrw_phase phase);
void phase_capture_end_view(client_plugin *plugin);

void phase_capture_release(client_plugin *plugin);

#endif

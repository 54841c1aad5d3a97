/* r_studio_ab: one frame by the engine and the next by Marrow, both without materials.
 *
 * It overrides the switches and never sets a variable. So however it ends, even in a crash, the
 * player's settings are what they were. */
#ifndef MRW_CLIENT_AB_CAPTURE_H
#define MRW_CLIENT_AB_CAPTURE_H

#include "client/console.h"
#include "client/output_file.h"
#include "client/screenshot.h"

typedef struct ab_capture {
    bool pending;
    output_path off_path, on_path;
    screenshot off; /* kept until both are taken, so that a pair on disk is always a true one */
} ab_capture;

void ab_capture_start(client_plugin *plugin, const console_arguments *arguments);

void ab_capture_begin_frame(client_plugin *plugin);
void ab_capture_override(const client_plugin *plugin, bool *shader, bool *materials);

/* With the finished view in the framebuffer. */
void ab_capture_end_frame(client_plugin *plugin);

/* Says nothing if none is pending. */
void ab_capture_cancel(client_plugin *plugin, const char *reason);

#endif

/* The plugin's state. Each part has a file of its own, and plugin.c tells them what the engine is
 * doing. */
#ifndef MRW_CLIENT_STATE_H
#define MRW_CLIENT_STATE_H

#include "client/ab_capture.h"
#include "client/connection.h"
#include "client/engine_gl.h"
#include "client/entity_list.h"
#include "client/phase_capture.h"
#include "client/plugin.h"
#include "client/recorders.h"
#include "client/reports.h"
#include "client/variables.h"

#include <marrow/editing.h>
#include <marrow/goldsrc_views.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

struct client_plugin {
    engine_client_api engine; /* a copy, since the proxy lends the original to the client */
    mrw_shading host;
    bool in_sven_coop;
    mrw_interceptor *interceptor;
    mrw_renderer *renderer; /* the interceptor's */
    mrw_engine_views *extra_views;
    engine_gl gl;

    bool has_entity_lights;
    bool wants_warm_up; /* the schedule or the video mode has changed since the last one */
    bool frame_has_view;
    uint64_t frame, view; /* how many have begun */

    variables variables;
    connection connection;
    reports reports;
    entity_list entities;
    recorders recorders;
    ab_capture ab;
    phase_capture phases;
    mrw_edit *edit; /* of r_mat_edit, or NULL */
    mrw_model_id test_quad;
};

/* From the server's first message until the connection ends. */
static inline bool plugin_has_map(const client_plugin *plugin)
{
    const char *level = plugin->engine.level_name();
    return level && *level;
}

/* Makes the interceptor report body parts only while somebody wants them. */
void plugin_update_observer(client_plugin *plugin);

#endif

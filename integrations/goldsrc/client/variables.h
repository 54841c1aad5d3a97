/* The console variables. They are read once a frame, so a frame never mixes two settings. */
#ifndef MRW_CLIENT_VARIABLES_H
#define MRW_CLIENT_VARIABLES_H

#include "client/plugin.h"

#include <marrow/goldsrc.h>
#include <marrow/renderer.h>

typedef enum variable_id {
    VARIABLE_SHADER,
    VARIABLE_MATERIALS,
    VARIABLE_QUEUE,
    VARIABLE_ANISOTROPY,
    VARIABLE_SAMPLER_ARRAYS,
    VARIABLE_SCHEDULE,
    VARIABLE_DEBUG_OUTPUT,
    VARIABLE_TEST_QUAD,
    VARIABLE_COUNT
} variable_id;

typedef struct variables {
    const engine_variable *own[VARIABLE_COUNT]; /* NULL if the engine refused one */

    /* What has been applied, so that a fault is reported once. */
    char schedule_text[32];
    mrw_schedule schedule;
    mrw_gl_debug debug;
} variables;

void variables_register(client_plugin *plugin);
void variables_apply(client_plugin *plugin);
bool variables_is_on(const client_plugin *plugin, variable_id id);

const char *variables_schedule_name(mrw_schedule schedule);

/* What a recording should be read with: the host, the map, and the variables that shape a frame.
 * The strings are valid until the engine runs again. */
typedef struct setting_list {
    mrw_setting items[24];
    uint32_t count;
} setting_list;

setting_list variables_list_settings(const client_plugin *plugin);

#endif

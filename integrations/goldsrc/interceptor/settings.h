/* The engine's variables that change how it would draw a model. */
#ifndef MRW_INTERCEPTOR_SETTINGS_H
#define MRW_INTERCEPTOR_SETTINGS_H

#include "abi/studio.h"

#include <marrow/shading.h>

typedef struct mrw_engine_settings {
    mrw_gamma gamma;
    uint32_t skin_state; /* changes with whatever makes the engine filter or pick skins anew */
    float shell_frequency;
    bool shadows;
    bool sorts_meshes;
    bool mirrors_view_model;
    bool ignores_entity_lights;
} mrw_engine_settings;

#define MRW_ENGINE_VARIABLE_COUNT 14

/* Start it zeroed on each map. Names are looked up only then, as a miss makes Xash3D complain. */
typedef struct mrw_engine_variables {
    bool were_looked_up;
    const engine_variable *found[MRW_ENGINE_VARIABLE_COUNT];
} mrw_engine_variables;

mrw_engine_settings mrw_read_engine_settings(mrw_engine_variables *variables,
                                             const engine_studio_api *engine, mrw_shading host);

#endif

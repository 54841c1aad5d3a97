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

/* Looks each one up by name: an engine may free a variable, or register it late. */
mrw_engine_settings mrw_read_engine_settings(const engine_studio_api *engine, mrw_shading host);

#endif

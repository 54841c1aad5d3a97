/* The engine's variables that change how it would draw a model. */
#ifndef MRW_INTERCEPTOR_SETTINGS_H
#define MRW_INTERCEPTOR_SETTINGS_H

#include "abi/studio.h"

#include <marrow/shading.h>

/* The values of the engine's variables in one frame. */
typedef struct mrw_engine_settings {
    mrw_gamma gamma;
    char skin_state[5][32]; /* whatever makes the engine filter or pick skins anew */
    float shell_frequency;
    bool sorts_meshes;
    bool ignores_entity_lights;
    bool shows_lightmap;   /* and white in place of skins */
    bool whitens_skins;    /* GoldSrc's r_fullbright 2 */
    bool has_hard_sprites; /* those in normal mode do not blend */
} mrw_engine_settings;

#define MRW_ENGINE_VARIABLE_COUNT 15

/* Start it zeroed on each map. Names are looked up only then, as a miss makes Xash3D complain. */
typedef struct mrw_engine_variables {
    bool were_looked_up;
    const engine_variable *found[MRW_ENGINE_VARIABLE_COUNT];
} mrw_engine_variables;

void mrw_find_engine_variables(mrw_engine_variables *variables, const engine_studio_api *engine,
                               mrw_shading host);

mrw_engine_settings mrw_read_engine_settings(const mrw_engine_variables *variables,
                                             mrw_shading host);

/* These are read at each use: a client may change the first between two body parts, and the others
 * are needed before a frame's first model is set up. */
bool mrw_mirrors_view_model(const mrw_engine_variables *variables);
bool mrw_casts_shadows(const mrw_engine_variables *variables);
bool mrw_is_fullbright(const mrw_engine_variables *variables);

#endif

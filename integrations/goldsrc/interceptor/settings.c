#include "interceptor/settings.h"

#include <float.h>
#include <math.h>

static float value_of(const engine_studio_api *engine, const char *name, float if_missing)
{
    const engine_variable *variable = engine->find_variable(name);
    return variable ? variable->value : if_missing;
}

/* The engines put these back in range too, but perhaps only after this frame. */
static float gamma_of(const engine_studio_api *engine, const char *name, float if_missing)
{
    return fminf(fmaxf(value_of(engine, name, if_missing), 1.8f), 3);
}

/* FNV-1a over their texts, since gl_texturemode is not a number. */
static uint32_t hash_skin_state(const engine_studio_api *engine)
{
    static const char *const names[] = {
        "gl_anisotropy",  "gl_ansio",   "gl_texture_nearest", "gl_texture_lodbias",
        "gl_texturemode", "r_lightmap", "r_fullbright",
    };
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const engine_variable *variable = engine->find_variable(names[i]);
        const char *text = variable && variable->string ? variable->string : "";
        do
            hash = (hash ^ (uint8_t)*text) * 16777619u;
        while (*text++);
    }
    return hash;
}

mrw_engine_settings mrw_read_engine_settings(const engine_studio_api *engine, mrw_shading host)
{
    bool xash = host == MRW_SHADING_XASH3D;
    float shell_frequency = value_of(engine, "r_glowshellfreq", 2.2f);
    return (mrw_engine_settings){
        .gamma = {gamma_of(engine, "gamma", 2.5f), gamma_of(engine, "texgamma", 2),
                  gamma_of(engine, "lightgamma", 2.5f),
                  fminf(fmaxf(value_of(engine, "brightness", 0), 0), xash ? 3.0f : 100.0f)},
        .skin_state = hash_skin_state(engine),
        /* To a pass, 0 is the default and not a standstill. */
        .shell_frequency = shell_frequency != 0 ? shell_frequency : FLT_MIN,
        .shadows = value_of(engine, "r_shadows", 0) != 0,
        .sorts_meshes = xash && value_of(engine, "r_studio_sort_textures", 0) != 0,
        .mirrors_view_model = value_of(engine, "cl_righthand", 0) > 0,
        .ignores_entity_lights = xash && value_of(engine, "r_dynamic", 1) == 0,
    };
}

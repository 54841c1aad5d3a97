#include "interceptor/settings.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef enum variable {
    GAMMA,
    TEXTURE_GAMMA,
    LIGHT_GAMMA,
    BRIGHTNESS,
    SHELL_FREQUENCY,
    SHADOWS,
    RIGHT_HAND,
    SORT_TEXTURES,
    DYNAMIC_LIGHT,
    SPRITE_BLEND,
    /* From here on, each changes the skins. */
    ANISOTROPY,
    FILTER,
    LOD_BIAS,
    LIGHTMAP_ONLY,
    FULLBRIGHT,
    VARIABLE_COUNT
} variable;

static_assert(VARIABLE_COUNT == MRW_ENGINE_VARIABLE_COUNT, "see settings.h");

/* In GoldSrc, then in Xash3D. */
static const char *const names[VARIABLE_COUNT][2] = {
    [GAMMA] = {"gamma", "gamma"},
    [TEXTURE_GAMMA] = {"texgamma", "texgamma"},
    [LIGHT_GAMMA] = {"lightgamma", "lightgamma"},
    [BRIGHTNESS] = {"brightness", "brightness"},
    [SHELL_FREQUENCY] = {"r_glowshellfreq", "r_glowshellfreq"},
    [SHADOWS] = {NULL, "r_shadows"}, /* in GoldSrc that name can only be a mod's */
    [RIGHT_HAND] = {"cl_righthand", "cl_righthand"},
    [SORT_TEXTURES] = {NULL, "r_studio_sort_textures"},
    [DYNAMIC_LIGHT] = {NULL, "r_dynamic"},
    [SPRITE_BLEND] = {"gl_spriteblend", NULL},
    [ANISOTROPY] = {"gl_ansio", "gl_anisotropy"},
    [FILTER] = {"gl_texturemode", "gl_texture_nearest"},
    [LOD_BIAS] = {NULL, "gl_texture_lodbias"},
    [LIGHTMAP_ONLY] = {"r_lightmap", "r_lightmap"},
    [FULLBRIGHT] = {"r_fullbright", "r_fullbright"},
};

static float value_of(const mrw_engine_variables *variables, variable which, float if_missing)
{
    return variables->found[which] ? variables->found[which]->value : if_missing;
}

/* The engines put these back in range too, but perhaps only after this frame. */
static float gamma_of(const mrw_engine_variables *variables, variable which, float if_missing)
{
    return fminf(fmaxf(value_of(variables, which, if_missing), 1.8f), 3);
}

/* By their texts, since gl_texturemode is not a number. */
static void note_skin_state(mrw_engine_settings *settings, const mrw_engine_variables *variables)
{
    static_assert(sizeof settings->skin_state / sizeof *settings->skin_state ==
                      VARIABLE_COUNT - ANISOTROPY,
                  "see settings.h");
    for (variable which = ANISOTROPY; which < VARIABLE_COUNT; which++) {
        const engine_variable *found = variables->found[which];
        if (found && found->string)
            strncpy(settings->skin_state[which - ANISOTROPY], found->string,
                    sizeof *settings->skin_state - 1);
    }
}

void mrw_find_engine_variables(mrw_engine_variables *variables, const engine_studio_api *engine,
                               mrw_shading host)
{
    bool xash = host == MRW_SHADING_XASH3D;
    for (variable which = GAMMA; which < VARIABLE_COUNT && !variables->were_looked_up; which++)
        variables->found[which] =
            names[which][xash] ? engine->find_variable(names[which][xash]) : NULL;
    variables->were_looked_up = true;
}

mrw_engine_settings mrw_read_engine_settings(const mrw_engine_variables *variables,
                                             mrw_shading host)
{
    bool xash = host == MRW_SHADING_XASH3D;
    float shell_frequency = value_of(variables, SHELL_FREQUENCY, 2.2f);
    mrw_engine_settings settings = {
        .gamma = {gamma_of(variables, GAMMA, 2.5f), gamma_of(variables, TEXTURE_GAMMA, 2),
                  gamma_of(variables, LIGHT_GAMMA, 2.5f),
                  fminf(fmaxf(value_of(variables, BRIGHTNESS, 0), 0), xash ? 3.0f : 100.0f)},
        /* To a pass, 0 is the default and not a standstill. */
        .shell_frequency = shell_frequency != 0 ? shell_frequency : FLT_MIN,
        .sorts_meshes = value_of(variables, SORT_TEXTURES, 0) != 0,
        .ignores_entity_lights = value_of(variables, DYNAMIC_LIGHT, 1) == 0,
        .shows_lightmap = value_of(variables, LIGHTMAP_ONLY, 0) != 0,
        .whitens_skins = !xash && value_of(variables, FULLBRIGHT, 0) >= 2,
        .has_hard_sprites = value_of(variables, SPRITE_BLEND, 1) == 0,
    };
    note_skin_state(&settings, variables);
    return settings;
}

bool mrw_mirrors_view_model(const mrw_engine_variables *variables)
{
    return value_of(variables, RIGHT_HAND, 0) > 0;
}

bool mrw_casts_shadows(const mrw_engine_variables *variables)
{
    return value_of(variables, SHADOWS, 0) != 0;
}

bool mrw_is_fullbright(const mrw_engine_variables *variables)
{
    return value_of(variables, FULLBRIGHT, 0) != 0;
}

#include "core/shaders/shading.h"

#include "core/base/base.h"

#include <math.h>

#define GOLDSRC_PROFILE                                                                            \
    .light_table_step = 4, .entity_light_count = 3, .entity_light_threshold = 0.004f,              \
    .fog_skips_translucent_modes = true, .shell_thickness_per_amount = 0.05f,                      \
    .shadow_slant_x = -0.70711f

static const mrw_profile profiles[] = {
    [MRW_SHADING_GOLDSRC] = {GOLDSRC_PROFILE},
    [MRW_SHADING_SVENGINE] = {GOLDSRC_PROFILE, .honors_fullbright = true},
    [MRW_SHADING_XASH3D] =
        {
            .masked_skins_skip_gamma = true,
            .mipmap_flag_means_none = true,
            .mipmap_flag_keeps_holes_black = true,
            .remaps_by_prefix = true,
            .light_table_step = 1,
            .truncates_colors_to_bytes = true,
            .honors_fullbright = true,
            .fullbright_takes_light_color = true,
            .entity_light_count = 4,
            .entity_light_threshold = 0.05f,
            .adds_falloff_to_light_color = true,
            .mirror_negates_light_incidence = true,
            .lights_stored_vectors = true,
            .masked_overrides_additive = true,
            .adds_by_alpha_in_translucent_modes = true,
            .fog_skips_additive = true,
            .shell_thickness_per_amount = 1.0f / 128,
            .shell_least_amount = 1,
            .shell_has_smooth_normals = true,
            .black_shell_is_white = true,
            .shadow_slant_by_light = 8,
        },
};

const mrw_profile *mrw_profile_of(mrw_shading shading)
{
    return (size_t)shading < MRW_COUNT_OF(profiles) ? &profiles[shading] : NULL;
}

static bool resolve(float *value, const char *name, float fallback, float low, float high,
                    mrw_error *error)
{
    if (*value == 0)
        *value = fallback;
    if (*value >= low && *value <= high)
        return true;
    return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s is %s; it must be from %s to %s", name,
                    mrw_spell_number(*value).text, mrw_spell_number(low).text,
                    mrw_spell_number(high).text);
}

bool mrw_gamma_resolve(mrw_gamma *gamma, mrw_error *error)
{
    return resolve(&gamma->gamma, "gamma", 2.5f, 1, 4, error) &&
           resolve(&gamma->texgamma, "texgamma", 2, 1, 4, error) &&
           resolve(&gamma->lightgamma, "lightgamma", 2.5f, 1, 4, error) &&
           resolve(&gamma->brightness, "brightness", 0, 0, 100, error);
}

/* Where two powers cancel, the exact result is whole, and rounding must not truncate it to one
 * less. */
static float truncated(double fraction, double scale)
{
    return (float)fmin(floor(fraction * scale + 1e-9), scale);
}

static double light_curve(double fraction, mrw_gamma gamma)
{
    double lit = fmax(gamma.brightness, 1) * pow(fraction, gamma.lightgamma);
    double knee = 0.125 - 0.075 * pow(fmin(gamma.brightness, 1), 2);
    double lifted = lit <= knee ? 0.125 * lit / knee : 0.125 + 0.875 * (lit - knee) / (1 - knee);
    return pow(lifted, 1.0 / gamma.gamma);
}

void mrw_gamma_build(mrw_gamma_tables *tables, mrw_gamma resolved, const mrw_profile *profile)
{
    double texture_power = (double)resolved.texgamma / resolved.gamma;
    for (int i = 0; i < 256; i++)
        tables->texture[i] = (uint8_t)truncated(pow(i / 255.0, texture_power), 255);

    for (uint32_t i = 0; i < MRW_GAMMA_ENTRIES; i++) {
        uint32_t stepped = i - i % profile->light_table_step;
        tables->entries[i] = (mrw_gamma_entry){
            .light = truncated(light_curve(stepped / 1023.0, resolved), 1023) / 1023,
            .linear = truncated(pow(i / 1023.0, resolved.gamma), 1023),
            .screen = truncated(pow(i / 1023.0, 1.0 / resolved.gamma), 1023) / 1023,
        };
    }
}

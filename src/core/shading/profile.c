#include "core/shading/profile.h"

#include "core/base/memory.h"

static const mrw_profile profiles[] = {
    [MRW_SHADING_GOLDSRC] =
        {
            .light_table_step = 4,
            .entity_light_count = 3,
            .entity_light_threshold = 0.004f,
            .fog_skips_translucent_modes = true,
            .shell_thickness_per_amount = 0.05f,
            .shadow_slant_x = -0.70711f,
        },
    [MRW_SHADING_XASH3D] =
        {
            .masked_skins_skip_gamma = true,
            .mipmap_flag_means_none = true,
            .mipmap_flag_keeps_holes_black = true,
            .remaps_by_prefix = true,
            .light_table_step = 1,
            .truncates_colors_to_bytes = true,
            .honors_fullbright = true,
            .entity_light_count = 4,
            .entity_light_threshold = 0.05f,
            .adds_falloff_to_light_color = true,
            .mirror_negates_light_incidence = true,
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

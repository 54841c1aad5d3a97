/* Every way in which the engines' pictures differ. No other code asks which engine it imitates. */
#ifndef MRW_SHADING_PROFILE_H
#define MRW_SHADING_PROFILE_H

#include <marrow/shading.h>

#define MRW_MAX_ENTITY_LIGHTS 4

typedef struct mrw_profile {
    /* Skins */
    bool masked_skins_skip_gamma;
    bool mipmap_flag_means_none;
    bool mipmap_flag_keeps_holes_black; /* otherwise they take their neighbours' colour */
    bool remaps_by_prefix;              /* otherwise the whole name must fit the pattern */

    /* Vertex light */
    uint32_t light_table_step; /* of the 1,024 entries, only each nth is used */
    bool truncates_colors_to_bytes;
    bool honors_fullbright;

    /* Entity lights */
    uint32_t entity_light_count;
    float entity_light_threshold;
    bool adds_falloff_to_light_color;    /* otherwise it multiplies */
    bool mirror_negates_light_incidence; /* otherwise the normal's Y, except on chrome */

    /* Blending */
    bool masked_overrides_additive;
    bool adds_by_alpha_in_translucent_modes;
    bool fog_skips_additive;
    bool fog_skips_translucent_modes;

    /* Glow shell */
    float shell_thickness_per_amount;
    uint8_t shell_least_amount;
    bool shell_has_smooth_normals; /* otherwise the first normal that each vertex is paired with */
    bool black_shell_is_white;

    /* Planar shadow: how far a point moves for each unit of its height */
    float shadow_slant_x;
    float shadow_slant_by_light; /* times the light's direction */
} mrw_profile;

/* NULL if there is no such shading. */
const mrw_profile *mrw_profile_of(mrw_shading shading);

#endif

/* How the engines shade: their differences, their gamma tables, and a renderer's choice of both. */
#ifndef MRW_SHADERS_SHADING_H
#define MRW_SHADERS_SHADING_H

#include <marrow/shading.h>

#define MRW_MAX_ENTITY_LIGHTS 4

/* Every way in which the engines' pictures differ: one constant for each. No other code asks
 * which engine it imitates. */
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
    bool fullbright_takes_light_color; /* otherwise it is white */

    /* Entity lights */
    uint32_t entity_light_count;
    float entity_light_threshold;
    bool adds_falloff_to_light_color;    /* otherwise it multiplies */
    bool mirror_negates_light_incidence; /* otherwise the normal's Y, except on chrome */

    /* Bone weights: a blended normal stays short, and chrome and entity lights get the vectors of
     * the bind pose. Otherwise such a model is lit as any other. */
    bool lights_stored_vectors;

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

#define MRW_GAMMA_ENTRIES 1024

/* One texel of the table that the vertex shader reads. */
typedef struct mrw_gamma_entry {
    float light;  /* 0 to 1, for a light level of index / 4 */
    float linear; /* 0 to 1023, for a colour of index / 1023 */
    float screen; /* 0 to 1, for a linear value of index */
    float unused;
} mrw_gamma_entry;

/* The engines' gamma tables. Their truncation is part of the picture, so the GPU reads tables
 * too. */
typedef struct mrw_gamma_tables {
    uint8_t texture[256];
    mrw_gamma_entry entries[MRW_GAMMA_ENTRIES];
} mrw_gamma_tables;

/* Fills in the defaults, and fails for a value out of range. */
bool mrw_gamma_resolve(mrw_gamma *gamma, mrw_error *error);

void mrw_gamma_build(mrw_gamma_tables *tables, mrw_gamma resolved, const mrw_profile *profile);

/* The renderer's settings that decide how a model looks, apart from the draw's own. */
typedef struct mrw_look {
    const mrw_profile *profile;
    mrw_filter filter;
    mrw_mipmaps mipmaps;
    mrw_gamma_tables gamma;
} mrw_look;

#endif

#include "core/draw/mesh_style.h"

static uint16_t shading_flags(const mrw_profile *profile, mrw_render_mode mode, mrw_layer layer,
                              uint32_t texture_flags)
{
    if (layer == MRW_LAYER_SHELL)
        return MRW_MESH_SHELL | MRW_MESH_CHROME | MRW_MESH_UNLIT;
    uint16_t chrome = texture_flags & MRW_TEXTURE_CHROME ? MRW_MESH_CHROME : 0;
    if (mode == MRW_RENDER_ADDITIVE)
        return chrome | MRW_MESH_GRAY;
    if ((texture_flags & MRW_TEXTURE_FULLBRIGHT) && profile->honors_fullbright)
        return chrome | MRW_MESH_UNLIT;
    return texture_flags & MRW_TEXTURE_FLAT_SHADE ? chrome | MRW_MESH_FLAT : chrome;
}

static mrw_level least_level(uint16_t flags)
{
    if (flags & MRW_MESH_SHELL)
        return MRW_LEVEL_PLAIN; /* it has a program of its own, and asks nothing of the surfaces' */
    if (flags & MRW_MESH_MASKED)
        return MRW_LEVEL_CUTOUT;
    return flags & MRW_MESH_CHROME ? MRW_LEVEL_CHROME : MRW_LEVEL_PLAIN;
}

static mrw_mesh_style find_style(const mrw_profile *profile, mrw_render_mode mode, mrw_layer layer,
                                 uint32_t texture_flags)
{
    mrw_mesh_style style = {.flags = shading_flags(profile, mode, layer, texture_flags)};
    bool adds = mode == MRW_RENDER_ADDITIVE || layer == MRW_LAYER_SHELL;
    style.blend = mode == MRW_RENDER_NORMAL ? MRW_BLEND_OFF : MRW_BLEND_ALPHA;
    style.blend = adds ? MRW_BLEND_ADD : style.blend;
    style.depth = adds ? MRW_DEPTH_TEST : MRW_DEPTH_WRITE;
    bool glows = adds || mode == MRW_RENDER_GLOW;

    bool masked = texture_flags & MRW_TEXTURE_MASKED;
    if (masked) {
        style.flags |= MRW_MESH_MASKED;
        style.depth = MRW_DEPTH_WRITE;
    }
    if ((texture_flags & MRW_TEXTURE_ADDITIVE) && !(masked && profile->masked_overrides_additive)) {
        if (mode == MRW_RENDER_NORMAL) {
            style.blend = MRW_BLEND_ADD;
            style.depth = MRW_DEPTH_TEST;
            glows = true;
        } else if (profile->adds_by_alpha_in_translucent_modes) {
            style.blend = MRW_BLEND_ADD_BY_ALPHA;
        }
    }

    if ((glows && profile->fog_skips_additive) ||
        (mode != MRW_RENDER_NORMAL && profile->fog_skips_translucent_modes))
        style.flags |= MRW_MESH_UNFOGGED;
    if (style.blend != MRW_BLEND_OFF)
        style.flags |= MRW_MESH_BLENDED;
    style.keeps_order = style.blend != MRW_BLEND_OFF;
    style.level = (uint8_t)least_level(style.flags);
    return style;
}

static mrw_mesh_style shadow_style(const mrw_profile *profile, mrw_render_mode mode)
{
    uint16_t unfogged = find_style(profile, mode, MRW_LAYER_SURFACE, 0).flags & MRW_MESH_UNFOGGED;
    return (mrw_mesh_style){.flags = MRW_MESH_SHADOW | MRW_MESH_BLENDED | unfogged,
                            .blend = MRW_BLEND_ALPHA,
                            .depth = MRW_DEPTH_WRITE_NEARER,
                            .keeps_order = true};
}

void mrw_mesh_styles_build(mrw_mesh_styles *styles, const mrw_profile *profile)
{
    for (mrw_render_mode mode = MRW_RENDER_NORMAL; mode <= MRW_RENDER_ADDITIVE; mode++) {
        for (uint32_t flags = 0; flags < MRW_STYLED_FLAGS; flags++) {
            for (mrw_layer layer = MRW_LAYER_SURFACE; layer <= MRW_LAYER_SHELL; layer++)
                styles->by[mode][layer][flags] = find_style(profile, mode, layer, flags);
            styles->by[mode][MRW_LAYER_SHADOW][flags] = shadow_style(profile, mode);
        }
    }
}

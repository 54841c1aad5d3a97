#include "core/draw/lighting.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <string.h>

/* What the engines give a model when there is no world. */
#define DEFAULT_AMBIENT 192

static uint8_t to_byte(float level)
{
    return (uint8_t)(int)(mrw_clamp(level, 0, 255) + 0.5f); // NOLINT(bugprone-incorrect-roundings)
}

static mrw_light_record record_light(const mrw_entity_light *light, const mrw_look *look)
{
    const mrw_gamma_entry *entries = look->gamma.entries;
    return (mrw_light_record){
        .origin = {light->origin.x, light->origin.y, light->origin.z},
        .radius_squared = light->radius * light->radius,
        .linear_color = {entries[light->color.r * 4].linear, entries[light->color.g * 4].linear,
                         entries[light->color.b * 4].linear},
    };
}

/* Keeps the strongest, and of equals the earliest. */
static void choose_entity_lights(mrw_packet_record *record, const mrw_draw_desc *desc,
                                 const mrw_look *look)
{
    uint32_t most = look->profile->entity_light_count;
    float strengths[MRW_MAX_ENTITY_LIGHTS] = {0};
    for (uint32_t i = 0; i < desc->entity_light_count; i++) {
        const mrw_entity_light *light = &desc->entity_lights[i];
        float reach = light->radius * light->radius;
        float distance = glm_vec3_distance2(MRW_XYZ(light->origin), MRW_XYZ(desc->origin));
        float strength = distance < reach ? 1 : reach / distance;
        if (!(strength > look->profile->entity_light_threshold && strength > strengths[most - 1]))
            continue;

        uint32_t place = MRW_MIN(record->light_count, most - 1);
        record->light_count = place + 1;
        for (; place > 0 && strengths[place - 1] < strength; place--) {
            strengths[place] = strengths[place - 1];
            record->lights[place] = record->lights[place - 1];
        }
        strengths[place] = strength;
        record->lights[place] = record_light(light, look);
    }
}

void mrw_light_surface(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look)
{
    const mrw_light *light = &desc->light;
    bool white = mrw_vec3_is_zero(light->color), downward = mrw_vec3_is_zero(light->direction);
    bool unset = white && downward && light->ambient == 0 && light->shade == 0;

    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec3_normalize_to(downward ? (vec3){0, 0, -1} : MRW_XYZ(light->direction),
                          record->light_direction);
    mrw_vec3 color = white ? (mrw_vec3){1, 1, 1} : light->color;
    record->color[0] = mrw_clamp(color.x, 0, 1);
    record->color[1] = mrw_clamp(color.y, 0, 1);
    record->color[2] = mrw_clamp(color.z, 0, 1);
    record->ambient = unset ? DEFAULT_AMBIENT : to_byte(light->ambient);
    record->shade = to_byte(light->shade);
    record->amount = desc->render_mode == MRW_RENDER_NORMAL ? 255 : desc->render_amount;
    if (desc->entity_light_count > 0)
        choose_entity_lights(record, desc, look);
}

void mrw_light_shell(mrw_packet_record *record, const mrw_draw_desc *desc, const mrw_look *look)
{
    const mrw_profile *profile = look->profile;
    mrw_rgb color = desc->render_color;
    if (profile->black_shell_is_white && !color.r && !color.g && !color.b)
        color = (mrw_rgb){255, 255, 255};

    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec3_divs((vec3){color.r, color.g, color.b}, 255, record->color);
    record->amount = 255;
    record->shell_thickness = profile->shell_thickness_per_amount *
                              (float)MRW_MAX(desc->render_amount, profile->shell_least_amount);
}

void mrw_light_shadow(mrw_packet_record *record, const mrw_packet_record *surface, float ground,
                      const mrw_look *look)
{
    const mrw_profile *profile = look->profile;
    memset(record, 0, offsetof(mrw_packet_record, lights));
    glm_vec2_scale((float *)surface->light_direction, profile->shadow_slant_by_light,
                   record->light_direction);
    record->light_direction[0] += profile->shadow_slant_x;
    record->light_direction[2] = ground;
    record->amount = surface->amount;
}

static uint16_t shading_flags(mrw_render_mode mode, mrw_layer layer, uint32_t texture_flags)
{
    if (layer == MRW_LAYER_SHELL)
        return MRW_MESH_SHELL | MRW_MESH_CHROME | MRW_MESH_UNLIT;
    uint16_t chrome = texture_flags & MRW_TEXTURE_CHROME ? MRW_MESH_CHROME : 0;
    if (mode == MRW_RENDER_ADDITIVE)
        return chrome | MRW_MESH_GRAY;
    if (texture_flags & MRW_TEXTURE_FULLBRIGHT)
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
    mrw_mesh_style style = {.flags = shading_flags(mode, layer, texture_flags)};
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

void mrw_mesh_styles_build(mrw_mesh_styles *styles, const mrw_profile *profile,
                           uint32_t honored_flags)
{
    const uint32_t ignored =
        profile->honors_fullbright ? 0 : MRW_TEXTURE_FULLBRIGHT & ~honored_flags;
    styles->honored_flags = honored_flags;
    styles->overrides = (honored_flags & MRW_TEXTURE_FULLBRIGHT ? MRW_OVERRIDE_FULLBRIGHT : 0) |
                        (honored_flags & MRW_TEXTURE_TWO_SIDED ? MRW_OVERRIDE_TWO_SIDED : 0) |
                        (honored_flags & MRW_TEXTURE_DOUBLE_FACE ? MRW_OVERRIDE_DOUBLE_FACE : 0);
    for (mrw_render_mode mode = MRW_RENDER_NORMAL; mode <= MRW_RENDER_ADDITIVE; mode++) {
        for (uint32_t flags = 0; flags < MRW_STYLED_FLAGS; flags++) {
            for (mrw_layer layer = MRW_LAYER_SURFACE; layer <= MRW_LAYER_SHELL; layer++)
                styles->by[mode][layer][flags] = find_style(profile, mode, layer, flags & ~ignored);
            styles->by[mode][MRW_LAYER_SHADOW][flags] = shadow_style(profile, mode);
        }
    }
}

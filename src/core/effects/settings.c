#include "core/effects/settings.h"

#include <math.h>
#include <string.h>

static const float *values_of(const mrw_surface *surface, mrw_role role)
{
    return &surface->values[surface->program->roles[role]->index];
}

static float value_of(const mrw_surface *surface, mrw_role role)
{
    return surface && surface->program->has_contract ? *values_of(surface, role) : 0;
}

bool mrw_surface_has_effect(const mrw_surface *surface)
{
    return value_of(surface, MRW_ROLE_OCCLUDED_AMOUNT) > 0 ||
           value_of(surface, MRW_ROLE_OUTLINE_WIDTH) > 0;
}

mrw_effect_settings mrw_effect_settings_of(const mrw_surface *surface, float opacity)
{
    if (!mrw_surface_has_effect(surface))
        return (mrw_effect_settings){0};
    mrw_effect_settings settings = {.width = value_of(surface, MRW_ROLE_OUTLINE_WIDTH),
                                    .glow_radius = value_of(surface, MRW_ROLE_GLOW_RADIUS),
                                    .glow_strength = value_of(surface, MRW_ROLE_GLOW_STRENGTH),
                                    .mode = value_of(surface, MRW_ROLE_OUTLINE_MODE)};
    memcpy(settings.fill_color, values_of(surface, MRW_ROLE_OCCLUDED_COLOR),
           sizeof settings.fill_color);
    memcpy(settings.line_color, values_of(surface, MRW_ROLE_OUTLINE_COLOR),
           sizeof settings.line_color);
    opacity *= values_of(surface, MRW_ROLE_BASE_TINT)[3];
    settings.fill_color[3] *= opacity * value_of(surface, MRW_ROLE_OCCLUDED_AMOUNT);
    settings.line_color[3] *= opacity;
    return settings;
}

float mrw_surface_displacement(const mrw_surface *surface)
{
    if (surface && surface->program->vertex)
        return INFINITY;
    return value_of(surface, MRW_ROLE_GLITCH_AMOUNT) *
           value_of(surface, MRW_ROLE_GLITCH_DISPLACEMENT);
}

int32_t mrw_effect_reach(const mrw_effect_settings *settings)
{
    float glow = settings->glow_strength > 0 ? settings->glow_radius : 0;
    return settings->width > 0 ? (int32_t)ceilf(settings->width + fmaxf(glow, 1)) : 0;
}

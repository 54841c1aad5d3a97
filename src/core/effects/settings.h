/* What a surface asks of the effects. A view keeps a table of these, indexed by mark. */
#ifndef MRW_EFFECTS_SETTINGS_H
#define MRW_EFFECTS_SETTINGS_H

#include "core/material/material.h"

/* As steps.frag reads it. Zeros ask for nothing. */
typedef struct mrw_effect_settings {
    float fill_color[4]; /* both alphas include the surface's opacity */
    float line_color[4];
    float width, glow_radius, glow_strength; /* in pixels */
    float mode;                              /* which edges: 0 the hidden, 1 all, 2 the visible */
} mrw_effect_settings;

#define MRW_OUTLINE_ALL_EDGES 1

/* These take NULL too. */
bool mrw_surface_has_effect(const mrw_surface *surface);
mrw_effect_settings mrw_effect_settings_of(const mrw_surface *surface, float opacity);

/* The furthest that it moves a vertex, in pixels. It may be infinite. */
float mrw_surface_displacement(const mrw_surface *surface);

/* The furthest from an edge that anything is drawn, in pixels. */
int32_t mrw_effect_reach(const mrw_effect_settings *settings);

#endif

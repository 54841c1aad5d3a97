/* The values of a material that decide its fill, outline and glow. */
#ifndef TESTS_EFFECTS_EFFECT_H
#define TESTS_EFFECTS_EFFECT_H

#include "support/testing.h"

typedef enum edges {
    HIDDEN_EDGES,
    ALL_EDGES,
    VISIBLE_EDGES
} edges;

typedef struct effect {
    float width;
    edges mode;
    float glow_radius, glow_strength;
    float line_color[4];
    float fill;
    float fill_color[4];
    float transparency; /* 1 less the alpha of the tint */
} effect;

#define ORANGE 1, 0.5f, 0.1f, 1
#define OUTLINE(pixels) ((effect){.width = (pixels), .mode = ALL_EDGES, .line_color = {ORANGE}})

mrw_material_id effect_material(mrw_renderer *renderer, effect wanted);

#endif

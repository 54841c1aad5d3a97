/* Fill, outline and glow, worked out on the CPU by casting rays and trying every edge pixel. */
#ifndef TESTS_EFFECTS_REFERENCE_H
#define TESTS_EFFECTS_REFERENCE_H

#include "effect.h"
#include "pixel/canvas.h"

/* The camera looks down from this height with a field of view of 90. At Z = 0, a unit is
 * a pixel. */
#define EYE_HEIGHT 64.0f
#define NEAR_PLANE 8.0f

/* A parallelogram. Panels of one entity are adjacent, and a wall is of entity 0. */
typedef struct panel {
    uint32_t entity;
    mrw_vec3 centre;
    mrw_vec3 across, up; /* from the centre to the middle of a side */
    effect effect;
    uint8_t render_amount; /* 0 for an opaque one */
} panel;

/* Both fail unless the canvas's picture is `plain` with the effects on top, and return how many
 * pixels those changed. The second takes the silhouette from what `plain` covers. */
int require_effects_of_panels(const picture *plain, const panel *panels, size_t count);
int require_effect_round_picture(const picture *plain, effect wanted);

#endif

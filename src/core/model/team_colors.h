/* Team colours: a texture's name marks two ranges of its palette, whose hue the player chooses. */
#ifndef MRW_MODEL_TEAM_COLORS_H
#define MRW_MODEL_TEAM_COLORS_H

#include "core/shading/profile.h"

#include <marrow/model.h>

/* Palette indices. A range is empty if it ends before it starts. */
typedef struct mrw_remap {
    bool applies;
    bool irregular; /* named like a team-coloured texture, but off the pattern */
    uint8_t top_first, top_last;
    uint8_t bottom_last; /* the bottom range follows the top one */
} mrw_remap;

mrw_remap mrw_remap_from_name(const char *name, const mrw_profile *profile);

void mrw_remap_palette(mrw_remap remap, mrw_team_colors colors, uint8_t palette[256][3]);

#endif

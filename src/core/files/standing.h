/* From the settings to each place's standing. This is all that a change of mod has to redo. */
#ifndef MRW_FILES_STANDING_H
#define MRW_FILES_STANDING_H

#include "core/files/index.h"

typedef struct mrw_precedence {
    mrw_search_path search;
    mrw_names core, pure;
    bool pure_is_exclusive;
    mrw_inactive_mods inactive_mods;
} mrw_precedence;

void mrw_stand_places(mrw_place *places, uint32_t count, const mrw_precedence *precedence);

#endif

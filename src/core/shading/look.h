/* The renderer's settings that decide how a model looks, apart from the draw's own. */
#ifndef MRW_SHADING_LOOK_H
#define MRW_SHADING_LOOK_H

#include "core/shading/gamma.h"
#include "core/shading/profile.h"

typedef struct mrw_look {
    const mrw_profile *profile;
    mrw_filter filter;
    mrw_mipmaps mipmaps;
    mrw_gamma_tables gamma;
} mrw_look;

#endif

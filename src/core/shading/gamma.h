/* The engines' gamma tables. Their truncation is part of the picture, so the GPU reads
 * tables too. */
#ifndef MRW_SHADING_GAMMA_H
#define MRW_SHADING_GAMMA_H

#include "core/shading/profile.h"

#define MRW_GAMMA_ENTRIES 1024

/* One texel of the table that the vertex shader reads. */
typedef struct mrw_gamma_entry {
    float light;  /* 0 to 1, for a light level of index / 4 */
    float linear; /* 0 to 1023, for a colour of index / 1023 */
    float screen; /* 0 to 1, for a linear value of index */
    float unused;
} mrw_gamma_entry;

typedef struct mrw_gamma_tables {
    uint8_t texture[256];
    mrw_gamma_entry entries[MRW_GAMMA_ENTRIES];
} mrw_gamma_tables;

/* Fills in the defaults, and fails for a value out of range. */
bool mrw_gamma_resolve(mrw_gamma *gamma, mrw_error *error);

void mrw_gamma_build(mrw_gamma_tables *tables, mrw_gamma resolved, const mrw_profile *profile);

#endif

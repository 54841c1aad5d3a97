/* The programs that draw models, compiled when first needed. */
#ifndef MRW_DRAW_PROGRAMS_H
#define MRW_DRAW_PROGRAMS_H

#include "core/material/catalog.h"
#include "core/shaders/interface.h"

/* Every uniform is set anew in each run, so a GL name that is reused inherits nothing. */
typedef struct mrw_program {
    mrw_gpu_name name;
    int32_t locations[MRW_UNIFORM_COUNT];
    bool failed;
} mrw_program;

/* Compiles it, unless that has been tried. A failure is logged once, and kept in `failure`. */
bool mrw_program_prepare(mrw_program *program, mrw_device *device, const mrw_program_source *source,
                         mrw_error *failure, mrw_error *error);

/* Also forgets that it failed. */
void mrw_program_release(mrw_program *program, mrw_device *device);

/* A program for each variant. The pipeline owns it. */
typedef struct mrw_programs {
    mrw_device *device; /* a new one needs these three set */
    const mrw_look *look;
    mrw_catalog *catalog;
    mrw_program variants[MRW_LEVEL_COUNT]
                        [MRW_ADDRESSING_COUNT * MRW_SKIN_SOURCE_COUNT * MRW_OUTPUT_COUNT * 8];
    mrw_error failure; /* the latest */
} mrw_programs;

static inline mrw_program *mrw_program_of(mrw_programs *programs, mrw_variant variant)
{
    uint32_t kind =
        (variant.addressing * MRW_SKIN_SOURCE_COUNT + variant.source) * MRW_OUTPUT_COUNT +
        variant.output;
    uint32_t features = variant.has_slots * 4u + variant.clips * 2u + variant.has_weights;
    return &programs->variants[variant.level][kind * 8 + features];
}

/* How many textures a merged call can take its skins from. Without indexing, a switch picks among
 * pages, whose single level needs no derivatives; a host's texture may need them. */
static inline uint32_t mrw_slot_count(const mrw_device *device, mrw_skin_source source)
{
    if (mrw_device_indexes_samplers(device))
        return device->backend->limits.skin_slots;
    return source == MRW_FROM_PAGES ? MRW_FEWEST_SLOTS : 1;
}

/* Whether the vertex shader reads the store's vertices through their buffer texture. */
static inline bool mrw_variant_fetches_vertices(mrw_variant variant)
{
    return variant.addressing == MRW_BASE_VERTEX || variant.output == MRW_OUTPUT_SHELL ||
           variant.has_weights;
}

/* Compiles its twins without slots and without weights first, since any batch may lack either. A
 * compile that fails is logged, and not tried again until the programs are released. */
bool mrw_programs_compile(mrw_programs *programs, mrw_variant variant, mrw_error *error);

void mrw_programs_release_level(mrw_programs *programs, mrw_level level);
void mrw_programs_release(mrw_programs *programs);

#endif

/* What the schedules share while they submit: the save and restore round a run, a cache that skips
 * redundant state within it, and the accounting. */
#ifndef MRW_DRAW_SUBMITTER_H
#define MRW_DRAW_SUBMITTER_H

#include "core/draw/submit.h"

typedef struct mrw_submitter {
    const mrw_pipeline *pipeline;
    const mrw_run *run;
    const mrw_plan *plan;
    mrw_backend *backend;
    const mrw_commands *gl;
    mrw_stats *stats;
    const mrw_program *program;

    /* The cache starts empty, since the host may have changed anything between runs. */
    mrw_gpu_name vertex_array;
    mrw_gpu_name textures[MRW_UNIT_MORE_PAGES];
    bool unit_is_set[MRW_UNIT_MORE_PAGES];
    uint8_t bound_slots[MRW_SKIN_SOURCE_COUNT]; /* that have a texture, of this batch or another */
    uint8_t program_slots;                      /* that the program's samplers point to */
    mrw_raster raster;
    bool raster_is_set;
} mrw_submitter;

mrw_submitter mrw_submitter_begin(const mrw_pipeline *pipeline, const mrw_run *run,
                                  const mrw_plan *plan);
void mrw_submitter_end(mrw_submitter *submitter);

mrw_variant mrw_batch_variant(const mrw_run *run, const mrw_batch *batch);

/* Binds the program and its vertex array, and uploads the view. */
void mrw_submitter_use(mrw_submitter *submitter, mrw_variant variant);

static inline bool mrw_submitter_uses(const mrw_submitter *submitter, mrw_variant variant)
{
    return submitter->program == &MRW_PROGRAM(submitter->pipeline->programs, variant);
}

void mrw_submitter_set_words(mrw_submitter *submitter, mrw_uniform uniform, const void *texels,
                             uint32_t count);
void mrw_submitter_stream(mrw_submitter *submitter, mrw_gpu_name buffer, const void *texels,
                          uint32_t count);
void mrw_submitter_bind(mrw_submitter *submitter, mrw_texture_unit unit, mrw_texture_kind kind,
                        mrw_gpu_name texture);

/* Sets the batch's raster state and skin textures, and counts it. The caller then draws it. */
void mrw_submitter_open_batch(mrw_submitter *submitter, const mrw_batch *batch);

#endif

/* Executes a planned run. It decides nothing, allocates nothing and cannot fail. */
#ifndef MRW_DRAW_SUBMIT_H
#define MRW_DRAW_SUBMIT_H

#include "core/draw/pipeline.h"
#include "core/draw/planner.h"

/* A run's batches, and what submitting them works with. The queue owns it. */
typedef struct mrw_plan {
    mrw_batch *batches; /* these three have room for every mesh */
    mrw_batch_texture *textures;
    mrw_ranges ranges;
    uint32_t batch_count;
    bool flushes_last;          /* the last batch ends a slice, whatever else it ends */
    uint32_t records, commands; /* where a merged run's are in the stream, in texels */
} mrw_plan;

/* The room that submitting a merged run needs at the end of its stream. */
static inline uint32_t mrw_tail_texels(uint32_t mesh_count)
{
    uint32_t bytes = mesh_count * (uint32_t)(sizeof(mrw_mesh_record) + sizeof(mrw_indirect_draw));
    return bytes / (uint32_t)sizeof(mrw_texel) + MRW_TEXELS_IN(mrw_mesh_record);
}

/* By base vertex, a mesh's number has 15 bits. */
#define MRW_MAX_BASE_VERTEX_MESHES 32767u

/* With `is_repeat`, the run is a merged one that has been submitted, and is not uploaded again. */
void mrw_submit(mrw_pipeline *pipeline, mrw_run *run, mrw_plan *plan, bool is_repeat);

#endif

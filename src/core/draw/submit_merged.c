/* The merged schedule: at most one upload for the run, and one multi-draw for each batch. */
#include "core/draw/submitter.h"

/* Each mesh's record is an instanced attribute, which its command selects by base instance. */
static void write_commands(mrw_run *run, mrw_plan *plan)
{
    uint32_t bytes = run->mesh_count * (uint32_t)sizeof(mrw_indirect_draw);
    uint32_t first_record = plan->records / MRW_TEXELS_IN(mrw_mesh_record);
    plan->commands = run->stream.count;
    mrw_indirect_draw *commands = mrw_stream_append(&run->stream, bytes / sizeof(mrw_texel) + 1);
    memset(&run->stream.texels[run->stream.count - 1], 0, sizeof(mrw_texel));
    for (uint32_t i = 0; i < run->mesh_count; i++) {
        const mrw_mesh_draw *mesh = &run->meshes[i];
        mrw_prefetch_ahead(&commands[i]);
        commands[i] = (mrw_indirect_draw){mesh->index_count, 1, mesh->first_index,
                                          mesh->record.base_vertex, first_record + i};
    }
}

/* GL 3.3 has no base instance, but gl_VertexID adds the base vertex, whose high half is free. */
static void write_ranges(const mrw_run *run, const mrw_ranges *ranges)
{
    for (uint32_t i = 0; i < run->mesh_count; i++) {
        const mrw_mesh_draw *mesh = &run->meshes[i];
        ranges->index_offsets[i] = (const void *)(mesh->first_index * sizeof(uint16_t));
        ranges->index_counts[i] = (int32_t)mesh->index_count;
        ranges->base_vertices[i] = (int32_t)(i << 16);
    }
}

static void finish_stream(mrw_run *run, mrw_plan *plan)
{
    /* A base instance counts whole records from the start of the buffer. */
    if (run->stream.count % MRW_TEXELS_IN(mrw_mesh_record))
        memset(mrw_stream_append(&run->stream, 1), 0, sizeof(mrw_texel));
    plan->records = run->stream.count;
    mrw_mesh_record *records =
        mrw_stream_append(&run->stream, run->mesh_count * MRW_TEXELS_IN(mrw_mesh_record));
    for (uint32_t i = 0; i < run->mesh_count; i++) {
        mrw_prefetch_ahead(&records[i]);
        records[i] = run->meshes[i].record;
    }

    if (run->addressing == MRW_BASE_INSTANCE)
        write_commands(run, plan);
    else
        write_ranges(run, &plan->ranges);
}

static mrw_texel_buffer stream_buffer_of(const mrw_pipeline *pipeline, const mrw_run *run)
{
    return run->mapped ? mrw_ring_last_block(&pipeline->ring)->buffer : pipeline->stream;
}

static void use_program(mrw_submitter *submitter, mrw_variant variant, mrw_gpu_name stream)
{
    mrw_submitter_use(submitter, variant);
    mrw_submitter_bind(submitter, MRW_UNIT_STREAM, MRW_KIND_BUFFER, stream);
    if (variant.addressing == MRW_BASE_VERTEX)
        mrw_submitter_set_words(submitter, MRW_UNIFORM_MESH,
                                &(mrw_texel){{submitter->plan->records}}, 1);
}

static void draw_batches(mrw_submitter *submitter)
{
    const mrw_run *run = submitter->run;
    const mrw_plan *plan = submitter->plan;
    mrw_texel_buffer stream = stream_buffer_of(submitter->pipeline, run);
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        const mrw_batch *batch = &plan->batches[i];
        uint32_t first = batch->first_mesh;
        mrw_variant variant = mrw_batch_variant(run, batch);
        if (!mrw_submitter_uses(submitter, variant))
            use_program(submitter, variant, stream.texture);
        mrw_submitter_open_batch(submitter, batch);
        if (run->addressing == MRW_BASE_INSTANCE) {
            size_t offset = plan->commands * sizeof(mrw_texel) + first * sizeof(mrw_indirect_draw);
            submitter->gl->multi_draw_indirect(submitter->backend, stream.buffer, offset,
                                               batch->mesh_count);
        } else {
            mrw_ranges ranges = {plan->ranges.index_offsets + first,
                                 plan->ranges.index_counts + first,
                                 plan->ranges.base_vertices + first};
            submitter->gl->multi_draw(submitter->backend, ranges, batch->mesh_count);
        }
        if (batch->end == MRW_END_SLICE || (plan->flushes_last && i + 1 == plan->batch_count))
            submitter->gl->flush(submitter->backend);
    }
}

void mrw_submit_merged(const mrw_pipeline *pipeline, mrw_run *run, mrw_plan *plan)
{
    finish_stream(run, plan);
    mrw_submitter submitter = mrw_submitter_begin(pipeline, run, plan);
    if (run->mapped)
        submitter.stats->bytes_uploaded +=
            (run->stream.count - run->stream.first) * sizeof(mrw_texel);
    else
        mrw_submitter_stream(&submitter, pipeline->stream.buffer, run->stream.texels,
                             run->stream.count);
    draw_batches(&submitter);
    mrw_submitter_end(&submitter);
}

void mrw_repeat_merged(const mrw_pipeline *pipeline, const mrw_run *run, const mrw_plan *plan)
{
    mrw_submitter submitter = mrw_submitter_begin(pipeline, run, plan);
    draw_batches(&submitter);
    mrw_submitter_end(&submitter);
}

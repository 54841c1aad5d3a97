/* Makes what submitting a packet will need, since submission may create nothing. */
#include "core/draw/queue.h"

#include "core/base/memory.h"

static bool prepare_sources(mrw_pipeline *pipeline, mrw_variant variant, uint8_t sources,
                            uint32_t stream_texels, mrw_error *error)
{
    for (variant.source = MRW_FROM_PAGES; variant.source < MRW_SKIN_SOURCE_COUNT;
         variant.source++) {
        if ((sources & 1 << variant.source) &&
            !mrw_pipeline_prepare(pipeline, variant, stream_texels, error))
            return false;
    }
    return true;
}

static bool prepare_own_levels(mrw_pipeline *pipeline, const mrw_run *run, const mrw_packet *packet,
                               mrw_error *error)
{
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        const mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh + i];
        if (mesh->own_level &&
            !MRW_PROGRAM(pipeline->programs, mrw_run_variant(run, packet, mesh)).name &&
            !mrw_pipeline_compile(pipeline, mrw_run_variant(run, packet, mesh), error))
            return false;
    }
    return true;
}

bool mrw_queue_prepare_last_packet(mrw_queue *queue, mrw_error *error)
{
    mrw_pipeline *pipeline = queue->pipeline;
    mrw_run *run = &queue->run;
    const mrw_packet *packet = &run->packets[run->packet_count - 1];
    if (packet->has_own_levels && !prepare_own_levels(pipeline, run, packet, error))
        return false;

    mrw_variant variant = {
        .addressing = run->addressing, .level = packet->level, .marks = run->marks};
    if (!mrw_run_is_merged(run)) {
        mrw_variant instanced = {.addressing = MRW_INSTANCES, .level = packet->level};
        bool rigid = run->instancing && mrw_rigid_obstacle(run, packet) == MRW_NO_FALLBACK;
        return prepare_sources(pipeline, variant, packet->sources, 0, error) &&
               (!rigid || prepare_sources(pipeline, instanced, packet->sources, 0, error));
    }
    variant.level = MRW_MAX(run->level, variant.level);
    uint8_t sources = run->sources | packet->sources;
    bool as_before = run->packet_count > 1 && variant.level == run->level &&
                     sources == run->sources && run->stream.capacity <= pipeline->stream_capacity;
    if (!as_before && !prepare_sources(pipeline, variant, sources, run->stream.capacity, error))
        return false;
    run->level = variant.level;
    run->sources = sources;
    return true;
}

/* Makes what submitting a packet will need, since submission may create nothing. */
#include "core/draw/queue.h"

/* A batch has the variant with slots only if it has several textures. */
static bool prepare_variant(mrw_queue *queue, mrw_variant variant, uint32_t needs, mrw_error *error)
{
    const mrw_run *run = &queue->run;
    uint32_t uploaded = mrw_run_is_merged(run) && !run->mapped ? run->stream.capacity : 0;
    if (!mrw_pipeline_prepare(queue->pipeline, variant, uploaded, error))
        return false;
    variant.has_slots = run->slot_counts[variant.source] > 1 &&
                        variant.output != MRW_OUTPUT_SHADOW &&
                        (variant.source == MRW_FROM_HOST || (needs & MRW_NEEDS_PAGE_SLOTS));
    return !variant.has_slots || mrw_pipeline_prepare(queue->pipeline, variant, uploaded, error);
}

/* For each layer and source that `needs` has. */
static bool prepare_level(mrw_queue *queue, uint32_t needs, mrw_level level, bool instanced,
                          mrw_error *error)
{
    for (mrw_layer layer = MRW_LAYER_SURFACE; layer <= MRW_LAYER_SHADOW; layer++) {
        for (mrw_skin_source source = MRW_FROM_PAGES; source < MRW_SKIN_SOURCE_COUNT; source++) {
            if (!(needs & mrw_needs_source(layer, source)))
                continue;
            mrw_variant variant = mrw_run_variant(&queue->run, layer, source, level);
            variant.addressing = instanced ? MRW_INSTANCES : variant.addressing;
            if (!prepare_variant(queue, variant, needs, error))
                return false;
        }
    }
    return true;
}

static bool prepare_host_programs(mrw_queue *queue, const mrw_packet *packet, uint32_t needs,
                                  mrw_error *error)
{
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        const mrw_mesh_draw *mesh = &queue->run.meshes[packet->first_mesh + i];
        mrw_variant variant =
            mrw_run_variant(&queue->run, MRW_LAYER_SURFACE, mrw_mesh_source(mesh), mesh->level);
        if (mesh->level >= MRW_LEVEL_FIRST_HOST && !prepare_variant(queue, variant, needs, error))
            return false;
    }
    return true;
}

static bool prepare_merged(mrw_queue *queue, uint32_t needs, mrw_error *error)
{
    for (mrw_level level = MRW_LEVEL_PLAIN; level < MRW_LEVEL_FIRST_HOST; level++) {
        if ((needs & mrw_needs_level(level)) &&
            !prepare_level(queue, needs, mrw_merged_level(needs, level), false, error))
            return false;
    }
    return true;
}

bool mrw_queue_prepare_last_packet(mrw_queue *queue, mrw_error *error)
{
    mrw_run *run = &queue->run;
    const mrw_packet *packet = &run->packets[run->packet_count - 1];
    uint32_t needs = run->needs | packet->needs;
    if (queue->pipeline->store->pages.texture_count > 1)
        needs |= MRW_NEEDS_PAGE_SLOTS;
    /* See has_material in planner.c. */
    bool must_cut = run->layouts && (needs & mrw_needs_source(MRW_LAYER_SURFACE, MRW_FROM_HOST)) &&
                    (needs & MRW_NEEDS_LEVELS) >> MRW_LEVEL_STUDIO;
    if (must_cut || run->index_count > 3 * MRW_LIGHT_STRETCH_TRIANGLES)
        needs |= MRW_NEEDS_LIGHTER_LEVELS;
    if ((packet->needs & MRW_NEEDS_HOST_PROGRAM) &&
        !prepare_host_programs(queue, packet, needs, error))
        return false;

    if (!mrw_run_is_merged(run)) {
        mrw_level level = mrw_highest_level(packet->needs);
        bool rigid = run->instancing && mrw_rigid_obstacle(run, packet) == MRW_NO_FALLBACK;
        return prepare_level(queue, packet->needs, level, false, error) &&
               (!rigid || prepare_level(queue, packet->needs, level, true, error));
    }
    bool has_room = run->mapped || run->stream.capacity <= queue->pipeline->stream_capacity;
    if ((needs != run->needs || !has_room) && !prepare_merged(queue, needs, error))
        return false;
    run->needs = needs;
    return true;
}

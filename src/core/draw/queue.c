#include "core/draw/queue.h"

#include "core/base/base.h"
#include "core/model/mesh_builder.h"

#define LARGEST_BUDGET (1u << 26)

/* What GL 3.3 promises a buffer texture, and enough for the largest single draw. */
#define LEAST_TEXEL_BUDGET 65536u

/* At worst each mesh is a packet and a batch of its own. */
#define BYTES_PER_MESH                                                                             \
    (sizeof(void *) + 2 * sizeof(int32_t) + sizeof(mrw_mesh_draw) + sizeof(mrw_packet) +           \
     sizeof(mrw_batch) + sizeof(mrw_batch_texture))

static mrw_device *device_of(const mrw_queue *queue)
{
    return queue->pipeline->store->device;
}

void mrw_queue_init(mrw_queue *queue, mrw_pipeline *pipeline, mrw_schedule schedule, size_t budget)
{
    budget = budget ? MRW_MIN(budget, LARGEST_BUDGET) : MRW_DEFAULT_QUEUE_BUDGET;
    *queue = (mrw_queue){
        .pipeline = pipeline,
        .schedule = schedule,
        .mesh_budget = (uint32_t)(budget / BYTES_PER_MESH),
        .texel_budget = (uint32_t)MRW_MAX(budget, LEAST_TEXEL_BUDGET),
    };
}

mrw_addressing mrw_queue_addressing(const mrw_queue *queue)
{
    const mrw_gpu_limits *limits = &device_of(queue)->backend->limits;
    if (queue->schedule != MRW_SCHEDULE_MERGED)
        return MRW_UNIFORMS;
    if (limits->indirect_draws)
        return MRW_BASE_INSTANCE;
    uint32_t vertices = mrw_shared_buffer_end(&queue->pipeline->store->vertices);
    bool fits = vertices <= limits->buffer_texels / MRW_TEXELS_IN(mrw_vertex);
    return fits && !limits->loses_base_vertex ? MRW_BASE_VERTEX : MRW_UNIFORMS;
}

/* Making room for a draw. */

static uint32_t grown_capacity(uint32_t capacity, uint32_t needed, uint32_t budget)
{
    return MRW_MAX(needed, MRW_MIN(MRW_MAX(capacity + capacity / 2, 256), budget));
}

static bool grow_meshes(mrw_queue *queue, uint32_t needed, mrw_error *error)
{
    const mrw_allocator *allocator = &device_of(queue)->allocator;
    uint32_t capacity = grown_capacity(queue->mesh_capacity, needed, queue->mesh_budget);
    const void **block = mrw_allocate(allocator, capacity, BYTES_PER_MESH, error);
    if (!block)
        return false;
    int32_t *index_counts = (void *)(block + capacity);
    int32_t *base_vertices = index_counts + capacity;
    mrw_mesh_draw *meshes = (void *)(base_vertices + capacity);
    mrw_packet *packets = (void *)(meshes + capacity);

    mrw_run *run = &queue->run;
    if (run->mesh_count > 0) {
        memcpy(meshes, run->meshes, run->mesh_count * sizeof *meshes);
        memcpy(packets, run->packets, run->packet_count * sizeof *packets);
    }
    mrw_release(allocator, (void *)queue->plan.ranges.index_offsets);
    run->meshes = meshes;
    run->packets = packets;
    queue->plan.batches = (void *)(packets + capacity);
    queue->plan.textures = (void *)(queue->plan.batches + capacity);
    queue->plan.ranges = (mrw_ranges){block, index_counts, base_vertices};
    queue->mesh_capacity = capacity;
    return true;
}

static bool grow_staging(mrw_queue *queue, uint32_t needed, uint32_t most, mrw_error *error)
{
    mrw_stream *stream = &queue->run.stream;
    uint32_t capacity = grown_capacity(stream->capacity, needed, most);
    mrw_texel *texels = mrw_reallocate(&device_of(queue)->allocator, queue->staging, stream->count,
                                       capacity, sizeof *texels, error);
    if (!texels)
        return false;
    stream->texels = queue->staging = texels;
    stream->capacity = queue->staging_capacity = capacity;
    return true;
}

/* A run that has begun keeps its offsets in the new block. */
static bool move_to_next_block(mrw_queue *queue, uint32_t needed, mrw_error *error)
{
    mrw_stream *stream = &queue->run.stream;
    mrw_ring *ring = &queue->pipeline->ring;
    if (!mrw_pipeline_advance_ring(queue->pipeline, MRW_MAX(needed, ring->longest_run), error))
        return false;
    assert(stream->count <= needed && needed <= ring->current.buffer.capacity);
    if (stream->count > stream->first)
        memcpy(ring->current.texels + stream->first, stream->texels + stream->first,
               (stream->count - stream->first) * sizeof(mrw_texel));
    stream->texels = ring->current.texels;
    stream->capacity = ring->current.buffer.capacity;
    return true;
}

/* In the ring it follows the last run, if the longest so far would fit there. */
static void place_stream(mrw_queue *queue, uint32_t needed)
{
    mrw_run *run = &queue->run;
    const mrw_ring *ring = &queue->pipeline->ring;
    const uint32_t capacity = ring->current.buffer.capacity;
    const uint64_t epoch = run->stream.epoch + 1;
    if (!run->mapped)
        run->stream = (mrw_stream){queue->staging, 0, 0, queue->staging_capacity, epoch};
    else if (ring->used + MRW_MAX(needed, ring->longest_run) <= capacity)
        run->stream = (mrw_stream){ring->current.texels, ring->used, ring->used, capacity, epoch};
    else
        run->stream = (mrw_stream){.epoch = epoch};
}

static void begin_run(mrw_queue *queue, mrw_addressing addressing, uint32_t texel_count)
{
    mrw_run *run = &queue->run;
    const mrw_device *device = device_of(queue);
    const mrw_gpu_limits *limits = &device->backend->limits;
    run->addressing = addressing;
    run->instancing = mrw_queue_instances(queue, addressing) && !run->marks;
    run->slice_packets = limits->slice_packets;
    run->slice_triangles = limits->slice_triangles;
    /* Marks may be drawn while a run of the scene is open, so the ring is not theirs. The mapping
     * of a context that is gone must not be written to. */
    run->mapped = addressing == MRW_BASE_INSTANCE && limits->mapped_buffers && !run->marks &&
                  mrw_device_check_current(device, NULL);
    for (mrw_skin_source source = MRW_FROM_PAGES; source < MRW_SKIN_SOURCE_COUNT; source++)
        run->slot_counts[source] =
            mrw_run_is_merged(run) ? (uint8_t)mrw_slot_count(device, source) : 1;
    bool has_slots = run->slot_counts[MRW_FROM_HOST] > 1;
    run->layouts =
        has_slots && limits->fixed_slot_layouts ? &queue->pipeline->store->layouts : NULL;
    run->isolates_materials = has_slots && limits->isolates_materials;
    run->needs = 0;
    memset(queue->prepared, 0, sizeof queue->prepared);
    run->index_count = 0;
    place_stream(queue, texel_count);
    queue->submitted.mesh_count = 0;
}

static bool is_full(const mrw_queue *queue, uint32_t meshes, uint32_t texels)
{
    const mrw_run *run = &queue->run;
    return meshes > queue->mesh_budget ||
           (run->addressing == MRW_BASE_VERTEX && meshes > MRW_MAX_BASE_VERTEX_MESHES) ||
           texels - run->stream.first > queue->texel_budget ||
           texels > device_of(queue)->backend->limits.buffer_texels;
}

static uint32_t texels_needed(const mrw_run *run, uint32_t mesh_count, uint32_t texel_count)
{
    return run->stream.count + texel_count + mrw_tail_texels(run->mesh_count + mesh_count);
}

bool mrw_queue_reserve(mrw_queue *queue, uint32_t mesh_count, uint32_t texel_count,
                       mrw_error *error)
{
    mrw_run *run = &queue->run;
    mrw_addressing addressing = mrw_queue_addressing(queue);
    if (mesh_count > MRW_MAX_BASE_VERTEX_MESHES && addressing == MRW_BASE_VERTEX)
        addressing = MRW_UNIFORMS;
    if (addressing != run->addressing)
        mrw_queue_flush(queue);
    else if (is_full(queue, run->mesh_count + mesh_count,
                     texels_needed(run, mesh_count, texel_count)))
        mrw_queue_drain(queue, MRW_END_QUEUE_FULL);
    if (run->mesh_count == 0)
        begin_run(queue, addressing, texel_count + mrw_tail_texels(mesh_count));

    uint32_t meshes = run->mesh_count + mesh_count;
    uint32_t texels = texels_needed(run, mesh_count, texel_count);
    if (meshes <= queue->mesh_capacity && texels <= run->stream.capacity)
        return true;
    uint32_t reach = device_of(queue)->backend->limits.buffer_texels;
    if (texels > reach)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "its materials do not fit this GL's buffer textures");
    if (meshes > queue->mesh_capacity && !grow_meshes(queue, meshes, error))
        return false;
    return texels <= run->stream.capacity ||
           (run->mapped ? move_to_next_block(queue, texels, error)
                        : grow_staging(queue, texels, MRW_MIN(queue->texel_budget, reach), error));
}

/* Preparing the programs and buffers that a packet will need, since submission creates nothing. */

/* A batch has slots only if it has several textures, and weights only if it has a weighted mesh. */
static bool prepare_variant(mrw_queue *queue, mrw_variant variant, uint32_t needs, mrw_error *error)
{
    const mrw_run *run = &queue->run;
    uint32_t uploaded = mrw_run_is_merged(run) && !run->mapped ? run->stream.capacity : 0;
    variant.has_slots = run->slot_counts[variant.source] > 1 &&
                        variant.output != MRW_OUTPUT_SHADOW &&
                        (variant.source == MRW_FROM_HOST || (needs & MRW_NEEDS_PAGE_SLOTS));
    variant.has_weights = needs & MRW_NEEDS_WEIGHTS;
    return mrw_pipeline_prepare(queue->pipeline, variant, uploaded, error);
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

/* Per packet. A level is prepared again only for other layers, sources or weights than its last. */
static bool prepare_unmerged(mrw_queue *queue, uint32_t needs, bool instanced, mrw_error *error)
{
    const mrw_level level = mrw_highest_level(needs);
    uint32_t *prepared = &queue->prepared[instanced][level];
    needs &= ~(uint32_t)MRW_NEEDS_LEVELS;
    if (needs != *prepared && !prepare_level(queue, needs, level, instanced, error))
        return false;
    *prepared = needs;
    return true;
}

bool mrw_queue_prepare_last_packet(mrw_queue *queue, mrw_error *error)
{
    mrw_run *run = &queue->run;
    assert(run->packet_count > 0 && run->mesh_count <= queue->mesh_capacity);
    const mrw_packet *packet = &run->packets[run->packet_count - 1];
    assert(packet->mesh_count > 0 && packet->first_mesh + packet->mesh_count == run->mesh_count);
    uint32_t needs = run->needs | packet->needs;
    if (queue->pipeline->store->pages.texture_count > 1)
        needs |= MRW_NEEDS_PAGE_SLOTS;
    /* The planner will part the meshes that have materials from those that have none. */
    bool must_cut = run->isolates_materials &&
                    (needs & mrw_needs_source(MRW_LAYER_SURFACE, MRW_FROM_HOST)) &&
                    (needs & MRW_NEEDS_LEVELS) >> MRW_LEVEL_STUDIO;
    if (must_cut || run->index_count > 3 * MRW_LIGHT_STRETCH_TRIANGLES)
        needs |= MRW_NEEDS_LIGHTER_LEVELS;
    if ((packet->needs & MRW_NEEDS_HOST_PROGRAM) &&
        !prepare_host_programs(queue, packet, needs, error))
        return false;

    if (!mrw_run_is_merged(run)) {
        bool rigid = run->instancing && mrw_rigid_obstacle(run, packet) == MRW_NO_FALLBACK;
        return prepare_unmerged(queue, packet->needs, false, error) &&
               (!rigid || prepare_unmerged(queue, packet->needs, true, error));
    }
    bool has_room = run->mapped || run->stream.capacity <= queue->pipeline->stream.capacity;
    if ((needs != run->needs || !has_room) && !prepare_merged(queue, needs, error))
        return false;
    run->needs = needs;
    return true;
}

/* Draining and discarding. */

/* An engine's barriers cut a pass into runs too short to slice, so several make up one slice. */
static bool completes_slice(mrw_queue *queue, mrw_batch_end reason)
{
    if (!queue->run.slice_packets || reason == MRW_END_PASS)
        return false;
    queue->unflushed += queue->run.packet_count;
    if (queue->unflushed < queue->run.slice_packets)
        return false;
    queue->unflushed = 0;
    return true;
}

static void submit(mrw_queue *queue, mrw_batch_end reason)
{
    mrw_run *run = &queue->run;
    mrw_device *device = device_of(queue);
    const bool is_timed = device->timing;
    const uint64_t start = is_timed ? mrw_clock_ns() : 0;
    const bool times_gpu = is_timed && mrw_gpu_timer_start(&queue->timer, device);
    if (queue->before_drain)
        queue->before_drain(queue->user, run);
    queue->plan.batch_count = mrw_plan_run(run, reason, queue->plan.batches, queue->plan.textures);
    queue->plan.flushes_last = mrw_run_is_merged(run) && completes_slice(queue, reason);
    mrw_submit(queue->pipeline, run, &queue->plan, false);
    if (mrw_run_is_merged(run)) {
        queue->submitted = *run;
        queue->pipeline->stream_owner = run;
    } else {
        device->stats.unmerged_runs += queue->schedule == MRW_SCHEDULE_MERGED;
    }
    if (run->mapped) {
        mrw_ring *ring = &queue->pipeline->ring;
        ring->used = run->stream.count;
        ring->longest_run = MRW_MAX(ring->longest_run, run->stream.count - run->stream.first);
    }
    run->host_is_steady = run->view.has_steady_host;
    if (times_gpu)
        mrw_gpu_timer_stop(&queue->timer, device);
    if (is_timed)
        device->stats.submit_ns += mrw_clock_ns() - start;
}

static void empty_run(mrw_run *run)
{
    run->packet_count = run->mesh_count = 0;
    run->knows_viewport = run->clears_color = run->clears_depth = false;
    run->stream = (mrw_stream){.epoch = run->stream.epoch + 1};
}

static void release_meshes(mrw_queue *queue)
{
    mrw_release(&device_of(queue)->allocator, (void *)queue->plan.ranges.index_offsets);
    queue->plan = (mrw_plan){0};
    queue->mesh_capacity = queue->submitted.mesh_count = 0;
}

void mrw_queue_drain(mrw_queue *queue, mrw_batch_end reason)
{
    if (queue->run.mesh_count > 0) {
        if (mrw_device_check_current(device_of(queue), NULL))
            submit(queue, reason);
        else
            queue->dropped = true;
    }
    empty_run(&queue->run);
    /* One draw may be larger than the budget, but its storage is not kept. */
    if (queue->mesh_capacity > queue->mesh_budget)
        release_meshes(queue);
}

void mrw_queue_flush(mrw_queue *queue)
{
    mrw_queue_drain(queue, MRW_END_RESOURCE_CHANGE);
    queue->submitted.mesh_count = 0;
}

void mrw_queue_discard_model(mrw_queue *queue, const mrw_model *model)
{
    mrw_run *run = &queue->run;
    uint32_t packet_count = 0, mesh_count = 0;
    for (uint32_t i = 0; i < run->packet_count; i++) {
        mrw_packet packet = run->packets[i];
        if (packet.model == model)
            continue;
        memmove(run->meshes + mesh_count, run->meshes + packet.first_mesh,
                packet.mesh_count * sizeof *run->meshes);
        packet.first_mesh = mesh_count;
        mesh_count += packet.mesh_count;
        run->packets[packet_count++] = packet;
    }
    run->packet_count = packet_count;
    run->mesh_count = mesh_count;
    queue->submitted.mesh_count = 0;
}

void mrw_queue_discard(mrw_queue *queue)
{
    empty_run(&queue->run);
    queue->submitted.mesh_count = 0;
    queue->unflushed = 0;
    queue->run.host_is_steady = false;
    queue->dropped = false;
}

bool mrw_queue_repeat(mrw_queue *queue, mrw_error *error)
{
    if (queue->submitted.mesh_count == 0 || queue->pipeline->stream_owner != &queue->run)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "there is no run to repeat; call this right after a merged pass");
    if (!mrw_device_check_current(device_of(queue), error))
        return false;
    mrw_submit(queue->pipeline, &queue->submitted, &queue->plan, true);
    return true;
}

void mrw_queue_release(mrw_queue *queue)
{
    mrw_queue_discard(queue);
    release_meshes(queue);
    mrw_gpu_timer_release(&queue->timer, device_of(queue));
    mrw_release(&device_of(queue)->allocator, queue->staging);
    queue->staging = NULL;
    queue->staging_capacity = 0;
}

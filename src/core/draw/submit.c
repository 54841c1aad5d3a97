#include "core/draw/submit.h"

#include "core/base/memory.h"

#include <assert.h>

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

static inline bool submitter_uses(const mrw_submitter *submitter, mrw_variant variant)
{
    return submitter->program == &MRW_PROGRAM(submitter->pipeline->programs, variant);
}

static void submitter_end(mrw_submitter *submitter)
{
    submitter->gl->restore_state(submitter->backend);
    submitter->stats->runs++;
    if (submitter->run->marks)
        return;
    submitter->stats->packets += submitter->run->packet_count;
    submitter->stats->meshes += submitter->run->mesh_count;
}

static void set_uniforms(mrw_submitter *submitter, mrw_uniform uniform, mrw_value_type type,
                         const void *texels, uint32_t count)
{
    submitter->gl->set_uniforms(submitter->backend, submitter->program->locations[uniform], type,
                                texels, count);
    submitter->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

static mrw_variant batch_variant(const mrw_run *run, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &run->meshes[batch->first_mesh];
    mrw_variant variant =
        mrw_run_variant(run, mrw_mesh_layer(mesh), mrw_mesh_source(mesh), batch->level);
    variant.addressing = batch->instanced ? MRW_INSTANCES : variant.addressing;
    variant.has_slots = batch->texture_count > 1;
    return variant;
}

static void submitter_set_words(mrw_submitter *submitter, mrw_uniform uniform, const void *texels,
                                uint32_t count)
{
    set_uniforms(submitter, uniform, MRW_VALUE_WORD, texels, count);
}

static void submitter_stream(mrw_submitter *submitter, mrw_gpu_name buffer, const void *texels,
                             uint32_t count)
{
    submitter->gl->stream_buffer(submitter->backend, buffer, texels, count * sizeof(mrw_texel));
    submitter->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

static void submitter_bind(mrw_submitter *submitter, mrw_texture_unit unit, mrw_texture_kind kind,
                           mrw_gpu_name texture)
{
    if (submitter->unit_is_set[unit] && submitter->textures[unit] == texture)
        return;
    submitter->unit_is_set[unit] = true;
    submitter->textures[unit] = texture;
    submitter->gl->bind_texture(submitter->backend, unit, kind, texture);
}

/* Binds the program and its vertex array, and uploads the view. */
static void submitter_use(mrw_submitter *submitter, mrw_variant variant)
{
    const mrw_pipeline *pipeline = submitter->pipeline;
    const mrw_store *store = pipeline->store;
    submitter->program = &MRW_PROGRAM(pipeline->programs, variant);
    submitter->program_slots = 0;
    assert(submitter->program->name);
    submitter->gl->use_program(submitter->backend, submitter->program->name);
    set_uniforms(submitter, MRW_UNIFORM_VIEW, MRW_VALUE_FLOAT, &submitter->run->view.uniforms,
                 MRW_VIEW_TEXELS);
    if (variant.level >= MRW_LEVEL_STUDIO)
        submitter_bind(submitter, MRW_UNIT_IMAGE_PAGES, MRW_KIND_ARRAY,
                       store->images.array_count ? store->images.arrays->texture : 0);
    if (mrw_variant_fetches_vertices(variant))
        submitter_bind(submitter, MRW_UNIT_VERTICES, MRW_KIND_BUFFER, store->vertices.view);
    mrw_gpu_name vertex_array = submitter->run->mapped
                                    ? mrw_ring_last_block(&pipeline->ring)->vertex_array
                                    : pipeline->vertex_arrays[variant.addressing];
    if (submitter->vertex_array != vertex_array) {
        submitter->vertex_array = vertex_array;
        submitter->gl->bind_vertex_array(submitter->backend, vertex_array);
    }
}

static mrw_submitter submitter_begin(const mrw_pipeline *pipeline, const mrw_run *run,
                                     const mrw_plan *plan)
{
    mrw_device *device = pipeline->store->device;
    mrw_submitter submitter = {.pipeline = pipeline,
                               .run = run,
                               .plan = plan,
                               .backend = device->backend,
                               .gl = device->backend->commands,
                               .stats = &device->stats};
    mrw_target target = run->view.target;
    target.host_is_steady = run->host_is_steady;
    submitter.gl->save_state(submitter.backend, &target);
    if (run->clears_color || run->clears_depth)
        submitter.gl->clear(submitter.backend, run->clears_color ? (const float[4]){0} : NULL,
                            run->clears_depth);
    submitter_bind(&submitter, MRW_UNIT_GAMMA, MRW_KIND_BUFFER, pipeline->gamma.texture);
    return submitter;
}

/* Returns how many slots it has filled. */
static uint8_t list_textures(const mrw_submitter *submitter, const mrw_batch *batch,
                             mrw_gpu_name *by_slot)
{
    const mrw_batch_texture *textures = submitter->plan->textures + batch->first_mesh;
    uint8_t count = MRW_MAX(batch->texture_count, 1);
    if (batch->layout != MRW_NO_LAYOUT)
        mrw_slot_layouts_fill(submitter->run->layouts, batch->layout, by_slot);
    for (uint32_t i = 0; i < count; i++)
        by_slot[textures[i].slot] = textures[i].name;
    return batch->layout != MRW_NO_LAYOUT ? submitter->run->slot_counts[MRW_FROM_HOST] : count;
}

static void bind_skins(mrw_submitter *submitter, const mrw_batch *batch, mrw_skin_source source)
{
    static const struct {
        mrw_texture_kind kind;
        mrw_texture_unit first, more;
    } units[] = {[MRW_FROM_PAGES] = {MRW_KIND_ARRAY, MRW_UNIT_SKIN_PAGES, MRW_UNIT_MORE_PAGES},
                 [MRW_FROM_HOST] = {MRW_KIND_HOST, MRW_UNIT_HOST_SKIN, MRW_UNIT_MORE_HOST_SKINS}};
    mrw_gpu_name textures[MRW_MOST_SLOTS] = {0};
    uint8_t used = list_textures(submitter, batch, textures);
    submitter_bind(submitter, units[source].first, units[source].kind, textures[0]);
    if (used <= 1)
        return;
    submitter->gl->bind_textures(submitter->backend, units[source].more, units[source].kind,
                                 textures + 1, used - 1u);

    /* The spare samplers share the first unit, so that no other has to be taken from the host. */
    uint8_t *bound = &submitter->bound_slots[source];
    *bound = MRW_MAX(*bound, used);
    if (submitter->program_slots == *bound)
        return;
    submitter->program_slots = *bound;
    int32_t samplers[MRW_MOST_SLOTS];
    uint32_t count = submitter->run->slot_counts[source];
    for (uint32_t i = 0; i < count; i++)
        samplers[i] =
            (int32_t)(i > 0 && i < *bound ? units[source].more + i - 1 : units[source].first);
    submitter->gl->set_samplers(submitter->backend,
                                submitter->program->locations[MRW_UNIFORM_SKINS], samplers, count,
                                *bound);
}

static void count_batch(mrw_stats *stats, const mrw_run *run, const mrw_batch *batch)
{
    const mrw_mesh_draw *meshes = &run->meshes[batch->first_mesh];
    uint64_t indices = 0;
    for (uint32_t i = 0; i < batch->mesh_count; i++)
        indices += meshes[i].index_count;
    stats->triangles_selected += run->marks ? 0 : indices / 3;

    if (batch->instanced) {
        indices =
            (uint64_t)mrw_instanced_draw(meshes, batch->mesh_count).index_count * batch->mesh_count;
        stats->instanced_draws++;
        stats->instances += batch->mesh_count;
    } else if (batch->mesh_count == 1) {
        stats->single_groups++;
    } else {
        stats->multi_groups++;
    }
    stats->triangles_submitted += indices / 3;
    stats->draw_calls++;
    stats->batch_ends[batch->end]++;
    if (batch->fallback != MRW_NO_FALLBACK)
        stats->rigid_fallbacks[batch->fallback]++;
}

/* Sets the batch's raster state and skin textures, and counts it. The caller then draws it. */
static void submitter_open_batch(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &submitter->run->meshes[batch->first_mesh];
    if (!submitter->raster_is_set || !mrw_raster_equal(submitter->raster, mesh->raster)) {
        submitter->raster_is_set = true;
        submitter->raster = mesh->raster;
        submitter->gl->set_raster(submitter->backend, mesh->raster);
    }
    if (mrw_mesh_layer(mesh) != MRW_LAYER_SHADOW)
        bind_skins(submitter, batch, mrw_mesh_source(mesh));
    count_batch(submitter->stats, submitter->run, batch);
}

/* The merged schedule: at most one upload for the run, and one multi-draw for each batch. */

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
    submitter_use(submitter, variant);
    submitter_bind(submitter, MRW_UNIT_STREAM, MRW_KIND_BUFFER, stream);
    if (variant.addressing == MRW_BASE_VERTEX)
        submitter_set_words(submitter, MRW_UNIFORM_MESH, &(mrw_texel){{submitter->plan->records}},
                            1);
}

static void draw_batches(mrw_submitter *submitter)
{
    const mrw_run *run = submitter->run;
    const mrw_plan *plan = submitter->plan;
    mrw_texel_buffer stream = stream_buffer_of(submitter->pipeline, run);
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        const mrw_batch *batch = &plan->batches[i];
        uint32_t first = batch->first_mesh;
        mrw_variant variant = batch_variant(run, batch);
        if (!submitter_uses(submitter, variant))
            use_program(submitter, variant, stream.texture);
        submitter_open_batch(submitter, batch);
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
    mrw_submitter submitter = submitter_begin(pipeline, run, plan);
    if (run->mapped)
        submitter.stats->bytes_uploaded +=
            (run->stream.count - run->stream.first) * sizeof(mrw_texel);
    else
        submitter_stream(&submitter, pipeline->stream.buffer, run->stream.texels,
                         run->stream.count);
    draw_batches(&submitter);
    submitter_end(&submitter);
}

void mrw_repeat_merged(const mrw_pipeline *pipeline, const mrw_run *run, const mrw_plan *plan)
{
    mrw_submitter submitter = submitter_begin(pipeline, run, plan);
    draw_batches(&submitter);
    submitter_end(&submitter);
}

/* The per-packet schedule, and the immediate one: each packet binds its program and uploads its own
 * uniforms and bones, whatever its neighbour used. It is the reference for the merged schedule. */

static void use_packet_program(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_run *run = submitter->run;
    const mrw_packet *packet = &run->packets[batch->packet];
    submitter_use(submitter, batch_variant(run, batch));

    mrw_packet_record record = mrw_run_record(run, packet);
    /* Here the bones start their own buffer. */
    record.light_bones -= record.bones;
    record.bones = 0;
    submitter_set_words(submitter, MRW_UNIFORM_PACKET, &record, mrw_record_texels(&record));
}

static void upload_bones(mrw_submitter *submitter, const mrw_packet *packet)
{
    const mrw_run *run = submitter->run;
    mrw_packet_record record = mrw_run_record(run, packet);
    /* Light bones, if there are any, directly follow the others. */
    uint32_t rows =
        record.light_bones - record.bones + packet->bone_count * MRW_TEXELS_IN(mrw_transform);
    submitter_stream(submitter, submitter->pipeline->packet_buffer,
                     run->stream.texels + record.bones, rows);
}

static void open_group(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_run *run = submitter->run;
    const mrw_mesh_draw *mesh = &run->meshes[batch->first_mesh];
    submitter_set_words(submitter, MRW_UNIFORM_MESH, &mesh->record, MRW_TEXELS_IN(mrw_mesh_record));
    if (mesh->surface_texels)
        submitter_set_words(submitter, MRW_UNIFORM_SURFACE,
                            run->stream.texels + mesh->record.packet, mesh->surface_texels);
    submitter_open_batch(submitter, batch);
}

static void draw_group(mrw_submitter *submitter, const mrw_batch *batch, mrw_ranges ranges)
{
    const mrw_mesh_draw *meshes = &submitter->run->meshes[batch->first_mesh];
    for (uint32_t i = 0; i < batch->mesh_count; i++) {
        ranges.index_offsets[i] = (const void *)(meshes[i].first_index * sizeof(uint16_t));
        ranges.index_counts[i] = (int32_t)meshes[i].index_count;
        ranges.base_vertices[i] = (int32_t)meshes[i].record.base_vertex;
    }
    open_group(submitter, batch);
    submitter->gl->multi_draw(submitter->backend, ranges, batch->mesh_count);
}

static void draw_instances(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_run *run = submitter->run;
    const mrw_packet *packets = &run->packets[batch->packet];
    const mrw_mesh_draw *meshes = &run->meshes[batch->first_mesh];
    mrw_instance_record instances[MRW_MAX_INSTANCES];
    for (uint32_t i = 0; i < batch->mesh_count; i++) {
        mrw_packet_record record = mrw_run_record(run, &packets[i]);
        uint32_t bone = record.bones + meshes[i].rigid_bone * MRW_TEXELS_IN(mrw_transform);
        instances[i] = (mrw_instance_record){.mesh = meshes[i].mesh, .amount = record.amount};
        memcpy(&instances[i].bone, run->stream.texels + bone, sizeof(mrw_transform));
    }

    use_packet_program(submitter, batch);
    submitter_stream(submitter, submitter->pipeline->packet_buffer, instances,
                     batch->mesh_count * MRW_TEXELS_IN(mrw_instance_record));
    open_group(submitter, batch);
    mrw_indirect_draw draw = mrw_instanced_draw(meshes, batch->mesh_count);
    submitter->gl->draw_instanced(submitter->backend, &draw);
}

void mrw_submit_per_packet(const mrw_pipeline *pipeline, const mrw_run *run, const mrw_plan *plan)
{
    mrw_submitter submitter = submitter_begin(pipeline, run, plan);
    submitter.gl->bind_uniform_buffer(submitter.backend, pipeline->packet_buffer);
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        const mrw_batch *batch = &plan->batches[i];
        const mrw_packet *packet = &run->packets[batch->packet];
        if (batch->instanced) {
            draw_instances(&submitter, batch);
            continue;
        }
        bool opens_packet = batch->first_mesh == packet->first_mesh;
        if (opens_packet || !submitter_uses(&submitter, batch_variant(run, batch)))
            use_packet_program(&submitter, batch);
        if (opens_packet)
            upload_bones(&submitter, packet);
        draw_group(&submitter, batch, plan->ranges);
    }
    submitter_end(&submitter);
}

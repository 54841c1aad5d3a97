#include "core/draw/submit.h"

#include "core/base/memory.h"
#include "core/model/model.h"

#include <assert.h>

/* What both schedules share while they submit one run, on the stack: the run, and a cache that
 * skips redundant state. */
typedef struct submission {
    mrw_pipeline *pipeline;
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
    const mrw_raster *raster;

    uint32_t labelled_packet; /* that of the last mesh to get a label */
} submission;

static void set_uniforms(submission *state, mrw_uniform uniform, mrw_value_type type,
                         const void *texels, uint32_t count)
{
    state->gl->set_uniforms(state->backend, state->program->locations[uniform], type, texels,
                            count);
    state->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

static void set_words(submission *state, mrw_uniform uniform, const void *texels, uint32_t count)
{
    set_uniforms(state, uniform, MRW_VALUE_WORD, texels, count);
}

static void stream_texels(submission *state, mrw_gpu_name buffer, const void *texels,
                          uint32_t count)
{
    state->gl->stream_buffer(state->backend, buffer, texels, count * sizeof(mrw_texel));
    state->stats->bytes_uploaded += count * sizeof(mrw_texel);
}

static void bind_texture(submission *state, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture)
{
    assert((size_t)unit < MRW_COUNT_OF(state->textures));
    if (state->unit_is_set[unit] && state->textures[unit] == texture)
        return;
    state->unit_is_set[unit] = true;
    state->textures[unit] = texture;
    state->gl->bind_texture(state->backend, unit, kind, texture);
}

static mrw_variant batch_variant(const mrw_run *run, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &run->meshes[batch->first_mesh];
    mrw_variant variant =
        mrw_run_variant(run, mrw_mesh_layer(mesh), mrw_mesh_source(mesh), batch->level);
    variant.addressing = batch->instanced ? MRW_INSTANCES : variant.addressing;
    variant.has_slots = batch->texture_count > 1;
    variant.has_weights = batch->has_weights;
    return variant;
}

static bool is_bound(const submission *state, mrw_variant variant)
{
    return state->program && state->program == mrw_program_of(&state->pipeline->programs, variant);
}

/* Binds the program and its vertex array, and uploads the view. */
static void use_program(submission *state, mrw_variant variant)
{
    mrw_pipeline *pipeline = state->pipeline;
    const mrw_store *store = pipeline->store;
    state->program = mrw_program_of(&pipeline->programs, variant);
    state->program_slots = 0;
    assert(state->program->name);
    state->gl->use_program(state->backend, state->program->name);
    set_uniforms(state, MRW_UNIFORM_VIEW, MRW_VALUE_FLOAT, &state->run->view.uniforms,
                 MRW_VIEW_TEXELS - !variant.clips);
    if (variant.level >= MRW_LEVEL_STUDIO)
        bind_texture(state, MRW_UNIT_IMAGE_PAGES, MRW_KIND_ARRAY,
                     store->images.array_count ? store->images.arrays->texture : 0);
    if (mrw_variant_fetches_vertices(variant))
        bind_texture(state, MRW_UNIT_VERTICES, MRW_KIND_BUFFER, store->vertices.view);
    mrw_gpu_name vertex_array = state->run->mapped ? pipeline->ring.current.vertex_array
                                                   : pipeline->vertex_arrays[variant.addressing];
    assert(vertex_array);
    if (state->vertex_array != vertex_array) {
        state->vertex_array = vertex_array;
        state->gl->bind_vertex_array(state->backend, vertex_array);
    }
}

/* Returns how many slots it has filled. */
static uint8_t list_textures(const submission *state, const mrw_batch *batch, mrw_gpu_name *by_slot)
{
    const mrw_batch_texture *textures = state->plan->textures + batch->first_mesh;
    uint8_t count = MRW_MAX(batch->texture_count, 1);
    if (batch->layout != MRW_NO_LAYOUT)
        mrw_slot_layouts_fill(state->run->layouts, batch->layout, by_slot);
    for (uint32_t i = 0; i < count; i++)
        by_slot[textures[i].slot] = textures[i].name;
    return batch->layout != MRW_NO_LAYOUT ? state->run->slot_counts[MRW_FROM_HOST] : count;
}

static void bind_skins(submission *state, const mrw_batch *batch, mrw_skin_source source)
{
    static const struct {
        mrw_texture_kind kind;
        mrw_texture_unit first, more;
    } units[] = {[MRW_FROM_PAGES] = {MRW_KIND_ARRAY, MRW_UNIT_SKIN_PAGES, MRW_UNIT_MORE_PAGES},
                 [MRW_FROM_HOST] = {MRW_KIND_HOST, MRW_UNIT_HOST_SKIN, MRW_UNIT_MORE_HOST_SKINS}};
    mrw_gpu_name textures[MRW_MOST_SLOTS] = {0};
    uint8_t used = list_textures(state, batch, textures);
    bind_texture(state, units[source].first, units[source].kind, textures[0]);
    if (used <= 1)
        return;
    state->gl->bind_textures(state->backend, units[source].more, units[source].kind, textures + 1,
                             used - 1u);

    /* The spare samplers share the first unit, so that no other has to be taken from the host. */
    uint8_t *bound = &state->bound_slots[source];
    *bound = MRW_MAX(*bound, used);
    if (state->program_slots == *bound)
        return;
    state->program_slots = *bound;
    int32_t samplers[MRW_MOST_SLOTS];
    uint32_t count = state->run->slot_counts[source];
    for (uint32_t i = 0; i < count; i++)
        samplers[i] =
            (int32_t)(i > 0 && i < *bound ? units[source].more + i - 1 : units[source].first);
    state->gl->set_samplers(state->backend, state->program->locations[MRW_UNIFORM_SKINS], samplers,
                            count, *bound);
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

static void label_ranges(submission *state, const mrw_batch *batch)
{
    const mrw_run *run = state->run;
    const float *plane = run->view.uniforms.clip_plane;
    for (uint32_t i = batch->first_mesh; i < batch->first_mesh + batch->mesh_count; i++) {
        const mrw_packet *packet = &run->packets[state->labelled_packet];
        if (i == packet->first_mesh + packet->mesh_count)
            packet = &run->packets[++state->labelled_packet];
        assert(i - packet->first_mesh < packet->mesh_count);
        const mrw_mesh_draw *mesh = &run->meshes[i];
        const mrw_model *model = packet->model;
        mrw_range_label label = {.model = model->id,
                                 .model_path = model->info.path,
                                 .texture_name = model->textures[mesh->texture_index].info.name,
                                 .entity = packet->entity,
                                 .mesh = mesh->mesh,
                                 .first_index = mesh->first_index,
                                 .index_count = mesh->index_count,
                                 .layer = (mrw_layer)packet->layer,
                                 .skin = mesh->texture,
                                 .skin_is_hosts = mrw_mesh_source(mesh) == MRW_FROM_HOST,
                                 .end = (mrw_batch_end)batch->end,
                                 .clip_plane = {{plane[0], plane[1], plane[2]}, -plane[3]}};
        state->gl->label_range(state->backend, &label);
    }
}

/* Sets the batch's raster state and skin textures, and counts it. The caller then draws it. */
static void begin_batch(submission *state, const mrw_batch *batch)
{
    const mrw_mesh_draw *mesh = &state->run->meshes[batch->first_mesh];
    if (!state->raster || !mrw_raster_equal(*state->raster, mesh->raster)) {
        state->raster = &mesh->raster;
        state->gl->set_raster(state->backend, mesh->raster);
    }
    if (mrw_mesh_layer(mesh) != MRW_LAYER_SHADOW)
        bind_skins(state, batch, mrw_mesh_source(mesh));
    count_batch(state->stats, state->run, batch);
    if (state->backend->limits.wants_labels)
        label_ranges(state, batch);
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
    assert(run->mesh_count <= MRW_MAX_BASE_VERTEX_MESHES);
    for (uint32_t i = 0; i < run->mesh_count; i++) {
        const mrw_mesh_draw *mesh = &run->meshes[i];
        ranges->index_offsets[i] = (const void *)(mesh->first_index * sizeof(uint16_t));
        ranges->index_counts[i] = (int32_t)mesh->index_count;
        ranges->base_vertices[i] = (int32_t)(i << 16);
    }
}

/* The meshes' records and commands end the stream. */
static void upload_stream(submission *state, mrw_run *run, mrw_plan *plan)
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

    assert(run->mapped || run->stream.count <= state->pipeline->stream.capacity);
    if (run->mapped)
        state->stats->bytes_uploaded += (run->stream.count - run->stream.first) * sizeof(mrw_texel);
    else
        stream_texels(state, state->pipeline->stream.buffer, run->stream.texels, run->stream.count);
}

static void draw_merged(submission *state)
{
    const mrw_run *run = state->run;
    const mrw_plan *plan = state->plan;
    const mrw_texel_buffer stream =
        run->mapped ? state->pipeline->ring.current.buffer : state->pipeline->stream;
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        const mrw_batch *batch = &plan->batches[i];
        uint32_t first = batch->first_mesh;
        mrw_variant variant = batch_variant(run, batch);
        if (!is_bound(state, variant)) {
            use_program(state, variant);
            bind_texture(state, MRW_UNIT_STREAM, MRW_KIND_BUFFER, stream.texture);
            if (run->addressing == MRW_BASE_VERTEX)
                set_words(state, MRW_UNIFORM_MESH, &(mrw_texel){{plan->records}}, 1);
        }
        begin_batch(state, batch);
        if (run->addressing == MRW_BASE_INSTANCE) {
            size_t offset = plan->commands * sizeof(mrw_texel) + first * sizeof(mrw_indirect_draw);
            state->gl->multi_draw_indirect(state->backend, stream.buffer, offset,
                                           batch->mesh_count);
        } else {
            mrw_ranges ranges = {plan->ranges.index_offsets + first,
                                 plan->ranges.index_counts + first,
                                 plan->ranges.base_vertices + first};
            state->gl->multi_draw(state->backend, ranges, batch->mesh_count);
        }
        if (batch->end == MRW_END_SLICE || (plan->flushes_last && i + 1 == plan->batch_count))
            state->gl->flush(state->backend);
    }
}

/* The per-packet schedule, and the immediate one: each packet binds its program and uploads its own
 * uniforms and bones, whatever its neighbour used. It is the reference for the merged schedule. */

static void upload_instances(submission *state, const mrw_batch *batch)
{
    const mrw_run *run = state->run;
    const mrw_packet *packets = &run->packets[batch->packet];
    const mrw_mesh_draw *meshes = &run->meshes[batch->first_mesh];
    mrw_instance_record instances[MRW_MAX_INSTANCES];
    for (uint32_t i = 0; i < batch->mesh_count; i++) {
        mrw_packet_record record = mrw_run_record(run, &packets[i]);
        uint32_t bone = record.bones + meshes[i].rigid_bone * MRW_TEXELS_IN(mrw_transform);
        instances[i] = (mrw_instance_record){.mesh = meshes[i].mesh, .amount = record.amount};
        memcpy(&instances[i].bone, run->stream.texels + bone, sizeof(mrw_transform));
    }
    stream_texels(state, state->pipeline->packet_buffer, instances,
                  batch->mesh_count * MRW_TEXELS_IN(mrw_instance_record));
}

/* Binds the batch's program, and gives it the packet's record and bones. */
static void use_packet(submission *state, const mrw_batch *batch)
{
    const mrw_run *run = state->run;
    const mrw_packet *packet = &run->packets[batch->packet];
    const mrw_variant variant = batch_variant(run, batch);
    const bool starts_packet = batch->first_mesh == packet->first_mesh;
    assert(starts_packet || !batch->instanced);
    if (!starts_packet && is_bound(state, variant))
        return;
    use_program(state, variant);

    /* Here the bones start their own buffer. Light bones, if there are any, directly follow. */
    mrw_packet_record record = mrw_run_record(run, packet);
    const mrw_texel *bones = run->stream.texels + record.bones;
    record.light_bones -= record.bones;
    record.bones = 0;
    uint32_t rows = record.light_bones + packet->bone_count * MRW_TEXELS_IN(mrw_transform);
    assert(rows <= MRW_BONE_ROWS);
    set_words(state, MRW_UNIFORM_PACKET, &record, mrw_record_texels(&record));
    if (batch->instanced)
        upload_instances(state, batch);
    else if (starts_packet)
        stream_texels(state, state->pipeline->packet_buffer, bones, rows);
}

static void draw_group(submission *state, const mrw_batch *batch)
{
    const mrw_mesh_draw *meshes = &state->run->meshes[batch->first_mesh];
    set_words(state, MRW_UNIFORM_MESH, &meshes->record, MRW_TEXELS_IN(mrw_mesh_record));
    if (meshes->surface_texels)
        set_words(state, MRW_UNIFORM_SURFACE, state->run->stream.texels + meshes->record.packet,
                  meshes->surface_texels);
    begin_batch(state, batch);
    if (batch->instanced) {
        mrw_indirect_draw draw = mrw_instanced_draw(meshes, batch->mesh_count);
        state->gl->draw_instanced(state->backend, &draw);
        return;
    }
    const mrw_ranges ranges = state->plan->ranges;
    for (uint32_t i = 0; i < batch->mesh_count; i++) {
        ranges.index_offsets[i] = (const void *)(meshes[i].first_index * sizeof(uint16_t));
        ranges.index_counts[i] = (int32_t)meshes[i].index_count;
        ranges.base_vertices[i] = (int32_t)meshes[i].record.base_vertex;
    }
    state->gl->multi_draw(state->backend, ranges, batch->mesh_count);
}

static void draw_per_packet(submission *state)
{
    assert(state->pipeline->packet_buffer);
    state->gl->bind_uniform_buffer(state->backend, state->pipeline->packet_buffer);
    for (uint32_t i = 0; i < state->plan->batch_count; i++) {
        use_packet(state, &state->plan->batches[i]);
        draw_group(state, &state->plan->batches[i]);
    }
}

void mrw_submit(mrw_pipeline *pipeline, mrw_run *run, mrw_plan *plan, bool is_repeat)
{
    assert(mrw_run_is_merged(run) || !is_repeat);
    mrw_device *device = pipeline->store->device;
    submission state = {
        pipeline, run, plan, device->backend, device->backend->commands, .stats = &device->stats};
    mrw_target target = run->view.target;
    target.host_is_steady = run->host_is_steady && !is_repeat;
    state.gl->save_state(state.backend, &target);
    if (run->clears_color || run->clears_depth)
        state.gl->clear(state.backend, run->clears_color ? (const float[4]){0} : NULL,
                        run->clears_depth);
    bind_texture(&state, MRW_UNIT_GAMMA, MRW_KIND_BUFFER, pipeline->gamma.texture);
    if (mrw_run_is_merged(run)) {
        if (!is_repeat)
            upload_stream(&state, run, plan);
        draw_merged(&state);
    } else {
        draw_per_packet(&state);
    }
    state.gl->restore_state(state.backend);

    device->stats.runs++;
    if (!run->marks) {
        device->stats.packets += run->packet_count;
        device->stats.meshes += run->mesh_count;
    }
}

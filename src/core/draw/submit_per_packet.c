/* The per-packet schedule, and the immediate one: each packet binds its program and uploads its own
 * uniforms and bones, whatever its neighbour used. It is the reference for the merged schedule. */
#include "core/draw/submitter.h"

static void use_program(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_run *run = submitter->run;
    const mrw_packet *packet = &run->packets[batch->packet];
    mrw_submitter_use(submitter, mrw_batch_variant(run, batch));

    mrw_packet_record record = mrw_run_record(run, packet);
    /* Here the bones start their own buffer. */
    record.light_bones -= record.bones;
    record.bones = 0;
    mrw_submitter_set_words(submitter, MRW_UNIFORM_PACKET, &record, mrw_record_texels(&record));
}

static void upload_bones(mrw_submitter *submitter, const mrw_packet *packet)
{
    const mrw_run *run = submitter->run;
    mrw_packet_record record = mrw_run_record(run, packet);
    /* Light bones, if there are any, directly follow the others. */
    uint32_t rows =
        record.light_bones - record.bones + packet->bone_count * MRW_TEXELS_IN(mrw_transform);
    mrw_submitter_stream(submitter, submitter->pipeline->packet_buffer,
                         run->stream.texels + record.bones, rows);
}

static void open_group(mrw_submitter *submitter, const mrw_batch *batch)
{
    const mrw_run *run = submitter->run;
    const mrw_mesh_draw *mesh = &run->meshes[batch->first_mesh];
    mrw_submitter_set_words(submitter, MRW_UNIFORM_MESH, &mesh->record,
                            MRW_TEXELS_IN(mrw_mesh_record));
    if (mesh->surface_texels)
        mrw_submitter_set_words(submitter, MRW_UNIFORM_SURFACE,
                                run->stream.texels + mesh->record.packet, mesh->surface_texels);
    mrw_submitter_open_batch(submitter, batch);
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

    use_program(submitter, batch);
    mrw_submitter_stream(submitter, submitter->pipeline->packet_buffer, instances,
                         batch->mesh_count * MRW_TEXELS_IN(mrw_instance_record));
    open_group(submitter, batch);
    mrw_indirect_draw draw = mrw_instanced_draw(meshes, batch->mesh_count);
    submitter->gl->draw_instanced(submitter->backend, &draw);
}

void mrw_submit_per_packet(const mrw_pipeline *pipeline, const mrw_run *run, const mrw_plan *plan)
{
    mrw_submitter submitter = mrw_submitter_begin(pipeline, run, plan);
    submitter.gl->bind_uniform_buffer(submitter.backend, pipeline->packet_buffer);
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        const mrw_batch *batch = &plan->batches[i];
        const mrw_packet *packet = &run->packets[batch->packet];
        if (batch->instanced) {
            draw_instances(&submitter, batch);
            continue;
        }
        bool opens_packet = batch->first_mesh == packet->first_mesh;
        if (opens_packet || !mrw_submitter_uses(&submitter, mrw_batch_variant(run, batch)))
            use_program(&submitter, batch);
        if (opens_packet)
            upload_bones(&submitter, packet);
        draw_group(&submitter, batch, plan->ranges);
    }
    mrw_submitter_end(&submitter);
}

#include "core/effects/retained.h"

#include "core/base/memory.h"
#include "core/draw/pipeline.h"

#include <assert.h>

static uint32_t kept_texels(const mrw_mesh_draw *mesh)
{
    return MRW_MAX(mesh->surface_texels, MRW_TEXELS_IN(mrw_surface_header));
}

static void keep_mesh(mrw_retained_list *kept, const mrw_retained_packet *retained,
                      const mrw_run *run, mrw_mesh_draw mesh)
{
    if (mesh.surface_texels)
        memcpy(kept->texels + kept->texel_count, run->stream.texels + mesh.record.packet,
               mesh.surface_texels * sizeof(mrw_texel));
    mesh.record.packet = kept->texel_count - retained->first_texel;
    mesh.surface_texels = (uint8_t)kept_texels(&mesh);
    mesh.raster = (mrw_raster){MRW_BLEND_OFF, mesh.raster.faces, MRW_DEPTH_WRITE};
    /* Only a mask makes the skin matter. Without one, the host may change it, and no batch ends. */
    if (!(mesh.record.flags & MRW_MESH_MASKED)) {
        mesh.record.flags &= (uint16_t)~MRW_MESH_HOST_SKIN;
        mesh.texture = 0;
    }
    if (!retained->is_ink && mesh.level < MRW_LEVEL_FIRST_HOST)
        mesh.level = MRW_LEVEL_STUDIO;
    kept->texel_count += mesh.surface_texels;
    kept->meshes[kept->mesh_count++] = (mrw_retained_mesh){.draw = mesh};
}

mrw_retained_packet *mrw_retained_add(mrw_retained_list *kept, const mrw_allocator *allocator,
                                      const mrw_queued_packet *queued, mrw_error *error)
{
    const mrw_run *run = queued->run;
    const mrw_packet *packet = queued->packet;
    assert(packet->layer == MRW_LAYER_SURFACE && packet->mesh_count > 0);
    const mrw_mesh_draw *meshes = run->meshes + packet->first_mesh;
    uint32_t texel_count = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        texel_count += kept_texels(&meshes[i]);
    if (!MRW_RESERVE(allocator, kept->packets, kept->capacity, kept->count + 1, error) ||
        !MRW_RESERVE(allocator, kept->meshes, kept->mesh_capacity,
                     kept->mesh_count + packet->mesh_count, error) ||
        !MRW_RESERVE(allocator, kept->texels, kept->texel_capacity, kept->texel_count + texel_count,
                     error))
        return NULL;

    mrw_retained_packet *retained = &kept->packets[kept->count++];
    *retained = (mrw_retained_packet){.model = packet->model,
                                      .entity = packet->entity,
                                      .is_ink = packet->is_ink,
                                      .pose = mrw_pose_retain(queued->pose),
                                      .view = run->view,
                                      .record = mrw_run_record(run, packet),
                                      .first_mesh = kept->mesh_count,
                                      .mesh_count = packet->mesh_count,
                                      .first_texel = kept->texel_count,
                                      .texel_count = texel_count,
                                      .next = MRW_NO_PACKET};
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        keep_mesh(kept, retained, run, meshes[i]);
    return retained;
}

static uint32_t stage_record(const mrw_retained_packet *retained, mrw_stream *stream)
{
    mrw_packet_record record = retained->record;
    uint32_t bones = mrw_pose_stage(retained->pose, stream).offset;
    record.light_bones += bones - record.bones;
    record.bones = bones;
    record.light_count = 0;
    uint32_t offset = stream->count, texels = mrw_record_texels(&record);
    memcpy(mrw_stream_append(stream, texels), &record, texels * sizeof(mrw_texel));
    return offset;
}

bool mrw_retained_replay(const mrw_retained_list *kept, const mrw_retained_packet *retained,
                         mrw_queue *queue, mrw_error *error)
{
    assert(queue->run.marks);
    mrw_run *run = &queue->run;
    const mrw_palette *palette = mrw_pose_palette(retained->pose);
    uint32_t texels = mrw_palette_texels(palette) + MRW_PACKET_TEXELS + retained->texel_count;
    if (!mrw_queue_reserve(queue, retained->mesh_count, texels, error))
        return false;

    mrw_packet *packet = &run->packets[run->packet_count++];
    *packet = (mrw_packet){.model = retained->model,
                           .entity = retained->entity,
                           .first_mesh = run->mesh_count,
                           .mesh_count = retained->mesh_count,
                           .record = stage_record(retained, &run->stream),
                           .bone_count = (uint8_t)palette->count};
    uint32_t surfaces = run->stream.count;
    memcpy(mrw_stream_append(&run->stream, retained->texel_count),
           kept->texels + retained->first_texel, retained->texel_count * sizeof(mrw_texel));
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        const mrw_retained_mesh *from = &kept->meshes[retained->first_mesh + i];
        assert(from->mark != 0);
        mrw_mesh_draw *mesh = &run->meshes[run->mesh_count++];
        *mesh = from->draw;
        mesh->record.packet += surfaces;
        mrw_surface_header header = {
            .packet = packet->record, .mark = from->mark, .is_ink = retained->is_ink};
        memcpy(run->stream.texels + mesh->record.packet, &header, sizeof header);
        packet->needs |= mrw_needs_level(MRW_LEVEL_STUDIO) | mrw_needs_level(mesh->level) |
                         mrw_needs_source(MRW_LAYER_SURFACE, mrw_mesh_source(mesh)) |
                         (mesh->rigid_bone == MRW_WEIGHTED ? MRW_NEEDS_WEIGHTS : 0);
    }
    return mrw_queue_prepare_last_packet(queue, error);
}

void mrw_retained_truncate(mrw_retained_list *kept, uint32_t count)
{
    while (kept->count > count) {
        const mrw_retained_packet *retained = &kept->packets[--kept->count];
        mrw_pose_release(retained->pose);
        kept->mesh_count = retained->first_mesh;
        kept->texel_count = retained->first_texel;
    }
}

bool mrw_retained_clear(mrw_retained_list *kept, const mrw_allocator *allocator, size_t budget)
{
    mrw_retained_truncate(kept, 0);
    size_t bytes = kept->capacity * sizeof *kept->packets +
                   kept->mesh_capacity * sizeof *kept->meshes +
                   kept->texel_capacity * sizeof *kept->texels;
    if (bytes <= budget && budget > 0)
        return false;
    mrw_release(allocator, kept->packets);
    mrw_release(allocator, kept->meshes);
    mrw_release(allocator, kept->texels);
    *kept = (mrw_retained_list){0};
    return true;
}

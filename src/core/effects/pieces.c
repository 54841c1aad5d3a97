#include "core/effects/pieces.h"

#include "core/base/memory.h"
#include "core/draw/surface_record.h"

static uint32_t kept_texels(const mrw_mesh_draw *mesh)
{
    return MRW_MAX(mesh->surface_texels, MRW_TEXELS_IN(mrw_surface_header));
}

static bool make_room(mrw_pieces *kept, const mrw_allocator *allocator, uint32_t mesh_count,
                      uint32_t texel_count, mrw_error *error)
{
    mrw_piece *pieces = mrw_reserve(allocator, kept->pieces, &kept->capacity, kept->count + 1,
                                    sizeof *pieces, error);
    if (!pieces)
        return false;
    kept->pieces = pieces;
    mrw_mesh_draw *meshes = mrw_reserve(allocator, kept->meshes, &kept->mesh_capacity,
                                        kept->mesh_count + mesh_count, sizeof *meshes, error);
    if (!meshes)
        return false;
    kept->meshes = meshes;
    mrw_texel *texels = mrw_reserve(allocator, kept->texels, &kept->texel_capacity,
                                    kept->texel_count + texel_count, sizeof *texels, error);
    kept->texels = texels ? texels : kept->texels;
    return texels != NULL;
}

static void keep_mesh(mrw_pieces *kept, const mrw_piece *piece, const mrw_run *run,
                      mrw_mesh_draw mesh)
{
    mrw_texel *texels = kept->texels + kept->texel_count;
    if (mesh.surface_texels)
        memcpy(texels, run->stream.texels + mesh.record.packet,
               mesh.surface_texels * sizeof *texels);
    texels[0] = (mrw_texel){0};
    mesh.record.packet = kept->texel_count - piece->first_texel;
    mesh.surface_texels = (uint8_t)kept_texels(&mesh);
    mesh.raster = (mrw_raster){MRW_BLEND_OFF, mesh.raster.faces, MRW_DEPTH_WRITE};
    /* Only a mask makes the skin matter. Without one, the host may change it, and no batch ends. */
    if (!(mesh.record.flags & MRW_MESH_MASKED)) {
        mesh.record.flags &= (uint16_t)~MRW_MESH_HOST_SKIN;
        mesh.texture = 0;
    }
    mesh.level = mesh.level >= MRW_LEVEL_FIRST_HOST ? mesh.level : MRW_LEVEL_STUDIO;
    kept->texel_count += mesh.surface_texels;
    kept->meshes[kept->mesh_count++] = mesh;
}

mrw_piece *mrw_pieces_keep(mrw_pieces *kept, const mrw_allocator *allocator, const mrw_run *run,
                           const mrw_packet *packet, mrw_pose *pose, mrw_error *error)
{
    const mrw_mesh_draw *meshes = run->meshes + packet->first_mesh;
    uint32_t texel_count = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        texel_count += kept_texels(&meshes[i]);
    if (!make_room(kept, allocator, packet->mesh_count, texel_count, error))
        return NULL;

    mrw_piece *piece = &kept->pieces[kept->count++];
    *piece = (mrw_piece){.model = packet->model,
                         .pose = mrw_pose_retain(pose),
                         .view = run->view,
                         .record = mrw_run_record(run, packet),
                         .first_mesh = kept->mesh_count,
                         .mesh_count = packet->mesh_count,
                         .first_texel = kept->texel_count,
                         .texel_count = texel_count,
                         .next = MRW_NO_PIECE};
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        keep_mesh(kept, piece, run, meshes[i]);
    return piece;
}

void mrw_pieces_set_mark(mrw_pieces *kept, const mrw_piece *piece, uint32_t mesh, uint32_t mark)
{
    uint32_t offset = piece->first_texel + kept->meshes[piece->first_mesh + mesh].record.packet;
    memcpy(&kept->texels[offset], &(mrw_surface_header){.mark = mark}, sizeof(mrw_surface_header));
}

static uint32_t stage_record(const mrw_piece *piece, mrw_stream *stream)
{
    mrw_packet_record record = piece->record;
    uint32_t bones = mrw_pose_stage(piece->pose, stream).offset;
    record.light_bones += bones - record.bones;
    record.bones = bones;
    record.light_count = 0;
    uint32_t offset = stream->count, texels = mrw_record_texels(&record);
    memcpy(mrw_stream_append(stream, texels), &record, texels * sizeof(mrw_texel));
    return offset;
}

bool mrw_pieces_replay(const mrw_pieces *kept, const mrw_piece *piece, mrw_queue *queue,
                       mrw_error *error)
{
    mrw_run *run = &queue->run;
    const mrw_palette *palette = mrw_pose_palette(piece->pose);
    uint32_t texels = mrw_palette_texels(palette) + MRW_PACKET_TEXELS + piece->texel_count;
    if (!mrw_queue_reserve(queue, piece->mesh_count, texels, error))
        return false;

    mrw_packet *packet = &run->packets[run->packet_count++];
    *packet = (mrw_packet){.first_mesh = run->mesh_count,
                           .mesh_count = piece->mesh_count,
                           .record = stage_record(piece, &run->stream),
                           .bone_count = (uint8_t)palette->count};
    uint32_t surfaces = run->stream.count;
    memcpy(mrw_stream_append(&run->stream, piece->texel_count), kept->texels + piece->first_texel,
           piece->texel_count * sizeof(mrw_texel));
    for (uint32_t i = 0; i < piece->mesh_count; i++) {
        mrw_mesh_draw *mesh = &run->meshes[run->mesh_count++];
        *mesh = kept->meshes[piece->first_mesh + i];
        mesh->record.packet += surfaces;
        run->stream.texels[mesh->record.packet].words[0] = packet->record;
        packet->needs |= mrw_needs_level(MRW_LEVEL_STUDIO) | mrw_needs_level(mesh->level) |
                         mrw_needs_source(MRW_LAYER_SURFACE, mrw_mesh_source(mesh));
    }
    return mrw_queue_prepare_last_packet(queue, error);
}

void mrw_pieces_truncate(mrw_pieces *kept, uint32_t count)
{
    while (kept->count > count) {
        const mrw_piece *piece = &kept->pieces[--kept->count];
        mrw_pose_release(piece->pose);
        kept->mesh_count = piece->first_mesh;
        kept->texel_count = piece->first_texel;
    }
}

size_t mrw_pieces_bytes(const mrw_pieces *kept)
{
    return kept->capacity * sizeof *kept->pieces + kept->mesh_capacity * sizeof *kept->meshes +
           kept->texel_capacity * sizeof *kept->texels;
}

void mrw_pieces_release(mrw_pieces *kept, const mrw_allocator *allocator)
{
    mrw_pieces_truncate(kept, 0);
    mrw_release(allocator, kept->pieces);
    mrw_release(allocator, kept->meshes);
    mrw_release(allocator, kept->texels);
    *kept = (mrw_pieces){0};
}

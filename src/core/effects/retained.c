#include "core/effects/retained.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/draw/pipeline.h"

static uint32_t kept_texels(const mrw_mesh_draw *mesh)
{
    return MRW_MAX(mesh->surface_texels, MRW_TEXELS_IN(mrw_surface_header));
}

static bool make_room(mrw_retained_list *kept, const mrw_allocator *allocator, uint32_t mesh_count,
                      uint32_t texel_count, mrw_error *error)
{
    mrw_retained_packet *packets = mrw_reserve(allocator, kept->packets, &kept->capacity,
                                               kept->count + 1, sizeof *packets, error);
    if (!packets)
        return false;
    kept->packets = packets;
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

static void keep_mesh(mrw_retained_list *kept, const mrw_retained_packet *retained,
                      const mrw_run *run, mrw_mesh_draw mesh)
{
    mrw_texel *texels = kept->texels + kept->texel_count;
    if (mesh.surface_texels)
        memcpy(texels, run->stream.texels + mesh.record.packet,
               mesh.surface_texels * sizeof *texels);
    texels[0] = (mrw_texel){0};
    mesh.record.packet = kept->texel_count - retained->first_texel;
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

mrw_retained_packet *mrw_retained_add(mrw_retained_list *kept, const mrw_allocator *allocator,
                                      const mrw_run *run, const mrw_packet *packet, mrw_pose *pose,
                                      mrw_error *error)
{
    const mrw_mesh_draw *meshes = run->meshes + packet->first_mesh;
    uint32_t texel_count = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        texel_count += kept_texels(&meshes[i]);
    if (!make_room(kept, allocator, packet->mesh_count, texel_count, error))
        return NULL;

    mrw_retained_packet *retained = &kept->packets[kept->count++];
    *retained = (mrw_retained_packet){.model = packet->model,
                                      .pose = mrw_pose_retain(pose),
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

void mrw_retained_set_mark(mrw_retained_list *kept, const mrw_retained_packet *retained,
                           uint32_t mesh, uint32_t mark)
{
    uint32_t offset =
        retained->first_texel + kept->meshes[retained->first_mesh + mesh].record.packet;
    memcpy(&kept->texels[offset], &(mrw_surface_header){.mark = mark}, sizeof(mrw_surface_header));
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
    mrw_run *run = &queue->run;
    const mrw_palette *palette = mrw_pose_palette(retained->pose);
    uint32_t texels = mrw_palette_texels(palette) + MRW_PACKET_TEXELS + retained->texel_count;
    if (!mrw_queue_reserve(queue, retained->mesh_count, texels, error))
        return false;

    mrw_packet *packet = &run->packets[run->packet_count++];
    *packet = (mrw_packet){.first_mesh = run->mesh_count,
                           .mesh_count = retained->mesh_count,
                           .record = stage_record(retained, &run->stream),
                           .bone_count = (uint8_t)palette->count};
    uint32_t surfaces = run->stream.count;
    memcpy(mrw_stream_append(&run->stream, retained->texel_count),
           kept->texels + retained->first_texel, retained->texel_count * sizeof(mrw_texel));
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        mrw_mesh_draw *mesh = &run->meshes[run->mesh_count++];
        *mesh = kept->meshes[retained->first_mesh + i];
        mesh->record.packet += surfaces;
        run->stream.texels[mesh->record.packet].words[0] = packet->record;
        packet->needs |= mrw_needs_level(MRW_LEVEL_STUDIO) | mrw_needs_level(mesh->level) |
                         mrw_needs_source(MRW_LAYER_SURFACE, mrw_mesh_source(mesh));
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

size_t mrw_retained_bytes(const mrw_retained_list *kept)
{
    return kept->capacity * sizeof *kept->packets + kept->mesh_capacity * sizeof *kept->meshes +
           kept->texel_capacity * sizeof *kept->texels;
}

void mrw_retained_release(mrw_retained_list *kept, const mrw_allocator *allocator)
{
    mrw_retained_truncate(kept, 0);
    mrw_release(allocator, kept->packets);
    mrw_release(allocator, kept->meshes);
    mrw_release(allocator, kept->texels);
    *kept = (mrw_retained_list){0};
}

static mrw_rectangle between(int64_t left, int64_t bottom, int64_t right, int64_t top)
{
    if (right <= left || top <= bottom)
        return (mrw_rectangle){0};
    return (mrw_rectangle){(int32_t)left, (int32_t)bottom, (int32_t)(right - left),
                           (int32_t)(top - bottom)};
}

static int64_t right_of(mrw_rectangle area)
{
    return (int64_t)area.x + area.width;
}

static int64_t top_of(mrw_rectangle area)
{
    return (int64_t)area.y + area.height;
}

mrw_rectangle mrw_area_union(mrw_rectangle a, mrw_rectangle b)
{
    if (mrw_area_is_empty(a) || mrw_area_is_empty(b))
        return mrw_area_is_empty(a) ? b : a;
    return between(MRW_MIN(a.x, b.x), MRW_MIN(a.y, b.y), MRW_MAX(right_of(a), right_of(b)),
                   MRW_MAX(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_intersection(mrw_rectangle a, mrw_rectangle b)
{
    return between(MRW_MAX(a.x, b.x), MRW_MAX(a.y, b.y), MRW_MIN(right_of(a), right_of(b)),
                   MRW_MIN(top_of(a), top_of(b)));
}

mrw_rectangle mrw_area_grown(mrw_rectangle area, int32_t pixels)
{
    if (mrw_area_is_empty(area))
        return area;
    return between((int64_t)area.x - pixels, (int64_t)area.y - pixels, right_of(area) + pixels,
                   top_of(area) + pixels);
}

bool mrw_area_contains(mrw_rectangle outer, mrw_rectangle inner)
{
    return inner.x >= outer.x && inner.y >= outer.y && right_of(inner) <= right_of(outer) &&
           top_of(inner) <= top_of(outer);
}

typedef struct projection {
    vec2 low, high; /* in normalised device coordinates */
    bool in_front, behind, broken;
} projection;

static void project(projection *seen, mat4 clip_from_world, mrw_vec3 point)
{
    vec4 clip;
    glm_mat4_mulv(clip_from_world, (vec4){point.x, point.y, point.z, 1}, clip);
    if (!glm_vec4_isvalid(clip)) {
        seen->broken = true;
    } else if (clip[2] < -clip[3] || clip[3] <= 0) {
        seen->behind = true;
    } else {
        vec2 device = {clip[0] / clip[3], clip[1] / clip[3]};
        glm_vec2_minv(seen->low, device, seen->low);
        glm_vec2_maxv(seen->high, device, seen->high);
        seen->in_front = true;
    }
}

/* A model may lie off the screen and be glitched onto it, so this goes a screen beyond. */
static int64_t to_pixel(float device, int32_t start, int32_t size)
{
    return start + (int64_t)floorf((mrw_clamp(device, -3, 3) + 1) / 2 * (float)size);
}

mrw_rectangle mrw_area_of_packet(const mrw_retained_packet *retained, mrw_rectangle viewport,
                                 bool upside_down)
{
    const mrw_transform *bones = mrw_pose_palette(retained->pose)->bones;
    projection seen = {.low = {FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX}};
    mat4 clip_from_world;
    memcpy(clip_from_world, retained->view.uniforms.clip_from_world, sizeof clip_from_world);
    for (int column = 0; upside_down && column < 4; column++)
        clip_from_world[column][1] *= -1;
    for (uint32_t i = 0; i < retained->model->info.bone_count; i++) {
        const mrw_bounds *box = &retained->model->bones[i].box;
        for (int corner = 0; corner < 8 && !mrw_bounds_are_empty(box); corner++)
            project(&seen, clip_from_world,
                    mrw_transform_point(&bones[i], mrw_bounds_corner(box, corner)));
    }
    if (seen.broken || (seen.in_front && seen.behind))
        return viewport;
    if (!seen.in_front)
        return (mrw_rectangle){0};
    /* One pixel more on each side, for rounding. */
    return between(to_pixel(seen.low[0], viewport.x, viewport.width) - 1,
                   to_pixel(seen.low[1], viewport.y, viewport.height) - 1,
                   to_pixel(seen.high[0], viewport.x, viewport.width) + 2,
                   to_pixel(seen.high[1], viewport.y, viewport.height) + 2);
}

#include "core/draw/planner.h"

#include "core/base/memory.h"
#include "core/model/model.h"

#define SAME_BATCH MRW_MAX_REASONS

/* The two take their skins from the same GL texture. */
static bool share_texture(const mrw_mesh_draw *a, const mrw_mesh_draw *b)
{
    return a->texture == b->texture && mrw_mesh_source(a) == mrw_mesh_source(b);
}

/* Apart from which packet and which vertices they are. */
static bool have_equal_inputs(const mrw_mesh_draw *a, const mrw_mesh_draw *b)
{
    size_t start = offsetof(mrw_mesh_record, flags);
    if ((a->surface_texels || b->surface_texels) && a->record.packet != b->record.packet)
        return false;
    return memcmp((const char *)&a->record + start, (const char *)&b->record + start,
                  sizeof a->record - start) == 0;
}

static uint8_t find_break(const mrw_mesh_draw *a, const mrw_mesh_draw *b, bool merged)
{
    if (!mrw_raster_equal(a->raster, b->raster))
        return MRW_END_RASTER_STATE;
    if (!share_texture(a, b))
        return MRW_END_TEXTURE;
    if (a->own_level != b->own_level)
        return MRW_END_PROGRAM;
    return merged || have_equal_inputs(a, b) ? SAME_BATCH : MRW_END_MESH_INPUTS;
}

/* Cuts the meshes from `first` to before `end`, and returns the batch after the last. */
static mrw_batch *cut(const mrw_run *run, uint32_t first, uint32_t end, uint32_t packet,
                      mrw_batch *batch)
{
    bool merged = mrw_run_is_merged(run);
    for (uint32_t next = first + 1; next <= end; next++) {
        uint8_t reason = next < end ? find_break(&run->meshes[next - 1], &run->meshes[next], merged)
                                    : MRW_END_PACKET;
        if (reason != SAME_BATCH) {
            *batch++ = (mrw_batch){first, next - first, packet, false, reason, MRW_NO_FALLBACK};
            first = next;
        }
    }
    return batch;
}

uint8_t mrw_rigid_obstacle(const mrw_run *run, const mrw_packet *packet)
{
    const mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh];
    if (packet->mesh_count > 1)
        return MRW_RIGID_SEVERAL_MESHES;
    if (mesh->surface_texels)
        return MRW_RIGID_MATERIAL;
    if (mesh->rigid_bone == MRW_NOT_RIGID)
        return MRW_RIGID_SEVERAL_BONES;
    return mesh->index_count > MRW_MAX_RIGID_INDICES ? MRW_RIGID_TOO_LARGE : MRW_NO_FALLBACK;
}

mrw_indirect_draw mrw_instanced_draw(const mrw_mesh_draw *meshes, uint32_t count)
{
    uint32_t first = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        first = MRW_MIN(first, meshes[i].first_index);
        end = MRW_MAX(end, meshes[i].first_index + meshes[i].index_count);
    }
    return (mrw_indirect_draw){end - first, count, first, meshes->record.base_vertex, 0};
}

/* A packet's record without what each instance has of its own, as words to compare. */
static void read_shared_state(const mrw_run *run, const mrw_packet *packet,
                              mrw_texel state[MRW_PACKET_TEXELS])
{
    mrw_packet_record record = mrw_run_record(run, packet);
    record.bones = record.light_bones = record.amount = 0;
    memcpy(state, &record, sizeof record);
}

static uint8_t obstacle_to_joining(const mrw_run *run, const mrw_packet *leader,
                                   const mrw_packet *packet)
{
    if (packet == run->packets + run->packet_count || packet->model != leader->model)
        return MRW_RIGID_OTHER_MODEL;
    const mrw_mesh_draw *first = &run->meshes[leader->first_mesh];
    const mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh];
    if (mrw_rigid_obstacle(run, packet) != MRW_NO_FALLBACK || packet->level != leader->level ||
        find_break(first, mesh, false) != SAME_BATCH)
        return MRW_RIGID_OTHER_STATE;

    mrw_texel states[2][MRW_PACKET_TEXELS];
    read_shared_state(run, leader, states[0]);
    read_shared_state(run, packet, states[1]);
    if (memcmp(states[0], states[1], sizeof states[0]) != 0)
        return MRW_RIGID_OTHER_STATE;

    /* Another body widens the range that every instance draws. */
    bool fits = mesh->first_index == mesh[-1].first_index ||
                mrw_instanced_draw(first, (uint32_t)(mesh - first) + 1).index_count <=
                    MRW_MAX_RIGID_INDICES;
    return fits && mesh->record.base_vertex == first->record.base_vertex ? MRW_NO_FALLBACK
                                                                         : MRW_RIGID_TOO_LARGE;
}

/* How many packets from `leader` on can be one instanced draw. If just one, says why. */
static uint32_t count_instances(const mrw_run *run, const mrw_packet *leader, uint8_t *obstacle)
{
    uint32_t count = 1;
    *obstacle = mrw_rigid_obstacle(run, leader);
    while (*obstacle == MRW_NO_FALLBACK && count < MRW_MAX_INSTANCES) {
        *obstacle = obstacle_to_joining(run, leader, leader + count);
        count += *obstacle == MRW_NO_FALLBACK;
    }
    return count;
}

static mrw_batch *plan_packets(const mrw_run *run, mrw_batch *batch)
{
    for (uint32_t i = 0, count; i < run->packet_count; i += count) {
        const mrw_packet *packet = &run->packets[i];
        uint8_t obstacle = MRW_NO_FALLBACK;
        count = run->instancing ? count_instances(run, packet, &obstacle) : 1;
        if (count > 1) {
            *batch++ =
                (mrw_batch){packet->first_mesh, count, i, true, MRW_END_PACKET, MRW_NO_FALLBACK};
        } else {
            mrw_batch *first = batch;
            batch = cut(run, packet->first_mesh, packet->first_mesh + packet->mesh_count, i, batch);
            first->fallback = obstacle;
        }
    }
    return batch;
}

static bool is_heavy(const mrw_run *run, const mrw_packet *packet)
{
    uint32_t indices = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        indices += run->meshes[packet->first_mesh + i].index_count;
    return indices >= 3 * MRW_SLICE_TRIANGLES;
}

static bool starts_slice(const mrw_run *run, uint32_t packet)
{
    if (run->packet_count < 2 * MRW_SLICE_PACKETS)
        return is_heavy(run, &run->packets[packet - 1]);
    return packet % MRW_SLICE_PACKETS == 0 && packet + MRW_SLICE_PACKETS <= run->packet_count;
}

static mrw_batch *plan_slices(const mrw_run *run, mrw_batch *batch)
{
    uint32_t first = 0;
    for (uint32_t next = 1; run->sliced && next < run->packet_count; next++) {
        if (!starts_slice(run, next))
            continue;
        uint32_t end = run->packets[next].first_mesh;
        batch = cut(run, first, end, 0, batch);
        batch[-1].end = MRW_END_SLICE;
        first = end;
    }
    return cut(run, first, run->mesh_count, 0, batch);
}

uint32_t mrw_plan_run(const mrw_run *run, mrw_batch_end reason, mrw_batch *batches)
{
    mrw_batch *end =
        mrw_run_is_merged(run) ? plan_slices(run, batches) : plan_packets(run, batches);
    if (end > batches)
        end[-1].end = (uint8_t)reason;
    return (uint32_t)(end - batches);
}

#include "core/draw/planner.h"

#include "core/base/memory.h"
#include "core/gpu/slot_layouts.h"
#include "core/model/model.h"

#include <assert.h>

#define SAME_BATCH MRW_MAX_REASONS

/* A change in one of these is a change of program. */
#define PROGRAM_FLAGS (MRW_MESH_SHELL | MRW_MESH_SHADOW | MRW_MESH_HOST_SKIN)

/* Above this a draw call is cheap next to its triangles, or to those that instances clip away. */
#define MRW_MAX_RIGID_INDICES 768u

static uint8_t find_state_change(const mrw_mesh_draw *a, const mrw_mesh_draw *b)
{
    if (!mrw_raster_equal(a->raster, b->raster))
        return MRW_END_RASTER_STATE;
    if ((a->record.flags ^ b->record.flags) & PROGRAM_FLAGS)
        return mrw_mesh_layer(a) == mrw_mesh_layer(b) ? MRW_END_TEXTURE : MRW_END_PROGRAM;
    if ((a->level >= MRW_LEVEL_FIRST_HOST || b->level >= MRW_LEVEL_FIRST_HOST) &&
        a->level != b->level)
        return MRW_END_PROGRAM;
    return SAME_BATCH;
}

/* Per packet: a batch is a group of one packet's meshes, or a row of rigid packets as instances. */

/* Apart from which packet and which vertices they are. */
static inline bool have_equal_inputs(const mrw_mesh_draw *a, const mrw_mesh_draw *b)
{
    size_t start = offsetof(mrw_mesh_record, flags);
    if ((a->surface_texels || b->surface_texels) && a->record.packet != b->record.packet)
        return false;
    /* Edges and weights are found from the base vertex of the group's one record. */
    if (a->record.base_vertex != b->record.base_vertex &&
        ((a->record.flags & MRW_MESH_SHELL) || a->rigid_bone == MRW_WEIGHTED))
        return false;
    return memcmp((const char *)&a->record + start, (const char *)&b->record + start,
                  sizeof a->record - start) == 0;
}

static uint8_t find_group_end(const mrw_mesh_draw *a, const mrw_mesh_draw *b)
{
    uint8_t reason = find_state_change(a, b);
    if (reason != SAME_BATCH)
        return reason;
    if (a->texture != b->texture)
        return MRW_END_TEXTURE;
    return have_equal_inputs(a, b) ? SAME_BATCH : MRW_END_MESH_INPUTS;
}

static inline mrw_batch make_group(const mrw_run *run, uint32_t packet, uint32_t first,
                                   uint32_t count, mrw_batch_texture *textures)
{
    uint8_t own_level = run->meshes[first].level;
    textures[first] = (mrw_batch_texture){.name = run->meshes[first].texture};
    return (mrw_batch){.first_mesh = first,
                       .mesh_count = count,
                       .packet = packet,
                       .texture_count = 1,
                       .layout = MRW_NO_LAYOUT,
                       .level = own_level >= MRW_LEVEL_FIRST_HOST
                                    ? own_level
                                    : (uint8_t)mrw_highest_level(run->packets[packet].needs),
                       .has_weights = run->packets[packet].needs & MRW_NEEDS_WEIGHTS,
                       .end = MRW_END_PACKET,
                       .fallback = MRW_NO_FALLBACK};
}

/* Returns the batch after the last. */
static mrw_batch *cut_packet(const mrw_run *run, uint32_t packet, mrw_batch *batch,
                             mrw_batch_texture *textures)
{
    uint32_t first = run->packets[packet].first_mesh, end = first + run->packets[packet].mesh_count;
    for (uint32_t next = first + 1; next <= end; next++) {
        uint8_t reason = next < end ? find_group_end(&run->meshes[next - 1], &run->meshes[next])
                                    : MRW_END_PACKET;
        if (reason != SAME_BATCH) {
            *batch = make_group(run, packet, first, next - first, textures);
            batch++->end = reason;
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
    if (mesh->rigid_bone >= MRW_MAX_BONES)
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
    if (mrw_rigid_obstacle(run, packet) != MRW_NO_FALLBACK || packet->needs != leader->needs ||
        find_group_end(first, mesh) != SAME_BATCH)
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

static mrw_batch *plan_packets(const mrw_run *run, mrw_batch *batch, mrw_batch_texture *textures)
{
    for (uint32_t i = 0, count; i < run->packet_count; i += count) {
        const mrw_packet *packet = &run->packets[i];
        uint8_t obstacle = MRW_NO_FALLBACK;
        count = run->instancing ? count_instances(run, packet, &obstacle) : 1;
        if (count > 1) {
            *batch = make_group(run, i, packet->first_mesh, count, textures);
            batch++->instanced = true;
        } else {
            mrw_batch *first = batch;
            batch = cut_packet(run, i, batch, textures);
            first->fallback = obstacle;
        }
    }
    return batch;
}

/* Merged: a batch goes on until the state changes, its texture slots are full, or a cut is marked.
 */

/* The least level of the next class of cost. */
static mrw_level next_class(mrw_level level)
{
    if (level < MRW_LEVEL_CUTOUT)
        return MRW_LEVEL_CUTOUT;
    return level < MRW_LEVEL_STUDIO ? MRW_LEVEL_STUDIO : MRW_LEVEL_FIRST_HOST;
}

mrw_level mrw_merged_level(uint32_t run_needs, mrw_level level)
{
    if (level >= MRW_LEVEL_FIRST_HOST)
        return level;
    if (run_needs & MRW_NEEDS_LIGHTER_LEVELS)
        run_needs &= (1u << next_class(level)) - 1;
    return mrw_highest_level(run_needs);
}

static bool fills_slice(const mrw_run *run, const mrw_packet *packet)
{
    uint32_t indices = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        indices += run->meshes[packet->first_mesh + i].index_count;
    return indices >= 3 * run->slice_triangles;
}

/* The last slice takes the remainder, so that none is short. */
static bool starts_slice(const mrw_run *run, uint32_t packet)
{
    if (run->packet_count < 2 * run->slice_packets)
        return fills_slice(run, &run->packets[packet - 1]);
    return packet % run->slice_packets == 0 && packet + run->slice_packets <= run->packet_count;
}

/* Marks both ends of each long stretch that needs less than the level `heavy`. */
static void mark_light_stretches(mrw_run *run, mrw_level heavy)
{
    uint32_t light_levels = (1u << heavy) - 1;
    if (!(run->needs & light_levels) || !(run->needs & MRW_NEEDS_LEVELS & ~light_levels))
        return;
    uint64_t least = MRW_MAX(3 * MRW_LIGHT_STRETCH_TRIANGLES, run->index_count / 4), indices = 0;
    for (uint32_t first = 0, next = 0; next <= run->mesh_count; next++) {
        if (next < run->mesh_count && run->meshes[next].level < heavy) {
            indices += run->meshes[next].index_count;
            continue;
        }
        if (indices >= least) {
            run->meshes[first].cut = MRW_END_PROGRAM;
            if (next < run->mesh_count)
                run->meshes[next].cut = MRW_END_PROGRAM;
        }
        first = next + 1;
        indices = 0;
    }
}

static void mark_cuts(mrw_run *run)
{
    if (run->needs & MRW_NEEDS_LIGHTER_LEVELS) {
        mark_light_stretches(run, MRW_LEVEL_CUTOUT);
        mark_light_stretches(run, MRW_LEVEL_STUDIO);
    }
    for (uint32_t i = 1; run->slice_packets && i < run->packet_count; i++) {
        if (starts_slice(run, i))
            run->meshes[run->packets[i].first_mesh].cut = MRW_END_SLICE;
    }
}

/* The textures of the batch that is being filled. It lives for one call of the planner. */
typedef struct slots {
    mrw_batch_texture *textures;
    uint32_t count, most;
    bool isolates_materials;
    mrw_slot_layouts *layouts; /* NULL if it needs none */
    mrw_slot_layout classes;
    uint8_t guesses[256]; /* by a name's low byte, which GL hands out in turn */
} slots;

static bool add_texture(slots *taken, const mrw_mesh_draw *mesh)
{
    if (taken->count == taken->most)
        return false;
    if (taken->layouts) {
        mrw_slot_layout wanted = taken->classes;
        wanted.counts[mesh->texture_class]++;
        if (taken->count > 0 && !mrw_slot_layouts_allow(taken->layouts, &wanted))
            return false;
        taken->classes = wanted;
    }
    taken->textures[taken->count] =
        (mrw_batch_texture){mesh->texture, mesh->texture_class, (uint8_t)taken->count};
    taken->count++;
    return true;
}

/* False if they are all taken. */
static bool take_slot(slots *taken, mrw_mesh_draw *mesh)
{
    uint8_t *guess = &taken->guesses[mesh->texture % MRW_COUNT_OF(taken->guesses)];
    uint32_t slot = *guess;
    if (slot >= taken->count || taken->textures[slot].name != mesh->texture) {
        if (!mesh->texture)
            return true;
        for (slot = 0; slot < taken->count && taken->textures[slot].name != mesh->texture;)
            slot++;
        if (slot == taken->count && !add_texture(taken, mesh))
            return false;
        *guess = (uint8_t)slot;
    }
    mesh->record.slot = (uint8_t)slot;
    return true;
}

/* Moves each texture to a slot of its class. */
static void assign_layout(slots *taken, mrw_batch *batch, mrw_mesh_draw *meshes)
{
    batch->layout = mrw_slot_layouts_choose(taken->layouts, &taken->classes, taken->most);
    const uint8_t *counts = taken->layouts->layouts[batch->layout].counts;
    uint8_t next[MRW_TEXTURE_CLASSES] = {0};
    for (int i = 1; i < MRW_TEXTURE_CLASSES; i++)
        next[i] = next[i - 1] + counts[i - 1];
    for (uint32_t i = 0; i < taken->count; i++)
        taken->textures[i].slot = next[taken->textures[i].texture_class]++;
    for (uint32_t i = 0; i < batch->mesh_count; i++)
        meshes[i].record.slot = taken->textures[meshes[i].record.slot].slot;
}

static bool has_material(const mrw_mesh_draw *mesh)
{
    return mesh->level >= MRW_LEVEL_STUDIO;
}

/* The fast path: the same state and texture as the mesh before. */
static bool continues(const mrw_mesh_draw *last, const mrw_mesh_draw *next)
{
    return last->texture == next->texture && last->level == next->level &&
           mrw_raster_equal(last->raster, next->raster) &&
           !((last->record.flags ^ next->record.flags) & PROGRAM_FLAGS) && !next->cut;
}

static mrw_batch merge_from(mrw_run *run, uint32_t first, slots *taken)
{
    mrw_mesh_draw *leader = &run->meshes[first], *mesh = leader;
    const mrw_mesh_draw *end = run->meshes + run->mesh_count;
    uint8_t reason = SAME_BATCH, level = leader->level;
    take_slot(taken, leader);
    while (++mesh < end) {
        if (continues(mesh - 1, mesh)) {
            mesh->record.slot = mesh[-1].record.slot;
            continue;
        }
        reason = mesh->cut ? mesh->cut : find_state_change(leader, mesh);
        if (reason == SAME_BATCH && taken->isolates_materials &&
            has_material(mesh) != has_material(leader))
            reason = MRW_END_PROGRAM;
        if (reason == SAME_BATCH && !take_slot(taken, mesh))
            reason = MRW_END_TEXTURE;
        if (reason != SAME_BATCH)
            break;
        level = MRW_MAX(level, mesh->level);
    }
    return (mrw_batch){.first_mesh = first,
                       .mesh_count = (uint32_t)(mesh - leader),
                       .texture_count = (uint8_t)taken->count,
                       .layout = MRW_NO_LAYOUT,
                       .level = (uint8_t)mrw_merged_level(run->needs, level),
                       .end = reason,
                       .fallback = MRW_NO_FALLBACK};
}

static mrw_batch *plan_merged(mrw_run *run, mrw_batch *batch, mrw_batch_texture *textures)
{
    mark_cuts(run);
    slots taken = {0};
    for (uint32_t first = 0; first < run->mesh_count; first += batch++->mesh_count) {
        mrw_mesh_draw *leader = &run->meshes[first];
        bool host_skins = (leader->record.flags & PROGRAM_FLAGS) == MRW_MESH_HOST_SKIN;
        textures[first] = (mrw_batch_texture){0};
        taken.textures = textures + first;
        taken.count = 0;
        taken.layouts = host_skins ? run->layouts : NULL;
        taken.isolates_materials = host_skins && run->isolates_materials;
        taken.most = taken.isolates_materials && has_material(leader)
                         ? 1
                         : run->slot_counts[mrw_mesh_source(leader)];
        taken.classes = (mrw_slot_layout){0};
        *batch = merge_from(run, first, &taken);
        for (uint32_t i = 0; (run->needs & MRW_NEEDS_WEIGHTS) && i < batch->mesh_count; i++)
            batch->has_weights |= leader[i].rigid_bone == MRW_WEIGHTED;
        if (taken.layouts && taken.count > 1)
            assign_layout(&taken, batch, leader);
    }
    return batch;
}

#ifndef NDEBUG
static bool binds_skin(const mrw_batch *batch, const mrw_batch_texture *textures,
                       const mrw_mesh_draw *mesh)
{
    for (uint32_t i = 0; i < batch->texture_count; i++) {
        if (textures[i].slot == mesh->record.slot)
            return textures[i].name == mesh->texture;
    }
    return false;
}

/* The batches cover the run in order, and one draw call can draw each. */
static bool validate_plan(const mrw_run *run, const mrw_batch *batches, const mrw_batch *end,
                          const mrw_batch_texture *textures)
{
    uint32_t next = 0;
    for (const mrw_batch *batch = batches; batch < end; next += batch++->mesh_count) {
        const mrw_mesh_draw *meshes = &run->meshes[next];
        assert(batch->first_mesh == next && batch->mesh_count > 0 && batch->end < MRW_MAX_REASONS);
        assert(batch->texture_count <= run->slot_counts[mrw_mesh_source(meshes)]);
        assert(!batch->instanced || batch->mesh_count <= MRW_MAX_INSTANCES);
        for (const mrw_mesh_draw *mesh = meshes; mesh < meshes + batch->mesh_count; mesh++) {
            assert(find_state_change(meshes, mesh) == SAME_BATCH && mesh->level <= batch->level);
            assert(mrw_run_is_merged(run)
                       ? !mesh->texture || binds_skin(batch, textures + next, mesh)
                       : mesh->texture == textures[next].name);
        }
    }
    return next == run->mesh_count;
}
#endif

uint32_t mrw_plan_run(mrw_run *run, mrw_batch_end reason, mrw_batch *batches,
                      mrw_batch_texture *textures)
{
    assert(run->addressing != MRW_INSTANCES);
    mrw_batch *end = mrw_run_is_merged(run) ? plan_merged(run, batches, textures)
                                            : plan_packets(run, batches, textures);
    if (end > batches)
        end[-1].end = (uint8_t)reason;
    assert(validate_plan(run, batches, end, textures));
    return (uint32_t)(end - batches);
}

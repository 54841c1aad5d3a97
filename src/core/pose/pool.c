#include "core/pose/pool.h"

#include "core/base/memory.h"
#include "core/pose/lanes.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A copy of a palette, shared by counting references. */
struct mrw_pose {
    mrw_transform bones[MRW_MAX_BONES];
    mrw_transform light_bones[MRW_MAX_BONES];
    mrw_palette palette;
    uint32_t references;

    const mrw_stream *staged_stream;
    uint64_t staged_epoch;
    mrw_staged_bones staged;

    mrw_allocator allocator;
    mrw_pose_pool *pool; /* NULL once it has left */
    mrw_pose *next, *next_unused;
};

/* Either spreads to the sum. So does a number that is about to overflow. */
bool mrw_copy_bones(mrw_transform *to, const mrw_transform *from, uint32_t count)
{
    lanes sum = lanes_of(0);
    for (uint32_t i = 0; i < count; i++) {
        lanes x = lanes_load(from[i].rows[0]), y = lanes_load(from[i].rows[1]),
              z = lanes_load(from[i].rows[2]);
        mrw_prefetch_ahead(&to[i]);
        lanes_store(to[i].rows[0], x);
        lanes_store(to[i].rows[1], y);
        lanes_store(to[i].rows[2], z);
        sum = lanes_add(sum, lanes_add(lanes_add(x, y), z));
    }
    float sums[4];
    lanes_store(sums, sum);
    return isfinite(sums[0] + sums[1] + sums[2] + sums[3]);
}

mrw_staged_bones mrw_palette_stage(const mrw_palette *palette, mrw_stream *stream)
{
    uint32_t offset = stream->count;
    mrw_transform *staged = mrw_stream_append(stream, mrw_palette_texels(palette));
    bool are_finite = mrw_copy_bones(staged, palette->bones, palette->count);
    if (palette->light_bones)
        mrw_copy_bones(staged + palette->count, palette->light_bones, palette->count);
    return (mrw_staged_bones){offset, are_finite};
}

mrw_pose *mrw_pose_capture(mrw_pose_pool *pool, const mrw_palette *palette, mrw_error *error)
{
    assert(palette->count <= MRW_MAX_BONES);
    mrw_pose *pose = pool->unused;
    if (pose) {
        pool->unused = pose->next_unused;
    } else {
        pose = mrw_allocate(&pool->allocator, 1, sizeof *pose, error);
        if (!pose)
            return NULL;
        pose->allocator = pool->allocator;
        pose->pool = pool;
        pose->next = pool->all;
        pool->all = pose;
    }
    size_t size = palette->count * sizeof(mrw_transform);
    pose->palette = (mrw_palette){memcpy(pose->bones, palette->bones, size), NULL, palette->count};
    if (palette->light_bones)
        pose->palette.light_bones = memcpy(pose->light_bones, palette->light_bones, size);
    pose->references = 1;
    pose->staged_stream = NULL;
    return pose;
}

mrw_pose *mrw_pose_retain(mrw_pose *pose)
{
    assert(pose->references > 0);
    pose->references++;
    return pose;
}

void mrw_pose_release(mrw_pose *pose)
{
    assert(!pose || pose->references > 0);
    if (!pose || --pose->references > 0)
        return;
    if (pose->pool) {
        pose->next_unused = pose->pool->unused;
        pose->pool->unused = pose;
    } else {
        mrw_release(&pose->allocator, pose);
    }
}

const mrw_palette *mrw_pose_palette(const mrw_pose *pose)
{
    return &pose->palette;
}

mrw_staged_bones mrw_pose_stage(mrw_pose *pose, mrw_stream *stream)
{
    assert(pose->references > 0);
    if (pose->staged_stream != stream || pose->staged_epoch != stream->epoch) {
        pose->staged = mrw_palette_stage(&pose->palette, stream);
        pose->staged_stream = stream;
        pose->staged_epoch = stream->epoch;
    }
    return pose->staged;
}

void mrw_pose_pool_reset(mrw_pose_pool *pool)
{
    while (pool->all) {
        mrw_pose *pose = pool->all;
        pool->all = pose->next;
        pose->pool = NULL;
        if (pose->references == 0)
            mrw_release(&pool->allocator, pose);
    }
    pool->unused = NULL;
}

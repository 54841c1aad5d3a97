#include "core/pose/pool.h"

#include "core/base/memory.h"

#include <math.h>
#include <string.h>

struct mrw_pose {
    mrw_transform bones[MRW_MAX_BONES];
    mrw_transform light_bones[MRW_MAX_BONES];
    mrw_palette palette;
    uint32_t references;

    const mrw_stream *staged_stream;
    uint64_t staged_epoch;
    uint32_t staged_offset;

    mrw_allocator allocator;
    mrw_pose_pool *pool; /* NULL once it has left */
    mrw_pose *next, *next_unused;
};

uint32_t mrw_palette_stage(const mrw_palette *palette, mrw_stream *stream)
{
    uint32_t offset = stream->count;
    mrw_transform *staged = mrw_stream_append(stream, mrw_palette_texels(palette));
    memcpy(staged, palette->bones, palette->count * sizeof *staged);
    if (palette->light_bones)
        memcpy(staged + palette->count, palette->light_bones, palette->count * sizeof *staged);
    return offset;
}

/* Either spreads to the sum, which vectorises. So does a number that is about to overflow. */
bool mrw_bones_are_finite(const mrw_transform *bones, uint32_t count)
{
    float sums[3][4] = {{0}}, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++)
                sums[row][column] += bones[i].rows[row][column];
        }
    }
    for (int column = 0; column < 4; column++)
        total += sums[0][column] + sums[1][column] + sums[2][column];
    return isfinite(total);
}

mrw_pose *mrw_pose_capture(mrw_pose_pool *pool, const mrw_palette *palette, mrw_error *error)
{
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
    pose->references++;
    return pose;
}

void mrw_pose_release(mrw_pose *pose)
{
    if (!pose || --pose->references > 0)
        return;
    if (pose->pool) {
        pose->next_unused = pose->pool->unused;
        pose->pool->unused = pose;
    } else {
        mrw_allocator allocator = pose->allocator;
        mrw_release(&allocator, pose);
    }
}

const mrw_palette *mrw_pose_palette(const mrw_pose *pose)
{
    return &pose->palette;
}

uint32_t mrw_pose_stage(mrw_pose *pose, mrw_stream *stream)
{
    if (pose->staged_stream != stream || pose->staged_epoch != stream->epoch) {
        pose->staged_offset = mrw_palette_stage(&pose->palette, stream);
        pose->staged_stream = stream;
        pose->staged_epoch = stream->epoch;
    }
    return pose->staged_offset;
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

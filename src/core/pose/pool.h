/* Poses that must outlive a run. A whole model drawn in one call needs none: its bones go straight
 * into the stream. One drawn part by part holds a pose, since the queue may drain between parts. */
#ifndef MRW_POSE_POOL_H
#define MRW_POSE_POOL_H

#include "core/gpu/stream.h"

#include <marrow/model.h>

typedef struct mrw_pose mrw_pose;

/* The renderer's poses, which it reuses. */
typedef struct mrw_pose_pool {
    mrw_allocator allocator; /* all that a new one needs set */
    mrw_pose *all;
    mrw_pose *unused;
} mrw_pose_pool;

/* Borrowed matrices. */
typedef struct mrw_palette {
    const mrw_transform *bones;
    const mrw_transform *light_bones; /* NULL if `bones` serve for light too */
    uint32_t count;
} mrw_palette;

static inline uint32_t mrw_palette_texels(const mrw_palette *palette)
{
    return palette->count * MRW_TEXELS_IN(mrw_transform) * (palette->light_bones ? 2 : 1);
}

/* False if a number of them is infinite or NaN. */
bool mrw_copy_bones(mrw_transform *to, const mrw_transform *from, uint32_t count);

/* Where a palette lies in a stream. */
typedef struct mrw_staged_bones {
    uint32_t offset; /* in the stream */
    bool are_finite;
} mrw_staged_bones;

/* Appends the bones, then any light bones. */
mrw_staged_bones mrw_palette_stage(const mrw_palette *palette, mrw_stream *stream);

/* An immutable copy, with one reference. */
mrw_pose *mrw_pose_capture(mrw_pose_pool *pool, const mrw_palette *palette, mrw_error *error);
mrw_pose *mrw_pose_retain(mrw_pose *pose);
void mrw_pose_release(mrw_pose *pose); /* NULL is ignored */

const mrw_palette *mrw_pose_palette(const mrw_pose *pose);

/* Appends it to the stream, at most once in each epoch. */
mrw_staged_bones mrw_pose_stage(mrw_pose *pose, mrw_stream *stream);

/* Frees the unused poses, after which the pool may be dropped. Those still held leave the pool, and
 * are freed by their last release. */
void mrw_pose_pool_reset(mrw_pose_pool *pool);

#endif

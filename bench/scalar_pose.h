/* The baseline for poses: one bone after another, as the engines do it. */
#ifndef BENCH_SCALAR_POSE_H
#define BENCH_SCALAR_POSE_H

#include <marrow/pose.h>

/* For a sequence of two blends in the model's own file, at a frame before its last. The entity is
 * at the origin, and no controller is applied. */
void scalar_pose(const uint8_t *file, const mrw_playback *playback, mrw_transform *bones);

#endif

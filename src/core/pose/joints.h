/* The arithmetic of posing, on four bones at a time. It calls no trigonometric function. */
#ifndef MRW_POSE_JOINTS_H
#define MRW_POSE_JOINTS_H

#include "core/model/model.h"

/* Relative to each bone's parent. */
typedef struct mrw_joints {
    float rotation[4][MRW_BONES_IN_GROUP]; /* a quaternion's X, Y, Z and W */
    float position[3][MRW_BONES_IN_GROUP];
} mrw_joints;

/* Each channel's stored value, at a frame and at the one after it. */
typedef struct mrw_keys {
    int16_t pairs[6][MRW_BONES_IN_GROUP][2];
} mrw_keys;

/* The keys of two blends. */
typedef struct mrw_key_mix {
    const mrw_keys *first, *second;
    float fraction; /* of the way to the next frame */
    float weight;   /* of the second blend, which is not read if this is 0 */
} mrw_key_mix;

/* Each of these works on arrays of `count` groups. */

void mrw_joints_from_keys(mrw_joints *joints, const mrw_bone_group *groups, uint32_t count,
                          const mrw_key_mix *keys);

/* Moves `joints` towards `others` by a weight from 0 to 1. */
void mrw_joints_mix(mrw_joints *joints, const mrw_joints *others, uint32_t count, float weight);

/* Writes a transform for every bone of every group. */
void mrw_joints_to_transforms(const mrw_joints *joints, uint32_t count, mrw_transform *transforms);

#endif

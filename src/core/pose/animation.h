/* Samples and mixes sequences. Everything here is relative to each bone's parent. */
#ifndef MRW_POSE_ANIMATION_H
#define MRW_POSE_ANIMATION_H

#include "core/base/geometry.h"
#include "core/model/model.h"

typedef struct mrw_joint {
    versor rotation;
    vec3 position;
} mrw_joint;

typedef struct mrw_sampling {
    const mrw_model *model;
    const mrw_sequence *sequence; /* one whose animation is there */
    const float *controller_offsets;
    float frame; /* any; wrapped or clamped here */
} mrw_sampling;

/* Each writes a joint for every bone. */
void mrw_sample_blend(const mrw_sampling *sampling, uint32_t blend, mrw_joint *joints);
void mrw_sample_blends(const mrw_sampling *sampling, const float inputs[2], mrw_joint *joints);

/* Moves `joints` towards `others` by a weight, which is clamped to 0..1. */
void mrw_mix_joints(mrw_joint *joints, const mrw_joint *others, uint32_t count, float weight);

/* Within the frames that the sequence plays. */
float mrw_settle_frame(const mrw_sequence_info *sequence, float frame);

#endif

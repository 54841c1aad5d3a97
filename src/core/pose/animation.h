/* Samples and mixes sequences. Everything here is relative to each bone's parent. */
#ifndef MRW_POSE_ANIMATION_H
#define MRW_POSE_ANIMATION_H

#include "core/base/geometry.h"
#include "core/pose/joints.h"

/* A moment of a sequence. It borrows all that it points to. */
typedef struct mrw_sampling {
    const mrw_model *model;
    const mrw_bone_group *groups; /* the model's, with its controllers added to the defaults */
    const mrw_sequence *sequence; /* one whose animation is there */
    float frame;                  /* any; wrapped or clamped here */
} mrw_sampling;

/* Each writes the joints of every group of bones. The first goes from a blend towards the next. */
void mrw_sample_pair(const mrw_sampling *sampling, uint32_t blend, float weight,
                     mrw_joints *joints);
void mrw_sample_blends(const mrw_sampling *sampling, const float inputs[2], mrw_joints *joints);

#endif

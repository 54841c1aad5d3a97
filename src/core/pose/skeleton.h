/* From an entity's animation state to bone-to-world matrices. */
#ifndef MRW_POSE_SKELETON_H
#define MRW_POSE_SKELETON_H

#include "core/model/model.h"

/* `parent` is the model of desc->parent_bones, or NULL. */
bool mrw_pose_skeleton(const mrw_model *model, const mrw_model *parent, const mrw_pose_desc *desc,
                       mrw_transform *bones, mrw_error *error);

#endif

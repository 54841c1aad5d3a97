/* From an entity's animation state to bone-to-world matrices, and the boxes round those. */
#ifndef MRW_POSE_SKELETON_H
#define MRW_POSE_SKELETON_H

#include "core/model/model.h"

/* `parent` is the model of desc->parent_bones, or NULL. */
bool mrw_pose_skeleton(const mrw_model *model, const mrw_model *parent, const mrw_pose_desc *desc,
                       mrw_transform *bones, mrw_error *error);

/* Boxes round a posed model. The file's own boxes are usually zero, or wrong. */
mrw_bounds mrw_bound_sequences(const mrw_model *model, const mrw_pose_desc *desc);
mrw_bounds mrw_bound_bones(const mrw_model *model, const mrw_transform *bones);
mrw_bounds mrw_bound_vertices(const mrw_model *model, const mrw_transform *bones, uint32_t body);

mrw_trace mrw_trace_hitboxes(const mrw_model *model, const mrw_transform *bones, mrw_vec3 origin,
                             mrw_vec3 direction);

#endif

/* Boxes round a posed model. The file's own boxes are usually zero, or wrong. */
#ifndef MRW_POSE_BOUNDS_H
#define MRW_POSE_BOUNDS_H

#include "core/model/model.h"

mrw_bounds mrw_bound_bones(const mrw_model *model, const mrw_transform *bones);
mrw_bounds mrw_bound_vertices(const mrw_model *model, const mrw_transform *bones, uint32_t body);

#endif

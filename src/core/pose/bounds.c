#include "core/pose/bounds.h"

#include "core/base/geometry.h"

mrw_bounds mrw_bound_bones(const mrw_model *model, const mrw_transform *bones)
{
    mrw_bounds bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        const mrw_bounds *box = &model->bones[i].box;
        for (int corner = 0; corner < 8 && !mrw_bounds_are_empty(box); corner++)
            mrw_bounds_add(&bounds, mrw_transform_point(&bones[i], mrw_bounds_corner(box, corner)));
    }
    return bounds;
}

mrw_bounds mrw_bound_vertices(const mrw_model *model, const mrw_transform *bones, uint32_t body)
{
    mrw_bounds bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t part = 0; part < model->info.body_part_count; part++) {
        const mrw_submodel *submodel = mrw_select_submodel(&model->body_parts[part], body);
        for (uint32_t i = 0; submodel && i < submodel->vertices.count; i++)
            mrw_bounds_add(&bounds, mrw_transform_point(&bones[submodel->vertices.bones[i]],
                                                        mrw_point_at(&submodel->vertices, i)));
    }
    return bounds;
}

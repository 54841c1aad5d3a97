/* Bone weights. Each bone gets its own copy of a point, in its own space. So a weighted model is
 * drawn from the same matrices as any other, and a pose needs no further work. */
#include "core/base/geometry.h"
#include "core/model/model.h"

static mrw_vec3 transform(const mrw_points *points, mrw_transform matrix, mrw_vec3 vector)
{
    for (int axis = 0; points->are_normals && axis < 3; axis++)
        matrix.rows[axis][3] = 0;
    return mrw_transform_point(&matrix, vector);
}

mrw_transform mrw_pose_to_bone(const mrw_model *model, uint32_t bone)
{
    assert(model->bone_infos && bone < model->info.bone_count);
    mrw_transform matrix;
    memcpy(&matrix, model->bone_infos + bone * sizeof(mrw_mdl_bone_info), sizeof matrix);
    return matrix;
}

mrw_vec3 mrw_point_on_bone(const mrw_points *points, uint32_t index, uint8_t bone)
{
    return transform(points, mrw_pose_to_bone(points->model, bone),
                     mrw_stored_point(points, index));
}

uint32_t mrw_list_influences(const mrw_points *points, uint32_t index, mrw_influence *influences)
{
    if (!points->weights) {
        *influences = (mrw_influence){mrw_stored_point(points, index), points->bones[index], 255};
        return 1;
    }
    mrw_mdl_weights weights;
    memcpy(&weights, points->weights + index * sizeof weights, sizeof weights);
    uint32_t used = 0, total = 0, count = 0;
    for (int slot = 0; slot < MRW_MOST_INFLUENCES; slot++)
        used += weights.bones[slot] != -1;
    for (uint32_t slot = 1; slot < used; slot++)
        total += weights.shares[slot];
    if (total + weights.shares[0] < 255)
        weights.shares[0] = (uint8_t)(255 - total);

    for (uint32_t slot = 0; slot < MRW_MAX(used, 1); slot++) {
        /* Xash3D reads whatever lies at a bone that the model lacks. */
        uint8_t bone = (uint8_t)weights.bones[slot];
        bone = bone < points->model->info.bone_count ? bone : points->bones[index];
        if (weights.shares[slot] > 0)
            influences[count++] =
                (mrw_influence){mrw_point_on_bone(points, index, bone), bone, weights.shares[slot]};
    }
    assert(count > 0);
    return count;
}

mrw_vec3 mrw_pose_point(const mrw_points *points, uint32_t index, const mrw_transform *bones)
{
    mrw_influence influences[MRW_MOST_INFLUENCES];
    uint32_t count = mrw_list_influences(points, index, influences);
    vec3 sum = {0};
    for (const mrw_influence *each = influences; each < influences + count; each++) {
        mrw_vec3 posed = transform(points, bones[each->bone], each->vector);
        glm_vec3_muladds(MRW_XYZ(posed), (float)each->share / 255, sum);
    }
    return mrw_vec3_from(sum);
}

#include "core/pose/skeleton.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/limits.h"
#include "core/pose/animation.h"

static float controller_offset(const mrw_controller *controller, const mrw_pose_desc *desc)
{
    const mrw_controller_info *info = &controller->info;
    float value;
    if (info->input == 4)
        value = glm_lerp(info->start, info->end, mrw_clamp(desc->mouth / 64, 0, 1));
    else if (info->wraps)
        value = info->start + desc->controllers[info->input] * 360 / 256;
    else
        value =
            glm_lerp(info->start, info->end, mrw_clamp(desc->controllers[info->input] / 255, 0, 1));
    if (info->rotates)
        return glm_rad(value);
    return controller->moves ? value : 0;
}

static bool seek(mrw_sampling *sampling, uint32_t sequence, float frame, mrw_error *error)
{
    const mrw_model *model = sampling->model;
    sampling->sequence = &model->sequences[sequence < model->info.sequence_count ? sequence : 0];
    sampling->frame = frame;
    if (sampling->sequence->info.error)
        mrw_copy_error(error, sampling->sequence->info.error);
    return !sampling->sequence->info.error;
}

static bool animate(const mrw_model *model, const mrw_pose_desc *desc, bool follows,
                    mrw_joint *joints, mrw_error *error)
{
    float offsets[MRW_LIMIT_CONTROLLERS];
    for (uint32_t i = 0; i < model->info.controller_count; i++)
        offsets[i] = controller_offset(&model->controllers[i], desc);
    mrw_sampling sampling = {.model = model, .controller_offsets = offsets};
    if (!seek(&sampling, desc->playback.sequence, desc->playback.frame, error))
        return false;
    if (follows) {
        mrw_sample_blend(&sampling, 0, joints);
        return true;
    }
    mrw_sample_blends(&sampling, desc->playback.blends, joints);

    mrw_joint others[MRW_MAX_BONES];
    if (desc->previous_weight > 0) {
        if (!seek(&sampling, desc->previous.sequence, desc->previous.frame, error))
            return false;
        mrw_sample_blends(&sampling, desc->previous.blends, others);
        mrw_mix_joints(joints, others, model->info.bone_count, desc->previous_weight);
    }
    if (desc->gait_sequence != 0) {
        if (!seek(&sampling, desc->gait_sequence, desc->gait_frame, error))
            return false;
        mrw_sample_blend(&sampling, 0, others);
        for (uint32_t i = 0; i < model->info.bone_count; i++) {
            if (model->bones[i].takes_gait)
                joints[i] = others[i];
        }
    }
    return true;
}

static void stand_at_rest(const mrw_model *model, mrw_joint *joints)
{
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        mrw_quaternion_from_angles(model->bones[i].defaults + 3, joints[i].rotation);
        glm_vec3_copy(model->bones[i].defaults, joints[i].position);
    }
}

static mrw_transform entity_transform(const mrw_pose_desc *desc)
{
    /* Models pitch the other way from cameras. */
    mrw_transform entity =
        mrw_transform_from_degrees(desc->origin, -desc->angles.x, desc->angles.y, desc->angles.z);
    float scale = desc->scale != 0 ? desc->scale : 1;
    vec3 scales = {scale, desc->mirrored ? -scale : scale, scale};
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_mul(entity.rows[axis], scales, entity.rows[axis]);
    return entity;
}

static const mrw_transform *find_namesake(const mrw_bone *bone, const mrw_model *parent,
                                          const mrw_transform *parent_bones)
{
    for (uint32_t i = 0; i < parent->info.bone_count; i++) {
        const mrw_bone *other = &parent->bones[i];
        if (other->name_hash == bone->name_hash &&
            mrw_equal_ignoring_case(other->info.name, bone->info.name))
            return &parent_bones[i];
    }
    return NULL;
}

bool mrw_pose_skeleton(const mrw_model *model, const mrw_model *parent, const mrw_pose_desc *desc,
                       mrw_transform *bones, mrw_error *error)
{
    mrw_joint joints[MRW_MAX_BONES];
    if (model->info.sequence_count == 0)
        stand_at_rest(model, joints);
    else if (!animate(model, desc, parent != NULL, joints, error))
        return false;

    mrw_transform entity = entity_transform(desc);
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        uint32_t index = model->bone_order[i];
        const mrw_bone *bone = &model->bones[index];
        const mrw_transform *merged =
            parent ? find_namesake(bone, parent, desc->parent_bones) : NULL;
        if (merged) {
            bones[index] = *merged;
            continue;
        }
        mrw_transform local = mrw_transform_from(joints[index].rotation, joints[index].position);
        const mrw_transform *above = bone->info.parent < 0 ? &entity : &bones[bone->info.parent];
        bones[index] = mrw_transform_multiply(above, &local);
    }
    return true;
}

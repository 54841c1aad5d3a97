#include "core/pose/skeleton.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/pose/animation.h"
#include "core/pose/lanes.h"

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

/* Returns the model's own groups, or `moved` if a controller changes them. */
static const mrw_bone_group *apply_controllers(const mrw_model *model, const mrw_pose_desc *desc,
                                               mrw_bone_group *moved)
{
    if (model->controlled_count == 0)
        return model->bone_groups;
    memcpy(moved, model->bone_groups, mrw_bone_group_count(model) * sizeof *moved);
    for (uint32_t i = 0; i < model->controlled_count; i++) {
        mrw_controlled_channel each = model->controlled[i];
        moved[each.bone / MRW_BONES_IN_GROUP]
            .defaults[each.channel][each.bone % MRW_BONES_IN_GROUP] +=
            controller_offset(&model->controllers[each.controller], desc);
    }
    return moved;
}

static void take_gait(const mrw_model *model, mrw_joints *joints, const mrw_joints *gait)
{
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        uint32_t group = i / MRW_BONES_IN_GROUP, lane = i % MRW_BONES_IN_GROUP;
        if (!model->bones[i].takes_gait)
            continue;
        for (int part = 0; part < 4; part++)
            joints[group].rotation[part][lane] = gait[group].rotation[part][lane];
        for (int axis = 0; axis < 3; axis++)
            joints[group].position[axis][lane] = gait[group].position[axis][lane];
    }
}

static bool animate(const mrw_model *model, const mrw_pose_desc *desc, bool follows,
                    mrw_joints *joints, mrw_error *error)
{
    mrw_bone_group moved[MRW_MAX_BONE_GROUPS];
    mrw_sampling sampling = {.model = model, .groups = apply_controllers(model, desc, moved)};
    if (!seek(&sampling, desc->playback.sequence, desc->playback.frame, error))
        return false;
    if (follows) {
        mrw_sample_pair(&sampling, 0, 0, joints);
        return true;
    }
    mrw_sample_blends(&sampling, desc->playback.blends, joints);

    mrw_joints others[MRW_MAX_BONE_GROUPS];
    if (desc->previous_weight > 0) {
        if (!seek(&sampling, desc->previous.sequence, desc->previous.frame, error))
            return false;
        mrw_sample_blends(&sampling, desc->previous.blends, others);
        mrw_joints_mix(joints, others, mrw_bone_group_count(model),
                       fminf(desc->previous_weight, 1));
    }
    if (desc->gait_sequence != 0) {
        if (!seek(&sampling, desc->gait_sequence, desc->gait_frame, error))
            return false;
        mrw_sample_pair(&sampling, 0, 0, others);
        take_gait(model, joints, others);
    }
    return true;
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

static void concatenate(mrw_transform *result, const mrw_transform *outer,
                        const mrw_transform *inner)
{
    lanes x = lanes_load(inner->rows[0]), y = lanes_load(inner->rows[1]),
          z = lanes_load(inner->rows[2]);
    for (int axis = 0; axis < 3; axis++) {
        lanes row = lanes_load(outer->rows[axis]);
        lanes moved = lanes_multiply(row, lanes_load((const float[]){0, 0, 0, 1}));
        lanes_store(result->rows[axis],
                    lanes_add(lanes_multiply_add(lanes_spread(row, 0), x, moved),
                              lanes_multiply_add(lanes_spread(row, 1), y,
                                                 lanes_multiply(lanes_spread(row, 2), z))));
    }
}

bool mrw_pose_skeleton(const mrw_model *model, const mrw_model *parent, const mrw_pose_desc *desc,
                       mrw_transform *bones, mrw_error *error)
{
    assert(!parent == !desc->parent_bones);
    static const mrw_keys at_rest[MRW_MAX_BONE_GROUPS] = {0};
    mrw_joints joints[MRW_MAX_BONE_GROUPS];
    if (model->info.sequence_count == 0 || desc->at_rest)
        mrw_joints_from_keys(joints, model->bone_groups, mrw_bone_group_count(model),
                             &(mrw_key_mix){.first = at_rest});
    else if (!animate(model, desc, parent != NULL, joints, error))
        return false;

    mrw_transform entity = entity_transform(desc), locals[MRW_MAX_BONES];
    mrw_joints_to_transforms(joints, mrw_bone_group_count(model), locals);
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        uint32_t index = model->bone_order[i];
        const mrw_bone *bone = &model->bones[index];
        const mrw_transform *merged =
            parent ? find_namesake(bone, parent, desc->parent_bones) : NULL;
        if (merged) {
            bones[index] = *merged;
            continue;
        }
        const mrw_transform *above = bone->info.parent < 0 ? &entity : &bones[bone->info.parent];
        concatenate(&bones[index], above, &locals[index]);
    }
    return true;
}

static void add_box(mrw_bounds *bounds, const mrw_bounds *box, const mrw_transform *placement)
{
    for (int corner = 0; corner < 8 && !mrw_bounds_are_empty(box); corner++)
        mrw_bounds_add(bounds, mrw_transform_point(placement, mrw_bounds_corner(box, corner)));
}

mrw_bounds mrw_bound_sequences(const mrw_model *model, const mrw_pose_desc *desc)
{
    const mrw_bounds everything = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    const uint32_t count = model->info.sequence_count, current = desc->playback.sequence;
    if (count == 0 || desc->at_rest || !mrw_model_is_null(desc->parent))
        return everything;
    const uint32_t played[] = {current,
                               desc->previous_weight > 0 ? desc->previous.sequence : current,
                               desc->gait_sequence != 0 ? desc->gait_sequence : current};
    const mrw_transform entity = entity_transform(desc);
    mrw_bounds bounds = MRW_EMPTY_BOUNDS;
    for (size_t i = 0; i < MRW_COUNT_OF(played); i++) {
        if (i > 0 && played[i] == current)
            continue;
        const mrw_bounds *box = &model->sequences[played[i] < count ? played[i] : 0].box;
        const float diagonal = glm_vec3_distance2(MRW_XYZ(box->min), MRW_XYZ(box->max));
        if (diagonal == 0 || !isfinite(diagonal) || mrw_bounds_are_empty(box))
            return everything;
        add_box(&bounds, box, &entity);
    }
    return bounds;
}

mrw_bounds mrw_bound_bones(const mrw_model *model, const mrw_transform *bones)
{
    mrw_bounds bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < model->info.bone_count; i++)
        add_box(&bounds, &model->bones[i].box, &bones[i]);
    if (model->most_shares > 255) {
        const float scale = (float)model->most_shares / 255;
        const mrw_bounds unstretched = bounds;
        add_box(&bounds, &unstretched, &(mrw_transform){{{scale}, {0, scale}, {0, 0, scale}}});
    }
    return bounds;
}

mrw_bounds mrw_bound_vertices(const mrw_model *model, const mrw_transform *bones, uint32_t body)
{
    mrw_bounds bounds = MRW_EMPTY_BOUNDS;
    for (uint32_t part = 0; part < model->info.body_part_count; part++) {
        const mrw_submodel *submodel = mrw_select_submodel(&model->body_parts[part], body);
        for (uint32_t i = 0; submodel && i < submodel->vertices.count; i++)
            mrw_bounds_add(&bounds, mrw_pose_point(&submodel->vertices, i, bones));
    }
    return bounds;
}

/* Cuts the ray by the box's three slabs, in the bone's space, where distances stay as they are. */
static bool trace_hitbox(const mrw_hitbox_info *box, const mrw_transform *bone, vec3 origin,
                         vec3 direction, mrw_trace *hit)
{
    mat3 to_bone; /* by rows, like the bone */
    vec3 offset;
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_copy((float *)bone->rows[axis], to_bone[axis]);
        offset[axis] = origin[axis] - bone->rows[axis][3];
    }
    glm_mat3_inv(to_bone, to_bone);

    const float *min = MRW_XYZ(box->min), *max = MRW_XYZ(box->max);
    float enters = 0, leaves = INFINITY;
    vec3 normal = {0};
    for (int axis = 0; axis < 3; axis++) {
        float start = glm_vec3_dot(to_bone[axis], offset);
        float step = glm_vec3_dot(to_bone[axis], direction);
        if (!isfinite(start) || !isfinite(step) ||
            (step == 0 && (start < min[axis] || start > max[axis])))
            return false;
        if (step == 0)
            continue;
        float to_min = (min[axis] - start) / step, to_max = (max[axis] - start) / step;
        if (fminf(to_min, to_max) >= enters) {
            enters = fminf(to_min, to_max);
            glm_vec3_scale_as(to_bone[axis], step > 0 ? -1 : 1, normal);
        }
        leaves = fminf(leaves, fmaxf(to_min, to_max));
    }
    vec3 point;
    glm_vec3_scale(direction, enters, point);
    glm_vec3_add(origin, point, point);
    *hit = (mrw_trace){
        .distance = enters, .point = mrw_vec3_from(point), .normal = mrw_vec3_from(normal)};
    return enters <= leaves && isfinite(enters);
}

mrw_trace mrw_trace_hitboxes(const mrw_model *model, const mrw_transform *bones, mrw_vec3 origin,
                             mrw_vec3 direction)
{
    mrw_trace nearest = {.hitbox = -1}, hit;
    for (uint32_t i = 0; i < model->info.hitbox_count; i++) {
        const mrw_hitbox_info *box = &model->hitboxes[i];
        if (trace_hitbox(box, &bones[box->bone], MRW_XYZ(origin), MRW_XYZ(direction), &hit) &&
            (nearest.hitbox < 0 || hit.distance < nearest.distance)) {
            nearest = hit;
            nearest.hitbox = (int32_t)i;
        }
    }
    return nearest;
}

#include "core/pose/animation.h"

#include "core/base/memory.h"

/* A channel's stored value at a frame and at the one after it. */
typedef struct value_pair {
    float now, next;
} value_pair;

static float word_at(const uint8_t *run, uint32_t index)
{
    int16_t word;
    memcpy(&word, run + index * sizeof word, sizeof word);
    return word;
}

/* A run is a byte of values stored, a byte of frames spanned, then the values. */
static value_pair read_channel(const uint8_t *run, const uint8_t *file_end, uint32_t frame,
                               bool is_position)
{
    for (;; run += 2 + 2 * run[0]) {
        /* The engines read a run that spans less than it stores from its start. */
        if (run[1] < run[0])
            frame = 0;
        if (frame < run[1] || run[1] < run[0])
            break;
        frame -= run[1];
    }
    uint32_t stored = run[0], span = run[1];
    float now = word_at(run, MRW_MIN(frame + 1, stored));
    if (frame + 1 < stored)
        return (value_pair){now, word_at(run, frame + 2)};

    /* The engines hold a position at the end of a run that stores every frame. */
    bool holds = frame + 1 < span || (is_position && frame < stored);
    bool has_next_run = (size_t)(file_end - run) >= (stored + 3) * sizeof(int16_t);
    return (value_pair){now, holds || !has_next_run ? now : word_at(run, stored + 2)};
}

/* The engines' own: linear when the two are close, and never renormalised. */
static void slerp(versor from, const versor to, float weight)
{
    float cosine = glm_vec4_dot(from, (float *)to);
    float sign = cosine < 0 ? -1.0f : 1.0f;
    float from_weight = 1 - weight, to_weight = weight;
    if (1 - cosine * sign > 1e-6f) {
        float angle = acosf(cosine * sign), sine = sinf(angle);
        from_weight = sinf(from_weight * angle) / sine;
        to_weight = sinf(to_weight * angle) / sine;
    }
    glm_vec4_scale(from, from_weight, from);
    glm_vec4_muladds((float *)to, to_weight * sign, from);
}

static void sample_joint(const mrw_sampling *sampling, const mrw_bone *bone, const uint8_t *entry,
                         uint32_t frame, float fraction, mrw_joint *joint)
{
    mrw_mdl_channels channels;
    memcpy(&channels, entry, sizeof channels);
    float now[6], next[6];
    for (int channel = 0; channel < 6; channel++) {
        value_pair values = {0, 0};
        if (channels.offsets[channel])
            values = read_channel(entry + channels.offsets[channel], sampling->sequence->file_end,
                                  frame, channel < 3);
        float base = bone->defaults[channel];
        if (bone->controllers[channel] >= 0)
            base += sampling->controller_offsets[bone->controllers[channel]];
        now[channel] = base + bone->scales[channel] * values.now;
        next[channel] = base + bone->scales[channel] * values.next;
    }

    glm_vec3_lerp(now, next, fraction, joint->position);
    mrw_quaternion_from_angles(now + 3, joint->rotation);
    if (fraction > 0 && !glm_vec3_eqv(now + 3, next + 3)) {
        versor next_rotation;
        mrw_quaternion_from_angles(next + 3, next_rotation);
        slerp(joint->rotation, next_rotation, fraction);
    }
}

float mrw_settle_frame(const mrw_sequence_info *sequence, float frame)
{
    float last = (float)(sequence->frame_count - 1);
    if (last == 0)
        return 0;
    if (sequence->loops)
        return mrw_clamp(frame - floorf(frame / last) * last, 0, last);
    return mrw_clamp(frame, 0, last - 0.001f);
}

void mrw_sample_blend(const mrw_sampling *sampling, uint32_t blend, mrw_joint *joints)
{
    const mrw_model *model = sampling->model;
    const mrw_sequence *sequence = sampling->sequence;
    float frame = mrw_settle_frame(&sequence->info, sampling->frame);
    uint32_t whole = (uint32_t)frame, count = model->info.bone_count;
    for (uint32_t i = 0; i < count; i++)
        sample_joint(sampling, &model->bones[i],
                     sequence->channels + (blend * count + i) * sizeof(mrw_mdl_channels), whole,
                     frame - (float)whole, &joints[i]);

    for (uint32_t axis = 0; axis < 3; axis++) {
        if (sequence->pinned_axes & (MRW_MDL_MOVE_X << axis))
            joints[sequence->motion_bone].position[axis] = 0;
    }
}

void mrw_mix_joints(mrw_joint *joints, const mrw_joint *others, uint32_t count, float weight)
{
    weight = mrw_clamp(weight, 0, 1);
    for (uint32_t i = 0; i < count; i++) {
        slerp(joints[i].rotation, others[i].rotation, weight);
        glm_vec3_lerp(joints[i].position, (float *)others[i].position, weight, joints[i].position);
    }
}

/* Between a blend and the one after it. */
static void sample_pair(const mrw_sampling *sampling, uint32_t blend, float weight,
                        mrw_joint *joints)
{
    mrw_sample_blend(sampling, blend, joints);
    if (weight > 0) {
        mrw_joint others[MRW_MAX_BONES];
        mrw_sample_blend(sampling, blend + 1, others);
        mrw_mix_joints(joints, others, sampling->model->info.bone_count, weight);
    }
}

/* Which of the `side` - 1 cells along one axis of the grid an input is in, and how far into it. */
static uint32_t find_cell(float input, uint32_t side, float *weight)
{
    input = mrw_clamp(input, 0, 255);
    uint32_t cell = side == 3 && input > 127;
    *weight = (input - 127 * (float)cell) * (float)(side - 1) / 255;
    return cell;
}

void mrw_sample_blends(const mrw_sampling *sampling, const float inputs[2], mrw_joint *joints)
{
    uint32_t count = sampling->sequence->info.blend_count;
    uint32_t side = count == 9 ? 3 : 2;
    float across, down = 0;
    uint32_t corner = find_cell(inputs[0], side, &across);
    if (count == side * side)
        corner += side * find_cell(inputs[1], side, &down);

    sample_pair(sampling, corner, count > 1 ? across : 0, joints);
    if (down > 0) {
        mrw_joint below[MRW_MAX_BONES];
        sample_pair(sampling, corner + side, across, below);
        mrw_mix_joints(joints, below, sampling->model->info.bone_count, down);
    }
}

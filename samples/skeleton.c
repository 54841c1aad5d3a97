/* Sequences say where the hips, the feet and the weapon are. Knees and elbows follow from that. */
#include "skeleton.h"

#include "buffer.h"

#include <cglm/struct.h>
#include <stdio.h>

#define AIM_RANGE 45.0f

/* A row of the table of bones. */
typedef struct joint {
    const char *name;
    int32_t parent;
    mrw_vec3 position;
} joint;

static const joint joints[FIRST_RIGHT_BONE] = {
    {"", -1, {0, 0, 38}},
    {" Pelvis", ROOT, {0, 0, 0}},
    {" Spine", PELVIS, {0, 0, 3}},
    {" Spine1", SPINE, {0, 0, 4}},
    {" Spine2", BELLY, {0, 0, 5}},
    {" Neck", CHEST, {0, 0, 11}},
    {" Head", NECK, {0.5f, 0, 2.5f}},
    {" Clavicle", CHEST, {0, 3, 8}},
    {" UpperArm", CLAVICLE, {0, 6, -0.5f}},
    {" Forearm", UPPER_ARM, {0, 0, -11.5f}},
    {" Hand", FOREARM, {0, 0, -12}},
    {" Finger0", HAND, {0, -1, 1}},
    {" Finger01", THUMB, {1.5f, 0, 0}},
    {" Finger1", HAND, {1.5f, 1, 0}},
    {" Finger11", FINGERS, {1, -1, 0}},
    {" Thigh", PELVIS, {0, 4, -1}},
    {" Calf", THIGH, {0, 0, -17}},
    {" Foot", CALF, {0, 0, -16.5f}},
    {" Toe0", FOOT, {5, 0, -3}},
};

/* Lengths are in units and angles in degrees. */
typedef struct stance {
    const char *label;
    float fps;
    bool aims;
    float crouch, lean;
    float stride, lift;    /* of a step */
    float stagger, spread; /* of the left foot from the middle; the right one is opposite */
    float weapon_pitch, weapon_yaw;
} stance;

static const stance stances[SAMPLE_SEQUENCE_COUNT] = {
    [SAMPLE_IDLE] = {"idle", 10, false, 1.2f, 0, 0, 0, 3, 7, 20, 58},
    [SAMPLE_WALK] = {"walk", 24, false, 2.2f, 4, 10, 3.5f, 0, 4.5f, 16, 52},
    [SAMPLE_RUN] = {"run", 36, false, 4.5f, 14, 16, 10, 0, 4, 4, 44},
    [SAMPLE_AIM] = {"aim", 10, true, 3, 7, 0, 0, 8, 7, 0, 0},
    [SAMPLE_CROUCH_AIM] = {"crouch_aim", 10, true, 15, 16, 0, 0, 9, 7, 0, 0},
};

/* A frame being posed, from the root outwards. */
typedef struct posing {
    const sample_bone *bones;
    sample_key *keys;
    mat4s world[SKELETON_BONES];
} posing;

static mat4s turn(float pitch, float yaw)
{
    return glms_rotate_y(glms_rotate_z(glms_mat4_identity(), glm_rad(yaw)), glm_rad(pitch));
}

static vec3s joint_position(const posing *pose, int32_t index)
{
    const sample_bone *bone = &pose->bones[index];
    vec3s local = {{bone->position.x, bone->position.y, bone->position.z}};
    return glms_mat4_mulv3(pose->world[bone->parent], local, 1);
}

/* Gives a bone a rotation in the model's space, and records it as one in its parent's. */
static void face(posing *pose, int32_t bone, mat4s rotation)
{
    pose->world[bone] = rotation;
    pose->world[bone].col[3] = glms_vec4(joint_position(pose, bone), 1);
    mat4s local = glms_mat4_mul(glms_mat4_inv(pose->world[pose->bones[bone].parent]), rotation);
    float *angles = &pose->keys[bone].channels[3];
    angles[0] = atan2f(local.m12, local.m22);
    angles[1] = atan2f(-local.m02, hypotf(local.m00, local.m01));
    angles[2] = atan2f(local.m01, local.m00);
}

/* Points a bone, which hangs along its -Z, at `target`. */
static void point(posing *pose, int32_t bone, vec3s target, vec3s hinge)
{
    vec3s up = glms_vec3_normalize(glms_vec3_sub(joint_position(pose, bone), target));
    mat4s rotation = glms_mat4_identity();
    rotation.col[0] = glms_vec4(glms_vec3_cross(hinge, up), 0);
    rotation.col[1] = glms_vec4(hinge, 0);
    rotation.col[2] = glms_vec4(up, 0);
    face(pose, bone, rotation);
}

/* Bends the limb that starts at `upper` towards `bend`, so that its third bone lies at `end`. */
static void reach(posing *pose, int32_t upper, mat4s end, vec3s bend)
{
    float first = -pose->bones[upper + 1].position.z, second = -pose->bones[upper + 2].position.z;
    vec3s start = joint_position(pose, upper), target = glms_vec3(end.col[3]);
    vec3s line = glms_vec3_normalize(glms_vec3_sub(target, start));
    float distance = fminf(glms_vec3_distance(start, target), first + second - 0.01f);
    float along = (first * first - second * second + distance * distance) / (2 * distance);
    vec3s hinge = glms_vec3_normalize(glms_vec3_cross(bend, line));
    vec3s out = glms_vec3_scale(glms_vec3_cross(line, hinge), sqrtf(first * first - along * along));
    if (hinge.y < 0)
        hinge = glms_vec3_negate(hinge);
    point(pose, upper, glms_vec3_add(glms_vec3_muladds(line, along, start), out), hinge);
    point(pose, upper + 1, target, hinge);
    face(pose, upper + 2, end);
}

static void pose_leg(posing *pose, const stance *style, float phase, float side)
{
    float swing = side * sinf(phase), raised = fmaxf(0, side * cosf(phase));
    float toe_out = style->stride > 0 ? 4 * side : 22 * side - 14;
    mat4s foot = turn(style->lift * (3 * raised + 2.5f * fmaxf(0, -swing)), toe_out);
    foot.col[3] = (vec4s){{side * style->stagger + style->stride * swing, side * style->spread,
                           3.5f + style->lift * (raised + 0.35f * fmaxf(0, -swing)), 1}};
    reach(pose, side > 0 ? THIGH : THIGH + RIGHT, foot, glms_vec3(turn(0, toe_out).col[0]));
}

static void pose_arms(posing *pose, const stance *style, mat4s weapon)
{
    face(pose, CLAVICLE, glms_rotate_z(pose->world[CHEST], glm_rad(-14)));
    face(pose, CLAVICLE + RIGHT, pose->world[CHEST]);
    /* A weapon at rest lies across the chest, so it is held further out. */
    vec3s held = style->aims ? (vec3s){{3, -4.5f, 6}} : (vec3s){{7.5f, -10, 7}};
    vec3s shoulder = glms_mat4_mulv3(pose->world[CHEST], held, 1);
    weapon.col[3] = glms_vec4(shoulder, 1);
    weapon = glms_translate(weapon, (vec3s){{10, 0, -3}});
    reach(pose, UPPER_ARM + RIGHT, weapon, (vec3s){{-0.4f, -0.7f, -1}});
    reach(pose, UPPER_ARM, glms_translate(weapon, (vec3s){{9, 0.3f, 0.4f}}),
          (vec3s){{0, 0.5f, -1}});
}

static void pose_frame(posing *pose, const stance *style, float phase, float aim)
{
    float breath = sinf(phase), twist = style->aims ? -34 : -14;
    float drop = style->crouch + 0.15f * breath - 0.1f * style->lift * cosf(2 * phase);
    pose->keys[ROOT].channels[2] = -drop;
    pose->world[ROOT] = glms_translate_make((vec3s){{0, 0, joints[ROOT].position.z - drop}});
    face(pose, PELVIS, turn(0, style->stride > 0 ? -0.5f * style->stride * breath : twist / 2));
    for (int32_t bone = SPINE; bone <= CHEST; bone++) {
        float share = (float)(bone - PELVIS) / 3;
        face(pose, bone,
             glms_mat4_mul(turn((style->lean + aim / 2 + breath) * share, 0),
                           turn(0, twist * (1 + share) / 2)));
    }
    face(pose, NECK, turn(style->lean + aim / 2, twist / 2));
    face(pose, HEAD, turn(3 + aim * 0.8f, 0));
    pose_arms(pose, style, turn(style->weapon_pitch + aim + breath, style->weapon_yaw));
    pose_leg(pose, style, phase, 1);
    pose_leg(pose, style, phase, -1);
}

static void animate(sample_skeleton *skeleton, size_t index)
{
    static const mrw_mdl_event steps[] = {{6, 1004, 0, "player/step_left.wav"},
                                          {18, 1004, 0, "player/step_right.wav"}};
    const stance *style = &stances[index];
    uint32_t blends = style->aims ? 2 : 1;
    float range = style->aims ? AIM_RANGE : 0;
    for (uint32_t i = 0; i < blends * SKELETON_FRAMES; i++) {
        posing pose = {.bones = skeleton->bones, .keys = skeleton->keys[index][i]};
        float phase = 2 * GLM_PIf * (float)(i % SKELETON_FRAMES) / (SKELETON_FRAMES - 1);
        pose_frame(&pose, style, phase, i < SKELETON_FRAMES ? -range : range);
    }
    skeleton->sequences[index] = (sample_sequence){
        .label = style->label,
        .fps = style->fps,
        .loops = true,
        .frame_count = SKELETON_FRAMES,
        .blend_count = blends,
        .keys = (const sample_key *)skeleton->keys[index],
        .linear_movement = {4 * style->stride, 0, 0},
        .blend_start = -range,
        .blend_end = range,
        .events = steps,
        .event_count = style->stride > 0 ? 2 : 0,
    };
}

sample_skeleton *sample_skeleton_create(void)
{
    sample_skeleton *skeleton = sample_allocate(1, sizeof *skeleton);
    for (int32_t i = 0; i < SKELETON_BONES; i++) {
        bool right = i >= FIRST_RIGHT_BONE;
        joint bone = joints[right ? i - RIGHT : i];
        const char *side = i >= CLAVICLE ? " L" : "";
        if (right) {
            side = " R";
            bone.position.y = -bone.position.y;
            bone.parent += bone.parent >= CLAVICLE ? RIGHT : 0;
        }
        snprintf(skeleton->names[i], sizeof skeleton->names[i], "Bip01%s%s", side, bone.name);
        skeleton->bones[i] = (sample_bone){
            .name = skeleton->names[i], .parent = bone.parent, .position = bone.position};
    }
    for (size_t i = 0; i < SAMPLE_SEQUENCE_COUNT; i++)
        animate(skeleton, i);
    return skeleton;
}

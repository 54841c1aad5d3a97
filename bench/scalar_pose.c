#include "scalar_pose.h"

#include <marrow/mdl_format.h>

#include <math.h>

/* A bone's rotation and position in its parent's space. */
typedef struct joint {
    float rotation[4], position[3];
} joint;

static void walk_runs(const uint8_t *run, int frame, bool is_position, float values[2])
{
    while (frame >= run[1]) {
        frame -= run[1];
        run += 2 + 2 * run[0];
    }
    const int16_t *words = (const int16_t *)(const void *)run;
    int stored = run[0];
    values[0] = values[1] = words[frame < stored ? frame + 1 : stored];
    if (frame + 1 < stored)
        values[1] = words[frame + 2];
    else if (frame + 1 == run[1] && !(is_position && frame < stored))
        values[1] = words[stored + 2];
}

static void to_quaternion(const float angles[3], float rotation[4])
{
    float sines[3], cosines[3];
    for (int axis = 0; axis < 3; axis++) {
        sines[axis] = sinf(angles[axis] / 2);
        cosines[axis] = cosf(angles[axis] / 2);
    }
    float both = sines[0] * sines[1], neither = cosines[0] * cosines[1];
    float first = sines[0] * cosines[1], second = cosines[0] * sines[1];
    rotation[0] = first * cosines[2] - second * sines[2];
    rotation[1] = second * cosines[2] + first * sines[2];
    rotation[2] = neither * sines[2] - both * cosines[2];
    rotation[3] = neither * cosines[2] + both * sines[2];
}

static void slerp(float from[4], const float to[4], float weight)
{
    float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    float rest = 1 - weight;
    if (1 - fabsf(cosine) > 1e-6f) {
        float angle = acosf(fabsf(cosine)), scale = 1 / sinf(angle);
        rest = sinf(rest * angle) * scale;
        weight = sinf(weight * angle) * scale;
    }
    weight = copysignf(weight, cosine);
    for (int i = 0; i < 4; i++)
        from[i] = from[i] * rest + to[i] * weight;
}

static joint sample(const mrw_mdl_bone *bone, const mrw_mdl_channels *entry, float frame)
{
    float now[6], next[6], fraction = frame - (float)(int)frame;
    for (int channel = 0; channel < 6; channel++) {
        float values[2] = {0, 0};
        if (entry->offsets[channel])
            walk_runs((const uint8_t *)entry + entry->offsets[channel], (int)frame, channel < 3,
                      values);
        now[channel] = bone->defaults[channel] + bone->scales[channel] * values[0];
        next[channel] = bone->defaults[channel] + bone->scales[channel] * values[1];
    }
    joint result;
    for (int axis = 0; axis < 3; axis++)
        result.position[axis] = now[axis] + (next[axis] - now[axis]) * fraction;
    to_quaternion(now + 3, result.rotation);
    if (now[3] != next[3] || now[4] != next[4] || now[5] != next[5]) {
        float later[4];
        to_quaternion(next + 3, later);
        slerp(result.rotation, later, fraction);
    }
    return result;
}

static mrw_transform place(const joint *local, const mrw_transform *parent)
{
    float x = local->rotation[0], y = local->rotation[1], z = local->rotation[2],
          w = local->rotation[3];
    const float *moved = local->position;
    mrw_transform own = {
        {{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), moved[0]},
         {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), moved[1]},
         {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), moved[2]}}};
    if (!parent)
        return own;
    mrw_transform world;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = parent->rows[axis];
        for (int i = 0; i < 4; i++)
            world.rows[axis][i] =
                row[0] * own.rows[0][i] + row[1] * own.rows[1][i] + row[2] * own.rows[2][i];
        world.rows[axis][3] += row[3];
    }
    return world;
}

void scalar_pose(const uint8_t *file, const mrw_playback *playback, mrw_transform *bones)
{
    const mrw_mdl_header *header = (const void *)file;
    const mrw_mdl_bone *skeleton = (const void *)(file + header->bones.offset);
    const mrw_mdl_sequence *sequences = (const void *)(file + header->sequences.offset);
    const mrw_mdl_sequence *sequence = &sequences[playback->sequence];
    const mrw_mdl_channels *entries = (const void *)(file + sequence->animation);
    float weight = playback->blends[0] / 255;
    for (int i = 0, count = header->bones.count; i < count; i++) {
        joint mixed = sample(&skeleton[i], &entries[i], playback->frame);
        joint other = sample(&skeleton[i], &entries[count + i], playback->frame);
        slerp(mixed.rotation, other.rotation, weight);
        for (int axis = 0; axis < 3; axis++) {
            mixed.position[axis] += (other.position[axis] - mixed.position[axis]) * weight;
            if (i == sequence->motion_bone && sequence->motion & MRW_MDL_MOVE_X << axis)
                mixed.position[axis] = 0;
        }
        bones[i] = place(&mixed, skeleton[i].parent < 0 ? NULL : &bones[skeleton[i].parent]);
    }
}

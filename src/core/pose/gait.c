/* How a player's legs follow their travel while the upper body follows the view. */
#include "core/base/geometry.h"

#include <marrow/pose.h>

#define STILL_SPEED 5.0f
#define MOST_TWIST 120.0f

static float within_half_turn(float degrees)
{
    return remainderf(degrees, 360);
}

void mrw_gait_advance(mrw_gait *gait, const mrw_sequence_info *sequence, mrw_vec3 velocity,
                      float view_yaw, float seconds)
{
    seconds = mrw_clamp(seconds, 0, 1);
    float speed = hypotf(velocity.x, velocity.y), distance = 0;
    if (speed < STILL_SPEED) {
        gait->yaw +=
            within_half_turn(view_yaw - gait->yaw) * (seconds < 0.25f ? 4.f : 1.f) * seconds;
    } else {
        gait->yaw = glm_deg(atan2f(velocity.y, velocity.x));
        distance = speed * seconds;
    }

    /* Rather than twist further, the legs turn round and run backwards. */
    if (fabsf(within_half_turn(view_yaw - gait->yaw)) > MOST_TWIST) {
        gait->yaw += 180;
        distance = -distance;
    }
    gait->yaw = within_half_turn(gait->yaw);
    gait->twist = within_half_turn(view_yaw - gait->yaw);

    float frames = (float)sequence->frame_count, stride = sequence->linear_movement.x;
    gait->frame += stride > 0 ? frames * distance / stride : sequence->fps * seconds;
    gait->frame -= floorf(gait->frame / frames) * frames;
}

void mrw_gait_apply(const mrw_gait *gait, const mrw_sequence_info *sequence, float pitch,
                    mrw_pose_desc *pose)
{
    float aim = 3 * pitch;
    pose->angles = (mrw_vec3){0, gait->yaw, pose->angles.z};
    pose->gait_frame = gait->frame;
    if (sequence->blend_count == 9) {
        pose->playback.blends[0] = 255 - mrw_clamp(127 + 128 * gait->twist / 90, 0, 255);
        pose->playback.blends[1] = 255 * mrw_clamp((45 - aim) / 90, 0, 1);
        return;
    }

    /* Four spine controllers share the twist, and what the blends cannot aim tilts the model. */
    for (int i = 0; i < 4; i++)
        pose->controllers[i] = (gait->twist / 4 + 30) * 255 / 60;
    float start = sequence->blend_start, range = sequence->blend_end - start;
    float blended = mrw_clamp(aim, start, start + range);
    pose->playback.blends[0] = range > 0 ? 255 * (blended - start) / range : 127;
    pose->angles.x = (aim - blended) / 3;
}

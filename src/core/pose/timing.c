/* From an entity's clock to frames and weights. */
#include "core/pose/animation.h"

#define CROSS_FADE_SECONDS 0.2f

float mrw_sequence_frame(const mrw_sequence_info *sequence, float cycle, float rate, float seconds)
{
    float start = cycle * (float)(sequence->frame_count - 1) / 256;
    return mrw_settle_frame(sequence, start + fmaxf(seconds, 0) * rate * sequence->fps);
}

float mrw_cross_fade_weight(float seconds)
{
    return mrw_clamp(1 - seconds / CROSS_FADE_SECONDS, 0, 1);
}

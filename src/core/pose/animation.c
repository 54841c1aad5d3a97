#include "core/pose/animation.h"

#include "core/base/geometry.h"

#include <marrow/pose.h>

#include <assert.h>

static int16_t word_at(const uint8_t *run, uint32_t index)
{
    int16_t word;
    memcpy(&word, run + index * sizeof word, sizeof word);
    return word;
}

/* A run is a byte of values stored, a byte of frames spanned, then the values. */
static void walk_runs(int16_t pair[2], const uint8_t *run, const uint8_t *file_end, uint32_t frame,
                      bool is_position)
{
    for (; frame >= run[1] && run[1] >= run[0]; run += 2 + 2 * run[0])
        frame -= run[1];
    uint32_t stored = run[0], span = run[1];
    /* The engines read a run that spans less than it stores from its start. */
    frame = span < stored ? 0 : frame;
    if (frame + 1 < stored) {
        memcpy(pair, run + (frame + 1) * sizeof *pair, 2 * sizeof *pair);
        return;
    }
    /* The engines hold a position at the end of a run that stores every frame. */
    bool holds = frame + 1 < span || (is_position && frame < stored);
    bool has_next_run = (size_t)(file_end - run) >= (stored + 3) * sizeof *pair;
    pair[0] = word_at(run, stored);
    pair[1] = word_at(run, holds || !has_next_run ? stored : stored + 2);
}

static void read_keys(const mrw_sampling *sampling, uint32_t blend, uint32_t frame, mrw_keys *keys)
{
    const mrw_blend_tracks tracks = sampling->sequence->blends[blend];
    memset(keys, 0, mrw_bone_group_count(sampling->model) * sizeof *keys);
    for (const mrw_track *track = tracks.first; track < tracks.end; track++) {
        const uint8_t *run = tracks.table + track->offset;
        int16_t *pair = (int16_t *)((char *)keys + track->slot * sizeof(int16_t[2]));
        uint32_t stored = run[0], span = run[1];
        /* Nearly every track is in its first run, and either stores each frame or never changes. */
        if (frame + 1 >= span || stored > span)
            walk_runs(pair, run, sampling->sequence->file_end, frame,
                      track->slot / MRW_BONES_IN_GROUP % 6 < 3);
        else if (frame + 1 < stored)
            memcpy(pair, run + (frame + 1) * sizeof *pair, 2 * sizeof *pair);
        else
            pair[0] = pair[1] = word_at(run, stored);
    }
}

/* Within the frames that the sequence plays. */
static float settle_frame(const mrw_sequence_info *sequence, float frame)
{
    float last = (float)(sequence->frame_count - 1);
    if (last == 0)
        return 0;
    if (sequence->loops)
        return mrw_clamp(frame - floorf(frame / last) * last, 0, last);
    return mrw_clamp(frame, 0, last - 0.001f);
}

void mrw_sample_pair(const mrw_sampling *sampling, uint32_t blend, float weight, mrw_joints *joints)
{
    assert(!sampling->sequence->info.error && blend < sampling->sequence->info.blend_count);
    const mrw_sequence *sequence = sampling->sequence;
    float frame = settle_frame(&sequence->info, sampling->frame);
    uint32_t whole = (uint32_t)frame, pinned = sequence->motion_bone;
    mrw_keys first[MRW_MAX_BONE_GROUPS], second[MRW_MAX_BONE_GROUPS];
    read_keys(sampling, blend, whole, first);
    if (weight > 0)
        read_keys(sampling, blend + 1, whole, second);
    mrw_joints_from_keys(joints, sampling->groups, mrw_bone_group_count(sampling->model),
                         &(mrw_key_mix){first, second, frame - (float)whole, weight});

    for (uint32_t axis = 0; axis < 3; axis++) {
        if (sequence->pinned_axes & (MRW_MDL_MOVE_X << axis))
            joints[pinned / MRW_BONES_IN_GROUP].position[axis][pinned % MRW_BONES_IN_GROUP] = 0;
    }
}

/* Which of the `side` - 1 cells along one axis of the grid an input is in, and how far into it.
 */
static uint32_t find_cell(float input, uint32_t side, float *weight)
{
    input = mrw_clamp(input, 0, 255);
    uint32_t cell = side == 3 && input > 127;
    *weight = fminf((input - 127 * (float)cell) * (float)(side - 1) / 255, 1);
    return cell;
}

void mrw_sample_blends(const mrw_sampling *sampling, const float inputs[2], mrw_joints *joints)
{
    uint32_t count = sampling->sequence->info.blend_count;
    uint32_t side = count == 9 ? 3 : 2;
    float across, down = 0;
    uint32_t corner = find_cell(inputs[0], side, &across);
    if (count == side * side)
        corner += side * find_cell(inputs[1], side, &down);

    mrw_sample_pair(sampling, corner, count > 1 ? across : 0, joints);
    if (down > 0) {
        mrw_joints below[MRW_MAX_BONE_GROUPS];
        mrw_sample_pair(sampling, corner + side, across, below);
        mrw_joints_mix(joints, below, mrw_bone_group_count(sampling->model), down);
    }
}

/* From an entity's clock to frames and weights. */

#define CROSS_FADE_SECONDS 0.2f

float mrw_sequence_frame(const mrw_sequence_info *sequence, float cycle, float rate, float seconds)
{
    float start = cycle * (float)(sequence->frame_count - 1) / 256;
    return settle_frame(sequence, start + fmaxf(seconds, 0) * rate * sequence->fps);
}

float mrw_controller_input(const mrw_controller_info *controller, float value)
{
    float span = controller->wraps ? 360.0f / 256 * 255 : controller->end - controller->start;
    return span != 0 ? (value - controller->start) * 255 / span : 0;
}

float mrw_cross_fade_weight(float seconds)
{
    return mrw_clamp(1 - seconds / CROSS_FADE_SECONDS, 0, 1);
}

/* How many of a sequence's events are at a frame before this one. */
static int64_t count_events_before(const mrw_sequence_info *sequence, double frame)
{
    uint32_t low = 0, high = sequence->event_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sequence->events[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many events playing passes from time 0 to `time`; negative for a loop played backwards. Its
 * own frames hold `count` events, from `first` on. */
static int64_t count_events_passed(const mrw_sequence_info *sequence, double time, int64_t first,
                                   int64_t count)
{
    const double last = sequence->frame_count - 1, limit = 0x1p40;
    time = fmin(fmax(time, -limit), limit);
    if (sequence->loops && last > 0) {
        double cycles = floor(time / last);
        return (int64_t)cycles * count +
               count_events_before(sequence, fmax(time - cycles * last, 0)) - first;
    }
    if (time <= 0)
        return 0;
    return time >= last ? count : count_events_before(sequence, time) - first;
}

uint32_t mrw_sequence_events_between(const mrw_sequence_info *sequence, double from, double to,
                                     const mrw_event_info **events, uint32_t capacity)
{
    int64_t first = count_events_before(sequence, 0);
    int64_t count = count_events_before(sequence, sequence->frame_count) - first;
    if (count == 0 || isnan(from) || isnan(to))
        return 0;
    int64_t start = count_events_passed(sequence, from, first, count);
    int64_t end = count_events_passed(sequence, to, first, count);
    int64_t passed = MRW_MIN(end > start ? end - start : start - end, UINT32_MAX);
    for (int64_t i = 0; i < passed && i < capacity; i++) {
        int64_t place = (end > start ? start + i : start - 1 - i) % count;
        events[i] = &sequence->events[first + (place + count) % count];
    }
    return (uint32_t)passed;
}

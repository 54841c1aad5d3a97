/* Quantises animation keys and packs them into runs. */
#include "mdl_sections.h"

#include <math.h>
#include <stdlib.h>

float sample_channel_scale(const sample_model *model, uint32_t bone, uint32_t channel)
{
    float largest = 0;
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        const sample_sequence *sequence = &model->sequences[i];
        size_t poses =
            sample_at_least_one(sequence->blend_count) * sample_at_least_one(sequence->frame_count);
        for (size_t pose = 0; sequence->keys && pose < poses; pose++) {
            const sample_key *key = &sequence->keys[pose * model->bone_count + bone];
            largest = fmaxf(largest, fabsf(key->channels[channel]));
        }
    }
    return (largest > 0 ? largest : 1) / INT16_MAX;
}

/* A run stores values for as long as they change, then spans the repeats of its last one. */
static void write_runs(sample_buffer *file, const int16_t *values, size_t count)
{
    while (count > 0) {
        size_t limit = count < UINT8_MAX ? count : UINT8_MAX;
        uint8_t stored = 1;
        while (stored < limit && values[stored] != values[stored - 1])
            stored++;
        uint8_t span = stored;
        while (span < limit && values[span] == values[stored - 1])
            span++;
        sample_append(file, (uint8_t[]){stored, span}, 2);
        sample_append(file, values, stored * sizeof *values);
        values += span;
        count -= span;
    }
}

/* Appends the streams of one bone in one blend, for the record that will lie at `record_offset`. */
static mrw_mdl_channels write_streams(sample_buffer *file, const sample_model *model,
                                      const sample_key *poses, size_t frame_count, uint32_t bone,
                                      size_t record_offset)
{
    mrw_mdl_channels record = {0};
    int16_t *values = sample_allocate(frame_count, sizeof *values);
    for (uint32_t channel = 0; channel < 6; channel++) {
        float scale = sample_channel_scale(model, bone, channel);
        bool moves = false;
        for (size_t frame = 0; frame < frame_count; frame++) {
            const sample_key *key = &poses[frame * model->bone_count + bone];
            values[frame] = (int16_t)lroundf(key->channels[channel] / scale);
            moves |= values[frame] != 0;
        }
        if (!moves)
            continue;
        sample_require(file->size - record_offset <= UINT16_MAX, "a sequence outgrew 64 KiB");
        record.offsets[channel] = (uint16_t)(file->size - record_offset);
        write_runs(file, values, frame_count);
    }
    free(values);
    return record;
}

int32_t sample_write_animation(sample_buffer *file, const sample_model *model,
                               const sample_sequence *sequence)
{
    size_t frame_count = sample_at_least_one(sequence->frame_count);
    uint32_t record_count = sample_at_least_one(sequence->blend_count) * model->bone_count;
    int32_t block = sample_append_aligned(file, NULL, record_count * sizeof(mrw_mdl_channels));
    for (uint32_t i = 0; sequence->keys && i < record_count; i++) {
        uint32_t blend = i / model->bone_count;
        const sample_key *poses = &sequence->keys[blend * frame_count * model->bone_count];
        mrw_mdl_channels record =
            write_streams(file, model, poses, frame_count, i % model->bone_count,
                          (size_t)block + i * sizeof record);
        sample_store(file, block, i, &record, sizeof record);
    }
    return block;
}

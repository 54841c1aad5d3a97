/* Sequences, events and animation. Every run is walked once here, so posing needs no checks. */
#include "core/model/reading.h"

#include <math.h>
#include <stdlib.h>

static bool check_sequence(model_reader *reader, const mrw_mdl_sequence *record)
{
    const mrw_model *model = reader->model;
    if (record->frame_count < 0 || record->frame_count > MRW_LIMIT_FRAMES)
        return CORRUPT(reader, "it claims %d frames", record->frame_count);
    if (record->blend_count < 1 || record->blend_count > MRW_LIMIT_BLENDS)
        return CORRUPT(reader, "it claims %d blends", record->blend_count);
    if (record->group != 0 && (uint32_t)record->group >= (uint32_t)reader->header.groups.count)
        return CORRUPT(reader, "it is in group %d, and there are %d", record->group,
                       reader->header.groups.count);
    if ((record->motion & MRW_MDL_MOVE_X * 7) &&
        (uint32_t)record->motion_bone >= model->info.bone_count)
        return CORRUPT(reader, "its motion bone is %d, and there are %u bones", record->motion_bone,
                       model->info.bone_count);
    return true;
}

/* The texts lie in the file's order, which settles ties. */
static int compare_events(const void *first, const void *second)
{
    const mrw_event_info *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->text > b->text) - (a->text < b->text);
}

static bool read_events(model_reader *reader, mrw_mdl_table listed, mrw_sequence_info *sequence)
{
    mrw_mdl_event record;
    const uint8_t *table =
        mrw_find_table(reader, &reader->model->file, listed, sizeof record, INT32_MAX, "events");
    if (!table || listed.count == 0)
        return table != NULL;
    uint32_t count = (uint32_t)listed.count;
    /* Drawing needs no events, so too many are no reason to refuse the model. */
    if ((reader->event_total + count) * sizeof record > sharing_limit(reader)) {
        note_oddity(reader, MRW_ODDITY_SHARED_EVENTS, true);
        return true;
    }
    reader->event_total += count;
    mrw_event_info *events = allocate(reader, count, sizeof *events);
    char(*texts)[sizeof record.text + 1] = allocate(reader, count, sizeof *texts);
    if (!events || !texts)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        READ_RECORD(record, table, i);
        events[i] = (mrw_event_info){record.frame, record.number,
                                     memcpy(texts[i], record.text, sizeof record.text)};
        note_oddity(reader, MRW_ODDITY_EVENT_OUTSIDE_SEQUENCE,
                    (uint32_t)record.frame >= sequence->frame_count);
    }
    qsort(events, count, sizeof *events, compare_events);
    sequence->events = events;
    sequence->event_count = count;
    return true;
}

static bool read_sequence(model_reader *reader, const mrw_mdl_sequence *record,
                          mrw_sequence *sequence)
{
    if (!check_sequence(reader, record))
        return false;
    uint32_t blends = (uint32_t)record->blend_count;
    *sequence = (mrw_sequence){
        .info = {.name = mrw_copy_name(reader, record->label, sizeof record->label),
                 .fps = isfinite(record->fps) ? record->fps : 0,
                 .frame_count = record->frame_count > 1 ? (uint32_t)record->frame_count : 1,
                 .blend_count = blends,
                 .group = (uint32_t)record->group,
                 .linear_movement = record->linear_movement,
                 .blend_start = record->blend_starts[0],
                 .blend_end = record->blend_ends[0],
                 .loops = (record->flags & MRW_MDL_LOOPING) != 0},
        .box = {record->box[0], record->box[1]},
        .channels_offset = record->animation,
        .pinned_axes = record->motion & MRW_MDL_MOVE_X * 7,
        .motion_bone = (uint32_t)record->motion_bone,
    };
    note_oddity(reader, MRW_ODDITY_ONE_FRAME_SEQUENCE, sequence->info.frame_count == 1);
    note_oddity(reader, MRW_ODDITY_STOPPED_SEQUENCE, sequence->info.fps <= 0);
    note_oddity(reader, MRW_ODDITY_UNUSUAL_BLEND_COUNT, blends > 2 && blends != 4 && blends != 9);
    return sequence->info.name && read_events(reader, record->events, &sequence->info);
}

/* Whether the runs that cover `frame_count` frames all lie within the `room` bytes at `runs`. */
static bool runs_fit(const uint8_t *runs, size_t room, uint32_t frame_count, uint32_t *steps)
{
    size_t offset = 0;
    for (uint32_t covered = 0; covered < frame_count; ++*steps) {
        if (room - offset < 2 || room - offset - 2 < runs[offset] * sizeof(int16_t))
            return false;
        covered += runs[offset + 1];
        offset += 2 + runs[offset] * sizeof(int16_t);
    }
    return true;
}

/* Most channels have no runs, so posing goes through a list of those that do. */
static bool list_tracks(model_reader *reader, const mrw_sequence *sequence, mrw_blend_tracks *blend,
                        uint32_t *step_total)
{
    mrw_track found[6 * MRW_MAX_BONES];
    uint32_t count = 0;
    size_t room = (size_t)(sequence->file_end - blend->table);
    for (uint32_t bone = 0; bone < reader->model->info.bone_count; bone++) {
        mrw_mdl_channels entry;
        READ_RECORD(entry, blend->table, bone);
        for (uint32_t channel = 0; channel < 6; channel++) {
            uint32_t offset = bone * (uint32_t)sizeof entry + entry.offsets[channel], steps = 1;
            uint32_t slot = (bone / MRW_BONES_IN_GROUP * 6 + channel) * MRW_BONES_IN_GROUP +
                            bone % MRW_BONES_IN_GROUP;
            if (entry.offsets[channel]) {
                if (offset > room || !runs_fit(blend->table + offset, room - offset,
                                               sequence->info.frame_count, &steps))
                    return CORRUPT(reader, "its animation runs past the end of the file");
                found[count++] = (mrw_track){offset & 0x3FFFFF, slot & 0x3FF};
            }
            if (!mrw_add_to_total(reader, step_total, steps, MRW_LIMIT_ANIMATION_STEPS,
                                  "animation runs"))
                return false;
        }
    }
    if (!mrw_check_sharing(reader, *step_total, "sequences"))
        return false;
    mrw_track *kept = allocate(reader, count, sizeof *kept);
    if (!kept)
        return false;
    blend->first = memcpy(kept, found, count * sizeof *kept);
    blend->end = kept + count;
    return true;
}

static bool bind_animation(model_reader *reader, const mrw_memory_file *file,
                           mrw_sequence *sequence, uint32_t *step_total)
{
    uint32_t blends = sequence->info.blend_count, bones = reader->model->info.bone_count;
    const uint8_t *table = mrw_find_table(
        reader, file, (mrw_mdl_table){(int32_t)(blends * bones), sequence->channels_offset},
        sizeof(mrw_mdl_channels), INT32_MAX, "animation entries");
    sequence->blends = table ? allocate(reader, blends, sizeof *sequence->blends) : NULL;
    if (!sequence->blends)
        return false;
    sequence->file_end = (const uint8_t *)file->data + file->size;
    for (uint32_t i = 0; i < blends; i++) {
        sequence->blends[i].table = table + i * bones * sizeof(mrw_mdl_channels);
        if (!list_tracks(reader, sequence, &sequence->blends[i], step_total))
            return false;
    }
    return true;
}

static bool bind_group(model_reader *reader, uint32_t group, const mrw_memory_file *file,
                       uint32_t *step_total)
{
    mrw_model *model = reader->model;
    for (uint32_t i = 0; i < model->info.sequence_count; i++) {
        if (model->sequences[i].info.group == group &&
            !bind_animation(reader, file, &model->sequences[i], step_total))
            return MRW_FAIL_IN(reader->error, "sequence %u", i);
    }
    return true;
}

/* A group that cannot be loaded takes only its own sequences with it. */
static bool read_group(model_reader *reader, uint32_t group, const mrw_mdl_group *record,
                       uint32_t *step_total)
{
    mrw_memory_file file;
    if (mrw_open_group_file(reader, group, record, &file)) {
        if (bind_group(reader, group, &file, step_total))
            return true;
        mrw_locate_error(reader->error, "its sequence group %s", file.name);
    }
    const mrw_error *kept = reader->error->code == MRW_ERROR_LIMIT ? NULL : mrw_keep_error(reader);
    for (uint32_t i = 0; i < reader->model->info.sequence_count; i++) {
        mrw_sequence *sequence = &reader->model->sequences[i];
        if (sequence->info.group == group)
            sequence->info.error = kept;
    }
    note_oddity(reader, MRW_ODDITY_UNAVAILABLE_GROUP, true);
    return kept != NULL;
}

bool mrw_read_sequences(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_sequence record;
    mrw_mdl_group group_record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.sequences,
                                          sizeof record, MRW_LIMIT_SEQUENCES, "sequences");
    const uint8_t *groups =
        mrw_find_table(reader, &model->file, reader->header.groups, sizeof group_record,
                       MRW_LIMIT_GROUPS, "sequence groups");
    if (!table || !groups)
        return false;
    uint32_t count = model->info.sequence_count = (uint32_t)reader->header.sequences.count;
    model->sequences = allocate(reader, count, sizeof *model->sequences);
    if (!model->sequences)
        return false;

    bool group_is_used[MRW_LIMIT_GROUPS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_sequence(reader, &record, &model->sequences[i]))
            return MRW_FAIL_IN(reader->error, "sequence %u", i);
        group_is_used[record.group] = true;
    }

    uint32_t step_total = 0;
    bool intact = bind_group(reader, 0, &model->file, &step_total);
    for (uint32_t group = 1; intact && group < MRW_LIMIT_GROUPS; group++) {
        if (group_is_used[group]) {
            READ_RECORD(group_record, groups, group);
            intact = read_group(reader, group, &group_record, &step_total);
        }
    }
    return intact;
}

/* Bones, their controllers, attachments and hit boxes. */
#include "core/base/geometry.h"
#include "core/model/reading.h"

#include <math.h>

static bool read_controllers(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_controller record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.controllers,
                                          sizeof record, MRW_LIMIT_CONTROLLERS, "controllers");
    uint32_t count = model->info.controller_count = (uint32_t)reader->header.controllers.count;
    if (!table)
        return false;
    model->controllers = allocate(reader, count, sizeof *model->controllers);
    for (uint32_t i = 0; model->controllers && i < count; i++) {
        READ_RECORD(record, table, i);
        if (record.input < 0 || !isfinite(record.start) || !isfinite(record.end))
            return CORRUPT(reader, "controller %u has a negative input or no finite range", i);
        model->controllers[i] = (mrw_controller){
            .info = {.input = record.input < 4 ? (uint32_t)record.input : 4,
                     .start = record.start,
                     .end = record.end,
                     .rotates = (record.motion & MRW_MDL_ROTATE_X * 7) != 0,
                     .wraps = record.input < 4 && (record.motion & MRW_MDL_WRAPPING)},
            .moves = (record.motion & MRW_MDL_MOVE_X * 7) != 0,
        };
    }
    return model->controllers != NULL;
}

static bool read_bone(model_reader *reader, const mrw_mdl_bone *record, uint32_t index)
{
    mrw_model *model = reader->model;
    const mrw_model_info *info = &model->info;
    mrw_bone *bone = &model->bones[index];
    mrw_bone_group *group = &model->bone_groups[index / MRW_BONES_IN_GROUP];
    if (record->parent < -1 || record->parent >= (int32_t)info->bone_count)
        return CORRUPT(reader, "its parent is %d, and there are %u bones", record->parent,
                       info->bone_count);
    for (int channel = 0; channel < 6; channel++) {
        int32_t controller = record->controllers[channel];
        if (controller < -1 || controller >= (int32_t)info->controller_count)
            return CORRUPT(reader, "it uses controller %d, and there are %u", controller,
                           info->controller_count);
        if (!isfinite(record->defaults[channel]) || !isfinite(record->scales[channel]))
            return CORRUPT(reader, "its position or rotation is not a finite number");
        if (controller >= 0)
            model->controlled[model->controlled_count++] =
                (mrw_controlled_channel){(uint8_t)index, (uint8_t)channel, (uint8_t)controller};
        group->defaults[channel][index % MRW_BONES_IN_GROUP] = record->defaults[channel];
        group->scales[channel][index % MRW_BONES_IN_GROUP] = record->scales[channel];
    }
    bone->box = MRW_EMPTY_BOUNDS;
    bone->info.parent = record->parent;
    bone->info.name = mrw_copy_name(reader, record->name, sizeof record->name);
    if (!bone->info.name)
        return false;
    bone->name_hash = mrw_hash_ignoring_case(bone->info.name);
    return true;
}

/* The engines draw such a model, with whatever matrix was left in the parent's place. */
static void break_loops(model_reader *reader)
{
    mrw_bone *bones = reader->model->bones;
    const int32_t count = (int32_t)reader->model->info.bone_count;
    for (int32_t i = 0; i < count; i++) {
        int32_t ancestor = bones[i].info.parent;
        for (int32_t steps = 0; ancestor >= 0 && ancestor != i && steps < count; steps++)
            ancestor = bones[ancestor].info.parent;
        note_oddity(reader, MRW_ODDITY_PARENT_LOOP, ancestor == i);
        if (ancestor == i)
            bones[i].info.parent = -1;
    }
}

/* By depth, so that posing a bone seldom waits for the one just before it. */
static void order_bones(mrw_model *model)
{
    bool placed[MRW_MAX_BONES] = {0};
    for (uint32_t count = 0; count < model->info.bone_count;) {
        uint32_t count_before = count;
        for (uint32_t i = 0; i < model->info.bone_count; i++) {
            int32_t parent = model->bones[i].info.parent;
            if (!placed[i] && (parent < 0 || placed[parent]))
                model->bone_order[count++] = (uint8_t)i;
        }
        for (uint32_t i = count_before; i < count; i++)
            placed[model->bone_order[i]] = true;
        assert(count > count_before);
    }
}

/* The legs are whatever comes before the spine or hangs from the pelvis after it. */
static void mark_gait_bones(mrw_model *model)
{
    bool takes_gait = true;
    for (uint32_t i = 0; i < model->info.bone_count; i++) {
        mrw_bone *bone = &model->bones[i];
        if (strcmp(bone->info.name, "Bip01 Spine") == 0)
            takes_gait = false;
        else if (bone->info.parent >= 0 &&
                 strcmp(model->bones[bone->info.parent].info.name, "Bip01 Pelvis") == 0)
            takes_gait = true;
        bone->takes_gait = takes_gait;
    }
}

static void note_bone_oddities(model_reader *reader)
{
    const mrw_bone *bones = reader->model->bones;
    uint32_t roots = 0;
    for (uint32_t i = 0; i < reader->model->info.bone_count; i++) {
        roots += bones[i].info.parent < 0;
        note_oddity(reader, MRW_ODDITY_PARENT_AFTER_CHILD, bones[i].info.parent > (int32_t)i);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            note_oddity(reader, MRW_ODDITY_DUPLICATE_BONE_NAME,
                        mrw_equal_ignoring_case(bones[i].info.name, bones[earlier].info.name));
    }
    note_oddity(reader, MRW_ODDITY_SEVERAL_ROOTS, roots > 1);
}

static bool read_bones(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_bone record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.bones, sizeof record,
                                          MRW_MAX_BONES, "bones");
    uint32_t count = model->info.bone_count = (uint32_t)reader->header.bones.count;
    if (!table)
        return false;
    model->bones = allocate(reader, count, sizeof *model->bones);
    model->bone_groups = allocate(reader, mrw_bone_group_count(model), sizeof *model->bone_groups);
    model->controlled = allocate(reader, 6 * count, sizeof *model->controlled);
    if (!model->bones || !model->bone_groups || !model->controlled)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_bone(reader, &record, i))
            return MRW_FAIL_IN(reader->error, "bone %u", i);
    }
    break_loops(reader);
    mark_gait_bones(model);
    note_bone_oddities(reader);
    order_bones(model);
    return true;
}

static bool read_attachments(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_attachment record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.attachments,
                                          sizeof record, MRW_LIMIT_ATTACHMENTS, "attachments");
    uint32_t count = model->info.attachment_count = (uint32_t)reader->header.attachments.count;
    if (!table)
        return false;
    model->attachments = allocate(reader, count, sizeof *model->attachments);
    for (uint32_t i = 0; model->attachments && i < count; i++) {
        READ_RECORD(record, table, i);
        if ((uint32_t)record.bone >= model->info.bone_count)
            return CORRUPT(reader, "attachment %u is on bone %d, and there are %u", i, record.bone,
                           model->info.bone_count);
        const char *name = mrw_copy_name(reader, record.name, sizeof record.name);
        if (!name)
            return false;
        model->attachments[i] = (mrw_attachment_info){name, (uint32_t)record.bone, record.point};
    }
    return model->attachments != NULL;
}

/* No engine needs them to draw, so a bad one is only left out. */
static bool read_hitboxes(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_hitbox record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.hitboxes,
                                          sizeof record, INT32_MAX, "hitboxes");
    uint32_t count = (uint32_t)reader->header.hitboxes.count;
    model->hitboxes = table ? allocate(reader, count, sizeof *model->hitboxes) : NULL;
    for (uint32_t i = 0; model->hitboxes && i < count; i++) {
        READ_RECORD(record, table, i);
        bool sound = (uint32_t)record.bone < model->info.bone_count &&
                     mrw_vec3_is_finite(record.min) && mrw_vec3_is_finite(record.max);
        note_oddity(reader, MRW_ODDITY_BAD_HITBOX, !sound);
        mrw_bounds box = {record.min, record.min};
        mrw_bounds_add(&box, record.max);
        if (sound)
            model->hitboxes[model->info.hitbox_count++] =
                (mrw_hitbox_info){(uint32_t)record.bone, record.group, box.min, box.max};
    }
    return model->hitboxes != NULL;
}

bool mrw_read_skeleton(model_reader *reader)
{
    return read_controllers(reader) && read_bones(reader) && read_attachments(reader) &&
           read_hitboxes(reader);
}

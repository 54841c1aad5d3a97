/* Lays out a model's tables, and splits it into its files. */
#include "mdl_sections.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A name that fills its zeroed field gets no terminator, as in real files. */
static void set_name(char *field, size_t size, const char *name)
{
    if (name)
        memcpy(field, name, strnlen(name, size));
}

static mrw_mdl_table add_table(sample_buffer *file, const void *records, uint32_t count,
                               size_t record_size)
{
    return (mrw_mdl_table){(int32_t)count,
                           sample_append_aligned(file, records, count * record_size)};
}

/* The model's name with `suffix` before its extension. The caller frees it. */
static char *file_name(const sample_model *model, const char *suffix)
{
    size_t length = strlen(model->name);
    sample_require(length >= 4, "a model's name must end in .mdl");
    size_t size = length + strlen(suffix) + 1;
    char *name = sample_allocate(size, 1);
    snprintf(name, size, "%.*s%s%s", (int)length - 4, model->name, suffix,
             model->name + length - 4);
    return name;
}

static mrw_memory_file hand_over(const char *name, sample_buffer *file)
{
    /* An exact fit lets a sanitizer see a read past the end. */
    void *data = realloc(file->data, file->size);
    sample_require(data, "out of memory");
    return (mrw_memory_file){name, data, file->size};
}

static mrw_mdl_bone bone_record(const sample_model *model, uint32_t index)
{
    const sample_bone *bone = &model->bones[index];
    mrw_mdl_bone record = {
        .parent = bone->parent == (int32_t)index ? -1 : bone->parent,
        .defaults = {bone->position.x, bone->position.y, bone->position.z, bone->rotation.x,
                     bone->rotation.y, bone->rotation.z},
    };
    set_name(record.name, sizeof record.name, bone->name);
    for (uint32_t channel = 0; channel < 6; channel++) {
        record.scales[channel] = sample_channel_scale(model, index, channel);
        record.controllers[channel] = -1;
        for (uint32_t i = 0; i < model->controller_count; i++) {
            const mrw_mdl_controller *controller = &model->controllers[i];
            if (controller->bone == (int32_t)index && controller->motion & 1u << channel)
                record.controllers[channel] = (int32_t)i;
        }
    }
    return record;
}

static void write_skeleton(sample_buffer *file, const sample_model *model, mrw_mdl_header *header)
{
    header->bones = add_table(file, NULL, model->bone_count, sizeof(mrw_mdl_bone));
    for (uint32_t i = 0; i < model->bone_count; i++) {
        mrw_mdl_bone record = bone_record(model, i);
        sample_store(file, header->bones.offset, i, &record, sizeof record);
    }
    header->controllers =
        add_table(file, model->controllers, model->controller_count, sizeof(mrw_mdl_controller));
    header->attachments =
        add_table(file, NULL, model->attachment_count, sizeof(mrw_mdl_attachment));
    for (uint32_t i = 0; i < model->attachment_count; i++) {
        const sample_attachment *attachment = &model->attachments[i];
        mrw_mdl_attachment record = {.bone = attachment->bone, .point = attachment->point};
        set_name(record.name, sizeof record.name, attachment->name);
        sample_store(file, header->attachments.offset, i, &record, sizeof record);
    }
}

/* Fills the records, in `file`, of one group's sequences, whose animation goes to `group_file`. */
static void write_sequences(sample_buffer *file, const sample_model *model, mrw_mdl_table table,
                            uint32_t group, sample_buffer *group_file)
{
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        const sample_sequence *sequence = &model->sequences[i];
        if (sequence->group != group)
            continue;
        mrw_mdl_sequence record = {
            .fps = sequence->fps,
            .flags = sequence->loops ? MRW_MDL_LOOPING : 0,
            .frame_count = (int32_t)sample_at_least_one(sequence->frame_count),
            .motion = sequence->motion,
            .motion_bone = sequence->motion_bone,
            .linear_movement = sequence->linear_movement,
            .box = {model->box[0], model->box[1]},
            .blend_count = (int32_t)sample_at_least_one(sequence->blend_count),
            .animation = sample_write_animation(group_file, model, sequence),
            .blend_types = {sequence->blend_count > 1 ? MRW_MDL_ROTATE_X : 0},
            .blend_starts = {sequence->blend_start},
            .blend_ends = {sequence->blend_end},
            .group = (int32_t)group,
        };
        set_name(record.label, sizeof record.label, sequence->label);
        sample_store(file, table.offset, i, &record, sizeof record);
    }
}

static mrw_memory_file write_group_file(sample_buffer *file, const sample_model *model,
                                        const mrw_mdl_header *model_header, uint32_t group)
{
    char number[16];
    snprintf(number, sizeof number, "%02u", group);
    char *name = file_name(model, number);
    mrw_mdl_group record = {0};
    set_name(record.file, sizeof record.file, name);
    sample_store(file, model_header->groups.offset, group, &record, sizeof record);

    sample_buffer group_file = {0};
    mrw_mdl_group_header header = {.magic = MRW_MDL_GROUP_MAGIC, .version = MRW_MDL_VERSION};
    set_name(header.name, sizeof header.name, name);
    sample_append(&group_file, NULL, sizeof header);
    write_sequences(file, model, model_header->sequences, group, &group_file);
    header.length = (int32_t)group_file.size;
    sample_store(&group_file, 0, 0, &header, sizeof header);
    return hand_over(name, &group_file);
}

static void write_groups(sample_buffer *file, const sample_model *model, mrw_mdl_header *header,
                         sample_files *files)
{
    uint32_t last_group = 0;
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        if (model->sequences[i].group > last_group)
            last_group = model->sequences[i].group;
    }
    sample_require(last_group < SAMPLE_MAX_GROUPS, "a model has too many sequence groups");
    header->sequences = add_table(file, NULL, model->sequence_count, sizeof(mrw_mdl_sequence));
    header->groups = add_table(file, NULL, last_group + 1, sizeof(mrw_mdl_group));
    mrw_mdl_group own = {.label = "default"};
    sample_store(file, header->groups.offset, 0, &own, sizeof own);
    write_sequences(file, model, header->sequences, 0, file);
    for (uint32_t group = 1; group <= last_group; group++)
        files->files[files->count++] = write_group_file(file, model, header, group);
}

static mrw_mdl_table write_body_parts(sample_buffer *file, const sample_model *model)
{
    mrw_mdl_table table = add_table(file, NULL, model->body_part_count, sizeof(mrw_mdl_body_part));
    uint32_t base = 1;
    for (uint32_t i = 0; i < model->body_part_count; i++) {
        const sample_body_part *part = &model->body_parts[i];
        mrw_mdl_table choices =
            add_table(file, NULL, part->submodel_count, sizeof(mrw_mdl_submodel));
        for (uint32_t j = 0; j < part->submodel_count; j++) {
            mrw_mdl_submodel submodel = sample_write_geometry(file, &part->submodels[j]);
            set_name(submodel.name, sizeof submodel.name, part->submodels[j].name);
            sample_store(file, choices.offset, j, &submodel, sizeof submodel);
        }
        mrw_mdl_body_part record = {
            .submodel_count = choices.count, .base = (int32_t)base, .submodels = choices.offset};
        set_name(record.name, sizeof record.name, part->name);
        sample_store(file, table.offset, i, &record, sizeof record);
        base *= sample_at_least_one(part->submodel_count);
    }
    return table;
}

static mrw_mdl_texture write_texture(sample_buffer *file, const sample_texture *texture)
{
    uint32_t width = sample_at_least_one(texture->width);
    uint32_t height = sample_at_least_one(texture->height);
    mrw_mdl_texture record = {
        .flags = texture->flags,
        .width = (int32_t)width,
        .height = (int32_t)height,
        .pixels = sample_append_aligned(file, texture->indices, (size_t)width * height),
    };
    set_name(record.name, sizeof record.name, texture->name);
    for (uint32_t i = 0; i < 256; i++) {
        uint8_t grey = (uint8_t)(255 - i);
        mrw_rgb color = {grey, grey, grey};
        if (texture->palette) {
            bool given = texture->palette_count == 0 || i < texture->palette_count;
            color = given ? texture->palette[i] : (mrw_rgb){0};
        }
        sample_append(file, &color, sizeof color);
    }
    return record;
}

static void write_skins(sample_buffer *file, const sample_model *model, mrw_mdl_header *header)
{
    uint32_t references =
        model->skin_reference_count ? model->skin_reference_count : model->texture_count;
    uint32_t skins = sample_at_least_one(model->skin_count);
    header->textures = add_table(file, NULL, model->texture_count, sizeof(mrw_mdl_texture));
    header->skin_references = (int32_t)references;
    header->skin_families = add_table(file, model->skins, skins, references * sizeof(int16_t));
    for (uint32_t i = 0; !model->skins && i < skins * references; i++) {
        int16_t texture = (int16_t)(i % references);
        sample_store(file, header->skin_families.offset, i, &texture, sizeof texture);
    }
    header->pixel_data = sample_append_aligned(file, NULL, 0);
    for (uint32_t i = 0; i < model->texture_count; i++) {
        mrw_mdl_texture record = write_texture(file, &model->textures[i]);
        sample_store(file, header->textures.offset, i, &record, sizeof record);
    }
}

static sample_buffer begin_file(void)
{
    sample_buffer file = {0};
    sample_append(&file, NULL, sizeof(mrw_mdl_header));
    return file;
}

static mrw_memory_file end_file(const char *name, sample_buffer *file, mrw_mdl_header *header)
{
    set_name(header->magic, sizeof header->magic, MRW_MDL_MAGIC);
    set_name(header->name, sizeof header->name, name);
    header->version = MRW_MDL_VERSION;
    header->length = (int32_t)file->size;
    sample_store(file, 0, 0, header, sizeof *header);
    return hand_over(name, file);
}

static sample_model with_defaults(sample_model model)
{
    static const sample_bone root = {.name = "root"};
    static const sample_sequence idle = {.label = "idle", .fps = 30};
    static const sample_texture white = {.name = "white.bmp"};
    if (!model.name)
        model.name = "sample.mdl";
    if (model.bone_count == 0) {
        model.bones = &root;
        model.bone_count = 1;
    }
    if (model.sequence_count == 0) {
        model.sequences = &idle;
        model.sequence_count = 1;
    }
    if (model.texture_count == 0) {
        model.textures = &white;
        model.texture_count = 1;
    }
    return model;
}

sample_files sample_write(const sample_model *model)
{
    sample_model full = with_defaults(*model);
    sample_files files = {.count = full.texture_companion ? 2 : 1};
    sample_buffer file = begin_file();
    mrw_mdl_header header = {
        .hull = {full.box[0], full.box[1]},
        .clip_box = {full.box[0], full.box[1]},
        .flags = full.flags,
    };
    write_skeleton(&file, &full, &header);
    write_groups(&file, &full, &header, &files);
    header.body_parts = write_body_parts(&file, &full);
    if (full.texture_companion) {
        sample_buffer companion = begin_file();
        mrw_mdl_header companion_header = {0};
        write_skins(&companion, &full, &companion_header);
        files.files[1] = end_file(file_name(&full, "T"), &companion, &companion_header);
    } else {
        write_skins(&file, &full, &header);
    }
    files.files[0] = end_file(file_name(&full, ""), &file, &header);
    return files;
}

void sample_files_free(sample_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free((void *)files->files[i].name);
        free((void *)files->files[i].data);
    }
    *files = (sample_files){0};
}

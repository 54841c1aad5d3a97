/* Writes a model's files: animation keys in runs, triangles in strips and fans, then the tables. */
#include "mdl_writer.h"

#include "buffer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

/* The size of one step of a channel: the finest that lets its largest key fit 16 bits. */
static float channel_scale(const sample_model *model, uint32_t bone, uint32_t channel)
{
    float largest = 0;
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        const sample_sequence *sequence = &model->sequences[i];
        size_t poses = at_least_one(sequence->blend_count) * at_least_one(sequence->frame_count);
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
        float scale = channel_scale(model, bone, channel);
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

/* Appends a sequence's animation block and returns its offset. */
static int32_t write_animation(sample_buffer *file, const sample_model *model,
                               const sample_sequence *sequence)
{
    size_t frame_count = at_least_one(sequence->frame_count);
    uint32_t record_count = at_least_one(sequence->blend_count) * model->bone_count;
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

/* A submodel's vertices, or its normals. */
typedef struct point_list {
    sample_buffer bones, vectors, weights;
} point_list;

/* One way to begin a strip or a fan: with this corner of its first triangle. */
typedef struct run_start {
    bool fan;
    size_t first_corner;
} run_start;

/* Returns the point's index, adding it unless it is there from `first` on. */
static int16_t share_point(point_list *points, size_t first, uint8_t bone, mrw_vec3 vector,
                           mrw_mdl_weights weights)
{
    const uint8_t *bones = points->bones.data;
    const mrw_vec3 *vectors = points->vectors.data;
    const mrw_mdl_weights *all_weights = points->weights.data;
    /* Backwards, because neighbouring triangles share the newest points. */
    for (size_t i = points->bones.size; i-- > first;) {
        if (vectors[i].x == vector.x && vectors[i].y == vector.y && vectors[i].z == vector.z &&
            bones[i] == bone && memcmp(&all_weights[i], &weights, sizeof weights) == 0)
            return (int16_t)i;
    }
    sample_require(points->bones.size <= INT16_MAX, "a submodel has too many points");
    sample_append(&points->vectors, &vector, sizeof vector);
    sample_append(&points->weights, &weights, sizeof weights);
    return (int16_t)sample_append(&points->bones, &bone, 1);
}

/* Writes the list and frees it. `weights` gets their offset, or is NULL to leave them out. */
static mrw_mdl_points flush_points(sample_buffer *file, point_list *points, int32_t *weights)
{
    mrw_mdl_points record = {.count = (int32_t)points->bones.size};
    record.bones = sample_append_aligned(file, points->bones.data, points->bones.size);
    record.vectors = sample_append_aligned(file, points->vectors.data, points->vectors.size);
    if (weights)
        *weights = sample_append_aligned(file, points->weights.data, points->weights.size);
    free(points->weights.data);
    free(points->bones.data);
    free(points->vectors.data);
    return record;
}

/* The corner that completes the edge from `a` to `b`, or NULL if the triangle lacks that edge. */
static const mrw_mdl_corner *third_corner(const mrw_mdl_corner *triangle, const mrw_mdl_corner *a,
                                          const mrw_mdl_corner *b)
{
    for (size_t i = 0; i < 3; i++) {
        if (memcmp(&triangle[i], a, sizeof *a) == 0 &&
            memcmp(&triangle[(i + 1) % 3], b, sizeof *b) == 0)
            return &triangle[(i + 2) % 3];
    }
    return NULL;
}

/* Fills `run` with as many of the triangles as join up in order, and returns how many did. */
static size_t follow_run(const mrw_mdl_corner *triangles, size_t count, run_start start,
                         mrw_mdl_corner *run)
{
    for (size_t i = 0; i < 3; i++)
        run[i] = triangles[(start.first_corner + i) % 3];
    size_t joined = 1;
    for (; joined < count && joined + 2 < INT16_MAX; joined++) {
        size_t odd = joined % 2;
        const mrw_mdl_corner *a = start.fan ? &run[0] : &run[joined + odd];
        const mrw_mdl_corner *b = start.fan ? &run[joined + 1] : &run[joined + 1 - odd];
        const mrw_mdl_corner *next = third_corner(&triangles[joined * 3], a, b);
        if (!next)
            break;
        run[joined + 2] = *next;
    }
    return joined;
}

static int32_t write_commands(sample_buffer *file, const mrw_mdl_corner *triangles, size_t count)
{
    int32_t commands = sample_append_aligned(file, NULL, 0);
    mrw_mdl_corner *run = sample_allocate(count + 2, sizeof *run);
    while (count > 0) {
        run_start best = {0};
        size_t longest = 0;
        for (size_t way = 0; way < 6; way++) {
            run_start start = {.fan = way >= 3, .first_corner = way % 3};
            size_t joined = follow_run(triangles, count, start, run);
            if (joined > longest) {
                longest = joined;
                best = start;
            }
        }
        size_t corners = follow_run(triangles, count, best, run) + 2;
        int16_t command = (int16_t)(best.fan ? -(int)corners : (int)corners);
        sample_append(file, &command, sizeof command);
        sample_append(file, run, corners * sizeof *run);
        triangles += longest * 3;
        count -= longest;
    }
    sample_append(file, NULL, sizeof(int16_t));
    free(run);
    return commands;
}

static mrw_mdl_mesh write_mesh(sample_buffer *file, const sample_mesh *mesh, point_list *vertices,
                               point_list *normals)
{
    size_t first_normal = normals->bones.size;
    size_t corner_count = (size_t)mesh->triangle_count * 3;
    mrw_mdl_corner *corners = sample_allocate(corner_count, sizeof *corners);
    for (size_t i = 0; i < corner_count; i++) {
        const sample_corner *corner = &mesh->corners[i];
        uint8_t normal_bone = corner->has_normal_bone ? corner->normal_bone : corner->bone;
        corners[i] = (mrw_mdl_corner){
            .vertex = share_point(vertices, 0, corner->bone, corner->position, corner->weights),
            .normal =
                share_point(normals, first_normal, normal_bone, corner->normal, corner->weights),
            .s = corner->s,
            .t = corner->t,
        };
    }
    mrw_mdl_mesh record = {
        .triangle_count = (int32_t)mesh->triangle_count,
        .commands = write_commands(file, corners, mesh->triangle_count),
        .skin_reference = mesh->skin_reference,
        .normal_count = (int32_t)(normals->bones.size - first_normal),
    };
    free(corners);
    return record;
}

/* Appends a submodel's meshes, vertices and normals, and returns its record, without the name. */
static mrw_mdl_submodel write_geometry(sample_buffer *file, const sample_submodel *submodel,
                                       bool weighted)
{
    point_list vertices = {0}, normals = {0};
    mrw_mdl_submodel record = {.meshes.count = (int32_t)submodel->mesh_count};
    record.meshes.offset =
        sample_append_aligned(file, NULL, submodel->mesh_count * sizeof(mrw_mdl_mesh));
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        mrw_mdl_mesh mesh = write_mesh(file, &submodel->meshes[i], &vertices, &normals);
        sample_store(file, record.meshes.offset, i, &mesh, sizeof mesh);
    }
    record.vertices = flush_points(file, &vertices, weighted ? &record.weights[0] : NULL);
    record.normals = flush_points(file, &normals, weighted ? &record.weights[1] : NULL);
    return record;
}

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
        record.scales[channel] = channel_scale(model, index, channel);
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
    for (uint32_t i = 0; model->pose_to_bone && i < model->bone_count; i++) {
        mrw_mdl_bone_info record = {.pose_to_bone = model->pose_to_bone[i]};
        sample_append(file, &record, sizeof record);
    }
    header->controllers =
        add_table(file, model->controllers, model->controller_count, sizeof(mrw_mdl_controller));
    header->hitboxes =
        add_table(file, model->hitboxes, model->hitbox_count, sizeof(mrw_mdl_hitbox));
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
            .frame_count = (int32_t)at_least_one(sequence->frame_count),
            .motion = sequence->motion,
            .motion_bone = sequence->motion_bone,
            .linear_movement = sequence->linear_movement,
            .box = {model->box[0], model->box[1]},
            .blend_count = (int32_t)at_least_one(sequence->blend_count),
            .animation = write_animation(group_file, model, sequence),
            .blend_types = {sequence->blend_count > 1 ? MRW_MDL_ROTATE_X : 0},
            .blend_starts = {sequence->blend_start},
            .blend_ends = {sequence->blend_end},
            .group = (int32_t)group,
        };
        record.events =
            add_table(file, sequence->events, sequence->event_count, sizeof(mrw_mdl_event));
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
    mrw_mdl_group_header header = {.version = MRW_MDL_VERSION};
    set_name(header.magic, sizeof header.magic, MRW_MDL_GROUP_MAGIC);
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
            mrw_mdl_submodel submodel =
                write_geometry(file, &part->submodels[j], model->pose_to_bone != NULL);
            set_name(submodel.name, sizeof submodel.name, part->submodels[j].name);
            sample_store(file, choices.offset, j, &submodel, sizeof submodel);
        }
        mrw_mdl_body_part record = {
            .submodel_count = choices.count, .base = (int32_t)base, .submodels = choices.offset};
        set_name(record.name, sizeof record.name, part->name);
        sample_store(file, table.offset, i, &record, sizeof record);
        base *= at_least_one(part->submodel_count);
    }
    return table;
}

static mrw_mdl_texture write_texture(sample_buffer *file, const sample_texture *texture)
{
    uint32_t width = at_least_one(texture->width);
    uint32_t height = at_least_one(texture->height);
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
    uint32_t skins = at_least_one(model->skin_count);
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
    if (model.pose_to_bone)
        model.flags |= MRW_MDL_HAS_BONE_INFO | MRW_MDL_HAS_BONE_WEIGHTS;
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

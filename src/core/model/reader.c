#include "core/model/reader.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/directory.h"

#include <marrow/mdl_format.h>
#include <marrow/model.h>

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One read of a model, on the stack. Errors say where and why; the step that knows which file is
 * being read adds the name. */
typedef struct model_reader {
    mrw_model *model;
    mrw_mdl_header header;
    mrw_source *source;
    const mrw_profile *profile;
    mrw_error *error;        /* never NULL */
    uint64_t claimed_meshes; /* over all submodels, not yet checked */
    uint64_t file_bytes;     /* of the model, and of its companions so far */
} model_reader;

#define CORRUPT(reader, ...) MRW_FAIL((reader)->error, MRW_ERROR_CORRUPT, __VA_ARGS__)

/* Copies entry `index` of a checked table, which may be misaligned. */
#define READ_RECORD(record, table, index)                                                          \
    memcpy(&(record), (table) + (size_t)(index) * sizeof(record), sizeof(record))

static void note_oddity(model_reader *reader, mrw_oddity oddity, bool found)
{
    reader->model->info.oddities |= (uint32_t)found << oddity;
}

static void *allocate(model_reader *reader, size_t count, size_t size)
{
    return mrw_arena_allocate(&reader->model->arena, count, size, reader->error);
}

static_assert(sizeof(mrw_mdl_header) == 244 && sizeof(mrw_mdl_group_header) == 76 &&
                  sizeof(mrw_mdl_bone) == 112 && sizeof(mrw_mdl_controller) == 24 &&
                  sizeof(mrw_mdl_group) == 104 && sizeof(mrw_mdl_sequence) == 176 &&
                  sizeof(mrw_mdl_attachment) == 88 && sizeof(mrw_mdl_body_part) == 76 &&
                  sizeof(mrw_mdl_submodel) == 112 && sizeof(mrw_mdl_mesh) == 20 &&
                  sizeof(mrw_mdl_texture) == 80,
              "records must have the size that they have in the file");

static uint32_t stated_length(const mrw_memory_file *file)
{
    mrw_mdl_group_header start;
    assert(file->size >= sizeof start);
    memcpy(&start, file->data, sizeof start);
    return (uint32_t)start.length;
}

/* The start of a table, or NULL if it has more than `limit` entries or leaves the file. */
static const uint8_t *find_table(model_reader *reader, const mrw_memory_file *file,
                                 mrw_mdl_table table, size_t entry_size, int32_t limit,
                                 const char *entries)
{
    const uint8_t *start = file->data;
    if (table.count == 0)
        return start;
    if (table.count < 0)
        mrw_set_error(reader->error, MRW_ERROR_CORRUPT, "the count of %s is negative (%d)", entries,
                      table.count);
    else if (table.count > limit)
        mrw_set_error(reader->error, MRW_ERROR_LIMIT, "it claims %d %s, and the limit is %d",
                      table.count, entries, limit);
    else if (table.offset < 0 ||
             (uint64_t)table.offset + (uint64_t)table.count * entry_size > file->size)
        mrw_set_error(reader->error, MRW_ERROR_CORRUPT,
                      "the %s, %d at offset %d, lie outside the file's %u bytes%s", entries,
                      table.count, table.offset, (unsigned)file->size,
                      stated_length(file) > file->size ? "; it is truncated" : "");
    else
        return start + table.offset;
    return NULL;
}

/* Adds to a running total, and fails once that passes `limit`. */
static bool add_to_total(model_reader *reader, uint32_t *total, uint32_t count, uint32_t limit,
                         const char *things)
{
    assert(*total <= limit);
    if (count > limit - *total)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT, "the model passes the limit of %u %s",
                        limit, things);
    *total += count;
    return true;
}

/* Records may point at the same bytes, and so make a small file cost a great deal. `bytes` is the
 * least that the things read so far would take in a file that shared nothing. */
static bool check_sharing(model_reader *reader, uint64_t bytes, const char *things)
{
    return bytes <= MRW_LIMIT_SHARING * reader->file_bytes + MRW_LIMIT_SHARED_BYTES ||
           MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                    "its %s share their bytes, past the limit of %d times the model's size", things,
                    MRW_LIMIT_SHARING);
}

/* A terminated copy of a name field, or NULL. */
static const char *copy_name(model_reader *reader, const char *field, size_t size)
{
    const char *name = mrw_arena_copy_text(&reader->model->arena, field, size, reader->error);
    note_oddity(reader, MRW_ODDITY_UNTERMINATED_NAME, !memchr(field, 0, size));
    for (const char *letter = name; letter && *letter; letter++)
        note_oddity(reader, MRW_ODDITY_NON_ASCII_NAME, (unsigned char)*letter > 0x7F);
    return name;
}

/* Keeps an error for the life of the model. NULL if there is no memory for it. */
static const mrw_error *keep_error(model_reader *reader)
{
    if (reader->error->code == MRW_ERROR_OUT_OF_MEMORY)
        return NULL;
    mrw_error *kept = allocate(reader, 1, sizeof *kept);
    mrw_copy_error(kept, reader->error);
    if (kept)
        mrw_locate_error(kept, "%s", reader->model->info.path);
    return kept;
}

/* Tells what a file is. People open companions and other games' models by mistake, and deserve to
 * hear which it was. */

#define UNSUPPORTED(reader, ...) MRW_FAIL((reader)->error, MRW_ERROR_UNSUPPORTED, __VA_ARGS__)

static bool starts_with(const mrw_memory_file *file, const char *magic)
{
    return file->size >= strlen(magic) && memcmp(file->data, magic, strlen(magic)) == 0;
}

/* The companion of "man.mdl" is "man", then a suffix made of `letters`, then ".mdl". */
static bool refuse_companion(model_reader *reader, const char *path, const char *kind,
                             size_t suffix_length, const char *letters)
{
    const char *name = mrw_file_name(path);
    size_t stem = mrw_stem_length(name);
    if (stem <= suffix_length || strspn(name + stem - suffix_length, letters) < suffix_length)
        return UNSUPPORTED(reader, "it is a %s, not a model; open the model that it belongs to",
                           kind);
    return UNSUPPORTED(reader, "it is a %s, not a model; open %.*s%s instead", kind,
                       (int)(stem - suffix_length), name, name + stem);
}

static bool refuse_foreign(model_reader *reader, const mrw_memory_file *file, const char *magic)
{
    static const struct {
        const char *magic, *kind;
    } known[] = {
        {"IDPO", "a Quake model"},
        {"IDP2", "a Quake II model"},
        {"IDP3", "a Quake III model"},
        {"RAPO", "a Hexen II model"},
        {"IDSP", "a sprite"},
        {"IDAG", "a Source engine animation file"},
        {"IDSV", "a Source engine vertex file"},
        {"PK\3\4", "a zip archive"},
        {"PACK", "a pak archive"},
        {"version https://git-lfs", "a Git LFS pointer"},
        {MRW_MDL_MAGIC, "a model"},
    };
    bool wants_model = strcmp(magic, MRW_MDL_MAGIC) == 0;
    const char *wanted = wants_model ? "GoldSrc studio model" : "sequence group";
    if (starts_with(file, MRW_MDL_GROUP_MAGIC))
        return refuse_companion(reader, file->name, "sequence group", 2, "0123456789");
    for (size_t i = 0; i < MRW_COUNT_OF(known); i++) {
        if (starts_with(file, known[i].magic))
            return UNSUPPORTED(reader, "it is %s, not a %s", known[i].kind, wanted);
    }
    return UNSUPPORTED(reader, "it is not a %s: it does not start with %s", wanted, magic);
}

static bool check_version(model_reader *reader, int32_t version)
{
    if (version == MRW_MDL_VERSION)
        return true;
    const char *kind = version >= 25 && version <= 60   ? "a Source engine model"
                       : version == 20 || version == 21 ? "a Counter-Strike Online model"
                       : version > 0 && version < 10    ? "an alpha or pre-release Half-Life model"
                                                        : "a studio model of an unknown engine";
    return UNSUPPORTED(reader, "it is %s (version %d), not a GoldSrc one (version 10)", kind,
                       version);
}

/* Checks magic and version, and says what a foreign file is. `header` may be NULL. */
static bool read_header(model_reader *reader, const mrw_memory_file *file, const char *magic,
                        mrw_mdl_header *header)
{
    if (file->size == 0)
        return CORRUPT(reader, "the file is empty");
    if (memcmp(file->data, magic, MRW_MIN(file->size, 4)) != 0)
        return refuse_foreign(reader, file, magic);

    /* A model's header starts like a group's. */
    mrw_mdl_group_header start = {0};
    memcpy(&start, file->data, MRW_MIN(file->size, sizeof start));
    if (file->size >= offsetof(mrw_mdl_group_header, name) && !check_version(reader, start.version))
        return false;
    size_t header_size = header ? sizeof *header : sizeof start;
    if (file->size < header_size)
        return CORRUPT(reader, "it is truncated: %u bytes, where the header alone takes %u",
                       (unsigned)file->size, (unsigned)header_size);
    note_oddity(reader, MRW_ODDITY_WRONG_LENGTH,
                (uint32_t)start.length != file->size && !reader->source->resident);
    if (!header)
        return true;

    memcpy(header, file->data, sizeof *header);
    bool only_textures =
        header->bones.count == 0 && header->body_parts.count == 0 && header->textures.count > 0;
    if (only_textures && file == &reader->model->file)
        return refuse_companion(reader, file->name, "texture companion", 1, "Tt");
    return true;
}

static bool read_own_header(model_reader *reader)
{
    mrw_model *model = reader->model;
    const mrw_mdl_header *header = &reader->header;
    if (!read_header(reader, &model->file, MRW_MDL_MAGIC, &reader->header))
        return false;
    if (header->flags & MRW_MDL_HAS_BONE_WEIGHTS)
        return MRW_FAIL(reader->error, MRW_ERROR_UNSUPPORTED,
                        "it has bone weights, an Xash3D extension that Marrow does not draw");

    note_oddity(reader, MRW_ODDITY_EMPTY_HEADER_BOXES,
                mrw_vec3_is_zero(header->hull[0]) && mrw_vec3_is_zero(header->hull[1]) &&
                    mrw_vec3_is_zero(header->clip_box[0]) && mrw_vec3_is_zero(header->clip_box[1]));
    model->info.path = model->file.name;
    model->info.flags = header->flags;
    model->info.name = copy_name(reader, header->name, sizeof header->name);
    reader->file_bytes = model->file.size;
    size_t most_companions = 1 + MRW_MIN((uint32_t)header->groups.count, MRW_LIMIT_GROUPS);
    model->companions = allocate(reader, most_companions, sizeof *model->companions);
    return model->info.name && model->companions;
}

/* Finds the files that hold a model's textures and extra sequences. */

/* "man.mdl" and "T" give "manT.mdl". */
static void add_suffix(char path[MRW_MAX_PATH], const char *model_path, const char *suffix)
{
    snprintf(path, MRW_MAX_PATH, "%.*s%s.mdl", (int)mrw_stem_length(model_path), model_path,
             suffix);
}

/* Every group may name the same file, which is then read once. */
static bool find_open_group(const mrw_model *model, const char *path, mrw_memory_file *file)
{
    for (uint32_t i = 0; i < model->companion_count; i++) {
        *file = model->companions[i];
        if (mrw_equal_ignoring_case(mrw_file_name(file->name), mrw_file_name(path)) &&
            memcmp(file->data, MRW_MDL_GROUP_MAGIC, 4) == 0)
            return true;
    }
    return false;
}

/* Takes the first of `paths` that exists. If none does, the error names the first. */
static bool open_companion(model_reader *reader, const char *kind, const char *const *paths,
                           size_t path_count, mrw_memory_file *file, mrw_mdl_header *header)
{
    mrw_model *model = reader->model;
    reader->source->companion_of = model->info.path;
    for (size_t i = 0; i < path_count; i++) {
        if (!header && find_open_group(model, paths[i], file))
            return true;
        bool opened = mrw_source_read(reader->source, paths[i], &model->arena, file, reader->error);
        if (!opened && reader->error->code == MRW_ERROR_NOT_FOUND)
            continue;
        if (!opened ||
            !read_header(reader, file, header ? MRW_MDL_MAGIC : MRW_MDL_GROUP_MAGIC, header))
            return MRW_FAIL_IN(reader->error, "its %s %s", kind, paths[i]);
        reader->file_bytes += file->size;
        model->companions[model->companion_count++] = *file;
        return true;
    }
    return MRW_FAIL(reader->error, MRW_ERROR_NO_COMPANION, "its %s %s is missing", kind, paths[0]);
}

/* The companions. Their errors name the companion. */
static bool open_texture_file(model_reader *reader, mrw_memory_file *file, mrw_mdl_header *header)
{
    char path[MRW_MAX_PATH];
    add_suffix(path, reader->model->info.path, "T");
    const mrw_source *source = reader->source;
    const char *name = source->resident && source->memory_count > 1 ? source->memory[1].name : path;
    return open_companion(reader, "texture companion", &name, 1, file, header);
}

/* Xash3D names the file after the model, which survives a move. GoldSrc uses the stored name, which
 * survives a rename. */
static bool open_group_file(model_reader *reader, uint32_t group, const mrw_mdl_group *record,
                            mrw_memory_file *file)
{
    const char *model_path = reader->model->info.path;
    char number[16], after_model[MRW_MAX_PATH];
    snprintf(number, sizeof number, "%02u", group);
    add_suffix(after_model, model_path, number);

    char stored[sizeof record->file + 1] = {0};
    memcpy(stored, record->file, sizeof record->file);
    for (char *slash = strchr(stored, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    char beside_model[MRW_MAX_PATH];
    snprintf(beside_model, sizeof beside_model, "%.*s%s",
             (int)(mrw_file_name(model_path) - model_path), model_path, mrw_file_name(stored));

    /* A stranger's file does not get to name anything outside the game. */
    bool trusted = !mrw_path_leaves_root(stored) &&
                   mrw_equal_ignoring_case(stored + mrw_stem_length(stored), ".mdl");
    const char *paths[] = {after_model, beside_model, stored};
    return open_companion(reader, "sequence group", paths, trusted ? 3 : 1, file, NULL);
}

/* Bones, their controllers and attachments. */

static bool read_controllers(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_controller record;
    const uint8_t *table = find_table(reader, &model->file, reader->header.controllers,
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
    bone->info.name = copy_name(reader, record->name, sizeof record->name);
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
    const uint8_t *table = find_table(reader, &model->file, reader->header.bones, sizeof record,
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
    const uint8_t *table = find_table(reader, &model->file, reader->header.attachments,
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
        const char *name = copy_name(reader, record.name, sizeof record.name);
        if (!name)
            return false;
        model->attachments[i] = (mrw_attachment_info){name, (uint32_t)record.bone, record.point};
    }
    return model->attachments != NULL;
}

static bool read_skeleton(model_reader *reader)
{
    /* Hitboxes are not used here, but a table that leaves the file is a sure sign of damage. */
    const size_t hitbox_size = 32;
    return read_controllers(reader) && read_bones(reader) && read_attachments(reader) &&
           find_table(reader, &reader->model->file, reader->header.hitboxes, hitbox_size, INT32_MAX,
                      "hitboxes");
}

/* Sequences and their animation. Every run is walked once here, so that posing needs no checks. */

static bool check_sequence(model_reader *reader, const mrw_mdl_sequence *record)
{
    const mrw_model *model = reader->model;
    const size_t event_size = 76;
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
    return find_table(reader, &model->file, record->events, event_size, INT32_MAX, "events");
}

static bool read_sequence(model_reader *reader, const mrw_mdl_sequence *record,
                          mrw_sequence *sequence)
{
    if (!check_sequence(reader, record))
        return false;
    uint32_t blends = (uint32_t)record->blend_count;
    *sequence = (mrw_sequence){
        .info = {.name = copy_name(reader, record->label, sizeof record->label),
                 .fps = isfinite(record->fps) ? record->fps : 0,
                 .frame_count = record->frame_count > 1 ? (uint32_t)record->frame_count : 1,
                 .blend_count = blends,
                 .group = (uint32_t)record->group,
                 .linear_movement = record->linear_movement,
                 .blend_start = record->blend_starts[0],
                 .blend_end = record->blend_ends[0],
                 .loops = (record->flags & MRW_MDL_LOOPING) != 0},
        .channels_offset = record->animation,
        .pinned_axes = record->motion & MRW_MDL_MOVE_X * 7,
        .motion_bone = (uint32_t)record->motion_bone,
    };
    note_oddity(reader, MRW_ODDITY_ONE_FRAME_SEQUENCE, sequence->info.frame_count == 1);
    note_oddity(reader, MRW_ODDITY_STOPPED_SEQUENCE, sequence->info.fps <= 0);
    note_oddity(reader, MRW_ODDITY_UNUSUAL_BLEND_COUNT, blends > 2 && blends != 4 && blends != 9);
    return sequence->info.name != NULL;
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
            if (!add_to_total(reader, step_total, steps, MRW_LIMIT_ANIMATION_STEPS,
                              "animation runs"))
                return false;
        }
    }
    if (!check_sharing(reader, *step_total, "sequences"))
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
    const uint8_t *table = find_table(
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
    if (open_group_file(reader, group, record, &file)) {
        if (bind_group(reader, group, &file, step_total))
            return true;
        mrw_locate_error(reader->error, "its sequence group %s", file.name);
    }
    const mrw_error *kept = reader->error->code == MRW_ERROR_LIMIT ? NULL : keep_error(reader);
    for (uint32_t i = 0; i < reader->model->info.sequence_count; i++) {
        mrw_sequence *sequence = &reader->model->sequences[i];
        if (sequence->info.group == group)
            sequence->info.error = kept;
    }
    note_oddity(reader, MRW_ODDITY_UNAVAILABLE_GROUP, true);
    return kept != NULL;
}

static bool read_sequences(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_sequence record;
    mrw_mdl_group group_record;
    const uint8_t *table = find_table(reader, &model->file, reader->header.sequences, sizeof record,
                                      MRW_LIMIT_SEQUENCES, "sequences");
    const uint8_t *groups = find_table(reader, &model->file, reader->header.groups,
                                       sizeof group_record, MRW_LIMIT_GROUPS, "sequence groups");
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

/* Textures and the skin table, from the model or its texture companion. */

#define PALETTE_SIZE 768
#define KNOWN_FLAGS (0x7Fu | MRW_TEXTURE_HALF_FLOAT_UV)

static void note_texture_oddities(model_reader *reader, const mrw_texture *texture)
{
    uint32_t width = texture->info.width, height = texture->info.height;
    note_oddity(reader, MRW_ODDITY_NON_POWER_OF_TWO,
                (width & (width - 1)) || (height & (height - 1)));
    note_oddity(reader, MRW_ODDITY_CHROME_SIZE,
                (texture->info.flags & MRW_TEXTURE_CHROME) && (width != 64 || height != 64));
    note_oddity(reader, MRW_ODDITY_UNKNOWN_TEXTURE_FLAGS, texture->info.flags & ~KNOWN_FLAGS);
    note_oddity(reader, MRW_ODDITY_IRREGULAR_REMAP_NAME, texture->remap.irregular);
}

/* The consoles kept version 10 and changed the pixels, which start with a header of their own. */
static bool check_platform(model_reader *reader, const mrw_memory_file *file,
                           const mrw_mdl_texture *record)
{
    enum {
        HEADER_SIZE = 32,
        NAME_SIZE = 16
    };
    if (record->pixels < 0 || (uint64_t)record->pixels + HEADER_SIZE > file->size)
        return true;
    const char *pixels = (const char *)file->data + record->pixels;
    char name[sizeof record->name + 1] = {0}, stem[NAME_SIZE] = {0};
    memcpy(name, record->name, sizeof record->name);
    memcpy(stem, name, MRW_MIN(mrw_stem_length(name), sizeof stem - 1));
    bool starts_with_name = strlen(stem) >= 3 && (memcmp(pixels, stem, sizeof stem) == 0 ||
                                                  strncmp(pixels, name, NAME_SIZE - 1) == 0);
    const char *console = NULL;
    if (memcmp(pixels + (memcmp(pixels, "GBIX", 4) == 0 ? 16 : 0), "PVRT", 4) == 0)
        console = "Dreamcast";
    else if (starts_with_name ||
             mrw_equal_ignoring_case(file->name + mrw_stem_length(file->name), ".dol"))
        console = "PlayStation 2";
    return !console || MRW_FAIL(reader->error, MRW_ERROR_UNSUPPORTED,
                                "it is in the %s's format; convert the model for the PC", console);
}

/* What the textures so far cost, against their limits. */
typedef struct texel_totals {
    uint32_t plain;
    uint64_t padded, team_colored;
} texel_totals;

/* On the GPU a thin skin costs about as much as one of 32 rows. A team-coloured one is there once
 * for each pair of hues, so those get none of the allowance for small files. */
static bool count_texels(model_reader *reader, const mrw_texture_info *info, texel_totals *totals)
{
    uint32_t texels = info->width * info->height;
    totals->padded += (uint64_t)MRW_MAX(info->width, 32) * MRW_MAX(info->height, 32);
    totals->team_colored += info->team_colored ? texels : 0;
    return add_to_total(reader, &totals->plain, texels, MRW_LIMIT_TEXELS, "texels") &&
           check_sharing(reader, totals->team_colored + MRW_LIMIT_SHARED_BYTES,
                         "team-coloured skins") &&
           check_sharing(reader, totals->padded, "skins");
}

static bool read_texture(model_reader *reader, const mrw_memory_file *file,
                         const mrw_mdl_texture *record, texel_totals *totals, mrw_texture *texture)
{
    const bool resident = reader->source->resident;
    if (!resident && !check_platform(reader, file, record))
        return false;
    if (record->width < 1 || record->height < 1)
        return CORRUPT(reader, "its size is %dx%d", record->width, record->height);
    if (record->width > MRW_LIMIT_TEXTURE_SIDE || record->height > MRW_LIMIT_TEXTURE_SIDE)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                        "its size is %dx%d, and the limit is %d a side", record->width,
                        record->height, MRW_LIMIT_TEXTURE_SIDE);
    int32_t texels = record->width * record->height;
    mrw_mdl_table bytes = {texels + PALETTE_SIZE, record->pixels};
    if (!resident) {
        texture->indices = find_table(reader, file, bytes, 1, INT32_MAX, "pixel and palette bytes");
        if (!texture->indices)
            return false;
    }

    const char *name = copy_name(reader, record->name, sizeof record->name);
    if (!name)
        return false;
    texture->remap = mrw_remap_from_name(name, reader->profile);
    texture->info = (mrw_texture_info){name, record->flags, (uint32_t)record->width,
                                       (uint32_t)record->height, texture->remap.applies};
    texture->keys = (mrw_name_keys){mrw_name_key(name), mrw_spelled_key(name)};
    note_texture_oddities(reader, texture);
    return resident || count_texels(reader, &texture->info, totals);
}

static void settle_verbatim_keys(mrw_model *model)
{
    const mrw_texture *end = model->textures + model->info.texture_count;
    for (mrw_texture *texture = model->textures; texture < end; texture++) {
        mrw_name_keys *keys = &texture->keys;
        for (const mrw_texture *other = model->textures; keys->verbatim != keys->own && other < end;
             other++) {
            if (other->keys.own == keys->verbatim)
                keys->verbatim = keys->own;
        }
    }
}

static bool read_skin_table(model_reader *reader, const mrw_memory_file *file,
                            const mrw_mdl_header *header)
{
    mrw_model_info *info = &reader->model->info;
    if (header->skin_references < 0 || header->skin_references > MRW_LIMIT_TEXTURES)
        return CORRUPT(reader, "it claims %d skin references", header->skin_references);
    uint32_t references = (uint32_t)header->skin_references;
    const uint8_t *table =
        find_table(reader, file, header->skin_families, references * sizeof(int16_t),
                   MRW_LIMIT_SKIN_FAMILIES, "skin families");
    if (!table)
        return false;
    info->skin_count = (uint32_t)header->skin_families.count;
    info->skin_reference_count = info->skin_count ? references : 0;

    uint32_t count = info->skin_count * references;
    uint16_t *entries = allocate(reader, count, sizeof *entries);
    for (uint32_t i = 0; entries && i < count; i++) {
        READ_RECORD(entries[i], table, i);
        if (entries[i] >= info->texture_count)
            return CORRUPT(reader, "the skin table names texture %u, and there are %u", entries[i],
                           info->texture_count);
    }
    reader->model->skin_table = entries;
    return entries != NULL;
}

static bool read_textures_of(model_reader *reader, const mrw_memory_file *file,
                             const mrw_mdl_header *header)
{
    mrw_model *model = reader->model;
    mrw_mdl_texture record;
    const uint8_t *table =
        find_table(reader, file, header->textures, sizeof record, MRW_LIMIT_TEXTURES, "textures");
    if (!table)
        return false;
    uint32_t count = model->info.texture_count = (uint32_t)header->textures.count;
    model->textures = allocate(reader, count, sizeof *model->textures);
    texel_totals totals = {0};
    for (uint32_t i = 0; model->textures && i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_texture(reader, file, &record, &totals, &model->textures[i]))
            return MRW_FAIL_IN(reader->error, "texture %u", i);
    }
    if (!model->textures)
        return false;
    settle_verbatim_keys(model);
    return read_skin_table(reader, file, header);
}

/* One grey texel, for every skin reference that a mesh may have. */
static bool make_placeholder(model_reader *reader)
{
    static const uint8_t pixels[1 + PALETTE_SIZE] = {0, 176, 176, 176};
    mrw_model *model = reader->model;
    model->missing_textures = keep_error(reader);
    model->textures = allocate(reader, 1, sizeof *model->textures);
    model->skin_table = allocate(reader, MRW_LIMIT_TEXTURES, sizeof *model->skin_table);
    if (!model->missing_textures || !model->textures || !model->skin_table)
        return false;
    *model->textures = (mrw_texture){.info = {"", 0, 1, 1, false}, .indices = pixels};
    model->info.texture_count = model->info.skin_count = 1;
    model->info.skin_reference_count = MRW_LIMIT_TEXTURES;
    note_oddity(reader, MRW_ODDITY_NO_TEXTURE_COMPANION, true);
    return true;
}

static bool read_textures(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_header header = reader->header;
    /* GoldSrc goes by the offset and Xash3D by the count. */
    if (header.textures.count != 0 && header.textures.offset != 0)
        return read_textures_of(reader, &model->file, &header);
    /* An invisible placeholder needs no textures, and ships with none. */
    if (reader->claimed_meshes == 0)
        return read_textures_of(reader, &model->file, &(mrw_mdl_header){0});

    mrw_memory_file file;
    if (!open_texture_file(reader, &file, &header))
        return reader->error->code == MRW_ERROR_NO_COMPANION &&
               reader->source->companion_may_lack && make_placeholder(reader);
    return read_textures_of(reader, &file, &header) ||
           MRW_FAIL_IN(reader->error, "its texture companion %s", file.name);
}

/* Body parts and the names of their submodels. Their geometry is read last. */

static bool read_submodel(model_reader *reader, const uint8_t *bytes, mrw_submodel *submodel)
{
    mrw_mdl_submodel record;
    READ_RECORD(record, bytes, 0);
    submodel->record = bytes;
    reader->claimed_meshes += (uint32_t)record.meshes.count;
    submodel->info.name = copy_name(reader, record.name, sizeof record.name);
    note_oddity(reader, MRW_ODDITY_EMPTY_SUBMODEL, record.meshes.count == 0);
    return submodel->info.name != NULL;
}

static bool read_body_part(model_reader *reader, const mrw_mdl_body_part *record,
                           uint32_t *submodel_total, mrw_body_part *part)
{
    mrw_mdl_table submodels = {record->submodel_count, record->submodels};
    const uint8_t *table = find_table(reader, &reader->model->file, submodels,
                                      sizeof(mrw_mdl_submodel), MRW_LIMIT_SUBMODELS, "submodels");
    uint32_t count = (uint32_t)submodels.count;
    if (!table || !add_to_total(reader, submodel_total, count, MRW_LIMIT_SUBMODELS, "submodels"))
        return false;

    /* With dozens of parts the compiler's product of counts overflows. */
    part->info.base = record->base > 0 ? (uint32_t)record->base : 0;
    part->info.submodel_count = count;
    part->info.name = copy_name(reader, record->name, sizeof record->name);
    part->submodels = allocate(reader, count, sizeof *part->submodels);
    bool intact = part->info.name && part->submodels;
    for (uint32_t i = 0; intact && i < count; i++)
        intact = read_submodel(reader, table + i * sizeof(mrw_mdl_submodel), &part->submodels[i]);
    return intact;
}

static bool read_body_parts(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_body_part record;
    const uint8_t *table = find_table(reader, &model->file, reader->header.body_parts,
                                      sizeof record, MRW_LIMIT_BODY_PARTS, "body parts");
    uint32_t count = model->info.body_part_count = (uint32_t)reader->header.body_parts.count;
    if (!table)
        return false;
    model->body_parts = allocate(reader, count, sizeof *model->body_parts);
    uint32_t submodel_total = 0;
    for (uint32_t i = 0; model->body_parts && i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_body_part(reader, &record, &submodel_total, &model->body_parts[i]))
            return MRW_FAIL_IN(reader->error, "body part %u", i);
    }
    return model->body_parts != NULL;
}

/* Vertices, normals and triangle commands. They are only checked and counted here; the mesh builder
 * turns them into GPU geometry when the model is first drawn. */

/* The submodel that is being read, and the totals so far. */
typedef struct mesh_reader {
    model_reader *reader;
    mrw_submodel *submodel;
    uint32_t point_total, mesh_total, triangle_total;
    bool saw_additive; /* in this submodel */
} mesh_reader;

/* What the walk through one mesh's commands finds. */
typedef struct mesh_survey {
    const mrw_texture_info *texture;
    uint32_t triangle_count;
    bool bone_is_used[MRW_MAX_BONES];
} mesh_survey;

static bool read_points(mesh_reader *state, mrw_mdl_points record, const char *kind,
                        mrw_points *points)
{
    model_reader *reader = state->reader;
    const mrw_model *model = reader->model;
    const uint8_t *bones =
        find_table(reader, &model->file, (mrw_mdl_table){record.count, record.bones}, 1,
                   MRW_LIMIT_SUBMODEL_POINTS, kind);
    const uint8_t *vectors =
        find_table(reader, &model->file, (mrw_mdl_table){record.count, record.vectors},
                   sizeof(mrw_vec3), MRW_LIMIT_SUBMODEL_POINTS, kind);
    uint32_t count = (uint32_t)record.count;
    if (!bones || !vectors ||
        !add_to_total(reader, &state->point_total, count, MRW_LIMIT_POINTS,
                      "vertices and normals") ||
        !check_sharing(reader, (uint64_t)state->point_total * sizeof(mrw_vec3), "submodels"))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (bones[i] >= model->info.bone_count)
            return CORRUPT(reader, "one of its %s is on bone %u, and there are %u", kind, bones[i],
                           model->info.bone_count);
    }
    *points = (mrw_points){bones, vectors, count};
    return true;
}

static bool measure_vertices(model_reader *reader, const mrw_points *vertices)
{
    for (uint32_t i = 0; i < vertices->count; i++) {
        mrw_vec3 vertex = mrw_point_at(vertices, i);
        if (!mrw_vec3_is_finite(vertex))
            return CORRUPT(reader, "vertex %u is not a finite number", i);
        mrw_bounds_add(&reader->model->bones[vertices->bones[i]].box, vertex);
    }
    return true;
}

static bool survey_corner(mesh_reader *state, mrw_mdl_corner corner, mesh_survey *survey)
{
    model_reader *reader = state->reader;
    const mrw_points *vertices = &state->submodel->vertices, *normals = &state->submodel->normals;
    if ((uint32_t)corner.vertex >= vertices->count || (uint32_t)corner.normal >= normals->count)
        return CORRUPT(reader, "a triangle uses vertex %d of %u and normal %d of %u", corner.vertex,
                       vertices->count, corner.normal, normals->count);

    uint8_t bone = vertices->bones[corner.vertex], normal_bone = normals->bones[corner.normal];
    survey->bone_is_used[bone] = survey->bone_is_used[normal_bone] = true;
    reader->model->has_split_corners |= bone != normal_bone;

    const mrw_texture_info *texture = survey->texture;
    bool uses_texels = !reader->model->missing_textures &&
                       !(texture->flags & (MRW_TEXTURE_CHROME | MRW_TEXTURE_HALF_FLOAT_UV));
    bool outside = (uint32_t)corner.s > texture->width || (uint32_t)corner.t > texture->height;
    note_oddity(reader, MRW_ODDITY_REPEATING_UV, uses_texels && outside);
    note_oddity(reader, MRW_ODDITY_ZERO_NORMAL,
                mrw_vec3_is_zero(mrw_point_at(normals, (uint32_t)corner.normal)));
    return true;
}

static bool survey_commands(mesh_reader *state, int32_t offset, mesh_survey *survey)
{
    model_reader *reader = state->reader;
    const mrw_memory_file *file = &reader->model->file;
    for (;;) {
        int16_t command;
        mrw_mdl_corner corner;
        const uint8_t *run = find_table(reader, file, (mrw_mdl_table){1, offset}, sizeof command, 1,
                                        "triangle commands");
        if (!run)
            return false;
        READ_RECORD(command, run, 0);
        int32_t count = abs(command);
        if (count == 0)
            return true;
        if (count < 3)
            return CORRUPT(reader, "a strip or fan has only %d corners", count);

        offset += (int32_t)sizeof command;
        const uint8_t *corners = find_table(reader, file, (mrw_mdl_table){count, offset},
                                            sizeof corner, INT32_MAX, "triangle corners");
        if (!corners ||
            !add_to_total(reader, &state->triangle_total, (uint32_t)count - 2, MRW_LIMIT_TRIANGLES,
                          "triangles") ||
            !check_sharing(reader, (uint64_t)state->triangle_total * sizeof corner, "meshes"))
            return false;
        for (int32_t i = 0; i < count; i++) {
            READ_RECORD(corner, corners, i);
            if (!survey_corner(state, corner, survey))
                return false;
        }
        survey->triangle_count += (uint32_t)count - 2;
        offset += count * (int32_t)sizeof corner;
    }
}

static uint8_t find_rigid_bone(const mesh_survey *survey)
{
    uint8_t found = MRW_NOT_RIGID;
    for (uint8_t bone = 0; bone < MRW_MAX_BONES; bone++) {
        if (survey->bone_is_used[bone] && found != MRW_NOT_RIGID)
            return MRW_NOT_RIGID;
        if (survey->bone_is_used[bone])
            found = bone;
    }
    return found;
}

static bool read_mesh(mesh_reader *state, const mrw_mdl_mesh *record)
{
    model_reader *reader = state->reader;
    mrw_model *model = reader->model;
    if ((uint32_t)record->skin_reference >= model->info.skin_reference_count)
        return CORRUPT(reader, "it uses skin reference %d, and there are %u",
                       record->skin_reference, model->info.skin_reference_count);
    mesh_survey survey = {.texture =
                              &model->textures[model->skin_table[record->skin_reference]].info};
    if (!survey_commands(state, record->commands, &survey))
        return false;

    bool additive = survey.texture->flags & MRW_TEXTURE_ADDITIVE;
    note_oddity(reader, MRW_ODDITY_ADDITIVE_BEFORE_OPAQUE, state->saw_additive && !additive);
    state->saw_additive |= additive;

    for (uint32_t done = 0; done < survey.triangle_count; done += MRW_MAX_MESH_TRIANGLES) {
        uint32_t index_count = MRW_MIN(survey.triangle_count - done, MRW_MAX_MESH_TRIANGLES) * 3;
        model->meshes[model->mesh_count++] = (mrw_mesh){
            .commands = done ? NULL : (const uint8_t *)model->file.data + record->commands,
            .first_index = model->index_count,
            .index_count = index_count,
            .skin_reference = (uint16_t)record->skin_reference,
            .rigid_bone = find_rigid_bone(&survey),
            .half_float_uv = (survey.texture->flags & MRW_TEXTURE_HALF_FLOAT_UV) != 0,
        };
        model->index_count += index_count;
        state->submodel->mesh_count++;
    }
    state->submodel->info.triangle_count += survey.triangle_count;
    return true;
}

static bool read_submodel_geometry(mesh_reader *state, mrw_submodel *submodel)
{
    model_reader *reader = state->reader;
    mrw_mdl_submodel record;
    mrw_mdl_mesh mesh;
    READ_RECORD(record, submodel->record, 0);
    /* Compilers leave anything in the other fields of a blank submodel. */
    if (record.meshes.count == 0)
        return true;
    const uint8_t *table = find_table(reader, &reader->model->file, record.meshes, sizeof mesh,
                                      MRW_LIMIT_MESHES, "meshes");
    uint32_t count = (uint32_t)record.meshes.count;
    if (!table || !add_to_total(reader, &state->mesh_total, count, MRW_LIMIT_MESHES, "meshes") ||
        !read_points(state, record.vertices, "vertices", &submodel->vertices) ||
        !read_points(state, record.normals, "normals", &submodel->normals) ||
        !measure_vertices(reader, &submodel->vertices))
        return false;

    uint16_t *references = allocate(reader, count, sizeof *references);
    if (!references)
        return false;
    submodel->info.skin_references = references;
    submodel->info.mesh_count = count;
    submodel->info.vertex_count = submodel->vertices.count;
    submodel->meshes = reader->model->meshes + reader->model->mesh_count;
    state->submodel = submodel;
    state->saw_additive = false;
    for (uint32_t i = 0; i < count; i++) {
        READ_RECORD(mesh, table, i);
        if (!read_mesh(state, &mesh))
            return MRW_FAIL_IN(reader->error, "mesh %u", i);
        references[i] = (uint16_t)mesh.skin_reference;
    }
    return true;
}

static bool read_meshes(model_reader *reader)
{
    mrw_model *model = reader->model;
    /* Room for the most that the limits let through, with every long mesh split. */
    size_t room = (size_t)MRW_MIN(reader->claimed_meshes, MRW_LIMIT_MESHES) +
                  MRW_LIMIT_TRIANGLES / MRW_MAX_MESH_TRIANGLES;
    model->meshes = allocate(reader, room, sizeof *model->meshes);
    mesh_reader state = {.reader = reader};
    for (uint32_t i = 0; model->meshes && i < model->info.body_part_count; i++) {
        const mrw_body_part *part = &model->body_parts[i];
        for (uint32_t j = 0; j < part->info.submodel_count; j++) {
            if (!read_submodel_geometry(&state, &part->submodels[j]))
                return MRW_FAIL_IN(reader->error, "body part %u, submodel %u", i, j);
        }
    }
    return model->meshes != NULL;
}

/* Broken geometry leaves the metadata usable. */
static bool read_meshes_or_keep_error(model_reader *reader)
{
    if (read_meshes(reader))
        return true;
    reader->model->info.draw_error = keep_error(reader);
    return reader->model->info.draw_error != NULL;
}

mrw_model *mrw_read_model(mrw_source *source, const char *path, const mrw_profile *profile,
                          const mrw_allocator *allocator, mrw_error *error)
{
    mrw_error cause = {0};
    mrw_arena arena = {.allocator = allocator};
    mrw_model *model = mrw_arena_allocate(&arena, 1, sizeof *model, &cause);
    if (model) {
        model->arena = arena;
        model->resident = source->resident;
        model_reader reader = {
            .model = model, .source = source, .profile = profile, .error = &cause};
        if (mrw_source_read(source, path, &model->arena, &model->file, &cause) &&
            read_own_header(&reader) && read_skeleton(&reader) && read_body_parts(&reader) &&
            read_textures(&reader) && (source->resident || read_sequences(&reader)) &&
            read_meshes_or_keep_error(&reader))
            return model;
    }
    mrw_locate_error(&cause, "%s", path);
    mrw_copy_error(error, &cause);
    mrw_model_free(model);
    return NULL;
}

/* Telling a model from its companions, which have the same extension. */

mrw_mdl_kind mrw_identify_mdl(const mrw_files *files, const char *path)
{
    mrw_files reader = files && files->open ? *files : mrw_directory_files(NULL);
    mrw_error ignored = {MRW_ERROR_NOT_FOUND, ""};
    uint64_t size = 0;
    void *file = reader.open(reader.user, &(mrw_file_request){.path = path}, &size, &ignored);
    if (!file)
        return MRW_MDL_UNKNOWN;
    mrw_mdl_header header = {0};
    bool is_whole = size >= sizeof header;
    bool read =
        reader.read(reader.user, file, &header, is_whole ? sizeof header : (size_t)size, &ignored);
    reader.close(reader.user, file);

    if (read && memcmp(header.magic, MRW_MDL_GROUP_MAGIC, sizeof header.magic) == 0)
        return MRW_MDL_COMPANION;
    if (!read || !is_whole || memcmp(header.magic, MRW_MDL_MAGIC, sizeof header.magic) != 0 ||
        header.version != MRW_MDL_VERSION)
        return MRW_MDL_UNKNOWN;
    bool has_only_textures =
        header.bones.count == 0 && header.body_parts.count == 0 && header.textures.count > 0;
    return has_only_textures ? MRW_MDL_COMPANION : MRW_MDL_MODEL;
}

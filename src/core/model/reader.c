/* Tells what a file is, finds its companions, and runs the steps that read each part. */
#include "core/base/geometry.h"
#include "core/io/directory.h"
#include "core/model/reading.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static_assert(sizeof(mrw_mdl_header) == 244 && sizeof(mrw_mdl_group_header) == 76 &&
                  sizeof(mrw_mdl_bone) == 112 && sizeof(mrw_mdl_controller) == 24 &&
                  sizeof(mrw_mdl_group) == 104 && sizeof(mrw_mdl_sequence) == 176 &&
                  sizeof(mrw_mdl_attachment) == 88 && sizeof(mrw_mdl_body_part) == 76 &&
                  sizeof(mrw_mdl_submodel) == 112 && sizeof(mrw_mdl_mesh) == 20 &&
                  sizeof(mrw_mdl_texture) == 80 && sizeof(mrw_mdl_hitbox) == 32 &&
                  sizeof(mrw_mdl_event) == 76 && sizeof(mrw_mdl_bone_info) == 128 &&
                  sizeof(mrw_mdl_weights) == 8,
              "records must have the size that they have in the file");

static uint32_t stated_length(const mrw_memory_file *file)
{
    mrw_mdl_group_header start;
    assert(file->size >= sizeof start);
    memcpy(&start, file->data, sizeof start);
    return (uint32_t)start.length;
}

const uint8_t *mrw_find_table(model_reader *reader, const mrw_memory_file *file,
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

bool mrw_add_to_total(model_reader *reader, uint32_t *total, uint32_t count, uint32_t limit,
                      const char *things)
{
    assert(*total <= limit);
    if (count > limit - *total)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT, "the model passes the limit of %u %s",
                        limit, things);
    *total += count;
    return true;
}

bool mrw_check_sharing(model_reader *reader, uint64_t bytes, const char *things)
{
    return bytes <= sharing_limit(reader) ||
           MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                    "its %s share their bytes, past the limit of %d times the model's size", things,
                    MRW_LIMIT_SHARING);
}

const char *mrw_copy_name(model_reader *reader, const char *field, size_t size)
{
    const char *name = mrw_arena_copy_text(&reader->model->arena, field, size, reader->error);
    note_oddity(reader, MRW_ODDITY_UNTERMINATED_NAME, !memchr(field, 0, size));
    for (const char *letter = name; letter && *letter; letter++)
        note_oddity(reader, MRW_ODDITY_NON_ASCII_NAME, (unsigned char)*letter > 0x7F);
    return name;
}

const mrw_error *mrw_keep_error(model_reader *reader)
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
    if (mrw_file_starts_with(file, MRW_MDL_GROUP_MAGIC))
        return refuse_companion(reader, file->name, "sequence group", 2, "0123456789");
    for (size_t i = 0; i < MRW_COUNT_OF(known); i++) {
        if (mrw_file_starts_with(file, known[i].magic))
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

    note_oddity(reader, MRW_ODDITY_EMPTY_HEADER_BOXES,
                mrw_vec3_is_zero(header->hull[0]) && mrw_vec3_is_zero(header->hull[1]) &&
                    mrw_vec3_is_zero(header->clip_box[0]) && mrw_vec3_is_zero(header->clip_box[1]));
    model->info.path = model->file.name;
    model->info.flags = header->flags;
    model->info.name = mrw_copy_name(reader, header->name, sizeof header->name);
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

bool mrw_open_texture_file(model_reader *reader, mrw_memory_file *file, mrw_mdl_header *header)
{
    char path[MRW_MAX_PATH];
    add_suffix(path, reader->model->info.path, "T");
    const mrw_source *source = reader->source;
    const char *name = source->resident && source->memory_count > 1 ? source->memory[1].name : path;
    return open_companion(reader, "texture companion", &name, 1, file, header);
}

/* Xash3D names the file after the model, which survives a move. GoldSrc uses the stored name, which
 * survives a rename. */
bool mrw_open_group_file(model_reader *reader, uint32_t group, const mrw_mdl_group *record,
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
    bool trusted = !mrw_path_leaves_root(stored) && mrw_has_ending(stored, ".mdl");
    const char *paths[] = {after_model, beside_model, stored};
    return open_companion(reader, "sequence group", paths, trusted ? 3 : 1, file, NULL);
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
            read_own_header(&reader) && mrw_read_skeleton(&reader) &&
            mrw_read_body_parts(&reader) && mrw_read_textures(&reader) &&
            (source->resident || mrw_read_sequences(&reader)) && mrw_read_geometry(&reader))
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

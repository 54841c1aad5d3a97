#include "core/model/reader.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <assert.h>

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

const uint8_t *mrw_reader_table(mrw_reader *reader, const mrw_memory_file *file,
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

bool mrw_reader_count(mrw_reader *reader, uint32_t *total, uint32_t count, uint32_t limit,
                      const char *things)
{
    if (count > limit - *total)
        return MRW_FAIL(reader->error, MRW_ERROR_LIMIT, "the model passes the limit of %u %s",
                        limit, things);
    *total += count;
    return true;
}

bool mrw_reader_check_sharing(mrw_reader *reader, uint64_t bytes, const char *things)
{
    return bytes <= MRW_LIMIT_SHARING * reader->file_bytes + MRW_LIMIT_SHARED_BYTES ||
           MRW_FAIL(reader->error, MRW_ERROR_LIMIT,
                    "its %s share their bytes, past the limit of %d times the model's size", things,
                    MRW_LIMIT_SHARING);
}

const char *mrw_reader_name(mrw_reader *reader, const char *field, size_t size)
{
    const char *name = mrw_arena_copy_text(&reader->model->arena, field, size, reader->error);
    mrw_reader_note(reader, MRW_ODDITY_UNTERMINATED_NAME, !memchr(field, 0, size));
    for (const char *letter = name; letter && *letter; letter++)
        mrw_reader_note(reader, MRW_ODDITY_NON_ASCII_NAME, (unsigned char)*letter > 0x7F);
    return name;
}

const mrw_error *mrw_reader_keep_error(mrw_reader *reader)
{
    if (reader->error->code == MRW_ERROR_OUT_OF_MEMORY)
        return NULL;
    mrw_error *kept = mrw_reader_allocate(reader, 1, sizeof *kept);
    mrw_copy_error(kept, reader->error);
    if (kept)
        mrw_locate_error(kept, "%s", reader->model->info.path);
    return kept;
}

static bool read_own_header(mrw_reader *reader)
{
    mrw_model *model = reader->model;
    const mrw_mdl_header *header = &reader->header;
    if (!mrw_read_header(reader, &model->file, MRW_MDL_MAGIC, &reader->header))
        return false;
    if (header->flags & MRW_MDL_HAS_BONE_WEIGHTS)
        return MRW_FAIL(reader->error, MRW_ERROR_UNSUPPORTED,
                        "it has bone weights, an Xash3D extension that Marrow does not draw");

    mrw_reader_note(reader, MRW_ODDITY_EMPTY_HEADER_BOXES,
                    mrw_vec3_is_zero(header->hull[0]) && mrw_vec3_is_zero(header->hull[1]) &&
                        mrw_vec3_is_zero(header->clip_box[0]) &&
                        mrw_vec3_is_zero(header->clip_box[1]));
    model->info.path = model->file.name;
    model->info.flags = header->flags;
    model->info.name = mrw_reader_name(reader, header->name, sizeof header->name);
    reader->file_bytes = model->file.size;
    size_t most_companions = 1 + MRW_MIN((uint32_t)header->groups.count, MRW_LIMIT_GROUPS);
    model->companions = mrw_reader_allocate(reader, most_companions, sizeof *model->companions);
    return model->info.name && model->companions;
}

/* Broken geometry leaves the metadata usable. */
static bool read_meshes_or_keep_error(mrw_reader *reader)
{
    if (mrw_read_meshes(reader))
        return true;
    reader->model->info.draw_error = mrw_reader_keep_error(reader);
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
        mrw_reader reader = {.model = model, .source = source, .profile = profile, .error = &cause};
        if (mrw_source_read(source, path, &model->arena, &model->file, &cause) &&
            read_own_header(&reader) && mrw_read_skeleton(&reader) &&
            mrw_read_body_parts(&reader) && mrw_read_textures(&reader) &&
            (source->resident || mrw_read_sequences(&reader)) && read_meshes_or_keep_error(&reader))
            return model;
    }
    mrw_locate_error(&cause, "%s", path);
    mrw_copy_error(error, &cause);
    mrw_model_free(model);
    return NULL;
}

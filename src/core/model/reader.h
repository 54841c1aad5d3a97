/* The steps of reading a model, and what they share. Each step checks all that it reads. Its errors
 * say where and why; the step that knows which file is being read adds the name. */
#ifndef MRW_MODEL_READER_H
#define MRW_MODEL_READER_H

#include "core/base/error.h"
#include "core/files/source.h"
#include "core/model/limits.h"
#include "core/model/model.h"

typedef struct mrw_reader {
    mrw_model *model;
    mrw_mdl_header header;
    mrw_source *source;
    const mrw_profile *profile;
    mrw_error *error;        /* never NULL */
    uint64_t claimed_meshes; /* over all submodels, not yet checked */
    uint64_t file_bytes;     /* of the model, and of its companions so far */
} mrw_reader;

#define MRW_CORRUPT(reader, ...) MRW_FAIL((reader)->error, MRW_ERROR_CORRUPT, __VA_ARGS__)

/* Copies entry `index` of a checked table, which may be misaligned. */
#define MRW_READ_RECORD(record, table, index)                                                      \
    memcpy(&(record), (table) + (size_t)(index) * sizeof(record), sizeof(record))

static inline void mrw_reader_note(mrw_reader *reader, mrw_oddity oddity, bool found)
{
    reader->model->info.oddities |= (uint32_t)found << oddity;
}

static inline void *mrw_reader_allocate(mrw_reader *reader, size_t count, size_t size)
{
    return mrw_arena_allocate(&reader->model->arena, count, size, reader->error);
}

/* The start of a table, or NULL if it has more than `limit` entries or leaves the file. */
const uint8_t *mrw_reader_table(mrw_reader *reader, const mrw_memory_file *file,
                                mrw_mdl_table table, size_t entry_size, int32_t limit,
                                const char *entries);

/* Adds to a running total, and fails once that passes `limit`. */
bool mrw_reader_count(mrw_reader *reader, uint32_t *total, uint32_t count, uint32_t limit,
                      const char *things);

/* Records may point at the same bytes, and so make a small file cost a great deal. `bytes` is the
 * least that the things read so far would take in a file that shared nothing. */
bool mrw_reader_check_sharing(mrw_reader *reader, uint64_t bytes, const char *things);

/* A terminated copy of a name field, or NULL. */
const char *mrw_reader_name(mrw_reader *reader, const char *field, size_t size);

/* Keeps an error for the life of the model. NULL if there is no memory for it. */
const mrw_error *mrw_reader_keep_error(mrw_reader *reader);

/* Checks magic and version, and says what a foreign file is. `header` may be NULL. */
bool mrw_read_header(mrw_reader *reader, const mrw_memory_file *file, const char *magic,
                     mrw_mdl_header *header);

/* The companions. Their errors name the companion. */
bool mrw_open_texture_file(mrw_reader *reader, mrw_memory_file *file, mrw_mdl_header *header);
bool mrw_open_group_file(mrw_reader *reader, uint32_t group, const mrw_mdl_group *record,
                         mrw_memory_file *file);

/* In this order. */
bool mrw_read_skeleton(mrw_reader *reader);
bool mrw_read_body_parts(mrw_reader *reader);
bool mrw_read_textures(mrw_reader *reader);
bool mrw_read_sequences(mrw_reader *reader);
bool mrw_read_meshes(mrw_reader *reader);

/* Reads a model and its companions. NULL on failure. */
mrw_model *mrw_read_model(mrw_source *source, const char *path, const mrw_profile *profile,
                          const mrw_allocator *allocator, mrw_error *error);

#endif

/* What the reader's steps share. Only they include it. */
#ifndef MRW_MODEL_READING_H
#define MRW_MODEL_READING_H

#include "core/model/reader.h"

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
    uint64_t event_total;
    bool saw_weights;
} model_reader;

#define CORRUPT(reader, ...) MRW_FAIL((reader)->error, MRW_ERROR_CORRUPT, __VA_ARGS__)

/* Copies entry `index` of a checked table, which may be misaligned. */
#define READ_RECORD(record, table, index)                                                          \
    memcpy(&(record), (table) + (size_t)(index) * sizeof(record), sizeof(record))

static inline void note_oddity(model_reader *reader, mrw_oddity oddity, bool found)
{
    reader->model->info.oddities |= (uint32_t)found << oddity;
}

static inline void *allocate(model_reader *reader, size_t count, size_t size)
{
    return mrw_arena_allocate(&reader->model->arena, count, size, reader->error);
}

/* The start of a table, or NULL if it has more than `limit` entries or leaves the file. */
const uint8_t *mrw_find_table(model_reader *reader, const mrw_memory_file *file,
                              mrw_mdl_table table, size_t entry_size, int32_t limit,
                              const char *entries);

/* Adds to a running total, and fails once that passes `limit`. */
bool mrw_add_to_total(model_reader *reader, uint32_t *total, uint32_t count, uint32_t limit,
                      const char *things);

static inline uint64_t sharing_limit(const model_reader *reader)
{
    return MRW_LIMIT_SHARING * reader->file_bytes + MRW_LIMIT_SHARED_BYTES;
}

/* Records may point at the same bytes, and so make a small file cost a great deal. `bytes` is the
 * least that the things read so far would take in a file that shared nothing. */
bool mrw_check_sharing(model_reader *reader, uint64_t bytes, const char *things);

/* A terminated copy of a name field, or NULL. */
const char *mrw_copy_name(model_reader *reader, const char *field, size_t size);

/* Keeps an error for the life of the model. NULL if there is no memory for it. */
const mrw_error *mrw_keep_error(model_reader *reader);

/* The companions. Their errors name the companion. */
bool mrw_open_texture_file(model_reader *reader, mrw_memory_file *file, mrw_mdl_header *header);
bool mrw_open_group_file(model_reader *reader, uint32_t group, const mrw_mdl_group *record,
                         mrw_memory_file *file);

/* The steps, in their order. Broken geometry becomes the draw_error, and leaves the rest usable. */
bool mrw_read_skeleton(model_reader *reader);
bool mrw_read_body_parts(model_reader *reader);
bool mrw_read_textures(model_reader *reader);
bool mrw_read_sequences(model_reader *reader);
bool mrw_read_geometry(model_reader *reader);

#endif

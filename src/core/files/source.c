#include "core/files/source.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <string.h>

static void *admit(mrw_source *source, uint64_t size, mrw_arena *arena, mrw_memory_file *file,
                   mrw_error *error)
{
    if (size > source->size_limit) {
        mrw_set_error(error, MRW_ERROR_LIMIT,
                      "it is too large: %.0f bytes, where the limit is %.0f", (double)size,
                      (double)source->size_limit);
        return NULL;
    }
    source->size_limit -= (size_t)size;
    void *data = mrw_arena_allocate(arena, (size_t)size, 1, error);
    file->data = data;
    file->size = (size_t)size;
    return data;
}

static bool read_through_interface(mrw_source *source, const char *path, mrw_arena *arena,
                                   mrw_memory_file *file, mrw_error *error)
{
    const mrw_files *files = source->files;
    uint64_t size = 0;
    mrw_error cause = {MRW_ERROR_NOT_FOUND, "no such file"};
    mrw_file_request request = {path, source->companion_of, source->is_image};
    void *handle = files->open(files->user, &request, &size, &cause);
    if (!handle)
        return MRW_FAIL(error, cause.code, "%.400s", cause.message);

    void *data = admit(source, size, arena, file, error);
    cause = (mrw_error){MRW_ERROR_UNREADABLE, "reading it failed midway"};
    bool complete = data && files->read(files->user, handle, data, file->size, &cause);
    if (data && !complete)
        mrw_set_error(error, cause.code, "%.400s", cause.message);
    files->close(files->user, handle);
    return complete;
}

bool mrw_source_read(mrw_source *source, const char *path, mrw_arena *arena, mrw_memory_file *file,
                     mrw_error *error)
{
    file->name = mrw_arena_copy_text(arena, path, SIZE_MAX, error);
    if (!file->name)
        return false;
    for (size_t i = 0; i < source->memory_count; i++) {
        const mrw_memory_file *given = &source->memory[i];
        if (mrw_equal_ignoring_case(given->name, path)) {
            void *data = admit(source, given->size, arena, file, error);
            if (data && given->size > 0)
                memcpy(data, given->data, given->size);
            return data != NULL;
        }
    }
    if (source->resident)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "the engine has not loaded it");
    return read_through_interface(source, file->name, arena, file, error);
}

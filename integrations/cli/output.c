#include "output.h"

#include "folders.h"

#include <stdarg.h>
#include <stdlib.h>

static file_identity *inputs;
static size_t input_count, input_capacity;

void note_input(void *unused, const char *path)
{
    (void)unused;
    file_status status = examine_file(path);
    if (status.kind != FILE_KIND_REGULAR)
        return;
    if (input_count == input_capacity) {
        input_capacity = 2 * input_capacity + 64;
        inputs = or_exit(realloc(inputs, input_capacity * sizeof *inputs));
    }
    inputs[input_count++] = status.identity;
}

static bool has_folder(const char *path)
{
    char *folder = join_path(path, folder_length(path), ".");
    bool exists = examine_file(folder).kind == FILE_KIND_FOLDER;
    free(folder);
    return exists;
}

bool check_output_path(const char *path)
{
    if (!path)
        return true;
    file_status status = examine_file(path);
    if (status.kind == FILE_KIND_FOLDER)
        return FAIL("%s: it cannot be written: it is a folder", path);
    if (status.kind == FILE_KIND_MISSING && !has_folder(path))
        return FAIL("%s: it cannot be written: there is no such folder", path);
    for (size_t i = 0; status.kind == FILE_KIND_REGULAR && i < input_count; i++) {
        if (is_same_file(inputs[i], status.identity))
            return FAIL("%s: it is also an input; write to another file", path);
    }
    return true;
}

/* Room for `size` more bytes, and a terminator. */
static char *reserve(output *file, size_t size)
{
    if (size >= file->capacity - file->size) {
        file->capacity = file->size + file->size / 2 + size + 256;
        file->bytes = or_exit(realloc(file->bytes, file->capacity));
    }
    return file->bytes + file->size;
}

void append_bytes(output *file, const void *bytes, size_t size)
{
    memcpy(reserve(file, size), bytes, size);
    file->size += size;
}

void append_text(output *file, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(reserve(file, size), size + 1, format, again);
    file->size += size;
    va_end(again);
    va_end(arguments);
}

bool finish_output(output *file, const char *path)
{
    mrw_error error;
    bool written =
        path && check_output_path(path) &&
        (mrw_replace_file(path, file->bytes, file->size, &error) || report_error(&error));
    free(file->bytes);
    return written;
}

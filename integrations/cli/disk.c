#include "disk.h"

#include <errno.h>
#include <stdarg.h>

char *join_path(const char *folder, const char *path)
{
    bool needs_slash = folder_length(folder) < strlen(folder);
    return is_absolute(path) ? format_text("%s", path)
                             : format_text("%s%s%s", folder, needs_slash ? "/" : "", path);
}

char *path_beside(const char *file, const char *path)
{
    return format_text("%.*s%s", is_absolute(path) ? 0 : (int)folder_length(file), file, path);
}

char *with_ending(const char *path, const char *ending)
{
    return format_text("%.*s%s", (int)(find_ending(path) - path), path, ending);
}

/* One name of a path, and whether the disk has been found to have it. */
typedef struct step {
    char *name;
    bool is_matched;
} step;

/* Of several that match, the first in the order of their bytes wins. */
static void respell(void *user, const char *listed)
{
    step *wanted = user;
    if (strcasecmp(listed, wanted->name) != 0 ||
        (wanted->is_matched && strcmp(listed, wanted->name) > 0))
        return;
    memcpy(wanted->name, listed, strlen(listed) + 1);
    wanted->is_matched = true;
}

char *find_on_disk(const char *path)
{
    char *found = format_text("%s", path);
    for (char *name = found, *end; *name && !path_exists(found); name = end + (*end != '\0')) {
        end = name + strcspn(name, "/\\");
        char after = *end ? '/' : '\0';
        *end = '\0';
        if (end > name && !path_exists(found)) {
            char folder[PATH_SIZE];
            snprintf(folder, sizeof folder, "%.*s", (int)(name - found), found);
            list_folder(folder, respell, &(step){name, false});
        }
        *end = after;
    }
    return found;
}

const char *number_path(const char *path, uint32_t number, uint32_t count)
{
    return count == 1 ? path : with_ending(path, format_text("_%03u%s", number, find_ending(path)));
}

bool make_folders(const char *path)
{
    char *folder = join_path(path, "");
    int cause = 0;
    /* A later success undoes a failure, since //server is no folder but leads to some. */
    for (char *end = folder; *end;) {
        if (!is_separator(*end++))
            continue;
        char next = *end;
        *end = '\0';
        if (path_exists(folder) || make_folder(folder))
            cause = 0;
        else if (cause == 0)
            cause = errno;
        *end = next;
    }
    return cause == 0 || FAIL("%s: the folder cannot be made: %s", folder, strerror(cause));
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report("%s: %s", path, strerror(errno));
        return NULL;
    }
    /* A pipe has no size, so the room grows until a read falls short of it. */
    uint64_t expected = examine_file(path).size;
    char *bytes = NULL;
    *size = 0;
    for (size_t room = 0; expected <= limit && *size == room && room <= limit;) {
        room = room == 0 ? (size_t)expected + 1 : room < limit / 2 ? 2 * room : limit + 1;
        bytes = or_exit(realloc(bytes, room));
        *size += fread(bytes + *size, 1, room - *size, stream);
    }
    bool whole = (!ferror(stream) || FAIL("%s: %s", path, strerror(errno))) &&
                 ((bytes && *size <= limit) ||
                  FAIL("%s: it is larger than the limit of %zu MiB", path, limit >> 20));
    fclose(stream);
    if (whole)
        bytes[*size] = '\0';
    else
        free(bytes);
    return whole ? bytes : NULL;
}

/* Writing */

static file_identity *inputs;
static size_t input_count;

void note_input(void *unused, const char *path)
{
    (void)unused;
    file_status status = examine_file(path);
    if (status.kind != FILE_KIND_REGULAR)
        return;
    inputs = grow(inputs, input_count, sizeof *inputs);
    inputs[input_count++] = status.identity;
}

bool check_output_path(const char *path)
{
    if (!path)
        return true;
    file_status status = examine_file(path);
    if (status.kind == FILE_KIND_FOLDER)
        return FAIL("%s: it cannot be written: it is a folder", path);
    if (status.kind == FILE_KIND_MISSING &&
        examine_file(path_beside(path, ".")).kind != FILE_KIND_FOLDER)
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

#include "output.h"

#include <stdlib.h>
#include <sys/stat.h>

/* What tells one file from another, under any name or link. */
typedef struct identity {
    dev_t device;
    ino_t inode;
} identity;

static identity *inputs;
static size_t input_count, input_capacity;

void note_input(void *unused, const char *path)
{
    (void)unused;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    if (input_count == input_capacity) {
        input_capacity = 2 * input_capacity + 64;
        inputs = or_exit(realloc(inputs, input_capacity * sizeof *inputs));
    }
    inputs[input_count++] = (identity){status.st_dev, status.st_ino};
}

bool check_output_path(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return true;
    for (size_t i = 0; i < input_count; i++) {
        if (inputs[i].device == status.st_dev && inputs[i].inode == status.st_ino)
            return FAIL("%s: it is also an input; write to another file", path);
    }
    return true;
}

void begin_output(output *file)
{
    file->stream = or_exit(open_memstream(&file->bytes, &file->size));
}

bool finish_output(output *file, const char *path)
{
    mrw_error error;
    bool written =
        close_output(file->stream, path ? path : "an output") && path && check_output_path(path) &&
        (mrw_replace_file(path, file->bytes, file->size, &error) || report_error(&error));
    free(file->bytes);
    return written;
}

/* Writing files: never over one that was read, and never in part. Failures are reported. */
#ifndef MARROW_CLI_OUTPUT_H
#define MARROW_CLI_OUTPUT_H

#include "cli.h"

/* Fits mrw_file_observer. Every file that the program reads must pass through here. */
void note_input(void *unused, const char *path);

/* A file that is being put together in memory. Start it zeroed. */
typedef struct output {
    char *bytes;
    size_t size, capacity;
} output;

void append_bytes(output *file, const void *bytes, size_t size);
PRINTF_LIKE(2, 3) void append_text(output *file, const char *format, ...);

/* Refuses a path that leads to an input, by any name or link, or that no file can have. NULL
 * passes.
 */
bool check_output_path(const char *path);

/* Checks the path and replaces the file. NULL discards the output. */
bool finish_output(output *file, const char *path);

#endif

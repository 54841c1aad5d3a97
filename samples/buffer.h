/* Memory for samples. Running out of it ends the program, so no caller has to check. */
#ifndef SAMPLES_BUFFER_H
#define SAMPLES_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that grow at the end. Start it zeroed, and free `data`. */
typedef struct sample_buffer {
    void *data;
    size_t size, capacity;
} sample_buffer;

/* Prints `problem` and aborts, unless `condition` holds. */
void sample_require(bool condition, const char *problem);

/* Zeroed memory for `count` items. Never NULL. */
void *sample_allocate(size_t count, size_t size);

/* Adds `size` bytes, or zeros if `data` is NULL, and returns their offset. */
int32_t sample_append(sample_buffer *buffer, const void *data, size_t size);

/* As sample_append, at the next multiple of four. */
int32_t sample_append_aligned(sample_buffer *buffer, const void *data, size_t size);

/* Overwrites item `index` of the array of `size`-byte items that starts at `offset`. */
void sample_store(sample_buffer *buffer, int32_t offset, size_t index, const void *item,
                  size_t size);

#endif

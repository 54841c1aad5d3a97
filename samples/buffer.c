#include "buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(const char *problem)
{
    fprintf(stderr, "samples: %s\n", problem);
    abort();
}

void sample_require(bool condition, const char *problem)
{
    if (!condition)
        fail(problem);
}

void *sample_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    sample_require(memory, "out of memory");
    return memory;
}

int32_t sample_append(sample_buffer *buffer, const void *data, size_t size)
{
    size_t offset = buffer->size;
    sample_require(size <= INT32_MAX - offset, "a buffer outgrew 32-bit offsets");
    buffer->size += size;
    if (!buffer->data || buffer->size > buffer->capacity) {
        buffer->capacity = 2 * buffer->size + 64;
        buffer->data = realloc(buffer->data, buffer->capacity);
        sample_require(buffer->data, "out of memory");
    }
    if (data)
        memcpy((char *)buffer->data + offset, data, size);
    else
        memset((char *)buffer->data + offset, 0, size);
    return (int32_t)offset;
}

int32_t sample_append_aligned(sample_buffer *buffer, const void *data, size_t size)
{
    sample_append(buffer, NULL, (4 - buffer->size % 4) % 4);
    return sample_append(buffer, data, size);
}

void sample_store(sample_buffer *buffer, int32_t offset, size_t index, const void *item,
                  size_t size)
{
    memcpy((char *)buffer->data + offset + index * size, item, size);
}

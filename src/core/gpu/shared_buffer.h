/* One growing GPU buffer that holds the vertices, or the indices, of every model. Items never move,
 * so adding a model disturbs nothing that is queued. */
#ifndef MRW_GPU_SHARED_BUFFER_H
#define MRW_GPU_SHARED_BUFFER_H

#include "core/gpu/device.h"

/* A range of a shared buffer, which a model holds. Zeroed is none. */
typedef struct mrw_span {
    uint32_t first, count; /* in items */
} mrw_span;

/* The buffer and its first-fit allocator. The store owns it. */
typedef struct mrw_shared_buffer {
    uint32_t item_size; /* in bytes; all that a new one needs set */
    mrw_gpu_name name;
    mrw_gpu_name view; /* its buffer texture, once a shader has needed one */
    uint32_t capacity; /* in items */
    uint32_t used;     /* by all spans together */
    mrw_span *spans;   /* those in use, in order */
    uint32_t span_count;
    uint32_t span_capacity;
} mrw_shared_buffer;

/* Uploads `count` items, which is not 0, into the first gap that holds them. */
bool mrw_shared_buffer_add(mrw_shared_buffer *buffer, mrw_device *device, const void *items,
                           uint32_t count, mrw_span *span, mrw_error *error);

/* Empties `span`. An empty one is ignored. */
void mrw_shared_buffer_remove(mrw_shared_buffer *buffer, mrw_span *span);

/* Every span must have been removed. */
void mrw_shared_buffer_release(mrw_shared_buffer *buffer, mrw_device *device);

/* Just past the last item in use. */
static inline uint32_t mrw_shared_buffer_end(const mrw_shared_buffer *buffer)
{
    if (buffer->span_count == 0)
        return 0;
    mrw_span last = buffer->spans[buffer->span_count - 1];
    return last.first + last.count;
}

#endif

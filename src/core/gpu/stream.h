/* The bones and lighting of a run, written once, in the layout in which the GPU reads them. */
#ifndef MRW_GPU_STREAM_H
#define MRW_GPU_STREAM_H

#include <marrow/base.h>

#include <assert.h>

/* The unit in which a shader fetches. */
typedef struct mrw_texel {
    uint32_t words[4];
} mrw_texel;

#define MRW_TEXELS_IN(type) ((uint32_t)(sizeof(type) / sizeof(mrw_texel)))

/* A run's part of a buffer: a block of the ring, which the GPU reads, or else the queue's
 * staging memory, which is uploaded. It owns neither. */
typedef struct mrw_stream {
    mrw_texel *texels;
    uint32_t first;
    uint32_t count; /* from the start of the buffer, as every offset is */
    uint32_t capacity;
    uint64_t epoch; /* counts rewinds: an offset is good for one epoch */
} mrw_stream;

/* A block of the ring was last written frames ago, and the processor's own prefetching stops at the
 * end of each page. */
static inline void mrw_prefetch_ahead(const void *written)
{
#ifdef __GNUC__
    __builtin_prefetch((const void *)((uintptr_t)written + 4096), 1);
#else
    (void)written;
#endif
}

/* The room must have been reserved. */
static inline void *mrw_stream_append(mrw_stream *stream, uint32_t texel_count)
{
    assert(stream->count + texel_count <= stream->capacity);
    mrw_texel *appended = stream->texels + stream->count;
    stream->count += texel_count;
    return appended;
}

static inline void mrw_stream_rewind(mrw_stream *stream, uint32_t count)
{
    assert(count >= stream->first && count <= stream->count);
    stream->count = count;
    stream->epoch++;
}

#endif

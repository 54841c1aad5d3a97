#include "core/gpu/shared_buffer.h"

#include "core/base/base.h"

/* Offsets stay within a 32-bit GLintptr. */
#define MAX_BYTES (1u << 30)
#define LEAST_CAPACITY 16384u

#ifndef NDEBUG
static bool validate_spans(const mrw_shared_buffer *buffer)
{
    uint32_t end = 0, used = 0;
    for (uint32_t i = 0; i < buffer->span_count; i++) {
        assert(buffer->spans[i].count > 0 && buffer->spans[i].first >= end);
        end = buffer->spans[i].first + buffer->spans[i].count;
        used += buffer->spans[i].count;
    }
    return end <= buffer->capacity && used == buffer->used;
}
#endif

static bool grow(mrw_shared_buffer *buffer, mrw_device *device, uint32_t needed, mrw_error *error)
{
    uint32_t most = MAX_BYTES / buffer->item_size;
    if (needed > most)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the geometry of all models would pass 1 GiB; unload some");
    /* A quarter at a time wastes little, and copies each item five times at most on average. */
    uint32_t capacity = MRW_MIN(MRW_MAX(needed + needed / 4, LEAST_CAPACITY), most);
    size_t kept = (size_t)mrw_shared_buffer_end(buffer) * buffer->item_size;
    size_t size = (size_t)capacity * buffer->item_size;
    size_t added = size - (size_t)buffer->capacity * buffer->item_size;
    if (!mrw_device_check_budget(device, added, error))
        return false;
    if (buffer->name &&
        !mrw_device_resize_buffer(device, buffer->name, buffer->view, kept, size, error))
        return false;
    if (!mrw_device_prepare_buffer(device, &buffer->name, size, false, NULL, error))
        return false;
    buffer->capacity = capacity;
    device->stored_bytes += added;
    return true;
}

bool mrw_shared_buffer_add(mrw_shared_buffer *buffer, mrw_device *device, const void *items,
                           uint32_t count, mrw_span *span, mrw_error *error)
{
    if (!MRW_RESERVE(&device->allocator, buffer->spans, buffer->span_capacity,
                     buffer->span_count + 1, error))
        return false;

    bool has_gaps = buffer->used < mrw_shared_buffer_end(buffer);
    uint32_t place = has_gaps ? 0 : buffer->span_count, first = has_gaps ? 0 : buffer->used;
    for (; place < buffer->span_count && buffer->spans[place].first - first < count; place++)
        first = buffer->spans[place].first + buffer->spans[place].count;
    if (first + count > buffer->capacity && !grow(buffer, device, first + count, error))
        return false;
    if (!mrw_device_write_buffer(device, buffer->name, (size_t)first * buffer->item_size, items,
                                 (size_t)count * buffer->item_size, error))
        return false;

    memmove(buffer->spans + place + 1, buffer->spans + place,
            (buffer->span_count++ - place) * sizeof *buffer->spans);
    *span = buffer->spans[place] = (mrw_span){first, count};
    buffer->used += count;
    assert(validate_spans(buffer));
    return true;
}

void mrw_shared_buffer_remove(mrw_shared_buffer *buffer, mrw_span *span)
{
    if (span->count == 0)
        return;
    assert(buffer->span_count > 0);
    mrw_span *found = &buffer->spans[buffer->span_count - 1];
    while (found->first > span->first)
        found--;
    assert(found->first == span->first && found->count == span->count);
    buffer->used -= span->count;
    mrw_span *end = buffer->spans + --buffer->span_count;
    memmove(found, found + 1, (size_t)(end - found) * sizeof *found);
    *span = (mrw_span){0};
}

void mrw_shared_buffer_release(mrw_shared_buffer *buffer, mrw_device *device)
{
    assert(buffer->span_count == 0 && buffer->used == 0);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &buffer->view);
    mrw_device_delete(device, MRW_OBJECT_BUFFER, &buffer->name);
    mrw_release(&device->allocator, buffer->spans);
    device->stored_bytes -= (uint64_t)buffer->capacity * buffer->item_size;
    *buffer = (mrw_shared_buffer){.item_size = buffer->item_size};
}

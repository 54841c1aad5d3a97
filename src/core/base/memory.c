#include "core/base/memory.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

bool mrw_allocator_resolve(mrw_allocator *allocator, mrw_error *error)
{
    if (!allocator->allocate && !allocator->release)
        *allocator = (mrw_allocator){allocate_with_malloc, release_with_free, NULL};
    if (!allocator->allocate || !allocator->release)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "set both functions of the allocator, or neither");
    return true;
}

void *mrw_allocate(const mrw_allocator *allocator, size_t count, size_t size, mrw_error *error)
{
    void *memory = NULL;
    if (size == 0 || count <= SIZE_MAX / size)
        memory = allocator->allocate(allocator->user, MRW_MAX(count * size, 1));
    if (!memory)
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory for %.0f bytes",
                      (double)count * (double)size);
    return memory;
}

void *mrw_allocate_zeroed(const mrw_allocator *allocator, size_t count, size_t size,
                          mrw_error *error)
{
    void *memory = mrw_allocate(allocator, count, size, error);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *mrw_reallocate(const mrw_allocator *allocator, void *items, size_t used, size_t count,
                     size_t size, mrw_error *error)
{
    void *moved = mrw_allocate(allocator, count, size, error);
    if (moved && items) {
        memcpy(moved, items, used * size);
        mrw_release(allocator, items);
    }
    return moved;
}

void *mrw_reserve(const mrw_allocator *allocator, void *items, uint32_t *capacity, uint32_t needed,
                  size_t size, mrw_error *error)
{
    if (items && needed <= *capacity)
        return items;
    uint32_t grown = MRW_MAX(MRW_MAX(needed, 4), *capacity * 2);
    void *moved = mrw_reallocate(allocator, items, *capacity, grown, size, error);
    if (moved)
        *capacity = grown;
    return moved;
}

void mrw_release(const mrw_allocator *allocator, void *memory)
{
    if (memory)
        allocator->release(allocator->user, memory);
}

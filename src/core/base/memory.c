#include "core/base/base.h"

#include <stdlib.h>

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
    assert(!items || used <= count);
    void *moved = mrw_allocate(allocator, count, size, error);
    if (moved && items) {
        memcpy(moved, items, used * size);
        mrw_release(allocator, items);
    }
    return moved;
}

bool mrw_reserve(const mrw_allocator *allocator, void *array, uint32_t *capacity, uint32_t needed,
                 size_t size, mrw_error *error)
{
    void *items;
    memcpy((void *)&items, array, sizeof items);
    if (items && needed <= *capacity)
        return true;
    uint32_t grown = MRW_MAX(MRW_MAX(needed, 4), *capacity * 2);
    items = mrw_reallocate(allocator, items, *capacity, grown, size, error);
    if (!items)
        return false;
    memcpy(array, (void *)&items, sizeof items);
    *capacity = grown;
    return true;
}

void mrw_release(const mrw_allocator *allocator, void *memory)
{
    if (memory)
        allocator->release(allocator->user, memory);
}

/* Arenas */

enum {
    ALIGNMENT = 16,
    SHARED_BLOCK_SIZE = 8192
};

/* A fuzzer sees an overrun only at the end of a block, so for it nothing shares one. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define LARGEST_SHARED 0
#else
#define LARGEST_SHARED (SHARED_BLOCK_SIZE / 4)
#endif

/* The start of each block, which chains it to the arena's others. */
typedef union mrw_arena_block {
    union mrw_arena_block *older;
    unsigned char padding[ALIGNMENT];
} block;

static unsigned char *add_block(mrw_arena *arena, size_t size, mrw_error *error)
{
    block *added = mrw_allocate_zeroed(arena->allocator, 1, sizeof(block) + size, error);
    if (!added)
        return NULL;
    added->older = arena->newest;
    arena->newest = added;
    return (unsigned char *)(added + 1);
}

void *mrw_arena_allocate(mrw_arena *arena, size_t count, size_t size, mrw_error *error)
{
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of address space");
        return NULL;
    }
    size_t bytes = (MRW_MAX(count * size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > LARGEST_SHARED)
        return add_block(arena, count * size, error);
    if (bytes > arena->spare_size) {
        unsigned char *spare = add_block(arena, SHARED_BLOCK_SIZE, error);
        if (!spare)
            return NULL;
        arena->spare = spare;
        arena->spare_size = SHARED_BLOCK_SIZE;
    }
    void *memory = arena->spare;
    arena->spare += bytes;
    arena->spare_size -= bytes;
    return memory;
}

char *mrw_arena_copy_text(mrw_arena *arena, const char *text, size_t limit, mrw_error *error)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    char *copy = mrw_arena_allocate(arena, length + 1, 1, error);
    return copy ? memcpy(copy, text, length) : NULL;
}

void mrw_arena_release(mrw_arena *arena)
{
    while (arena->newest) {
        block *older = arena->newest->older;
        mrw_release(arena->allocator, arena->newest);
        arena->newest = older;
    }
    arena->spare = NULL;
    arena->spare_size = 0;
}

/* Pools of ids */

bool mrw_id_pool_add(mrw_id_pool *pool, const mrw_allocator *allocator, void *item, uint32_t *index,
                     mrw_error *error)
{
    assert(item);
    uint32_t vacant = pool->taken;
    while (vacant < pool->count && pool->slots[vacant].item)
        vacant++;
    if (vacant == pool->count) {
        if (!MRW_RESERVE(allocator, pool->slots, pool->capacity, vacant + 1, error))
            return false;
        pool->slots[pool->count++].generation = 1;
    }
    pool->slots[vacant].item = item;
    pool->taken = vacant + 1;
    *index = vacant;
    return true;
}

void mrw_id_pool_remove(mrw_id_pool *pool, uint32_t index)
{
    assert(index < pool->count);
    mrw_id_slot *slot = &pool->slots[index];
    pool->taken = MRW_MIN(pool->taken, index);
    slot->item = NULL;
    slot->generation = slot->generation % UINT32_MAX + 1;
}

void mrw_id_pool_release(mrw_id_pool *pool, const mrw_allocator *allocator)
{
    mrw_release(allocator, pool->slots);
    *pool = (mrw_id_pool){0};
}

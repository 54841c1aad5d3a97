#include "core/base/arena.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#include <string.h>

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

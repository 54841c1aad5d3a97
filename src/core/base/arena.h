/* Many allocations that are freed together. */
#ifndef MRW_BASE_ARENA_H
#define MRW_BASE_ARENA_H

#include <marrow/base.h>

typedef struct mrw_arena {
    const mrw_allocator *allocator;
    union mrw_arena_block *newest;
    unsigned char *spare;
    size_t spare_size;
} mrw_arena;

/* Zeroed memory, or NULL. */
void *mrw_arena_allocate(mrw_arena *arena, size_t count, size_t size, mrw_error *error);

/* A terminated copy of `text`, which ends at its first NUL or after `limit` bytes. */
char *mrw_arena_copy_text(mrw_arena *arena, const char *text, size_t limit, mrw_error *error);

void mrw_arena_release(mrw_arena *arena);

#endif

/* Every allocation of the library goes through the host's allocator, by way of these. */
#ifndef MRW_BASE_MEMORY_H
#define MRW_BASE_MEMORY_H

#include <marrow/base.h>

#define MRW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MRW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MRW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Fills in malloc and free if the host set neither function. Fails if it set only one. */
bool mrw_allocator_resolve(mrw_allocator *allocator, mrw_error *error);

/* These return NULL on failure, which includes a size that overflows. */
void *mrw_allocate(const mrw_allocator *allocator, size_t count, size_t size, mrw_error *error);
void *mrw_allocate_zeroed(const mrw_allocator *allocator, size_t count, size_t size,
                          mrw_error *error);

/* Moves the first `used` items to a new block of `count`. On failure `items` is untouched. */
void *mrw_reallocate(const mrw_allocator *allocator, void *items, size_t used, size_t count,
                     size_t size, mrw_error *error);

/* Gives `array`, which has room for `capacity` items, room for `needed`. Both are variables. On
 * failure it is false, and they are untouched. */
#define MRW_RESERVE(allocator, array, capacity, needed, error)                                     \
    mrw_reserve(allocator, (void *)&(array), &(capacity), needed,                                  \
                sizeof *(array) /* NOLINT(bugprone-sizeof-expression) */, error)
bool mrw_reserve(const mrw_allocator *allocator, void *array, uint32_t *capacity, uint32_t needed,
                 size_t size, mrw_error *error);

/* Ignores NULL. The allocator may itself lie in the memory. */
void mrw_release(const mrw_allocator *allocator, void *memory);

/* Many allocations that its owner frees together. It borrows the allocator, and is otherwise
 * zeroed at first. */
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

/* What one index of a pool stands for now. */
typedef struct mrw_id_slot {
    void *item;          /* NULL while the slot is free */
    uint32_t generation; /* never 0, which is the null id's */
} mrw_id_slot;

/* Hands out ids of an index and a generation, so that a stale id finds nothing. It owns its
 * slots, and not their items. */
typedef struct mrw_id_pool {
    mrw_id_slot *slots;
    uint32_t count;
    uint32_t capacity;
    uint32_t taken; /* no slot below this is vacant */
} mrw_id_pool;

bool mrw_id_pool_add(mrw_id_pool *pool, const mrw_allocator *allocator, void *item, uint32_t *index,
                     mrw_error *error);
void mrw_id_pool_remove(mrw_id_pool *pool, uint32_t index);
void mrw_id_pool_release(mrw_id_pool *pool, const mrw_allocator *allocator);

static inline void *mrw_id_pool_find(const mrw_id_pool *pool, uint32_t index, uint32_t generation)
{
    bool current = index < pool->count && pool->slots[index].generation == generation;
    return current ? pool->slots[index].item : NULL;
}

#endif

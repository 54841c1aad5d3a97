/* Hands out ids of an index and a generation, so that a stale id finds nothing. */
#ifndef MRW_BASE_ID_POOL_H
#define MRW_BASE_ID_POOL_H

#include <marrow/base.h>

typedef struct mrw_id_slot {
    void *item;          /* NULL while the slot is free */
    uint32_t generation; /* never 0, which is the null id's */
} mrw_id_slot;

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

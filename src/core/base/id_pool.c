#include "core/base/id_pool.h"

#include "core/base/memory.h"

bool mrw_id_pool_add(mrw_id_pool *pool, const mrw_allocator *allocator, void *item, uint32_t *index,
                     mrw_error *error)
{
    uint32_t vacant = pool->taken;
    while (vacant < pool->count && pool->slots[vacant].item)
        vacant++;
    if (vacant == pool->count) {
        mrw_id_slot *slots =
            mrw_reserve(allocator, pool->slots, &pool->capacity, vacant + 1, sizeof *slots, error);
        if (!slots)
            return false;
        pool->slots = slots;
        slots[pool->count++].generation = 1;
    }
    pool->slots[vacant].item = item;
    pool->taken = vacant + 1;
    *index = vacant;
    return true;
}

void mrw_id_pool_remove(mrw_id_pool *pool, uint32_t index)
{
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

#include "core/model/cache.h"

#include "core/base/error.h"

mrw_model *mrw_cache_get(const mrw_model_cache *cache, mrw_model_id id, mrw_error *error)
{
    mrw_model *model = mrw_id_pool_find(&cache->ids, id.index, id.generation);
    if (!model)
        mrw_set_error(error, MRW_ERROR_STALE_ID, "%s",
                      mrw_model_is_null(id)
                          ? "the model id is null; use one that a load returned"
                          : "the model id is stale: it was unloaded, replaced, or left behind by "
                            "a map change");
    return model;
}

mrw_model *mrw_cache_get_drawable(const mrw_model_cache *cache, mrw_model_id id, mrw_error *error)
{
    mrw_model *model = mrw_cache_get(cache, id, error);
    if (!model || !model->info.draw_error)
        return model;
    mrw_copy_error(error, model->info.draw_error);
    return NULL;
}

mrw_model_id mrw_cache_id_at(const mrw_model_cache *cache, uint32_t index)
{
    return (mrw_model_id){index, cache->ids.slots[index].generation};
}

mrw_model_id mrw_cache_find_copy(const mrw_model_cache *cache, const char *path, bool resident)
{
    for (uint32_t i = 0; i < cache->ids.count; i++) {
        const mrw_model *model = cache->ids.slots[i].item;
        if (model && model->resident == resident && strcmp(model->info.path, path) == 0)
            return mrw_cache_id_at(cache, i);
    }
    return (mrw_model_id){0};
}

mrw_model_id mrw_cache_add(mrw_model_cache *cache, mrw_model *model, mrw_error *error)
{
    uint32_t index;
    if (mrw_id_pool_add(&cache->ids, &cache->store->device->allocator, model, &index, error))
        return mrw_cache_id_at(cache, index);
    mrw_locate_error(error, "%s", model->info.path);
    mrw_model_free(model);
    return (mrw_model_id){0};
}

void mrw_cache_replace(mrw_model_cache *cache, mrw_model_id id, mrw_model *model)
{
    mrw_id_slot *slot = &cache->ids.slots[id.index];
    mrw_store_evict(cache->store, slot->item);
    mrw_model_free(slot->item);
    slot->item = model;
}

void mrw_cache_remove(mrw_model_cache *cache, mrw_model_id id)
{
    mrw_cache_replace(cache, id, NULL);
    mrw_id_pool_remove(&cache->ids, id.index);
}

void mrw_cache_clear(mrw_model_cache *cache)
{
    for (uint32_t i = 0; i < cache->ids.count; i++) {
        if (cache->ids.slots[i].item)
            mrw_cache_remove(cache, mrw_cache_id_at(cache, i));
    }
    cache->session++;
}

void mrw_cache_evict_each(mrw_model_cache *cache, void (*evict)(mrw_store *, mrw_model *))
{
    for (uint32_t i = 0; i < cache->ids.count; i++) {
        if (cache->ids.slots[i].item)
            evict(cache->store, cache->ids.slots[i].item);
    }
}

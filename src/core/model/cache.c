#include "core/model/cache.h"

#include "core/base/base.h"
#include "core/model/store.h"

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

mrw_model *mrw_cache_find(const mrw_model_cache *cache, const char *path, bool resident)
{
    const mrw_hash_link *link = mrw_hash_table_chain(&cache->by_path, mrw_hash_text(path));
    for (; link; link = link->next) {
        mrw_model *model = link->item;
        if (model->resident == resident && strcmp(model->info.path, path) == 0)
            return model;
    }
    return NULL;
}

static bool add_path(mrw_model_cache *cache, mrw_model *model, mrw_error *error)
{
    model->link = (mrw_hash_link){model, mrw_hash_text(model->info.path), NULL};
    return mrw_hash_table_add(&cache->by_path, &cache->store->device->allocator, &model->link,
                              error);
}

mrw_model_id mrw_cache_add(mrw_model_cache *cache, mrw_model *model, mrw_error *error)
{
    uint32_t index;
    if (mrw_id_pool_add(&cache->ids, &cache->store->device->allocator, model, &index, error)) {
        model->id = (mrw_model_id){index, cache->ids.slots[index].generation};
        if (add_path(cache, model, error))
            return model->id;
        mrw_id_pool_remove(&cache->ids, index);
    }
    mrw_locate_error(error, "%s", model->info.path);
    mrw_model_free(model);
    return (mrw_model_id){0};
}

static void free_model(mrw_model_cache *cache, mrw_model *model)
{
    mrw_hash_table_remove(&cache->by_path, &model->link);
    mrw_store_evict(cache->store, model);
    mrw_model_free(model);
}

void mrw_cache_replace(mrw_model_cache *cache, mrw_model *old, mrw_model *model)
{
    assert(mrw_cache_at(cache, old->id.index) == old);
    model->id = old->id;
    cache->ids.slots[old->id.index].item = model;
    free_model(cache, old);
    add_path(cache, model, NULL);
}

void mrw_cache_remove(mrw_model_cache *cache, mrw_model *model)
{
    assert(mrw_cache_at(cache, model->id.index) == model);
    mrw_id_pool_remove(&cache->ids, model->id.index);
    free_model(cache, model);
}

/* Newest first, which is the cheap end of the shared buffers. */
void mrw_cache_clear(mrw_model_cache *cache)
{
    for (uint32_t i = cache->ids.count; i-- > 0;) {
        if (mrw_cache_at(cache, i))
            mrw_cache_remove(cache, mrw_cache_at(cache, i));
    }
    cache->session++;
}

void mrw_cache_release(mrw_model_cache *cache)
{
    mrw_hash_table_release(&cache->by_path, &cache->store->device->allocator);
    mrw_id_pool_release(&cache->ids, &cache->store->device->allocator);
}

void mrw_cache_evict_each(mrw_model_cache *cache, void (*evict)(mrw_store *, mrw_model *))
{
    for (uint32_t i = 0; i < cache->ids.count; i++) {
        if (mrw_cache_at(cache, i))
            evict(cache->store, mrw_cache_at(cache, i));
    }
}

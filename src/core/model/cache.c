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

static mrw_model **bucket_of(const mrw_model_cache *cache, const char *path)
{
    return &cache->buckets[mrw_hash_ignoring_case(path) % cache->bucket_count];
}

mrw_model *mrw_cache_find(const mrw_model_cache *cache, const char *path, bool resident)
{
    mrw_model *model = cache->buckets ? *bucket_of(cache, path) : NULL;
    while (model && (model->resident != resident || strcmp(model->info.path, path) != 0))
        model = model->next_in_bucket;
    return model;
}

static void link_model(mrw_model_cache *cache, uint32_t index)
{
    mrw_model *model = mrw_cache_at(cache, index);
    if (model) {
        mrw_model **bucket = bucket_of(cache, model->info.path);
        model->id = (mrw_model_id){index, cache->ids.slots[index].generation};
        model->next_in_bucket = *bucket;
        *bucket = model;
    }
}

static bool reserve_bucket(mrw_model_cache *cache, mrw_error *error)
{
    const mrw_allocator *allocator = &cache->store->device->allocator;
    if (cache->ids.count < cache->bucket_count)
        return true;
    uint32_t count = 2 * cache->bucket_count + 255;
    mrw_model **buckets = mrw_allocate_zeroed(allocator, count, sizeof(mrw_model *), error);
    if (!buckets)
        return false;
    mrw_release(allocator, (void *)cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count = count;
    for (uint32_t i = 0; i < cache->ids.count; i++)
        link_model(cache, i);
    return true;
}

mrw_model_id mrw_cache_add(mrw_model_cache *cache, mrw_model *model, mrw_error *error)
{
    uint32_t index;
    if (reserve_bucket(cache, error) &&
        mrw_id_pool_add(&cache->ids, &cache->store->device->allocator, model, &index, error)) {
        link_model(cache, index);
        return model->id;
    }
    mrw_locate_error(error, "%s", model->info.path);
    mrw_model_free(model);
    return (mrw_model_id){0};
}

void mrw_cache_replace(mrw_model_cache *cache, mrw_model *old, mrw_model *model)
{
    const uint32_t index = old->id.index;
    assert(mrw_cache_at(cache, index) == old);
    mrw_model **link = bucket_of(cache, old->info.path);
    while (*link != old)
        link = &(*link)->next_in_bucket;
    *link = old->next_in_bucket;
    mrw_store_evict(cache->store, old);
    mrw_model_free(old);
    cache->ids.slots[index].item = model;
    link_model(cache, index);
}

void mrw_cache_remove(mrw_model_cache *cache, mrw_model *model)
{
    const uint32_t index = model->id.index;
    mrw_cache_replace(cache, model, NULL);
    mrw_id_pool_remove(&cache->ids, index);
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
    for (uint32_t i = 0; i < cache->ids.count; i++)
        assert(!mrw_cache_at(cache, i));
    mrw_id_pool_release(&cache->ids, &cache->store->device->allocator);
    mrw_release(&cache->store->device->allocator, (void *)cache->buckets);
    cache->buckets = NULL;
    cache->bucket_count = 0;
}

void mrw_cache_evict_each(mrw_model_cache *cache, void (*evict)(mrw_store *, mrw_model *))
{
    for (uint32_t i = 0; i < cache->ids.count; i++) {
        if (mrw_cache_at(cache, i))
            evict(cache->store, mrw_cache_at(cache, i));
    }
}

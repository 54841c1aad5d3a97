/* The models of the current session, by id and by path. */
#ifndef MRW_MODEL_CACHE_H
#define MRW_MODEL_CACHE_H

#include "core/model/model.h"

/* The renderer owns it, and it owns the models. */
typedef struct mrw_model_cache {
    mrw_id_pool ids;
    mrw_hash_table by_path;
    struct mrw_store *store;
    uint32_t session; /* changes when the cache is cleared, which cancels loads under way */
} mrw_model_cache;

/* NULL for a stale id. */
mrw_model *mrw_cache_get(const mrw_model_cache *cache, mrw_model_id id, mrw_error *error);

/* NULL also for a model whose geometry is broken. */
mrw_model *mrw_cache_get_drawable(const mrw_model_cache *cache, mrw_model_id id, mrw_error *error);

/* NULL if there is none. An engine's resident copy and the whole file are two models. */
mrw_model *mrw_cache_find(const mrw_model_cache *cache, const char *path, bool resident);

/* The model in a slot below ids.count, or NULL if that is free. */
static inline mrw_model *mrw_cache_at(const mrw_model_cache *cache, uint32_t index)
{
    assert(index < cache->ids.count);
    return cache->ids.slots[index].item;
}

/* Takes the model over, and frees it on failure. */
mrw_model_id mrw_cache_add(mrw_model_cache *cache, mrw_model *model, mrw_error *error);

/* Nothing queued may use a model that the following free. */
void mrw_cache_replace(mrw_model_cache *cache, mrw_model *old, mrw_model *model);
void mrw_cache_remove(mrw_model_cache *cache, mrw_model *model);
void mrw_cache_clear(mrw_model_cache *cache);

/* It must be empty. */
void mrw_cache_release(mrw_model_cache *cache);

/* Applies one of the store's evictions to every model. */
void mrw_cache_evict_each(mrw_model_cache *cache, void (*evict)(struct mrw_store *, mrw_model *));

#endif

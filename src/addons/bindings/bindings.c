/* Keeping owners, admitting their candidates, and answering draws. */
#include "addons/bindings/bindings.h"

#include "core/base/base.h"
#include "core/base/memory.h"

/* Twice what a server needs for a record on every entity. */
#define MOST_RECORDS 8192u
#define MOST_RECORD_MEBIBYTES 16u

static bool has_texture(const mrw_candidate *list, uint64_t texture_key)
{
    while (list && list->entry->texture_key != texture_key)
        list = list->next_admitted;
    return list != NULL;
}

/* It only links candidates, so it cannot fail and rebuilds none. */
static void admit(mrw_bindings *bindings, uint32_t index)
{
    if (!mrw_is_usable_entity(index))
        return;
    mrw_bound_entity *entity = &bindings->entities[index];
    entity->drawn = entity->drawn && entity->owners;
    entity->admitted = NULL;
    const mrw_candidate **end = &entity->admitted;
    uint32_t room = MRW_MAX_BOUND_TEXTURES;
    for (mrw_owner *owner = entity->owners; owner && room > 0; owner = owner->next_on_entity) {
        for (uint32_t i = 0; i < owner->candidate_count && room > 0; i++) {
            mrw_candidate *candidate = &owner->candidates[i];
            if (has_texture(entity->admitted, candidate->entry->texture_key))
                continue;
            candidate->info.entity_drawn = entity->drawn;
            candidate->next_admitted = NULL;
            *end = candidate;
            end = &candidate->next_admitted;
            room--;
        }
    }
}

const mrw_candidate *mrw_bindings_admitted(const mrw_bindings *bindings, uint32_t entity,
                                           uint32_t index)
{
    const mrw_candidate *candidate =
        mrw_is_usable_entity(entity) ? bindings->entities[entity].admitted : NULL;
    for (; candidate && index > 0; index--)
        candidate = candidate->next_admitted;
    return candidate;
}

mrw_owner *mrw_bindings_find(const mrw_bindings *bindings, uint32_t id)
{
    mrw_owner *owner = bindings->buckets[id % MRW_OWNER_BUCKETS];
    while (owner && owner->id != id)
        owner = owner->next_in_bucket;
    return owner;
}

/* Where the owner is among those of its entity, or belongs. */
static mrw_owner **place_on_entity(mrw_bindings *bindings, const mrw_owner *owner)
{
    mrw_owner **link = &bindings->entities[owner->entity].owners;
    while (*link && (*link)->id > owner->id)
        link = &(*link)->next_on_entity;
    return link;
}

static void attach(mrw_bindings *bindings, mrw_owner *owner)
{
    mrw_owner **link = &bindings->buckets[owner->id % MRW_OWNER_BUCKETS];
    owner->next_in_bucket = *link;
    *link = owner;
    if (mrw_is_usable_entity(owner->entity)) {
        link = place_on_entity(bindings, owner);
        owner->next_on_entity = *link;
        *link = owner;
    }
    if (!mrw_is_console_id(owner->id)) {
        bindings->record_count++;
        bindings->record_bytes += owner->capacity;
    }
}

static void detach(mrw_bindings *bindings, const mrw_owner *owner)
{
    mrw_owner **link = &bindings->buckets[owner->id % MRW_OWNER_BUCKETS];
    while (*link != owner)
        link = &(*link)->next_in_bucket;
    *link = owner->next_in_bucket;
    if (mrw_is_usable_entity(owner->entity))
        *place_on_entity(bindings, owner) = owner->next_on_entity;
    if (!mrw_is_console_id(owner->id)) {
        bindings->record_count--;
        bindings->record_bytes -= owner->capacity;
    }
}

static bool check_record_room(const mrw_bindings *bindings, const mrw_owner *old, size_t size,
                              mrw_error *error)
{
    if (!old && bindings->record_count == MOST_RECORDS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the server keeps more than %u records at once",
                        MOST_RECORDS);
    size_t others = bindings->record_bytes - (old ? old->capacity : 0);
    return others + size <= MOST_RECORD_MEBIBYTES << 20 ||
           MRW_FAIL(error, MRW_ERROR_LIMIT, "the server's records need more than %u MiB",
                    MOST_RECORD_MEBIBYTES);
}

/* A record keeps its block while it fits. The console's draft borrows values from its old one. */
static mrw_owner *find_block(const mrw_bindings *bindings, mrw_owner *old, const mrw_draft *draft,
                             mrw_error *error)
{
    size_t size = mrw_owner_size(draft);
    if (!mrw_is_console_id(draft->id)) {
        if (old && size <= old->capacity)
            return old;
        if (!check_record_room(bindings, old, size, error))
            return NULL;
    }
    mrw_owner *block = mrw_allocate(&bindings->device->allocator, 1, size, error);
    if (block)
        block->capacity = size;
    return block;
}

mrw_owner *mrw_bindings_commit(mrw_bindings *bindings, const mrw_draft *draft, mrw_error *error)
{
    mrw_owner *old = mrw_bindings_find(bindings, draft->id);
    mrw_owner *owner = find_block(bindings, old, draft, error);
    if (!owner)
        return NULL;
    uint32_t old_entity = old ? old->entity : draft->entity;
    if (old)
        detach(bindings, old);
    mrw_owner_fill(owner, draft);
    attach(bindings, owner);
    if (old != owner)
        mrw_release(&bindings->device->allocator, old);

    admit(bindings, draft->entity);
    if (old_entity != draft->entity)
        admit(bindings, old_entity);
    return owner;
}

void mrw_bindings_remove(mrw_bindings *bindings, uint32_t id)
{
    mrw_owner *owner = mrw_bindings_find(bindings, id);
    if (!owner)
        return;
    detach(bindings, owner);
    admit(bindings, owner->entity);
    mrw_release(&bindings->device->allocator, owner);
}

void mrw_bindings_clear(mrw_bindings *bindings)
{
    for (uint32_t i = 0; i < MRW_OWNER_BUCKETS; i++) {
        while (bindings->buckets[i]) {
            mrw_owner *owner = bindings->buckets[i];
            bindings->buckets[i] = owner->next_in_bucket;
            mrw_release(&bindings->device->allocator, owner);
        }
    }
    memset(bindings->entities, 0, sizeof bindings->entities);
    bindings->record_count = 0;
    bindings->record_bytes = 0;
    mrw_presets_drop(&bindings->presets);
    bindings->presets.session++;
}

static void follow_renderer(mrw_listener *listener, mrw_event event)
{
    mrw_bindings *bindings = MRW_CONTAINER_OF(listener, mrw_bindings, listener);
    if (event == MRW_EVENT_PROGRAMS_RELOADED || event == MRW_EVENT_GPU_RELEASED)
        return;
    /* Also on connecting and leaving: what one side allowed must not reach the next. */
    mrw_bindings_clear(bindings);
    mrw_string_table_release(&bindings->strings, &bindings->device->allocator);
    if (event != MRW_EVENT_SHUT_DOWN)
        return;
    bindings->renderer->materials.entity_hook = (mrw_entity_hook){0};
    mrw_renderer_remove_listener(bindings->renderer, listener);
    mrw_release(&bindings->device->allocator, bindings);
}

static uint32_t find_bound(void *user, uint32_t entity,
                           mrw_entity_material bound[MRW_MAX_BOUND_TEXTURES])
{
    mrw_bindings *bindings = user;
    if (mrw_bindings_admitted(bindings, entity, 0) && !bindings->entities[entity].drawn) {
        bindings->entities[entity].drawn = true;
        admit(bindings, entity);
    }
    uint32_t count = 0;
    for (const mrw_candidate *candidate = mrw_bindings_admitted(bindings, entity, 0); candidate;
         candidate = candidate->next_admitted)
        bound[count++] = (mrw_entity_material){candidate->entry->texture_key,
                                               candidate->entry->material, candidate->values};
    return count;
}

mrw_bindings *mrw_bindings_open(mrw_renderer *renderer, mrw_error *error)
{
    mrw_materials *materials = &renderer->materials;
    if (mrw_bindings_of(materials))
        return mrw_bindings_of(materials);
    mrw_bindings *bindings =
        mrw_allocate_zeroed(&materials->device->allocator, 1, sizeof *bindings, error);
    if (bindings) {
        bindings->device = materials->device;
        bindings->presets.materials = materials;
        materials->entity_hook = (mrw_entity_hook){find_bound, bindings};
        bindings->renderer = renderer;
        bindings->listener.notify = follow_renderer;
        mrw_renderer_add_listener(renderer, &bindings->listener);
    }
    return bindings;
}

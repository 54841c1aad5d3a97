#include "addons/bindings/requests.h"

#include "core/base/base.h"

#include <math.h>

uint32_t mrw_find_pair(const mrw_requests *requests, mrw_pair pair)
{
    uint32_t place = 0;
    while (place < requests->pair_count && (requests->pairs[place].preset != pair.preset ||
                                            requests->pairs[place].material != pair.material))
        place++;
    return place;
}

uint32_t mrw_find_override(const mrw_requests *requests, uint16_t key)
{
    uint32_t place = 0;
    while (place < requests->override_count && requests->overrides[place].key != key)
        place++;
    return place;
}

static bool remove_item(void *items, uint32_t *count, uint32_t place, size_t size)
{
    if (place == *count)
        return false;
    char *gap = (char *)items + place * size;
    memmove(gap, gap + size, (--*count - place) * size);
    return true;
}

bool mrw_remove_pair(mrw_requests *requests, mrw_pair pair)
{
    return remove_item(requests->pairs, &requests->pair_count, mrw_find_pair(requests, pair),
                       sizeof pair);
}

bool mrw_remove_override(mrw_requests *requests, uint16_t key)
{
    return remove_item(requests->overrides, &requests->override_count,
                       mrw_find_override(requests, key), sizeof(mrw_override));
}

void mrw_copy_requests(mrw_requests *copy, const mrw_requests *requests)
{
    copy->pair_count = requests->pair_count;
    copy->override_count = requests->override_count;
    for (uint32_t i = 0; i < requests->pair_count; i++)
        copy->pairs[i] = requests->pairs[i];
    for (uint32_t i = 0; i < requests->override_count; i++)
        copy->overrides[i] = requests->overrides[i];
}

bool mrw_check_request_room(uint32_t count, const char *items, mrw_error *error)
{
    return count < MRW_MAX_ENTITY_REQUESTS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT, "the server gives one entity more than %d %s",
                    MRW_MAX_ENTITY_REQUESTS, items);
}

bool mrw_check_entity(uint32_t entity, mrw_error *error)
{
    return mrw_is_usable_entity(entity) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the entity is %u; it must be 1 to %d", entity,
                    MRW_MAX_ENTITY);
}

bool mrw_check_override(const char *key, float value, mrw_error *error)
{
    const char *slash = key ? strchr(key, '/') : NULL;
    if (!key || !*(slash ? slash + 1 : key))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the key names no parameter; write \"name\" or \"texture/name\"");
    return isfinite(value) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the value of %s is not a finite number", key);
}

/* What a server asks for one entity, as both ends keep it: two ordered lists of string ids. */
#ifndef MRW_BINDINGS_REQUESTS_H
#define MRW_BINDINGS_REQUESTS_H

#include <marrow/wire.h>

#include <string.h>

typedef struct mrw_pair {
    uint16_t preset, material;
} mrw_pair;

typedef struct mrw_override {
    uint16_t key;
    float value;
} mrw_override;

/* The arrays are borrowed. */
typedef struct mrw_requests {
    mrw_pair *pairs;
    mrw_override *overrides;
    uint32_t pair_count, override_count;
} mrw_requests;

/* Each gives the place in its list, or the list's count. */
uint32_t mrw_find_pair(const mrw_requests *requests, mrw_pair pair);
uint32_t mrw_find_override(const mrw_requests *requests, uint16_t key);

/* Each keeps the order of the rest, and tells whether there was anything to remove. */
bool mrw_remove_pair(mrw_requests *requests, mrw_pair pair);
bool mrw_remove_override(mrw_requests *requests, uint16_t key);

/* `copy` has arrays of its own that are long enough. */
void mrw_copy_requests(mrw_requests *copy, const mrw_requests *requests);

/* Fails if a list of `count` items, which `items` names, may not grow. */
bool mrw_check_request_room(uint32_t count, const char *items, mrw_error *error);

static inline bool mrw_is_usable_entity(uint32_t entity)
{
    return entity >= 1 && entity <= MRW_MAX_ENTITY;
}

/* For what a host passes in. A server's numbers are never an error. */
bool mrw_check_entity(uint32_t entity, mrw_error *error);
bool mrw_check_override(const char *key, float value, mrw_error *error);

static inline uint32_t mrw_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif

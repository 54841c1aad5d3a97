/* The protocol between a server and its clients, and the lists that it keeps in step. It needs
 * no renderer. */
#ifndef MRW_BINDINGS_PROTOCOL_H
#define MRW_BINDINGS_PROTOCOL_H

#include <marrow/wire.h>

#include <string.h>

/* A binding: the string ids of a preset's path and of one of its materials. */
typedef struct mrw_pair {
    uint16_t preset, material;
} mrw_pair;

/* A parameter's value, by the string id of its key. */
typedef struct mrw_override {
    uint16_t key;
    float value;
} mrw_override;

/* What a server asks for one entity, as both ends keep it. The arrays are borrowed. */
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

/* The four messages. Decoding checks a whole one before anything acts on it. */

/* As many as fit in an update that holds nothing else. */
#define MRW_PAIRS_PER_MESSAGE 46u
#define MRW_OVERRIDES_PER_MESSAGE 30u
#define MRW_KEYS_PER_MESSAGE 92u

/* The mask of an update: which parts of its record it holds. */
enum {
    MRW_CHANGES_ENTITY = 1,
    MRW_CHANGES_PAIRS = 2,
    MRW_CHANGES_OVERRIDES = 4
};

/* What a message says about one record, as a plain value. */
typedef struct mrw_change {
    uint16_t record;
    uint16_t fields; /* of MRW_CHANGES_ bits */
    uint32_t entity;

    bool empties_pairs, empties_overrides;
    uint32_t added_count, removed_count, set_count, unset_count;
    mrw_pair added[MRW_PAIRS_PER_MESSAGE], removed[MRW_PAIRS_PER_MESSAGE];
    mrw_override set[MRW_OVERRIDES_PER_MESSAGE];
    uint16_t unset[MRW_KEYS_PER_MESSAGE];
} mrw_change;

/* Whether a create, update or destroy is about a player, a weapon or anything but materials. */
bool mrw_is_foreign_record(const uint8_t *payload, size_t size);

/* `text` points into the payload. */
bool mrw_decode_string(const uint8_t *payload, size_t size, uint16_t *id, const char **text,
                       mrw_error *error);
bool mrw_decode_change(mrw_message_kind kind, const uint8_t *payload, size_t size,
                       mrw_change *change, mrw_error *error);

/* What these are given must fit in a message. */
mrw_message mrw_encode_string(uint16_t id, const char *text);
mrw_message mrw_encode_create(uint16_t record, uint32_t entity);
mrw_message mrw_encode_move(uint16_t record, uint32_t entity);
mrw_message mrw_encode_no_pairs(uint16_t record);
mrw_message mrw_encode_pairs(uint16_t record, const mrw_pair *pairs, uint32_t count);
mrw_message mrw_encode_overrides(uint16_t record, const mrw_override *overrides, uint32_t count);
mrw_message mrw_encode_unset(uint16_t record, uint16_t key);
mrw_message mrw_encode_destroy(uint16_t record);

#endif

/* The protocol between a server and its clients, and the lists that it keeps in step. It needs
 * no renderer. */
#ifndef MRW_BINDINGS_PROTOCOL_H
#define MRW_BINDINGS_PROTOCOL_H

#include <marrow/wire.h>

#include <string.h>

/* The two lists that a server keeps for an entity, in their order on the wire. */
typedef enum mrw_list_kind {
    MRW_LIST_BINDINGS,
    MRW_LIST_PARAMETERS,
    MRW_LIST_COUNT
} mrw_list_kind;

/* An item of either list, which its strings' ids identify. */
typedef struct mrw_request {
    uint16_t name;     /* a preset's path, or a parameter's key */
    uint16_t material; /* of that preset; 0 in a parameter */
    float value;       /* 0 in a binding */
} mrw_request;

/* One list, as both ends keep it. The array is borrowed. */
typedef struct mrw_requests {
    mrw_request *items;
    uint32_t count;
} mrw_requests;

/* Gives its place in the list, or the list's count. */
uint32_t mrw_find_request(mrw_requests list, mrw_request request);

/* Keeps the order of the rest, and tells whether there was anything to remove. */
bool mrw_remove_request(mrw_requests *list, mrw_request request);

/* Fails if a list has no such place. */
bool mrw_check_request_place(mrw_list_kind kind, uint32_t place, mrw_error *error);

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

/* What a message does to one list. */
typedef struct mrw_list_change {
    bool empties;
    mrw_requests put, removed;
} mrw_list_change;

/* What a message says about one string or record. It borrows its text and its requests. */
typedef struct mrw_change {
    mrw_message_kind kind;
    uint16_t id;
    const char *text; /* of a string */
    bool is_foreign;  /* a record of a player, a weapon or anything but materials, and not read */
    bool moves;       /* to `entity`; a create always does */
    uint32_t entity;
    mrw_list_change lists[MRW_LIST_COUNT];
} mrw_change;

static inline bool mrw_changes_list(const mrw_list_change *list)
{
    return list->empties || list->put.count > 0 || list->removed.count > 0;
}

/* The change points into the payload and `requests`. No request takes less than two bytes. */
#define MRW_MAX_MESSAGE_REQUESTS (MRW_MAX_MESSAGE_SIZE / 2)
bool mrw_decode_change(mrw_message_kind kind, const uint8_t *payload, size_t size,
                       mrw_request requests[MRW_MAX_MESSAGE_REQUESTS], mrw_change *change,
                       mrw_error *error);

/* What these are given must fit in a message. */
mrw_message mrw_encode_string(uint16_t id, const char *text);
mrw_message mrw_encode_record(const mrw_change *change);

#endif

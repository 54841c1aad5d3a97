/* The bytes of the four messages. Reading checks a whole message before anything acts on it. */
#ifndef MRW_BINDINGS_CODEC_H
#define MRW_BINDINGS_CODEC_H

#include "addons/bindings/requests.h"

/* As many as fit in an update that holds nothing else. */
#define MRW_PAIRS_PER_MESSAGE 46u
#define MRW_OVERRIDES_PER_MESSAGE 30u
#define MRW_KEYS_PER_MESSAGE 92u

typedef enum mrw_field {
    MRW_FIELD_ENTITY = 1,
    MRW_FIELD_PAIRS = 2,
    MRW_FIELD_OVERRIDES = 4
} mrw_field;

/* What a message says about one record. */
typedef struct mrw_change {
    uint16_t record;
    uint16_t fields; /* of mrw_field */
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

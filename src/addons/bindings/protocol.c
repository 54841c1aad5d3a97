#include "addons/bindings/protocol.h"

#include "core/base/base.h"

#include <math.h>

#define MATERIAL_TYPE 3u
#define EMPTY_LIST 255u
#define ALL_FIELDS (MRW_CHANGES_ENTITY | MRW_CHANGES_PAIRS | MRW_CHANGES_OVERRIDES)

const char *mrw_message_name(mrw_message_kind kind)
{
    static const char names[MRW_MESSAGE_KIND_COUNT][16] = {"ncl_str_reg", "nsync_create",
                                                           "nsync_update", "nsync_destroy"};
    return (unsigned)kind < MRW_MESSAGE_KIND_COUNT ? names[kind] : NULL;
}

const char *mrw_message_short_name(mrw_message_kind kind)
{
    static const char names[MRW_MESSAGE_KIND_COUNT][12] = {"ncl_str_reg", "mrw_create",
                                                           "mrw_update", "mrw_destroy"};
    return (unsigned)kind < MRW_MESSAGE_KIND_COUNT ? names[kind] : NULL;
}

/* Lists of requests. */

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

/* Decoding. */

/* After its first fault a reader gives zeros, so its callers need only look at the end. */
typedef struct reader {
    const uint8_t *next;
    size_t left;
    const char *fault;
} reader;

static const char truncated[] = "the message is truncated";

static void reject(reader *in, const char *fault)
{
    if (!in->fault)
        in->fault = fault;
    in->left = 0;
}

static reader start_reading(const uint8_t *payload, size_t size)
{
    reader in = {payload, size, NULL};
    if (size > MRW_MAX_MESSAGE_SIZE)
        reject(&in, "the message is longer than 192 bytes");
    return in;
}

static bool finish_reading(reader *in, mrw_error *error)
{
    if (in->left > 0)
        reject(in, "bytes are left over at the end of the message");
    return !in->fault || MRW_FAIL(error, MRW_ERROR_CORRUPT, "%s", in->fault);
}

static uint32_t read_number(reader *in, size_t size)
{
    if (in->left < size) {
        reject(in, truncated);
        return 0;
    }
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint32_t)*in->next++ << 8 * i;
    in->left -= size;
    return number;
}

static uint16_t read_id(reader *in)
{
    return (uint16_t)read_number(in, 2);
}

static mrw_pair read_pair(reader *in)
{
    uint16_t preset = read_id(in);
    return (mrw_pair){preset, read_id(in)};
}

static mrw_override read_override(reader *in)
{
    mrw_override override = {.key = read_id(in)};
    uint32_t bits = read_number(in, 4);
    memcpy(&override.value, &bits, sizeof bits);
    if (!isfinite(override.value))
        reject(in, "a parameter's value is not finite");
    return override;
}

/* A count past `most` promises more bytes than any message has. */
static uint32_t read_count(reader *in, uint32_t most)
{
    uint32_t count = read_number(in, 1);
    if (count <= most)
        return count;
    reject(in, truncated);
    return 0;
}

static bool read_empty_mark(reader *in)
{
    return in->left > 0 && *in->next == EMPTY_LIST && read_number(in, 1) != 0;
}

static void read_pairs(reader *in, mrw_change *change)
{
    change->empties_pairs = read_empty_mark(in);
    if (change->empties_pairs)
        return;
    change->added_count = read_count(in, MRW_PAIRS_PER_MESSAGE);
    for (uint32_t i = 0; i < change->added_count; i++)
        change->added[i] = read_pair(in);
    change->removed_count = read_count(in, MRW_PAIRS_PER_MESSAGE);
    for (uint32_t i = 0; i < change->removed_count; i++)
        change->removed[i] = read_pair(in);
}

static void read_overrides(reader *in, mrw_change *change)
{
    change->empties_overrides = read_empty_mark(in);
    if (change->empties_overrides)
        return;
    change->set_count = read_count(in, MRW_OVERRIDES_PER_MESSAGE);
    for (uint32_t i = 0; i < change->set_count; i++)
        change->set[i] = read_override(in);
    change->unset_count = read_count(in, MRW_KEYS_PER_MESSAGE);
    for (uint32_t i = 0; i < change->unset_count; i++)
        change->unset[i] = read_id(in);
}

bool mrw_is_foreign_record(const uint8_t *payload, size_t size)
{
    return size > 0 && payload[0] != MATERIAL_TYPE;
}

bool mrw_decode_string(const uint8_t *payload, size_t size, uint16_t *id, const char **text,
                       mrw_error *error)
{
    reader in = start_reading(payload, size);
    *id = read_id(&in);
    *text = (const char *)in.next;
    while (read_number(&in, 1) != 0)
        continue;
    return finish_reading(&in, error);
}

bool mrw_decode_change(mrw_message_kind kind, const uint8_t *payload, size_t size,
                       mrw_change *change, mrw_error *error)
{
    reader in = start_reading(payload, size);
    read_number(&in, 1);
    *change = (mrw_change){.record = read_id(&in)};
    if (kind != MRW_MESSAGE_DESTROY)
        change->fields = kind == MRW_MESSAGE_CREATE ? ALL_FIELDS : read_id(&in);
    if (change->fields > ALL_FIELDS)
        reject(&in, "the mask names a field that materials do not have");

    if (change->fields & MRW_CHANGES_ENTITY)
        change->entity = read_number(&in, 4);
    if (change->fields & MRW_CHANGES_PAIRS)
        read_pairs(&in, change);
    if (change->fields & MRW_CHANGES_OVERRIDES)
        read_overrides(&in, change);

    bool removes = change->empties_pairs || change->empties_overrides ||
                   change->removed_count > 0 || change->unset_count > 0;
    if (kind == MRW_MESSAGE_CREATE && removes)
        reject(&in, "a new record has nothing to remove");
    return finish_reading(&in, error);
}

/* Encoding. */

static void write_number(mrw_message *message, uint32_t number, size_t size)
{
    assert(message->size + size <= MRW_MAX_MESSAGE_SIZE);
    for (size_t i = 0; i < size; i++)
        message->payload[message->size++] = (uint8_t)(number >> 8 * i);
}

static mrw_message start_record(mrw_message_kind kind, uint16_t record)
{
    mrw_message message = {.kind = kind};
    write_number(&message, MATERIAL_TYPE, 1);
    write_number(&message, record, 2);
    return message;
}

static mrw_message start_update(uint16_t record, uint16_t field)
{
    mrw_message message = start_record(MRW_MESSAGE_UPDATE, record);
    write_number(&message, field, 2);
    return message;
}

mrw_message mrw_encode_string(uint16_t id, const char *text)
{
    mrw_message message = {.kind = MRW_MESSAGE_STRING};
    write_number(&message, id, 2);
    do
        write_number(&message, (uint8_t)*text, 1);
    while (*text++);
    return message;
}

mrw_message mrw_encode_create(uint16_t record, uint32_t entity)
{
    mrw_message message = start_record(MRW_MESSAGE_CREATE, record);
    write_number(&message, entity, 4);
    write_number(&message, 0, 4); /* the four counts of two empty lists */
    return message;
}

mrw_message mrw_encode_move(uint16_t record, uint32_t entity)
{
    mrw_message message = start_update(record, MRW_CHANGES_ENTITY);
    write_number(&message, entity, 4);
    return message;
}

mrw_message mrw_encode_no_pairs(uint16_t record)
{
    mrw_message message = start_update(record, MRW_CHANGES_PAIRS);
    write_number(&message, EMPTY_LIST, 1);
    return message;
}

mrw_message mrw_encode_pairs(uint16_t record, const mrw_pair *pairs, uint32_t count)
{
    mrw_message message = start_update(record, MRW_CHANGES_PAIRS);
    write_number(&message, count, 1);
    for (uint32_t i = 0; i < count; i++) {
        write_number(&message, pairs[i].preset, 2);
        write_number(&message, pairs[i].material, 2);
    }
    write_number(&message, 0, 1);
    return message;
}

mrw_message mrw_encode_overrides(uint16_t record, const mrw_override *overrides, uint32_t count)
{
    mrw_message message = start_update(record, MRW_CHANGES_OVERRIDES);
    write_number(&message, count, 1);
    for (uint32_t i = 0; i < count; i++) {
        write_number(&message, overrides[i].key, 2);
        write_number(&message, mrw_float_bits(overrides[i].value), 4);
    }
    write_number(&message, 0, 1);
    return message;
}

mrw_message mrw_encode_unset(uint16_t record, uint16_t key)
{
    mrw_message message = start_update(record, MRW_CHANGES_OVERRIDES);
    write_number(&message, 0, 1);
    write_number(&message, 1, 1);
    write_number(&message, key, 2);
    return message;
}

mrw_message mrw_encode_destroy(uint16_t record)
{
    return start_record(MRW_MESSAGE_DESTROY, record);
}

#include "addons/bindings/protocol.h"

#include "core/base/base.h"

#include <math.h>

#define MATERIAL_TYPE 3u
#define EMPTY_LIST 255u

/* The mask of an update: which parts of its record it holds. */
#define ENTITY_FIELD 1u
#define LIST_FIELD(kind) (2u << (kind))
#define ALL_FIELDS 7u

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

uint32_t mrw_find_request(mrw_requests list, mrw_request request)
{
    uint32_t place = 0;
    while (place < list.count && (list.items[place].name != request.name ||
                                  list.items[place].material != request.material))
        place++;
    return place;
}

bool mrw_remove_request(mrw_requests *list, mrw_request request)
{
    uint32_t place = mrw_find_request(*list, request);
    if (place == list->count)
        return false;
    memmove(list->items + place, list->items + place + 1, (--list->count - place) * sizeof request);
    return true;
}

bool mrw_check_request_place(mrw_list_kind kind, uint32_t place, mrw_error *error)
{
    return place < MRW_MAX_ENTITY_REQUESTS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT, "the server gives one entity more than %d %s",
                    MRW_MAX_ENTITY_REQUESTS, kind == MRW_LIST_BINDINGS ? "bindings" : "parameters");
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
    mrw_request *spare; /* where the next request goes */
} reader;

static void reject(reader *in, const char *fault)
{
    if (!in->fault)
        in->fault = fault;
    in->left = 0;
}

static uint32_t read_number(reader *in, size_t size)
{
    if (in->left < size) {
        reject(in, "the message is truncated");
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

static mrw_requests read_requests(reader *in, mrw_list_kind kind, uint32_t count, bool are_put)
{
    mrw_requests list = {in->spare, 0};
    for (; list.count < count && !in->fault; list.count++) {
        mrw_request request = {.name = read_id(in)};
        request.material = kind == MRW_LIST_BINDINGS ? read_id(in) : 0;
        uint32_t bits = kind == MRW_LIST_PARAMETERS && are_put ? read_number(in, 4) : 0;
        memcpy(&request.value, &bits, sizeof bits);
        if (!isfinite(request.value))
            reject(in, "a parameter's value is not finite");
        *in->spare++ = request;
    }
    return list;
}

static mrw_list_change read_list_change(reader *in, mrw_list_kind kind)
{
    uint32_t count = read_number(in, 1);
    mrw_list_change list = {.empties = count == EMPTY_LIST};
    if (!list.empties) {
        list.put = read_requests(in, kind, count, true);
        list.removed = read_requests(in, kind, read_number(in, 1), false);
    }
    return list;
}

static void read_record(reader *in, mrw_change *change)
{
    bool creates = change->kind == MRW_MESSAGE_CREATE;
    read_number(in, 1);
    change->id = read_id(in);
    if (change->kind == MRW_MESSAGE_DESTROY)
        return;
    uint32_t fields = creates ? ALL_FIELDS : read_id(in);
    if (fields > ALL_FIELDS)
        reject(in, "the mask names a field that materials do not have");

    change->moves = fields & ENTITY_FIELD;
    change->entity = change->moves ? read_number(in, 4) : 0;
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++) {
        if (fields & LIST_FIELD(i))
            change->lists[i] = read_list_change(in, i);
        if (creates && (change->lists[i].empties || change->lists[i].removed.count))
            reject(in, "a new record has nothing to remove");
    }
}

bool mrw_decode_change(mrw_message_kind kind, const uint8_t *payload, size_t size,
                       mrw_request requests[MRW_MAX_MESSAGE_REQUESTS], mrw_change *change,
                       mrw_error *error)
{
    *change = (mrw_change){.kind = kind};
    change->is_foreign = kind != MRW_MESSAGE_STRING && size > 0 && payload[0] != MATERIAL_TYPE;
    if (change->is_foreign)
        return true;
    reader in = {payload, size, .spare = requests};
    if (size > MRW_MAX_MESSAGE_SIZE)
        reject(&in, "the message is longer than 192 bytes");
    if (kind == MRW_MESSAGE_STRING) {
        change->id = read_id(&in);
        change->text = (const char *)in.next;
        while (read_number(&in, 1) != 0)
            continue;
    } else {
        read_record(&in, change);
    }
    assert(in.spare <= requests + MRW_MAX_MESSAGE_REQUESTS);
    if (in.left > 0)
        reject(&in, "bytes are left over at the end of the message");
    return !in.fault || MRW_FAIL(error, MRW_ERROR_CORRUPT, "%s", in.fault);
}

/* Encoding. */

static void write_number(mrw_message *message, uint32_t number, size_t size)
{
    assert(message->size + size <= MRW_MAX_MESSAGE_SIZE);
    for (size_t i = 0; i < size; i++)
        message->payload[message->size++] = (uint8_t)(number >> 8 * i);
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

static void write_requests(mrw_message *message, mrw_list_kind kind, mrw_requests list,
                           bool are_put)
{
    write_number(message, list.count, 1);
    for (uint32_t i = 0; i < list.count; i++) {
        write_number(message, list.items[i].name, 2);
        if (kind == MRW_LIST_BINDINGS)
            write_number(message, list.items[i].material, 2);
        else if (are_put)
            write_number(message, mrw_float_bits(list.items[i].value), 4);
    }
}

mrw_message mrw_encode_record(const mrw_change *change)
{
    uint32_t fields = change->moves ? ENTITY_FIELD : 0;
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++) {
        if (change->kind == MRW_MESSAGE_CREATE || mrw_changes_list(&change->lists[i]))
            fields |= LIST_FIELD(i);
    }
    mrw_message message = {.kind = change->kind};
    write_number(&message, MATERIAL_TYPE, 1);
    write_number(&message, change->id, 2);
    if (change->kind == MRW_MESSAGE_UPDATE)
        write_number(&message, fields, 2);
    if (change->moves)
        write_number(&message, change->entity, 4);
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++) {
        if (change->lists[i].empties) {
            write_number(&message, EMPTY_LIST, 1);
        } else if (fields & LIST_FIELD(i)) {
            write_requests(&message, i, change->lists[i].put, true);
            write_requests(&message, i, change->lists[i].removed, false);
        }
    }
    return message;
}

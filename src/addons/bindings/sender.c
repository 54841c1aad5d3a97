/* Each call does all that can fail, then changes the state, then sends. */
#include "addons/bindings/sender.h"

#include "addons/bindings/codec.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"

/* It leaves an id for the record of every entity. */
#define HIGHEST_FIRST_ID (UINT16_MAX - MRW_MAX_ENTITY)

static bool resolve(mrw_sender_desc *desc, mrw_error *error)
{
    if (!desc->send)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "set the function that sends a message");
    if (desc->first_id > HIGHEST_FIRST_ID)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "first_id is %u; it may be at most %d",
                        desc->first_id, HIGHEST_FIRST_ID);
    desc->first_id = MRW_MAX(desc->first_id, 1);
    return mrw_allocator_resolve(&desc->allocator, error);
}

mrw_sender *mrw_sender_create_sized(const mrw_sender_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_sender_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!resolve(&given, error))
        return NULL;
    mrw_sender *sender = mrw_allocate_zeroed(&given.allocator, 1, sizeof *sender, error);
    if (sender) {
        sender->desc = given;
        sender->texts.allocator = &sender->desc.allocator;
    }
    return sender;
}

void mrw_sender_destroy(mrw_sender *sender)
{
    if (!sender)
        return;
    mrw_sender_change_map(sender);
    mrw_allocator allocator = sender->desc.allocator;
    mrw_release(&allocator, sender);
}

void mrw_sender_change_map(mrw_sender *sender)
{
    sender->clients = 0;
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
        mrw_sender_clear(sender, entity);
    mrw_arena_release(&sender->texts);
    sender->string_count = 0;
    sender->last_record = 0;
    sender->records_wrapped = false;
}

static bool check_client(uint32_t client, mrw_error *error)
{
    return client < MRW_MAX_CLIENTS ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the client is %u; it must be below %d", client,
                    MRW_MAX_CLIENTS);
}

static mrw_client_set only(uint32_t client)
{
    return (mrw_client_set)1 << client;
}

/* The clients that hold the entity's record. */
static mrw_client_set audience(const mrw_sender *sender, const mrw_sent_entity *entity)
{
    return entity->record ? sender->clients & ~entity->out_of_range : 0;
}

bool mrw_sender_add_client(mrw_sender *sender, uint32_t client, mrw_error *error)
{
    if (!check_client(client, error))
        return false;
    if (sender->clients & only(client))
        mrw_sender_remove_client(sender, client);
    sender->clients |= only(client);
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++) {
        if (audience(sender, &sender->entities[entity]) & only(client))
            mrw_send_whole_entity(sender, only(client), &sender->entities[entity]);
    }
    return true;
}

void mrw_sender_remove_client(mrw_sender *sender, uint32_t client)
{
    if (!check_client(client, NULL))
        return;
    sender->clients &= ~only(client);
    for (uint32_t i = 0; i < sender->string_count; i++)
        sender->strings[i].known_to &= ~only(client);
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
        sender->entities[entity].out_of_range &= ~only(client);
}

static bool check_string(const char *text, const char *role, mrw_error *error)
{
    size_t length = text ? strlen(text) : 0;
    return (length >= 1 && length <= MRW_MAX_STRING_LENGTH) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the %s has %.0f bytes; it must have 1 to %d", role,
                    (double)length, MRW_MAX_STRING_LENGTH);
}

static bool check_pair(uint32_t entity, const char *preset, const char *material, mrw_error *error)
{
    return mrw_check_entity(entity, error) && check_string(preset, "preset's path", error) &&
           check_string(material, "material's name", error);
}

static bool check_key(uint32_t entity, const char *key, float value, mrw_error *error)
{
    return mrw_check_entity(entity, error) && check_string(key, "key", error) &&
           mrw_check_override(key, value, error);
}

/* 0 if the string has none. */
static uint16_t id_of(const mrw_sender *sender, const char *text)
{
    uint32_t hash = mrw_hash_ignoring_case(text);
    for (uint32_t i = 0; i < sender->string_count; i++) {
        if (sender->strings[i].hash == hash && strcmp(sender->strings[i].text, text) == 0)
            return (uint16_t)(sender->desc.first_id + i);
    }
    return 0;
}

static bool intern(mrw_sender *sender, const char *text, uint16_t *id, mrw_error *error)
{
    *id = id_of(sender, text);
    if (*id)
        return true;
    if (sender->string_count == MRW_MAX_SERVER_STRINGS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "%s: this map has used %d paths, names and keys; one more would "
                        "disconnect clients",
                        text, MRW_MAX_SERVER_STRINGS);
    const char *copy = mrw_arena_copy_text(&sender->texts, text, MRW_MAX_STRING_LENGTH, error);
    if (!copy)
        return false;
    *id = (uint16_t)(sender->desc.first_id + sender->string_count);
    sender->strings[sender->string_count++] =
        (mrw_sent_string){.text = copy, .hash = mrw_hash_ignoring_case(text)};
    return true;
}

static bool is_record_in_use(const mrw_sender *sender, uint16_t record)
{
    for (uint32_t entity = 1; sender->records_wrapped && entity <= MRW_MAX_ENTITY; entity++) {
        if (sender->entities[entity].record == record)
            return true;
    }
    return false;
}

static void ensure_record(mrw_sender *sender, mrw_sent_entity *entity)
{
    if (entity->record)
        return;
    do {
        sender->records_wrapped |= sender->last_record == UINT16_MAX;
        uint16_t next = (uint16_t)(sender->last_record + 1);
        sender->last_record = MRW_MAX(next, (uint16_t)sender->desc.first_id);
    } while (is_record_in_use(sender, sender->last_record));
    entity->record = sender->last_record;
    mrw_send(sender, audience(sender, entity),
             mrw_encode_create(entity->record, mrw_drawn_entity(sender, entity)));
}

static bool reserve_pair(const mrw_sender *sender, mrw_sent_entity *entity, mrw_error *error)
{
    mrw_requests *requests = &entity->requests;
    if (!mrw_check_request_room(requests->pair_count, "bindings", error))
        return false;
    mrw_pair *pairs = mrw_reserve(&sender->desc.allocator, requests->pairs, &entity->pair_capacity,
                                  requests->pair_count + 1, sizeof *pairs, error);
    if (pairs)
        requests->pairs = pairs;
    return pairs != NULL;
}

static bool reserve_override(const mrw_sender *sender, mrw_sent_entity *entity, mrw_error *error)
{
    mrw_requests *requests = &entity->requests;
    if (!mrw_check_request_room(requests->override_count, "parameters", error))
        return false;
    mrw_override *overrides =
        mrw_reserve(&sender->desc.allocator, requests->overrides, &entity->override_capacity,
                    requests->override_count + 1, sizeof *overrides, error);
    if (overrides)
        requests->overrides = overrides;
    return overrides != NULL;
}

bool mrw_sender_bind(mrw_sender *sender, uint32_t entity, const char *preset, const char *material,
                     mrw_error *error)
{
    if (!check_pair(entity, preset, material, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    mrw_pair pair = {id_of(sender, preset), id_of(sender, material)};
    if (mrw_find_pair(&sent->requests, pair) < sent->requests.pair_count)
        return true;
    uint32_t string_count = sender->string_count;
    if (!reserve_pair(sender, sent, error) || !intern(sender, preset, &pair.preset, error) ||
        !intern(sender, material, &pair.material, error)) {
        sender->string_count = string_count;
        return false;
    }
    sent->requests.pairs[sent->requests.pair_count++] = pair;
    ensure_record(sender, sent);
    mrw_send_pairs_anew(sender, audience(sender, sent), sent);
    return true;
}

bool mrw_sender_unbind(mrw_sender *sender, uint32_t entity, const char *preset,
                       const char *material, mrw_error *error)
{
    if (!check_pair(entity, preset, material, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    mrw_pair pair = {id_of(sender, preset), id_of(sender, material)};
    if (!mrw_remove_pair(&sent->requests, pair))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "entity %u is not bound to \"%s\" of %s",
                        entity, material, preset);
    mrw_send_pairs_anew(sender, audience(sender, sent), sent);
    return true;
}

bool mrw_sender_set_parameter(mrw_sender *sender, uint32_t entity, const char *key, float value,
                              mrw_error *error)
{
    if (!check_key(entity, key, value, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    mrw_requests *requests = &sent->requests;
    mrw_override override = {id_of(sender, key), value};
    uint32_t place = mrw_find_override(requests, override.key);
    if (place == requests->override_count) {
        if (!reserve_override(sender, sent, error) || !intern(sender, key, &override.key, error))
            return false;
        requests->override_count++;
    } else if (mrw_float_bits(requests->overrides[place].value) == mrw_float_bits(value)) {
        return true;
    }
    requests->overrides[place] = override;
    ensure_record(sender, sent);
    mrw_send_overrides(sender, audience(sender, sent), sent->record, &override, 1);
    return true;
}

bool mrw_sender_remove_parameter(mrw_sender *sender, uint32_t entity, const char *key,
                                 mrw_error *error)
{
    if (!check_key(entity, key, 0, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    uint16_t id = id_of(sender, key);
    if (!mrw_remove_override(&sent->requests, id))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "entity %u has no parameter %s", entity, key);
    mrw_send(sender, audience(sender, sent), mrw_encode_unset(sent->record, id));
    return true;
}

bool mrw_sender_move(mrw_sender *sender, uint32_t entity, uint32_t drawn_entity, mrw_error *error)
{
    if (!mrw_check_entity(entity, error) || !mrw_check_entity(drawn_entity, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    if (drawn_entity != mrw_drawn_entity(sender, sent))
        mrw_send(sender, audience(sender, sent), mrw_encode_move(sent->record, drawn_entity));
    sent->moved_to = (uint16_t)drawn_entity;
    return true;
}

bool mrw_sender_set_in_range(mrw_sender *sender, uint32_t entity, uint32_t client, bool in_range,
                             mrw_error *error)
{
    if (!mrw_check_entity(entity, error) || !check_client(client, error))
        return false;
    mrw_sent_entity *sent = &sender->entities[entity];
    mrw_client_set before = audience(sender, sent);
    sent->out_of_range =
        in_range ? sent->out_of_range & ~only(client) : sent->out_of_range | only(client);
    if (audience(sender, sent) == before)
        return true;
    if (in_range)
        mrw_send_whole_entity(sender, only(client), sent);
    else
        mrw_send(sender, only(client), mrw_encode_destroy(sent->record));
    return true;
}

void mrw_sender_clear(mrw_sender *sender, uint32_t entity)
{
    if (!mrw_is_usable_entity(entity))
        return;
    mrw_sent_entity *sent = &sender->entities[entity];
    mrw_send(sender, audience(sender, sent), mrw_encode_destroy(sent->record));
    mrw_release(&sender->desc.allocator, sent->requests.pairs);
    mrw_release(&sender->desc.allocator, sent->requests.overrides);
    *sent = (mrw_sent_entity){0};
}

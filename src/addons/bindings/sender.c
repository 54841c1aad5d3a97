/* The server's side: it keeps what each entity is bound to, and tells the clients. A server
 * links it without the renderer. */
#include "addons/bindings/protocol.h"
#include "core/base/base.h"

/* It leaves an id for the record of every entity. */
#define HIGHEST_FIRST_ID (UINT16_MAX - MRW_MAX_ENTITY)

/* What an engine puts before a payload: the message's number and its length. */
#define HEADER_SIZE 2

/* A bit for each client. */
typedef uint64_t client_set;

/* A string that has an id on this map. Its text is in the sender's arena. */
typedef struct sent_string {
    const char *text;
    uint32_t hash;
    client_set known_to;
} sent_string;

/* What the server has asked for one entity. It owns the arrays of its requests. */
typedef struct sent_entity {
    mrw_requests lists[MRW_LIST_COUNT];
    uint32_t capacities[MRW_LIST_COUNT];
    client_set out_of_range;
    client_set behind; /* have missed a change, and get no other until they are sent all of it */
    uint16_t record;   /* 0 until it has had a binding or a parameter */
    uint16_t moved_to; /* 0 while it is drawn as itself */
} sent_entity;

/* How far one client's budget has gone. It is a part of the sender. */
typedef struct client_pace {
    size_t spent;
    uint32_t last_entity; /* catching up goes round from here, so that none waits for ever */
    uint32_t backlog;     /* how many entities it is behind on */
    uint16_t held[MRW_MAX_ENTITY + 1]; /* the record that each had when it fell behind */
} client_pace;

/* All that the clients have been told, to be told again to one that joins. The host owns it. */
struct mrw_sender {
    mrw_sender_desc desc;
    client_set clients;
    client_pace paces[MRW_MAX_CLIENTS];

    mrw_arena texts;
    uint32_t string_count;
    sent_string strings[MRW_MAX_SERVER_STRINGS]; /* ids count from desc.first_id */

    uint16_t last_record;
    bool records_wrapped;
    sent_entity entities[MRW_MAX_ENTITY + 1];
};

static client_set client_bit(uint32_t client)
{
    return (client_set)1 << client;
}

/* The clients that are to hold the entity's record. */
static client_set recipients(const mrw_sender *sender, const sent_entity *entity)
{
    return entity->record ? sender->clients & ~entity->out_of_range : 0;
}

static bool has_budget(const mrw_sender *sender, uint32_t client)
{
    return !sender->desc.budget || sender->paces[client].spent < sender->desc.budget;
}

/* Those of `clients` that can be told of a change now. The rest fall behind. */
static client_set admit(mrw_sender *sender, sent_entity *entity, client_set clients)
{
    for (uint32_t client = 0; client < MRW_MAX_CLIENTS && clients >> client; client++) {
        if (clients & ~entity->behind & client_bit(client) && !has_budget(sender, client)) {
            entity->behind |= client_bit(client);
            sender->paces[client].held[entity - sender->entities] = entity->record;
            sender->paces[client].backlog++;
        }
    }
    return clients & ~entity->behind;
}

static client_set admit_recipients(mrw_sender *sender, sent_entity *entity)
{
    return admit(sender, entity, recipients(sender, entity));
}

static uint32_t drawn_index(const mrw_sender *sender, const sent_entity *entity)
{
    return entity->moved_to ? entity->moved_to : (uint32_t)(entity - sender->entities);
}

/* Sending, in the order and the portions that NextClient's own server module uses. A client is
 * first sent the strings that it lacks. */

static void send_message(mrw_sender *sender, client_set clients, mrw_message message)
{
    for (uint32_t client = 0; clients; client++, clients >>= 1) {
        if (clients & 1) {
            sender->paces[client].spent += HEADER_SIZE + message.size;
            sender->desc.send(sender->desc.user, client, &message);
        }
    }
}

/* A create with empty lists, an update that only moves, or a destroy. */
static void send_record(mrw_sender *sender, client_set clients, mrw_message_kind kind,
                        const sent_entity *entity)
{
    mrw_change change = {kind, entity->record, .moves = kind != MRW_MESSAGE_DESTROY,
                         .entity = drawn_index(sender, entity)};
    send_message(sender, clients, mrw_encode_record(&change));
}

static void send_update(mrw_sender *sender, client_set clients, const sent_entity *entity,
                        mrw_list_kind kind, mrw_list_change list)
{
    mrw_change change = {MRW_MESSAGE_UPDATE, .id = entity->record};
    change.lists[kind] = list;
    send_message(sender, clients, mrw_encode_record(&change));
}

static void send_strings(mrw_sender *sender, client_set clients, mrw_request request)
{
    const uint16_t ids[] = {request.name, request.material};
    for (size_t i = 0; i < MRW_COUNT_OF(ids) && ids[i]; i++) {
        assert(ids[i] - sender->desc.first_id < sender->string_count);
        sent_string *string = &sender->strings[ids[i] - sender->desc.first_id];
        client_set lacking = clients & ~string->known_to;
        if (lacking)
            send_message(sender, lacking, mrw_encode_string(ids[i], string->text));
        string->known_to |= lacking;
    }
}

/* Emptying a list, and then putting all of it, is the only way to state an order. */
static void send_requests(mrw_sender *sender, client_set clients, const sent_entity *entity,
                          mrw_list_kind kind, mrw_requests list, bool empties_first)
{
    /* As many as fit in an update that holds nothing else. */
    const uint32_t most = kind == MRW_LIST_BINDINGS ? 46 : 30;
    for (uint32_t i = 0; i < list.count; i++)
        send_strings(sender, clients, list.items[i]);
    if (empties_first)
        send_update(sender, clients, entity, kind, (mrw_list_change){.empties = true});
    for (uint32_t first = 0; first < list.count; first += most) {
        mrw_requests portion = {list.items + first, MRW_MIN(list.count - first, most)};
        send_update(sender, clients, entity, kind, (mrw_list_change){.put = portion});
    }
}

static void send_entity(mrw_sender *sender, client_set clients, const sent_entity *entity)
{
    assert(entity->record);
    send_record(sender, clients, MRW_MESSAGE_CREATE, entity);
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++)
        send_requests(sender, clients, entity, i, entity->lists[i], false);
}

/* Lifetime. */

static bool resolve_desc(mrw_sender_desc *desc, mrw_error *error)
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
    if (!resolve_desc(&given, error))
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
    mrw_release(&sender->desc.allocator, sender);
}

void mrw_sender_change_map(mrw_sender *sender)
{
    sender->clients = 0;
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++) {
        sender->entities[entity].behind = 0;
        mrw_sender_clear(sender, entity);
    }
    mrw_arena_release(&sender->texts);
    sender->string_count = 0;
    sender->last_record = 0;
    sender->records_wrapped = false;
}

/* Clients. */

static bool check_client(uint32_t client, mrw_error *error)
{
    return client < MRW_MAX_CLIENTS ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the client is %u; it must be below %d", client,
                    MRW_MAX_CLIENTS);
}

bool mrw_sender_add_client(mrw_sender *sender, uint32_t client, mrw_error *error)
{
    if (!check_client(client, error))
        return false;
    if (sender->clients & client_bit(client))
        mrw_sender_remove_client(sender, client);
    sender->clients |= client_bit(client);
    sender->paces[client] = (client_pace){.spent = sender->desc.budget};
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++) {
        sent_entity *sent = &sender->entities[entity];
        if (admit(sender, sent, recipients(sender, sent) & client_bit(client)))
            send_entity(sender, client_bit(client), sent);
    }
    return true;
}

void mrw_sender_remove_client(mrw_sender *sender, uint32_t client)
{
    if (!check_client(client, NULL))
        return;
    sender->clients &= ~client_bit(client);
    for (uint32_t i = 0; i < sender->string_count; i++)
        sender->strings[i].known_to &= ~client_bit(client);
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++) {
        sender->entities[entity].out_of_range &= ~client_bit(client);
        sender->entities[entity].behind &= ~client_bit(client);
    }
}

/* Ids of strings and of records. */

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
        (sent_string){.text = copy, .hash = mrw_hash_ignoring_case(text)};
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

static void ensure_record(mrw_sender *sender, sent_entity *entity)
{
    if (entity->record)
        return;
    do {
        sender->records_wrapped |= sender->last_record == UINT16_MAX;
        uint16_t next = (uint16_t)(sender->last_record + 1);
        sender->last_record = MRW_MAX(next, (uint16_t)sender->desc.first_id);
    } while (is_record_in_use(sender, sender->last_record));
    entity->record = sender->last_record;
    send_record(sender, admit_recipients(sender, entity), MRW_MESSAGE_CREATE, entity);
}

/* Catching up. */

/* An entity's strings can be many times its size, so they go ahead as the budget allows. */
static bool send_strings_ahead(mrw_sender *sender, uint32_t client, const sent_entity *entity)
{
    for (const mrw_requests *list = entity->lists; list < entity->lists + MRW_LIST_COUNT; list++) {
        for (uint32_t i = 0; i < list->count && has_budget(sender, client); i++)
            send_strings(sender, client_bit(client), list->items[i]);
    }
    return has_budget(sender, client);
}

static void catch_up(mrw_sender *sender, uint32_t client, uint32_t entity)
{
    client_pace *pace = &sender->paces[client];
    sent_entity *sent = &sender->entities[entity];
    uint16_t held = pace->held[entity];
    assert(held && pace->backlog);
    bool is_recipient = recipients(sender, sent) & client_bit(client);
    /* An id that has come round to another entity is replaced by that one's create. */
    if (held == sent->record ? !is_recipient : !is_record_in_use(sender, held))
        send_message(sender, client_bit(client),
                     mrw_encode_record(&(mrw_change){MRW_MESSAGE_DESTROY, .id = held}));
    if (is_recipient)
        send_entity(sender, client_bit(client), sent);
    sent->behind &= ~client_bit(client);
    pace->backlog--;
    pace->last_entity = entity;
}

bool mrw_sender_refill(mrw_sender *sender, uint32_t client)
{
    if (!check_client(client, NULL) || !(sender->clients & client_bit(client)))
        return true;
    client_pace *pace = &sender->paces[client];
    pace->spent -= MRW_MIN(pace->spent, sender->desc.budget);
    for (uint32_t entity = pace->last_entity; pace->backlog;) {
        entity = entity % MRW_MAX_ENTITY + 1;
        if (!(sender->entities[entity].behind & client_bit(client)))
            continue;
        if (!send_strings_ahead(sender, client, &sender->entities[entity]))
            return false;
        catch_up(sender, client, entity);
    }
    return true;
}

/* Changing an entity. Each call does all that can fail, then changes the state, then sends. */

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

/* `material` is NULL for a parameter. A failure takes no id. */
static bool append_request(mrw_sender *sender, sent_entity *entity, mrw_list_kind kind,
                           const char *name, const char *material, mrw_error *error)
{
    mrw_requests *list = &entity->lists[kind];
    mrw_request request = {0};
    uint32_t string_count = sender->string_count;
    if (!mrw_check_request_place(kind, list->count, error) ||
        !MRW_RESERVE(&sender->desc.allocator, list->items, entity->capacities[kind],
                     list->count + 1, error) ||
        !intern(sender, name, &request.name, error) ||
        (material && !intern(sender, material, &request.material, error))) {
        sender->string_count = string_count;
        return false;
    }
    list->items[list->count++] = request;
    ensure_record(sender, entity);
    return true;
}

bool mrw_sender_bind(mrw_sender *sender, uint32_t entity, const char *preset, const char *material,
                     mrw_error *error)
{
    if (!check_pair(entity, preset, material, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    const mrw_requests *list = &sent->lists[MRW_LIST_BINDINGS];
    mrw_request pair = {id_of(sender, preset), id_of(sender, material), 0};
    if (mrw_find_request(*list, pair) < list->count)
        return true;
    if (!append_request(sender, sent, MRW_LIST_BINDINGS, preset, material, error))
        return false;
    send_requests(sender, admit_recipients(sender, sent), sent, MRW_LIST_BINDINGS, *list, true);
    return true;
}

bool mrw_sender_unbind(mrw_sender *sender, uint32_t entity, const char *preset,
                       const char *material, mrw_error *error)
{
    if (!check_pair(entity, preset, material, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    mrw_requests *list = &sent->lists[MRW_LIST_BINDINGS];
    if (!mrw_remove_request(list, (mrw_request){id_of(sender, preset), id_of(sender, material), 0}))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "entity %u is not bound to \"%s\" of %s",
                        entity, material, preset);
    send_requests(sender, admit_recipients(sender, sent), sent, MRW_LIST_BINDINGS, *list, true);
    return true;
}

bool mrw_sender_set_parameter(mrw_sender *sender, uint32_t entity, const char *key, float value,
                              mrw_error *error)
{
    if (!check_key(entity, key, value, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    const mrw_requests *list = &sent->lists[MRW_LIST_PARAMETERS];
    uint32_t place = mrw_find_request(*list, (mrw_request){.name = id_of(sender, key)});
    bool is_new = place == list->count;
    if (!is_new && mrw_float_bits(list->items[place].value) == mrw_float_bits(value))
        return true;
    if (is_new && !append_request(sender, sent, MRW_LIST_PARAMETERS, key, NULL, error))
        return false;
    list->items[place].value = value;
    send_requests(sender, admit_recipients(sender, sent), sent, MRW_LIST_PARAMETERS,
                  (mrw_requests){&list->items[place], 1}, false);
    return true;
}

bool mrw_sender_remove_parameter(mrw_sender *sender, uint32_t entity, const char *key,
                                 mrw_error *error)
{
    if (!check_key(entity, key, 0, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    mrw_request request = {.name = id_of(sender, key)};
    if (!mrw_remove_request(&sent->lists[MRW_LIST_PARAMETERS], request))
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "entity %u has no parameter %s", entity, key);
    send_update(sender, admit_recipients(sender, sent), sent, MRW_LIST_PARAMETERS,
                (mrw_list_change){.removed = {&request, 1}});
    return true;
}

bool mrw_sender_move(mrw_sender *sender, uint32_t entity, uint32_t drawn_entity, mrw_error *error)
{
    if (!mrw_check_entity(entity, error) || !mrw_check_entity(drawn_entity, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    if (drawn_entity != drawn_index(sender, sent)) {
        sent->moved_to = (uint16_t)drawn_entity;
        send_record(sender, admit_recipients(sender, sent), MRW_MESSAGE_UPDATE, sent);
    }
    return true;
}

bool mrw_sender_set_in_range(mrw_sender *sender, uint32_t entity, uint32_t client, bool in_range,
                             mrw_error *error)
{
    if (!mrw_check_entity(entity, error) || !check_client(client, error))
        return false;
    sent_entity *sent = &sender->entities[entity];
    client_set before = recipients(sender, sent);
    sent->out_of_range = in_range ? sent->out_of_range & ~client_bit(client)
                                  : sent->out_of_range | client_bit(client);
    if (!admit(sender, sent, recipients(sender, sent) ^ before))
        return true;
    if (in_range)
        send_entity(sender, client_bit(client), sent);
    else
        send_record(sender, client_bit(client), MRW_MESSAGE_DESTROY, sent);
    return true;
}

void mrw_sender_clear(mrw_sender *sender, uint32_t entity)
{
    if (!mrw_is_usable_entity(entity))
        return;
    sent_entity *sent = &sender->entities[entity];
    send_record(sender, admit_recipients(sender, sent), MRW_MESSAGE_DESTROY, sent);
    for (mrw_list_kind i = 0; i < MRW_LIST_COUNT; i++)
        mrw_release(&sender->desc.allocator, sent->lists[i].items);
    *sent = (sent_entity){.behind = sent->behind};
}

/* Seeded random changes, as raw bytes and through a sender, against a plain model of a client. */
#include "client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MATERIALS = 48, /* in each of two presets, over fewer textures */
    TEXTURES = 24,
    ENTITIES = 3,
    RECORDS = 6,
    SCALARS = 4,
    /* Strings, by id: three presets of which the last is missing, the names, then the keys. */
    FIRST_NAME = 4,
    FIRST_KEY = FIRST_NAME + MATERIALS,
    STRINGS = FIRST_KEY + SCALARS * 4,
    LIST = 256
};

static const char *const scalar_names[SCALARS] = {"uWear", "uOutlineWidth", "uGloss",
                                                  "uOutlineMode"};
static const float scalar_highs[SCALARS] = {1, 16, 256, 2};

typedef struct item {
    int first, second; /* a preset and a name, or a key and 0 */
    float value;
} item;

typedef struct list {
    item items[LIST];
    int count;
} list;

typedef struct material {
    int preset, number, texture;
    float values[SCALARS];
} material;

typedef struct record {
    uint32_t id; /* 0 while there is none */
    uint32_t entity;
    list pairs, keys;
    material materials[TEXTURES];
    int material_count;
} record;

static struct {
    bool known[STRINGS];
    record records[RECORDS];
    uint32_t seed;
    int full_entities, refusals;
} model;

static int pick(int count)
{
    return (int)test_random_below(&model.seed, (size_t)count);
}

static int texture_of(int preset, int number)
{
    return (number + preset * 5) % TEXTURES;
}

static void serve_presets(test_host *host)
{
    for (int preset = 1; preset <= 2; preset++) {
        char text[16384];
        char *end = text + sprintf(text, "{\"version\": 1, \"materials\": [");
        for (int i = 0; i < MATERIALS; i++)
            end += sprintf(end,
                           "{\"name\": \"m%d\", \"texture\": \"%c%d.bmp\", \"material\": "
                           "{\"program\": \"weapon_finish\", \"params\": {\"uWear\": %de-2, "
                           "\"uOutlineWidth\": 2}}}%s",
                           i, preset == 1 ? 't' : 'T', texture_of(preset, i), i,
                           i + 1 < MATERIALS ? "," : "]}");
        client_serve(host, text_of("p%d.mat", preset), text);
    }
}

/* Each scalar has a key for all textures, and one each for textures 1 to 3. */
static const char *string_of(int id)
{
    if (id < FIRST_KEY)
        return id < FIRST_NAME ? text_of("p%d.mat", id) : text_of("m%d", id - FIRST_NAME);
    int texture = (id - FIRST_KEY) / SCALARS;
    const char *name = scalar_names[(id - FIRST_KEY) % SCALARS];
    return texture ? text_of("t%d.bmp/%s", texture, name) : name;
}

static int find(const list *from, item wanted)
{
    for (int i = 0; i < from->count; i++) {
        if (from->items[i].first == wanted.first && from->items[i].second == wanted.second)
            return i;
    }
    return -1;
}

static void put(list *into, item added)
{
    int place = find(into, added);
    into->items[place < 0 ? into->count++ : place] = added;
}

static bool take(list *from, item removed)
{
    int place = find(from, removed);
    if (place < 0)
        return false;
    for (from->count--; place < from->count; place++)
        from->items[place] = from->items[place + 1];
    return true;
}

static bool apply_key(material *target, item key)
{
    int texture = (key.first - FIRST_KEY) / SCALARS;
    int scalar = (key.first - FIRST_KEY) % SCALARS;
    if (!model.known[key.first] || scalar == 2 || (texture && texture != target->texture))
        return true;
    target->values[scalar] = fminf(fmaxf(key.value, 0), scalar_highs[scalar]);
    return scalar != 3 || key.value == floorf(key.value);
}

/* False if a client would discard the message that led to this. */
static bool rebuild(record *changed)
{
    changed->material_count = 0;
    for (int i = 0; changed->entity != 0 && i < changed->pairs.count; i++) {
        item pair = changed->pairs.items[i];
        if (pair.first == 3 || !model.known[pair.first] || !model.known[pair.second])
            continue;
        int number = pair.second - FIRST_NAME;
        int texture = texture_of(pair.first, number);
        int place = 0;
        while (place < changed->material_count && changed->materials[place].texture != texture)
            place++;
        changed->material_count += place == changed->material_count;
        changed->materials[place] =
            (material){pair.first, number, texture, {(float)(number / 100.0), 0, 32, 0}};
    }
    bool valid = true;
    for (int i = 0; i < changed->material_count; i++) {
        for (int key = 0; key < changed->keys.count; key++)
            valid &= apply_key(&changed->materials[i], changed->keys.items[key]);
    }
    return valid;
}

static const record *next_below(uint32_t entity, uint32_t id, unsigned hidden)
{
    const record *best = NULL;
    for (int i = 0; i < RECORDS; i++) {
        const record *other = &model.records[i];
        if (other->id && other->id < id && other->entity == entity && !(hidden >> i & 1) &&
            (!best || other->id > best->id))
            best = other;
    }
    return best;
}

static void compare_binding(test_host *host, const record *owner, uint32_t index,
                            const material *expected)
{
    const mrw_binding *binding = mrw_get_binding(host->renderer, owner->entity, index);
    REQUIRE(binding);
    assert_int_equal(binding->record, owner->id);
    assert_string_equal(binding->preset, string_of(expected->preset));
    assert_string_equal(binding->material, string_of(FIRST_NAME + expected->number));
    for (int i = 0; i < SCALARS; i++)
        assert_value(owner->entity, index, scalar_names[i], expected->values[i]);
}

/* `hidden` has a bit for each record that this client was not sent. */
static void compare(test_host *host, unsigned hidden)
{
    for (uint32_t entity = 1; entity <= ENTITIES + RECORDS; entity++) {
        bool taken[TEXTURES] = {0};
        uint32_t shown = 0;
        for (const record *owner = next_below(entity, UINT32_MAX, hidden); owner;
             owner = next_below(entity, owner->id, hidden)) {
            for (int i = 0; i < owner->material_count && shown < 16; i++) {
                if (!taken[owner->materials[i].texture])
                    compare_binding(host, owner, shown++, &owner->materials[i]);
                taken[owner->materials[i].texture] = true;
            }
        }
        assert_null(mrw_get_binding(host->renderer, entity, shown));
        model.full_entities += shown == 16;
    }
}

static item random_pair(const list *present)
{
    if (present->count > 0 && pick(2))
        return present->items[pick(present->count)];
    return (item){1 + pick(3), FIRST_NAME + pick(MATERIALS), 0};
}

static item random_key(bool whole_choices)
{
    int key = pick(STRINGS - FIRST_KEY);
    float value = (float)(pick(48) - 8) / 8;
    return (item){FIRST_KEY + key, 0, whole_choices && key % SCALARS == 3 ? floorf(value) : value};
}

static void write_bytes(mrw_message *message, uint32_t number, int size)
{
    for (int i = 0; i < size; i++, number >>= 8)
        message->payload[message->size++] = (uint8_t)number;
}

static void write_items(mrw_message *message, const list *items, bool with_values)
{
    write_bytes(message, (uint32_t)items->count, 1);
    for (int i = 0; i < items->count; i++) {
        item written = items->items[i];
        uint32_t bits;
        memcpy(&bits, &written.value, sizeof bits);
        write_bytes(message, (uint32_t)written.first, 2);
        write_bytes(message, (uint32_t)written.second, written.second ? 2 : 0);
        write_bytes(message, bits, with_values ? 4 : 0);
    }
}

/* Writes one field of a message, and does the same to the model's list. */
static void change_list(mrw_message *message, list *changed, bool keys)
{
    bool update = message->kind == MRW_MESSAGE_UPDATE;
    if (update && pick(12) == 0) {
        write_bytes(message, 255, 1);
        changed->count = 0;
        return;
    }
    list added = {.count = pick(keys ? 4 : 16)};
    list removed = {.count = update ? pick(6) : 0};
    for (int i = 0; i < added.count; i++)
        added.items[i] = keys ? random_key(pick(4) > 0) : random_pair(changed);
    for (int i = 0; i < removed.count; i++) {
        removed.items[i] = keys ? random_key(true) : random_pair(changed);
        take(changed, removed.items[i]);
    }
    for (int i = 0; i < added.count; i++)
        put(changed, added.items[i]);
    write_items(message, &added, keys);
    write_items(message, &removed, false);
}

static void send_random_message(test_host *host)
{
    const uint32_t ids[RECORDS] = {1, 2, 255, 256, 32768, 65535};
    int which = pick(RECORDS);
    int roll = pick(model.records[which].id ? 40 : 4);
    mrw_message message = {.kind = roll < 2   ? MRW_MESSAGE_CREATE
                                   : roll < 3 ? MRW_MESSAGE_DESTROY
                                              : MRW_MESSAGE_UPDATE};
    write_bytes(&message, 3, 1);
    write_bytes(&message, ids[which], 2);
    record changed = {0};
    int mask = 0;
    if (message.kind == MRW_MESSAGE_CREATE) {
        changed.id = ids[which];
        mask = 7;
    } else if (message.kind == MRW_MESSAGE_UPDATE) {
        changed = model.records[which];
        mask = pick(8);
        write_bytes(&message, (uint32_t)mask, 2);
    }
    if (mask & 1) {
        changed.entity = (uint32_t)pick(ENTITIES + 1);
        write_bytes(&message, changed.entity, 4);
    }
    if (mask & 2)
        change_list(&message, &changed.pairs, false);
    if (mask & 4)
        change_list(&message, &changed.keys, true);

    bool valid = !changed.id || rebuild(&changed);
    assert_int_equal(client_receive(host, message), valid);
    model.refusals += !valid;
    if (valid)
        model.records[which] = changed.id ? changed : (record){0};
}

static void start(test_host *host, uint32_t seed)
{
    test_host_open(host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    mrw_set_connected(host->renderer, true);
    serve_presets(host);
    memset(&model, 0, sizeof model);
    model.seed = seed;
}

TEST(random_messages_agree_with_the_model)
{
    for (uint32_t seed = 1; seed <= 8; seed++) {
        test_host host;
        start(&host, seed);
        for (int step = 0; step < 1000; step++) {
            int id = 1 + pick(STRINGS - 1);
            assert_ok(client_receive(&host, string_message((uint32_t)id, string_of(id))));
            model.known[id] = true;
            send_random_message(&host);
            compare(&host, 0);
        }
        assert_true(model.full_entities > 50 && model.refusals > 5);
        test_host_close(&host);
    }
}

static void deliver(void *hosts, uint32_t client, const mrw_message *message)
{
    assert_ok(client_receive((test_host *)hosts + client, *message));
}

/* The server's entity is the record's place, past the entities that records move to. */
static void make_random_call(mrw_sender *sender, int which, uint32_t *last_id)
{
    record *changed = &model.records[which];
    uint32_t entity = ENTITIES + 1 + (uint32_t)which;
    changed->entity = changed->entity ? changed->entity : entity;
    item pair = random_pair(&changed->pairs);
    item key = random_key(true);
    const char *preset = string_of(pair.first);
    const char *name = string_of(pair.second);
    int roll = pick(200);
    if (roll < 130) {
        assert_ok(mrw_sender_bind(sender, entity, preset, name, &test_error));
        put(&changed->pairs, pair);
    } else if (roll < 160) {
        assert_ok(
            mrw_sender_set_parameter(sender, entity, string_of(key.first), key.value, &test_error));
        put(&changed->keys, key);
    } else if (roll < 175) {
        assert_int_equal(mrw_sender_unbind(sender, entity, preset, name, NULL),
                         take(&changed->pairs, pair));
    } else if (roll < 185) {
        assert_int_equal(mrw_sender_remove_parameter(sender, entity, string_of(key.first), NULL),
                         take(&changed->keys, key));
    } else if (roll < 199) {
        changed->entity = 1 + (uint32_t)pick(ENTITIES);
        assert_ok(mrw_sender_move(sender, entity, changed->entity, &test_error));
    } else {
        mrw_sender_clear(sender, entity);
        *changed = (record){0};
    }
    if (roll < 160 && !changed->id)
        changed->id = ++*last_id;
    REQUIRE(rebuild(changed));
}

/* Client 0 sees everything. Client 1 keeps rejoining, and entities leave and enter its range. */
static void run_sender(test_host *hosts, mrw_sender *sender)
{
    uint32_t last_id = 0;
    unsigned hidden = 0;
    for (int step = 0; step < 1000; step++) {
        int which = pick(RECORDS);
        make_random_call(sender, which, &last_id);
        if (!model.records[which].entity)
            hidden &= ~(1u << which);
        if (pick(10) == 0) {
            hidden ^= 1u << which;
            assert_ok(mrw_sender_set_in_range(sender, ENTITIES + 1 + (uint32_t)which, 1,
                                              !(hidden >> which & 1), &test_error));
        }
        if (step % 250 == 0) {
            mrw_change_map(hosts[1].renderer);
            mrw_sender_remove_client(sender, 1);
            assert_ok(mrw_sender_add_client(sender, 1, &test_error));
            hidden = 0;
        }
        compare(&hosts[0], 0);
        compare(&hosts[1], hidden);
    }
}

TEST(random_calls_of_a_sender_agree_with_the_model_on_every_client)
{
    for (uint32_t seed = 1; seed <= 3; seed++) {
        test_host hosts[2];
        start(&hosts[0], seed);
        start(&hosts[1], seed);
        memset(model.known, true, sizeof model.known);
        mrw_sender *sender =
            mrw_sender_create(&(mrw_sender_desc){.send = deliver, .user = hosts}, &test_error);
        assert_ok(sender && mrw_sender_add_client(sender, 0, &test_error));
        run_sender(hosts, sender);
        assert_true(model.full_entities > 50);
        mrw_sender_destroy(sender);
        test_host_close(&hosts[0]);
        test_host_close(&hosts[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_messages_agree_with_the_model),
        cmocka_unit_test(random_calls_of_a_sender_agree_with_the_model_on_every_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

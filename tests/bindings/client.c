#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char skins[] =
    "{\"version\": 1, \"materials\": ["
    "{\"name\": \"gold\", \"texture\": \"gun.bmp\", \"material\":"
    "  {\"program\": \"weapon_finish\", \"params\": {\"uWear\": 0.25}}},"
    "{\"name\": \"red\", \"texture\": \"gun.bmp\", \"material\": {\"program\": \"weapon_finish\"}},"
    "{\"name\": \"wood\", \"texture\": \"grip.bmp\", \"material\": {\"program\": "
    "\"weapon_finish\"}},"
    "{\"name\": \"plain\", \"texture\": \"hand.bmp\", \"material\": {\"program\": \"studio\"}},"
    "{\"name\": \"xray\", \"texture\": \"GUN.BMP\", \"material\": {\"program\": \"studio\","
    "  \"params\": {\"uOccludedAmount\": 1, \"uOutlineWidth\": 3, \"uGlowStrength\": 2}}}]}";

void client_prepare(test_host *host)
{
    char many[8192];
    char *end = many + sprintf(many, "{\"version\": 1, \"materials\": [");
    for (int i = 0; i < 40; i++)
        end += sprintf(end,
                       "{\"name\": \"m%d\", \"texture\": \"t%d.bmp\","
                       " \"material\": {\"program\": \"weapon_finish\"}}%s",
                       i, i, i < 39 ? "," : "]}");
    client_serve(host, "skins.mat", skins);
    client_serve(host, "many.mat", many);
    mrw_set_connected(host->renderer, true);
}

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

void client_serve(test_host *host, const char *path, const char *text)
{
    REQUIRE(host->files.count < COUNT_OF(host->files.files));
    host->files.files[host->files.count++] = (mrw_memory_file){
        copy_of(path, strlen(path) + 1), copy_of(text, strlen(text)), strlen(text)};
}

const char *text_of(const char *format, ...)
{
    static char texts[4][512];
    static size_t turn;
    char *text = texts[turn++ % COUNT_OF(texts)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof *texts, format, arguments);
    va_end(arguments);
    return text;
}

mrw_message message_of(mrw_message_kind kind, const char *hex)
{
    mrw_message message = {.kind = kind};
    for (hex += strspn(hex, " "); *hex; hex += 2 + strspn(hex + 2, " ")) {
        REQUIRE(hex[1] && message.size < sizeof message.payload);
        message.payload[message.size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
    }
    return message;
}

mrw_message string_message(uint32_t id, const char *text)
{
    mrw_message message = {
        MRW_MESSAGE_STRING, (uint32_t)strlen(text) + 3, {(uint8_t)id, (uint8_t)(id >> 8)}};
    REQUIRE(message.size <= sizeof message.payload);
    memcpy(message.payload + 2, text, strlen(text) + 1);
    return message;
}

bool client_receive(test_host *host, mrw_message message)
{
    void *payload = copy_of(message.payload, message.size);
    bool accepted =
        mrw_receive_message(host->renderer, message.kind, payload, message.size, &test_error);
    free(payload);
    return accepted;
}

void client_register(test_host *host, const char *const *strings)
{
    for (uint32_t i = 0; strings[i]; i++)
        assert_receives(string_message(i + 1, strings[i]));
}

static void deliver(void *host, uint32_t client, const mrw_message *message)
{
    assert_int_equal(client, 0);
    assert_receives(*message);
}

mrw_sender *client_server(test_host *host)
{
    mrw_sender *sender =
        mrw_sender_create(&(mrw_sender_desc){.send = deliver, .user = host}, &test_error);
    assert_ok(sender && mrw_sender_add_client(sender, 0, &test_error));
    return sender;
}

const char *client_shown(const test_host *host, uint32_t entity)
{
    const char *names = "";
    const mrw_binding *binding;
    for (uint32_t i = 0; (binding = mrw_get_binding(host->renderer, entity, i)); i++)
        names = text_of("%s%s%s", names, i ? " " : "", binding->material);
    return names;
}

float client_value(const test_host *host, uint32_t entity, uint32_t index, const char *name)
{
    float value = 0;
    REQUIRE(mrw_get_bound_parameter(host->renderer, entity, index, name, &value));
    return value;
}

static uint64_t mix(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001B3u;
    return hash;
}

static uint64_t mix_entity(uint64_t hash, const mrw_renderer *renderer, uint32_t entity)
{
    const char *names[] = {"uWear", "uDissolve", "uOutlineMode", "uOutlineWidth"};
    const mrw_binding *binding;
    for (uint32_t i = 0; (binding = mrw_get_binding(renderer, entity, i)); i++) {
        hash = mix(hash, text_of("%u %u %s %s;", entity, binding->record, binding->preset,
                                 binding->material));
        for (size_t name = 0; name < COUNT_OF(names); name++) {
            float value = -1;
            mrw_get_bound_parameter(renderer, entity, i, names[name], &value);
            hash = mix(hash, text_of("%a;", value));
        }
    }
    return hash;
}

uint64_t client_fingerprint(const test_host *host)
{
    uint64_t hash = 1;
    const char *text;
    for (uint32_t i = 0, id; (text = mrw_get_server_string(host->renderer, i, &id)); i++)
        hash = mix(hash, text_of("%u %s;", id, text));
    for (uint32_t entity = 1; entity <= MRW_MAX_ENTITY; entity++)
        hash = mix_entity(hash, host->renderer, entity);
    return hash;
}

/* A mod's server library that sends materials. The game's own is linked behind it, so the engine
 * finds every other function there. */
#include "abi/studio.h"

#include <marrow/wire.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define TO_EVERY_CLIENT 2
#define VARIABLE_LENGTH (-1)

typedef struct server_api {
    engine_function unread_world[46];
    void (*begin_message)(int destination, int number, const float *origin, void *client);
    void (*end_message)(void);
    void (*write_byte)(int value);
    engine_function unread_writers_and_entities[26];
    int (*register_message)(const char *name, int size);
    engine_function unread_models_and_text[7];
    const char *(*argument)(int index);
    engine_function unread_rest[56];
    void (*add_command)(const char *name, void (*run)(void));
} server_api;

static_assert(ENGINE_SLOT_IS(server_api, register_message, 75) &&
                  ENGINE_SLOT_IS(server_api, argument, 83) &&
                  ENGINE_SLOT_IS(server_api, add_command, 140),
              "enginefuncs_t");

static server_api engine;
static mrw_sender *sender;
static int numbers[MRW_MESSAGE_KIND_COUNT];

static void send_message(void *user, uint32_t client, const mrw_message *message)
{
    (void)user;
    (void)client;
    engine.begin_message(TO_EVERY_CLIENT, numbers[message->kind], NULL, NULL);
    for (uint32_t i = 0; i < message->size; i++)
        engine.write_byte(message->payload[i]);
    engine.end_message();
}

static uint32_t number_argument(int index)
{
    return (uint32_t)strtoul(engine.argument(index), NULL, 10);
}

static void serve_bind(void)
{
    mrw_sender_bind(sender, number_argument(1), engine.argument(2), engine.argument(3), NULL);
}

static void serve_parameter(void)
{
    mrw_sender_set_parameter(sender, number_argument(1), engine.argument(2),
                             strtof(engine.argument(3), NULL), NULL);
}

/* By hand, since a sender keeps within the client's limit. */
static void serve_strings(void)
{
    for (uint32_t id = number_argument(1); id <= number_argument(2); id++)
        send_message(NULL, 0,
                     &(mrw_message){MRW_MESSAGE_STRING, 4, {(uint8_t)id, (uint8_t)(id >> 8), 'a'}});
}

__attribute__((visibility("default"))) void GiveFnptrsToDll(server_api *api, void *globals);

void GiveFnptrsToDll(server_api *api, void *globals)
{
    void (*give_to_game)(server_api *, void *);
    void *symbol = dlsym(RTLD_NEXT, "GiveFnptrsToDll");
    memcpy(&give_to_game, &symbol, sizeof give_to_game);
    give_to_game(api, globals);

    engine = *api;
    for (mrw_message_kind kind = 0; kind < MRW_MESSAGE_KIND_COUNT; kind++)
        numbers[kind] = engine.register_message(mrw_message_name(kind), VARIABLE_LENGTH);
    sender = mrw_sender_create(&(mrw_sender_desc){.send = send_message}, NULL);
    if (!sender || !mrw_sender_add_client(sender, 0, NULL))
        abort();
    engine.add_command("serve_bind", serve_bind);
    engine.add_command("serve_parameter", serve_parameter);
    engine.add_command("serve_strings", serve_strings);
}

/* A server's messages. Each is its kind, its payload, and a mark. */
#include "fuzz.h"

#include <stdlib.h>

#define END_MARK 0xFE

typedef struct recording {
    uint8_t bytes[2048];
    size_t size;
} recording;

static void record(void *user, uint32_t client, const mrw_message *message)
{
    (void)client;
    recording *tape = user;
    REQUIRE(tape->size + message->size + 2 <= sizeof tape->bytes);
    tape->bytes[tape->size++] = (uint8_t)message->kind;
    memcpy(tape->bytes + tape->size, message->payload, message->size);
    tape->size += message->size;
    tape->bytes[tape->size++] = END_MARK;
}

static void write_seeds(void)
{
    recording tape = {0};
    mrw_sender_desc desc = {.send = record, .user = &tape};
    mrw_sender *sender = mrw_sender_create(&desc, NULL);
    mrw_sender_set_parameter(sender, 1, "uOutlineWidth", 2, NULL);
    mrw_sender_bind(sender, 1, "p.mat", "gold", NULL);
    mrw_sender_add_client(sender, 0, NULL);
    FUZZ_SEED({.data = tape.bytes, .size = tape.size});

    mrw_sender_bind(sender, 1, "p.mat", "plain", NULL);
    mrw_sender_bind(sender, 2, "p.mat", "net", NULL);
    mrw_sender_bind(sender, 2, "lost.mat", "net", NULL);
    mrw_sender_set_parameter(sender, 2, "masked/uNoise", 0.5f, NULL);
    mrw_sender_set_parameter(sender, 2, "uOutlineMode", 1, NULL);
    mrw_sender_move(sender, 2, 1, NULL);
    FUZZ_SEED({.data = tape.bytes, .size = tape.size});

    mrw_sender_remove_parameter(sender, 1, "uOutlineWidth", NULL);
    mrw_sender_unbind(sender, 1, "p.mat", "plain", NULL);
    mrw_sender_clear(sender, 2);
    FUZZ_SEED({.data = tape.bytes, .size = tape.size});
    mrw_sender_destroy(sender);
}

/* Sums up what two entities show, and checks that values are in range. */
static double summarise(const mrw_renderer *renderer)
{
    double sum = 0;
    const mrw_binding *binding;
    for (uint32_t entity = 1; entity <= 2; entity++) {
        for (uint32_t i = 0; (binding = mrw_get_binding(renderer, entity, i)); i++) {
            float width = -1;
            mrw_get_bound_parameter(renderer, entity, i, "uOutlineWidth", &width);
            REQUIRE(i < MRW_MAX_BOUND_TEXTURES && width >= 0 && width <= 16);
            sum = sum * 31 + entity + binding->record + width + (double)strlen(binding->material);
        }
    }
    return sum;
}

static void receive(mrw_renderer *renderer, const uint8_t *message, size_t size)
{
    /* A block of its own, so that reading past its end shows. */
    uint8_t *copy = malloc(size);
    REQUIRE(copy);
    memcpy(copy, message, size);
    double before = summarise(renderer);
    if (!SUCCEEDS(mrw_receive_message(renderer, copy[0] % 5, copy + 1, size - 1, &test_error)))
        REQUIRE(summarise(renderer) == before);
    free(copy);
}

static void run(test_host *host)
{
    fixture_serve_text(
        host, "p.mat",
        "{\"version\":1,\"materials\":["
        "{\"name\":\"gold\",\"texture\":\"opaque\",\"material\":{\"program\":\"studio\"}},"
        "{\"name\":\"plain\",\"texture\":\"opaque\",\"material\":{\"program\":\"studio\"}},"
        "{\"name\":\"net\",\"texture\":\"masked\",\"material\":{\"program\":\"studio\"}}]}");
    mrw_set_connected(host->renderer, true);
    mrw_draw_desc draw = {.model = test_host_model(host, "a.mdl", "om"), .entity = 1};
    const uint8_t *at = host->files.files[0].data, *end = at + host->files.files[0].size;
    test_host_begin(host);
    for (const uint8_t *mark; (mark = memchr(at, END_MARK, (size_t)(end - at))); at = mark + 1) {
        if (mark == at)
            continue;
        receive(host->renderer, at, (size_t)(mark - at));
        if (*at != MRW_MESSAGE_STRING)
            assert_ok(mrw_draw(host->renderer, &draw, &test_error));
    }
    test_host_end(host);
}

const fuzz_target fuzz_wire = {"wire", {{"messages", FUZZ_BYTES}}, write_seeds, run, true};

/* A client for the tests of bindings: presets to open, messages in hex, and what it shows
 * as text. */
#ifndef TESTS_BINDINGS_CLIENT_H
#define TESTS_BINDINGS_CLIENT_H

#include "support/host.h"

#include <marrow/bindings.h>

/* Defines a test whose `host` is connected and can open these presets:
 * - skins.mat: "gold" (uWear 0.25) and "red" for gun.bmp, "wood" for grip.bmp, "plain" (of the
 *   program `studio`) for hand.bmp, and "xray" for GUN.BMP with fill and outline on;
 * - many.mat: "m0" to "m39", for t0.bmp to t39.bmp. */
#define CLIENT_TEST(name)                                                                          \
    static void name##_steps(test_host *host);                                                     \
    HOST_TEST(name)                                                                                \
    {                                                                                              \
        client_prepare(host);                                                                      \
        name##_steps(host);                                                                        \
    }                                                                                              \
    static void name##_steps(test_host *host)

void client_prepare(test_host *host);

/* Adds a file to those that the host can open. */
void client_serve(test_host *host, const char *path, const char *text);

/* Each result lasts for the next few calls. */
__attribute__((format(printf, 1, 2))) const char *text_of(const char *format, ...);

/* Spaces are ignored. */
mrw_message message_of(mrw_message_kind kind, const char *hex);
mrw_message string_message(uint32_t id, const char *text);

/* Hands over a block of exactly the payload's size, so that a sanitizer sees any read past it. */
bool client_receive(test_host *host, mrw_message message);

#define CREATE(hex) message_of(MRW_MESSAGE_CREATE, hex)
#define UPDATE(hex) message_of(MRW_MESSAGE_UPDATE, hex)
#define DESTROY(hex) message_of(MRW_MESSAGE_DESTROY, hex)
#define assert_receives(message) assert_ok(client_receive(host, message))

/* Registers these strings as 1, 2, 3 and so on. */
#define REGISTER(...) client_register(host, (const char *[]){__VA_ARGS__, NULL})
void client_register(test_host *host, const char *const *strings);

/* A server whose client 0 is this host. Every message must be accepted. */
mrw_sender *client_server(test_host *host);

/* The names of the materials that an entity shows, in order, with spaces between them. */
const char *client_shown(const test_host *host, uint32_t entity);
#define assert_shows(entity, names) assert_string_equal(client_shown(host, entity), names)

float client_value(const test_host *host, uint32_t entity, uint32_t index, const char *name);
#define assert_value(entity, index, name, expected)                                                \
    assert_float_equal(client_value(host, entity, index, name), expected, 0)

/* A hash of every string, binding and instance value that can be listed. */
uint64_t client_fingerprint(const test_host *host);

#endif

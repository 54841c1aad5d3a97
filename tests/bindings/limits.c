/* Memory: how much a server can take, what a failed allocation costs, and callbacks
 * that re-enter. */
#include "client.h"

#include <stdio.h>
#include <string.h>

static void append(mrw_message *message, uint32_t number)
{
    message->payload[message->size++] = (uint8_t)number;
    message->payload[message->size++] = (uint8_t)(number >> 8);
}

static mrw_message create_of(uint32_t record, uint32_t entity)
{
    return CREATE(text_of("03 %02X%02X %02X%02X0000 00 00 00 00", record & 255, record >> 8,
                          entity & 255, entity >> 8));
}

/* Adds the pairs (1, first) and on, or sets the keys `first` and on to 0. */
static mrw_message additions(uint32_t record, bool keys, uint32_t first, uint32_t count)
{
    mrw_message message = UPDATE(
        text_of("03 %02X%02X %s %02X", record & 255, record >> 8, keys ? "0400" : "0200", count));
    for (uint32_t i = 0; i < count; i++) {
        append(&message, keys ? first + i : 1);
        append(&message, keys ? 0 : first + i);
        message.size += keys ? 2 : 0;
    }
    message.size++;
    return message;
}

CLIENT_TEST(a_record_holds_1024_pairs_and_1024_keys)
{
    assert_receives(create_of(1, 5));
    for (int keys = 0; keys < 2; keys++) {
        for (uint32_t first = 0; first < 1024; first += 16)
            assert_receives(additions(1, keys, first, 16));
        assert_receives(additions(1, keys, 1023, 1));
        assert_fails(client_receive(host, additions(1, keys, 1023, 2)), MRW_ERROR_LIMIT,
                     keys ? "1024 parameters" : "1024 bindings");
    }
    assert_receives(UPDATE("03 0100 0200 01 0200 0200 01 0100 0000"));
}

CLIENT_TEST(strings_and_records_stay_under_18_mebibytes)
{
    char longest[190] = {0};
    memset(longest, 'x', 189);
    for (uint32_t id = 1; id <= 2048; id++)
        assert_receives(string_message(id, longest));
    assert_receives(string_message(1, "many.mat"));
    for (uint32_t i = 0; i < 16; i++)
        assert_receives(string_message(2 + i, text_of("m%u", i)));
    for (uint32_t record = 0; record < 8192; record++)
        assert_receives(create_of(record, record % 4096));
    assert_fails(client_receive(host, create_of(8192, 1)), MRW_ERROR_LIMIT, "8192 records");
    assert_receives(create_of(1, 1));

    uint32_t record = 1;
    while (client_receive(host, additions(record, false, 2, 16)))
        REQUIRE(++record < 4096);
    assert_int_equal(test_error.code, MRW_ERROR_LIMIT);
    assert_contains(test_error.message, "16 MiB");
    assert_shows(record, "");
    assert_in_range(host->memory.live_bytes, 16 << 20, 18 << 20);
    assert_true(record > 1500);

    assert_receives(DESTROY("03 0100"));
    assert_receives(additions(record, false, 2, 16));
}

/* As the first release counted a record against the 16 MiB, with materials of `weapon_finish`. */
static uint32_t most_record_bytes(uint32_t materials, uint32_t pairs, uint32_t keys)
{
    bool wide = sizeof(void *) == 8;
    return (wide ? 64 : 40) + materials * (wide ? 352 : 324) + pairs * 4 + keys * 8;
}

/* A client that passes a limit disconnects, so what a server could once send must always fit. */
CLIENT_TEST(records_that_fitted_in_an_earlier_client_still_fit)
{
    static const uint32_t shapes[][3] = {{16, 16, 0}, {6, 6, 0}, {6, 120, 0}, {6, 6, 120}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        uint32_t materials = shapes[i][0], counts[2] = {shapes[i][1], shapes[i][2]};
        mrw_change_map(host->renderer);
        REGISTER("many.mat");
        for (uint32_t j = 0; j < materials; j++)
            assert_receives(string_message(2 + j, text_of("m%u", j)));
        uint32_t records = (16 << 20) / most_record_bytes(materials, counts[0], counts[1]);
        for (uint32_t record = 0; record < records && record < 8192; record++) {
            assert_receives(create_of(record, 1 + record % 4095));
            for (int keys = 0; keys < 2; keys++) {
                for (uint32_t first = 0; first < counts[keys]; first += 30)
                    assert_receives(
                        additions(record, keys, 2 + first, counts[keys] < 30 ? counts[keys] : 30));
            }
        }
        assert_non_null(mrw_get_binding(host->renderer, 1, materials - 1));
    }
}

CLIENT_TEST(a_server_with_one_record_costs_under_160_kibibytes)
{
    size_t before = host->memory.live_bytes;
    assert_receives(create_of(UINT16_MAX, 5));
    assert_in_range(host->memory.live_bytes - before, 1, 160 << 10);
}

/* 128 materials whose two names have `length` bytes each, over 64 images. */
static void serve_large_preset(test_host *host, const char *path, int length)
{
    static char text[1 << 20];
    char *end = text + sprintf(text, "{\"version\":1,\"materials\":[");
    for (int i = 0; i < 128; i++)
        end += sprintf(end,
                       "{\"name\":\"%0*d\",\"texture\":\"%0*d\",\"material\":{\"program\":"
                       "\"weapon_finish\",\"params\":{\"uPattern\":{\"texture\":\"%d.png\"}}}}%s",
                       length, i, length, i, i / 2, i < 127 ? "," : "]}");
    client_serve(host, path, text);
}

CLIENT_TEST(a_preset_stays_under_2_mebibytes)
{
    for (int length = 1000; length < 4100; length += 1010) {
        size_t before = host->memory.live_bytes;
        serve_large_preset(host, text_of("%d.mat", length), length);
        REGISTER(text_of("%d.mat", length), "a");
        assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 00 00"));
        assert_int_equal(mrw_get_preset(host->renderer, (uint32_t)length / 1010)->material_count,
                         128);
        assert_in_range(host->memory.live_bytes - before, 256 * length, 2 << 20);
    }
}

static bool take_step(test_host *host, size_t step)
{
    const mrw_message messages[] = {
        string_message(1, "skins.mat"),
        string_message(2, "red"),
        string_message(2, "gold"),
        string_message(3, "uWear"),
        string_message(4, "many.mat"),
        string_message(5, "m0"),
        CREATE("03 0100 05000000 01 0100 0200 00 00 00"),
        UPDATE("03 0100 0400 01 0300 0000003F 00"),
        UPDATE("03 0100 0300 06000000 01 0400 0500 00"),
        UPDATE("03 0100 0100 07000000"),
        CREATE("03 0200 07000000 01 0400 0500 00 00 00"),
        CREATE("03 0200 08000000 02 0400 0500 0100 0200 00 00 00"),
        DESTROY("03 0100"),
    };
    if (step < COUNT_OF(messages))
        return client_receive(host, messages[step]);
    return mrw_bind_material(host->renderer, 9, "skins.mat", step % 2 ? "wood" : "red",
                             &test_error);
}

#define STEPS 15

TEST(a_failed_allocation_changes_nothing_and_is_not_remembered)
{
    uint64_t expected[STEPS];
    size_t failures = 1;
    size_t failing = 0;
    for (; failures > 0; failing++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
        client_prepare(&host);
        mrw_set_connected(host.renderer, false);
        host.memory.failing_allocation = failing ? host.memory.allocations + failing : 0;
        failures = failing == 0;
        for (size_t step = 0; step < STEPS; step++) {
            if (step == STEPS - 2)
                mrw_set_connected(host.renderer, false);
            uint64_t before = client_fingerprint(&host);
            if (!take_step(&host, step)) {
                assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
                assert_true(client_fingerprint(&host) == before);
                assert_ok(take_step(&host, step));
                failures++;
            }
            if (failing == 0)
                expected[step] = client_fingerprint(&host);
            assert_true(client_fingerprint(&host) == expected[step]);
        }
        assert_true(failures > 0 || host.memory.allocations < host.memory.failing_allocation);
        test_host_close(&host);
    }
    assert_true(failing > 20);
}

static void change_map(test_host *host)
{
    mrw_change_map(host->renderer);
}

static void disconnect(test_host *host)
{
    mrw_disconnect(host->renderer);
}

static void shut_down(test_host *host)
{
    mrw_shutdown(host->renderer);
}

static void leave_server(test_host *host)
{
    mrw_set_connected(host->renderer, false);
}

static void start_connecting(test_host *host)
{
    mrw_set_connected(host->renderer, true);
}

CLIENT_TEST(a_callback_that_ends_the_session_cancels_the_message)
{
    void (*endings[])(test_host *) = {change_map, disconnect, leave_server, shut_down};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        REGISTER("skins.mat", "gold");
        assert_receives(create_of(1, 5));
        host->on_open = endings[i];
        assert_fails(client_receive(host, UPDATE("03 0100 0200 01 0100 0200 00")),
                     MRW_ERROR_CANCELLED, "skins.mat");
        assert_shows(5, "");
        assert_null(mrw_get_preset(host->renderer, 0));
    }
}

CLIENT_TEST(a_callback_that_connects_cancels_a_console_binding)
{
    mrw_set_connected(host->renderer, false);
    host->on_open = start_connecting;
    assert_fails(mrw_bind_material(host->renderer, 5, "skins.mat", "xray", &test_error),
                 MRW_ERROR_CANCELLED, "skins.mat");
    assert_shows(5, "");
    assert_null(mrw_get_preset(host->renderer, 0));
}

static void change_the_same_record(test_host *host)
{
    REGISTER("skins.mat", "red", "wood");
    assert_receives(UPDATE("03 0100 0300 06000000 01 0100 0300 00"));
}

static void destroy_the_same_record(test_host *host)
{
    assert_receives(DESTROY("03 0100"));
}

CLIENT_TEST(a_message_that_arrives_in_a_callback_takes_effect_first)
{
    REGISTER("skins.mat", "gold", "unused", "many.mat", "m0");
    assert_receives(create_of(1, 5));
    host->on_open = change_the_same_record;
    assert_receives(UPDATE("03 0100 0200 01 0100 0200 00"));
    assert_shows(5, "");
    assert_shows(6, "wood red");
    assert_null(mrw_get_preset(host->renderer, 1));

    host->on_open = destroy_the_same_record;
    assert_receives(UPDATE("03 0100 0200 01 0400 0500 00"));
    assert_shows(6, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_holds_1024_pairs_and_1024_keys),
        cmocka_unit_test(strings_and_records_stay_under_18_mebibytes),
        cmocka_unit_test(records_that_fitted_in_an_earlier_client_still_fit),
        cmocka_unit_test(a_server_with_one_record_costs_under_160_kibibytes),
        cmocka_unit_test(a_preset_stays_under_2_mebibytes),
        cmocka_unit_test(a_failed_allocation_changes_nothing_and_is_not_remembered),
        cmocka_unit_test(a_callback_that_ends_the_session_cancels_the_message),
        cmocka_unit_test(a_callback_that_connects_cancels_a_console_binding),
        cmocka_unit_test(a_message_that_arrives_in_a_callback_takes_effect_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

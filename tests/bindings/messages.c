/* What a client accepts, ignores and refuses. */
#include "client.h"

#include <string.h>

/* Record 1 shows "gold" on entity 5, with uWear at 0.5. */
static void receive_example(test_host *host)
{
    assert_receives(CREATE("03 0100 05000000 00 00 00 00"));
    assert_receives(string_message(1, "skins.mat"));
    assert_receives(string_message(2, "gold"));
    assert_receives(UPDATE("03 0100 0200 FF"));
    assert_shows(5, "");
    assert_receives(UPDATE("03 0100 0200 01 0100 0200 00"));
    assert_value(5, 0, "uWear", 0.25f);
    assert_receives(string_message(3, "uWear"));
    assert_receives(UPDATE("03 0100 0400 01 0300 0000003F 00"));
}

/* The example, and strings for a second material, a second key and a choice. */
static void receive_example_and_more(test_host *host)
{
    receive_example(host);
    REGISTER("skins.mat", "gold", "uWear", "wood", "uDissolve", "uOutlineMode");
}

/* The last two updates would show anything that crept into the lists without being resolved. */
static void assert_refused(test_host *host, mrw_message message, const char *words)
{
    uint64_t before = client_fingerprint(host);
    size_t opens = host->opens;
    size_t live_bytes = host->memory.live_bytes;
    assert_fails(client_receive(host, message), MRW_ERROR_CORRUPT, words);
    assert_contains(test_error.message, mrw_message_name(message.kind));
    assert_true(host->opens == opens && host->memory.live_bytes == live_bytes);
    assert_receives(UPDATE("03 0100 0600 00 00 00 00"));
    assert_receives(UPDATE("03 0200 0300 07000000 01 0100 0200 00"));
    assert_true(client_fingerprint(host) == before);
}

CLIENT_TEST(the_bytes_that_nextclient_sends_bind_a_material_and_set_its_wear)
{
    receive_example(host);
    const mrw_binding *binding = mrw_get_binding(host->renderer, 5, 0);
    REQUIRE(binding);
    assert_string_equal(binding->texture, "gun.bmp");
    assert_string_equal(binding->preset, "skins.mat");
    assert_string_equal(binding->program, "weapon_finish");
    assert_true(binding->record == 1 && !binding->from_console);
    assert_shows(5, "gold");
    assert_value(5, 0, "uWear", 0.5f);
    assert_receives(DESTROY("03 0100"));
    assert_shows(5, "");
    assert_int_equal(host->log_count, 0);
}

CLIENT_TEST(a_message_that_is_cut_short_or_runs_on_changes_nothing)
{
    receive_example_and_more(host);
    const mrw_message whole[] = {
        string_message(2, "red"),
        string_message(9, "new"),
        CREATE("03 0100 06000000 01 0100 0400 00 01 0300 0000803F 00"),
        CREATE("03 0200 05000000 01 0100 0400 00 00 00"),
        UPDATE("03 0100 0700 06000000 01 0100 0400 01 0100 0200 01 0500 0000803F 01 0300"),
        UPDATE("03 0100 0600 FF FF"),
        DESTROY("03 0100"),
    };
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        mrw_message message = whole[i];
        for (message.size = 0; message.size < whole[i].size; message.size++)
            assert_refused(host, message, "truncated");
        message.size = whole[i].size + 1;
        assert_refused(host, message, "left over");
    }
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_receives(whole[i]);
}

CLIENT_TEST(unknown_fields_and_values_that_are_not_finite_change_nothing)
{
    receive_example_and_more(host);
    for (unsigned bit = 3; bit < 16; bit++) {
        unsigned mask = 1u << bit | 1;
        assert_refused(host, UPDATE(text_of("03 0100 %02X%02X 06000000", mask & 255, mask >> 8)),
                       "mask");
    }
    const char *values[] = {"0000807F", "000080FF", "0000C07F", "010080FF"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_refused(host, UPDATE(text_of("03 0100 0600 FF 01 6300 %s 00", values[i])), "finite");
        assert_refused(host, CREATE(text_of("03 0100 06000000 00 00 01 0300 %s 00", values[i])),
                       "finite");
    }
}

CLIENT_TEST(a_create_may_not_remove_anything)
{
    receive_example_and_more(host);
    const char *lists[] = {"FF 00 00", "00 00 FF", "00 01 0100 0200 00 00", "00 00 00 01 0300"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_refused(host, CREATE(text_of("03 0100 06000000 %s", lists[i])), "nothing to remove");
}

/* An update with these counts and no field but `mask`. All of its ids and values are 0. */
static mrw_message update_of_size(uint8_t mask, uint8_t first, uint8_t second, uint32_t size)
{
    mrw_message message = {MRW_MESSAGE_UPDATE, size, {3, 1, 0, mask, 0, first}};
    if (first == 0)
        message.payload[6] = second;
    return message;
}

CLIENT_TEST(lists_may_fill_192_bytes_and_no_more)
{
    receive_example_and_more(host);
    assert_receives(update_of_size(2, 46, 0, 191));
    assert_receives(update_of_size(2, 0, 46, 191));
    assert_receives(update_of_size(4, 30, 0, 187));
    assert_receives(update_of_size(4, 0, 92, 191));
    assert_refused(host, update_of_size(2, 47, 0, 192), "truncated");
    assert_refused(host, update_of_size(2, 0, 255, 192), "truncated");
    assert_refused(host, update_of_size(4, 31, 0, 192), "truncated");
    assert_refused(host, update_of_size(4, 0, 93, 192), "truncated");

    uint8_t string[193] = {9, 0};
    memset(string + 2, 'x', 190);
    assert_fails(mrw_receive_message(host->renderer, MRW_MESSAGE_STRING, string, 193, &test_error),
                 MRW_ERROR_CORRUPT, "192 bytes");
    assert_receives(string_message(9, (const char *)string + 3));
    assert_fails(mrw_receive_message(host->renderer, MRW_MESSAGE_KIND_COUNT, "", 1, &test_error),
                 MRW_ERROR_MISUSE, "mrw_message_kind");
    assert_fails(mrw_receive_message(host->renderer, MRW_MESSAGE_UPDATE, NULL, 0, &test_error),
                 MRW_ERROR_CORRUPT, "truncated");
}

CLIENT_TEST(other_record_types_and_unknown_records_are_ignored)
{
    receive_example_and_more(host);
    uint64_t before = client_fingerprint(host);
    const char *types[] = {"00", "01", "02", "04", "FF"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_receives(CREATE(text_of("%s 0100 AB", types[i])));
        assert_receives(UPDATE(text_of("%s 0100 0200 FF", types[i])));
        assert_receives(DESTROY(text_of("%s 0100", types[i])));
    }
    assert_receives(UPDATE("03 0200 0300 05000000 01 0100 0400 00"));
    assert_receives(DESTROY("03 0200"));
    assert_true(client_fingerprint(host) == before);
}

CLIENT_TEST(a_create_may_hold_lists_and_replaces_a_record_of_its_id)
{
    receive_example_and_more(host);
    assert_receives(CREATE("03 0100 06000000 01 0100 0400 00 01 0500 0000803F 00"));
    assert_shows(5, "");
    assert_shows(6, "wood");
    assert_value(6, 0, "uWear", 0);
    assert_value(6, 0, "uDissolve", 1);
}

CLIENT_TEST(removals_come_before_additions_and_a_repeated_pair_keeps_its_place)
{
    receive_example_and_more(host);
    assert_receives(UPDATE("03 0100 0200 02 0100 0400 0100 0200 00"));
    assert_shows(5, "gold wood");
    assert_receives(UPDATE("03 0100 0600 01 0100 0200 01 0100 0200 01 0300 0000803F 01 0300"));
    assert_shows(5, "wood gold");
    assert_value(5, 1, "uWear", 1);
    assert_receives(UPDATE("03 0100 0400 FF"));
    assert_value(5, 1, "uWear", 0.25f);
}

CLIENT_TEST(an_unknown_string_is_looked_up_again_at_the_next_change)
{
    REGISTER("skins.mat");
    assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 01 0300 0000803F 00"));
    REGISTER("skins.mat", "gold");
    assert_shows(5, "");
    assert_receives(UPDATE("03 0100 0400 00 00"));
    assert_value(5, 0, "uWear", 0.25f);
    REGISTER("skins.mat", "red", "uWear");
    assert_shows(5, "gold");
    assert_receives(UPDATE("03 0100 0100 05000000"));
    assert_shows(5, "red");
    assert_value(5, 0, "uWear", 1);
}

CLIENT_TEST(a_change_to_one_record_rebuilds_no_other)
{
    receive_example_and_more(host);
    assert_receives(string_message(2, "red"));
    assert_receives(CREATE("03 0200 05000000 01 0100 0400 00 00 00"));
    assert_receives(UPDATE("03 0200 0400 01 0300 0000803F 00"));
    assert_shows(5, "wood gold");
    assert_value(5, 1, "uWear", 0.5f);
    assert_receives(DESTROY("03 0200"));
    assert_shows(5, "gold");
}

CLIENT_TEST(only_entities_1_to_4095_show_a_record)
{
    REGISTER("skins.mat", "gold");
    uint64_t nothing = client_fingerprint(host);
    assert_receives(CREATE("03 0100 00100000 01 0100 0200 00 00 00"));
    assert_int_equal(host->opens, 0);
    const char *unusable[] = {"00000000", "00100000", "05000100", "FFFFFFFF"};
    for (size_t i = 0; i < COUNT_OF(unusable); i++) {
        assert_receives(UPDATE("03 0100 0100 FF0F0000"));
        assert_shows(4095, "gold");
        assert_receives(UPDATE(text_of("03 0100 0100 %s", unusable[i])));
        assert_true(client_fingerprint(host) == nothing);
    }
    assert_shows(0, "");
    assert_shows(4096, "");
}

CLIENT_TEST(a_fractional_choice_discards_the_whole_message_and_a_failed_move_stays_put)
{
    receive_example_and_more(host);
    /* 0.5, and 7.5, which clamping alone would make whole. */
    assert_refused(host, UPDATE("03 0100 0500 06000000 02 0300 0000803F 0600 0000003F 00"),
                   "uOutlineMode");
    assert_refused(host, UPDATE("03 0100 0400 01 0600 0000F040 00"), "whole number");
    assert_refused(host, CREATE("03 0100 06000000 01 0100 0400 00 01 0600 0000003F 00"), "0.5");
    assert_refused(host, CREATE("03 0200 06000000 01 0100 0400 00 01 0600 0000003F 00"), "0.5");

    /* With nothing bound the value waits, and it is the binding that fails. */
    assert_receives(CREATE("03 0300 06000000 00 00 01 0600 0000003F 00"));
    assert_refused(host, UPDATE("03 0300 0200 01 0100 0400 00"), "whole number");
}

CLIENT_TEST(the_registry_lists_2048_strings_and_explains_one_more)
{
    assert_receives(string_message(0, "ignored"));
    assert_null(mrw_get_server_string(host->renderer, 0, NULL));
    for (uint32_t i = 0; i < 2048; i++)
        assert_receives(string_message(65535 - i * 3, text_of("s%u", i)));
    uint64_t full = client_fingerprint(host);
    assert_fails(client_receive(host, string_message(1, "more")), MRW_ERROR_LIMIT, "2048 strings");
    assert_receives(string_message(0, "ignored"));
    assert_true(client_fingerprint(host) == full);

    assert_receives(string_message(65535, "overwritten"));
    uint32_t id = 0;
    assert_string_equal(mrw_get_server_string(host->renderer, 2047, &id), "overwritten");
    assert_int_equal(id, 65535);
    assert_string_equal(mrw_get_server_string(host->renderer, 0, NULL), "s2047");
    assert_null(mrw_get_server_string(host->renderer, 2048, &id));
}

CLIENT_TEST(whatever_one_byte_is_changed_to_a_refused_message_changes_nothing)
{
    const mrw_message update =
        UPDATE("03 0100 0700 06000000 01 0100 0400 01 0100 0200 01 0600 0000803F 01 0300");
    const mrw_message reset = CREATE("03 0100 05000000 01 0100 0200 00 01 0300 0000003F 00");
    receive_example_and_more(host);
    uint64_t before = client_fingerprint(host);
    uint32_t refused = 0;
    for (uint32_t trial = 0; trial < update.size * 256; trial++) {
        mrw_message message = update;
        message.payload[trial / 256] = (uint8_t)trial;
        if (client_receive(host, message)) {
            assert_receives(reset);
        } else {
            assert_true(client_fingerprint(host) == before);
            refused++;
        }
    }
    assert_in_range(refused, 1500, 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_that_nextclient_sends_bind_a_material_and_set_its_wear),
        cmocka_unit_test(a_message_that_is_cut_short_or_runs_on_changes_nothing),
        cmocka_unit_test(unknown_fields_and_values_that_are_not_finite_change_nothing),
        cmocka_unit_test(a_create_may_not_remove_anything),
        cmocka_unit_test(lists_may_fill_192_bytes_and_no_more),
        cmocka_unit_test(other_record_types_and_unknown_records_are_ignored),
        cmocka_unit_test(a_create_may_hold_lists_and_replaces_a_record_of_its_id),
        cmocka_unit_test(removals_come_before_additions_and_a_repeated_pair_keeps_its_place),
        cmocka_unit_test(an_unknown_string_is_looked_up_again_at_the_next_change),
        cmocka_unit_test(a_change_to_one_record_rebuilds_no_other),
        cmocka_unit_test(only_entities_1_to_4095_show_a_record),
        cmocka_unit_test(
            a_fractional_choice_discards_the_whole_message_and_a_failed_move_stays_put),
        cmocka_unit_test(the_registry_lists_2048_strings_and_explains_one_more),
        cmocka_unit_test(whatever_one_byte_is_changed_to_a_refused_message_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

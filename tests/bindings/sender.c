/* The bytes that a sender writes, and who gets them. */
#include "support/testing.h"

#include <marrow/wire.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static mrw_sender *sender;
static test_memory memory;

/* A line for each message: the client, the name and the bytes, with a string's text as it is. */
static char transcript[1 << 16];
static size_t transcript_length;

static void record(void *user, uint32_t client, const mrw_message *message)
{
    (void)user;
    REQUIRE(message->size <= MRW_MAX_MESSAGE_SIZE && transcript_length + 512 < sizeof transcript);
    char *end = transcript + transcript_length;
    end += sprintf(end, "%u %s ", client, mrw_message_name(message->kind));
    bool string = message->kind == MRW_MESSAGE_STRING;
    for (uint32_t i = 0; i < message->size; i++) {
        bool letter = string && i >= 2 && i + 1 < message->size;
        end += sprintf(end, letter ? "%c" : "%02X", message->payload[i]);
    }
    end += sprintf(end, "\n");
    transcript_length = (size_t)(end - transcript);
}

/* What was sent since the last call. */
static const char *sent(void)
{
    transcript[transcript_length] = '\0';
    transcript_length = 0;
    return transcript;
}

#define assert_sent(expected) assert_string_equal(sent(), expected)

static void start(uint32_t first_id)
{
    mrw_sender_destroy(sender);
    sender = mrw_sender_create(
        &(mrw_sender_desc){record, NULL, test_allocator(&memory), first_id, 0}, &test_error);
    assert_ok(sender && mrw_sender_add_client(sender, 1, &test_error));
    sent();
}

static int start_plainly(void **state)
{
    (void)state;
    start(0);
    return 0;
}

static void bind(uint32_t entity, const char *material)
{
    assert_ok(mrw_sender_bind(sender, entity, "p.mat", material, &test_error));
}

static void set(uint32_t entity, const char *key, float value)
{
    assert_ok(mrw_sender_set_parameter(sender, entity, key, value, &test_error));
}

static const char *numbered(uint32_t number)
{
    static char text[16];
    snprintf(text, sizeof text, "n%u", number);
    return text;
}

TEST(a_first_binding_and_a_parameter_give_the_bytes_that_nextclient_sends)
{
    assert_ok(mrw_sender_bind(sender, 5, "materials/skins.mat", "gold", &test_error));
    set(5, "uWear", 0.5f);
    mrw_sender_clear(sender, 5);
    assert_sent("1 nsync_create 0301000500000000000000\n"
                "1 ncl_str_reg 0100materials/skins.mat00\n"
                "1 ncl_str_reg 0200gold00\n"
                "1 nsync_update 0301000200FF\n"
                "1 nsync_update 0301000200010100020000\n"
                "1 ncl_str_reg 0300uWear00\n"
                "1 nsync_update 03010004000103000000003F00\n"
                "1 nsync_destroy 030100\n");
}

TEST(each_bind_and_unbind_empties_the_list_and_sends_it_again)
{
    bind(5, "a");
    set(5, "k", 1);
    sent();
    bind(5, "A");
    assert_sent("1 ncl_str_reg 0400A00\n"
                "1 nsync_update 0301000200FF\n"
                "1 nsync_update 030100020002010002000100040000\n");
    assert_ok(mrw_sender_unbind(sender, 5, "p.mat", "a", &test_error));
    assert_ok(mrw_sender_unbind(sender, 5, "p.mat", "A", &test_error));
    assert_sent("1 nsync_update 0301000200FF\n"
                "1 nsync_update 0301000200010100040000\n"
                "1 nsync_update 0301000200FF\n");
    assert_ok(mrw_sender_remove_parameter(sender, 5, "k", &test_error));
    assert_sent("1 nsync_update 030100040000010300\n");
}

TEST(a_call_that_changes_nothing_sends_nothing)
{
    bind(5, "a");
    bind(5, "b");
    set(5, "k", 0);
    sent();
    bind(5, "a");
    set(5, "k", 0);
    assert_ok(mrw_sender_move(sender, 5, 5, &test_error));
    assert_ok(mrw_sender_set_in_range(sender, 5, 1, true, &test_error));
    mrw_sender_clear(sender, 6);
    mrw_sender_clear(sender, 0);
    mrw_sender_remove_client(sender, 1000);
    assert_sent("");
    set(5, "k", -0.0f);
    assert_sent("1 nsync_update 03010004000104000000008000\n");
}

TEST(a_move_is_sent_once_and_is_remembered_until_the_entity_is_cleared)
{
    assert_ok(mrw_sender_move(sender, 300, 2, &test_error));
    assert_sent("");
    bind(300, "a");
    assert_contains(sent(), "nsync_create 03010002000000");
    for (int frame = 0; frame < 2; frame++)
        assert_ok(mrw_sender_move(sender, 300, 4095, &test_error));
    assert_sent("1 nsync_update 0301000100FF0F0000\n");
    mrw_sender_clear(sender, 300);
    set(300, "k", 1);
    assert_contains(sent(), "nsync_create 0302002C010000");
}

TEST(a_late_joiner_gets_the_whole_state_and_only_the_strings_that_it_needs)
{
    bind(4, "gone");
    mrw_sender_clear(sender, 4);
    set(5, "k", 1);
    bind(5, "a");
    sent();
    for (int visit = 0; visit < 2; visit++) {
        assert_ok(mrw_sender_add_client(sender, 63, &test_error));
        assert_sent("63 nsync_create 0302000500000000000000\n"
                    "63 ncl_str_reg 0100p.mat00\n"
                    "63 ncl_str_reg 0400a00\n"
                    "63 nsync_update 0302000200010100040000\n"
                    "63 ncl_str_reg 0300k00\n"
                    "63 nsync_update 03020004000103000000803F00\n");
    }
    bind(5, "gone");
    assert_contains(sent(), "63 ncl_str_reg 0200gone00\n1 nsync_update");
    assert_null(strstr(transcript, "1 ncl_str_reg"));
    mrw_sender_remove_client(sender, 1);
    set(5, "k", 2);
    assert_sent("63 nsync_update 03020004000103000000004000\n");
}

TEST(leaving_the_range_destroys_a_record_and_entering_it_sends_all_of_it)
{
    set(5, "k", 1);
    sent();
    assert_ok(mrw_sender_set_in_range(sender, 5, 1, false, &test_error));
    assert_ok(mrw_sender_set_in_range(sender, 5, 1, false, &test_error));
    set(5, "k", 2);
    assert_sent("1 nsync_destroy 030100\n");
    assert_ok(mrw_sender_set_in_range(sender, 5, 1, true, &test_error));
    assert_sent("1 nsync_create 0301000500000000000000\n"
                "1 nsync_update 03010004000101000000004000\n");

    /* A range may be known before the client is added. */
    assert_ok(mrw_sender_set_in_range(sender, 5, 2, false, &test_error));
    assert_ok(mrw_sender_add_client(sender, 2, &test_error));
    assert_sent("");
}

TEST(long_lists_are_split_at_46_pairs_and_30_values)
{
    mrw_sender_remove_client(sender, 1);
    for (uint32_t i = 0; i < 47; i++)
        bind(5, numbered(i));
    for (uint32_t i = 0; i < 31; i++)
        set(5, numbered(i), 1);
    assert_ok(mrw_sender_add_client(sender, 1, &test_error));
    assert_contains(sent(), "nsync_update 03010002002E01000200");
    assert_contains(transcript, "01002F0000\n1 nsync_update 0301000200010100300000\n"
                                "1 nsync_update 03010004001E02000000803F");
    assert_contains(transcript, "1F000000803F00\n1 nsync_update 03010004000120000000803F00\n");
}

TEST(record_ids_wrap_and_skip_those_in_use)
{
    start(61440);
    set(1, "k", 1);
    assert_contains(sent(), "nsync_create 0300F0");
    assert_contains(transcript, "ncl_str_reg 00F0k");
    for (uint32_t id = 61441; id <= 65535; id++) {
        sent();
        set(2, "k", 1);
        mrw_sender_clear(sender, 2);
    }
    assert_contains(sent(), "nsync_destroy 03FFFF");
    set(2, "k", 1);
    assert_contains(sent(), "nsync_create 0301F0");
}

TEST(a_new_map_forgets_clients_entities_and_ids)
{
    bind(5, "a");
    sent();
    mrw_sender_change_map(sender);
    set(6, "k", 0);
    assert_sent("");
    assert_ok(mrw_sender_add_client(sender, 1, &test_error));
    assert_sent("1 nsync_create 0301000600000000000000\n"
                "1 ncl_str_reg 0100k00\n"
                "1 nsync_update 03010004000101000000000000\n");
}

TEST(a_wrong_call_is_explained_and_sends_nothing)
{
    mrw_error *error = &test_error;
    const mrw_code misuse = MRW_ERROR_MISUSE;
    char text[191] = {0};
    memset(text, 'x', 190);
    assert_fails(mrw_sender_bind(sender, 0, "p", "a", error), misuse, "1 to 4095");
    assert_fails(mrw_sender_bind(sender, 4096, "p", "a", error), misuse, "is 4096");
    assert_fails(mrw_sender_bind(sender, 5, "", "a", error), misuse, "path has 0 bytes");
    assert_fails(mrw_sender_bind(sender, 5, "p", NULL, error), misuse, "name has 0 bytes");
    assert_fails(mrw_sender_bind(sender, 5, "p", text, error), misuse, "190 bytes");
    assert_fails(mrw_sender_set_parameter(sender, 5, "k", NAN, error), misuse, "finite");
    assert_fails(mrw_sender_set_parameter(sender, 5, "k", -INFINITY, error), misuse, "finite");
    assert_fails(mrw_sender_set_parameter(sender, 5, "a.bmp/", 1, error), misuse, "no parameter");
    assert_fails(mrw_sender_move(sender, 5, 0, error), misuse, "1 to 4095");
    assert_fails(mrw_sender_add_client(sender, 64, error), misuse, "below 64");
    assert_fails(mrw_sender_set_in_range(sender, 5, 64, true, error), misuse, "below 64");
    assert_fails(mrw_sender_unbind(sender, 5, "p", "a", error), MRW_ERROR_NOT_FOUND, "not bound");
    assert_fails(mrw_sender_remove_parameter(sender, 5, "k", error), MRW_ERROR_NOT_FOUND, "no par");
    assert_fails(mrw_sender_create(NULL, error), misuse, "sends a message");
    assert_fails(mrw_sender_create(&(mrw_sender_desc){record, .first_id = 61441}, error), misuse,
                 "at most 61440");
    assert_null(mrw_message_name(MRW_MESSAGE_KIND_COUNT));
    assert_sent("");
    bind(5, text + 1);
    assert_contains(sent(), text + 1);
}

TEST(a_sender_refuses_what_would_disconnect_a_client)
{
    mrw_sender_remove_client(sender, 1);
    for (uint32_t i = 0; i < 1024; i++) {
        bind(5, numbered(i));
        set(5, numbered(i), 1);
    }
    assert_fails(mrw_sender_bind(sender, 5, "p.mat", "x", &test_error), MRW_ERROR_LIMIT,
                 "1024 bindings");
    assert_fails(mrw_sender_set_parameter(sender, 5, "x", 1, &test_error), MRW_ERROR_LIMIT,
                 "1024 parameters");
    for (uint32_t i = 1024; i < 2046; i++)
        set(6, numbered(i), 1);
    assert_fails(mrw_sender_bind(sender, 7, "q.mat", "x", &test_error), MRW_ERROR_LIMIT, "2048");
    bind(7, "last");
    assert_fails(mrw_sender_set_parameter(sender, 7, "x", 1, &test_error), MRW_ERROR_LIMIT, "2048");
}

static bool take_step(uint32_t step)
{
    char name[150];
    snprintf(name, sizeof name, "%0140u", step);
    return step % 2 ? mrw_sender_bind(sender, 1 + step / 8, name + 1, name, &test_error)
                    : mrw_sender_set_parameter(sender, 1 + step / 16, name, 1, &test_error);
}

TEST(a_failed_allocation_sends_nothing_and_the_call_can_be_repeated)
{
    static char expected[sizeof transcript];
    size_t first = memory.allocations;
    for (uint32_t step = 0; step < 100; step++)
        assert_ok(take_step(step));
    memcpy(expected, sent(), sizeof expected);
    size_t count = memory.allocations - first;
    assert_true(count > 20);
    for (size_t failing = 1; failing <= count; failing++) {
        start(0);
        memory.failing_allocation = memory.allocations + failing;
        for (uint32_t step = 0; step < 100; step++) {
            size_t length = transcript_length;
            if (take_step(step))
                continue;
            assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
            assert_int_equal(transcript_length, length);
            assert_ok(take_step(step));
        }
        assert_sent(expected);
    }
}

TEST(changing_a_value_allocates_nothing)
{
    set(5, "k", 0);
    size_t before = memory.allocations;
    for (int frame = 0; frame < 100; frame++)
        set(5, "k", (float)frame);
    assert_int_equal(memory.allocations, before);
}

#define SENDER_TEST(name) cmocka_unit_test_setup(name, start_plainly)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SENDER_TEST(a_first_binding_and_a_parameter_give_the_bytes_that_nextclient_sends),
        SENDER_TEST(each_bind_and_unbind_empties_the_list_and_sends_it_again),
        SENDER_TEST(a_call_that_changes_nothing_sends_nothing),
        SENDER_TEST(a_move_is_sent_once_and_is_remembered_until_the_entity_is_cleared),
        SENDER_TEST(a_late_joiner_gets_the_whole_state_and_only_the_strings_that_it_needs),
        SENDER_TEST(leaving_the_range_destroys_a_record_and_entering_it_sends_all_of_it),
        SENDER_TEST(long_lists_are_split_at_46_pairs_and_30_values),
        SENDER_TEST(record_ids_wrap_and_skip_those_in_use),
        SENDER_TEST(a_new_map_forgets_clients_entities_and_ids),
        SENDER_TEST(a_wrong_call_is_explained_and_sends_nothing),
        SENDER_TEST(a_sender_refuses_what_would_disconnect_a_client),
        SENDER_TEST(a_failed_allocation_sends_nothing_and_the_call_can_be_repeated),
        SENDER_TEST(changing_a_value_allocates_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mrw_sender_destroy(sender);
    return failures;
}

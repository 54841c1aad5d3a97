/* A sender with a budget keeps within it, and its client ends with the same state. */
#include "bindings/client.h"

#define BUDGET 100
#define ENTITIES 40

static mrw_sender *sender;
static size_t spent;

static void deliver(void *user, uint32_t client, const mrw_message *message)
{
    (void)client;
    spent += 2 + message->size;
    assert_ok(client_receive(user, *message));
}

static void start(test_host *host)
{
    sender = mrw_sender_create(&(mrw_sender_desc){.send = deliver, .user = host, .budget = BUDGET},
                               &test_error);
    assert_ok(sender);
    spent = 0;
}

/* Returns how many refills it took. */
static int catch_up(size_t most_at_once)
{
    for (int refills = 1;; refills++) {
        spent = 0;
        bool done = mrw_sender_refill(sender, 0);
        assert_in_range(spent, 0, most_at_once);
        if (done)
            return refills;
        REQUIRE(refills < 1000);
    }
}

CLIENT_TEST(a_joiner_is_sent_the_state_over_many_refills)
{
    start(host);
    for (uint32_t entity = 1; entity <= 500; entity++)
        assert_ok(mrw_sender_bind(sender, entity, "skins.mat", "gold", &test_error));
    assert_ok(mrw_sender_add_client(sender, 0, &test_error));
    assert_int_equal(spent, 0);
    /* A create and one binding take 13 bytes each. */
    assert_in_range(catch_up(BUDGET + 26), 500 * 26 / BUDGET, 500 * 26 / BUDGET + 1);
    for (uint32_t entity = 1; entity <= 500; entity++)
        assert_shows(entity, "gold");
    mrw_sender_destroy(sender);
}

CLIENT_TEST(the_strings_of_one_entity_are_spread_too)
{
    start(host);
    for (int i = 0; i < 30; i++)
        assert_ok(mrw_sender_set_parameter(sender, 1, text_of("%0180d", i), 1, &test_error));
    assert_ok(mrw_sender_bind(sender, 1, "skins.mat", "gold", &test_error));
    assert_ok(mrw_sender_add_client(sender, 0, &test_error));
    assert_true(catch_up(BUDGET + 220) > 30 * 180 / BUDGET);
    assert_shows(1, "gold");
    mrw_sender_destroy(sender);
}

CLIENT_TEST(entities_that_change_all_the_time_do_not_keep_another_waiting)
{
    start(host);
    assert_ok(mrw_sender_bind(sender, MRW_MAX_ENTITY, "skins.mat", "gold", &test_error));
    assert_ok(mrw_sender_add_client(sender, 0, &test_error));
    for (int frame = 0; frame < ENTITIES; frame++) {
        for (uint32_t entity = 1; entity <= ENTITIES; entity++)
            assert_ok(mrw_sender_set_parameter(sender, entity, "k", (float)frame, &test_error));
        assert_false(mrw_sender_refill(sender, 0));
    }
    assert_shows(MRW_MAX_ENTITY, "gold");
    assert_in_range(spent, (ENTITIES - 1) * BUDGET, (ENTITIES + 1) * BUDGET);
    mrw_sender_destroy(sender);
}

static void change_at_random(mrw_sender *server, uint32_t seed)
{
    static const char *const materials[] = {"gold", "red", "wood"};
    uint32_t entity = 1 + test_random_below(&seed, ENTITIES);
    const char *material = materials[test_random_below(&seed, COUNT_OF(materials))];
    switch (test_random_below(&seed, 8)) {
    case 0:
        mrw_sender_clear(server, entity);
        break;
    case 1:
        mrw_sender_unbind(server, entity, "skins.mat", material, NULL);
        break;
    case 2:
        mrw_sender_set_parameter(server, entity, "uWear", (float)(seed >> 28) / 16, NULL);
        break;
    case 3:
        mrw_sender_remove_parameter(server, entity, "uWear", NULL);
        break;
    case 4:
        mrw_sender_move(server, entity, 1 + (seed >> 26), NULL);
        break;
    case 5:
        mrw_sender_set_in_range(server, entity, 0, seed >> 30, NULL);
        break;
    default:
        mrw_sender_bind(server, entity, "skins.mat", material, NULL);
    }
}

CLIENT_TEST(after_any_changes_a_client_shows_what_one_with_no_budget_does)
{
    test_host other;
    test_host_open(&other, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
    client_prepare(&other);
    mrw_sender *unlimited = client_server(&other);
    start(host);
    assert_ok(mrw_sender_add_client(sender, 0, &test_error));
    uint32_t seed = 1;
    for (int step = 1; step <= 6000; step++) {
        uint32_t change = test_random(&seed) >> 4;
        change_at_random(unlimited, change);
        change_at_random(sender, change);
        if (step % 20 == 0)
            mrw_sender_refill(sender, 0);
        if (step % 200)
            continue;
        catch_up(2 * BUDGET);
        for (uint32_t entity = 1; entity <= 64; entity++) {
            assert_shows(entity, client_shown(&other, entity));
            if (mrw_get_binding(other.renderer, entity, 0))
                assert_value(entity, 0, "uWear", client_value(&other, entity, 0, "uWear"));
        }
    }
    mrw_sender_destroy(sender);
    mrw_sender_destroy(unlimited);
    test_host_close(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joiner_is_sent_the_state_over_many_refills),
        cmocka_unit_test(the_strings_of_one_entity_are_spread_too),
        cmocka_unit_test(entities_that_change_all_the_time_do_not_keep_another_waiting),
        cmocka_unit_test(after_any_changes_a_client_shows_what_one_with_no_budget_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

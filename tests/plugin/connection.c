/* What a server sends, how long it lasts, and what counts as connected. */
#include "plugin/play.h"

const char play_program[] = "connection";

#define BIND "r_mat_bind 5 materials/skins.mat gold"

static void write_preset(void)
{
    play_write("materials/skins.mat",
               "{\"version\": 1, \"materials\": [{\"name\": \"gold\", \"texture\": \"opaque\", "
               "\"material\": {\"program\": \"weapon_finish\"}}]}");
}

static void let_server_bind(void)
{
    write_preset();
    mrw_sender *server = play_create_server();
    assert_ok(mrw_sender_bind(server, 1, "materials/skins.mat", "gold", &test_error));
    assert_ok(mrw_sender_bind(server, 9, "materials/skins.mat", "gold", &test_error));
    mrw_sender_clear(server, 9);
    mrw_sender_destroy(server);
}

static void assert_server_state(bool kept)
{
    assert_contains(play_type("r_mat_bind"), kept ? "bindings: 1\n" : "bindings: 0\n");
    assert_contains(play_type("print_ncl_strings"), kept ? "strings: 2 " : "strings: 0 ");
    assert_contains(play_type("r_mat_presets"), kept ? "presets: 1 " : "presets: 0 ");
}

static void register_string(uint32_t id, const char *text)
{
    mrw_message message = {
        MRW_MESSAGE_STRING, (uint32_t)strlen(text) + 3, {(uint8_t)id, (uint8_t)(id >> 8)}};
    memcpy(message.payload + 2, text, strlen(text) + 1);
    play_receive(&message);
}

PLAY_TEST(the_plugin_announces_itself_with_a_variable_that_is_not_saved)
{
    assert_string_equal(play.userinfo, "\\_marrow\\1");
    assert_null(strstr(play.saved_variables, "_marrow"));
}

PLAY_TEST(all_four_messages_reach_the_bindings)
{
    let_server_bind();
    assert_string_equal(play_type("r_mat_bind"),
                        "entity 1: texture=opaque preset=materials/skins.mat material=gold "
                        "from=server (never drawn)\nbindings: 1\n");
    assert_string_equal(play_type("print_ncl_strings"),
                        "    1 materials/skins.mat\n    2 gold\nstrings: 2 of 2048\n");
}

static void send_by_short_name(void *user, uint32_t client, const mrw_message *message)
{
    (void)user;
    (void)client;
    const char *name = mrw_message_short_name(message->kind);
    assert_in_range(strlen(name), 1, 11);
    play_receive_as(name, message);
}

PLAY_TEST(a_stock_server_can_send_all_four_under_names_that_it_accepts)
{
    write_preset();
    mrw_sender *server = mrw_sender_create(&(mrw_sender_desc){.send = send_by_short_name}, NULL);
    assert_ok(server && mrw_sender_add_client(server, 0, &test_error) &&
              mrw_sender_bind(server, 1, "materials/skins.mat", "gold", &test_error));
    assert_server_state(true);
    mrw_sender_clear(server, 1);
    assert_contains(play_type("r_mat_bind"), "bindings: 0\n");
    mrw_sender_destroy(server);
    assert_null(mrw_message_short_name(MRW_MESSAGE_KIND_COUNT));
}

PLAY_TEST(a_new_map_forgets_the_server_but_keeps_what_comes_before_its_first_frame)
{
    let_server_bind();
    play_connect();
    assert_server_state(false);

    let_server_bind();
    play_idle_frame();
    play_frame(NULL, 0);
    assert_server_state(true);
}

PLAY_TEST(a_disconnect_forgets_the_server_and_frees_the_models)
{
    let_server_bind();
    SHOW(game_entity("o"));
    play_disconnect();
    play_idle_frame();
    assert_server_state(false);
    assert_contains(play_type("r_studio_info"), "held: models=0 gpu_bytes=0\n");
}

TEST(a_new_video_mode_keeps_what_the_server_sent)
{
    play_open((play_options){.host = MRW_SHADING_XASH3D});
    let_server_bind();
    play_restart_video();
    play_frame(NULL, 0);
    assert_server_state(true);
    play_close();
}

static void assert_console_is_locked(void)
{
    static const char *const lines[] = {BIND, "r_mat_bind 5", "r_mat_param 5 uOutlineWidth 4",
                                        "r_mat_presets materials/skins.mat", "r_mat_presets clear"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(play_type(lines[i]), "connected");
    assert_string_equal(play_type("r_mat_bind"), "bindings: 0\n");
}

PLAY_TEST(any_one_sign_of_a_connection_locks_the_console_at_once)
{
    write_preset();
    for (int sign = 0; sign < 3; sign++) {
        play_disconnect();
        assert_contains(play_type(BIND), "from=console");
        play.connected = sign == 0;
        play.in_demo = sign == 1;
        play.level = sign == 2 ? "maps/room.bsp" : "";
        assert_console_is_locked();
    }
}

PLAY_TEST(a_malformed_message_changes_nothing_and_only_a_developer_hears_of_it)
{
    let_server_bind();
    play_receive(&(mrw_message){MRW_MESSAGE_UPDATE, 7, {3, 1, 0, 2, 0, 0xFF, 0}});
    assert_contains(play.developer_console, "nsync_update");
    assert_string_equal(play.console, "");
    assert_string_equal(play.queued_commands, "");
    assert_server_state(true);
}

PLAY_TEST(one_string_too_many_disconnects_once_with_the_reason)
{
    for (int connection = 0; connection < 2; connection++) {
        play_type("r_studio_shader 1");
        for (uint32_t id = 1; id <= 2048; id++)
            register_string(id, "a");
        assert_string_equal(play.queued_commands, "");
        register_string(2049, "b");
        register_string(2050, "c");
        assert_string_equal(play.queued_commands, "disconnect\n");
        assert_int_equal(play_count(play.console, "Marrow: disconnecting: "), 1);
        assert_contains(play.console, "2048");
        play_disconnect();
        play_idle_frame();
        play_connect();
    }
}

PLAY_TEST(a_servers_string_cannot_forge_a_line_or_a_format)
{
    register_string(7, "a\n%s%n");
    assert_string_equal(play_type("print_ncl_strings"), "    7 a?%s%n\nstrings: 1 of 2048\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plugin_announces_itself_with_a_variable_that_is_not_saved),
        cmocka_unit_test(all_four_messages_reach_the_bindings),
        cmocka_unit_test(a_stock_server_can_send_all_four_under_names_that_it_accepts),
        cmocka_unit_test(a_new_map_forgets_the_server_but_keeps_what_comes_before_its_first_frame),
        cmocka_unit_test(a_disconnect_forgets_the_server_and_frees_the_models),
        cmocka_unit_test(a_new_video_mode_keeps_what_the_server_sent),
        cmocka_unit_test(any_one_sign_of_a_connection_locks_the_console_at_once),
        cmocka_unit_test(a_malformed_message_changes_nothing_and_only_a_developer_hears_of_it),
        cmocka_unit_test(one_string_too_many_disconnects_once_with_the_reason),
        cmocka_unit_test(a_servers_string_cannot_forge_a_line_or_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

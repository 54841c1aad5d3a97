/* From records, presets and the console to what each entity shows. */
#include "client.h"

#include <math.h>
#include <string.h>

static mrw_sender *server;

#define SERVER_TEST(name)                                                                          \
    static void name##_script(test_host *host);                                                    \
    CLIENT_TEST(name)                                                                              \
    {                                                                                              \
        server = client_server(host);                                                              \
        name##_script(host);                                                                       \
        mrw_sender_destroy(server);                                                                \
    }                                                                                              \
    static void name##_script(test_host *host)

static void bind(uint32_t entity, const char *preset, const char *material)
{
    assert_ok(mrw_sender_bind(server, entity, preset, material, &test_error));
}

static void bind_many(uint32_t entity, int first, int last)
{
    for (int i = first; i <= last; i++)
        bind(entity, "many.mat", text_of("m%d", i));
}

static void set(uint32_t entity, const char *key, float value)
{
    assert_ok(mrw_sender_set_parameter(server, entity, key, value, &test_error));
}

static void move(uint32_t entity, uint32_t drawn_entity)
{
    assert_ok(mrw_sender_move(server, entity, drawn_entity, &test_error));
}

SERVER_TEST(the_first_pair_for_a_texture_fixes_its_place_and_the_last_its_material)
{
    bind(5, "skins.mat", "gold");
    bind(5, "skins.mat", "wood");
    bind(5, "SKINS.MAT", "XRay");
    bind(5, "skins.mat", "absent");
    assert_shows(5, "xray wood");
    assert_int_equal(host->opens, 1);
    assert_ok(mrw_sender_unbind(server, 5, "skins.mat", "gold", &test_error));
    assert_shows(5, "wood xray");
}

SERVER_TEST(the_highest_record_wins_a_texture_and_its_removal_leaves_the_others)
{
    move(10, 1);
    move(11, 1);
    bind(10, "skins.mat", "wood");
    bind(10, "skins.mat", "gold");
    bind(11, "skins.mat", "red");
    set(10, "uWear", 1);
    assert_shows(1, "red wood");
    assert_value(1, 0, "uWear", 0);
    assert_value(1, 1, "uWear", 1);

    move(11, 2);
    assert_shows(1, "wood gold");
    assert_shows(2, "red");
    move(10, 2);
    assert_shows(1, "");
    assert_shows(2, "red wood");
    mrw_sender_clear(server, 11);
    assert_shows(2, "wood gold");
    assert_value(2, 1, "uWear", 1);
}

SERVER_TEST(sixteen_textures_are_shown_and_the_excluded_come_back_with_their_new_values)
{
    move(10, 1);
    move(11, 1);
    bind_many(10, 0, 19);
    assert_shows(1, "m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 m10 m11 m12 m13 m14 m15");
    bind_many(11, 20, 32);
    bind_many(11, 1, 1);
    assert_shows(1, "m20 m21 m22 m23 m24 m25 m26 m27 m28 m29 m30 m31 m32 m1 m0 m2");

    set(10, "t15.bmp/uWear", 0.5f);
    set(10, "t16.bmp/uWear", 0.75f);
    mrw_sender_clear(server, 11);
    assert_value(1, 15, "uWear", 0.5f);
    assert_ok(mrw_sender_unbind(server, 10, "many.mat", "m0", &test_error));
    assert_value(1, 15, "uWear", 0.75f);
}

SERVER_TEST(a_fractional_choice_is_refused_for_an_excluded_material_too)
{
    bind_many(5, 0, 16);
    assert_receives(string_message(100, "t16.bmp/uOutlineMode"));
    assert_receives(string_message(101, "t17.bmp/uOutlineMode"));
    assert_fails(client_receive(host, UPDATE("03 0100 0400 01 6400 0000003F 00")),
                 MRW_ERROR_CORRUPT, "whole number");
    assert_receives(UPDATE("03 0100 0400 01 6500 0000003F 00"));
}

SERVER_TEST(a_key_is_split_at_its_first_slash_and_only_its_texture_ignores_case)
{
    bind(5, "skins.mat", "red");
    bind(5, "skins.mat", "wood");
    set(5, "GUN.bmp/uWear", 0.5f);
    set(5, "/uDissolve", 0.5f);
    const char *idle[] = {"unoise", "gun/uNoise", "gun.bmp.x/uNoise", "x/gun.bmp/uNoise",
                          "gun.bmp//uNoise"};
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        set(5, idle[i], 1);
    assert_value(5, 0, "uWear", 0.5f);
    assert_value(5, 1, "uWear", 0);
    assert_value(5, 0, "uDissolve", 0.5f);
    assert_value(5, 1, "uDissolve", 0.5f);
    assert_value(5, 0, "uNoise", 0);
}

SERVER_TEST(only_instance_scalars_change_and_they_are_clamped_but_not_rounded)
{
    const struct {
        const char *name;
        float low, high;
    } scalars[] = {
        {"uWear", 0, 1},           {"uLayerMix", 0, 1},        {"uDissolve", 0, 1},
        {"uNoise", 0, 1},          {"uNoiseSeed", 0, 32767},   {"uNoiseSpeed", 0, 60},
        {"uOccludedAmount", 0, 1}, {"uOutlineMode", 0, 2},     {"uOutlineWidth", 0, 16},
        {"uGlowStrength", 0, 4},   {"uGlitchAmount", 0, 1},    {"uGlitchDisplacement", 0, 64},
        {"uGlitchBands", 1, 128},  {"uGlitchRgbSplit", 0, 16}, {"uGlitchSpeed", 0, 60},
        {"uGlitchSeed", 0, 32767},
    };
    bind(5, "skins.mat", "gold");
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        set(5, scalars[i].name, 3e38f);
        assert_value(5, 0, scalars[i].name, scalars[i].high);
        set(5, scalars[i].name, -5);
        assert_value(5, 0, scalars[i].name, scalars[i].low);
    }
    set(5, "uNoiseSeed", 12.375f);
    assert_value(5, 0, "uNoiseSeed", 12.375f);

    const char *others[] = {"uGloss", "uBaseUvMode", "uBaseTint", "uPattern", "uAbsent"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        set(5, others[i], 1.5f);
    assert_value(5, 0, "uGloss", 32);
    assert_value(5, 0, "uBaseUvMode", 0);
    assert_false(mrw_get_bound_parameter(host->renderer, 5, 0, "uBaseTint", &(float){0}));
    assert_int_equal(host->log_count, 0);
}

SERVER_TEST(of_two_keys_for_one_value_the_one_that_first_arrived_later_wins)
{
    set(5, "gun.bmp/uWear", 0.5f);
    set(5, "uWear", 0.75f);
    bind(5, "skins.mat", "gold");
    set(5, "gun.bmp/uWear", 1);
    assert_value(5, 0, "uWear", 0.75f);
    assert_ok(mrw_sender_remove_parameter(server, 5, "uWear", &test_error));
    assert_value(5, 0, "uWear", 1);
    assert_ok(mrw_sender_remove_parameter(server, 5, "gun.bmp/uWear", &test_error));
    assert_value(5, 0, "uWear", 0.25f);
}

SERVER_TEST(a_pair_that_cannot_be_resolved_is_skipped_and_logged)
{
    client_serve(host, "broken.mat", "{");
    const char *presets[] = {"absent.mat", "broken.mat"};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        bind(5, presets[i], "gold");
        assert_contains(host->last_log, presets[i]);
    }
    bind(5, "skins.mat", "silver");
    assert_contains(host->last_log, "silver");
    bind(5, "skins.mat", "wood");
    assert_shows(5, "wood");
    size_t log_count = host->log_count;
    set(5, "uWear", 1);
    move(5, 6);
    assert_int_equal(host->log_count, log_count);
}

SERVER_TEST(a_server_cannot_make_the_client_open_any_other_path)
{
    char longest[130] = {0};
    memset(longest, 'x', 125);
    memcpy(longest + 125, ".mat", 5);
    const char *paths[] = {"../a.mat",  "/a.mat",  "c:a.mat", "a\\b.mat", "a//b.mat",
                           "a/./b.mat", "a\n.mat", "a.cfg",   longest};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        bind(5, paths[i], "gold");
    assert_int_equal(host->opens, 0);
    bind(5, longest + 1, "gold");
    bind(5, "a/B.MAT", "gold");
    assert_int_equal(host->opens, 2);
}

SERVER_TEST(a_failed_preset_is_not_retried_and_takes_one_of_32_places)
{
    bind(5, "late.mat", "a");
    client_serve(host, "late.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"a\", \"texture\": \"a.bmp\","
                 " \"material\": {\"program\": \"studio\"}}]}");
    bind(6, "late.mat", "a");
    assert_shows(6, "");
    for (int i = 0; i < 30; i++)
        bind(7, text_of("absent%d.mat", i), "a");
    bind(8, "skins.mat", "gold");
    bind(8, "many.mat", "m0");
    assert_shows(8, "gold");
    assert_contains(host->last_log, "32");
    assert_int_equal(host->opens, 32);

    mrw_change_map(host->renderer);
    assert_ok(mrw_sender_add_client(server, 0, &test_error));
    assert_shows(6, "a");
}

static void reconnect(mrw_renderer *renderer)
{
    mrw_set_connected(renderer, false);
    mrw_set_connected(renderer, true);
}

SERVER_TEST(a_new_map_and_a_disconnection_drop_records_strings_and_presets)
{
    void (*phases[])(mrw_renderer *) = {mrw_change_map, mrw_disconnect, reconnect};
    uint64_t nothing = client_fingerprint(host);
    bind(5, "skins.mat", "gold");
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        assert_ok(mrw_sender_add_client(server, 0, &test_error));
        assert_shows(5, "gold");
        phases[i](host->renderer);
        assert_true(client_fingerprint(host) == nothing);
        assert_null(mrw_get_preset(host->renderer, 0));
        REGISTER("skins.mat", "gold");
        assert_receives(UPDATE("03 0100 0200 01 0100 0200 00"));
        assert_shows(5, "");
    }
    assert_ok(mrw_sender_add_client(server, 0, &test_error));
    mrw_context_lost(host->renderer);
    assert_shows(5, "gold");
    mrw_shutdown(host->renderer);
    assert_fails(client_receive(host, string_message(1, "a")), MRW_ERROR_MISUSE, "shut down");
    assert_shows(5, "");
}

static bool console_bind(test_host *host, const char *preset, const char *material)
{
    return mrw_bind_material(host->renderer, 5, preset, material, &test_error);
}

static bool console_set(test_host *host, const char *key, float value)
{
    return mrw_set_bound_parameter(host->renderer, 5, key, value, &test_error);
}

SERVER_TEST(a_servers_first_message_ends_the_consoles_bindings)
{
    mrw_set_connected(host->renderer, false);
    assert_ok(console_bind(host, "skins.mat", "wood") && console_bind(host, "skins.mat", "red"));
    assert_shows(5, "wood red");
    assert_true(mrw_get_binding(host->renderer, 5, 1)->from_console);
    bind(5, "skins.mat", "gold");
    assert_shows(5, "gold");
    assert_fails(console_set(host, "uWear", 1), MRW_ERROR_MISUSE, "while connected");
}

CLIENT_TEST(at_sixteen_textures_the_console_can_replace_but_not_add)
{
    mrw_set_connected(host->renderer, false);
    assert_ok(console_bind(host, "skins.mat", "xray"));
    for (int i = 0; i < 15; i++)
        assert_ok(console_bind(host, "many.mat", text_of("m%d", i)));
    assert_ok(console_set(host, "T3.bmp/uWear", 7));
    assert_fails(console_bind(host, "skins.mat", "wood"), MRW_ERROR_LIMIT, "16 textures");
    assert_ok(console_bind(host, "skins.mat", "gold"));
    assert_shows(5, "gold m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 m10 m11 m12 m13 m14");
    assert_value(5, 0, "uWear", 0.25f);
    assert_value(5, 1, "uWear", 0);
    assert_value(5, 4, "uWear", 1);
}

CLIENT_TEST(the_console_says_what_is_wrong_with_a_command)
{
    mrw_set_connected(host->renderer, false);
    assert_fails(console_set(host, "uWear", 1), MRW_ERROR_NOT_FOUND, "entity 5");
    assert_ok(console_bind(host, "skins.mat", "gold"));
    uint64_t before = client_fingerprint(host);
    assert_fails(console_bind(host, "absent.mat", "gold"), MRW_ERROR_NOT_FOUND, "absent.mat");
    assert_fails(console_bind(host, "absent.mat", "gold"), MRW_ERROR_NOT_FOUND, "absent.mat");
    assert_fails(console_bind(host, "skins.mat", "silver"), MRW_ERROR_NOT_FOUND, "silver");
    assert_fails(console_bind(host, NULL, NULL), MRW_ERROR_MISUSE, "preset");
    assert_fails(mrw_bind_material(host->renderer, 4096, "skins.mat", "gold", &test_error),
                 MRW_ERROR_MISUSE, "1 to 4095");
    assert_fails(console_set(host, "uGloss", 1), MRW_ERROR_NOT_FOUND, "instance scalar");
    assert_fails(console_set(host, "grip.bmp/uWear", 1), MRW_ERROR_NOT_FOUND, "grip.bmp");
    assert_fails(console_set(host, "uOutlineMode", 0.5f), MRW_ERROR_MISUSE, "whole number");
    assert_fails(console_set(host, "uWear", NAN), MRW_ERROR_MISUSE, "finite");
    assert_true(client_fingerprint(host) == before);
}

CLIENT_TEST(presets_can_be_loaded_listed_and_cleared)
{
    mrw_renderer *renderer = host->renderer;
    mrw_set_connected(renderer, false);
    uint32_t index = 0;
    assert_fails(mrw_load_preset(renderer, "absent.mat", NULL, &test_error), MRW_ERROR_NOT_FOUND,
                 "absent.mat");
    assert_ok(mrw_load_preset(renderer, "skins.mat", &index, &test_error));
    assert_contains(mrw_get_preset(renderer, 0)->failure, "absent.mat");
    const mrw_preset_info *preset = mrw_get_preset(renderer, index);
    assert_true(index == 1 && !preset->failure && preset->material_count == 5);
    const mrw_preset_material *material = mrw_get_preset_material(renderer, 1, 3);
    assert_string_equal(
        text_of("%s %s %s %s", preset->path, material->name, material->texture, material->program),
        "skins.mat plain hand.bmp studio");
    assert_null(mrw_get_preset(renderer, 2));
    assert_null(mrw_get_preset_material(renderer, 0, 0));
    assert_null(mrw_get_preset_material(renderer, 1, 5));
    assert_null(mrw_get_preset_material(renderer, 2, 0));

    assert_ok(console_bind(host, "skins.mat", "gold"));
    assert_ok(mrw_clear_presets(renderer, &test_error));
    assert_shows(5, "");
    assert_null(mrw_get_preset(renderer, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_pair_for_a_texture_fixes_its_place_and_the_last_its_material),
        cmocka_unit_test(the_highest_record_wins_a_texture_and_its_removal_leaves_the_others),
        cmocka_unit_test(
            sixteen_textures_are_shown_and_the_excluded_come_back_with_their_new_values),
        cmocka_unit_test(a_fractional_choice_is_refused_for_an_excluded_material_too),
        cmocka_unit_test(a_key_is_split_at_its_first_slash_and_only_its_texture_ignores_case),
        cmocka_unit_test(only_instance_scalars_change_and_they_are_clamped_but_not_rounded),
        cmocka_unit_test(of_two_keys_for_one_value_the_one_that_first_arrived_later_wins),
        cmocka_unit_test(a_pair_that_cannot_be_resolved_is_skipped_and_logged),
        cmocka_unit_test(a_server_cannot_make_the_client_open_any_other_path),
        cmocka_unit_test(a_failed_preset_is_not_retried_and_takes_one_of_32_places),
        cmocka_unit_test(a_new_map_and_a_disconnection_drop_records_strings_and_presets),
        cmocka_unit_test(a_servers_first_message_ends_the_consoles_bindings),
        cmocka_unit_test(at_sixteen_textures_the_console_can_replace_but_not_add),
        cmocka_unit_test(the_console_says_what_is_wrong_with_a_command),
        cmocka_unit_test(presets_can_be_loaded_listed_and_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

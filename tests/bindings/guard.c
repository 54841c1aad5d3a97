/* What reaches drawing: which source a texture takes, and that while connected only a server turns
 * on what reveals or hides a model. */
#include "client.h"

#include "core/renderer/renderer.h"

#include <stdio.h>

#define LIT "\"params\": {\"uOccludedAmount\": 1, \"uOutlineWidth\": 3}"

/* The effects contract, in reverse order and with fill and outline on by default. */
static void register_eager_program(test_host *host)
{
    const char *types[] = {"scalar", "vec4", "texture"};
    const mrw_program_info *studio = mrw_find_program(host->renderer, "studio", NULL);
    char text[8192];
    char *end =
        text + sprintf(text, "{\"version\": 1, \"program\": \"eager\", "
                             "\"render_contract\": \"studio_effects_v1\", \"parameters\": {");
    for (uint32_t i = studio->parameter_count; i-- > 0;) {
        const mrw_parameter_info *info = mrw_program_get_parameter(studio, i);
        const float *values = info->defaults;
        float eager = i == MRW_ROLE_OCCLUDED_AMOUNT ? 1.0f : i == MRW_ROLE_OUTLINE_WIDTH ? 3.0f : 0;
        end += sprintf(end, "\"%s\": {\"type\": \"%s\"", info->name, types[info->type]);
        if (info->type == MRW_PARAMETER_SCALAR)
            end += sprintf(end, ", \"instance\": %s, \"default\": %g",
                           info->instance ? "true" : "false", values[0] + eager);
        if (info->type == MRW_PARAMETER_VEC4)
            end += sprintf(end, ", \"default\": [%g, %g, %g, %g]", values[0], values[1], values[2],
                           values[3]);
        if (info->bounded)
            end += sprintf(end, ", \"min\": %g, \"max\": %g", info->min, info->max);
        end += sprintf(end, "%s", i > 0 ? "}," : "}}}");
    }
    mrw_program_desc desc = {.manifest = text, .vertex = "// unused", .fragment = "// unused"};
    assert_ok(mrw_register_program(host->renderer, &desc, &test_error));
    client_serve(host, "eager.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"eager\", \"texture\": \"gun.bmp\","
                 " \"material\": {\"program\": \"eager\"}}]}");
}

/* With the one texture Gun.bmp, and a document for it unless `material` is NULL. */
static mrw_draw_desc load_gun(test_host *host, const char *name, const char *material)
{
    if (material)
        client_serve(host, text_of("%s.mat", name),
                     text_of("{\"version\": 1, \"materials\": {\"gun.bmp\": {%s}}}", material));
    sample_model model = {.name = text_of("%s.mdl", name),
                          .textures = &(sample_texture){.name = "Gun.bmp"},
                          .texture_count = 1};
    return (mrw_draw_desc){.model = test_load_files(host->renderer, test_write_triangle(model)),
                           .entity = 5};
}

/* 0 for the stock look. */
static float drawn_value(test_host *host, mrw_draw_desc draw, mrw_role role)
{
    const mrw_surface *const *surfaces =
        mrw_materials_choose(&host->renderer->materials, draw.model, draw.entity, draw.materials);
    return surfaces ? surfaces[0]->values[surfaces[0]->program->roles[role]->index] : 0;
}

#define assert_switches(draw, fill, width)                                                         \
    assert_true(drawn_value(host, draw, MRW_ROLE_OCCLUDED_AMOUNT) == (fill) &&                     \
                drawn_value(host, draw, MRW_ROLE_OUTLINE_WIDTH) == (width))

static void assert_lit_only_while_disconnected(test_host *host, mrw_draw_desc draw)
{
    mrw_set_connected(host->renderer, false);
    assert_switches(draw, 1, 3);
    mrw_set_connected(host->renderer, true);
    assert_switches(draw, 0, 0);
    mrw_reload_materials(host->renderer, NULL);
    assert_switches(draw, 0, 0);
    mrw_set_materials_enabled(host->renderer, false);
    mrw_set_materials_enabled(host->renderer, true);
    assert_switches(draw, 0, 0);
}

CLIENT_TEST(a_document_or_a_default_cannot_turn_them_on)
{
    register_eager_program(host);
    assert_lit_only_while_disconnected(host, load_gun(host, "a", "\"program\": \"studio\"," LIT));
    assert_lit_only_while_disconnected(host,
                                       load_gun(host, "b", "\"program\": \"weapon_finish\"," LIT));
    assert_lit_only_while_disconnected(host, load_gun(host, "c", "\"program\": \"eager\""));
}

CLIENT_TEST(a_material_of_the_host_cannot_turn_them_on)
{
    mrw_renderer *renderer = host->renderer;
    register_eager_program(host);
    mrw_draw_desc draw = load_gun(host, "a", NULL);
    mrw_material_id material =
        mrw_material_parse(renderer, "{\"program\":\"studio\"," LIT "}", NULL);
    draw.materials = &material;
    assert_lit_only_while_disconnected(host, draw);
    assert_ok(mrw_material_set_scalar(renderer, material, "uOutlineWidth", 9, &test_error));
    assert_switches(draw, 0, 0);

    material = mrw_material_create(renderer, "eager", NULL);
    assert_lit_only_while_disconnected(host, draw);
    assert_ok(mrw_material_clear(renderer, material, "uOccludedAmount", &test_error));
    assert_switches(draw, 0, 0);
}

CLIENT_TEST(connecting_drops_the_consoles_bindings_and_refuses_its_commands)
{
    mrw_renderer *renderer = host->renderer;
    mrw_error *error = &test_error;
    mrw_draw_desc draw = load_gun(host, "a", NULL);
    mrw_set_connected(renderer, false);
    assert_ok(mrw_bind_material(renderer, 5, "skins.mat", "xray", error));
    assert_ok(mrw_bind_material(renderer, 4095, "skins.mat", "xray", error));
    assert_lit_only_while_disconnected(host, draw);
    assert_shows(5, "");
    assert_shows(4095, "");
    assert_null(mrw_get_preset(renderer, 0));

    REGISTER("skins.mat", "xray");
    assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 00 00"));
    const mrw_code misuse = MRW_ERROR_MISUSE;
    assert_fails(mrw_bind_material(renderer, 5, "skins.mat", "xray", error), misuse, "connected");
    assert_fails(mrw_set_bound_parameter(renderer, 5, "uOutlineWidth", 3, error), misuse,
                 "connected");
    assert_fails(mrw_unbind_materials(renderer, 5, error), misuse, "connected");
    assert_fails(mrw_load_preset(renderer, "many.mat", NULL, error), misuse, "connected");
    assert_fails(mrw_clear_presets(renderer, error), misuse, "connected");
    assert_shows(5, "xray");
    assert_switches(draw, 0, 0);
}

CLIENT_TEST(any_message_of_a_server_means_connected)
{
    mrw_draw_desc draw = load_gun(host, "a", "\"program\": \"studio\"," LIT);
    const mrw_message messages[] = {string_message(1, "a"), DESTROY("03 0100"), UPDATE("03")};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        mrw_set_connected(host->renderer, false);
        assert_switches(draw, 1, 3);
        client_receive(host, messages[i]);
        assert_true(mrw_is_connected(host->renderer));
        assert_switches(draw, 0, 0);
    }
}

#define HIDING "\"params\": {\"uDissolve\": 1, \"uNoise\": 1, \"uGlitchAmount\": 1}"

static float hiding(test_host *host, mrw_draw_desc draw)
{
    return drawn_value(host, draw, MRW_ROLE_DISSOLVE) + drawn_value(host, draw, MRW_ROLE_NOISE) +
           drawn_value(host, draw, MRW_ROLE_GLITCH_AMOUNT);
}

CLIENT_TEST(only_the_server_or_the_players_own_game_takes_pixels_away)
{
    mrw_draw_desc draw = load_gun(host, "a", "\"program\": \"studio\"," HIDING);
    assert_true(hiding(host, draw) == 0);
    mrw_set_own_game(host->renderer, true);
    assert_true(hiding(host, draw) == 3);
    mrw_set_connected(host->renderer, false);
    assert_true(hiding(host, draw) == 3);
    mrw_set_connected(host->renderer, true);
    assert_true(hiding(host, draw) == 0);

    client_serve(host, "hide.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"a\", \"texture\": \"gun.bmp\","
                 " \"material\": {\"program\": \"studio\", " HIDING "}}]}");
    REGISTER("hide.mat", "a", "uDissolve");
    assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 00 00"));
    assert_shows(5, "a");
    assert_true(hiding(host, draw) == 0);
    assert_receives(UPDATE("03 0100 0400 01 0300 0000003F 00"));
    assert_true(hiding(host, draw) == 0.5f);
}

CLIENT_TEST(a_preset_has_an_ink_line_once_the_server_gives_it_a_width)
{
    mrw_draw_desc draw = load_gun(host, "a", NULL);
    client_serve(host, "ink.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"a\", \"texture\": \"gun.bmp\","
                 " \"material\": {\"program\": \"cel\"}}]}");
    REGISTER("ink.mat", "a", "uInkWidth");
    const mrw_message messages[] = {CREATE("03 0100 05000000 01 0100 0200 00 00 00"),
                                    UPDATE("03 0100 0400 01 0300 0000003F 00")};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        assert_receives(messages[i]);
        test_host_reset(host);
        test_host_begin(host);
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
        test_host_end(host);
        assert_int_equal(host->totals->triangles, 1 + i);
    }
}

CLIENT_TEST(a_preset_and_a_key_name_a_texture_in_a_legacy_code_page)
{
    sample_model model = {
        .name = "a.mdl", .textures = &(sample_texture){.name = "\xF0\xF3.bmp"}, .texture_count = 1};
    mrw_draw_desc draw = {.model = test_load_files(host->renderer, test_write_triangle(model)),
                          .entity = 5};
    client_serve(host, "hand.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"a\", \"texture\": "
                 "\"\\\\xF0\\\\xF3.bmp\", \"material\": {\"program\": \"studio\"}}]}");
    const char *keys[] = {"\xF0\xF3.bmp/uDissolve", "\\xf0\\xf3.BMP/uDissolve"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        REGISTER("hand.mat", "a", keys[i]);
        assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 01 0300 0000003F 00"));
        assert_true(hiding(host, draw) == 0.5f);
    }
}

static void connect_now(test_host *host)
{
    mrw_set_connected(host->renderer, true);
}

CLIENT_TEST(connecting_while_a_document_or_its_image_is_read_turns_them_off)
{
    mrw_draw_desc draw = load_gun(host, "a", "\"program\": \"studio\"," LIT);
    mrw_material_id material =
        mrw_material_parse(host->renderer, "{\"program\":\"studio\"," LIT "}", NULL);
    assert_ok(mrw_material_set_image(host->renderer, material, "uBaseTexture", "a.png", NULL));
    for (int i = 0; i < 2; i++) {
        mrw_set_connected(host->renderer, false);
        host->on_open = connect_now;
        assert_switches(draw, 0, 0);
        draw.materials = &material;
    }
}

CLIENT_TEST(a_servers_binding_starts_with_them_off_and_only_its_keys_turn_them_on)
{
    register_eager_program(host);
    mrw_draw_desc draw = load_gun(host, "a", "\"program\": \"studio\"," LIT);
    mrw_sender *server = client_server(host);
    const char *bindings[][2] = {{"skins.mat", "xray"}, {"eager.mat", "eager"}};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        assert_ok(mrw_sender_bind(server, 5, bindings[i][0], bindings[i][1], &test_error));
        assert_shows(5, bindings[i][1]);
        assert_switches(draw, 0, 0);
        assert_ok(mrw_sender_set_parameter(server, 5, "uOutlineWidth", 2, &test_error));
        assert_switches(draw, 0, 2);
        assert_ok(mrw_sender_set_parameter(server, 5, "uOccludedAmount", 0.5f, &test_error));
        assert_ok(mrw_sender_remove_parameter(server, 5, "uOutlineWidth", &test_error));
        assert_switches(draw, 0.5f, 0);
        mrw_sender_clear(server, 5);
        assert_switches(draw, 0, 0);
    }
    mrw_sender_destroy(server);
}

CLIENT_TEST(what_a_server_allows_for_one_record_spreads_to_nothing_else)
{
    mrw_draw_desc draw = load_gun(host, "a", "\"program\": \"studio\"," LIT);
    REGISTER("skins.mat", "xray", "uOutlineWidth", "wood");
    assert_receives(CREATE("03 0100 05000000 01 0100 0400 00 01 0300 00000040 00"));
    assert_switches(draw, 0, 0);
    assert_receives(UPDATE("03 0100 0200 01 0100 0200 00"));
    assert_switches(draw, 0, 2);

    /* Neither another entity with the same material, nor a copy that the host makes. */
    mrw_draw_desc other = draw;
    other.entity = 6;
    assert_receives(CREATE("03 0200 06000000 01 0100 0200 00 00 00"));
    assert_switches(other, 0, 0);
    mrw_material_id copy;
    mrw_material_query query = {.model = draw.model, .entity = 5};
    assert_ok(mrw_query_material(host->renderer, &query, NULL, &copy, &test_error));
    other.materials = &copy;
    assert_switches(other, 0, 0);

    /* Nor a record that takes the texture over, nor the next server. */
    assert_receives(UPDATE("03 0200 0100 05000000"));
    assert_switches(draw, 0, 0);
    assert_receives(DESTROY("03 0200"));
    assert_switches(draw, 0, 2);
    mrw_set_connected(host->renderer, false);
    mrw_set_connected(host->renderer, true);
    assert_switches(draw, 0, 0);
}

CLIENT_TEST(a_binding_replaces_the_document_for_its_entity_and_notes_the_draw)
{
    mrw_draw_desc draw =
        load_gun(host, "a", "\"program\": \"studio\", \"params\": {\"uNoiseSeed\": 1}");
    REGISTER("skins.mat", "xray", "uDissolve");
    assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 00 00"));
    const uint32_t others[] = {0, 6, 4096 + 5, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        draw.entity = others[i];
        assert_true(drawn_value(host, draw, MRW_ROLE_NOISE_SEED) == 1);
    }
    assert_false(mrw_get_binding(host->renderer, 5, 0)->entity_drawn);
    draw.entity = 5;
    assert_true(drawn_value(host, draw, MRW_ROLE_NOISE_SEED) == 0);
    assert_true(drawn_value(host, draw, MRW_ROLE_GLOW_STRENGTH) == 2);
    assert_receives(UPDATE("03 0100 0400 01 0300 0000003F 00"));
    assert_true(mrw_get_binding(host->renderer, 5, 0)->entity_drawn);
    assert_receives(UPDATE("03 0100 0100 06000000"));
    assert_receives(UPDATE("03 0100 0100 05000000"));
    assert_false(mrw_get_binding(host->renderer, 5, 0)->entity_drawn);
}

static void remove_the_record(test_host *host)
{
    assert_receives(DESTROY("03 0100"));
}

CLIENT_TEST(a_record_may_be_removed_while_its_image_is_read)
{
    client_serve(host, "image.mat",
                 "{\"version\": 1, \"materials\": [{\"name\": \"a\", \"texture\": \"gun.bmp\","
                 " \"material\": {\"program\": \"studio\", \"params\": {\"uNoiseSeed\": 2,"
                 " \"uBaseTexture\": {\"texture\": \"a.png\"}}}}]}");
    mrw_draw_desc draw =
        load_gun(host, "a", "\"program\": \"studio\", \"params\": {\"uNoiseSeed\": 1}");
    assert_true(drawn_value(host, draw, MRW_ROLE_NOISE_SEED) == 1);
    REGISTER("image.mat", "a");
    assert_receives(CREATE("03 0100 05000000 01 0100 0200 00 00 00"));
    host->on_open = remove_the_record;
    assert_true(drawn_value(host, draw, MRW_ROLE_NOISE_SEED) == 1);
    assert_null(host->on_open);
}

CLIENT_TEST(a_server_that_changes_a_value_and_moves_a_record_each_frame_allocates_nothing)
{
    mrw_draw_desc draw = load_gun(host, "a", NULL);
    mrw_sender *server = client_server(host);
    assert_ok(mrw_sender_bind(server, 100, "skins.mat", "gold", &test_error));
    size_t allocations = 0;
    size_t opens = 0;
    for (uint32_t frame = 0; frame < 50; frame++) {
        draw.entity = 1 + frame;
        float amount = (float)frame / 64;
        assert_ok(mrw_sender_set_parameter(server, 100, "uDissolve", amount, &test_error));
        assert_ok(mrw_sender_move(server, 100, draw.entity, &test_error));
        test_host_begin(host);
        assert_ok(mrw_draw(host->renderer, &draw, &test_error));
        test_host_end(host);
        assert_true(drawn_value(host, draw, MRW_ROLE_DISSOLVE) == amount);
        if (frame == 1) {
            allocations = host->memory.allocations;
            opens = host->opens;
        }
    }
    assert_true(host->memory.allocations == allocations && host->opens == opens);
    mrw_sender_destroy(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_or_a_default_cannot_turn_them_on),
        cmocka_unit_test(a_material_of_the_host_cannot_turn_them_on),
        cmocka_unit_test(connecting_drops_the_consoles_bindings_and_refuses_its_commands),
        cmocka_unit_test(any_message_of_a_server_means_connected),
        cmocka_unit_test(only_the_server_or_the_players_own_game_takes_pixels_away),
        cmocka_unit_test(a_preset_has_an_ink_line_once_the_server_gives_it_a_width),
        cmocka_unit_test(a_preset_and_a_key_name_a_texture_in_a_legacy_code_page),
        cmocka_unit_test(connecting_while_a_document_or_its_image_is_read_turns_them_off),
        cmocka_unit_test(a_servers_binding_starts_with_them_off_and_only_its_keys_turn_them_on),
        cmocka_unit_test(what_a_server_allows_for_one_record_spreads_to_nothing_else),
        cmocka_unit_test(a_binding_replaces_the_document_for_its_entity_and_notes_the_draw),
        cmocka_unit_test(a_record_may_be_removed_while_its_image_is_read),
        cmocka_unit_test(
            a_server_that_changes_a_value_and_moves_a_record_each_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

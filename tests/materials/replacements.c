/* Which image replaces a skin, what looking for it costs, and what a faulty file does. */
#include "game.h"

#include <string.h>

#define METAHOOK "models/gun_external.txt"
#define CSLDR "models/gun.txt"
#define PRIMEXT "textures/gun/Slide.tga"
#define BLOCK(texture, path, rest)                                                                 \
    "{\n'classname' 'studio_texture'\n'basetexture' '" texture "'\n'replacetexture' '" path        \
    "'\n" rest "}\n"

static const char *image_of(test_host *host, mrw_model_id model, uint32_t texture)
{
    const mrw_surface *surface = game_surface(host, model, texture);
    const mrw_material_image *image = surface ? surface_image(surface, "uBaseTexture") : NULL;
    return image ? image->path : "own";
}

static mrw_model_id load_with(test_host *host, sample_texture texture)
{
    return test_load_files(
        host->renderer,
        test_write_triangle((sample_model){.name = GUN, .textures = &texture, .texture_count = 1}));
}

static void require_divisors(test_host *host, mrw_model_id model, int width, int height)
{
    const mrw_surface *surface = game_surface(host, model, 0);
    REQUIRE(surface);
    assert_int_equal(surface->skin_size[0], width);
    assert_int_equal(surface->skin_size[1], height);
}

HOST_TEST(a_plain_model_costs_two_probes_and_two_for_each_texture_once)
{
    mrw_model_id gun = game_gun(host, NULL);
    for (int frame = 0; frame < 3; frame++)
        test_host_frame(host, gun);
    assert_int_equal(host->opens, 1 + 2 + 2 * 2); /* the first is its document */
    assert_int_equal(host->log_count, 0);
    assert_null(mrw_materials_choose(&host->renderer->materials, gun, 0, NULL));

    mrw_set_skin_conventions(host->renderer, 0);
    test_host_frame(host, game_gun(host, NULL));
    assert_int_equal(host->opens, 1);
}

HOST_TEST(each_convention_gives_way_to_those_before_it)
{
    const char *paths[] = {"gfx/a.tga", "b.tga", "materials/models/gun/Slide.tga", PRIMEXT};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        game_put_png(host, paths[i], 2, 2, 0);
    game_put_text(host, METAHOOK, BLOCK("Slide.bmp", "a", ""));
    game_put_text(host, CSLDR, "textures { Slide.bmp { diffuse b.tga } }");
    mrw_model_id gun = game_gun(host, NULL);
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        mrw_set_skin_conventions(host->renderer, (uint32_t)MRW_SKINS_ALL << i);
        assert_string_equal(image_of(host, gun, SLIDE), paths[i]);
        assert_string_equal(image_of(host, gun, GRIP), "own");
        assert_int_equal(mrw_model_find_replacement(host->renderer, gun, SLIDE)->convention,
                         1 << i);
    }
    assert_null(mrw_model_find_replacement(host->renderer, gun, 2));
    mrw_set_materials_enabled(host->renderer, false);
    assert_null(mrw_model_find_replacement(host->renderer, gun, SLIDE));
    assert_int_equal(host->log_count, 0);
}

HOST_TEST(a_list_reads_the_same_however_it_was_saved)
{
    game_put_png(host, "models/a b.tga", 2, 2, 0);
    const char *text =
        "\xEF\xBB\xBF// mine\r\nTEXTURES\r\n{'SLIDE.BMP'{Diffuse 'models\\a b'//x\r}}";
    game_put_text(host, CSLDR, text);
    assert_string_equal(image_of(host, game_gun(host, NULL), SLIDE), "models/a b.tga");

    char wide[256] = "\xFF\xFE";
    for (size_t i = 3; text[i]; i++)
        wide[2 * i - 4] = game_json(text)[i];
    game_put(host, CSLDR, wide, 2 * strlen(text) - 4);
    assert_string_equal(image_of(host, game_gun(host, NULL), SLIDE), "models/a b.tga");

    /* A Cyrillic letter takes the place of the space. */
    size_t space = 2 * (size_t)(strstr(text, " b") - text) - 4;
    memcpy(wide + space, (const char[]){0x36, 0x04}, 2);
    game_put(host, CSLDR, wide, 2 * strlen(text) - 4);
    game_put_png(host, "models/a\320\266b.tga", 2, 2, 0);
    assert_string_equal(image_of(host, game_gun(host, NULL), SLIDE), "models/a\320\266b.tga");

    game_put_text(host, CSLDR, "Textures by 'someone. {Have fun}");
    assert_string_equal(image_of(host, game_gun(host, NULL), SLIDE), "own");
    assert_int_equal(host->log_count, 0);
}

HOST_TEST(a_fault_leaves_the_own_skin_and_is_logged_once)
{
    static const char *const cases[][2] = {
        {BLOCK("*", "models/lost.tga", ""), "gun_external.txt:4: the game has no models/lost.tga"},
        {BLOCK("*", "lost", ""), "no lost.tga in gfx or renderer/texture"},
        {BLOCK("*", "models/bad.tga", ""), "models/bad.tga: it is not a PNG or TGA"},
        {BLOCK("*", "models/bad.bmp", ""), "models/bad.bmp: the image is cut short"},
        {BLOCK("*", "models/a.hdr", ""), "must end in .png, .tga, .bmp or .dds"},
        {BLOCK("*", "models\\..\\..\\a.tga", ""), "\"..\" step"},
        {BLOCK("*", "/a.tga", ""), "no leading /"},
        {BLOCK("*", "C:\\a.tga", ""), "no colon"},
        {BLOCK("slid.bmp", "a.tga", ""), "no texture \"slid.bmp\""},
        {BLOCK("*", "a.tga", "'replacescale' '1,5'"), ":5: expected a scale"},
        {BLOCK("*", "a.tga", "'replacescale' '1 1e39'"), ":5: expected a scale"},
        {BLOCK("*", "a.tga", "'flags"), "a quote that is not closed"},
        {BLOCK("*", "a.tga", "") "{", "found the end of the file"},
    };
    const uint8_t bitmap[56] = {
        'B', 'M', [10] = 54, [14] = 40, [18] = 9, [22] = 9, [26] = 1, [28] = 24};
    game_put(host, "models/bad.bmp", bitmap, sizeof bitmap);
    game_put_text(host, "models/bad.tga", "no picture");
    game_put_png(host, "gfx/a.tga", 2, 2, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        game_put_text(host, METAHOOK, cases[i][0]);
        mrw_model_id gun = game_gun(host, NULL);
        test_host_frame(host, gun);
        test_host_frame(host, gun);
        assert_null(game_surface(host, gun, SLIDE));
        assert_contains(host->last_log, cases[i][1]);
        assert_int_equal(host->log_count, 1);
    }
}

HOST_TEST(texels_are_the_textures_unless_a_scale_or_a_stub_says_otherwise)
{
    game_put_png(host, "models/a.png", 64, 32, 0);
    mrw_model_id model = load_with(host, (sample_texture){"a.bmp", .width = 10, .height = 6});
    game_put_text(host, METAHOOK, BLOCK("*", "models/a.png", ""));
    require_divisors(host, model, 10, 6);
    game_put_text(host, METAHOOK, BLOCK("*", "models/a.png", "'replacescale' '0.25 -2.0'"));
    mrw_reload_materials(host->renderer, METAHOOK);
    require_divisors(host, model, 16, 12);
    game_put_text(host, METAHOOK, BLOCK("*", "models/a.png", "'replacescale' '1'"));
    mrw_reload_materials(host->renderer, METAHOOK);
    require_divisors(host, model, 64, 32);
    require_divisors(
        host, load_with(host, (sample_texture){"a.bmp", MRW_TEXTURE_CHROME, .width = 10}), 10, 1);

    game_put_text(host, METAHOOK, "");
    game_put_png(host, "models/texture/#300077a.tga", 64, 32, 0);
    game_put_png(host, "models/texture/@a.tga", 64, 32, 0);
    require_divisors(host, load_with(host, (sample_texture){"#300077a.bmp", .width = 7}), 300, 77);
    require_divisors(host, load_with(host, (sample_texture){"@a.bmp", .width = 4}), 64, 32);
    assert_null(game_surface(host, load_with(host, (sample_texture){.name = "#white.bmp"}), 0));
    assert_int_equal(host->log_count, 0);
    assert_null(game_surface(host, load_with(host, (sample_texture){.name = "#/../../a.bmp"}), 0));
    assert_int_equal(host->log_count, 1);
}

HOST_TEST(a_halved_image_keeps_its_scale)
{
    game_put_png(host, "models/texture/@a.tga", 512, 256, 0);
    size_t *bytes = &host->renderer->materials.images.bytes, others = 380 << 20;
    *bytes += others;
    mrw_model_id model = load_with(host, (sample_texture){"@a.bmp", .width = 4});
    require_divisors(host, model, 512, 256);
    assert_int_equal(mrw_model_find_replacement(host->renderer, model, 0)->width, 256);
    *bytes -= others;
}

HOST_TEST(a_list_and_primext_s_folder_take_dds)
{
    const uint8_t red[136] = {
        'D', 'D', 'S', ' ', [12] = 4, [16] = 4, [80] = 4, [84] = 'D', 'X', 'T', '1', [129] = 0xF8};
    const char *paths[] = {"gfx/a.dds", "textures/gun/grip.dds", "textures/gun/grip_norm.dds"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        game_put(host, paths[i], red, sizeof red);
    game_put_text(host, METAHOOK, BLOCK("Slide.bmp", "a.dds", "normaltexture a.dds\n"));
    mrw_model_id gun = game_gun(host, NULL);
    assert_string_equal(image_of(host, gun, SLIDE), paths[0]);
    assert_string_equal(surface_image(game_surface(host, gun, SLIDE), "uNormalMap")->path,
                        paths[0]);
    assert_true(*surface_numbers(game_surface(host, gun, SLIDE), "uNormalGreen") == 0);
    assert_string_equal(image_of(host, gun, GRIP), paths[1]);
    assert_memory_equal(surface_image(game_surface(host, gun, GRIP), "uNormalMap")->pixels.rgba,
                        "\xFF\0\0\xFF", 4);

    game_put_text(host, METAHOOK, BLOCK("*", "a.dds", "normaltexture models/b.dds\n"));
    assert_string_equal(image_of(host, game_gun(host, NULL), SLIDE), paths[0]);
    assert_contains(host->last_log, ":5: the game has no models/b.dds (the map is left out)");
}

HOST_TEST(team_colors_are_replaced_only_by_name)
{
    game_put_png(host, "textures/gun/DM_Base.tga", 2, 2, 0);
    game_put_png(host, "gfx/a.tga", 2, 2, 0);
    game_put_text(host, METAHOOK, BLOCK("*", "a", ""));
    mrw_model_id model = load_with(host, (sample_texture){.name = "DM_Base.bmp"});
    assert_string_equal(image_of(host, model, 0), "own");
    game_put_text(host, METAHOOK, BLOCK("DM_Base.bmp", "a", "") BLOCK("*", "b", ""));
    mrw_reload_materials(host->renderer, NULL);
    assert_string_equal(image_of(host, model, 0), "gfx/a.tga");
}

HOST_TEST(a_material_lies_over_a_replacement_unless_it_has_an_image)
{
    game_put_png(host, PRIMEXT, 2, 2, 0);
    game_put_png(host, "mine.png", 2, 2, 0);
    mrw_model_id gun = game_gun(host, ON_SLIDE(FINISH("'uWear': 0.5")));
    assert_string_equal(image_of(host, gun, SLIDE), PRIMEXT);
    assert_true(*surface_numbers(game_surface(host, gun, SLIDE), "uWear") == 0.5f);
    gun = game_gun(host, ON_SLIDE(FINISH("'uBaseTexture': {'texture': 'mine.png'}")));
    assert_string_equal(image_of(host, gun, SLIDE), "mine.png");
}

/* As for a stub in Xash3D, whose skin the plugin cannot lend. */
HOST_TEST(a_resident_model_needs_no_skin_under_any_image)
{
    game_put_png(host, PRIMEXT, 2, 2, 0);
    game_put_png(host, "mine.png", 2, 2, 0);
    sample_files files = test_write_triangle((sample_model){
        .name = GUN, .textures = &(sample_texture){.name = "Slide.bmp"}, .texture_count = 1});
    mrw_model_id gun = mrw_model_load_resident(host->renderer, files.files, 1, NULL);
    sample_files_free(&files);
    test_host_frame(host, gun);
    game_put_text(host, GUN_DOCUMENT, ON_SLIDE(FINISH("'uBaseTexture': {'texture': 'mine.png'}")));
    mrw_reload_materials(host->renderer, NULL);
    test_host_frame(host, gun);
    assert_string_equal(image_of(host, gun, SLIDE), "mine.png");
}

HOST_TEST(primext_s_maps_go_to_normal_map_once_they_are_reloaded)
{
    game_put_png(host, PRIMEXT, 2, 2, 0);
    mrw_model_id gun = game_gun(host, NULL);
    assert_string_equal(game_surface(host, gun, SLIDE)->program->name, "studio");
    game_put_png(host, "textures/gun/Slide_norm.tga", 4, 4, 0);
    game_put_png(host, "textures/gun/Slide_gloss.tga", 8, 8, 0);
    mrw_reload_materials(host->renderer, "textures/gun/Slide_norm.tga");
    const mrw_surface *surface = game_surface(host, gun, SLIDE);
    assert_int_equal(surface_image(surface, "uNormalMap")->pixels.width, 4);
    assert_int_equal(surface_image(surface, "uSpecularMap")->pixels.width, 8);
    assert_true(*surface_numbers(surface, "uNormalGreen") == 1);
}

HOST_TEST(replaced_and_plain_models_share_a_call)
{
    game_put_png(host, PRIMEXT, 2, 2, 0);
    mrw_model_id models[] = {game_gun(host, NULL), test_host_model(host, "plain.mdl", "o")};
    test_host_begin(host);
    for (int i = 0; i < 8; i++)
        test_host_draw(host, models[i % 2]);
    test_host_end(host);
    assert_int_equal(host->stats->draw_calls, 1);
}

/* The image's stored width, after a small one was drawn. */
static long stored_width(mrw_mock_desc mock, size_t budget)
{
    test_host host;
    test_host_open(&host, mock, (mrw_renderer_desc){.gpu_budget = budget});
    game_put_png(&host, PRIMEXT, 2, 2, 0);
    test_host_frame(&host, game_gun(&host, NULL));
    game_put_png(&host, "textures/gun/grip.tga", 1500, 1500, 0);
    mrw_reload_materials(host.renderer, "textures/gun/grip.tga");
    mrw_model_id gun = test_load_files(
        host.renderer,
        test_write_triangle((sample_model){
            .name = GUN, .textures = &(sample_texture){.name = "grip.bmp"}, .texture_count = 1}));
    test_host_frame(&host, gun);
    float share = surface_image(game_surface(&host, gun, 0), "uBaseTexture")->region.rectangle[2];
    long width = (long)(share * (float)host.renderer->store.images.arrays->side + 0.5f);
    assert_int_equal(host.log_count, 0);
    test_host_close(&host);
    return width;
}

TEST(a_large_image_is_halved_only_for_a_small_gl_or_budget)
{
    assert_int_equal(stored_width((mrw_mock_desc){0}, 0), 1500);
    assert_int_equal(stored_width((mrw_mock_desc){.max_texture_size = 2048}, 0), 750);
    assert_int_equal(stored_width((mrw_mock_desc){0}, 48 << 20), 750);
}

static void change_map(test_host *host)
{
    mrw_change_map(host->renderer);
}

HOST_TEST(a_search_survives_a_map_change_and_each_failed_allocation)
{
    game_put_png(host, "gfx/a.tga", 2, 2, 0);
    game_put_text(host, METAHOOK, BLOCK("*", "a", ""));
    mrw_model_id gun = game_gun(host, NULL);
    for (size_t failing = 1; failing < 16; failing++) {
        mrw_reload_materials(host->renderer, NULL);
        host->memory.failing_allocation = host->memory.allocations + failing;
        game_surface(host, gun, SLIDE);
        host->memory.failing_allocation = 0;
        assert_string_equal(image_of(host, gun, SLIDE), "gfx/a.tga");
    }
    mrw_reload_materials(host->renderer, METAHOOK);
    host->on_open = change_map;
    assert_null(mrw_model_find_replacement(host->renderer, gun, SLIDE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_model_costs_two_probes_and_two_for_each_texture_once),
        cmocka_unit_test(each_convention_gives_way_to_those_before_it),
        cmocka_unit_test(a_list_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_fault_leaves_the_own_skin_and_is_logged_once),
        cmocka_unit_test(texels_are_the_textures_unless_a_scale_or_a_stub_says_otherwise),
        cmocka_unit_test(a_halved_image_keeps_its_scale),
        cmocka_unit_test(a_list_and_primext_s_folder_take_dds),
        cmocka_unit_test(team_colors_are_replaced_only_by_name),
        cmocka_unit_test(a_material_lies_over_a_replacement_unless_it_has_an_image),
        cmocka_unit_test(a_resident_model_needs_no_skin_under_any_image),
        cmocka_unit_test(primext_s_maps_go_to_normal_map_once_they_are_reloaded),
        cmocka_unit_test(replaced_and_plain_models_share_a_call),
        cmocka_unit_test(a_large_image_is_halved_only_for_a_small_gl_or_budget),
        cmocka_unit_test(a_search_survives_a_map_change_and_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What materials cost, on the mock. */
#include "materials/game.h"

#include <samples.h>

#define WEAPON_COUNT 256

typedef struct armoury {
    mrw_model_id models[SAMPLE_WEAPON_COUNT];
    mrw_material_id finishes[2];
} armoury;

static armoury stock_armoury(test_host *host)
{
    armoury made = {
        .finishes = {
            game_material(host, FINISH("'uPattern': {'texture': 'a.png'}, 'uLayerMix': 1")),
            game_material(host, FINISH("'uWearMap': {'texture': 'b.png'}, 'uSpecular': 1")),
        }};
    game_put_png(host, "a.png", 64, 64, 10);
    game_put_png(host, "b.png", 100, 30, 20);
    for (uint32_t kind = 0; kind < SAMPLE_WEAPON_COUNT; kind++)
        made.models[kind] = test_load_files(host->renderer, sample_weapon(kind));
    return made;
}

static void draw_in(test_host *host, mrw_model_id model, mrw_material_id material)
{
    mrw_material_id materials[8];
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        materials[i] = material;
    REQUIRE(mrw_model_get_info(host->renderer, model)->texture_count <= COUNT_OF(materials));
    assert_ok(mrw_draw(host->renderer, &(mrw_draw_desc){.model = model, .materials = materials},
                       &test_error));
}

static void draw_weapons(test_host *host, const armoury *weapons)
{
    test_host_reset(host);
    test_host_begin(host);
    for (int i = 0; i < WEAPON_COUNT; i++) {
        mrw_material_id finish = weapons->finishes[i % 3 == 0];
        assert_ok(mrw_material_set_scalar(host->renderer, finish, "uWear", (float)i / WEAPON_COUNT,
                                          &test_error));
        draw_in(host, weapons->models[i % SAMPLE_WEAPON_COUNT], finish);
    }
    test_host_end(host);
}

TEST(weapons_that_differ_in_model_wear_and_images_share_a_call_and_allocate_nothing)
{
    const mrw_mock_desc drivers[] = {{0}, {.only_gl33 = true}};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        test_host host;
        test_host_open(&host, drivers[i], (mrw_renderer_desc){0});
        armoury weapons = stock_armoury(&host);
        draw_weapons(&host, &weapons);
        size_t allocations = host.memory.allocations, opens = host.opens;
        draw_weapons(&host, &weapons);
        assert_int_equal(host.stats->packets, WEAPON_COUNT);
        assert_int_equal(host.totals->draw_calls, 1);
        assert_int_equal(host.totals->calls[MRW_COMMAND_WRITE_TEXTURE], 0);
        assert_int_equal(host.memory.allocations, allocations);
        assert_int_equal(host.opens, opens);
        assert_int_equal(host.log_count, 0);
        test_host_close(&host);
    }
}

TEST(all_built_in_programs_and_the_stock_look_share_a_call)
{
    for (int only_gl33 = 0; only_gl33 < 2; only_gl33++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){.only_gl33 = only_gl33}, (mrw_renderer_desc){0});
        armoury weapons = stock_armoury(&host);
        const mrw_material_id looks[] = {
            game_material(&host, "{'program': 'cel'}"),
            {0},
            weapons.finishes[0],
            game_material(
                &host, "{'program': 'normal_map', 'params': {'uNormalMap': {'texture': 'a.png'}}}"),
            game_material(&host, "{'program': 'cel', 'params': {'uInkWidth': 5}}")};
        size_t allocations = 0;
        for (int frame = 0; frame < 2; frame++) {
            allocations = host.memory.allocations;
            test_host_reset(&host);
            test_host_begin(&host);
            for (size_t i = 0; i < 250; i++)
                draw_in(&host, weapons.models[i % SAMPLE_WEAPON_COUNT], looks[i % COUNT_OF(looks)]);
            test_host_end(&host);
        }
        assert_int_equal(host.stats->packets, 250 + 100);
        assert_int_equal(host.totals->draw_calls, 1);
        assert_int_equal(host.memory.allocations, allocations);
        test_host_close(&host);
    }
}

static uint64_t compile_ahead(test_host *host)
{
    test_host_reset(host);
    assert_ok(mrw_compile_programs(host->renderer, &test_error));
    return host->totals->calls[MRW_COMMAND_CREATE_PROGRAM];
}

HOST_TEST(cel_and_normal_map_are_compiled_ahead_only_once_they_are_named)
{
    game_material(host, FINISH(""));
    assert_true(compile_ahead(host) > 0);
    game_material(host, "{'program': 'cel'}");
    assert_true(compile_ahead(host) > 0);
    game_material(host, "{'program': 'normal_map'}");
    assert_true(compile_ahead(host) > 0);
    assert_int_equal(compile_ahead(host), 0);
}

#define PATTERNED                                                                                  \
    ON_SLIDE(FINISH("'uPattern': {'texture': 'a.png'}, 'uWearMap': {'texture': 'b.png'}"))

TEST(a_model_is_drawn_whatever_the_gpu_refuses_its_material)
{
    for (uint32_t successes = 0;; successes++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){.max_texture_size = 1024}, (mrw_renderer_desc){0});
        game_put_png(&host, "a.png", 512, 512, 10);
        game_put_png(&host, "b.png", 512, 512, 20);
        mrw_model_id gun = game_gun(&host, PATTERNED);
        mrw_set_materials_enabled(host.renderer, false);
        test_host_frame(&host, gun);
        mrw_set_materials_enabled(host.renderer, true);
        mrw_mock_fail_creation(host.mock, successes);
        test_host_frame(&host, gun);
        assert_int_equal(host.totals->triangles, 1);
        size_t complaints = host.log_count;
        test_host_close(&host);
        if (complaints == 0) {
            /* Two pages of images, and the program. */
            assert_int_equal(successes, 3);
            return;
        }
    }
}

TEST(an_image_that_fits_no_page_costs_one_warning_and_no_work_in_later_frames)
{
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.max_texture_size = 1024, .max_texture_layers = 1},
                   (mrw_renderer_desc){0});
    game_put_png(&host, "a.png", 512, 512, 10);
    game_put_png(&host, "b.png", 512, 512, 20);
    mrw_model_id gun = game_gun(&host, PATTERNED);
    test_host_frame(&host, gun);
    assert_contains(host.last_log, "b.png: the pages for material images are full");
    size_t allocations = host.memory.allocations;
    test_host_frame(&host, gun);
    assert_int_equal(host.totals->triangles, 1);
    assert_int_equal(host.memory.allocations, allocations);
    assert_int_equal(host.log_count, 1);
    test_host_close(&host);
}

/* With its ink line, shadow and shell, that is more than a base vertex can number. */
TEST(a_model_with_the_most_meshes_is_drawn_in_every_layer_on_gl_3_3)
{
    static sample_mesh meshes[8192];
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        meshes[i] = test_triangle_part.submodels->meshes[0];
    const sample_submodel submodel = {"", meshes, COUNT_OF(meshes)};
    test_host host;
    test_host_open(&host, (mrw_mock_desc){.only_gl33 = true}, (mrw_renderer_desc){0});
    mrw_material_id inked = game_material(&host, "{'program': 'cel', 'params': {'uInkWidth': 2}}");
    const mrw_draw_desc draw = {
        .model = test_load_files(
            host.renderer,
            sample_write(&(sample_model){.body_parts = &(sample_body_part){"", &submodel, 1},
                                         .body_part_count = 1})),
        .materials = &inked,
        .glow_shell = true,
        .shadow.cast = true};
    test_host_begin(&host);
    assert_ok(mrw_draw(host.renderer, &draw, &test_error));
    test_host_end(&host);
    assert_int_equal(host.stats->meshes, 4 * COUNT_OF(meshes));
    assert_int_equal(host.stats->unmerged_runs, 1);
    test_host_close(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            weapons_that_differ_in_model_wear_and_images_share_a_call_and_allocate_nothing),
        cmocka_unit_test(all_built_in_programs_and_the_stock_look_share_a_call),
        cmocka_unit_test(cel_and_normal_map_are_compiled_ahead_only_once_they_are_named),
        cmocka_unit_test(a_model_is_drawn_whatever_the_gpu_refuses_its_material),
        cmocka_unit_test(an_image_that_fits_no_page_costs_one_warning_and_no_work_in_later_frames),
        cmocka_unit_test(a_model_with_the_most_meshes_is_drawn_in_every_layer_on_gl_3_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

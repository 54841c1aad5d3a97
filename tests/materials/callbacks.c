/* File callbacks that call back in, and running out of memory. */
#include "game.h"

#include <string.h>

#define PATTERNED FINISH("'uWear': 0.5, 'uPattern': {'texture': 'a.png'}")

static mrw_model_id gun;
static mrw_material_id own;
static void (*deed)(test_host *host);
static int opens_to_skip;

static void act_later(test_host *host)
{
    if (opens_to_skip-- == 0)
        deed(host);
    else
        host->on_open = act_later;
}

static void set_up(test_host *host, void (*action)(test_host *host), int skipped)
{
    game_put_png(host, "a.png", 1, 1, 10);
    gun = game_gun(host, ON_SLIDE(PATTERNED));
    own = game_material(host, PATTERNED);
    deed = action;
    opens_to_skip = skipped;
    host->on_open = action ? act_later : NULL;
}

static void assert_patterned(test_host *host)
{
    const mrw_material_image *image = surface_image(game_surface(host, gun, SLIDE), "uPattern");
    REQUIRE(image && image->pixels.rgba[0] == 10);
}

static void reload_all(test_host *host)
{
    mrw_reload_materials(host->renderer, NULL);
}

static void reload_image(test_host *host)
{
    mrw_reload_materials(host->renderer, "a.png");
}

static void reload_model(test_host *host)
{
    assert_ok(mrw_model_reload(host->renderer, gun, &test_error));
}

static void unload_model(test_host *host)
{
    mrw_model_unload(host->renderer, gun);
}

static void destroy_material(test_host *host)
{
    mrw_material_destroy(host->renderer, own);
}

static void change_map(test_host *host)
{
    mrw_change_map(host->renderer);
}

static void shut_down(test_host *host)
{
    mrw_shutdown(host->renderer);
}

static void choose_again(test_host *host)
{
    game_surface(host, gun, SLIDE);
}

static void reload_and_choose(test_host *host)
{
    reload_all(host);
    assert_patterned(host);
}

static void connect(test_host *host)
{
    mrw_set_connected(host->renderer, true);
}

static void (*const deeds[])(test_host *) = {reload_all,   reload_image,      reload_model,
                                             unload_model, destroy_material,  change_map,
                                             choose_again, reload_and_choose, shut_down};

static void choose_with_own(test_host *host)
{
    mrw_materials_choose(&host->renderer->materials, gun, 0, (mrw_material_id[]){own, own});
}

static void query_copy(test_host *host)
{
    mrw_material_id copy;
    mrw_query_material(host->renderer, &(mrw_material_query){.model = gun}, NULL, &copy, NULL);
}

static void check_document(test_host *host)
{
    mrw_check_materials(host->renderer, &(mrw_check_desc){.path = GUN_DOCUMENT}, NULL);
}

static void read_preset(test_host *host)
{
    game_put_text(host, "p.mat", PRESET(ENTRY("a", PATTERNED)));
    mrw_load_preset(host->renderer, "p.mat", NULL, NULL);
}

static void register_program(test_host *host)
{
    const char *manifest =
        game_json("{'version': 1, 'program': 'a', 'strings': 'a.txt', "
                  "'parameters': {'uMap': {'type': 'texture', 'default': 'b.png'}}}");
    mrw_register_program(host->renderer, &(mrw_program_desc){.manifest = manifest, .fragment = ""},
                         NULL);
}

static void (*const readers[])(test_host *) = {choose_again,   choose_with_own, query_copy,
                                               check_document, read_preset,     register_program};

TEST(a_file_callback_may_do_anything_during_any_read)
{
    for (size_t i = 0; i < COUNT_OF(readers) * COUNT_OF(deeds) * 2; i++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
        void (*action)(test_host *) = deeds[i / 2 % COUNT_OF(deeds)];
        set_up(&host, action, (int)(i % 2));
        readers[i / 2 / COUNT_OF(deeds)](&host);
        host.on_open = NULL;
        if (action != shut_down) {
            gun = mrw_model_load(host.renderer, GUN, NULL);
            assert_patterned(&host);
        }
        test_host_close(&host);
    }
}

HOST_TEST(a_cancelled_read_creates_nothing_and_is_not_remembered)
{
    set_up(host, reload_all, 0);
    assert_null(game_surface(host, gun, SLIDE));
    assert_patterned(host);
    set_up(host, reload_image, 1 + GUN_PROBES);
    assert_null(surface_image(game_surface(host, gun, SLIDE), "uPattern"));
    assert_patterned(host);
    assert_int_equal(host->log_count, 0);

    set_up(host, change_map, 0);
    assert_fails(mrw_load_preset(host->renderer, "p.mat", NULL, &test_error), MRW_ERROR_CANCELLED,
                 "the map changed");
}

static void reload_at_each_open(test_host *host)
{
    reload_image(host);
    host->on_open = reload_at_each_open;
}

HOST_TEST(a_callback_that_always_cancels_does_not_hang_a_draw)
{
    set_up(host, reload_at_each_open, 0);
    assert_non_null(game_surface(host, gun, SLIDE));
    assert_int_equal(host->opens, 2 + GUN_PROBES);
}

HOST_TEST(connecting_in_a_callback_already_guards_that_draw)
{
    set_up(host, connect, 1);
    assert_ok(mrw_material_set_scalar(host->renderer, own, "uOutlineWidth", 4, &test_error));
    const mrw_surface *const *surfaces =
        mrw_materials_choose(&host->renderer->materials, gun, 0, (mrw_material_id[]){own, own});
    REQUIRE(surfaces);
    assert_true(*surface_numbers(surfaces[SLIDE], "uOutlineWidth") == 0);
}

static void parse_material(test_host *host)
{
    if (mrw_material_is_null(mrw_material_parse(host->renderer, game_json(PATTERNED), &test_error)))
        assert_int_equal(test_error.code, MRW_ERROR_OUT_OF_MEMORY);
}

static void fail_each_allocation(void (*work)(test_host *host))
{
    for (size_t nth = 1, failed = true; failed; nth++) {
        test_host host;
        test_host_open(&host, (mrw_mock_desc){0}, (mrw_renderer_desc){0});
        game_put_png(&host, "a.png", 1, 1, 10);
        game_put_text(&host, "a.txt", "'a' 'b'");
        gun = game_gun(&host, ON_SLIDE(PATTERNED));
        host.memory.failing_allocation = host.memory.allocations + nth;
        work(&host);
        failed = host.memory.allocations >= host.memory.failing_allocation;
        assert_true(failed || nth > 5);
        host.memory.failing_allocation = 0;
        assert_patterned(&host);
        test_host_close(&host);
    }
}

TEST(running_out_of_memory_anywhere_leaks_nothing_and_is_not_remembered)
{
    own = (mrw_material_id){0};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        fail_each_allocation(readers[i]);
    fail_each_allocation(parse_material);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_callback_may_do_anything_during_any_read),
        cmocka_unit_test(a_cancelled_read_creates_nothing_and_is_not_remembered),
        cmocka_unit_test(a_callback_that_always_cancels_does_not_hang_a_draw),
        cmocka_unit_test(connecting_in_a_callback_already_guards_that_draw),
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing_and_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

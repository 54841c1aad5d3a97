/* Making, editing and reading back the host's own materials. */
#include "game.h"

#include <math.h>

static mrw_parameter_value get(const test_host *host, mrw_material_id material, const char *name)
{
    mrw_parameter_value value;
    assert_ok(mrw_material_get_value(host->renderer, material, name, &value, &test_error));
    return value;
}

static bool parses(test_host *host, const char *text)
{
    return !mrw_material_is_null(mrw_material_parse(host->renderer, game_json(text), &test_error));
}

HOST_TEST(values_are_set_read_back_and_cleared)
{
    mrw_renderer *renderer = host->renderer;
    mrw_material_id material = mrw_material_create(renderer, "weapon_finish", &test_error);
    assert_string_equal(mrw_material_get_program(renderer, material)->name, "weapon_finish");
    assert_false(get(host, material, "uGloss").is_set);

    const float tint[] = {0.1f, 0.2f, 0.3f, 0.4f};
    assert_ok(mrw_material_set_scalar(renderer, material, "uGloss", 64, &test_error));
    assert_ok(mrw_material_set_vec4(renderer, material, "uBaseTint", tint, &test_error));
    assert_ok(mrw_material_set_image(renderer, material, "uPattern", "A/b.png", &test_error));
    assert_true(get(host, material, "uGloss").is_set);
    assert_true(get(host, material, "uGloss").numbers[0] == 64);
    assert_memory_equal(get(host, material, "uBaseTint").numbers, tint, sizeof tint);
    const char *path = get(host, material, "uPattern").image;
    assert_ok(mrw_material_set_image(renderer, material, "uPattern", path, &test_error));
    assert_string_equal(get(host, material, "uPattern").image, "A/b.png");
    assert_int_equal(host->opens, 0);

    assert_ok(mrw_material_clear(renderer, material, "uGloss", &test_error));
    assert_ok(mrw_material_clear(renderer, material, "uPattern", &test_error));
    assert_true(get(host, material, "uGloss").numbers[0] == 32);
    assert_false(get(host, material, "uGloss").is_set);
    assert_null(get(host, material, "uPattern").image);
}

HOST_TEST(a_refused_value_changes_nothing)
{
    mrw_renderer *renderer = host->renderer;
    mrw_material_id material = game_material(host, FINISH("'uWear': 0.5"));
    assert_fails(mrw_material_set_scalar(renderer, material, "uWear", 2, &test_error),
                 MRW_ERROR_MISUSE, "uWear: found 2; it must be a number from 0 to 1");
    assert_fails(mrw_material_set_scalar(renderer, material, "uWear", NAN, &test_error),
                 MRW_ERROR_MISUSE, "finite");
    assert_fails(mrw_material_set_vec4(renderer, material, "uPatternTransform",
                                       (float[]){2, 2, 2, INFINITY}, &test_error),
                 MRW_ERROR_MISUSE, "finite");
    assert_fails(mrw_material_set_image(renderer, material, "uWear", "a.png", &test_error),
                 MRW_ERROR_MISUSE, "it must be a number");
    assert_fails(mrw_material_set_image(renderer, material, "uPattern", "../a.png", &test_error),
                 MRW_ERROR_CORRUPT, "step");
    assert_fails(mrw_material_set_scalar(renderer, material, "uWeer", 0, &test_error),
                 MRW_ERROR_MISUSE, "did you mean uWear?");
    assert_fails(mrw_material_clear(renderer, material, NULL, &test_error), MRW_ERROR_MISUSE,
                 "no parameter");
    assert_true(get(host, material, "uWear").numbers[0] == 0.5f);
    assert_true(get(host, material, "uPatternTransform").numbers[0] == 1);
}

HOST_TEST(any_fault_in_the_text_of_a_material_is_an_error)
{
    assert_fails(parses(host, FINISH("'uWear': 2")), MRW_ERROR_CORRUPT, "params.uWear: found 2");
    assert_fails(parses(host, FINISH("'uPattern': {'texture': 'a.jpg'}")), MRW_ERROR_CORRUPT,
                 "must end in");
    assert_fails(parses(host, FINISH("\n'uWear': 0,")), MRW_ERROR_CORRUPT, "line 2: JSON allows");
    assert_fails(parses(host, ""), MRW_ERROR_CORRUPT, "empty");
}

HOST_TEST(a_material_lasts_through_phases_until_it_is_destroyed)
{
    mrw_material_id material = game_material(host, FINISH("'uWear': 0.5"));
    mrw_disconnect(host->renderer);
    mrw_context_lost(host->renderer);
    assert_true(get(host, material, "uWear").numbers[0] == 0.5f);

    mrw_material_destroy(host->renderer, material);
    mrw_material_destroy(host->renderer, material);
    assert_int_equal(game_material(host, FINISH("")).index, material.index);
    assert_null(mrw_material_get_program(host->renderer, material));
    assert_fails(mrw_material_set_scalar(host->renderer, material, "uWear", 0, &test_error),
                 MRW_ERROR_STALE_ID, "destroyed");
}

HOST_TEST(shutdown_releases_every_material_for_good)
{
    size_t empty = host->memory.live_bytes;
    game_put_png(host, "a.png", 2, 2, 9);
    game_surface(host, game_gun(host, ON_SLIDE(FINISH("'uPattern': {'texture': 'a.png'}"))), SLIDE);
    mrw_material_id material = game_material(host, FINISH("'uPattern': {'texture': 'a.png'}"));
    assert_ok(mrw_set_material_directory(host->renderer, "game", &test_error));
    mrw_shutdown(host->renderer);

    assert_null(mrw_material_get_program(host->renderer, material));
    assert_null(mrw_get_program(host->renderer, 0));
    assert_fails(parses(host, FINISH("")), MRW_ERROR_MISUSE, "shut down");
    assert_fails(mrw_check_materials(host->renderer, &(mrw_check_desc){.path = "a"}, &test_error),
                 MRW_ERROR_MISUSE, "shut down");
    mrw_reload_materials(host->renderer, NULL);
    assert_int_equal(host->memory.live_bytes, empty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_set_read_back_and_cleared),
        cmocka_unit_test(a_refused_value_changes_nothing),
        cmocka_unit_test(any_fault_in_the_text_of_a_material_is_an_error),
        cmocka_unit_test(a_material_lasts_through_phases_until_it_is_destroyed),
        cmocka_unit_test(shutdown_releases_every_material_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which material a texture gets, what that costs, and what a connected player may not see. */
#include "game.h"

#include <string.h>

#define REVEALING FINISH("'uOccludedAmount': 1, 'uOutlineWidth': 4, 'uGlowStrength': 2")
#define BOUND_ENTITY 7

/* Stands in for the bindings: entity BOUND_ENTITY has a preset's material on its slide. */
typedef struct binding {
    mrw_addon core;
    mrw_document *preset;
} binding;

static uint32_t find_bound(void *addon, uint32_t entity, mrw_entity_material *bound)
{
    const binding *only = addon;
    const mrw_document_entry *entry = only->preset->entries;
    *bound = (mrw_entity_material){entry->texture_key, entry->material, entry->material->values};
    return entity == BOUND_ENTITY;
}

static void notify(void *addon, mrw_event event)
{
    binding *only = addon;
    if (event == MRW_EVENT_SHUT_DOWN) {
        mrw_document_free(only->preset);
        mrw_addon_destroy(&only->core);
    }
}

static void bind(test_host *host, const char *preset)
{
    static const mrw_hooks hooks = {.notify = notify, .find_bound = find_bound};
    binding *only = mrw_addon_create(host->renderer, &hooks, sizeof *only, &test_error);
    REQUIRE(only);
    const char *text = game_json(preset);
    only->preset = mrw_load_document(
        only->core.catalog, &(mrw_memory_file){"p.mat", text, strlen(text)}, true, &test_error);
    assert_ok(only->preset);
}

static const mrw_surface *slide_of(test_host *host, mrw_material_query query)
{
    const mrw_surface *const *surfaces =
        mrw_materials_choose(&host->renderer->materials, query.model, query.entity,
                             (mrw_material_id[2]){query.material});
    return surfaces ? surfaces[SLIDE] : NULL;
}

/* Drawing and the public query must agree. */
static void assert_wear(test_host *host, mrw_material_query query, mrw_material_origin expected,
                        float wear)
{
    assert_true(*surface_numbers(slide_of(host, query), "uWear") == wear);
    mrw_material_origin origin;
    mrw_material_id copy;
    mrw_parameter_value value;
    assert_ok(mrw_query_material(host->renderer, &query, &origin, &copy, &test_error));
    assert_ok(mrw_material_get_value(host->renderer, copy, "uWear", &value, &test_error));
    assert_int_equal(origin, expected);
    assert_true(value.numbers[0] == wear);
    /* It is only a copy. */
    assert_ok(mrw_material_set_scalar(host->renderer, copy, "uWear", 1, &test_error));
    assert_true(*surface_numbers(slide_of(host, query), "uWear") == wear);
}

HOST_TEST(the_host_outranks_a_binding_which_outranks_the_document)
{
    mrw_model_id gun = game_gun(host, ON_SLIDE(FINISH("'uWear': 0.25")));
    bind(host, PRESET(ENTRY("a", FINISH("'uWear': 0.5"))));
    mrw_material_id own = game_material(host, FINISH("'uWear': 0.75")), none = {0};

    assert_wear(host, (mrw_material_query){gun, SLIDE, BOUND_ENTITY, own}, MRW_MATERIAL_FROM_HOST,
                0.75f);
    assert_wear(host, (mrw_material_query){gun, SLIDE, BOUND_ENTITY, none},
                MRW_MATERIAL_FROM_BINDING, 0.5f);
    assert_wear(host, (mrw_material_query){gun, SLIDE, BOUND_ENTITY + 1, none},
                MRW_MATERIAL_FROM_DOCUMENT, 0.25f);

    mrw_material_origin origin;
    mrw_material_query grip = {gun, GRIP, BOUND_ENTITY, none};
    assert_ok(mrw_query_material(host->renderer, &grip, &origin, &own, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_FLAGS);
    assert_string_equal(mrw_material_get_program(host->renderer, own)->name, "studio_legacy");
    assert_null(slide_of(host, (mrw_material_query){gun, SLIDE, BOUND_ENTITY, own}));
    grip.texture = 2;
    assert_fails(mrw_query_material(host->renderer, &grip, &origin, NULL, &test_error),
                 MRW_ERROR_MISUSE, "no texture 2");
}

HOST_TEST(a_destroyed_material_is_passed_over_and_logged_once)
{
    mrw_material_query query = {.model = game_gun(host, ON_SLIDE(FINISH("'uWear': 0.25"))),
                                .material = game_material(host, FINISH(""))};
    mrw_material_destroy(host->renderer, query.material);
    game_material(host, FINISH("'uWear': 1"));
    assert_wear(host, query, MRW_MATERIAL_FROM_DOCUMENT, 0.25f);
    assert_int_equal(host->log_count, 1);
}

HOST_TEST(the_switch_turns_off_every_source_and_reads_nothing)
{
    mrw_material_query query = {.model = game_gun(host, ON_SLIDE(FINISH(""))),
                                .material = game_material(host, FINISH(""))};
    mrw_set_materials_enabled(host->renderer, false);
    assert_null(slide_of(host, query));
    mrw_material_origin origin;
    assert_ok(mrw_query_material(host->renderer, &query, &origin, NULL, &test_error));
    assert_int_equal(origin, MRW_MATERIAL_FROM_FLAGS);
    assert_int_equal(host->opens, 0);
    mrw_set_materials_enabled(host->renderer, true);
    assert_non_null(game_surface(host, query.model, SLIDE));
}

HOST_TEST(a_warm_choice_opens_and_allocates_nothing)
{
    game_put_png(host, "a.png", 2, 2, 9);
    mrw_model_id gun = game_gun(host, ON_SLIDE(FINISH("'uPattern': {'texture': 'a.png'}, "
                                                      "'uWearMap': {'texture': 'no.png'}")));
    mrw_model_id bare = test_host_model(host, "bare.mdl", "o");
    mrw_material_query own = {.model = gun, .material = game_material(host, FINISH(""))};
    for (size_t round = 0, allocations = 0; round < 3; round++) {
        assert_non_null(game_surface(host, gun, SLIDE));
        assert_null(mrw_materials_choose(&host->renderer->materials, bare, BOUND_ENTITY, NULL));
        assert_ok(mrw_material_set_scalar(host->renderer, own.material, "uWear", (float)round / 4,
                                          &test_error));
        assert_true(*surface_numbers(slide_of(host, own), "uWear") == (float)round / 4);
        assert_int_equal(host->opens,
                         4 + GUN_PROBES + 2 +
                             2 * mrw_model_get_info(host->renderer, bare)->texture_count);
        assert_int_equal(host->log_count, 1);
        assert_true(round == 0 || host->memory.allocations == allocations);
        allocations = host->memory.allocations;
    }
}

static void assert_reveals(const mrw_surface *surface, bool reveals)
{
    assert_true(*surface_numbers(surface, "uOccludedAmount") == (reveals ? 1 : 0));
    assert_true(*surface_numbers(surface, "uOutlineWidth") == (reveals ? 4 : 0));
    assert_true(*surface_numbers(surface, "uGlowStrength") == 2);
}

HOST_TEST(connecting_turns_off_a_documents_fill_and_outline)
{
    mrw_model_id gun = game_gun(host, ON_SLIDE(REVEALING));
    assert_reveals(game_surface(host, gun, SLIDE), true);
    mrw_set_connected(host->renderer, true);
    assert_reveals(game_surface(host, gun, SLIDE), false);
    mrw_reload_materials(host->renderer, NULL);
    assert_reveals(game_surface(host, gun, SLIDE), false);
    mrw_disconnect(host->renderer);
    gun = game_gun(host, NULL);
    assert_reveals(game_surface(host, gun, SLIDE), false);
    mrw_set_connected(host->renderer, false);
    assert_reveals(game_surface(host, gun, SLIDE), true);
}

HOST_TEST(while_connected_the_host_cannot_turn_on_fill_or_outline)
{
    mrw_set_connected(host->renderer, true);
    mrw_material_query query = {game_gun(host, NULL), SLIDE, 0, game_material(host, REVEALING)};
    assert_reveals(slide_of(host, query), false);
    assert_ok(
        mrw_material_set_scalar(host->renderer, query.material, "uOutlineWidth", 4, &test_error));
    assert_reveals(slide_of(host, query), false);
}

HOST_TEST(while_connected_only_a_servers_binding_reveals_and_a_copy_of_it_does_not)
{
    mrw_set_connected(host->renderer, true);
    mrw_material_query query = {.model = game_gun(host, NULL), .entity = BOUND_ENTITY};
    bind(host, PRESET(ENTRY("a", REVEALING)));
    assert_reveals(slide_of(host, query), true);
    assert_ok(mrw_query_material(host->renderer, &query, NULL, &query.material, &test_error));
    assert_reveals(slide_of(host, query), false);
}

static float wear_of(test_host *host, mrw_model_id gun)
{
    return *surface_numbers(game_surface(host, gun, SLIDE), "uWear");
}

HOST_TEST(a_document_is_read_again_only_when_it_or_its_model_is_reloaded)
{
    mrw_model_id gun = game_gun(host, NULL);
    assert_null(game_surface(host, gun, SLIDE));
    game_put_text(host, GUN_DOCUMENT, ON_SLIDE(FINISH("'uWear': 0.25")));
    mrw_reload_materials(host->renderer, "models/other.mat");
    assert_null(game_surface(host, gun, SLIDE));
    mrw_reload_materials(host->renderer, "Models/Gun.MAT");
    assert_true(wear_of(host, gun) == 0.25f);

    game_put_text(host, GUN_DOCUMENT, ON_SLIDE(FINISH("'uWear': 0.5")));
    assert_true(wear_of(host, gun) == 0.25f);
    assert_ok(mrw_model_reload(host->renderer, gun, &test_error));
    assert_true(wear_of(host, gun) == 0.5f);
}

HOST_TEST(a_model_inherits_nothing_from_the_one_that_had_its_slot)
{
    mrw_model_id gun = game_gun(host, DOCUMENT("'slide.bmp': " FINISH("")));
    assert_non_null(game_surface(host, gun, SLIDE));
    mrw_model_unload(host->renderer, gun);
    mrw_model_id next = test_host_model(host, "next.mdl", "o");
    assert_int_equal(next.index, gun.index);
    assert_null(game_surface(host, next, 0));
    assert_null(game_surface(host, gun, SLIDE));
}

HOST_TEST(materials_need_no_context)
{
    mrw_context_lost(host->renderer);
    assert_true(wear_of(host, game_gun(host, ON_SLIDE(FINISH("'uWear': 0.25")))) == 0.25f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_outranks_a_binding_which_outranks_the_document),
        cmocka_unit_test(a_destroyed_material_is_passed_over_and_logged_once),
        cmocka_unit_test(the_switch_turns_off_every_source_and_reads_nothing),
        cmocka_unit_test(a_warm_choice_opens_and_allocates_nothing),
        cmocka_unit_test(connecting_turns_off_a_documents_fill_and_outline),
        cmocka_unit_test(while_connected_the_host_cannot_turn_on_fill_or_outline),
        cmocka_unit_test(while_connected_only_a_servers_binding_reveals_and_a_copy_of_it_does_not),
        cmocka_unit_test(a_document_is_read_again_only_when_it_or_its_model_is_reloaded),
        cmocka_unit_test(a_model_inherits_nothing_from_the_one_that_had_its_slot),
        cmocka_unit_test(materials_need_no_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

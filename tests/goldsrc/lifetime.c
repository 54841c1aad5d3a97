/* Creating and destroying an interceptor, map changes and lost contexts. */
#include "game.h"

TEST(creation_says_what_is_wrong)
{
    mrw_interceptor_desc desc = {0};
    assert_fails(mrw_interceptor_create(NULL, &test_error), MRW_ERROR_MISUSE, "get_proc_address");
    desc.get_proc_address = model_engine_find_gl;
    desc.host = (mrw_shading)9;
    assert_fails(mrw_interceptor_create(&desc, &test_error), MRW_ERROR_MISUSE, "enum");
    mrw_interceptor_destroy(NULL);
}

GAME_TEST(a_second_interceptor_is_refused_and_the_first_goes_on)
{
    mrw_interceptor_desc desc = {.get_proc_address = model_engine_find_gl};
    assert_fails(mrw_interceptor_create(&desc, &test_error), MRW_ERROR_MISUSE, "destroy it first");
    PLAY(game_entity("o"));
    assert_journal("1 | ||");
}

GAME_TEST(creating_and_patching_call_neither_gl_nor_the_engine)
{
    assert_int_equal(game.totals->commands + engine.queries + engine.variable_calls, 0);
}

GAME_TEST(a_frame_with_no_models_calls_no_gl)
{
    PLAY(game_entity("o"));
    PLAY(BRUSH, SPRITE);
    assert_int_equal(game.totals->commands + engine.queries + engine.variable_calls, 0);
}

GAME_TEST(patching_a_patched_table_wraps_nothing_twice)
{
    engine.client_studio = *(engine_studio_api *)mrw_interceptor_patch_studio_api(
        game.interceptor, &engine.client_studio);
    engine.client_triangles = *(engine_triangle_api *)mrw_interceptor_patch_triangle_api(
        game.interceptor, &engine.client_triangles);
    PLAY(game_entity("o"));
    engine.client_triangles.begin(0);
    assert_journal("1 | || triangles");
}

GAME_TEST(after_preparing_no_draw_compiles)
{
    assert_ok(mrw_interceptor_prepare(game.interceptor, &test_error));
    assert_true(game.totals->calls[MRW_COMMAND_CREATE_PROGRAM] > 0);
    PLAY(game_entity("o"), game_entity("cmt"), game_with_shell(game_entity("o")));
    assert_int_equal(game.totals->calls[MRW_COMMAND_CREATE_PROGRAM], 0);
}

GAME_TEST(after_shutdown_the_clients_pointers_lead_to_the_engine)
{
    scene_entity entity = game_with_shell(game_entity("o"));
    PLAY(entity);
    game_unplug();
    PLAY(entity);

    const engine_studio_api *studio = &engine.client_studio;
    float point[3] = {0};
    studio->draw_hulls();
    studio->draw_box();
    studio->draw_bones();
    studio->draw_sprite_shadow(1, point, point, point, point);
    engine.client_triangles.begin(0);
    assert_journal("part part | || lines lines lines shadow triangles");
    engine.entity = &entity;
    studio->set_render_amount(7);
    engine.client_triangles.set_render_mode(MRW_RENDER_ADDITIVE);
    engine.client_triangles.cull_face(ENGINE_CULL_NONE);
    engine.client_triangles.fog(point, 1, 2, true);
    assert_int_equal(entity.base.current.render_amount, 7);
    assert_true(engine.gl.IsEnabled(GL_BLEND) && engine.gl.IsEnabled(GL_FOG));
    assert_false(engine.gl.IsEnabled(GL_CULL_FACE));
    assert_int_equal(game.totals->commands, 0);
}

static void (*phase)(void);

static void enter_phase(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        phase();
}

static void change_map(void)
{
    mrw_interceptor_change_map(game.interceptor);
}

static void lose_context(void)
{
    mrw_mock_lose_context(game.mock);
    mrw_interceptor_context_lost(game.interceptor);
    mrw_mock_set_current(game.mock, true);
}

static void play_through(void (*given)(void))
{
    game.on_call = enter_phase;
    phase = given;
    PLAY(game_entity("oo"), BRUSH, game_entity("o"));
}

GAME_TEST(shutdown_discards_what_is_queued)
{
    play_through(game_unplug);
    assert_journal("brush part | ||");
}

GAME_TEST(a_map_change_discards_what_is_queued)
{
    play_through(change_map);
    assert_journal("brush 1 | ||");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(a_lost_context_discards_what_is_queued_and_keeps_the_models)
{
    play_through(lose_context);
    assert_journal("brush 1 | ||");
    assert_int_equal(game.parts->models, 2);
}

GAME_TEST(after_a_map_change_the_same_name_at_the_same_address_is_another_model)
{
    scene_entity entity = game_entity("o/oo");
    PLAY(entity);
    mrw_model_id old = game.parts->last_model;
    change_map();
    assert_null(mrw_model_get_info(game.renderer, old));
    assert_int_equal(game.parts->models, 0);

    mrw_mdl_header *header = engine.models[0].header;
    mrw_mdl_body_part *part = (void *)((char *)header + header->body_parts.offset);
    part->submodels += (int32_t)sizeof(mrw_mdl_submodel);
    part->submodel_count = 1;
    PLAY(entity);
    assert_journal("2 | ||");
}

GAME_TEST(a_new_view_notices_another_context_by_itself)
{
    scene_entity entity = game_entity("o");
    PLAY(entity);
    uint64_t programs = game.totals->calls[MRW_COMMAND_CREATE_PROGRAM];
    assert_true(programs > 0);
    mrw_mock_lose_context(game.mock);
    mrw_mock_set_current(game.mock, true);
    game.context = &entity;
    PLAY(entity);
    assert_journal("1 | ||");
    assert_int_equal(game.totals->calls[MRW_COMMAND_DELETE], 0);
    assert_int_equal(game.totals->calls[MRW_COMMAND_CREATE_PROGRAM], programs);
}

GAME_TEST(a_context_that_would_not_do_is_not_held_against_the_next)
{
    scene_entity entity = game_entity("o");
    engine.gl.Fogi(GL_CONTEXT_PROFILE_MASK, GL_CONTEXT_CORE_PROFILE_BIT);
    PLAY(entity);
    assert_journal("part | ||");
    engine.gl.Fogi(GL_CONTEXT_PROFILE_MASK, GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
    game.context = &entity;
    PLAY(entity);
    assert_journal("1 | ||");
}

GAME_TEST(an_interceptor_is_connected_until_it_is_told_otherwise)
{
    assert_true(mrw_is_connected(mrw_interceptor_get_renderer(game.interceptor)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_says_what_is_wrong),
        cmocka_unit_test(a_second_interceptor_is_refused_and_the_first_goes_on),
        cmocka_unit_test(creating_and_patching_call_neither_gl_nor_the_engine),
        cmocka_unit_test(a_frame_with_no_models_calls_no_gl),
        cmocka_unit_test(patching_a_patched_table_wraps_nothing_twice),
        cmocka_unit_test(after_preparing_no_draw_compiles),
        cmocka_unit_test(after_shutdown_the_clients_pointers_lead_to_the_engine),
        cmocka_unit_test(shutdown_discards_what_is_queued),
        cmocka_unit_test(a_map_change_discards_what_is_queued),
        cmocka_unit_test(a_lost_context_discards_what_is_queued_and_keeps_the_models),
        cmocka_unit_test(after_a_map_change_the_same_name_at_the_same_address_is_another_model),
        cmocka_unit_test(a_new_view_notices_another_context_by_itself),
        cmocka_unit_test(a_context_that_would_not_do_is_not_held_against_the_next),
        cmocka_unit_test(an_interceptor_is_connected_until_it_is_told_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

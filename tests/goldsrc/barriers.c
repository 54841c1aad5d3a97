/* What must reach the GPU before the engine draws something of its own. */
#include "game.h"

GAME_TEST(unannounced_brushes_and_sprites_overtake_only_opaque_models)
{
    PLAY(game_entity("om"), BRUSH, game_entity("c"), SPRITE);
    assert_journal("brush sprite 3 | ||");
}

GAME_TEST(whatever_blends_is_drawn_before_control_returns_to_the_engine)
{
    PLAY(game_entity("o"), game_entity("oa"), BRUSH);
    assert_journal("3 brush | ||");
    PLAY(game_with_shell(game_entity("o")), BRUSH);
    assert_journal("2 brush | ||");

    scene_entity glass = game_in_mode(BRUSH, MRW_RENDER_TEXTURE, 100);
    scene_entity ghost = game_in_mode(game_entity("o o"), MRW_RENDER_TEXTURE, 100);
    PLAY(ghost, glass, ghost);
    assert_journal("| 2 brush 2 ||");
    assert_int_equal(game.stats->runs, 2);
}

GAME_TEST(an_opaque_model_does_not_wait_in_the_transparent_pass)
{
    scene_entity sorted = game_entity("o");
    sorted.is_sorted = true;
    PLAY(sorted, game_in_mode(SPRITE, MRW_RENDER_ADDITIVE, 100));
    assert_journal("| 1 sprite ||");
}

TEST(a_plugin_that_reports_barriers_lets_translucent_models_wait_too)
{
    game_open((game_options){.reports_barriers = true});
    scene_entity solid = game_entity("oa");
    scene_entity ghost = game_in_mode(game_entity("o"), MRW_RENDER_TEXTURE, 100);
    PLAY(solid, solid, BRUSH, solid, SPRITE, ghost, ghost, ghost,
         game_in_mode(SPRITE, MRW_RENDER_ADDITIVE, 100), ghost);
    assert_journal("4 brush 2 sprite | 3 sprite 1 ||");
    assert_int_equal(game.stats->runs, 4);
    game_close();
}

static void (*interruption)(void);

static void interrupt(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        interruption();
}

static void begin_triangles(void)
{
    engine.client_triangles.begin(0);
}

static void turn_on_fog(void)
{
    engine.client_triangles.fog((float[]){1, 2, 3}, 10, 200, true);
}

GAME_TEST(the_queue_drains_before_triangles_debug_lines_and_new_fog)
{
    const struct {
        void (*call)(void);
        const char *journal;
    } cases[] = {
        {begin_triangles, "1 triangles brush 1 | ||"},
        {engine.client_studio.draw_hulls, "1 lines brush 1 | ||"},
        {engine.client_studio.draw_box, "1 lines brush 1 | ||"},
        {engine.client_studio.draw_bones, "1 lines brush 1 | ||"},
        {turn_on_fog, "1 brush 1 | ||"},
    };
    scene_entity entity = game_entity("o");
    game.on_call = interrupt;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        interruption = cases[i].call;
        PLAY(entity, BRUSH, entity);
        assert_journal(cases[i].journal);
    }
}

static scene_entity extra;

static void draw_in_event(engine_call call)
{
    if (call != CALL_STUDIO_EVENT)
        return;
    scene_entity *outer = engine.entity;
    mrw_interceptor_pause(game.interceptor);
    mrw_interceptor_resume(game.interceptor);
    mrw_fake_draw_entity(&extra);
    engine.entity = outer;
    engine.client_studio.set_header(engine.client_studio.model_data(outer->base.model));
}

GAME_TEST(the_queue_drains_before_an_event_and_is_paused_throughout)
{
    scene_entity plain = game_entity("o"), firing = game_entity("oo");
    firing.has_event = true;
    extra = game_entity("oooo o");
    game.on_call = draw_in_event;
    PLAY(plain, firing, BRUSH, plain);
    assert_journal("1 event 5 over brush 3 | ||");
    assert_int_equal(game.stats->batch_ends[MRW_END_NOT_DEFERRED], 2);
}

GAME_TEST(the_view_model_is_drawn_at_once_and_leaves_the_renderer_free)
{
    scene_entity hands = game_with_shell(game_entity("o o"));
    engine.view_model = &hands;
    PLAY(game_entity("o"));
    assert_journal("1 | || 4");
    assert_true(game.reports[1].view_model && !game.reports[0].view_model);

    mrw_fake_draw_entity(&hands);
    assert_ok(mrw_begin_pass(game.renderer, &(mrw_pass_desc){0}, &test_error));
    assert_ok(mrw_end_pass(game.renderer, &test_error));
}

static void draw_view_model(void)
{
    engine.gl.DepthRange(0, 0.3);
    mrw_fake_draw_entity(engine.view_model);
    engine.gl.DepthRange(0, 1);
}

GAME_TEST(a_view_model_inside_a_pass_shares_no_run)
{
    scene_entity hands = game_entity("oo"), entity = game_entity("o");
    engine.view_model = &hands;
    game.on_call = interrupt;
    interruption = draw_view_model;
    PLAY(entity, BRUSH, entity);
    assert_journal("3 brush 1 | || 2");
    assert_int_equal(game.stats->runs, 4);
}

GAME_TEST(with_the_queue_off_each_part_is_drawn_at_once)
{
    scene_entity entity = game_entity("o o");
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_QUEUE, false);
    PLAY(entity, BRUSH);
    assert_journal("2 brush | ||");
    assert_int_equal(game.stats->runs, 2);

    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_QUEUE, true);
    PLAY(entity, BRUSH);
    assert_journal("brush 2 | ||");
}

static void switch_off(void)
{
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, false);
}

static void switch_on(void)
{
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, true);
}

GAME_TEST(a_switch_drains_the_queue_only_when_it_changes)
{
    scene_entity entity = game_entity("o");
    game.on_call = interrupt;
    interruption = switch_on;
    PLAY(entity, BRUSH, entity);
    assert_journal("brush 2 | ||");
    interruption = switch_off;
    PLAY(entity, BRUSH, entity);
    assert_journal("1 brush part | ||");
    interruption = switch_on;
    PLAY(entity, BRUSH, entity);
    assert_journal("part brush 1 | ||");
}

GAME_TEST(a_plugin_that_reports_no_pass_has_nothing_deferred)
{
    scene_entity entity = game_entity("o");
    engine.call = NULL;
    PLAY(entity, BRUSH);
    assert_journal("1 brush");
    PLAY(entity, entity);
    assert_int_equal(game.stats->runs, 2);
}

GAME_TEST(a_client_that_never_restores_the_renderer_is_drained_at_its_next_model)
{
    engine.client_studio.restore_renderer = engine.studio.restore_renderer;
    PLAY(game_entity("oa"), game_entity("o"), BRUSH);
    assert_journal("2 brush 1 | ||");
}

static void leave_blending_on(void)
{
    engine.client_triangles.set_render_mode(MRW_RENDER_ADDITIVE);
}

GAME_TEST(blending_that_the_client_leaves_on_between_models_is_noticed)
{
    scene_entity entity = game_entity("o");
    game.on_call = interrupt;
    interruption = leave_blending_on;
    PLAY(entity, BRUSH, entity);
    assert_journal("brush 1 part | ||");
}

static void switch_on_for_a_part(engine_call call)
{
    if (call == CALL_BODY_PART)
        switch_on();
}

GAME_TEST(a_model_that_is_under_way_when_marrow_is_switched_on_stays_with_the_engine)
{
    scene_entity entity = game_entity("o");
    PLAY(entity);
    switch_off();
    game.on_call = switch_on_for_a_part;
    PLAY(entity, entity);
    assert_journal("part 1 | ||");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unannounced_brushes_and_sprites_overtake_only_opaque_models),
        cmocka_unit_test(whatever_blends_is_drawn_before_control_returns_to_the_engine),
        cmocka_unit_test(an_opaque_model_does_not_wait_in_the_transparent_pass),
        cmocka_unit_test(a_plugin_that_reports_barriers_lets_translucent_models_wait_too),
        cmocka_unit_test(the_queue_drains_before_triangles_debug_lines_and_new_fog),
        cmocka_unit_test(the_queue_drains_before_an_event_and_is_paused_throughout),
        cmocka_unit_test(the_view_model_is_drawn_at_once_and_leaves_the_renderer_free),
        cmocka_unit_test(a_view_model_inside_a_pass_shares_no_run),
        cmocka_unit_test(with_the_queue_off_each_part_is_drawn_at_once),
        cmocka_unit_test(a_switch_drains_the_queue_only_when_it_changes),
        cmocka_unit_test(a_plugin_that_reports_no_pass_has_nothing_deferred),
        cmocka_unit_test(a_client_that_never_restores_the_renderer_is_drained_at_its_next_model),
        cmocka_unit_test(blending_that_the_client_leaves_on_between_models_is_noticed),
        cmocka_unit_test(
            a_model_that_is_under_way_when_marrow_is_switched_on_stays_with_the_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

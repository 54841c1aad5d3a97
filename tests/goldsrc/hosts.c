/* What only GoldSrc or Sven Co-op does, and a Host_Error in any engine. */
#include "game.h"

#include <setjmp.h>

static bool in_goldsrc(void)
{
    return engine.host == MRW_SHADING_GOLDSRC;
}

GAME_TEST(models_do_not_wait_past_a_normal_mode_sprite_that_blends)
{
    scene_entity model = game_entity("o"), hidden = model;
    engine.has_soft_sprites = true;
    PLAY(model, SPRITE, model, BRUSH, model);
    assert_journal(in_goldsrc() ? "brush 3 sprite | ||" : "brush sprite 3 | ||");
    assert_int_equal(game.stats->runs, 1 + in_goldsrc());

    /* The last entity that the engine is sure to draw is then the first. */
    hidden.base.current.flags = ENGINE_ENTITY_IS_HIDDEN;
    PLAY(model, BRUSH, hidden, SPRITE);
    assert_journal(in_goldsrc() ? "1 brush 1 sprite | ||" : "brush sprite 2 | ||");

    PLAY(model, model, game_in_mode(SPRITE, MRW_RENDER_ADDITIVE, 100));
    assert_int_equal(game.stats->runs, 1);
    model_engine_set("gl_spriteblend", "0");
    mrw_interceptor_change_map(game.interceptor);
    PLAY(model, model, SPRITE);
    assert_journal("sprite 2 | ||");
}

GAME_TEST(r_fullbright_2_is_left_to_goldsrc)
{
    scene_entity entity = game_entity("o");
    model_engine_set("r_fullbright", "1");
    PLAY(entity);
    assert_journal("1 | ||");
    model_engine_set("r_fullbright", "2");
    PLAY(entity);
    assert_journal(in_goldsrc() ? "part | ||" : "1 | ||");
}

TEST(under_gl_ztrick_models_merge_in_both_kinds_of_frame)
{
    game_open((game_options){.host = MRW_SHADING_GOLDSRC});
    scene_entity entity = game_entity("o");
    for (int frame = 0; frame < 3; frame++) {
        engine.gl.DepthFunc(frame % 2 ? GL_GEQUAL : GL_LEQUAL);
        engine.gl.DepthRange(frame % 2, 0.5);
        PLAY(entity, BRUSH, entity);
        assert_journal("brush 2 | ||");
    }
    game_close();
}

GAME_TEST(without_a_depth_test_no_model_waits_past_a_brush)
{
    scene_entity entity = game_entity("o");
    engine.gl.Disable(GL_DEPTH_TEST);
    PLAY(entity, BRUSH, entity);
    assert_journal("1 brush 1 | ||");
}

GAME_TEST(a_pass_asks_gl_17_questions_and_a_later_run_15)
{
    scene_entity entity = game_in_mode(game_entity("o"), MRW_RENDER_TEXTURE, 100);
    PLAY(entity);
    PLAY(entity, entity, entity);
    /* And one for each opacity. A real GL is also asked for its colour mask. */
    assert_int_equal(engine.queries, 17 + 2 * 15 + 3);
}

TEST(sven_coop_keeps_the_last_entry_of_its_table_and_draws_its_unlit_textures)
{
    game_open((game_options){.sven_coop = true});
    assert_true(game.patched_studio->unread_bounding_box == game_unplug);
    scene_entity entity = game_entity("c o");
    mrw_mdl_header *header = engine.models[0].header;
    ((mrw_mdl_texture *)(void *)((char *)header + header->textures.offset))->flags |=
        MRW_TEXTURE_FULLBRIGHT;
    PLAY(entity, game_in_mode(entity, MRW_RENDER_ADDITIVE, 100));
    assert_journal("2 | 2 ||");
    game_close();
}

static jmp_buf main_loop;
static engine_call failing_call;

static void raise_host_error(engine_call call)
{
    if (call == failing_call && game.report_count > 0)
        longjmp(main_loop, 1);
}

static void play_until_host_error(engine_call call)
{
    scene_entity first = game_entity("o");
    scene_entity second = {.base.model = model_engine_load(game_write("man.mdl", "o", true)),
                           .has_event = true};
    first.has_blob = true;
    second.has_event = call == CALL_STUDIO_EVENT;
    game.on_call = raise_host_error;
    failing_call = call;
    if (setjmp(main_loop) == 0) {
        PLAY(first, second);
        fail();
    }
    game.on_call = NULL;
}

TEST(after_a_host_error_nothing_stale_is_drawn_and_models_wait_again)
{
    static const engine_call calls[] = {CALL_STUDIO_EVENT, CALL_BODY_PART, CALL_LOAD};
    for (size_t i = 0; i < 2 * COUNT_OF(calls); i++) {
        game_open((game_options){.host = MRW_SHADING_GOLDSRC});
        play_until_host_error(calls[i / 2]);
        mrw_mock_clear(game.mock);
        (i % 2 ? mrw_interceptor_change_map : mrw_interceptor_begin_frame)(game.interceptor);
        assert_int_equal(game.totals->draw_calls, 0);
        PLAY({.base.model = &engine.models[1].base}, BRUSH, game_entity("oo"));
        assert_journal("brush 3 | ||");
        assert_int_equal(game.stats->runs, 1);
        game_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_do_not_wait_past_a_normal_mode_sprite_that_blends),
        cmocka_unit_test(r_fullbright_2_is_left_to_goldsrc),
        cmocka_unit_test(under_gl_ztrick_models_merge_in_both_kinds_of_frame),
        cmocka_unit_test(without_a_depth_test_no_model_waits_past_a_brush),
        cmocka_unit_test(a_pass_asks_gl_17_questions_and_a_later_run_15),
        cmocka_unit_test(sven_coop_keeps_the_last_entry_of_its_table_and_draws_its_unlit_textures),
        cmocka_unit_test(after_a_host_error_nothing_stale_is_drawn_and_models_wait_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

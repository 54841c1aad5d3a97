/* Team-coloured skins wait like any other, until the engine is about to rewrite one. */
#include "game.h"

static scene_entity with_colors(scene_entity entity, int32_t index, uint8_t top)
{
    entity.colors.top = top;
    return game_numbered(entity, index);
}

static bool in_xash3d(void)
{
    return engine.host == MRW_SHADING_XASH3D;
}

GAME_TEST(players_in_different_colors_share_a_run)
{
    scene_entity player = game_entity("to t");
    PLAY(with_colors(player, 1, 10), BRUSH, with_colors(player, 2, 20), with_colors(player, 1, 10));
    assert_journal("brush 9 | ||");
    assert_int_equal(game.stats->runs, 1);
    assert_int_equal(engine.team_texture_count, 2);
}

GAME_TEST(colors_that_change_each_frame_end_no_run_and_take_no_memory)
{
    scene_entity player = game_entity("t");
    PLAY(with_colors(player, 1, 0), with_colors(player, 2, 0));
    size_t allocations = game.memory.allocations;
    for (uint8_t top = 1; top < 20; top++) {
        PLAY(with_colors(player, 1, top), with_colors(player, 2, top));
        assert_journal("rewrite rewrite 2 | ||");
    }
    assert_int_equal(game.memory.allocations, allocations);
}

GAME_TEST(the_queue_drains_before_a_waiting_skin_gets_other_colors_or_another_model)
{
    scene_entity player = game_entity("t"), other = game_entity("tt");
    PLAY(with_colors(player, 1, 10), with_colors(player, 1, 20), with_colors(other, 1, 20));
    assert_journal("1 rewrite 1 rewrite 2 | ||");
}

GAME_TEST(a_model_without_team_colors_frees_its_numbers_skins_only_in_xash3d)
{
    PLAY(with_colors(game_entity("t"), 1, 10), with_colors(game_entity("o"), 1, 10));
    assert_journal(in_xash3d() ? "1 rewrite 1 | ||" : "2 | ||");
}

GAME_TEST(temporary_entities_share_one_set_in_xash3d_and_have_none_in_goldsrc)
{
    scene_entity gib = game_entity("t");
    PLAY(with_colors(gib, 0, 10), with_colors(gib, 0, 10), with_colors(gib, 0, 20));
    assert_journal(in_xash3d() ? "2 rewrite 1 | ||" : "3 | ||");
}

GAME_TEST(the_view_model_shares_its_players_set_only_in_goldsrc)
{
    scene_entity player = with_colors(game_entity("t"), 1, 10),
                 hands = with_colors(game_entity("tt"), 1, 10);
    engine.view_model = &hands;
    PLAY(player);
    PLAY(player);
    assert_journal(in_xash3d() ? "1 | || 2" : "rewrite 1 | || rewrite 2");
}

GAME_TEST(entities_that_share_a_record_do_not_hide_each_others_changes)
{
    scene_entity player = game_entity("t");
    PLAY(with_colors(player, 5, 10), with_colors(player, 5 + 4096, 10), with_colors(player, 5, 20));
    assert_contains("1 rewrite 2 | ||, 2 rewrite 1 | ||", game.journal);
}

static void bind_the_skin_in_other_colors(engine_call call)
{
    if (call != CALL_BODY_PART || game.report_count != 1)
        return;
    engine.client_studio.set_team_colors(99, 0);
    engine.client_studio.set_up_skin(engine.header, 4);
}

GAME_TEST(a_client_that_sets_up_a_skin_itself_spoils_no_waiting_part)
{
    game.on_call = bind_the_skin_in_other_colors;
    PLAY(game_entity("t o"));
    assert_journal("1 rewrite 1 | ||");
}

GAME_TEST(a_team_skins_name_is_asked_for_once_a_run_and_in_goldsrc_once_in_all)
{
    scene_entity player = game_entity("tot t");
    PLAY(player);
    assert_int_equal(engine.skin_calls, 2);
    PLAY(player, player);
    assert_int_equal(engine.skin_calls, in_xash3d());

    /* The engine may have made it anew for a draw of its own. */
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, false);
    PLAY(player);
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, true);
    PLAY(player);
    assert_int_equal(engine.skin_calls, 1);
}

TEST(with_its_render_api_xash3d_costs_no_query_for_a_skin)
{
    game_open((game_options){.host = MRW_SHADING_XASH3D, .gives_render_api = true});
    scene_entity plain = game_entity("o"), player = game_entity("to");
    PLAY(plain);
    PLAY(plain);
    size_t queries = engine.queries;
    PLAY(with_colors(player, 1, 10), with_colors(player, 2, 20));
    assert_journal("4 | ||");
    assert_int_equal(engine.queries, queries);

    /* Only StudioSetupSkin knows the texture that it then binds. */
    model_engine_set("r_lightmap", "1");
    mrw_interceptor_change_map(game.interceptor);
    PLAY(plain);
    assert_int_equal(engine.skin_calls, 1);
    game_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_in_different_colors_share_a_run),
        cmocka_unit_test(colors_that_change_each_frame_end_no_run_and_take_no_memory),
        cmocka_unit_test(the_queue_drains_before_a_waiting_skin_gets_other_colors_or_another_model),
        cmocka_unit_test(a_model_without_team_colors_frees_its_numbers_skins_only_in_xash3d),
        cmocka_unit_test(temporary_entities_share_one_set_in_xash3d_and_have_none_in_goldsrc),
        cmocka_unit_test(the_view_model_shares_its_players_set_only_in_goldsrc),
        cmocka_unit_test(entities_that_share_a_record_do_not_hide_each_others_changes),
        cmocka_unit_test(a_client_that_sets_up_a_skin_itself_spoils_no_waiting_part),
        cmocka_unit_test(a_team_skins_name_is_asked_for_once_a_run_and_in_goldsrc_once_in_all),
        cmocka_unit_test(with_its_render_api_xash3d_costs_no_query_for_a_skin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

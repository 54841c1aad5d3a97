/* Counter-Strike's blob shadow and Xash3D's planar one: when each is drawn, and by whom. */
#include "game.h"

static scene_entity with_blob(scene_entity entity)
{
    entity.has_blob = true;
    return entity;
}

GAME_TEST(blobs_wait_behind_the_models)
{
    scene_entity player = with_blob(game_entity("oo"));
    PLAY(player, BRUSH, player);
    assert_journal("brush 4 shadow shadow | ||");
    assert_int_equal(game.stats->runs, 1);
}

GAME_TEST(a_blob_with_nothing_before_it_is_drawn_at_once)
{
    PLAY(with_blob(game_entity("a")), BRUSH,
         with_blob(game_in_mode(game_entity("o"), MRW_RENDER_TEXTURE, 100)));
    assert_journal("1 shadow brush | 1 shadow ||");
}

GAME_TEST(what_blends_comes_after_the_blobs_before_it)
{
    scene_entity player = with_blob(game_entity("o"));
    PLAY(player, game_entity("oa"), player, game_with_shell(game_entity("o")));
    assert_journal("1 shadow 4 shadow 1 | ||");
}

static size_t blobs_drawn;

static void count_blob(const char *what)
{
    blobs_drawn += what[0] == 's';
}

GAME_TEST(more_blobs_than_can_wait_are_all_drawn)
{
    static scene_entity crowd[300];
    crowd[0] = with_blob(game_entity("o"));
    for (size_t i = 1; i < COUNT_OF(crowd); i++)
        crowd[i] = crowd[0];
    blobs_drawn = 0;
    engine.will_draw = count_blob;
    game_frame(crowd, COUNT_OF(crowd));
    assert_int_equal(blobs_drawn, COUNT_OF(crowd));
    assert_int_equal(game.stats->runs, 3);
}

static void draw_textured_triangles(engine_call call)
{
    if (call != CALL_BRUSH_OR_SPRITE)
        return;
    engine.client_triangles.bind_sprite(NULL, 1);
    engine.gl.Enable(GL_BLEND);
    engine.client_triangles.begin(0);
    assert_int_equal(engine.cached_texture, engine.textures[2].name);
    assert_true(engine.gl.IsEnabled(GL_BLEND));
    engine.gl.Disable(GL_BLEND);
}

static void blend_and_drain(engine_call call)
{
    if (call != CALL_BRUSH_OR_SPRITE)
        return;
    engine.gl.Enable(GL_BLEND);
    engine.gl.Disable(GL_CULL_FACE);
    mrw_interceptor_barrier(game.interceptor);
    assert_true(engine.gl.IsEnabled(GL_BLEND) && !engine.gl.IsEnabled(GL_CULL_FACE));
}

GAME_TEST(a_waiting_blob_spoils_no_state_that_the_client_has_set_up)
{
    scene_entity player = with_blob(game_entity("o"));
    game.on_call = draw_textured_triangles;
    PLAY(player, BRUSH);
    assert_journal("1 shadow triangles brush | ||");
    game.on_call = blend_and_drain;
    PLAY(player, BRUSH);
    assert_journal("1 shadow brush | ||");
}

static void change_map(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        mrw_interceptor_change_map(game.interceptor);
}

GAME_TEST(a_map_change_discards_the_blobs)
{
    game.on_call = change_map;
    PLAY(with_blob(game_entity("o")), BRUSH);
    assert_journal("brush | ||");
}

TEST(in_goldsrc_r_shadows_is_a_mods_and_changes_nothing)
{
    game_open((game_options){.host = MRW_SHADING_GOLDSRC});
    model_engine_set("r_shadows", "1");
    PLAY(game_entity("o"));
    assert_journal("1 | ||");
    game_close();
}

TEST(without_the_render_api_a_model_with_a_planar_shadow_goes_to_the_engine)
{
    game_open((game_options){.host = MRW_SHADING_XASH3D});
    scene_entity shadowless = game_entity("o"), entity = game_entity("o");
    shadowless.base.model->flags |= ENGINE_MODEL_HAS_NO_SHADOW;
    model_engine_set("r_shadows", "1");
    PLAY(shadowless, entity, game_in_mode(entity, MRW_RENDER_ADDITIVE, 100));
    assert_journal("1 part shadow | 1 ||");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_SHADOW], 1);
    assert_string_equal(game.parts->last_refusal, "models/1.mdl: r_shadows is on");
    game_close();
}

TEST(a_planar_shadow_ends_no_run_and_is_cast_only_where_the_engine_casts_one)
{
    game_open((game_options){.host = MRW_SHADING_XASH3D, .gives_render_api = true});
    scene_entity entity = game_entity("o o"), by_model = game_entity("o"), by_flag = entity;
    by_model.base.model->flags |= ENGINE_MODEL_HAS_NO_SHADOW;
    by_model.weapon = entity.base.model;
    by_flag.base.current.flags = ENGINE_ENTITY_HAS_NO_SHADOW;
    model_engine_set("r_shadows", "1");
    scene_entity entities[] = {entity, by_model, by_flag, entity,
                               game_in_mode(entity, MRW_RENDER_ADDITIVE, 100)};
    game_frame(entities, COUNT_OF(entities));
    assert_journal("13 | 2 ||");
    assert_int_equal(game.stats->runs, 2);
    assert_int_equal(entities[0].base.current.flags, 0);
    assert_int_equal(entities[2].base.current.flags, ENGINE_ENTITY_HAS_NO_SHADOW);
    game_close();
}

TEST(a_planar_shadow_waits_only_once_the_last_brush_is_drawn)
{
    game_open((game_options){.host = MRW_SHADING_XASH3D, .gives_render_api = true});
    scene_entity entity = game_entity("o");
    PLAY(entity, BRUSH, entity, entity);
    assert_journal("brush 3 | ||");
    model_engine_set("r_shadows", "1");
    PLAY(entity, BRUSH, entity, entity);
    assert_journal("2 brush 4 | ||");
    game_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blobs_wait_behind_the_models),
        cmocka_unit_test(a_blob_with_nothing_before_it_is_drawn_at_once),
        cmocka_unit_test(what_blends_comes_after_the_blobs_before_it),
        cmocka_unit_test(more_blobs_than_can_wait_are_all_drawn),
        cmocka_unit_test(a_waiting_blob_spoils_no_state_that_the_client_has_set_up),
        cmocka_unit_test(a_map_change_discards_the_blobs),
        cmocka_unit_test(in_goldsrc_r_shadows_is_a_mods_and_changes_nothing),
        cmocka_unit_test(without_the_render_api_a_model_with_a_planar_shadow_goes_to_the_engine),
        cmocka_unit_test(a_planar_shadow_ends_no_run_and_is_cast_only_where_the_engine_casts_one),
        cmocka_unit_test(a_planar_shadow_waits_only_once_the_last_brush_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

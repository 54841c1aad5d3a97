/* The call sequences of a game's client, and what they cost. */
#include "game.h"
#include "support/shapes.h"

GAME_TEST(the_client_calls_marrow_and_the_engines_table_is_left_alone)
{
    assert_true(engine.client_studio.draw_points != engine.studio.draw_points);
    assert_true(engine.client_studio.bones == engine.studio.bones);
    PLAY(game_entity("om c"));
    assert_journal("3 | ||");
    assert_int_equal(game.parts->parts_drawn, 2);
    assert_int_equal(game.parts->parts_refused, 0);
    assert_string_equal(mrw_model_get_info(game.renderer, game.parts->last_model)->path,
                        "models/0.mdl");
}

GAME_TEST(different_opaque_models_share_one_draw_call)
{
    scene_entity first = game_entity("oc m"), second = game_entity("o");
    PLAY(first, second, first, second);
    assert_journal("8 | ||");
    assert_int_equal(game.totals->draw_calls, 1);
    assert_int_equal(game.totals->calls[MRW_COMMAND_SAVE_STATE], 1);
}

GAME_TEST(the_body_value_picks_each_parts_submodel)
{
    static const char *const expected[] = {"2 | ||", "3 | ||", "5 | ||", "6 | ||", "1 | ||"};
    scene_entity entity = game_entity("o/oo o/oooo/");
    for (size_t body = 0; body < COUNT_OF(expected); body++) {
        entity.base.current.body = (int32_t)body;
        PLAY(entity);
        assert_journal(expected[body]);
    }
    assert_int_equal(game.parts->parts_refused, 0);
}

GAME_TEST(a_weapon_is_drawn_as_itself_in_the_players_light)
{
    scene_entity player = game_entity("o");
    player.weapon = game_entity("ooo").base.model;
    player.light = (mrw_light){70, 90, {1, 0.5f, 0.25f}, {1, 0, 0}};
    engine.lights[5] = (engine_point_light){.radius = 50, .end_time = 2};
    PLAY(player);
    assert_journal("4 | ||");
    assert_int_equal(game.reports[1].mesh_count, 3);
    assert_memory_equal(&game.reports[1].light, &player.light, sizeof player.light);
    assert_int_equal(game.reports[1].entity_light_count, 1);
    assert_string_equal(mrw_model_get_info(game.renderer, game.parts->last_model)->path,
                        player.weapon->name);
}

GAME_TEST(a_follower_draws_itself_and_not_its_parent)
{
    scene_entity parent = game_entity("oooo"), follower = game_entity("o");
    follower.parent = &parent;
    PLAY(follower);
    assert_journal("1 | ||");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(a_glow_shell_follows_its_model_and_the_next_model_has_none)
{
    PLAY(game_with_shell(game_entity("o o")), game_entity("o"));
    assert_journal("5 | ||");
    assert_int_equal(game.stats->runs, 2);
    static const bool shells[] = {false, false, true, true, false};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        assert_int_equal(game.reports[i].shell, shells[i]);
        assert_int_equal(game.reports[i].effective_mode, shells[i] ? MRW_RENDER_ADDITIVE : 0);
    }
    assert_int_equal(game.reports[2].shell_amount, 200);
}

/* The bytes of a run that differ between a model of one bone and a model of 100. */
static uint64_t bytes_of_bones(scene_entity (*modify)(scene_entity), float stretch)
{
    static const sample_bone bones[101];
    uint64_t bytes[2];
    for (uint32_t i = 0; i < 2; i++) {
        sample_model model = {
            .name = i ? "many.mdl" : "one.mdl", .bones = bones, .bone_count = 1 + i * 100};
        scene_entity entity = {.base.model = model_engine_load(test_write_triangle(model)),
                               .stretch = stretch,
                               .origin.z = 1};
        PLAY(modify ? modify(entity) : entity);
        PLAY(modify ? modify(entity) : entity);
        bytes[i] = game.totals->bytes_uploaded;
    }
    mrw_interceptor_change_map(game.interceptor);
    mrw_fake_unload_all();
    return bytes[1] - bytes[0];
}

GAME_TEST(bones_are_uploaded_once_unless_light_has_its_own)
{
    assert_int_equal(bytes_of_bones(NULL, 0), 100 * sizeof(mrw_transform));
    assert_int_equal(bytes_of_bones(game_with_shell, 0), 100 * sizeof(mrw_transform));
    assert_int_equal(bytes_of_bones(NULL, 2), 200 * sizeof(mrw_transform));
}

GAME_TEST(opacity_is_the_engines_after_render_effects_in_every_mode)
{
    scene_entity entity = game_entity("o o");
    entity.base.current.render_effect = ENGINE_EFFECT_PULSE;
    for (mrw_render_mode mode = MRW_RENDER_COLOR; mode <= MRW_RENDER_ADDITIVE; mode++) {
        PLAY(game_in_mode(entity, mode, 30 * (int)mode));
        assert_journal("| 2 ||");
        assert_float_equal(game.reports[1].opacity * 255, (float)(30 * mode + 16), 0.01f);
    }
}

static void fade_the_second_part(engine_call call)
{
    if (call == CALL_BODY_PART && game.report_count == 1)
        engine.client_studio.set_render_amount(51);
}

GAME_TEST(an_amount_set_between_parts_applies_to_the_later_ones)
{
    game.on_call = fade_the_second_part;
    PLAY(game_in_mode(game_entity("o o"), MRW_RENDER_TEXTURE, 255));
    assert_float_equal(game.reports[0].opacity, 1, 1e-6f);
    assert_float_equal(game.reports[1].opacity, 0.2f, 1e-6f);
}

GAME_TEST(gl_queries_grow_with_neither_models_nor_meshes)
{
    scene_entity crowd[50] = {game_entity("oc"), game_entity("oc")};
    game_frame(crowd, 2);
    game_frame(crowd, 2);
    size_t queries = engine.queries;

    crowd[1] = game_entity("ococococ cocococo");
    for (size_t i = 2; i < COUNT_OF(crowd); i++)
        crowd[i] = crowd[i % 2];
    game_frame(crowd, COUNT_OF(crowd));
    assert_int_equal(engine.skin_calls, 2);
    game_frame(crowd, COUNT_OF(crowd));
    assert_int_equal(engine.queries, queries);
    assert_int_equal(engine.skin_calls, 0);
    assert_int_equal(engine.variable_calls, 0);
}

GAME_TEST(a_frame_without_models_touches_neither_gl_nor_the_engine)
{
    PLAY(game_entity("o"));
    PLAY(BRUSH, SPRITE);
    assert_int_equal(game.totals->commands + engine.queries + engine.variable_calls, 0);
}

GAME_TEST(a_warm_frame_allocates_nothing_and_copies_no_skin)
{
    scene_entity entities[] = {game_entity("om t"), game_with_shell(game_entity("c")),
                               game_in_mode(game_entity("o"), MRW_RENDER_TEXTURE, 100)};
    game_frame(entities, COUNT_OF(entities));
    size_t allocations = game.memory.allocations;
    game_frame(entities, COUNT_OF(entities));
    assert_int_equal(game.memory.allocations, allocations);
    assert_int_equal(game.totals->calls[MRW_COMMAND_DESCRIBE_TEXTURE], 0);
    assert_int_equal(game.totals->calls[MRW_COMMAND_READ_TEXTURE], 0);
}

GAME_TEST(skins_are_copied_anew_when_the_engines_filtering_changes)
{
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SAMPLER_ARRAYS, false);
    scene_entity entity = game_entity("oc");
    PLAY(entity);
    model_engine_set(engine.host == MRW_SHADING_XASH3D ? "gl_anisotropy" : "gl_ansio", "4");
    PLAY(entity);
    assert_int_equal(game.totals->calls[MRW_COMMAND_DESCRIBE_TEXTURE], 2);
    PLAY(entity);
    assert_int_equal(game.totals->calls[MRW_COMMAND_DESCRIBE_TEXTURE], 0);
}

GAME_TEST(only_live_entity_lights_count)
{
    engine.lights[0] = (engine_point_light){.radius = 10, .end_time = 0.5f};
    engine.lights[1] = (engine_point_light){.radius = 0, .end_time = 5};
    engine.lights[ENGINE_LIGHT_SLOTS - 1] = (engine_point_light){{1, 2, 3}, 24, {9, 8, 7}, 1, {0}};
    uint32_t count = 0;
    const mrw_entity_light *live = mrw_interceptor_get_live_lights(game.interceptor, &count);
    assert_int_equal(count, 1);
    assert_true(live->origin.z == 3 && live->radius == 24 && live->color.b == 7);

    mrw_interceptor_set_entity_lights(game.interceptor, NULL, 64);
    mrw_interceptor_get_live_lights(game.interceptor, &count);
    assert_int_equal(count, 0);
}

static void bind_a_sprite_of_its_own(engine_call call)
{
    if (call != CALL_BODY_PART || !engine.forced_flags)
        return;
    engine.cached_texture = 7000 + (GLuint)engine.entity->base.index;
    engine.gl.BindTexture(GL_TEXTURE_2D, engine.cached_texture);
}

GAME_TEST(each_shell_uses_the_texture_that_the_client_bound_for_it)
{
    game.on_call = bind_a_sprite_of_its_own;
    scene_entity entities[] = {game_with_shell(game_entity("o")),
                               game_with_shell(game_entity("o"))};
    game_frame(entities, COUNT_OF(entities));
    uint32_t expected = 7001;
    const mrw_mock_record *record;
    for (size_t i = 0; (record = mrw_mock_get_record(game.mock, i)); i++)
        expected += record->command == MRW_COMMAND_BIND_TEXTURE && record->object == expected;
    assert_int_equal(expected, 7003);
}

GAME_TEST(a_skins_name_is_asked_for_again_only_when_it_may_have_changed)
{
    scene_entity entity = game_entity("o");
    model_engine_set("r_lightmap", "0");
    PLAY(entity);
    PLAY(entity);
    assert_int_equal(engine.skin_calls, 0);

    mrw_mdl_header *header = engine.models[0].header;
    ((mrw_mdl_texture *)(void *)((char *)header + header->textures.offset))->pixels++;
    PLAY(entity);
    assert_int_equal(engine.skin_calls, 1);
    model_engine_set("r_lightmap", "1");
    PLAY(entity);
    assert_int_equal(engine.skin_calls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_client_calls_marrow_and_the_engines_table_is_left_alone),
        cmocka_unit_test(different_opaque_models_share_one_draw_call),
        cmocka_unit_test(the_body_value_picks_each_parts_submodel),
        cmocka_unit_test(a_weapon_is_drawn_as_itself_in_the_players_light),
        cmocka_unit_test(a_follower_draws_itself_and_not_its_parent),
        cmocka_unit_test(a_glow_shell_follows_its_model_and_the_next_model_has_none),
        cmocka_unit_test(bones_are_uploaded_once_unless_light_has_its_own),
        cmocka_unit_test(opacity_is_the_engines_after_render_effects_in_every_mode),
        cmocka_unit_test(an_amount_set_between_parts_applies_to_the_later_ones),
        cmocka_unit_test(gl_queries_grow_with_neither_models_nor_meshes),
        cmocka_unit_test(a_frame_without_models_touches_neither_gl_nor_the_engine),
        cmocka_unit_test(a_warm_frame_allocates_nothing_and_copies_no_skin),
        cmocka_unit_test(skins_are_copied_anew_when_the_engines_filtering_changes),
        cmocka_unit_test(only_live_entity_lights_count),
        cmocka_unit_test(each_shell_uses_the_texture_that_the_client_bound_for_it),
        cmocka_unit_test(a_skins_name_is_asked_for_again_only_when_it_may_have_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

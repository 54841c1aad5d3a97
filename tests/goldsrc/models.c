/* Following the engine's models: companions, nested loads, and headers that move or go. */
#include "game.h"

#include <stdio.h>
#include <string.h>

static mrw_mdl_header *header_of(scene_entity entity)
{
    return ((loaded_model *)entity.base.model)->header;
}

static scene_entity with_companion(const char *letters)
{
    return (scene_entity){.base.model = model_engine_load(game_write("man.mdl", letters, true))};
}

GAME_TEST(a_model_with_a_texture_companion_is_drawn_with_its_skins)
{
    scene_entity man = with_companion("om");
    PLAY(man, man);
    assert_journal("4 | ||");
    assert_int_equal(engine.skin_calls, 2);
    assert_int_equal(game.parts->models, 1);
    assert_int_equal(mrw_model_get_texture(game.renderer, game.parts->last_model, 1)->flags,
                     MRW_TEXTURE_MASKED);
}

TEST(a_missing_companion_is_named_once)
{
    game_open((game_options){.host = MRW_SHADING_GOLDSRC});
    scene_entity man = with_companion("o");
    engine.models[1].base.name[0] = 'x';
    PLAY(man, man);
    assert_journal("part part | ||");
    assert_string_equal(game.parts->last_refusal,
                        "man.mdl: its texture companion manT.mdl is missing");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_MODEL], 2);
    assert_int_equal(game.warnings, 1);
    game_close();
}

static void (*during_load)(void);

static void interrupt_load(engine_call call)
{
    if (call == CALL_LOAD)
        during_load();
}

static void play_nested_load(void (*nested)(void))
{
    game_open((game_options){.host = MRW_SHADING_GOLDSRC});
    scene_entity man = with_companion("o o");
    man.light = (mrw_light){10, 20, {0.5f, 1, 1}, {0, 1, 0}};
    game.on_call = interrupt_load;
    during_load = nested;
    PLAY(man);
}

static void light_something_else(void)
{
    engine.entity->light = (mrw_light){99, 99, {1, 1, 1}, {1, 0, 0}};
    engine.lights[0] = (engine_point_light){.radius = 50, .end_time = 2};
    mrw_fake_client_set_light();
}

TEST(a_load_nested_in_a_draw_leaves_its_lighting_intact)
{
    play_nested_load(light_something_else);
    assert_journal("2 | ||");
    for (size_t i = 0; i < 2; i++) {
        const mrw_part_report *part = &game.reports[i];
        assert_true(part->light.ambient == 10 && part->light.direction.y == 1);
        assert_int_equal(part->entity_light_count, 0);
    }
    game_close();
}

static void draw_something_else(void)
{
    scene_entity *outer = engine.entity, inner = game_entity("ooo");
    mrw_mdl_header *header = engine.header;
    mrw_fake_draw_entity(&inner);
    engine.entity = outer;
    engine.header = header;
}

static void move_the_model(void)
{
    mrw_fake_relocate(engine.entity->base.model);
}

static void change_the_map(void)
{
    mrw_interceptor_change_map(game.interceptor);
}

TEST(a_draw_whose_pointers_went_stale_during_a_load_goes_to_the_engine)
{
    static const struct {
        void (*nested)(void);
        const char *journal;
    } cases[] = {{draw_something_else, "3 part part | ||"},
                 {move_the_model, "part part | ||"},
                 {change_the_map, "part part | ||"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        play_nested_load(cases[i].nested);
        assert_journal(cases[i].journal);
        assert_int_equal(game.parts->refusals[MRW_REFUSAL_CALL_ORDER], 2);
        PLAY({.base.model = &engine.models[0].base});
        assert_journal("2 | ||");
        assert_int_equal(game.warnings, 0);
        game_close();
    }
}

static void move_the_first_model(engine_call call)
{
    if (call == CALL_BRUSH_OR_SPRITE)
        mrw_fake_relocate(&engine.models[0].base);
}

GAME_TEST(a_model_that_the_engine_moves_loses_no_queued_draw)
{
    scene_entity entity = game_entity("oo");
    game.on_call = move_the_first_model;
    PLAY(entity, BRUSH, entity);
    assert_journal("brush 4 | ||");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(another_model_at_a_known_address_is_not_taken_for_the_old_one)
{
    scene_entity first = game_entity("o/oo"), second = game_entity("oo/o");
    PLAY(first);
    assert_int_equal(header_of(first)->length, header_of(second)->length);
    memcpy(header_of(first), header_of(second), (size_t)header_of(second)->pixel_data);
    mrw_mdl_header *spare = header_of(second);
    engine.models[1].header = engine.models[0].header;
    engine.models[0].header = spare;
    PLAY(second);
    assert_journal("2 | ||");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(a_slot_that_gets_another_name_is_another_model)
{
    scene_entity entity = game_entity("o");
    PLAY(entity);
    snprintf(entity.base.model->name, sizeof entity.base.model->name, "other.mdl");
    PLAY(entity);
    assert_string_equal(mrw_model_get_info(game.renderer, game.parts->last_model)->path,
                        "other.mdl");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(a_name_that_fills_its_field_is_read_no_further)
{
    scene_entity entity = game_entity("o");
    memset(entity.base.model->name, 'n', sizeof entity.base.model->name);
    entity.base.model->unread_loading = -1;
    PLAY(entity);
    assert_int_equal(strlen(mrw_model_get_info(game.renderer, game.parts->last_model)->path), 64);
}

GAME_TEST(many_models_are_each_loaded_once)
{
    scene_entity entities[150];
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        entities[i] = game_entity(i % 2 ? "o" : "oo");
    game_frame(entities, COUNT_OF(entities));
    size_t allocations = game.memory.allocations;
    game_frame(entities, COUNT_OF(entities));
    assert_journal("225 | ||");
    assert_int_equal(game.parts->models, COUNT_OF(entities));
    assert_int_equal(game.memory.allocations, allocations);
}

GAME_TEST(a_model_that_the_plugin_unloads_comes_back)
{
    scene_entity entity = game_entity("o");
    PLAY(entity);
    mrw_model_unload(game.renderer, game.parts->last_model);
    PLAY(entity);
    assert_journal("1 | ||");
    assert_int_equal(game.parts->models, 1);
}

GAME_TEST(a_model_that_marrow_cannot_read_is_tried_and_logged_once)
{
    scene_entity damaged = game_entity("o"), other = game_entity("o");
    header_of(damaged)->bones.count = 1000;
    header_of(other)->bones.count = -1;
    PLAY(other);
    assert_string_equal(game.parts->last_refusal,
                        "models/1.mdl: the count of bones is negative (-1)");
    PLAY(damaged);
    size_t allocations = game.memory.allocations;
    PLAY(other, damaged);
    assert_journal("part part | ||");
    assert_contains(game.parts->last_refusal, "models/0.mdl: it claims 1000 bones");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_MODEL], 4);
    assert_int_equal(game.warnings, 2);
    assert_int_equal(game.memory.allocations, allocations);
    assert_int_equal(game.parts->models, 0);
}

GAME_TEST(broken_geometry_is_logged_once_and_left_to_the_engine)
{
    scene_entity entity = game_entity("o");
    mrw_mdl_header *header = header_of(entity);
    mrw_mdl_body_part *part = (void *)((char *)header + header->body_parts.offset);
    ((mrw_mdl_submodel *)(void *)((char *)header + part->submodels))->vertices.count = 1;
    PLAY(entity, entity);
    assert_journal("part part | ||");
    assert_int_equal(game.warnings, 1);
}

GAME_TEST(a_texture_whose_flags_the_game_changes_is_the_engines_for_that_long)
{
    scene_entity entity = game_entity("o");
    mrw_mdl_texture *texture =
        (void *)((char *)header_of(entity) + header_of(entity)->textures.offset);
    PLAY(entity);
    texture->flags ^= MRW_TEXTURE_FULLBRIGHT;
    PLAY(entity);
    assert_journal("part | ||");
    texture->flags ^= MRW_TEXTURE_FULLBRIGHT;
    PLAY(entity);
    assert_journal("1 | ||");
}

GAME_TEST(a_header_from_elsewhere_is_left_to_the_engine)
{
    engine.client_studio.model_data = engine.studio.model_data;
    PLAY(game_entity("o"));
    assert_journal("part | ||");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_MODEL], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_with_a_texture_companion_is_drawn_with_its_skins),
        cmocka_unit_test(a_missing_companion_is_named_once),
        cmocka_unit_test(a_load_nested_in_a_draw_leaves_its_lighting_intact),
        cmocka_unit_test(a_draw_whose_pointers_went_stale_during_a_load_goes_to_the_engine),
        cmocka_unit_test(a_model_that_the_engine_moves_loses_no_queued_draw),
        cmocka_unit_test(another_model_at_a_known_address_is_not_taken_for_the_old_one),
        cmocka_unit_test(a_slot_that_gets_another_name_is_another_model),
        cmocka_unit_test(a_name_that_fills_its_field_is_read_no_further),
        cmocka_unit_test(many_models_are_each_loaded_once),
        cmocka_unit_test(a_model_that_the_plugin_unloads_comes_back),
        cmocka_unit_test(a_model_that_marrow_cannot_read_is_tried_and_logged_once),
        cmocka_unit_test(broken_geometry_is_logged_once_and_left_to_the_engine),
        cmocka_unit_test(a_texture_whose_flags_the_game_changes_is_the_engines_for_that_long),
        cmocka_unit_test(a_header_from_elsewhere_is_left_to_the_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

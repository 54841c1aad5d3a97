/* Each reason for handing a body part back, after which the engine draws it exactly once. */
#include "game.h"
#include "support/shapes.h"

#include <string.h>

static uint64_t refusals_before[MRW_MAX_REASONS];

static void play_one(scene_entity entity)
{
    memcpy(refusals_before, game.parts->refusals, sizeof refusals_before);
    PLAY(entity);
}

#define assert_refused(entity, reason, words)                                                      \
    (play_one(entity), assert_contains(game.journal, "part"),                                      \
     assert_int_equal(game.parts->refusals[reason] - refusals_before[reason], 1),                  \
     assert_contains(game.parts->last_refusal, words))

#define assert_accepted(entity) (play_one(entity), assert_null(strstr(game.journal, "part")))

TEST(every_refusal_has_a_name)
{
    for (mrw_refusal refusal = 0; refusal <= MRW_REFUSAL_EARLIER_PART; refusal++)
        assert_non_null(mrw_refusal_name(refusal));
    assert_string_equal(mrw_refusal_name(MRW_REFUSAL_SHADOW), "shadow");
    assert_null(mrw_refusal_name(MRW_REFUSAL_EARLIER_PART + 1));
}

GAME_TEST(switched_off_the_engine_draws_everything_and_gl_is_left_alone)
{
    mrw_interceptor_set_switch(game.interceptor, MRW_SWITCH_SHADER, false);
    PLAY(game_entity("o o"));
    assert_journal("part part | ||");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_SWITCHED_OFF], 2);
    assert_int_equal(game.totals->commands + engine.queries + game.parts->models, 0);
}

GAME_TEST(an_engine_that_does_not_use_opengl_draws_everything)
{
    engine.hardware = 2;
    assert_refused(game_entity("o"), MRW_REFUSAL_NO_GL, "OpenGL");
    assert_int_equal(engine.queries, 0);
}

GAME_TEST(a_core_profile_is_refused_and_logged_once)
{
    scene_entity entity = game_entity("o");
    engine.gl.Fogi(GL_CONTEXT_PROFILE_MASK, GL_CONTEXT_CORE_PROFILE_BIT);
    assert_fails(mrw_interceptor_prepare(game.interceptor, &test_error), MRW_ERROR_UNSUPPORTED,
                 "core profile");
    assert_refused(entity, MRW_REFUSAL_NO_GL, "core profile");
    assert_refused(entity, MRW_REFUSAL_NO_GL, "core profile");
    assert_int_equal(game.warnings, 1);
    assert_int_equal(engine.queries, 0);
    assert_null(mrw_interceptor_get_backend(game.interceptor));
}

static void (*meddle)(void);

static void meddle_with_part(engine_call call)
{
    if (call == CALL_BODY_PART)
        meddle();
}

static void force_flat_shading(void)
{
    engine.client_studio.set_forced_flags(MRW_TEXTURE_FLAT_SHADE);
}

static void force_chrome(void)
{
    engine.client_studio.set_forced_flags(MRW_TEXTURE_CHROME);
}

static void set_another_mode(void)
{
    engine.client_studio.set_render_mode(MRW_RENDER_TEXTURE);
}

static void blend_through_the_triangle_api(void)
{
    engine.client_triangles.set_render_mode(MRW_RENDER_ADDITIVE);
}

static void set_the_header_again(void)
{
    engine.client_studio.set_header(engine.header);
}

static void choose_a_missing_part(void)
{
    void *part = NULL, *submodel = NULL;
    engine.client_studio.set_up_model(9, &part, &submodel);
}

GAME_TEST(a_client_that_meddles_with_a_part_has_the_engine_draw_it)
{
    static const struct {
        void (*meddle)(void);
        mrw_refusal reason;
        const char *words;
    } cases[] = {
        {force_flat_shading, MRW_REFUSAL_FORCED_FLAGS, "forced flags"},
        {force_chrome, MRW_REFUSAL_FORCED_FLAGS, "forced flags"},
        {set_another_mode, MRW_REFUSAL_RENDER_MODE, "another render mode"},
        {blend_through_the_triangle_api, MRW_REFUSAL_GL_STATE, "blending"},
        {set_the_header_again, MRW_REFUSAL_CALL_ORDER, "not set up"},
        {choose_a_missing_part, MRW_REFUSAL_MODEL, "no such body part"},
    };
    scene_entity entity = game_entity("o");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        game.on_call = meddle_with_part;
        meddle = cases[i].meddle;
        assert_refused(entity, cases[i].reason, cases[i].words);
        assert_journal("part | ||");
        game.on_call = NULL;
        engine.triangles.set_render_mode(MRW_RENDER_NORMAL);
        assert_accepted(entity);
    }
}

GAME_TEST(values_that_marrow_cannot_hold_go_to_the_engine)
{
    assert_refused(game_in_mode(game_entity("o"), (mrw_render_mode)6, 100), MRW_REFUSAL_RENDER_MODE,
                   "unknown");
    scene_entity thick = game_with_shell(game_entity("o"));
    thick.base.current.render_amount = 300;
    assert_refused(thick, MRW_REFUSAL_FORCED_FLAGS, "thicker");
    assert_journal("1 part | ||");
}

GAME_TEST(unusual_gl_state_is_left_to_the_engine_while_it_lasts)
{
    const mrw_gl_api *gl = &engine.gl;
    scene_entity entity = game_entity("o");
    gl->Enable(GL_CLIP_PLANE5);
    assert_refused(entity, MRW_REFUSAL_GL_STATE, "clip plane");
    gl->Disable(GL_CLIP_PLANE5);
    gl->DepthRange(0, 0);
    assert_refused(entity, MRW_REFUSAL_GL_STATE, "depth range");
    gl->DepthRange(0, 1);
    gl->Enable(GL_BLEND);
    assert_refused(entity, MRW_REFUSAL_GL_STATE, "blending");
    assert_accepted(game_in_mode(entity, MRW_RENDER_TEXTURE, 100));
    gl->DepthMask(GL_FALSE);
    assert_refused(game_in_mode(entity, MRW_RENDER_COLOR, 100), MRW_REFUSAL_GL_STATE,
                   "depth writing");
    assert_accepted(entity);
}

GAME_TEST(meshes_that_inherit_state_in_xash3d_are_left_to_it)
{
    static const struct {
        const char *letters;
        mrw_render_mode mode;
        bool leaks;
    } cases[] = {
        {"aomo", MRW_RENDER_NORMAL, false}, {"ao", MRW_RENDER_TEXTURE, true},
        {"am", MRW_RENDER_COLOR, true},     {"moaa o", MRW_RENDER_TEXTURE, false},
        {"mo", MRW_RENDER_ADDITIVE, true},  {"omm o", MRW_RENDER_ADDITIVE, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene_entity entity = game_in_mode(game_entity(cases[i].letters), cases[i].mode, 200);
        if (cases[i].leaks && engine.host == MRW_SHADING_XASH3D)
            assert_refused(entity, MRW_REFUSAL_MESH_ORDER, "reach the next");
        else
            assert_accepted(entity);
    }
    PLAY(game_with_shell(game_entity("ao")));
    assert_journal(engine.host == MRW_SHADING_XASH3D ? "2 part | ||" : "4 | ||");
}

TEST(meshes_that_xash3d_would_sort_are_left_to_it)
{
    game_open((game_options){.host = MRW_SHADING_XASH3D});
    model_engine_set("r_studio_sort_textures", "1");
    assert_refused(game_entity("ao"), MRW_REFUSAL_MESH_ORDER, "r_studio_sort_textures");
    assert_accepted(game_entity("oc a"));
    game_close();
}

static void force_flat_shading_on_the_second(void)
{
    if (game.report_count == 2)
        force_flat_shading();
    else if (game.report_count == 3)
        engine.client_studio.set_forced_flags(0);
}

GAME_TEST(after_a_refusal_midway_earlier_parts_are_drained_and_later_ones_stay_with_the_engine)
{
    scene_entity plain = game_entity("o");
    game.on_call = meddle_with_part;
    meddle = force_flat_shading_on_the_second;
    PLAY(plain, game_with_shell(game_entity("oo o o")), plain);
    assert_journal("3 part part part part part 1 | ||");
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_FORCED_FLAGS], 1);
    assert_int_equal(game.parts->refusals[MRW_REFUSAL_EARLIER_PART], 4);
    assert_int_equal(game.parts->parts_refused, 5);
    assert_contains(game.parts->last_refusal, "forced flags");
    assert_true(!game.reports[1].refusal && game.reports[2].refusal);
}

GAME_TEST(when_the_gpu_runs_out_of_memory_the_engine_draws)
{
    scene_entity entity = game_entity("o");
    mrw_mock_fail_creation(game.mock, 0);
    assert_refused(entity, MRW_REFUSAL_FAILURE, "models/0.mdl");
    assert_accepted(entity);
}

TEST(whichever_allocation_fails_each_part_is_drawn_once_and_nothing_leaks)
{
    for (size_t failing = 1;; failing++) {
        game_open((game_options){0});
        scene_entity entity = {.base.model = model_engine_load(game_write("a.mdl", "o o", true))};
        game.memory.failing_allocation = game.memory.allocations + failing;
        PLAY(entity);
        bool failed = game.memory.allocations >= game.memory.failing_allocation;
        assert_contains("2 | ||, 1 part | ||, part part | ||", game.journal);
        assert_int_equal(game.totals->triangles / 2 + game.parts->parts_refused, 2);
        game.memory.failing_allocation = 0;
        assert_accepted(entity);
        game_close();
        if (!failed) {
            assert_true(failing > 5);
            return;
        }
    }
}

GAME_TEST(a_skin_that_xash3d_makes_a_1d_texture_is_left_to_it)
{
    sample_files files = game_write("row.mdl", "o", false);
    const mrw_mdl_header *header = files.files[0].data;
    ((mrw_mdl_texture *)test_record(&files, header->textures.offset))->height = 1;
    scene_entity entity = game_numbered((scene_entity){.base.model = model_engine_load(files)}, 1);
    if (engine.host == MRW_SHADING_XASH3D)
        assert_refused(entity, MRW_REFUSAL_MODEL, "1D texture");
    else
        assert_accepted(entity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_refusal_has_a_name),
        cmocka_unit_test(switched_off_the_engine_draws_everything_and_gl_is_left_alone),
        cmocka_unit_test(an_engine_that_does_not_use_opengl_draws_everything),
        cmocka_unit_test(a_core_profile_is_refused_and_logged_once),
        cmocka_unit_test(a_client_that_meddles_with_a_part_has_the_engine_draw_it),
        cmocka_unit_test(values_that_marrow_cannot_hold_go_to_the_engine),
        cmocka_unit_test(unusual_gl_state_is_left_to_the_engine_while_it_lasts),
        cmocka_unit_test(meshes_that_inherit_state_in_xash3d_are_left_to_it),
        cmocka_unit_test(meshes_that_xash3d_would_sort_are_left_to_it),
        cmocka_unit_test(
            after_a_refusal_midway_earlier_parts_are_drained_and_later_ones_stay_with_the_engine),
        cmocka_unit_test(when_the_gpu_runs_out_of_memory_the_engine_draws),
        cmocka_unit_test(whichever_allocation_fails_each_part_is_drawn_once_and_nothing_leaks),
        cmocka_unit_test(a_skin_that_xash3d_makes_a_1d_texture_is_left_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A plugin with deeper hooks, in the model engine. That has no V_RenderView, so here is one that
 * insists on what GoldSrc's does. */
#include "abi/view.h"
#include "goldsrc/game.h"
#include "pixel/canvas.h"

#include <marrow/goldsrc_views.h>

#include <string.h>

/* The state that the plugin points Marrow to. */
typedef struct client_state {
    int32_t state, signon;
    void *world, *world_entity_model, *current_entity;
    float no_visibility, blend;
} client_state;

typedef struct plugin_state {
    mrw_engine_views *views;
    const mrw_extra_api *api;
    mrw_model_id model;
    void (*draw)(void);

    int step, fatal_step; /* callbacks so far, and the one in which `cut_short` runs */
    void (*cut_short)(void);
    int engine_views, portal_views;
    client_state seen; /* by the engine's last view */
    float blend_seen;  /* by its last brush or sprite */
} plugin_state;

static client_state client;
static plugin_state plugin;
static engine_model map, brush_model, sprite_model = {.type = ENGINE_MODEL_IS_SPRITE};

static int32_t active_state(void)
{
    return engine.host == MRW_SHADING_GOLDSRC ? 5 : 4;
}

static void load_view(const engine_view *view)
{
    const int32_t *box = view->viewport;
    /* The field of view is the engine's own. */
    mrw_camera camera = mrw_camera_perspective(
        &(mrw_camera_desc){.origin = view->origin, .angles = view->angles, .fov_y = 90});
    if (engine.offscreen)
        engine.gl.Viewport(box[0], CANVAS_SIDE - box[1] - box[3], box[2], box[3]);
    engine.gl.MatrixMode(GL_PROJECTION);
    engine.gl.LoadMatrixf(camera.projection);
    engine.gl.MatrixMode(GL_MODELVIEW);
    engine.gl.LoadMatrixf(camera.view);
}

static void render_view(void)
{
    plugin.portal_views += !mrw_engine_views_suppress_portals(plugin.views);
    plugin.engine_views++;
    plugin.seen = client;
    REQUIRE(client.state == active_state() && client.signon == 2 && client.world);
    const engine_world *world = client.world;
    REQUIRE(client.world == &map || ((const engine_leaf *)world->nodes.items)->contents < 0);

    engine_view view;
    memset(&view, 7, sizeof view);
    assert_true(mrw_engine_views_take_refdef(plugin.views, &view));
    assert_true(view.only_client_draws && !view.has_next_view);
    for (size_t i = offsetof(engine_view, unread_before_time); i < offsetof(engine_view, viewport);
         i++)
        assert_int_equal(((const uint8_t *)&view)[i], 7);
    load_view(&view);

    mrw_engine_views_render(plugin.views, 0, false); /* as the plugin's hook might */
    assert_true(mrw_engine_views_take_pass(plugin.views, MRW_PASS_OPAQUE));
    assert_true(mrw_engine_views_take_pass(plugin.views, MRW_PASS_TRANSPARENT));
    if (engine.offscreen)
        engine.gl.Viewport(0, 0, CANVAS_SIDE, CANVAS_SIDE);
}

static int entity_blend(void *entity)
{
    return ((engine_entity *)entity)->current.render_amount;
}

static void draw_square(scene_entity *entity, entity_kind kind)
{
    assert_ptr_equal(client.current_entity, entity);
    plugin.blend_seen = client.blend;
    entity->kind = kind;
    mrw_fake_draw_entity(entity);
}

static void draw_brush(void *entity)
{
    draw_square(entity, ENTITY_BRUSH);
}

static void draw_sprite(void *entity)
{
    draw_square(entity, ENTITY_SPRITE);
}

static const mrw_engine_hooks hooks = {&client.state,
                                       &client.signon,
                                       &client.world,
                                       &client.world_entity_model,
                                       &client.no_visibility,
                                       &client.current_entity,
                                       &client.blend,
                                       render_view,
                                       entity_blend,
                                       draw_brush,
                                       draw_sprite};

static void step(void *user)
{
    (void)user;
    if (++plugin.step == plugin.fatal_step)
        plugin.cut_short();
}

/* The upper right quarter of the canvas, where one unit at X = 0 is one pixel. */
static void camera(void *user, mrw_extra_view_setup *setup)
{
    setup->viewport = (mrw_rectangle){64, 64, 64, 64};
    setup->origin = (mrw_vec3){-32, 0, 0};
    setup->fov_y = 10;
    setup->overlay = true;
    step(user);
}

/* A square of 28 units round the origin. */
static void draw_model(void)
{
    mrw_pose_desc pose = {.model = plugin.model, .origin = {0, 0, -34}};
    mrw_extra_api_draw(plugin.api, &pose, NULL, NULL, NULL);
}

static void opaque(void *user)
{
    plugin.draw();
    step(user);
}

static void after(void *user, bool complete)
{
    (void)complete;
    step(user);
}

static void open_plugin(const mrw_engine_hooks *given)
{
    client = (client_state){.current_entity = &client, .no_visibility = 0.25f, .blend = 0.75f};
    plugin =
        (plugin_state){.views = mrw_engine_views_create(game.interceptor, given, &test_error),
                       .model = test_load_files(game.renderer, game_write("a.mdl", "o", false)),
                       .draw = draw_model};
    assert_ok(plugin.views);
    plugin.api = mrw_engine_views_find_interface(plugin.views, MRW_EXTRA_API_NAME);
    mrw_extra_view_desc desc = {step, camera, opaque, step, after, NULL};
    assert_ok(mrw_extra_api_add(plugin.api, &desc, &test_error).serial);
}

static void run_views(void)
{
    client_state before = client;
    plugin.step = plugin.engine_views = 0;
    mrw_engine_views_render(plugin.views, 0, false);
    assert_memory_equal(&client, &before, sizeof client);
    assert_int_equal(plugin.portal_views, 0);
    assert_false(mrw_engine_views_suppress_portals(plugin.views));
    assert_false(mrw_engine_views_take_refdef(plugin.views, NULL));
    assert_false(mrw_engine_views_take_pass(plugin.views, MRW_PASS_OPAQUE));
}

GAME_TEST(an_empty_world_stands_in_unless_a_map_is_being_played)
{
    const client_state moments[] = {
        {active_state(), 2, &map, &map, NULL, 0, 1}, /* playing; the rest are not */
        {1, 0, NULL, NULL, NULL, 0, 1},              /* the main menu */
        {1, 0, &map, &map, NULL, 0.5f, 1},           /* the same, after a game */
        {active_state(), 1, &map, &map, NULL, 0, 1},
        {active_state(), 2, &map, NULL, NULL, 0, 1},
        {active_state(), 2, NULL, &map, NULL, 0, 1},
    };
    open_plugin(&hooks);
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        client = moments[i];
        run_views();
        assert_int_equal(plugin.step, 5);
        assert_int_equal(plugin.engine_views, 1);
        assert_int_equal(game.totals->triangles, 2 * (i + 1));
        assert_int_equal(plugin.seen.world == &map, i == 0);
        assert_ptr_equal(plugin.seen.world_entity_model, plugin.seen.world);
        assert_float_equal(plugin.seen.no_visibility, i != 0, 0);
    }
    plugin.step = 0;
    mrw_engine_views_render(plugin.views, 0, true);
    assert_int_equal(plugin.step, 0);
    assert_int_equal(game.warnings, 0);
    mrw_engine_views_destroy(plugin.views);
}

static bool draw_entity(scene_entity entity, engine_model *model)
{
    entity.base.model = model;
    return plugin.api->draw_entity(plugin.api->views, &entity, &test_error);
}

static void draw_everything(void)
{
    draw_model();
    draw_model();
    assert_ok(draw_entity(game_in_mode(BRUSH, MRW_RENDER_NORMAL, 0), &brush_model));
    assert_float_equal(plugin.blend_seen, 1, 0);
    assert_ok(draw_entity(game_in_mode(BRUSH, MRW_RENDER_TEXTURE, 0), &brush_model));
    draw_model();
    assert_ok(draw_entity(game_in_mode(BRUSH, MRW_RENDER_ADDITIVE, 51), &sprite_model));
    assert_float_equal(plugin.blend_seen, 0.2f, 1e-6f);
    assert_fails(draw_entity(BRUSH, NULL), MRW_ERROR_MISUSE, "a brush or a sprite");
    assert_fails(draw_entity(BRUSH, &(engine_model){.type = 3}), MRW_ERROR_MISUSE, "a brush");

    /* The game's client may draw a model of the engine's, through the interceptor. */
    draw_model();
    plugin.api->barrier(plugin.api->views);
    scene_entity entity = game_entity("oo");
    mrw_fake_draw_entity(&entity);
    draw_model();
}

GAME_TEST(the_engines_entities_keep_their_place_among_the_models)
{
    open_plugin(&hooks);
    plugin.draw = draw_everything;
    run_views();
    assert_journal("2 brush 1 sprite");
    assert_int_equal(game.totals->triangles, 2 * 7);
    assert_int_equal(game.parts->parts_drawn, 1);
    mrw_engine_views_destroy(plugin.views);
}

static void draw_without_hooks(void)
{
    draw_model();
    assert_fails(draw_entity(BRUSH, &brush_model), MRW_ERROR_UNSUPPORTED, "brushes and sprites");
}

GAME_TEST(without_hooks_there_are_models_only_and_some_hooks_will_not_do)
{
    mrw_engine_hooks some = hooks;
    some.blend = NULL;
    assert_fails(mrw_engine_views_create(game.interceptor, &some, &test_error), MRW_ERROR_MISUSE,
                 "every field");
    open_plugin(NULL);
    plugin.draw = draw_without_hooks;
    run_views();
    assert_int_equal(plugin.engine_views, 0);
    assert_int_equal(game.totals->triangles, 2);
    mrw_engine_views_destroy(plugin.views);
}

static void cancel(void)
{
    plugin.api->cancel(plugin.api->views);
}

static void lose_context_unannounced(void)
{
    mrw_mock_lose_context(game.mock);
    game.context = NULL;
    engine.queries = 0;
}

static void lose_context(void)
{
    lose_context_unannounced();
    mrw_interceptor_context_lost(game.interceptor);
}

GAME_TEST(the_engines_state_comes_back_wherever_a_view_is_cut_short)
{
    void (*const actions[])(void) = {cancel, lose_context, lose_context_unannounced};
    static char contexts[15];
    open_plugin(&hooks);
    for (int i = 0; i < 15; i++) {
        plugin.fatal_step = 1 + i / 3;
        plugin.cut_short = actions[i % 3];
        run_views();
        mrw_engine_views_present(plugin.views);
        assert_int_equal(plugin.step, plugin.fatal_step < 5 ? plugin.fatal_step + 1 : 5);
        assert_int_equal(plugin.engine_views, plugin.fatal_step > 2);
        if (!game.context) {
            assert_int_equal(engine.queries, 0);
            game.context = &contexts[i];
            mrw_mock_set_current(game.mock, true);
        }

        plugin.fatal_step = 0;
        mrw_mock_clear(game.mock);
        run_views();
        assert_int_equal(game.totals->triangles, 2);
        PLAY(game_entity("o"), BRUSH);
        assert_journal("brush 1 | ||");
    }
    mrw_engine_views_destroy(plugin.views);
}

static void draw_model_between_brushes(void)
{
    scene_entity near = {.origin = {-1, 20, 0}, .base.current.render_color = {255, 0, 0}};
    scene_entity far = {.origin = {1, -20, 0}, .base.current.render_color = {0, 0, 255}};
    draw_model();
    assert_ok(draw_entity(near, &brush_model) && draw_entity(far, &brush_model));
}

/* The red brush, the blue one, or the model, which alone has any green. */
static int seen_at(int x, int y)
{
    const uint8_t *rgb = canvas_pixel(x, y);
    return rgb[1] ? 'm' : rgb[0] ? 'r' : rgb[2] ? 'b' : ' ';
}

TEST(models_and_brushes_share_the_engines_camera_and_depth)
{
    game_open((game_options){.offscreen = canvas.offscreen});
    open_plugin(&hooks);
    plugin.draw = draw_model_between_brushes;
    run_views();
    canvas_clear();
    mrw_engine_views_present(plugin.views);
    canvas_read();
    assert_int_equal(seen_at(24, 32), 'r');
    assert_int_equal(seen_at(40, 32), 'm');
    assert_true(seen_at(45, 45) == 'm' && seen_at(46, 45) == 'b' && seen_at(45, 46) == 'b');
    assert_empty(-1, 32);
    mrw_engine_views_destroy(plugin.views);
    game_close();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_world_stands_in_unless_a_map_is_being_played),
        cmocka_unit_test(the_engines_entities_keep_their_place_among_the_models),
        cmocka_unit_test(without_hooks_there_are_models_only_and_some_hooks_will_not_do),
        cmocka_unit_test(the_engines_state_comes_back_wherever_a_view_is_cut_short),
        cmocka_unit_test(models_and_brushes_share_the_engines_camera_and_depth),
    };
    return CANVAS_RUN(tests, argc, argv);
}

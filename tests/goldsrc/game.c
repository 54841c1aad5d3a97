#include "game.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

game_state game;

static void write_entry(const char *entry)
{
    size_t length = strlen(game.journal);
    snprintf(game.journal + length, sizeof game.journal - length, "%s%s", length ? " " : "", entry);
}

static void note(const char *entry)
{
    /* Each of game_write's meshes has two triangles. */
    uint64_t meshes = game.totals->triangles / 2;
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, meshes - game.journaled_meshes);
    if (meshes != game.journaled_meshes)
        write_entry(number);
    game.journaled_meshes = meshes;
    if (entry)
        write_entry(entry);
}

static void plug_into(engine_call call)
{
    mrw_interceptor *interceptor = game.interceptor;
    if (call == CALL_VIEW)
        mrw_interceptor_begin_pass(interceptor, MRW_PASS_OPAQUE);
    if (call == CALL_NORMAL_TRIANGLES)
        mrw_interceptor_begin_pass(interceptor, MRW_PASS_TRANSPARENT);
    if (call == CALL_TRANSPARENT_TRIANGLES || call == CALL_REDRAW)
        mrw_interceptor_begin_pass(interceptor, MRW_PASS_IMMEDIATE);
    if (call == CALL_BRUSH_OR_SPRITE && game.options.reports_barriers)
        mrw_interceptor_barrier(interceptor);
    if (call == CALL_STUDIO_EVENT)
        mrw_interceptor_pause(interceptor);
}

static void receive(engine_call call)
{
    static const char *const entries[CALL_BODY_PART + 1] = {[CALL_NORMAL_TRIANGLES] = "|",
                                                            [CALL_TRANSPARENT_TRIANGLES] = "||",
                                                            [CALL_STUDIO_EVENT] = "event"};
    if (game.interceptor)
        plug_into(call);
    if (entries[call])
        note(entries[call]);
    if (game.on_call)
        game.on_call(call);
    if (call == CALL_STUDIO_EVENT) {
        note("over");
        if (game.interceptor)
            mrw_interceptor_resume(game.interceptor);
    }
}

static void add_entity(const engine_entity *entity)
{
    if (game.interceptor && (engine.has_soft_sprites || engine.host == MRW_SHADING_XASH3D))
        mrw_interceptor_add_entity(game.interceptor, entity);
}

static void keep_report(void *user, const mrw_part_report *part)
{
    (void)user;
    if (game.report_count < COUNT_OF(game.reports))
        game.reports[game.report_count++] = *part;
}

static void *current_context(void *user)
{
    (void)user;
    return game.context;
}

static void keep_warning(void *user, mrw_log_level level, const char *message)
{
    (void)user;
    game.warnings += level != MRW_LOG_INFO;
    snprintf(game.last_warning, sizeof game.last_warning, "%s", message);
}

void game_open(game_options options)
{
    /* A test that failed has left its own behind. */
    mrw_interceptor_destroy(game.interceptor);
    game = (game_state){.options = options, .context = &game};
    model_engine_open(options.host, options.offscreen);
    engine.call = receive;
    engine.will_draw = note;
    engine.add_entity = add_entity;

    game.mock = mrw_mock_create(NULL);
    REQUIRE(game.mock);
    game.totals = mrw_mock_get_totals(game.mock);
    mrw_interceptor_desc desc = {.host = options.host,
                                 .get_proc_address = model_engine_find_gl,
                                 .get_current_context = current_context,
                                 .backend =
                                     options.offscreen ? NULL : mrw_mock_get_backend(game.mock),
                                 .reports_barriers = options.reports_barriers,
                                 .allocator = test_allocator(&game.memory),
                                 .log = {keep_warning, NULL},
                                 .sven_coop = options.sven_coop};
    game.interceptor = mrw_interceptor_create(&desc, &test_error);
    assert_ok(game.interceptor);
    game.renderer = mrw_interceptor_get_renderer(game.interceptor);
    game.parts = mrw_interceptor_get_stats(game.interceptor);
    game.stats = mrw_get_stats(game.renderer);
    engine_sven_coop_studio_api longer = {engine.studio, game_unplug};
    game.patched_studio = mrw_interceptor_patch_studio_api(
        game.interceptor, options.sven_coop ? &longer.common : &engine.studio);
    engine.client_studio = game.patched_studio->common;
    engine.client_triangles = *(engine_triangle_api *)mrw_interceptor_patch_triangle_api(
        game.interceptor, &engine.triangles);
    mrw_interceptor_set_entity_lights(game.interceptor, engine.lights, ENGINE_LIGHT_SLOTS);
    if (options.gives_render_api && options.host == MRW_SHADING_XASH3D)
        mrw_interceptor_set_render_api(game.interceptor, &engine.render);
    mrw_interceptor_observe(game.interceptor, keep_report, NULL);
}

void game_unplug(void)
{
    mrw_interceptor_destroy(game.interceptor);
    game.interceptor = NULL;
}

void game_close(void)
{
    game_unplug();
    model_engine_close();
    mrw_mock_check_leaks(game.mock);
    if (mrw_mock_get_violation(game.mock))
        test_stop(mrw_mock_get_violation(game.mock), __FILE__, __LINE__);
    mrw_mock_destroy(game.mock);
    assert_int_equal(game.memory.live_blocks, 0);
}

void game_frame(scene_entity *entities, size_t count)
{
    mrw_mock_clear(game.mock);
    if (game.interceptor)
        mrw_reset_stats(game.renderer);
    game.journal[0] = '\0';
    game.journaled_meshes = game.report_count = 0;
    engine.queries = engine.skin_calls = engine.variable_calls = 0;
    model_engine_frame(entities, count);
    note(NULL);
}

#include "client/state.h"

#include <stdlib.h>
#include <string.h>

mrw_gl_function plugin_find_gl_function(void *user, const char *name)
{
    const client_plugin *plugin = user;
    return plugin->gl.get_proc_address ? plugin->gl.get_proc_address(name)
                                       : platform_find_gl_function(NULL, name);
}

void plugin_note_context(client_plugin *plugin)
{
    void *context = platform_current_gl_context(&plugin->gl.get_context);
    plugin->gl.context_is_new |= context != plugin->gl.context;
    plugin->gl.context = context;
}

static void *current_gl_context(void *user)
{
    const client_plugin *plugin = user;
    return plugin->gl.context;
}

/* Xash3D's software renderer has a GL context too, but only to show the finished frame. */
static bool check_renderer(const engine_client_api *engine)
{
    const engine_variable *renderer = engine->find_variable("r_refdll_loaded");
    if (!renderer || strcmp(renderer->string, "gl") == 0)
        return true;
    engine->print("Marrow: needs OpenGL 3.3, but the renderer is \"%.32s\"; the engine draws the "
                  "models\n",
                  renderer->string);
    return false;
}

static bool is_sven_coop(const engine_client_api *engine)
{
    platform_function found =
        platform_find_function_beside((platform_function)engine->find_variable, "CreateInterface");
    void *(*create)(const char *, int *) = (void *(*)(const char *, int *))found;
    int failed = 0;
    return create && (create("SCEngineClient002", &failed) || create("SCEngineClient001", &failed));
}

client_plugin *plugin_create(const engine_client_api *engine)
{
    if (!check_renderer(engine))
        return NULL;
    client_plugin *plugin = calloc(1, sizeof *plugin);
    if (!plugin) {
        engine->print("Marrow: out of memory; the engine draws the models\n");
        return NULL;
    }
    plugin->engine = *engine;
    plugin->host = plugin_host_is_xash3d(engine) ? MRW_SHADING_XASH3D : MRW_SHADING_GOLDSRC;
    plugin->in_sven_coop = plugin->host == MRW_SHADING_GOLDSRC && is_sven_coop(engine);
    plugin->wants_warm_up = true;

    mrw_error error;
    mrw_interceptor_desc desc = {.host = plugin->host,
                                 .get_proc_address = plugin_find_gl_function,
                                 .get_current_context = current_gl_context,
                                 .user = plugin,
                                 .files = game_files(plugin),
                                 .log = console_log(plugin),
                                 .sven_coop = plugin->in_sven_coop};
    plugin->interceptor = mrw_interceptor_create(&desc, &error);
    if (plugin->interceptor)
        plugin->extra_views = mrw_engine_views_create(plugin->interceptor, NULL, &error);
    if (!plugin->extra_views) {
        console_say(plugin, "%s; the engine draws the models", error.message);
        mrw_interceptor_destroy(plugin->interceptor);
        free(plugin);
        return NULL;
    }
    plugin->renderer = mrw_interceptor_get_renderer(plugin->interceptor);
    connection_confirm(plugin);
    return plugin;
}

void plugin_destroy(client_plugin *plugin)
{
    if (!plugin)
        return;
    commands_detach();
    plugin_note_context(plugin);
    panel_close(plugin);
    mrw_edit_destroy(plugin->edit);
    recorders_release(plugin);
    phase_capture_release(plugin);
    ab_capture_cancel(plugin, "the game is shutting down");
    mrw_engine_views_destroy(plugin->extra_views);
    mrw_interceptor_destroy(plugin->interceptor);
    mrw_game_destroy(plugin->index.game);
    free(plugin);
}

void *plugin_patch_triangle_api(client_plugin *plugin, void *table)
{
    return plugin ? mrw_interceptor_patch_triangle_api(plugin->interceptor, table) : table;
}

void *plugin_patch_studio_api(client_plugin *plugin, void *table)
{
    return plugin ? mrw_interceptor_patch_studio_api(plugin->interceptor, table) : table;
}

void *plugin_find_interface(client_plugin *plugin, const char *name)
{
    return plugin ? mrw_engine_views_find_interface(plugin->extra_views, name) : NULL;
}

void plugin_take_render_api(client_plugin *plugin, const engine_render_api *api)
{
    if (!plugin)
        return;
    plugin->gl.get_proc_address = api->get_proc_address;
    mrw_interceptor_set_render_api(plugin->interceptor, api);
    mrw_interceptor_set_entity_lights(plugin->interceptor, api->entity_light(0),
                                      ENGINE_XASH3D_ENTITY_LIGHTS);
    plugin->has_entity_lights = true;
}

void plugin_register_controls(client_plugin *plugin)
{
    if (!plugin)
        return;
    variables_register(plugin);
    commands_register(plugin);

    /* GoldSrc has no getter for its array. No light exists yet, so a new one takes the first slot,
     * and with no radius it lights nothing. */
    if (!plugin->has_entity_lights)
        mrw_interceptor_set_entity_lights(
            plugin->interceptor, plugin->engine.effects->allocate_entity_light(0),
            plugin->in_sven_coop ? ENGINE_SVEN_COOP_ENTITY_LIGHTS : ENGINE_GOLDSRC_ENTITY_LIGHTS);
    plugin->has_entity_lights = true;
}

void plugin_reset_video(client_plugin *plugin)
{
    if (!plugin)
        return;
    plugin_note_context(plugin);
    ab_capture_cancel(plugin, "the map or the video mode changed");
    plugin->wants_warm_up = true;

    /* A server sends its bindings once, so they must outlast a new video mode. That is when Xash3D
     * still has a map here; GoldSrc restarts instead. */
    if (plugin->host == MRW_SHADING_XASH3D && plugin_has_map(plugin))
        return;
    connection_change_map(plugin);
    connection_update(plugin);
    phase_capture_change_map(plugin);
}

static void observe_part(void *user, const mrw_part_report *part)
{
    client_plugin *plugin = user;
    phase_capture_note_model(plugin);
    recorders_add_part(plugin, part);
    entity_list_add_part(plugin, part);
    plugin_update_observer(plugin);
}

void plugin_update_observer(client_plugin *plugin)
{
    bool wanted =
        plugin->phases.in_world || plugin->recorders.dump || plugin->entities.draws_left > 0;
    mrw_interceptor_observe(plugin->interceptor, wanted ? observe_part : NULL, plugin);
}

static void warm_up(client_plugin *plugin)
{
    plugin->wants_warm_up |= plugin->gl.context_is_new;
    if (!plugin->wants_warm_up || !variables_is_on(plugin, VARIABLE_SHADER))
        return;
    plugin->wants_warm_up = false;
    if (!plugin->engine.find_launch_option("-noshaderwarmup", NULL))
        mrw_interceptor_prepare(plugin->interceptor, NULL);
}

void plugin_begin_frame(client_plugin *plugin)
{
    if (!plugin)
        return;
    plugin->frame++;
    plugin->frame_has_view = false;
    plugin_note_context(plugin);

    mrw_interceptor_begin_frame(plugin->interceptor);
    connection_update(plugin);
    panel_begin_frame(plugin);
    ab_capture_begin_frame(plugin);
    variables_apply(plugin);
    warm_up(plugin);
    plugin->gl.context_is_new = false;
    recorders_begin_frame(plugin);
    phase_capture_begin_frame(plugin);
    plugin_update_observer(plugin);
}

bool plugin_wants_entities(const client_plugin *plugin)
{
    return plugin && mrw_interceptor_get_backend(plugin->interceptor);
}

void plugin_add_entity(client_plugin *plugin, const void *entity)
{
    if (plugin_wants_entities(plugin))
        mrw_interceptor_add_entity(plugin->interceptor, entity);
}

static void begin_view(client_plugin *plugin)
{
    plugin_note_context(plugin);
    if (!plugin->frame_has_view && !plugin->loader_runs_extra_views)
        mrw_engine_views_render(plugin->extra_views, plugin->engine.client_time(),
                                plugin->engine.demos->is_playing());
    mrw_interceptor_begin_pass(plugin->interceptor, MRW_PASS_OPAQUE);
    connection_confirm(plugin);
    plugin->view++;
    if (!plugin->frame_has_view)
        reports_begin_frame(plugin);
    phase_capture_begin_view(plugin);
    plugin->frame_has_view = true;
    plugin_update_observer(plugin);
}

/* The pass comes first, so that the cost of submitting the last one is charged to it. */
static void enter(client_plugin *plugin, mrw_pass_kind pass, mrw_phase phase)
{
    mrw_interceptor_begin_pass(plugin->interceptor, pass);
    phase_capture_enter(plugin, phase);
}

static void end_views(client_plugin *plugin)
{
    mrw_interceptor_end_view(plugin->interceptor);
    if (!plugin->frame_has_view)
        return;
    phase_capture_end_view(plugin);
    reports_end_frame(plugin);
    ab_capture_end_frame(plugin);
    mrw_engine_views_present(plugin->extra_views);
}

static void end_hud(client_plugin *plugin)
{
    if (plugin->frame_has_view)
        recorders_end_frame(plugin);
    if (variables_is_on(plugin, VARIABLE_TEST_QUAD))
        test_quad_draw(plugin);
    panel_end_frame(plugin);
}

void plugin_reach(client_plugin *plugin, plugin_stage stage)
{
    if (!plugin)
        return;
    switch (stage) {
    case PLUGIN_VIEW:
        begin_view(plugin);
        break;
    case PLUGIN_OPAQUE_DONE:
    case PLUGIN_TRANSPARENT_DONE:
        enter(plugin, MRW_PASS_IMMEDIATE, MRW_PHASE_OTHER);
        break;
    case PLUGIN_TRANSPARENT:
        enter(plugin, MRW_PASS_TRANSPARENT, MRW_PHASE_TRANSPARENT);
        break;
    case PLUGIN_ENTITIES_DONE:
        mrw_interceptor_end_entities(plugin->interceptor);
        break;
    case PLUGIN_VIEW_DONE:
        end_views(plugin);
        break;
    case PLUGIN_HUD_DONE:
        end_hud(plugin);
        break;
    }
}

void plugin_pause(client_plugin *plugin)
{
    if (plugin)
        mrw_interceptor_pause(plugin->interceptor);
}

void plugin_resume(client_plugin *plugin)
{
    if (plugin)
        mrw_interceptor_resume(plugin->interceptor);
}

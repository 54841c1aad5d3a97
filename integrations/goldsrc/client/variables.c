/* The console variables. */
#include "client/state.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const char *initial;
    int flags;
} declarations[VARIABLE_COUNT] = {
    [VARIABLE_SHADER] = {"r_studio_shader", "1", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_MATERIALS] = {"r_studio_materials", "1", 0},
    [VARIABLE_QUEUE] = {"r_studio_queue", "1", 0},
    [VARIABLE_ANISOTROPY] = {"r_studio_anisotropy", "1", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_SAMPLER_ARRAYS] = {"r_studio_sampler_arrays", "1", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_VIEW_MODEL_FOV] = {"r_studio_viewmodel_fov", "0", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_FULLBRIGHT] = {"r_studio_fullbright", "0", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_TWO_SIDED] = {"r_studio_two_sided", "0", ENGINE_VARIABLE_IS_SAVED},
    [VARIABLE_SCHEDULE] = {"r_studio_schedule", "merged", 0},
    [VARIABLE_DEBUG_OUTPUT] = {"gl_debug_output", "0", 0},
    [VARIABLE_TEST_QUAD] = {"r_test_quad", "0", 0},
};

static const char *const schedule_names[] = {
    [MRW_SCHEDULE_MERGED] = "merged",
    [MRW_SCHEDULE_PER_PACKET] = "per-packet",
    [MRW_SCHEDULE_IMMEDIATE] = "immediate",
};

/* By host, since Xash3D warns when it is asked for a variable that it lacks. */
enum {
    ENGINE_SETTING_COUNT = 8
};
static const char *const engine_settings[][ENGINE_SETTING_COUNT] = {
    [MRW_SHADING_GOLDSRC] = {"gamma", "brightness", "lightgamma", "texgamma", "gl_spriteblend",
                             "r_fullbright", "gl_texturemode", "gl_ansio"},
    [MRW_SHADING_XASH3D] = {"gamma", "brightness", "lightgamma", "texgamma", "r_shadows",
                            "gl_texture_nearest", "gl_anisotropy", "r_studio_drawelements"},
};

static_assert(2 + VARIABLE_COUNT + ENGINE_SETTING_COUNT <= COUNT_OF(((setting_list *)0)->items),
              "setting_list is too short");

void variables_register(client_plugin *plugin)
{
    const engine_client_api *engine = &plugin->engine;
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const char *name = declarations[i].name;
        const engine_variable *made =
            engine->register_variable(name, declarations[i].initial, declarations[i].flags);
        plugin->variables.own[i] = made ? made : engine->find_variable(name);
    }
    /* Tells servers that this client takes materials. Only a change reaches the userinfo, and
     * unlike a `setinfo` key, a variable is not saved to outlive the plugin. */
    engine->register_variable("_marrow", "0", ENGINE_VARIABLE_IS_USERINFO);
    engine->set_variable("_marrow", 1);
}

static const char *text_of(const client_plugin *plugin, variable_id id)
{
    const engine_variable *variable = plugin->variables.own[id];
    return variable ? variable->string : declarations[id].initial;
}

static float value_of(const client_plugin *plugin, variable_id id)
{
    const engine_variable *variable = plugin->variables.own[id];
    return variable ? variable->value : (float)(declarations[id].initial[0] == '1');
}

bool variables_is_on(const client_plugin *plugin, variable_id id)
{
    return value_of(plugin, id) != 0;
}

const char *variables_schedule_name(mrw_schedule schedule)
{
    return schedule_names[schedule];
}

const char *variables_host_name(const client_plugin *plugin)
{
    if (plugin->host == MRW_SHADING_XASH3D)
        return "xash3d";
    return plugin->in_sven_coop ? "svengine" : "goldsrc";
}

static void apply_schedule(client_plugin *plugin)
{
    variables *applied = &plugin->variables;
    const char *text = text_of(plugin, VARIABLE_SCHEDULE);
    if (strncmp(text, applied->schedule_text, sizeof applied->schedule_text - 1) == 0)
        return;
    snprintf(applied->schedule_text, sizeof applied->schedule_text, "%s", text);

    for (size_t i = 0; i < COUNT_OF(schedule_names); i++) {
        if (mrw_equal_ignoring_case(text, schedule_names[i]) &&
            mrw_set_schedule(plugin->renderer, (mrw_schedule)i, NULL)) {
            applied->schedule = (mrw_schedule)i;
            plugin->wants_warm_up = true;
            return;
        }
    }
    console_say(plugin,
                "r_studio_schedule must be merged, per-packet or immediate, not \"%s\"; %s stays",
                text, schedule_names[applied->schedule]);
}

static void apply_debug_output(client_plugin *plugin)
{
    float value = value_of(plugin, VARIABLE_DEBUG_OUTPUT);
    mrw_gl_debug level = value >= 2   ? MRW_GL_DEBUG_ALL
                         : value >= 1 ? MRW_GL_DEBUG_SERIOUS
                                      : MRW_GL_DEBUG_OFF;
    /* A new context starts with it off. */
    bool is_new = plugin->gl.context_is_new && level != MRW_GL_DEBUG_OFF;
    if (level == plugin->variables.debug && !is_new)
        return;
    plugin->variables.debug = level;

    mrw_error error;
    if (mrw_interceptor_prepare(plugin->interceptor, NULL) &&
        !mrw_gl_set_debug(mrw_interceptor_get_backend(plugin->interceptor), level, &error) &&
        level != MRW_GL_DEBUG_OFF)
        console_say(plugin, "gl_debug_output: %s", error.message);
}

void variables_apply(client_plugin *plugin)
{
    bool shader = variables_is_on(plugin, VARIABLE_SHADER);
    bool materials = variables_is_on(plugin, VARIABLE_MATERIALS);
    ab_capture_override(plugin, &shader, &materials);
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_SHADER, shader);
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_MATERIALS, materials);
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_QUEUE,
                               variables_is_on(plugin, VARIABLE_QUEUE));
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_ANISOTROPY,
                               variables_is_on(plugin, VARIABLE_ANISOTROPY));
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_SAMPLER_ARRAYS,
                               variables_is_on(plugin, VARIABLE_SAMPLER_ARRAYS));
    mrw_interceptor_set_view_model_fov(plugin->interceptor,
                                       value_of(plugin, VARIABLE_VIEW_MODEL_FOV));
    mrw_set_honored_flags(
        plugin->renderer,
        (variables_is_on(plugin, VARIABLE_FULLBRIGHT) ? MRW_TEXTURE_FULLBRIGHT : 0) |
            (variables_is_on(plugin, VARIABLE_TWO_SIDED) ? MRW_TEXTURE_BOTH_SIDES : 0),
        NULL);
    mrw_interceptor_set_switch(plugin->interceptor, MRW_SWITCH_CULLING,
                               value_of(plugin, VARIABLE_TWO_SIDED) < 2);
    apply_schedule(plugin);
    apply_debug_output(plugin);
}

setting_list variables_list_settings(const client_plugin *plugin)
{
    setting_list list = {
        .items = {{"host", variables_host_name(plugin)}, {"map", plugin->engine.level_name()}},
        .count = 2};
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        list.items[list.count++] =
            (mrw_setting){declarations[i].name, text_of(plugin, (variable_id)i)};
    for (size_t i = 0; i < ENGINE_SETTING_COUNT; i++) {
        const char *name = engine_settings[plugin->host][i];
        const engine_variable *variable = plugin->engine.find_variable(name);
        if (variable)
            list.items[list.count++] = (mrw_setting){name, variable->string};
    }
    return list;
}

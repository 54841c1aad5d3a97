/* The proxy's entry points. Each calls the real client's, and some call the plugin round it. */
#include "client/exports.h"

#include "client/plugin.h"
#include "client/real_client.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(PROXY_EXPORTS_NOTHING)
#define EXPORT
#elif defined(_WIN32)
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

/* The versions of the engine's tables that abi/ describes. */
enum {
    CLIENT_API_VERSION = 7,
    STUDIO_API_VERSION = 1,
    RENDER_API_VERSION = 37
};

/* The engine's calls carry no context. */
static struct {
    bool tried_loading;
    real_client client;
    client_plugin *plugin;
    int (*show_entity)(void *entity); /* the engine's, from HUD_TempEntUpdate */
    bool mouse_is_active;             /* as the engine last said */
    bool mouse_is_taken;              /* from the client, for the panel */
} proxy;

#define DECLARE(kind, result, name, parameters, arguments) EXPORT result name parameters;
CLIENT_EXPORTS(DECLARE)
EXPORT void GetClientAPI(client_xash3d_table *table);
EXPORT void F(engine_function table[CLIENT_GOLDSRC_COUNT]);

/* By this the proxy knows itself or a copy, to which it would forward without end. */
EXPORT void MarrowProxy(void);

void MarrowProxy(void)
{
}

/* Several exports can come before Initialize, so the first of any loads the client. */
static const real_client *real(void)
{
    if (!proxy.tried_loading) {
        proxy.tried_loading = true;
        real_client_load(&proxy.client);
    }
    return &proxy.client;
}

#define DEFINE_WRAPPED(result, name, parameters, arguments)
#define DEFINE_ACTION(result, name, parameters, arguments)                                         \
    result name parameters                                                                         \
    {                                                                                              \
        if (real()->name)                                                                          \
            real()->name arguments;                                                                \
    }
#define DEFINE_QUERY(result, name, parameters, arguments)                                          \
    result name parameters                                                                         \
    {                                                                                              \
        return real()->name ? real()->name arguments : (result)0;                                  \
    }
#define DEFINE(kind, result, name, parameters, arguments)                                          \
    DEFINE_##kind(result, name, parameters, arguments)
CLIENT_EXPORTS(DEFINE)

/* An engine may ask for all entry points at once. The real client's answer would bypass these. */
#define ADDRESS(kind, result, name, parameters, arguments) (engine_function)(name),
static const engine_function own[] = {CLIENT_EXPORTS(ADDRESS)};

void F(engine_function table[CLIENT_GOLDSRC_COUNT])
{
    for (size_t i = 0; i < CLIENT_GOLDSRC_COUNT; i++)
        table[i] = own[i];
}

void GetClientAPI(client_xash3d_table *table)
{
    for (size_t i = 0; i < CLIENT_COMMON_COUNT; i++)
        table->common[i] = own[i];
    table->get_render_interface = own[CLIENT_HUD_GetRenderInterface];
    for (size_t i = 0; i < CLIENT_EXTENSION_COUNT; i++)
        if (real()->extensions[i])
            table->extensions[i] = real()->extensions[i];
}

#define REPLACE_ACTION false
#define REPLACE_QUERY false
#define REPLACE_WRAPPED true
#define REPLACE(kind, result, name, parameters, arguments) REPLACE_##kind,

void proxy_wrap_table(engine_function table[CLIENT_GOLDSRC_COUNT])
{
    static const bool replaces[] = {CLIENT_EXPORTS(REPLACE)};
    proxy.tried_loading = true;
    for (size_t i = 0; i < CLIENT_GOLDSRC_COUNT; i++) {
        proxy.client.functions[i] = table[i];
        if (replaces[i] && i != CLIENT_ClientFactory)
            table[i] = own[i];
    }
}

client_plugin *proxy_plugin(void)
{
    return proxy.plugin;
}

static void stop_plugin(void)
{
    client_plugin *plugin = proxy.plugin;
    proxy.plugin = NULL;
    plugin_destroy(plugin);
}

static void report_missing_client(const engine_client_api *engine)
{
    static const char install[] = "Name it client_orig" PLATFORM_LIBRARY_SUFFIX " and put it "
                                  "beside Marrow's, or set MARROW_REAL_CLIENT to its path";
    static const char uninstall[] =
        "Only the engine can open it, so Marrow cannot run in this "
        "version of the game: run marrow uninstall, or give the library its old name again";
    const platform_failure *failure = &real()->failure;
    char text[sizeof failure->text + 256];
    snprintf(text, sizeof text, "Marrow cannot load the game's own client library: %s. %s.\n",
             failure->text, failure->is_encrypted ? uninstall : install);
    engine->print("%s", text);
    if (plugin_host_is_xash3d(engine))
        return;

    /* GoldSrc would ignore the failure, and go on with no HUD and no input. Its own way to quit
     * would save the player's settings without those of the client. */
    fputs(text, stderr);
    fflush(stderr);
    platform_show_error(text);
    _Exit(EXIT_FAILURE);
}

int Initialize(engine_client_api *engine, int version)
{
    if (!real()->Initialize) {
        report_missing_client(engine);
        return 0;
    }
    if (version != CLIENT_API_VERSION)
        return real()->Initialize(engine, version);

    stop_plugin();
    proxy.plugin = plugin_create(engine);

    /* The client copies the table, whose length only the engine knows: so lend it the original. */
    void *triangles = engine->triangles;
    engine->triangles = plugin_patch_triangle_api(proxy.plugin, triangles);
    int accepted = real()->Initialize(engine, version);
    engine->triangles = triangles;

    if (!accepted)
        stop_plugin();
    return accepted;
}

void HUD_Init(void)
{
    if (real()->HUD_Init)
        real()->HUD_Init();
    plugin_register_controls(proxy.plugin);
}

void HUD_Shutdown(void)
{
    if (real()->HUD_Shutdown)
        real()->HUD_Shutdown();
    stop_plugin();
}

int HUD_VidInit(void)
{
    plugin_reset_video(proxy.plugin);
    return real()->HUD_VidInit ? real()->HUD_VidInit() : 0;
}

void IN_ActivateMouse(void)
{
    proxy.mouse_is_active = true;
    if (!proxy.mouse_is_taken && real()->IN_ActivateMouse)
        real()->IN_ActivateMouse();
}

void IN_DeactivateMouse(void)
{
    proxy.mouse_is_active = false;
    if (real()->IN_DeactivateMouse)
        real()->IN_DeactivateMouse();
}

/* With no buttons, the client releases those that were held when the panel opened. */
void IN_MouseEvent(int buttons)
{
    bool taken = plugin_take_buttons(proxy.plugin, buttons);
    if (real()->IN_MouseEvent)
        real()->IN_MouseEvent(taken ? 0 : buttons);
}

int HUD_Key_Event(int down, int key, const char *binding)
{
    if (plugin_take_key(proxy.plugin, down != 0, key, binding))
        return 0;
    return real()->HUD_Key_Event ? real()->HUD_Key_Event(down, key, binding) : 0;
}

/* GoldSrc's client keeps an active mouse in the middle of the window, and turns the view by it. */
static void hand_over_mouse(void)
{
    if (proxy.mouse_is_taken == plugin_holds_input(proxy.plugin))
        return;
    proxy.mouse_is_taken = !proxy.mouse_is_taken;
    void (*tell)(void) =
        proxy.mouse_is_taken ? real()->IN_DeactivateMouse : real()->IN_ActivateMouse;
    if (proxy.mouse_is_active && tell)
        tell();
}

void HUD_Frame(double duration)
{
    plugin_begin_frame(proxy.plugin);
    hand_over_mouse();
    if (real()->HUD_Frame)
        real()->HUD_Frame(duration);
}

void V_CalcRefdef(void *view)
{
    if (real()->V_CalcRefdef)
        real()->V_CalcRefdef(view);
    plugin_reach(proxy.plugin, PLUGIN_VIEW);
}

int HUD_AddEntity(int type, void *entity, const char *model)
{
    int accepted = real()->HUD_AddEntity ? real()->HUD_AddEntity(type, entity, model) : 0;
    if (accepted)
        plugin_add_entity(proxy.plugin, entity);
    return accepted;
}

static int show_entity(void *entity)
{
    int shown = proxy.show_entity(entity);
    if (shown)
        plugin_add_entity(proxy.plugin, entity);
    return shown;
}

/* GoldSrc's temporary entities, such as blood, do not pass through HUD_AddEntity. */
void HUD_TempEntUpdate(double duration, double time, double gravity, void *unused_list,
                       void *active_list, int (*show)(void *entity), engine_function play_sound)
{
    proxy.show_entity = show;
    if (real()->HUD_TempEntUpdate)
        real()->HUD_TempEntUpdate(duration, time, gravity, unused_list, active_list,
                                  plugin_wants_entities(proxy.plugin) ? show_entity : show,
                                  play_sound);
}

void HUD_DrawNormalTriangles(void)
{
    plugin_reach(proxy.plugin, PLUGIN_OPAQUE_DONE);
    if (real()->HUD_DrawNormalTriangles)
        real()->HUD_DrawNormalTriangles();
    plugin_reach(proxy.plugin, PLUGIN_TRANSPARENT);
}

void HUD_DrawTransparentTriangles(void)
{
    plugin_reach(proxy.plugin, PLUGIN_TRANSPARENT_DONE);
    if (real()->HUD_DrawTransparentTriangles)
        real()->HUD_DrawTransparentTriangles();
    plugin_reach(proxy.plugin, PLUGIN_ENTITIES_DONE);
}

int HUD_Redraw(float time, int intermission)
{
    plugin_reach(proxy.plugin, PLUGIN_VIEW_DONE);
    int result = real()->HUD_Redraw ? real()->HUD_Redraw(time, intermission) : 0;
    plugin_reach(proxy.plugin, PLUGIN_HUD_DONE);
    return result;
}

void HUD_StudioEvent(const void *event, const void *entity)
{
    plugin_pause(proxy.plugin);
    if (real()->HUD_StudioEvent)
        real()->HUD_StudioEvent(event, entity);
    plugin_resume(proxy.plugin);
}

/* Succeeding with `drawing` untouched leaves the engine its built-in renderer. */
int HUD_GetStudioModelInterface(int version, void *drawing, void *studio)
{
    if (!real()->HUD_GetStudioModelInterface)
        return 1;
    if (version == STUDIO_API_VERSION)
        studio = plugin_patch_studio_api(proxy.plugin, studio);
    return real()->HUD_GetStudioModelInterface(version, drawing, studio);
}

/* Succeeding with no callbacks is the same to Xash3D as lacking the function. */
int HUD_GetRenderInterface(int version, const engine_render_api *api, void *callbacks)
{
    if (version == RENDER_API_VERSION)
        plugin_take_render_api(proxy.plugin, api);
    if (!real()->HUD_GetRenderInterface)
        return 1;
    return real()->HUD_GetRenderInterface(version, api, callbacks);
}

void *CreateInterface(const char *wanted, int *failed)
{
    void *offered = plugin_find_interface(proxy.plugin, wanted);
    if (!offered && real()->CreateInterface)
        return real()->CreateInterface(wanted, failed);
    if (failed)
        *failed = !offered;
    return offered;
}

/* The result is there to be called, so the default is not NULL. */
engine_function ClientFactory(void)
{
    return real()->ClientFactory ? real()->ClientFactory() : (engine_function)CreateInterface;
}

/* The real client goes when the proxy does. HUD_Shutdown is too early, since Xash3D calls a
 * client's VGUI after it; and if it stayed, an engine that restarts would find it half used. */
#ifdef _WIN32

int __stdcall DllMain(void *module, unsigned long reason, void *process_is_ending);

int __stdcall DllMain(void *module, unsigned long reason, void *process_is_ending)
{
    const unsigned long detaching = 0;
    (void)module;
    if (reason == detaching && !process_is_ending)
        real_client_unload(&proxy.client);
    return 1;
}

#else

__attribute__((destructor)) static void unload(void)
{
    real_client_unload(&proxy.client);
}

#endif

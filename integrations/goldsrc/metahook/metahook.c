/* Marrow as a plugin of MetaHookSv. It puts the proxy's wrappers into the engine's table of the
 * client's functions, and runs the extra views in every frame, also in the main menu. */
#include "client/real_client.h"
#include "client/state.h"
#include "metahook/interfaces.h"
#include "metahook/standalone_views.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Exported as CreateInterface, from this DLL and through StandaloneView.dll. */
void *metahook_find_interface(const char *name, int *failed);

/* Neither MetaHook's calls nor the engine's carry a context. Zeroed again at each shutdown. */
static struct {
    const metahook_api *api;
    const engine_client_api *engine;
    void *alias;       /* Marrow's StandaloneView.dll, or NULL */
    const char *rival; /* why Marrow stands down, or NULL */

    engine_function *table; /* the engine's, of the client's functions */
    real_client proxy;      /* the proxy's wrappers */
    bool views_are_due;

    /* Zeroed unless the engine renders the extra views. */
    mrw_engine_hooks hooks;
    engine_function render_view;
    void (*draw_sprite)(void *entity);
    mrw_vec3 *sprite_origin;
    float no_visibility; /* not the engine's: only a client would cull by it, and none is asked */
} self;

static void render_extra_views(void)
{
    client_plugin *plugin = proxy_plugin();
    if (!plugin || !self.views_are_due)
        return;
    self.views_are_due = false;
    standalone_views_update();
    mrw_engine_views_render(plugin->extra_views, plugin->engine.client_time(),
                            plugin->engine.demos->is_playing());
}

/* Views that the engine renders. */

static void take_refdef(void *view)
{
    mrw_engine_views_take_refdef(proxy_plugin()->extra_views, view);
}

static void take_opaque_pass(void)
{
    mrw_engine_views_take_pass(proxy_plugin()->extra_views, MRW_PASS_OPAQUE);
}

static void take_transparent_pass(void)
{
    mrw_engine_views_take_pass(proxy_plugin()->extra_views, MRW_PASS_TRANSPARENT);
}

/* The table is changed for the time, so that no other plugin's wrapper sees the view either. */
static void render_one_view(void)
{
    engine_function saved[CLIENT_GOLDSRC_COUNT];
    memcpy(saved, self.table, sizeof saved);
    self.table[CLIENT_V_CalcRefdef] = (engine_function)take_refdef;
    self.table[CLIENT_HUD_DrawNormalTriangles] = take_opaque_pass;
    self.table[CLIENT_HUD_DrawTransparentTriangles] = take_transparent_pass;
    self.render_view();
    memcpy(self.table, saved, sizeof saved);
}

/* The engine draws a sprite at a point that its caller sets. `skin` may name an entity, and `body`
 * one of its attachments. */
static void draw_sprite(void *entity)
{
    const engine_entity *sprite = entity;
    int32_t body = sprite->current.body;
    const engine_entity *owner =
        body >= 1 && body <= 4 ? self.engine->entity_by_index(sprite->current.skin) : NULL;
    *self.sprite_origin = owner ? owner->attachments[body - 1] : sprite->origin;
    self.draw_sprite(entity);
}

/* V_RenderView. The main view comes last, and so undoes what the others did to the client. */
static void on_render_view(void)
{
    render_extra_views();
    self.render_view();
}

static bool can_find_symbols(void)
{
    const engine_function *entries = (const engine_function *)self.api;
    for (size_t i = 0; i < sizeof *self.api / sizeof *entries; i++) {
        if (!entries[i])
            return false;
    }
    return true;
}

static bool find(const char *name, int kind, void *address)
{
    return self.api->find_symbol(self.api->engine_base(), name, kind, address) == 0;
}

static void hook_engine(void)
{
    const int function = METAHOOK_SYMBOL_IS_FUNCTION, global = METAHOOK_SYMBOL_IS_GLOBAL;
    mrw_engine_hooks hooks = {.no_visibility = &self.no_visibility,
                              .render_view = render_one_view,
                              .draw_sprite = draw_sprite};
    engine_entity *world_entity;
    engine_function render_view;
    /* Sven Co-op's client would draw its portals in each view, and has none in the main menu. */
    if (self.api->engine_type() == METAHOOK_ENGINE_IS_SVEN_COOP || !can_find_symbols() ||
        !find("cls.state", global, &hooks.client_state) ||
        !find("cls.signon", global, &hooks.signon) ||
        !find("cl_worldmodel", global, &hooks.world) ||
        !find("r_worldentity", global, &world_entity) ||
        !find("currententity", global, &hooks.current_entity) ||
        !find("r_blend", global, &hooks.blend) ||
        !find("r_entorigin", global, &self.sprite_origin) ||
        !find("CL_FxBlend", function, &hooks.entity_blend) ||
        !find("R_DrawBrushModel", function, &hooks.draw_brush) ||
        !find("R_DrawSpriteModel", function, &self.draw_sprite) ||
        !find("V_RenderView", function, &render_view) ||
        !self.api->hook(render_view, on_render_view, &self.render_view))
        return;
    hooks.world_entity_model = (void **)&world_entity->model;
    self.hooks = hooks;
}

/* The client's functions that need more than the proxy's wrapper. */

static int initialize(engine_client_api *engine, int version)
{
    standalone_views_detach();
    int accepted = self.proxy.Initialize(engine, version);
    client_plugin *plugin = proxy_plugin();
    if (!plugin)
        return accepted;
    plugin->loader_runs_extra_views = true;
    /* A hook that MetaHook accepted can still fail when it is put in. */
    mrw_engine_views *hooked = self.hooks.render_view && self.render_view
                                   ? mrw_engine_views_create(plugin->interceptor, &self.hooks, NULL)
                                   : NULL;
    if (hooked) {
        mrw_engine_views_destroy(plugin->extra_views);
        plugin->extra_views = hooked;
    } else {
        self.hooks = (mrw_engine_hooks){0};
    }
    return accepted;
}

static int get_studio_interface(int version, void *drawing, void *studio)
{
    if (proxy_plugin() && studio)
        standalone_views_attach(proxy_plugin(), studio, self.hooks.render_view != NULL);
    return self.proxy.HUD_GetStudioModelInterface(version, drawing, studio);
}

/* The only call that a client gets in every frame of the main menu. */
static void begin_frame(double duration)
{
    self.proxy.HUD_Frame(duration);
    self.views_are_due = true;
    if (!self.hooks.render_view)
        render_extra_views();
}

static void stop_client(void)
{
    standalone_views_detach();
    self.proxy.HUD_Shutdown();
}

/* IPluginsV4 */

static METHOD void start(void *object, const metahook_api *api, void *interfaces, void *saved)
{
    (void)object, (void)interfaces, (void)saved;
    self.api = api;
}

/* Also under a name such as Renderer_AVX2.dll. */
static bool has_renderer_plugin(void)
{
    metahook_plugin_info info = {.index = -1};
    while (self.api->next_plugin(info.index, &info)) {
        if (_stricmp(info.file_name, "Renderer.dll") == 0 ||
            _strnicmp(info.file_name, "Renderer_", strlen("Renderer_")) == 0)
            return true;
    }
    return false;
}

/* Callers find StandaloneView by the name of its module. Marrow's lies in a folder of its own, so
 * it never replaces the real one. */
static METHOD void load_engine(void *object, const engine_client_api *engine)
{
    (void)object;
    self.engine = engine;
    if (has_renderer_plugin())
        self.rival =
            "the plugin Renderer draws the models. Take it out of plugins.lst to use Marrow";
    else if (!GetModuleHandleA("StandaloneView.dll"))
        self.alias = platform_open_library_beside_plugin("Marrow\\StandaloneView.dll",
                                                         &(platform_failure){0});
}

static METHOD void load_client(void *object, engine_function *table)
{
    (void)object;
    if (!self.rival && platform_find_function_beside(self.api->client_base(), "MarrowProxy"))
        self.rival = "client.dll is Marrow too. Run marrow install again to keep only one";
    if (self.rival) {
        self.engine->print("Marrow: Marrow.dll stands down, since %s.\n", self.rival);
        return;
    }
    self.table = table;
    proxy_wrap_table(table);
    memcpy(self.proxy.functions, table, CLIENT_GOLDSRC_COUNT * sizeof *table);
    table[CLIENT_Initialize] = (engine_function)initialize;
    table[CLIENT_HUD_GetStudioModelInterface] = (engine_function)get_studio_interface;
    table[CLIENT_HUD_Frame] = (engine_function)begin_frame;
    table[CLIENT_HUD_Shutdown] = stop_client;
    /* The real StandaloneView calls V_RenderView for its own views, and must not meet Marrow's. */
    if (self.alias || !GetModuleHandleA("StandaloneView.dll"))
        hook_engine();
}

static METHOD void exit_game(void *object, int result)
{
    (void)object, (void)result;
}

/* The engine is gone by now. GL's objects went in HUD_Shutdown. */
static METHOD void shut_down(void *object)
{
    (void)object;
    if (self.alias)
        platform_close_library(self.alias);
    standalone_views_forget();
    memset(&self, 0, sizeof self);
}

static METHOD const char *get_version(void *object)
{
    (void)object;
    return mrw_version();
}

static void *find_interface(const char *name)
{
    static const metahook_plugin_methods methods = {keep_object, start,     shut_down,  load_engine,
                                                    load_client, exit_game, get_version};
    static const metahook_plugin_methods *object = &methods;
    if (strcmp(name, METAHOOK_PLUGIN_NAME) == 0)
        return &object;
    if (strcmp(name, STANDALONE_MANAGER_NAME) == 0)
        return self.rival ? NULL : standalone_views_manager();
    return plugin_find_interface(proxy_plugin(), name);
}

void *metahook_find_interface(const char *name, int *failed)
{
    void *found = name ? find_interface(name) : NULL;
    if (failed)
        *failed = !found;
    return found;
}

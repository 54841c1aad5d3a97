/* Hands the engine the wrapped library's functions, with a few of the director's in between. */
#include "director.h"

#include "client/exports.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The engine's calls carry no context. */
static director self;
static engine_function wrapped[CLIENT_EXPORT_COUNT];
static scene_drawing_api wrapped_drawing;

#define WRAPPED(name, result, ...) ((result(*)(__VA_ARGS__))wrapped[CLIENT_##name])

void director_fail(const char *problem, const char *subject)
{
    fprintf(stderr, "director: %s: %s\n", problem, subject);
    _exit(EXIT_FAILURE);
}

static int initialize(scene_client_api *engine, int version)
{
    self.engine = *engine;
    return WRAPPED(Initialize, int, void *, int)(engine, version);
}

/* Only a player has a `state`. */
static int draw_player(int flags, scene_state *state)
{
    const director_look look = self.scene.look;
    if (look == MODELS_HIDDEN)
        return 0;
    if (look == MODELS_UNTEXTURED)
        record_set_texturing(false);
    record_set_raster_state(self.scene.raster, true);
    int drawn =
        state ? wrapped_drawing.draw_player(flags, state) : wrapped_drawing.draw_model(flags);
    record_set_raster_state(self.scene.raster, false);
    if (look == MODELS_UNTEXTURED)
        record_set_texturing(true);
    return drawn;
}

static int draw_model(int flags)
{
    return draw_player(flags, NULL);
}

static int get_studio_interface(int version, scene_drawing_api **drawing, scene_studio_api *studio)
{
    static scene_drawing_api own = {1, draw_model, draw_player};
    self.studio = *studio;
    if (!WRAPPED(HUD_GetStudioModelInterface, int, int, void *, void *)(version, drawing, studio))
        return 0;
    wrapped_drawing = **drawing;
    *drawing = &own;
    return 1;
}

static void begin_frame(double duration)
{
    script_begin_frame(&self);
    WRAPPED(HUD_Frame, void, double)(duration);
}

static void create_entities(void)
{
    WRAPPED(HUD_CreateEntities, void, void)();
    scene_add_entities(&self);
}

static void calculate_view(scene_view *view)
{
    WRAPPED(V_CalcRefdef, void, void *)(view);
    self.paused = view->paused;
    scene_set_view(&self, view);
}

static int draw_hud(float time, int intermission)
{
    int result = WRAPPED(HUD_Redraw, int, float, int)(time, intermission);
    script_end_view(&self);
    return result;
}

static void load_wrapped_library(engine_function extensions[CLIENT_EXTENSION_COUNT])
{
    const char *path = getenv("DIRECTOR_CLIENT");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library)
        director_fail("cannot load the client", path ? dlerror() : "DIRECTOR_CLIENT is not set");

#define NAME(kind, result, name, parameters, arguments) #name,
    static const char *const names[] = {CLIENT_EXPORTS(NAME)};
    for (size_t i = 0; i < CLIENT_EXPORT_COUNT; i++) {
        void *address = dlsym(library, names[i]);
        memcpy(&wrapped[i], &address, sizeof address);
    }

    /* Only this gives the extensions, by one of which the mouse turns the view. A plugin in front
     * of Marrow's may export nothing else. */
    void (*fill)(client_xash3d_table *);
    void *address = dlsym(library, "GetClientAPI");
    memcpy(&fill, &address, sizeof address);
    if (!fill)
        return;
    client_xash3d_table table = {0};
    fill(&table);
    memcpy(extensions, table.extensions, sizeof table.extensions);
    memcpy(wrapped, table.common, sizeof table.common);
    wrapped[CLIENT_HUD_GetRenderInterface] = table.get_render_interface;
}

__attribute__((visibility("default"))) void GetClientAPI(client_xash3d_table *table);

void GetClientAPI(client_xash3d_table *table)
{
    load_wrapped_library(table->extensions);
    self.script = fopen("script.txt", "r");
    if (!self.script)
        director_fail("cannot read", "script.txt");

    memcpy(table->common, wrapped, sizeof table->common);
    table->get_render_interface = wrapped[CLIENT_HUD_GetRenderInterface];
    table->common[CLIENT_Initialize] = (engine_function)initialize;
    table->common[CLIENT_HUD_GetStudioModelInterface] = (engine_function)get_studio_interface;
    table->common[CLIENT_HUD_Frame] = (engine_function)begin_frame;
    table->common[CLIENT_HUD_CreateEntities] = (engine_function)create_entities;
    table->common[CLIENT_V_CalcRefdef] = (engine_function)calculate_view;
    table->common[CLIENT_HUD_Redraw] = (engine_function)draw_hud;
}

/* The SDK's 32-bit client knows Xash3D by this call, and otherwise reads the mouse as GoldSrc's. */
__attribute__((visibility("default"))) int HUD_MobilityInterface(void *api);

int HUD_MobilityInterface(void *api)
{
    return wrapped[CLIENT_HUD_MobilityInterface] ? WRAPPED(HUD_MobilityInterface, int, void *)(api)
                                                 : 0;
}

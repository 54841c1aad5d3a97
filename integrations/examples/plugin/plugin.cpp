/* Has Marrow draw the game's models, and adds the console command example_stats. Each hook calls
 * the game's own function, and tells the interceptor how far the frame has come. */
#include "plugin.h"

namespace
{

/* The engine's calls carry no context. */
Engine *engine;
Client game;
mrw_interceptor_desc settings;
mrw_interceptor *interceptor;

void print_stats()
{
    const mrw_interceptor_stats *parts = mrw_interceptor_get_stats(interceptor);
    const mrw_stats *drawn = mrw_get_stats(mrw_interceptor_get_renderer(interceptor));
    engine->print("Marrow drew %u body parts in %u draw calls; %u left to the engine\n",
                  unsigned(parts->parts_drawn), unsigned(drawn->draw_calls),
                  unsigned(parts->parts_refused));
}

int initialize(Engine *given, int version)
{
    engine = given;
    settings.host = engine->find_variable("host_ver") ? MRW_SHADING_XASH3D : MRW_SHADING_GOLDSRC;
    settings.log.write = [](void *, mrw_log_level, const char *message) {
        engine->print("%.900s\n", message);
    };
    mrw_error error;
    interceptor = mrw_interceptor_create(&settings, &error);
    if (!interceptor) {
        engine->print("%.900s\n", error.message);
        return 0;
    }
    engine->add_command("example_stats", print_stats);

    /* The game copies the engine's table, so the patch need only last for this call. */
    void *triangles = engine->triangles;
    engine->triangles = mrw_interceptor_patch_triangle_api(interceptor, triangles);
    const int accepted = game.Initialize(engine, version);
    engine->triangles = triangles;
    return accepted;
}

int get_studio_interface(int version, void *drawing, void *studio)
{
    studio = mrw_interceptor_patch_studio_api(interceptor, studio);
    return game.HUD_GetStudioModelInterface(version, drawing, studio);
}

int change_map()
{
    mrw_interceptor_change_map(interceptor);
    return game.HUD_VidInit();
}

void begin_frame(double duration)
{
    mrw_interceptor_begin_frame(interceptor);
    game.HUD_Frame(duration);
}

int add_entity(int type, void *entity, const char *model)
{
    const int accepted = game.HUD_AddEntity(type, entity, model);
    if (accepted)
        mrw_interceptor_add_entity(interceptor, entity);
    return accepted;
}

void begin_view(void *view)
{
    game.V_CalcRefdef(view);
    mrw_interceptor_begin_pass(interceptor, MRW_PASS_OPAQUE);
}

void draw_normal_triangles()
{
    mrw_interceptor_begin_pass(interceptor, MRW_PASS_IMMEDIATE);
    game.HUD_DrawNormalTriangles();
    mrw_interceptor_begin_pass(interceptor, MRW_PASS_TRANSPARENT);
}

void draw_transparent_triangles()
{
    mrw_interceptor_begin_pass(interceptor, MRW_PASS_IMMEDIATE);
    game.HUD_DrawTransparentTriangles();
    mrw_interceptor_end_entities(interceptor);
}

/* An event may draw anything, in the middle of a model. */
void handle_event(const void *event, const void *entity)
{
    mrw_interceptor_pause(interceptor);
    game.HUD_StudioEvent(event, entity);
    mrw_interceptor_resume(interceptor);
}

int draw_hud(float time, int intermission)
{
    mrw_interceptor_end_view(interceptor);
    return game.HUD_Redraw(time, intermission);
}

void shut_down()
{
    game.HUD_Shutdown();
    mrw_interceptor_destroy(interceptor);
    interceptor = nullptr;
}

} // namespace

void hook_client(Client &table, const mrw_interceptor_desc &gl)
{
    game = table;
    settings = gl;
    table.Initialize = initialize;
    if (game.HUD_GetStudioModelInterface)
        table.HUD_GetStudioModelInterface = get_studio_interface;
    table.HUD_VidInit = change_map;
    table.HUD_Frame = begin_frame;
    table.HUD_AddEntity = add_entity;
    table.V_CalcRefdef = begin_view;
    table.HUD_DrawNormalTriangles = draw_normal_triangles;
    table.HUD_DrawTransparentTriangles = draw_transparent_triangles;
    table.HUD_StudioEvent = handle_event;
    table.HUD_Redraw = draw_hud;
    table.HUD_Shutdown = shut_down;
}

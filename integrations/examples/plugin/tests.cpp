/* The plugin between the fake engine and a game that does nothing, drawing on the mock. */
#include "plugin.h"

#include <marrow/fake_engine.h>
#include <marrow/mock.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

namespace
{

mrw_fake_engine *fake;
mrw_mock *mock;
mrw_error error;
Engine engine;
Client client;
Function command;
char console[1024];
void *games_triangles;
uint64_t calls_before_sprite;

void check(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    printf("Line %d: %s\n%s\n%s", line, condition, error.message, mrw_mock_print_draws(mock));
    exit(EXIT_FAILURE);
}

void print(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(console, sizeof console, format, values);
    va_end(values);
}

/* The fake engine has a client of its own, which draws through the tables that reach this game. */
Client make_game()
{
    Client game = {};
    game.Initialize = [](Engine *given, int) {
        games_triangles = given->triangles;
        return 1;
    };
    game.HUD_GetStudioModelInterface = [](int, void *, void *studio) {
        mrw_fake_engine_set_client_tables(fake, studio, games_triangles);
        return 1;
    };
    game.HUD_VidInit = [] { return 1; };
    game.HUD_Frame = [](double) {};
    game.HUD_AddEntity = [](int, void *, const char *) { return 1; };
    game.V_CalcRefdef = [](void *) {};
    game.HUD_StudioEvent = [](const void *, const void *) {};
    game.HUD_Redraw = [](float, int) { return 1; };
    game.HUD_DrawNormalTriangles = game.HUD_DrawTransparentTriangles = game.HUD_Shutdown = [] {};
    return game;
}

void start_engine()
{
    mrw_fake_engine_desc desc = {};
    desc.host = MRW_SHADING_GOLDSRC;
    desc.vid_init = [](void *) { client.HUD_VidInit(); };
    desc.frame = [](void *) { client.HUD_Frame(0.01); };
    desc.add_entity = [](void *, const void *entity) {
        client.HUD_AddEntity(0, const_cast<void *>(entity), "");
    };
    desc.calc_refdef = [](void *) { client.V_CalcRefdef(nullptr); };
    desc.draw_normal_triangles = [](void *) { client.HUD_DrawNormalTriangles(); };
    desc.draw_transparent_triangles = [](void *) { client.HUD_DrawTransparentTriangles(); };
    desc.studio_event = [](void *) { client.HUD_StudioEvent(nullptr, nullptr); };
    desc.redraw = [](void *) { client.HUD_Redraw(0, 0); };
    desc.engine_draws = [](void *, const char *what) {
        if (strcmp(what, "sprite") == 0)
            calls_before_sprite = mrw_mock_get_totals(mock)->draw_calls;
    };
    fake = mrw_fake_engine_create(&desc, &error);
    CHECK(fake != nullptr);

    engine.print = print;
    engine.find_variable = [](const char *) -> void * { return nullptr; };
    engine.add_command = [](const char *, Function run) {
        command = run;
        return 1;
    };
    engine.triangles = mrw_fake_engine_get_tables(fake)->triangle_api;
}

void load_plugin()
{
    mrw_interceptor_desc gl = {};
    gl.get_proc_address = mrw_fake_engine_get_proc_address;
    gl.backend = mrw_mock_get_backend(mock);
    client = make_game();
    hook_client(client, gl);
    CHECK(client.Initialize(&engine, 7) == 1);
    client.HUD_GetStudioModelInterface(1, nullptr, mrw_fake_engine_get_tables(fake)->studio_api);
}

void add(mrw_fake_entity_kind kind, uint32_t index, const char *model, mrw_render_mode mode)
{
    mrw_fake_entity_desc entity = {};
    entity.kind = kind;
    entity.index = index;
    entity.model = model;
    entity.render_mode = mode;
    entity.render_amount = 128;
    CHECK(mrw_fake_engine_add_entity(fake, &entity, &error));
}

/* Two soldiers with a crate between them. Each "o" is an opaque mesh. */
void load_map()
{
    CHECK(mrw_fake_engine_change_map(fake, &error));
    CHECK(mrw_fake_engine_make_model(fake, "models/soldier.mdl", "oo", &error));
    CHECK(mrw_fake_engine_make_model(fake, "models/crate.mdl", "o", &error));
    add(MRW_FAKE_STUDIO_MODEL, 1, "models/soldier.mdl", MRW_RENDER_NORMAL);
    add(MRW_FAKE_STUDIO_MODEL, 2, "models/crate.mdl", MRW_RENDER_NORMAL);
    add(MRW_FAKE_STUDIO_MODEL, 3, "models/soldier.mdl", MRW_RENDER_NORMAL);
}

void run_frame()
{
    mrw_mock_clear(mock);
    CHECK(mrw_fake_engine_run_frame(fake, &error));
}

void opaque_models_share_one_call_in_order()
{
    run_frame();
    CHECK(mrw_mock_get_totals(mock)->multi_draws == 1);
    const mrw_mock_draw *draw = mrw_mock_get_draw(mock, 0);
    CHECK(draw->range_count == 5 && draw->blend == MRW_BLEND_OFF);
    CHECK(draw->ranges[1].entity == 1 && draw->ranges[2].entity == 2 &&
          draw->ranges[3].entity == 3);
}

void a_translucent_model_is_drawn_before_the_next_sprite()
{
    add(MRW_FAKE_STUDIO_MODEL, 4, "models/crate.mdl", MRW_RENDER_ADDITIVE);
    add(MRW_FAKE_SPRITE, 5, nullptr, MRW_RENDER_ADDITIVE);
    run_frame();
    CHECK(calls_before_sprite == 2);
    CHECK(strstr(mrw_mock_print_draws(mock), "blend add") != nullptr);
}

void a_second_frame_uploads_no_skin()
{
    run_frame();
    run_frame();
    CHECK(mrw_mock_get_totals(mock)->calls[MRW_COMMAND_WRITE_TEXTURE] == 0);
}

void the_command_counts_across_maps()
{
    run_frame();
    load_map();
    run_frame();
    command();
    CHECK(strcmp(console, "Marrow drew 6 body parts in 2 draw calls; 0 left to the engine\n") == 0);
}

} // namespace

int main()
{
    const Function tests[] = {opaque_models_share_one_call_in_order,
                              a_translucent_model_is_drawn_before_the_next_sprite,
                              a_second_frame_uploads_no_skin, the_command_counts_across_maps};
    for (const Function test : tests) {
        mock = mrw_mock_create(nullptr);
        start_engine();
        load_plugin();
        load_map();
        test();

        /* A leak, a use after delete or a call with no context is a violation. */
        client.HUD_Shutdown();
        mrw_mock_check_leaks(mock);
        const char *violation = mrw_mock_get_violation(mock);
        check(!violation, violation, __LINE__);
        mrw_fake_engine_destroy(fake);
        mrw_mock_destroy(mock);
    }
    return 0;
}

/* The proxy calls the plugin where client/plugin.h says, and nowhere else. */
#include "check.h"
#include "fake_engine.h"
#include "game.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

#define CHECK_CALLS(expected) CHECK(strcmp(journal()->names, expected) == 0, journal()->names)

static const char *const hooked[ENTRY_COUNT] = {
    [ENTRY_Initialize] = "create patch_triangles Initialize ",
    [ENTRY_HUD_Init] = "HUD_Init register_controls ",
    [ENTRY_HUD_VidInit] = "reset_video HUD_VidInit ",
    [ENTRY_HUD_Frame] = "begin_frame HUD_Frame ",
    [ENTRY_HUD_AddEntity] = "HUD_AddEntity add_entity ",
    [ENTRY_V_CalcRefdef] = "V_CalcRefdef view ",
    [ENTRY_HUD_DrawNormalTriangles] = "opaque_done HUD_DrawNormalTriangles transparent ",
    [ENTRY_HUD_DrawTransparentTriangles] =
        "transparent_done HUD_DrawTransparentTriangles entities_done ",
    [ENTRY_HUD_Redraw] = "view_done HUD_Redraw hud_done ",
    [ENTRY_HUD_StudioEvent] = "pause HUD_StudioEvent resume ",
    [ENTRY_HUD_GetStudioModelInterface] = "patch_studio HUD_GetStudioModelInterface ",
    [ENTRY_HUD_GetRenderInterface] = "take_render_api HUD_GetRenderInterface ",
    [ENTRY_CreateInterface] = "find_interface CreateInterface ",
    [ENTRY_HUD_Shutdown] = "HUD_Shutdown destroy ",
};

static void start(void)
{
    game_start("spied-client", "fake-names");
}

/* All but the first and the last of a client's life. */
static void check_the_middle(bool with_plugin)
{
    for (entry_point entry = ENTRY_HUD_Init; entry < ENTRY_COUNT; entry++) {
        if (entry == ENTRY_HUD_Shutdown || !game_find(entry_name(entry)))
            continue;
        char alone[64];
        snprintf(alone, sizeof alone, "%s ", entry_name(entry));
        game_call(entry);
        CHECK_CALLS(with_plugin && hooked[entry] ? hooked[entry] : alone);
    }
}

static void each_hook_has_its_place_round_the_client(void)
{
    start();
    game_call(ENTRY_Initialize);
    CHECK_CALLS(hooked[ENTRY_Initialize]);
    check_the_middle(true);
    game_call(ENTRY_HUD_Shutdown);
    CHECK_CALLS(hooked[ENTRY_HUD_Shutdown]);
    game_stop();
}

static void no_hook_runs_before_initialize_or_after_shutdown(void)
{
    start();
    check_the_middle(false);
    game_call(ENTRY_Initialize);
    game_call(ENTRY_HUD_Shutdown);
    check_the_middle(false);
    game_call(ENTRY_HUD_Shutdown);
    CHECK_CALLS("HUD_Shutdown ");
    game_stop();
}

static void the_client_gets_the_patched_tables_and_the_engine_keeps_its_own(void)
{
    start();
    game_call(ENTRY_Initialize);
    CHECK(journal()->triangles == &journal()->patched_triangles, "the client's");
    CHECK(fake_engine.client.triangles == &fake_triangles, "the engine's");
    game_call(ENTRY_HUD_GetStudioModelInterface);
    CHECK(journal()->arguments.values[2] == from_pointer(&journal()->patched_studio), "studio");
    game_stop();
}

static void a_client_that_refuses_to_start_takes_the_plugin_with_it(void)
{
    start();
    journal()->client_refuses = true;
    CHECK(game_call(ENTRY_Initialize).result == 0, "Initialize");
    CHECK_CALLS("create patch_triangles Initialize destroy ");
    check_the_middle(false);
    game_stop();
}

static void initializing_again_replaces_the_plugin(void)
{
    start();
    game_call(ENTRY_Initialize);
    game_call(ENTRY_Initialize);
    CHECK_CALLS("destroy create patch_triangles Initialize ");
    game_stop();
}

static void tables_of_other_versions_are_kept_from_the_plugin(void)
{
    typedef int take_tables(int version, void *first, void *second);
    start();
    ((int (*)(void *, int))game_find("Initialize"))(&fake_engine, 8);
    CHECK_CALLS("Initialize ");

    game_call(ENTRY_Initialize);
    journal()->names[0] = '\0';
    ((take_tables *)game_find("HUD_GetStudioModelInterface"))(2, NULL, &fake_studio);
    ((take_tables *)game_find("HUD_GetRenderInterface"))(38, &fake_render, NULL);
    CHECK_CALLS("HUD_GetStudioModelInterface HUD_GetRenderInterface ");
    game_stop();
}

static void the_render_api_reaches_the_plugin_though_the_client_does_not_ask(void)
{
    game_start("spied-client", "fake-mandatory");
    game_call(ENTRY_Initialize);
    game_call(ENTRY_HUD_GetRenderInterface);
    CHECK_CALLS("take_render_api ");
    game_stop();
}

static int show_unless_null(void *entity)
{
    return entity != NULL;
}

static void the_plugin_hears_of_each_temporary_entity_that_the_engine_takes(void)
{
    typedef int show(void *entity);
    typedef void update(double, double, double, void *, void *, show *, engine_function);
    start();
    game_call(ENTRY_Initialize);
    journal()->plugin_wants_entities = true;
    journal()->names[0] = '\0';
    ((update *)game_find("HUD_TempEntUpdate"))(0, 0, 0, NULL, NULL, show_unless_null, NULL);
    show *given = (show *)(uintptr_t)journal()->arguments.values[5];
    CHECK(given(NULL) == 0 && given(journal()) == 1, "the engine's answers");
    CHECK_CALLS("HUD_TempEntUpdate add_entity ");
    game_stop();
}

static void the_client_has_no_mouse_or_keys_while_the_plugin_holds_them(void)
{
    start();
    game_call(ENTRY_Initialize);
    game_call(ENTRY_IN_ActivateMouse);
    journal()->plugin_holds_input = true;
    game_call(ENTRY_HUD_Frame);
    CHECK_CALLS("begin_frame IN_DeactivateMouse HUD_Frame ");
    game_call(ENTRY_IN_ActivateMouse);
    CHECK_CALLS("");
    game_call(ENTRY_HUD_Key_Event);
    CHECK_CALLS("");
    game_call(ENTRY_IN_MouseEvent);
    CHECK(journal()->arguments.values[0] == 0, "the buttons");
    journal()->plugin_holds_input = false;
    game_call(ENTRY_HUD_Frame);
    CHECK_CALLS("begin_frame IN_ActivateMouse HUD_Frame ");
    game_stop();
}

#if defined(__i386__) && defined(__linux__)
/* GoldSrc keeps the stack on a multiple of 4, and GL drivers count on 16. */
static void the_stack_is_realigned_for_what_the_proxy_calls(void)
{
    start();
    game_call(ENTRY_Initialize);
    for (int offset = 0; offset < 16; offset += 4) {
        engine_function function = game_find("HUD_DrawNormalTriangles");
        __asm__ volatile("mov %%esp, %%edi; and $-16, %%esp; sub %1, %%esp; call *%0;"
                         "mov %%edi, %%esp"
                         : "+a"(function)
                         : "S"(offset)
                         : "ecx", "edx", "edi", "memory", "cc");
        CHECK(!journal()->stack_was_misaligned, "HUD_DrawNormalTriangles");
    }
    game_stop();
}
#endif

void test_hooks(void)
{
    RUN(each_hook_has_its_place_round_the_client);
    RUN(no_hook_runs_before_initialize_or_after_shutdown);
    RUN(the_client_gets_the_patched_tables_and_the_engine_keeps_its_own);
    RUN(a_client_that_refuses_to_start_takes_the_plugin_with_it);
    RUN(initializing_again_replaces_the_plugin);
    RUN(tables_of_other_versions_are_kept_from_the_plugin);
    RUN(the_plugin_hears_of_each_temporary_entity_that_the_engine_takes);
    RUN(the_render_api_reaches_the_plugin_though_the_client_does_not_ask);
    RUN(the_client_has_no_mouse_or_keys_while_the_plugin_holds_them);
#if defined(__i386__) && defined(__linux__)
    RUN(the_stack_is_realigned_for_what_the_proxy_calls);
#endif
}

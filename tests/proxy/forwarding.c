/* However the engine finds the proxy's functions, and the proxy the client's, every
 * call arrives. */
#include "check.h"
#include "fake_engine.h"
#include "game.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

static const char *proxy;

static bool is_extension(entry_point entry)
{
    return entry >= ENTRY_HUD_ClipMoveToEntity && entry < XASH3D_SLOT_COUNT;
}

static int times_received(entry_point entry)
{
    char word[64];
    snprintf(word, sizeof word, "%s ", entry_name(entry));
    int count = 0;
    for (const char *at = journal()->names; (at = strstr(at, word)) != NULL; at++)
        count++;
    return count;
}

static void check_forwarded(entry_point entry, engine_function function)
{
    const char *name = entry_name(entry);
    CHECK(function, name);
    call_outcome outcome = call_entry(entry, function);
    CHECK(times_received(entry) == 1, name);
    CHECK(!outcome.has_result || outcome.result == FAKE_RESULT(entry), name);

    /* The last argument of this one is the table that the plugin is there to replace. */
    int count = entry == ENTRY_HUD_GetStudioModelInterface ? 2 : CALL_ARGUMENT_LIMIT;
    for (int i = 0; i < count; i++)
        CHECK(journal()->arguments.values[i] == outcome.sent.values[i], name);
}

/* Calls a client's whole life, with the shutdown last. */
static void check_all_forwarded(const engine_function functions[ENTRY_COUNT])
{
    for (entry_point entry = 0; entry < ENTRY_COUNT; entry++)
        if (functions[entry] && entry != ENTRY_HUD_Shutdown)
            check_forwarded(entry, functions[entry]);
    check_forwarded(ENTRY_HUD_Shutdown, functions[ENTRY_HUD_Shutdown]);
}

/* The slots that it did not fill keep a mark. */
static fake_table ask_for_table(const char *export_name)
{
    fake_table table = fake_render;
    engine_function fill = game_find(export_name);
    CHECK(fill, export_name);
    ((void (*)(void *))fill)(&table);
    return table;
}

static bool is_untouched(const fake_table *table, size_t slot)
{
    return table->slots[slot] == fake_render.slots[slot];
}

static void every_export_is_forwarded_with_its_arguments_and_result(void)
{
    game_start(proxy, "fake-names");
    engine_function functions[ENTRY_COUNT];
    for (entry_point entry = 0; entry < ENTRY_COUNT; entry++) {
        functions[entry] = game_find(entry_name(entry));
        CHECK(is_extension(entry) == !functions[entry], entry_name(entry));
    }
    check_all_forwarded(functions);
    game_stop();
}

static void check_goldsrc_table(const char *real_client)
{
    enum {
        SHARED = ENTRY_HUD_GetRenderInterface
    };
    game_start(proxy, real_client);
    fake_table table = ask_for_table("F");
    engine_function functions[ENTRY_COUNT] = {0};
    memcpy(functions, table.slots, SHARED * sizeof *functions);
    functions[ENTRY_HUD_GetPlayerTeam] = table.slots[SHARED];
    functions[ENTRY_ClientFactory] = table.slots[SHARED + 1];
    CHECK(is_untouched(&table, SHARED + 2), real_client);

    for (entry_point entry = 0; entry < ENTRY_COUNT; entry++)
        if (entry < ENTRY_HUD_GetRenderInterface || functions[entry])
            CHECK(functions[entry] == game_find(entry_name(entry)), entry_name(entry));
    check_all_forwarded(functions);
    game_stop();
}

static void f_gives_the_wrappers(void)
{
    check_goldsrc_table("fake-names");
}

static void a_client_may_export_only_f(void)
{
    check_goldsrc_table("fake-f");
}

static void check_xash3d_table(const char *real_client)
{
    game_start(proxy, real_client);
    fake_table table = ask_for_table("GetClientAPI");
    engine_function functions[ENTRY_COUNT] = {0};
    memcpy(functions, table.slots, XASH3D_SLOT_COUNT * sizeof *functions);
    CHECK(is_untouched(&table, XASH3D_SLOT_COUNT), real_client);

    for (entry_point entry = 0; entry < XASH3D_SLOT_COUNT; entry++)
        CHECK(is_extension(entry) ? functions[entry] != NULL
                                  : functions[entry] == game_find(entry_name(entry)),
              entry_name(entry));
    check_all_forwarded(functions);
    game_stop();
}

static void get_client_api_gives_the_wrappers(void)
{
    check_xash3d_table("fake-names");
}

static void a_client_may_export_only_get_client_api(void)
{
    check_xash3d_table("fake-get-client-api");
}

static void extensions_that_the_client_lacks_are_not_offered(void)
{
    game_start(proxy, "fake-mandatory");
    fake_table table = ask_for_table("GetClientAPI");
    for (entry_point entry = 0; entry < XASH3D_SLOT_COUNT; entry++)
        CHECK(is_untouched(&table, entry) == is_extension(entry), entry_name(entry));
    game_stop();
}

static void optional_exports_that_the_client_lacks_have_harmless_defaults(void)
{
    game_start(proxy, "fake-mandatory");
    check_forwarded(ENTRY_Initialize, game_find("Initialize"));
    const intptr_t defaults[ENTRY_COUNT] = {
        [ENTRY_HUD_GetStudioModelInterface] = 1,
        [ENTRY_HUD_GetRenderInterface] = 1,
        [ENTRY_ClientFactory] = (intptr_t)game_find("CreateInterface"),
    };
    for (entry_point entry = ENTRY_HUD_VoiceStatus; entry < ENTRY_COUNT; entry++) {
        if (is_extension(entry))
            continue;
        CHECK(game_call(entry).result == defaults[entry], entry_name(entry));
        CHECK(times_received(entry) == 0, entry_name(entry));
    }

    int failed = 0;
    ((void *(*)(const char *, int *))game_find("CreateInterface"))("VClientVGUI001", &failed);
    CHECK(failed == 1, "CreateInterface");
    check_forwarded(ENTRY_HUD_Shutdown, game_find("HUD_Shutdown"));
    game_stop();
}

void test_forwarding(const char *proxy_module)
{
    proxy = proxy_module;
    RUN(every_export_is_forwarded_with_its_arguments_and_result);
    RUN(f_gives_the_wrappers);
    RUN(get_client_api_gives_the_wrappers);
    RUN(a_client_may_export_only_f);
    RUN(a_client_may_export_only_get_client_api);
    RUN(extensions_that_the_client_lacks_are_not_offered);
    RUN(optional_exports_that_the_client_lacks_have_harmless_defaults);
}

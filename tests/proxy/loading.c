/* Finding the real client, and what the player is told when that fails. */
#include "check.h"
#include "fake_engine.h"
#include "game.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

static const char *proxy;

static engine_variable *find_xash3d_variable(const char *name)
{
    static engine_variable variable;
    return strcmp(name, "host_ver") == 0 ? &variable : NULL;
}

static void check_refused(const char *cause)
{
    fake_engine.client.find_variable = find_xash3d_variable;
    CHECK(game_call(ENTRY_Initialize).result == 0, cause);
    CHECK(strstr(fake_console, cause), fake_console);
    CHECK(strstr(fake_console, "Name it client_orig" MODULE_SUFFIX), fake_console);

    /* Whatever the engine goes on to call, nothing reaches a client. */
    for (entry_point entry = ENTRY_HUD_Init; entry < ENTRY_COUNT; entry++)
        if (game_find(entry_name(entry)))
            game_call(entry);
    CHECK(journal()->calls_since_load == 0, cause);
    game_stop();
}

static void a_missing_client_is_named_with_the_place_where_it_was_sought(void)
{
    game_start(proxy, NULL);
    check_refused(GAME_FOLDER "client_orig" MODULE_SUFFIX ": ");
}

static void the_client_of_its_own_width_comes_before_the_shared_name(void)
{
    const char *own = sizeof(void *) == 8 ? GAME_FOLDER "client_orig_64" MODULE_SUFFIX
                                          : GAME_FOLDER "client_orig_32" MODULE_SUFFIX;
    game_start(proxy, "fake-names");
    CHECK(rename(GAME_FOLDER "client_orig" MODULE_SUFFIX, own) == 0, own);
    CHECK(game_call(ENTRY_Initialize).result != 0, "Initialize");
    game_call(ENTRY_HUD_Shutdown);
    game_stop();
    CHECK(remove(own) == 0, own);
}

static void a_file_that_is_no_library_is_named(void)
{
    game_start(proxy, "fake-names");
    game_name_real_client("./CTestTestfile.cmake");
    check_refused("CTestTestfile.cmake: ");
}

static void an_encrypted_client_is_called_that(void)
{
    static const uint8_t start[96] = {[64] = 0x78, 0x56, 0x34, 0x12};
    game_start(proxy, NULL);
    FILE *file = fopen(GAME_FOLDER "client_orig" MODULE_SUFFIX, "wb");
    CHECK(file && fwrite(start, sizeof start, 1, file) == 1 && fclose(file) == 0, "writing");
    fake_engine.client.find_variable = find_xash3d_variable;
    CHECK(game_call(ENTRY_Initialize).result == 0, "Initialize");
    CHECK(strstr(fake_console, " is encrypted") && strstr(fake_console, "its old name"),
          fake_console);
    game_stop();
}

static void a_missing_mandatory_export_is_named(void)
{
    game_start(proxy, "fake-broken");
    check_refused("client_orig" MODULE_SUFFIX " lacks the function HUD_Init");
}

static void the_proxy_does_not_load_itself(void)
{
    game_start(proxy, "fake-names");
    game_name_real_client(GAME_FOLDER "client" MODULE_SUFFIX);
    check_refused("is Marrow itself");
}

/* A player who installs twice has renamed the first proxy over the game's client. */
static void the_proxy_does_not_load_a_copy_of_itself(void)
{
    game_start(proxy, proxy);
    check_refused("client_orig" MODULE_SUFFIX " is Marrow itself");
}

static void the_environment_can_name_the_client(void)
{
    game_start(proxy, "fake-broken");
    game_name_real_client("./fake-names" MODULE_SUFFIX);
    CHECK(game_call(ENTRY_CL_IsThirdPerson).result == FAKE_RESULT(ENTRY_CL_IsThirdPerson), proxy);
    game_stop();
}

static void the_client_stays_after_shutdown_and_goes_with_the_proxy(void)
{
    for (int restart = 0; restart < 2; restart++) {
        game_start(proxy, "fake-names");
        game_call(ENTRY_Initialize);
        game_call(ENTRY_HUD_Shutdown);
        game_call(ENTRY_CreateInterface);
        CHECK(journal()->calls_since_load == 3, journal()->names);
        game_stop();
    }
}

static void the_factory_offers_the_views_of_its_own_version_only(void)
{
    game_start(proxy, "fake-mandatory");
    void *(*create)(const char *, int *) =
        (void *(*)(const char *, int *))game_find("CreateInterface");
    int failed = 0;
    CHECK(!create("MarrowViews001", &failed) && failed == 1, "before Initialize");
    game_call(ENTRY_Initialize);
    CHECK(create("MarrowViews001", &failed) && failed == 0, "its own");
    CHECK(!create("MarrowViews002", &failed) && failed == 1, "a later one");
    CHECK(!create("MarrowViews00", NULL) && !create(NULL, NULL), "no version");
    game_call(ENTRY_HUD_Shutdown);
    CHECK(!create("MarrowViews001", NULL), "after HUD_Shutdown");
    game_stop();
}

void test_loading(const char *proxy_module)
{
    proxy = proxy_module;
    RUN(a_missing_client_is_named_with_the_place_where_it_was_sought);
    RUN(the_client_of_its_own_width_comes_before_the_shared_name);
    RUN(a_file_that_is_no_library_is_named);
    RUN(an_encrypted_client_is_called_that);
    RUN(a_missing_mandatory_export_is_named);
    RUN(the_proxy_does_not_load_itself);
    RUN(the_proxy_does_not_load_a_copy_of_itself);
    RUN(the_environment_can_name_the_client);
    RUN(the_client_stays_after_shutdown_and_goes_with_the_proxy);
    RUN(the_factory_offers_the_views_of_its_own_version_only);
}

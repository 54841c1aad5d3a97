#include "game.h"

#include "check.h"
#include "fake_engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <dlfcn.h>
#endif

static void *library;

static void install(const char *module, const char *path)
{
    remove(path);
    if (!module)
        return;
    char name[128];
    snprintf(name, sizeof name, "%s" MODULE_SUFFIX, module);
    FILE *from = fopen(name, "rb"), *to = fopen(path, "wb");
    CHECK(from && to, name);
    static char bytes[65536];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, from)) > 0;)
        CHECK(fwrite(bytes, 1, size, to) == size, path);
    CHECK(fclose(from) == 0 && fclose(to) == 0, path);
}

void game_start(const char *proxy, const char *real_client)
{
    static const char path[] = GAME_FOLDER "client" MODULE_SUFFIX;
    install(proxy, path);
    install(real_client, GAME_FOLDER "client_orig" MODULE_SUFFIX);
    fake_engine_reset();
    *journal() = (call_journal){0};
#ifdef _WIN32
    library = LoadLibraryA(path);
    CHECK(library, path);
#else
    library = dlopen(path, RTLD_NOW);
    CHECK(library, dlerror());
#endif
}

void game_stop(void)
{
#ifdef _WIN32
    FreeLibrary(library);
#else
    dlclose(library);
#endif
    game_name_real_client("");
}

void game_name_real_client(const char *path)
{
#ifdef _WIN32
    _putenv_s("MARROW_REAL_CLIENT", path);
#else
    setenv("MARROW_REAL_CLIENT", path, 1);
#endif
}

engine_function game_find(const char *name)
{
#ifdef _WIN32
    return (engine_function)GetProcAddress(library, name);
#else
    void *symbol = dlsym(library, name);
    engine_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
#endif
}

call_outcome game_call(entry_point entry)
{
    engine_function function = game_find(entry_name(entry));
    CHECK(function, entry_name(entry));
    return call_entry(entry, function);
}

#include "client/real_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME(kind, result, name, parameters, arguments) #name,
static const char *const export_names[] = {CLIENT_EXPORTS(NAME)};
static const char *const extension_names[CLIENT_EXTENSION_COUNT] = {CLIENT_EXTENSION_NAMES};

static const char *first_missing(const real_client *client)
{
    for (size_t i = 0; i < CLIENT_MANDATORY_COUNT; i++)
        if (!client->functions[i])
            return export_names[i];
    return NULL;
}

static void find_by_name(void *library, engine_function *functions, const char *const *names,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        functions[i] = platform_find_function(library, names[i]);
}

static void fill_gaps(engine_function *functions, const engine_function *found, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!functions[i])
            functions[i] = found[i];
}

static void ask_as_xash3d(real_client *client, engine_function get_client_api)
{
    union {
        engine_function room[REAL_CLIENT_SPARE_SLOTS];
        client_xash3d_table table;
    } answer = {{0}};
    ((void (*)(void *))get_client_api)(&answer);
    fill_gaps(client->functions, answer.table.common, CLIENT_COMMON_COUNT);
    fill_gaps(&client->functions[CLIENT_HUD_GetRenderInterface], &answer.table.get_render_interface,
              1);
    fill_gaps(client->extensions, answer.table.extensions, CLIENT_EXTENSION_COUNT);
}

/* The caller removes the arguments, so this stands in for a hook of any signature. */
static void do_nothing(void)
{
}

static void ask_as_goldsrc(real_client *client, engine_function f)
{
    for (size_t i = 0; i < REAL_CLIENT_SPARE_SLOTS; i++)
        client->security_hooks[i] = do_nothing;

    /* A secured client reads these slots before it overwrites them. */
    void *const question[] = {client->security_services, NULL, client->security_hooks};
    union {
        engine_function functions[REAL_CLIENT_SPARE_SLOTS];
        void *pointers[REAL_CLIENT_SPARE_SLOTS];
    } table = {{0}};
    memcpy(table.pointers, question, sizeof question);
    ((void (*)(void *))f)(&table);

    for (size_t i = 0; i < sizeof question / sizeof *question; i++)
        if (table.pointers[i] == question[i])
            table.functions[i] = NULL;
    fill_gaps(client->functions, table.functions, CLIENT_GOLDSRC_COUNT);
}

static void find_functions(real_client *client)
{
    find_by_name(client->library, client->functions, export_names, CLIENT_EXPORT_COUNT);
    find_by_name(client->library, client->extensions, extension_names, CLIENT_EXTENSION_COUNT);

    engine_function get_client_api = platform_find_function(client->library, "GetClientAPI");
    if (get_client_api && first_missing(client))
        ask_as_xash3d(client, get_client_api);
    engine_function f = platform_find_function(client->library, "F");
    if (f && first_missing(client))
        ask_as_goldsrc(client, f);
}

void real_client_load(real_client *client)
{
    platform_failure *failure = &client->failure;
    const char *name = getenv("MARROW_REAL_CLIENT");
    if (name && *name) {
        client->library = platform_open_library(name, failure);
    } else {
        /* The first is for a folder that has clients of both widths. */
        name = sizeof(void *) == 8 ? "client_orig_64" PLATFORM_LIBRARY_SUFFIX
                                   : "client_orig_32" PLATFORM_LIBRARY_SUFFIX;
        client->library = platform_open_library_beside_plugin(name, &(platform_failure){0});
        if (!client->library) {
            name = "client_orig" PLATFORM_LIBRARY_SUFFIX;
            client->library = platform_open_library_beside_plugin(name, failure);
        }
    }
    if (!client->library)
        return;

    find_functions(client);
    const char *missing = first_missing(client);
    if (missing)
        snprintf(failure->text, sizeof failure->text, "%s lacks the function %s", name, missing);
    else if (platform_find_function(client->library, "MarrowProxy"))
        snprintf(failure->text, sizeof failure->text, "%s is Marrow itself", name);
    else
        return;
    real_client_unload(client);
}

void real_client_unload(real_client *client)
{
    memset(client->functions, 0, sizeof client->functions);
    memset(client->extensions, 0, sizeof client->extensions);
    if (client->library)
        platform_close_library(client->library);
    client->library = NULL;
}

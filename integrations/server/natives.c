/* The AMX Mod X module: the natives of marrow.inc, which are NextClientServerApi's for materials.
 * Like those, they never open a preset. */
#include "server.h"

#include <stdio.h>
#include <string.h>

typedef int add_natives_function(const amxx_native *natives);
typedef const char *get_string_function(void *script, int32_t address, int buffer, int *length);

static get_string_function *get_string;

/* Each argument has a buffer of its own, of which AMX Mod X has four. */
static const char *text_at(void *script, const int32_t *arguments, int index)
{
    int length;
    return get_string(script, arguments[index], index - 1, &length);
}

static float float_at(const int32_t *arguments, int index)
{
    float value;
    memcpy(&value, &arguments[index], sizeof value);
    return value;
}

static bool is_callable(const int32_t *arguments, int32_t count, mrw_error *error)
{
    if (!server.sender)
        return FAIL(error, "Metamod has not loaded the module");
    return arguments[0] >= count * (int32_t)sizeof *arguments ||
           FAIL(error, "it takes %d arguments", count);
}

static int32_t conclude(const char *native, bool succeeded, const mrw_error *error)
{
    if (!succeeded && server.engine)
        say("%s: %s", native, error->message);
    return succeeded;
}

static bool read_binding(void *script, const int32_t *arguments, setting *binding, mrw_error *error)
{
    return is_callable(arguments, 3, error) &&
           setting_make(binding, text_at(script, arguments, 2), text_at(script, arguments, 3), 0,
                        error);
}

static int32_t ncl_mat_bind(void *script, const int32_t *arguments)
{
    mrw_error error;
    setting binding;
    bool done = read_binding(script, arguments, &binding, &error) &&
                entities_put((uint32_t)arguments[1], &binding, &error);
    return conclude(__func__, done, &error);
}

/* It says nothing, since scripts unbind what may not be bound. */
static int32_t ncl_mat_unbind(void *script, const int32_t *arguments)
{
    setting binding;
    return read_binding(script, arguments, &binding, NULL) &&
           entities_unbind((uint32_t)arguments[1], &binding, NULL);
}

static int32_t ncl_mat_clear(void *script, const int32_t *arguments)
{
    (void)script;
    mrw_error error;
    bool done = is_callable(arguments, 1, &error) && entities_clear((uint32_t)arguments[1], &error);
    return conclude(__func__, done, &error);
}

static bool put_value(const int32_t *arguments, const char *key, int index, mrw_error *error)
{
    setting item;
    return setting_make(&item, key, NULL, float_at(arguments, index), error) &&
           entities_put((uint32_t)arguments[1], &item, error);
}

static int32_t ncl_mat_param(void *script, const int32_t *arguments)
{
    mrw_error error;
    if (!is_callable(arguments, 4, &error))
        return conclude(__func__, false, &error);
    char key[TEXT_SIZE + 1]; /* so that one that was cut short is still too long */
    snprintf(key, sizeof key, "%s/%s", text_at(script, arguments, 2),
             text_at(script, arguments, 3));
    return conclude(__func__, put_value(arguments, key, 4, &error), &error);
}

static int32_t ncl_mat_param_all(void *script, const int32_t *arguments)
{
    mrw_error error;
    bool done = is_callable(arguments, 3, &error) &&
                put_value(arguments, text_at(script, arguments, 2), 3, &error);
    return conclude(__func__, done, &error);
}

static int32_t ncl_mat_through_walls(void *script, const int32_t *arguments)
{
    (void)script;
    mrw_error error;
    bool done = is_callable(arguments, 2, &error) &&
                entities_set_through_walls((uint32_t)arguments[1], arguments[2] != 0, &error);
    return conclude(__func__, done, &error);
}

/* The engine's own downloads stand in for NextClient's private ones. */
static bool offer(const char *path, const char *client_path, mrw_error *error)
{
    if (server.has_map)
        return FAIL(error, "call it in plugin_precache");
    if (strcmp(path, client_path) != 0)
        return FAIL(error, "%s must have the same path on clients", path);
    int size;
    uint8_t *bytes = server.engine->load_file(path, &size);
    if (!bytes)
        return FAIL(error, "there is no %s", path);
    server.engine->free_file(bytes);
    return downloads_add(&server.downloads, path, error);
}

static int32_t ncl_upload_file(void *script, const int32_t *arguments)
{
    mrw_error error;
    bool done = is_callable(arguments, 2, &error) &&
                offer(text_at(script, arguments, 1), text_at(script, arguments, 2), &error);
    return conclude(__func__, done, &error);
}

int AMXX_Query(int *version, amxx_module *module)
{
    if (*version != AMXX_VERSION) {
        *version = AMXX_VERSION;
        return AMXX_WRONG_VERSION;
    }
    *module = (amxx_module){.name = "Marrow",
                            .author = "The Marrow project",
                            .version = mrw_version(),
                            .log_tag = "MARROW",
                            .library = "marrow",
                            .library_class = ""};
    return AMXX_OK;
}

int AMXX_Attach(unread_function (*find)(const char *name))
{
    static const amxx_native natives[] = {
        {"ncl_mat_bind", ncl_mat_bind},           {"ncl_mat_unbind", ncl_mat_unbind},
        {"ncl_mat_clear", ncl_mat_clear},         {"ncl_mat_param", ncl_mat_param},
        {"ncl_mat_param_all", ncl_mat_param_all}, {"ncl_mat_through_walls", ncl_mat_through_walls},
        {"ncl_upload_file", ncl_upload_file},     {NULL, NULL}};
    add_natives_function *add_natives = (add_natives_function *)find("AddNatives");
    get_string = (get_string_function *)find("GetAmxString");
    if (!add_natives || !get_string)
        return AMXX_MISSING_FUNCTION;
    add_natives(natives);
    return AMXX_OK;
}

int AMXX_PluginsLoaded(void)
{
    return AMXX_OK;
}

int AMXX_Detach(void)
{
    return AMXX_OK;
}

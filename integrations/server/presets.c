/* Reads presets with the client's own code, so that the owner hears of a fault that players would
 * only see as a plain model. The files that this opens are the ones that they must download. */
#include "server.h"

#include <marrow/material.h>
#include <marrow/renderer.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Downloads. */

static bool is_listed(const download_list *list, const char *path)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->paths[i], path) == 0)
            return true;
    }
    return false;
}

bool downloads_add(download_list *list, const char *path, mrw_error *error)
{
    const char *dot = strchr(path, '.');
    size_t length = strlen(path);
    if (length >= DOWNLOAD_PATH_SIZE || !dot || strlen(dot) != 4 || strchr(dot + 1, '.') ||
        *path == '/' || strpbrk(path, "\\:~"))
        return FAIL(error,
                    "players cannot download %s: its path must be relative, with at most %d "
                    "bytes, one dot, an ending of three letters, and no \\, : or ~",
                    path, DOWNLOAD_PATH_SIZE - 1);
    if (is_listed(list, path))
        return true;
    if (list->count == MAX_DOWNLOADS)
        return FAIL(error, "%s: at most %d files can be offered for download", path, MAX_DOWNLOADS);
    memcpy(list->paths[list->count++], path, length + 1);
    return true;
}

void downloads_report_late(const download_list *wanted)
{
    for (uint32_t i = 0; i < wanted->count; i++) {
        if (!is_listed(&server.downloads, wanted->paths[i]))
            say("%s is not offered for download until a map starts with it in the rules",
                wanted->paths[i]);
    }
}

/* The game's files. */

/* A file that the engine has loaded. It lasts from open_file to close_file. */
typedef struct loaded_file {
    uint8_t *bytes;
    size_t position;
} loaded_file;

static void close_file(void *user, void *file)
{
    (void)user;
    server.engine->free_file(((loaded_file *)file)->bytes);
    free(file);
}

static void *open_file(void *opened, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    int length = 0;
    uint8_t *bytes = server.engine->load_file(request->path, &length);
    if (!bytes)
        return NULL;
    loaded_file *file = malloc(sizeof *file);
    if (!file) {
        mrw_set_error(error, MRW_ERROR_OUT_OF_MEMORY, "out of memory");
    } else if (downloads_add(opened, request->path, error)) {
        *file = (loaded_file){.bytes = bytes};
        *size = (uint64_t)length;
        return file;
    } else {
        error->code = MRW_ERROR_UNREADABLE;
    }
    server.engine->free_file(bytes);
    free(file);
    return NULL;
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    loaded_file *loaded = file;
    memcpy(destination, loaded->bytes + loaded->position, size);
    loaded->position += size;
    return true;
}

/* Presets. */

mrw_renderer *presets_open(download_list *opened, mrw_error *error)
{
    const mrw_files files = {
        .open = open_file, .read = read_file, .close = close_file, .user = opened};
    return mrw_renderer_create(&(mrw_renderer_desc){.files = files}, error);
}

/* A preset is checked once, when it is first named. */
static bool load(mrw_renderer *reader, const char *path, uint32_t *index, mrw_error *error)
{
    uint32_t known = 0;
    while (mrw_get_preset(reader, known))
        known++;
    return mrw_load_preset(reader, path, index, error) &&
           (*index < known || mrw_check_materials(reader, &(mrw_check_desc){.path = path}, error));
}

bool presets_choose(mrw_renderer *reader, const char *path, const char *pattern, finish *chosen,
                    mrw_error *error)
{
    uint32_t preset;
    if (!load(reader, path, &preset, error))
        return false;
    /* Every spelling of a path becomes its first, which is the one that is offered. */
    path = mrw_get_preset(reader, preset)->path;
    char names[200] = "";
    const mrw_preset_material *material;
    for (uint32_t i = 0; (material = mrw_get_preset_material(reader, preset, i)); i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", material->name);
        setting binding;
        if (matches(pattern, material->name) &&
            !(setting_make(&binding, path, material->name, 0, error) &&
              settings_put(&chosen->bindings, &binding, error)))
            return false;
    }
    return chosen->bindings.count > 0 ||
           FAIL(error, "%s has no material \"%s\"; it has: %s", path, pattern, names);
}

static const mrw_preset_material *find_material(mrw_renderer *reader, const setting *binding)
{
    uint32_t preset = 0, index = 0;
    mrw_load_preset(reader, binding->name, &preset, NULL);
    const mrw_preset_material *material;
    do {
        material = mrw_get_preset_material(reader, preset, index++);
        assert(material);
    } while (strcmp(material->name, binding->material) != 0);
    return material;
}

static bool check_value(const mrw_parameter_info *parameter, float value, mrw_error *error)
{
    if (parameter->bounded && (value < parameter->min || value > parameter->max))
        return FAIL(error, "%s is %g; it must be from %g to %g", parameter->name, value,
                    parameter->min, parameter->max);
    return parameter->widget != MRW_WIDGET_CHOICE || value == floorf(value) ||
           FAIL(error, "%s is %g; it must be a whole number", parameter->name, value);
}

/* Each key names its texture, so that two rules on one entity keep their values apart. */
bool presets_set_value(mrw_renderer *reader, finish *chosen, const char *key, float value,
                       mrw_error *error)
{
    bool is_used = false;
    char names[400] = "";
    for (uint32_t i = 0; i < chosen->bindings.count; i++) {
        const mrw_preset_material *material = find_material(reader, &chosen->bindings.items[i]);
        const mrw_program_info *program = mrw_find_program(reader, material->program, NULL);
        for (uint32_t p = 0; program && p < program->parameter_count; p++) {
            const mrw_parameter_info *parameter = mrw_program_get_parameter(program, p);
            if (!parameter->instance)
                continue;
            size_t used = strlen(names);
            if (!strstr(names, parameter->name))
                snprintf(names + used, sizeof names - used, " %s", parameter->name);
            char full_key[2 * TEXT_SIZE];
            snprintf(full_key, sizeof full_key, "%s/%s", material->texture, parameter->name);
            if (!matches(key, strchr(key, '/') ? full_key : parameter->name))
                continue;
            setting item;
            if (!check_value(parameter, value, error) ||
                !setting_make(&item, full_key, NULL, value, error) ||
                !settings_put(&chosen->values, &item, error))
                return false;
            is_used = true;
        }
    }
    return is_used || FAIL(error, "none of these materials has a value \"%s\"; a server can set:%s",
                           key, names);
}

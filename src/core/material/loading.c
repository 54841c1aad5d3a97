#include "core/material/loading.h"

#include "core/material/material_reader.h"

#include <string.h>

#define MOST_NOTICES 8

/* They are held back, since they mean nothing if a later fault costs the whole file. */
typedef struct notices {
    mrw_error lines[MOST_NOTICES];
    uint32_t count;
} notices;

static void note_fault(void *user, const mrw_fault *fault)
{
    notices *noted = user;
    if (fault->effect == MRW_FAULT_WARNING || noted->count++ >= MOST_NOTICES)
        return;
    mrw_set_error(&noted->lines[noted->count - 1], MRW_OK, "%.980s (the %s is ignored)",
                  fault->message, fault->effect == MRW_FAULT_IMAGE ? "image" : "material");
}

static void log_notices(const mrw_log *log, const notices *noted, const char *file)
{
    for (uint32_t i = 0; i < noted->count && i < MOST_NOTICES; i++)
        mrw_log_message(log, MRW_LOG_WARNING, noted->lines[i].message);
    if (noted->count > MOST_NOTICES) {
        mrw_error rest;
        mrw_set_error(&rest, MRW_OK, "%.600s: it has %u faults in all; marrow check lists them",
                      file, noted->count);
        mrw_log_message(log, MRW_LOG_WARNING, rest.message);
    }
}

mrw_document *mrw_load_document(mrw_materials *materials, const mrw_memory_file *file,
                                bool is_preset, mrw_error *error)
{
    notices noted;
    noted.count = 0;
    mrw_faults faults = {.file = file->name, .report = note_fault, .user = &noted};
    mrw_material_reader reader = {.materials = materials, .in_preset = is_preset};
    cJSON *tree = mrw_json_parse(file->data, file->size, &materials->device->allocator, &faults);
    mrw_document *document = mrw_read_document(&reader, &(mrw_json){tree, NULL, 0, &faults});
    cJSON_Delete(tree);
    if (document)
        log_notices(&materials->device->log, &noted, file->name);
    else
        mrw_faults_verdict(&faults, error);
    return document;
}

mrw_document *mrw_materials_read_preset(mrw_materials *materials, const char *path,
                                        mrw_error *error)
{
    if (!mrw_check_game_path(path, MRW_PATH_PRESET, error))
        return NULL;
    /* A callback may free the caller's. */
    char name[MRW_LIMIT_PATH + 1];
    memcpy(name, path, strlen(path) + 1);

    uint32_t session = materials->models->session;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &materials->device->allocator};
    mrw_document *preset = NULL;
    bool was_read =
        mrw_read_game_file(&materials->game, name, MRW_LIMIT_JSON_BYTES, &arena, &file, error);
    if (session != materials->models->session)
        mrw_set_error(error, MRW_ERROR_CANCELLED, "%s: the map changed while it was being read",
                      name);
    else if (was_read)
        preset = mrw_load_document(materials, &file, true, error);
    else
        mrw_locate_error(error, "%s", name);
    mrw_arena_release(&arena);
    return preset;
}

mrw_material *mrw_materials_parse(mrw_materials *materials, const char *json, mrw_error *error)
{
    mrw_faults faults = {0};
    mrw_material_reader reader = {.materials = materials};
    cJSON *tree = mrw_json_parse(json, strlen(json), &materials->device->allocator, &faults);
    mrw_material *material = mrw_read_material(&reader, &(mrw_json){tree, NULL, 0, &faults});
    cJSON_Delete(tree);
    if (mrw_faults_verdict(&faults, error))
        return material;
    mrw_material_free(&materials->images, material);
    return NULL;
}

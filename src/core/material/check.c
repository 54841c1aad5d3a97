/* Finds every fault of a document or preset, and of its images. It leaves the caches alone. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/material/image_file.h"
#include "core/material/material_reader.h"

#include <string.h>

/* Images are read last, when nothing is held that a file callback could free. */
typedef struct named_image {
    char path[MRW_LIMIT_PATH + 1];
    char key_path[MRW_KEY_PATH_SIZE];
    uint32_t line;
} named_image;

typedef struct image_list {
    named_image items[MRW_LIMIT_IMAGES_IN_FILE];
    uint32_t count;
} image_list;

static void note_image(void *user, const mrw_json *path)
{
    image_list *list = user;
    named_image *image = &list->items[list->count++];
    memcpy(image->path, path->node->valuestring, strlen(path->node->valuestring) + 1);
    mrw_json_key_path(path, image->key_path);
    image->line = mrw_json_line(path);
}

static void warn_if_unused(const mrw_json *entry, const mrw_model *model)
{
    mrw_guess guess = {.wrong = entry->node->string};
    uint64_t key = mrw_spelled_key(guess.wrong);
    for (uint32_t i = 0; i < model->info.texture_count; i++) {
        if (mrw_keys_match(model->textures[i].keys, key))
            return;
        mrw_guess_consider(&guess, model->textures[i].info.name);
    }
    mrw_error cause;
    mrw_set_error(&cause, MRW_OK, "%.200s has no such texture%s", mrw_file_name(model->info.path),
                  mrw_guess_or_list(&guess, "it has"));
    mrw_json_report(entry, MRW_FAULT_WARNING, &cause);
}

/* No server can change a document's values, so what is switched off there never shows. */
static void warn_if_switched_off(const mrw_json *entry)
{
    static const char *const switches[][2] = {
        {"uPattern", "uLayerMix"},     {"uWearMap", "uWear"},
        {"uUnderlay", "uWear"},        {"uSphereMap", "uReflectivity"},
        {"uDissolveMap", "uDissolve"}, {"uGlowStrength", "uOutlineWidth"},
    };
    mrw_json parameters = mrw_json_optional(entry, "params");
    const char *program = cJSON_GetStringValue(mrw_json_optional(entry, "program").node);
    bool built_in = program && (!strcmp(program, "studio") || !strcmp(program, "weapon_finish"));
    for (size_t i = 0; built_in && i < MRW_COUNT_OF(switches); i++) {
        mrw_json idle = mrw_json_optional(&parameters, switches[i][0]);
        bool is_set = cJSON_IsObject(idle.node) || cJSON_GetNumberValue(idle.node) > 0;
        if (!is_set || mrw_json_optional(&parameters, switches[i][1]).node)
            continue;
        mrw_error cause;
        mrw_set_error(&cause, MRW_OK, "this shows only once %s is set above 0", switches[i][1]);
        mrw_json_report(&idle, MRW_FAULT_WARNING, &cause);
    }
}

static void check_text(mrw_materials *materials, const mrw_memory_file *file,
                       const mrw_model *model, image_list *images, mrw_faults *faults)
{
    cJSON *tree = mrw_json_parse(file->data, file->size, &materials->device->allocator, faults);
    mrw_json root = {tree, NULL, 0, faults};
    mrw_json list = mrw_json_optional(&root, "materials");
    mrw_material_reader reader = {
        .materials = materials,
        .in_preset = cJSON_IsArray(list.node),
        .found_image = note_image,
        .user = images,
    };
    mrw_document_free(&materials->images, mrw_read_document(&reader, &root));
    if (model && cJSON_IsObject(list.node)) {
        for (mrw_json entry = mrw_json_first(&list);
             entry.node && entry.index < MRW_LIMIT_DOCUMENT_ENTRIES; mrw_json_next(&entry)) {
            warn_if_unused(&entry, model);
            warn_if_switched_off(&entry);
        }
    }
    cJSON_Delete(tree);
}

static void check_image(const mrw_materials *materials, const named_image *named,
                        mrw_faults *faults)
{
    mrw_error cause;
    mrw_image image = {0};
    if (!mrw_read_image(&materials->game, named->path, &materials->device->allocator, &image,
                        &cause))
        mrw_faults_add(faults, MRW_FAULT_IMAGE, named->line, named->key_path, &cause);
    mrw_release(&materials->device->allocator, image.rgba);
}

static bool obtain(const mrw_materials *materials, mrw_memory_file *file, mrw_arena *arena,
                   mrw_error *error)
{
    uint32_t session = materials->models->session;
    mrw_source source = {.files = materials->game.files, .size_limit = MRW_LIMIT_JSON_BYTES};
    if (!file->data && !mrw_source_read(&source, file->name, arena, file, error))
        return false;
    return session == materials->models->session ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED, "the map changed while it was being read");
}

bool mrw_materials_check(mrw_materials *materials, const mrw_check_desc *desc, mrw_error *error)
{
    if (!desc->path && !desc->data)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the check a path or data");
    mrw_memory_file file = {desc->path ? desc->path : "the file", desc->data, desc->size};
    mrw_faults faults = {.file = file.name, .report = desc->report, .user = desc->user};
    mrw_error cause;
    mrw_arena arena = {.allocator = &materials->device->allocator};
    image_list *images = mrw_arena_allocate(&arena, 1, sizeof *images, &cause);
    if (images && obtain(materials, &file, &arena, &cause))
        check_text(materials, &file, mrw_cache_get(materials->models, desc->model, NULL), images,
                   &faults);
    else
        mrw_faults_reject(&faults, &cause);
    for (uint32_t i = 0; images && i < images->count; i++)
        check_image(materials, &images->items[i], &faults);
    mrw_arena_release(&arena);
    return mrw_faults_verdict(&faults, error);
}

/* Finds every fault of a document, a preset or a manifest, and of the files that it names. It
 * leaves the caches alone. */
#include "core/renderer/addon.h"

/* The places in a checked file that name other files. It lives for one check. */
typedef struct named_files {
    const mrw_json *images[MRW_LIMIT_DOCUMENT_IMAGES];
    uint32_t image_count;
    const mrw_json *strings; /* may be NULL */
} named_files;

static void warn_if_unused(const mrw_json *entry, const mrw_model *model)
{
    mrw_guess guess = {.wrong = entry->key};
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
static void warn_if_switched_off(mrw_catalog *catalog, const mrw_json *entry)
{
    static const char *const switches[][2] = {
        {"uPattern", "uLayerMix"},     {"uWearMap", "uWear"},
        {"uUnderlay", "uWear"},        {"uSphereMap", "uReflectivity"},
        {"uDissolveMap", "uDissolve"}, {"uGlowStrength", "uOutlineWidth"},
    };
    const mrw_json *parameters = mrw_json_optional(entry, "params");
    const mrw_json *name = mrw_json_optional(entry, "program");
    const mrw_manifest *manifest =
        name && name->text ? mrw_catalog_find(catalog, name->text, NULL) : NULL;
    bool built_in = manifest && manifest->program.has_contract &&
                    manifest->program.number < MRW_PROGRAM_FIRST_HOST;
    for (size_t i = 0; built_in && i < MRW_COUNT_OF(switches); i++) {
        const mrw_json *idle = mrw_json_optional(parameters, switches[i][0]);
        bool is_set = mrw_json_is(idle, MRW_JSON_OBJECT) ||
                      (mrw_json_is(idle, MRW_JSON_NUMBER) && idle->number > 0);
        if (!is_set || mrw_json_optional(parameters, switches[i][1]))
            continue;
        mrw_error cause;
        mrw_set_error(&cause, MRW_OK, "this shows only once %s is set above 0", switches[i][1]);
        mrw_json_report(idle, MRW_FAULT_WARNING, &cause);
    }
}

static void check_manifest(mrw_catalog *catalog, const mrw_json *root, named_files *named)
{
    mrw_error cause;
    const mrw_manifest *studio = mrw_catalog_get(catalog, MRW_PROGRAM_STUDIO, &cause);
    if (studio)
        mrw_manifest_read(root, studio);
    else
        mrw_json_reject(root->file, &cause);
    if (root->file->fault_count > 0)
        return;
    for (const mrw_json *item = mrw_json_optional(root, "parameters")->first; item;
         item = item->next) {
        const mrw_json *image = mrw_json_optional(item, "default");
        if (mrw_json_is(image, MRW_JSON_STRING) && *image->text)
            named->images[named->image_count++] = image;
    }
    assert(named->image_count <= MRW_MAX_MATERIAL_IMAGES);
    named->strings = mrw_json_optional(root, "strings");
}

static void check_text(mrw_catalog *catalog, const mrw_json *root, const mrw_model *model,
                       named_files *named)
{
    const mrw_json *list = mrw_json_optional(root, "materials");
    if (!list && (mrw_json_optional(root, "program") || mrw_json_optional(root, "parameters"))) {
        check_manifest(catalog, root, named);
        return;
    }
    named->image_count =
        mrw_document_check(catalog, root, mrw_json_is(list, MRW_JSON_ARRAY), named->images);
    const mrw_json *entry = model && mrw_json_is(list, MRW_JSON_OBJECT) ? list->first : NULL;
    for (; entry && entry->index < MRW_LIMIT_DOCUMENT_ENTRIES; entry = entry->next) {
        warn_if_unused(entry, model);
        warn_if_switched_off(catalog, entry);
    }
}

static void check_named_files(const mrw_addon *core, const named_files *named, mrw_arena *arena)
{
    mrw_error cause;
    for (uint32_t i = 0; i < named->image_count; i++) {
        mrw_image image = {0};
        if (!mrw_read_image(core->catalog->images, named->images[i]->text, &image, &cause))
            mrw_json_report(named->images[i], MRW_FAULT_IMAGE, &cause);
        mrw_release(&core->device->allocator, image.rgba);
    }
    /* A program works without its strings, and its labels then stay tokens. */
    mrw_memory_file file;
    if (named->strings && !mrw_read_game_file(core->game, named->strings->text,
                                              MRW_LIMIT_JSON_BYTES, arena, &file, &cause)) {
        mrw_locate_error(&cause, "%s", named->strings->text);
        mrw_json_report(named->strings, MRW_FAULT_WARNING, &cause);
    }
}

static bool obtain(const mrw_addon *core, mrw_memory_file *file, mrw_arena *arena, mrw_error *error)
{
    uint32_t session = core->models->session;
    mrw_source source = {.files = core->game->files, .size_limit = MRW_LIMIT_JSON_BYTES};
    if (!file->data && !mrw_source_read(&source, file->name, arena, file, error))
        return false;
    return session == core->models->session ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED, "the map changed while it was being read");
}

bool mrw_check_materials_sized(mrw_renderer *renderer, const mrw_check_desc *desc, size_t desc_size,
                               mrw_error *error)
{
    mrw_check_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error))
        return false;
    if (!given.path && !given.data)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "give the check a path or data");
    const mrw_addon core = mrw_addon_of(renderer);
    mrw_memory_file file = {given.path ? given.path : "the file", given.data, given.size};
    mrw_error cause;
    mrw_arena arena = {.allocator = &core.device->allocator};
    mrw_json_file json = {.desc = {.name = file.name, .report = given.report, .user = given.user},
                          .arena = &arena};
    named_files named = {0};
    if (obtain(&core, &file, &arena, &cause))
        check_text(core.catalog, mrw_json_parse(&json, file.data, file.size),
                   mrw_cache_get(core.models, given.model, NULL), &named);
    else
        mrw_json_reject(&json, &cause);
    /* Last, when nothing is held that a file callback could free. */
    check_named_files(&core, &named, &arena);
    mrw_arena_release(&arena);
    return mrw_json_verdict(&json, error);
}

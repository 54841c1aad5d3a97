#include "core/material/wardrobe.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/material/loading.h"

#include <string.h>

void mrw_materials_forget_model(mrw_materials *materials, uint32_t index)
{
    mrw_wardrobe *wardrobe = index < materials->wardrobe_count ? materials->wardrobes[index] : NULL;
    if (!wardrobe)
        return;
    mrw_document_free(&materials->images, wardrobe->document);
    mrw_release(&materials->device->allocator, wardrobe);
    materials->wardrobes[index] = NULL;
}

static bool make_room(mrw_materials *materials, uint32_t index, mrw_error *error)
{
    uint32_t old_count = materials->wardrobe_count;
    mrw_wardrobe **wardrobes =
        mrw_reserve(&materials->device->allocator, (void *)materials->wardrobes,
                    &materials->wardrobe_count, index + 1, sizeof(mrw_wardrobe *), error);
    if (!wardrobes)
        return false;
    for (uint32_t i = old_count; i < materials->wardrobe_count; i++)
        wardrobes[i] = NULL;
    materials->wardrobes = wardrobes;
    return true;
}

static mrw_wardrobe *add_empty(mrw_materials *materials, mrw_model_id id, const mrw_model *model,
                               mrw_error *error)
{
    if (!make_room(materials, id.index, error))
        return NULL;
    size_t count = model->info.texture_count, stem = mrw_stem_length(model->info.path);
    size_t size = sizeof(mrw_wardrobe) +
                  count * (sizeof(mrw_worn_texture) + sizeof(mrw_surface *)) + stem + sizeof ".mat";
    mrw_wardrobe *wardrobe = mrw_allocate_zeroed(&materials->device->allocator, 1, size, error);
    if (!wardrobe)
        return NULL;
    wardrobe->ticket = ++materials->last_ticket;
    wardrobe->texture_count = model->info.texture_count;
    wardrobe->textures = (mrw_worn_texture *)(wardrobe + 1);
    wardrobe->surfaces = (const mrw_surface **)(wardrobe->textures + count);
    char *path = memcpy((void *)(wardrobe->surfaces + count), model->info.path, stem);
    memcpy(path + stem, ".mat", sizeof ".mat");
    wardrobe->path = path;
    wardrobe->path_key = mrw_name_key(path);
    for (size_t i = 0; i < count; i++)
        wardrobe->textures[i].keys = model->textures[i].keys;
    return materials->wardrobes[id.index] = wardrobe;
}

/* Takes the document over. Entries for textures that the model lacks are ignored. */
static void put_on(mrw_materials *materials, mrw_wardrobe *wardrobe, mrw_document *document)
{
    for (uint32_t i = 0; i < wardrobe->texture_count; i++) {
        for (uint32_t entry = 0; entry < document->entry_count; entry++) {
            if (mrw_keys_match(wardrobe->textures[i].keys, document->entries[entry].texture_key)) {
                wardrobe->textures[i].material = document->entries[entry].material;
                wardrobe->document = document;
                break;
            }
        }
    }
    if (!wardrobe->document)
        mrw_document_free(&materials->images, document);
}

/* False if it is worth trying again. */
static bool settle_failure(mrw_materials *materials, mrw_model_id model, const mrw_error *cause,
                           mrw_error *error)
{
    if (cause->code != MRW_ERROR_NOT_FOUND && cause->code != MRW_ERROR_CANCELLED) {
        mrw_error notice;
        mrw_set_error(&notice, cause->code, "%.980s (the document is ignored)", cause->message);
        mrw_log_message(&materials->device->log, MRW_LOG_WARNING, notice.message);
    }
    if (cause->code != MRW_ERROR_OUT_OF_MEMORY && cause->code != MRW_ERROR_CANCELLED)
        return true;
    mrw_materials_forget_model(materials, model.index);
    mrw_copy_error(error, cause);
    return false;
}

bool mrw_wardrobe_read(mrw_materials *materials, mrw_model_id model, mrw_error *error)
{
    const mrw_model *loaded = mrw_cache_get(materials->models, model, error);
    if (!loaded)
        return false;
    mrw_error cause;
    mrw_wardrobe *wardrobe = add_empty(materials, model, loaded, &cause);
    if (!wardrobe)
        return settle_failure(materials, model, &cause, error);
    uint64_t ticket = wardrobe->ticket;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &materials->device->allocator};
    mrw_source source = {.files = materials->game.files, .size_limit = MRW_LIMIT_JSON_BYTES};
    bool was_read = mrw_source_read(&source, wardrobe->path, &arena, &file, &cause);

    wardrobe = mrw_wardrobe_find(materials, model);
    if (!wardrobe || wardrobe->ticket != ticket) {
        mrw_arena_release(&arena);
        return MRW_FAIL(error, MRW_ERROR_CANCELLED,
                        "the model or its document was unloaded while the document was being read");
    }
    mrw_document *document = NULL;
    if (was_read)
        document = mrw_load_document(materials, &file, false, &cause);
    else
        mrw_locate_error(&cause, "%s", wardrobe->path);
    mrw_arena_release(&arena);
    if (!document)
        return settle_failure(materials, model, &cause, error);
    put_on(materials, wardrobe, document);
    return true;
}

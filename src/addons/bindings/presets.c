#include "addons/bindings/presets.h"

#include "core/base/base.h"

/* The count, if the path has not been tried. */
static uint32_t index_of(const mrw_presets *presets, const char *path)
{
    uint32_t index = 0, hash = mrw_hash_ignoring_case(path);
    while (index < presets->count && !(presets->files[index]->path_hash == hash &&
                                       mrw_equal_ignoring_case(presets->files[index]->path, path)))
        index++;
    return index;
}

bool mrw_presets_want(const mrw_presets *presets, const char *path)
{
    return presets->count < MRW_MAX_PRESETS && index_of(presets, path) == presets->count &&
           mrw_check_game_path(path, MRW_PATH_PRESET, NULL);
}

/* Takes the document over if it succeeds. */
static bool add(mrw_presets *presets, const char *path, mrw_document *document,
                const mrw_error *failure, mrw_error *error)
{
    assert(presets->count < MRW_MAX_PRESETS);
    uint32_t count = document ? document->entry_count : 0;
    mrw_preset *preset = mrw_allocate(&presets->core->device->allocator, 1,
                                      sizeof *preset + count * sizeof *preset->entries, error);
    if (!preset)
        return false;
    memcpy(preset->path, path, strlen(path) + 1);
    preset->info =
        (mrw_preset_info){preset->path, document ? NULL : preset->failure.message, count};
    preset->path_hash = mrw_hash_ignoring_case(path);
    preset->document = document;
    preset->failure = *failure;
    for (uint32_t i = 0; i < count; i++) {
        const mrw_document_entry *entry = &document->entries[i];
        const char *program = entry->material->manifest->info.name;
        preset->entries[i] = (mrw_preset_entry){
            .info = {entry->name, entry->texture, program},
            .binding = {entry->texture, preset->path, entry->name, .program = program},
            .name_hash = mrw_hash_ignoring_case(entry->name),
            .texture_key = entry->texture_key,
            .material = entry->material,
        };
    }
    presets->files[presets->count++] = preset;
    return true;
}

/* `core` is a copy, since a callback that shuts the renderer down frees the bindings. */
static mrw_document *read_document(mrw_addon core, const char *path, mrw_error *error)
{
    uint32_t session = core.models->session;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &core.device->allocator};
    mrw_document *document = NULL;
    bool was_read = mrw_read_game_file(core.game, path, MRW_LIMIT_JSON_BYTES, &arena, &file, error);
    if (session != core.models->session)
        mrw_set_error(error, MRW_ERROR_CANCELLED, "%s: the map changed while it was being read",
                      path);
    else if (was_read)
        document = mrw_load_document(core.catalog, &file, true, error);
    else
        mrw_locate_error(error, "%s", path);
    mrw_arena_release(&arena);
    return document;
}

bool mrw_presets_read(mrw_presets *presets, const char *path, mrw_error *error)
{
    assert(mrw_presets_want(presets, path) && strlen(path) <= MRW_LIMIT_PATH);
    /* A callback may free the caller's. */
    char name[MRW_LIMIT_PATH + 1];
    memcpy(name, path, strlen(path) + 1);
    uint32_t session = presets->session;
    mrw_error failure = {MRW_OK, ""};
    mrw_document *document = read_document(*presets->core, name, &failure);
    if (failure.code == MRW_ERROR_CANCELLED || failure.code == MRW_ERROR_OUT_OF_MEMORY)
        return MRW_FAIL_WITH(error, &failure);

    bool settled = session == presets->session ||
                   MRW_FAIL(error, MRW_ERROR_CANCELLED,
                            "%s: all bindings were dropped while it was being read", name);
    /* A callback may have read the same file, or taken the last place. */
    if (settled && mrw_presets_want(presets, name)) {
        if (add(presets, name, document, &failure, error))
            return true;
        settled = false;
    }
    mrw_document_free(document);
    return settled;
}

bool mrw_presets_find(const mrw_presets *presets, const char *path, uint32_t *index,
                      mrw_error *error)
{
    *index = index_of(presets, path);
    if (*index == presets->count)
        return mrw_check_game_path(path, MRW_PATH_PRESET, error) &&
               MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: %d other presets have been loaded or tried",
                        path, MRW_MAX_PRESETS);
    const mrw_preset *preset = presets->files[*index];
    if (!preset->document)
        mrw_copy_error(error, &preset->failure);
    return preset->document != NULL;
}

const mrw_preset_entry *mrw_presets_find_entry(const mrw_presets *presets, const char *path,
                                               const char *name, mrw_error *error)
{
    uint32_t index;
    if (!mrw_presets_find(presets, path, &index, error))
        return NULL;
    const mrw_preset *preset = presets->files[index];
    uint32_t hash = mrw_hash_ignoring_case(name);
    for (uint32_t i = 0; i < preset->info.material_count; i++) {
        if (preset->entries[i].name_hash == hash &&
            mrw_equal_ignoring_case(preset->entries[i].info.name, name))
            return &preset->entries[i];
    }
    mrw_set_error(error, MRW_ERROR_NOT_FOUND, "%s: it has no usable material named \"%s\"", path,
                  name);
    return NULL;
}

void mrw_presets_drop(mrw_presets *presets)
{
    presets->session++;
    while (presets->count > 0) {
        mrw_preset *preset = presets->files[--presets->count];
        mrw_document_free(preset->document);
        mrw_release(&presets->core->device->allocator, preset);
    }
}

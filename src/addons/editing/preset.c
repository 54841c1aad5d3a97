/* Beginning a session on one material of a preset: finding it, or making a new one. */
#include "addons/editing/session.h"

/* The path and the name may both hold colons, so the last one that follows ".mat" parts them. The
 * name is empty if there is none. */
static bool read_reference(mrw_edit *edit, const char *reference, mrw_error *error)
{
    char *path = mrw_arena_copy_text(&edit->arena, reference, SIZE_MAX, error);
    if (!path)
        return false;
    size_t size = strlen(path), length = size;
    for (size_t i = 0; i < size; i++) {
        if (mrw_starts_ignoring_case(path + i, ".mat:"))
            length = i + strlen(".mat");
    }
    path[length] = '\0';
    if (!mrw_has_ending(path, ".mat"))
        return MRW_FAIL(
            error, MRW_ERROR_MISUSE,
            "\"%.600s\" names no preset; give FILE.mat:NAME, such as materials/skins.mat:gold",
            reference);
    if (mrw_name_key(path) == edit->core.listener.document_key)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "%.600s is the model's document; keep a preset elsewhere, such as in "
                        "materials/skins.mat",
                        path);
    edit->state.document_path = path;
    edit->state.preset_name = path + length + (length < size);
    return true;
}

static const char *text_of(const mrw_json *item, const char *key)
{
    return mrw_json_optional(item, key)->text;
}

/* The index of the item's texture in the model, or -1. */
static int32_t find_texture_of(const mrw_edit *edit, const mrw_json *item, mrw_error *error)
{
    mrw_guess guess = {.wrong = text_of(item, "texture")};
    int32_t texture = mrw_edit_find_texture(edit, guess.wrong, NULL);
    if (texture >= 0)
        return texture;
    for (uint32_t i = 0; i < edit->entry_count; i++)
        mrw_guess_consider(&guess, edit->entries[i].name);
    mrw_set_error(error, MRW_ERROR_NOT_FOUND,
                  "%.200s:%u: \"%.80s\" is for the texture %.80s, which %.200s does not have%s",
                  edit->state.document_path, item->line, text_of(item, "name"), guess.wrong,
                  edit->state.model_path, mrw_guess_or_list(&guess, "it has"));
    return -1;
}

/* With no name given, the textures choose the material, so a misspelt one would go unseen. */
static void warn_of_missing_textures(const mrw_edit *edit, const mrw_json *list)
{
    for (const mrw_json *item = list->first; item; item = item->next) {
        mrw_error cause;
        if (find_texture_of(edit, item, &cause) < 0)
            MRW_WARN(&edit->core.device->log, "%.980s (the material is passed over)",
                     cause.message);
    }
}

/* The one item whose texture the model has. */
static const mrw_json *find_only_item(const mrw_edit *edit, const mrw_json *list, mrw_error *error)
{
    const char *path = edit->state.document_path;
    const mrw_json *found = NULL;
    uint32_t count = 0;
    mrw_guess names = {.wrong = ""};
    mrw_error first_miss = {MRW_OK, "it is empty"};
    for (const mrw_json *item = list->first; item; item = item->next) {
        if (find_texture_of(edit, item, item == list->first ? &first_miss : NULL) < 0)
            continue;
        mrw_guess_consider(&names, text_of(item, "name"));
        found = count++ ? found : item;
    }
    if (!found)
        mrw_set_error(error, MRW_ERROR_NOT_FOUND,
                      "%.200s has no material for a texture of %.200s: %s", path,
                      edit->state.model_path, first_miss.message);
    else if (count > 1)
        mrw_set_error(error, MRW_ERROR_MISUSE,
                      "name one material, as in %.400s:%.80s; for this model it has %s", path,
                      text_of(found, "name"), names.names);
    else
        warn_of_missing_textures(edit, list);
    return count == 1 ? found : NULL;
}

static const mrw_json *find_item(const mrw_edit *edit, const mrw_json *list, mrw_error *error)
{
    if (!*edit->state.preset_name)
        return find_only_item(edit, list, error);
    const mrw_json *material = mrw_edit_find_source(edit, list, NULL);
    if (material)
        return material->parent;
    mrw_guess guess = {.wrong = edit->state.preset_name};
    for (const mrw_json *item = list->first; item; item = item->next)
        mrw_guess_consider(&guess, text_of(item, "name"));
    mrw_set_error(error, MRW_ERROR_NOT_FOUND, "%.400s has no material named \"%.80s\"%s",
                  edit->state.document_path, guess.wrong, mrw_guess_or_list(&guess, "it has"));
    return NULL;
}

static mrw_edit_entry *take_texture(mrw_edit *edit, uint32_t texture)
{
    assert(texture < edit->state.texture_count && !edit->preset_entry);
    edit->selection = (mrw_edit_selection){1, {texture}};
    edit->preset_entry = edit->slots[texture].entry;
    return edit->slots[texture].entry;
}

static bool open_item(mrw_edit *edit, const mrw_json *item, mrw_error *error)
{
    int32_t texture = find_texture_of(edit, item, error);
    if (texture < 0)
        return false;
    const mrw_edit_entry *entry = take_texture(edit, (uint32_t)texture);
    edit->state.preset_name =
        mrw_arena_copy_text(&edit->arena, text_of(item, "name"), SIZE_MAX, error);
    return edit->state.preset_name && mrw_edit_rebase(edit, item->parent, error) &&
           (entry->error.code == MRW_OK || MRW_FAIL_WITH(error, &entry->error));
}

/* A binding replaces the texture's material whole, so a new one starts from that material. */
static bool begin_item(mrw_edit *edit, const mrw_edit_desc *desc, mrw_error *error)
{
    if (!*edit->state.preset_name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "name the new material, as in %.600s:gold",
                        edit->state.document_path);
    int32_t texture = mrw_edit_find_texture(edit, desc->new_texture, error);
    mrw_material_query query = {
        .model = desc->model, .texture = (uint32_t)texture, .entity = desc->entity};
    mrw_material *shown =
        texture < 0 ? NULL : mrw_renderer_copy_material(edit->core.renderer, &query, error);
    if (!shown)
        return false;
    assert(edit->core.renderer); /* a shutdown would have cancelled the query */
    mrw_material **start = &take_texture(edit, query.texture)->current;
    mrw_material_replace(start, shown);
    if (shown->manifest == &mrw_legacy_manifest) {
        const mrw_manifest *studio = mrw_catalog_get(edit->core.catalog, MRW_PROGRAM_STUDIO, error);
        if (!mrw_material_replace(start, mrw_material_new(shown->cache, studio, error)))
            return false;
    }
    mrw_edit_refresh(edit);
    return true;
}

static bool open_in(mrw_edit *edit, const mrw_edit_desc *desc, mrw_arena *arena, mrw_error *error)
{
    mrw_memory_file file;
    if (!mrw_edit_read_file(edit, edit->state.document_path, arena, &file, error))
        return false;
    if (!file.data && !desc->new_texture)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "%.600s: there is no such file", file.name);
    const mrw_json *list = mrw_edit_parse(edit, &file, arena, error);
    if (!list)
        return false;
    mrw_error cause = {MRW_OK, ""};
    const mrw_json *item = find_item(edit, list, &cause);
    if (item)
        return open_item(edit, item, error);
    if (desc->new_texture && cause.code == MRW_ERROR_NOT_FOUND)
        return begin_item(edit, desc, error);
    return MRW_FAIL_WITH(error, &cause);
}

bool mrw_edit_open_preset(mrw_edit *edit, const mrw_edit_desc *desc, mrw_error *error)
{
    mrw_arena arena = {.allocator = &edit->allocator};
    bool opened = read_reference(edit, desc->preset, error) && open_in(edit, desc, &arena, error);
    mrw_arena_release(&arena);
    return opened;
}

/* Keeping a session in step with its document: reading that, and merging what others changed. */
#include "addons/editing/session.h"

/* Comparing and merging materials */

static bool numbers_are_equal(const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i])
            return false;
    }
    return true;
}

bool mrw_values_look_same(mrw_parameter_value a, mrw_parameter_value b)
{
    /* The image cache holds each path once. */
    return numbers_are_equal(a.numbers, b.numbers, 4) && a.image == b.image;
}

bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved)
{
    return material->manifest == saved->manifest && (saved->written & ~material->written) == 0 &&
           numbers_are_equal(material->values, saved->values,
                             saved->manifest->program.value_count) &&
           memcmp((const void *)material->images, (const void *)saved->images,
                  sizeof saved->images) == 0;
}

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b)
{
    return a->written == b->written && mrw_material_is_clean(a, b);
}

/* The parameter of `manifest` that can stand for this one of `source`, or -1. */
static int32_t find_counterpart(const mrw_manifest *manifest, const mrw_material *source,
                                uint32_t parameter)
{
    if (manifest == source->manifest)
        return (int32_t)parameter;
    const mrw_parameter_info *info = &source->manifest->parameters[parameter];
    mrw_parameter_value value = mrw_material_value(source, parameter);
    int32_t found = mrw_manifest_find(manifest, info->name, NULL);
    if (found < 0 || !value.is_set)
        return found;
    return mrw_parameter_accepts(&manifest->parameters[found], info->type, value.numbers, NULL)
               ? found
               : -1;
}

/* Takes `target` over, and releases it on failure. `chosen` has a bit for each parameter to carry.
 * One without a counterpart is passed over. */
static mrw_material *carry_over(mrw_material *target, const mrw_material *source, uint64_t chosen,
                                mrw_error *error)
{
    for (uint32_t i = 0; target && i < source->manifest->info.parameter_count; i++) {
        int32_t found = chosen >> i & 1 ? find_counterpart(target->manifest, source, i) : -1;
        if (found < 0)
            continue;
        mrw_parameter_value value = mrw_material_value(source, i);
        if (value.is_set
                ? !mrw_material_put(target, (uint32_t)found, value.numbers, value.image, error)
                : !mrw_material_put_default(target, (uint32_t)found, error)) {
            mrw_material_release(target);
            return NULL;
        }
    }
    return target;
}

mrw_material *mrw_material_convert(const mrw_material *source, const mrw_manifest *manifest,
                                   mrw_error *error)
{
    if (manifest == source->manifest)
        return mrw_material_copy(source, error);
    return carry_over(mrw_material_new(source->cache, manifest, error), source, source->written,
                      error);
}

uint64_t mrw_material_changes(const mrw_material *material, const mrw_material *base)
{
    uint64_t changes = material->written;
    for (uint32_t i = 0; i < base->manifest->info.parameter_count; i++) {
        int32_t found = base->written >> i & 1 ? find_counterpart(material->manifest, base, i) : -1;
        if (found < 0)
            continue;
        uint64_t bit = (uint64_t)1 << found;
        mrw_parameter_value value = mrw_material_value(material, (uint32_t)found);
        bool stays = value.is_set && mrw_values_look_same(value, mrw_material_value(base, i));
        changes = stays ? changes & ~bit : changes | bit;
    }
    return changes;
}

/* `theirs`, with the changes that lead from `base` to `ours`. Where both changed, ours wins. */
static mrw_material *merge(const mrw_material *ours, const mrw_material *base,
                           const mrw_material *theirs, mrw_error *error)
{
    const mrw_manifest *manifest = (ours->manifest == base->manifest ? theirs : ours)->manifest;
    uint64_t changes = mrw_material_changes(ours, base);
    for (uint32_t i = 0; i < ours->manifest->info.parameter_count; i++) {
        /* Their change of program would lose this change of ours. */
        if ((changes & ours->written) >> i & 1 && find_counterpart(manifest, ours, i) < 0)
            manifest = ours->manifest;
    }
    return carry_over(mrw_material_convert(theirs, manifest, error), ours, changes, error);
}

/* Reading a document */

bool mrw_edit_read_file(mrw_edit *edit, const char *path, mrw_arena *arena, mrw_memory_file *file,
                        mrw_error *error)
{
    mrw_error cause;
    bool was_read = mrw_read_document_file(edit->core.game->files, path, arena, file, &cause);
    if (!was_read)
        *file = (mrw_memory_file){.name = path};
    return mrw_edit_check_alive(edit, error) &&
           (was_read || cause.code == MRW_ERROR_NOT_FOUND || MRW_FAIL_WITH(error, &cause));
}

const mrw_json *mrw_edit_parse(const mrw_edit *edit, const mrw_memory_file *file, mrw_arena *arena,
                               mrw_error *error)
{
    bool is_preset = edit->state.preset_name != NULL;
    const char *text = is_preset ? "{\n  \"version\": 1,\n  \"materials\": []\n}\n"
                                 : "{\n  \"version\": 1,\n  \"materials\": {}\n}\n";
    mrw_memory_file empty = {file->name, text, strlen(text)};
    const mrw_json *root =
        mrw_document_parse(edit->core.catalog, file->data ? file : &empty, is_preset, arena, error);
    return mrw_json_optional(root, "materials");
}

const mrw_json *mrw_edit_find_source(const mrw_edit *edit, const mrw_json *list,
                                     const mrw_edit_entry *entry)
{
    const char *name = edit->state.preset_name;
    for (const mrw_json *item = list->first; item; item = item->next) {
        if (name && mrw_equal_ignoring_case(mrw_json_optional(item, "name")->text, name))
            return mrw_json_optional(item, "material");
        if (!name && mrw_keys_match(entry->keys, mrw_spelled_key(item->key)))
            return item;
    }
    return NULL;
}

mrw_material *mrw_edit_read_source(const mrw_edit *edit, const mrw_json *source,
                                   const mrw_edit_entry *entry, mrw_error *error)
{
    if (!source)
        return mrw_material_share(edit->stock);
    const char *name = edit->state.preset_name;
    const mrw_json *texture = name ? mrw_json_optional(source->parent, "texture") : NULL;
    if (!texture || mrw_keys_match(entry->keys, mrw_spelled_key(texture->text)))
        return mrw_document_read_entry(edit->core.catalog, source, error);
    mrw_set_error(error, MRW_ERROR_CORRUPT,
                  "%.600s:%u: \"%.80s\" is now for another texture, %.80s",
                  texture->file->desc.name, texture->line, name, texture->text);
    return NULL;
}

/* What the document gained goes into the history too, or an undo would revert another's work. So
 * every version of the entry is merged, or none. */
static bool follow_document(mrw_edit *edit, mrw_edit_entry *entry, const mrw_material *theirs,
                            mrw_error *error)
{
    assert(!edit->history.gesture);
    mrw_material **versions[MRW_MAX_EDIT_STEPS + 1] = {&entry->current},
                                                 *merged[MRW_MAX_EDIT_STEPS + 1];
    uint32_t count = 1;
    for (uint32_t i = 0; i < edit->history.count; i++) {
        mrw_edit_step *step = edit->history.steps[i];
        for (uint32_t position = 0; position < step->selection.count; position++) {
            if (mrw_edit_entry_at(edit, &step->selection, position) == entry)
                versions[count++] = &step->materials[position];
        }
        assert(count <= i + 2); /* a step has each entry at most once */
    }
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        merged[i] = done ? merge(*versions[i], entry->stored, theirs, error) : NULL;
        done = merged[i] != NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (done)
            mrw_material_replace(versions[i], merged[i]);
        else
            mrw_material_release(merged[i]);
    }
    return done;
}

static bool rebase_entry(mrw_edit *edit, mrw_edit_entry *entry, const mrw_json *list,
                         mrw_error *error)
{
    mrw_error cause = {MRW_OK, ""};
    const mrw_json *source = mrw_edit_find_source(edit, list, entry);
    mrw_material *theirs = mrw_edit_read_source(edit, source, entry, &cause);
    if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
        return MRW_FAIL_WITH(error, &cause);
    entry->error = cause;
    /* A faulty entry says nothing of what its author meant, so the session keeps what it had. */
    if (!theirs)
        return true;
    entry->in_document = source != NULL;
    /* A preset has no stock look to go back to, so its missing material is just unsaved. */
    bool follows = !entry->bound && (source || !edit->state.preset_name);
    if (!follows || mrw_material_is_same(entry->stored, theirs) ||
        follow_document(edit, entry, theirs, error))
        return mrw_material_replace(&entry->stored, theirs);
    mrw_material_release(theirs);
    return false;
}

bool mrw_edit_rebase(mrw_edit *edit, const mrw_json *list, mrw_error *error)
{
    bool rebased = true;
    for (uint32_t i = 0; rebased && i < edit->entry_count; i++) {
        if (mrw_edit_covers(edit, &edit->entries[i]))
            rebased = rebase_entry(edit, &edit->entries[i], list, error);
    }
    mrw_edit_refresh(edit);
    return rebased;
}

bool mrw_edit_read_own_document(mrw_edit *edit, mrw_error *error)
{
    mrw_arena arena = {.allocator = &edit->allocator};
    mrw_memory_file file;
    mrw_error cause = {MRW_OK, ""};
    mrw_edit_end_gesture(edit);
    bool was_read = mrw_edit_read_file(edit, edit->state.document_path, &arena, &file, &cause);
    const mrw_json *list = was_read ? mrw_edit_parse(edit, &file, &arena, &cause) : NULL;
    bool done = list && mrw_edit_rebase(edit, list, &cause);
    mrw_arena_release(&arena);
    if (cause.code != MRW_ERROR_OUT_OF_MEMORY)
        edit->document_error = cause;
    mrw_edit_refresh(edit);
    return done || MRW_FAIL_WITH(error, &cause);
}

bool mrw_edit_reload(mrw_edit *edit, mrw_error *error)
{
    if (!mrw_edit_check_usable(edit, error))
        return false;
    mrw_reload_materials(edit->core.renderer, NULL);
    edit->knows_siblings = false;
    return mrw_edit_read_own_document(edit, error);
}

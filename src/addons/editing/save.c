/* A session's documents on the disk: reading its own again, finding its model's siblings, and
 * saving. */
#include "addons/editing/session.h"

#include "core/io/replace.h"
#include "core/model/reader.h"

#include <assert.h>
#include <string.h>

/* Keeping a session in step with its document */

bool mrw_edit_read_document(mrw_edit *edit, const char *path, mrw_arena *arena,
                            mrw_memory_file *file, mrw_error *error)
{
    mrw_error cause;
    mrw_source source = {.files = edit->materials->game.files, .size_limit = MRW_LIMIT_JSON_BYTES};
    bool was_read = mrw_source_read(&source, path, arena, file, &cause);
    if (!mrw_edit_check_alive(edit, error))
        return false;
    if (!was_read)
        *file = (mrw_memory_file){.name = path};
    return was_read || cause.code == MRW_ERROR_NOT_FOUND ||
           MRW_FAIL(error, cause.code, "%.600s: %.400s", path, cause.message);
}

/* A faulty entry says nothing of what its author meant, so the session keeps what it had. */
static bool rebase_on_document(mrw_edit *edit, mrw_edit_entry *entry,
                               const mrw_document_text *document, mrw_error *error)
{
    mrw_error cause = {MRW_OK, ""};
    mrw_material *theirs = mrw_document_text_read(document, entry->keys, &cause);
    if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
        return MRW_FAIL_WITH(error, &cause);
    entry->error = cause;
    if (!theirs)
        return true;
    entry->in_document = mrw_document_text_has(document, entry->keys);
    if (entry->in_document || !document->preset_name)
        return mrw_edit_rebase(edit, entry, theirs, error);
    /* A preset has no stock look to go back to, so its missing material is just unsaved. */
    mrw_material_free(&edit->materials->images, entry->stored);
    entry->stored = theirs;
    return true;
}

bool mrw_edit_rebase_all(mrw_edit *edit, const mrw_document_text *document, mrw_error *error)
{
    bool rebased = true;
    for (uint32_t i = 0; rebased && i < edit->entry_count; i++) {
        if (mrw_edit_covers(edit, &edit->entries[i]))
            rebased = rebase_on_document(edit, &edit->entries[i], document, error);
    }
    mrw_edit_refresh(edit);
    return rebased;
}

bool mrw_edit_read_own_document(mrw_edit *edit, mrw_error *error)
{
    mrw_arena arena = {.allocator = &edit->allocator};
    mrw_memory_file file;
    mrw_document_text document;
    mrw_error cause = {MRW_OK, ""};
    mrw_edit_end_gesture(edit);
    bool done = mrw_edit_read_document(edit, edit->state.document_path, &arena, &file, &cause) &&
                mrw_document_text_parse(&document, edit->materials, &file, edit->state.preset_name,
                                        &arena, &cause) &&
                mrw_edit_rebase_all(edit, &document, &cause);
    mrw_arena_release(&arena);
    if (cause.code != MRW_ERROR_OUT_OF_MEMORY)
        edit->document_error = cause;
    mrw_edit_refresh(edit);
    if (!done)
        mrw_copy_error(error, &cause);
    return done;
}

bool mrw_edit_reload(mrw_edit *edit, mrw_error *error)
{
    if (!mrw_edit_check_usable(edit, error))
        return false;
    mrw_materials_reload(edit->materials, NULL);
    edit->knows_siblings = false;
    return mrw_edit_read_own_document(edit, error);
}

/* A weapon's other models: in the view (v_), in a player's hands (p_) and on the ground (w_). */

/* Reads a model without loading it, for the keys of its textures. */
static bool read_sibling(mrw_edit *edit, const char *path, mrw_arena *arena, mrw_sibling *found,
                         mrw_error *error)
{
    const mrw_materials *materials = edit->materials;
    mrw_source source = {.files = materials->game.files, .size_limit = MRW_LIMIT_FILE_BYTES};
    mrw_model *model = mrw_read_model(&source, path, materials->models->store->look->profile,
                                      &edit->allocator, error);
    if (!model)
        return false;
    uint32_t count = model->info.texture_count;
    uint64_t *keys = mrw_arena_allocate(arena, count, sizeof *keys, error);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = model->textures[i].keys.own;
    mrw_model_free(model);
    *found = (mrw_sibling){{path, NULL}, keys, count};
    return keys && mrw_edit_check_alive(edit, error);
}

static bool sibling_has(const mrw_sibling *sibling, const mrw_edit_entry *entry)
{
    for (uint32_t i = 0; i < sibling->texture_count; i++) {
        if (sibling->texture_keys[i] == entry->keys.own)
            return true;
    }
    return false;
}

/* The name of a selected texture that the model lacks, or NULL. */
static const char *find_missing_texture(const mrw_edit *edit, const mrw_sibling *sibling)
{
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        if (!sibling_has(sibling, mrw_edit_selected(edit, i)))
            return mrw_edit_selected(edit, i)->name;
    }
    return NULL;
}

static void find_siblings(mrw_edit *edit)
{
    static const char kinds[] = "vpwVPW";
    const char *own = edit->state.model_path, *name = mrw_file_name(own);
    const char *kind = *name && name[1] == '_' ? strchr(kinds, *name) : NULL;
    edit->knows_siblings = true;
    edit->sibling_count = 0;
    if (!kind || edit->state.preset_name)
        return;
    const char *same_case = kind < kinds + 3 ? kinds : kinds + 3;
    for (const char *other = same_case; edit->materials && other < same_case + 3; other++) {
        char *path = other == kind ? NULL : mrw_arena_copy_text(&edit->arena, own, SIZE_MAX, NULL);
        if (!path)
            continue;
        assert(edit->sibling_count < MRW_MAX_EDIT_SIBLINGS);
        path[name - own] = *other;
        edit->sibling_count +=
            read_sibling(edit, path, &edit->arena, &edit->siblings[edit->sibling_count], NULL);
    }
}

const mrw_edit_sibling *mrw_edit_get_sibling(mrw_edit *edit, uint32_t index)
{
    if (!edit->knows_siblings)
        find_siblings(edit);
    if (index >= edit->sibling_count)
        return NULL;
    mrw_sibling *sibling = &edit->siblings[index];
    sibling->info.missing_texture = find_missing_texture(edit, sibling);
    return &sibling->info;
}

/* Saving a document: lock its folder, read it afresh, merge, check the result, and replace it. */

/* The saving of one document. It owns `copies` and `text`; the rest is in `arena`, or borrowed. */
typedef struct save_job {
    mrw_edit *edit;
    const mrw_sibling *other; /* NULL for the session's own model */
    const char *path;
    mrw_arena *arena;
    mrw_destination target;
    mrw_document_text document;

    mrw_entry_change *changes;
    uint32_t change_count;
    mrw_material **copies; /* by entry: what the document has, or for its own, is about to have */
    char *text;
} save_job;

static bool must_save(const mrw_edit_entry *entry)
{
    return entry->changed ||
           (entry->selected && !mrw_material_is_same(entry->current, entry->stored));
}

static bool has_same_bytes(const mrw_memory_file *file, const void *data, size_t size)
{
    return file->data && file->size == size && memcmp(file->data, data, size) == 0;
}

/* With no file at the target, what the game reads may lie in an archive or in another folder, and
 * is what the new file starts from. The disk has the last word on whether there is one, since an
 * engine's file system cannot tell an unreadable file from a missing one. */
static bool read_latest(save_job *job, mrw_error *error)
{
    mrw_error cause;
    mrw_memory_file in_game, on_disk;
    mrw_files disk = mrw_directory_files(NULL);
    mrw_source source = {.files = &disk, .size_limit = MRW_LIMIT_JSON_BYTES};
    if (!mrw_edit_read_document(job->edit, job->path, job->arena, &in_game, error))
        return false;
    if (mrw_source_read(&source, job->target.path, job->arena, &on_disk, &cause)) {
        if (in_game.data && !has_same_bytes(&in_game, on_disk.data, on_disk.size))
            return MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                            "%.400s: the game reads another file in place of %.400s; remove one",
                            job->path, job->target.path);
        in_game = (mrw_memory_file){job->path, on_disk.data, on_disk.size};
    } else if (cause.code != MRW_ERROR_NOT_FOUND) {
        return MRW_FAIL(error, cause.code, "%.600s: %.400s", job->path, cause.message);
    }
    return mrw_document_text_parse(&job->document, job->edit->materials, &in_game,
                                   job->edit->state.preset_name, job->arena, error);
}

static bool plan_entry(save_job *job, uint32_t index, mrw_error *error)
{
    const mrw_edit_entry *entry = &job->edit->entries[index];
    bool wanted = job->other ? (entry->selected || entry->changed) && sibling_has(job->other, entry)
                             : must_save(entry);
    if (!wanted)
        return true;
    job->copies[index] = mrw_document_text_read(&job->document, entry->keys, error);
    if (!job->copies[index])
        return false;
    if (mrw_material_is_same(job->copies[index], entry->current))
        return true;
    job->changes[job->change_count++] =
        (mrw_entry_change){entry->name, entry->keys, job->copies[index], entry->current};
    return true;
}

static bool plan(save_job *job, mrw_error *error)
{
    uint32_t count = job->edit->entry_count;
    job->changes = mrw_arena_allocate(job->arena, count, sizeof *job->changes, error);
    job->copies = mrw_arena_allocate(job->arena, count, sizeof(mrw_material *), error);
    bool planned = job->changes && job->copies;
    for (uint32_t i = 0; planned && i < count; i++)
        planned = plan_entry(job, i, error);
    return planned;
}

/* One entry or image too many would cost the whole file. */
static bool compose(save_job *job, mrw_error *error)
{
    job->text = mrw_document_text_rewrite(&job->document, job->changes, job->change_count, error);
    if (!job->text)
        return false;
    mrw_document_text result;
    mrw_memory_file file = {job->path, job->text, strlen(job->text)};
    return mrw_document_text_parse(&result, job->edit->materials, &file, job->document.preset_name,
                                   job->arena, error) ||
           MRW_FAIL_IN(error, "with these changes");
}

/* Nothing may fail once the file is replaced, so these copies are made before. */
static bool prepare_stored(save_job *job, mrw_error *error)
{
    mrw_image_cache *images = &job->edit->materials->images;
    for (uint32_t i = 0; i < job->edit->entry_count; i++) {
        const mrw_material *current = job->edit->entries[i].current;
        if (!job->copies[i])
            continue;
        mrw_material_free(images, job->copies[i]);
        job->copies[i] = mrw_material_copy(images, current, current->values, error);
        if (!job->copies[i])
            return false;
    }
    return true;
}

static void mark_saved(save_job *job)
{
    mrw_edit *edit = job->edit;
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        mrw_edit_entry *entry = &edit->entries[i];
        if (!job->copies[i])
            continue;
        mrw_material *former = entry->stored;
        entry->in_document |= !mrw_material_is_same(former, entry->current);
        entry->stored = job->copies[i];
        job->copies[i] = former;
        mrw_material_free(&edit->materials->images, entry->bound);
        entry->bound = NULL;
    }
    mrw_edit_refresh(edit);
}

static bool write_document(save_job *job, mrw_error *error)
{
    if (!mrw_destination_replace(&job->target, job->text, strlen(job->text), error))
        return MRW_FAIL_IN(error, "%s", job->path);
    for (mrw_generated_image *image = job->edit->generated; image; image = image->next)
        image->is_kept |= strstr(job->text, image->path) != NULL;
    return true;
}

static bool merge_and_write(save_job *job, mrw_error *error)
{
    bool is_own = !job->other;
    if (!read_latest(job, error) ||
        (is_own && !mrw_edit_rebase_all(job->edit, &job->document, error)) || !plan(job, error))
        return false;
    bool writes = job->change_count > 0;
    if ((writes && !compose(job, error)) || (is_own && !prepare_stored(job, error)) ||
        (writes && !write_document(job, error)))
        return false;
    if (is_own)
        mark_saved(job);
    mrw_materials_reload(job->edit->materials, job->path);
    return true;
}

static void warn_if_hidden(const save_job *job)
{
    const mrw_log *log = &job->edit->materials->device->log;
    mrw_memory_file seen;
    mrw_error cause;
    if (!mrw_edit_read_document(job->edit, job->path, job->arena, &seen, &cause))
        MRW_WARN(log, "%.400s was saved, but cannot be read back: %s", job->target.path,
                 cause.message);
    else if (!has_same_bytes(&seen, job->text, strlen(job->text)))
        MRW_WARN(log, "%.400s was saved, but is not what the game reads as %.400s",
                 job->target.path, job->path);
}

static bool save_document(save_job *job, mrw_error *error)
{
    mrw_edit *edit = job->edit;
    if (!mrw_destination_open(&job->target, edit->materials->game.files, job->path, error))
        return MRW_FAIL_IN(error, "%s", job->path);
    bool saved = mrw_edit_check_usable(edit, error) && merge_and_write(job, error);
    for (uint32_t i = 0; job->copies && i < edit->entry_count; i++)
        mrw_material_free(&edit->materials->images, job->copies[i]);
    if (saved && job->text)
        warn_if_hidden(job);
    mrw_destination_close(&job->target);
    mrw_release(&edit->allocator, job->text);
    return saved;
}

static bool save_other(save_job *job, const char *model_path, mrw_sibling *model, mrw_error *error)
{
    job->path = mrw_document_path(job->arena, model_path, error);
    if (!job->path || !mrw_edit_check_selection(job->edit, error) ||
        !read_sibling(job->edit, model_path, job->arena, model, error))
        return false;
    const char *lacking = find_missing_texture(job->edit, model);
    if (lacking)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%.600s has no texture \"%s\"", model_path,
                        lacking);
    job->other = model;
    return save_document(job, error);
}

static bool save_own(save_job *job, mrw_error *error)
{
    const mrw_edit *edit = job->edit;
    if (!mrw_edit_check_usable(edit, error))
        return false;
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        if (must_save(&edit->entries[i]))
            return save_document(job, error);
    }
    return true;
}

static bool report(const mrw_edit_save_desc *desc, const char *path, const mrw_error *failure,
                   mrw_error *error)
{
    if (desc->report)
        desc->report(desc->user, path, failure);
    if (failure)
        mrw_copy_error(error, failure);
    return !failure;
}

/* A NULL path is the session's own model. */
static bool save_model(mrw_edit *edit, const char *model_path, const mrw_edit_save_desc *desc,
                       mrw_error *error)
{
    mrw_error cause;
    mrw_sibling model;
    mrw_arena arena = {.allocator = &edit->allocator};
    save_job job = {.edit = edit, .path = edit->state.document_path, .arena = &arena};
    bool saved = model_path ? save_other(&job, model_path, &model, &cause) : save_own(&job, &cause);
    report(desc, job.path ? job.path : model_path, saved ? NULL : &cause, error);
    mrw_arena_release(&arena);
    return saved;
}

bool mrw_edit_save_sized(mrw_edit *edit, const mrw_edit_save_desc *desc, size_t desc_size,
                         mrw_error *error)
{
    mrw_error cause;
    mrw_edit_save_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (given.other_model_count > 0 && edit->state.preset_name)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "a preset serves every model that has its texture; name no other models");
    for (uint32_t i = 0; i < given.other_model_count; i++) {
        if (!given.other_models || !given.other_models[i])
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "give a path for each of the other models");
    }
    /* The others get the merged materials, and get nothing if this document is beyond saving. */
    if (!mrw_edit_check_usable(edit, &cause) || !mrw_edit_read_own_document(edit, &cause))
        return report(&given, edit->state.document_path, &cause, error);
    bool saved = true;
    for (uint32_t i = 0; i < given.other_model_count; i++)
        saved &= save_model(edit, given.other_models[i], &given, saved ? error : NULL);
    return saved && save_model(edit, NULL, &given, error);
}

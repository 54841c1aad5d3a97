/* Saving a session, to its own document and to those of other models. */
#include "addons/editing/session.h"

#include "core/io/replace.h"
#include "core/model/reader.h"

/* A weapon's other models: in the view (v_), in a player's hands (p_) and on the ground (w_). */

/* Reads a model without loading it, and says for each entry whether it has that texture. */
static const bool *read_sibling(mrw_edit *edit, const char *path, mrw_arena *arena,
                                mrw_error *error)
{
    mrw_source source = {.files = edit->core.game->files, .size_limit = MRW_LIMIT_FILE_BYTES};
    mrw_model *model =
        mrw_read_model(&source, path, edit->core.look->profile, &edit->allocator, error);
    if (!model)
        return NULL;
    bool *has = mrw_arena_allocate(arena, edit->entry_count, sizeof *has, error);
    for (uint32_t i = 0; has && i < edit->entry_count; i++) {
        for (uint32_t texture = 0; texture < model->info.texture_count; texture++)
            has[i] |= model->textures[texture].keys.own == edit->entries[i].keys.own;
    }
    mrw_model_free(model);
    return has && mrw_edit_check_alive(edit, error) ? has : NULL;
}

/* The name of a selected texture that the model lacks, or NULL. */
static const char *find_missing_texture(const mrw_edit *edit, const bool *has)
{
    for (uint32_t i = 0; i < edit->selection.count; i++) {
        if (!has[mrw_edit_selected(edit, i) - edit->entries])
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
    for (const char *other = same_case; edit->core.renderer && other < same_case + 3; other++) {
        char *path = other == kind ? NULL : mrw_arena_copy_text(&edit->arena, own, SIZE_MAX, NULL);
        if (!path)
            continue;
        assert(edit->sibling_count < MRW_MAX_EDIT_SIBLINGS);
        path[name - own] = *other;
        edit->siblings[edit->sibling_count].model_path = path;
        edit->sibling_has[edit->sibling_count] = read_sibling(edit, path, &edit->arena, NULL);
        edit->sibling_count += edit->sibling_has[edit->sibling_count] != NULL;
    }
}

const mrw_edit_sibling *mrw_edit_get_sibling(mrw_edit *edit, uint32_t index)
{
    if (!edit->knows_siblings)
        find_siblings(edit);
    if (index >= edit->sibling_count)
        return NULL;
    edit->siblings[index].missing_texture = find_missing_texture(edit, edit->sibling_has[index]);
    return &edit->siblings[index];
}

/* Saving a document: lock its folder, read it afresh, merge, check the result, and replace it. */

/* The saving of one document. It owns `arena` and `text`. */
typedef struct save_job {
    mrw_edit *edit;
    const bool *other_has; /* by entry; NULL for the session's own model */
    const char *path;
    mrw_arena arena;
    mrw_destination target;
    mrw_entry_change *changes;
    uint32_t change_count;
    char *text; /* NULL unless something changed */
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
static bool read_latest(save_job *job, mrw_memory_file *file, mrw_error *error)
{
    mrw_error cause;
    mrw_memory_file on_disk;
    mrw_files disk = mrw_directory_files(NULL);
    mrw_source source = {.files = &disk, .size_limit = MRW_LIMIT_JSON_BYTES};
    if (!mrw_edit_read_file(job->edit, job->path, &job->arena, file, error))
        return false;
    if (!mrw_source_read(&source, job->target.path, &job->arena, &on_disk, &cause))
        return cause.code == MRW_ERROR_NOT_FOUND ||
               MRW_FAIL(error, cause.code, "%.600s: %.400s", job->path, cause.message);
    if (file->data && !has_same_bytes(file, on_disk.data, on_disk.size))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                        "%.400s: the game reads another file in place of %.400s; remove one",
                        job->path, job->target.path);
    *file = (mrw_memory_file){job->path, on_disk.data, on_disk.size};
    return true;
}

static bool find_changes(save_job *job, const mrw_json *list, mrw_error *error)
{
    const mrw_edit *edit = job->edit;
    job->changes = mrw_arena_allocate(&job->arena, edit->entry_count, sizeof *job->changes, error);
    for (uint32_t i = 0; job->changes && i < edit->entry_count; i++) {
        const mrw_edit_entry *entry = &edit->entries[i];
        bool wanted = job->other_has ? job->other_has[i] && (entry->selected || entry->changed)
                                     : must_save(entry);
        if (!wanted)
            continue;
        const mrw_json *source = mrw_edit_find_source(edit, list, entry);
        mrw_material *old = mrw_edit_read_source(edit, source, entry, error);
        if (!old)
            return false;
        uint64_t unchanged = entry->current->written & ~mrw_material_changes(entry->current, old);
        if (!mrw_material_is_same(entry->current, old))
            job->changes[job->change_count++] = (mrw_entry_change){entry, source, unchanged};
        mrw_material_release(old);
    }
    return job->changes != NULL;
}

static bool write_changes(save_job *job, const mrw_json *list, mrw_error *error)
{
    job->text = mrw_edit_rewrite(job->edit, list, job->changes, job->change_count, error);
    if (!job->text)
        return false;
    /* One entry or image too many would cost the whole file. */
    mrw_memory_file file = {job->path, job->text, strlen(job->text)};
    if (!mrw_edit_parse(job->edit, &file, &job->arena, error))
        return MRW_FAIL_IN(error, "with these changes");
    if (!mrw_destination_replace(&job->target, file.data, file.size, error))
        return MRW_FAIL_IN(error, "%s", job->path);
    for (mrw_generated_image *image = job->edit->generated; image; image = image->next)
        image->is_kept |= strstr(job->text, image->path) != NULL;
    return true;
}

static void mark_saved(mrw_edit *edit)
{
    for (uint32_t i = 0; i < edit->entry_count; i++) {
        mrw_edit_entry *entry = &edit->entries[i];
        if (!must_save(entry))
            continue;
        entry->in_document |= !mrw_material_is_same(entry->stored, entry->current);
        mrw_material_replace(&entry->stored, mrw_material_share(entry->current));
        mrw_material_release(entry->bound);
        entry->bound = NULL;
    }
    mrw_edit_refresh(edit);
}

static bool merge_and_write(save_job *job, mrw_error *error)
{
    mrw_edit *edit = job->edit;
    mrw_memory_file file;
    if (!mrw_edit_check_usable(edit, error) || !read_latest(job, &file, error))
        return false;
    bool is_own = !job->other_has;
    const mrw_json *list = mrw_edit_parse(edit, &file, &job->arena, error);
    if (!list || (is_own && !mrw_edit_rebase(edit, list, error)) ||
        !find_changes(job, list, error) ||
        (job->change_count > 0 && !write_changes(job, list, error)))
        return false;
    if (is_own)
        mark_saved(edit);
    mrw_reload_materials(edit->core.renderer, job->path);
    return true;
}

static void warn_if_hidden(save_job *job)
{
    const mrw_log *log = &job->edit->core.device->log;
    mrw_memory_file seen;
    mrw_error cause;
    if (!mrw_edit_read_file(job->edit, job->path, &job->arena, &seen, &cause))
        MRW_WARN(log, "%.400s was saved, but cannot be read back: %s", job->target.path,
                 cause.message);
    else if (!has_same_bytes(&seen, job->text, strlen(job->text)))
        MRW_WARN(log, "%.400s was saved, but is not what the game reads as %.400s",
                 job->target.path, job->path);
}

static bool save_document(save_job *job, mrw_error *error)
{
    if (!mrw_destination_open(&job->target, job->edit->core.game->files, job->path, error))
        return MRW_FAIL_IN(error, "%s", job->path);
    bool saved = merge_and_write(job, error);
    if (saved && job->text)
        warn_if_hidden(job);
    mrw_destination_close(&job->target);
    return saved;
}

static bool save_other(save_job *job, const char *model_path, mrw_error *error)
{
    job->path = mrw_document_path(&job->arena, model_path, error);
    if (job->path && mrw_edit_check_selection(job->edit, error))
        job->other_has = read_sibling(job->edit, model_path, &job->arena, error);
    if (!job->other_has)
        return false;
    const char *lacking = find_missing_texture(job->edit, job->other_has);
    if (lacking)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%.600s has no texture \"%s\"", model_path,
                        lacking);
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
    return !failure || MRW_FAIL_WITH(error, failure);
}

/* A NULL path is the session's own model. */
static bool save_model(mrw_edit *edit, const char *model_path, const mrw_edit_save_desc *desc,
                       mrw_error *error)
{
    mrw_error cause;
    save_job job = {edit, .path = edit->state.document_path, .arena.allocator = &edit->allocator};
    bool saved = model_path ? save_other(&job, model_path, &cause) : save_own(&job, &cause);
    report(desc, job.path ? job.path : model_path, saved ? NULL : &cause, error);
    mrw_release(&edit->allocator, job.text);
    mrw_arena_release(&job.arena);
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

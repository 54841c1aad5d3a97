/* Saving a document: lock its folder, read it afresh, merge, check the result, and replace it. */
#include "addons/editing/merge.h"
#include "addons/editing/session.h"
#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/io/replace.h"

typedef struct saving {
    mrw_edit *edit;
    const mrw_found_sibling *other; /* NULL for the session's own model */
    const char *path;
    mrw_arena *arena;
    mrw_destination target;
    mrw_document_text document;

    mrw_entry_change *changes;
    uint32_t change_count;
    mrw_material **copies; /* by member: what the document has, or for its own, is about to have */
    char *text;
} saving;

static bool must_save(const mrw_edit_member *member)
{
    return member->changed ||
           (member->selected && !mrw_material_is_same(member->current, member->stored));
}

static bool has_same_bytes(const mrw_memory_file *file, const void *data, size_t size)
{
    return file->data && file->size == size && memcmp(file->data, data, size) == 0;
}

/* With no file at the target, what the game reads may lie in an archive or in another folder, and
 * is what the new file starts from. The disk has the last word on whether there is one, since an
 * engine's file system cannot tell an unreadable file from a missing one. */
static bool read_document(saving *job, mrw_error *error)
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
    return mrw_document_text_parse(&job->document, job->edit->materials, &in_game, job->arena,
                                   error);
}

static bool plan_entry(saving *job, uint32_t index, mrw_error *error)
{
    const mrw_edit_member *member = &job->edit->members[index];
    bool wanted = job->other
                      ? (member->selected || member->changed) && mrw_sibling_has(job->other, member)
                      : must_save(member);
    if (!wanted)
        return true;
    job->copies[index] = mrw_document_text_read(&job->document, member->keys, error);
    if (!job->copies[index])
        return false;
    if (mrw_material_is_same(job->copies[index], member->current))
        return true;
    job->changes[job->change_count++] =
        (mrw_entry_change){member->name, member->keys, job->copies[index], member->current};
    return true;
}

static bool plan(saving *job, mrw_error *error)
{
    uint32_t count = job->edit->member_count;
    job->changes = mrw_arena_allocate(job->arena, count, sizeof *job->changes, error);
    job->copies = mrw_arena_allocate(job->arena, count, sizeof(mrw_material *), error);
    bool planned = job->changes && job->copies;
    for (uint32_t i = 0; planned && i < count; i++)
        planned = plan_entry(job, i, error);
    return planned;
}

/* One entry or image too many would cost the whole file. */
static bool compose(saving *job, mrw_error *error)
{
    job->text = mrw_document_text_rewrite(&job->document, job->changes, job->change_count, error);
    if (!job->text)
        return false;
    mrw_document_text result;
    mrw_memory_file file = {job->path, job->text, strlen(job->text)};
    return mrw_document_text_parse(&result, job->edit->materials, &file, job->arena, error) ||
           MRW_FAIL_IN(error, "with these changes");
}

/* Nothing may fail once the file is replaced, so these copies are made before. */
static bool prepare_stored(saving *job, mrw_error *error)
{
    mrw_image_cache *images = &job->edit->materials->images;
    for (uint32_t i = 0; i < job->edit->member_count; i++) {
        const mrw_material *current = job->edit->members[i].current;
        if (!job->copies[i])
            continue;
        mrw_material_free(images, job->copies[i]);
        job->copies[i] = mrw_material_copy(images, current, current->values, error);
        if (!job->copies[i])
            return false;
    }
    return true;
}

static void mark_saved(saving *job)
{
    mrw_edit *edit = job->edit;
    for (uint32_t i = 0; i < edit->member_count; i++) {
        mrw_edit_member *member = &edit->members[i];
        if (!job->copies[i])
            continue;
        mrw_material *former = member->stored;
        member->has_entry |= !mrw_material_is_same(former, member->current);
        member->stored = job->copies[i];
        job->copies[i] = former;
        mrw_material_free(&edit->materials->images, member->bound);
        member->bound = NULL;
    }
    mrw_edit_refresh(edit);
}

static bool write_document(saving *job, mrw_error *error)
{
    if (!mrw_destination_replace(&job->target, job->text, strlen(job->text), error))
        return MRW_FAIL_IN(error, "%s", job->path);
    for (mrw_generated_image *image = job->edit->generated; image; image = image->next)
        image->is_kept |= strstr(job->text, image->path) != NULL;
    return true;
}

static bool merge_and_write(saving *job, mrw_error *error)
{
    bool is_own = !job->other;
    if (!read_document(job, error) ||
        (is_own && !mrw_edit_take_in(job->edit, &job->document, error)) || !plan(job, error))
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

static void warn_if_hidden(const saving *job)
{
    mrw_memory_file seen;
    mrw_error notice;
    if (!mrw_edit_read_document(job->edit, job->path, job->arena, &seen, &notice))
        mrw_locate_error(&notice, "%.400s was saved, but cannot be read back", job->target.path);
    else if (has_same_bytes(&seen, job->text, strlen(job->text)))
        return;
    else
        mrw_set_error(&notice, MRW_OK, "%.400s was saved, but is not what the game reads as %.400s",
                      job->target.path, job->path);
    mrw_log_message(&job->edit->materials->device->log, MRW_LOG_WARNING, notice.message);
}

static bool save_document(saving *job, mrw_error *error)
{
    mrw_edit *edit = job->edit;
    if (!mrw_destination_open(&job->target, edit->materials->game.files, job->path, error))
        return MRW_FAIL_IN(error, "%s", job->path);
    bool saved = mrw_edit_check_usable(edit, error) && merge_and_write(job, error);
    for (uint32_t i = 0; job->copies && i < edit->member_count; i++)
        mrw_material_free(&edit->materials->images, job->copies[i]);
    if (saved && job->text)
        warn_if_hidden(job);
    mrw_destination_close(&job->target);
    mrw_release(&edit->allocator, job->text);
    return saved;
}

static bool save_other(saving *job, const char *model_path, mrw_found_sibling *model,
                       mrw_error *error)
{
    job->path = mrw_document_path(job->arena, model_path, error);
    if (!job->path || !mrw_edit_check_selection(job->edit, error) ||
        !mrw_edit_survey_model(job->edit, model_path, job->arena, model, error))
        return false;
    const char *lacking = mrw_sibling_lacks(job->edit, model);
    if (lacking)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%.600s has no texture \"%s\"", model_path,
                        lacking);
    job->other = model;
    return save_document(job, error);
}

static bool save_own(saving *job, mrw_error *error)
{
    const mrw_edit *edit = job->edit;
    if (!mrw_edit_check_usable(edit, error))
        return false;
    for (uint32_t i = 0; i < edit->member_count; i++) {
        if (must_save(&edit->members[i]))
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
    mrw_found_sibling model;
    mrw_arena arena = {.allocator = &edit->allocator};
    saving job = {.edit = edit, .path = edit->state.document_path, .arena = &arena};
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
    for (uint32_t i = 0; i < given.other_model_count; i++) {
        if (!given.other_models || !given.other_models[i])
            return MRW_FAIL(error, MRW_ERROR_MISUSE, "give a path for each of the other models");
    }
    /* The others get the merged materials, and get nothing if this document is beyond saving. */
    if (!mrw_edit_check_usable(edit, &cause) || !mrw_edit_catch_up(edit, &cause))
        return report(&given, edit->state.document_path, &cause, error);
    bool saved = true;
    for (uint32_t i = 0; i < given.other_model_count; i++)
        saved &= save_model(edit, given.other_models[i], &given, saved ? error : NULL);
    return saved && save_model(edit, NULL, &given, error);
}

/* Keeping a session in step with its document. */
#include "addons/editing/session.h"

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

/* A faulty entry says nothing of what its author meant, so the member keeps what it had. */
static bool take_in_entry(mrw_edit *edit, mrw_edit_member *member,
                          const mrw_document_text *document, mrw_error *error)
{
    mrw_error cause = {MRW_OK, ""};
    mrw_material *theirs = mrw_document_text_read(document, member->keys, &cause);
    if (cause.code == MRW_ERROR_OUT_OF_MEMORY) {
        mrw_copy_error(error, &cause);
        return false;
    }
    member->error = cause;
    if (!theirs)
        return true;
    member->has_entry = mrw_document_text_has(document, member->keys);
    return mrw_edit_rebase(edit, member, theirs, error);
}

bool mrw_edit_take_in(mrw_edit *edit, const mrw_document_text *document, mrw_error *error)
{
    bool taken = true;
    for (uint32_t i = 0; taken && i < edit->member_count; i++)
        taken = take_in_entry(edit, &edit->members[i], document, error);
    mrw_edit_refresh(edit);
    return taken;
}

bool mrw_edit_catch_up(mrw_edit *edit, mrw_error *error)
{
    mrw_arena arena = {.allocator = &edit->allocator};
    mrw_memory_file file;
    mrw_document_text document;
    mrw_error cause = {MRW_OK, ""};
    mrw_edit_end_gesture(edit);
    bool done = mrw_edit_read_document(edit, edit->state.document_path, &arena, &file, &cause) &&
                mrw_document_text_parse(&document, edit->materials, &file, &arena, &cause) &&
                mrw_edit_take_in(edit, &document, &cause);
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
    return mrw_edit_catch_up(edit, error);
}

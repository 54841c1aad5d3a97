/* An edit session. The files of this folder are the public API over it. */
#ifndef MRW_EDITING_SESSION_H
#define MRW_EDITING_SESSION_H

#include "addons/editing/document_text.h"
#include "core/base/base.h"
#include "core/renderer/renderer.h"

#include <marrow/editing.h>

/* All the textures of one name. No material is changed in place; each is replaced by a copy. */
typedef struct mrw_edit_member {
    const char *name; /* as a document is to spell it */
    mrw_name_keys keys;
    mrw_material *current;
    mrw_material *stored; /* as the document last had it */
    mrw_material *bound;  /* the binding that it started from, until it is saved; or NULL */
    bool has_entry;
    bool selected;
    bool changed;    /* since it was read or saved, if only by spelling out a default */
    mrw_error error; /* of its entry; the code is MRW_OK if that is sound */
} mrw_edit_member;

typedef struct mrw_edit_slot {
    mrw_edit_texture info;
    mrw_edit_member *member;
} mrw_edit_slot;

typedef struct mrw_edit_selection {
    uint32_t count;
    uint32_t textures[MRW_MAX_EDIT_SELECTION]; /* each of another member */
} mrw_edit_selection;

/* Undoing and redoing are one operation: swapping these materials with the current ones. */
typedef struct mrw_edit_step {
    mrw_edit_selection selection;
    mrw_material *materials[MRW_MAX_EDIT_SELECTION];
} mrw_edit_step;

typedef struct mrw_edit_history {
    mrw_edit_step *steps[MRW_MAX_EDIT_STEPS];
    uint32_t count, done;
    mrw_edit_step *gesture; /* NULL until the open gesture has changed something */
    bool in_gesture;
} mrw_edit_history;

/* A file that the session wrote, and deletes at its end unless a saved document names it. */
typedef struct mrw_generated_image {
    struct mrw_generated_image *next;
    const char *path, *path_on_disk;
    bool is_kept;
} mrw_generated_image;

typedef struct mrw_found_sibling {
    mrw_edit_sibling info;
    const uint64_t *texture_keys;
    uint32_t texture_count;
} mrw_found_sibling;

struct mrw_edit {
    mrw_document_hook hook; /* first, so that its callbacks lead back here */
    mrw_listener listener;
    mrw_renderer *renderer;
    mrw_materials *materials; /* NULL once the renderer has shut down */
    mrw_allocator allocator;
    mrw_arena arena;

    mrw_edit_state state;
    mrw_error document_error;
    mrw_edit_slot *slots; /* by texture */
    mrw_edit_member *members;
    uint32_t member_count;
    mrw_edit_selection selection;
    mrw_edit_history history;

    mrw_generated_image *generated;
    mrw_found_sibling siblings[MRW_MAX_EDIT_SIBLINGS];
    uint32_t sibling_count;
    bool knows_siblings;
    char *printed;
};

static inline mrw_edit_member *mrw_edit_selected(const mrw_edit *edit, uint32_t position)
{
    return edit->slots[edit->selection.textures[position]].member;
}

/* session.c */

mrw_edit *mrw_edit_start(mrw_renderer *renderer, mrw_materials *materials,
                         const mrw_edit_desc *desc, mrw_error *error);

/* The first is needed again after each file callback. The others add to the one before: that the
 * renderer is disconnected, and that something is selected. */
bool mrw_edit_check_alive(const mrw_edit *edit, mrw_error *error);
bool mrw_edit_check_usable(const mrw_edit *edit, mrw_error *error);
bool mrw_edit_check_selection(const mrw_edit *edit, mrw_error *error);

/* Brings all that the getters return up to date. */
void mrw_edit_refresh(mrw_edit *edit);

char *mrw_document_path(mrw_arena *arena, const char *model_path, mrw_error *error);

/* history.c */

/* Changes a copy of a material, or frees it and puts another in its place. */
typedef bool mrw_edit_change(mrw_image_cache *images, mrw_material **material, uint32_t position,
                             const void *user, mrw_error *error);

/* Changes every texture of `selection` and selects them, or does nothing. */
bool mrw_edit_apply(mrw_edit *edit, const mrw_edit_selection *selection, mrw_edit_change *change,
                    const void *user, mrw_error *error);

/* Makes `theirs` the member's stored material, and takes it over in any case. What the document
 * gained goes into the member's history too, or an undo would revert another's work. */
bool mrw_edit_rebase(mrw_edit *edit, mrw_edit_member *member, mrw_material *theirs,
                     mrw_error *error);

void mrw_edit_forget_history(mrw_edit *edit);

/* reload.c */

/* As drawing would read it. If there is none it succeeds, and the file has no data. */
bool mrw_edit_read_document(mrw_edit *edit, const char *path, mrw_arena *arena,
                            mrw_memory_file *file, mrw_error *error);

/* Rebases every member on the document. */
bool mrw_edit_take_in(mrw_edit *edit, const mrw_document_text *document, mrw_error *error);

/* Both of those for the session's own document. It sets or clears the document's error. */
bool mrw_edit_catch_up(mrw_edit *edit, mrw_error *error);

/* siblings.c */

/* Reads a model without loading it, for the keys of its textures. */
bool mrw_edit_survey_model(mrw_edit *edit, const char *path, mrw_arena *arena,
                           mrw_found_sibling *found, mrw_error *error);
bool mrw_sibling_has(const mrw_found_sibling *sibling, const mrw_edit_member *member);

/* The name of a selected texture that the model lacks, or NULL. */
const char *mrw_sibling_lacks(const mrw_edit *edit, const mrw_found_sibling *sibling);

#endif

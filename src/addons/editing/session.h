/* An edit session. session.c has its state and history, merge.c reads its document, rewrite.c
 * changes that text, and save.c replaces the file. preset.c starts it on a preset, and wear.c bakes
 * its maps. */
#ifndef MRW_EDITING_SESSION_H
#define MRW_EDITING_SESSION_H

#include "core/renderer/addon.h"

#include <marrow/editing.h>

/* The material of all the textures of one name, which share an entry in the document. The session
 * owns it. */
typedef struct mrw_edit_entry {
    const char *name; /* as a document is to spell it */
    mrw_name_keys keys;
    mrw_material *current; /* none of the three is changed in place, so they may be shared */
    mrw_material *stored;  /* as the document last had it */
    mrw_material *bound;   /* the binding that it started from, until it is saved; or NULL */
    bool in_document;
    bool selected;
    bool changed;    /* since it was read or saved, if only by spelling out a default */
    mrw_error error; /* of its text in the document; the code is MRW_OK if that is sound */
} mrw_edit_entry;

/* One of the model's textures. The session owns it. */
typedef struct mrw_edit_slot {
    mrw_edit_texture info;
    mrw_edit_entry *entry;
} mrw_edit_slot;

/* The textures that a change applies to. It is a plain value. */
typedef struct mrw_edit_selection {
    uint32_t count;
    uint32_t textures[MRW_MAX_EDIT_SELECTION]; /* each of another entry */
} mrw_edit_selection;

/* One change, which owns its materials. Undo and redo both swap them with the current ones. */
typedef struct mrw_edit_step {
    mrw_edit_selection selection;
    mrw_material *materials[]; /* by position in the selection */
} mrw_edit_step;

/* A session's steps, which it owns. Those from `done` on have been undone. */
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

/* A session. The host owns it. It outlasts the renderer's shutdown, with no textures. */
struct mrw_edit {
    mrw_addon core; /* detached once the renderer has shut down */
    mrw_allocator allocator;
    mrw_arena arena;

    mrw_edit_state state;
    mrw_error document_error;
    mrw_material *stock;  /* shared by all that have the stock look */
    mrw_edit_slot *slots; /* by texture */
    mrw_edit_entry *entries;
    uint32_t entry_count;
    const mrw_edit_entry *preset_entry; /* the one that a preset's material is for, or NULL */
    mrw_edit_selection selection;
    mrw_edit_history history;

    mrw_generated_image *generated;
    mrw_edit_sibling siblings[MRW_MAX_EDIT_SIBLINGS];
    const bool *sibling_has[MRW_MAX_EDIT_SIBLINGS]; /* by entry */
    uint32_t sibling_count;
    bool knows_siblings;
    char *printed;
};

static inline mrw_edit_entry *
mrw_edit_entry_at(const mrw_edit *edit, const mrw_edit_selection *selection, uint32_t position)
{
    assert(position < selection->count);
    return edit->slots[selection->textures[position]].entry;
}

static inline mrw_edit_entry *mrw_edit_selected(const mrw_edit *edit, uint32_t position)
{
    return mrw_edit_entry_at(edit, &edit->selection, position);
}

/* Whether the session may change it. */
static inline bool mrw_edit_covers(const mrw_edit *edit, const mrw_edit_entry *entry)
{
    return !edit->preset_entry || entry == edit->preset_entry;
}

/* The first is needed again after each file callback. The others add to the one before: that the
 * renderer is disconnected, and that something is selected. */
bool mrw_edit_check_alive(const mrw_edit *edit, mrw_error *error);
bool mrw_edit_check_usable(const mrw_edit *edit, mrw_error *error);
bool mrw_edit_check_selection(const mrw_edit *edit, mrw_error *error);

/* Brings all that the getters return up to date. */
void mrw_edit_refresh(mrw_edit *edit);

char *mrw_document_path(mrw_arena *arena, const char *model_path, mrw_error *error);

/* Adds a texture that the session covers, unless the selection has one of the same entry. */
bool mrw_edit_add_texture(const mrw_edit *edit, mrw_edit_selection *selection, uint32_t texture,
                          mrw_error *error);

/* The caller changes the step's copies of the selection's materials. If `changed`, ending it puts
 * them in place and selects their textures; otherwise it drops them. It returns `changed`. */
mrw_edit_step *mrw_edit_begin_step(mrw_edit *edit, const mrw_edit_selection *selection,
                                   mrw_error *error);
bool mrw_edit_end_step(mrw_edit *edit, mrw_edit_step *step, bool changed);

/* Comparing materials. A parameter that is set to its default differs from one that is not set, as
 * it does in a document. */

/* It ignores whether they are set. */
bool mrw_values_look_same(mrw_parameter_value a, mrw_parameter_value b);

bool mrw_material_is_same(const mrw_material *a, const mrw_material *b);

/* Whether `material` is `saved`, but for defaults that it spells out. */
bool mrw_material_is_clean(const mrw_material *material, const mrw_material *saved);

/* A bit for each parameter of `material` that differs from what `base` has under that program. */
uint64_t mrw_material_changes(const mrw_material *material, const mrw_material *base);

/* A copy under any program, with each value that a parameter of the same name there accepts. */
mrw_material *mrw_material_convert(const mrw_material *source, const mrw_manifest *manifest,
                                   mrw_error *error);

/* The text of a document, for which its list of "materials" stands. In a preset, only the item of
 * the session's preset_name counts. */

/* As drawing would read it. If there is none it succeeds, and the file has no data. */
bool mrw_edit_read_file(mrw_edit *edit, const char *path, mrw_arena *arena, mrw_memory_file *file,
                        mrw_error *error);

/* The list, which is empty for a file without data. NULL after a fault that costs the whole file.
 */
const mrw_json *mrw_edit_parse(const mrw_edit *edit, const mrw_memory_file *file, mrw_arena *arena,
                               mrw_error *error);

/* The object that holds the entry's material, or NULL. In a preset, it needs no entry. */
const mrw_json *mrw_edit_find_source(const mrw_edit *edit, const mrw_json *list,
                                     const mrw_edit_entry *entry);

/* The stock look if there is no source, and NULL if it is faulty. */
mrw_material *mrw_edit_read_source(const mrw_edit *edit, const mrw_json *source,
                                   const mrw_edit_entry *entry, mrw_error *error);

/* Takes what others have changed in the document into every entry that the session covers. */
bool mrw_edit_rebase(mrw_edit *edit, const mrw_json *list, mrw_error *error);

/* Reads the session's own document and rebases on it. It sets or clears the document's error. */
bool mrw_edit_read_own_document(mrw_edit *edit, mrw_error *error);

/* An entry whose current material is to be written. It borrows both pointers. */
typedef struct mrw_entry_change {
    const mrw_edit_entry *entry;
    const mrw_json *source; /* NULL if the document lacks it */
    uint64_t unchanged;     /* a bit for each parameter whose text there can stay */
} mrw_entry_change;

/* The text of the list's whole file, which the caller releases. */
char *mrw_edit_rewrite(const mrw_edit *edit, const mrw_json *list, const mrw_entry_change *changes,
                       uint32_t count, mrw_error *error);

/* Turns a session that has read nothing yet to the material that `desc` names, and selects it. */
bool mrw_edit_open_preset(mrw_edit *edit, const mrw_edit_desc *desc, mrw_error *error);

#endif

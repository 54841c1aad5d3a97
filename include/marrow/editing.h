/* Edit sessions: what a material editor does, without its windows. See docs/plugin/materials.md.
 *
 * A session belongs to one model, and changes apply to the textures that are selected. Every draw
 * of that model shows them at once, ahead of any other material; no file changes until a save.
 * Changes stay when the selection moves on, and one history covers them all.
 *
 * A session on a preset edits one of its materials, and so one texture. The preset's file is then
 * what this header calls the document.
 *
 * While mrw_is_locked, a session is not shown and refuses to change or save. It carries on
 * afterwards. A change that fails changes nothing.
 *
 * Threads: only the thread that owns the renderer, except mrw_wear_bake_run. A file callback must
 * not call the session that is reading. */
#ifndef MARROW_EDITING_H
#define MARROW_EDITING_H

#include <marrow/material.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_edit mrw_edit;

typedef struct mrw_edit_desc {
    mrw_model_id model; /* the session follows its path, so it may be unloaded and loaded again */
    uint32_t entity;    /* if not 0, textures start from this entity's bindings */
    /* NULL for the model's document, or "FILE.mat:NAME" for that material of a preset. The path is
     * taken as a model's is. ":NAME" may be left out if only one material fits the model; each
     * of the others is then logged. */
    const char *preset;
    /* If the preset lacks that material, or does not exist: the texture to begin it for, as a copy
     * of what that shows now. With NULL it is MRW_ERROR_NOT_FOUND, as is a material for a texture
     * that the model lacks. */
    const char *new_texture;
} mrw_edit_desc;

MRW_API mrw_edit *mrw_edit_create_sized(mrw_renderer *renderer, const mrw_edit_desc *desc,
                                        size_t desc_size, mrw_error *error);

/* Reads the model's document, and selects nothing. A faulty document does not fail it: see
 * mrw_edit_state.document_error. With a preset it selects the material's texture, and does fail if
 * the file or that material is faulty. */
static inline mrw_edit *mrw_edit_create(mrw_renderer *renderer, const mrw_edit_desc *desc,
                                        mrw_error *error)
{
    return mrw_edit_create_sized(renderer, desc, sizeof *desc, error);
}

/* Discards what is unsaved, baked images included. NULL is ignored. It may follow the renderer's
 * own end, after which every other call fails. */
MRW_API void mrw_edit_destroy(mrw_edit *edit);

/* Looking. What these return lasts until the next call that takes the session without `const`. */

typedef struct mrw_edit_state {
    const char *model_path, *document_path;
    const mrw_error *document_error; /* NULL, or why a save would leave the document alone */
    uint32_t texture_count;          /* of the model */
    const uint32_t *selection;       /* textures, in the order that they were given */
    uint32_t selection_count;
    /* That of the whole selection. NULL if it is empty, or its textures have different ones. The
     * stock look is "studio_legacy", which has no parameters. */
    const mrw_program_info *program;
    bool dirty; /* some texture is; going back to the saved values makes it clean */
    bool can_undo, can_redo;
    bool in_gesture;
    const char *preset_name; /* of the material, as the preset spells it; NULL for a document */
} mrw_edit_state;

typedef struct mrw_edit_texture {
    const char *name;
    const mrw_program_info *program;
    mrw_material_origin origin; /* where the material came from, before any unsaved change */
    /* NULL, or what is wrong with its entry in the document. The stock look stands in for such an
     * entry, and a save does not overwrite it. */
    const mrw_error *error;
    bool selected, dirty;
} mrw_edit_texture;

typedef struct mrw_edit_value {
    mrw_parameter_value first; /* that of the first selected texture */
    bool mixed;                /* another's looks different */
    bool any_set;              /* so clearing it would change something */
} mrw_edit_value;

/* Never NULL. */
MRW_API const mrw_edit_state *mrw_edit_get_state(const mrw_edit *edit);

/* By its index in the model. NULL past the last. */
MRW_API const mrw_edit_texture *mrw_edit_get_texture(const mrw_edit *edit, uint32_t texture);

/* Its index, ignoring ASCII case; or -1, with an error that suggests the nearest name. */
MRW_API int32_t mrw_edit_find_texture(const mrw_edit *edit, const char *name, mrw_error *error);

/* Of the selection, which must have one program. */
MRW_API bool mrw_edit_get_value(const mrw_edit *edit, const char *parameter, mrw_edit_value *value,
                                mrw_error *error);

typedef enum mrw_edit_form {
    MRW_EDIT_AS_DOCUMENT,
    MRW_EDIT_AS_PRESET /* each entry has the session's preset_name, or its texture's name */
} mrw_edit_form;

/* The selected materials, as the JSON text of a whole file. */
MRW_API const char *mrw_edit_print(mrw_edit *edit, mrw_edit_form form, mrw_error *error);

/* Changing. Each call is one step of the history, unless it changes nothing. */

#define MRW_MAX_EDIT_SELECTION 64
#define MRW_MAX_EDIT_STEPS 256 /* older ones are forgotten */

/* Not a step. Textures of one name share a material, and count once. A session on a preset
 * refuses any texture but its own. */
MRW_API bool mrw_edit_select(mrw_edit *edit, const uint32_t *textures, uint32_t count,
                             mrw_error *error);

/* A value stays if the new program has a parameter of that name which accepts it. */
MRW_API bool mrw_edit_set_program(mrw_edit *edit, const char *program, mrw_error *error);

/* These need the selection to have one program. Numbers are clamped to the parameter's range; one
 * that is not finite, or a choice that is not whole, is refused. */
MRW_API bool mrw_edit_set_scalar(mrw_edit *edit, const char *parameter, float value,
                                 mrw_error *error);
MRW_API bool mrw_edit_set_vec4(mrw_edit *edit, const char *parameter, const float value[4],
                               mrw_error *error);
MRW_API bool mrw_edit_set_image(mrw_edit *edit, const char *parameter, const char *path,
                                mrw_error *error);

/* Brings back the default, and takes the parameter out of the document. */
MRW_API bool mrw_edit_clear(mrw_edit *edit, const char *parameter, mrw_error *error);

/* A gesture, such as a slider's drag or an open colour picker, makes one step of all the changes
 * within it. Cancelling gives each texture back its own earlier values, set or not. Beginning
 * another, selecting, undoing, redoing, reloading and saving all end it first. */
MRW_API void mrw_edit_begin_gesture(mrw_edit *edit);
MRW_API void mrw_edit_end_gesture(mrw_edit *edit);
MRW_API void mrw_edit_cancel_gesture(mrw_edit *edit);

/* Both also select the textures of that step, and work across a save. False if there is no step, or
 * while locked. */
MRW_API bool mrw_edit_undo(mrw_edit *edit);
MRW_API bool mrw_edit_redo(mrw_edit *edit);

/* Files. They are written where the renderer's files locate them: see mrw_files.locate. */

/* Has every image read again, and takes in what others have changed in the document. Unsaved
 * changes stay on top of that. */
MRW_API bool mrw_edit_reload(mrw_edit *edit, mrw_error *error);

#define MRW_MAX_EDIT_SIBLINGS 2

/* Another of a weapon's v_, p_ and w_ models. */
typedef struct mrw_edit_sibling {
    const char *model_path;
    const char *missing_texture; /* NULL if it has all that are selected, and so can be saved to */
} mrw_edit_sibling;

/* NULL past the last that exists. The first call reads the models. A session on a preset has none,
 * since a preset serves every model that has the texture. */
MRW_API const mrw_edit_sibling *mrw_edit_get_sibling(mrw_edit *edit, uint32_t index);

typedef struct mrw_edit_save_desc {
    /* Other models, such as siblings, each of which must have every selected texture. Their
     * documents get those materials whole, and any unsaved one whose texture they have. */
    const char *const *other_models;
    uint32_t other_model_count;
    /* Called for each document that is tried; `failure` is NULL if it is now up to date. It may be
     * NULL, and must not call Marrow. */
    void (*report)(void *user, const char *document_path, const mrw_error *failure);
    void *user;
} mrw_edit_save_desc;

MRW_API bool mrw_edit_save_sized(mrw_edit *edit, const mrw_edit_save_desc *desc, size_t desc_size,
                                 mrw_error *error);

/* Reads the document afresh and rewrites only the values that the session changed; every other byte
 * stays. A file is replaced in one step, or not at all. The model's own comes last, and only if all
 * the others were saved, so any failure leaves the session dirty. `desc` may be NULL. */
static inline bool mrw_edit_save(mrw_edit *edit, const mrw_edit_save_desc *desc, mrw_error *error)
{
    return mrw_edit_save_sized(edit, desc, sizeof *desc, error);
}

/* Baking wear, for weapon_finish: a map for each selected texture, in which edges wear first. */

typedef struct mrw_wear_bake mrw_wear_bake;

typedef struct mrw_wear_bake_desc {
    uint32_t skin;        /* the family whose triangles count; it must use each selected texture */
    uint32_t longer_side; /* in pixels; 0 means 1024, which is also the most */
    float scratches;      /* 0 to 1 */
} mrw_wear_bake_desc;

MRW_API mrw_wear_bake *mrw_wear_bake_create_sized(mrw_edit *edit, const mrw_wear_bake_desc *desc,
                                                  size_t desc_size, mrw_error *error);

/* Copies what the bake needs, so it may outlive the session. `desc` may be NULL. */
static inline mrw_wear_bake *mrw_wear_bake_create(mrw_edit *edit, const mrw_wear_bake_desc *desc,
                                                  mrw_error *error)
{
    return mrw_wear_bake_create_sized(edit, desc, sizeof *desc, error);
}

/* The slow part, for any thread that may use the allocator. */
MRW_API bool mrw_wear_bake_run(mrw_wear_bake *bake, mrw_error *error);

/* Writes the maps to materials/generated/. Then, as one step, it selects the textures that were
 * baked, sets each one's uWearMap and clears its uWearMapTransform. */
MRW_API bool mrw_edit_apply_wear(mrw_edit *edit, const mrw_wear_bake *bake, mrw_error *error);

/* NULL is ignored. */
MRW_API void mrw_wear_bake_destroy(mrw_wear_bake *bake);

MRW_END_DECLARATIONS

#endif

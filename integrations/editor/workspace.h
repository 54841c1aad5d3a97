/* What is being edited: a game folder, a renderer over it, and one model with its edit session. It
 * knows no toolkit. */
#ifndef MARROW_EDITOR_WORKSPACE_H
#define MARROW_EDITOR_WORKSPACE_H

#include "game_folder.h"

#include <marrow/editing.h>
#include <marrow/preview.h>
#include <marrow/renderer.h>

/* Zeroed has no folder. */
typedef struct workspace {
    game_folder *folder;
    mrw_renderer *renderer;
    mrw_preview *preview;

    char *model_path; /* these three are null until a model is open */
    mrw_model_id model;
    mrw_edit *edit;
} workspace;

/* Each of these two leaves everything as it was if it fails. The renderer gets no backend. */
bool workspace_open(workspace *self, const char *directory, folder_watcher watcher, mrw_log log,
                    mrw_error *error);
bool workspace_open_model(workspace *self, const char *path, mrw_error *error);

/* Starts a new session on the open model: see mrw_edit_desc. A NULL preset is the model's document.
 * It leaves the old session if it fails. */
bool workspace_open_preset(workspace *self, const char *preset, const char *new_texture,
                           mrw_error *error);

/* Reads the model again and starts a new session, without what was unsaved. */
bool workspace_reload_model(workspace *self, mrw_error *error);

/* Discards what is unsaved. */
void workspace_close(workspace *self);

/* NULL until a model is open. */
const mrw_edit_state *workspace_state(const workspace *self);
bool workspace_is_dirty(const workspace *self);

/* "FILE.mat:NAME" for g_free, or NULL unless the session is on a preset. */
char *workspace_preset(const workspace *self);

/* Selects the texture alone; or with `extend`, adds it to the selection or takes it out. */
bool workspace_pick(workspace *self, uint32_t texture, bool extend, mrw_error *error);

/* Whether some material changes with time. */
bool workspace_is_animated(const workspace *self);

#endif

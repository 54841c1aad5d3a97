#include "workspace.h"

bool workspace_open(workspace *self, const char *directory, folder_watcher watcher, mrw_log log,
                    mrw_error *error)
{
    workspace opened = {.folder = game_folder_open(directory, watcher, log, error)};
    if (opened.folder) {
        /* Skins are far larger than a thumbnail, and would sparkle without mipmaps. */
        mrw_renderer_desc desc = {.files = game_folder_files(opened.folder),
                                  .mipmaps = MRW_MIPMAPS_ALL,
                                  .log = log,
                                  .placeholder_skins = true};
        opened.renderer = mrw_renderer_create(&desc, error);
    }
    if (opened.renderer)
        opened.preview = mrw_preview_create(opened.renderer, error);
    if (!opened.preview) {
        workspace_close(&opened);
        return false;
    }
    workspace_close(self);
    *self = opened;
    return true;
}

static void close_model(workspace *self)
{
    mrw_edit_destroy(self->edit);
    if (self->model_path)
        mrw_model_unload(self->renderer, self->model);
    g_free(self->model_path);
}

static mrw_edit *begin_session(const workspace *self, mrw_edit_desc desc, mrw_error *error)
{
    const mrw_error *fault = mrw_model_get_info(self->renderer, desc.model)->draw_error;
    if (fault) {
        *error = *fault;
        return NULL;
    }
    mrw_edit *edit = mrw_edit_create(self->renderer, &desc, error);
    if (edit && !desc.preset)
        mrw_edit_select(edit, &(uint32_t){0}, 1, NULL);
    return edit;
}

/* The editor loads its model itself, so that it never meets the previews' capacity. */
bool workspace_open_model(workspace *self, const char *path, mrw_error *error)
{
    mrw_model_id model = mrw_model_load(self->renderer, path, error);
    if (mrw_model_is_null(model))
        return false;
    if (model.index == self->model.index && model.generation == self->model.generation)
        return true;
    mrw_edit *edit = begin_session(self, (mrw_edit_desc){.model = model}, error);
    if (!edit) {
        mrw_model_unload(self->renderer, model);
        return false;
    }
    close_model(self);
    self->model_path = g_strdup(path);
    self->model = model;
    self->edit = edit;
    return true;
}

bool workspace_open_preset(workspace *self, const char *preset, const char *new_texture,
                           mrw_error *error)
{
    mrw_edit_desc desc = {.model = self->model, .preset = preset, .new_texture = new_texture};
    mrw_edit *edit = begin_session(self, desc, error);
    if (edit) {
        mrw_edit_destroy(self->edit);
        self->edit = edit;
    }
    return edit;
}

bool workspace_reload_model(workspace *self, mrw_error *error)
{
    char *preset = workspace_preset(self);
    bool reloaded = mrw_model_reload(self->renderer, self->model, error) &&
                    workspace_open_preset(self, preset, NULL, error);
    g_free(preset);
    return reloaded;
}

void workspace_close(workspace *self)
{
    close_model(self);
    mrw_preview_destroy(self->preview);
    mrw_renderer_destroy(self->renderer);
    game_folder_close(self->folder);
    *self = (workspace){0};
}

const mrw_edit_state *workspace_state(const workspace *self)
{
    return self->edit ? mrw_edit_get_state(self->edit) : NULL;
}

char *workspace_preset(const workspace *self)
{
    const mrw_edit_state *state = workspace_state(self);
    return state && state->preset_name
               ? g_strconcat(state->document_path, ":", state->preset_name, NULL)
               : NULL;
}

bool workspace_is_dirty(const workspace *self)
{
    return self->edit && mrw_edit_get_state(self->edit)->dirty;
}

bool workspace_pick(workspace *self, uint32_t texture, bool extend, mrw_error *error)
{
    const mrw_edit_state *state = mrw_edit_get_state(self->edit);
    uint32_t selection[MRW_MAX_EDIT_SELECTION + 1], count = 0;
    for (uint32_t i = 0; extend && i < state->selection_count; i++) {
        if (state->selection[i] != texture)
            selection[count++] = state->selection[i];
    }
    if (!extend || count == state->selection_count)
        selection[count++] = texture;
    return mrw_edit_select(self->edit, selection, count, error);
}

static bool is_above_zero(const workspace *self, mrw_material_id material, const char *parameter)
{
    mrw_parameter_value value;
    return mrw_material_get_value(self->renderer, material, parameter, &value, NULL) &&
           value.numbers[0] > 0;
}

bool workspace_is_animated(const workspace *self)
{
    bool animated = false;
    for (uint32_t i = 0; self->edit && !animated && mrw_edit_get_texture(self->edit, i); i++) {
        mrw_material_query query = {.model = self->model, .texture = i};
        mrw_material_origin origin;
        mrw_material_id copy = {0};
        mrw_query_material(self->renderer, &query, &origin, &copy, NULL);
        animated =
            (is_above_zero(self, copy, "uGlitchAmount") &&
             is_above_zero(self, copy, "uGlitchSpeed")) ||
            (is_above_zero(self, copy, "uNoise") && is_above_zero(self, copy, "uNoiseSpeed"));
        mrw_material_destroy(self->renderer, copy);
    }
    return animated;
}

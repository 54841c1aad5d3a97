/* The window as a whole: opening things, the history, and keeping every part up to date. */
#include "editor.h"

#define RESOURCES "/marrow/editor/"

static void refresh_header(editor *self)
{
    const mrw_edit_state *state = workspace_state(&self->space);
    char *name = state ? g_filename_display_basename(state->model_path) : NULL;
    char *heading = g_strconcat(state && state->dirty ? "• " : "", name ? name : "Marrow", NULL);
    char *title = g_strconcat(heading, state ? " – Marrow" : "", NULL);
    gtk_window_set_title(find(self, "window"), title);
    show_text(find(self, "title"), heading);
    char *preset = workspace_preset(&self->space);
    show_text(find(self, "subtitle"), state && !preset ? state->document_path : preset);
    g_free(preset);
    g_free(name);
    g_free(heading);
    g_free(title);

    bool is_free = !saving_is_asking(self);
    enable_command(self, "undo", is_free && state && state->can_undo);
    enable_command(self, "redo", is_free && state && state->can_redo);
    enable_command(self, "reload", is_free && self->space.folder);
    enable_command(self, "choose-preset", is_free && state);
    gtk_widget_set_sensitive(find(self, "presets"), is_free && state);
    enable_command(self, "open-model", is_free);
    enable_command(self, "open-folder", is_free);
}

void editor_refresh(editor *self)
{
    self->refreshing = true;
    refresh_header(self);
    if (self->space.edit && self->shown_serial != self->model_serial) {
        material_panel_fill(self);
        scene_controls_fill(self);
    }
    model_list_refresh(self);
    material_panel_refresh(self);
    scene_controls_refresh(self);
    saving_refresh(self);
    viewport_refresh(self);
    self->shown_serial = self->model_serial;
    self->refreshing = false;
}

void editor_finish(editor *self, bool succeeded, const mrw_error *error)
{
    if (!succeeded)
        notify_failure(self, error->message);
    editor_refresh(self);
}

static void write_log(void *user, mrw_log_level level, const char *message)
{
    editor *self = user;
    if (level != MRW_LOG_INFO && !self->muted)
        notify_failure(self, message);
}

static void reload_materials(void *user, bool some_image)
{
    editor *self = user;
    if (!self->space.edit)
        return;
    /* An image that is still faulty is logged again when it is read. */
    if (some_image) {
        notices_clear(self);
        material_panel_forget_images(self);
    }
    mrw_error error;
    viewport_make_current(self);
    editor_finish(self, mrw_edit_reload(self->space.edit, &error), &error);
}

/* The file of sequence 0 may be missing. */
static uint32_t first_playable_sequence(const workspace *space)
{
    const mrw_sequence_info *each;
    for (uint32_t i = 0; (each = mrw_model_get_sequence(space->renderer, space->model, i)); i++) {
        if (!each->error)
            return i;
    }
    return 0;
}

static void show_model(editor *self)
{
    self->model_serial++;
    viewer_show(&self->view, self->space.preview, self->space.model_path,
                first_playable_sequence(&self->space));
}

/* With unsaved changes the model stays, since they belong to its textures as they are. */
static void reload_everything(editor *self)
{
    model_list_fill(self);
    reload_materials(self, true);
    if (self->space.edit && !workspace_is_dirty(&self->space)) {
        mrw_error error;
        if (workspace_reload_model(&self->space, &error))
            show_model(self);
        else
            notify_failure(self, error.message);
    }
    editor_refresh(self);
}

bool editor_open_folder(editor *self, const char *directory)
{
    mrw_error error;
    notices_clear(self);
    viewport_make_current(self);
    bool opened = workspace_open(&self->space, directory, (folder_watcher){reload_materials, self},
                                 (mrw_log){write_log, self}, &error);
    if (opened) {
        mrw_set_skin_conventions(self->space.renderer, self->skin_conventions);
        show_model(self);
        model_list_fill(self);
    }
    editor_finish(self, opened, &error);
    return opened;
}

void editor_open_model(editor *self, const char *path)
{
    mrw_error error;
    notices_clear(self);
    viewport_make_current(self);
    bool opened = workspace_open_model(&self->space, path, &error);
    if (opened)
        show_model(self);
    editor_finish(self, opened, &error);
}

void editor_open_preset(editor *self, const char *preset, const char *new_texture)
{
    mrw_error error;
    notices_clear(self);
    viewport_make_current(self);
    bool opened = workspace_open_preset(&self->space, preset, new_texture, &error);
    self->model_serial += opened;
    editor_finish(self, opened, &error);
}

void editor_open_file(editor *self, const char *file)
{
    if (g_file_test(file, G_FILE_TEST_IS_DIR)) {
        editor_open_folder(self, file);
        return;
    }
    char *path = self->space.folder ? game_folder_path_of(self->space.folder, file) : NULL;
    if (!path) {
        char *directory = game_folder_of(file);
        if (editor_open_folder(self, directory)) {
            path = game_folder_path_of(self->space.folder, file);
            path = path ? path : g_canonicalize_filename(file, NULL);
        }
        g_free(directory);
    }
    if (path)
        editor_open_model(self, path);
    g_free(path);
}

static void take_choice(editor *self, int response, GtkFileChooser *chooser)
{
    GFile *file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (file && g_file_peek_path(file))
        saving_ask(self, editor_open_file, g_file_peek_path(file));
    g_clear_object(&file);
    g_object_unref(chooser);
}

static void choose(editor *self, const char *title, GtkFileChooserAction action)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(title, find(self, "window"), action, NULL, NULL);
    if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
        gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), find(self, "model_filter"));
    g_signal_connect_swapped(chooser, "response", G_CALLBACK(take_choice), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), true);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void choose_model(editor *self)
{
    choose(self, "Open a model", GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void choose_folder(editor *self)
{
    choose(self, "Open a game folder", GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void undo(editor *self)
{
    mrw_edit_undo(self->space.edit);
    editor_refresh(self);
}

static void redo(editor *self)
{
    mrw_edit_redo(self->space.edit);
    editor_refresh(self);
}

static void quit(editor *self, const char *unused)
{
    (void)unused;
    g_application_quit(G_APPLICATION(gtk_window_get_application(find(self, "window"))));
}

/* The window is never closed from under its parts: editor_destroy takes it down. */
static gboolean ask_to_quit(editor *self)
{
    saving_ask(self, quit, NULL);
    return true;
}

static void close_window(editor *self)
{
    gtk_window_close(find(self, "window"));
}

static void load_style(void)
{
    GtkCssProvider *style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, RESOURCES "style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    g_object_unref(style);
    /* A bright window would outshine the model. */
    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", TRUE, NULL);
}

editor *editor_create(GtkApplication *application)
{
    load_style();
    editor *self = g_new0(editor, 1);
    self->builder = gtk_builder_new_from_resource(RESOURCES "window.ui");
    self->view = viewer_default();
    gtk_window_set_application(find(self, "window"), application);
    ON(self, "window", "close-request", ask_to_quit);
    add_command(self, "open-model", "<Control>o", choose_model);
    add_command(self, "open-folder", "<Control><Shift>o", choose_folder);
    add_command(self, "undo", "<Control>z", undo);
    add_command(self, "redo", "<Control><Shift>z|<Control>y", redo);
    add_command(self, "reload", "F5", reload_everything);
    add_command(self, "quit", "<Control>q", close_window);

    notices_create(self);
    viewport_create(self);
    model_list_create(self);
    scene_controls_create(self);
    material_panel_create(self);
    preset_menu_create(self);
    saving_create(self);
    editor_refresh(self);
    gtk_window_set_focus(find(self, "window"), find(self, "area"));
    return self;
}

void editor_destroy(editor *self)
{
    if (!self)
        return;
    self->refreshing = self->muted = true;
    viewport_make_current(self);
    workspace_close(&self->space);
    viewport_destroy(self);
    gtk_window_destroy(find(self, "window"));
    g_object_unref(self->builder);
    saving_destroy(self);
    material_panel_destroy(self);
    model_list_destroy(self);
    notices_destroy(self);
    g_free(self);
}

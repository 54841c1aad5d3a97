/* Everything that writes a file: saving, the question before unsaved work is lost, and baking. */
#include "editor.h"

/* The question about unsaved changes, and any bake that is running. The editor owns it. */
typedef struct saving {
    void (*go_on)(editor *, const char *); /* set while the question is shown */
    char *argument;
    uint32_t baking_serial; /* of the model that is being baked; 0 for none */
} saving;

/* A bake on another thread. Its GTask owns it. */
typedef struct bake_job {
    mrw_wear_bake *bake;
    mrw_error error;
} bake_job;

static const char *const sibling_boxes[MRW_MAX_EDIT_SIBLINGS] = {"sibling_0", "sibling_1"};

/* A number that was typed counts once its entry loses the focus. */
static void finish_typing(editor *self)
{
    GtkWidget *focus = gtk_window_get_focus(find(self, "window"));
    if (focus && gtk_widget_is_ancestor(focus, find(self, "groups")) && GTK_IS_TEXT(focus))
        gtk_widget_grab_focus(find(self, "area"));
}

/* The lines that tell which files were saved, and which were not. */
typedef struct save_report {
    GString *saved, *failures;
} save_report;

static void note_document(void *user, const char *path, const mrw_error *failure)
{
    save_report *report = user;
    if (failure)
        g_string_append_printf(report->failures, "\n%s", failure->message);
    else
        g_string_append_printf(report->saved, "%s %s", report->saved->len ? "," : "Saved", path);
}

static bool save(editor *self)
{
    finish_typing(self);
    char *others[MRW_MAX_EDIT_SIBLINGS] = {0};
    save_report report = {g_string_new(NULL), g_string_new(NULL)};
    mrw_edit_save_desc desc = {
        .other_models = (const char *const *)others, .report = note_document, .user = &report};
    for (uint32_t i = 0; i < MRW_MAX_EDIT_SIBLINGS; i++) {
        const mrw_edit_sibling *sibling = mrw_edit_get_sibling(self->space.edit, i);
        if (sibling && gtk_check_button_get_active(find(self, sibling_boxes[i])))
            others[desc.other_model_count++] = g_strdup(sibling->model_path);
    }
    mrw_error error;
    viewport_make_current(self);
    bool saved = mrw_edit_save(self->space.edit, &desc, &error);
    if (saved) {
        notify_success(self, report.saved->len ? report.saved->str : "There is nothing to save");
    } else {
        if (report.failures->len == 0)
            note_document(&report, NULL, &error);
        notify_failure(self, g_string_prepend(report.failures, "Your changes are not saved.")->str);
    }
    for (uint32_t i = 0; i < MRW_MAX_EDIT_SIBLINGS; i++)
        g_free(others[i]);
    g_string_free(report.saved, true);
    g_string_free(report.failures, true);
    return saved;
}

static void answer(editor *self, bool goes_on)
{
    saving asked = *self->saving;
    self->saving->go_on = NULL;
    self->saving->argument = NULL;
    editor_refresh(self);
    gtk_widget_grab_focus(find(self, "area"));
    if (goes_on && asked.go_on)
        asked.go_on(self, asked.argument);
    g_free(asked.argument);
}

static void save_and_go_on(editor *self)
{
    bool saved = save(self);
    if (saving_is_asking(self))
        answer(self, saved);
    else
        editor_refresh(self);
}

static void discard(editor *self)
{
    answer(self, true);
}

static void stay(editor *self)
{
    answer(self, false);
}

bool saving_is_asking(const editor *self)
{
    return self->saving->go_on != NULL;
}

void saving_ask(editor *self, void (*go_on)(editor *, const char *), const char *argument)
{
    finish_typing(self);
    if (!workspace_is_dirty(&self->space)) {
        go_on(self, argument);
        return;
    }
    g_free(self->saving->argument);
    self->saving->argument = g_strdup(argument);
    self->saving->go_on = go_on;
    char *name = workspace_preset(&self->space);
    name = name ? name : g_path_get_basename(self->space.model_path);
    show_format(find(self, "question_text"), "Save the changes to %s?", name);
    g_free(name);
    editor_refresh(self);
    gtk_widget_grab_focus(find(self, "question_save"));
}

static void free_job(gpointer data)
{
    mrw_wear_bake_destroy(((bake_job *)data)->bake);
    g_free(data);
}

static void run_bake(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    (void)source, (void)cancellable;
    bake_job *job = data;
    g_task_return_boolean(task, mrw_wear_bake_run(job->bake, &job->error));
}

static void finish_bake(GObject *source, GAsyncResult *result, gpointer user)
{
    (void)source;
    editor *self = user;
    bake_job *job = g_task_get_task_data(G_TASK(result));
    bool baked = g_task_propagate_boolean(G_TASK(result), NULL);
    bool is_wanted = self->saving->baking_serial == self->model_serial;
    self->saving->baking_serial = 0;
    viewport_make_current(self);
    material_panel_forget_images(self);
    editor_finish(self,
                  !is_wanted ||
                      (baked && mrw_edit_apply_wear(self->space.edit, job->bake, &job->error)),
                  &job->error);
}

static void start_bake(editor *self)
{
    mrw_wear_bake_desc desc = {.skin = self->view.model.skin,
                               .scratches =
                                   (float)gtk_adjustment_get_value(find(self, "scratches"))};
    mrw_error error;
    notices_clear(self);
    mrw_wear_bake *bake = mrw_wear_bake_create(self->space.edit, &desc, &error);
    if (bake) {
        bake_job *job = g_new0(bake_job, 1);
        job->bake = bake;
        GTask *task = g_task_new(NULL, NULL, finish_bake, self);
        g_task_set_task_data(task, job, free_job);
        g_task_run_in_thread(task, run_bake);
        g_object_unref(task);
        self->saving->baking_serial = self->model_serial;
    }
    editor_finish(self, bake, &error);
}

void saving_create(editor *self)
{
    self->saving = g_new0(saving, 1);
    add_command(self, "save", "<Control>s", save_and_go_on);
    ON(self, "question_save", "clicked", save_and_go_on);
    ON(self, "question_discard", "clicked", discard);
    ON(self, "question_cancel", "clicked", stay);
    add_key(self, "question", GDK_KEY_Escape, "question_cancel");
    ON(self, "bake", "clicked", start_bake);
}

void saving_destroy(editor *self)
{
    g_free(self->saving->argument);
    g_free(self->saving);
}

static void refresh_sibling(editor *self, uint32_t index)
{
    mrw_edit *edit = self->space.edit;
    const mrw_edit_sibling *sibling = edit ? mrw_edit_get_sibling(edit, index) : NULL;
    GtkCheckButton *box = find(self, sibling_boxes[index]);
    bool is_usable = sibling && !sibling->missing_texture;
    gtk_widget_set_visible(GTK_WIDGET(box), sibling != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(box), is_usable);
    if (!is_usable || self->shown_serial != self->model_serial)
        gtk_check_button_set_active(box, false);
    if (index == 0)
        gtk_widget_set_visible(find(self, "siblings"), sibling != NULL);
    if (!sibling)
        return;
    char *text = g_strconcat(sibling->model_path, is_usable ? NULL : ", which has no ",
                             sibling->missing_texture, NULL);
    char *valid = g_utf8_make_valid(text, -1);
    gtk_check_button_set_label(box, valid);
    g_free(valid);
    g_free(text);
}

void saving_refresh(editor *self)
{
    saving *state = self->saving;
    self->muted = true;
    for (uint32_t i = 0; i < MRW_MAX_EDIT_SIBLINGS; i++)
        refresh_sibling(self, i);
    self->muted = false;

    enable_command(self, "save", self->space.edit);
    set_style(find(self, "save"), "suggested-action", workspace_is_dirty(&self->space));
    gtk_widget_set_visible(find(self, "question"), saving_is_asking(self));
    gtk_widget_set_can_focus(find(self, "panes"), !saving_is_asking(self));
    gtk_widget_set_sensitive(find(self, "bake"), !state->baking_serial);
    gtk_button_set_label(find(self, "bake"), state->baking_serial ? "Baking…" : "Bake map");
}

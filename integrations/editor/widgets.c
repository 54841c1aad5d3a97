/* What every part of the window uses: notices, commands, and labels for untrusted text. */
#include "editor.h"

#include <marrow/text.h>

#define SUCCESS_SECONDS 3
#define ENOUGH_TO_READ 400

/* The message that is shown, and its timers. The editor owns it. */
typedef struct notices {
    char *message; /* NULL for none */
    bool is_failure;
    guint update, expiry;
} notices;

static void set_notice(editor *self, const char *message, bool is_failure);

static gboolean expire(gpointer user)
{
    editor *self = user;
    self->notices->expiry = 0;
    set_notice(self, NULL, false);
    return G_SOURCE_REMOVE;
}

static gboolean show_notice(gpointer user)
{
    editor *self = user;
    notices *state = self->notices;
    state->update = 0;
    gtk_widget_set_visible(find(self, "notice"), state->message != NULL);
    set_style(find(self, "notice"), "failure", state->is_failure);
    show_text(find(self, "notice_text"), state->message);
    if (state->message && !state->is_failure)
        state->expiry = g_timeout_add_seconds(SUCCESS_SECONDS, expire, self);
    return G_SOURCE_REMOVE;
}

/* Widgets may not change while one is being drawn, which is when the library finds most faults. */
static void set_notice(editor *self, const char *message, bool is_failure)
{
    notices *state = self->notices;
    g_free(state->message);
    state->message = g_strdup(message);
    state->is_failure = is_failure;
    g_clear_handle_id(&state->expiry, g_source_remove);
    if (!state->update)
        state->update = g_idle_add_full(G_PRIORITY_HIGH_IDLE, show_notice, self, NULL);
}

void notify_failure(editor *self, const char *message)
{
    /* Faults that come together, such as a document's missing images, are shown together. */
    const notices *state = self->notices;
    const char *earlier = state->update && state->is_failure ? state->message : "";
    if (strstr(earlier, message) || strlen(earlier) > ENOUGH_TO_READ)
        return;
    char *joined = g_strconcat(earlier, *earlier ? "\n" : "", message, NULL);
    set_notice(self, joined, true);
    g_free(joined);
}

void notify_success(editor *self, const char *message)
{
    set_notice(self, message, false);
}

void notices_clear(editor *self)
{
    if (self->notices->is_failure)
        set_notice(self, NULL, false);
}

static void dismiss(editor *self)
{
    set_notice(self, NULL, false);
}

void notices_create(editor *self)
{
    self->notices = g_new0(notices, 1);
    ON(self, "notice_close", "clicked", dismiss);
}

void notices_destroy(editor *self)
{
    g_free(self->notices->message);
    g_free(self->notices);
}

void *find(const editor *self, const char *id)
{
    return gtk_builder_get_object(self->builder, id);
}

void *expose(editor *self, const char *id, void *widget)
{
    gtk_builder_expose_object(self->builder, id, widget);
    return widget;
}

void add_command(editor *self, const char *name, const char *shortcut, void (*run)(editor *))
{
    GSimpleAction *action = g_simple_action_new(name, NULL);
    g_signal_connect_swapped(action, "activate", G_CALLBACK(run), self);
    g_action_map_add_action(find(self, "window"), G_ACTION(action));
    g_object_unref(action);

    char *full_name = g_strconcat("win.", name, NULL);
    char **shortcuts = g_strsplit(shortcut ? shortcut : "", "|", -1);
    gtk_application_set_accels_for_action(gtk_window_get_application(find(self, "window")),
                                          full_name, (const char *const *)shortcuts);
    g_strfreev(shortcuts);
    g_free(full_name);
}

void enable_command(editor *self, const char *name, bool enabled)
{
    GAction *action = g_action_map_lookup_action(find(self, "window"), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static gboolean press(GtkWidget *scope, GVariant *arguments, gpointer button)
{
    (void)scope, (void)arguments;
    if (gtk_widget_is_sensitive(button))
        g_signal_emit_by_name(button, "clicked");
    return true;
}

void add_key(editor *self, const char *scope, guint key, const char *button)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(key, 0),
                         gtk_callback_action_new(press, find(self, button), NULL)));
    gtk_widget_add_controller(find(self, scope), keys);
}

/* A name in a legacy code page shows as documents spell it, so that two can be told apart. */
static char *make_valid(const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return g_strdup(text);
    size_t size = 4 * strlen(text) + 1;
    char *valid = g_malloc(size);
    mrw_make_printable(valid, size, text);
    return valid;
}

void show_text(void *label, const char *text)
{
    char *valid = make_valid(text ? text : "");
    if (strcmp(gtk_label_get_text(label), valid) != 0)
        gtk_label_set_text(label, valid);
    gtk_widget_set_visible(label, text != NULL);
    g_free(valid);
}

void show_format(void *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    show_text(label, text);
    g_free(text);
}

GtkWidget *new_label(const char *text, const char *style)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    show_text(label, text);
    if (style)
        gtk_widget_add_css_class(label, style);
    return label;
}

void set_tooltip(void *widget, const char *text)
{
    char *valid = text ? make_valid(text) : NULL;
    if (g_strcmp0(gtk_widget_get_tooltip_text(widget), valid) != 0)
        gtk_widget_set_tooltip_text(widget, valid);
    g_free(valid);
}

void append_name(GtkStringList *list, const char *name)
{
    gtk_string_list_take(list, make_valid(name));
}

void set_style(void *widget, const char *style, bool on)
{
    if (on)
        gtk_widget_add_css_class(widget, style);
    else
        gtk_widget_remove_css_class(widget, style);
}

void remove_children(void *box_or_list)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(box_or_list));) {
        if (GTK_IS_BOX(box_or_list))
            gtk_box_remove(box_or_list, child);
        else
            gtk_list_box_remove(box_or_list, child);
    }
}

GtkWidget *new_box(GtkOrientation orientation, int spacing, GtkWidget *const *children)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    for (; *children; children++)
        gtk_box_append(GTK_BOX(box), *children);
    return box;
}

GtkWidget *stretch(GtkWidget *widget)
{
    gtk_widget_set_hexpand(widget, true);
    return widget;
}

GdkPaintable *new_picture(uint8_t *rgba, int side, GdkMemoryFormat format)
{
    GBytes *bytes = g_bytes_new_take(rgba, (gsize)side * (gsize)side * 4);
    GdkTexture *texture = gdk_memory_texture_new(side, side, format, bytes, (gsize)side * 4);
    g_bytes_unref(bytes);
    return GDK_PAINTABLE(texture);
}

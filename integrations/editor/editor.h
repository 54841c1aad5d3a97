/* The window, as its parts share it. window.ui lays it out, and each part has a file.
 *
 * No widget holds a truth of its own. A handler changes the workspace or the viewer, and calls
 * editor_refresh, which makes every widget show them again. */
#ifndef MARROW_EDITOR_EDITOR_H
#define MARROW_EDITOR_EDITOR_H

#include "viewer.h"
#include "workspace.h"

#include <gtk/gtk.h>

/* The window and what is open in it. It owns each panel's state. */
typedef struct editor {
    GtkBuilder *builder;
    workspace space;
    viewer view;
    uint32_t skin_conventions;
    uint32_t model_serial; /* changes with the model, and with its session */
    uint32_t shown_serial; /* that the widgets were last filled for */
    bool refreshing;       /* handlers must pass over the signals that this causes */
    bool muted;            /* the library's log is not about what is open */

    struct notices *notices;
    struct viewport *viewport;
    struct model_list *model_list;
    struct material_panel *material_panel;
    struct saving *saving;
} editor;

/* window.c */
editor *editor_create(GtkApplication *application);
void editor_destroy(editor *self);
void editor_refresh(editor *self);

/* Reports a failure, and refreshes either way: `editor_finish(self, call(&error), &error)`. */
void editor_finish(editor *self, bool succeeded, const mrw_error *error);

/* These discard unsaved changes: see saving_ask. A file is a model or a game folder on the disk. */
bool editor_open_folder(editor *self, const char *directory);
void editor_open_model(editor *self, const char *path);
void editor_open_file(editor *self, const char *file);

/* The same, with the arguments of workspace_open_preset. A model must be open. */
void editor_open_preset(editor *self, const char *preset, const char *new_texture);

/* widgets.c: notices may be given at any time, even while drawing. */
void notices_create(editor *self);
void notices_destroy(editor *self);
void notify_failure(editor *self, const char *message);
void notify_success(editor *self, const char *message);
void notices_clear(editor *self);

/* widgets.c: the object of this id in window.ui. */
void *find(const editor *self, const char *id);

/* Gives an id to a widget that the code made, and returns it. */
void *expose(editor *self, const char *id, void *widget);

/* The handler is given `self`, and then the signal's own arguments. */
#define ON(self, id, signal, handler)                                                              \
    g_signal_connect_swapped(find(self, id), signal, G_CALLBACK(handler), self)

/* The action "win.NAME". `shortcut` may be NULL. */
void add_command(editor *self, const char *name, const char *shortcut, void (*run)(editor *));
void enable_command(editor *self, const char *name, bool enabled);

/* While the focus is within `scope`, this key presses `button`. Both are ids. */
void add_key(editor *self, const char *scope, guint key, const char *button);

/* Names in files need not be UTF-8, which GTK insists on. NULL hides the label. */
void show_text(void *label, const char *text);
void show_format(void *label, const char *format, ...) G_GNUC_PRINTF(2, 3);
GtkWidget *new_label(const char *text, const char *style);
void set_tooltip(void *widget, const char *text);
void append_name(GtkStringList *list, const char *name);

void set_style(void *widget, const char *style, bool on);
void remove_children(void *box_or_list);

/* A box of these widgets. The list ends with NULL. */
GtkWidget *new_box(GtkOrientation orientation, int spacing, GtkWidget *const *children);
#define NEW_ROW(spacing, ...)                                                                      \
    new_box(GTK_ORIENTATION_HORIZONTAL, spacing, (GtkWidget *[]){__VA_ARGS__, NULL})
#define NEW_COLUMN(spacing, ...)                                                                   \
    new_box(GTK_ORIENTATION_VERTICAL, spacing, (GtkWidget *[]){__VA_ARGS__, NULL})

/* Has it take the spare width of its row, and returns it. */
GtkWidget *stretch(GtkWidget *widget);

/* Takes over the pixels of a square picture. */
GdkPaintable *new_picture(uint8_t *rgba, int side, GdkMemoryFormat format);

/* swatch.c: a GtkImage shows a small square picture, or an icon if there is none. The second is of
 * the game's file of that path, or else of the stock image; NULL shows nothing. */
void show_skin_swatch(void *image, const workspace *space, uint32_t texture);
void show_image_swatch(void *image, const workspace *space, const char *path);

/* viewport.c */
void viewport_create(editor *self);
void viewport_destroy(editor *self);
void viewport_refresh(editor *self);

/* Call it before anything that may make or delete GL objects. False if there is no GL. */
bool viewport_make_current(editor *self);
GdkPaintable *viewport_draw_thumbnail(editor *self, const char *path, int side, mrw_error *error);

/* model_list.c */
void model_list_create(editor *self);
void model_list_destroy(editor *self);
void model_list_fill(editor *self);
void model_list_refresh(editor *self);

/* scene_controls.c */
void scene_controls_create(editor *self);
void scene_controls_fill(editor *self);
void scene_controls_refresh(editor *self);

/* timeline.c: a part of the scene's controls. */
void timeline_create(editor *self);
void timeline_refresh(editor *self);

/* material_panel.c */
void material_panel_create(editor *self);
void material_panel_destroy(editor *self);
void material_panel_fill(editor *self);
void material_panel_refresh(editor *self);

/* Has the swatches read again, at the next refresh. */
void material_panel_forget_images(editor *self);

/* parameter_row.c: the row is a widget, which owns the rest. */
GtkWidget *parameter_row_create(editor *self, const mrw_parameter_info *parameter);
void parameter_row_refresh(GtkWidget *widget, bool reread_image);

/* pickers.c: it fills the button's popover when that opens, and is one gesture until it closes. */
void attach_picker(editor *self, GtkMenuButton *button, const mrw_parameter_info *parameter);

/* preset_menu.c */
void preset_menu_create(editor *self);

/* saving.c */
void saving_create(editor *self);
void saving_destroy(editor *self);
void saving_refresh(editor *self);
bool saving_is_asking(const editor *self);

/* Goes on at once if nothing is unsaved, and otherwise once it has been saved or discarded. */
void saving_ask(editor *self, void (*go_on)(editor *, const char *), const char *argument);

#endif

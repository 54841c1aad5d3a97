/* The game's models, with a filter. Thumbnails are drawn one at a time when there is nothing else
 * to do, and only for rows that can be seen. */
#include "editor.h"

#define SHOWN_SIDE 48
#define MOST_THUMBNAILS 1024

/* A model's picture, or why it has none. The list's table owns it. */
typedef struct thumbnail {
    GdkPaintable *picture;
    char *failure;
} thumbnail;

/* The list of models, its filter and its thumbnails. The editor owns it. */
typedef struct model_list {
    GtkStringList *paths;
    GtkFilter *filter;
    GtkSingleSelection *selection;
    char *wanted; /* the filter's text, folded */
    GPtrArray *bound_items;
    GHashTable *thumbnails; /* by path */
    guint drawing;
    uint32_t revealed_serial;
} model_list;

static void free_thumbnail(gpointer data)
{
    thumbnail *small = data;
    g_clear_object(&small->picture);
    g_free(small->failure);
    g_free(small);
}

static char *fold(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1), *folded = g_utf8_casefold(valid, -1);
    g_free(valid);
    return folded;
}

static gboolean matches(gpointer item, gpointer user)
{
    const model_list *list = user;
    char *path = fold(gtk_string_object_get_string(item));
    bool found = strstr(path, list->wanted);
    g_free(path);
    return found;
}

static const char *path_of(GtkListItem *item)
{
    return gtk_string_object_get_string(gtk_list_item_get_item(item));
}

static void show_thumbnail(const model_list *list, GtkListItem *item)
{
    GtkWidget *row = gtk_list_item_get_child(item), *image = gtk_widget_get_first_child(row);
    const thumbnail *small = g_hash_table_lookup(list->thumbnails, path_of(item));
    const char *failure = small ? small->failure : NULL;
    if (failure)
        gtk_image_set_from_icon_name(GTK_IMAGE(image), "dialog-warning-symbolic");
    else
        gtk_image_set_from_paintable(GTK_IMAGE(image), small ? small->picture : NULL);
    set_style(image, "failed", failure);
    set_tooltip(row, failure ? failure : path_of(item));
}

/* Once for each model, as soon as the list has a size. */
static void reveal_open_model(editor *self)
{
    model_list *list = self->model_list;
    guint position = gtk_single_selection_get_selected(list->selection);
    if (list->revealed_serial == self->model_serial || !gtk_widget_get_height(find(self, "models")))
        return;
    list->revealed_serial = self->model_serial;
    if (position != GTK_INVALID_LIST_POSITION)
        gtk_widget_activate_action(find(self, "models"), "list.scroll-to-item", "u", position);
}

static gboolean draw_next_thumbnail(gpointer user)
{
    editor *self = user;
    model_list *list = self->model_list;
    reveal_open_model(self);
    for (guint i = 0; i < list->bound_items->len; i++) {
        GtkListItem *item = list->bound_items->pdata[i];
        if (!gtk_widget_get_mapped(gtk_list_item_get_child(item)) ||
            g_hash_table_contains(list->thumbnails, path_of(item)) || !viewport_make_current(self))
            continue;
        if (g_hash_table_size(list->thumbnails) == MOST_THUMBNAILS)
            g_hash_table_remove_all(list->thumbnails);
        mrw_error error;
        thumbnail *small = g_new0(thumbnail, 1);
        /* Twice the size smooths its edges, and serves a dense screen. */
        small->picture = viewport_draw_thumbnail(self, path_of(item), 2 * SHOWN_SIDE, &error);
        small->failure = small->picture ? NULL : g_strdup(error.message);
        g_hash_table_insert(list->thumbnails, g_strdup(path_of(item)), small);
        show_thumbnail(list, item);
        return G_SOURCE_CONTINUE;
    }
    list->drawing = 0;
    return G_SOURCE_REMOVE;
}

/* At the priority of GTK's own drawing, so that an animation does not hold them up for ever. */
static void want_thumbnails(editor *self)
{
    if (!self->model_list->drawing)
        self->model_list->drawing =
            g_idle_add_full(GDK_PRIORITY_REDRAW, draw_next_thumbnail, self, NULL);
}

static void set_up_row(editor *self, GtkListItem *item)
{
    GtkWidget *names = NEW_COLUMN(0, new_label("", NULL), new_label("", "detail"));
    GtkWidget *image = gtk_image_new(), *row = NEW_ROW(10, image, names);
    gtk_widget_set_valign(names, GTK_ALIGN_CENTER);
    gtk_widget_set_size_request(image, SHOWN_SIDE + 4, SHOWN_SIDE + 4);
    g_signal_connect_swapped(row, "map", G_CALLBACK(want_thumbnails), self);
    gtk_list_item_set_child(item, row);
}

static void bind_row(editor *self, GtkListItem *item)
{
    GtkWidget *names = gtk_widget_get_last_child(gtk_list_item_get_child(item));
    char *name = g_path_get_basename(path_of(item)), *folder = g_path_get_dirname(path_of(item));
    show_text(gtk_widget_get_first_child(names), name);
    show_text(gtk_widget_get_last_child(names), strcmp(folder, ".") != 0 ? folder : NULL);
    g_free(name);
    g_free(folder);
    g_ptr_array_add(self->model_list->bound_items, item);
    show_thumbnail(self->model_list, item);
    want_thumbnails(self);
}

static void unbind_row(editor *self, GtkListItem *item)
{
    g_ptr_array_remove(self->model_list->bound_items, item);
}

static bool is_open(const editor *self, GtkStringObject *item)
{
    return item && self->space.model_path &&
           g_ascii_strcasecmp(gtk_string_object_get_string(item), self->space.model_path) == 0;
}

static void open_selected(editor *self)
{
    GtkStringObject *item = gtk_single_selection_get_selected_item(self->model_list->selection);
    if (self->refreshing || !item || is_open(self, item))
        return;
    g_object_ref(item);
    saving_ask(self, editor_open_model, gtk_string_object_get_string(item));
    g_object_unref(item);
}

static void open_first_match(editor *self)
{
    gtk_single_selection_set_selected(self->model_list->selection, 0);
}

static void change_filter(editor *self)
{
    model_list *list = self->model_list;
    g_free(list->wanted);
    list->wanted = fold(gtk_editable_get_text(find(self, "model_search")));
    self->refreshing = true;
    gtk_filter_changed(list->filter, GTK_FILTER_CHANGE_DIFFERENT);
    editor_refresh(self);
}

static void focus_filter(editor *self)
{
    gtk_widget_grab_focus(find(self, "model_search"));
    gtk_editable_select_region(find(self, "model_search"), 0, -1);
}

void model_list_create(editor *self)
{
    model_list *list = self->model_list = g_new0(model_list, 1);
    list->wanted = g_strdup("");
    list->bound_items = g_ptr_array_new();
    list->thumbnails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_thumbnail);
    list->paths = find(self, "model_paths");
    list->selection = find(self, "model_selection");
    list->filter = find(self, "model_matcher");
    gtk_custom_filter_set_filter_func(GTK_CUSTOM_FILTER(list->filter), matches, list, NULL);
    ON(self, "model_rows", "setup", set_up_row);
    ON(self, "model_rows", "bind", bind_row);
    ON(self, "model_rows", "unbind", unbind_row);
    ON(self, "model_selection", "selection-changed", open_selected);
    ON(self, "model_search", "changed", change_filter);
    ON(self, "model_search", "activate", open_first_match);
    add_command(self, "find-model", "<Control>f", focus_filter);
}

void model_list_destroy(editor *self)
{
    model_list *list = self->model_list;
    g_hash_table_unref(list->thumbnails);
    g_ptr_array_unref(list->bound_items);
    g_free(list->wanted);
    g_free(list);
}

void model_list_fill(editor *self)
{
    model_list *list = self->model_list;
    char **paths = game_folder_list_models(self->space.folder);
    g_hash_table_remove_all(list->thumbnails);
    self->refreshing = true;
    gtk_string_list_splice(list->paths, 0, g_list_model_get_n_items(G_LIST_MODEL(list->paths)),
                           (const char *const *)paths);
    self->refreshing = false;
    g_strfreev(paths);
}

static guint find_open_model(const editor *self)
{
    GListModel *shown = G_LIST_MODEL(self->model_list->selection);
    if (is_open(self, gtk_single_selection_get_selected_item(self->model_list->selection)))
        return gtk_single_selection_get_selected(self->model_list->selection);
    for (guint i = 0, count = g_list_model_get_n_items(shown); i < count; i++) {
        GtkStringObject *item = g_list_model_get_item(shown, i);
        bool found = is_open(self, item);
        g_object_unref(item);
        if (found)
            return i;
    }
    return GTK_INVALID_LIST_POSITION;
}

void model_list_refresh(editor *self)
{
    model_list *list = self->model_list;
    gtk_single_selection_set_selected(list->selection, find_open_model(self));
    reveal_open_model(self);

    guint shown = g_list_model_get_n_items(G_LIST_MODEL(list->selection));
    guint all = g_list_model_get_n_items(G_LIST_MODEL(list->paths));
    if (shown == all)
        show_format(find(self, "model_count"), all == 1 ? "%u model" : "%u models", all);
    else
        show_format(find(self, "model_count"), "%u of %u models", shown, all);
    gtk_widget_set_visible(find(self, "model_panel"), self->space.folder != NULL);
}

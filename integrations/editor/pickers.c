/* The popovers that choose a colour or an image. Each choice shows on the model at once. Closing
 * keeps it as one step of the history; Escape or Cancel gives every texture its own value back. */
#include "editor.h"

#include <math.h>

#define TILE_SIDE 64

/* The popover that chooses one parameter's colour or image. */
typedef struct picker {
    editor *owner;
    const mrw_parameter_info *parameter;
    GtkWidget *popover;

    GQueue blank_tiles; /* list items whose swatch is still to be made */
    guint filling;
} picker;

static void keep(picker *pick)
{
    gtk_popover_popdown(GTK_POPOVER(pick->popover));
}

static void cancel(picker *pick)
{
    mrw_edit_cancel_gesture(pick->owner->space.edit);
    notices_clear(pick->owner);
    keep(pick);
}

static gboolean press_key(picker *pick, guint key)
{
    if (key == GDK_KEY_Escape)
        cancel(pick);
    return key == GDK_KEY_Escape;
}

static void finish(picker *pick)
{
    g_clear_handle_id(&pick->filling, g_source_remove);
    if (pick->owner->refreshing)
        return;
    mrw_edit_end_gesture(pick->owner->space.edit);
    editor_refresh(pick->owner);
}

static GtkWidget *new_button(const char *label, void (*act)(picker *), picker *pick)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(act), pick);
    return button;
}

/* Three decimals tell all 256 levels apart. */
static float shorten(float channel)
{
    return roundf(channel * 1000) / 1000;
}

static void take_color(GtkColorChooser *chooser, GParamSpec *property, picker *pick)
{
    (void)property;
    GdkRGBA color;
    gtk_color_chooser_get_rgba(chooser, &color);
    const float numbers[] = {shorten(color.red), shorten(color.green), shorten(color.blue),
                             shorten(color.alpha)};
    mrw_error error;
    bool set = mrw_edit_set_vec4(pick->owner->space.edit, pick->parameter->name, numbers, &error);
    editor_finish(pick->owner, set, &error);
}

static GtkWidget *build_color_chooser(picker *pick, const mrw_edit_value *value)
{
    const float *numbers = value->first.numbers;
    GtkWidget *chooser = gtk_color_chooser_widget_new();
    gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(chooser),
                               &(GdkRGBA){numbers[0], numbers[1], numbers[2], numbers[3]});
    g_object_set(chooser, "show-editor", TRUE, NULL);
    g_signal_connect(chooser, "notify::rgba", G_CALLBACK(take_color), pick);
    return chooser;
}

static bool set_image(picker *pick, const char *path)
{
    mrw_error error;
    notices_clear(pick->owner);
    bool set = mrw_edit_set_image(pick->owner->space.edit, pick->parameter->name, path, &error);
    editor_finish(pick->owner, set, &error);
    return set;
}

static void take_selected_image(picker *pick, guint first, guint count, GtkSingleSelection *images)
{
    (void)first, (void)count;
    GtkStringObject *item = gtk_single_selection_get_selected_item(images);
    if (item)
        set_image(pick, gtk_string_object_get_string(item));
}

/* The first match; or with none, the text itself, as a path outside the list. */
static void take_search(picker *pick, GtkWidget *search)
{
    GtkStringObject *first = g_list_model_get_item(g_object_get_data(G_OBJECT(search), "shown"), 0);
    if (set_image(pick, first ? gtk_string_object_get_string(first)
                              : gtk_editable_get_text(GTK_EDITABLE(search))))
        keep(pick);
    g_clear_object(&first);
}

static gboolean fill_next_tile(gpointer user)
{
    picker *pick = user;
    GtkListItem *item = g_queue_pop_head(&pick->blank_tiles);
    if (!item) {
        pick->filling = 0;
        return G_SOURCE_REMOVE;
    }
    const char *path = gtk_string_object_get_string(gtk_list_item_get_item(item));
    show_image_swatch(gtk_widget_get_first_child(gtk_list_item_get_child(item)),
                      &pick->owner->space, path);
    return G_SOURCE_CONTINUE;
}

static void bind_tile(picker *pick, GtkListItem *item)
{
    const char *path = gtk_string_object_get_string(gtk_list_item_get_item(item));
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    GtkWidget *label = new_label(name, "detail");
    g_free(name);
    g_object_set(label, "xalign", 0.5, "width-chars", 11, "max-width-chars", 11, NULL);
    GtkWidget *tile =
        NEW_COLUMN(2, g_object_new(GTK_TYPE_IMAGE, "pixel-size", TILE_SIDE, NULL), label);
    set_tooltip(tile, path);
    gtk_list_item_set_child(item, tile);
    g_queue_push_tail(&pick->blank_tiles, item);
    if (!pick->filling)
        pick->filling = g_idle_add_full(GDK_PRIORITY_REDRAW, fill_next_tile, pick, NULL);
}

static void unbind_tile(picker *pick, GtkListItem *item)
{
    g_queue_remove(&pick->blank_tiles, item);
}

static GtkSingleSelection *list_images(picker *pick, GtkWidget *search, const char *current)
{
    char **paths = game_folder_list_images(pick->owner->space.folder);
    GtkStringList *all = gtk_string_list_new((const char *const *)paths);
    GtkStringFilter *filter =
        gtk_string_filter_new(gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string"));
    g_object_bind_property(search, "text", filter, "search", G_BINDING_DEFAULT);
    GtkFilterListModel *shown = gtk_filter_list_model_new(G_LIST_MODEL(all), GTK_FILTER(filter));
    GtkSingleSelection *selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE,
                                                 "can-unselect", TRUE, "model", shown, NULL);
    g_object_set_data_full(G_OBJECT(search), "shown", shown, g_object_unref);
    for (guint i = 0; current && paths[i]; i++) {
        if (g_ascii_strcasecmp(paths[i], current) == 0)
            gtk_single_selection_set_selected(selection, i);
    }
    g_strfreev(paths);
    return selection;
}

static GtkWidget *build_image_browser(picker *pick, const mrw_edit_value *value)
{
    GtkWidget *search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                                     "Filter, or a path in the game folder", NULL);
    GtkSingleSelection *selection = list_images(pick, search, value->first.image);
    GtkListItemFactory *tiles = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(tiles, "bind", G_CALLBACK(bind_tile), pick);
    g_signal_connect_swapped(tiles, "unbind", G_CALLBACK(unbind_tile), pick);
    g_signal_connect_swapped(selection, "selection-changed", G_CALLBACK(take_selected_image), pick);
    g_signal_connect_swapped(search, "activate", G_CALLBACK(take_search), pick);
    GtkWidget *grid = gtk_grid_view_new(GTK_SELECTION_MODEL(selection), tiles);
    g_object_set(grid, "min-columns", 4, "max-columns", 4, NULL);
    g_signal_connect_swapped(grid, "activate", G_CALLBACK(keep), pick);
    return NEW_COLUMN(8, search,
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", grid, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "min-content-height", 290, NULL));
}

static void open_picker(GtkMenuButton *button, gpointer user)
{
    (void)button;
    picker *pick = user;
    mrw_edit_value value = {0};
    mrw_edit_get_value(pick->owner->space.edit, pick->parameter->name, &value, NULL);
    GtkWidget *done = new_button("Done", keep, pick);
    GtkWidget *buttons = NEW_ROW(6, new_button("Cancel", cancel, pick), done);
    gtk_widget_add_css_class(done, "suggested-action");
    gtk_widget_set_halign(buttons, GTK_ALIGN_END);
    bool is_image = pick->parameter->type == MRW_PARAMETER_TEXTURE;
    GtkWidget *chooser = (is_image ? build_image_browser : build_color_chooser)(pick, &value);
    gtk_popover_set_child(GTK_POPOVER(pick->popover), NEW_COLUMN(8, chooser, buttons));
    mrw_edit_begin_gesture(pick->owner->space.edit);
}

static void free_picker(gpointer data)
{
    picker *pick = data;
    g_clear_handle_id(&pick->filling, g_source_remove);
    g_queue_clear(&pick->blank_tiles);
    g_free(pick);
}

void attach_picker(editor *self, GtkMenuButton *button, const mrw_parameter_info *parameter)
{
    picker *pick = g_new(picker, 1);
    *pick = (picker){.owner = self, .parameter = parameter, .popover = gtk_popover_new()};
    g_object_set_data_full(G_OBJECT(pick->popover), "picker", pick, free_picker);
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), pick);
    gtk_widget_add_controller(pick->popover, keys);
    g_signal_connect_swapped(pick->popover, "closed", G_CALLBACK(finish), pick);
    gtk_menu_button_set_popover(button, pick->popover);
    gtk_menu_button_set_create_popup_func(button, open_picker, pick, NULL);
}

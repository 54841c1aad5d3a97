/* One parameter: its label, the control that its manifest calls for, and a way back to
 * its default. */
#include "editor.h"

#include <math.h>

/* Dragging a label this far spans its range. */
#define LABEL_DRAG_PIXELS 220
#define FACE_WIDTH 196

/* The widgets of one parameter, and the value that they show. Its section owns it. */
typedef struct parameter_row {
    editor *owner;
    const mrw_parameter_info *info;
    GtkWidget *label, *reset;
    GtkWidget *slider, *choice, *entries[4];
    GtkWidget *chip, *image, *image_name;
    mrw_parameter_value shown; /* but for its image */
    char *shown_image;
    double dragged; /* pixels of a label's drag that have been applied */
} parameter_row;

static void free_row(gpointer data)
{
    g_free(((parameter_row *)data)->shown_image);
    g_free(data);
}

static void set_numbers(parameter_row *row, const float numbers[4])
{
    editor *self = row->owner;
    if (self->refreshing)
        return;
    mrw_error error;
    notices_clear(self);
    bool set = row->info->type == MRW_PARAMETER_SCALAR
                   ? mrw_edit_set_scalar(self->space.edit, row->info->name, numbers[0], &error)
                   : mrw_edit_set_vec4(self->space.edit, row->info->name, numbers, &error);
    editor_finish(self, set, &error);
}

static void reset(parameter_row *row)
{
    mrw_error error;
    editor_finish(row->owner, mrw_edit_clear(row->owner->space.edit, row->info->name, &error),
                  &error);
}

static void take_slider(parameter_row *row)
{
    set_numbers(row, (float[4]){(float)gtk_range_get_value(GTK_RANGE(row->slider))});
}

static void take_choice(parameter_row *row)
{
    set_numbers(row, (float[4]){(float)gtk_drop_down_get_selected(GTK_DROP_DOWN(row->choice))});
}

static void show_number(GtkWidget *entry, float number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%g", number);
    if (strcmp(gtk_editable_get_text(GTK_EDITABLE(entry)), text) != 0)
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
    set_style(entry, "typed", false);
}

static void note_typing(GtkWidget *entry)
{
    set_style(entry, "typed", true);
}

/* Only what was typed in is read back: an entry shows fewer digits than a number has. */
static void take_entries(parameter_row *row)
{
    float numbers[4];
    memcpy(numbers, row->shown.numbers, sizeof numbers);
    for (int i = 0; i < 4 && !row->owner->refreshing; i++) {
        if (!row->entries[i] || !gtk_widget_has_css_class(row->entries[i], "typed"))
            continue;
        char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(row->entries[i]))));
        char *end;
        double number = g_ascii_strtod(text, &end);
        if (end > text && !*end && fabs(number) <= G_MAXFLOAT) {
            numbers[i] = (float)number;
            set_numbers(row, numbers);
        } else {
            char *message = g_strdup_printf("%s: \"%s\" is not a number; write one such as 0.5",
                                            row->info->label, text);
            notify_failure(row->owner, message);
            g_free(message);
            show_number(row->entries[i], numbers[i]);
        }
        g_free(text);
    }
}

static GtkWidget *new_entry(parameter_row *row)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 5, "max-width-chars", 5,
                                    "xalign", 1.0, "valign", GTK_ALIGN_CENTER, NULL);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(take_entries), row);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(take_entries), row);
    g_signal_connect(entry, "changed", G_CALLBACK(note_typing), NULL);
    gtk_widget_add_controller(entry, focus);
    return entry;
}

/* From the press to the release is one step of the history. */
static gboolean follow_button(parameter_row *row, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
        mrw_edit_begin_gesture(row->owner->space.edit);
    if (type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END) {
        mrw_edit_end_gesture(row->owner->space.edit);
        editor_refresh(row->owner);
    }
    return false;
}

static void make_presses_gestures(parameter_row *row, GtkWidget *widget)
{
    GtkEventController *buttons = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(buttons, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(buttons, "event", G_CALLBACK(follow_button), row);
    gtk_widget_add_controller(widget, buttons);
}

/* Otherwise scrolling the panel would change whichever value passed under the pointer. */
static void ignore_wheel(GtkWidget *widget)
{
    GListModel *controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        GtkEventController *controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
        g_object_unref(controller);
    }
    g_object_unref(controllers);
}

static void begin_label_drag(parameter_row *row)
{
    row->dragged = 0;
}

static void drag_label(parameter_row *row, double x, double y, GtkEventController *gesture)
{
    (void)y;
    GdkModifierType keys = gtk_event_controller_get_current_event_state(gesture);
    double pace = keys & GDK_SHIFT_MASK ? 0.1 : keys & GDK_CONTROL_MASK ? 10 : 1;
    double change = (x - row->dragged) * pace * (row->info->max - row->info->min);
    row->dragged = x;
    if (change != 0)
        set_numbers(row, (float[4]){row->shown.numbers[0] + (float)(change / LABEL_DRAG_PIXELS)});
}

static void add_slider(parameter_row *row, GtkBox *box)
{
    double span = row->info->max - row->info->min;
    row->slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, row->info->min,
                                           row->info->max, span / 100);
    /* Finer than a pixel, yet short enough to read in the document. */
    gtk_range_set_round_digits(GTK_RANGE(row->slider), MAX(3 - (int)floor(log10(span)), 0));
    g_signal_connect_swapped(row->slider, "value-changed", G_CALLBACK(take_slider), row);
    make_presses_gestures(row, row->slider);
    ignore_wheel(row->slider);
    gtk_box_append(box, stretch(row->slider));

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(begin_label_drag), row);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(drag_label), row);
    gtk_widget_add_controller(row->label, GTK_EVENT_CONTROLLER(drag));
    make_presses_gestures(row, row->label);
    gtk_widget_set_cursor_from_name(row->label, "ew-resize");
}

static void add_numbers(parameter_row *row, GtkBox *box)
{
    bool is_scalar = row->info->type == MRW_PARAMETER_SCALAR;
    if (is_scalar && row->info->bounded)
        add_slider(row, box);
    for (int i = 0; i < (is_scalar ? 1 : 4); i++) {
        row->entries[i] = new_entry(row);
        if (!row->slider)
            g_object_set(row->entries[i], "width-chars", 2, "max-width-chars", 2, "hexpand", TRUE,
                         NULL);
        gtk_box_append(box, row->entries[i]);
    }
}

static void add_choice(parameter_row *row, GtkBox *box)
{
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (uint32_t i = 0; i < row->info->choice_count; i++)
        append_name(labels, row->info->choices[i]);
    row->choice = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    g_signal_connect_swapped(row->choice, "notify::selected", G_CALLBACK(take_choice), row);
    gtk_box_append(box, stretch(row->choice));
}

/* The left half is opaque; the right shows the opacity, over a chequer. */
static void draw_chip(GtkDrawingArea *area, cairo_t *pen, int width, int height, gpointer user)
{
    (void)area;
    const float *color = ((const parameter_row *)user)->shown.numbers;
    const int square = MAX(height / 2, 1);
    cairo_set_source_rgb(pen, 0.35, 0.35, 0.35);
    cairo_paint(pen);
    cairo_set_source_rgb(pen, 0.6, 0.6, 0.6);
    for (int column = 0; column * square < width; column++)
        cairo_rectangle(pen, column * square, column % 2 * square, square, square);
    cairo_fill(pen);
    cairo_set_source_rgb(pen, color[0], color[1], color[2]);
    cairo_paint_with_alpha(pen, color[3]);
    cairo_rectangle(pen, 0, 0, width / 2.0, height);
    cairo_fill(pen);
}

/* A colour or an image: a button that shows it, and opens a picker. */
static void add_picker(parameter_row *row, GtkBox *box)
{
    GtkWidget *face;
    if (row->info->type == MRW_PARAMETER_TEXTURE) {
        row->image = gtk_image_new();
        row->image_name = new_label("", NULL);
        g_object_set(row->image_name, "max-width-chars", 1, NULL);
        face = NEW_ROW(8, row->image, stretch(row->image_name));
    } else {
        face = row->chip = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 16, "valign",
                                        GTK_ALIGN_CENTER, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(row->chip), draw_chip, row, NULL);
    }
    /* The button centres its face, however wide it is itself. */
    gtk_widget_set_size_request(face, FACE_WIDTH, -1);
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "child", face, NULL);
    gtk_box_append(box, stretch(button));
    attach_picker(row->owner, GTK_MENU_BUTTON(button), row->info);
}

GtkWidget *parameter_row_create(editor *self, const mrw_parameter_info *parameter)
{
    parameter_row *row = g_new0(parameter_row, 1);
    *row = (parameter_row){.owner = self, .info = parameter};
    GtkWidget *widget = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    GtkBox *box = GTK_BOX(widget);
    g_object_set_data_full(G_OBJECT(widget), "row", row, free_row);
    gtk_widget_add_css_class(widget, "parameter");
    char *tip =
        g_strdup_printf("%s%s%s", parameter->hint, *parameter->hint ? "\n" : "", parameter->name);
    set_tooltip(widget, tip);
    g_free(tip);

    row->label = new_label("", "caption");
    g_object_set(row->label, "max-width-chars", 1, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_box_append(box, row->label);
    if (parameter->type == MRW_PARAMETER_TEXTURE || parameter->widget == MRW_WIDGET_COLOR)
        add_picker(row, box);
    else if (parameter->widget == MRW_WIDGET_CHOICE)
        add_choice(row, box);
    else
        add_numbers(row, box);

    row->reset = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-clear-symbolic", "has-frame",
                              FALSE, "tooltip-text", "Back to the default", NULL);
    gtk_widget_add_css_class(row->reset, "reset");
    g_signal_connect_swapped(row->reset, "clicked", G_CALLBACK(reset), row);
    gtk_box_append(box, row->reset);
    return widget;
}

static void show_image(parameter_row *row, const char *path, bool reread)
{
    if (!reread && g_strcmp0(row->shown_image, path ? path : "") == 0)
        return;
    g_free(row->shown_image);
    row->shown_image = g_strdup(path ? path : "");
    const char *slash = strrchr(row->shown_image, '/');
    show_text(row->image_name, !path ? "None" : slash ? slash + 1 : path);
    set_style(row->image_name, "dim-label", !path);
    show_image_swatch(row->image, &row->owner->space, path);
}

void parameter_row_refresh(GtkWidget *widget, bool reread_image)
{
    parameter_row *row = g_object_get_data(G_OBJECT(widget), "row");
    mrw_edit_value value;
    if (!mrw_edit_get_value(row->owner->space.edit, row->info->name, &value, NULL))
        return;
    row->shown = value.first;
    show_format(row->label, "%s%s", value.mixed ? "≠ " : "", row->info->label);
    set_tooltip(row->label,
                value.mixed ? "The selected textures differ; this is the first's." : NULL);
    set_style(widget, "set", value.any_set);
    set_style(widget, "mixed", value.mixed);
    gtk_widget_set_sensitive(row->reset, value.any_set);

    const float *numbers = value.first.numbers;
    if (row->slider)
        gtk_range_set_value(GTK_RANGE(row->slider), numbers[0]);
    if (row->choice)
        gtk_drop_down_set_selected(GTK_DROP_DOWN(row->choice), (guint)numbers[0]);
    for (int i = 0; i < 4 && row->entries[i]; i++)
        show_number(row->entries[i], numbers[i]);
    if (row->chip)
        gtk_widget_queue_draw(row->chip);
    if (row->image)
        show_image(row, value.first.image, reread_image);
}

/* The timeline: a ruler of the sequence's frames, with its events above, to scrub and step through.
 */
#include "editor.h"

#include <marrow/text.h>

#include <math.h>

/* In pixels. */
#define INSET 14
#define EVENT_Y 9
#define TRACK_Y 24
#define REACH 6 /* of the pointer, and of a marker */
#define NUMBER_SPACING 44

#define MAX_LISTED_EVENTS 12

static const GdkRGBA sound = {0.4f, 0.85f, 1, 1}, flash = {1, 0.6f, 0.2f, 1};
static const GdkRGBA other = {0.8f, 0.6f, 1, 1}, played = {0.21f, 0.52f, 0.89f, 1};
static const GdkRGBA faint = {1, 1, 1, 0.2f}, dim = {1, 1, 1, 0.6f}, white = {1, 1, 1, 1};

/* What Half-Life does at an event. */
typedef struct meaning {
    int32_t number;
    const char *text;
    const GdkRGBA *color;
} meaning;

static meaning meaning_of(int32_t number)
{
    static const meaning known[] = {
        {1000, "Dies", &other},
        {1001, "May not be interrupted", &other},
        {1002, "May be interrupted", &other},
        {1003, "Fires a target", &other},
        {1004, "Sound", &sound},
        {1005, "Sentence", &sound},
        {1006, "Stays in the air", &other},
        {1007, "Next sequence", &other},
        {1008, "Voice", &sound},
        {1009, "Sentence, one time in four", &sound},
        {1010, "Lives again", &other},
        {2001, "Light body drop", &sound},
        {2002, "Heavy body drop", &sound},
        {2010, "Swish", &sound},
        {5001, "Muzzle flash at attachment 0", &flash},
        {5011, "Muzzle flash at attachment 1", &flash},
        {5021, "Muzzle flash at attachment 2", &flash},
        {5031, "Muzzle flash at attachment 3", &flash},
        {5002, "Sparks", &flash},
        {5004, "Sound", &sound},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].number == number)
            return known[i];
    }
    return (meaning){number, number < 1000 ? "The monster's own" : "The game's own", &other};
}

static void describe_event(GString *text, const mrw_event_info *event)
{
    char printable[4 * 64 + 1];
    g_string_append_printf(text, "%d %s%s%s", event->number, meaning_of(event->number).text,
                           *event->text ? ": " : "",
                           mrw_make_printable(printable, sizeof printable, event->text));
}

static const mrw_sequence_info *shown_sequence(const editor *self)
{
    return self->space.edit ? mrw_model_get_sequence(self->space.renderer, self->space.model,
                                                     self->view.model.sequence)
                            : NULL;
}

/* The sequence, laid along the widget. */
typedef struct ruler {
    const mrw_sequence_info *sequence; /* NULL if there is none */
    double last, length;               /* its last frame, and the pixels up to that */
} ruler;

static ruler lay_ruler(const editor *self)
{
    const mrw_sequence_info *sequence = shown_sequence(self);
    return (ruler){sequence, sequence ? sequence->frame_count - 1 : 0,
                   MAX(gtk_widget_get_width(find(self, "timeline")) - 2 * INSET, 1)};
}

/* What lies outside the sequence is put at its ends. */
static double place_of(ruler along, double frame)
{
    return INSET + round(along.length * CLAMP(frame / MAX(along.last, 1), 0, 1));
}

static void fill_box(cairo_t *pen, const GdkRGBA *color, double x, double y, double width,
                     double height)
{
    gdk_cairo_set_source_rgba(pen, color);
    cairo_rectangle(pen, x, y, width, height);
    cairo_fill(pen);
}

static void draw_ruler(cairo_t *pen, PangoLayout *label, ruler along)
{
    /* 1, 2, 5, 10 and so on. */
    double step = 1, frame_width = along.length / MAX(along.last, 1);
    for (int i = 0; step * frame_width < NUMBER_SPACING; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    for (uint32_t frame = 0; frame <= along.last; frame += frame_width < 4 ? (uint32_t)step : 1) {
        bool is_numbered = frame % (uint32_t)step == 0;
        fill_box(pen, is_numbered ? &dim : &faint, place_of(along, frame), TRACK_Y + 2, 1, 4);
        if (!is_numbered)
            continue;
        char number[16];
        int width;
        snprintf(number, sizeof number, "%u", frame);
        pango_layout_set_text(label, number, -1);
        pango_layout_get_pixel_size(label, &width, NULL);
        cairo_move_to(pen, place_of(along, frame) - width / 2.0, TRACK_Y + 7);
        pango_cairo_show_layout(pen, label);
    }
}

/* Events that lie together share a marker, whose text goes as far as the next. */
static void draw_events(cairo_t *pen, PangoLayout *label, ruler along)
{
    const mrw_event_info *events = along.sequence->events;
    const uint32_t count = along.sequence->event_count;
    GString *text = g_string_new(NULL);
    pango_layout_set_ellipsize(label, PANGO_ELLIPSIZE_END);
    for (uint32_t first = 0, next = 0; first < count; first = next) {
        double x = place_of(along, events[first].frame);
        g_string_truncate(text, 0);
        for (; next < count && place_of(along, events[next].frame) < x + REACH; next++) {
            if (next - first < MAX_LISTED_EVENTS)
                describe_event(g_string_append(text, next > first ? " · " : ""), &events[next]);
        }
        const GdkRGBA *color = meaning_of(events[first].number).color;
        fill_box(pen, color, x, EVENT_Y, 1, TRACK_Y + 2 - EVENT_Y);
        cairo_arc(pen, x + 0.5, EVENT_Y, REACH - 1, 0, 2 * G_PI);
        cairo_fill(pen);

        double end = next < count ? place_of(along, events[next].frame) : along.length + 2 * INSET;
        int room = (int)(end - x) - 3 * REACH, height;
        if (room < NUMBER_SPACING)
            continue;
        pango_layout_set_width(label, room * PANGO_SCALE);
        pango_layout_set_text(label, text->str, -1);
        pango_layout_get_pixel_size(label, NULL, &height);
        cairo_move_to(pen, x + REACH + 3, EVENT_Y - height / 2.0);
        pango_cairo_show_layout(pen, label);
    }
    g_string_free(text, true);
}

static void draw(GtkDrawingArea *area, cairo_t *pen, int width, int height, gpointer user)
{
    (void)width, (void)height;
    const editor *self = user;
    ruler along = lay_ruler(self);
    fill_box(pen, &faint, INSET, TRACK_Y - 2, along.length + 1, 4);
    if (!along.sequence)
        return;
    double now = place_of(along, self->view.transport.position * along.last);
    fill_box(pen, &played, INSET, TRACK_Y - 2, now - INSET, 4);
    PangoLayout *label = gtk_widget_create_pango_layout(GTK_WIDGET(area), NULL);
    draw_ruler(pen, label, along);
    draw_events(pen, label, along);
    g_object_unref(label);
    gdk_cairo_set_source_rgba(pen, &white);
    cairo_arc(pen, now + 0.5, TRACK_Y, REACH, 0, 2 * G_PI);
    cairo_fill(pen);
}

/* Lists the events of the marker at the pointer, or to its left. */
static gboolean explain(editor *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    (void)by_keyboard;
    ruler along = lay_ruler(self);
    const mrw_event_info *events = along.sequence ? along.sequence->events : NULL;
    uint32_t end = 0;
    while (events && end < along.sequence->event_count &&
           place_of(along, events[end].frame) <= x + REACH)
        end++;
    if (end == 0 || y > TRACK_Y)
        return false;
    uint32_t first = end - 1;
    while (first > 0 && place_of(along, events[first - 1].frame) >
                            place_of(along, events[end - 1].frame) - REACH)
        first--;
    GString *text = g_string_new(NULL);
    for (uint32_t i = first; i < end && i < first + MAX_LISTED_EVENTS; i++) {
        bool happens = events[i].frame >= 0 && events[i].frame <= along.last;
        g_string_append_printf(text, "%sFrame %d%s · ", i > first ? "\n" : "", events[i].frame,
                               happens ? "" : ", which never comes");
        describe_event(text, &events[i]);
    }
    if (end - first > MAX_LISTED_EVENTS)
        g_string_append_printf(text, "\nand %u more", end - first - MAX_LISTED_EVENTS);
    gtk_tooltip_set_text(tooltip, text->str);
    g_string_free(text, true);
    return true;
}

static void pause_at(editor *self, ruler along, double frame)
{
    self->view.transport.playing = false;
    self->view.transport.position = (float)CLAMP(frame / MAX(along.last, 1), 0, along.last > 0);
    editor_refresh(self);
}

/* It snaps to a whole frame that is near. */
static void scrub(editor *self)
{
    double x, y;
    gtk_gesture_get_point(find(self, "scrub"), NULL, &x, &y);
    gtk_widget_grab_focus(find(self, "area"));
    ruler along = lay_ruler(self);
    double frame = (x - INSET) / along.length * along.last;
    pause_at(self, along, fabs(place_of(along, round(frame)) - x) <= REACH ? round(frame) : frame);
}

static gboolean step(editor *self, guint key)
{
    ruler along = lay_ruler(self);
    double now = self->view.transport.position * along.last, slack = 0.01;
    if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        pause_at(self, along, key == GDK_KEY_Left ? ceil(now - slack) - 1 : floor(now + slack) + 1);
    else if (key == GDK_KEY_Home || key == GDK_KEY_End)
        pause_at(self, along, key == GDK_KEY_Home ? 0 : along.last);
    else
        return false;
    return true;
}

void timeline_create(editor *self)
{
    gtk_drawing_area_set_draw_func(find(self, "timeline"), draw, self, NULL);
    ON(self, "timeline", "query-tooltip", explain);
    ON(self, "scrub", "drag-begin", scrub);
    ON(self, "scrub", "drag-update", scrub);
    ON(self, "keys", "key-pressed", step);
}

void timeline_refresh(editor *self)
{
    ruler along = lay_ruler(self);
    char text[64] = "";
    if (along.sequence)
        snprintf(text, sizeof text, "%.1f of %.0f · %g fps",
                 self->view.transport.position * along.last, along.last, along.sequence->fps);
    show_text(find(self, "frame_number"), text);
    gtk_widget_queue_draw(find(self, "timeline"));
}

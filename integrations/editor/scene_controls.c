/* The controls round the picture: camera, light, playback, pose, body and skin. */
#include "editor.h"

#include <math.h>

#define AT(field) offsetof(viewer, field)
#define FIELD(type, self, control) (*(type *)((char *)&(self)->view + (control).offset))

/* Each stands for a number of the viewer, and goes into a box of window.ui. The pose's come first.
 * They are there only while the model has a use for them, and it gives their ranges. */
static const struct {
    const char *id, *caption, *box;
    size_t offset;
    double low, high, step;
} sliders[] = {
    {"blend_0", "Blend across", "pose_inputs", .offset = AT(model.blends[0])},
    {"blend_1", "Blend down", "pose_inputs", .offset = AT(model.blends[1])},
    {"controller_0", "Controller 0", "pose_inputs", .offset = AT(model.controllers[0])},
    {"controller_1", "Controller 1", "pose_inputs", .offset = AT(model.controllers[1])},
    {"controller_2", "Controller 2", "pose_inputs", .offset = AT(model.controllers[2])},
    {"controller_3", "Controller 3", "pose_inputs", .offset = AT(model.controllers[3])},
    {"mouth", "Mouth", "pose_inputs", .offset = AT(model.mouth)},
    {"azimuth", "Direction", "lamp_sliders", AT(lamp.azimuth), 0, 360, 5},
    {"elevation", "Height", "lamp_sliders", AT(lamp.elevation), -90, 90, 5},
    {"ambient", "Ambient", "lamp_sliders", AT(lamp.ambient), 0, 1, 0.05},
    {"directional", "Directional", "lamp_sliders", AT(lamp.directional), 0, 1, 0.05},
    {"sun_speed", NULL, "sun", AT(sun_speed), 0.25, 4, 0.25},
    {"top_hue", "Top colour", "team_colors", AT(top_hue), 0, 255, 5},
    {"bottom_hue", "Bottom colour", "team_colors", AT(bottom_hue), 0, 255, 5},
    {"scale", "Scale", "model_sliders", AT(model.scale), 0.05, 10, 0.05},
    {"fov", "Field of view", "model_sliders", AT(model.fov), 40, 140, 1},
};

enum {
    FIRST_CONTROLLER = 2,
    MOUTH_INPUT = 4,
    POSE_SLIDERS = FIRST_CONTROLLER + MOUTH_INPUT + 1
};

/* Buttons of window.ui that stand for a truth of the viewer. */
static const struct {
    const char *id;
    size_t offset;
} switches[] = {
    {"playing", AT(transport.playing)}, {"weapon_view", AT(weapon_view)},
    {"obstacle", AT(obstacle)},         {"compare", AT(compare)},
    {"sun_moves", AT(sun_moves)},       {"mirrored", AT(model.mirrored)},
};

/* The labels and ids of their buttons, in the order of the MRW_SHOW_* bits. */
static const char *const shown_parts[] = {"Bones",   "Hit boxes", "Attachments",
                                          "Normals", "Wireframe", "Bounds"};

static const float speeds[] = {0.25f, 0.5f, 1, 2};

/* In the order of mrw_lamp_preset. */
static const char *const lamp_presets[] = {"lamp_neutral", "lamp_ambient", "lamp_grazing"};

static void reframe(editor *self)
{
    viewer_frame(&self->view, self->space.preview);
    editor_refresh(self);
}

static void take_number(editor *self, GtkRange *control)
{
    if (self->refreshing)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(sliders); i++) {
        if (control == find(self, sliders[i].id))
            FIELD(float, self, sliders[i]) = (float)gtk_range_get_value(control);
    }
    /* Straight overhead, the direction would seem to do nothing. */
    if (control == find(self, "azimuth") && self->view.lamp.elevation == 90)
        self->view.lamp.elevation = 45;
    editor_refresh(self);
}

static void take_switches(editor *self)
{
    if (self->refreshing)
        return;
    bool sun_moved = self->view.sun_moves;
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        FIELD(bool, self, switches[i]) = gtk_toggle_button_get_active(find(self, switches[i].id));
    self->view.show = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shown_parts); i++)
        self->view.show |= gtk_toggle_button_get_active(find(self, shown_parts[i])) ? 1u << i : 0;
    if (self->view.sun_moves && !sun_moved)
        mrw_sun_start(&self->view.lamp);
    editor_refresh(self);
}

static void take_lamp_preset(editor *self, GtkButton *button)
{
    for (size_t i = 0; i < G_N_ELEMENTS(lamp_presets); i++) {
        if (button == find(self, lamp_presets[i]))
            self->view.lamp = mrw_lamp_from_preset((mrw_lamp_preset)i);
    }
    self->view.sun_moves = false;
    editor_refresh(self);
}

static uint32_t chosen(void *drop_down)
{
    guint position = gtk_drop_down_get_selected(drop_down);
    return position == GTK_INVALID_LIST_POSITION ? 0 : position;
}

static void take_choices(editor *self)
{
    if (self->refreshing)
        return;
    viewer *view = &self->view;
    uint32_t sequence = chosen(find(self, "sequence"));
    if (sequence != view->model.sequence)
        view->transport.position = 0;
    view->model.sequence = sequence;
    view->model.skin = chosen(find(self, "skin"));
    view->transport.speed = speeds[chosen(find(self, "speed"))];
    view->model.body = 0;
    for (GtkWidget *row = gtk_widget_get_first_child(find(self, "body_parts")); row;
         row = gtk_widget_get_next_sibling(row)) {
        uint32_t base = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "base"));
        view->model.body += base * chosen(gtk_widget_get_last_child(row));
    }
    editor_refresh(self);
}

static void add_body_part(editor *self, uint32_t index, const mrw_body_part_info *part)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (uint32_t i = 0; i < part->submodel_count; i++)
        append_name(
            names, mrw_model_get_submodel(self->space.renderer, self->space.model, index, i)->name);
    GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(names), NULL);
    GtkWidget *row = NEW_ROW(8, new_label(part->name, "caption"), stretch(choice));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(choice),
                               self->view.model.body / part->base % part->submodel_count);
    g_signal_connect_swapped(choice, "notify::selected", G_CALLBACK(take_choices), self);
    g_object_set_data(G_OBJECT(row), "base", GUINT_TO_POINTER(part->base));
    gtk_box_append(find(self, "body_parts"), row);
}

static void fill_choice(editor *self, const char *id, GtkStringList *names, uint32_t shown)
{
    gtk_drop_down_set_model(find(self, id), G_LIST_MODEL(names));
    gtk_drop_down_set_selected(find(self, id), shown);
    gtk_widget_set_sensitive(find(self, id), g_list_model_get_n_items(G_LIST_MODEL(names)) > 1);
    g_object_unref(names);
}

void scene_controls_fill(editor *self)
{
    const mrw_renderer *renderer = self->space.renderer;
    mrw_model_id model = self->space.model;
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    GtkStringList *sequences = gtk_string_list_new(NULL), *skins = gtk_string_list_new(NULL);
    for (uint32_t i = 0; i < info->sequence_count; i++)
        append_name(sequences, mrw_model_get_sequence(renderer, model, i)->name);
    for (uint32_t i = 0; i < info->skin_count; i++)
        gtk_string_list_take(skins, g_strdup_printf("%u", i));
    fill_choice(self, "sequence", sequences, self->view.model.sequence);
    fill_choice(self, "skin", skins, self->view.model.skin);

    remove_children(find(self, "body_parts"));
    for (uint32_t i = 0; i < info->body_part_count; i++) {
        const mrw_body_part_info *part = mrw_model_get_body_part(renderer, model, i);
        if (part->submodel_count > 1 && part->base > 0)
            add_body_part(self, i, part);
    }
    bool team_colored = false;
    for (uint32_t i = 0; i < info->texture_count; i++)
        team_colored |= mrw_model_get_texture(renderer, model, i)->team_colored;
    gtk_widget_set_sensitive(find(self, "team_colors"), team_colored);
}

static void add_slider(editor *self, size_t index)
{
    GtkAdjustment *range =
        gtk_adjustment_new(0, sliders[index].low, sliders[index].high, sliders[index].step, 0, 0);
    GtkWidget *slider =
        expose(self, sliders[index].id, gtk_scale_new(GTK_ORIENTATION_HORIZONTAL, range));
    if (index < POSE_SLIDERS) {
        g_object_set(slider, "has-origin", FALSE, "digits", 2, "draw-value", TRUE, "value-pos",
                     GTK_POS_RIGHT, NULL);
        gtk_scale_add_mark(GTK_SCALE(slider), 0, GTK_POS_BOTTOM, NULL);
    }
    gtk_box_append(find(self, sliders[index].box),
                   NEW_ROW(0, new_label(sliders[index].caption, "caption"), stretch(slider)));
    ON(self, sliders[index].id, "value-changed", take_number);
}

static void add_shown_part(editor *self, guint index)
{
    const char *id = shown_parts[index];
    char tip[16];
    g_snprintf(tip, sizeof tip, "Key %u", index + 1);
    GtkWidget *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", id, "tooltip-text", tip, NULL);
    gtk_box_append(find(self, "shown_parts"), expose(self, id, button));
    ON(self, id, "toggled", take_switches);
    add_key(self, "stage", GDK_KEY_1 + index, id);
}

/* The ends of each slider, which are equal if it would do nothing. */
static void find_pose_ranges(const editor *self, double ranges[][2])
{
    const mrw_renderer *renderer = self->space.renderer;
    const mrw_sequence_info *sequence =
        mrw_model_get_sequence(renderer, self->space.model, self->view.model.sequence);
    uint32_t blends = sequence ? sequence->blend_count : 1;
    int axes = blends == 4 || blends == 9 ? 2 : blends > 1;
    for (int i = 0; i < axes; i++) {
        ranges[i][0] = -1;
        ranges[i][1] = 1;
    }
    const mrw_controller_info *each;
    for (uint32_t i = 0; (each = mrw_model_get_controller(renderer, self->space.model, i)); i++) {
        if (each->input > MOUTH_INPUT)
            continue;
        double *range = ranges[FIRST_CONTROLLER + each->input];
        range[0] = each->input == MOUTH_INPUT ? 0
                   : each->wraps              ? -180
                                              : fminf(each->start, each->end);
        range[1] = each->input == MOUTH_INPUT ? 1
                   : each->wraps              ? 180
                                              : fmaxf(each->start, each->end);
    }
}

static void refresh_pose_inputs(editor *self)
{
    double ranges[POSE_SLIDERS][2] = {0};
    if (self->space.edit)
        find_pose_ranges(self, ranges);
    bool has_any = false;
    for (size_t i = 0; i < POSE_SLIDERS; i++) {
        void *slider = find(self, sliders[i].id);
        double span = ranges[i][1] - ranges[i][0];
        bool is_used = span > 0 && isfinite(span);
        gtk_widget_set_visible(gtk_widget_get_parent(slider), is_used);
        has_any |= is_used;
        if (is_used)
            gtk_adjustment_configure(gtk_range_get_adjustment(slider),
                                     FIELD(float, self, sliders[i]), ranges[i][0], ranges[i][1],
                                     span / 40, span / 4, 0);
    }
    gtk_widget_set_sensitive(find(self, "pose"), has_any);
}

void scene_controls_create(editor *self)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sliders); i++)
        add_slider(self, i);
    set_tooltip(find(self, "sun_speed"), "Its speed");
    g_object_set(find(self, "fov"), "draw-value", TRUE, "value-pos", GTK_POS_RIGHT, "digits", 0,
                 NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        ON(self, switches[i].id, "toggled", take_switches);
    for (size_t i = 0; i < G_N_ELEMENTS(lamp_presets); i++)
        ON(self, lamp_presets[i], "clicked", take_lamp_preset);
    for (guint i = 0; i < G_N_ELEMENTS(shown_parts); i++)
        add_shown_part(self, i);
    ON(self, "sequence", "notify::selected", take_choices);
    ON(self, "skin", "notify::selected", take_choices);
    ON(self, "speed", "notify::selected", take_choices);
    ON(self, "frame", "clicked", reframe);
    add_key(self, "stage", GDK_KEY_f, "frame");
    add_key(self, "stage", GDK_KEY_h, "weapon_view");
    add_key(self, "stage", GDK_KEY_m, "mirrored");
    add_key(self, "stage", GDK_KEY_o, "obstacle");
    add_key(self, "stage", GDK_KEY_c, "compare");
    add_key(self, "area", GDK_KEY_space, "playing");
    timeline_create(self);
}

void scene_controls_refresh(editor *self)
{
    bool has_model = self->space.edit;
    gtk_widget_set_sensitive(find(self, "view_bar"), has_model);
    gtk_widget_set_sensitive(find(self, "play_bar"), has_model);
    gtk_widget_set_sensitive(gtk_widget_get_parent(find(self, "fov")), self->view.weapon_view);
    for (size_t i = POSE_SLIDERS; i < G_N_ELEMENTS(sliders); i++)
        gtk_range_set_value(find(self, sliders[i].id), FIELD(float, self, sliders[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        gtk_toggle_button_set_active(find(self, switches[i].id), FIELD(bool, self, switches[i]));
    const char *icon = self->view.transport.playing ? "media-playback-pause-symbolic"
                                                    : "media-playback-start-symbolic";
    if (g_strcmp0(gtk_button_get_icon_name(find(self, "playing")), icon) != 0)
        gtk_button_set_icon_name(find(self, "playing"), icon);
    refresh_pose_inputs(self);
    timeline_refresh(self);
}

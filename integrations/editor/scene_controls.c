/* The controls round the picture: camera, light, playback, pose, body and skin. */
#include "editor.h"

#include <math.h>

/* What the controls were last filled for. The editor owns it. */
typedef struct scene_controls {
    uint32_t model_serial; /* that the lists were filled for */
} scene_controls;

/* A control of window.ui that stands for one field of the viewer. */
typedef struct wire {
    const char *id;
    size_t offset;
} wire;

#define WIRE(id, field)                                                                            \
    {                                                                                              \
        id, offsetof(viewer, field)                                                                \
    }
#define FIELD(type, self, wired) (*(type *)((char *)&(self)->view + (wired).offset))

static const wire numbers[] = {
    WIRE("azimuth", lamp.azimuth),  WIRE("elevation", lamp.elevation),
    WIRE("ambient", lamp.ambient),  WIRE("directional", lamp.directional),
    WIRE("sun_speed", sun_speed),   WIRE("top_hue", top_hue),
    WIRE("bottom_hue", bottom_hue), WIRE("scale", model.scale),
    WIRE("fov", model.fov),
};

/* Sliders that are there only while the model has a use for them. */
static const struct {
    const char *caption;
    size_t offset;
} pose_inputs[] = {
    {"Blend across", offsetof(viewer, model.blends[0])},
    {"Blend down", offsetof(viewer, model.blends[1])},
    {"Controller 0", offsetof(viewer, model.controllers[0])},
    {"Controller 1", offsetof(viewer, model.controllers[1])},
    {"Controller 2", offsetof(viewer, model.controllers[2])},
    {"Controller 3", offsetof(viewer, model.controllers[3])},
    {"Mouth", offsetof(viewer, model.mouth)},
};

enum {
    FIRST_CONTROLLER = 2,
    MOUTH_INPUT = 4
};

static const wire switches[] = {
    WIRE("playing", transport.playing), WIRE("weapon_view", weapon_view),
    WIRE("obstacle", obstacle),         WIRE("compare", compare),
    WIRE("sun_moves", sun_moves),       WIRE("mirrored", model.mirrored),
};

/* In the order of the MRW_SHOW_* bits. */
static const char *const shown_parts[] = {"show_bones",   "show_hitboxes",  "show_attachments",
                                          "show_normals", "show_wireframe", "show_bounds"};

static const float speeds[] = {0.25f, 0.5f, 1, 2};

/* In the order of mrw_lamp_preset. */
static const char *const lamp_presets[] = {"lamp_neutral", "lamp_ambient", "lamp_grazing"};

static void reframe(editor *self)
{
    viewer_frame(&self->view, self->space.preview);
    editor_refresh(self);
}

static void take_number(editor *self, GtkAdjustment *control)
{
    if (self->refreshing)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (control == find(self, numbers[i].id))
            FIELD(float, self, numbers[i]) = (float)gtk_adjustment_get_value(control);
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
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(names), NULL);
    gtk_widget_set_hexpand(choice, true);
    g_signal_connect_swapped(choice, "notify::selected", G_CALLBACK(take_choices), self);
    g_object_set_data(G_OBJECT(row), "base", GUINT_TO_POINTER(part->base));
    gtk_box_append(GTK_BOX(row), new_label(part->name, "caption"));
    gtk_box_append(GTK_BOX(row), choice);
    gtk_box_append(find(self, "body_parts"), row);
}

static void fill_choice(editor *self, const char *id, GtkStringList *names)
{
    gtk_drop_down_set_model(find(self, id), G_LIST_MODEL(names));
    gtk_widget_set_sensitive(find(self, id), g_list_model_get_n_items(G_LIST_MODEL(names)) > 1);
    g_object_unref(names);
}

static void fill_lists(editor *self)
{
    const mrw_renderer *renderer = self->space.renderer;
    mrw_model_id model = self->space.model;
    const mrw_model_info *info = mrw_model_get_info(renderer, model);
    GtkStringList *sequences = gtk_string_list_new(NULL), *skins = gtk_string_list_new(NULL);
    for (uint32_t i = 0; i < info->sequence_count; i++)
        append_name(sequences, mrw_model_get_sequence(renderer, model, i)->name);
    for (uint32_t i = 0; i < info->skin_count; i++)
        gtk_string_list_take(skins, g_strdup_printf("%u", i));
    fill_choice(self, "sequence", sequences);
    for (uint32_t i = 0; i < info->sequence_count; i++) {
        if (!mrw_model_get_sequence(renderer, model, i)->error) {
            gtk_drop_down_set_selected(find(self, "sequence"), i);
            break;
        }
    }
    fill_choice(self, "skin", skins);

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

static void take_pose_input(editor *self, GtkRange *slider)
{
    if (self->refreshing)
        return;
    guint index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(slider), "input"));
    FIELD(float, self, pose_inputs[index]) = (float)gtk_range_get_value(slider);
    editor_refresh(self);
}

static void add_pose_input(editor *self, guint index)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *slider = gtk_scale_new(GTK_ORIENTATION_HORIZONTAL, NULL);
    gtk_widget_set_hexpand(slider, true);
    gtk_scale_set_has_origin(GTK_SCALE(slider), false);
    gtk_scale_set_digits(GTK_SCALE(slider), 2);
    gtk_scale_set_draw_value(GTK_SCALE(slider), true);
    gtk_scale_set_value_pos(GTK_SCALE(slider), GTK_POS_RIGHT);
    gtk_scale_add_mark(GTK_SCALE(slider), 0, GTK_POS_BOTTOM, NULL);
    g_object_set_data(G_OBJECT(slider), "input", GUINT_TO_POINTER(index));
    g_signal_connect_swapped(slider, "value-changed", G_CALLBACK(take_pose_input), self);
    gtk_box_append(GTK_BOX(row), new_label(pose_inputs[index].caption, "caption"));
    gtk_box_append(GTK_BOX(row), slider);
    gtk_box_append(find(self, "pose_inputs"), row);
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
    double ranges[G_N_ELEMENTS(pose_inputs)][2] = {0};
    if (self->space.edit)
        find_pose_ranges(self, ranges);
    bool has_any = false;
    GtkWidget *row = gtk_widget_get_first_child(find(self, "pose_inputs"));
    for (size_t i = 0; row; i++, row = gtk_widget_get_next_sibling(row)) {
        double span = ranges[i][1] - ranges[i][0];
        bool is_used = span > 0 && isfinite(span);
        gtk_widget_set_visible(row, is_used);
        has_any |= is_used;
        if (is_used)
            gtk_adjustment_configure(
                gtk_range_get_adjustment(GTK_RANGE(gtk_widget_get_last_child(row))),
                FIELD(float, self, pose_inputs[i]), ranges[i][0], ranges[i][1], span / 40, span / 4,
                0);
    }
    gtk_widget_set_sensitive(find(self, "pose"), has_any);
}

void scene_controls_create(editor *self)
{
    self->scene_controls = g_new0(scene_controls, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        ON(self, numbers[i].id, "value-changed", take_number);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        ON(self, switches[i].id, "toggled", take_switches);
    for (size_t i = 0; i < G_N_ELEMENTS(lamp_presets); i++)
        ON(self, lamp_presets[i], "clicked", take_lamp_preset);
    for (guint i = 0; i < G_N_ELEMENTS(shown_parts); i++) {
        ON(self, shown_parts[i], "toggled", take_switches);
        add_key(self, "stage", GDK_KEY_1 + i, shown_parts[i]);
    }
    for (guint i = 0; i < G_N_ELEMENTS(pose_inputs); i++)
        add_pose_input(self, i);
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
    gtk_widget_set_sensitive(find(self, "fov_row"), self->view.weapon_view);
    if (has_model && self->scene_controls->model_serial != self->model_serial)
        fill_lists(self);
    self->scene_controls->model_serial = self->model_serial;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        gtk_adjustment_set_value(find(self, numbers[i].id), FIELD(float, self, numbers[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        gtk_toggle_button_set_active(find(self, switches[i].id), FIELD(bool, self, switches[i]));
    const char *icon = self->view.transport.playing ? "media-playback-pause-symbolic"
                                                    : "media-playback-start-symbolic";
    if (g_strcmp0(gtk_button_get_icon_name(find(self, "playing")), icon) != 0)
        gtk_button_set_icon_name(find(self, "playing"), icon);
    refresh_pose_inputs(self);
    timeline_refresh(self);
}

/* The model's textures, the program of those selected, and the groups of that
 * program's manifest. */
#include "editor.h"
#include "effect_groups.h"

#define STOCK_PROGRAM "studio_legacy"

/* The widgets of one group of parameters. The panel owns it. */
typedef struct section {
    const mrw_group_info *group;
    GtkWidget *expander, *badge, *hint;
    GPtrArray *rows; /* one for each of the group's parameters */
} section;

/* What the panel was last built for. The editor owns it. */
typedef struct material_panel {
    const mrw_program_info *program; /* that the sections are of */
    GArray *sections;
    bool images_changed;
} material_panel;

/* Each has a button, whose id is the program's name, in one of two rows. */
static const struct {
    const char *program, *label, *row;
} programs[] = {
    {STOCK_PROGRAM, "Stock", "programs_above"},
    {"studio", "Studio", "programs_above"},
    {"weapon_finish", "Weapon finish", "programs_above"},
    {"normal_map", "Normal map", "programs_below"},
    {"cel", "Cel shading", "programs_below"},
};

/* Settings that seem to do nothing until another is made. */
static const struct {
    const char *group, *given, *needed, *hint;
} pairs[] = {
    {"pattern", "uPattern", "uLayerMix", "Raise Mix to see the pattern."},
    {"wear", "uWear", "uWearMap", "Wear needs a map: pick one, or bake it."},
    {"highlight", "uSphereMap", "uReflectivity", "Raise Reflection strength to see the matcap."},
    {"specular", "uNormalMap", "uSpecularMap",
     "A highlight needs a map: try masks/reflect/polished."},
    {"outline", "uGlowStrength", "uOutlineWidth", "A glow needs a line: raise Width."},
    {"dissolve", "uDissolve", "uDissolveMap", "Dissolving needs a map."},
};

static const char *label_of(const mrw_program_info *program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        if (strcmp(programs[i].program, program->name) == 0)
            return programs[i].label;
    }
    return program->name;
}

static void take_selection(editor *self, GtkListBox *list)
{
    if (self->refreshing)
        return;
    GArray *selection = g_array_new(false, false, sizeof(uint32_t));
    GtkListBoxRow *row;
    for (uint32_t i = 0; (row = gtk_list_box_get_row_at_index(list, (int)i)); i++) {
        if (gtk_list_box_row_is_selected(row))
            g_array_append_val(selection, i);
    }
    mrw_error error;
    bool selected =
        mrw_edit_select(self->space.edit, (void *)selection->data, selection->len, &error);
    g_array_unref(selection);
    editor_finish(self, selected, &error);
}

static void take_program(editor *self, GtkWidget *button)
{
    mrw_error error;
    editor_finish(self, mrw_edit_set_program(self->space.edit, gtk_widget_get_name(button), &error),
                  &error);
}

void material_panel_fill(editor *self)
{
    GtkListBox *list = find(self, "textures");
    remove_children(list);
    const mrw_edit_texture *texture;
    for (uint32_t i = 0; (texture = mrw_edit_get_texture(self->space.edit, i)); i++) {
        GtkWidget *image = gtk_image_new(), *name = stretch(new_label(texture->name, NULL));
        show_skin_swatch(image, &self->space, i);
        gtk_list_box_append(list, NEW_ROW(8, image, name, new_label("", "detail")));
    }
}

static void refresh_textures(editor *self)
{
    GtkListBox *list = find(self, "textures");
    const mrw_edit_texture *texture;
    for (uint32_t i = 0; (texture = mrw_edit_get_texture(self->space.edit, i)); i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(list, (int)i);
        if (texture->selected != gtk_list_box_row_is_selected(row))
            (texture->selected ? gtk_list_box_select_row : gtk_list_box_unselect_row)(list, row);
        /* A preset's own texture never has the stock look. */
        bool is_editable = !workspace_state(&self->space)->preset_name ||
                           strcmp(texture->program->name, STOCK_PROGRAM) != 0;
        gtk_widget_set_sensitive(GTK_WIDGET(row), is_editable);
        GtkWidget *status = gtk_widget_get_last_child(gtk_list_box_row_get_child(row));
        if (is_editable)
            show_format(status, "%s%s", texture->dirty ? "• " : "",
                        texture->error ? "Faulty" : label_of(texture->program));
        else
            show_text(status, NULL);
    }
}

/* A texture that was picked in the picture may be far down the list. */
static void reveal_row(editor *self, GtkListBoxRow *row)
{
    graphene_rect_t place;
    if (row && gtk_widget_compute_bounds(GTK_WIDGET(row), find(self, "textures"), &place))
        gtk_adjustment_clamp_page(gtk_list_box_get_adjustment(find(self, "textures")),
                                  place.origin.y, place.origin.y + place.size.height);
}

static bool holds_baking(const mrw_group_info *group)
{
    return strcmp(group->name, "wear") == 0;
}

static void add_section(editor *self, const mrw_group_info *group, bool is_effect)
{
    section added = {group, gtk_expander_new(NULL), new_label("", "badge"), new_label("", "hint"),
                     g_ptr_array_new()};
    GtkWidget *heading =
        NEW_ROW(8, gtk_label_new(*group->label ? group->label : "Other"), added.badge);
    GtkWidget *rows = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    for (uint32_t i = 0; i < group->parameter_count; i++) {
        GtkWidget *row = parameter_row_create(self, group->parameters[i]);
        g_ptr_array_add(added.rows, row);
        gtk_box_append(GTK_BOX(rows), row);
    }
    if (holds_baking(group))
        gtk_box_append(GTK_BOX(rows), find(self, "bake_row"));
    gtk_box_append(GTK_BOX(rows), added.hint);
    g_object_set(added.expander, "label-widget", heading, "child", rows, "expanded", !is_effect,
                 NULL);
    gtk_box_append(find(self, "groups"), added.expander);
    g_array_append_val(self->material_panel->sections, added);
}

static void clear_section(gpointer data)
{
    g_ptr_array_unref(((section *)data)->rows);
}

static void fill_sections(editor *self, const mrw_program_info *program)
{
    GtkWidget *bake_row = find(self, "bake_row");
    if (gtk_widget_get_parent(bake_row))
        gtk_box_remove(GTK_BOX(gtk_widget_get_parent(bake_row)), bake_row);
    remove_children(find(self, "groups"));
    g_array_set_size(self->material_panel->sections, 0);
    self->material_panel->program = program;
    for (int effects = 0; program && effects < 2; effects++) {
        const mrw_group_info *group;
        for (uint32_t i = 0; (group = mrw_program_get_group(program, i)); i++) {
            if (is_effect_group(group) == effects)
                add_section(self, group, effects);
        }
    }
}

static const char *search_of(const editor *self)
{
    return gtk_editable_get_text(find(self, "setting_search"));
}

static bool is_wanted(const editor *self, const char *words)
{
    return !*search_of(self) || g_str_match_string(search_of(self), words, true);
}

static bool is_in_use(const editor *self, const char *parameter)
{
    mrw_edit_value value;
    return mrw_edit_get_value(self->space.edit, parameter, &value, NULL) &&
           (value.first.image || value.first.numbers[0] > 0);
}

static const char *hint_for(const editor *self, const mrw_group_info *group)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (strcmp(pairs[i].group, group->name) == 0 && is_in_use(self, pairs[i].given) &&
            !is_in_use(self, pairs[i].needed))
            return pairs[i].hint;
    }
    return NULL;
}

static void refresh_section(editor *self, const section *part)
{
    uint32_t shown = 0, set = 0;
    for (uint32_t i = 0; i < part->rows->len; i++) {
        const mrw_parameter_info *parameter = part->group->parameters[i];
        mrw_edit_value value;
        set += mrw_edit_get_value(self->space.edit, parameter->name, &value, NULL) && value.any_set;
        char *words = g_strjoin(" ", part->group->label, parameter->label, parameter->name, NULL);
        bool wanted = is_wanted(self, words);
        g_free(words);
        shown += wanted;
        gtk_widget_set_visible(part->rows->pdata[i], wanted);
        parameter_row_refresh(part->rows->pdata[i], self->material_panel->images_changed);
    }
    char badge[32];
    g_snprintf(badge, sizeof badge, "%u set", set);
    show_text(part->badge, set ? badge : NULL);
    show_text(part->hint, hint_for(self, part->group));
    shown += holds_baking(part->group) && gtk_widget_get_visible(find(self, "bake_row"));
    gtk_widget_set_visible(part->expander, shown > 0);
    if (*search_of(self) && shown > 0)
        gtk_expander_set_expanded(GTK_EXPANDER(part->expander), true);
}

static const char *explain(const mrw_edit_state *state)
{
    if (state->selection_count == 0)
        return "Click a surface of the model, or a texture above.";
    if (!state->program)
        return "These textures have different programs. Give them one, to edit them together.";
    if (strcmp(state->program->name, STOCK_PROGRAM) == 0)
        return "This is the engine's own look. Choose Studio to tint it or add effects. Weapon "
               "finish adds a pattern, wear and shine, Normal map adds bumps, and Cel shading adds "
               "bands and an ink line.";
    return NULL;
}

static void describe_selection(editor *self, const mrw_edit_state *state)
{
    const mrw_error *fault = state->document_error;
    uint32_t dirty = 0, from_document = 0, count = state->selection_count;
    for (uint32_t i = 0; i < count; i++) {
        const mrw_edit_texture *texture =
            mrw_edit_get_texture(self->space.edit, state->selection[i]);
        fault = fault ? fault : texture->error;
        dirty += texture->dirty;
        from_document += texture->origin == MRW_MATERIAL_FROM_DOCUMENT;
    }
    const char *origin = state->preset_name       ? "from the preset"
                         : from_document == 0     ? "built in"
                         : from_document == count ? "from the document"
                                                  : "partly from the document";
    if (count == 1)
        show_text(find(self, "selection_name"),
                  mrw_edit_get_texture(self->space.edit, state->selection[0])->name);
    else
        show_format(find(self, "selection_name"), count ? "%u textures" : "No texture", count);
    show_text(find(self, "selection_origin"), !count ? NULL : dirty ? "unsaved" : origin);
    show_text(find(self, "selection_fault"), fault ? fault->message : NULL);
    show_text(find(self, "selection_advice"), explain(state));
}

static void focus_search(editor *self)
{
    gtk_widget_grab_focus(find(self, "setting_search"));
    gtk_editable_select_region(find(self, "setting_search"), 0, -1);
}

void material_panel_create(editor *self)
{
    material_panel *panel = self->material_panel = g_new0(material_panel, 1);
    panel->sections = g_array_new(false, false, sizeof(section));
    g_array_set_clear_func(panel->sections, clear_section);
    ON(self, "textures", "selected-rows-changed", take_selection);
    ON(self, "textures", "row-selected", reveal_row);
    ON(self, "setting_search", "changed", editor_refresh);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        const char *id = programs[i].program;
        GtkWidget *button =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", programs[i].label, "name", id, NULL);
        gtk_box_append(find(self, programs[i].row), expose(self, id, stretch(button)));
        ON(self, id, "clicked", take_program);
    }
    add_command(self, "find-setting", "<Control>k", focus_search);
}

void material_panel_destroy(editor *self)
{
    g_array_unref(self->material_panel->sections);
    g_free(self->material_panel);
}

void material_panel_forget_images(editor *self)
{
    self->material_panel->images_changed = true;
}

void material_panel_refresh(editor *self)
{
    material_panel *panel = self->material_panel;
    const mrw_edit_state *state = workspace_state(&self->space);
    const mrw_program_info *program = state ? state->program : NULL;
    gtk_widget_set_visible(find(self, "material_panel"), state != NULL);
    if (program != panel->program)
        fill_sections(self, program);
    if (!state)
        return;
    refresh_textures(self);
    describe_selection(self, state);
    gtk_widget_set_sensitive(find(self, "programs"), state->selection_count > 0);
    gtk_widget_set_sensitive(find(self, STOCK_PROGRAM), !state->preset_name);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        gtk_toggle_button_set_active(find(self, programs[i].program),
                                     program && strcmp(program->name, programs[i].program) == 0);
    gtk_widget_set_visible(find(self, "setting_search"), panel->sections->len > 0);
    gtk_widget_set_visible(find(self, "bake_row"), is_wanted(self, "wear bake from edges"));
    for (guint i = 0; i < panel->sections->len; i++)
        refresh_section(self, &g_array_index(panel->sections, section, i));
    panel->images_changed = false;
}

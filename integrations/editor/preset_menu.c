/* The menu that chooses what is edited: the model's document, or a material of a preset. */
#include "editor.h"

#include <marrow/bindings.h>
#include <marrow/text.h>

#define FIRST_PRESET "materials/skins.mat"

/* What a new material would be for, spelled into `name`. NULL if nothing is selected. */
static const char *selected_texture(const editor *self, char name[MRW_SPELLED_NAME_SIZE])
{
    const mrw_edit_state *state = workspace_state(&self->space);
    if (state->selection_count == 0)
        return NULL;
    return mrw_spell_name(name, MRW_SPELLED_NAME_SIZE,
                          mrw_edit_get_texture(self->space.edit, state->selection[0])->name);
}

static void open_choice(editor *self, const char *preset)
{
    char name[MRW_SPELLED_NAME_SIZE];
    editor_open_preset(self, preset, selected_texture(self, name));
}

static void choose(editor *self, const char *preset)
{
    gtk_menu_button_popdown(find(self, "presets"));
    gtk_widget_grab_focus(find(self, "area"));
    saving_ask(self, open_choice, preset);
}

static void take_row(editor *self, GtkListBoxRow *row)
{
    choose(self, g_object_get_data(G_OBJECT(gtk_list_box_row_get_child(row)), "preset"));
}

static void take_text(editor *self, GtkEditable *entry)
{
    char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    choose(self, *text ? text : NULL);
    g_free(text);
}

/* Takes `preset` over. */
static void add_row(editor *self, char *preset, const char *detail)
{
    GtkWidget *name = new_label(preset ? preset : "The model's own document", NULL);
    GtkWidget *row = NEW_ROW(8, stretch(name), new_label(detail, "detail"));
    g_object_set_data_full(G_OBJECT(row), "preset", preset, g_free);
    gtk_list_box_append(find(self, "preset_list"), row);
}

static void add_rows_of(editor *self, const char *path)
{
    mrw_renderer *renderer = self->space.renderer;
    uint32_t index;
    const mrw_preset_material *each;
    bool loaded = mrw_load_preset(renderer, path, &index, NULL);
    for (uint32_t i = 0; loaded && (each = mrw_get_preset_material(renderer, index, i)); i++) {
        if (mrw_edit_find_texture(self->space.edit, each->texture, NULL) >= 0)
            add_row(self, g_strconcat(path, ":", each->name, NULL), each->texture);
    }
    /* A renderer would not read it a second time, and holds only a few. */
    mrw_clear_presets(renderer, NULL);
}

static void fill_list(editor *self)
{
    remove_children(find(self, "preset_list"));
    add_row(self, NULL, "");
    viewport_make_current(self);
    char **paths = game_folder_list_presets(self->space.folder);
    self->muted = true;
    for (char **path = paths; *path; path++)
        add_rows_of(self, *path);
    self->muted = false;
    g_strfreev(paths);
}

static void fill(editor *self)
{
    fill_list(self);
    const mrw_edit_state *state = workspace_state(&self->space);
    char *start = g_strconcat(state->preset_name ? state->document_path : FIRST_PRESET, ":", NULL);
    char *valid = g_utf8_make_valid(start, -1), name[MRW_SPELLED_NAME_SIZE];
    const char *texture = selected_texture(self, name);
    gtk_editable_set_text(find(self, "preset_entry"), valid);
    if (texture)
        show_format(find(self, "preset_advice"), "Type a name. A new one makes a material for %s.",
                    texture);
    else
        show_text(find(self, "preset_advice"),
                  "Type a name. For a new one, select a texture first.");
    g_free(valid);
    g_free(start);
}

/* Taking the focus selects the whole text, and the name is to go after it. */
static void place_cursor(editor *self)
{
    gtk_widget_grab_focus(find(self, "preset_entry"));
    gtk_editable_set_position(find(self, "preset_entry"), -1);
}

static void open_menu(editor *self)
{
    gtk_menu_button_popup(find(self, "presets"));
}

void preset_menu_create(editor *self)
{
    GObject *menu = find(self, "preset_menu");
    g_signal_connect_data(menu, "show", G_CALLBACK(place_cursor), self, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    ON(self, "preset_menu", "map", fill);
    ON(self, "preset_list", "row-activated", take_row);
    ON(self, "preset_entry", "activate", take_text);
    add_command(self, "choose-preset", "<Control>p", open_menu);
}

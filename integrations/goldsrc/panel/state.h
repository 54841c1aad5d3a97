/* The panel's state, and what its files call of one another. This is C++ with no runtime library:
 * no exceptions, no `new` but ImGui's, and no statics that need a constructor. */
#ifndef MRW_PANEL_STATE_H
#define MRW_PANEL_STATE_H

#include "panel/panel.h"

#include <marrow/text.h>

#include <gl_loader.h>
#include <imgui.h>

/* painter.cpp */

/* Draws ImGui's triangles. The panel owns it, and it owns the GL objects. */
struct panel_painter {
    mrw_gl_api gl;
    bool is_compatibility;
    GLuint program, vertex_array, buffers[2], font;
    GLint size_location, clip_location;
};

/* Loads GL and makes the objects, from the font that ImGui has now. */
bool painter_prepare(panel_painter &painter, const panel_desc &desc, mrw_error *error);
void painter_draw(const panel_painter &painter, const ImDrawData &data);
void painter_release(panel_painter &painter);

inline ImTextureID texture_id(GLuint texture)
{
    return reinterpret_cast<ImTextureID>(static_cast<uintptr_t>(texture));
}

/* panel.cpp */

/* Files of the game to choose from. It owns the paths. */
struct file_list {
    ImVector<char *> paths;
    ImGuiTextFilter filter;
};

/* All of the panel's state. The caller of panel_create owns it. */
struct material_panel {
    panel_desc desc;
    const panel_input *input; /* during a frame */
    panel_painter painter;
    double time;
    bool is_closed;

    mrw_preview *preview;
    panel_view view;
    ImGuiID shown_model; /* the hash of the path that the view was set up for */
    bool wants_framing;
    bool has_picked;      /* in the preview, and the list has yet to scroll there */
    ImVec2 laid_out_size; /* of the display, when the preview was last put in its place */

    file_list models, images;
    ImGuiTextFilter setting_filter;
    float scratches;
    bool saves_sibling[MRW_MAX_EDIT_SIBLINGS];

    /* What waits for the answer about unsaved changes: that model, or closing if it is empty. */
    bool wants_to_leave;
    char next_model[256];

    char status[1200];
    bool status_is_failure;
};

#define ACCENT_COLOR ImVec4(1.0f, 0.78f, 0.12f, 1.0f)
#define SET_COLOR ImVec4(0.5f, 0.75f, 1.0f, 1.0f)
#define FAILURE_COLOR ImVec4(1.0f, 0.45f, 0.4f, 1.0f)

/* Shows the error unless `succeeded`, which it returns. */
bool panel_check(material_panel &panel, bool succeeded, const mrw_error &error);

/* The entity whose bindings apply to this model, or 0. */
uint32_t panel_find_entity(const material_panel &panel, const char *model_path);

/* Selects that texture; with Ctrl or Shift, adds it to the selection or takes it out. */
void panel_click_texture(material_panel &panel, uint32_t texture);

/* choices.cpp. ImGui reads "##" in a label and '%' in a format, so these never let it see
 * either in a stranger's text. */

void show_text(const char *text);
void show_wrapped_text(const ImVec4 &color, const char *text);
bool show_choice(int id, const char *text, bool selected);

/* A combo box that shows `text`. If it is open, end it with ImGui::EndCombo. */
bool begin_choices(const char *id, const char *text);

/* A field that narrows a list. True on Enter. */
bool show_filter(ImGuiTextFilter &filter, const char *hint);

/* The path that was chosen in this frame, or NULL. Enter takes the first, or else what was typed.
 */
const char *choose_model(material_panel &panel, const char *current);
const char *choose_image(material_panel &panel, const char *current);
void file_list_clear(file_list &list);

/* settings.cpp: the program of the selection, and a control for each of its parameters. */
void settings_show(material_panel &panel, float height);

/* viewer.cpp: the window of the preview. */
void viewer_show(material_panel &panel, float left);

#endif

/* The panel's frame and its main window: the model, its textures, the history and saving. */
#include "panel/state.h"

#include <imgui_internal.h>

#include <stdio.h>
#include <time.h>

static const char UNSAVED_TITLE[] = "Unsaved changes";

bool panel_check(material_panel &panel, bool succeeded, const mrw_error &error)
{
    snprintf(panel.status, sizeof panel.status, "%s", succeeded ? "" : error.message);
    panel.status_is_failure = !succeeded;
    return succeeded;
}

uint32_t panel_find_entity(const material_panel &panel, const char *model_path)
{
    const char *weapon = panel.input->weapon;
    return weapon && ImStricmp(weapon, model_path) == 0 ? panel.input->weapon_entity : 0;
}

/* The session. */

static void replace_session(material_panel &panel, mrw_edit *edit)
{
    mrw_edit_destroy(*panel.desc.edit);
    *panel.desc.edit = edit;
    memset(panel.saves_sibling, 0, sizeof panel.saves_sibling);
}

/* A failure keeps the model that is open. */
static void open_model(material_panel &panel, const char *path)
{
    mrw_error error;
    mrw_edit_desc desc = {};
    desc.entity = panel_find_entity(panel, path);
    mrw_edit *edit = nullptr;
    if (mrw_preview_load(panel.preview, path, &desc.model, &error) == MRW_PREVIEW_READY)
        edit = mrw_edit_create(panel.desc.renderer, &desc, &error);
    if (panel_check(panel, edit != nullptr, error))
        replace_session(panel, edit);
    else
        panel.view.load_error = error;
}

void panel_click_texture(material_panel &panel, uint32_t texture)
{
    mrw_edit *edit = *panel.desc.edit;
    const mrw_edit_state &state = *mrw_edit_get_state(edit);
    const bool extends = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
    ImVector<uint32_t> selection;
    for (uint32_t i = 0; extends && i < state.selection_count; i++)
        selection.push_back(state.selection[i]);
    if (!selection.find_erase(texture))
        selection.push_back(texture);
    mrw_error error;
    panel_check(
        panel, mrw_edit_select(edit, selection.Data, static_cast<uint32_t>(selection.Size), &error),
        error);
}

static bool save(material_panel &panel)
{
    mrw_edit *edit = *panel.desc.edit;
    char paths[MRW_MAX_EDIT_SIBLINGS][sizeof panel.next_model];
    const char *others[MRW_MAX_EDIT_SIBLINGS];
    mrw_edit_save_desc desc = {};
    desc.other_models = others;
    for (uint32_t i = 0; i < MRW_MAX_EDIT_SIBLINGS; i++) {
        const mrw_edit_sibling *sibling =
            panel.saves_sibling[i] ? mrw_edit_get_sibling(edit, i) : nullptr;
        if (sibling) {
            ImStrncpy(paths[i], sibling->model_path, sizeof paths[i]);
            others[desc.other_model_count++] = paths[i];
        }
    }
    bool is_bound = false;
    for (uint32_t i = 0; const mrw_edit_texture *texture = mrw_edit_get_texture(edit, i); i++)
        is_bound |= texture->origin == MRW_MATERIAL_FROM_BINDING;
    mrw_error error;
    if (!panel_check(panel, mrw_edit_save(edit, &desc, &error), error))
        return false;
    snprintf(panel.status, sizeof panel.status, "Saved %s.%s",
             mrw_edit_get_state(edit)->document_path,
             is_bound ? " Outside the panel, a binding still covers it." : "");
    return true;
}

static void ask_to_leave(material_panel &panel, const char *next_model)
{
    ImStrncpy(panel.next_model, next_model, sizeof panel.next_model);
    panel.wants_to_leave = true;
}

static void leave(material_panel &panel)
{
    panel.is_closed = !*panel.next_model;
    if (panel.is_closed)
        replace_session(panel, nullptr);
    else
        open_model(panel, panel.next_model);
}

static void show_unsaved_prompt(material_panel &panel)
{
    const bool is_dirty = *panel.desc.edit && mrw_edit_get_state(*panel.desc.edit)->dirty;
    if (panel.wants_to_leave && is_dirty)
        ImGui::OpenPopup(UNSAVED_TITLE);
    else if (panel.wants_to_leave)
        leave(panel);
    panel.wants_to_leave = false;

    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always,
                            ImVec2(0.5f, 0.5f));
    if (!ImGui::BeginPopupModal(UNSAVED_TITLE, nullptr, ImGuiWindowFlags_AlwaysAutoResize))
        return;
    const ImVec2 size(ImGui::GetFontSize() * 7, 0);
    ImGui::TextUnformatted("Save the changes to this model?");
    ImGui::Spacing();
    const bool saves = ImGui::Button("Save", size);
    ImGui::SameLine();
    const bool discards = ImGui::Button("Discard", size);
    ImGui::SameLine();
    /* The console may have saved or ended the session meanwhile. */
    if (ImGui::Button("Cancel", size) || saves || discards || !is_dirty)
        ImGui::CloseCurrentPopup();
    if (is_dirty && (discards || (saves && save(panel))))
        leave(panel);
    ImGui::EndPopup();
}

/* The main window. */

static const char *describe_origin(const mrw_edit_texture &texture)
{
    if (texture.error)
        return "faulty";
    if (texture.dirty)
        return "unsaved";
    if (texture.origin == MRW_MATERIAL_FROM_BINDING)
        return "binding";
    return texture.origin == MRW_MATERIAL_FROM_DOCUMENT ? "document" : "built-in";
}

static void show_textures(material_panel &panel)
{
    const mrw_edit *edit = *panel.desc.edit;
    const ImGuiStyle &style = ImGui::GetStyle();
    const uint32_t count = mrw_edit_get_state(edit)->texture_count;
    const float rows = ImClamp(static_cast<float>(count), 1.0f, 4.5f);
    if (!ImGui::BeginListBox("##textures",
                             ImVec2(-FLT_MIN, rows * ImGui::GetTextLineHeightWithSpacing() +
                                                  2 * style.FramePadding.y - style.ItemSpacing.y)))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const mrw_edit_texture texture = *mrw_edit_get_texture(edit, i);
        const char *origin = describe_origin(texture);
        char name[MRW_SPELLED_NAME_SIZE];
        const bool clicked = show_choice(
            static_cast<int>(i), mrw_spell_name(name, sizeof name, texture.name), texture.selected);
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(origin).x);
        ImGui::TextColored(texture.dirty ? ACCENT_COLOR : style.Colors[ImGuiCol_TextDisabled], "%s",
                           origin);
        if (panel.has_picked && texture.selected)
            ImGui::SetScrollHereY();
        if (clicked)
            panel_click_texture(panel, i);
    }
    panel.has_picked = false;
    ImGui::EndListBox();
}

/* True also if Ctrl and that key were pressed. */
static bool show_action(const char *label, bool enabled, int key, const char *hint)
{
    const ImGuiIO &io = ImGui::GetIO();
    ImGui::BeginDisabled(!enabled);
    const bool clicked = ImGui::Button(label);
    ImGui::EndDisabled();
    if (ImGui::IsItemHovered())
        ImGui::SetTooltip("%s", hint);
    ImGui::SameLine();
    return clicked || (enabled && io.KeyCtrl && ImGui::IsKeyPressed(key, false) &&
                       (key == 's' || !io.WantTextInput));
}

static void show_siblings(material_panel &panel)
{
    if (!ImGui::BeginPopup("siblings"))
        return;
    ImGui::TextDisabled(mrw_edit_get_sibling(*panel.desc.edit, 0) ? "Also save to"
                                                                  : "No other v_, p_ or w_ model");
    for (uint32_t i = 0;
         const mrw_edit_sibling *sibling = mrw_edit_get_sibling(*panel.desc.edit, i); i++) {
        IM_ASSERT(i < MRW_MAX_EDIT_SIBLINGS);
        ImGui::PushID(static_cast<int>(i));
        ImGui::BeginDisabled(sibling->missing_texture && !panel.saves_sibling[i]);
        ImGui::Checkbox("##saves", &panel.saves_sibling[i]);
        ImGui::SameLine();
        show_text(sibling->model_path);
        ImGui::EndDisabled();
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

static void show_actions(material_panel &panel)
{
    mrw_edit *edit = *panel.desc.edit;
    const mrw_edit_state state = *mrw_edit_get_state(edit);
    mrw_error error;
    if (show_action("Undo", state.can_undo, 'z', "Ctrl+Z") && mrw_edit_undo(edit))
        *panel.status = '\0';
    if (show_action("Redo", state.can_redo, 'y', "Ctrl+Y") && mrw_edit_redo(edit))
        *panel.status = '\0';
    if (show_action("Reload", true, 'r', "Reads the images and the document again. Ctrl+R"))
        panel_check(panel, mrw_edit_reload(edit, &error), error);
    ImGui::PushStyleColor(
        ImGuiCol_Button,
        ImGui::GetStyleColorVec4(state.dirty ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    if (show_action("  Save  ", true, 's', "Ctrl+S"))
        save(panel);
    ImGui::PopStyleColor();
    if (ImGui::ArrowButton("##siblings", ImGuiDir_Down))
        ImGui::OpenPopup("siblings");
    show_siblings(panel);
}

/* What a save would stumble over, or NULL. */
static const mrw_error *find_fault(const mrw_edit *edit)
{
    const mrw_edit_state &state = *mrw_edit_get_state(edit);
    const mrw_error *fault = state.document_error;
    for (uint32_t i = 0; !fault && i < state.selection_count; i++)
        fault = mrw_edit_get_texture(edit, state.selection[i])->error;
    return fault;
}

static void show_main_window(material_panel &panel, float width)
{
    const mrw_edit *edit = *panel.desc.edit;
    bool stays_open = true;
    ImGui::SetNextWindowPos(ImVec2(0, 0));
    ImGui::SetNextWindowSize(ImVec2(width, ImGui::GetIO().DisplaySize.y));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("Materials", &stays_open,
                 ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse |
                     ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar();
    if (!stays_open)
        ask_to_leave(panel, "");
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (const char *path = choose_model(panel, edit ? mrw_edit_get_state(edit)->model_path : ""))
        ask_to_leave(panel, path);

    const mrw_error *fault = edit && !*panel.status ? find_fault(edit) : nullptr;
    char status[sizeof panel.status];
    ImStrncpy(status, fault ? fault->message : panel.status, sizeof status);
    if (edit) {
        show_actions(panel);
        show_textures(panel);
        const float wrap = ImGui::GetContentRegionAvail().x;
        settings_show(panel, -ImGui::CalcTextSize(status, nullptr, false, wrap).y -
                                 ImGui::GetStyle().ItemSpacing.y);
    }
    show_wrapped_text(fault || panel.status_is_failure ? FAILURE_COLOR : SET_COLOR, status);
    ImGui::End();
}

/* The frame. */

static void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowRounding = style.PopupRounding = 5;
    style.FrameRounding = style.GrabRounding = 3;
    style.FramePadding = ImVec2(6, 4);
    style.ItemSpacing = ImVec2(6, 5);
    style.ItemInnerSpacing = ImVec2(3, 4);
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);
    style.DisabledAlpha = 0.4f;

    const ImU32 dark = IM_COL32(17, 18, 22, 255), base = IM_COL32(27, 29, 34, 250),
                field = IM_COL32(43, 46, 54, 255), raised = IM_COL32(58, 63, 74, 255),
                hovered = IM_COL32(74, 82, 98, 255), active = IM_COL32(46, 104, 178, 255),
                grab = IM_COL32(72, 134, 214, 255);
    const struct {
        ImGuiCol part;
        ImU32 color;
    } colors[] = {{ImGuiCol_WindowBg, base},
                  {ImGuiCol_PopupBg, dark},
                  {ImGuiCol_Border, raised},
                  {ImGuiCol_TitleBg, dark},
                  {ImGuiCol_TitleBgActive, dark},
                  {ImGuiCol_MenuBarBg, base},
                  {ImGuiCol_FrameBg, field},
                  {ImGuiCol_FrameBgHovered, raised},
                  {ImGuiCol_FrameBgActive, raised},
                  {ImGuiCol_Button, raised},
                  {ImGuiCol_ButtonHovered, hovered},
                  {ImGuiCol_ButtonActive, active},
                  {ImGuiCol_Header, raised},
                  {ImGuiCol_HeaderHovered, hovered},
                  {ImGuiCol_HeaderActive, active},
                  {ImGuiCol_SliderGrab, grab},
                  {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 130)},
                  {ImGuiCol_Text, IM_COL32(226, 229, 235, 255)},
                  {ImGuiCol_TextDisabled, IM_COL32(146, 152, 164, 255)}};
    for (const auto &entry : colors)
        style.Colors[entry.part] = ImGui::ColorConvertU32ToFloat4(entry.color);
}

static void configure_input()
{
    static const int keys[][2] = {{ImGuiKey_Tab, ENGINE_KEY_TAB},
                                  {ImGuiKey_LeftArrow, ENGINE_KEY_LEFT},
                                  {ImGuiKey_RightArrow, ENGINE_KEY_RIGHT},
                                  {ImGuiKey_Home, ENGINE_KEY_HOME},
                                  {ImGuiKey_End, ENGINE_KEY_END},
                                  {ImGuiKey_Delete, ENGINE_KEY_DELETE},
                                  {ImGuiKey_Backspace, ENGINE_KEY_BACKSPACE},
                                  {ImGuiKey_Enter, ENGINE_KEY_ENTER},
                                  {ImGuiKey_Escape, ENGINE_KEY_ESCAPE},
                                  {ImGuiKey_A, 'a'},
                                  {ImGuiKey_C, 'c'},
                                  {ImGuiKey_V, 'v'},
                                  {ImGuiKey_X, 'x'},
                                  {ImGuiKey_Y, 'y'},
                                  {ImGuiKey_Z, 'z'}};
    ImGuiIO &io = ImGui::GetIO();
    for (const auto &key : keys)
        io.KeyMap[key[0]] = key[1];
    io.IniFilename = io.LogFilename = nullptr;
    io.MouseDrawCursor = true; /* the engine hides the system's */
    io.ConfigWindowsMoveFromTitleBarOnly = true;
}

/* The game's own clock stops in a pause. */
static double read_clock()
{
#ifdef _WIN32
    return static_cast<double>(clock()) / CLOCKS_PER_SEC;
#else
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
#endif
}

static void take_input(material_panel &panel)
{
    const panel_input &input = *panel.input;
    ImGuiIO &io = ImGui::GetIO();
    const double now = read_clock();
    io.DeltaTime = static_cast<float>(ImClamp(now - panel.time, 1e-4, 0.1));
    panel.time = now;
    io.MousePos = ImVec2(static_cast<float>(input.pointer_x), static_cast<float>(input.pointer_y));
    for (int i = 0; i < 3; i++)
        io.MouseDown[i] = input.buttons >> i & 1;
    io.MouseWheel = input.wheel;
    memcpy(io.KeysDown, input.keys, sizeof input.keys);
    io.KeyCtrl = input.keys[ENGINE_KEY_CONTROL];
    io.KeyShift = input.keys[ENGINE_KEY_SHIFT];
    io.KeyAlt = input.keys[ENGINE_KEY_ALT];
    io.AddInputCharactersUTF8(input.text);
}

static bool is_busy()
{
    return ImGui::IsAnyItemActive() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

/* Escape takes back a drag or an open picker; with none, it closes the panel. */
static void escape(material_panel &panel)
{
    if (!is_busy()) {
        ask_to_leave(panel, "");
        return;
    }
    if (*panel.desc.edit)
        mrw_edit_cancel_gesture(*panel.desc.edit);
    ImGui::ClearActiveID();
    ImGui::ClosePopupsOverWindow(nullptr, true);
}

static void show_windows(material_panel &panel)
{
    if (ImGui::IsKeyPressed(ENGINE_KEY_ESCAPE, false))
        escape(panel);
    if (panel.input->asks_to_close)
        ask_to_leave(panel, "");
    const float width = ImGui::GetFontSize() * 24;
    show_main_window(panel, width);
    if (*panel.desc.edit)
        viewer_show(panel, width);
    show_unsaved_prompt(panel);
    if (*panel.desc.edit && !is_busy())
        mrw_edit_end_gesture(*panel.desc.edit);
}

/* The font is a bitmap's outline, which is sharp only at whole multiples of its size. */
static bool start(material_panel &panel, mrw_error *error)
{
    const auto get = reinterpret_cast<PFNGLGETINTEGERVPROC>(
        panel.desc.get_proc_address(panel.desc.user, "glGetIntegerv"));
    GLint viewport[4] = {};
    if (get)
        get(GL_VIEWPORT, viewport);
    const int scale = 1 + viewport[3] / 1200;
    ImFontConfig font;
    font.SizePixels = static_cast<float>(13 * scale);
    font.OversampleH = 1;
    font.PixelSnapH = true;
    ImGui::GetIO().Fonts->AddFontDefault(&font);
    set_style(static_cast<float>(scale));
    if (!*panel.desc.edit && panel.input->weapon)
        open_model(panel, panel.input->weapon);
    return painter_prepare(panel.painter, panel.desc, error);
}

bool panel_draw(material_panel *panel, const panel_input *input, mrw_error *error)
{
    IM_ASSERT(!panel->is_closed);
    panel->input = input;
    if (!panel->painter.font && !start(*panel, error))
        return false;
    GLint viewport[4];
    panel->painter.gl.GetIntegerv(GL_VIEWPORT, viewport);
    ImGui::GetIO().DisplaySize =
        ImVec2(static_cast<float>(viewport[2]), static_cast<float>(viewport[3]));
    take_input(*panel);
    ImGui::NewFrame();
    show_windows(*panel);
    ImGui::Render();
    if (!panel->is_closed)
        painter_draw(panel->painter, *ImGui::GetDrawData());
    return !panel->is_closed;
}

material_panel *panel_create(const panel_desc *desc, mrw_error *error)
{
    IM_ASSERT(!ImGui::GetCurrentContext());
    mrw_preview *preview = mrw_preview_create(desc->renderer, error);
    if (!preview)
        return nullptr;
    ImGui::CreateContext();
    configure_input();
    material_panel *panel = IM_NEW(material_panel)();
    panel->desc = *desc;
    panel->preview = preview;
    panel->view.lamp = {-50, 45, 0.6f, 0.45f, {}};
    return panel;
}

void panel_destroy(material_panel *panel, bool has_context)
{
    if (has_context)
        painter_release(panel->painter);
    if (*panel->desc.edit)
        mrw_edit_end_gesture(*panel->desc.edit);
    mrw_preview_destroy(panel->preview);
    file_list_clear(panel->models);
    file_list_clear(panel->images);
    IM_DELETE(panel);
    ImGui::DestroyContext();
}

const panel_view *panel_get_view(const material_panel *panel)
{
    return &panel->view;
}

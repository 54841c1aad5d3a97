/* Lists of names that strangers wrote, and the game's models and images as such lists. */
#include "panel/state.h"

#include <marrow/authoring.h>
#include <marrow/game.h>

#include <imgui_internal.h>

enum {
    MOST_FILES = 16384
};

void show_text(const char *text)
{
    char printable[1024];
    ImGui::TextUnformatted(mrw_make_printable(printable, sizeof printable, text));
}

void show_wrapped_text(const ImVec4 &color, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos();
    show_text(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

bool show_choice(int id, const char *text, bool selected)
{
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
    const bool chosen = ImGui::Selectable("##choice", selected);
    ImGui::PopStyleColor();
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    show_text(text);
    return chosen;
}

bool begin_choices(const char *id, const char *text)
{
    char printable[1024];
    ImGuiTextBuffer label;
    for (const char *rest = mrw_make_printable(printable, sizeof printable, text); *rest; rest++)
        label.appendf(rest[0] == '#' && rest[1] == '#' ? "%c " : "%c", *rest);
    return ImGui::BeginCombo(id, label.c_str(), ImGuiComboFlags_HeightLargest);
}

bool show_filter(ImGuiTextFilter &filter, const char *hint)
{
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered =
        ImGui::InputTextWithHint("##filter", hint, filter.InputBuf, sizeof filter.InputBuf,
                                 ImGuiInputTextFlags_EnterReturnsTrue);
    filter.Build();
    return entered;
}

void file_list_clear(file_list &list)
{
    for (char *path : list.paths)
        IM_FREE(path);
    list.paths.clear();
}

/* What the callback of mrw_game_list needs. */
struct listing {
    file_list &list;
    mrw_files files;
    bool of_models;
};

static bool add_file(void *user, const char *path)
{
    const listing &found = *static_cast<listing *>(user);
    if (found.of_models ? mrw_identify_mdl(&found.files, path) == MRW_MDL_MODEL
                        : mrw_stock_image_find(path) < 0)
        found.list.paths.push_back(ImStrdup(path));
    return found.list.paths.Size < MOST_FILES;
}

static void list_files(material_panel &panel, file_list &list, bool of_models)
{
    file_list_clear(list);
    mrw_error error;
    mrw_game *game = panel.desc.scan_game(panel.desc.user, &error);
    if (panel_check(panel, game != nullptr, error)) {
        listing found = {list, mrw_game_get_files(game), of_models};
        const bool listed =
            of_models ? mrw_game_list(game, "models", ".mdl", add_file, &found, &error)
                      : mrw_game_list(game, "materials", ".png", add_file, &found, &error) &&
                            mrw_game_list(game, "materials", ".tga", add_file, &found, &error);
        panel_check(panel, listed, error);
    }
    for (uint32_t i = 0; !of_models && mrw_stock_image_path(i); i++)
        list.paths.push_back(ImStrdup(mrw_stock_image_path(i)));
}

static const char *show_files(file_list &list, const char *current)
{
    const char *chosen = nullptr, *first = nullptr;
    const bool entered = show_filter(list.filter, "Find, or type a path");
    ImGui::BeginChild("files", ImVec2(ImGui::GetFontSize() * 26, ImGui::GetFontSize() * 18));
    for (int i = 0; i < list.paths.Size; i++) {
        const char *path = list.paths[i];
        if (!list.filter.PassFilter(path))
            continue;
        first = first ? first : path;
        if (show_choice(i, path, ImStricmp(path, current) == 0))
            chosen = path;
    }
    ImGui::EndChild();
    if (entered)
        chosen = first ? first : list.filter.InputBuf;
    return chosen;
}

static const char *choose_file(material_panel &panel, file_list &list, const char *current,
                               const char *shown)
{
    if (!begin_choices("##file", shown))
        return nullptr;
    if (ImGui::IsWindowAppearing()) {
        list_files(panel, list, &list == &panel.models);
        list.filter.Clear();
        ImGui::SetKeyboardFocusHere();
    }
    const char *chosen = show_files(list, current);
    if (chosen)
        ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return chosen;
}

const char *choose_model(material_panel &panel, const char *current)
{
    return choose_file(panel, panel.models, current, *current ? current : "Choose a model");
}

const char *choose_image(material_panel &panel, const char *current)
{
    const char *slash = strrchr(current, '/'), *name = slash ? slash + 1 : current;
    return choose_file(panel, panel.images, current, *name ? name : "None");
}

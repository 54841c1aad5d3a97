/* The controls of a material, made from its program's manifest. */
#include "effect_groups.h"
#include "panel/state.h"

#include <imgui_internal.h>

static const char STOCK_PROGRAM[] = "studio_legacy";

static float label_width()
{
    return ImGui::GetFontSize() * 8.5f;
}

static void show_program(material_panel &panel, const mrw_program_info *current)
{
    const auto title = [](const char *name) {
        return strcmp(name, STOCK_PROGRAM) == 0 ? "Stock look" : name;
    };
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Program");
    ImGui::SameLine(label_width());
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!begin_choices("##program", current ? title(current->name) : "Several"))
        return;
    mrw_error error;
    const char *name = STOCK_PROGRAM;
    for (uint32_t i = 0; name; i++) {
        if (show_choice(static_cast<int>(i), title(name), current && !strcmp(name, current->name)))
            panel_check(panel, mrw_edit_set_program(*panel.desc.edit, name, &error), error);
        const mrw_program_info *next = mrw_get_program(panel.desc.renderer, i);
        name = next ? next->name : nullptr;
    }
    ImGui::EndCombo();
}

static bool edit_choice(const mrw_parameter_info &info, float &value)
{
    const auto current = static_cast<uint32_t>(value);
    IM_ASSERT(current < info.choice_count);
    if (!begin_choices("##value", info.choices[current]))
        return false;
    bool changed = false;
    for (uint32_t i = 0; i < info.choice_count; i++) {
        if (show_choice(static_cast<int>(i), info.choices[i], i == current)) {
            value = static_cast<float>(i);
            changed = true;
        }
    }
    ImGui::EndCombo();
    return changed;
}

static bool edit_numbers(const mrw_parameter_info &info, float *numbers)
{
    const ImGuiSliderFlags exact = ImGuiSliderFlags_NoRoundToFormat;
    const int count = info.type == MRW_PARAMETER_VEC4 ? 4 : 1;
    if (info.widget == MRW_WIDGET_CHOICE)
        return edit_choice(info, *numbers);
    if (info.widget == MRW_WIDGET_COLOR && count == 4)
        return ImGui::ColorEdit4("##value", numbers,
                                 ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoOptions |
                                     (info.bounded && info.max <= 1 ? 0 : ImGuiColorEditFlags_HDR));
    if (info.bounded && count == 1)
        return ImGui::SliderFloat("##value", numbers, info.min, info.max,
                                  info.max > 100 ? "%.0f" : "%.2f", exact);
    return ImGui::DragScalarN("##value", ImGuiDataType_Float, numbers, count, 0.01f, nullptr,
                              nullptr, "%.2f", exact);
}

static void show_label(const mrw_parameter_info &info, const mrw_edit_value &value)
{
    const ImVec4 plain = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    ImGui::AlignTextToFramePadding();
    ImGui::PushStyleColor(ImGuiCol_Text, value.mixed     ? ACCENT_COLOR
                                         : value.any_set ? SET_COLOR
                                                         : plain);
    show_text(info.label);
    ImGui::PopStyleColor();
    if (!ImGui::IsItemHovered())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 24);
    show_text(info.name);
    show_text(info.hint);
    if (value.mixed)
        ImGui::TextColored(ACCENT_COLOR, "The selected textures differ. This is the first one's.");
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

static void show_parameter(material_panel &panel, const mrw_parameter_info &info)
{
    mrw_edit *edit = *panel.desc.edit;
    mrw_error error;
    mrw_edit_value value;
    if (!mrw_edit_get_value(edit, info.name, &value, &error))
        return;
    ImGui::PushID(&info);
    show_label(info, value);
    ImGui::SameLine(label_width());
    const float button = ImGui::GetFrameHeight(), gap = ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::SetNextItemWidth(-button - gap);
    float *numbers = value.first.numbers;
    if (info.type == MRW_PARAMETER_TEXTURE) {
        if (const char *path = choose_image(panel, value.first.image ? value.first.image : ""))
            panel_check(panel, mrw_edit_set_image(edit, info.name, path, &error), error);
    } else if (edit_numbers(info, numbers)) {
        if (!mrw_edit_get_state(edit)->in_gesture)
            mrw_edit_begin_gesture(edit);
        panel_check(panel,
                    info.type == MRW_PARAMETER_VEC4
                        ? mrw_edit_set_vec4(edit, info.name, numbers, &error)
                        : mrw_edit_set_scalar(edit, info.name, *numbers, &error),
                    error);
    }
    if (value.any_set) {
        ImGui::SameLine(0, gap);
        if (ImGui::Button("\xC3\x97", ImVec2(button, button)))
            panel_check(panel, mrw_edit_clear(edit, info.name, &error), error);
        if (ImGui::IsItemHovered())
            ImGui::SetTooltip("Back to the default");
    }
    ImGui::PopID();
}

static void show_bake(material_panel &panel)
{
    if (ImGui::Button("Bake edges")) {
        mrw_error error;
        mrw_wear_bake_desc desc = {};
        desc.skin = panel.view.model.skin;
        desc.scratches = panel.scratches;
        mrw_wear_bake *bake = mrw_wear_bake_create(*panel.desc.edit, &desc, &error);
        panel_check(panel,
                    bake && mrw_wear_bake_run(bake, &error) &&
                        mrw_edit_apply_wear(*panel.desc.edit, bake, &error),
                    error);
        mrw_wear_bake_destroy(bake);
    }
    if (ImGui::IsItemHovered())
        ImGui::SetTooltip("Makes a map in which the edges wear first");
    ImGui::SameLine(label_width());
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SliderFloat("##scratches", &panel.scratches, 0, 1, "scratches %.2f",
                       ImGuiSliderFlags_AlwaysClamp);
}

/* It starts open if the material sets any of it. A search opens what it finds, and hides the rest.
 */
static void show_group(material_panel &panel, const mrw_group_info &group)
{
    const ImGuiTextFilter &filter = panel.setting_filter;
    const auto matches = [&](const mrw_parameter_info *info) {
        return filter.PassFilter(group.label) || filter.PassFilter(info->label) ||
               filter.PassFilter(info->name);
    };
    bool any_match = false, any_set = false;
    for (uint32_t i = 0; i < group.parameter_count; i++) {
        mrw_edit_value value = {};
        mrw_edit_get_value(*panel.desc.edit, group.parameters[i]->name, &value, nullptr);
        any_set |= value.any_set;
        any_match |= matches(group.parameters[i]);
    }
    if (!any_match)
        return;
    char label[256];
    ImGui::PushID(filter.IsActive());
    if (any_set)
        ImGui::SetNextItemOpen(true, ImGuiCond_Once);
    const bool is_open = ImGui::TreeNodeEx(
        &group,
        ImGuiTreeNodeFlags_CollapsingHeader |
            (filter.IsActive() ? ImGuiTreeNodeFlags_DefaultOpen : 0),
        "%s", mrw_make_printable(label, sizeof label, *group.label ? group.label : "Other"));
    ImGui::PopID();
    for (uint32_t i = 0; is_open && i < group.parameter_count; i++) {
        if (!matches(group.parameters[i]))
            continue;
        show_parameter(panel, *group.parameters[i]);
        if (strcmp(group.parameters[i]->name, "uWearMap") == 0)
            show_bake(panel);
    }
}

void settings_show(material_panel &panel, float height)
{
    const mrw_edit_state *state = mrw_edit_get_state(*panel.desc.edit);
    const ImVec4 dim = ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
    ImGui::BeginChild("settings", ImVec2(0, height));
    if (state->selection_count > 0)
        show_program(panel, state->program);
    const mrw_program_info *program = mrw_edit_get_state(*panel.desc.edit)->program;
    if (state->selection_count == 0) {
        show_wrapped_text(dim, "Click the model in the preview, or a texture above. Hold Ctrl to "
                               "select several.");
    } else if (!program || program->group_count == 0) {
        show_wrapped_text(dim, "Choose a program. weapon_finish has paint, wear and shine, "
                               "normal_map has bumps, and cel has bands and an ink line.");
    } else {
        show_filter(panel.setting_filter, "Find a setting");
        ImGui::BeginChild("groups");
        for (int effects = 0; effects < 2; effects++)
            for (uint32_t i = 0; const mrw_group_info *group = mrw_program_get_group(program, i);
                 i++)
                if (is_effect_group(group) == (effects == 1))
                    show_group(panel, *group);
        ImGui::EndChild();
    }
    ImGui::EndChild();
}

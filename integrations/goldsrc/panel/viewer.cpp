/* The preview's window: the picture, the mouse over it, and the light and pose. */
#include "panel/state.h"

#include <imgui_internal.h>

static void reset_view(material_panel &panel)
{
    panel.view.model = {};
    panel.view.transport = {};
    panel.view.orbit = mrw_orbit_default();
    panel.view.orbit.yaw = -70; /* a weapon shows its side */
    panel.wants_framing = true;
}

static void frame_model(material_panel &panel, const mrw_preview_model &model, float aspect)
{
    mrw_bounds bounds = {};
    mrw_preview_measure(panel.preview, &model, &bounds, nullptr);
    mrw_orbit &orbit = panel.view.orbit;
    mrw_orbit_frame(&orbit, bounds);
    /* That fits the model's diagonal into a square. A long one can come closer, and a tall one
     * must go back. */
    const float for_height = (bounds.max.z - bounds.min.z) * aspect * 1.2f;
    orbit.distance = ImClamp(ImMax(orbit.distance * 0.75f, for_height), 4.0f, 4096.0f);
    panel.wants_framing = false;
}

static void show_light_menu(panel_view &view)
{
    static const char *const presets[] = {"Neutral", "Ambient", "Grazing"};
    const ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
    for (int i = 0; i < IM_ARRAYSIZE(presets); i++) {
        if (i > 0)
            ImGui::SameLine();
        if (ImGui::Button(presets[i]))
            view.lamp = mrw_lamp_from_preset(static_cast<mrw_lamp_preset>(i));
    }
    ImGui::SliderFloat("Azimuth", &view.lamp.azimuth, -180, 360, "%.0f", clamped);
    ImGui::SliderFloat("Elevation", &view.lamp.elevation, -90, 90, "%.0f", clamped);
    ImGui::SliderFloat("Ambient##level", &view.lamp.ambient, 0, 1, "%.2f", clamped);
    ImGui::SliderFloat("Direct", &view.lamp.directional, 0, 1, "%.2f", clamped);
    if (ImGui::Checkbox("Moving sun", &view.moving_sun) && view.moving_sun)
        mrw_sun_start(&view.lamp);
}

static void show_index(const char *label, uint32_t &index, uint32_t count)
{
    const uint32_t first = 0, last = count - 1;
    if (count > 1)
        ImGui::SliderScalar(label, ImGuiDataType_U32, &index, &first, &last, nullptr,
                            ImGuiSliderFlags_AlwaysClamp);
}

static void show_pose_menu(material_panel &panel, mrw_model_id id)
{
    const mrw_renderer *renderer = panel.desc.renderer;
    const mrw_model_info &info = *mrw_model_get_info(renderer, id);
    panel_view &view = panel.view;
    const mrw_sequence_info *sequence = mrw_model_get_sequence(renderer, id, view.model.sequence);
    if (sequence && begin_choices("Sequence", sequence->name)) {
        for (uint32_t i = 0; i < info.sequence_count; i++)
            if (show_choice(static_cast<int>(i), mrw_model_get_sequence(renderer, id, i)->name,
                            i == view.model.sequence))
                view.model.sequence = i;
        ImGui::EndCombo();
    }
    ImGui::SliderFloat("Position", &view.transport.position, 0, 1, "%.2f",
                       ImGuiSliderFlags_AlwaysClamp);
    ImGui::Checkbox("Play", &view.transport.playing);
    uint32_t bodies = 1;
    for (uint32_t i = 0; i < info.body_part_count; i++)
        bodies = ImClamp(bodies * mrw_model_get_body_part(renderer, id, i)->submodel_count, bodies,
                         256u);
    show_index("Body", view.model.body, bodies);
    show_index("Skin", view.model.skin, info.skin_count);
}

static void show_menus(material_panel &panel, mrw_model_id id)
{
    panel_view &view = panel.view;
    if (!ImGui::BeginMenuBar())
        return;
    if (ImGui::BeginMenu("View")) {
        const bool moved = ImGui::MenuItem("In hand", nullptr, &view.model.camera_space);
        if (ImGui::MenuItem("Frame the model") || moved) {
            view.model.origin = view.model.angles = {};
            view.model.fov = 0;
            panel.wants_framing = true;
        }
        ImGui::MenuItem("Obstacle", nullptr, &view.obstacle);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Light")) {
        show_light_menu(view);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Pose")) {
        show_pose_menu(panel, id);
        ImGui::EndMenu();
    }
    ImGui::Checkbox("Stock look", &view.compare);
    ImGui::EndMenuBar();
}

static bool has_dragged()
{
    const ImVec2 farthest = ImGui::GetIO().MouseDragMaxDistanceAbs[ImGuiMouseButton_Left];
    return mrw_pointer_is_dragging(farthest.x, farthest.y);
}

/* For the item that was just added. */
static void move_camera(panel_view &view)
{
    const ImGuiIO &io = ImGui::GetIO();
    const bool in_hand = view.model.camera_space;
    const float right = io.MouseDelta.x, up = -io.MouseDelta.y, degrees = 0.4f;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0)
        in_hand ? mrw_weapon_zoom(&view.model, io.MouseWheel)
                : mrw_orbit_zoom(&view.orbit, io.MouseWheel);
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated())
        return;
    if (!io.MouseDown[ImGuiMouseButton_Left])
        in_hand ? mrw_weapon_shift(&view.model, right, up) : mrw_orbit_pan(&view.orbit, right, up);
    else if (has_dragged())
        in_hand ? mrw_weapon_turn(&view.model, -right * degrees, up * degrees)
                : mrw_orbit_turn(&view.orbit, -right * degrees, -up * degrees);
}

/* A preview has no entity, so the bindings of the weapon in hand come as copies. */
static void draw_scene(material_panel &panel, mrw_model_id id, mrw_preview_model model,
                       mrw_preview_scene scene)
{
    mrw_renderer *renderer = panel.desc.renderer;
    ImVector<mrw_material_id> materials;
    materials.resize(static_cast<int>(mrw_model_get_info(renderer, id)->texture_count), {});
    mrw_material_query query = {id, 0, panel_find_entity(panel, model.path), {}};
    for (mrw_material_id &material : materials) {
        mrw_material_origin origin;
        if (mrw_query_material(renderer, &query, &origin, nullptr, nullptr) &&
            origin == MRW_MATERIAL_FROM_BINDING)
            mrw_query_material(renderer, &query, &origin, &material, nullptr);
        query.texture++;
    }
    model.materials = materials.Data;
    scene.models = &model;
    scene.model_count = 1;
    mrw_error error;
    if (mrw_preview_draw(panel.preview, &scene, &error) != MRW_PREVIEW_READY)
        panel_check(panel, false, error);
    for (const mrw_material_id material : materials)
        mrw_material_destroy(renderer, material);
}

static void show_picture(material_panel &panel, mrw_model_id id, const char *path)
{
    panel_view &view = panel.view;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), pointer = ImGui::GetMousePos();
    const ImVec2 size = ImMax(ImGui::GetContentRegionAvail(), ImVec2(1, 1));
    const bool released =
        ImGui::InvisibleButton("picture", size, ImGuiButtonFlags_MouseButtonMask_);
    move_camera(view);
    mrw_preview_model model = view.model;
    model.path = path;
    model.position = view.transport.position;
    if (panel.wants_framing)
        frame_model(panel, model, size.x / size.y);

    mrw_preview_scene scene = {};
    scene.viewport.width = static_cast<int32_t>(size.x);
    scene.viewport.height = static_cast<int32_t>(size.y);
    scene.to_texture = scene.clear = true;
    scene.background = {66, 72, 84};
    scene.camera = mrw_orbit_camera(&view.orbit);
    scene.lamp = view.lamp;
    scene.time = static_cast<float>(ImGui::GetTime());
    scene.compare = view.compare;
    scene.obstacle = view.obstacle;
    scene.highlight = ImGui::IsItemHovered() && !(ImGui::IsItemActive() && has_dragged());
    scene.pointer_x = static_cast<int32_t>(pointer.x - corner.x);
    scene.pointer_y = static_cast<int32_t>(corner.y + size.y - 1 - pointer.y);
    draw_scene(panel, id, model, scene);

    const mrw_preview_result &result = *mrw_preview_get_result(panel.preview);
    ImGui::GetWindowDrawList()->AddImage(texture_id(result.texture), corner,
                                         ImVec2(corner.x + size.x, corner.y + size.y), ImVec2(0, 1),
                                         ImVec2(1, 0));
    if (released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !has_dragged() &&
        !mrw_model_is_null(result.picked_model)) {
        panel_click_texture(panel, result.picked_texture);
        panel.has_picked = true;
    }
}

void viewer_show(material_panel &panel, float left)
{
    const ImGuiIO &io = ImGui::GetIO();
    panel_view &view = panel.view;
    const char *path = mrw_edit_get_state(*panel.desc.edit)->model_path;
    const ImGuiID hash = ImHashData(path, strlen(path));
    if (panel.shown_model != hash)
        reset_view(panel);
    panel.shown_model = hash;

    /* At the top, which leaves the weapon in hand in sight. */
    const float margin = ImGui::GetStyle().WindowPadding.x;
    const float width = ImMin(io.DisplaySize.x - left - 2 * margin, io.DisplaySize.y * 0.8f);
    if (panel.laid_out_size.x != io.DisplaySize.x || panel.laid_out_size.y != io.DisplaySize.y) {
        ImGui::SetNextWindowPos(ImVec2(left + margin, margin));
        ImGui::SetNextWindowSize(ImVec2(width, io.DisplaySize.y * 0.45f));
    }
    panel.laid_out_size = io.DisplaySize;
    ImGui::SetNextWindowSizeConstraints(ImVec2(64, 64), io.DisplaySize);
    if (ImGui::Begin("Preview", nullptr,
                     ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar |
                         ImGuiWindowFlags_NoScrollWithMouse)) {
        mrw_model_id id;
        if (mrw_preview_load(panel.preview, path, &id, &view.load_error) == MRW_PREVIEW_READY) {
            if (const mrw_sequence_info *sequence =
                    mrw_model_get_sequence(panel.desc.renderer, id, view.model.sequence))
                mrw_transport_advance(&view.transport, sequence, io.DeltaTime);
            if (view.moving_sun)
                mrw_sun_advance(&view.lamp, 1, io.DeltaTime);
            show_menus(panel, id);
            show_picture(panel, id, path);
        } else {
            show_wrapped_text(FAILURE_COLOR, view.load_error.message);
        }
    }
    ImGui::End();
}

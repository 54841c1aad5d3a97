/* Posing a preview's models and drawing them. Files are read first, so a cancelled draw seldom
 * leaves half a picture; then the world and what is in camera space are drawn as passes of one
 * view. */
#include "addons/preview/preview.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/pose/skeleton.h"

/* Keeps every sum of a corner and a size far from overflow. */
#define FARTHEST_CORNER (1 << 24)
#define MIDDLE_BLEND 127.5f
#define OPEN_MOUTH 64
#define OBSTACLE_DEPTH 0.0005f /* just behind the near plane */
#define NOT_DRAWN UINT32_MAX

/* It just holds the sphere that mrw_orbit_frame allows for. */
#define THUMBNAIL_FOV 42.0f
#define THUMBNAIL_DIAGONAL 64.0f

/* One model of the scene that is being drawn. The preview owns it. */
typedef struct mrw_scene_part {
    mrw_preview_model entry;
    mrw_model_id model;                  /* null if it did not load */
    const struct mrw_scene_part *leader; /* its carrier, or itself */
    float fov;                           /* 0 in the world */
    uint32_t draw;                       /* its number in the view, or NOT_DRAWN */
} scene_part;

/* A posed model, which a carried one may follow. */
typedef struct posed_model {
    const mrw_model *model;
    mrw_transform bones[MRW_MAX_BONES];
} posed_model;

/* One draw of a preview, on the stack. */
typedef struct frame {
    mrw_preview *preview;
    const mrw_addon *core; /* the preview's */
    mrw_error *error;      /* the caller's, for a fault that ends the draw */
    mrw_error failure;     /* the first fault that spared the rest of the picture */
    mrw_preview_scene scene;
    scene_part *parts;
    const posed_model *fixed_pose; /* a thumbnail's */

    mrw_pass_desc pass; /* what all passes share */
    mrw_view_id view;
    bool in_pass;
    float pass_fov;
    uint32_t draw_count;
} frame;

/* From a scene's description to cameras and bones, with no GL. */

static bool is_field_of_view(float fov)
{
    return fov >= 0 && fov < 180;
}

static bool is_within(int32_t value, int64_t low, int64_t high)
{
    return value >= low && value <= high;
}

/* Whether the viewport, the clip and the camera can be drawn on a GL with this largest side. */
static bool check_scene(const mrw_preview_scene *scene, uint32_t largest_side, mrw_error *error)
{
    const mrw_rectangle *viewport = &scene->viewport;
    if (!is_within(viewport->width, 1, largest_side) ||
        !is_within(viewport->height, 1, largest_side))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport is %dx%d; each side must be 1 to %u",
                        viewport->width, viewport->height, largest_side);
    if (!is_within(viewport->x, -FARTHEST_CORNER, FARTHEST_CORNER) ||
        !is_within(viewport->y, -FARTHEST_CORNER, FARTHEST_CORNER))
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the viewport is at %d, %d, outside any target",
                        viewport->x, viewport->y);
    if (scene->clip.width < 0 || scene->clip.height < 0)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the clip has a negative size");
    if (!mrw_vec3_is_finite(scene->camera.origin) || !mrw_vec3_is_finite(scene->camera.angles) ||
        !is_field_of_view(scene->camera.fov))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the camera must be finite, with a field of view below 180");
    return true;
}

/* The full angle of a picture that is `ratio` times as long as one of `angle`. */
static float stretched_angle(float angle, float ratio)
{
    return glm_deg(2 * atanf(tanf(glm_rad(angle) / 2) * ratio));
}

static float aspect_of(const mrw_preview_scene *scene)
{
    return (float)scene->viewport.width / (float)scene->viewport.height;
}

/* With a part's field of view, or for 0 with its own. */
static mrw_camera scene_camera(const mrw_preview_scene *scene, float fov)
{
    if (fov == 0)
        fov = scene->camera.fov != 0 ? scene->camera.fov : MRW_ORBIT_FOV;
    return mrw_camera_perspective(&(mrw_camera_desc){
        .origin = scene->camera.origin,
        .angles = scene->camera.angles,
        .fov_y = stretched_angle(fov, 1 / aspect_of(scene)),
        .aspect = aspect_of(scene),
        .near_plane = MRW_PREVIEW_NEAR,
        .far_plane = MRW_PREVIEW_FAR,
    });
}

/* In its own space: the world's or the camera's. `carrier` is NULL, or its leader's pose. */
static bool pose_model(const mrw_model_cache *models, const scene_part *part,
                       const posed_model *carrier, posed_model *pose, mrw_error *error)
{
    const mrw_preview_model *entry = &part->entry, *place = &part->leader->entry;
    const mrw_model *model = pose->model = mrw_cache_get(models, part->model, error);
    if (!model)
        return false;
    if (!mrw_vec3_is_finite(place->origin) || !mrw_vec3_is_finite(place->angles) ||
        !isfinite(place->scale) || !is_field_of_view(place->fov))
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "%s: its place and scale must be finite, and its field of view below 180",
                        model->info.path);
    mrw_pose_desc desc = {
        .origin = place->origin,
        .angles = place->angles,
        .scale = place->scale,
        .mirrored = place->mirrored,
        .playback.sequence = entry->sequence < model->info.sequence_count ? entry->sequence : 0,
        .playback.blends = {MIDDLE_BLEND * (1 + entry->blends[0]),
                            MIDDLE_BLEND * (1 + entry->blends[1])},
        .mouth = OPEN_MOUTH * entry->mouth,
        .parent_bones = carrier ? carrier->bones : NULL,
    };
    if (model->info.sequence_count > 0) {
        uint32_t frame_count = model->sequences[desc.playback.sequence].info.frame_count;
        desc.playback.frame = mrw_clamp(entry->position, 0, 1) * (float)(frame_count - 1);
        /* Nobody chose sequence 0, so its missing file must not hide the model. */
        desc.at_rest = desc.playback.sequence == 0 && model->sequences[0].info.error;
    }
    for (uint32_t i = 0; i < model->info.controller_count; i++) {
        const mrw_controller_info *each = &model->controllers[i].info;
        if (each->input < MRW_COUNT_OF(desc.controllers))
            desc.controllers[each->input] =
                mrw_controller_input(each, entry->controllers[each->input]);
    }
    return mrw_pose_skeleton(model, carrier ? carrier->model : NULL, &desc, pose->bones, error);
}

static void transform_bones(posed_model *pose, const mrw_transform *by)
{
    for (uint32_t i = 0; i < pose->model->info.bone_count; i++)
        pose->bones[i] = mrw_transform_multiply(by, &pose->bones[i]);
}

/* A carrier is posed again for what it carries: a callback between the two may have reloaded it. */
static bool pose_part(const frame *self, const scene_part *part, posed_model *pose,
                      mrw_error *error)
{
    posed_model carrier;
    bool is_carried = part->leader != part;
    if ((is_carried && !pose_model(self->core->models, part->leader, NULL, &carrier, error)) ||
        !pose_model(self->core->models, part, is_carried ? &carrier : NULL, pose, error))
        return false;
    if (part->leader->entry.camera_space) {
        mrw_transform eye = mrw_preview_camera_place(&self->scene.camera);
        transform_bones(pose, &eye);
    }
    return true;
}

/* Puts the model at rest, and aims the scene's camera at it. */
static void frame_thumbnail(posed_model *pose, mrw_preview_scene *scene)
{
    /* At one size, neither a cartridge nor a sky is cut by the near or the far plane. */
    mrw_model_rest_pose(pose->model, pose->bones);
    mrw_bounds bounds = mrw_bound_vertices(pose->model, pose->bones, 0);
    float scale = THUMBNAIL_DIAGONAL / glm_vec3_distance(MRW_XYZ(bounds.min), MRW_XYZ(bounds.max));
    if (isnormal(scale))
        transform_bones(pose, &(mrw_transform){{{scale}, {0, scale}, {0, 0, scale}}});

    /* At rest, some models face +X and most face -Y. */
    mrw_orbit orbit = mrw_orbit_default();
    mrw_orbit_turn(&orbit, -50, 0);
    mrw_orbit_frame(&orbit, mrw_bound_vertices(pose->model, pose->bones, 0));
    scene->camera = mrw_orbit_camera(&orbit);
    scene->camera.fov = stretched_angle(THUMBNAIL_FOV, MRW_MAX(aspect_of(scene), 1));
}

mrw_preview_status mrw_preview_measure_sized(mrw_preview *preview, const mrw_preview_model *model,
                                             size_t model_size, mrw_bounds *bounds,
                                             mrw_error *error)
{
    scene_part part = {.leader = &part};
    mrw_read_descriptor(&part.entry, sizeof part.entry, model, model_size);
    *bounds = MRW_EMPTY_BOUNDS;
    if (!mrw_preview_begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    posed_model pose;
    mrw_preview_status status =
        mrw_preview_acquire_model(preview, part.entry.path, &part.model, error);
    if (status == MRW_PREVIEW_READY && !pose_model(preview->core.models, &part, NULL, &pose, error))
        status = MRW_PREVIEW_MODEL_FAILED;
    if (status == MRW_PREVIEW_READY)
        *bounds = mrw_bound_vertices(pose.model, pose.bones, part.entry.body);
    return mrw_preview_end_call(preview, status);
}

/* Drawing. A step that returns false has filled the caller's error, and ends the draw. */

extern const char mrw_obstacle_vert[], mrw_obstacle_frag[];

static const mrw_step obstacle_step = {.label = "obstacle",
                                       .vertex = mrw_obstacle_vert,
                                       .fragment = {mrw_obstacle_frag},
                                       .uniform = "u_color"};

/* The error for a step whose fault spares the rest of the picture. Only the first is kept. */
static mrw_error *first_failure(frame *self)
{
    return self->failure.code == MRW_OK ? &self->failure : NULL;
}

static bool may_go_on(frame *self)
{
    return mrw_preview_check_not_cancelled(self->preview, self->error) &&
           mrw_device_check_current(self->core->device, self->error);
}

static mrw_preview_status why_stopped(const frame *self)
{
    return self->preview->cancelled ? MRW_PREVIEW_CANCELLED : MRW_PREVIEW_UNAVAILABLE;
}

/* Asked before the files are read, and again after. */
static mrw_preview_status check_frame(frame *self)
{
    if (!may_go_on(self) || !mrw_renderer_check_no_pass(self->core->renderer, self->error))
        return why_stopped(self);
    uint32_t largest_side = self->core->device->backend->limits.texture_size;
    return check_scene(&self->scene, largest_side, self->error) ? MRW_PREVIEW_READY
                                                                : MRW_PREVIEW_BAD_VIEWPORT;
}

static bool load_parts(frame *self, size_t entry_size)
{
    mrw_preview *preview = self->preview;
    const char *entries = (const char *)self->scene.models;
    const uint32_t count = self->scene.model_count;
    if (!MRW_RESERVE(&self->core->device->allocator, preview->parts, preview->part_capacity, count,
                     self->error))
        return false;
    self->parts = preview->parts;
    for (uint32_t i = 0; i < count; i++) {
        scene_part *part = &self->parts[i];
        *part = (scene_part){.draw = NOT_DRAWN};
        mrw_read_descriptor(&part->entry, sizeof part->entry,
                            entries ? entries + i * entry_size : NULL, entry_size);
        part->leader = part->entry.carried && i > 0 ? part[-1].leader : part;
        const mrw_preview_model *place = &part->leader->entry;
        if (place->camera_space)
            part->fov = place->fov != 0 ? place->fov : MRW_WEAPON_FOV;
    }
    for (scene_part *part = self->parts; part < self->parts + count; part++) {
        mrw_preview_status status =
            mrw_preview_acquire_model(preview, part->entry.path, &part->model, first_failure(self));
        if (status == MRW_PREVIEW_READY && !self->scene.compare)
            mrw_renderer_read_materials(self->core->renderer, part->model, part->entry.materials);
        if (!mrw_preview_check_not_cancelled(preview, self->error))
            return false;
    }
    return true;
}

/* Exactly the viewport's size, so that a host shows all of it. */
static bool prepare_texture(frame *self)
{
    mrw_render_target *offscreen = &self->preview->offscreen;
    mrw_device *device = self->core->device;
    const mrw_rectangle area = {0, 0, self->scene.viewport.width, self->scene.viewport.height};
    mrw_render_target_layout layout = {(uint32_t)area.width, (uint32_t)area.height,
                                       self->scene.high_dynamic_range ? MRW_FORMAT_RGBA16F
                                                                      : MRW_FORMAT_RGBA8,
                                       MRW_FORMAT_DEPTH24, 0};
    if (offscreen->layout.width != layout.width || offscreen->layout.height != layout.height ||
        offscreen->layout.color != layout.color) {
        mrw_render_target_release(offscreen, device);
        if (!mrw_render_target_create(offscreen, device, layout, self->error))
            return false;
    }
    self->pass.framebuffer = offscreen->framebuffer;
    self->pass.viewport = self->pass.clip = area;
    return true;
}

static bool end_pass(frame *self)
{
    bool was_open = self->in_pass;
    self->in_pass = false;
    return !was_open || mrw_end_pass(self->core->renderer, self->error);
}

static bool begin_pass(frame *self, mrw_pass_desc pass, float fov)
{
    pass.camera = scene_camera(&self->scene, fov);
    self->pass_fov = fov;
    self->in_pass = mrw_begin_pass(self->core->renderer, &pass, self->error);
    return self->in_pass;
}

static bool enter_pass(frame *self, float fov)
{
    return (self->in_pass && fov == self->pass_fov) ||
           (end_pass(self) && begin_pass(self, self->pass, fov));
}

/* In a pass that has just begun. A file callback may have reloaded the programs by now. */
static bool draw_obstacle(frame *self, mrw_blend blend, const float color[4])
{
    mrw_steps *steps = self->core->steps;
    if (!self->scene.obstacle)
        return true;
    if (!mrw_step_prepare(steps, &obstacle_step, self->error))
        return false;
    mrw_target target = self->core->view->target;
    target.depth_range[0] = target.depth_range[1] = OBSTACLE_DEPTH;
    mrw_device_begin_run(steps->device, &target, blend, MRW_DEPTH_WRITE, &steps->corners);
    int32_t location = mrw_step_use(steps, &obstacle_step, NULL);
    mrw_device_set_uniforms(steps->device, location, MRW_VALUE_FLOAT, color, sizeof(vec4));
    mrw_device_draw_triangles(steps->device, 0, 6);
    mrw_device_end_run(steps->device);
    return true;
}

/* Begins the view, and draws all that is not a model. */
static bool begin_picture(frame *self)
{
    const mrw_preview_scene *scene = &self->scene;
    mrw_steps *steps = self->core->steps;
    mrw_backdrop *backdrop = &self->preview->backdrop;
    bool shows_backdrop = !scene->hide_backdrop && backdrop->info.triangle_count > 0;
    if ((shows_backdrop && !mrw_backdrop_prepare(backdrop, steps, self->error)) ||
        (scene->obstacle && !mrw_step_prepare(steps, &obstacle_step, self->error)) ||
        (scene->to_texture && !prepare_texture(self)))
        return false;

    mrw_pass_desc pass = self->pass;
    pass.clear_depth = true;
    pass.clear_color = scene->clear || scene->to_texture;
    if (scene->clear && !scene->transparent) {
        pass.background = scene->background;
        pass.background_alpha = 255;
    }
    mrw_view_desc view = {.pickable = scene->pick || scene->highlight};
    self->view = mrw_begin_view(self->core->renderer, &view, self->error);
    if (mrw_view_is_null(self->view) || !begin_pass(self, pass, 0))
        return false;
    self->preview->result.texture = scene->to_texture ? self->preview->offscreen.color : 0;
    if (shows_backdrop)
        mrw_backdrop_draw(backdrop, steps, self->core->view, &scene->lamp);
    return draw_obstacle(self, MRW_BLEND_OFF, (const float[]){0.24f, 0.26f, 0.29f, 1});
}

/* The obstacle hides what is in camera space too, so its depth must outlast the clear. It leaves
 * the colour, which may hold effects by now. */
static bool begin_camera_space(frame *self)
{
    mrw_pass_desc pass = self->pass;
    pass.clear_depth = true;
    return begin_pass(self, pass, 0) && draw_obstacle(self, MRW_BLEND_ADD, (const float[4]){0});
}

static void capture(frame *self, const mrw_draw_desc *draw)
{
    mrw_renderer *renderer = self->core->renderer;
    uint32_t image_count = mrw_renderer_count_images(renderer);
    (self->scene.compare ? mrw_renderer_draw_stock : mrw_draw)(renderer, draw, first_failure(self));
    self->preview->added_images |= mrw_renderer_count_images(renderer) > image_count;
}

static bool draw_part(frame *self, scene_part *part)
{
    const mrw_preview_model *place = &part->leader->entry;
    posed_model pose;
    if (!self->fixed_pose && !pose_part(self, part, &pose, first_failure(self)))
        return true;
    if (!enter_pass(self, part->fov))
        return false;
    mrw_draw_desc draw = {
        .model = part->model,
        .bones = self->fixed_pose ? self->fixed_pose->bones : pose.bones,
        .body = part->entry.body,
        .skin = part->entry.skin,
        .light = mrw_lamp_light(&self->scene.lamp),
        .culling = place->camera_space && place->mirrored ? MRW_CULL_NONE : MRW_CULL_HIDDEN,
        .team_colors = part->entry.team_colors,
        /* One outline goes round a model and what it carries. No binding has such a number. */
        .entity = UINT32_MAX - (uint32_t)(part->leader - self->parts),
        .materials = part->entry.materials,
    };
    part->draw = self->draw_count++;
    capture(self, &draw);
    return may_go_on(self);
}

static bool draw_group(frame *self, bool camera_space)
{
    scene_part *end = self->parts + self->scene.model_count;
    bool begun = !camera_space;
    for (scene_part *part = self->parts; part < end; part++) {
        if (part->leader->entry.camera_space != camera_space || mrw_model_is_null(part->model))
            continue;
        if ((!begun && !begin_camera_space(self)) || !draw_part(self, part))
            return false;
        begun = true;
    }
    if (!end_pass(self))
        return false;
    mrw_composite_view(self->core->renderer, self->view, first_failure(self));

    /* After the effects, so that they do not cover the lines. */
    for (const scene_part *part = self->parts; part < end; part++) {
        posed_model pose;
        if (!part->entry.show || part->leader->entry.camera_space != camera_space ||
            part->draw == NOT_DRAWN || !pose_part(self, part, &pose, NULL))
            continue;
        if (!enter_pass(self, part->fov))
            return false;
        mrw_debug_draw_desc desc = {part->model, pose.bones, part->entry.body, part->entry.show};
        mrw_debug_draw(self->core->renderer, &desc, first_failure(self));
    }
    return end_pass(self);
}

static void pick(frame *self)
{
    const mrw_preview_scene *scene = &self->scene;
    const mrw_pick_result *found = mrw_get_pick(
        self->core->renderer, self->view,
        scene->pointer_x - scene->viewport.x + self->pass.viewport.x,
        scene->pointer_y - scene->viewport.y + self->pass.viewport.y, first_failure(self));
    if (!found)
        return;
    const mrw_hit hit = found->hit;
    if (scene->highlight)
        mrw_highlight(self->core->renderer, self->view, &hit, first_failure(self));
    mrw_preview_result *result = &self->preview->result;
    for (uint32_t i = 0; !mrw_model_is_null(hit.model) && i < scene->model_count; i++) {
        if (self->parts[i].draw == hit.draw)
            *result = (mrw_preview_result){result->texture, hit.model,    i,
                                           hit.texture,     found->depth, found->position};
    }
}

static mrw_preview_status draw_picture(frame *self)
{
    const mrw_preview_scene *scene = &self->scene;
    assert(!mrw_area_is_empty(scene->viewport));
    mrw_rectangle visible = scene->viewport, clip = scene->clip;
    if (!scene->to_texture && (clip.x != 0 || clip.y != 0 || clip.width != 0 || clip.height != 0))
        visible = mrw_area_intersection(visible, clip);
    self->pass = (mrw_pass_desc){.framebuffer = scene->framebuffer,
                                 .viewport = scene->viewport,
                                 .clip = visible,
                                 .time = scene->time,
                                 .high_dynamic_range = scene->high_dynamic_range};
    bool drawn = mrw_area_is_empty(visible) ||
                 (begin_picture(self) && draw_group(self, false) && draw_group(self, true));
    if (drawn && (scene->pick || scene->highlight) &&
        mrw_area_contains(visible, (mrw_rectangle){scene->pointer_x, scene->pointer_y, 1, 1}))
        pick(self);
    /* Each group has been composited, so a whole picture loses nothing by this. */
    mrw_cancel_view(self->core->renderer, self->view);
    if (!drawn)
        return why_stopped(self);
    if (self->failure.code == MRW_OK)
        return MRW_PREVIEW_READY;
    mrw_copy_error(self->error, &self->failure);
    return MRW_PREVIEW_MODEL_FAILED;
}

mrw_preview_status mrw_preview_draw_sized(mrw_preview *preview, const mrw_preview_scene *scene,
                                          size_t scene_size, size_t model_size, mrw_error *error)
{
    frame self = {.preview = preview, .core = &preview->core, .error = error};
    mrw_read_descriptor(&self.scene, sizeof self.scene, scene, scene_size);
    if (!mrw_preview_begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    preview->result = (mrw_preview_result){0};
    mrw_preview_status status = check_frame(&self);
    if (status == MRW_PREVIEW_READY)
        status = load_parts(&self, model_size) ? check_frame(&self) : why_stopped(&self);
    if (status == MRW_PREVIEW_READY)
        status = draw_picture(&self);
    return mrw_preview_end_call(preview, status);
}

mrw_preview_status mrw_preview_thumbnail_sized(mrw_preview *preview, const char *path,
                                               const mrw_preview_scene *scene, size_t scene_size,
                                               mrw_error *error)
{
    posed_model pose;
    scene_part part = {.leader = &part};
    frame self = {.preview = preview,
                  .core = &preview->core,
                  .error = error,
                  .parts = &part,
                  .fixed_pose = &pose};
    mrw_preview_scene *own = &self.scene;
    mrw_read_descriptor(own, sizeof *own, scene, scene_size);
    own->camera = (mrw_preview_camera){0};
    own->model_count = 1;
    own->hide_backdrop = own->compare = true;
    own->obstacle = own->pick = own->highlight = false;
    if (!mrw_preview_begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    preview->result = (mrw_preview_result){0};

    mrw_model_id loaded = {0};
    mrw_preview_status status = check_frame(&self);
    if (status == MRW_PREVIEW_READY)
        status = mrw_preview_find_or_load(preview, path, &part.model, &loaded, error);
    if (status == MRW_PREVIEW_READY)
        status = check_frame(&self);
    if (status == MRW_PREVIEW_READY) {
        pose.model = mrw_cache_get(preview->core.models, part.model, NULL);
        frame_thumbnail(&pose, own);
        status = draw_picture(&self);
    }
    mrw_preview_unload_if_uncounted(preview, loaded);
    return mrw_preview_end_call(preview, status);
}

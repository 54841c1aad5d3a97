/* Models in a panel: loading them within a budget, posing them, and drawing them over the
 * environment. */
#include "addons/preview/controls.h"
#include "addons/preview/environment.h"
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/draw/view.h"
#include "core/gpu/render_target.h"
#include "core/pose/skeleton.h"
#include "core/renderer/renderer.h"

#include <marrow/views.h>

/* The models that previews have loaded on this map, and how many previews use each. Part of the
 * registry. */
typedef struct model_budget {
    uint32_t spent; /* of MRW_MAX_PREVIEW_FILES; a model may take two */
    uint32_t count;
    mrw_model_id models[MRW_MAX_PREVIEW_FILES];
    uint32_t users[MRW_MAX_PREVIEW_FILES];
} model_budget;

/* One model of the scene that is being drawn. The preview owns it. */
typedef struct scene_part {
    mrw_preview_model entry;
    mrw_model_id model; /* null if it did not load */
    uint32_t leader;    /* the index of its carrier, or its own */
    uint32_t draw;      /* its number in the view, or NOT_DRAWN */
} scene_part;

/* What a renderer's previews share. It frees itself once there is no preview and no count of files
 * to remember. */
typedef struct preview_registry {
    mrw_listener listener;
    mrw_renderer *renderer;
    model_budget budget;
    uint32_t preview_count;
    bool added_images; /* to the GPU, since there were last no previews */
} preview_registry;

/* One panel. The host owns it. */
struct mrw_preview {
    mrw_listener listener;
    preview_registry *registry;
    mrw_renderer *renderer;
    bool held[MRW_MAX_PREVIEW_FILES]; /* which of the budget's models it uses */
    mrw_environment environment;
    mrw_render_target offscreen;
    mrw_preview_result result;
    scene_part *parts;
    uint32_t part_capacity;
    bool programs_are_stale; /* the environment's */

    /* A file callback may do anything to the preview while a call is under way. */
    bool busy;
    bool cancelled;
    bool closing;
};

/* A posed model, which a carried one may follow. */
typedef struct posed_model {
    const mrw_model *model;
    mrw_transform bones[MRW_MAX_BONES];
} posed_model;

/* From a scene's description to rectangles, cameras and bones, with no GL. */

/* Keeps every sum of a corner and a size far from overflow. */
#define FARTHEST_CORNER (1 << 24)
#define MIDDLE_BLEND 127.5f
#define OPEN_MOUTH 64

/* It just holds the sphere that mrw_orbit_frame allows for. */
#define THUMBNAIL_FOV 42.0f
#define THUMBNAIL_DIAGONAL 64.0f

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

static mrw_rectangle visible_part(mrw_rectangle viewport, mrw_rectangle clip)
{
    bool has_clip = clip.x != 0 || clip.y != 0 || clip.width != 0 || clip.height != 0;
    return has_clip ? mrw_area_intersection(viewport, clip) : viewport;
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

/* The scene's camera, with this horizontal field of view. */
static mrw_camera scene_camera(const mrw_preview_scene *scene, float fov)
{
    return mrw_camera_perspective(&(mrw_camera_desc){
        .origin = scene->camera.origin,
        .angles = scene->camera.angles,
        .fov_y = stretched_angle(fov, 1 / aspect_of(scene)),
        .aspect = aspect_of(scene),
        .near_plane = MRW_PREVIEW_NEAR,
        .far_plane = MRW_PREVIEW_FAR,
    });
}

/* The scene must have passed the check. A clip of no width means that nothing can be seen. */
static mrw_environment_view environment_view(const mrw_preview_scene *scene)
{
    assert(scene->viewport.width > 0 && scene->viewport.height > 0);
    mrw_environment_view view = {
        .target = {.framebuffer = scene->framebuffer,
                   .viewport = scene->viewport,
                   .clip = visible_part(scene->viewport, scene->clip),
                   .depth_range = {0, 1}},
        .clears_color = scene->clear || scene->to_texture,
        .backdrop = !scene->hide_backdrop,
        .obstacle = scene->obstacle,
        .camera = scene_camera(scene, scene->camera.fov != 0 ? scene->camera.fov : MRW_ORBIT_FOV),
        .lamp = scene->lamp,
    };
    if (scene->to_texture)
        view.target.viewport = view.target.clip =
            (mrw_rectangle){0, 0, scene->viewport.width, scene->viewport.height};
    if (scene->clear && !scene->transparent) {
        const uint8_t bytes[] = {scene->background.r, scene->background.g, scene->background.b,
                                 255};
        for (int channel = 0; channel < 4; channel++)
            view.background[channel] = (float)bytes[channel] / 255;
    }
    return view;
}

static void set_inputs(mrw_pose_desc *desc, const mrw_model *model, const mrw_preview_model *entry)
{
    for (int i = 0; i < 2; i++)
        desc->playback.blends[i] = MIDDLE_BLEND * (1 + entry->blends[i]);
    desc->mouth = OPEN_MOUTH * entry->mouth;
    for (uint32_t i = 0; i < model->info.controller_count; i++) {
        const mrw_controller_info *each = &model->controllers[i].info;
        if (each->input < MRW_COUNT_OF(desc->controllers))
            desc->controllers[each->input] =
                mrw_controller_input(each, entry->controllers[each->input]);
    }
}

/* In the model's own space: the world's or the camera's. `carrier` is NULL, or the pose that it
 * follows; `place` is then the carrier's entry, and otherwise the same as `entry`. */
static bool pose_model(posed_model *pose, const mrw_preview_model *entry,
                       const mrw_preview_model *place, const posed_model *carrier, mrw_error *error)
{
    const mrw_model *model = pose->model;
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
        .parent_bones = carrier ? carrier->bones : NULL,
    };
    if (model->info.sequence_count > 0) {
        uint32_t frame_count = model->sequences[desc.playback.sequence].info.frame_count;
        desc.playback.frame = mrw_clamp(entry->position, 0, 1) * (float)(frame_count - 1);
        /* Nobody chose sequence 0, so its missing file must not hide the model. */
        desc.at_rest = desc.playback.sequence == 0 && model->sequences[0].info.error;
    }
    set_inputs(&desc, model, entry);
    return mrw_pose_skeleton(model, carrier ? carrier->model : NULL, &desc, pose->bones, error);
}

static void transform_bones(posed_model *pose, const mrw_transform *by)
{
    for (uint32_t i = 0; i < pose->model->info.bone_count; i++)
        pose->bones[i] = mrw_transform_multiply(by, &pose->bones[i]);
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

/* Counting the models that previews load. */

/* Gives the count if the model is not among them. */
static uint32_t find_counted(const model_budget *budget, mrw_model_id id)
{
    uint32_t i = 0;
    while (i < budget->count &&
           (budget->models[i].index != id.index || budget->models[i].generation != id.generation))
        i++;
    return i;
}

static bool has_texture_companion(const mrw_model *model)
{
    mrw_mdl_header header;
    memcpy(&header, model->file.data, sizeof header);
    return model->info.texture_count > 0 &&
           (header.textures.count == 0 || header.textures.offset == 0);
}

/* Notes a use. A model that has just been loaded is counted first, which fails if it does not fit.
 * One that the host loaded is the host's, and is passed over. */
static bool retain_model(mrw_preview *preview, mrw_model_id id, bool just_loaded)
{
    model_budget *budget = &preview->registry->budget;
    uint32_t i = find_counted(budget, id);
    if (i == budget->count) {
        if (!just_loaded)
            return true;
        uint32_t cost =
            has_texture_companion(mrw_cache_get(&preview->renderer->models, id, NULL)) ? 2 : 1;
        if (budget->spent + cost > MRW_MAX_PREVIEW_FILES)
            return false;
        budget->spent += cost;
        budget->models[budget->count++] = id;
        assert(budget->count <= budget->spent);
    }
    budget->users[i] += !preview->held[i];
    preview->held[i] = true;
    return true;
}

/* Evicts from the GPU the models that only this preview used. */
static void release_models(mrw_preview *preview)
{
    model_budget *budget = &preview->registry->budget;
    for (uint32_t i = 0; i < budget->count; i++) {
        assert(!preview->held[i] || budget->users[i] > 0);
        if (preview->held[i] && --budget->users[i] == 0)
            mrw_renderer_evict_model(preview->renderer, budget->models[i]);
    }
}

/* Opening and closing. */

static void release_registry_if_idle(preview_registry *registry)
{
    mrw_renderer *renderer = registry->renderer;
    if (registry->preview_count > 0 || registry->budget.spent > 0)
        return;
    mrw_renderer_remove_listener(renderer, &registry->listener);
    mrw_release(&renderer->device.allocator, registry);
}

static void notify_registry(mrw_listener *listener, mrw_event event)
{
    if (event != MRW_EVENT_MAP_CHANGED)
        return;
    preview_registry *registry = MRW_CONTAINER_OF(listener, preview_registry, listener);
    registry->budget = (model_budget){0};
    release_registry_if_idle(registry);
}

static preview_registry *find_registry(const mrw_renderer *renderer)
{
    mrw_listener *listener = mrw_renderer_find_listener(renderer, notify_registry);
    return listener ? MRW_CONTAINER_OF(listener, preview_registry, listener) : NULL;
}

static preview_registry *open_registry(mrw_renderer *renderer, mrw_error *error)
{
    preview_registry *registry = find_registry(renderer);
    if (registry)
        return registry;
    registry = mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *registry, error);
    if (!registry)
        return NULL;
    registry->renderer = renderer;
    registry->listener.notify = notify_registry;
    mrw_renderer_add_listener(renderer, &registry->listener);
    return registry;
}

static void release_gpu_objects(mrw_preview *preview)
{
    mrw_device *device = &preview->renderer->device;
    mrw_environment_evict(&preview->environment, device);
    mrw_render_target_release(&preview->offscreen, device);
    preview->result.texture = 0;
    mrw_preview_cancel(preview);
}

static void notify_preview(mrw_listener *listener, mrw_event event)
{
    mrw_preview *preview = MRW_CONTAINER_OF(listener, mrw_preview, listener);
    preview->programs_are_stale |= event == MRW_EVENT_PROGRAMS_RELOADED;
    if (event == MRW_EVENT_GPU_RELEASED)
        release_gpu_objects(preview);
    if (event == MRW_EVENT_MAP_CHANGED) {
        memset(preview->held, 0, sizeof preview->held);
        mrw_preview_cancel(preview);
    }
}

mrw_preview *mrw_preview_create(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    mrw_preview *preview =
        mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *preview, error);
    preview_registry *registry = preview ? open_registry(renderer, error) : NULL;
    if (!registry) {
        mrw_release(&renderer->device.allocator, preview);
        return NULL;
    }
    preview->renderer = renderer;
    preview->registry = registry;
    preview->environment.pages = (mrw_skin_pages){.filter = renderer->look.filter};
    preview->listener.notify = notify_preview;
    mrw_renderer_add_listener(renderer, &preview->listener);
    registry->preview_count++;
    return preview;
}

/* Images and the targets of effects are pooled with the host's, so they go with the last preview.
 * What the host still needs is made again from memory. */
static void release_pools(preview_registry *registry)
{
    mrw_renderer *renderer = registry->renderer;
    if (registry->added_images)
        mrw_renderer_evict_images(renderer);
    registry->added_images = false;
    if (renderer->views.depth == 0)
        mrw_view_stack_release(&renderer->views);
}

void mrw_preview_destroy(mrw_preview *preview)
{
    if (!preview)
        return;
    if (preview->busy) {
        preview->cancelled = preview->closing = true;
        return;
    }
    mrw_renderer *renderer = preview->renderer;
    mrw_device *device = &renderer->device;
    release_models(preview);
    assert(preview->registry->preview_count > 0);
    if (--preview->registry->preview_count == 0)
        release_pools(preview->registry);
    release_registry_if_idle(preview->registry);

    release_gpu_objects(preview);
    mrw_environment_set_backdrop(&preview->environment, device, (mrw_backdrop){0});
    mrw_renderer_remove_listener(renderer, &preview->listener);
    mrw_release(&device->allocator, preview->parts);
    mrw_release(&device->allocator, preview);
}

void mrw_preview_cancel(mrw_preview *preview)
{
    preview->cancelled = true;
}

/* Loading. */

/* Brackets each call that can read a file. end_call frees a preview that was closed meanwhile. */
static bool begin_call(mrw_preview *preview, mrw_error *error)
{
    if (preview->busy)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the preview is reading a file; the callback may only cancel or close it");
    if (!mrw_renderer_check_alive(preview->renderer, error))
        return false;
    preview->busy = true;
    preview->cancelled = false;
    return true;
}

static mrw_preview_status end_call(mrw_preview *preview, mrw_preview_status status)
{
    assert(preview->busy);
    preview->busy = false;
    if (preview->closing)
        mrw_preview_destroy(preview);
    return status;
}

/* Ask after anything that may have run a file callback. */
static bool check_not_cancelled(const mrw_preview *preview, mrw_error *error)
{
    return !preview->cancelled ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED,
                    "a file callback cancelled the preview, or changed the map or the context");
}

/* Finds or loads a model that can be drawn. `loaded` is null if the renderer had the model already;
 * otherwise it is for unload_if_uncounted, whatever the status. */
static mrw_preview_status find_or_load(mrw_preview *preview, const char *path, mrw_model_id *model,
                                       mrw_model_id *loaded, mrw_error *error)
{
    mrw_renderer *renderer = preview->renderer;
    *loaded = (mrw_model_id){0};
    const mrw_model *cached = path ? mrw_cache_find(&renderer->models, path, false) : NULL;
    *model = cached ? cached->id : *loaded;
    if (mrw_model_is_null(*model)) {
        mrw_error cause;
        *model = *loaded = mrw_model_load(renderer, path, &cause);
        if (!check_not_cancelled(preview, error))
            return MRW_PREVIEW_CANCELLED;
        if (mrw_model_is_null(*model)) {
            mrw_copy_error(error, &cause);
            if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
                return MRW_PREVIEW_UNAVAILABLE;
            return cause.code == MRW_ERROR_NOT_FOUND ? MRW_PREVIEW_NOT_FOUND : MRW_PREVIEW_INVALID;
        }
    }
    return mrw_cache_get_drawable(&renderer->models, *model, error) ? MRW_PREVIEW_READY
                                                                    : MRW_PREVIEW_INVALID;
}

static void unload_if_uncounted(mrw_preview *preview, mrw_model_id loaded)
{
    /* Another preview may have been given it from a file callback. */
    const model_budget *budget = &preview->registry->budget;
    if (find_counted(budget, loaded) == budget->count)
        mrw_model_unload(preview->renderer, loaded);
}

static mrw_preview_status over_capacity(const char *path, mrw_error *error)
{
    mrw_set_error(error, MRW_ERROR_LIMIT,
                  "previews may load %d models, texture companions included, until mrw_change_map",
                  MRW_MAX_PREVIEW_FILES);
    mrw_locate_error(error, "%s", path);
    return MRW_PREVIEW_OVER_CAPACITY;
}

/* Finds or loads a model that can be drawn, and counts it. */
static mrw_preview_status acquire_model(mrw_preview *preview, const char *path, mrw_model_id *model,
                                        mrw_error *error)
{
    mrw_renderer *renderer = preview->renderer;
    if (path && mrw_get_preview_file_count(renderer) == MRW_MAX_PREVIEW_FILES &&
        !mrw_cache_find(&renderer->models, path, false))
        return over_capacity(path, error);

    mrw_model_id id, loaded;
    mrw_preview_status status = find_or_load(preview, path, &id, &loaded, error);
    if (status == MRW_PREVIEW_READY && !retain_model(preview, id, !mrw_model_is_null(loaded)))
        status = over_capacity(path, error);
    if (status != MRW_PREVIEW_READY)
        unload_if_uncounted(preview, loaded);
    else if (model)
        *model = id;
    return status;
}

mrw_preview_status mrw_preview_load(mrw_preview *preview, const char *path, mrw_model_id *model,
                                    mrw_error *error)
{
    if (!begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    return end_call(preview, acquire_model(preview, path, model, error));
}

uint32_t mrw_get_preview_file_count(const mrw_renderer *renderer)
{
    const preview_registry *registry = find_registry(renderer);
    return registry ? registry->budget.spent : 0;
}

mrw_preview_status mrw_preview_measure_sized(mrw_preview *preview, const mrw_preview_model *model,
                                             size_t model_size, mrw_bounds *bounds,
                                             mrw_error *error)
{
    mrw_preview_model entry;
    mrw_read_descriptor(&entry, sizeof entry, model, model_size);
    *bounds = MRW_EMPTY_BOUNDS;
    if (!begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    mrw_model_id id = {0};
    mrw_preview_status status = acquire_model(preview, entry.path, &id, error);
    if (status != MRW_PREVIEW_READY)
        return end_call(preview, status);

    posed_model pose;
    pose.model = mrw_cache_get(&preview->renderer->models, id, NULL);
    if (!pose_model(&pose, &entry, &entry, NULL, error))
        return end_call(preview, MRW_PREVIEW_MODEL_FAILED);
    *bounds = mrw_bound_vertices(pose.model, pose.bones, entry.body);
    return end_call(preview, MRW_PREVIEW_READY);
}

static bool backdrop_may_go_on(void *preview, mrw_error *error)
{
    return check_not_cancelled(preview, error);
}

bool mrw_preview_set_backdrop_sized(mrw_preview *preview, const mrw_backdrop_desc *desc,
                                    size_t desc_size, mrw_error *error)
{
    mrw_backdrop_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!begin_call(preview, error))
        return false;
    mrw_device *device = &preview->renderer->device;
    mrw_backdrop_source source = {&preview->renderer->files, &device->allocator, &device->log,
                                  backdrop_may_go_on, preview};
    mrw_backdrop backdrop = {0};
    bool read = !given.path || mrw_backdrop_read(&backdrop, &given, &source, error);
    if (read)
        mrw_environment_set_backdrop(&preview->environment, device, backdrop);
    end_call(preview, MRW_PREVIEW_READY);
    return read;
}

const mrw_backdrop_info *mrw_preview_get_backdrop(const mrw_preview *preview)
{
    const mrw_backdrop *backdrop = &preview->environment.backdrop;
    return backdrop->corners ? &backdrop->info : NULL;
}

const mrw_preview_result *mrw_preview_get_result(const mrw_preview *preview)
{
    return &preview->result;
}

/* Drawing. Files are read first, so a cancelled draw seldom leaves half a picture; then the
 * environment and each group of models are drawn as passes of one view. */

#define NOT_DRAWN UINT32_MAX

/* One draw of a preview, on the stack. */
typedef struct frame {
    mrw_preview *preview;
    mrw_renderer *renderer;
    mrw_preview_scene scene;
    mrw_environment_view environment;
    const posed_model *fixed_pose; /* a thumbnail's */

    mrw_view_id view;
    bool in_pass;
    float pass_fov; /* 0 in the world */
    uint32_t draw_count;

    mrw_preview_status status;
    mrw_error error;
} frame;

/* A fault that spares the rest of the picture. The first one is reported. */
static void note_failure(frame *self, const mrw_error *cause)
{
    if (self->status == MRW_PREVIEW_READY) {
        self->status = MRW_PREVIEW_MODEL_FAILED;
        self->error = *cause;
    }
}

/* For `return succeeded || stop(...)`, after a step has written the frame's error. */
static bool stop(frame *self, mrw_preview_status status)
{
    self->status = status;
    return false;
}

static bool may_go_on(frame *self)
{
    return (check_not_cancelled(self->preview, &self->error) ||
            stop(self, MRW_PREVIEW_CANCELLED)) &&
           (mrw_device_check_current(&self->renderer->device, &self->error) ||
            stop(self, MRW_PREVIEW_UNAVAILABLE));
}

static bool may_start(frame *self)
{
    if (!may_go_on(self))
        return false;
    if (!mrw_renderer_check_no_pass(self->renderer, &self->error))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    uint32_t largest_side = self->renderer->device.backend->limits.texture_size;
    return check_scene(&self->scene, largest_side, &self->error) ||
           stop(self, MRW_PREVIEW_BAD_VIEWPORT);
}

static bool list_parts(frame *self, const void *entries, size_t entry_size)
{
    mrw_preview *preview = self->preview;
    uint32_t count = self->scene.model_count, leader = 0;
    if (!MRW_RESERVE(&self->renderer->device.allocator, preview->parts, preview->part_capacity,
                     count, &self->error))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    for (uint32_t i = 0; i < count; i++) {
        preview->parts[i] = (scene_part){.draw = NOT_DRAWN};
        mrw_read_descriptor(&preview->parts[i].entry, sizeof preview->parts[i].entry,
                            entries ? (const char *)entries + i * entry_size : NULL, entry_size);
        leader = preview->parts[i].leader = preview->parts[i].entry.carried ? leader : i;
    }
    return true;
}

static bool load_parts(frame *self)
{
    mrw_renderer *renderer = self->renderer;
    for (uint32_t i = 0; i < self->scene.model_count; i++) {
        scene_part *part = &self->preview->parts[i];
        mrw_error cause;
        if (acquire_model(self->preview, part->entry.path, &part->model, &cause) !=
            MRW_PREVIEW_READY)
            note_failure(self, &cause);
        else if (!self->scene.compare)
            mrw_materials_choose(&renderer->materials, part->model, 0, part->entry.materials);
        if (!check_not_cancelled(self->preview, &self->error))
            return stop(self, MRW_PREVIEW_CANCELLED);
    }
    return true;
}

/* Exactly the viewport's size, so that a host shows all of it. */
static bool prepare_texture(frame *self)
{
    mrw_render_target *offscreen = &self->preview->offscreen;
    mrw_device *device = &self->renderer->device;
    mrw_render_target_layout layout = {.width = (uint32_t)self->scene.viewport.width,
                                       .height = (uint32_t)self->scene.viewport.height,
                                       .color = self->scene.high_dynamic_range ? MRW_FORMAT_RGBA16F
                                                                               : MRW_FORMAT_RGBA8,
                                       .depth = MRW_FORMAT_DEPTH24};
    if (offscreen->layout.width != layout.width || offscreen->layout.height != layout.height ||
        offscreen->layout.color != layout.color) {
        mrw_render_target_release(offscreen, device);
        if (!mrw_render_target_create(offscreen, device, layout, &self->error))
            return false;
    }
    self->environment.target.framebuffer = offscreen->framebuffer;
    return true;
}

static bool begin_picture(frame *self)
{
    mrw_preview *preview = self->preview;
    mrw_device *device = &self->renderer->device;
    if (preview->programs_are_stale)
        mrw_environment_release_programs(&preview->environment, device);
    preview->programs_are_stale = false;
    if (!mrw_environment_prepare(&preview->environment, device, &self->environment, &self->error) ||
        (self->scene.to_texture && !prepare_texture(self)))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);

    mrw_view_desc view = {.pickable = self->scene.pick || self->scene.highlight};
    self->view = mrw_begin_view(self->renderer, &view, &self->error);
    if (mrw_view_is_null(self->view))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    mrw_environment_draw(&preview->environment, device, &self->environment);
    preview->result.texture = self->scene.to_texture ? preview->offscreen.color : 0;
    return true;
}

static bool end_pass(frame *self)
{
    bool was_open = self->in_pass;
    self->in_pass = false;
    return !was_open || mrw_end_pass(self->renderer, &self->error) ||
           stop(self, MRW_PREVIEW_UNAVAILABLE);
}

static bool begin_pass(frame *self, float fov, bool clear_depth)
{
    const mrw_target *target = &self->environment.target;
    mrw_pass_desc pass = {
        .camera = fov != 0 ? scene_camera(&self->scene, fov) : self->environment.camera,
        .viewport = target->viewport,
        .time = self->scene.time,
        .framebuffer = target->framebuffer,
        .clip = target->clip,
        .clear_depth = clear_depth,
        .high_dynamic_range = self->scene.high_dynamic_range,
    };
    self->pass_fov = fov;
    self->in_pass = mrw_begin_pass(self->renderer, &pass, &self->error);
    return self->in_pass || stop(self, MRW_PREVIEW_UNAVAILABLE);
}

/* A carrier is posed again for what it carries: a callback between the two may have reloaded it. */
static bool pose_part(const frame *self, const scene_part *part, posed_model *pose,
                      mrw_error *error)
{
    const mrw_model_cache *models = &self->renderer->models;
    const scene_part *leader = &self->preview->parts[part->leader];
    posed_model carrier;
    if (leader != part) {
        carrier.model = mrw_cache_get(models, leader->model, error);
        if (!carrier.model || !pose_model(&carrier, &leader->entry, &leader->entry, NULL, error))
            return false;
    }
    pose->model = mrw_cache_get(models, part->model, error);
    if (!pose->model ||
        !pose_model(pose, &part->entry, &leader->entry, leader != part ? &carrier : NULL, error))
        return false;
    if (leader->entry.camera_space) {
        mrw_transform eye = mrw_preview_camera_place(&self->scene.camera);
        transform_bones(pose, &eye);
    }
    return true;
}

static void count_image(void *count, mrw_material_image *image)
{
    *(uint32_t *)count += image->region.bytes > 0;
}

static uint32_t count_images_on_gpu(mrw_renderer *renderer)
{
    uint32_t count = 0;
    mrw_images_each(&renderer->materials.images, count_image, &count);
    return count;
}

static bool capture(frame *self, const mrw_draw_desc *draw, mrw_error *error)
{
    if (!self->scene.compare)
        return mrw_draw(self->renderer, draw, error);
    /* With materials off no file is read, so no callback can see the switch. */
    bool *disabled = &self->renderer->materials.disabled, was_disabled = *disabled;
    *disabled = true;
    bool drawn = mrw_draw(self->renderer, draw, error);
    *disabled = was_disabled;
    return drawn;
}

/* 0 in the world. */
static float fov_of(const frame *self, const scene_part *part)
{
    const mrw_preview_model *place = &self->preview->parts[part->leader].entry;
    if (!place->camera_space)
        return 0;
    return place->fov != 0 ? place->fov : MRW_WEAPON_FOV;
}

static bool enter_pass(frame *self, float fov)
{
    return (self->in_pass && fov == self->pass_fov) ||
           (end_pass(self) && begin_pass(self, fov, false));
}

static bool draw_part(frame *self, scene_part *part)
{
    const mrw_preview_model *place = &self->preview->parts[part->leader].entry;
    mrw_error cause;
    posed_model pose;
    if (!self->fixed_pose && !pose_part(self, part, &pose, &cause)) {
        note_failure(self, &cause);
        return true;
    }
    if (!enter_pass(self, fov_of(self, part)))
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
        .entity = UINT32_MAX - part->leader,
        .materials = part->entry.materials,
    };
    part->draw = self->draw_count++;
    uint32_t image_count = count_images_on_gpu(self->renderer);
    if (!capture(self, &draw, &cause))
        note_failure(self, &cause);
    self->preview->registry->added_images |= count_images_on_gpu(self->renderer) > image_count;
    return may_go_on(self);
}

/* The obstacle hides what is in camera space too, so it must outlast the clear. */
static bool begin_camera_space(frame *self)
{
    if (!begin_pass(self, 0, true) || !end_pass(self))
        return false;
    if (self->environment.obstacle)
        mrw_environment_draw_obstacle_depth(&self->preview->environment, &self->renderer->device,
                                            &self->environment);
    return true;
}

/* After the effects, so that they do not cover it. */
static bool debug_draw_group(frame *self, bool camera_space)
{
    for (uint32_t i = 0; i < self->scene.model_count; i++) {
        const scene_part *part = &self->preview->parts[i];
        posed_model pose;
        if (!part->entry.show || (fov_of(self, part) != 0) != camera_space ||
            part->draw == NOT_DRAWN || !pose_part(self, part, &pose, NULL))
            continue;
        if (!enter_pass(self, fov_of(self, part)))
            return false;
        mrw_error cause;
        mrw_debug_draw_desc desc = {part->model, pose.bones, part->entry.body, part->entry.show};
        if (!mrw_debug_draw(self->renderer, &desc, &cause))
            note_failure(self, &cause);
    }
    return end_pass(self);
}

static bool draw_group(frame *self, bool camera_space)
{
    scene_part *parts = self->preview->parts;
    bool begun = !camera_space;
    for (uint32_t i = 0; i < self->scene.model_count; i++) {
        const mrw_preview_model *place = &parts[parts[i].leader].entry;
        if (place->camera_space != camera_space || mrw_model_is_null(parts[i].model))
            continue;
        if (!begun && !begin_camera_space(self))
            return false;
        begun = true;
        if (!draw_part(self, &parts[i]))
            return false;
    }
    mrw_error cause;
    if (!end_pass(self))
        return false;
    if (!mrw_composite_view(self->renderer, self->view, &cause))
        note_failure(self, &cause);
    return debug_draw_group(self, camera_space);
}

static void pick(frame *self)
{
    const mrw_preview_scene *scene = &self->scene;
    const mrw_target *target = &self->environment.target;
    int64_t x = (int64_t)scene->pointer_x - scene->viewport.x + target->viewport.x;
    int64_t y = (int64_t)scene->pointer_y - scene->viewport.y + target->viewport.y;
    if (x < target->clip.x || x >= target->clip.x + target->clip.width || y < target->clip.y ||
        y >= target->clip.y + target->clip.height)
        return;
    mrw_error cause;
    const mrw_pick_result *found =
        mrw_get_pick(self->renderer, self->view, (int32_t)x, (int32_t)y, &cause);
    const mrw_hit hit = found ? found->hit : (mrw_hit){0};
    if (!found || (scene->highlight && !mrw_highlight(self->renderer, self->view, &hit, &cause)))
        note_failure(self, &cause);
    for (uint32_t i = 0; found && !mrw_model_is_null(hit.model) && i < scene->model_count; i++) {
        if (self->preview->parts[i].draw == hit.draw)
            self->preview->result = (mrw_preview_result){self->preview->result.texture,
                                                         hit.model,
                                                         i,
                                                         hit.texture,
                                                         found->depth,
                                                         found->position};
    }
}

static void draw_picture(frame *self)
{
    self->environment = environment_view(&self->scene);
    if (self->environment.target.clip.width == 0)
        return;
    if (begin_picture(self) && draw_group(self, false) && draw_group(self, true) &&
        (self->scene.pick || self->scene.highlight))
        pick(self);
    /* Each group has been composited, so a whole picture loses nothing by this. */
    mrw_cancel_view(self->renderer, self->view);
}

static bool open_frame(frame *self, mrw_preview *preview, mrw_error *error)
{
    *self = (frame){.preview = preview, .renderer = preview->renderer};
    if (!begin_call(preview, error))
        return false;
    preview->result = (mrw_preview_result){0};
    return true;
}

static mrw_preview_status close_frame(const frame *self, mrw_error *error)
{
    if (self->status != MRW_PREVIEW_READY)
        mrw_copy_error(error, &self->error);
    return end_call(self->preview, self->status);
}

mrw_preview_status mrw_preview_draw_sized(mrw_preview *preview, const mrw_preview_scene *scene,
                                          size_t scene_size, size_t model_size, mrw_error *error)
{
    frame self;
    if (!open_frame(&self, preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    mrw_read_descriptor(&self.scene, sizeof self.scene, scene, scene_size);
    if (may_start(&self) && list_parts(&self, self.scene.models, model_size) && load_parts(&self) &&
        may_start(&self))
        draw_picture(&self);
    return close_frame(&self, error);
}

static void draw_thumbnail(frame *self, const char *path)
{
    mrw_model_id loaded, *model = &self->preview->parts[0].model;
    self->status = find_or_load(self->preview, path, model, &loaded, &self->error);
    if (self->status == MRW_PREVIEW_READY && may_start(self)) {
        posed_model pose;
        pose.model = mrw_cache_get(&self->renderer->models, *model, NULL);
        frame_thumbnail(&pose, &self->scene);
        self->fixed_pose = &pose;
        draw_picture(self);
        self->fixed_pose = NULL;
    }
    unload_if_uncounted(self->preview, loaded);
}

mrw_preview_status mrw_preview_thumbnail_sized(mrw_preview *preview, const char *path,
                                               const mrw_preview_scene *scene, size_t scene_size,
                                               mrw_error *error)
{
    frame self;
    if (!open_frame(&self, preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    mrw_preview_scene *own = &self.scene;
    mrw_read_descriptor(own, sizeof *own, scene, scene_size);
    own->camera = (mrw_preview_camera){0};
    own->model_count = 1;
    own->hide_backdrop = own->compare = true;
    own->obstacle = own->pick = own->highlight = false;
    if (may_start(&self) && list_parts(&self, NULL, 0))
        draw_thumbnail(&self, path);
    return close_frame(&self, error);
}

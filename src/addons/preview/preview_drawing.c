/* Drawing a preview. Files are read first, so a cancelled draw seldom leaves half a picture; then
 * the scenery and each group of models are drawn as passes of one view. */
#include "addons/preview/controls.h"
#include "addons/preview/preview.h"
#include "core/base/base.h"
#include "core/base/memory.h"

#include <marrow/views.h>

#define NOT_DRAWN UINT32_MAX

typedef struct frame {
    mrw_preview *preview;
    mrw_renderer *renderer;
    mrw_preview_scene scene;
    mrw_scenery_view scenery;
    const mrw_staged_pose *fixed_pose; /* a thumbnail's */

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
    return (mrw_preview_may_go_on(self->preview, &self->error) ||
            stop(self, MRW_PREVIEW_CANCELLED)) &&
           (mrw_device_check_current(&self->renderer->device, &self->error) ||
            stop(self, MRW_PREVIEW_UNAVAILABLE));
}

static bool may_start(frame *self)
{
    if (!may_go_on(self))
        return false;
    if (self->renderer->in_pass) {
        mrw_set_error(&self->error, MRW_ERROR_MISUSE, "a pass is open; call mrw_end_pass first");
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    }
    uint32_t largest_side = self->renderer->device.backend->limits.texture_size;
    return mrw_staging_check(&self->scene, largest_side, &self->error) ||
           stop(self, MRW_PREVIEW_BAD_VIEWPORT);
}

static bool list_parts(frame *self, const void *entries, size_t entry_size)
{
    mrw_preview *preview = self->preview;
    uint32_t count = self->scene.model_count, leader = 0;
    mrw_preview_part *parts =
        mrw_reserve(&self->renderer->device.allocator, preview->parts, &preview->part_capacity,
                    count, sizeof *parts, &self->error);
    if (!parts)
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    preview->parts = parts;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = (mrw_preview_part){.draw = NOT_DRAWN};
        mrw_read_descriptor(&parts[i].entry, sizeof parts[i].entry,
                            entries ? (const char *)entries + i * entry_size : NULL, entry_size);
        leader = parts[i].leader = parts[i].entry.carried ? leader : i;
    }
    return true;
}

static bool load_parts(frame *self)
{
    mrw_renderer *renderer = self->renderer;
    for (uint32_t i = 0; i < self->scene.model_count; i++) {
        mrw_preview_part *part = &self->preview->parts[i];
        mrw_error cause;
        if (mrw_preview_admit(self->preview, part->entry.path, &part->model, &cause) !=
            MRW_PREVIEW_READY)
            note_failure(self, &cause);
        else if (!self->scene.compare)
            mrw_materials_choose(&renderer->materials, part->model, 0, part->entry.materials);
        if (!mrw_preview_may_go_on(self->preview, &self->error))
            return stop(self, MRW_PREVIEW_CANCELLED);
    }
    return true;
}

/* Exactly the viewport's size, so that a host shows all of it. */
static bool prepare_texture(frame *self)
{
    mrw_render_target *canvas = &self->preview->canvas;
    mrw_device *device = &self->renderer->device;
    mrw_render_target_layout layout = {.width = (uint32_t)self->scene.viewport.width,
                                       .height = (uint32_t)self->scene.viewport.height,
                                       .color = MRW_FORMAT_RGBA8,
                                       .depth = MRW_FORMAT_DEPTH24};
    if (canvas->layout.width != layout.width || canvas->layout.height != layout.height) {
        mrw_render_target_release(canvas, device);
        if (!mrw_render_target_create(canvas, device, layout, &self->error))
            return false;
    }
    self->scenery.target.framebuffer = canvas->framebuffer;
    return true;
}

static bool begin_picture(frame *self)
{
    mrw_preview *preview = self->preview;
    mrw_device *device = &self->renderer->device;
    if (preview->programs_are_stale)
        mrw_scenery_release_programs(&preview->scenery, device);
    preview->programs_are_stale = false;
    if (!mrw_scenery_prepare(&preview->scenery, device, &self->scenery, &self->error) ||
        (self->scene.to_texture && !prepare_texture(self)))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);

    mrw_view_desc view = {.pickable = self->scene.pick || self->scene.highlight};
    self->view = mrw_begin_view(self->renderer, &view, &self->error);
    if (mrw_view_is_null(self->view))
        return stop(self, MRW_PREVIEW_UNAVAILABLE);
    mrw_scenery_draw(&preview->scenery, device, &self->scenery);
    preview->result.texture = self->scene.to_texture ? preview->canvas.color : 0;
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
    const mrw_target *target = &self->scenery.target;
    mrw_pass_desc pass = {
        .camera = fov != 0 ? mrw_staging_camera(&self->scene, fov) : self->scenery.camera,
        .viewport = target->viewport,
        .time = self->scene.time,
        .framebuffer = target->framebuffer,
        .clip = target->clip,
        .clear_depth = clear_depth,
    };
    self->pass_fov = fov;
    self->in_pass = mrw_begin_pass(self->renderer, &pass, &self->error);
    return self->in_pass || stop(self, MRW_PREVIEW_UNAVAILABLE);
}

/* A carrier is posed again for what it carries: a callback between the two may have reloaded it. */
static bool pose_part(const frame *self, const mrw_preview_part *part, mrw_staged_pose *pose,
                      mrw_error *error)
{
    const mrw_model_cache *models = &self->renderer->models;
    const mrw_preview_part *leader = &self->preview->parts[part->leader];
    mrw_staged_pose carrier;
    if (leader != part) {
        carrier.model = mrw_cache_get(models, leader->model, error);
        if (!carrier.model ||
            !mrw_staging_pose(&carrier, &leader->entry, &leader->entry, NULL, error))
            return false;
    }
    pose->model = mrw_cache_get(models, part->model, error);
    if (!pose->model || !mrw_staging_pose(pose, &part->entry, &leader->entry,
                                          leader != part ? &carrier : NULL, error))
        return false;
    if (leader->entry.camera_space) {
        mrw_transform eye = mrw_preview_camera_place(&self->scene.camera);
        mrw_staging_move(pose, &eye);
    }
    return true;
}

static void count_image(void *count, mrw_material_image *image)
{
    *(uint32_t *)count += image->slot.bytes > 0;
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

static bool draw_part(frame *self, mrw_preview_part *part, float fov)
{
    mrw_error cause;
    mrw_staged_pose pose;
    if (!self->fixed_pose && !pose_part(self, part, &pose, &cause)) {
        note_failure(self, &cause);
        return true;
    }
    if ((!self->in_pass || fov != self->pass_fov) &&
        !(end_pass(self) && begin_pass(self, fov, false)))
        return false;
    mrw_draw_desc draw = {
        .model = part->model,
        .bones = self->fixed_pose ? self->fixed_pose->bones : pose.bones,
        .body = part->entry.body,
        .skin = part->entry.skin,
        .light = mrw_lamp_light(&self->scene.lamp),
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
    if (self->scenery.obstacle)
        mrw_scenery_draw_obstacle_depth(&self->preview->scenery, &self->renderer->device,
                                        &self->scenery);
    return true;
}

static bool draw_group(frame *self, bool camera_space)
{
    mrw_preview_part *parts = self->preview->parts;
    bool begun = !camera_space;
    for (uint32_t i = 0; i < self->scene.model_count; i++) {
        const mrw_preview_model *place = &parts[parts[i].leader].entry;
        if (place->camera_space != camera_space || mrw_model_is_null(parts[i].model))
            continue;
        if (!begun && !begin_camera_space(self))
            return false;
        begun = true;
        float fov = place->fov != 0 ? place->fov : MRW_WEAPON_FOV;
        if (!draw_part(self, &parts[i], camera_space ? fov : 0))
            return false;
    }
    mrw_error cause;
    if (!end_pass(self))
        return false;
    if (!mrw_composite_view(self->renderer, self->view, &cause))
        note_failure(self, &cause);
    return true;
}

static void pick(frame *self)
{
    const mrw_preview_scene *scene = &self->scene;
    const mrw_target *target = &self->scenery.target;
    int64_t x = (int64_t)scene->pointer_x - scene->viewport.x + target->viewport.x;
    int64_t y = (int64_t)scene->pointer_y - scene->viewport.y + target->viewport.y;
    if (x < target->clip.x || x >= target->clip.x + target->clip.width || y < target->clip.y ||
        y >= target->clip.y + target->clip.height)
        return;
    mrw_hit hit = {0};
    mrw_error cause;
    if (!mrw_pick(self->renderer, self->view, (int32_t)x, (int32_t)y, &hit, &cause) ||
        (scene->highlight && !mrw_highlight(self->renderer, self->view, &hit, &cause)))
        note_failure(self, &cause);
    for (uint32_t i = 0; !mrw_model_is_null(hit.model) && i < scene->model_count; i++) {
        if (self->preview->parts[i].draw == hit.draw)
            self->preview->result =
                (mrw_preview_result){self->preview->result.texture, hit.model, i, hit.texture};
    }
}

static void draw_picture(frame *self)
{
    self->scenery = mrw_staging_view(&self->scene);
    if (self->scenery.target.clip.width == 0)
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
    if (!mrw_preview_enter(preview, error))
        return false;
    preview->result = (mrw_preview_result){0};
    return true;
}

static mrw_preview_status close_frame(const frame *self, mrw_error *error)
{
    if (self->status != MRW_PREVIEW_READY)
        mrw_copy_error(error, &self->error);
    return mrw_preview_leave(self->preview, self->status);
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
    mrw_model_id loan, *model = &self->preview->parts[0].model;
    self->status = mrw_preview_borrow(self->preview, path, model, &loan, &self->error);
    if (self->status == MRW_PREVIEW_READY && may_start(self)) {
        mrw_staged_pose pose;
        pose.model = mrw_cache_get(&self->renderer->models, *model, NULL);
        mrw_staging_thumbnail(&pose, &self->scene);
        self->fixed_pose = &pose;
        draw_picture(self);
        self->fixed_pose = NULL;
    }
    mrw_preview_give_back(self->preview, loan);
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

/* More views of the world in each frame, such as a mirror or a scope. */
#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/renderer/addon.h"

#include <marrow/extra_views.h>
#include <marrow/views.h>

/* One view in the list. It owns the target that holds an overlay until that is presented. */
typedef struct extra_view {
    mrw_extra_view_desc desc;
    uint64_t serial;
    bool active;
    mrw_render_target overlay;
    mrw_rectangle pending_area; /* where the overlay is to be presented; empty once it has been */
    bool is_transparent;
} extra_view;

/* One frame of one view. Zeroed between views. */
typedef struct view_frame {
    const mrw_extra_view_desc *view;
    mrw_view_id scope; /* gathers its effects; a phase closes it, and a cancellation nulls it */
    mrw_extra_view_setup setup;
    mrw_pass_desc pass; /* its framebuffer is a transparent overlay's, or 0 for the host's */
    bool is_drawing;    /* in `opaque` or `transparent` */
    bool pass_is_open;  /* it waits for the first model, since the host's draws need it closed */
    mrw_pass_kind next_pass;
    mrw_error failure;
} view_frame;

/* The list of views, and the one that is being drawn. The host owns it. */
struct mrw_extra_views {
    mrw_addon core;
    mrw_extra_views_desc host;

    extra_view list[MRW_MAX_EXTRA_VIEWS]; /* in the order that they were added */
    uint32_t count;
    uint64_t last_serial;

    bool is_running;
    view_frame frame;
    uint32_t logged[16]; /* hashes of the latest messages, in a ring */
    uint32_t log_count;
};

/* Reporting faults. */

/* Copies the cause to `error`, and returns false. It is logged unless that was done lately: a fault
 * comes back in every frame, often by turns with others. */
static bool report(mrw_extra_views *views, const mrw_error *cause, mrw_error *error)
{
    uint32_t hash = mrw_hash_ignoring_case(cause->message);
    for (size_t i = 0; i < MRW_COUNT_OF(views->logged); i++) {
        if (views->logged[i] == hash)
            return MRW_FAIL_WITH(error, cause);
    }
    views->logged[views->log_count++ % MRW_COUNT_OF(views->logged)] = hash;
    MRW_WARN(&views->core.device->log, "an extra view: %s", cause->message);
    return MRW_FAIL_WITH(error, cause);
}

static bool refuse(mrw_extra_views *views, mrw_code code, const char *message, mrw_error *error)
{
    mrw_error cause;
    mrw_set_error(&cause, code, "%s", message);
    return report(views, &cause, error);
}

/* The list of views. */

static void release_overlays(void *addon, mrw_event event)
{
    if (event != MRW_EVENT_GPU_RELEASED)
        return;
    mrw_extra_views *views = addon;
    for (uint32_t i = 0; i < views->count; i++) {
        mrw_render_target_release(&views->list[i].overlay, views->core.device);
        views->list[i].pending_area = (mrw_rectangle){0};
    }
}

mrw_extra_views *mrw_extra_views_create_sized(mrw_renderer *renderer,
                                              const mrw_extra_views_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    static const mrw_hooks hooks = {.notify = release_overlays};
    mrw_extra_views *views = mrw_addon_create(renderer, &hooks, sizeof *views, error);
    if (views)
        mrw_read_descriptor(&views->host, sizeof views->host, desc, desc_size);
    return views;
}

void mrw_extra_views_destroy(mrw_extra_views *views)
{
    if (!views)
        return;
    release_overlays(views, MRW_EVENT_GPU_RELEASED);
    mrw_addon_destroy(&views->core);
}

mrw_extra_view_id mrw_extra_views_add_sized(mrw_extra_views *views, const mrw_extra_view_desc *desc,
                                            size_t desc_size, mrw_error *error)
{
    if (views->count == MRW_MAX_EXTRA_VIEWS) {
        mrw_error cause;
        mrw_set_error(&cause, MRW_ERROR_LIMIT, "there are %d views already; remove one first",
                      MRW_MAX_EXTRA_VIEWS);
        report(views, &cause, error);
        return (mrw_extra_view_id){0};
    }
    extra_view *view = &views->list[views->count++];
    *view = (extra_view){.serial = ++views->last_serial, .active = true};
    mrw_read_descriptor(&view->desc, sizeof view->desc, desc, desc_size);
    return (mrw_extra_view_id){view->serial};
}

static extra_view *find_view(mrw_extra_views *views, mrw_extra_view_id id, mrw_error *error)
{
    for (uint32_t i = 0; i < views->count; i++) {
        if (views->list[i].serial == id.serial)
            return &views->list[i];
    }
    refuse(views, MRW_ERROR_STALE_ID, "the id is null, or its view was removed", error);
    return NULL;
}

bool mrw_extra_views_remove(mrw_extra_views *views, mrw_extra_view_id view, mrw_error *error)
{
    if (views->is_running)
        return refuse(views, MRW_ERROR_MISUSE,
                      "a callback cannot remove a view; make it inactive instead", error);
    extra_view *found = find_view(views, view, error);
    if (!found)
        return false;
    mrw_render_target_release(&found->overlay, views->core.device);
    views->count--;
    memmove(found, found + 1, (size_t)(views->list + views->count - found) * sizeof *found);
    return true;
}

bool mrw_extra_views_set_active(mrw_extra_views *views, mrw_extra_view_id view, bool active,
                                mrw_error *error)
{
    extra_view *found = find_view(views, view, error);
    if (found)
        found->active = active;
    return found != NULL;
}

/* A frame. A callback may do anything to the renderer, so every step asks first whether its view
 * can still go on. */

/* Whether the view under way has been neither cancelled nor ended by a failure or a phase. */
static bool may_go_on(mrw_extra_views *views)
{
    view_frame *frame = &views->frame;
    if (mrw_view_is_null(frame->scope) || frame->failure.code != MRW_OK)
        return false;
    if (!mrw_renderer_has_view(views->core.renderer, frame->scope))
        return MRW_FAIL(&frame->failure, MRW_ERROR_CANCELLED,
                        "it was cancelled by a map change or a lost context");
    return mrw_device_check_current(views->core.device, &frame->failure);
}

void mrw_extra_views_cancel(mrw_extra_views *views)
{
    mrw_cancel_view(views->core.renderer, views->frame.scope);
    views->frame.scope = (mrw_view_id){0};
}

static uint8_t scale(uint8_t value, float factor)
{
    return (uint8_t)((float)value * factor + 0.5f);
}

static void clear_viewport(mrw_extra_views *views)
{
    view_frame *frame = &views->frame;
    /* A transparent overlay's colours are multiplied by their alpha. */
    float alpha = frame->pass.framebuffer ? 1 - fminf(frame->setup.transparency, 1) : 1;
    mrw_rgb color = frame->setup.background;
    mrw_pass_desc pass = frame->pass; /* whose camera tells the way that depth runs */
    pass.clear_depth = true;
    pass.clear_color = frame->setup.clear_color || frame->setup.overlay;
    pass.background =
        (mrw_rgb){scale(color.r, alpha), scale(color.g, alpha), scale(color.b, alpha)};
    pass.background_alpha = scale(255, alpha);
    if (mrw_begin_pass(views->core.renderer, &pass, &frame->failure))
        mrw_end_pass(views->core.renderer, &frame->failure);
}

void mrw_extra_views_run_pass(mrw_extra_views *views, mrw_pass_kind kind, const mrw_camera *camera)
{
    view_frame *frame = &views->frame;
    if (kind != frame->next_pass || kind == MRW_PASS_IMMEDIATE || !may_go_on(views))
        return;
    bool is_first = kind == MRW_PASS_OPAQUE;
    frame->next_pass = MRW_PASS_IMMEDIATE;
    frame->pass.camera = *camera;
    frame->pass.kind = kind;
    if (is_first)
        clear_viewport(views);

    void (*draw)(void *user) = is_first ? frame->view->opaque : frame->view->transparent;
    frame->is_drawing = true;
    if (draw && may_go_on(views))
        draw(frame->view->user);
    mrw_extra_views_barrier(views);
    frame->is_drawing = false;
    if (is_first)
        frame->next_pass = MRW_PASS_TRANSPARENT;
}

static void render_without_host(mrw_extra_views *views, const mrw_extra_view_setup *setup)
{
    mrw_camera camera = mrw_camera_perspective(
        &(mrw_camera_desc){.origin = setup->origin,
                           .angles = setup->angles,
                           .fov_y = setup->fov_y,
                           .aspect = (float)setup->viewport.width / (float)setup->viewport.height});
    mrw_extra_views_run_pass(views, MRW_PASS_OPAQUE, &camera);
    mrw_extra_views_run_pass(views, MRW_PASS_TRANSPARENT, &camera);
}

/* An overlay keeps what a floating-point screen has above 1. */
static bool reserve_overlay(extra_view *view, mrw_rectangle area, mrw_device *device,
                            mrw_error *error)
{
    mrw_screen screen = device->backend->commands->describe_screen(device->backend, 0);
    mrw_render_target_layout layout = {
        (uint32_t)area.width, (uint32_t)area.height,
        screen.has_float_color ? MRW_FORMAT_RGBA16F : MRW_FORMAT_RGBA8,
        view->is_transparent ? MRW_FORMAT_DEPTH24_STENCIL : MRW_FORMAT_NONE, 0};
    return mrw_render_target_reserve(&view->overlay, device, layout, error);
}

/* The host's framebuffer may have no alpha, so a transparent overlay is drawn into its own. */
static bool choose_framebuffer(mrw_extra_views *views, extra_view *view, mrw_rectangle seen)
{
    view_frame *frame = &views->frame;
    frame->pass = (mrw_pass_desc){.viewport = frame->setup.viewport, .time = frame->setup.time};
    view->is_transparent = frame->setup.overlay && frame->setup.transparency > 0;
    if (!view->is_transparent)
        return true;
    if (!reserve_overlay(view, seen, views->core.device, &frame->failure) ||
        !mrw_step_prepare(views->core.steps, &mrw_screen_steps[MRW_STEP_COPY], &frame->failure))
        return false;
    frame->pass.framebuffer = view->overlay.framebuffer;
    frame->pass.viewport.x -= seen.x;
    frame->pass.viewport.y -= seen.y;
    return true;
}

static bool copy_overlay(extra_view *view, mrw_rectangle area, mrw_device *device, mrw_error *error)
{
    if (!reserve_overlay(view, area, device, error))
        return false;
    mrw_pixel_copy copy = {.to = view->overlay.framebuffer, .area = area, .copied = MRW_COPY_COLOR};
    return device->backend->commands->copy_pixels(device->backend, &copy) ||
           MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the GL driver refuses to copy the overlay");
}

/* All between `before` and `after`. Returns whether the picture is complete. */
static bool draw_view(mrw_extra_views *views, extra_view *view, float time)
{
    view_frame *frame = &views->frame;
    mrw_device *device = views->core.device;
    if (!may_go_on(views))
        return false;
    mrw_rectangle screen = device->backend->commands->read_viewport(device->backend);
    frame->setup = (mrw_extra_view_setup){.time = time, .screen = screen, .viewport = screen};
    if (view->desc.camera)
        view->desc.camera(view->desc.user, &frame->setup);
    mrw_rectangle seen = mrw_area_intersection(frame->setup.viewport, screen);
    if (!may_go_on(views) || mrw_area_is_empty(seen) || !choose_framebuffer(views, view, seen))
        return false;

    frame->next_pass = MRW_PASS_OPAQUE;
    if (views->host.render)
        views->host.render(views->host.user, &frame->setup);
    else
        render_without_host(views, &frame->setup);
    if (!may_go_on(views))
        return false;
    if (frame->next_pass != MRW_PASS_IMMEDIATE)
        return MRW_FAIL(&frame->failure, MRW_ERROR_CANCELLED,
                        "the host did not run both its passes");
    if (!mrw_end_view(views->core.renderer, frame->scope, &frame->failure))
        return false;
    if (frame->setup.overlay &&
        (view->is_transparent || copy_overlay(view, seen, device, &frame->failure)))
        view->pending_area = seen;
    return frame->failure.code == MRW_OK;
}

static bool run_view(mrw_extra_views *views, extra_view *view, float time, mrw_error *error)
{
    assert(views->is_running && !views->frame.view);
    view_frame *frame = &views->frame;
    *frame = (view_frame){.view = &view->desc, .next_pass = MRW_PASS_IMMEDIATE};
    if (mrw_device_check_current(views->core.device, &frame->failure))
        frame->scope = mrw_begin_view(views->core.renderer, NULL, &frame->failure);
    bool began = frame->failure.code == MRW_OK;
    if (began && view->desc.before)
        view->desc.before(view->desc.user);
    bool complete = draw_view(views, view, time);
    mrw_cancel_view(views->core.renderer, frame->scope);

    bool succeeded = frame->failure.code == MRW_OK || report(views, &frame->failure, error);
    *frame = (view_frame){0};
    if (began && view->desc.after)
        view->desc.after(view->desc.user, complete);
    return succeeded;
}

bool mrw_extra_views_render(mrw_extra_views *views, float time, mrw_error *error)
{
    if (views->is_running)
        return refuse(views, MRW_ERROR_MISUSE, "a callback cannot render the views", error);
    bool succeeded = true;
    /* Those that a callback adds lie past this count. */
    for (uint32_t i = 0, count = views->count; i < count; i++) {
        extra_view *view = &views->list[i];
        view->pending_area = (mrw_rectangle){0};
        if (!view->active)
            continue;
        bool is_first = !views->is_running;
        views->is_running = true;
        if (is_first && views->host.enter)
            views->host.enter(views->host.user);
        succeeded &= run_view(views, view, time, error);
    }
    if (views->is_running && views->host.leave)
        views->host.leave(views->host.user);
    views->is_running = false;
    return succeeded;
}

void mrw_extra_views_present(mrw_extra_views *views)
{
    mrw_device *device = views->core.device;
    for (uint32_t i = 0; i < views->count; i++) {
        extra_view *view = &views->list[i];
        mrw_rectangle area = view->pending_area;
        view->pending_area = (mrw_rectangle){0};
        if (mrw_area_is_empty(area) || !mrw_device_check_current(device, NULL))
            continue;
        mrw_barrier(views->core.renderer);
        mrw_pixel_copy copy = {.from = view->overlay.framebuffer,
                               .area = {0, 0, area.width, area.height},
                               .to_x = area.x,
                               .to_y = area.y,
                               .copied = MRW_COPY_COLOR};
        if (view->is_transparent)
            mrw_step_blit(views->core.steps, MRW_STEP_COPY, &view->overlay.color,
                          (mrw_target){.viewport = area}, &(mrw_step_uniforms){.mask = area}, NULL);
        else
            device->backend->commands->copy_pixels(device->backend, &copy);
    }
}

/* What a view's callbacks draw with. */

/* A view that has ended says why by itself, so its later draws are not logged. */
static bool check_drawing(mrw_extra_views *views, mrw_error *error)
{
    if (!views->frame.is_drawing)
        return refuse(views, MRW_ERROR_MISUSE, "draw only in the opaque and transparent callbacks",
                      error);
    return may_go_on(views) || MRW_FAIL(error, MRW_ERROR_CANCELLED, "the view has ended");
}

void mrw_extra_views_barrier(mrw_extra_views *views)
{
    view_frame *frame = &views->frame;
    if (frame->pass_is_open && may_go_on(views))
        mrw_end_pass(views->core.renderer, &frame->failure);
    frame->pass_is_open = false;
}

bool mrw_extra_views_pose_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                const mrw_pose_desc *bone_source, size_t pose_size,
                                mrw_transform *bones, mrw_error *error)
{
    mrw_error cause;
    mrw_pose_desc follower;
    mrw_transform source_bones[MRW_MAX_BONES];
    mrw_read_descriptor(&follower, sizeof follower, pose, pose_size);
    if (bone_source) {
        if (!mrw_pose_evaluate_sized(views->core.renderer, bone_source, pose_size, source_bones,
                                     &cause)) {
            mrw_locate_error(&cause, "the bone source");
            return report(views, &cause, error);
        }
        follower.parent = bone_source->model;
        follower.parent_bones = source_bones;
    }
    return mrw_pose_evaluate(views->core.renderer, &follower, bones, &cause) ||
           report(views, &cause, error);
}

static bool is_set(const mrw_light *light)
{
    return light->ambient != 0 || light->shade != 0 || !mrw_vec3_is_zero(light->color) ||
           !mrw_vec3_is_zero(light->direction);
}

static mrw_light choose_light(const mrw_light *of_draw, const mrw_light *of_view)
{
    mrw_light light = is_set(of_draw) ? *of_draw : *of_view;
    /* Onto the front of a model that has not been turned. */
    if (is_set(&light) && mrw_vec3_is_zero(light.direction))
        light.direction.x = -1;
    return light;
}

bool mrw_extra_views_draw_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                const mrw_pose_desc *bone_source, size_t pose_size,
                                const mrw_draw_desc *look, size_t look_size, mrw_error *error)
{
    view_frame *frame = &views->frame;
    mrw_transform bones[MRW_MAX_BONES];
    if (!check_drawing(views, error) ||
        (pose && !mrw_extra_views_pose_sized(views, pose, bone_source, pose_size, bones, error)))
        return false;

    mrw_draw_desc draw;
    mrw_read_descriptor(&draw, sizeof draw, look, look_size);
    draw.light = choose_light(&draw.light, &frame->setup.light);
    if (pose) {
        draw.model = pose->model;
        draw.bones = bones;
        draw.origin = (bone_source ? bone_source : pose)->origin;
    }
    mrw_error cause;
    if (!frame->pass_is_open)
        frame->pass_is_open = mrw_begin_pass(views->core.renderer, &frame->pass, &cause);
    return (frame->pass_is_open && mrw_draw(views->core.renderer, &draw, &cause)) ||
           report(views, &cause, error);
}

bool mrw_extra_views_draw_entity(mrw_extra_views *views, void *entity, mrw_error *error)
{
    if (!check_drawing(views, error))
        return false;
    if (!views->host.draw_entity)
        return refuse(views, MRW_ERROR_UNSUPPORTED,
                      "this host cannot draw its brushes and sprites in a view", error);
    if (views->frame.pass.framebuffer)
        return refuse(views, MRW_ERROR_UNSUPPORTED,
                      "a transparent overlay cannot hold the host's brushes and sprites", error);
    mrw_extra_views_barrier(views);
    mrw_error cause = {MRW_ERROR_MISUSE, "the host refused the entity"};
    return views->host.draw_entity(views->host.user, entity, &cause) ||
           report(views, &cause, error);
}

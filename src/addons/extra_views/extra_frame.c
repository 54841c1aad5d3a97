/* A frame of extra views. A callback may do anything to the renderer, so every step asks first
 * whether its view can still go on. */
#include "addons/extra_views/extra_views.h"
#include "core/base/base.h"
#include "core/effects/retained.h"

bool mrw_extra_may_go_on(mrw_extra_views *views)
{
    mrw_extra_turn *turn = &views->turn;
    if (!turn->view || turn->is_cancelled || turn->failure.code != MRW_OK)
        return false;
    if (!mrw_renderer_has_view(views->renderer, turn->scope))
        return MRW_FAIL(&turn->failure, MRW_ERROR_CANCELLED,
                        "it was cancelled by a map change or a lost context");
    return mrw_device_check_current(&views->renderer->device, &turn->failure);
}

void mrw_extra_views_cancel(mrw_extra_views *views)
{
    views->turn.is_cancelled = views->turn.view != NULL;
    mrw_cancel_view(views->renderer, views->turn.scope);
}

static void clear_viewport(mrw_extra_views *views)
{
    mrw_extra_turn *turn = &views->turn;
    mrw_pass_desc pass = {.viewport = turn->setup.viewport,
                          .clear_depth = true,
                          .clear_color = turn->setup.clear_color || turn->setup.overlay,
                          .background = turn->setup.background,
                          .background_alpha = 255};
    if (mrw_begin_pass(views->renderer, &pass, &turn->failure))
        mrw_end_pass(views->renderer, &turn->failure);
}

void mrw_extra_views_run_pass(mrw_extra_views *views, mrw_pass_kind kind, const mrw_camera *camera)
{
    mrw_extra_turn *turn = &views->turn;
    if (kind != turn->next_pass || kind == MRW_PASS_IMMEDIATE || !mrw_extra_may_go_on(views))
        return;
    bool is_first = kind == MRW_PASS_OPAQUE;
    turn->next_pass = MRW_PASS_IMMEDIATE;
    turn->pass = (mrw_pass_desc){.camera = *camera,
                                 .kind = kind,
                                 .viewport = turn->setup.viewport,
                                 .time = turn->setup.time};
    if (is_first)
        clear_viewport(views);

    void (*draw)(void *user) = is_first ? turn->view->opaque : turn->view->transparent;
    turn->is_drawing = true;
    if (draw && mrw_extra_may_go_on(views))
        draw(turn->view->user);
    mrw_extra_views_barrier(views);
    turn->is_drawing = false;
    if (is_first)
        turn->next_pass = MRW_PASS_TRANSPARENT;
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

static bool keep_picture(mrw_extra_view *view, mrw_rectangle area, mrw_device *device,
                         mrw_error *error)
{
    mrw_render_target_layout layout = {
        .width = (uint32_t)area.width, .height = (uint32_t)area.height, .color = MRW_FORMAT_RGBA8};
    if (!mrw_render_target_reserve(&view->picture, device, layout, error))
        return false;
    mrw_pixel_copy copy = {.to = view->picture.framebuffer, .area = area, .copied = MRW_COPY_COLOR};
    if (!device->backend->commands->copy_pixels(device->backend, &copy))
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the GL driver refuses to copy the overlay");
    view->waiting = area;
    return true;
}

/* All between `before` and `after`. Returns whether the picture is complete. */
static bool draw_view(mrw_extra_views *views, mrw_extra_view *view, float time)
{
    mrw_extra_turn *turn = &views->turn;
    mrw_device *device = &views->renderer->device;
    if (!mrw_extra_may_go_on(views))
        return false;
    mrw_rectangle screen = device->backend->commands->read_viewport(device->backend);
    turn->setup = (mrw_extra_view_setup){.time = time, .screen = screen, .viewport = screen};
    if (view->desc.camera)
        view->desc.camera(view->desc.user, &turn->setup);
    mrw_rectangle seen = mrw_area_intersection(turn->setup.viewport, screen);
    if (!mrw_extra_may_go_on(views) || mrw_area_is_empty(seen))
        return false;

    turn->next_pass = MRW_PASS_OPAQUE;
    if (views->host.render)
        views->host.render(views->host.user, &turn->setup);
    else
        render_without_host(views, &turn->setup);
    if (!mrw_extra_may_go_on(views))
        return false;
    if (turn->next_pass != MRW_PASS_IMMEDIATE)
        return MRW_FAIL(&turn->failure, MRW_ERROR_CANCELLED,
                        "the host did not run both its passes");
    return mrw_end_view(views->renderer, turn->scope, &turn->failure) &&
           (!turn->setup.overlay || keep_picture(view, seen, device, &turn->failure));
}

static bool run_view(mrw_extra_views *views, mrw_extra_view *view, float time, mrw_error *error)
{
    mrw_extra_turn *turn = &views->turn;
    *turn = (mrw_extra_turn){.view = &view->desc, .next_pass = MRW_PASS_IMMEDIATE};
    if (mrw_device_check_current(&views->renderer->device, &turn->failure))
        turn->scope = mrw_begin_view(views->renderer, NULL, &turn->failure);
    bool began = turn->failure.code == MRW_OK;
    if (began && view->desc.before)
        view->desc.before(view->desc.user);
    bool complete = draw_view(views, view, time);
    mrw_cancel_view(views->renderer, turn->scope);

    bool succeeded = turn->failure.code == MRW_OK || mrw_extra_report(views, &turn->failure, error);
    *turn = (mrw_extra_turn){0};
    if (began && view->desc.after)
        view->desc.after(view->desc.user, complete);
    return succeeded;
}

bool mrw_extra_views_render(mrw_extra_views *views, float time, mrw_error *error)
{
    if (views->is_running)
        return mrw_extra_refuse(views, MRW_ERROR_MISUSE, "a callback cannot render the views",
                                error);
    bool succeeded = true;
    /* Those that a callback adds lie past this count. */
    for (uint32_t i = 0, count = views->count; i < count; i++) {
        mrw_extra_view *view = &views->list[i];
        view->waiting = (mrw_rectangle){0};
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
    mrw_device *device = &views->renderer->device;
    for (uint32_t i = 0; i < views->count; i++) {
        mrw_extra_view *view = &views->list[i];
        mrw_rectangle area = view->waiting;
        view->waiting = (mrw_rectangle){0};
        if (mrw_area_is_empty(area) || !mrw_device_check_current(device, NULL))
            continue;
        mrw_barrier(views->renderer);
        mrw_pixel_copy copy = {.from = view->picture.framebuffer,
                               .area = {0, 0, area.width, area.height},
                               .to_x = area.x,
                               .to_y = area.y,
                               .copied = MRW_COPY_COLOR};
        device->backend->commands->copy_pixels(device->backend, &copy);
    }
}

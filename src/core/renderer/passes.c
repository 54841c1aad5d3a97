/* Passes, barriers and pauses. */
#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/effects/area.h"
#include "core/renderer/renderer.h"

static void clear(mrw_renderer *renderer, const mrw_pass_desc *desc)
{
    const mrw_view *view = &renderer->queue.run.view;
    mrw_target target = view->target;
    target.clip = mrw_view_viewport(view, renderer->device.backend);
    if (desc->clip.width > 0)
        target.clip = mrw_area_intersection(target.clip, desc->clip);
    const float rgba[] = {(float)desc->background.r / 255, (float)desc->background.g / 255,
                          (float)desc->background.b / 255, (float)desc->background_alpha / 255};
    if (!mrw_area_is_empty(target.clip))
        mrw_device_clear(&renderer->device, &target, desc->clear_color ? rgba : NULL,
                         desc->clear_depth);
    mrw_view_stack_top(&renderer->views)->picking.depth_was_cleared |= desc->clear_depth;
}

bool mrw_begin_pass_sized(mrw_renderer *renderer, const mrw_pass_desc *desc, size_t desc_size,
                          mrw_error *error)
{
    mrw_pass_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (renderer->in_pass)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "a pass is open; call mrw_end_pass first");
    if ((unsigned)given.kind > MRW_PASS_IMMEDIATE)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "the pass's kind is not an mrw_pass_kind");
    if (!mrw_renderer_check_alive(renderer, error) ||
        !mrw_device_check_current(&renderer->device, error) ||
        !mrw_view_build(&renderer->queue.run.view, &given, error))
        return false;

    mrw_queue_discard(&renderer->queue);
    mrw_team_skins_begin_pass(&renderer->store.team_skins,
                              !mrw_view_stack_has_draws(&renderer->views));
    if (renderer->device.timing) {
        mrw_gpu_timer_collect(&renderer->queue.timer, &renderer->device);
        mrw_gpu_timer_collect(&renderer->views.marker.queue.timer, &renderer->device);
    }
    renderer->pass_is_view = renderer->views.depth == 0;
    if (renderer->pass_is_view)
        mrw_view_stack_push(&renderer->views, false);
    if (given.clear_color || given.clear_depth)
        clear(renderer, &given);
    renderer->in_pass = true;
    renderer->pass_kind = given.kind;
    return true;
}

bool mrw_renderer_check_in_pass(const mrw_renderer *renderer, mrw_error *error)
{
    return renderer->in_pass ||
           MRW_FAIL(
               error, MRW_ERROR_MISUSE,
               "no pass is open; call mrw_begin_pass, also after a map change or a lost context");
}

bool mrw_end_pass(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    mrw_end_parts(renderer);
    mrw_queue_drain(&renderer->queue, MRW_END_PASS);
    renderer->in_pass = false;
    bool composited = !renderer->pass_is_view || mrw_renderer_end_view(renderer, error);
    if (!renderer->queue.dropped)
        return composited;
    return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                    "draws were dropped, because the renderer's GL context was not current");
}

void mrw_barrier(mrw_renderer *renderer)
{
    mrw_queue_drain(&renderer->queue, MRW_END_BARRIER);
}

void mrw_pause(mrw_renderer *renderer)
{
    mrw_barrier(renderer);
    renderer->pauses++;
}

void mrw_resume(mrw_renderer *renderer)
{
    renderer->pauses -= renderer->pauses > 0;
}

bool mrw_repeat_run(mrw_renderer *renderer, mrw_error *error)
{
    return mrw_queue_repeat(&renderer->queue, error);
}

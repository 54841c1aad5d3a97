/* Views, the passes inside them, barriers and picking. */
#include "core/base/base.h"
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
    mrw_view_stack_top(&renderer->views)->picking.depth_was_cleared |=
        desc->clear_depth && !(desc->masked & MRW_MASK_DEPTH);
}

bool mrw_begin_pass_sized(mrw_renderer *renderer, const mrw_pass_desc *desc, size_t desc_size,
                          mrw_error *error)
{
    mrw_pass_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_no_pass(renderer, error))
        return false;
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
        mrw_gpu_timer_collect(&renderer->views.masks.queue.timer, &renderer->device);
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

bool mrw_renderer_check_no_pass(const mrw_renderer *renderer, mrw_error *error)
{
    return !renderer->in_pass ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "a pass is open; call mrw_end_pass first");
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

/* Views, and picking in them. */

mrw_view_id mrw_begin_view_sized(mrw_renderer *renderer, const mrw_view_desc *desc,
                                 size_t desc_size, mrw_error *error)
{
    mrw_view_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_renderer_check_alive(renderer, error) || !mrw_renderer_check_no_pass(renderer, error))
        return (mrw_view_id){0};
    if (renderer->views.depth == MRW_MAX_NESTED_VIEWS) {
        mrw_set_error(error, MRW_ERROR_LIMIT, "%d views are open already; end one first",
                      MRW_MAX_NESTED_VIEWS);
        return (mrw_view_id){0};
    }
    return (mrw_view_id){mrw_view_stack_push(&renderer->views, given.pickable)->serial};
}

/* 1 for the outermost, and 0 if it is not open. */
static uint32_t depth_of(const mrw_view_stack *stack, mrw_view_id view)
{
    uint32_t depth = stack->depth;
    while (depth > 0 && stack->views[depth - 1].serial != view.serial)
        depth--;
    return depth;
}

bool mrw_renderer_has_view(const mrw_renderer *renderer, mrw_view_id view)
{
    return depth_of(&renderer->views, view) > 0;
}

static bool check_innermost(const mrw_renderer *renderer, mrw_view_id view, mrw_error *error)
{
    uint32_t depth = depth_of(&renderer->views, view);
    if (depth == 0)
        return MRW_FAIL(error, MRW_ERROR_STALE_ID,
                        "the view has ended, or was cancelled by a map change or a lost context");
    if (depth != renderer->views.depth)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "a view inside this one is open; end that first");
    return mrw_renderer_check_no_pass(renderer, error);
}

bool mrw_composite_view(mrw_renderer *renderer, mrw_view_id view, mrw_error *error)
{
    return check_innermost(renderer, view, error) &&
           mrw_view_stack_composite(&renderer->views, error);
}

/* Composites and ends the innermost view. */
static bool end_innermost_view(mrw_renderer *renderer, mrw_error *error)
{
    assert(!renderer->in_pass);
    bool complete = mrw_view_stack_composite(&renderer->views, error);
    mrw_view_stack_pop_to(&renderer->views, renderer->views.depth - 1);
    return complete;
}

bool mrw_end_pass(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_in_pass(renderer, error))
        return false;
    mrw_end_parts(renderer);
    mrw_queue_drain(&renderer->queue, MRW_END_PASS);
    renderer->in_pass = false;
    bool composited = !renderer->pass_is_view || end_innermost_view(renderer, error);
    if (!renderer->queue.dropped)
        return composited;
    return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                    "draws were dropped, because the renderer's GL context was not current");
}

bool mrw_end_view(mrw_renderer *renderer, mrw_view_id view, mrw_error *error)
{
    return check_innermost(renderer, view, error) && end_innermost_view(renderer, error);
}

void mrw_cancel_view(mrw_renderer *renderer, mrw_view_id view)
{
    uint32_t depth = depth_of(&renderer->views, view);
    if (depth > 0)
        mrw_renderer_discard_work(renderer, depth - 1);
}

void mrw_secure_views(mrw_renderer *renderer)
{
    mrw_view_stack_flush_masks(&renderer->views);
}

/* Returns the view with all its draws in its mask, or NULL. */
static mrw_open_view *prepare_to_pick(mrw_renderer *renderer, mrw_view_id id, mrw_error *error)
{
    if (!check_innermost(renderer, id, error) ||
        !mrw_device_check_current(&renderer->device, error))
        return NULL;
    mrw_open_view *view = mrw_view_stack_top(&renderer->views);
    if (!view->pickable) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "set pickable in the mrw_view_desc");
        return NULL;
    }
    if (view->failure.code == MRW_OK)
        mrw_picking_flush_mask(&view->picking, &view->failure);
    if (view->failure.code == MRW_OK)
        return view;
    mrw_copy_error(error, &view->failure);
    return NULL;
}

const mrw_pick_result *mrw_get_pick(mrw_renderer *renderer, mrw_view_id view, int32_t x, int32_t y,
                                    mrw_error *error)
{
    const mrw_open_view *open = prepare_to_pick(renderer, view, error);
    if (!open)
        return NULL;
    renderer->views.last_pick = mrw_picking_read(&open->picking, x, y);
    return &renderer->views.last_pick;
}

bool mrw_pick(mrw_renderer *renderer, mrw_view_id view, int32_t x, int32_t y, mrw_hit *hit,
              mrw_error *error)
{
    const mrw_pick_result *result = mrw_get_pick(renderer, view, x, y, error);
    *hit = result ? result->hit : (mrw_hit){0};
    return result != NULL;
}

bool mrw_highlight(mrw_renderer *renderer, mrw_view_id view, const mrw_hit *hit, mrw_error *error)
{
    const mrw_open_view *open = prepare_to_pick(renderer, view, error);
    return open && mrw_picking_highlight(&open->picking, hit, error);
}

uint64_t mrw_get_retained_mask_pixels(const mrw_renderer *renderer)
{
    return mrw_masks_idle_pixels(&renderer->views.masks);
}

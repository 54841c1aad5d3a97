#include "core/effects/view_stack.h"

#include "core/base/base.h"

#include <math.h>

#define DEFAULT_MASK_BUDGET (512u * 1024u)

void mrw_view_stack_init(mrw_view_stack *stack, mrw_pipeline *pipeline, mrw_pose_pool *poses,
                         const mrw_renderer_desc *desc)
{
    mrw_device *device = pipeline->store->device;
    stack->steps = (mrw_steps){.device = device};
    stack->compositor = (mrw_compositor){.device = device, .steps = &stack->steps};
    stack->masks = (mrw_mask_renderer){.device = device, .steps = &stack->steps};
    mrw_queue_init(&stack->masks.queue, pipeline, desc->schedule, desc->queue_budget);
    stack->masks.queue.run.marks = true;
    stack->poses = poses;
    stack->retained_budget = desc->queue_budget ? desc->queue_budget : MRW_DEFAULT_QUEUE_BUDGET;
    stack->mask_budget = desc->mask_budget ? desc->mask_budget : DEFAULT_MASK_BUDGET;
    for (mrw_open_view *view = stack->views; view < stack->views + MRW_MAX_NESTED_VIEWS; view++) {
        view->effects.source.masks = view->picking.source.masks = &stack->masks;
        view->picking.silhouette = MRW_EMPTY_SILHOUETTE;
    }
}

mrw_open_view *mrw_view_stack_push(mrw_view_stack *stack, bool pickable)
{
    assert(stack->depth < MRW_MAX_NESTED_VIEWS);
    mrw_open_view *view = &stack->views[stack->depth++];
    view->serial = ++stack->last_serial;
    view->pickable = pickable;
    view->draw_count = 0;
    view->has_view_target = false;
    view->failure.code = MRW_OK;
    return view;
}

static bool find_view_target(mrw_open_view *view, const mrw_run *run, const mrw_device *device)
{
    if (!view->has_view_target && mrw_device_check_current(device, &view->failure)) {
        view->effects.source.view_target = mrw_view_target_of(&run->view, device->backend);
        view->has_view_target = true;
    }
    return view->has_view_target;
}

static mrw_pose *capture_pose(mrw_pose_pool *poses, const mrw_run *run, const mrw_packet *packet,
                              mrw_error *error)
{
    mrw_packet_record record = mrw_run_record(run, packet);
    const void *bones = run->stream.texels + record.bones;
    const void *light_bones = run->stream.texels + record.light_bones;
    mrw_palette palette = {bones, light_bones != bones ? light_bones : NULL, packet->bone_count};
    return mrw_pose_capture(poses, &palette, error);
}

/* Retains the entity's packets that directly precede `end`. Those of no entity may lie between. */
static void retain_earlier(mrw_view_stack *stack, mrw_run *run, mrw_packet *end, uint32_t entity)
{
    mrw_open_view *view = mrw_view_stack_top(stack);
    mrw_packet *packet = end;
    while (packet > run->packets && !packet[-1].is_retained &&
           (packet[-1].entity == entity || packet[-1].entity == 0))
        packet--;
    for (; packet < end; packet++) {
        if (packet->entity != entity || packet->layer != MRW_LAYER_SURFACE)
            continue;
        packet->is_retained = true;
        mrw_pose *pose = capture_pose(stack->poses, run, packet, &view->failure);
        if (pose)
            mrw_effect_list_add(&view->effects, &(mrw_queued_packet){run, packet, NULL, pose, 0},
                                false, &view->failure);
        mrw_pose_release(pose);
    }
}

void mrw_view_stack_end_run(void *stack, mrw_run *run)
{
    mrw_packet *end = run->packets + run->packet_count;
    if ((run->view.target.state.masked & MRW_MASK_COLOR) == MRW_MASK_COLOR)
        return;
    while (end > run->packets && end[-1].entity == 0)
        end--;
    if (end > run->packets)
        retain_earlier(stack, run, end, end[-1].entity);
}

/* The furthest that a surface, which may be NULL, moves a vertex, in pixels. It may be infinite. */
static float displacement_of(const mrw_surface *surface)
{
    if (surface && surface->program->vertex)
        return INFINITY;
    /* A corner doubles an ink line, and the edge of a wide view stretches it again. */
    return 4 * mrw_ink_width(surface) + mrw_role_value(surface, MRW_ROLE_GLITCH_AMOUNT) *
                                            mrw_role_value(surface, MRW_ROLE_GLITCH_DISPLACEMENT);
}

static float find_displacement(const mrw_run *run, const mrw_packet *packet,
                               const mrw_surface *const *surfaces)
{
    float furthest = 0;
    for (uint32_t i = 0; surfaces && i < packet->mesh_count; i++) {
        uint32_t texture = run->meshes[packet->first_mesh + i].texture_index;
        furthest = fmaxf(furthest, displacement_of(surfaces[texture]));
    }
    return furthest;
}

static void retain(mrw_open_view *view, const mrw_queued_packet *queued, bool at_once)
{
    if (queued->packet->is_retained)
        mrw_effect_list_add(&view->effects, queued, at_once, &view->failure);
    if (view->pickable &&
        mrw_picking_add(&view->picking, queued, &view->effects.source.view_target,
                        &view->failure) &&
        at_once)
        mrw_picking_flush_mask(&view->picking, &view->failure);
}

void mrw_view_stack_add_draw(mrw_view_stack *stack, mrw_run *run, uint32_t packet_count,
                             const mrw_checked_draw *draw, bool at_once)
{
    assert(packet_count > 0 && packet_count <= run->packet_count);
    mrw_open_view *view = mrw_view_stack_top(stack);
    mrw_packet *end = run->packets + run->packet_count, *first = end - packet_count;
    uint32_t entity = draw->desc->entity;
    const uint8_t masked = run->view.target.state.masked & MRW_MASK_COLOR;
    bool shows = masked != MRW_MASK_COLOR, has_effect = shows && mrw_draw_has_effect(draw);
    bool retains =
        (shows && entity && mrw_effect_list_select(&view->effects, entity)) || has_effect;
    if ((has_effect || view->pickable) && !find_view_target(view, run, stack->masks.device))
        return;
    if (has_effect) {
        view->effects.source.view_target.target.state.masked = masked;
        view->effects.source.view_target.brightest = run->view.uniforms.brightest;
    }
    if (has_effect && entity)
        retain_earlier(stack, run, first, entity);

    mrw_pose *pose = draw->pose ? mrw_pose_retain(draw->pose) : NULL;
    for (mrw_packet *packet = first; packet < end; packet++) {
        if (packet->layer != MRW_LAYER_SURFACE)
            continue;
        packet->displacement = find_displacement(run, packet, draw->surfaces);
        packet->is_retained = retains;
        if (!retains && !view->pickable)
            continue;
        pose = pose ? pose : capture_pose(stack->poses, run, packet, &view->failure);
        if (pose)
            retain(view, &(mrw_queued_packet){run, packet, draw, pose, view->draw_count - 1},
                   at_once);
    }
    mrw_pose_release(pose);
}

void mrw_view_stack_flush_masks(mrw_view_stack *stack)
{
    for (mrw_open_view *view = stack->views; view < stack->views + stack->depth; view++) {
        mrw_effect_list_flush_masks(&view->effects, &view->failure);
        mrw_picking_flush_mask(&view->picking, &view->failure);
    }
}

bool mrw_view_stack_composite(mrw_view_stack *stack, mrw_error *error)
{
    mrw_open_view *view = mrw_view_stack_top(stack);
    mrw_effect_list_composite(&view->effects, &stack->compositor, &view->failure);
    mrw_effect_list_clear(&view->effects, SIZE_MAX);
    if (view->failure.code == MRW_OK)
        return true;
    mrw_copy_error(error, &view->failure);
    view->failure.code = MRW_OK;
    return MRW_FAIL_IN(error, "an effect was left out");
}

void mrw_view_stack_pop_to(mrw_view_stack *stack, uint32_t depth)
{
    while (stack->depth > depth) {
        mrw_open_view *view = &stack->views[--stack->depth];
        mrw_effect_list_clear(&view->effects, stack->retained_budget);
        mrw_picking_clear(&view->picking, stack->retained_budget);
    }
    mrw_masks_trim(&stack->masks, stack->mask_budget);
}

void mrw_view_stack_release(mrw_view_stack *stack)
{
    assert(stack->depth == 0);
    for (int i = 0; i < MRW_MAX_NESTED_VIEWS; i++) {
        mrw_effect_list_clear(&stack->views[i].effects, 0);
        mrw_picking_clear(&stack->views[i].picking, 0);
    }
    mrw_masks_release(&stack->masks);
    mrw_compositor_release(&stack->compositor);
    mrw_vertex_buffer_release(&stack->steps.corners, stack->steps.device);
}

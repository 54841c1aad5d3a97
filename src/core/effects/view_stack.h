/* The open views, and what they share. A view's storage stays with its depth for the next one. */
#ifndef MRW_EFFECTS_VIEW_STACK_H
#define MRW_EFFECTS_VIEW_STACK_H

#include "core/effects/compositor.h"
#include "core/effects/picking.h"

#include <assert.h>

/* A view between its beginning and its end, in the stack. */
typedef struct mrw_open_view {
    uint64_t serial;
    bool pickable;
    uint32_t draw_count;
    bool has_view_target; /* in its effects; GL is asked only once something needs it */
    mrw_effect_list effects;
    mrw_picking picking;
    mrw_error failure; /* of a step that had no caller to tell */
} mrw_open_view;

/* The renderer owns it. */
typedef struct mrw_view_stack {
    mrw_open_view views[MRW_MAX_NESTED_VIEWS];
    uint32_t depth;
    uint64_t last_serial;

    mrw_steps steps;
    mrw_mask_renderer masks;
    mrw_compositor compositor;
    mrw_pick_result last_pick;
    mrw_pose_pool *poses;
    size_t retained_budget; /* in bytes, for each of effects and picking */
    uint64_t mask_budget;   /* in pixels */
} mrw_view_stack;

void mrw_view_stack_init(mrw_view_stack *stack, mrw_pipeline *pipeline, mrw_pose_pool *poses,
                         const mrw_renderer_desc *desc);

mrw_open_view *mrw_view_stack_push(mrw_view_stack *stack, bool pickable);

static inline mrw_open_view *mrw_view_stack_top(mrw_view_stack *stack)
{
    assert(stack->depth > 0);
    return &stack->views[stack->depth - 1];
}

static inline bool mrw_view_stack_has_draws(const mrw_view_stack *stack)
{
    for (uint32_t i = 0; i < stack->depth; i++) {
        if (stack->views[i].draw_count > 0)
            return true;
    }
    return false;
}

/* False for most draws, which then need no call. */
static inline bool mrw_view_stack_wants(mrw_view_stack *stack, const mrw_checked_draw *draw)
{
    const mrw_open_view *view = mrw_view_stack_top(stack);
    return draw->surfaces || view->effects.entity_count > 0 || view->pickable;
}

/* Shows the innermost view a draw: the last `packet_count` of the run. With `at_once`, nothing of
 * it waits. A draw with no effect is not copied, since the run has it for as long as it lasts. */
void mrw_view_stack_add_draw(mrw_view_stack *stack, mrw_run *run, uint32_t packet_count,
                             const mrw_checked_draw *draw, bool at_once);

/* For mrw_queue.before_drain. Keeps the run's last entity, whose next draw may have an effect. */
void mrw_view_stack_end_run(void *stack, mrw_run *run);

/* After this no view refers to a model, an image, a skin or a program. */
void mrw_view_stack_flush_masks(mrw_view_stack *stack);

bool mrw_view_stack_composite(mrw_view_stack *stack, mrw_error *error);

/* Ends the views past this depth, and draws nothing. */
void mrw_view_stack_pop_to(mrw_view_stack *stack, uint32_t depth);

/* No view may be open. Keeps the programs. */
void mrw_view_stack_release(mrw_view_stack *stack);

#endif

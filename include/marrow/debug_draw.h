/* What a model is made of, drawn over it: for viewers, and for finding out why a shot missed.
 *
 * Threads: only the thread that owns the renderer, with its GL context current. */
#ifndef MARROW_DEBUG_DRAW_H
#define MARROW_DEBUG_DRAW_H

#include <marrow/model.h>

MRW_BEGIN_DECLARATIONS

/* These three show through the model. */
#define MRW_SHOW_BONES 0x01u       /* orange, narrowing from parent to child, with white joints */
#define MRW_SHOW_HITBOXES 0x02u    /* a colour for each group; fainter where they are hidden */
#define MRW_SHOW_ATTACHMENTS 0x04u /* magenta, numbered, and tied to their bones */

#define MRW_SHOW_NORMALS 0x08u   /* cyan */
#define MRW_SHOW_WIREFRAME 0x10u /* green */
#define MRW_SHOW_BOUNDS 0x20u    /* yellow: the box of mrw_pose_tight_bounds */

typedef struct mrw_debug_draw_desc {
    mrw_model_id model;
    const mrw_transform *bones; /* one for each bone of the model */
    uint32_t body;
    uint32_t show; /* MRW_SHOW_* */
} mrw_debug_draw_desc;

MRW_API bool mrw_debug_draw_sized(mrw_renderer *renderer, const mrw_debug_draw_desc *desc,
                                  size_t desc_size, mrw_error *error);

/* A barrier, after which it draws at once, in the open pass but past its clip plane. It writes no
 * depth, so call it after all the models, and in a later pass if it is to cover their effects. */
static inline bool mrw_debug_draw(mrw_renderer *renderer, const mrw_debug_draw_desc *desc,
                                  mrw_error *error)
{
    return mrw_debug_draw_sized(renderer, desc, sizeof *desc, error);
}

MRW_END_DECLARATIONS

#endif

/* Views: the passes that make one picture. A view gathers the entities whose materials ask for an
 * occluded fill, an outline or a glow, and draws those effects at its end, against the finished
 * depth. It can also say what was drawn under a point.
 *
 * A pass outside any view is a view by itself. A view with no effect costs no GL call. Views nest,
 * and a pass belongs to the innermost. No call here may be made while a pass is open.
 *
 * All passes of a view draw to the same framebuffer, viewport and clip. If those are the host's,
 * they must be current again when it is composited. A host's masked skins must live until it ends.
 *
 * Threads: only the thread that owns the renderer, with its GL context current. */
#ifndef MARROW_VIEWS_H
#define MARROW_VIEWS_H

#include <marrow/model.h>

MRW_BEGIN_DECLARATIONS

#define MRW_MAX_NESTED_VIEWS 8

/* Zeroed is null. No id is given out twice. */
typedef struct mrw_view_id {
    uint64_t serial;
} mrw_view_id;

static inline bool mrw_view_is_null(mrw_view_id view)
{
    return view.serial == 0;
}

typedef struct mrw_view_desc {
    bool pickable; /* keeps every draw, for mrw_pick */
} mrw_view_desc;

MRW_API mrw_view_id mrw_begin_view_sized(mrw_renderer *renderer, const mrw_view_desc *desc,
                                         size_t desc_size, mrw_error *error);

/* `desc` may be NULL. MRW_ERROR_LIMIT past MRW_MAX_NESTED_VIEWS. A phase, such as a map change or a
 * lost context, cancels every view. */
static inline mrw_view_id mrw_begin_view(mrw_renderer *renderer, const mrw_view_desc *desc,
                                         mrw_error *error)
{
    return mrw_begin_view_sized(renderer, desc, sizeof *desc, error);
}

/* Draws the effects gathered so far, and goes on: before a view model, for instance. The view must
 * be the innermost. On failure some effects are missing, and the picture is otherwise whole. */
MRW_API bool mrw_composite_view(mrw_renderer *renderer, mrw_view_id view, mrw_error *error);

/* Composites, and ends the view even if that fails. */
MRW_API bool mrw_end_view(mrw_renderer *renderer, mrw_view_id view, mrw_error *error);

/* Ends the view and those inside it, and draws no effect. A pass that is open in it ends too,
 * without its queued draws. A stale id is ignored. */
MRW_API void mrw_cancel_view(mrw_renderer *renderer, mrw_view_id view);

/* Turns the draws that open views have gathered into masks now, and composites nothing. Call it
 * before code that may change or delete a host's skin. It may be called inside a pass. */
MRW_API void mrw_secure_views(mrw_renderer *renderer);

typedef struct mrw_hit {
    mrw_model_id model; /* null where no model was drawn */
    uint32_t texture;   /* its index in that model */
    uint32_t entity;    /* as the draw gave it */
    uint32_t draw;      /* 0 for the view's first mrw_draw or mrw_begin_parts, and so on */
} mrw_hit;

/* The nearest model surface at a pixel of the framebuffer, counted from its lower left. It sees
 * through holes, dissolve and noise, and through whatever the host drew. It waits for the GPU. */
MRW_API bool mrw_pick(mrw_renderer *renderer, mrw_view_id view, int32_t x, int32_t y, mrw_hit *hit,
                      mrw_error *error);

typedef struct mrw_pick_result {
    mrw_hit hit;       /* where its model is null, the rest is zeros */
    float depth;       /* 0 to 1, as that draw's pass writes it to the depth buffer */
    mrw_vec3 position; /* in the world, at the pixel's centre; a polygon offset moves it */
} mrw_pick_result;

/* mrw_pick, with the place of the hit. Valid until the next pick; NULL on failure. */
MRW_API const mrw_pick_result *mrw_get_pick(mrw_renderer *renderer, mrw_view_id view, int32_t x,
                                            int32_t y, mrw_error *error);

/* Draws a border round all that can be seen of this texture of this draw. */
MRW_API bool mrw_highlight(mrw_renderer *renderer, mrw_view_id view, const mrw_hit *hit,
                           mrw_error *error);

MRW_END_DECLARATIONS

#endif

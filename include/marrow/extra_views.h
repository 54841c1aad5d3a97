/* Extra views: small scenes with a camera of their own, such as a player in a menu, which are drawn
 * once a frame before the host's main view. Inside an engine, see goldsrc_views.h.
 *
 * A view draws into its viewport of the framebuffer that is bound. The main view then covers it, so
 * either copy it out in `after`, or make it an overlay.
 *
 * A callback may call the renderer, and destroy neither it nor the manager. A phase, such as a lost
 * context, cancels the view under way. Whatever fails is also logged, but not again in each frame.
 *
 * Threads: only the thread that owns the renderer. */
#ifndef MARROW_EXTRA_VIEWS_H
#define MARROW_EXTRA_VIEWS_H

#include <marrow/draw.h>
#include <marrow/pose.h>

MRW_BEGIN_DECLARATIONS

#define MRW_MAX_EXTRA_VIEWS 32

typedef struct mrw_extra_views mrw_extra_views;

/* Zeroed is null. No id is given out twice. */
typedef struct mrw_extra_view_id {
    uint64_t serial;
} mrw_extra_view_id;

static inline bool mrw_extra_view_is_null(mrw_extra_view_id view)
{
    return view.serial == 0;
}

/* One frame of a view. The first three fields arrive filled in, and the rest zeroed. */
typedef struct mrw_extra_view_setup {
    float time;             /* in seconds */
    mrw_rectangle screen;   /* the host's viewport */
    mrw_rectangle viewport; /* at first the screen. One that is empty, or off it, skips the view. */
    mrw_vec3 origin, angles; /* as in mrw_camera_desc */
    float fov_y;             /* likewise. A host that renders the view uses its own instead. */
    mrw_light light;         /* a direction of zeros means along -X */
    bool clear_color;        /* depth is always cleared */
    mrw_rgb background;
    bool overlay; /* clears the colour too, and keeps the picture for mrw_extra_views_present */
    /* Of an overlay's background, from 0 to 1. Above 0 the view is drawn into a framebuffer of
     * Marrow's, so it holds only Marrow's models and their effects. */
    float transparency;
} mrw_extra_view_setup;

/* Called in this order. Any may be NULL. */
typedef struct mrw_extra_view_desc {
    void (*before)(void *user);
    void (*camera)(void *user, mrw_extra_view_setup *setup);
    void (*opaque)(void *user);
    void (*transparent)(void *user);
    /* Follows every `before`. Unless the picture is `complete`, the context may be gone. */
    void (*after)(void *user, bool complete);
    void *user;
} mrw_extra_view_desc;

/* The host's part. Any function may be NULL. */
typedef struct mrw_extra_views_desc {
    /* Round all the views of a frame that has an active one, to force and restore the
     * host's state. */
    void (*enter)(void *user);
    void (*leave)(void *user);
    /* For a host that sets up each view itself. It calls mrw_extra_views_run_pass twice. */
    void (*render)(void *user, const mrw_extra_view_setup *setup);
    /* For mrw_extra_views_draw_entity. `error` is never NULL. */
    bool (*draw_entity)(void *user, void *entity, mrw_error *error);
    void *user;
} mrw_extra_views_desc;

MRW_API mrw_extra_views *mrw_extra_views_create_sized(mrw_renderer *renderer,
                                                      const mrw_extra_views_desc *desc,
                                                      size_t desc_size, mrw_error *error);
MRW_API mrw_extra_view_id mrw_extra_views_add_sized(mrw_extra_views *views,
                                                    const mrw_extra_view_desc *desc,
                                                    size_t desc_size, mrw_error *error);
MRW_API bool mrw_extra_views_pose_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                        const mrw_pose_desc *bone_source, size_t pose_size,
                                        mrw_transform *bones, mrw_error *error);
MRW_API bool mrw_extra_views_draw_sized(mrw_extra_views *views, const mrw_pose_desc *pose,
                                        const mrw_pose_desc *bone_source, size_t pose_size,
                                        const mrw_draw_desc *look, size_t look_size,
                                        mrw_error *error);

/* Makes no GL call. `desc` may be NULL. */
static inline mrw_extra_views *
mrw_extra_views_create(mrw_renderer *renderer, const mrw_extra_views_desc *desc, mrw_error *error)
{
    return mrw_extra_views_create_sized(renderer, desc, sizeof *desc, error);
}

/* Call it before the renderer is destroyed. NULL is ignored. */
MRW_API void mrw_extra_views_destroy(mrw_extra_views *views);

/* The view starts active, and runs after those before it. Added in a callback, it starts in the
 * next frame. */
static inline mrw_extra_view_id
mrw_extra_views_add(mrw_extra_views *views, const mrw_extra_view_desc *desc, mrw_error *error)
{
    return mrw_extra_views_add_sized(views, desc, sizeof *desc, error);
}

/* Fails in a callback, where a view can be made inactive instead. */
MRW_API bool mrw_extra_views_remove(mrw_extra_views *views, mrw_extra_view_id view,
                                    mrw_error *error);
MRW_API bool mrw_extra_views_set_active(mrw_extra_views *views, mrw_extra_view_id view, bool active,
                                        mrw_error *error);

/* Runs every active view; with none it does nothing. No pass may be open. A view that fails does
 * not stop the others, and the error is the last one's. Fails in a callback. */
MRW_API bool mrw_extra_views_render(mrw_extra_views *views, float time, mrw_error *error);

/* After the main view: puts this frame's overlays back where they were drawn, once. */
MRW_API void mrw_extra_views_present(mrw_extra_views *views);

/* In the host's `render`: runs the opaque callback, then the transparent one, under the host's
 * camera. A call out of that order is ignored. */
MRW_API void mrw_extra_views_run_pass(mrw_extra_views *views, mrw_pass_kind kind,
                                      const mrw_camera *camera);

/* As mrw_pose_evaluate, at any time. `bone_source` is NULL, or is evaluated first and becomes the
 * parent: a player, for the weapon in its hand. */
static inline bool mrw_extra_views_pose(mrw_extra_views *views, const mrw_pose_desc *pose,
                                        const mrw_pose_desc *bone_source, mrw_transform *bones,
                                        mrw_error *error)
{
    return mrw_extra_views_pose_sized(views, pose, bone_source, sizeof *pose, bones, error);
}

/* In `opaque` or `transparent`: poses a model and draws it, or on failure draws nothing. `look` may
 * be NULL; if its light is not all zeros, it replaces the view's for this draw. With no `pose`, the
 * model and the bones are those of `look`. */
static inline bool mrw_extra_views_draw(mrw_extra_views *views, const mrw_pose_desc *pose,
                                        const mrw_pose_desc *bone_source, const mrw_draw_desc *look,
                                        mrw_error *error)
{
    return mrw_extra_views_draw_sized(views, pose, bone_source, sizeof *pose, look, sizeof *look,
                                      error);
}

/* In the same two: has the host draw a brush or a sprite of its own, after the models so far. */
MRW_API bool mrw_extra_views_draw_entity(mrw_extra_views *views, void *entity, mrw_error *error);

/* Submits the view's models and ends their pass. Call it before drawing by any other means. */
MRW_API void mrw_extra_views_barrier(mrw_extra_views *views);

/* In a callback: drops what this view has queued, and goes on to its `after`. That is no error. */
MRW_API void mrw_extra_views_cancel(mrw_extra_views *views);

MRW_END_DECLARATIONS

#endif

/* The view model's own field of view. It goes into GL's projection for the length of the draw, so
 * that it also holds for a part that the engine draws. */
#ifndef MRW_INTERCEPTOR_VIEW_MODEL_H
#define MRW_INTERCEPTOR_VIEW_MODEL_H

#include <marrow/goldsrc.h>

/* The interceptor's. Zeroed leaves the view model alone. */
typedef struct mrw_view_model {
    float wanted_fov;
    bool has_own_projection; /* in GL now */

    /* Of its last draw. Events come before the engine sets up the next view, so the camera is kept
     * in the model's own space, where it stays as the player turns. */
    mrw_camera camera;
    float fov;
} mrw_view_model;

void mrw_set_view_model_projection(mrw_interceptor *self);
void mrw_restore_world_projection(mrw_interceptor *self);

/* Before an entity's events. Flashes and beams are drawn with the world, so the view model's
 * attachments move to where the world's camera sees them in the same place. */
void mrw_move_view_model_attachments(mrw_interceptor *self);

#endif

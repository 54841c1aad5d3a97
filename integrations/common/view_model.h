/* How the game shows a view model, for the command line and the editor. */
#ifndef MARROW_COMMON_VIEW_MODEL_H
#define MARROW_COMMON_VIEW_MODEL_H

#include <marrow/base.h>

#include <math.h>

#define VIEW_MODEL_FOV 90.0f

/* From the eye. */
#define VIEW_MODEL_ORIGIN ((mrw_vec3){0, 0, -1})

/* The full angle of a picture that is `ratio` times as long as one of `angle`. */
static inline float stretch_fov(float angle, float ratio)
{
    const float to_half_radians = 3.14159265f / 360;
    return atanf(tanf(angle * to_half_radians) * ratio) / to_half_radians;
}

/* The game's `fov` is across a picture of 4:3, or a narrower one. A wider one shows more. */
static inline float view_model_fov_y(float fov, float aspect)
{
    return stretch_fov(fov, fmaxf(0.75f, 1 / aspect));
}

#endif

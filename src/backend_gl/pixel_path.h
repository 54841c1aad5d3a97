/* Puts the settings that act on pixels going to or from GL at their defaults, and back. */
#ifndef MRW_BACKEND_GL_PIXEL_PATH_H
#define MRW_BACKEND_GL_PIXEL_PATH_H

#include "backend_gl/backend.h"

typedef enum mrw_pixel_direction {
    MRW_PIXELS_TO_GL,
    MRW_PIXELS_FROM_GL
} mrw_pixel_direction;

typedef struct mrw_pixel_path {
    mrw_pixel_direction direction;
    GLint buffer;
    GLint storage[7];
    GLfloat transfer[9];
} mrw_pixel_path;

mrw_pixel_path mrw_pixel_path_clear(const mrw_gl_backend *self, mrw_pixel_direction direction);
void mrw_pixel_path_restore(const mrw_gl_backend *self, const mrw_pixel_path *saved);

#endif

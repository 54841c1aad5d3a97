/* A backend carries a renderer's GL commands to one context: the host's own (gl.h), an offscreen
 * one (offscreen.h) or a mock (mock.h). Whoever created it destroys it, after the renderers that
 * use it have been destroyed or told that the context is lost. */
#ifndef MARROW_BACKEND_H
#define MARROW_BACKEND_H

typedef struct mrw_backend mrw_backend;

/* The raster state of a draw call, as the mock reports it. */

typedef enum mrw_blend {
    MRW_BLEND_OFF,
    MRW_BLEND_ALPHA,        /* alpha, 1 - alpha */
    MRW_BLEND_ADD,          /* one, one */
    MRW_BLEND_ADD_BY_ALPHA, /* alpha, one */
    MRW_BLEND_PREMULTIPLIED /* one, 1 - alpha */
} mrw_blend;

typedef enum mrw_visible_faces {
    MRW_FACES_CLOCKWISE,
    MRW_FACES_COUNTERCLOCKWISE,
    MRW_FACES_BOTH
} mrw_visible_faces;

#endif

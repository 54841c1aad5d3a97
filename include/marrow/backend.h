/* A backend carries a renderer's GL commands to one context: the host's own (gl.h), an offscreen
 * one (offscreen.h) or a mock (mock.h). Whoever created it destroys it, after the renderers that
 * use it have been destroyed or told that the context is lost. */
#ifndef MARROW_BACKEND_H
#define MARROW_BACKEND_H

typedef struct mrw_backend mrw_backend;

#endif

/* The editor's own GL: framebuffers for Marrow to draw into. The context must be current. */
#ifndef MARROW_EDITOR_CANVAS_H
#define MARROW_EDITOR_CANVAS_H

#include <marrow/gl.h>

/* Zeroed is empty. */
typedef struct canvas {
    uint32_t framebuffer, buffers[2];
    int32_t width, height;
} canvas;

/* For mrw_gl_desc. */
mrw_gl_function find_gl_function(void *user, const char *name);

/* Does nothing if it has that size. It keeps the framebuffer that is bound. */
void canvas_resize(canvas *self, int32_t width, int32_t height, bool multisampled);
void canvas_release(canvas *self);

/* Resolves it into the framebuffer that is bound. */
void canvas_present(const canvas *self);

/* RGBA, top row first. It must not be multisampled. */
void canvas_read(const canvas *self, uint8_t *rgba);

#endif

#include "canvas.h"

#include <epoxy/egl.h>

/* Every GL 3.3 has this many. */
#define SAMPLES 4

/* Through libglvnd, EGL's functions serve a GLX context too. */
mrw_gl_function find_gl_function(void *user, const char *name)
{
    (void)user;
    return eglGetProcAddress(name);
}

/* Returns the one that was bound. */
static GLuint bind_for_reading(GLuint framebuffer)
{
    GLint bound = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    return (GLuint)bound;
}

void canvas_resize(canvas *self, int32_t width, int32_t height, bool multisampled)
{
    static const GLenum formats[] = {GL_RGBA8, GL_DEPTH24_STENCIL8};
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    if (self->width == width && self->height == height)
        return;
    canvas_release(self);
    *self = (canvas){.width = width, .height = height};
    glGenFramebuffers(1, &self->framebuffer);
    glGenRenderbuffers(2, self->buffers);
    GLuint bound = bind_for_reading(self->framebuffer);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, self->buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, multisampled ? SAMPLES : 0, formats[i],
                                         width, height);
        glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER,
                                  self->buffers[i]);
    }
    bind_for_reading(bound);
}

void canvas_release(canvas *self)
{
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteRenderbuffers(2, self->buffers);
    *self = (canvas){0};
}

void canvas_present(const canvas *self)
{
    GLuint bound = bind_for_reading(self->framebuffer);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    bind_for_reading(bound);
}

void canvas_read(const canvas *self, uint8_t *rgba)
{
    GLuint bound = bind_for_reading(self->framebuffer);
    for (int32_t row = 0; row < self->height; row++)
        glReadPixels(0, self->height - 1 - row, self->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     rgba + (size_t)row * (size_t)self->width * 4);
    bind_for_reading(bound);
}

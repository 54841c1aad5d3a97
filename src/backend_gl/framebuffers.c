/* Creating, describing, copying and reading framebuffers. */
#include "backend_gl/pixel_path.h"

#include "core/base/memory.h"

typedef struct bindings {
    GLuint read, draw;
} bindings;

/* A name of 0 stands for the framebuffer that the host draws to. Returns what was bound. */
static bindings bind(const GladGLContext *gl, GLuint read, GLuint draw)
{
    bindings host = {(GLuint)mrw_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING),
                     (GLuint)mrw_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING)};
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, read ? read : host.draw);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw ? draw : host.draw);
    return host;
}

static void restore(const GladGLContext *gl, bindings host)
{
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, host.read);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, host.draw);
}

static mrw_gpu_name create_framebuffer(mrw_backend *backend, mrw_gpu_name color, mrw_gpu_name depth)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    if (!framebuffer)
        return 0;
    bindings host = bind(gl, framebuffer, framebuffer);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    gl->DrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    gl->ReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    bool complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    restore(gl, host);
    if (!complete)
        gl->DeleteFramebuffers(1, &framebuffer);
    return complete ? framebuffer : 0;
}

/* 0 if nothing is attached there, about which GL allows no other question. */
static GLint attachment_value(const GladGLContext *gl, GLenum attachment, GLenum name)
{
    GLint type = GL_NONE, value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    if (type != GL_NONE)
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static mrw_format depth_format(const GladGLContext *gl, bool of_window)
{
    GLenum depth = of_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    GLint bits = attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool has_stencil = attachment_value(gl, of_window ? GL_STENCIL : depth,
                                        GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return has_stencil ? MRW_FORMAT_DEPTH_FLOAT_STENCIL : MRW_FORMAT_DEPTH_FLOAT;
    switch (bits) {
    case 16:
        return MRW_FORMAT_DEPTH16;
    case 24:
        return has_stencil ? MRW_FORMAT_DEPTH24_STENCIL : MRW_FORMAT_DEPTH24;
    case 32:
        return MRW_FORMAT_DEPTH32;
    default:
        return MRW_FORMAT_NONE;
    }
}

static mrw_screen describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    bindings host = bind(gl, framebuffer, framebuffer);
    mrw_screen screen = {depth_format(gl, !framebuffer && !host.draw),
                         (uint32_t)mrw_gl_integer(gl, GL_SAMPLES),
                         gl->ClipControl && mrw_gl_integer(gl, GL_CLIP_ORIGIN) == GL_UPPER_LEFT};
    restore(gl, host);
    return screen;
}

static bool blit(const GladGLContext *gl, mrw_rectangle from, int32_t x, int32_t y,
                 GLbitfield buffers)
{
    GLenum hosts_error = gl->GetError();
    gl->BlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, x, y,
                        x + from.width, y + from.height, buffers, GL_NEAREST);
    return mrw_gl_succeeded(gl, hosts_error);
}

/* A driver may copy a multisampled screen's colour only to or from the same coordinates of the same
 * format. This goes by way of a plain buffer that has them. The format is found by trying. */
static bool blit_color_in_two(const GladGLContext *gl, const mrw_pixel_copy *copy, GLuint screen)
{
    static const GLenum formats[] = {GL_RGBA8,   GL_RGB8,   GL_SRGB8_ALPHA8, GL_RGB10_A2,
                                     GL_RGBA16F, GL_RGB16F, GL_RGB565};
    mrw_rectangle between = copy->area;
    if (copy->from) {
        between.x = copy->to_x;
        between.y = copy->to_y;
    }
    GLuint framebuffer = 0, color = 0,
           previous = (GLuint)mrw_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->GenFramebuffers(1, &framebuffer);
    gl->GenRenderbuffers(1, &color);
    gl->BindRenderbuffer(GL_RENDERBUFFER, color);
    bool copied = false;
    for (size_t i = 0; i < MRW_COUNT_OF(formats) && !copied; i++) {
        GLenum hosts_error = gl->GetError();
        gl->RenderbufferStorage(GL_RENDERBUFFER, formats[i], between.x + between.width,
                                between.y + between.height);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, copy->from ? copy->from : screen);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                    color);
        if (!mrw_gl_succeeded(gl, hosts_error) ||
            !blit(gl, copy->area, between.x, between.y, GL_COLOR_BUFFER_BIT))
            continue;
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->to ? copy->to : screen);
        copied = blit(gl, between, copy->to_x, copy->to_y, GL_COLOR_BUFFER_BIT);
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &color);
    return copied;
}

static bool copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    bindings host = bind(gl, copy->from, copy->to);
    static const GLenum switches[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB};
    bool were_on[MRW_COUNT_OF(switches)];
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++) {
        were_on[i] = gl->IsEnabled(switches[i]);
        mrw_gl_set_switch(gl, switches[i], false);
    }
    GLbitfield buffers = (copy->copied != MRW_COPY_COLOR ? GL_DEPTH_BUFFER_BIT : 0) |
                         (copy->copied != MRW_COPY_DEPTH ? GL_COLOR_BUFFER_BIT : 0);
    bool copied = blit(gl, copy->area, copy->to_x, copy->to_y, buffers) ||
                  (copy->copied == MRW_COPY_COLOR && blit_color_in_two(gl, copy, host.draw));
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++)
        mrw_gl_set_switch(gl, switches[i], were_on[i]);
    restore(gl, host);
    return copied;
}

static void read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4])
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    bindings host = bind(&self->gl, framebuffer, 0);
    mrw_pixel_path path = mrw_pixel_path_clear(self, MRW_PIXELS_FROM_GL);
    self->gl.ReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    mrw_pixel_path_restore(self, &path);
    restore(&self->gl, host);
}

void mrw_gl_add_framebuffer_commands(mrw_commands *commands)
{
    commands->create_framebuffer = create_framebuffer;
    commands->describe_screen = describe_screen;
    commands->copy_pixels = copy_pixels;
    commands->read_pixel = read_pixel;
}

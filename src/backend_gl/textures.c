/* Creating and filling textures. They are edited on a unit of Marrow's own, so that a host's cache
 * of its units stays true even for the length of the call. */
#include "backend_gl/pixel_path.h"

typedef struct texture_edit {
    const mrw_gl_backend *self;
    GLenum target;
    GLint active_texture, texture;
    mrw_pixel_path pixel_path;
} texture_edit;

static texture_edit begin_edit(mrw_backend *backend, mrw_texture_kind kind, GLuint texture)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    texture_edit edit = {.self = mrw_gl_self(backend),
                         .target = mrw_gl_texture_target(kind),
                         .active_texture = mrw_gl_integer(gl, GL_ACTIVE_TEXTURE)};
    edit.pixel_path = mrw_pixel_path_clear(edit.self, MRW_PIXELS_TO_GL);
    gl->ActiveTexture(GL_TEXTURE0 + MRW_UNIT_SKIN_PAGES);
    edit.texture = mrw_gl_integer(gl, mrw_gl_texture_binding(kind));
    gl->BindTexture(edit.target, texture);
    return edit;
}

static void end_edit(const texture_edit *edit)
{
    const GladGLContext *gl = &edit->self->gl;
    gl->BindTexture(edit->target, (GLuint)edit->texture);
    gl->ActiveTexture((GLenum)edit->active_texture);
    mrw_pixel_path_restore(edit->self, &edit->pixel_path);
}

static void set_sampling(const GladGLContext *gl, GLenum target, mrw_filter filter)
{
    GLint mode = filter == MRW_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, mode);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, mode);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
}

static void allocate(const GladGLContext *gl, GLenum target, const mrw_texture_layout *layout)
{
    static const struct {
        GLenum stored, channels, type;
    } formats[] = {
        [MRW_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [MRW_FORMAT_WORD] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
        [MRW_FORMAT_DEPTH16] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_FLOAT},
        [MRW_FORMAT_DEPTH24] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT},
        [MRW_FORMAT_DEPTH32] = {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_FLOAT},
        [MRW_FORMAT_DEPTH_FLOAT] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
        [MRW_FORMAT_DEPTH24_STENCIL] = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL,
                                        GL_UNSIGNED_INT_24_8},
        [MRW_FORMAT_DEPTH_FLOAT_STENCIL] = {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL,
                                            GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    };
    GLsizei width = (GLsizei)layout->width, height = (GLsizei)layout->height;
    GLenum stored = formats[layout->format].stored;
    if (layout->kind != MRW_KIND_MULTISAMPLE)
        set_sampling(gl, target, layout->filter);
    if (layout->kind == MRW_KIND_ARRAY)
        gl->TexImage3D(target, 0, GL_RGBA8, width, height, (GLsizei)layout->layers, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, NULL);
    else if (layout->kind == MRW_KIND_PLAIN)
        gl->TexImage2D(target, 0, (GLint)stored, width, height, 0, formats[layout->format].channels,
                       formats[layout->format].type, NULL);
    else
        gl->TexImage2DMultisample(target, (GLsizei)layout->samples, stored, width, height, GL_TRUE);
}

void mrw_gl_attach_buffer(mrw_backend *backend, GLuint texture, GLuint buffer)
{
    texture_edit edit = begin_edit(backend, MRW_KIND_BUFFER, texture);
    edit.self->gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer);
    end_edit(&edit);
}

GLuint mrw_gl_take_texture_name(mrw_gl_backend *self)
{
    GLuint name = 0;
    if (!self->next_texture_name) {
        self->gl.GenTextures(1, &name);
        return name;
    }
    do
        name = self->next_texture_name++;
    while (self->gl.IsTexture(name));
    return name;
}

static mrw_gpu_name create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint texture = mrw_gl_take_texture_name(mrw_gl_self(backend));
    if (!texture)
        return 0;
    GLenum hosts_error = gl->GetError();
    if (layout->kind == MRW_KIND_BUFFER) {
        mrw_gl_attach_buffer(backend, texture, layout->buffer);
    } else {
        texture_edit edit = begin_edit(backend, layout->kind, texture);
        allocate(gl, edit.target, layout);
        end_edit(&edit);
    }
    if (mrw_gl_allocated(gl, hosts_error))
        return texture;
    gl->DeleteTextures(1, &texture);
    return 0;
}

/* A driver may put off finding the memory until now. */
static bool write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLenum hosts_error = gl->GetError();
    texture_edit edit = begin_edit(backend, MRW_KIND_ARRAY, texture);
    gl->TexSubImage3D(edit.target, 0, (GLint)region.x, (GLint)region.y, (GLint)region.layer,
                      (GLsizei)region.width, (GLsizei)region.height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                      rgba);
    end_edit(&edit);
    return mrw_gl_succeeded(gl, hosts_error);
}

/* Through a framebuffer, which GL 3.3 can do as well as any later one. */
static void copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint previous = (GLuint)mrw_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING), framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    texture_edit edit = begin_edit(backend, MRW_KIND_ARRAY, to);
    for (GLint layer = 0; layer < (GLint)layout->layers; layer++) {
        gl->FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, from, 0, layer);
        gl->CopyTexSubImage3D(edit.target, 0, 0, 0, layer, 0, 0, (GLsizei)layout->width,
                              (GLsizei)layout->height);
    }
    end_edit(&edit);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, previous);
    gl->DeleteFramebuffers(1, &framebuffer);
}

void mrw_gl_add_texture_commands(mrw_commands *commands)
{
    commands->create_texture = create_texture;
    commands->write_texture = write_texture;
    commands->copy_texture = copy_texture;
}

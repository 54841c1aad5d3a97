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

static bool allocate_array(const GladGLContext *gl, const mrw_texture_layout *layout)
{
    GLenum target = GL_TEXTURE_2D_ARRAY;
    GLint filter = layout->filter == MRW_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage3D(target, 0, GL_RGBA8, (GLsizei)layout->width, (GLsizei)layout->height,
                   (GLsizei)layout->layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    GLint layers = 0;
    gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_DEPTH, &layers);
    return (uint32_t)layers == layout->layers;
}

static mrw_gpu_name create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    if (!texture)
        return 0;
    texture_edit edit = begin_edit(backend, layout->kind, texture);
    bool allocated = true;
    if (layout->kind == MRW_KIND_BUFFER)
        gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, layout->buffer);
    else
        allocated = allocate_array(gl, layout);
    end_edit(&edit);
    if (!allocated)
        gl->DeleteTextures(1, &texture);
    return allocated ? texture : 0;
}

static void write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba)
{
    texture_edit edit = begin_edit(backend, MRW_KIND_ARRAY, texture);
    edit.self->gl.TexSubImage3D(edit.target, 0, (GLint)region.x, (GLint)region.y,
                                (GLint)region.layer, (GLsizei)region.width, (GLsizei)region.height,
                                1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    end_edit(&edit);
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

/* Reading the host's textures, to copy or to imitate them. They are bound on a
 * unit of Marrow's own, where the host's cache does not see it. */
#include "backend_gl/pixel_path.h"

#include "core/base/memory.h"

#include <string.h>

typedef struct borrowed_unit {
    GLint active_texture, texture;
} borrowed_unit;

static borrowed_unit borrow_unit(const GladGLContext *gl, GLuint texture)
{
    borrowed_unit unit = {.active_texture = mrw_gl_integer(gl, GL_ACTIVE_TEXTURE)};
    gl->ActiveTexture(GL_TEXTURE0 + MRW_UNIT_SKIN_PAGES);
    unit.texture = mrw_gl_integer(gl, GL_TEXTURE_BINDING_2D);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    return unit;
}

static void return_unit(const GladGLContext *gl, borrowed_unit unit)
{
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)unit.texture);
    gl->ActiveTexture((GLenum)unit.active_texture);
}

static GLfloat parameter(const GladGLContext *gl, GLenum name)
{
    GLfloat value = 0;
    gl->GetTexParameterfv(GL_TEXTURE_2D, name, &value);
    return value;
}

static uint32_t level_parameter(const GladGLContext *gl, uint32_t level, GLenum name)
{
    GLint value = 0;
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, (GLint)level, name, &value);
    return (uint32_t)value;
}

/* Engines store a colourless skin as luminance, which reads back as red. */
static bool is_gray(const mrw_gl_backend *self)
{
    return self->compatibility && level_parameter(&self->gl, 0, GL_TEXTURE_LUMINANCE_SIZE) > 0;
}

/* Reading a texture back gives what it stores, before any decoding or swizzle. */
static bool is_sampled_as_stored(const mrw_gl_backend *self)
{
    const GladGLContext *gl = &self->gl;
    GLint swizzle[4] = {0};
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle);
    uint32_t format = level_parameter(gl, 0, GL_TEXTURE_INTERNAL_FORMAT);
    bool is_srgb = (format >= GL_SRGB && format <= GL_SLUMINANCE8) ||
                   format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM;
    return !is_srgb && swizzle[0] == GL_RED && swizzle[1] == GL_GREEN && swizzle[2] == GL_BLUE &&
           swizzle[3] == GL_ALPHA &&
           (level_parameter(gl, 0, GL_TEXTURE_BLUE_SIZE) == 8 || is_gray(self));
}

static bool is_trilinear(const GladGLContext *gl, mrw_host_texture texture)
{
    uint32_t last = 0;
    while ((texture.width | texture.height) >> (last + 1))
        last++;
    /* A level of another size would make the texture incomplete, and overrun a reader's buffer. */
    for (uint32_t level = 1; level <= last; level++) {
        if (level_parameter(gl, level, GL_TEXTURE_WIDTH) != MRW_MAX(texture.width >> level, 1) ||
            level_parameter(gl, level, GL_TEXTURE_HEIGHT) != MRW_MAX(texture.height >> level, 1))
            return false;
    }
    return parameter(gl, GL_TEXTURE_MIN_FILTER) == GL_LINEAR_MIPMAP_LINEAR &&
           texture.filter == MRW_FILTER_LINEAR && parameter(gl, GL_TEXTURE_LOD_BIAS) == 0 &&
           parameter(gl, GL_TEXTURE_MIN_LOD) <= 0 &&
           parameter(gl, GL_TEXTURE_MAX_LOD) >= (GLfloat)last &&
           parameter(gl, GL_TEXTURE_MAX_LEVEL) >= (GLfloat)last;
}

static bool has_anisotropy(const GladGLContext *gl)
{
    return gl->VERSION_4_6 || gl->ARB_texture_filter_anisotropic ||
           gl->EXT_texture_filter_anisotropic;
}

static const GLenum sampling[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,
                                  GL_TEXTURE_WRAP_S,     GL_TEXTURE_WRAP_T,
                                  GL_TEXTURE_LOD_BIAS,   GL_TEXTURE_MAX_ANISOTROPY};

/* All of a texture that a driver may compile into a shader. */
typedef struct likeness {
    GLint format;
    GLsizei size[2]; /* 4 for a power of two, else 3 */
    GLint mipmapped;
    GLfloat sampling[MRW_COUNT_OF(sampling)];
} likeness;

static size_t sampling_count(const GladGLContext *gl)
{
    return MRW_COUNT_OF(sampling) - !has_anisotropy(gl);
}

static likeness read_likeness(const GladGLContext *gl)
{
    likeness read = {.format = (GLint)level_parameter(gl, 0, GL_TEXTURE_INTERNAL_FORMAT),
                     .mipmapped = level_parameter(gl, 1, GL_TEXTURE_WIDTH) > 0};
    for (int axis = 0; axis < 2; axis++) {
        uint32_t side = level_parameter(gl, 0, axis ? GL_TEXTURE_HEIGHT : GL_TEXTURE_WIDTH);
        read.size[axis] = side & (side - 1) ? 3 : 4;
    }
    for (size_t i = 0; i < sampling_count(gl); i++)
        read.sampling[i] = parameter(gl, sampling[i]);
    return read;
}

static mrw_gpu_name create_likeness(mrw_backend *backend, mrw_gpu_name model)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    GLenum hosts_error = gl->GetError();
    borrowed_unit unit = borrow_unit(gl, model);
    likeness like = read_likeness(gl);
    GLuint texture = mrw_gl_take_texture_name(self);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    for (size_t i = 0; i < sampling_count(gl); i++)
        gl->TexParameterf(GL_TEXTURE_2D, sampling[i], like.sampling[i]);
    mrw_pixel_path path = mrw_pixel_path_clear(self, MRW_PIXELS_TO_GL);
    for (int level = 0; level == 0 || (like.mipmapped && (like.size[0] | like.size[1]) >> level);
         level++)
        gl->TexImage2D(GL_TEXTURE_2D, level, like.format, MRW_MAX(like.size[0] >> level, 1),
                       MRW_MAX(like.size[1] >> level, 1), 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    mrw_pixel_path_restore(self, &path);
    return_unit(gl, unit);
    /* If GL will not make that format so, an incomplete texture fills a slot too. */
    mrw_gl_succeeded(gl, hosts_error);
    return texture;
}

static uint32_t read_signature(const GladGLContext *gl)
{
    likeness like = read_likeness(gl);
    uint32_t words[sizeof like / sizeof(uint32_t)], signature = 0;
    memcpy(words, &like, sizeof like);
    for (size_t i = 0; i < MRW_COUNT_OF(words); i++)
        signature = (signature ^ signature >> 15 ^ words[i]) * 0x9E3779B1u;
    return signature;
}

static mrw_host_texture describe_texture(mrw_backend *backend, mrw_gpu_name name)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    borrowed_unit unit = borrow_unit(gl, name);
    GLfloat magnifying = parameter(gl, GL_TEXTURE_MAG_FILTER);
    mrw_host_texture texture = {
        .width = level_parameter(gl, 0, GL_TEXTURE_WIDTH),
        .height = level_parameter(gl, 0, GL_TEXTURE_HEIGHT),
        .filter = magnifying == GL_NEAREST ? MRW_FILTER_NEAREST : MRW_FILTER_LINEAR,
    };
    texture.mipmapped = is_trilinear(gl, texture);
    texture.anisotropic = has_anisotropy(gl) && parameter(gl, GL_TEXTURE_MAX_ANISOTROPY) > 1;
    texture.signature = read_signature(gl);
    texture.ordinary = texture.width > 0 && parameter(gl, GL_TEXTURE_BASE_LEVEL) == 0 &&
                       (texture.mipmapped || parameter(gl, GL_TEXTURE_MIN_FILTER) == magnifying) &&
                       parameter(gl, GL_TEXTURE_WRAP_S) == GL_REPEAT &&
                       parameter(gl, GL_TEXTURE_WRAP_T) == GL_REPEAT &&
                       is_sampled_as_stored(mrw_gl_self(backend));
    return_unit(gl, unit);
    return texture;
}

static void read_texture(mrw_backend *backend, mrw_gpu_name name, uint32_t level, uint8_t *rgba)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    borrowed_unit unit = borrow_unit(gl, name);
    mrw_pixel_path path = mrw_pixel_path_clear(self, MRW_PIXELS_FROM_GL);
    gl->GetTexImage(GL_TEXTURE_2D, (GLint)level, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    mrw_pixel_path_restore(self, &path);
    if (is_gray(self)) {
        size_t count = (size_t)level_parameter(gl, level, GL_TEXTURE_WIDTH) *
                       level_parameter(gl, level, GL_TEXTURE_HEIGHT);
        for (uint8_t *texel = rgba; texel < rgba + count * 4; texel += 4)
            texel[1] = texel[2] = texel[0];
    }
    return_unit(gl, unit);
}

void mrw_gl_add_host_texture_commands(mrw_commands *commands)
{
    commands->describe_texture = describe_texture;
    commands->create_likeness = create_likeness;
    commands->read_texture = read_texture;
}

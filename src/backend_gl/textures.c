/* Textures and framebuffers: all that moves pixels outside a run. */
#include "backend_gl/backend.h"

#include "core/base/base.h"

/* The pixel store. */

static const struct {
    GLenum target, binding;
    GLenum storage[7]; /* alignment first; the rest default to 0 */
} directions[] = {
    [MRW_UNPACK] = {GL_PIXEL_UNPACK_BUFFER,
                    GL_PIXEL_UNPACK_BUFFER_BINDING,
                    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                     GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES,
                     GL_UNPACK_SWAP_BYTES}},
    [MRW_PACK] = {GL_PIXEL_PACK_BUFFER,
                  GL_PIXEL_PACK_BUFFER_BINDING,
                  {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
                   GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES}},
};

/* Compatibility contexts only. */
static const GLenum transfers[] = {GL_RED_SCALE,   GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE,
                                   GL_DEPTH_SCALE, GL_RED_BIAS,    GL_GREEN_BIAS, GL_BLUE_BIAS,
                                   GL_ALPHA_BIAS,  GL_DEPTH_BIAS,  GL_MAP_COLOR};

void mrw_gl_set_pixel_store(const mrw_gl_backend *self, const mrw_pixel_store *store)
{
    const mrw_gl_api *gl = &self->gl;
    gl->BindBuffer(directions[store->direction].target, (GLuint)store->buffer);
    for (size_t i = 0; i < MRW_COUNT_OF(store->storage); i++)
        gl->PixelStorei(directions[store->direction].storage[i], store->storage[i]);
    for (size_t i = 0; self->compatibility && i < MRW_COUNT_OF(transfers); i++)
        gl->PixelTransferf(transfers[i], store->transfer[i]);
}

mrw_pixel_store mrw_gl_reset_pixel_store(const mrw_gl_backend *self, mrw_pixel_direction direction)
{
    const mrw_gl_api *gl = &self->gl;
    mrw_pixel_store saved = {.direction = direction,
                             .buffer = mrw_gl_integer(gl, directions[direction].binding)};
    for (size_t i = 0; i < MRW_COUNT_OF(saved.storage); i++)
        saved.storage[i] = mrw_gl_integer(gl, directions[direction].storage[i]);
    for (size_t i = 0; self->compatibility && i < MRW_COUNT_OF(transfers); i++)
        gl->GetFloatv(transfers[i], &saved.transfer[i]);
    mrw_gl_set_pixel_store(
        self,
        &(mrw_pixel_store){.direction = direction, .storage = {4}, .transfer = {1, 1, 1, 1, 1}});
    return saved;
}

/* Textures are bound on a unit of Marrow's own, so that a host's cache of its units stays true even
 * for the length of a command. */

const mrw_gl_binding_point mrw_gl_texture_points[] = {
    [MRW_KIND_ARRAY] = {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    [MRW_KIND_BUFFER] = {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    [MRW_KIND_HOST] = {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    [MRW_KIND_PLAIN] = {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    [MRW_KIND_MULTISAMPLE] = {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
};

/* What the host had bound, kept on the stack of one command. */
typedef struct texture_binding {
    GLenum target;
    GLint active_texture, texture;
} texture_binding;

static texture_binding swap_texture(const mrw_gl_api *gl, mrw_texture_kind kind, GLuint texture)
{
    texture_binding host = {.target = mrw_gl_texture_points[kind].target,
                            .active_texture = mrw_gl_integer(gl, GL_ACTIVE_TEXTURE)};
    gl->ActiveTexture(GL_TEXTURE0 + MRW_UNIT_SKIN_PAGES);
    host.texture = mrw_gl_integer(gl, mrw_gl_texture_points[kind].query);
    gl->BindTexture(host.target, texture);
    return host;
}

static void restore_texture(const mrw_gl_api *gl, texture_binding host)
{
    gl->BindTexture(host.target, (GLuint)host.texture);
    gl->ActiveTexture((GLenum)host.active_texture);
}

/* Marrow's own textures. */

static void set_sampling(const mrw_gl_api *gl, GLenum target, mrw_filter filter)
{
    GLint mode = filter == MRW_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, mode);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, mode);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
}

static void allocate_texture(const mrw_gl_api *gl, GLenum target, const mrw_texture_layout *layout)
{
    static const struct {
        GLenum stored, channels, type;
    } formats[] = {
        [MRW_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [MRW_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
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

void mrw_gl_attach_buffer(const mrw_gl_api *gl, GLuint texture, GLuint buffer)
{
    texture_binding host = swap_texture(gl, MRW_KIND_BUFFER, texture);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer);
    restore_texture(gl, host);
}

static GLuint take_texture_name(mrw_gl_backend *self)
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

mrw_gpu_name mrw_gl_create_texture(mrw_backend *backend, const mrw_texture_layout *layout)
{
    assert(layout->kind != MRW_KIND_HOST);
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint texture = take_texture_name(mrw_gl_self(backend));
    if (!texture)
        return 0;
    GLenum hosts_error = gl->GetError();
    if (layout->kind == MRW_KIND_BUFFER) {
        mrw_gl_attach_buffer(gl, texture, layout->buffer);
    } else {
        texture_binding host = swap_texture(gl, layout->kind, texture);
        mrw_pixel_store store = mrw_gl_reset_pixel_store(mrw_gl_self(backend), MRW_UNPACK);
        allocate_texture(gl, host.target, layout);
        mrw_gl_set_pixel_store(mrw_gl_self(backend), &store);
        restore_texture(gl, host);
    }
    if (mrw_gl_allocated(gl, hosts_error))
        return texture;
    gl->DeleteTextures(1, &texture);
    return 0;
}

/* A driver may put off finding the memory until now. */
bool mrw_gl_write_texture(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLenum hosts_error = gl->GetError();
    texture_binding host = swap_texture(gl, MRW_KIND_ARRAY, texture);
    mrw_pixel_store store = mrw_gl_reset_pixel_store(mrw_gl_self(backend), MRW_UNPACK);
    gl->TexSubImage3D(host.target, 0, (GLint)region.x, (GLint)region.y, (GLint)region.layer,
                      (GLsizei)region.width, (GLsizei)region.height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                      rgba);
    mrw_gl_set_pixel_store(mrw_gl_self(backend), &store);
    restore_texture(gl, host);
    return mrw_gl_succeeded(gl, hosts_error);
}

/* Through a framebuffer, which GL 3.3 can do as well as any later one. */
void mrw_gl_copy_texture(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint previous = (GLuint)mrw_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING), framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    texture_binding host = swap_texture(gl, MRW_KIND_ARRAY, to);
    mrw_pixel_store store = mrw_gl_reset_pixel_store(mrw_gl_self(backend), MRW_UNPACK);
    for (GLint layer = 0; layer < (GLint)layout->layers; layer++) {
        gl->FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, from, 0, layer);
        gl->CopyTexSubImage3D(host.target, 0, 0, 0, layer, 0, 0, (GLsizei)layout->width,
                              (GLsizei)layout->height);
    }
    mrw_gl_set_pixel_store(mrw_gl_self(backend), &store);
    restore_texture(gl, host);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, previous);
    gl->DeleteFramebuffers(1, &framebuffer);
}

/* The host's textures, which are read in order to copy or to imitate them. */

static GLfloat texture_parameter(const mrw_gl_api *gl, GLenum name)
{
    GLfloat value = 0;
    gl->GetTexParameterfv(GL_TEXTURE_2D, name, &value);
    return value;
}

static uint32_t level_parameter(const mrw_gl_api *gl, uint32_t level, GLenum name)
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
    const mrw_gl_api *gl = &self->gl;
    GLint swizzle[4] = {0};
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle);
    uint32_t format = level_parameter(gl, 0, GL_TEXTURE_INTERNAL_FORMAT);
    bool is_srgb = (format >= GL_SRGB && format <= GL_SLUMINANCE8) ||
                   format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM;
    return !is_srgb && swizzle[0] == GL_RED && swizzle[1] == GL_GREEN && swizzle[2] == GL_BLUE &&
           swizzle[3] == GL_ALPHA &&
           (level_parameter(gl, 0, GL_TEXTURE_BLUE_SIZE) == 8 || is_gray(self));
}

static bool is_trilinear(const mrw_gl_api *gl, mrw_host_texture texture)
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
    return texture_parameter(gl, GL_TEXTURE_MIN_FILTER) == GL_LINEAR_MIPMAP_LINEAR &&
           texture.filter == MRW_FILTER_LINEAR && texture_parameter(gl, GL_TEXTURE_LOD_BIAS) == 0 &&
           texture_parameter(gl, GL_TEXTURE_MIN_LOD) <= 0 &&
           texture_parameter(gl, GL_TEXTURE_MAX_LOD) >= (GLfloat)last &&
           texture_parameter(gl, GL_TEXTURE_MAX_LEVEL) >= (GLfloat)last;
}

static bool has_anisotropy(const mrw_gl_api *gl)
{
    return gl->version >= 46 || gl->ARB_texture_filter_anisotropic ||
           gl->EXT_texture_filter_anisotropic;
}

static const GLenum sampling[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,
                                  GL_TEXTURE_WRAP_S,     GL_TEXTURE_WRAP_T,
                                  GL_TEXTURE_LOD_BIAS,   GL_TEXTURE_MAX_ANISOTROPY};

/* All of a texture that a driver may compile into a shader. It has no padding. */
typedef struct texture_key {
    GLint format;
    GLsizei size[2]; /* 4 for a power of two, else 3 */
    GLint mipmapped;
    GLfloat sampling[MRW_COUNT_OF(sampling)];
} texture_key;

static size_t sampling_count(const mrw_gl_api *gl)
{
    return MRW_COUNT_OF(sampling) - !has_anisotropy(gl);
}

static texture_key read_key(const mrw_gl_api *gl)
{
    texture_key read = {.format = (GLint)level_parameter(gl, 0, GL_TEXTURE_INTERNAL_FORMAT),
                        .mipmapped = level_parameter(gl, 1, GL_TEXTURE_WIDTH) > 0};
    for (int axis = 0; axis < 2; axis++) {
        uint32_t side = level_parameter(gl, 0, axis ? GL_TEXTURE_HEIGHT : GL_TEXTURE_WIDTH);
        read.size[axis] = side & (side - 1) ? 3 : 4;
    }
    for (size_t i = 0; i < sampling_count(gl); i++)
        read.sampling[i] = texture_parameter(gl, sampling[i]);
    return read;
}

mrw_gpu_name mrw_gl_create_dummy_texture(mrw_backend *backend, mrw_gpu_name original)
{
    assert(backend->limits.fixed_slot_layouts);
    mrw_gl_backend *self = mrw_gl_self(backend);
    const mrw_gl_api *gl = &self->gl;
    GLenum hosts_error = gl->GetError();
    texture_binding host = swap_texture(gl, MRW_KIND_HOST, original);
    texture_key key = read_key(gl);
    GLuint texture = take_texture_name(self);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    for (size_t i = 0; i < sampling_count(gl); i++)
        gl->TexParameterf(GL_TEXTURE_2D, sampling[i], key.sampling[i]);
    mrw_pixel_store store = mrw_gl_reset_pixel_store(self, MRW_UNPACK);
    for (int level = 0; level == 0 || (key.mipmapped && (key.size[0] | key.size[1]) >> level);
         level++)
        gl->TexImage2D(GL_TEXTURE_2D, level, key.format, MRW_MAX(key.size[0] >> level, 1),
                       MRW_MAX(key.size[1] >> level, 1), 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    mrw_gl_set_pixel_store(self, &store);
    restore_texture(gl, host);
    /* If GL will not make that format so, an incomplete texture fills a slot too. */
    mrw_gl_succeeded(gl, hosts_error);
    return texture;
}

static uint32_t read_signature(const mrw_gl_api *gl)
{
    texture_key key = read_key(gl);
    uint32_t words[sizeof key / sizeof(uint32_t)], signature = 0;
    memcpy(words, &key, sizeof key);
    for (size_t i = 0; i < MRW_COUNT_OF(words); i++)
        signature = (signature ^ signature >> 15 ^ words[i]) * 0x9E3779B1u;
    return signature;
}

mrw_host_texture mrw_gl_describe_texture(mrw_backend *backend, mrw_gpu_name texture)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    texture_binding host = swap_texture(gl, MRW_KIND_HOST, texture);
    GLfloat magnifying = texture_parameter(gl, GL_TEXTURE_MAG_FILTER);
    mrw_host_texture found = {
        .width = level_parameter(gl, 0, GL_TEXTURE_WIDTH),
        .height = level_parameter(gl, 0, GL_TEXTURE_HEIGHT),
        .filter = magnifying == GL_NEAREST ? MRW_FILTER_NEAREST : MRW_FILTER_LINEAR,
        .anisotropic = has_anisotropy(gl) && texture_parameter(gl, GL_TEXTURE_MAX_ANISOTROPY) > 1,
        .signature = read_signature(gl),
    };
    found.mipmapped = is_trilinear(gl, found);
    found.ordinary =
        found.width > 0 && texture_parameter(gl, GL_TEXTURE_BASE_LEVEL) == 0 &&
        (found.mipmapped || texture_parameter(gl, GL_TEXTURE_MIN_FILTER) == magnifying) &&
        texture_parameter(gl, GL_TEXTURE_WRAP_S) == GL_REPEAT &&
        texture_parameter(gl, GL_TEXTURE_WRAP_T) == GL_REPEAT &&
        is_sampled_as_stored(mrw_gl_self(backend));
    restore_texture(gl, host);
    return found;
}

void mrw_gl_read_texture(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    const mrw_gl_api *gl = &self->gl;
    texture_binding host = swap_texture(gl, MRW_KIND_HOST, texture);
    mrw_pixel_store store = mrw_gl_reset_pixel_store(self, MRW_PACK);
    gl->GetTexImage(GL_TEXTURE_2D, (GLint)level, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    mrw_gl_set_pixel_store(self, &store);
    if (is_gray(self)) {
        size_t count = (size_t)level_parameter(gl, level, GL_TEXTURE_WIDTH) *
                       level_parameter(gl, level, GL_TEXTURE_HEIGHT);
        for (uint8_t *texel = rgba; texel < rgba + count * 4; texel += 4)
            texel[1] = texel[2] = texel[0];
    }
    restore_texture(gl, host);
}

/* Framebuffers. */

/* What the host had bound, kept on the stack of one command. */
typedef struct framebuffer_bindings {
    GLuint read, draw;
} framebuffer_bindings;

/* A name of 0 stands for the framebuffer that the host draws to. Returns what was bound. */
static framebuffer_bindings swap_framebuffers(const mrw_gl_api *gl, GLuint read, GLuint draw)
{
    framebuffer_bindings host = {(GLuint)mrw_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING),
                                 (GLuint)mrw_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING)};
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, read ? read : host.draw);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw ? draw : host.draw);
    return host;
}

static void restore_framebuffers(const mrw_gl_api *gl, framebuffer_bindings host)
{
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, host.read);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, host.draw);
}

mrw_gpu_name mrw_gl_create_framebuffer(mrw_backend *backend, mrw_gpu_name color, mrw_gpu_name depth)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    if (!framebuffer)
        return 0;
    framebuffer_bindings host = swap_framebuffers(gl, framebuffer, framebuffer);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    gl->DrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    gl->ReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    bool complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    restore_framebuffers(gl, host);
    if (!complete)
        gl->DeleteFramebuffers(1, &framebuffer);
    return complete ? framebuffer : 0;
}

/* 0 if nothing is attached there, about which GL allows no other question. */
static GLint attachment_value(const mrw_gl_api *gl, GLenum attachment, GLenum name)
{
    GLint type = GL_NONE, value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    if (type != GL_NONE)
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static mrw_format depth_format(const mrw_gl_api *gl, bool of_window)
{
    GLenum depth = of_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    GLint bits = attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool has_stencil = attachment_value(gl, of_window ? GL_STENCIL : depth,
                                        GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return has_stencil ? MRW_FORMAT_DEPTH_FLOAT_STENCIL : MRW_FORMAT_DEPTH_FLOAT;
    if (bits == 24)
        return has_stencil ? MRW_FORMAT_DEPTH24_STENCIL : MRW_FORMAT_DEPTH24;
    if (bits == 32)
        return MRW_FORMAT_DEPTH32;
    return bits == 16 ? MRW_FORMAT_DEPTH16 : MRW_FORMAT_NONE;
}

mrw_screen mrw_gl_describe_screen(mrw_backend *backend, mrw_gpu_name framebuffer)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    framebuffer_bindings host = swap_framebuffers(gl, framebuffer, framebuffer);
    bool of_window = !framebuffer && !host.draw;
    mrw_screen screen = {
        .depth = depth_format(gl, of_window),
        .samples = (uint32_t)mrw_gl_integer(gl, GL_SAMPLES),
        .upside_down = gl->ClipControl && mrw_gl_integer(gl, GL_CLIP_ORIGIN) == GL_UPPER_LEFT,
        .depth_from_zero =
            gl->ClipControl && mrw_gl_integer(gl, GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE,
        .has_float_color =
            !of_window && attachment_value(gl, GL_COLOR_ATTACHMENT0,
                                           GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT,
    };
    restore_framebuffers(gl, host);
    return screen;
}

static bool blit(const mrw_gl_api *gl, mrw_rectangle from, int32_t x, int32_t y, GLbitfield buffers)
{
    GLenum hosts_error = gl->GetError();
    gl->BlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, x, y,
                        x + from.width, y + from.height, buffers, GL_NEAREST);
    return mrw_gl_succeeded(gl, hosts_error);
}

/* A driver may copy a multisampled screen's colour only to or from the same coordinates of the same
 * format. This goes by way of a plain buffer that has them. The format is found by trying. */
static bool blit_color_in_two_steps(const mrw_gl_api *gl, const mrw_pixel_copy *copy, GLuint screen)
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

bool mrw_gl_copy_pixels(mrw_backend *backend, const mrw_pixel_copy *copy)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    framebuffer_bindings host = swap_framebuffers(gl, copy->from, copy->to);
    static const GLenum switches[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB};
    bool were_on[MRW_COUNT_OF(switches)];
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++) {
        were_on[i] = gl->IsEnabled(switches[i]);
        mrw_gl_set_switch(gl, switches[i], false);
    }
    GLbitfield buffers = (copy->copied != MRW_COPY_COLOR ? GL_DEPTH_BUFFER_BIT : 0) |
                         (copy->copied != MRW_COPY_DEPTH ? GL_COLOR_BUFFER_BIT : 0);
    bool copied = blit(gl, copy->area, copy->to_x, copy->to_y, buffers) ||
                  (copy->copied == MRW_COPY_COLOR && blit_color_in_two_steps(gl, copy, host.draw));
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++)
        mrw_gl_set_switch(gl, switches[i], were_on[i]);
    restore_framebuffers(gl, host);
    return copied;
}

void mrw_gl_read_pixel(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4], float *depth)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    framebuffer_bindings host = swap_framebuffers(&self->gl, framebuffer, 0);
    mrw_pixel_store store = mrw_gl_reset_pixel_store(self, MRW_PACK);
    self->gl.ReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    if (depth)
        self->gl.ReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    mrw_gl_set_pixel_store(self, &store);
    restore_framebuffers(&self->gl, host);
}

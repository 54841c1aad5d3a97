#include "backend_gl/pixel_path.h"

#include "core/base/memory.h"

static const struct {
    GLenum target, binding;
    GLenum storage[7]; /* alignment first; the rest default to 0 */
} directions[] = {
    [MRW_PIXELS_TO_GL] = {GL_PIXEL_UNPACK_BUFFER,
                          GL_PIXEL_UNPACK_BUFFER_BINDING,
                          {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                           GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES,
                           GL_UNPACK_SWAP_BYTES}},
    [MRW_PIXELS_FROM_GL] = {GL_PIXEL_PACK_BUFFER,
                            GL_PIXEL_PACK_BUFFER_BINDING,
                            {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                             GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES,
                             GL_PACK_SWAP_BYTES}},
};

/* Compatibility contexts only. */
static const GLenum transfers[] = {GL_RED_SCALE,   GL_GREEN_SCALE, GL_BLUE_SCALE,
                                   GL_ALPHA_SCALE, GL_RED_BIAS,    GL_GREEN_BIAS,
                                   GL_BLUE_BIAS,   GL_ALPHA_BIAS,  GL_MAP_COLOR};

static void apply(const mrw_gl_backend *self, const mrw_pixel_path *path)
{
    const GladGLContext *gl = &self->gl;
    gl->BindBuffer(directions[path->direction].target, (GLuint)path->buffer);
    for (size_t i = 0; i < MRW_COUNT_OF(path->storage); i++)
        gl->PixelStorei(directions[path->direction].storage[i], path->storage[i]);
    for (size_t i = 0; self->compatibility && i < MRW_COUNT_OF(transfers); i++)
        gl->PixelTransferf(transfers[i], path->transfer[i]);
}

mrw_pixel_path mrw_pixel_path_clear(const mrw_gl_backend *self, mrw_pixel_direction direction)
{
    const GladGLContext *gl = &self->gl;
    mrw_pixel_path saved = {.direction = direction,
                            .buffer = mrw_gl_integer(gl, directions[direction].binding)};
    for (size_t i = 0; i < MRW_COUNT_OF(saved.storage); i++)
        saved.storage[i] = mrw_gl_integer(gl, directions[direction].storage[i]);
    for (size_t i = 0; self->compatibility && i < MRW_COUNT_OF(transfers); i++)
        gl->GetFloatv(transfers[i], &saved.transfer[i]);
    apply(self,
          &(mrw_pixel_path){.direction = direction, .storage = {4}, .transfer = {1, 1, 1, 1}});
    return saved;
}

void mrw_pixel_path_restore(const mrw_gl_backend *self, const mrw_pixel_path *saved)
{
    apply(self, saved);
}

/* The framebuffer of an offscreen context: making, clearing and reading it. */
#include <marrow/offscreen.h>

#include "backend_gl/backend.h"
#include "backend_gl/offscreen/context.h"
#include "core/base/base.h"

#define DEFAULT_SIDE 512u

/* A context, its backend, and the framebuffer that stands for a window. The host owns it. */
struct mrw_offscreen {
    mrw_offscreen_desc desc;
    mrw_native_context native;
    mrw_backend *backend;
    GLuint framebuffer;
    GLuint resolved, upright; /* the steps of reading it: one sample a pixel, then top row first */
};

static mrw_gl_function get_proc_address(void *user, const char *name)
{
    return mrw_offscreen_get_proc_address(user, name);
}

static void *get_current_context(void *user)
{
    const mrw_offscreen *offscreen = user;
    return offscreen->native.get_current_context();
}

static void attach_storage(const mrw_offscreen *offscreen, GLenum attachment, GLenum format,
                           uint32_t samples)
{
    const mrw_gl_api *gl = mrw_gl_of(offscreen->backend);
    GLuint storage = 0;
    gl->GenRenderbuffers(1, &storage);
    gl->BindRenderbuffer(GL_RENDERBUFFER, storage);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)samples, format,
                                       (GLsizei)offscreen->desc.width,
                                       (GLsizei)offscreen->desc.height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

/* It is left bound, and goes with the context. */
static GLuint create_framebuffer(const mrw_offscreen *offscreen, uint32_t samples, bool with_depth)
{
    const mrw_gl_api *gl = mrw_gl_of(offscreen->backend);
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(offscreen, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (with_depth)
        attach_storage(offscreen, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ? framebuffer : 0;
}

static bool create_target(mrw_offscreen *offscreen, mrw_error *error)
{
    const mrw_gl_api *gl = mrw_gl_of(offscreen->backend);
    const mrw_offscreen_desc *desc = &offscreen->desc;
    uint32_t largest = (uint32_t)mrw_gl_integer(gl, GL_MAX_RENDERBUFFER_SIZE);
    uint32_t most_samples = (uint32_t)mrw_gl_integer(gl, GL_MAX_SAMPLES);
    uint32_t samples = desc->samples > 1 ? desc->samples : 0;
    if (desc->width > largest || desc->height > largest)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the size is %ux%u, and this GL allows %u a side",
                        desc->width, desc->height, largest);
    if (samples > most_samples)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%u samples were asked for, and this GL has %u",
                        samples, most_samples);

    offscreen->upright = create_framebuffer(offscreen, 0, false);
    offscreen->resolved = create_framebuffer(offscreen, 0, samples == 0);
    offscreen->framebuffer =
        samples ? create_framebuffer(offscreen, samples, true) : offscreen->resolved;
    if (!offscreen->upright || !offscreen->resolved || !offscreen->framebuffer)
        return MRW_FAIL(error, MRW_ERROR_OUT_OF_MEMORY, "GL cannot make a framebuffer of %ux%u",
                        desc->width, desc->height);
    gl->Viewport(0, 0, (GLsizei)desc->width, (GLsizei)desc->height);
    mrw_offscreen_clear(offscreen, (mrw_rgb){0, 0, 0}, 0);
    return true;
}

mrw_offscreen *mrw_offscreen_create_sized(const mrw_offscreen_desc *desc, size_t desc_size,
                                          mrw_error *error)
{
    mrw_offscreen_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    given.width = given.width ? given.width : DEFAULT_SIDE;
    given.height = given.height ? given.height : DEFAULT_SIDE;
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_offscreen *offscreen = mrw_allocate_zeroed(&given.allocator, 1, sizeof *offscreen, error);
    if (!offscreen)
        return NULL;
    offscreen->desc = given;

    mrw_gl_desc gl_desc = {.get_proc_address = get_proc_address,
                           .get_current_context = get_current_context,
                           .user = offscreen,
                           .allocator = given.allocator,
                           .log = given.log,
                           .only_gl33 = given.only_gl33};
    if (mrw_native_create(&offscreen->native, given.api, given.profile, error) &&
        mrw_offscreen_make_current(offscreen, error))
        offscreen->backend = mrw_gl_create(&gl_desc, error);
    if (offscreen->backend && create_target(offscreen, error))
        return offscreen;
    mrw_offscreen_destroy(offscreen);
    return NULL;
}

void mrw_offscreen_destroy(mrw_offscreen *offscreen)
{
    if (!offscreen)
        return;
    mrw_gl_destroy(offscreen->backend);
    mrw_native_destroy(&offscreen->native);
    mrw_release(&offscreen->desc.allocator, offscreen);
}

mrw_backend *mrw_offscreen_get_backend(mrw_offscreen *offscreen)
{
    return offscreen->backend;
}

bool mrw_offscreen_make_current(mrw_offscreen *offscreen, mrw_error *error)
{
    return mrw_native_make_current(&offscreen->native) ||
           MRW_FAIL(error, MRW_ERROR_NO_CONTEXT, "the offscreen context could not be made current");
}

const char *mrw_offscreen_get_renderer_name(const mrw_offscreen *offscreen)
{
    return (const char *)mrw_gl_of(offscreen->backend)->GetString(GL_RENDERER);
}

mrw_gl_function mrw_offscreen_get_proc_address(const mrw_offscreen *offscreen, const char *name)
{
    return offscreen->native.get_proc_address(name);
}

void mrw_offscreen_clear(mrw_offscreen *offscreen, mrw_rgb color, uint8_t alpha)
{
    const mrw_gl_api *gl = mrw_gl_of(offscreen->backend);
    const GLfloat rgba[] = {(GLfloat)color.r / 255, (GLfloat)color.g / 255, (GLfloat)color.b / 255,
                            (GLfloat)alpha / 255};
    gl->Disable(GL_SCISSOR_TEST);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    gl->ClearBufferfv(GL_COLOR, 0, rgba);
    gl->ClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

void mrw_offscreen_finish(mrw_offscreen *offscreen)
{
    mrw_gl_of(offscreen->backend)->Finish();
}

static void blit(const mrw_offscreen *offscreen, GLuint from, GLuint to, bool flipped)
{
    const mrw_gl_api *gl = mrw_gl_of(offscreen->backend);
    GLint width = (GLint)offscreen->desc.width, height = (GLint)offscreen->desc.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl->BlitFramebuffer(0, 0, width, height, 0, flipped ? height : 0, width, flipped ? 0 : height,
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void mrw_offscreen_read(mrw_offscreen *offscreen, uint8_t *rgba)
{
    const mrw_gl_backend *self = mrw_gl_self(offscreen->backend);
    const mrw_gl_api *gl = &self->gl;
    bool scissored = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->Disable(GL_SCISSOR_TEST);
    if (offscreen->resolved != offscreen->framebuffer)
        blit(offscreen, offscreen->framebuffer, offscreen->resolved, false);
    blit(offscreen, offscreen->resolved, offscreen->upright, true);

    mrw_pixel_store saved = mrw_gl_reset_pixel_store(self, MRW_PACK);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, offscreen->upright);
    gl->ReadPixels(0, 0, (GLsizei)offscreen->desc.width, (GLsizei)offscreen->desc.height, GL_RGBA,
                   GL_UNSIGNED_BYTE, rgba);
    mrw_gl_set_pixel_store(self, &saved);
    gl->BindFramebuffer(GL_FRAMEBUFFER, offscreen->framebuffer);
    if (scissored)
        gl->Enable(GL_SCISSOR_TEST);
}

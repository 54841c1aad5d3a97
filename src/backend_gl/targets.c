/* Where a run draws: its framebuffer, viewport, clip and depth range. */
#include "backend_gl/backend.h"

#include "core/base/memory.h"

static void set_viewport(const GladGLContext *gl, const GLfloat box[4])
{
    if (gl->VERSION_4_1)
        gl->ViewportIndexedfv(0, box);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

static void set_viewport_to(const GladGLContext *gl, mrw_rectangle box)
{
    set_viewport(gl, (const GLfloat[]){(GLfloat)box.x, (GLfloat)box.y, (GLfloat)box.width,
                                       (GLfloat)box.height});
}

static void set_scissor_box(const GladGLContext *gl, const GLint box[4])
{
    if (gl->VERSION_4_1)
        gl->ScissorIndexedv(0, box);
    else
        gl->Scissor(box[0], box[1], box[2], box[3]);
}

static void set_depth_range(const GladGLContext *gl, GLdouble nearest, GLdouble farthest)
{
    if (gl->VERSION_4_1)
        gl->DepthRangeIndexed(0, nearest, farthest);
    else
        gl->DepthRange(nearest, farthest);
}

void mrw_gl_enter_target(mrw_gl_backend *self, const mrw_target *target)
{
    const GladGLContext *gl = &self->gl;
    mrw_saved_state *host = &self->host;
    host->target = *target;
    gl->GetDoublev(GL_DEPTH_RANGE, host->depth_range);
    set_depth_range(gl, target->depth_range[0], target->depth_range[1]);
    if (target->framebuffer) {
        gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host->framebuffer);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    }
    if (target->viewport.width > 0) {
        gl->GetFloatv(GL_VIEWPORT, host->viewport);
        set_viewport_to(gl, target->viewport);
    }
    if (target->clip.width > 0) {
        const mrw_rectangle *clip = &target->clip;
        gl->GetIntegerv(GL_SCISSOR_BOX, host->scissor_box);
        set_scissor_box(gl, (const GLint[]){clip->x, clip->y, clip->width, clip->height});
    }
    if (target->pulled_forward) {
        gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &host->offset_factor);
        gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &host->offset_units);
        /* Corners snap to a fraction of a pixel, and may snap otherwise in a shifted viewport. */
        uint32_t fractions = 1u << MRW_MIN(self->base.limits.subpixel_bits, 8);
        GLfloat nearer = target->reversed_depth ? 1 : -1;
        gl->PolygonOffset(nearer * 4 / (GLfloat)fractions, nearer * 2);
    }
}

void mrw_gl_leave_target(const mrw_gl_backend *self)
{
    const GladGLContext *gl = &self->gl;
    const mrw_saved_state *host = &self->host;
    set_depth_range(gl, host->depth_range[0], host->depth_range[1]);
    if (host->target.framebuffer)
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)host->framebuffer);
    if (host->target.viewport.width > 0)
        set_viewport(gl, host->viewport);
    if (host->target.clip.width > 0)
        set_scissor_box(gl, host->scissor_box);
    if (host->target.pulled_forward)
        gl->PolygonOffset(host->offset_factor, host->offset_units);
}

static mrw_rectangle read_viewport(mrw_backend *backend)
{
    GLint box[4] = {0};
    mrw_gl_of(backend)->GetIntegerv(GL_VIEWPORT, box);
    return (mrw_rectangle){box[0], box[1], box[2], box[3]};
}

static void redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    mrw_gl_of(backend)->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    set_viewport_to(mrw_gl_of(backend), viewport);
}

static void clear(mrw_backend *backend, const float *rgba, bool depth)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    if (rgba)
        gl->ClearBufferfv(GL_COLOR, 0, rgba);
    if (depth) {
        mrw_gl_change(mrw_gl_self(backend), MRW_SETTING_DEPTH_MASK, GL_TRUE);
        gl->ClearBufferfv(GL_DEPTH, 0,
                          &(GLfloat){mrw_gl_self(backend)->host.target.reversed_depth ? 0 : 1});
    }
}

void mrw_gl_add_target_commands(mrw_commands *commands)
{
    commands->read_viewport = read_viewport;
    commands->redirect = redirect;
    commands->clear = clear;
}

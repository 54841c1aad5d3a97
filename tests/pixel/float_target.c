#include "float_target.h"

GLuint make_float_target(void)
{
    const mrw_gl_api *gl = &canvas.gl;
    GLint bound = 0;
    GLuint framebuffer = 0, buffers[2];
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    gl->GenFramebuffers(1, &framebuffer);
    gl->GenRenderbuffers(2, buffers);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        gl->RenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT32F : GL_RGBA16F,
                                CANVAS_SIDE, CANVAS_SIDE);
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER,
                                    i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                    buffers[i]);
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)bound);
    return framebuffer;
}

void require_floats(GLuint framebuffer, int x, int y, float red, float green, float alpha)
{
    const mrw_gl_api *gl = &canvas.gl;
    GLint bound = 0;
    float rgba[4];
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl->ReadPixels(CANVAS_SIDE / 2 + x, CANVAS_SIDE / 2 + y, 1, 1, GL_RGBA, GL_FLOAT, rgba);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)bound);
    assert_float_equal(rgba[0], red, 0.02f);
    assert_float_equal(rgba[1], green, 0.02f);
    assert_float_equal(rgba[3], alpha, 0.002f);
}

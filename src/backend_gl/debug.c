/* The driver's debug messages, sent to the host's log. */
#include "backend_gl/backend.h"

#include "core/base/base.h"

static void GLAD_API_PTR forward(GLenum source, GLenum type, GLuint id, GLenum severity,
                                 GLsizei length, const GLchar *message, const void *user)
{
    (void)source;
    (void)id;
    (void)length;
    const mrw_gl_backend *self = user;
    bool serious = type == GL_DEBUG_TYPE_ERROR || severity == GL_DEBUG_SEVERITY_HIGH;
    if (serious || self->debug == MRW_GL_DEBUG_ALL)
        mrw_log_message(&self->desc.log, serious ? MRW_LOG_ERROR : MRW_LOG_INFO, message);
}

bool mrw_gl_set_debug(mrw_backend *backend, mrw_gl_debug level, mrw_error *error)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    if (!gl->VERSION_4_3 && !gl->KHR_debug)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "debug output needs GL 4.3 or KHR_debug");
    if (!backend->commands->is_current(backend))
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT, "the backend's GL context is not current");

    self->debug = level;
    bool on = level != MRW_GL_DEBUG_OFF;
    gl->DebugMessageCallback(on ? forward : NULL, self);
    /* Synchronous, so that the log is only ever written from the renderer's thread. */
    (on ? gl->Enable : gl->Disable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    (on ? gl->Enable : gl->Disable)(GL_DEBUG_OUTPUT);
    if (level == MRW_GL_DEBUG_ALL)
        gl->DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    return true;
}

/* Time stamps and fences. */
#include "backend_gl/backend.h"

static mrw_gpu_name create_query(mrw_backend *backend)
{
    GLuint query = 0;
    mrw_gl_of(backend)->GenQueries(1, &query);
    return query;
}

static void mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mrw_gl_of(backend)->QueryCounter(query, GL_TIMESTAMP);
}

static bool read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    /* With a query buffer bound, GL would take the addresses below for offsets into it. */
    if (gl->VERSION_4_4 && mrw_gl_integer(gl, GL_QUERY_BUFFER_BINDING))
        return false;
    GLint available = GL_FALSE;
    gl->GetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available)
        gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, nanoseconds);
    return available;
}

static mrw_fence *place_fence(mrw_backend *backend)
{
    return (mrw_fence *)mrw_gl_of(backend)->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static bool poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLint status = GL_UNSIGNALED;
    gl->GetSynciv((GLsync)fence, GL_SYNC_STATUS, 1, NULL, &status);
    bool passed = status == GL_SIGNALED;
    if (passed || give_up)
        gl->DeleteSync((GLsync)fence);
    return passed;
}

void mrw_gl_add_query_commands(mrw_commands *commands)
{
    commands->create_query = create_query;
    commands->mark_time = mark_time;
    commands->read_time = read_time;
    commands->place_fence = place_fence;
    commands->poll_fence = poll_fence;
}

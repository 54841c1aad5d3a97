#include "client/engine_gl.h"

mrw_gl_function engine_gl_find(const engine_gl *gl, const char *name)
{
    return gl->get_proc_address ? gl->get_proc_address(name)
                                : platform_find_gl_function(NULL, name);
}

void engine_gl_note_context(engine_gl *gl)
{
    void *context = platform_current_gl_context(&gl->get_context);
    gl->context_is_new |= context != gl->context;
    gl->context = context;
}

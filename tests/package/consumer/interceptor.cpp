/* The part of a plugin that links the interceptor. It runs when the plugin is loaded. */
#include <marrow/goldsrc.h>

static mrw_gl_function find_nothing(void *, const char *)
{
    return nullptr;
}

__attribute__((constructor)) static void start_and_stop()
{
    mrw_interceptor_desc desc = {};
    desc.get_proc_address = find_nothing;
    mrw_interceptor *interceptor = mrw_interceptor_create(&desc, nullptr);
    if (!interceptor || !mrw_interceptor_get_renderer(interceptor))
        __builtin_trap();
    mrw_interceptor_destroy(interceptor);
}

#include "backend_gl/offscreen/platform.h"

#include "core/base/base.h"

#include <dlfcn.h>
#include <string.h>

mrw_gl_function mrw_native_find(const mrw_native *native, const char *name)
{
    void *symbol = dlsym(native->library, name);
    mrw_gl_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

mrw_native mrw_native_if_loaded(const char *library)
{
    return (mrw_native){.library = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD)};
}

bool mrw_native_load(mrw_native *native, const char *library, const char *get_proc_address,
                     const char *get_current_context, mrw_error *error)
{
    *native = (mrw_native){.library = dlopen(library, RTLD_NOW | RTLD_LOCAL)};
    if (!native->library)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "%s", dlerror());
    native->get_proc_address =
        (mrw_gl_function(*)(const char *))mrw_native_find(native, get_proc_address);
    native->get_current_context = (void *(*)(void))mrw_native_find(native, get_current_context);
    if (!native->get_proc_address || !native->get_current_context)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "%s lacks %s", library, get_proc_address);
    return true;
}

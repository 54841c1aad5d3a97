#include <marrow/goldsrc.h>

const char *mrw_refusal_name(mrw_refusal refusal)
{
    static const char *const names[] = {
        [MRW_REFUSAL_SWITCHED_OFF] = "switched_off",
        [MRW_REFUSAL_NO_GL] = "no_gl",
        [MRW_REFUSAL_MODEL] = "model",
        [MRW_REFUSAL_SHADOW] = "shadow",
        [MRW_REFUSAL_FORCED_FLAGS] = "forced_flags",
        [MRW_REFUSAL_RENDER_MODE] = "render_mode",
        [MRW_REFUSAL_GL_STATE] = "gl_state",
        [MRW_REFUSAL_MESH_ORDER] = "mesh_order",
        [MRW_REFUSAL_CALL_ORDER] = "call_order",
        [MRW_REFUSAL_FAILURE] = "failure",
        [MRW_REFUSAL_EARLIER_PART] = "earlier_part",
    };
    return (size_t)refusal < sizeof names / sizeof *names ? names[refusal] : NULL;
}

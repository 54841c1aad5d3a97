#include "interceptor/context.h"

#include "interceptor/support.h"

#include <math.h>

#define CLIP_PLANE_COUNT 6

/* Old builds of GoldSrc count their texture names up from 1, and never ask GL for a free one. */
#define FIRST_OWN_TEXTURE_NAME 0x100000u

static int32_t read_integer(const mrw_engine_context *context, uint32_t name)
{
    int32_t value = 0;
    context->get_integers(name, &value);
    return value;
}

/* Not glad's loader, which needs a whole context. A host with its own backend, such as the mock,
 * need supply only these few functions. */
static mrw_gl_function find(const mrw_interceptor_desc *desc, const char *name)
{
    return desc->get_proc_address(desc->user, name);
}

static bool find_queries(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    context->get_floats = (PFNGLGETFLOATVPROC)find(desc, "glGetFloatv");
    context->get_integers = (PFNGLGETINTEGERVPROC)find(desc, "glGetIntegerv");
    context->is_enabled = (PFNGLISENABLEDPROC)find(desc, "glIsEnabled");
    if (!context->get_floats || !context->get_integers || !context->is_enabled)
        return mrw_fail_with(&context->fault, MRW_ERROR_UNSUPPORTED,
                             "get_proc_address must also find the functions of GL 1.1");
    return !(read_integer(context, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) ||
           mrw_fail_with(&context->fault, MRW_ERROR_UNSUPPORTED,
                         "the engine draws in a core profile, where its camera cannot be read");
}

static void find_setters(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    context->push_attributes = (PFNGLPUSHATTRIBPROC)find(desc, "glPushAttrib");
    context->pop_attributes = (PFNGLPOPATTRIBPROC)find(desc, "glPopAttrib");
    context->enable = (PFNGLENABLEPROC)find(desc, "glEnable");
    context->disable = (PFNGLDISABLEPROC)find(desc, "glDisable");
    context->set_depth_range = (PFNGLDEPTHRANGEPROC)find(desc, "glDepthRange");
    context->set_viewport = (PFNGLVIEWPORTPROC)find(desc, "glViewport");
    context->can_return_to_view = context->push_attributes && context->pop_attributes &&
                                  context->enable && context->disable && context->set_depth_range;
}

bool mrw_connect_context(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    if (context->backend || context->fault.code == MRW_ERROR_UNSUPPORTED)
        return context->backend != NULL;

    bool failed_before = context->fault.code != MRW_OK;
    context->identity = desc->get_current_context ? desc->get_current_context(desc->user) : NULL;
    mrw_gl_desc gl = {.get_proc_address = desc->get_proc_address,
                      .get_current_context = desc->get_current_context,
                      .user = desc->user,
                      .allocator = desc->allocator,
                      .log = desc->log,
                      .first_texture_name =
                          desc->host == MRW_SHADING_GOLDSRC ? FIRST_OWN_TEXTURE_NAME : 0};
    mrw_backend *made = desc->backend ? NULL : mrw_gl_create(&gl, &context->fault);
    if ((made || desc->backend) && find_queries(context, desc)) {
        find_setters(context, desc);
        context->backend = made ? made : desc->backend;
        context->owns_backend = made != NULL;
        context->fault.code = MRW_OK;
        return true;
    }

    mrw_gl_destroy(made);
    if (!failed_before) {
        char message[sizeof context->fault.message + 64];
        snprintf(message, sizeof message, "%s; the engine draws the models",
                 context->fault.message);
        mrw_warn(&desc->log, message);
    }
    return false;
}

bool mrw_context_was_replaced(const mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    return desc->get_current_context &&
           (context->backend || context->fault.code == MRW_ERROR_UNSUPPORTED) &&
           desc->get_current_context(desc->user) != context->identity;
}

void mrw_forget_context(mrw_engine_context *context)
{
    if (context->owns_backend)
        mrw_gl_destroy(context->backend);
    *context = (mrw_engine_context){0};
}

static mrw_fog read_fog(const mrw_engine_context *context)
{
    if (!context->is_enabled(GL_FOG))
        return (mrw_fog){0};
    float color[4];
    context->get_floats(GL_FOG_COLOR, color);
    mrw_fog fog = {.mode = MRW_FOG_LINEAR, .color = {color[0], color[1], color[2]}};
    int32_t mode = read_integer(context, GL_FOG_MODE);
    if (mode == GL_EXP || mode == GL_EXP2) {
        fog.mode = mode == GL_EXP ? MRW_FOG_EXP : MRW_FOG_EXP2;
        context->get_floats(GL_FOG_DENSITY, &fog.density);
    } else {
        context->get_floats(GL_FOG_START, &fog.start);
        context->get_floats(GL_FOG_END, &fog.end);
    }
    return fog;
}

static const char *find_oddity(const mrw_engine_context *context)
{
    if (!context->is_enabled(GL_DEPTH_TEST) || read_integer(context, GL_DEPTH_FUNC) != GL_LEQUAL)
        return "the depth test is not the usual one";
    for (uint32_t i = 0; i < CLIP_PLANE_COUNT; i++) {
        if (context->is_enabled(GL_CLIP_PLANE0 + i))
            return "a clip plane is on";
    }
    return NULL;
}

mrw_engine_view mrw_read_engine_view(const mrw_engine_context *context)
{
    mrw_engine_view view = {
        .pass.fog = read_fog(context),
        .culls = context->is_enabled(GL_CULL_FACE),
        .blends = context->is_enabled(GL_BLEND),
        .writes_depth = read_integer(context, GL_DEPTH_WRITEMASK),
        .oddity = find_oddity(context),
    };
    context->get_floats(GL_MODELVIEW_MATRIX, view.pass.camera.view);
    context->get_floats(GL_PROJECTION_MATRIX, view.pass.camera.projection);
    context->get_floats(GL_DEPTH_RANGE, view.pass.depth_range);
    /* To mrw_begin_pass that would be the whole range. */
    if (view.pass.depth_range[0] == 0 && view.pass.depth_range[1] == 0)
        view.oddity = "the depth range is empty";
    return view;
}

void mrw_return_to_view(const mrw_engine_context *context, const float depth_range[2], bool culls)
{
    /* Not the textures, whose state the engines keep a copy of. */
    context->push_attributes(GL_CURRENT_BIT | GL_POLYGON_BIT | GL_FOG_BIT | GL_DEPTH_BUFFER_BIT |
                             GL_VIEWPORT_BIT | GL_COLOR_BUFFER_BIT);
    context->set_depth_range(depth_range[0], depth_range[1]);
    context->disable(GL_ALPHA_TEST);
    (culls ? context->enable : context->disable)(GL_CULL_FACE);
}

uint32_t mrw_read_bound_texture(const mrw_engine_context *context)
{
    return (uint32_t)read_integer(context, GL_TEXTURE_BINDING_2D);
}

uint8_t mrw_read_current_alpha(const mrw_engine_context *context)
{
    float color[4];
    context->get_floats(GL_CURRENT_COLOR, color);
    return (uint8_t)lroundf(fminf(fmaxf(color[3], 0), 1) * 255);
}

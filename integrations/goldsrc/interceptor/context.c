#include "interceptor/context.h"

#include "interceptor/support.h"

#include <math.h>

/* The few of GL's names that are read here, which spare a plugin a GL header. */
enum {
    GL_LEQUAL = 0x0203,
    GL_EXP = 0x0800,
    GL_EXP2 = 0x0801,
    GL_CURRENT_COLOR = 0x0B00,
    GL_CULL_FACE = 0x0B44,
    GL_FOG = 0x0B60,
    GL_FOG_DENSITY = 0x0B62,
    GL_FOG_START = 0x0B63,
    GL_FOG_END = 0x0B64,
    GL_FOG_MODE = 0x0B65,
    GL_FOG_COLOR = 0x0B66,
    GL_DEPTH_RANGE = 0x0B70,
    GL_DEPTH_TEST = 0x0B71,
    GL_DEPTH_WRITEMASK = 0x0B72,
    GL_DEPTH_FUNC = 0x0B74,
    GL_MODELVIEW_MATRIX = 0x0BA6,
    GL_PROJECTION_MATRIX = 0x0BA7,
    GL_ALPHA_TEST = 0x0BC0,
    GL_BLEND = 0x0BE2,
    GL_CLIP_PLANE0 = 0x3000,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
    GL_CONTEXT_CORE_PROFILE_BIT = 1,
    GL_CURRENT_BIT = 0x1,
    GL_POLYGON_BIT = 0x8,
    GL_FOG_BIT = 0x80,
    GL_DEPTH_BUFFER_BIT = 0x100,
    GL_VIEWPORT_BIT = 0x800,
    GL_COLOR_BUFFER_BIT = 0x4000,
    CLIP_PLANE_COUNT = 6
};

/* Old builds of GoldSrc count their texture names up from 1, and never ask GL for a free one. */
#define FIRST_OWN_TEXTURE_NAME 0x100000u

static int32_t read_integer(const mrw_engine_context *context, uint32_t name)
{
    int32_t value = 0;
    context->get_integers(name, &value);
    return value;
}

static bool find_queries(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    mrw_gl_function floats = desc->get_proc_address(desc->user, "glGetFloatv");
    mrw_gl_function integers = desc->get_proc_address(desc->user, "glGetIntegerv");
    mrw_gl_function enabled = desc->get_proc_address(desc->user, "glIsEnabled");
    context->get_floats = (void(MRW_GL_CALL *)(uint32_t, float *))floats;
    context->get_integers = (void(MRW_GL_CALL *)(uint32_t, int32_t *))integers;
    context->is_enabled = (uint8_t(MRW_GL_CALL *)(uint32_t))enabled;
    if (!floats || !integers || !enabled)
        return mrw_fail_with(&context->fault, MRW_ERROR_UNSUPPORTED,
                             "get_proc_address must also find the functions of GL 1.1");
    return !(read_integer(context, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) ||
           mrw_fail_with(&context->fault, MRW_ERROR_UNSUPPORTED,
                         "the engine draws in a core profile, where its camera cannot be read");
}

static void find_setters(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    mrw_gl_function push = desc->get_proc_address(desc->user, "glPushAttrib");
    mrw_gl_function pop = desc->get_proc_address(desc->user, "glPopAttrib");
    mrw_gl_function enable = desc->get_proc_address(desc->user, "glEnable");
    mrw_gl_function disable = desc->get_proc_address(desc->user, "glDisable");
    mrw_gl_function range = desc->get_proc_address(desc->user, "glDepthRange");
    context->push_attributes = (void(MRW_GL_CALL *)(uint32_t))push;
    context->pop_attributes = (void(MRW_GL_CALL *)(void))pop;
    context->enable = (void(MRW_GL_CALL *)(uint32_t))enable;
    context->disable = (void(MRW_GL_CALL *)(uint32_t))disable;
    context->set_depth_range = (void(MRW_GL_CALL *)(double, double))range;
    context->can_return_to_view = push && pop && enable && disable && range;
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

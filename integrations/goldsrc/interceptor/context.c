#include "interceptor/context.h"

#include "interceptor/support.h"

#include <math.h>

#define CLIP_PLANE_COUNT 6

/* Old builds of GoldSrc count their texture names up from 1, and never ask GL for a free one. */
#define FIRST_OWN_TEXTURE_NAME 0x100000u

static int32_t read_integer(const mrw_engine_context *context, uint32_t name)
{
    int32_t value = 0;
    context->gl.GetIntegerv(name, &value);
    return value;
}

/* Not mrw_gl_load, which needs a whole context. A host with its own backend, such as the mock,
 * need supply only these few functions. */
static mrw_gl_function find(const mrw_interceptor_desc *desc, const char *name)
{
    return desc->get_proc_address(desc->user, name);
}

static bool find_queries(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    context->gl.GetFloatv = (PFNGLGETFLOATVPROC)find(desc, "glGetFloatv");
    context->gl.GetIntegerv = (PFNGLGETINTEGERVPROC)find(desc, "glGetIntegerv");
    context->gl.IsEnabled = (PFNGLISENABLEDPROC)find(desc, "glIsEnabled");
    context->gl.GetBooleanv = (PFNGLGETBOOLEANVPROC)find(desc, "glGetBooleanv");
    context->gl.GetClipPlane = (PFNGLGETCLIPPLANEPROC)find(desc, "glGetClipPlane");
    if (!context->gl.GetFloatv || !context->gl.GetIntegerv || !context->gl.IsEnabled)
        return MRW_FAIL(&context->fault, MRW_ERROR_UNSUPPORTED,
                        "get_proc_address must also find the functions of GL 1.1");
    return !(read_integer(context, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) ||
           MRW_FAIL(&context->fault, MRW_ERROR_UNSUPPORTED,
                    "the engine draws in a core profile, where its camera cannot be read");
}

static void find_setters(mrw_engine_context *context, const mrw_interceptor_desc *desc)
{
    context->gl.PushAttrib = (PFNGLPUSHATTRIBPROC)find(desc, "glPushAttrib");
    context->gl.PopAttrib = (PFNGLPOPATTRIBPROC)find(desc, "glPopAttrib");
    context->gl.Enable = (PFNGLENABLEPROC)find(desc, "glEnable");
    context->gl.Disable = (PFNGLDISABLEPROC)find(desc, "glDisable");
    context->gl.DepthRange = (PFNGLDEPTHRANGEPROC)find(desc, "glDepthRange");
    context->gl.Viewport = (PFNGLVIEWPORTPROC)find(desc, "glViewport");
    context->gl.MatrixMode = (PFNGLMATRIXMODEPROC)find(desc, "glMatrixMode");
    context->gl.LoadMatrixf = (PFNGLLOADMATRIXFPROC)find(desc, "glLoadMatrixf");
    context->can_return_to_view = context->gl.PushAttrib && context->gl.PopAttrib &&
                                  context->gl.Enable && context->gl.Disable &&
                                  context->gl.DepthRange;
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
    if (!context->gl.IsEnabled(GL_FOG))
        return (mrw_fog){0};
    float color[4];
    context->gl.GetFloatv(GL_FOG_COLOR, color);
    mrw_fog fog = {.mode = MRW_FOG_LINEAR, .color = {color[0], color[1], color[2]}};
    int32_t mode = read_integer(context, GL_FOG_MODE);
    if (mode == GL_EXP || mode == GL_EXP2) {
        fog.mode = mode == GL_EXP ? MRW_FOG_EXP : MRW_FOG_EXP2;
        context->gl.GetFloatv(GL_FOG_DENSITY, &fog.density);
    } else {
        context->gl.GetFloatv(GL_FOG_START, &fog.start);
        context->gl.GetFloatv(GL_FOG_END, &fog.end);
    }
    return fog;
}

mrw_camera mrw_read_engine_camera(const mrw_engine_context *context)
{
    mrw_camera camera = {0};
    context->gl.GetFloatv(GL_MODELVIEW_MATRIX, camera.view);
    context->gl.GetFloatv(GL_PROJECTION_MATRIX, camera.projection);
    return camera;
}

void mrw_load_projection(const mrw_engine_context *context, const float projection[16])
{
    uint32_t mode = (uint32_t)read_integer(context, GL_MATRIX_MODE);
    context->gl.MatrixMode(GL_PROJECTION);
    context->gl.LoadMatrixf(projection);
    context->gl.MatrixMode(mode);
}

/* GL keeps it in the eye's space. */
static mrw_plane read_clip_plane(const mrw_engine_context *context, uint32_t name,
                                 const float view[16])
{
    double in_eye[4];
    float in_world[4];
    context->gl.GetClipPlane(name, in_eye);
    for (size_t i = 0; i < 4; i++) {
        const float *column = view + 4 * i;
        in_world[i] = (float)(in_eye[0] * column[0] + in_eye[1] * column[1] +
                              in_eye[2] * column[2] + in_eye[3] * column[3]);
    }
    return (mrw_plane){{in_world[0], in_world[1], in_world[2]}, -in_world[3]};
}

static void read_clipping(const mrw_engine_context *context, mrw_engine_view *view)
{
    for (uint32_t name = GL_CLIP_PLANE0; name < GL_CLIP_PLANE0 + CLIP_PLANE_COUNT; name++) {
        if (!context->gl.IsEnabled(name))
            continue;
        if (view->clips)
            view->oddity = "more than one clip plane is on";
        else if (!context->gl.GetClipPlane)
            view->oddity = "a clip plane is on, and get_proc_address lacks glGetClipPlane";
        else
            view->pass.clip_plane = read_clip_plane(context, name, view->pass.camera.view);
        view->clips = true;
    }
}

static void read_depth_test(const mrw_engine_context *context, mrw_engine_view *view)
{
    bool tests = context->gl.IsEnabled(GL_DEPTH_TEST);
    int32_t function = tests ? read_integer(context, GL_DEPTH_FUNC) : GL_ALWAYS;
    view->pass.depth_function = (mrw_depth_function)(MRW_DEPTH_NEVER + function - GL_NEVER);
    view->pass.masked = tests ? 0 : MRW_MASK_DEPTH;
    context->gl.GetFloatv(GL_DEPTH_RANGE, view->pass.depth_range);
    /* To mrw_begin_pass that would be the whole range. */
    if (view->pass.depth_range[0] == 0 && view->pass.depth_range[1] == 0)
        view->oddity = "the depth range is empty";
}

mrw_engine_view mrw_read_engine_view(const mrw_engine_context *context)
{
    mrw_engine_view view = {
        .pass = {.camera = mrw_read_engine_camera(context), .fog = read_fog(context)},
        .culls = context->gl.IsEnabled(GL_CULL_FACE),
        .blends = context->gl.IsEnabled(GL_BLEND),
        .writes_depth = read_integer(context, GL_DEPTH_WRITEMASK),
    };
    read_depth_test(context, &view);
    read_clipping(context, &view);
    return view;
}

mrw_engine_raster mrw_read_engine_raster(const mrw_engine_context *context)
{
    mrw_engine_raster raster = {0};
    GLboolean writes[4] = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE};
    if (context->gl.GetBooleanv)
        context->gl.GetBooleanv(GL_COLOR_WRITEMASK, writes);
    for (uint32_t i = 0; i < 4; i++)
        raster.masked |= writes[i] ? 0 : (uint32_t)MRW_MASK_RED << i;
    context->gl.GetIntegerv(GL_POLYGON_MODE, raster.polygon_modes);
    if (context->gl.IsEnabled(raster.polygon_modes[0] == GL_LINE ? GL_POLYGON_OFFSET_LINE
                                                                 : GL_POLYGON_OFFSET_FILL)) {
        context->gl.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &raster.polygon_offset.factor);
        context->gl.GetFloatv(GL_POLYGON_OFFSET_UNITS, &raster.polygon_offset.units);
    }
    return raster;
}

bool mrw_depth_sorts(const mrw_engine_view *view)
{
    const mrw_depth_function function = view->pass.depth_function;
    return !view->raster.masked && function != MRW_DEPTH_ALWAYS &&
           function != MRW_DEPTH_NOT_EQUAL && function != MRW_DEPTH_EQUAL;
}

bool mrw_view_is_unusual(const mrw_engine_view *view)
{
    const mrw_engine_raster *raster = &view->raster;
    return view->clips || !mrw_depth_sorts(view) || raster->polygon_modes[0] == GL_LINE ||
           raster->polygon_offset.factor != 0 || raster->polygon_offset.units != 0;
}

void mrw_return_to_view(const mrw_engine_context *context, const float depth_range[2], bool culls)
{
    /* Not the textures, whose state the engines keep a copy of. */
    context->gl.PushAttrib(GL_CURRENT_BIT | GL_POLYGON_BIT | GL_FOG_BIT | GL_DEPTH_BUFFER_BIT |
                           GL_VIEWPORT_BIT | GL_COLOR_BUFFER_BIT);
    context->gl.DepthRange(depth_range[0], depth_range[1]);
    context->gl.Disable(GL_ALPHA_TEST);
    (culls ? context->gl.Enable : context->gl.Disable)(GL_CULL_FACE);
}

uint32_t mrw_read_bound_texture(const mrw_engine_context *context)
{
    return (uint32_t)read_integer(context, GL_TEXTURE_BINDING_2D);
}

uint8_t mrw_read_current_alpha(const mrw_engine_context *context)
{
    float color[4];
    context->gl.GetFloatv(GL_CURRENT_COLOR, color);
    return (uint8_t)lroundf(fminf(fmaxf(color[3], 0), 1) * 255);
}

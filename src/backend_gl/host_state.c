/* Living in someone else's context: every piece of state that a run sets is saved here first, and
 * put back exactly. Nothing else is read, so a run costs a few dozen queries and no snapshot. */
#include "backend_gl/backend.h"

#include "core/base/memory.h"

typedef enum switch_scope {
    ALWAYS,
    COMPATIBILITY,
    FROM_GL43,
    NO_STENCIL,
    NO_SCISSOR,
    SCISSOR,
    PULLED,
    NOT_PULLED
} switch_scope;

/* Whatever would change a triangle's pixels if the host had left it the other way. */
static const struct {
    GLenum name;
    switch_scope scope;
    bool on;
} switches[] = {
    {GL_DEPTH_TEST, ALWAYS, true},
    {GL_DEPTH_CLAMP, ALWAYS, false},
    {GL_POLYGON_OFFSET_FILL, NOT_PULLED, false},
    {GL_POLYGON_OFFSET_FILL, PULLED, true},
    {GL_POLYGON_SMOOTH, ALWAYS, false},
    {GL_DITHER, ALWAYS, false},
    {GL_COLOR_LOGIC_OP, ALWAYS, false},
    {GL_FRAMEBUFFER_SRGB, ALWAYS, false},
    {GL_RASTERIZER_DISCARD, ALWAYS, false},
    {GL_PRIMITIVE_RESTART, ALWAYS, false},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, ALWAYS, false},
    {GL_SAMPLE_ALPHA_TO_ONE, ALWAYS, false},
    {GL_SAMPLE_COVERAGE, ALWAYS, false},
    {GL_SAMPLE_MASK, ALWAYS, false},
    {GL_CLIP_DISTANCE0, ALWAYS, false},
    {GL_CLIP_DISTANCE1, ALWAYS, false},
    {GL_CLIP_DISTANCE2, ALWAYS, false},
    {GL_CLIP_DISTANCE3, ALWAYS, false},
    {GL_CLIP_DISTANCE4, ALWAYS, false},
    {GL_CLIP_DISTANCE5, ALWAYS, false},
    {GL_CLIP_DISTANCE6, ALWAYS, false},
    {GL_CLIP_DISTANCE7, ALWAYS, false},
    {GL_ALPHA_TEST, COMPATIBILITY, false},
    {GL_POLYGON_STIPPLE, COMPATIBILITY, false},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, FROM_GL43, false},
    {GL_SCISSOR_TEST, NO_SCISSOR, false},
    {GL_SCISSOR_TEST, SCISSOR, true},
    {GL_STENCIL_TEST, NO_STENCIL, false},
};

static void flip_switches(mrw_gl_backend *self, const mrw_target *target)
{
    const GladGLContext *gl = &self->gl;
    const bool applies[] = {[ALWAYS] = true,
                            [COMPATIBILITY] = self->compatibility,
                            [FROM_GL43] = gl->VERSION_4_3,
                            [NO_STENCIL] = !target->keep_host_clipping,
                            [NO_SCISSOR] = !target->keep_host_clipping && target->clip.width == 0,
                            [SCISSOR] = target->clip.width > 0,
                            [PULLED] = target->pulled_forward,
                            [NOT_PULLED] = !target->pulled_forward};
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++) {
        if (applies[switches[i].scope] && gl->IsEnabled(switches[i].name) != switches[i].on) {
            mrw_gl_set_switch(gl, switches[i].name, switches[i].on);
            self->host.flipped_switches |= 1u << i;
        }
    }
}

/* Blending and the colour mask are set for draw buffer 0 alone, where GL allows, so that a host
 * with several keeps the others'. */
static void set_blending(const GladGLContext *gl, bool on, const GLint factors[4])
{
    (on ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    if (gl->VERSION_4_0)
        gl->BlendFuncSeparatei(0, (GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                               (GLenum)factors[3]);
    else
        gl->BlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                              (GLenum)factors[3]);
}

static void set_blend_equations(const GladGLContext *gl, GLint color, GLint alpha)
{
    if (gl->VERSION_4_0)
        gl->BlendEquationSeparatei(0, (GLenum)color, (GLenum)alpha);
    else
        gl->BlendEquationSeparate((GLenum)color, (GLenum)alpha);
}

static void read_values(const GladGLContext *gl, mrw_host_state *host)
{
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &host->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &host->vertex_array);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &host->active_texture);
    gl->GetIntegerv(GL_COPY_WRITE_BUFFER, &host->copy_buffer);
    if (gl->VERSION_4_3)
        gl->GetIntegerv(GL_DRAW_INDIRECT_BUFFER_BINDING, &host->indirect_buffer);
    host->blends = gl->IsEnabled(GL_BLEND);
    host->culls = gl->IsEnabled(GL_CULL_FACE);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &host->writes_depth);
    gl->GetBooleanv(GL_COLOR_WRITEMASK, host->color_mask);
    gl->GetIntegerv(GL_BLEND_SRC_RGB, &host->blend_factors[0]);
    gl->GetIntegerv(GL_BLEND_DST_RGB, &host->blend_factors[1]);
    gl->GetIntegerv(GL_BLEND_SRC_ALPHA, &host->blend_factors[2]);
    gl->GetIntegerv(GL_BLEND_DST_ALPHA, &host->blend_factors[3]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &host->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &host->blend_equations[1]);
    gl->GetIntegerv(GL_DEPTH_FUNC, &host->depth_function);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &host->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &host->front_face);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &host->provoking_vertex);
    gl->GetIntegerv(GL_POLYGON_MODE, host->polygon_modes);
}

static void save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    self->host = (mrw_host_state){0};
    read_values(gl, &self->host);
    flip_switches(self, target);
    mrw_gl_enter_target(self, target);

    set_blend_equations(gl, GL_FUNC_ADD, GL_FUNC_ADD);
    gl->ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthFunc(GL_LEQUAL);
    gl->CullFace(GL_BACK);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    /* A driver may rotate each triangle to suit it, which changes how depth rounds. */
    gl->ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
}

static void set_raster(mrw_backend *backend, mrw_raster raster)
{
    /* Alpha accumulates coverage, and added light covers nothing. */
    static const GLint factors[][4] = {
        [MRW_BLEND_OFF] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        [MRW_BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [MRW_BLEND_ADD] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [MRW_BLEND_ADD_BY_ALPHA] = {GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE},
    };
    const GladGLContext *gl = mrw_gl_of(backend);
    set_blending(gl, raster.blend != MRW_BLEND_OFF, factors[raster.blend]);
    gl->DepthMask(raster.writes_depth);
    mrw_gl_set_switch(gl, GL_CULL_FACE, raster.faces != MRW_FACES_BOTH);
    gl->FrontFace(raster.faces == MRW_FACES_COUNTERCLOCKWISE ? GL_CCW : GL_CW);
}

static void bind_to_active_unit(const mrw_gl_backend *self, GLuint unit, GLuint texture)
{
    if (unit == MRW_UNIT_HOST_SKIN && self->desc.bind_texture)
        self->desc.bind_texture(self->desc.user, texture);
    else
        self->gl.BindTexture(self->host.units[unit].target, texture);
}

static void bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    mrw_saved_unit *saved = &self->host.units[unit];
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    if (!saved->target) {
        *saved = (mrw_saved_unit){mrw_gl_texture_target(kind),
                                  mrw_gl_integer(gl, mrw_gl_texture_binding(kind)),
                                  mrw_gl_integer(gl, GL_SAMPLER_BINDING)};
        if (saved->sampler)
            gl->BindSampler(unit, 0);
    }
    bind_to_active_unit(self, unit, texture);
}

static void bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    mrw_host_state *host = &mrw_gl_self(backend)->host;
    if (!host->uniform_buffer_is_saved) {
        host->uniform_buffer_is_saved = true;
        gl->GetIntegerv(GL_UNIFORM_BUFFER_BINDING, &host->uniform_buffer);
        gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, &host->indexed_uniform_buffer);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &host->uniform_start);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &host->uniform_size);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
}

static void restore_bindings(const mrw_gl_backend *self)
{
    const GladGLContext *gl = &self->gl;
    const mrw_host_state *host = &self->host;
    for (GLuint unit = 0; unit < MRW_UNIT_COUNT; unit++) {
        const mrw_saved_unit *saved = &host->units[unit];
        if (!saved->target)
            continue;
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        bind_to_active_unit(self, unit, (GLuint)saved->texture);
        if (saved->sampler)
            gl->BindSampler(unit, (GLuint)saved->sampler);
    }
    gl->ActiveTexture((GLenum)host->active_texture);

    if (host->uniform_buffer_is_saved) {
        if (host->indexed_uniform_buffer && host->uniform_size > 0)
            gl->BindBufferRange(GL_UNIFORM_BUFFER, 0, (GLuint)host->indexed_uniform_buffer,
                                (GLintptr)host->uniform_start, (GLsizeiptr)host->uniform_size);
        else
            gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, (GLuint)host->indexed_uniform_buffer);
        gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)host->uniform_buffer);
    }
    if (gl->VERSION_4_3)
        gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, (GLuint)host->indirect_buffer);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)host->copy_buffer);
    gl->BindVertexArray((GLuint)host->vertex_array);
    gl->UseProgram((GLuint)host->program);
}

static void restore_state(mrw_backend *backend)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    const GladGLContext *gl = &self->gl;
    const mrw_host_state *host = &self->host;
    restore_bindings(self);
    for (size_t i = 0; i < MRW_COUNT_OF(switches); i++) {
        if (host->flipped_switches & 1u << i)
            mrw_gl_set_switch(gl, switches[i].name, !switches[i].on);
    }

    set_blending(gl, host->blends, host->blend_factors);
    set_blend_equations(gl, host->blend_equations[0], host->blend_equations[1]);
    gl->ColorMaski(0, host->color_mask[0], host->color_mask[1], host->color_mask[2],
                   host->color_mask[3]);
    gl->DepthMask(host->writes_depth);
    gl->DepthFunc((GLenum)host->depth_function);
    mrw_gl_set_switch(gl, GL_CULL_FACE, host->culls);
    gl->CullFace((GLenum)host->cull_face);
    gl->FrontFace((GLenum)host->front_face);
    gl->ProvokingVertex((GLenum)host->provoking_vertex);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)host->polygon_modes[0]);
    if (self->compatibility && host->polygon_modes[1] != host->polygon_modes[0])
        gl->PolygonMode(GL_BACK, (GLenum)host->polygon_modes[1]);
    mrw_gl_leave_target(self);
}

void mrw_gl_add_state_commands(mrw_commands *commands)
{
    commands->save_state = save_state;
    commands->restore_state = restore_state;
    commands->set_raster = set_raster;
    commands->bind_texture = bind_texture;
    commands->bind_uniform_buffer = bind_uniform_buffer;
}

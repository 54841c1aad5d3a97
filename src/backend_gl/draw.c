/* The commands of a run, which share the context with the host: each piece of state is read when a
 * run first needs it, changed only if it differs, and put back exactly. A query can stall a
 * threaded driver, so what a steady host leaves alone is remembered from one run to the next. */
#include "backend_gl/backend.h"

#include "core/base/base.h"

/* The first ones are those that a steady host may change. */
typedef enum gl_switch {
    BLEND,
    CULL_FACE,
    DEPTH_TEST,
    ALPHA_TEST,
    POLYGON_OFFSET,
    LINE_OFFSET,
    SCISSOR_TEST,
    STENCIL_TEST,
    FIRST_STEADY_SWITCH,
    POLYGON_STIPPLE = FIRST_STEADY_SWITCH,
    FIXED_RESTART,
    CLIP_PLANE,
    FIRST_ALWAYS_OFF
} gl_switch;

/* Whatever would change a triangle's pixels if the host had left it the other way. */
static const GLenum switches[] = {
    [BLEND] = GL_BLEND,
    [CULL_FACE] = GL_CULL_FACE,
    [DEPTH_TEST] = GL_DEPTH_TEST,
    [ALPHA_TEST] = GL_ALPHA_TEST,
    [POLYGON_OFFSET] = GL_POLYGON_OFFSET_FILL,
    [LINE_OFFSET] = GL_POLYGON_OFFSET_LINE,
    [SCISSOR_TEST] = GL_SCISSOR_TEST,
    [STENCIL_TEST] = GL_STENCIL_TEST,
    [POLYGON_STIPPLE] = GL_POLYGON_STIPPLE,
    [FIXED_RESTART] = GL_PRIMITIVE_RESTART_FIXED_INDEX,
    [CLIP_PLANE] = GL_CLIP_DISTANCE0,
    [FIRST_ALWAYS_OFF] = GL_DEPTH_CLAMP,
    GL_POLYGON_SMOOTH,
    GL_DITHER,
    GL_COLOR_LOGIC_OP,
    GL_FRAMEBUFFER_SRGB,
    GL_RASTERIZER_DISCARD,
    GL_PRIMITIVE_RESTART,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK,
    GL_CLIP_DISTANCE1,
    GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4,
    GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6,
    GL_CLIP_DISTANCE7,
};

/* Each setting's name, the call that sets it to `values` (or `v`, the same as unsigned integers),
 * and the queries that read it. One query may give several values. The first ones are again those
 * that a steady host may change. */
#define SETTINGS(X)                                                                                \
    X(FRAMEBUFFER, gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, v[0]), GL_DRAW_FRAMEBUFFER_BINDING)    \
    X(VIEWPORT, apply_viewport(gl, values->floats), GL_VIEWPORT)                                   \
    X(SCISSOR_BOX, apply_scissor_box(gl, values->integers), GL_SCISSOR_BOX)                        \
    X(DEPTH_RANGE, apply_depth_range(gl, values->doubles), GL_DEPTH_RANGE)                         \
    X(OFFSET_AMOUNTS, gl->PolygonOffset(values->floats[0], values->floats[1]),                     \
      GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS)                                           \
    X(ACTIVE_TEXTURE, gl->ActiveTexture(v[0]), GL_ACTIVE_TEXTURE)                                  \
    X(BLEND_FACTORS, apply_blend_factors(gl, v), GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB,               \
      GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA)                                                      \
    X(DEPTH_MASK, gl->DepthMask(v[0] != 0), GL_DEPTH_WRITEMASK)                                    \
    X(DEPTH_FUNCTION, gl->DepthFunc(v[0]), GL_DEPTH_FUNC)                                          \
    X(CULLED_SIDE, gl->CullFace(v[0]), GL_CULL_FACE_MODE)                                          \
    X(PROGRAM, gl->UseProgram(v[0]), GL_CURRENT_PROGRAM)                                           \
    X(VERTEX_ARRAY, gl->BindVertexArray(v[0]), GL_VERTEX_ARRAY_BINDING)                            \
    X(COPY_BUFFER, gl->BindBuffer(GL_COPY_WRITE_BUFFER, v[0]), GL_COPY_WRITE_BUFFER)               \
    X(INDIRECT_BUFFER, gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, v[0]),                              \
      GL_DRAW_INDIRECT_BUFFER_BINDING)                                                             \
    X(COLOR_MASK, gl->ColorMaski(0, v[0] != 0, v[1] != 0, v[2] != 0, v[3] != 0),                   \
      GL_COLOR_WRITEMASK)                                                                          \
    X(BLEND_EQUATIONS, apply_blend_equations(gl, v), GL_BLEND_EQUATION_RGB,                        \
      GL_BLEND_EQUATION_ALPHA)                                                                     \
    X(FRONT_FACE, gl->FrontFace(v[0]), GL_FRONT_FACE)                                              \
    X(POLYGON_MODES, apply_polygon_modes(self, v[0], v[1]), GL_POLYGON_MODE)                       \
    X(PROVOKING_VERTEX, gl->ProvokingVertex(v[0]), GL_PROVOKING_VERTEX)                            \
    X(FRONT_STENCIL_TEST, gl->StencilFuncSeparate(GL_FRONT, v[0], (GLint)v[1], v[2]),              \
      GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK)                                      \
    X(BACK_STENCIL_TEST, gl->StencilFuncSeparate(GL_BACK, v[0], (GLint)v[1], v[2]),                \
      GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK)                       \
    X(FRONT_STENCIL_ACTIONS, gl->StencilOpSeparate(GL_FRONT, v[0], v[1], v[2]), GL_STENCIL_FAIL,   \
      GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS)                                      \
    X(BACK_STENCIL_ACTIONS, gl->StencilOpSeparate(GL_BACK, v[0], v[1], v[2]),                      \
      GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS)      \
    X(FRONT_STENCIL_MASK, gl->StencilMaskSeparate(GL_FRONT, v[0]), GL_STENCIL_WRITEMASK)           \
    X(BACK_STENCIL_MASK, gl->StencilMaskSeparate(GL_BACK, v[0]), GL_STENCIL_BACK_WRITEMASK)

#define NAME(name, call, ...) name,
enum {
    SETTINGS(NAME) SETTING_COUNT,
    FIRST_STEADY_SETTING = PROGRAM
};

static_assert(MRW_COUNT_OF(switches) <= 32 && SETTING_COUNT <= MRW_MOST_SETTINGS,
              "each has a bit of a mask");

#define VALUES(...) ((mrw_setting_values){.integers = {__VA_ARGS__}})
#define FLOATS(...) ((mrw_setting_values){.floats = {__VA_ARGS__}})

static bool host_has_on(mrw_gl_backend *self, size_t which)
{
    mrw_saved_state *host = &self->host;
    uint32_t bit = 1u << which;
    if (!(host->known_switches & bit)) {
        host->known_switches |= bit;
        host->switches_on &= ~bit;
        host->switches_on |= self->gl.IsEnabled(switches[which]) ? bit : 0;
    }
    return host->switches_on & bit;
}

/* Blending and the colour mask are set for draw buffer 0 alone, where GL allows, so that a host
 * with several keeps the others'. */
static void set_enabled(mrw_gl_backend *self, size_t which, bool on)
{
    uint32_t bit = 1u << which;
    bool flipped = host_has_on(self, which) != on;
    if (flipped == ((self->host.flipped_switches & bit) != 0))
        return;
    self->host.flipped_switches ^= bit;
    if (which == BLEND)
        (on ? self->gl.Enablei : self->gl.Disablei)(GL_BLEND, 0);
    else
        mrw_gl_set_switch(&self->gl, switches[which], on);
}

static void apply_blend_factors(const mrw_gl_api *gl, const GLenum factors[4])
{
    if (gl->version >= 40)
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

static void apply_blend_equations(const mrw_gl_api *gl, const GLenum equations[2])
{
    if (gl->version >= 40)
        gl->BlendEquationSeparatei(0, equations[0], equations[1]);
    else
        gl->BlendEquationSeparate(equations[0], equations[1]);
}

static void apply_viewport(const mrw_gl_api *gl, const GLfloat box[4])
{
    if (gl->version >= 41)
        gl->ViewportIndexedfv(0, box);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

static void apply_scissor_box(const mrw_gl_api *gl, const GLint box[4])
{
    if (gl->version >= 41)
        gl->ScissorIndexedv(0, box);
    else
        gl->Scissor(box[0], box[1], box[2], box[3]);
}

static void apply_depth_range(const mrw_gl_api *gl, const GLdouble range[2])
{
    if (gl->version >= 41)
        gl->DepthRangeIndexed(0, range[0], range[1]);
    else
        gl->DepthRange(range[0], range[1]);
}

static void apply_polygon_modes(const mrw_gl_backend *self, GLenum front, GLenum back)
{
    self->gl.PolygonMode(GL_FRONT_AND_BACK, front);
    if (self->compatibility && back != front)
        self->gl.PolygonMode(GL_BACK, back);
}

static void apply(const mrw_gl_backend *self, size_t setting, const mrw_setting_values *values)
{
    const mrw_gl_api *gl = &self->gl;
    const GLuint *v = (const GLuint *)values->integers;
#define CASE(name, call, ...)                                                                      \
    case name:                                                                                     \
        (call);                                                                                    \
        break;
    switch (setting) {
        SETTINGS(CASE)
    }
}

static mrw_setting_values read_setting(const mrw_gl_api *gl, size_t setting)
{
#define QUERIES(name, call, ...) {__VA_ARGS__},
    static const GLenum queries[][4] = {SETTINGS(QUERIES)};
    mrw_setting_values read = {0};
    for (size_t i = 0; i < 4 && queries[setting][i]; i++) {
        if (setting == DEPTH_RANGE)
            gl->GetDoublev(queries[setting][i], read.doubles);
        else if (setting == VIEWPORT || setting == OFFSET_AMOUNTS)
            gl->GetFloatv(queries[setting][i], &read.floats[i]);
        else
            gl->GetIntegerv(queries[setting][i], &read.integers[i]);
    }
    return read;
}

/* At the end of the run the host's values come back. */
static void set_state(mrw_gl_backend *self, size_t setting, mrw_setting_values wanted)
{
    mrw_saved_state *host = &self->host;
    uint32_t bit = 1u << setting;
    if (!(host->known_settings & bit)) {
        host->known_settings |= bit;
        host->settings[setting] = read_setting(&self->gl, setting);
    }
    const mrw_setting_values *now = host->changed_settings & bit ? host->changes : host->settings;
    if (memcmp(now[setting].integers, wanted.integers, sizeof wanted.integers) == 0)
        return;
    host->changed_settings |= bit;
    host->changes[setting] = wanted;
    apply(self, setting, &wanted);
}

/* Where a run draws: its framebuffer, viewport, clip and depth range. */

static void set_viewport(mrw_gl_backend *self, mrw_rectangle box)
{
    set_state(self, VIEWPORT,
              FLOATS((float)box.x, (float)box.y, (float)box.width, (float)box.height));
}

static void enter_target(mrw_gl_backend *self, const mrw_target *target)
{
    const mrw_rectangle clip = target->clip;
    self->target = *target;
    set_state(self, DEPTH_RANGE,
              (mrw_setting_values){.doubles = {target->depth_range[0], target->depth_range[1]}});
    if (target->framebuffer)
        set_state(self, FRAMEBUFFER, VALUES((GLint)target->framebuffer));
    if (target->viewport.width > 0)
        set_viewport(self, target->viewport);
    if (clip.width > 0)
        set_state(self, SCISSOR_BOX, VALUES(clip.x, clip.y, clip.width, clip.height));
    if (clip.width > 0 || !target->keep_host_clipping)
        set_enabled(self, SCISSOR_TEST, clip.width > 0);
    if (!target->keep_host_clipping)
        set_enabled(self, STENCIL_TEST, false);
}

mrw_rectangle mrw_gl_read_viewport(mrw_backend *backend)
{
    GLint box[4] = {0};
    mrw_gl_of(backend)->GetIntegerv(GL_VIEWPORT, box);
    return (mrw_rectangle){box[0], box[1], box[2], box[3]};
}

void mrw_gl_redirect(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    assert(self->target.framebuffer && self->target.viewport.width > 0);
    set_state(self, FRAMEBUFFER, VALUES((GLint)framebuffer));
    set_viewport(self, viewport);
}

void mrw_gl_clear(mrw_backend *backend, const float *rgba, bool depth)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    const mrw_target *target = &mrw_gl_self(backend)->target;
    if (rgba)
        gl->ClearBufferfv(GL_COLOR, 0, rgba);
    if (depth && !(target->state.masked & MRW_MASK_DEPTH)) {
        set_state(mrw_gl_self(backend), DEPTH_MASK, VALUES(GL_TRUE));
        gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){target->reversed_depth ? 0 : 1});
    }
}

/* Raster state and bindings. */

/* Where the host's own stencil test is kept, it stays as it is. */
static void count_in_stencil(mrw_gl_backend *self, bool on)
{
    bool untouched = !on && !(self->host.known_switches & 1u << STENCIL_TEST);
    if (untouched || (self->target.keep_host_clipping && host_has_on(self, STENCIL_TEST)))
        return;
    set_enabled(self, STENCIL_TEST, on);
    for (size_t back = 0; on && back <= 1; back++) {
        set_state(self, FRONT_STENCIL_TEST + back, VALUES(GL_EQUAL, 0, 0xFF));
        set_state(self, FRONT_STENCIL_ACTIONS + back, VALUES(GL_KEEP, GL_INCR, GL_INCR));
        set_state(self, FRONT_STENCIL_MASK + back, VALUES(0xFF));
    }
}

static_assert(MRW_DEPTH_ALWAYS - MRW_DEPTH_NEVER == GL_ALWAYS - GL_NEVER, "they are in GL's order");

void mrw_gl_set_raster(mrw_backend *backend, mrw_raster raster)
{
    /* Alpha accumulates coverage, and added light covers nothing. */
    static const mrw_setting_values factors[] = {
        [MRW_BLEND_ALPHA] = {{GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                              GL_ONE_MINUS_SRC_ALPHA}},
        [MRW_BLEND_ADD] = {{GL_ONE, GL_ONE, GL_ZERO, GL_ONE}},
        [MRW_BLEND_ADD_BY_ALPHA] = {{GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE}},
        [MRW_BLEND_PREMULTIPLIED] = {{GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                                      GL_ONE_MINUS_SRC_ALPHA}},
    };
    mrw_gl_backend *self = mrw_gl_self(backend);
    set_enabled(self, BLEND, raster.blend != MRW_BLEND_OFF);
    if (raster.blend != MRW_BLEND_OFF) {
        set_state(self, BLEND_FACTORS, factors[raster.blend]);
        set_state(self, BLEND_EQUATIONS, VALUES(GL_FUNC_ADD, GL_FUNC_ADD));
    }
    const mrw_target *target = &self->target;
    set_state(self, DEPTH_MASK,
              VALUES(raster.depth != MRW_DEPTH_TEST && !(target->state.masked & MRW_MASK_DEPTH)));
    set_state(self, DEPTH_FUNCTION,
              VALUES(GL_NEVER + (GLint)mrw_depth_function_of(target, raster) - MRW_DEPTH_NEVER));
    count_in_stencil(self, raster.depth == MRW_DEPTH_WRITE_NEARER_ONCE);
    set_enabled(self, CULL_FACE, raster.faces != MRW_FACES_BOTH);
    if (raster.faces != MRW_FACES_BOTH) {
        /* The engines' own way round, so that it seldom has to change. */
        set_state(self, FRONT_FACE, VALUES(GL_CCW));
        set_state(self, CULLED_SIDE,
                  VALUES(raster.faces == MRW_FACES_CLOCKWISE ? GL_FRONT : GL_BACK));
    }
}

static void set_active_unit(mrw_gl_backend *self, GLuint unit)
{
    set_state(self, ACTIVE_TEXTURE, VALUES((GLint)(GL_TEXTURE0 + unit)));
}

static void bind_to_unit(mrw_gl_backend *self, GLuint unit, GLuint texture)
{
    set_active_unit(self, unit);
    if (unit == MRW_UNIT_HOST_SKIN && self->desc.bind_texture)
        self->desc.bind_texture(self->desc.user, texture);
    else
        self->gl.BindTexture(self->host.units[unit].target, texture);
}

static void save_unit(mrw_gl_backend *self, GLuint unit, mrw_texture_kind kind)
{
    assert(unit == MRW_UNIT_HOST_SKIN || (unit >= MRW_UNIT_SKIN_PAGES && unit < MRW_UNIT_COUNT));
    const mrw_gl_api *gl = &self->gl;
    mrw_saved_unit *saved = &self->host.units[unit];
    mrw_gl_binding_point point = mrw_gl_texture_points[kind];
    assert(!saved->changed || saved->target == point.target);
    if (saved->target != point.target) {
        set_active_unit(self, unit);
        *saved = (mrw_saved_unit){point.target, mrw_gl_integer(gl, point.query),
                                  mrw_gl_integer(gl, GL_SAMPLER_BINDING), false};
    }
    if (saved->sampler && !saved->changed)
        gl->BindSampler(unit, 0);
    saved->changed = true;
}

void mrw_gl_bind_texture(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture)
{
    save_unit(mrw_gl_self(backend), unit, kind);
    bind_to_unit(mrw_gl_self(backend), unit, texture);
}

void mrw_gl_bind_textures(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                          const mrw_gpu_name *textures, uint32_t count)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    bool at_once = backend->limits.indirect_draws && self->gl.BindTextures;
    for (uint32_t i = 0; i < count; i++) {
        assert(textures[i]);
        save_unit(self, first + i, kind);
        if (!at_once)
            bind_to_unit(self, first + i, textures[i]);
    }
    if (at_once)
        self->gl.BindTextures(first, (GLsizei)count, textures);
}

void mrw_gl_bind_uniform_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    mrw_saved_state *host = &mrw_gl_self(backend)->host;
    if (!host->uniform_buffer_is_saved) {
        host->uniform_buffer_is_saved = true;
        gl->GetIntegerv(GL_UNIFORM_BUFFER_BINDING, &host->uniform_buffer);
        gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, &host->indexed_uniform_buffer);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &host->uniform_start);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &host->uniform_size);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
}

/* The start and the end of a run. */

static void forget_what_may_have_changed(mrw_saved_state *host, bool steady)
{
    host->known_switches &= steady ? ~0u << FIRST_STEADY_SWITCH : 0;
    host->known_settings &= steady ? ~0u << FIRST_STEADY_SETTING : 0;
    memset(host->units, 0, steady ? sizeof host->units[MRW_UNIT_HOST_SKIN] : sizeof host->units);
}

void mrw_gl_save_state(mrw_backend *backend, const mrw_target *target)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    assert(!self->host.flipped_switches && !self->host.changed_settings);
    forget_what_may_have_changed(&self->host, target->host_is_steady);

    set_enabled(self, DEPTH_TEST, true);
    set_enabled(self, CLIP_PLANE, target->state.clips);
    if (self->compatibility) {
        set_enabled(self, ALPHA_TEST, false);
        set_enabled(self, POLYGON_STIPPLE, false);
    }
    if (self->gl.version >= 43)
        set_enabled(self, FIXED_RESTART, false);
    for (size_t i = FIRST_ALWAYS_OFF; i < MRW_COUNT_OF(switches); i++)
        set_enabled(self, i, false);

    enter_target(self, target);
    const mrw_polygon_offset offset = target->state.polygon_offset;
    bool has_offset = offset.factor != 0 || offset.units != 0;
    set_enabled(self, target->state.wireframe ? LINE_OFFSET : POLYGON_OFFSET, has_offset);
    if (has_offset)
        set_state(self, OFFSET_AMOUNTS, FLOATS(offset.factor, offset.units));
    const uint8_t masked = target->state.masked;
    set_state(self, COLOR_MASK,
              VALUES(!(masked & MRW_MASK_RED), !(masked & MRW_MASK_GREEN),
                     !(masked & MRW_MASK_BLUE), !(masked & MRW_MASK_ALPHA)));
    const GLint mode = target->state.wireframe ? GL_LINE : GL_FILL;
    set_state(self, POLYGON_MODES, VALUES(mode, mode));
    /* A driver may rotate each triangle to suit it, which changes how depth rounds. */
    set_state(self, PROVOKING_VERTEX, VALUES(GL_LAST_VERTEX_CONVENTION));
}

static void restore_uniform_buffer(const mrw_gl_api *gl, mrw_saved_state *host)
{
    if (host->indexed_uniform_buffer && host->uniform_size > 0)
        gl->BindBufferRange(GL_UNIFORM_BUFFER, 0, (GLuint)host->indexed_uniform_buffer,
                            (GLintptr)host->uniform_start, (GLsizeiptr)host->uniform_size);
    else
        gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, (GLuint)host->indexed_uniform_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)host->uniform_buffer);
    host->uniform_buffer_is_saved = false;
}

void mrw_gl_restore_state(mrw_backend *backend)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    mrw_saved_state *host = &self->host;
    for (GLuint unit = MRW_UNIT_COUNT; unit-- > 0;) {
        mrw_saved_unit *saved = &host->units[unit];
        if (!saved->changed)
            continue;
        bind_to_unit(self, unit, (GLuint)saved->texture);
        if (saved->sampler)
            self->gl.BindSampler(unit, (GLuint)saved->sampler);
        saved->changed = false;
    }
    if (host->uniform_buffer_is_saved)
        restore_uniform_buffer(&self->gl, host);
    for (size_t i = 0; host->flipped_switches >> i; i++) {
        if (host->flipped_switches & 1u << i)
            set_enabled(self, i, host_has_on(self, i));
    }
    for (size_t setting = 0; host->changed_settings >> setting; setting++) {
        if (host->changed_settings & 1u << setting)
            set_state(self, setting, host->settings[setting]);
    }
    assert(!host->flipped_switches);
    host->changed_settings = 0;
}

/* Uploads, programs and draw calls. */

void mrw_gl_stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    set_state(mrw_gl_self(backend), COPY_BUFFER, VALUES((GLint)buffer));
    /* Invalidating orphans the storage that earlier draws may still be reading. */
    void *mapped = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size,
                                      GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (mapped)
        memcpy(mapped, data, size);
    /* GL may refuse a mapping, or lose one at a change of video mode. */
    if (!mapped || !gl->UnmapBuffer(GL_COPY_WRITE_BUFFER))
        gl->BufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, data);
}

void mrw_gl_use_program(mrw_backend *backend, mrw_gpu_name program)
{
    set_state(mrw_gl_self(backend), PROGRAM, VALUES((GLint)program));
}

void mrw_gl_set_uniforms(mrw_backend *backend, int32_t location, mrw_value_type type,
                         const void *vectors, uint32_t count)
{
    if (type == MRW_VALUE_FLOAT)
        mrw_gl_of(backend)->Uniform4fv(location, (GLsizei)count, vectors);
    else
        mrw_gl_of(backend)->Uniform4uiv(location, (GLsizei)count, vectors);
}

void mrw_gl_set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used)
{
    (void)used;
    mrw_gl_of(backend)->Uniform1iv(location, (GLsizei)count, units);
}

void mrw_gl_bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array)
{
    set_state(mrw_gl_self(backend), VERTEX_ARRAY, VALUES((GLint)vertex_array));
}

void mrw_gl_multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count)
{
    mrw_gl_of(backend)->MultiDrawElementsBaseVertex(GL_TRIANGLES, ranges.index_counts,
                                                    GL_UNSIGNED_SHORT, ranges.index_offsets,
                                                    (GLsizei)count, ranges.base_vertices);
}

void mrw_gl_multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count)
{
    assert(backend->limits.indirect_draws);
    const mrw_gl_api *gl = mrw_gl_of(backend);
    set_state(mrw_gl_self(backend), INDIRECT_BUFFER, VALUES((GLint)buffer));
    gl->MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, (const void *)offset,
                                  (GLsizei)count, sizeof(mrw_indirect_draw));
}

void mrw_gl_draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw)
{
    mrw_gl_of(backend)->DrawElementsInstancedBaseVertex(
        GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_SHORT,
        (const void *)(draw->first_index * sizeof(uint16_t)), (GLsizei)draw->instance_count,
        (GLint)draw->base_vertex);
}

void mrw_gl_draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
{
    mrw_gl_of(backend)->DrawArrays(GL_TRIANGLES, (GLint)first_vertex, (GLsizei)vertex_count);
}

void mrw_gl_flush(mrw_backend *backend)
{
    mrw_gl_of(backend)->Flush();
}

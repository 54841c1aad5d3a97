#include "gl_state.h"

#define UNIT_COUNT 48 /* all that GL 3.3 promises */

static const mrw_gl_api *const gl = &canvas.gl;

static const GLenum switches[] = {GL_BLEND,
                                  GL_CULL_FACE,
                                  GL_DEPTH_CLAMP,
                                  GL_SCISSOR_TEST,
                                  GL_STENCIL_TEST,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_POLYGON_SMOOTH,
                                  GL_COLOR_LOGIC_OP,
                                  GL_FRAMEBUFFER_SRGB,
                                  GL_RASTERIZER_DISCARD,
                                  GL_PRIMITIVE_RESTART,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_COVERAGE,
                                  GL_CLIP_DISTANCE0,
                                  GL_CLIP_DISTANCE5};
static const GLenum legacy_switches[] = {GL_ALPHA_TEST, GL_POLYGON_STIPPLE, GL_FOG, GL_LIGHTING,
                                         GL_COLOR_SUM};
static const GLenum unpacking[] = {GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT,
                                   GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};
static const GLenum buffer_targets[] = {GL_ARRAY_BUFFER,      GL_COPY_READ_BUFFER,
                                        GL_COPY_WRITE_BUFFER, GL_TEXTURE_BUFFER,
                                        GL_PIXEL_PACK_BUFFER, GL_UNIFORM_BUFFER};
static const GLenum texture_targets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BUFFER};

static struct {
    GLuint buffers[4], vertex_array, program, framebuffer;
    GLuint textures[UNIT_COUNT][COUNT_OF(texture_targets)], samplers[UNIT_COUNT];
} objects;

static bool is_compatibility(void)
{
    return canvas.variant.profile == MRW_GL_PROFILE_COMPATIBILITY;
}

static GLuint create_program(void)
{
    const char *source = "#version 330\nvoid main() { gl_Position = vec4(0.0); }";
    GLuint program = gl->CreateProgram(), shader = gl->CreateShader(GL_VERTEX_SHADER);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->LinkProgram(program);
    return program;
}

void create_hostile_objects(void)
{
    gl->GenBuffers(COUNT_OF(objects.buffers), objects.buffers);
    for (size_t i = 0; i < COUNT_OF(objects.buffers); i++) {
        gl->BindBuffer(GL_ARRAY_BUFFER, objects.buffers[i]);
        gl->BufferData(GL_ARRAY_BUFFER, 4096, NULL, GL_STATIC_DRAW);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    gl->GenVertexArrays(1, &objects.vertex_array);
    gl->GenFramebuffers(1, &objects.framebuffer);
    gl->GenSamplers(UNIT_COUNT, objects.samplers);
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        gl->GenTextures(COUNT_OF(texture_targets), objects.textures[unit]);
        gl->SamplerParameteri(objects.samplers[unit], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl->SamplerParameteri(objects.samplers[unit], GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    }
    objects.program = create_program();
}

static void set_switches(bool hostile)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        (hostile ? gl->Enable : gl->Disable)(switches[i]);
    gl->Scissor(0, 0, hostile ? 1 : CANVAS_SIDE, CANVAS_SIDE);
    gl->StencilFunc(hostile ? GL_NEVER : GL_ALWAYS, 0, 0xff);
    gl->StencilOpSeparate(GL_BACK, GL_KEEP, hostile ? GL_INVERT : GL_KEEP, GL_KEEP);
    gl->StencilMask(hostile ? 3 : 0xff);
    gl->PolygonOffset(0, hostile ? 1e7f : 0);
    gl->LogicOp(hostile ? GL_INVERT : GL_COPY);
    gl->PrimitiveRestartIndex(hostile ? 2 : 0);
    if (gl->version >= 43)
        (hostile ? gl->Enable : gl->Disable)(GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

static void set_blending(bool hostile)
{
    gl->BlendFuncSeparate(hostile ? GL_DST_COLOR : GL_ONE, hostile ? GL_SRC_COLOR : GL_ZERO,
                          hostile ? GL_DST_ALPHA : GL_ONE, hostile ? GL_CONSTANT_ALPHA : GL_ZERO);
    gl->BlendEquationSeparate(hostile ? GL_FUNC_SUBTRACT : GL_FUNC_ADD,
                              hostile ? GL_MIN : GL_FUNC_ADD);
    gl->ColorMask(!hostile, GL_TRUE, !hostile, !hostile);
    gl->ColorMaski(1, GL_TRUE, !hostile, GL_TRUE, GL_TRUE);
    (hostile ? gl->Enablei : gl->Disablei)(GL_BLEND, 1);
}

static void set_depth(bool hostile)
{
    (hostile ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    gl->DepthFunc(hostile ? GL_GREATER : GL_LESS);
    gl->DepthMask(!hostile);
    gl->DepthRange(hostile ? 0.75 : 0, hostile ? 0.125 : 1);
}

static void set_faces(bool hostile)
{
    gl->CullFace(hostile ? GL_FRONT_AND_BACK : GL_BACK);
    gl->FrontFace(hostile ? GL_CW : GL_CCW);
    gl->PolygonMode(GL_FRONT_AND_BACK, hostile ? GL_LINE : GL_FILL);
    gl->ProvokingVertex(hostile ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    if (hostile && is_compatibility())
        gl->PolygonMode(GL_BACK, GL_POINT);
}

static void set_viewports(bool hostile)
{
    gl->Viewport(hostile ? 3 : 0, 0, CANVAS_SIDE, hostile ? 7 : CANVAS_SIDE);
    if (gl->version < 41)
        return;
    gl->ViewportIndexedf(1, 0, 0, CANVAS_SIDE, hostile ? 9 : CANVAS_SIDE);
    gl->DepthRangeIndexed(1, hostile ? 0.5 : 0, 1);
    gl->Disablei(GL_SCISSOR_TEST, 1);
}

static void set_legacy(bool hostile)
{
    if (!is_compatibility())
        return;
    for (size_t i = 0; i < COUNT_OF(legacy_switches); i++)
        (hostile ? gl->Enable : gl->Disable)(legacy_switches[i]);
    gl->AlphaFunc(hostile ? GL_NEVER : GL_ALWAYS, 0);
    gl->PolygonStipple((const GLubyte[1024]){0});
    gl->ShadeModel(hostile ? GL_FLAT : GL_SMOOTH);
    gl->PixelTransferf(GL_RED_SCALE, hostile ? 0.25f : 1);
    gl->PixelTransferf(GL_GREEN_BIAS, hostile ? 0.5f : 0);
    gl->PixelTransferi(GL_MAP_COLOR, hostile);
}

static void set_unpacking(bool hostile)
{
    for (size_t i = 0; i < COUNT_OF(unpacking); i++)
        gl->PixelStorei(unpacking[i], hostile ? (GLint)i + 3 : 0);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, hostile ? 8 : 4);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, hostile ? objects.buffers[0] : 0);
}

static void set_objects(bool hostile)
{
    gl->UseProgram(hostile ? objects.program : 0);
    gl->BindVertexArray(objects.vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, objects.buffers[1]);
    gl->BindVertexArray(hostile ? objects.vertex_array : 0);
    for (GLuint index = 0; index < 2; index++)
        gl->BindBufferRange(GL_UNIFORM_BUFFER, index, hostile ? objects.buffers[index + 2] : 0, 512,
                            256);
    for (size_t i = 0; i < COUNT_OF(buffer_targets); i++)
        gl->BindBuffer(buffer_targets[i], hostile ? objects.buffers[i % 4] : 0);
    if (gl->version >= 40)
        gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, hostile ? objects.buffers[3] : 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, hostile ? objects.framebuffer : 0);
}

static void set_units(bool hostile)
{
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < COUNT_OF(texture_targets); i++)
            gl->BindTexture(texture_targets[i], hostile ? objects.textures[unit][i] : 0);
        gl->BindSampler(unit, hostile ? objects.samplers[unit] : 0);
    }
    gl->ActiveTexture(hostile ? GL_TEXTURE2 : GL_TEXTURE0);
}

/* The legacy group unpacks a stipple, so it is set while unpacking is still harmless. */
state_group *const state_groups[] = {set_legacy,  set_switches,  set_blending,
                                     set_depth,   set_faces,     set_viewports,
                                     set_objects, set_unpacking, set_units};
const size_t state_group_count = COUNT_OF(state_groups);

static GLdouble *add_entry(state_snapshot *snapshot, GLenum name, GLuint index)
{
    REQUIRE(snapshot->count < COUNT_OF(snapshot->entries));
    snapshot->entries[snapshot->count] = (struct state_value){.name = name, .index = index};
    return snapshot->entries[snapshot->count++].values;
}

static void add_values(state_snapshot *snapshot, const GLenum *names, size_t count, GLuint unit)
{
    for (size_t i = 0; i < count; i++)
        gl->GetDoublev(names[i], add_entry(snapshot, names[i], unit));
}

static void add_indexed_values(state_snapshot *snapshot, GLuint index)
{
    const GLenum names[] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                            GL_UNIFORM_BUFFER_SIZE, GL_COLOR_WRITEMASK};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GLint values[4] = {0};
        gl->GetIntegeri_v(names[i], index, values);
        GLdouble *entry = add_entry(snapshot, names[i], index);
        for (int j = 0; j < 4; j++)
            entry[j] = values[j];
    }
    *add_entry(snapshot, GL_BLEND, index) = gl->IsEnabledi(GL_BLEND, index);
    if (gl->version >= 41) {
        *add_entry(snapshot, GL_SCISSOR_TEST, index) = gl->IsEnabledi(GL_SCISSOR_TEST, index);
        gl->GetDoublei_v(GL_VIEWPORT, index, add_entry(snapshot, GL_VIEWPORT, index));
        gl->GetDoublei_v(GL_DEPTH_RANGE, index, add_entry(snapshot, GL_DEPTH_RANGE, index));
    }
}

static void add_units(state_snapshot *snapshot)
{
    const GLenum names[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY,
                            GL_TEXTURE_BINDING_BUFFER, GL_SAMPLER_BINDING};
    GLint active = 0;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        add_values(snapshot, names, COUNT_OF(names), unit);
    }
    gl->ActiveTexture((GLenum)active);
}

void take_snapshot(state_snapshot *snapshot)
{
    static const GLenum names[] = {GL_DEPTH_TEST,
                                   GL_DITHER,
                                   GL_MULTISAMPLE,
                                   GL_SCISSOR_BOX,
                                   GL_STENCIL_FUNC,
                                   GL_STENCIL_VALUE_MASK,
                                   GL_STENCIL_WRITEMASK,
                                   GL_STENCIL_PASS_DEPTH_PASS,
                                   GL_STENCIL_BACK_FUNC,
                                   GL_STENCIL_BACK_PASS_DEPTH_FAIL,
                                   GL_PRIMITIVE_RESTART_INDEX,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_RGB,
                                   GL_BLEND_SRC_ALPHA,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_WRITEMASK,
                                   GL_DEPTH_RANGE,
                                   GL_CULL_FACE_MODE,
                                   GL_FRONT_FACE,
                                   GL_POLYGON_MODE,
                                   GL_PROVOKING_VERTEX,
                                   GL_VIEWPORT,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_COPY_READ_BUFFER,
                                   GL_COPY_WRITE_BUFFER,
                                   GL_TEXTURE_BUFFER,
                                   GL_UNIFORM_BUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_ACTIVE_TEXTURE};
    static const GLenum legacy[] = {GL_RED_SCALE, GL_GREEN_BIAS, GL_MAP_COLOR, GL_SHADE_MODEL};
    static const GLenum newer[] = {GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                   GL_DRAW_INDIRECT_BUFFER_BINDING};
    snapshot->count = 0;
    add_values(snapshot, names, COUNT_OF(names), 0);
    add_values(snapshot, switches, COUNT_OF(switches), 0);
    add_values(snapshot, unpacking, COUNT_OF(unpacking), 0);
    if (is_compatibility()) {
        add_values(snapshot, legacy, COUNT_OF(legacy), 0);
        add_values(snapshot, legacy_switches, COUNT_OF(legacy_switches), 0);
    }
    if (gl->version >= 43)
        add_values(snapshot, newer, COUNT_OF(newer), 0);
    add_indexed_values(snapshot, 0);
    add_indexed_values(snapshot, 1);
    add_units(snapshot);
    assert_int_equal(gl->GetError(), GL_NO_ERROR);
}

void require_state(const state_snapshot *expected)
{
    state_snapshot now;
    take_snapshot(&now);
    for (size_t i = 0; i < now.count; i++) {
        const struct state_value *is = &now.entries[i], *was = &expected->entries[i];
        for (int j = 0; j < 4; j++) {
            if (is->values[j] != was->values[j])
                fail_msg("value %d of GL state 0x%04X at index %u went from %g to %g", j, is->name,
                         is->index, was->values[j], is->values[j]);
        }
    }
}

void draw_in_hostile_state(state_group *const *groups, size_t count, state_snapshot *before,
                           void (*draw)(const void *user), const void *user)
{
    canvas_clear();
    for (size_t i = 0; i < count; i++)
        groups[i](true);
    take_snapshot(before);
    canvas_pass(draw, user);
    require_state(before);
    for (size_t i = count; i-- > 0;)
        groups[i](false);
    canvas_read();
}

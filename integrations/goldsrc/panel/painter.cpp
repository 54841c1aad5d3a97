/* ImGui's triangles on the host's GL context. ImGui's own backend brings a second loader, and
 * neither resets nor restores all that a game may have left on. */
#include "panel/state.h"

#include <stdio.h>

/* The viewport is the host's and the clip is the shader's, which spares saving either. */
static const char vertex_source[] = R"(#version 330
uniform vec2 size;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 coordinates;
layout(location = 2) in vec4 tint;
out vec2 place, uv;
out vec4 color;
void main()
{
    place = position;
    uv = coordinates;
    color = tint;
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
})";

static const char fragment_source[] = R"(#version 330
uniform sampler2D image;
uniform vec4 clip;
in vec2 place, uv;
in vec4 color;
out vec4 result;
void main()
{
    result = color * texture(image, uv);
    if (any(lessThan(place, clip.xy)) || any(greaterThan(place, clip.zw)))
        discard;
})";

static GLint get(const mrw_gl_api &gl, GLenum name)
{
    GLint value = 0;
    gl.GetIntegerv(name, &value);
    return value;
}

static GLuint get_name(const mrw_gl_api &gl, GLenum name)
{
    return static_cast<GLuint>(get(gl, name));
}

namespace
{

/* Sets up for the panel while it lives, and then gives the host its state back. Where GL has a
 * setting for each draw buffer or viewport, only the first is touched. */
class host_state
{
  public:
    explicit host_state(const panel_painter &painter);
    ~host_state();
    host_state(const host_state &) = delete;
    host_state &operator=(const host_state &) = delete;

  private:
    void switch_off(GLenum name);
    void set_blending(bool on, const GLenum *settings) const;
    void set_scissor_test(bool on) const;

    const mrw_gl_api &gl;
    bool is_compatibility;
    GLenum switched_off[32] = {};
    int switched_off_count = 0;
    bool blended, scissored;
    GLenum blending[6] = {};
    GLboolean color_mask[4] = {};
    GLint polygon_modes[2] = {};
    GLuint program, vertex_array, buffer, unit, texture, sampler;
};

void host_state::switch_off(GLenum name)
{
    if (!gl.IsEnabled(name))
        return;
    IM_ASSERT(switched_off_count < IM_ARRAYSIZE(switched_off));
    switched_off[switched_off_count++] = name;
    gl.Disable(name);
}

void host_state::set_blending(bool on, const GLenum *settings) const
{
    (on ? gl.Enablei : gl.Disablei)(GL_BLEND, 0);
    if (gl.version >= 40) {
        gl.BlendFuncSeparatei(0, settings[0], settings[1], settings[2], settings[3]);
        gl.BlendEquationSeparatei(0, settings[4], settings[5]);
    } else {
        gl.BlendFuncSeparate(settings[0], settings[1], settings[2], settings[3]);
        gl.BlendEquationSeparate(settings[4], settings[5]);
    }
}

void host_state::set_scissor_test(bool on) const
{
    if (gl.version >= 41)
        (on ? gl.Enablei : gl.Disablei)(GL_SCISSOR_TEST, 0);
    else
        (on ? gl.Enable : gl.Disable)(GL_SCISSOR_TEST);
}

host_state::host_state(const panel_painter &painter)
    : gl(painter.gl), is_compatibility(painter.is_compatibility), blended(gl.IsEnabled(GL_BLEND)),
      scissored(gl.IsEnabled(GL_SCISSOR_TEST)), program(get_name(gl, GL_CURRENT_PROGRAM)),
      vertex_array(get_name(gl, GL_VERTEX_ARRAY_BINDING)),
      buffer(get_name(gl, GL_ARRAY_BUFFER_BINDING)), unit(get_name(gl, GL_ACTIVE_TEXTURE))
{
    static const GLenum switches[] = {
        GL_CULL_FACE,          GL_DEPTH_TEST,        GL_STENCIL_TEST,
        GL_POLYGON_SMOOTH,     GL_COLOR_LOGIC_OP,    GL_FRAMEBUFFER_SRGB,
        GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_COVERAGE,    GL_SAMPLE_MASK};
    static const GLenum blending_names[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                            GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                            GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
    static const GLenum over[] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                  GL_ONE,       GL_ONE_MINUS_SRC_ALPHA,
                                  GL_FUNC_ADD,  GL_FUNC_ADD};
    for (const GLenum name : switches)
        switch_off(name);
    for (GLenum plane = 0; plane < 8; plane++)
        switch_off(GL_CLIP_DISTANCE0 + plane);
    if (is_compatibility) {
        switch_off(GL_ALPHA_TEST);
        switch_off(GL_POLYGON_STIPPLE);
    }
    for (int i = 0; i < IM_ARRAYSIZE(blending); i++)
        blending[i] = get_name(gl, blending_names[i]);
    set_blending(true, over);
    set_scissor_test(false);
    gl.GetBooleanv(GL_COLOR_WRITEMASK, color_mask);
    gl.ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.GetIntegerv(GL_POLYGON_MODE, polygon_modes);
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl.ActiveTexture(GL_TEXTURE0);
    texture = get_name(gl, GL_TEXTURE_BINDING_2D);
    sampler = get_name(gl, GL_SAMPLER_BINDING);
    gl.BindSampler(0, 0);
}

host_state::~host_state()
{
    for (int i = 0; i < switched_off_count; i++)
        gl.Enable(switched_off[i]);
    set_blending(blended, blending);
    set_scissor_test(scissored);
    gl.ColorMaski(0, color_mask[0], color_mask[1], color_mask[2], color_mask[3]);
    gl.PolygonMode(GL_FRONT_AND_BACK, static_cast<GLenum>(polygon_modes[0]));
    if (is_compatibility)
        gl.PolygonMode(GL_BACK, static_cast<GLenum>(polygon_modes[1]));
    gl.BindSampler(0, sampler);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.ActiveTexture(unit);
    gl.BindVertexArray(vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.UseProgram(program);
}

} // namespace

/* Into the bound texture, as the alpha of white. */
static void upload_font(const panel_painter &painter)
{
    static const GLenum layout[] = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_PIXELS};
    static const GLenum transfer[] = {GL_RED_SCALE, GL_RED_BIAS, GL_MAP_COLOR};
    static const GLint swizzle[] = {GL_ONE, GL_ONE, GL_ONE, GL_RED};
    const mrw_gl_api &gl = painter.gl;
    const int transfer_count = painter.is_compatibility ? IM_ARRAYSIZE(transfer) : 0;
    const GLuint buffer = get_name(gl, GL_PIXEL_UNPACK_BUFFER_BINDING);
    GLint saved_layout[IM_ARRAYSIZE(layout)];
    GLfloat saved_transfer[IM_ARRAYSIZE(transfer)] = {};
    for (int i = 0; i < IM_ARRAYSIZE(layout); i++) {
        saved_layout[i] = get(gl, layout[i]);
        gl.PixelStorei(layout[i], layout[i] == GL_UNPACK_ALIGNMENT);
    }
    for (int i = 0; i < transfer_count; i++) {
        gl.GetFloatv(transfer[i], &saved_transfer[i]);
        gl.PixelTransferi(transfer[i], transfer[i] == GL_RED_SCALE);
    }
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);

    unsigned char *pixels;
    int width, height;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, pixels);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle);

    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    for (int i = 0; i < transfer_count; i++)
        gl.PixelTransferf(transfer[i], saved_transfer[i]);
    for (int i = 0; i < IM_ARRAYSIZE(layout); i++)
        gl.PixelStorei(layout[i], saved_layout[i]);
}

static void attach_shader(const panel_painter &painter, GLenum stage, const char *source)
{
    const mrw_gl_api &gl = painter.gl;
    const GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &source, nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(painter.program, shader);
    gl.DeleteShader(shader);
}

static void create_objects(panel_painter &painter)
{
    const mrw_gl_api &gl = painter.gl;
    const host_state saved(painter);
    gl.GenTextures(1, &painter.font);
    gl.BindTexture(GL_TEXTURE_2D, painter.font);
    upload_font(painter);
    ImGui::GetIO().Fonts->SetTexID(texture_id(painter.font));

    gl.GenVertexArrays(1, &painter.vertex_array);
    gl.GenBuffers(2, painter.buffers);
    gl.BindVertexArray(painter.vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, painter.buffers[0]);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter.buffers[1]);
    const size_t offsets[] = {offsetof(ImDrawVert, pos), offsetof(ImDrawVert, uv),
                              offsetof(ImDrawVert, col)};
    for (GLuint i = 0; i < 3; i++) {
        const bool is_color = i == 2;
        gl.EnableVertexAttribArray(i);
        gl.VertexAttribPointer(i, is_color ? 4 : 2, is_color ? GL_UNSIGNED_BYTE : GL_FLOAT,
                               is_color, sizeof(ImDrawVert), reinterpret_cast<void *>(offsets[i]));
    }
    painter.size_location = gl.GetUniformLocation(painter.program, "size");
    painter.clip_location = gl.GetUniformLocation(painter.program, "clip");
}

bool painter_prepare(panel_painter &painter, const panel_desc &desc, mrw_error *error)
{
    mrw_gl_api &gl = painter.gl;
    IM_ASSERT(!painter.program);
    GLint linked = 0;
    if (mrw_gl_load(&gl, desc.get_proc_address, desc.user)) {
        painter.is_compatibility =
            !(get(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
        painter.program = gl.CreateProgram();
        attach_shader(painter, GL_VERTEX_SHADER, vertex_source);
        attach_shader(painter, GL_FRAGMENT_SHADER, fragment_source);
        gl.LinkProgram(painter.program);
        gl.GetProgramiv(painter.program, GL_LINK_STATUS, &linked);
    }
    if (linked) {
        create_objects(painter);
        return true;
    }
    return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the panel needs OpenGL 3.3");
}

void painter_draw(const panel_painter &painter, const ImDrawData &data)
{
    static_assert(sizeof(ImDrawIdx) == sizeof(GLushort), "the type that is drawn below");
    const mrw_gl_api &gl = painter.gl;
    const host_state saved(painter);
    gl.UseProgram(painter.program);
    gl.Uniform2f(painter.size_location, data.DisplaySize.x, data.DisplaySize.y);
    gl.BindVertexArray(painter.vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, painter.buffers[0]);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        gl.BufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data,
                      GL_STREAM_DRAW);
        gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                      GL_STREAM_DRAW);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            const ImVec4 &clip = command.ClipRect;
            gl.Uniform4f(painter.clip_location, clip.x, clip.y, clip.z, clip.w);
            gl.BindTexture(GL_TEXTURE_2D,
                           static_cast<GLuint>(reinterpret_cast<uintptr_t>(command.GetTexID())));
            gl.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                            GL_UNSIGNED_SHORT,
                            reinterpret_cast<void *>(command.IdxOffset * sizeof(ImDrawIdx)));
        }
    }
}

void painter_release(panel_painter &painter)
{
    if (!painter.program)
        return;
    painter.gl.DeleteProgram(painter.program);
    painter.gl.DeleteVertexArrays(1, &painter.vertex_array);
    painter.gl.DeleteBuffers(2, painter.buffers);
    painter.gl.DeleteTextures(1, &painter.font);
}

/* The GL backend's command table, what it can do on this driver, and its creation. */
#include "backend_gl/backend.h"

#include "backend_gl/llvmpipe.h"
#include "core/base/base.h"

static bool is_current(mrw_backend *backend)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    return !self->desc.get_current_context ||
           self->desc.get_current_context(self->desc.user) == self->context;
}

static const mrw_commands commands = {
    .is_current = is_current,

    .create_buffer = mrw_gl_create_buffer,
    .create_texture = mrw_gl_create_texture,
    .create_vertex_array = mrw_gl_create_vertex_array,
    .create_program = mrw_gl_create_program,
    .create_query = mrw_gl_create_query,
    .create_framebuffer = mrw_gl_create_framebuffer,
    .delete_object = mrw_gl_delete_object,
    .write_buffer = mrw_gl_write_buffer,
    .write_texture = mrw_gl_write_texture,
    .resize_buffer = mrw_gl_resize_buffer,
    .copy_texture = mrw_gl_copy_texture,
    .describe_texture = mrw_gl_describe_texture,
    .read_texture = mrw_gl_read_texture,
    .mark_time = mrw_gl_mark_time,
    .read_time = mrw_gl_read_time,
    .place_fence = mrw_gl_place_fence,
    .poll_fence = mrw_gl_poll_fence,
    .read_viewport = mrw_gl_read_viewport,
    .describe_screen = mrw_gl_describe_screen,
    .copy_pixels = mrw_gl_copy_pixels,
    .read_pixel = mrw_gl_read_pixel,

    .save_state = mrw_gl_save_state,
    .restore_state = mrw_gl_restore_state,
    .redirect = mrw_gl_redirect,
    .clear = mrw_gl_clear,
    .stream_buffer = mrw_gl_stream_buffer,
    .use_program = mrw_gl_use_program,
    .set_uniforms = mrw_gl_set_uniforms,
    .set_samplers = mrw_gl_set_samplers,
    .bind_vertex_array = mrw_gl_bind_vertex_array,
    .bind_texture = mrw_gl_bind_texture,
    .bind_textures = mrw_gl_bind_textures,
    .bind_uniform_buffer = mrw_gl_bind_uniform_buffer,
    .set_raster = mrw_gl_set_raster,
    .multi_draw = mrw_gl_multi_draw,
    .multi_draw_indirect = mrw_gl_multi_draw_indirect,
    .draw_instanced = mrw_gl_draw_instanced,
    .draw_triangles = mrw_gl_draw_triangles,
    .flush = mrw_gl_flush,

    .create_dummy_texture = mrw_gl_create_dummy_texture,
};

/* A test draw. Merging on GL 3.3 needs gl_VertexID to include the base vertex, which AMD's driver
 * for macOS leaves out, and a buffer texture to reach as far as it claims, which softpipe's does
 * not. */

#define PROMISED_TEXELS 65536u
#define TEXEL_SIZE 16u
#define BASE_VERTEX (0x7F00 << 16)

/* Red says that the base vertex arrived, and green that the last texel did. */
static const char probe_vertex[] =
    "#version 330 core\n"
    "uniform usamplerBuffer u_texels;\n"
    "flat out vec4 v_answers;\n"
    "void main()\n"
    "{\n"
    "    int corner = gl_VertexID & 0xFFFF;\n"
    "    gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0);\n"
    "    v_answers = vec4(gl_VertexID >> 16 == 0x7F00, texelFetch(u_texels, 65535).x == 1u, 0, "
    "1);\n"
    "}\n";

static const char probe_fragment[] = "#version 330 core\n"
                                     "flat in vec4 v_answers;\n"
                                     "layout(location = 0) out vec4 o_color;\n"
                                     "void main() { o_color = v_answers; }\n";

/* The objects of the test draw, which probe_driver makes and deletes. */
typedef struct probe {
    mrw_gpu_name program, buffer, texels, vertex_array, color, framebuffer;
} probe;

/* One buffer holds the indices, the last texel, and the texel that a wrap would find instead. */
static bool fill_probe_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    return mrw_gl_write_buffer(backend, buffer, 0, (const uint16_t[]){0, 1, 2}, 6) &&
           mrw_gl_write_buffer(backend, buffer, (PROMISED_TEXELS / 2 - 1) * TEXEL_SIZE,
                               &(uint32_t){0}, 4) &&
           mrw_gl_write_buffer(backend, buffer, (PROMISED_TEXELS - 1) * TEXEL_SIZE, &(uint32_t){1},
                               4);
}

static bool create_probe(mrw_backend *backend, probe *made)
{
    const mrw_program_source source = {.vertex = (const char *const[]){probe_vertex, NULL},
                                       .fragment = (const char *const[]){probe_fragment, NULL},
                                       .samplers = &(mrw_sampler){"u_texels", MRW_UNIT_STREAM},
                                       .sampler_count = 1};
    made->program = mrw_gl_create_program(backend, &source, NULL, NULL);
    made->buffer = mrw_gl_create_buffer(backend, (size_t)PROMISED_TEXELS * TEXEL_SIZE, false, NULL);
    made->color = mrw_gl_create_texture(
        backend, &(mrw_texture_layout){
                     .kind = MRW_KIND_PLAIN, .width = 1, .height = 1, .format = MRW_FORMAT_RGBA8});
    if (!made->program || !made->buffer || !made->color ||
        !fill_probe_buffer(backend, made->buffer))
        return false;
    made->texels = mrw_gl_create_texture(
        backend, &(mrw_texture_layout){.kind = MRW_KIND_BUFFER, .buffer = made->buffer});
    made->vertex_array = mrw_gl_create_vertex_array(
        backend, &(mrw_vertex_layout){made->buffer, 1, {{made->buffer, 0, TEXEL_SIZE, true}}});
    made->framebuffer = mrw_gl_create_framebuffer(backend, made->color, 0);
    return made->texels && made->vertex_array && made->framebuffer;
}

static void draw_probe(mrw_backend *backend, const probe *made, uint8_t answers[4])
{
    mrw_gl_save_state(backend,
                      &(mrw_target){.framebuffer = made->framebuffer, .viewport = {0, 0, 1, 1}});
    mrw_gl_clear(backend, (const float[4]){0}, false);
    mrw_gl_set_raster(backend, (mrw_raster){MRW_BLEND_OFF, MRW_FACES_BOTH, MRW_DEPTH_TEST});
    mrw_gl_use_program(backend, made->program);
    mrw_gl_bind_vertex_array(backend, made->vertex_array);
    mrw_gl_bind_texture(backend, MRW_UNIT_STREAM, MRW_KIND_BUFFER, made->texels);
    /* Two ranges, so that the driver takes the path of a real multi-draw. */
    mrw_gl_multi_draw(
        backend, (mrw_ranges){(const void *[2]){0}, (int32_t[]){3, 3}, (int32_t[]){0, BASE_VERTEX}},
        2);
    mrw_gl_restore_state(backend);
    mrw_gl_read_pixel(backend, made->framebuffer, 0, 0, answers, NULL);
}

/* Lowers the limits where the driver breaks a promise. */
static void probe_driver(mrw_backend *backend)
{
    probe made = {0};
    uint8_t answers[4] = {0};
    if (create_probe(backend, &made))
        draw_probe(backend, &made, answers);
    /* With no answer at all, as from a driver that draws nothing, the promises stand. */
    if (answers[3]) {
        backend->limits.loses_base_vertex = !answers[0];
        if (!answers[1])
            backend->limits.buffer_texels = PROMISED_TEXELS / 2;
    }
    mrw_gl_delete_object(backend, MRW_OBJECT_FRAMEBUFFER, made.framebuffer);
    mrw_gl_delete_object(backend, MRW_OBJECT_VERTEX_ARRAY, made.vertex_array);
    mrw_gl_delete_object(backend, MRW_OBJECT_TEXTURE, made.color);
    mrw_gl_delete_object(backend, MRW_OBJECT_TEXTURE, made.texels);
    mrw_gl_delete_object(backend, MRW_OBJECT_BUFFER, made.buffer);
    mrw_gl_delete_object(backend, MRW_OBJECT_PROGRAM, made.program);
}

/* Creation. */

/* llvmpipe wants its work in another shape than a GPU does. */
static void tune_for_llvmpipe(mrw_gpu_limits *limits)
{
    /* It shades vertices within the draw call, and its threads get no pixel to draw until it is
     * flushed, so in one long call they would idle. */
    limits->slice_packets = MRW_LLVMPIPE_SLICE_PACKETS;
    limits->slice_triangles = MRW_LLVMPIPE_SLICE_TRIANGLES;
    /* It compiles a shader anew for each combination of the bound textures' formats, filters and
     * power-of-two sides. With 30 slots that is a stall of a second at every turn of the view. */
    limits->fixed_slot_layouts = true;
    /* Mesa 22.3 crashes compiling a shader that indexes 2D samplers and has an array's sampler too,
     * as every material program has. */
    limits->isolates_materials = true;
}

static void read_limits(mrw_gl_backend *self)
{
    const mrw_gl_api *gl = &self->gl;
    bool modern = gl->version >= 43 && !self->desc.only_gl33;
    uint32_t samplers = (uint32_t)mrw_gl_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS);
    self->base.limits = (mrw_gpu_limits){
        .buffer_texels = (uint32_t)mrw_gl_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE),
        .texture_size = (uint32_t)mrw_gl_integer(gl, GL_MAX_TEXTURE_SIZE),
        .texture_layers = (uint32_t)mrw_gl_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS),
        .color_samples = (uint32_t)mrw_gl_integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES),
        .depth_samples = (uint32_t)mrw_gl_integer(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES),
        .subpixel_bits = (uint32_t)mrw_gl_integer(gl, GL_SUBPIXEL_BITS),
        .skin_slots = modern ? MRW_MIN(samplers - 2, MRW_MOST_SLOTS) : MRW_FEWEST_SLOTS,
        .indirect_draws = modern,
        .mapped_buffers = modern && (gl->version >= 44 || gl->ARB_buffer_storage),
    };
    if (strstr((const char *)gl->GetString(GL_RENDERER), "llvmpipe"))
        tune_for_llvmpipe(&self->base.limits);
    if (!modern)
        probe_driver(&self->base);
}

static bool load(mrw_gl_backend *self, mrw_error *error)
{
    const mrw_gl_desc *desc = &self->desc;
    if (desc->get_current_context)
        self->context = desc->get_current_context(desc->user);
    bool loaded = (self->context || !desc->get_current_context) &&
                  mrw_gl_load(&self->gl, desc->get_proc_address, desc->user);
    if (self->gl.version == 0)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "no GL context is current, or get_proc_address cannot find glGetString");
    if (!loaded)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "Marrow needs OpenGL 3.3, and this is %d.%d",
                        self->gl.version / 10, self->gl.version % 10);
    /* A context that was made with no version request may claim neither profile. */
    self->compatibility =
        !(mrw_gl_integer(&self->gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
    self->next_texture_name = self->compatibility ? (GLuint)desc->first_texture_name : 0;
    return true;
}

mrw_backend *mrw_gl_create_sized(const mrw_gl_desc *desc, size_t desc_size, mrw_error *error)
{
    mrw_gl_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!given.get_proc_address) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "set get_proc_address in the mrw_gl_desc");
        return NULL;
    }
    if (!mrw_allocator_resolve(&given.allocator, error))
        return NULL;
    mrw_gl_backend *self = mrw_allocate_zeroed(&given.allocator, 1, sizeof *self, error);
    if (!self)
        return NULL;
    self->desc = given;
    if (!load(self, error)) {
        mrw_release(&given.allocator, self);
        return NULL;
    }
    self->base.commands = &commands;
    read_limits(self);
    return &self->base;
}

void mrw_gl_destroy(mrw_backend *backend)
{
    if (!backend)
        return;
    if (mrw_gl_self(backend)->debug != MRW_GL_DEBUG_OFF)
        mrw_gl_set_debug(backend, MRW_GL_DEBUG_OFF, NULL);
    mrw_release(&mrw_gl_self(backend)->desc.allocator, backend);
}

/* The driver's debug messages, sent to the host's log. */

static void MRW_GL_CALL log_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                          GLsizei length, const GLchar *message, const void *user)
{
    (void)source;
    (void)id;
    (void)length;
    const mrw_gl_backend *self = user;
    bool serious = type == GL_DEBUG_TYPE_ERROR || severity == GL_DEBUG_SEVERITY_HIGH;
    if (serious || self->debug == MRW_GL_DEBUG_ALL)
        mrw_write_log(&self->desc.log, serious ? MRW_LOG_ERROR : MRW_LOG_INFO, "%s", message);
}

bool mrw_gl_set_debug(mrw_backend *backend, mrw_gl_debug level, mrw_error *error)
{
    mrw_gl_backend *self = mrw_gl_self(backend);
    const mrw_gl_api *gl = &self->gl;
    if (gl->version < 43 && !gl->KHR_debug)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "debug output needs GL 4.3 or KHR_debug");
    if (!is_current(backend))
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT, "the backend's GL context is not current");

    self->debug = level;
    bool on = level != MRW_GL_DEBUG_OFF;
    gl->DebugMessageCallback(on ? log_debug_message : NULL, self);
    /* Synchronous, so that the log is only ever written from the renderer's thread. */
    (on ? gl->Enable : gl->Disable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    (on ? gl->Enable : gl->Disable)(GL_DEBUG_OUTPUT);
    if (level == MRW_GL_DEBUG_ALL)
        gl->DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    return true;
}

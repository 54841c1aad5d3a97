/* Merging on GL 3.3 needs gl_VertexID to include the base vertex, which AMD's driver for macOS
 * leaves out, and a buffer texture to reach as far as it claims, which softpipe's does not. */
#include "backend_gl/backend.h"

#define PROMISED_TEXELS 65536u
#define TEXEL_SIZE 16u
#define BASE_VERTEX (0x7F00 << 16)

/* Red says that the base vertex arrived, and green that the last texel did. */
static const char vertex_shader[] =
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

static const char fragment_shader[] = "#version 330 core\n"
                                      "flat in vec4 v_answers;\n"
                                      "layout(location = 0) out vec4 o_color;\n"
                                      "void main() { o_color = v_answers; }\n";

typedef struct probe {
    mrw_gpu_name program, buffer, texels, vertex_array, color, framebuffer;
} probe;

/* One buffer holds the indices, the last texel, and the texel that a wrap would find instead. */
static bool fill_buffer(mrw_backend *backend, mrw_gpu_name buffer)
{
    const mrw_commands *gl = backend->commands;
    return gl->write_buffer(backend, buffer, 0, (const uint16_t[]){0, 1, 2}, 6) &&
           gl->write_buffer(backend, buffer, (PROMISED_TEXELS / 2 - 1) * TEXEL_SIZE, &(uint32_t){0},
                            4) &&
           gl->write_buffer(backend, buffer, (PROMISED_TEXELS - 1) * TEXEL_SIZE, &(uint32_t){1}, 4);
}

static bool create(mrw_backend *backend, probe *made)
{
    const mrw_commands *gl = backend->commands;
    const mrw_program_source source = {.vertex = (const char *const[]){vertex_shader, NULL},
                                       .fragment = (const char *const[]){fragment_shader, NULL},
                                       .samplers = &(mrw_sampler){"u_texels", MRW_UNIT_STREAM},
                                       .sampler_count = 1};
    made->program = gl->create_program(backend, &source, NULL, NULL);
    made->buffer = gl->create_buffer(backend, (size_t)PROMISED_TEXELS * TEXEL_SIZE, false);
    made->color = gl->create_texture(
        backend, &(mrw_texture_layout){
                     .kind = MRW_KIND_PLAIN, .width = 1, .height = 1, .format = MRW_FORMAT_RGBA8});
    if (!made->program || !made->buffer || !made->color || !fill_buffer(backend, made->buffer))
        return false;
    made->texels = gl->create_texture(
        backend, &(mrw_texture_layout){.kind = MRW_KIND_BUFFER, .buffer = made->buffer});
    made->vertex_array = gl->create_vertex_array(
        backend, &(mrw_vertex_layout){made->buffer, 1, {{made->buffer, 0, TEXEL_SIZE, true}}});
    made->framebuffer = gl->create_framebuffer(backend, made->color, 0);
    return made->texels && made->vertex_array && made->framebuffer;
}

static void draw(mrw_backend *backend, const probe *made, uint8_t answers[4])
{
    const mrw_commands *gl = backend->commands;
    gl->save_state(backend,
                   &(mrw_target){.framebuffer = made->framebuffer, .viewport = {0, 0, 1, 1}});
    gl->clear(backend, (const float[4]){0}, false);
    gl->set_raster(backend, (mrw_raster){MRW_BLEND_OFF, MRW_FACES_BOTH, MRW_DEPTH_TEST});
    gl->use_program(backend, made->program);
    gl->bind_vertex_array(backend, made->vertex_array);
    gl->bind_texture(backend, MRW_UNIT_STREAM, MRW_KIND_BUFFER, made->texels);
    /* Two ranges, so that the driver takes the path of a real multi-draw. */
    gl->multi_draw(
        backend, (mrw_ranges){(const void *[2]){0}, (int32_t[]){3, 3}, (int32_t[]){0, BASE_VERTEX}},
        2);
    gl->restore_state(backend);
    gl->read_pixel(backend, made->framebuffer, 0, 0, answers);
}

void mrw_gl_probe(mrw_backend *backend)
{
    probe made = {0};
    uint8_t answers[4] = {0};
    if (create(backend, &made))
        draw(backend, &made, answers);
    /* With no answer at all, as from a driver that draws nothing, the promises stand. */
    if (answers[3]) {
        backend->limits.loses_base_vertex = !answers[0];
        if (!answers[1])
            backend->limits.buffer_texels = PROMISED_TEXELS / 2;
    }
    const mrw_commands *gl = backend->commands;
    gl->delete_object(backend, MRW_OBJECT_FRAMEBUFFER, made.framebuffer);
    gl->delete_object(backend, MRW_OBJECT_VERTEX_ARRAY, made.vertex_array);
    gl->delete_object(backend, MRW_OBJECT_TEXTURE, made.color);
    gl->delete_object(backend, MRW_OBJECT_TEXTURE, made.texels);
    gl->delete_object(backend, MRW_OBJECT_BUFFER, made.buffer);
    gl->delete_object(backend, MRW_OBJECT_PROGRAM, made.program);
}

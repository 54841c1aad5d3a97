/* The commands of a run that upload, choose a program and draw. */
#include "backend_gl/backend.h"

#include <string.h>

static void stream_buffer(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    mrw_gl_change(mrw_gl_self(backend), MRW_SETTING_COPY_BUFFER, buffer);
    /* Invalidating orphans the storage that earlier draws may still be reading. */
    void *mapped = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size,
                                      GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (mapped)
        memcpy(mapped, data, size);
    /* GL may refuse a mapping, or lose one at a change of video mode. */
    if (!mapped || !gl->UnmapBuffer(GL_COPY_WRITE_BUFFER))
        gl->BufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, data);
}

static void use_program(mrw_backend *backend, mrw_gpu_name program)
{
    mrw_gl_change(mrw_gl_self(backend), MRW_SETTING_PROGRAM, program);
}

static void set_uniforms(mrw_backend *backend, int32_t location, mrw_value_type type,
                         const void *vectors, uint32_t count)
{
    if (type == MRW_VALUE_FLOAT)
        mrw_gl_of(backend)->Uniform4fv(location, (GLsizei)count, vectors);
    else
        mrw_gl_of(backend)->Uniform4uiv(location, (GLsizei)count, vectors);
}

static void set_samplers(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used)
{
    (void)used;
    mrw_gl_of(backend)->Uniform1iv(location, (GLsizei)count, units);
}

static void bind_vertex_array(mrw_backend *backend, mrw_gpu_name vertex_array)
{
    mrw_gl_change(mrw_gl_self(backend), MRW_SETTING_VERTEX_ARRAY, vertex_array);
}

static void multi_draw(mrw_backend *backend, mrw_ranges ranges, uint32_t count)
{
    mrw_gl_of(backend)->MultiDrawElementsBaseVertex(GL_TRIANGLES, ranges.index_counts,
                                                    GL_UNSIGNED_SHORT, ranges.index_offsets,
                                                    (GLsizei)count, ranges.base_vertices);
}

static void multi_draw_indirect(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    mrw_gl_change(mrw_gl_self(backend), MRW_SETTING_INDIRECT_BUFFER, buffer);
    gl->MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, (const void *)offset,
                                  (GLsizei)count, sizeof(mrw_indirect_draw));
}

static void draw_instanced(mrw_backend *backend, const mrw_indirect_draw *draw)
{
    mrw_gl_of(backend)->DrawElementsInstancedBaseVertex(
        GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_SHORT,
        (const void *)(draw->first_index * sizeof(uint16_t)), (GLsizei)draw->instance_count,
        (GLint)draw->base_vertex);
}

static void draw_triangles(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count)
{
    mrw_gl_of(backend)->DrawArrays(GL_TRIANGLES, (GLint)first_vertex, (GLsizei)vertex_count);
}

static void flush(mrw_backend *backend)
{
    mrw_gl_of(backend)->Flush();
}

void mrw_gl_add_draw_commands(mrw_commands *commands)
{
    commands->stream_buffer = stream_buffer;
    commands->use_program = use_program;
    commands->set_uniforms = set_uniforms;
    commands->set_samplers = set_samplers;
    commands->bind_vertex_array = bind_vertex_array;
    commands->multi_draw = multi_draw;
    commands->multi_draw_indirect = multi_draw_indirect;
    commands->draw_instanced = draw_instanced;
    commands->draw_triangles = draw_triangles;
    commands->flush = flush;
}

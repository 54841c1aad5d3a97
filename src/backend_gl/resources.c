/* Buffers, vertex arrays, programs, queries and fences, and how a failed allocation is noticed. */
#include "backend_gl/backend.h"

#include "core/base/base.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

bool mrw_gl_succeeded(const mrw_gl_api *gl, GLenum hosts_error)
{
    bool succeeded = true;
    /* GL may keep a flag for each kind of error, and never clears that of a lost context. */
    for (int flag = 0; flag < 8 && gl->GetError() != GL_NO_ERROR; flag++)
        succeeded = false;
    GLint unused;
    if (hosts_error == GL_INVALID_ENUM)
        gl->GetIntegerv(GL_NONE, &unused);
    else if (hosts_error == GL_INVALID_VALUE)
        gl->LineWidth(-1);
    else if (hosts_error != GL_NO_ERROR)
        gl->Uniform1i(-2, 0); /* an invalid operation, which also stands for the rarer kinds */
    return succeeded;
}

/* Whether 64 MiB of address space are left. In pieces, since a 32-bit process may have plenty and
 * none of it together. */
static bool has_headroom(void)
{
    enum {
        PIECES = 8,
        PIECE_SIZE = 8 << 20
    };
    void *pieces[PIECES];
    size_t count = 0;
#ifdef _WIN32
    while (count < PIECES &&
           (pieces[count] = VirtualAlloc(NULL, PIECE_SIZE, MEM_RESERVE, PAGE_NOACCESS)))
        count++;
    for (size_t i = 0; i < count; i++)
        VirtualFree(pieces[i], 0, MEM_RELEASE);
#else
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    while (count < PIECES &&
           (pieces[count] = mmap(NULL, PIECE_SIZE, PROT_NONE, flags, -1, 0)) != MAP_FAILED)
        count++;
    for (size_t i = 0; i < count; i++)
        munmap(pieces[i], PIECE_SIZE);
#endif
    return count == PIECES;
}

bool mrw_gl_allocated(const mrw_gl_api *gl, GLenum hosts_error)
{
    return mrw_gl_succeeded(gl, hosts_error) && has_headroom();
}

void mrw_gl_delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    const PFNGLDELETEBUFFERSPROC deleters[] = {[MRW_OBJECT_BUFFER] = gl->DeleteBuffers,
                                               [MRW_OBJECT_TEXTURE] = gl->DeleteTextures,
                                               [MRW_OBJECT_VERTEX_ARRAY] = gl->DeleteVertexArrays,
                                               [MRW_OBJECT_QUERY] = gl->DeleteQueries,
                                               [MRW_OBJECT_FRAMEBUFFER] = gl->DeleteFramebuffers};
    if (kind == MRW_OBJECT_PROGRAM)
        gl->DeleteProgram(name);
    else
        deleters[kind](1, &name);
}

/* Buffers and vertex arrays. They are edited through the copy targets, which no draw depends on. */

/* Returns what was bound. The name of a copy target is also that of its binding. */
static GLuint swap_buffer(const mrw_gl_api *gl, GLenum target, GLuint buffer)
{
    GLuint previous = (GLuint)mrw_gl_integer(gl, target);
    gl->BindBuffer(target, buffer);
    return previous;
}

static GLint written_buffer_parameter(const mrw_gl_api *gl, GLenum name)
{
    GLint value = 0;
    gl->GetBufferParameteriv(GL_COPY_WRITE_BUFFER, name, &value);
    return value;
}

static bool allocate_storage(const mrw_gl_api *gl, size_t size, GLenum usage)
{
    GLenum hosts_error = gl->GetError();
    gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, usage);
    return mrw_gl_allocated(gl, hosts_error);
}

/* Readable too, since effects copy from a run, and that also puts it in memory that is cached. */
static bool allocate_mapped_storage(const mrw_gl_api *gl, size_t size, void **mapping)
{
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLenum hosts_error = gl->GetError();
    gl->BufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, access);
    *mapping = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, access);
    return mrw_gl_allocated(gl, hosts_error) && *mapping;
}

mrw_gpu_name mrw_gl_create_buffer(mrw_backend *backend, size_t size, bool streamed, void **mapping)
{
    assert(!mapping || backend->limits.mapped_buffers);
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    GLuint previous = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    bool allocated = mapping
                         ? allocate_mapped_storage(gl, size, mapping)
                         : allocate_storage(gl, size, streamed ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    if (!allocated)
        gl->DeleteBuffers(1, &buffer);
    return allocated ? buffer : 0;
}

bool mrw_gl_write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint previous = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    GLenum hosts_error = gl->GetError();
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    return mrw_gl_succeeded(gl, hosts_error);
}

bool mrw_gl_resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size)
{
    assert(kept <= size);
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint spare = kept ? mrw_gl_create_buffer(backend, kept, false, NULL) : 0;
    if (kept && !spare)
        return false;
    GLuint previous_read = swap_buffer(gl, GL_COPY_READ_BUFFER, spare);
    GLuint previous_write = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    size_t old_size = (size_t)written_buffer_parameter(gl, GL_BUFFER_SIZE);
    GLenum usage = (GLenum)written_buffer_parameter(gl, GL_BUFFER_USAGE);

    if (kept)
        gl->CopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, 0, 0, (GLsizeiptr)kept);
    bool resized = allocate_storage(gl, size, usage);
    if (!resized)
        allocate_storage(gl, old_size, usage);
    if (kept)
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)kept);

    gl->BindBuffer(GL_COPY_READ_BUFFER, previous_read);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous_write);
    gl->DeleteBuffers(1, &spare);
    /* GL says that it follows the new storage, but a driver may have kept the old address. */
    if (view)
        mrw_gl_attach_buffer(gl, view, buffer);
    return resized;
}

mrw_gpu_name mrw_gl_create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout)
{
    assert(layout->attribute_count <= MRW_MAX_ATTRIBUTES);
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint previous_array = (GLuint)mrw_gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
    GLuint previous_buffer = (GLuint)mrw_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    GLuint vertex_array = 0;
    gl->GenVertexArrays(1, &vertex_array);
    if (!vertex_array)
        return 0;

    gl->BindVertexArray(vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, layout->index_buffer);
    for (GLuint location = 0; location < layout->attribute_count; location++) {
        const mrw_attribute *attribute = &layout->attributes[location];
        gl->BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
        gl->EnableVertexAttribArray(location);
        gl->VertexAttribIPointer(location, 4, GL_UNSIGNED_INT, (GLsizei)attribute->stride,
                                 (const void *)(uintptr_t)attribute->offset);
        gl->VertexAttribDivisor(location, attribute->per_instance);
    }
    gl->BindVertexArray(previous_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, previous_buffer);
    return vertex_array;
}

/* Programs. */

static const char *on_one_line(char *log)
{
    for (char *end = log; (end = strchr(end, '\n'));)
        *end = end[1] ? ' ' : '\0';
    return log;
}

static bool attach_shader(const mrw_gl_api *gl, GLuint program, GLenum stage,
                          const char *const *pieces, mrw_error *error)
{
    GLsizei count = 0;
    while (pieces[count])
        count++;
    GLuint shader = gl->CreateShader(stage);
    GLint compiled = GL_FALSE;
    gl->ShaderSource(shader, count, pieces, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->AttachShader(program, shader);
    } else {
        char log[800] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        mrw_set_error(error, MRW_ERROR_PROGRAM, "a %s shader did not compile: %s",
                      stage == GL_VERTEX_SHADER ? "vertex" : "fragment", on_one_line(log));
    }
    gl->DeleteShader(shader);
    return compiled;
}

static bool link_program(const mrw_gl_api *gl, GLuint program, mrw_error *error)
{
    GLint linked = GL_FALSE;
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[800] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return MRW_FAIL(error, MRW_ERROR_PROGRAM, "a program did not link: %s", on_one_line(log));
}

mrw_gpu_name mrw_gl_create_program(mrw_backend *backend, const mrw_program_source *source,
                                   int32_t *locations, mrw_error *error)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLuint program = gl->CreateProgram();
    if (!attach_shader(gl, program, GL_VERTEX_SHADER, source->vertex, error) ||
        !attach_shader(gl, program, GL_FRAGMENT_SHADER, source->fragment, error) ||
        !link_program(gl, program, error)) {
        gl->DeleteProgram(program);
        return 0;
    }

    for (uint32_t i = 0; i < source->uniform_count; i++)
        locations[i] = gl->GetUniformLocation(program, source->uniforms[i]);
    GLuint previous = (GLuint)mrw_gl_integer(gl, GL_CURRENT_PROGRAM);
    gl->UseProgram(program);
    for (uint32_t i = 0; i < source->sampler_count; i++)
        gl->Uniform1i(gl->GetUniformLocation(program, source->samplers[i].name),
                      (GLint)source->samplers[i].unit);
    gl->UseProgram(previous);
    return program;
}

/* Time stamps and fences. */

mrw_gpu_name mrw_gl_create_query(mrw_backend *backend)
{
    GLuint query = 0;
    mrw_gl_of(backend)->GenQueries(1, &query);
    return query;
}

void mrw_gl_mark_time(mrw_backend *backend, mrw_gpu_name query)
{
    mrw_gl_of(backend)->QueryCounter(query, GL_TIMESTAMP);
}

bool mrw_gl_read_time(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    /* With a query buffer bound, GL would take the addresses below for offsets into it. */
    if (gl->version >= 44 && mrw_gl_integer(gl, GL_QUERY_BUFFER_BINDING))
        return false;
    GLint available = GL_FALSE;
    gl->GetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available)
        gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, nanoseconds);
    return available;
}

mrw_fence *mrw_gl_place_fence(mrw_backend *backend)
{
    return (mrw_fence *)mrw_gl_of(backend)->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

bool mrw_gl_poll_fence(mrw_backend *backend, mrw_fence *fence, bool give_up)
{
    const mrw_gl_api *gl = mrw_gl_of(backend);
    GLint status = GL_UNSIGNALED;
    gl->GetSynciv((GLsync)fence, GL_SYNC_STATUS, 1, NULL, &status);
    bool passed = status == GL_SIGNALED;
    if (passed || give_up)
        gl->DeleteSync((GLsync)fence);
    return passed;
}

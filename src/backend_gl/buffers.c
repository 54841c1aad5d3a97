/* Buffers and vertex arrays. They are edited through the copy targets, which no draw depends on. */
#include "backend_gl/backend.h"

/* Returns what was bound. The name of a copy target is also that of its binding. */
static GLuint swap_buffer(const GladGLContext *gl, GLenum target, GLuint buffer)
{
    GLuint previous = (GLuint)mrw_gl_integer(gl, target);
    gl->BindBuffer(target, buffer);
    return previous;
}

static GLint written_buffer_parameter(const GladGLContext *gl, GLenum name)
{
    GLint value = 0;
    gl->GetBufferParameteriv(GL_COPY_WRITE_BUFFER, name, &value);
    return value;
}

static bool allocate_storage(const GladGLContext *gl, size_t size, GLenum usage)
{
    GLenum hosts_error = gl->GetError();
    gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, usage);
    return mrw_gl_allocated(gl, hosts_error);
}

static mrw_gpu_name create_buffer(mrw_backend *backend, size_t size, bool streamed)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    GLuint previous = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    bool allocated = allocate_storage(gl, size, streamed ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    if (!allocated)
        gl->DeleteBuffers(1, &buffer);
    return allocated ? buffer : 0;
}

/* Readable too, since effects copy from a run, and that also puts it in memory that is cached. */
static mrw_gpu_name create_mapped_buffer(mrw_backend *backend, size_t size, void **mapping)
{
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    GLuint previous = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    GLenum hosts_error = gl->GetError();
    gl->BufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, access);
    *mapping = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, access);
    bool mapped = mrw_gl_allocated(gl, hosts_error) && *mapping;
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    if (!mapped)
        gl->DeleteBuffers(1, &buffer);
    return mapped ? buffer : 0;
}

static bool write_buffer(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint previous = swap_buffer(gl, GL_COPY_WRITE_BUFFER, buffer);
    GLenum hosts_error = gl->GetError();
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    return mrw_gl_succeeded(gl, hosts_error);
}

static bool resize_buffer(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    GLuint spare = kept ? create_buffer(backend, kept, false) : 0;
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
        mrw_gl_attach_buffer(backend, view, buffer);
    return resized;
}

static mrw_gpu_name create_vertex_array(mrw_backend *backend, const mrw_vertex_layout *layout)
{
    const GladGLContext *gl = mrw_gl_of(backend);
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

void mrw_gl_add_buffer_commands(mrw_commands *commands)
{
    commands->create_buffer = create_buffer;
    commands->create_mapped_buffer = create_mapped_buffer;
    commands->write_buffer = write_buffer;
    commands->resize_buffer = resize_buffer;
    commands->create_vertex_array = create_vertex_array;
}

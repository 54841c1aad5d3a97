#include "backend_gl/backend.h"

#include "core/base/base.h"
#include "core/base/memory.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

static bool is_current(mrw_backend *backend)
{
    const mrw_gl_backend *self = mrw_gl_self(backend);
    return !self->desc.get_current_context ||
           self->desc.get_current_context(self->desc.user) == self->context;
}

static void delete_object(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name)
{
    const GladGLContext *gl = mrw_gl_of(backend);
    switch (kind) {
    case MRW_OBJECT_BUFFER:
        gl->DeleteBuffers(1, &name);
        break;
    case MRW_OBJECT_TEXTURE:
        gl->DeleteTextures(1, &name);
        break;
    case MRW_OBJECT_VERTEX_ARRAY:
        gl->DeleteVertexArrays(1, &name);
        break;
    case MRW_OBJECT_PROGRAM:
        gl->DeleteProgram(name);
        break;
    case MRW_OBJECT_QUERY:
        gl->DeleteQueries(1, &name);
        break;
    case MRW_OBJECT_FRAMEBUFFER:
        gl->DeleteFramebuffers(1, &name);
        break;
    }
}

bool mrw_gl_succeeded(const GladGLContext *gl, GLenum hosts_error)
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

/* In pieces, since a 32-bit process may have plenty and none of it together. */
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

bool mrw_gl_allocated(const GladGLContext *gl, GLenum hosts_error)
{
    return mrw_gl_succeeded(gl, hosts_error) && has_headroom();
}

static bool load(mrw_gl_backend *self, mrw_error *error)
{
    const mrw_gl_desc *desc = &self->desc;
    if (desc->get_current_context)
        self->context = desc->get_current_context(desc->user);
    int version = 0;
    if (self->context || !desc->get_current_context)
        version = gladLoadGLContextUserPtr(&self->gl, desc->get_proc_address, desc->user);
    if (version == 0)
        return MRW_FAIL(error, MRW_ERROR_NO_CONTEXT,
                        "no GL context is current, or get_proc_address cannot find glGetString");
    if (!self->gl.VERSION_3_3)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "Marrow needs OpenGL 3.3, and this is %d.%d",
                        GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    return true;
}

static void assemble(mrw_gl_backend *self)
{
    const GladGLContext *gl = &self->gl;
    /* A context that was made with no version request may claim neither profile. */
    self->compatibility =
        !(mrw_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
    self->next_texture_name = self->compatibility ? (GLuint)self->desc.first_texture_name : 0;
    bool llvmpipe = strstr((const char *)gl->GetString(GL_RENDERER), "llvmpipe") != NULL;
    bool modern = gl->VERSION_4_3 && !self->desc.only_gl33;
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
        .mapped_buffers = modern && (gl->VERSION_4_4 || gl->ARB_buffer_storage),
        .compiles_for_textures = llvmpipe,
        .software = llvmpipe,
    };
    self->base.commands = &self->commands;
    self->commands.is_current = is_current;
    self->commands.delete_object = delete_object;
    mrw_gl_add_buffer_commands(&self->commands);
    mrw_gl_add_texture_commands(&self->commands);
    mrw_gl_add_host_texture_commands(&self->commands);
    mrw_gl_add_framebuffer_commands(&self->commands);
    mrw_gl_add_target_commands(&self->commands);
    mrw_gl_add_query_commands(&self->commands);
    mrw_gl_add_program_commands(&self->commands);
    mrw_gl_add_state_commands(&self->commands);
    mrw_gl_add_draw_commands(&self->commands);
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
    assemble(self);
    if (!self->base.limits.indirect_draws)
        mrw_gl_probe(&self->base);
    return &self->base;
}

void mrw_gl_destroy(mrw_backend *backend)
{
    if (!backend)
        return;
    if (mrw_gl_self(backend)->debug != MRW_GL_DEBUG_OFF)
        mrw_gl_set_debug(backend, MRW_GL_DEBUG_OFF, NULL);
    mrw_allocator allocator = mrw_gl_self(backend)->desc.allocator;
    mrw_release(&allocator, backend);
}

/* A backend that draws nothing. It counts and records each command, checks that it is legal, and
 * fails or loses its context on demand. Link marrow::mock. It allocates with malloc.
 *
 * Threads: only the thread that owns the renderers that use it. */
#ifndef MARROW_MOCK_H
#define MARROW_MOCK_H

#include <marrow/backend.h>
#include <marrow/draw.h>
#include <marrow/stats.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_mock mrw_mock;

/* Everything that a renderer can ask of GL. */
typedef enum mrw_command {
    MRW_COMMAND_CREATE_BUFFER,
    MRW_COMMAND_CREATE_TEXTURE,
    MRW_COMMAND_CREATE_VERTEX_ARRAY,
    MRW_COMMAND_CREATE_PROGRAM,
    MRW_COMMAND_CREATE_QUERY,
    MRW_COMMAND_CREATE_FRAMEBUFFER,
    MRW_COMMAND_DELETE,
    MRW_COMMAND_WRITE_BUFFER,
    MRW_COMMAND_RESIZE_BUFFER,
    MRW_COMMAND_WRITE_TEXTURE,
    MRW_COMMAND_COPY_TEXTURE,
    MRW_COMMAND_DESCRIBE_TEXTURE, /* a host's; to the mock each is an ordinary one of 16x16 */
    MRW_COMMAND_READ_TEXTURE,
    MRW_COMMAND_MARK_TIME, /* the mock's GPU takes a microsecond for each draw call */
    MRW_COMMAND_READ_TIME,
    MRW_COMMAND_READ_VIEWPORT, /* the mock's is 640x480 */
    MRW_COMMAND_DESCRIBE_SCREEN,
    MRW_COMMAND_COPY_PIXELS,
    MRW_COMMAND_READ_PIXEL, /* always zeros */
    MRW_COMMAND_SAVE_STATE,
    MRW_COMMAND_RESTORE_STATE,
    MRW_COMMAND_REDIRECT,
    MRW_COMMAND_CLEAR,
    MRW_COMMAND_STREAM_BUFFER,
    MRW_COMMAND_USE_PROGRAM,
    MRW_COMMAND_SET_UNIFORMS,
    MRW_COMMAND_BIND_VERTEX_ARRAY,
    MRW_COMMAND_BIND_TEXTURE,
    MRW_COMMAND_BIND_UNIFORM_BUFFER,
    MRW_COMMAND_SET_RASTER,
    MRW_COMMAND_MULTI_DRAW,
    MRW_COMMAND_MULTI_DRAW_INDIRECT,
    MRW_COMMAND_DRAW_INSTANCED,
    MRW_COMMAND_DRAW_TRIANGLES,
    MRW_COMMAND_FLUSH,
    MRW_COMMAND_SET_SAMPLERS, /* its count is that of the slots in use */
    MRW_COMMAND_PLACE_FENCE,
    MRW_COMMAND_POLL_FENCE
} mrw_command;

/* The length of the array indexed by a command, with room for later ones. */
#define MRW_MAX_COMMANDS 64

typedef struct mrw_mock_desc {
    /* The driver to imitate. Zeros give a current one. */
    uint32_t max_buffer_texels;  /* GL 3.3 promises 65,536 */
    uint32_t max_texture_size;   /* GL 3.3 promises 1,024 */
    uint32_t max_texture_layers; /* GL 3.3 promises 256 */
    bool only_gl33;              /* no indirect draws, and no indexing of samplers */
    bool software;               /* llvmpipe, to which a long run goes in slices */

    /* Keeps no records and no bytes, so as to measure the core alone. Totals are still kept, but
     * for the triangles of indirect draws. */
    bool null_backend;

    /* Nonzero gives it mapped buffers: a merged run is then captured in place, and not streamed.
     * The GPU passes a fence when this many draw calls, less one, have followed it. */
    uint32_t fence_latency;
} mrw_mock_desc;

typedef struct mrw_mock_totals {
    uint64_t commands;
    uint64_t calls[MRW_MAX_COMMANDS]; /* by mrw_command */
    uint64_t draw_calls;
    uint64_t triangles;
    uint64_t bytes_uploaded;
    uint64_t live_objects; /* now, whatever has been cleared */
    uint64_t live_bytes;   /* in those objects */
    uint64_t violations;   /* never cleared */
    uint64_t multi_draws;  /* the draw calls that are a MultiDraw, indirect or not */
} mrw_mock_totals;

/* One mesh of a draw call: a range of a multi-draw, or an instance. */
typedef struct mrw_mock_range {
    mrw_model_id model;
    const char *model_path;   /* these two are copies, so they outlast the model */
    const char *texture_name; /* of the model's texture that the mesh has in this skin family */
    uint32_t entity;          /* as in mrw_draw_desc */
    uint32_t mesh;            /* counted through all the model's submodels, in the file's order */
    uint32_t triangles;
    mrw_layer layer;
    uint32_t skin; /* the GL name of the texture that holds its skin, or 0 */
    bool skin_is_hosts;
} mrw_mock_range;

typedef struct mrw_mock_texture {
    uint32_t unit, name;
    bool is_hosts;
} mrw_mock_texture;

/* A draw call, and the state that was in force for it. */
typedef struct mrw_mock_draw {
    mrw_command command;
    bool is_multi_draw; /* indirect or not */
    size_t record;      /* its index among all the commands */
    /* MRW_END_EFFECT for one with no ranges: an effect's step, a backdrop or debug lines. */
    mrw_batch_end end;
    const mrw_mock_range *ranges; /* in the order in which they are drawn */
    uint32_t range_count;
    uint64_t triangles; /* with those of other meshes that an instance clips away */

    uint32_t program;
    /* "plain", "chrome", "fog", "cutout", "everything" or a material program's name; or else
     * "shell", "shadow", "silhouette", "lines", or the name of an effect's step or a backdrop. */
    const char *program_name;
    const mrw_mock_texture *textures; /* all that the run has bound, in the order of their units */
    uint32_t texture_count;

    mrw_blend blend;
    mrw_visible_faces faces;
    mrw_depth_function depth_function; /* as GL gets it, so never MRW_DEPTH_NEARER_OR_EQUAL */
    bool depth_write;
    bool stenciled; /* see mrw_shadow */
    bool wireframe;
    uint32_t masked;      /* MRW_MASK_* bits */
    mrw_plane clip_plane; /* zeros for none */
    mrw_polygon_offset polygon_offset;
    float depth_range[2];
    uint32_t framebuffer; /* these three are zeros where the host's are kept */
    mrw_rectangle viewport, clip;
} mrw_mock_draw;

typedef struct mrw_mock_record {
    mrw_command command;
    uint32_t object;           /* the GL name that it made or used, or 0 */
    uint32_t count;            /* ranges or instances drawn, or the texture unit bound */
    const void *data;          /* a copy of the bytes that it uploaded, or NULL */
    size_t size;               /* of `data` */
    const mrw_mock_draw *draw; /* NULL unless it is a draw call */
} mrw_mock_record;

MRW_API mrw_mock *mrw_mock_create_sized(const mrw_mock_desc *desc, size_t desc_size);

/* `desc` may be NULL. Returns NULL only when memory runs out. */
static inline mrw_mock *mrw_mock_create(const mrw_mock_desc *desc)
{
    return mrw_mock_create_sized(desc, sizeof *desc);
}

/* NULL is ignored. */
MRW_API void mrw_mock_destroy(mrw_mock *mock);

/* For mrw_renderer_desc. It belongs to `mock`. */
MRW_API mrw_backend *mrw_mock_get_backend(mrw_mock *mock);

/* Live totals, valid until the mock is destroyed. */
MRW_API const mrw_mock_totals *mrw_mock_get_totals(const mrw_mock *mock);

/* The commands in order, then NULL. The result is valid until the next command or clear. */
MRW_API const mrw_mock_record *mrw_mock_get_record(const mrw_mock *mock, size_t index);

/* The draw calls in order, then NULL. The result is valid until the next clear. */
MRW_API const mrw_mock_draw *mrw_mock_get_draw(const mrw_mock *mock, size_t index);

/* What was recorded since the last clear, as lines of printable ASCII that are the same on every
 * system and in any locale. The first has the draw calls, and is also the same whichever MultiDraw
 * they use. The second has every command, with its index and its objects. The result is valid until
 * the next of these calls, and is NULL only when memory runs out. */
MRW_API const char *mrw_mock_print_draws(mrw_mock *mock);
MRW_API const char *mrw_mock_print_commands(mrw_mock *mock);

/* Forgets the records and zeroes the counts, as between two frames. */
MRW_API void mrw_mock_clear(mrw_mock *mock);

/* NULL, or a sentence about the first illegal command: a use after delete, a call with no context,
 * a write or draw out of bounds, an unbound sampler, a host's texture unit, unbalanced state. It
 * names the command, the object, and the command's index for mrw_mock_get_record. If the mock
 * itself runs out of memory, it says so here, and records nothing more until the next clear. */
MRW_API const char *mrw_mock_get_violation(const mrw_mock *mock);

/* For when the renderers are gone. Returns false, and counts a violation, if an object lives. */
MRW_API bool mrw_mock_check_leaks(mrw_mock *mock);

/* Lets `successes` more objects be created or resized, then fails one such command. */
MRW_API void mrw_mock_fail_creation(mrw_mock *mock, uint32_t successes);

/* The framebuffer that the host draws to. At first it has no multisampling and 24 bits of depth; 0
 * and 16 are the other depths. */
MRW_API void mrw_mock_set_screen(mrw_mock *mock, uint32_t samples, uint32_t depth_bits);

/* While the context is not current, every command is a violation. */
MRW_API void mrw_mock_set_current(mrw_mock *mock, bool current);

/* Destroys every object and leaves no context current. Making it current again stands for a new
 * context, which hands out the same names again, as drivers do. */
MRW_API void mrw_mock_lose_context(mrw_mock *mock);

/* Such as "multi_draw", or NULL past the last command. */
MRW_API const char *mrw_command_name(mrw_command command);

MRW_END_DECLARATIONS

#endif

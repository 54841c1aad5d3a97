/* The only way from the core to a GPU: a table of GL-level commands that carries no policy.
 *
 * Resource commands are called outside a run, and leave the host's state as they found it. All the
 * others are called between save_state and restore_state. */
#ifndef MRW_GPU_COMMANDS_H
#define MRW_GPU_COMMANDS_H

#include <marrow/backend.h>
#include <marrow/draw.h>
#include <marrow/stats.h>

#include <string.h>

/* A GL name. 0 is none, and is what a failed creation returns. */
typedef uint32_t mrw_gpu_name;

typedef enum mrw_object_kind {
    MRW_OBJECT_BUFFER,
    MRW_OBJECT_TEXTURE,
    MRW_OBJECT_VERTEX_ARRAY,
    MRW_OBJECT_PROGRAM,
    MRW_OBJECT_QUERY,
    MRW_OBJECT_FRAMEBUFFER
} mrw_object_kind;

/* The textures that one draw call can take its skins from. A fragment shader has two other
 * samplers, and 16 in all on GL 3.3, or 32 on nearly every later driver. */
#define MRW_FEWEST_SLOTS 14
#define MRW_MOST_SLOTS 30

/* Units 1 and 2 are the engine's, for its lightmaps and detail textures. */
typedef enum mrw_texture_unit {
    MRW_UNIT_HOST_SKIN = 0,
    MRW_UNIT_SKIN_PAGES = 3,
    MRW_UNIT_GAMMA,
    MRW_UNIT_STREAM,
    MRW_UNIT_VERTICES,
    MRW_UNIT_IMAGE_PAGES,
    MRW_UNIT_MARKS, /* these six are for effects */
    MRW_UNIT_MARK_DEPTH,
    MRW_UNIT_SCENE_DEPTH,
    MRW_UNIT_PIXELS,
    MRW_UNIT_STEP,
    MRW_UNIT_COLUMNS,
    /* The slots after the first, which is one of the two units at the top. */
    MRW_UNIT_MORE_PAGES,
    MRW_UNIT_MORE_HOST_SKINS = MRW_UNIT_MORE_PAGES + MRW_MOST_SLOTS - 1,
    MRW_UNIT_COUNT = MRW_UNIT_MORE_HOST_SKINS + MRW_MOST_SLOTS - 1
} mrw_texture_unit;

/* A GLsync. */
typedef struct mrw_fence mrw_fence;

typedef enum mrw_texture_kind {
    MRW_KIND_ARRAY,  /* RGBA8 layers of one level, clamped */
    MRW_KIND_BUFFER, /* a buffer seen as texels of four 32-bit words */
    MRW_KIND_HOST,   /* a GL_TEXTURE_2D of the host's: bound, never created */
    MRW_KIND_PLAIN,  /* these two are drawn into, and have a format */
    MRW_KIND_MULTISAMPLE
} mrw_texture_kind;

typedef enum mrw_format {
    MRW_FORMAT_NONE,
    MRW_FORMAT_RGBA8,
    MRW_FORMAT_RGBA16F,
    MRW_FORMAT_WORD,
    MRW_FORMAT_DEPTH16,
    MRW_FORMAT_DEPTH24,
    MRW_FORMAT_DEPTH32,
    MRW_FORMAT_DEPTH_FLOAT,
    MRW_FORMAT_DEPTH24_STENCIL,
    MRW_FORMAT_DEPTH_FLOAT_STENCIL
} mrw_format;

/* A texture to create. Its kind says which of the other fields count. */
typedef struct mrw_texture_layout {
    mrw_texture_kind kind;
    mrw_gpu_name buffer;
    uint32_t width, height, layers;
    mrw_filter filter;
    mrw_format format;
    uint32_t samples;
} mrw_texture_layout;

/* What effects have to match of a framebuffer. */
typedef struct mrw_screen {
    mrw_format depth;
    uint32_t samples;     /* 0 without multisampling */
    bool upside_down;     /* by glClipControl, the top of the picture is its first row */
    bool depth_from_zero; /* and a projection's depth goes from 0 to 1, not from -1 */
    bool has_float_color;
} mrw_screen;

typedef enum mrw_copied {
    MRW_COPY_DEPTH,
    MRW_COPY_BOTH,
    MRW_COPY_COLOR /* for this alone, one side may have several samples and the other none */
} mrw_copied;

/* A blit between framebuffers with the same formats and samples. */
typedef struct mrw_pixel_copy {
    mrw_gpu_name from, to; /* 0 is the one that the host draws to */
    mrw_rectangle area;
    int32_t to_x, to_y;
    mrw_copied copied;
} mrw_pixel_copy;

/* A rectangle of one layer, in texels. */
typedef struct mrw_texture_region {
    uint32_t x, y, layer, width, height;
} mrw_texture_region;

/* What GL says of a texture that the host owns. */
typedef struct mrw_host_texture {
    uint32_t width, height;
    mrw_filter filter;
    bool mipmapped; /* trilinearly, down to one texel */
    bool anisotropic;
    bool ordinary;      /* it repeats, and the above say all about how it is sampled */
    uint32_t signature; /* equal for textures that a compiled shader could not tell apart */
} mrw_host_texture;

typedef enum mrw_value_type {
    MRW_VALUE_FLOAT,
    MRW_VALUE_WORD /* uint32_t */
} mrw_value_type;

/* Four 32-bit words, like a texel of a buffer texture, so that a shader unpacks both alike. */
typedef struct mrw_attribute {
    mrw_gpu_name buffer;
    uint32_t offset, stride; /* in bytes */
    bool per_instance;
} mrw_attribute;

#define MRW_MAX_ATTRIBUTES 8

/* A vertex array to create. */
typedef struct mrw_vertex_layout {
    mrw_gpu_name index_buffer; /* of uint16_t */
    uint32_t attribute_count;
    mrw_attribute attributes[MRW_MAX_ATTRIBUTES]; /* by location */
} mrw_vertex_layout;

/* A sampler uniform, and the unit that it reads. */
typedef struct mrw_sampler {
    const char *name;
    mrw_texture_unit unit;
} mrw_sampler;

/* A program to create. Its uniform block, if it has one, is on binding 0. */
typedef struct mrw_program_source {
    const char *const *vertex; /* pieces of text, then NULL */
    const char *const *fragment;
    const mrw_sampler *samplers;
    uint32_t sampler_count;
    const char *const *uniforms; /* arrays of four-component vectors */
    uint32_t uniform_count;
    const char *material; /* NULL, or the material program to name if it fails */
    const char *label;    /* what it draws, in a word */
} mrw_program_source;

typedef enum mrw_depth_mode {
    MRW_DEPTH_TEST, /* these two pass by the target's function */
    MRW_DEPTH_WRITE,
    MRW_DEPTH_WRITE_NEARER,     /* by that function without its "or equal" */
    MRW_DEPTH_WRITE_NEARER_ONCE /* and where the stencil is 0, which it increments */
} mrw_depth_mode;

/* All the raster state that can differ within a run. */
typedef struct mrw_raster {
    uint8_t blend; /* mrw_blend */
    uint8_t faces; /* mrw_visible_faces */
    uint8_t depth; /* mrw_depth_mode */
} mrw_raster;

static inline bool mrw_raster_equal(mrw_raster a, mrw_raster b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* The raster state that a pass chooses for all its runs; see mrw_pass_desc. Zeroed is usual. */
typedef struct mrw_pass_state {
    mrw_polygon_offset polygon_offset;
    uint8_t depth_function; /* mrw_depth_function */
    uint8_t masked;         /* MRW_MASK_* */
    bool wireframe;
    bool clips; /* by the programs' first clip distance */
} mrw_pass_state;

/* Where a run draws, and the state that stays the same throughout. Everything else that affects a
 * triangle is set to GL's default, with the depth test on. */
typedef struct mrw_target {
    mrw_gpu_name framebuffer; /* these three are left alone if they are zeros */
    mrw_rectangle viewport;
    mrw_rectangle clip;
    float depth_range[2];
    bool keep_host_clipping;
    bool reversed_depth; /* nearer is greater: the usual test and the clear turn round */
    bool host_is_steady; /* since the last run; see MRW_HOST_STATE_STEADY */
    mrw_pass_state state;
} mrw_target;

/* What GL is to compare by, so never MRW_DEPTH_NEARER_OR_EQUAL. */
static inline mrw_depth_function mrw_depth_function_of(const mrw_target *target, mrw_raster raster)
{
    mrw_depth_function function = (mrw_depth_function)target->state.depth_function;
    if (function == MRW_DEPTH_NEARER_OR_EQUAL)
        function = target->reversed_depth ? MRW_DEPTH_GREATER_OR_EQUAL : MRW_DEPTH_LESS_OR_EQUAL;
    if (raster.depth < MRW_DEPTH_WRITE_NEARER)
        return function;
    if (function == MRW_DEPTH_LESS_OR_EQUAL)
        return MRW_DEPTH_LESS;
    return function == MRW_DEPTH_GREATER_OR_EQUAL ? MRW_DEPTH_GREATER : function;
}

/* Parallel arrays, as glMultiDrawElementsBaseVertex takes them. */
typedef struct mrw_ranges {
    const void **index_offsets; /* in bytes */
    int32_t *index_counts;
    int32_t *base_vertices;
} mrw_ranges;

/* As glMultiDrawElementsIndirect reads it. */
typedef struct mrw_indirect_draw {
    uint32_t index_count;
    uint32_t instance_count;
    uint32_t first_index;
    uint32_t base_vertex;
    uint32_t base_instance;
} mrw_indirect_draw;

/* Whose mesh a range or an instance of the next draw call is, which GL is never told. */
typedef struct mrw_range_label {
    mrw_model_id model;
    const char *model_path, *texture_name;
    uint32_t entity, mesh;
    uint32_t first_index, index_count;
    mrw_layer layer;
    mrw_gpu_name skin;
    bool skin_is_hosts;
    mrw_batch_end end; /* these two are the call's */
    mrw_plane clip_plane;
} mrw_range_label;

/* Each backend has one constant table. The structures that a command takes stay the caller's. */
typedef struct mrw_commands {
    /* The one entry that may be called with no context. */
    bool (*is_current)(mrw_backend *backend);

    /* Outside a run. */

    /* Unless `mapping` is NULL, the buffer keeps its size and stays mapped until it is deleted, and
     * the GPU sees what is written. */
    mrw_gpu_name (*create_buffer)(mrw_backend *backend, size_t size, bool streamed, void **mapping);
    mrw_gpu_name (*create_texture)(mrw_backend *backend, const mrw_texture_layout *layout);
    mrw_gpu_name (*create_vertex_array)(mrw_backend *backend, const mrw_vertex_layout *layout);
    /* Writes a location for each uniform, -1 where it is unused. */
    mrw_gpu_name (*create_program)(mrw_backend *backend, const mrw_program_source *source,
                                   int32_t *locations, mrw_error *error);
    mrw_gpu_name (*create_query)(mrw_backend *backend);
    /* Of plain or multisample textures. Either may be 0. */
    mrw_gpu_name (*create_framebuffer)(mrw_backend *backend, mrw_gpu_name color,
                                       mrw_gpu_name depth);
    void (*delete_object)(mrw_backend *backend, mrw_object_kind kind, mrw_gpu_name name);
    /* Both writes fail if the driver runs out of memory. */
    bool (*write_buffer)(mrw_backend *backend, mrw_gpu_name buffer, size_t offset, const void *data,
                         size_t size);
    bool (*write_texture)(mrw_backend *backend, mrw_gpu_name texture, mrw_texture_region region,
                          const uint8_t *rgba);
    /* Keeps the name, so that whatever refers to the buffer stays valid, and the first `kept`
     * bytes. `view` is its buffer texture, or 0. On failure the buffer is as it was. */
    bool (*resize_buffer)(mrw_backend *backend, mrw_gpu_name buffer, mrw_gpu_name view, size_t kept,
                          size_t size);
    /* Copies all of `from`, whose layout is given, to the same place in `to`. */
    void (*copy_texture)(mrw_backend *backend, mrw_gpu_name from, mrw_gpu_name to,
                         const mrw_texture_layout *layout);
    /* These two take a GL_TEXTURE_2D of the host's, and wait for the GPU. */
    mrw_host_texture (*describe_texture)(mrw_backend *backend, mrw_gpu_name texture);
    void (*read_texture)(mrw_backend *backend, mrw_gpu_name texture, uint32_t level, uint8_t *rgba);
    void (*mark_time)(mrw_backend *backend, mrw_gpu_name query);
    /* False, at once, until the GPU has passed the mark. */
    bool (*read_time)(mrw_backend *backend, mrw_gpu_name query, uint64_t *nanoseconds);
    /* NULL on failure. */
    mrw_fence *(*place_fence)(mrw_backend *backend);
    /* Says at once whether the GPU has passed it. It is deleted if so, or if it is given up. */
    bool (*poll_fence)(mrw_backend *backend, mrw_fence *fence, bool give_up);
    mrw_rectangle (*read_viewport)(mrw_backend *backend);
    /* Framebuffer 0 is the one that the host draws to. */
    mrw_screen (*describe_screen)(mrw_backend *backend, mrw_gpu_name framebuffer);
    /* False if the driver refuses. */
    bool (*copy_pixels)(mrw_backend *backend, const mrw_pixel_copy *copy);
    /* Waits for the GPU. `depth` may be NULL. */
    void (*read_pixel)(mrw_backend *backend, mrw_gpu_name framebuffer, int32_t x, int32_t y,
                       uint8_t rgba[4], float *depth);

    /* Within a run. */

    void (*save_state)(mrw_backend *backend, const mrw_target *target);
    void (*restore_state)(mrw_backend *backend);
    /* Only in a run whose target has a framebuffer and a viewport. */
    void (*redirect)(mrw_backend *backend, mrw_gpu_name framebuffer, mrw_rectangle viewport);
    /* All that the clip lets through. `rgba` may be NULL. It comes before set_raster. */
    void (*clear)(mrw_backend *backend, const float *rgba, bool depth);
    /* Replaces the contents without waiting for earlier draws. The rest becomes undefined. */
    void (*stream_buffer)(mrw_backend *backend, mrw_gpu_name buffer, const void *data, size_t size);
    void (*use_program)(mrw_backend *backend, mrw_gpu_name program);
    void (*set_uniforms)(mrw_backend *backend, int32_t location, mrw_value_type type,
                         const void *vectors, uint32_t count);
    /* Points each sampler of an array at a unit. Only the first `used` units differ. */
    void (*set_samplers)(mrw_backend *backend, int32_t location, const int32_t *units,
                         uint32_t count, uint32_t used);
    void (*bind_vertex_array)(mrw_backend *backend, mrw_gpu_name vertex_array);
    /* A unit takes only one kind within a run. */
    void (*bind_texture)(mrw_backend *backend, mrw_texture_unit unit, mrw_texture_kind kind,
                         mrw_gpu_name texture);
    /* To the units from `first` on. None of the textures is 0. */
    void (*bind_textures)(mrw_backend *backend, mrw_texture_unit first, mrw_texture_kind kind,
                          const mrw_gpu_name *textures, uint32_t count);
    void (*bind_uniform_buffer)(mrw_backend *backend, mrw_gpu_name buffer);
    void (*set_raster)(mrw_backend *backend, mrw_raster raster);
    void (*multi_draw)(mrw_backend *backend, mrw_ranges ranges, uint32_t count);
    void (*multi_draw_indirect)(mrw_backend *backend, mrw_gpu_name buffer, size_t offset,
                                uint32_t count);
    void (*draw_instanced)(mrw_backend *backend, const mrw_indirect_draw *draw);
    /* With no indices. */
    void (*draw_triangles)(mrw_backend *backend, uint32_t first_vertex, uint32_t vertex_count);
    /* Starts the work so far, and does not wait for it. */
    void (*flush)(mrw_backend *backend);

    /* A tiny texture with the signature of the host's. Only with `fixed_slot_layouts`. */
    mrw_gpu_name (*create_dummy_texture)(mrw_backend *backend, mrw_gpu_name texture);
    /* For each range in turn, before the call, which its names outlast. Only if `wants_labels`. */
    void (*label_range)(mrw_backend *backend, const mrw_range_label *label);
} mrw_commands;

/* What a backend can do, and how it prefers to get its work. It sets them once, when it is made. */
typedef struct mrw_gpu_limits {
    uint32_t buffer_texels;
    uint32_t texture_size;
    uint32_t texture_layers;
    uint32_t color_samples, depth_samples; /* of a multisample texture */
    uint32_t subpixel_bits;
    uint32_t skin_slots;
    bool indirect_draws; /* and samplers that a variable may index */
    bool mapped_buffers;
    bool loses_base_vertex; /* from gl_VertexID, against the specification */

    /* A merged run is cut and flushed in slices of at least this many packets; 0 for never. A run
     * too short for two slices is cut after each packet with `slice_triangles` or more. */
    uint32_t slice_packets, slice_triangles;
    bool fixed_slot_layouts; /* for the host's skins; see slot_layouts.h */
    bool isolates_materials; /* a batch with materials may bind only one of the host's skins */
    bool wants_labels;
} mrw_gpu_limits;

/* The first member of each backend's own structure. The host owns it. */
struct mrw_backend {
    const mrw_commands *commands;
    mrw_gpu_limits limits;
};

#endif

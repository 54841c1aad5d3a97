/* Drawing. Each draw is captured whole, so its inputs may change as soon as the call returns. It is
 * then queued, and reaches the GPU in order at the next barrier or the end of the pass.
 *
 * Models go to the framebuffer that is bound when the queue drains, and the host's GL state is
 * restored exactly. Call mrw_barrier before changing the framebuffer or viewport, and before
 * drawing anything that must come after the queued models. A pass may not run inside transform
 * feedback or a primitive-count query; timer queries work.
 *
 * Threads: only the thread that owns the renderer, with its GL context current. */
#ifndef MARROW_DRAW_H
#define MARROW_DRAW_H

#include <marrow/camera.h>
#include <marrow/material.h>
#include <marrow/model.h>
#include <marrow/shading.h>

MRW_BEGIN_DECLARATIONS

typedef enum mrw_pass_kind {
    MRW_PASS_OPAQUE,
    MRW_PASS_TRANSPARENT,
    MRW_PASS_IMMEDIATE /* nothing is deferred, as for a view model */
} mrw_pass_kind;

/* In pixels, from the lower left. */
typedef struct mrw_rectangle {
    int32_t x, y, width, height;
} mrw_rectangle;

/* What the host does to GL's state between the runs of a pass, when it draws behind a barrier. */
typedef enum mrw_host_state {
    MRW_HOST_STATE_ANY,
    /* It leaves all as it found it, but for blending, the alpha and depth tests, depth writing,
     * culling, polygon offset, the scissor and stencil tests' switches, the active texture unit and
     * the textures of units 0 to 2. The rest is then read once in the pass, and not once a run. */
    MRW_HOST_STATE_STEADY
} mrw_host_state;

/* As glDepthFunc: how a pixel's depth must compare with the buffer's. */
typedef enum mrw_depth_function {
    MRW_DEPTH_NEARER_OR_EQUAL, /* "less or equal", or "greater or equal" where depth is reversed */
    MRW_DEPTH_NEVER,
    MRW_DEPTH_LESS,
    MRW_DEPTH_EQUAL,
    MRW_DEPTH_LESS_OR_EQUAL,
    MRW_DEPTH_GREATER,
    MRW_DEPTH_NOT_EQUAL,
    MRW_DEPTH_GREATER_OR_EQUAL,
    MRW_DEPTH_ALWAYS
} mrw_depth_function;

/* What a pass can leave unwritten. */
enum {
    MRW_MASK_RED = 1 << 0,
    MRW_MASK_GREEN = 1 << 1,
    MRW_MASK_BLUE = 1 << 2,
    MRW_MASK_ALPHA = 1 << 3,
    MRW_MASK_COLOR = 15, /* all four: the pass draws only depth, and has no effects */
    MRW_MASK_DEPTH = 1 << 4
};

/* As glPolygonOffset: it adds to depth, so that less than 0 is nearer unless depth is reversed. */
typedef struct mrw_polygon_offset {
    float factor, units;
} mrw_polygon_offset;

typedef struct mrw_pass_desc {
    mrw_camera camera; /* if it or the range reverses depth, the depth test and the clear follow */
    mrw_pass_kind kind;
    mrw_rectangle viewport; /* zeros keep the host's */
    float depth_range[2];   /* zeros mean 0 to 1; a view model uses 0 to 0.3 */
    mrw_fog fog;
    float time;              /* in seconds; swirls glow shells, and moves noise and glitch */
    float shell_frequency;   /* of that swirl, in radians a second; 0 means 2.2 */
    bool keep_host_clipping; /* leaves the host's scissor and stencil tests on */

    uint32_t framebuffer; /* a GL name; 0 keeps the one that is bound */
    mrw_rectangle clip;   /* nothing is drawn outside it; a width of 0 means none */

    /* Clears the viewport, as far as it is inside the clip, when the pass begins. */
    bool clear_depth, clear_color;
    mrw_rgb background;
    uint8_t background_alpha;

    mrw_host_state host_state;

    mrw_depth_function depth_function;
    uint32_t masked;      /* MRW_MASK_* bits, for its draws, its clears and its effects */
    mrw_plane clip_plane; /* in the world; nothing behind it is drawn. Zeros mean none. */
    mrw_polygon_offset polygon_offset;

    /* Draws the triangles' edges, with the host's line width. Effects and picking still see the
     * whole surface. */
    bool wireframe;
    mrw_rgb wire_color; /* black leaves the lines their skin, light and fog */

    /* For a floating-point target: highlights, a host's programs and glows may pass 1. Without it
     * such a target gets the colours that any other does. */
    bool high_dynamic_range;

    /* For a view model: a field of view in place of the camera's. See mrw_camera_with_fov. */
    float fov;
} mrw_pass_desc;

typedef enum mrw_culling {
    MRW_CULL_HIDDEN, /* shows the outside, also of a mirrored model or in a mirrored view */
    MRW_CULL_NONE    /* as the engines draw a mirrored view model */
} mrw_culling;

/* A GL_TEXTURE_2D that the host owns. It is bound as it is, and must stay alive and unchanged until
 * the queue drains. From GL 4.3 one merged call takes up to 30 of them. Otherwise a change of skin
 * ends a batch, unless the skin is copied. */
typedef struct mrw_host_skin {
    uint32_t texture; /* its GL name; 0 leaves the skin to Marrow */
    bool rewritten;   /* the host changes its pixels in place, so the draw cannot wait */
    /* It stays as it is until mrw_forget_host_skins. Below GL 4.3 the merged schedule then copies
     * it once, unless it is sampled in a way that Marrow's own skins cannot be: with anisotropy, a
     * bias, another filter than the renderer's, or mipmaps where that has none. */
    bool lasting;
    bool drops_anisotropy; /* a lasting skin is copied on any GL, and drawn without anisotropy */
} mrw_host_skin;

/* The engines' planar shadow: each body part again, flattened onto a level floor, in black at half
 * the model's opacity. GoldSrc's look slants it along -X, and Xash3D's along the light. An additive
 * model has none. */
typedef struct mrw_shadow {
    bool cast;
    /* As Xash3D does: it darkens only where the stencil is 0, and adds 1 there, so that no pixel is
     * darkened twice. Clear the stencil with the depth. */
    bool stenciled;
    float ground; /* the floor's height; the shadow lies one unit above it */
} mrw_shadow;

typedef struct mrw_draw_desc {
    mrw_model_id model;
    /* One for each bone of the model. NULL shows the start of sequence 0, at the origin. If one
     * that carries vertices is not finite, the model is left out, as if it were invisible. */
    const mrw_transform *bones;
    /* A second set for light and chrome, where an effect distorts the first. NULL means `bones`. */
    const mrw_transform *light_bones;
    uint32_t body; /* the packed choice of submodels */
    uint32_t skin; /* the skin family; past the last one means 0 */
    mrw_light light;

    /* Every live light. Marrow picks those that are strongest at `origin`, as the engine does. */
    const mrw_entity_light *entity_lights;
    uint32_t entity_light_count;
    mrw_vec3 origin;

    mrw_render_mode render_mode;
    mrw_culling culling;
    uint8_t render_amount; /* opacity, unless the mode is normal; also the shell's thickness */
    mrw_rgb render_color;  /* of the shell */
    bool glow_shell;
    mrw_team_colors team_colors;

    const mrw_host_skin *host_skins;      /* NULL, or one for each texture of the model */
    const mrw_host_skin *host_shell_skin; /* NULL, or instead of mrw_set_shell_image */

    uint32_t entity; /* selects its bindings, and joins draws in one outline; 0 for none */
    /* NULL, or one for each texture of the model. A null id leaves that texture to the entity's
     * binding and the model's document. */
    const mrw_material_id *materials;

    mrw_shadow shadow;
} mrw_draw_desc;

MRW_API bool mrw_begin_pass_sized(mrw_renderer *renderer, const mrw_pass_desc *desc,
                                  size_t desc_size, mrw_error *error);
MRW_API bool mrw_draw_sized(mrw_renderer *renderer, const mrw_draw_desc *desc, size_t desc_size,
                            mrw_error *error);
MRW_API bool mrw_begin_parts_sized(mrw_renderer *renderer, const mrw_draw_desc *desc,
                                   size_t desc_size, mrw_error *error);

/* Starts a pass: a series of draws under one camera. Passes do not nest. Fails without a current
 * context, and for a rectangle of negative size. */
static inline bool mrw_begin_pass(mrw_renderer *renderer, const mrw_pass_desc *desc,
                                  mrw_error *error)
{
    return mrw_begin_pass_sized(renderer, desc, sizeof *desc, error);
}

/* Captures one model. On failure none of it is drawn, and earlier draws have been submitted, so the
 * host can draw it by other means and keep the order. */
static inline bool mrw_draw(mrw_renderer *renderer, const mrw_draw_desc *desc, mrw_error *error)
{
    return mrw_draw_sized(renderer, desc, sizeof *desc, error);
}

/* Submits what is queued and ends the pass; outside a view, it also draws the pass's effects. Fails
 * if no pass is open, if draws were dropped because the context was not current, or if an effect
 * was left out. */
MRW_API bool mrw_end_pass(mrw_renderer *renderer, mrw_error *error);

/* Submits what is queued. With nothing queued it costs nothing. */
MRW_API void mrw_barrier(mrw_renderer *renderer);

/* A barrier, after which each draw is submitted at once until the matching resume. Pauses nest. */
MRW_API void mrw_pause(mrw_renderer *renderer);
MRW_API void mrw_resume(mrw_renderer *renderer);

typedef enum mrw_layer {
    MRW_LAYER_SURFACE,
    MRW_LAYER_SHELL,
    MRW_LAYER_SHADOW /* the engines draw it right after each part's surface */
} mrw_layer;

/* For a host that is handed a model one body part at a time. This captures the pose and all else
 * once, apart from `body`, `glow_shell` and `shadow.cast`, which each part decides, and the host's
 * skins and materials, which must stay valid until mrw_end_parts and are read anew for each part.
 */
static inline bool mrw_begin_parts(mrw_renderer *renderer, const mrw_draw_desc *desc,
                                   mrw_error *error)
{
    return mrw_begin_parts_sized(renderer, desc, sizeof *desc, error);
}

/* Captures one submodel. On failure the part is the host's to draw: earlier parts have been
 * submitted, and later parts of this model fail with MRW_ERROR_CANCELLED. */
MRW_API bool mrw_draw_part(mrw_renderer *renderer, uint32_t body_part, uint32_t submodel,
                           mrw_layer layer, mrw_error *error);

/* Ends the model. So do the next mrw_begin_parts and the end of the pass. */
MRW_API void mrw_end_parts(mrw_renderer *renderer);

/* Issues the GL draw calls of the last merged run again, with no capture and no upload: the least
 * that this picture can cost. Fails if anything was drawn, unloaded or changed since. */
MRW_API bool mrw_repeat_run(mrw_renderer *renderer, mrw_error *error);

MRW_END_DECLARATIONS

#endif

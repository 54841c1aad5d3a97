/* Previews: a few models and a backdrop, drawn with no map into a rectangle or a texture, as for a
 * menu or an editor. docs/plugin/previews.md is the guide, and preview_controls.h has the cameras.
 *
 * The host's framebuffer binding and GL state are restored however a draw ends. A preview follows
 * its renderer through every phase, and makes again whatever one has taken from it.
 *
 * Calls that read files can be cancelled from the file callback: by mrw_preview_cancel, by
 * destroying the preview, or by a phase. Any other call on that preview from there is refused.
 *
 * Threads: only the thread that owns the renderer. Only drawing needs its GL context. */
#ifndef MARROW_PREVIEW_H
#define MARROW_PREVIEW_H

#include <marrow/debug_draw.h>
#include <marrow/draw.h>
#include <marrow/pose.h>

MRW_BEGIN_DECLARATIONS

/* How many files all the previews of a renderer may add to its models, until the map changes. A
 * texture companion counts as one. */
#define MRW_MAX_PREVIEW_FILES 128

typedef struct mrw_preview mrw_preview;

/* Anything but MRW_PREVIEW_READY also fills the call's error. */
typedef enum mrw_preview_status {
    MRW_PREVIEW_READY,
    MRW_PREVIEW_NOT_FOUND,     /* these three come from loading */
    MRW_PREVIEW_INVALID,       /* unreadable, damaged, or without its texture companion */
    MRW_PREVIEW_OVER_CAPACITY, /* see MRW_MAX_PREVIEW_FILES */
    MRW_PREVIEW_BAD_VIEWPORT,  /* or a camera that cannot be; nothing was drawn */
    MRW_PREVIEW_MODEL_FAILED,  /* the rest was drawn; the error is about the first that failed */
    MRW_PREVIEW_UNAVAILABLE,   /* no context or no memory, a shutdown, or a pass is open */
    MRW_PREVIEW_CANCELLED      /* by a file callback; the picture may be partly drawn */
} mrw_preview_status;

/* Makes no GL call. */
MRW_API mrw_preview *mrw_preview_create(mrw_renderer *renderer, mrw_error *error);

/* Frees the preview, its backdrop and its texture, and the GPU's copy of each model that previews
 * loaded and no other is using. The last preview also frees the targets of effects, and the GPU's
 * copy of material images. Models stay loaded, and still count. Destroy every preview before
 * mrw_renderer_destroy. NULL is ignored. */
MRW_API void mrw_preview_destroy(mrw_preview *preview);

/* For a file callback: ends the call that this preview is in. Otherwise it does nothing. */
MRW_API void mrw_preview_cancel(mrw_preview *preview);

/* Loads a model as a draw would, to learn its id or why it fails. A path that the renderer already
 * has costs nothing. `model` may be NULL, and is written only on success. */
MRW_API mrw_preview_status mrw_preview_load(mrw_preview *preview, const char *path,
                                            mrw_model_id *model, mrw_error *error);

/* How much of MRW_MAX_PREVIEW_FILES is spent. */
MRW_API uint32_t mrw_get_preview_file_count(const mrw_renderer *renderer);

typedef struct mrw_backdrop_desc {
    const char *path; /* of a Wavefront .obj, with Z up; NULL removes the backdrop */
    /* WAD3 files. Each material is the texture of that name in the first that has one. */
    const char *const *wads;
    uint32_t wad_count;
} mrw_backdrop_desc;

typedef struct mrw_backdrop_info {
    uint32_t triangle_count; /* that are drawn */
    uint32_t texture_count;  /* that were found */
    uint32_t bad_faces;      /* these three are left out, and logged */
    uint32_t untextured_triangles;
    uint32_t missing_textures;
    mrw_bounds bounds; /* of what is drawn */
} mrw_backdrop_info;

MRW_API bool mrw_preview_set_backdrop_sized(mrw_preview *preview, const mrw_backdrop_desc *desc,
                                            size_t desc_size, mrw_error *error);

/* Reads the scenery that every draw of this preview shows. `desc` may be NULL. On failure the
 * backdrop stays as it was. */
static inline bool mrw_preview_set_backdrop(mrw_preview *preview, const mrw_backdrop_desc *desc,
                                            mrw_error *error)
{
    return mrw_preview_set_backdrop_sized(preview, desc, sizeof *desc, error);
}

/* NULL if there is none. Valid until the backdrop changes. */
MRW_API const mrw_backdrop_info *mrw_preview_get_backdrop(const mrw_preview *preview);

/* It sees from 4 units to 4096. */
typedef struct mrw_preview_camera {
    mrw_vec3 origin;
    mrw_vec3 angles; /* pitch, yaw, roll; zeros look along +X, and positive pitch looks down */
    float fov;       /* the full horizontal angle, below 180; 0 means 60 */
} mrw_preview_camera;

/* The one light of a scene. All zeros is the neutral preset. */
typedef struct mrw_lamp {
    float azimuth;     /* where it shines from: 0 is +X, and 90 is +Y */
    float elevation;   /* -90 to 90; 90 is overhead */
    float ambient;     /* 0 to 1 */
    float directional; /* 0 to 1 */
    mrw_vec3 color;    /* red, green, blue from 0 to 1; zeros mean white */
} mrw_lamp;

typedef struct mrw_preview_model {
    const char *path;
    uint32_t sequence; /* past the last one means 0 */
    float position;    /* in the sequence, from 0 to 1 */
    mrw_vec3 origin;
    mrw_vec3 angles; /* pitch, yaw, roll; positive pitch lifts the nose */
    float scale;     /* 0 means 1 */
    uint32_t skin;
    uint32_t body;
    mrw_team_colors team_colors;
    const mrw_material_id *materials; /* as in mrw_draw_desc */
    bool mirrored;                    /* swaps left and right; in camera space, with no culling */

    /* Follows the bones of the last model before it that is not carried, as a player's weapon
     * does. It takes that model's place, scale, mirroring, space and field of view too. */
    bool carried;

    /* Like a view model: `origin` and `angles` are the camera's own, and it covers the world. */
    bool camera_space;
    float fov; /* in camera space: the full horizontal angle, below 180; 0 means 90 */

    uint32_t show; /* MRW_SHOW_*: its bones, hit boxes and so on */

    float blends[2]; /* from -1 to 1: across, then down, the sequence's grid; 0 is the middle */
    float controllers[4]; /* by input, in degrees or units; 0 is at rest */
    float mouth;          /* from 0, shut, to 1 */
} mrw_preview_model;

typedef struct mrw_preview_scene {
    /* The target needs a depth buffer, whose contents in the viewport are overwritten. */
    mrw_rectangle viewport;
    mrw_rectangle clip;   /* no pixel outside it changes; zeros mean the whole viewport */
    uint32_t framebuffer; /* a GL name; 0 keeps the bound one */
    /* Draws into the preview's own texture instead, of the viewport's size. The viewport's corner
     * is its first texel, and there is no clip. Without `clear` it starts as transparent black. */
    bool to_texture;

    bool clear;
    mrw_rgb background;
    bool transparent; /* gives the background an alpha of 0, and no colour */
    bool hide_backdrop;
    bool obstacle; /* a panel over the left of the picture, to try what shows through walls */

    mrw_preview_camera camera;
    mrw_lamp lamp;
    float time; /* in seconds, for materials that move */
    const mrw_preview_model *models;
    uint32_t model_count;

    bool compare; /* the stock look, whatever materials there are */

    /* Finds what is at the pointer, a pixel counted like the viewport. It waits for the GPU. */
    bool pick;
    bool highlight; /* also draws a border round that texture; it implies `pick` */
    int32_t pointer_x, pointer_y;

    bool high_dynamic_range; /* as in mrw_pass_desc; the preview's own texture is then RGBA16F */
} mrw_preview_scene;

MRW_API mrw_preview_status mrw_preview_draw_sized(mrw_preview *preview,
                                                  const mrw_preview_scene *scene, size_t scene_size,
                                                  size_t model_size, mrw_error *error);
MRW_API mrw_preview_status mrw_preview_thumbnail_sized(mrw_preview *preview, const char *path,
                                                       const mrw_preview_scene *scene,
                                                       size_t scene_size, mrw_error *error);
MRW_API mrw_preview_status mrw_preview_measure_sized(mrw_preview *preview,
                                                     const mrw_preview_model *model,
                                                     size_t model_size, mrw_bounds *bounds,
                                                     mrw_error *error);

/* Loads what it must, and draws. No pass may be open. Once all is loaded it allocates nothing. */
static inline mrw_preview_status mrw_preview_draw(mrw_preview *preview,
                                                  const mrw_preview_scene *scene, mrw_error *error)
{
    return mrw_preview_draw_sized(preview, scene, sizeof *scene, sizeof *scene->models, error);
}

/* Frames one model at rest, with the stock look. Only the target, background and lamp of `scene`
 * are used. A model that was not loaded is unloaded again, and costs none of the capacity. It
 * reports as loading does, or as drawing does. */
static inline mrw_preview_status mrw_preview_thumbnail(mrw_preview *preview, const char *path,
                                                       const mrw_preview_scene *scene,
                                                       mrw_error *error)
{
    return mrw_preview_thumbnail_sized(preview, path, scene, sizeof *scene, error);
}

/* The box round a model as it is posed and placed, for mrw_orbit_frame. It loads the model. */
static inline mrw_preview_status mrw_preview_measure(mrw_preview *preview,
                                                     const mrw_preview_model *model,
                                                     mrw_bounds *bounds, mrw_error *error)
{
    return mrw_preview_measure_sized(preview, model, sizeof *model, bounds, error);
}

/* What the last draw or thumbnail left. */
typedef struct mrw_preview_result {
    /* With `to_texture`, a GL_TEXTURE_2D of RGBA8, bottom row first, its colour premultiplied by
     * its alpha. It lasts until the next draw; a disconnect or a change of context makes it 0. */
    uint32_t texture;

    mrw_model_id picked_model; /* null if there was no model at the pointer */
    uint32_t picked_index;     /* in the scene's list */
    uint32_t picked_texture;   /* its index in that model */
    float picked_depth;        /* these two as in mrw_pick_result */
    mrw_vec3 picked_position;
} mrw_preview_result;

/* Live values, valid until the preview is destroyed. */
MRW_API const mrw_preview_result *mrw_preview_get_result(const mrw_preview *preview);

MRW_END_DECLARATIONS

#endif

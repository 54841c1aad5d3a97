/* The renderer: creating it, its settings, and the phases of its life.
 *
 * Threads: one thread owns a renderer. Others may pose its models; see pose.h. Two renderers share
 * nothing. */
#ifndef MARROW_RENDERER_H
#define MARROW_RENDERER_H

#include <marrow/backend.h>
#include <marrow/base.h>
#include <marrow/files.h>
#include <marrow/shading.h>

MRW_BEGIN_DECLARATIONS

/* How the queue becomes draw calls. All three give the same picture. */
typedef enum mrw_schedule {
    MRW_SCHEDULE_MERGED,     /* one call across models, poses and skins */
    MRW_SCHEDULE_PER_PACKET, /* a call for each group of equal meshes; rigid props are instanced */
    MRW_SCHEDULE_IMMEDIATE   /* as per-packet, with nothing deferred */
} mrw_schedule;

typedef struct mrw_renderer_desc {
    mrw_backend *backend; /* without one, models load and pose but do not draw */
    mrw_schedule schedule;
    mrw_shading shading;
    mrw_filter filter;
    mrw_mipmaps mipmaps;
    mrw_gamma gamma;

    /* The folder that paths start from and cannot leave. NULL takes paths as the system does. */
    const char *directory;
    mrw_files files; /* replaces `directory` */
    mrw_allocator allocator;
    mrw_log log;

    size_t queue_budget;      /* bytes of mesh storage; when full it drains. 0 means 1 MiB. */
    size_t team_color_budget; /* GPU bytes for team-coloured skins not in use. 0 means 32 MiB. */
    size_t mask_budget; /* pixels of effect masks to keep between views. 0 means 512 x 1024. */

    /* GPU bytes for all geometry, skins and images. A draw that needs more fails with
     * MRW_ERROR_LIMIT. 0 means 1 GiB. */
    size_t gpu_budget;
    mrw_file_observer observer; /* unless `files` is set */
    /* For tools: a model that lacks its texture companion loads, with a warning, one plain skin and
     * MRW_ODDITY_NO_TEXTURE_COMPANION. */
    bool placeholder_skins;
    uint32_t honored_flags; /* see mrw_set_honored_flags */
} mrw_renderer_desc;

MRW_API mrw_renderer *mrw_renderer_create_sized(const mrw_renderer_desc *desc, size_t desc_size,
                                                mrw_error *error);

/* Makes no GL call. `desc` may be NULL. */
static inline mrw_renderer *mrw_renderer_create(const mrw_renderer_desc *desc, mrw_error *error)
{
    return mrw_renderer_create_sized(desc, sizeof *desc, error);
}

MRW_API mrw_renderer *mrw_renderer_create_bare_sized(const mrw_renderer_desc *desc,
                                                     size_t desc_size, mrw_error *error);

/* The same without the stock images of authoring.h, so that the program need not link their
 * generator. A document that names one then needs its file. */
static inline mrw_renderer *mrw_renderer_create_bare(const mrw_renderer_desc *desc,
                                                     mrw_error *error)
{
    return mrw_renderer_create_bare_sized(desc, sizeof *desc, error);
}

/* Shuts down and frees the renderer. NULL is ignored. */
MRW_API void mrw_renderer_destroy(mrw_renderer *renderer);

/* Settings. Each submits what is queued before it takes effect. */
MRW_API bool mrw_set_schedule(mrw_renderer *renderer, mrw_schedule schedule, mrw_error *error);
MRW_API bool mrw_set_gamma(mrw_renderer *renderer, mrw_gamma gamma, mrw_error *error);

/* Draws by texture flags that the look would ignore: any of MRW_TEXTURE_FULLBRIGHT,
 * MRW_TEXTURE_TWO_SIDED and MRW_TEXTURE_DOUBLE_FACE. Setting the same ones costs nothing. */
MRW_API bool mrw_set_honored_flags(mrw_renderer *renderer, uint32_t flags, mrw_error *error);

/* On at first: from GL 4.3, each draw of a merged call picks its skin from an array of samplers.
 * Turn it off for a driver that gets this wrong; skins are then bound as on GL 3.3. */
MRW_API void mrw_set_sampler_arrays(mrw_renderer *renderer, bool on);

/* Copies the image that glow shells show: RGBA, top row first, at most 1024 texels a side. The
 * default, which NULL brings back, is plain white. */
MRW_API bool mrw_set_shell_image(mrw_renderer *renderer, const uint8_t *rgba, uint32_t width,
                                 uint32_t height, mrw_error *error);

/* Drops the copies of lasting host skins, after the host changed their pixels or filtering. */
MRW_API void mrw_forget_host_skins(mrw_renderer *renderer);

/* Compiles every program that the schedule can need, so that no draw has to. Those for bone weights
 * wait until a loaded model has some. Those of `cel` and `normal_map` are left out until a material
 * or mrw_find_program has named them, and a pass with a clip plane compiles its own. */
MRW_API bool mrw_compile_programs(mrw_renderer *renderer, mrw_error *error);

/* Deletes the programs. A failed compile is logged once and remembered; this lets it be retried. */
MRW_API void mrw_reload_programs(mrw_renderer *renderer);

/* Phases. Each discards what is queued, and ends the pass and every view, before it changes
 * anything. GL objects are deleted only if their context is current; otherwise they are abandoned,
 * with a warning. */

/* Unloads every model. GPU storage is kept for the next map's, unless it is over half the budget.
 */
MRW_API void mrw_change_map(mrw_renderer *renderer);

/* Unloads every model, and releases GPU storage and the queue's memory. Programs are kept. */
MRW_API void mrw_disconnect(mrw_renderer *renderer);

/* Forgets the backend and every GL name, with no GL call. Models and their ids survive. */
MRW_API void mrw_context_lost(mrw_renderer *renderer);

/* Draws through `backend` from now on. The backend already in use keeps everything; leaving another
 * one releases what was made on it. */
MRW_API bool mrw_set_backend(mrw_renderer *renderer, mrw_backend *backend, mrw_error *error);

/* Releases everything, for good. Later calls fail cleanly, until mrw_renderer_destroy. */
MRW_API void mrw_shutdown(mrw_renderer *renderer);

MRW_END_DECLARATIONS

#endif

/* Takes over studio drawing inside GoldSrc or Xash3D. Link marrow::goldsrc.
 *
 * The game's client library still animates each model and calls the engine to draw it. It is given
 * a copy of the engine's table in which those calls reach Marrow, and whatever Marrow cannot
 * reproduce goes on to the engine. Engine structures are `void` here, so this header can sit beside
 * any SDK.
 *
 * The tables' functions take no context, so a module can have one interceptor at a time.
 *
 * Threads: the engine's main thread. */
#ifndef MARROW_GOLDSRC_H
#define MARROW_GOLDSRC_H

#include <marrow/diagnostics.h>
#include <marrow/draw.h>
#include <marrow/gl.h>
#include <marrow/stats.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_interceptor mrw_interceptor;

typedef struct mrw_interceptor_desc {
    mrw_shading host; /* the engine that this runs in */

    /* As in mrw_gl_desc. The first is required. Neither is called until there is work for GL. */
    mrw_gl_function (*get_proc_address)(void *user, const char *name);
    void *(*get_current_context)(void *user);
    void *user;
    /* Draws through this instead, as a test does on the mock. The engine's state is still read
     * through glGetFloatv, glGetIntegerv and glIsEnabled. */
    mrw_backend *backend;

    /* The plugin calls mrw_interceptor_barrier before every brush, sprite and beam, so translucent
     * models may wait too. Otherwise only opaque ones do, and only in the opaque pass. */
    bool reports_barriers;

    /* As in mrw_renderer_desc, for what lies beside a model in the game's folder. The models
     * themselves are taken from the engine's memory, under the engine's paths. */
    const char *directory;
    mrw_files files;

    mrw_allocator allocator;
    mrw_log log;

    /* The host is Sven Co-op's kind of GoldSrc, with its look and its longer studio table.
     * MRW_SHADING_SVENGINE as the host says the same. */
    bool sven_coop;
} mrw_interceptor_desc;

MRW_API mrw_interceptor *mrw_interceptor_create_sized(const mrw_interceptor_desc *desc,
                                                      size_t desc_size, mrw_error *error);

/* Calls neither GL nor the engine. Fails while this module has another. */
static inline mrw_interceptor *mrw_interceptor_create(const mrw_interceptor_desc *desc,
                                                      mrw_error *error)
{
    return mrw_interceptor_create_sized(desc, sizeof *desc, error);
}

/* Discards what is queued. The patched tables stay callable afterwards, and forward to the engine.
 * Not to be called from within one of their functions. NULL is ignored. */
MRW_API void mrw_interceptor_destroy(mrw_interceptor *interceptor);

/* Each takes the engine's table, and returns the one to give the client before it makes its copy:
 * an engine_studio_api_t for HUD_GetStudioModelInterface, and a triangleapi_t for Initialize. */
MRW_API void *mrw_interceptor_patch_studio_api(mrw_interceptor *interceptor, const void *table);
MRW_API void *mrw_interceptor_patch_triangle_api(mrw_interceptor *interceptor, const void *table);

/* The engine's array of dlight_t for entity lights, which must stay where it is. Until it is
 * given, models get none. At most 256 slots are read. */
MRW_API void mrw_interceptor_set_entity_lights(mrw_interceptor *interceptor, const void *slots,
                                               uint32_t slot_count);

/* Xash3D's render_api_t, from HUD_GetRenderInterface. Without it, r_shadows hands models back, and
 * GL is asked for the names of team-coloured skins in each frame. */
MRW_API void mrw_interceptor_set_render_api(mrw_interceptor *interceptor, const void *table);

/* Sets up GL and compiles the programs, which the first draw would otherwise do. If GL will not
 * do, that is logged once, and the engine draws everything. */
MRW_API bool mrw_interceptor_prepare(mrw_interceptor *interceptor, mrw_error *error);

/* Discards whatever the last frame left unfinished: a Host_Error jumps out of any call, also out of
 * a pause. Call it from HUD_Frame. */
MRW_API void mrw_interceptor_begin_frame(mrw_interceptor *interceptor);

/* Announces a cl_entity_t that joins the engine's list for the next view, in the list's order.
 * No model then waits past a sprite that blends, and no planar shadow past a brush. */
MRW_API void mrw_interceptor_add_entity(mrw_interceptor *interceptor, const void *entity);

/* Submits what is queued, and says what the engine draws from now on. An opaque pass starts a new
 * view. Outside the engine's two lists of entities the kind is MRW_PASS_IMMEDIATE, as at first. */
MRW_API void mrw_interceptor_begin_pass(mrw_interceptor *interceptor, mrw_pass_kind kind);

/* Draws the fills, outlines and glows of the view, and ends it and its pass. The next view does so
 * too, and so does a view model in an immediate pass. With no view open it does nothing more. */
MRW_API void mrw_interceptor_end_view(mrw_interceptor *interceptor);

/* For a client library, after HUD_DrawTransparentTriangles. Effects belong over the particles that
 * come next, but only a view model would tell when those are done. So this ends the view, unless
 * the last one had a view model. */
MRW_API void mrw_interceptor_end_entities(mrw_interceptor *interceptor);

/* As mrw_barrier, mrw_pause and mrw_resume. Pause round the client's HUD_StudioEvent: it also does
 * as mrw_secure_views. */
MRW_API void mrw_interceptor_barrier(mrw_interceptor *interceptor);
MRW_API void mrw_interceptor_pause(mrw_interceptor *interceptor);
MRW_API void mrw_interceptor_resume(mrw_interceptor *interceptor);

/* Forgets every model, cancels the view and ends every pause. Call it from HUD_VidInit. */
MRW_API void mrw_interceptor_change_map(mrw_interceptor *interceptor);

/* Forgets every GL name, and sets up anew at the next draw. With get_current_context, a new view
 * notices another context by itself. */
MRW_API void mrw_interceptor_context_lost(mrw_interceptor *interceptor);

typedef enum mrw_switch {
    MRW_SWITCH_SHADER,     /* off: the engine draws everything */
    MRW_SWITCH_MATERIALS,  /* off: models keep the stock look */
    MRW_SWITCH_QUEUE,      /* off: each body part is drawn at once */
    MRW_SWITCH_ANISOTROPY, /* off: the engine's skins do without it, and merge below GL 4.3 too */
    MRW_SWITCH_SAMPLER_ARRAYS, /* as mrw_set_sampler_arrays */
    MRW_SWITCH_CULLING         /* off: every model shows both sides of its triangles */
} mrw_switch;

/* All start on. A change submits what is queued; setting the same value costs nothing. */
MRW_API void mrw_interceptor_set_switch(mrw_interceptor *interceptor, mrw_switch which, bool on);

/* Gives the view model a field of view of its own, whoever draws it, and moves its attachments to
 * match. It is measured like default_fov and kept within 10 to 170; a zoom below 90 still enlarges
 * the model. 0, as at first, leaves it the world's. */
MRW_API void mrw_interceptor_set_view_model_fov(mrw_interceptor *interceptor, float fov);

/* Why a body part went to the engine. */
typedef enum mrw_refusal {
    MRW_REFUSAL_SWITCHED_OFF,
    MRW_REFUSAL_NO_GL,
    MRW_REFUSAL_MODEL,        /* it is unknown, damaged or past a limit */
    MRW_REFUSAL_SHADOW,       /* r_shadows is on, and the render API was not given */
    MRW_REFUSAL_FORCED_FLAGS, /* other than a glow shell's */
    MRW_REFUSAL_RENDER_MODE,  /* the client set another than the entity's, or r_fullbright 2 */
    MRW_REFUSAL_GL_STATE,     /* two clip planes, or blending or depth writing set by another */
    MRW_REFUSAL_MESH_ORDER,   /* the engine sorts these meshes, or leaks state between them */
    MRW_REFUSAL_CALL_ORDER,   /* the client left out a step, or a nested call came between */
    MRW_REFUSAL_FAILURE,      /* memory ran out, or a program did not compile */
    MRW_REFUSAL_EARLIER_PART  /* an earlier part of this model was refused */
} mrw_refusal;

/* Such as "shadow", or NULL past the last one. */
MRW_API const char *mrw_refusal_name(mrw_refusal refusal);

/* Totals since the interceptor was created. The renderer's own are in mrw_get_stats. */
typedef struct mrw_interceptor_stats {
    uint64_t parts_drawn;
    uint64_t parts_refused;
    uint64_t refusals[MRW_MAX_REASONS]; /* by mrw_refusal */
    uint32_t models;                    /* held now */
    mrw_model_id last_model;
    char last_refusal[1024]; /* the model and the cause, unless it was switched off; or empty */
} mrw_interceptor_stats;

/* These three are valid until the interceptor is destroyed; the backend, which is NULL while there
 * is no GL, only until the context is lost. Draw with the renderer only outside a model's draw,
 * and after mrw_interceptor_end_view or an immediate mrw_interceptor_begin_pass. */
MRW_API const mrw_interceptor_stats *mrw_interceptor_get_stats(const mrw_interceptor *interceptor);
MRW_API mrw_renderer *mrw_interceptor_get_renderer(mrw_interceptor *interceptor);
MRW_API mrw_backend *mrw_interceptor_get_backend(mrw_interceptor *interceptor);

/* Calls `observe` for each body part, drawn or refused, until it is set to NULL. */
MRW_API void mrw_interceptor_observe(mrw_interceptor *interceptor,
                                     void (*observe)(void *user, const mrw_part_report *part),
                                     void *user);

/* The entity lights that are live now. The result is valid until the next model is drawn. */
MRW_API const mrw_entity_light *mrw_interceptor_get_live_lights(mrw_interceptor *interceptor,
                                                                uint32_t *count);

MRW_END_DECLARATIONS

#endif

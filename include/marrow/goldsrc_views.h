/* Extra views inside GoldSrc or Xash3D. The first half is for a plugin that shows a view: it needs
 * these headers, and links nothing. The second is for the plugin that runs the views, which links
 * marrow::goldsrc. Marrow's own client library is one.
 *
 * Threads: the engine's main thread. */
#ifndef MARROW_GOLDSRC_VIEWS_H
#define MARROW_GOLDSRC_VIEWS_H

#include <marrow/extra_views.h>
#include <marrow/goldsrc.h>

MRW_BEGIN_DECLARATIONS

/* For the client library's export CreateInterface, which gives an mrw_extra_api. */
#define MRW_EXTRA_API_NAME "MarrowViews001"

/* The functions of extra_views.h, model.h and pose.h, and the first arguments that they take. It is
 * valid from the client's Initialize until its HUD_Shutdown, which removes every view. */
typedef struct mrw_extra_api {
    mrw_extra_views *views;
    mrw_renderer *renderer;

    mrw_extra_view_id (*add_sized)(mrw_extra_views *views, const mrw_extra_view_desc *desc,
                                   size_t desc_size, mrw_error *error);
    bool (*remove)(mrw_extra_views *views, mrw_extra_view_id view, mrw_error *error);
    bool (*set_active)(mrw_extra_views *views, mrw_extra_view_id view, bool active,
                       mrw_error *error);

    bool (*pose_sized)(mrw_extra_views *views, const mrw_pose_desc *pose,
                       const mrw_pose_desc *bone_source, size_t pose_size, mrw_transform *bones,
                       mrw_error *error);
    bool (*draw_sized)(mrw_extra_views *views, const mrw_pose_desc *pose,
                       const mrw_pose_desc *bone_source, size_t pose_size,
                       const mrw_draw_desc *look, size_t look_size, mrw_error *error);
    bool (*draw_entity)(mrw_extra_views *views, void *entity, mrw_error *error); /* a cl_entity_t */
    void (*barrier)(mrw_extra_views *views);
    void (*cancel)(mrw_extra_views *views);

    /* An id ends with the map. Loading again is a look-up, so do it in every frame. */
    mrw_model_id (*load_model)(mrw_renderer *renderer, const char *path, mrw_error *error);
    const mrw_model_info *(*get_model_info)(const mrw_renderer *renderer, mrw_model_id model);
    int32_t (*find_sequence)(const mrw_renderer *renderer, mrw_model_id model, const char *name);
    const mrw_sequence_info *(*get_sequence)(const mrw_renderer *renderer, mrw_model_id model,
                                             uint32_t index);
    bool (*tight_bounds)(const mrw_renderer *renderer, mrw_model_id model,
                         const mrw_transform *bones, uint32_t body, mrw_bounds *bounds,
                         mrw_error *error);
} mrw_extra_api;

static inline mrw_extra_view_id mrw_extra_api_add(const mrw_extra_api *api,
                                                  const mrw_extra_view_desc *desc, mrw_error *error)
{
    return api->add_sized(api->views, desc, sizeof *desc, error);
}

static inline bool mrw_extra_api_pose(const mrw_extra_api *api, const mrw_pose_desc *pose,
                                      const mrw_pose_desc *bone_source, mrw_transform *bones,
                                      mrw_error *error)
{
    return api->pose_sized(api->views, pose, bone_source, sizeof *pose, bones, error);
}

static inline bool mrw_extra_api_draw(const mrw_extra_api *api, const mrw_pose_desc *pose,
                                      const mrw_pose_desc *bone_source, const mrw_draw_desc *look,
                                      mrw_error *error)
{
    return api->draw_sized(api->views, pose, bone_source, sizeof *pose, look, sizeof *look, error);
}

typedef struct mrw_engine_views mrw_engine_views;

/* What a plugin that hooks the engine's code has found there. With these the engine renders each
 * view, also at the main menu. Give all of them or none. Engine structures are `void` here. */
typedef struct mrw_engine_hooks {
    int32_t *client_state;     /* &cls.state */
    int32_t *signon;           /* &cls.signon */
    void **world;              /* &cl.worldmodel */
    void **world_entity_model; /* &r_worldentity.model */
    float *no_visibility;      /* &r_novis.value */
    void **current_entity;     /* &currententity */
    float *blend;              /* &r_blend */

    void (*render_view)(void);         /* V_RenderView, without the plugin's hook */
    int (*entity_blend)(void *entity); /* CL_FxBlend */
    void (*draw_brush)(void *entity);  /* R_DrawBrushModel */
    void (*draw_sprite)(void *entity); /* R_DrawSpriteModel */
} mrw_engine_hooks;

MRW_API mrw_engine_views *mrw_engine_views_create_sized(mrw_interceptor *interceptor,
                                                        const mrw_engine_hooks *hooks,
                                                        size_t hooks_size, mrw_error *error);

/* Calls neither GL nor the engine. A proxy client has no `hooks`, and gives NULL. */
static inline mrw_engine_views *mrw_engine_views_create(mrw_interceptor *interceptor,
                                                        const mrw_engine_hooks *hooks,
                                                        mrw_error *error)
{
    return mrw_engine_views_create_sized(interceptor, hooks, sizeof *hooks, error);
}

/* Call it before the interceptor is destroyed, and not from a view's callback. NULL is ignored. */
MRW_API void mrw_engine_views_destroy(mrw_engine_views *views);

/* For the plugin's CreateInterface. NULL for any name but MRW_EXTRA_API_NAME. */
MRW_API mrw_extra_api *mrw_engine_views_find_interface(mrw_engine_views *views, const char *name);

/* Once a frame, before the main view. It does nothing while a demo plays, from within a view, or
 * before the studio table has been patched. Failures go to the log. */
MRW_API void mrw_engine_views_render(mrw_engine_views *views, float time, bool playing_demo);

/* After the main view, as before HUD_Redraw: shows the overlays. */
MRW_API void mrw_engine_views_present(mrw_engine_views *views);

/* The last three are for a plugin with hooks. Each is true while an extra view is being rendered,
 * and the hooked function must then not be called. */

/* In V_CalcRefdef. It sets the camera, the viewport, nextView and onlyClientDraw, and no more. */
MRW_API bool mrw_engine_views_take_refdef(mrw_engine_views *views, void *ref_params);

/* In HUD_DrawNormalTriangles with MRW_PASS_OPAQUE, and in HUD_DrawTransparentTriangles. */
MRW_API bool mrw_engine_views_take_pass(mrw_engine_views *views, mrw_pass_kind kind);

/* In a client's functions that render and reset portals, which belong to the main view. */
MRW_API bool mrw_engine_views_suppress_portals(const mrw_engine_views *views);

MRW_END_DECLARATIONS

#endif

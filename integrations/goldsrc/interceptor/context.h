/* The engine's GL context: the backend made on it, and the fixed-function state read from it. */
#ifndef MRW_INTERCEPTOR_CONTEXT_H
#define MRW_INTERCEPTOR_CONTEXT_H

#include <marrow/goldsrc.h>

#include <gl_loader.h>

/* The backend on the engine's context, and the GL functions that read it. The interceptor's. */
typedef struct mrw_engine_context {
    mrw_backend *backend; /* NULL until it is set up, and if that failed */
    bool owns_backend;
    void *identity;
    mrw_error fault; /* why it failed, or MRW_OK */

    /* Only a few are set. A host with a backend of its own may lack all but three of the queries.
     */
    mrw_gl_api gl;
    bool can_return_to_view;
} mrw_engine_context;

/* The state that neither engine changes round a model, and so is read once a pass. */
typedef struct mrw_engine_raster {
    uint32_t masked; /* MRW_MASK_COLOR's bits */
    int32_t polygon_modes[2];
    mrw_polygon_offset polygon_offset;
} mrw_engine_raster;

/* What the engine's own drawing would inherit. */
typedef struct mrw_engine_view {
    struct {
        mrw_camera camera;
        mrw_fog fog;
        float depth_range[2];
        mrw_depth_function depth_function;
        uint32_t masked; /* MRW_MASK_DEPTH, with the depth test off */
        mrw_plane clip_plane;
    } pass;
    mrw_engine_raster raster;
    bool culls, blends, writes_depth, clips;
    const char *oddity; /* NULL, or a state that Marrow does not draw in */
} mrw_engine_view;

/* Sets up on the current context, unless that has been done or has failed for good. */
bool mrw_connect_context(mrw_engine_context *context, const mrw_interceptor_desc *desc);

/* Whether another context is current than the one it was set up on, or failed on. */
bool mrw_context_was_replaced(const mrw_engine_context *context, const mrw_interceptor_desc *desc);

/* The renderer must have left the backend. */
void mrw_forget_context(mrw_engine_context *context);

/* All but its `raster`. */
mrw_engine_view mrw_read_engine_view(const mrw_engine_context *context);
mrw_engine_raster mrw_read_engine_raster(const mrw_engine_context *context);

/* Whether the depth test alone decides what shows, so that opaque draws may change places. */
bool mrw_depth_sorts(const mrw_engine_view *view);

/* Whether it has state that only a client sets, and may take back at any time. */
bool mrw_view_is_unusual(const mrw_engine_view *view);

mrw_camera mrw_read_engine_camera(const mrw_engine_context *context);
void mrw_load_projection(const mrw_engine_context *context, const float projection[16]);

/* Sets the depth range and the culling for a draw of the engine's that was put off. The context's
 * PopAttrib undoes it, and the draw's blending, fog and colour too. */
void mrw_return_to_view(const mrw_engine_context *context, const float depth_range[2], bool culls);

uint32_t mrw_read_bound_texture(const mrw_engine_context *context);
uint8_t mrw_read_current_alpha(const mrw_engine_context *context);

#endif

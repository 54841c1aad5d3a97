/* A stand-in for GoldSrc or Xash3D, and for the game's client library, to test a plugin with no
 * game and no GL. Link marrow::fake_engine.
 *
 * It has the engine's studio and triangle tables, and keeps models, skins and GL's state as the
 * engine does. In a frame it calls the plugin where the engine calls a client library, and its
 * client draws each entity through the tables that the plugin gave back. It makes no pixels, and
 * allocates with malloc.
 *
 * The tables' functions take no context, so a module can have one at a time.
 *
 * Threads: one at a time. */
#ifndef MARROW_FAKE_ENGINE_H
#define MARROW_FAKE_ENGINE_H

#include <marrow/draw.h>
#include <marrow/files.h>
#include <marrow/gl.h>

MRW_BEGIN_DECLARATIONS

typedef struct mrw_fake_engine mrw_fake_engine;

/* Any callback may be NULL. None may destroy the engine. */
typedef struct mrw_fake_engine_desc {
    mrw_shading host; /* the engine to imitate */
    void *user;

    /* The plugin's exports, in the order of a frame. */
    void (*frame)(void *user);                          /* HUD_Frame */
    void (*add_entity)(void *user, const void *entity); /* HUD_AddEntity, with a cl_entity_t */
    void (*calc_refdef)(void *user);                    /* V_CalcRefdef; opaque entities follow */
    void (*draw_normal_triangles)(void *user);          /* translucent entities follow */
    void (*draw_transparent_triangles)(void *user);     /* particles and the view model follow */
    void (*redraw)(void *user);                         /* HUD_Redraw */

    void (*studio_event)(void *user); /* HUD_StudioEvent, in the middle of a model's draw */
    void (*vid_init)(void *user);     /* HUD_VidInit, when the map changes */

    /* What only a plugin with hooks inside the engine is told. */
    void (*before_brush_or_sprite)(void *user);
    void (*before_particles)(void *user);

    /* For the test: the engine itself now draws a "brush", a "sprite", a "shadow", "triangles",
     * "lines" or a body "part" that the plugin left to it, or does a "rewrite" of a team's skin. */
    void (*engine_draws)(void *user, const char *what);
} mrw_fake_engine_desc;

MRW_API mrw_fake_engine *mrw_fake_engine_create_sized(const mrw_fake_engine_desc *desc,
                                                      size_t desc_size, mrw_error *error);

/* `desc` may be NULL. Fails while this module has another. */
static inline mrw_fake_engine *mrw_fake_engine_create(const mrw_fake_engine_desc *desc,
                                                      mrw_error *error)
{
    return mrw_fake_engine_create_sized(desc, sizeof *desc, error);
}

/* Shut the plugin down first. NULL is ignored. */
MRW_API void mrw_fake_engine_destroy(mrw_fake_engine *engine);

/* What the engine hands to a client library, in the SDK's layouts. */
typedef struct mrw_fake_tables {
    void *studio_api;    /* engine_studio_api_t */
    void *triangle_api;  /* triangleapi_t */
    void *render_api;    /* Xash3D's render_api_t, as far as the interceptor calls it; or NULL */
    void *entity_lights; /* an array of dlight_t, which the test may fill */
    uint32_t entity_light_count;
} mrw_fake_tables;

MRW_API const mrw_fake_tables *mrw_fake_engine_get_tables(const mrw_fake_engine *engine);

/* The client copies the tables that the plugin passes on to it. NULL gives it the engine's own. */
MRW_API void mrw_fake_engine_set_client_tables(mrw_fake_engine *engine, const void *studio_api,
                                               const void *triangle_api);

/* For mrw_interceptor_desc; it ignores `user`. It finds the GL 1.1 functions that set and read the
 * engine's state, and none that draws: give the interceptor a mock as its backend. */
MRW_API mrw_gl_function mrw_fake_engine_get_proc_address(void *user, const char *name);

/* Sets a console variable, and registers it if it is new. There is room for 64, with names and
 * values of up to 31 bytes. */
MRW_API bool mrw_fake_engine_set_variable(mrw_fake_engine *engine, const char *name,
                                          const char *value, mrw_error *error);

/* Loads the model in files[0] under that file's name, of up to 63 bytes. Its companions are among
 * the other files. A map has room for 160 models and companions, and 1,000 textures. */
MRW_API bool mrw_fake_engine_load_model(mrw_fake_engine *engine, const mrw_memory_file *files,
                                        uint32_t file_count, mrw_error *error);

/* Makes up a model and loads it. Each of up to 31 letters is a mesh of two triangles: opaque,
 * masked, chrome, additive or team-coloured, by its initial. A space starts the next body part, and
 * a slash the next submodel, as in "oo/o a". Skin family 1 swaps opaque and chrome. */
MRW_API bool mrw_fake_engine_make_model(mrw_fake_engine *engine, const char *name,
                                        const char *meshes, mrw_error *error);

/* Makes up the same model for a test that draws with a renderer, and needs no engine. */
MRW_API mrw_model_id mrw_make_fake_model(mrw_renderer *renderer, const char *name,
                                         const char *meshes, mrw_error *error);

typedef enum mrw_fake_entity_kind {
    MRW_FAKE_STUDIO_MODEL,
    MRW_FAKE_BRUSH,
    MRW_FAKE_SPRITE,
    MRW_FAKE_VIEW_MODEL /* the last one that was added is drawn */
} mrw_fake_entity_kind;

typedef struct mrw_fake_entity_desc {
    mrw_fake_entity_kind kind;
    uint32_t index;     /* the entity's number; 0 is a temporary entity */
    const char *model;  /* the name of a loaded model; a brush and a sprite need none */
    const char *weapon; /* NULL, or a second model, which takes its bones from the first */
    uint32_t follows;   /* 0, or the index of an earlier model whose bones it takes */
    mrw_vec3 origin;    /* the camera is at -130, 0, 40, and looks along X */
    float yaw;
    uint32_t body, skin;

    mrw_render_mode render_mode;
    uint8_t render_amount;
    mrw_rgb render_color;
    mrw_team_colors team_colors;
    bool glow_shell;
    bool studio_event; /* it has one in each frame */
    bool blob_shadow;  /* the client asks for one after it, as Counter-Strike's does */
} mrw_fake_entity_desc;

MRW_API bool mrw_fake_engine_add_entity_sized(mrw_fake_engine *engine,
                                              const mrw_fake_entity_desc *desc, size_t desc_size,
                                              mrw_error *error);

/* Adds it to the end of the scene, which has room for 512 and lasts from frame to frame. */
static inline bool mrw_fake_engine_add_entity(mrw_fake_engine *engine,
                                              const mrw_fake_entity_desc *desc, mrw_error *error)
{
    return mrw_fake_engine_add_entity_sized(engine, desc, sizeof *desc, error);
}

MRW_API void mrw_fake_engine_clear_entities(mrw_fake_engine *engine);

/* Draws the scene: opaque models and brushes, opaque sprites, then all that is translucent, each in
 * the order in which they were added. Fails if the plugin has done what would break a real engine,
 * such as leaving another texture bound, or has called a function that this one lacks. */
MRW_API bool mrw_fake_engine_run_frame(mrw_fake_engine *engine, mrw_error *error);

/* Frees every entity and model, then calls `vid_init`. Fails within a frame. */
MRW_API bool mrw_fake_engine_change_map(mrw_fake_engine *engine, mrw_error *error);

MRW_END_DECLARATIONS

#endif

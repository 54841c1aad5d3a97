/* The fake engine's state, and what its files share. Marrow's own tests reach into it, to provoke
 * what no well-behaved game does. */
#ifndef MRW_FAKE_ENGINE_ENGINE_H
#define MRW_FAKE_ENGINE_ENGINE_H

#include "abi/client.h"

#include <marrow/fake_engine.h>
#include <marrow/marrow.h>

#include <gl_loader.h>
#include <mdl_writer.h>

#define SHELL_SPRITE_SLOT 1
#define RECORDS(type, header, offset) ((type *)(void *)((uint8_t *)(header) + (offset)))

#define ENGINE_MAX_ENTITIES 512
#define ENGINE_MAX_MODELS 160
#define ENGINE_MAX_TEXTURES (SHELL_SPRITE_SLOT + 1 + 1000)
#define ENGINE_MAX_TEAM_TEXTURES 2048
#define ENGINE_MAX_VARIABLES 64
#define ENGINE_LIGHT_SLOTS 256
#define ENGINE_EFFECT_PULSE 1 /* here it adds 16 to the render amount */

typedef enum entity_kind {
    ENTITY_STUDIO,
    ENTITY_BRUSH, /* these two are upright squares of `current.render_color` */
    ENTITY_SPRITE
} entity_kind;

typedef struct scene_entity {
    engine_entity base; /* first, since the tables hand out its address */
    entity_kind kind;
    mrw_vec3 origin;
    float yaw;
    float stretch;   /* of its vertices alone, upward, as a render effect would; 0 for none */
    mrw_light light; /* zeros mean an ambient light of 128 and a shade of 100, from above */
    engine_model *weapon;
    struct scene_entity *parent; /* which it follows */
    mrw_team_colors colors;
    bool mirrored;
    bool has_event;
    bool has_blob;   /* the client asks for a sprite shadow after it, as Counter-Strike's does */
    bool flips_hand; /* the client inverts cl_righthand while it is drawn, likewise */
    bool sees_sky;
    bool is_sorted; /* drawn with the translucent ones, whatever its mode */
} scene_entity;

/* Where the engine calls the client in a frame, and whatever else a test may listen for. */
typedef enum engine_call {
    CALL_VIEW,                  /* V_CalcRefdef */
    CALL_NORMAL_TRIANGLES,      /* HUD_DrawNormalTriangles */
    CALL_TRANSPARENT_TRIANGLES, /* HUD_DrawTransparentTriangles */
    CALL_REDRAW,                /* HUD_Redraw */
    CALL_STUDIO_EVENT,          /* HUD_StudioEvent */
    CALL_BRUSH_OR_SPRITE,       /* only a deeper hook would see these two */
    CALL_PARTICLES,
    CALL_LOAD,     /* a texture companion is being read */
    CALL_BODY_PART /* from the client, just before StudioDrawPoints */
} engine_call;

typedef struct loaded_model {
    engine_model base;
    mrw_mdl_header *header;
    size_t size;
    bool is_cached;  /* a companion is not, until it is asked for */
    mrw_model_id id; /* in the engine's own renderer, which poses and decodes */
} loaded_model;

typedef struct loaded_texture {
    GLuint name;
    mrw_model_id model;
    uint32_t index;
    mrw_team_colors colors; /* that it holds now */
} loaded_texture;

/* An entity's own copy of a team-coloured texture. */
typedef struct team_texture {
    loaded_texture texture;
    int32_t owner, slot;
    const engine_model *render_model;
} team_texture;

/* Makes the pixels, with the state that the engine has set. Only a real context has one. */
typedef struct engine_rasterizer {
    void (*clear)(void);
    void (*write_texture)(const loaded_texture *texture);
    void (*draw_meshes)(void);
    void (*draw_flattened_meshes)(void);
    void (*draw_square)(const scene_entity *entity);
    void (*draw_quad)(const float *const corners[4]);
} engine_rasterizer;

struct mrw_fake_engine {
    mrw_fake_engine_desc desc;
    mrw_fake_tables tables;
    scene_entity *scene; /* ENGINE_MAX_ENTITIES, then the view model */
    uint32_t scene_count;
    bool in_frame;
    mrw_error fault; /* the first since the last frame ended */

    mrw_shading host;
    mrw_gl_api gl;
    mrw_offscreen *offscreen; /* these two are NULL without a real context */
    const engine_rasterizer *rasterizer;
    bool trims_headers; /* to the bytes that the real engine keeps, for the sanitizers */
    mrw_renderer *poser;

    /* The engine's own tables, and the client's copies, which start as the same. */
    engine_studio_api studio, client_studio;
    engine_triangle_api triangles, client_triangles;
    engine_render_api render; /* Xash3D's */
    void (*call)(engine_call call);
    void (*add_entity)(const engine_entity *entity); /* HUD_AddEntity */
    void (*will_draw)(const char *what); /* "part", "shadow", "brush", "rewrite" and so on */

    loaded_model models[ENGINE_MAX_MODELS];
    loaded_texture textures[ENGINE_MAX_TEXTURES]; /* from 1, which is the shell's sprite */
    struct {
        engine_variable base;
        char name[32], string[32];
    } variables[ENGINE_MAX_VARIABLES];
    team_texture team_textures[ENGINE_MAX_TEAM_TEXTURES];
    uint32_t team_texture_count;
    uint32_t model_count, texture_count, variable_count;
    engine_point_light lights[ENGINE_LIGHT_SLOTS];
    mrw_camera_desc camera;
    scene_entity *view_model;
    float (*floor_at)(float x, float y); /* NULL is a floor at 0 */
    bool has_soft_sprites;               /* GoldSrc's in normal mode are then half transparent */
    int hardware;
    int frame;
    double time;

    GLuint cached_texture;
    size_t queries;                    /* of the fake GL, by a plugin */
    size_t skin_calls, variable_calls; /* of StudioSetupSkin and GetCvar, through the table */

    /* Of the model being drawn. */
    scene_entity *entity;
    mrw_mdl_header *header;
    const engine_model *render_model;
    const mrw_mdl_submodel *submodel;
    mrw_transform placement, bones[MRW_MAX_BONES], light_bones[MRW_MAX_BONES];
    mrw_light light;
    int forced_flags, render_mode;
    float opacity;
    bool fog_was_on;
    mrw_team_colors colors;
    bool has_colors; /* since the last header */
    float ground;
};

/* The tables take no context, so there is one. */
extern mrw_fake_engine mrw_fake;

static inline void mrw_fake_call(engine_call call)
{
    if (mrw_fake.call)
        mrw_fake.call(call);
}

static inline void mrw_fake_will_draw(const char *what)
{
    if (mrw_fake.will_draw)
        mrw_fake.will_draw(what);
}

/* engine.c */

/* Returns false. The message is "subject: cause". */
bool mrw_fake_fail(mrw_error *error, mrw_code code, const char *subject, const char *cause);

/* Fails the frame unless `holds`, and returns it. */
bool mrw_fake_expect(bool holds, const char *subject, const char *cause);

/* Sets the state that the engine starts a context with, and uploads every skin. */
void mrw_fake_start_context(void);

/* variables.c */

void mrw_fake_reset_variables(void);
engine_variable *mrw_fake_find_variable(const char *name);
float mrw_fake_value(const char *name);

/* frame.c */

/* A frame in Xash3D's order. */
bool mrw_fake_draw_frame(scene_entity *entities, size_t count, mrw_error *error);

/* One entity through the client, as in a frame. */
void mrw_fake_draw_entity(scene_entity *entity);

/* client.c */

/* The client's StudioDrawModel, and two of its steps. Without `draws` it only sets up the bones. */
void mrw_fake_client_draw_model(bool draws);
void mrw_fake_client_set_light(void);
void mrw_fake_client_render(int render_mode);

/* models.c */

engine_model *mrw_fake_load(const mrw_memory_file *files, uint32_t file_count, mrw_error *error);

/* The next models get the places of these. */
void mrw_fake_unload_all(void);

/* Copies the model to another address, as GoldSrc's cache does. */
void mrw_fake_relocate(engine_model *model);

engine_model *mrw_fake_find_model(const char *name);
engine_model *mrw_fake_model_for_name(const char *name, int fatal_if_missing);
mrw_mdl_header *mrw_fake_model_data(engine_model *model);
mrw_mdl_header *mrw_fake_texture_header(mrw_mdl_header *header);

/* skins.c */

/* Both bind through the cache. The second takes the current entity's copy, if it is to have one. */
void mrw_fake_bind_slot(int32_t slot);
void mrw_fake_bind_skin(int32_t slot);
void mrw_fake_check_texture_cache(void);
void mrw_fake_set_team_colors(int top, int bottom);
const void *mrw_fake_current_textures(const engine_entity *entity);
intptr_t mrw_fake_get_parameter(int which, int argument);
void mrw_fake_load_textures(mrw_mdl_header *header, mrw_model_id model);
void mrw_fake_upload_textures(void);
void mrw_fake_delete_textures(void);

/* squares.c */

/* The files of mrw_fake_engine_make_model, whose rules `name` and `letters` must meet. */
sample_files mrw_fake_write_model(const char *name, const char *letters, bool texture_companion);

/* shadows.c */

void mrw_fake_find_light(engine_entity *entity, engine_lighting *lighting);
engine_color mrw_fake_sample_light(const mrw_vec3 *start, const mrw_vec3 *end, mrw_vec3 *spot,
                                   mrw_vec3 *direction);
void mrw_fake_draw_shadow(void);
void mrw_fake_draw_sprite_shadow(int sprite, float *a, float *b, float *c, float *d);

/* tables.c and gl.c */

void mrw_fake_fill_tables(void);

/* Fills in the functions that the engine uses with ones that keep state and draw nothing. */
void mrw_fake_load_gl(mrw_gl_api *gl);

#endif

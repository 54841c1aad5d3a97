/* A small engine with the studio and triangle tables of the real ones, and a client that calls them
 * in the same order as a game's. It holds models and skins as either GoldSrc or Xash3D does. On a
 * real context it draws with glBegin, as a reference; without one it only keeps GL's state. */
#ifndef TESTS_GOLDSRC_MODEL_ENGINE_H
#define TESTS_GOLDSRC_MODEL_ENGINE_H

#include "abi/client.h"
#include "support/testing.h"

#include <glad/gl.h>

#define ENGINE_MAX_MODELS 160
#define ENGINE_MAX_TEXTURES 1024
#define ENGINE_MAX_TEAM_TEXTURES 256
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

typedef struct model_engine_state {
    mrw_shading host;
    GladGLContext gl;
    mrw_offscreen *offscreen; /* NULL without a real context */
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
    size_t queries;                    /* through model_engine_find_gl, without a real context */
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
} model_engine_state;

/* The tables take no context, so there is one. */
extern model_engine_state engine;

/* `offscreen` is a current compatibility context with a square picture, or NULL. */
void model_engine_open(mrw_shading host, mrw_offscreen *offscreen);
void model_engine_close(void);

/* Uploads every skin to another context, as after a video restart. */
void model_engine_move_to(mrw_offscreen *offscreen);

/* For mrw_interceptor_desc. */
mrw_gl_function model_engine_find_gl(void *user, const char *name);

/* Takes the files, and frees them. Unloading frees every model; the next ones get their places. */
engine_model *model_engine_load(sample_files files);
void model_engine_unload_all(void);

/* Copies the model to another address, as GoldSrc's cache does. */
void model_engine_relocate(engine_model *model);

/* Registers the variable if it is new. */
engine_variable *model_engine_set(const char *name, const char *value);
void model_engine_reset_variables(void);

/* A frame in Xash3D's order. It fails the test if the engine's texture cache has gone wrong. */
void model_engine_frame(scene_entity *entities, size_t count);

/* One entity through the client, as in a frame, and two of the client's steps for it. */
void model_engine_draw(scene_entity *entity);
void model_client_set_light(void);
void model_client_render(int render_mode);

#endif

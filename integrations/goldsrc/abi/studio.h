/* The engine's side of studio drawing, as far as Marrow reads it. GoldSrc and Xash3D agree on all
 * of it. What is not needed is left as bytes, and the assertions pin what is. */
#ifndef MRW_ABI_STUDIO_H
#define MRW_ABI_STUDIO_H

#include <marrow/mdl_format.h>

#include <assert.h>

#define ENGINE_BY_WIDTH(narrow, wide) (sizeof(void *) == 4 ? (narrow) : (wide))

typedef void (*engine_function)(void);

/* The SDK's cvar_t. */
typedef struct engine_variable {
    const char *name;
    const char *string;
    uint32_t flags;
    float value;
    struct engine_variable *next;
} engine_variable;

/* The SDK's model_t. */
typedef struct engine_model {
    char name[64];
    int32_t unread_loading;
    int32_t type;
    int32_t unread_frames[2];
    uint32_t flags;
    uint8_t unread_rest[ENGINE_BY_WIDTH(308, 452)];
} engine_model;

#define ENGINE_MODEL_IS_BRUSH 0
#define ENGINE_MODEL_IS_SPRITE 1
#define ENGINE_MODEL_IS_STUDIO 3
#define ENGINE_MODEL_HAS_NO_SHADOW 0x100u

#define ENGINE_EFFECT_GLOW_SHELL 19
#define ENGINE_EFFECT_LIGHT_MULTIPLIER 21
#define ENGINE_MOVES_WITH_PARENT 12

/* Of an entity's `flags`. The last two are Xash3D's. */
#define ENGINE_ENTITY_IS_LIT_FROM_CEILING 0x10u
#define ENGINE_ENTITY_IS_HIDDEN 0x80u
#define ENGINE_ENTITY_IS_FULLBRIGHT (1u << 27)
#define ENGINE_ENTITY_HAS_NO_SHADOW (1u << 28)

/* The SDK's colorVec. */
typedef struct engine_color {
    uint32_t r, g, b, a;
} engine_color;

/* The SDK's entity_state_t. */
typedef struct engine_entity_state {
    int32_t unread_type;
    int32_t number;
    uint8_t unread_before_sequence[36];
    int32_t sequence;
    float cycle;     /* the engines' "frame", from 0 to 256 */
    uint32_t colors; /* the top's hue in the low byte, and then the bottom's */
    int16_t skin, unread_solid;
    uint32_t flags; /* the engines' "effects" */
    float scale;
    uint8_t unread_before_mode[4];
    int32_t render_mode;
    int32_t render_amount;
    mrw_rgb render_color;
    int32_t render_effect;
    int32_t move_type;
    float cycle_time, rate;
    int32_t body;
    uint8_t controllers[4], blends[4];
    uint8_t unread_before_weapon[68];
    int32_t weapon_model, gait_sequence;
    uint8_t unread_before_light[84];
    int32_t light_tenths; /* iuser4, under ENGINE_EFFECT_LIGHT_MULTIPLIER */
    uint8_t unread_rest[64];
} engine_entity_state;

/* The SDK's cl_entity_t. */
typedef struct engine_entity {
    int32_t index;
    int32_t is_player;
    engine_entity_state baseline, previous, current;
    uint8_t unread_before_origin[1860];
    mrw_vec3 origin, angles, attachments[4];
    int32_t unread_before_model;
    engine_model *model;
    uint8_t unread_visibility[ENGINE_BY_WIDTH(16, 24)];
    engine_color light; /* of the floor or the sky, from StudioDynamicLight */
} engine_entity;

#define ENGINE_MAX_PLAYERS 32

/* The start of the SDK's player_info_t. */
typedef struct engine_player {
    uint8_t unread_before_colors[368];
    int32_t top_color, bottom_color;
    int32_t unread_before_gait[2];
    float gait_frame;
} engine_player;

/* The SDK's alight_t. */
typedef struct engine_lighting {
    int32_t ambient, shade;
    mrw_vec3 color;
    const mrw_vec3 *direction; /* into the caller's stack */
} engine_lighting;

/* The SDK's dlight_t. */
typedef struct engine_point_light {
    mrw_vec3 origin;
    float radius;
    mrw_rgb color;
    float end_time;
    uint8_t unread[16];
} engine_point_light;

/* The SDK's engine_studio_api_t. */
typedef struct engine_studio_api {
    engine_function unread_memory[3];
    engine_model *(*model_for_name)(const char *name, int fatal_if_missing);
    mrw_mdl_header *(*model_data)(engine_model *model);
    engine_model *(*model_by_index)(int index);
    engine_entity *(*current_entity)(void);
    engine_player *(*player)(int slot); /* a slot is the entity's index less 1 */
    engine_entity_state *(*player_state)(int slot);
    engine_entity *(*view_entity)(void);
    void (*get_times)(int *frame, double *now, double *before);
    engine_variable *(*find_variable)(const char *name);
    engine_function unread_view[4];
    mrw_transform *(*bones)(void);
    mrw_transform *(*light_bones)(void);
    engine_function unread_alias_transform;
    mrw_transform *(*entity_transform)(void);
    void (*set_up_model)(int body_part, void **part, void **submodel);
    engine_function unread_box;
    void (*find_light)(engine_entity *entity, engine_lighting *lighting);
    void (*choose_entity_lights)(engine_lighting *lighting);
    void (*set_up_lighting)(engine_lighting *lighting);
    void (*draw_points)(void);
    void (*draw_hulls)(void);
    void (*draw_box)(void);
    void (*draw_bones)(void);
    void (*set_up_skin)(void *texture_header, int texture);
    void (*set_team_colors)(int top, int bottom);
    engine_model *(*player_model)(int slot);
    void (*run_events)(void); /* after the client has placed the attachments */
    int (*get_forced_flags)(void);
    void (*set_forced_flags)(int flags);
    void (*set_header)(mrw_mdl_header *header);
    void (*set_render_model)(engine_model *model);
    void (*set_up_renderer)(int render_mode);
    void (*restore_renderer)(void);
    engine_function unread_chrome_origin;
    int (*is_hardware)(void); /* 1 is OpenGL */
    void (*draw_shadow)(void);
    void (*set_render_mode)(int render_mode);
    void (*set_render_amount)(int amount);
    engine_function unread_culling;
    void (*draw_sprite_shadow)(int sprite, float *a, float *b, float *c, float *d);
} engine_studio_api;

/* The same table in Sven Co-op, which has one more function. */
typedef struct engine_sven_coop_studio_api {
    engine_studio_api common;
    engine_function unread_bounding_box;
} engine_sven_coop_studio_api;

#define ENGINE_CULL_FRONT 0
#define ENGINE_CULL_NONE 1

/* The SDK's triangleapi_t. */
typedef struct engine_triangle_api {
    int32_t version;
    void (*set_render_mode)(int render_mode);
    void (*begin)(int primitive);
    engine_function unread_vertices[7];
    void (*cull_face)(int style);
    int (*bind_sprite)(engine_model *sprite, int frame);
    engine_function unread_projection;
    void (*fog)(float *color, float start, float end, int on);
    engine_function unread_rest[6];
} engine_triangle_api;

#define ENGINE_SLOT_IS(table, member, slot) (offsetof(table, member) == (slot) * sizeof(void *))

static_assert(sizeof(engine_variable) == ENGINE_BY_WIDTH(20, 32), "cvar_t");
static_assert(sizeof(engine_model) == ENGINE_BY_WIDTH(392, 536) &&
                  offsetof(engine_model, flags) == 80,
              "model_t");
static_assert(sizeof(engine_entity_state) == 340 && offsetof(engine_entity_state, skin) == 56 &&
                  offsetof(engine_entity_state, flags) == 60 &&
                  offsetof(engine_entity_state, render_mode) == 72 &&
                  offsetof(engine_entity_state, render_effect) == 84 &&
                  offsetof(engine_entity_state, body) == 100 &&
                  offsetof(engine_entity_state, weapon_model) == 180,
              "entity_state_t");
static_assert(sizeof(engine_entity) == ENGINE_BY_WIDTH(3000, 3016) &&
                  offsetof(engine_entity, current) == 688 &&
                  offsetof(engine_entity, origin) == 2888 &&
                  offsetof(engine_entity, model) == ENGINE_BY_WIDTH(2964, 2968),
              "cl_entity_t");
static_assert(sizeof(engine_lighting) == ENGINE_BY_WIDTH(24, 32), "alight_t");
static_assert(sizeof(engine_point_light) == 40 && offsetof(engine_point_light, end_time) == 20,
              "dlight_t");
static_assert(sizeof(engine_studio_api) == ENGINE_BY_WIDTH(184, 368) &&
                  ENGINE_SLOT_IS(engine_studio_api, bones, 16) &&
                  ENGINE_SLOT_IS(engine_studio_api, draw_points, 25) &&
                  ENGINE_SLOT_IS(engine_studio_api, set_header, 35) &&
                  ENGINE_SLOT_IS(engine_studio_api, set_render_mode, 42),
              "engine_studio_api_t");
static_assert(sizeof(engine_triangle_api) == ENGINE_BY_WIDTH(80, 160) &&
                  ENGINE_SLOT_IS(engine_triangle_api, cull_face, 10) &&
                  ENGINE_SLOT_IS(engine_triangle_api, fog, 13),
              "triangleapi_t");

#endif

/* A model of GoldSrc and of a game's client, on real GL. It has a main menu and one map, in which
 * the client draws a soldier. The engine itself can draw no studio model. */
#ifndef TESTS_METAHOOK_GAME_H
#define TESTS_METAHOOK_GAME_H

#include "../proxy/fake_engine.h"
#include "client/real_client.h"
#include "msvc_side.h"

#include <marrow/model.h>

#define SCREEN_WIDTH 256
#define SCREEN_HEIGHT 192

/* The engine's state. Its tables take no context, so there is one. */
typedef struct game_state {
    real_client client; /* the table that MetaHook hands to its plugins */
    void (*render_view)(void);
    engine_model soldier, weapon, brush, sprite;
    engine_entity entities[2]; /* the world, and the player */
    engine_entity_state player_state;
    mrw_transform bones[MRW_MAX_BONES], light_bones[MRW_MAX_BONES];
    bool plays_demo;

    /* What only MetaHook's catalogs lead to. */
    int32_t state, signon;
    engine_model *world;
    engine_entity *current_entity;
    float blend;
    mrw_vec3 sprite_origin;

    int frames, client_views, engine_parts;
    const void *last_brush, *last_sprite;
} game_state;

extern game_state game;

/* Writes the models, and makes a GL context. */
void game_install(void);

/* A new engine in its main menu, with a client that has not been initialised. */
void game_reset(void);
void *game_find_symbol(const char *name);

void game_start_client(void);
void game_load_map(void);
void game_play_frame(void);

#endif

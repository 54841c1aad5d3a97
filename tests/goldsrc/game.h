/* The model engine with an interceptor plugged in, as a proxy client would do it. */
#ifndef TESTS_GOLDSRC_GAME_H
#define TESTS_GOLDSRC_GAME_H

#include "model_engine.h"

#include <marrow/goldsrc.h>

typedef struct game_options {
    mrw_shading host;
    bool reports_barriers;
    mrw_offscreen *offscreen; /* NULL draws on the mock */
    bool gives_render_api;    /* in Xash3D */
    bool sven_coop;
} game_options;

typedef struct game_state {
    game_options options;
    mrw_mock *mock;
    const mrw_mock_totals *totals;
    mrw_interceptor *interceptor;
    mrw_renderer *renderer;
    const mrw_interceptor_stats *parts;
    const mrw_stats *stats;
    const engine_sven_coop_studio_api *patched_studio; /* Sven Co-op's last entry is game_unplug */
    void *context;                                     /* what get_current_context returns */

    test_memory memory;
    size_t warnings;
    char last_warning[1100];

    /* Runs after the plugin's own work for a call. In an event, that is while paused. */
    void (*on_call)(engine_call call);

    /* Who drew in the last frame, in order. A number is that many meshes of Marrow's, submitted
     * since the entry before; "|" ends the opaque pass, and "||" the transparent one. */
    char journal[1024];
    uint64_t journaled_meshes;

    mrw_part_report reports[16]; /* of the last frame's first parts; their strings are stale */
    size_t report_count;
} game_state;

extern game_state game;

void game_open(game_options options);

/* Fails on a leak, or a violation that the mock saw. */
void game_close(void);

/* Destroys the interceptor alone, as at HUD_Shutdown. */
void game_unplug(void);

/* Defines a test that runs on the mock, once in each engine. */
#define GAME_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        for (mrw_shading host = MRW_SHADING_GOLDSRC; host <= MRW_SHADING_XASH3D; host++) {         \
            game_open((game_options){.host = host});                                               \
            name##_body();                                                                         \
            game_close();                                                                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_body(void)

/* A model whose meshes are upright squares that face the camera, each behind the last. A letter is
 * a mesh: opaque, masked, chrome, additive or team-coloured by its initial. A space starts the next
 * body part, and a slash the next submodel. Skin family 1 swaps the opaque and chrome textures. */
sample_files game_write(const char *name, const char *letters, bool texture_companion);

/* An entity with a new model of game_write's. */
scene_entity game_entity(const char *letters);
scene_entity game_numbered(scene_entity entity, int32_t index);
scene_entity game_in_mode(scene_entity entity, mrw_render_mode mode, int amount);
scene_entity game_with_shell(scene_entity entity);

#define BRUSH ((scene_entity){.kind = ENTITY_BRUSH})
#define SPRITE ((scene_entity){.kind = ENTITY_SPRITE})

/* Zeroes the counts of the renderer, the mock and the engine, and plays a frame. */
void game_frame(scene_entity *entities, size_t count);
#define PLAY(...)                                                                                  \
    game_frame((scene_entity[]){__VA_ARGS__}, COUNT_OF(((scene_entity[]){__VA_ARGS__})))

#define assert_journal(expected) assert_string_equal(game.journal, expected)

#endif

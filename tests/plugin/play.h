/* The plugin in the model engine, which here also has a console, files and a connection. */
#ifndef TESTS_PLUGIN_PLAY_H
#define TESTS_PLUGIN_PLAY_H

#include "client/plugin.h"
#include "diagnostics/comma_locale.h"
#include "goldsrc/game.h"

#include <marrow/wire.h>

#include <string.h>

#define PLAY_SIDE 96 /* of the picture */

typedef struct play_options {
    mrw_shading host;
    const char *launch_option;
    const char *gl_version; /* to claim in place of the true one */
    const char *renderer;   /* Xash3D's; NULL means "gl" */
    uint32_t samples;
    const char *engine_interface; /* that the engine's CreateInterface knows */
    bool stays_in_menu;           /* otherwise it connects, and draws one empty frame */
} play_options;

typedef struct play_state {
    play_options options;
    client_plugin *plugin;
    char folder[512]; /* the game's */

    /* What the engine answers. */
    const char *level;
    bool connected, in_demo, is_own_game;
    const char *players; /* a letter for each slot: a person or a bot by its initial, or a space */
    engine_entity view_model;
    mrw_vec3 view_angles;
    int pointer_x, pointer_y;

    /* Since the last typed command. */
    char console[1 << 18], developer_console[1024], queued_commands[64];

    size_t engine_parts; /* that the engine itself drew in the last frame */
    size_t links;        /* of GL programs by the plugin */
    size_t loads, open_files;
    char saved_variables[256], userinfo[64];

    /* Runs after the plugin's own work for a call. In an event, that is while paused. */
    void (*on_call)(engine_call call);
} play_state;

extern play_state play;

/* Each test program defines this, to have a game folder to itself. */
extern const char play_program[];

/* Calls the plugin as the proxy does while a game starts. */
void play_open(play_options options);

/* Fails on a GL error, or on a file that the plugin has not given back. */
void play_close(void);

/* Defines a test that runs once in each engine, on a map. */
#define PLAY_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        for (mrw_shading host = MRW_SHADING_GOLDSRC; host <= MRW_SHADING_XASH3D; host++) {         \
            play_open((play_options){.host = host});                                               \
            name##_body();                                                                         \
            play_close();                                                                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_body(void)

/* A server's first message, which is also how a map changes. The engine's models stay loaded. */
void play_connect(void);

/* As in the engines, nothing tells the plugin. */
void play_disconnect(void);

/* Gives the engine a new context, and destroys the old one. */
void play_restart_video(void);

/* A frame that draws these entities, and one with no view, as in a menu. */
void play_frame(scene_entity *entities, size_t count);
void play_idle_frame(void);
#define SHOW(...)                                                                                  \
    play_frame((scene_entity[]){__VA_ARGS__}, COUNT_OF(((scene_entity[]){__VA_ARGS__})))

/* Runs a command or sets a variable. Words are split at spaces. Returns play.console. */
const char *play_type(const char *line);
size_t play_count(const char *text, const char *words);

void play_receive(const mrw_message *message);
void play_receive_as(const char *name, const mrw_message *message);

/* A server whose one client is this game. */
mrw_sender *play_create_server(void);

/* The end of the engine's array of entity lights. */
engine_point_light *play_last_light_slot(void);

typedef struct play_picture {
    uint8_t rgba[PLAY_SIDE][PLAY_SIDE][4]; /* top row first */
} play_picture;

play_picture play_look(void);

/* How many pixels differ by more than 4 in a colour. */
size_t play_difference(const play_picture *a, const play_picture *b);

/* Files of the game's folder. What is read ends in a terminator, is valid until the next read, and
 * is NULL if there is no such file. */
void play_write(const char *name, const char *text);
const char *play_read(const char *name, size_t *size);
const char *play_path(const char *name);

/* Between client_api.c and play.c. */
engine_client_api play_make_client_api(void);
engine_render_api play_make_render_api(void);

#endif

/* The director is a client library for tests. It wraps another one, which is either the plugin or
 * the game's own, and acts out a script: see docs/contributor/engine-tests.md. */
#ifndef TESTS_ENGINE_DIRECTOR_H
#define TESTS_ENGINE_DIRECTOR_H

#include "abi.h"

#include <stdio.h>

#define DIRECTOR_MAX_ENTITIES 1024

typedef enum director_look {
    MODELS_SHOWN,
    MODELS_HIDDEN,
    MODELS_UNTEXTURED /* which closes the holes of masked skins */
} director_look;

typedef struct director_scene {
    scene_entity entities[DIRECTOR_MAX_ENTITIES];
    size_t entity_count;
    scene_entity view_model; /* it has no model unless the script gives one */
    bool has_camera;
    mrw_vec3 camera_origin, camera_angles;
    float fog_color[3], fog_start, fog_end;
    director_look look;
    char raster[16]; /* the name of the state that is set round each model, or empty */
} director_scene;

/* Each waits for its own event before the script goes on. */
typedef enum director_wait {
    WAIT_FOR_NOTHING,
    WAIT_FOR_FRAMES,
    WAIT_FOR_MAP,
    WAIT_FOR_FILE,
    WAIT_FOR_PAUSE,
    WAIT_FOR_SHOT,
    WAIT_FOR_TIMING
} director_wait;

typedef struct director {
    scene_client_api engine;
    scene_studio_api studio;
    director_scene scene;

    FILE *script;
    director_wait wait;
    int frames_left;
    bool paused, wants_pause;
    char name[128]; /* of the shot, the timing or the file that is waited for */

    uint64_t frame_start_ns, draw_calls_before;
} director;

/* Prints the problem and ends the engine with a failure. */
_Noreturn void director_fail(const char *problem, const char *subject);

/* script.c */
void script_begin_frame(director *self);
void script_end_view(director *self);

/* scene.c: the first is false if `verb` does not describe a scene. */
bool scene_command(director *self, const char *verb, char *arguments);
void scene_add_entities(director *self);
void scene_set_view(director *self, scene_view *view);

/* record.c */
void record_shot(const char *name);
void record_start_frame(director *self);
void record_end_frame(const director *self);
void record_gl_error(void);
void record_set_texturing(bool on);
void record_set_raster_state(const char *name, bool on);

#endif

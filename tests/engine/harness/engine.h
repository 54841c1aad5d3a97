/* Runs Xash3D on a script, headless and with no network. */
#ifndef TESTS_ENGINE_ENGINE_H
#define TESTS_ENGINE_ENGINE_H

#include "support/testing.h"

/* Call it first in main. It skips the program unless XASH3D_DIR is set; then it leaves the network,
 * starts an X server, makes a scratch folder the current one and writes the game into it. */
void engine_prepare(const char *scratch_name);

/* Adds a line to the script, and has the maps precache every model and sprite that it names. */
__attribute__((format(printf, 1, 2))) void script(const char *format, ...);

/* The same, with nothing precached: the client then loads the model itself. */
void script_without_precaching(const char *line);

/* Add the lines that move the panel's cursor to a pixel, and that click there too. */
void point_at(int x, int y);
void click_at(int x, int y);

/* Adds an entity, such as `"classname" "cycler"`, to the maps, which are "room" and "other". */
__attribute__((format(printf, 1, 2))) void map_entity(const char *format, ...);

typedef struct engine_options {
    bool without_plugin;
    bool measures;                /* checks nothing in each frame */
    bool takes_input;             /* for the script's "input"; the window is then 1024x640 */
    bool counts_draw_calls;       /* for the script's "time" */
    const char *variable, *value; /* for the engine's environment */
    const char *port; /* of 127.0.0.1, to reach another engine of this program and nothing else */
} engine_options;

/* Runs what the three above have gathered, and forgets it. The test fails unless the engine gets
 * to the end of the script and exits normally. Returns its output, valid until the next run. */
const char *engine_run(engine_options options);

/* The two halves of engine_run, for an engine that runs beside another. Both need its folder to be
 * the current one. */
int engine_start(engine_options options);
const char *engine_finish(int process);

/* Starts a dedicated server at 127.0.0.1, whose console runs the script. The second call ends it,
 * needs its folder to be the current one, and returns its output. */
int engine_start_server(void);
const char *engine_stop_server(int process);

/* Makes a folder the current one, and writes another game into it. */
void engine_enter_new_game(const char *folder);

/* How many the engine and the driver reported. */
int engine_gl_errors(const char *output);

int count_occurrences(const char *text, const char *words);

/* The number that follows their first occurrence. The test fails if there is none. */
int number_after(const char *text, const char *words);

/* The text is valid until the next call. The test fails if the file cannot be read. */
const char *engine_read_file(const char *path);

#endif

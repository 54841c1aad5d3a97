/* Runs the script's lines in order, each once the one before has had its effect. */
#include "director.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The frames that a new map takes to spawn its player and send its entities. */
#define SETTLING_FRAMES 12

static void wait_for_frames(director *self, int frames)
{
    self->wait = WAIT_FOR_FRAMES;
    self->frames_left = frames;
}

static void give_to_console(director *self, const char *verb, const char *arguments)
{
    char command[1024];
    snprintf(command, sizeof command, "%s %s\n", verb, arguments);
    self->engine.run_command(command);
}

static void set_pause(director *self, bool paused)
{
    self->wants_pause = paused;
    self->wait = WAIT_FOR_PAUSE;
    if (self->paused != paused)
        give_to_console(self, "pause", "");
}

static void start_timing(director *self, const char *arguments)
{
    char *name;
    self->frames_left = (int)strtol(arguments, &name, 10);
    if (self->frames_left < 1 || *name != ' ')
        director_fail("expected a number of frames and a name", arguments);
    snprintf(self->name, sizeof self->name, "%s", name + 1);
    self->wait = WAIT_FOR_TIMING;
}

static void move_file(char *arguments)
{
    char *to = strchr(arguments, ' ');
    if (to)
        *to++ = '\0';
    if (!to || rename(arguments, to) != 0)
        director_fail("cannot move", arguments);
}

/* The events go through the X server and SDL, as a player's do. */
static void send_input(director *self, const char *arguments)
{
    char command[1024];
    snprintf(command, sizeof command, "LD_PRELOAD= xdotool %s", arguments);
    if (system(command) != 0)
        director_fail("cannot run", command);
    wait_for_frames(self, 3);
}

static void run_line(director *self, const char *verb, char *arguments)
{
    if (strcmp(verb, "map") == 0 || strcmp(verb, "changelevel") == 0) {
        scene_command(self, "clear", arguments);
        give_to_console(self, verb, arguments);
        self->wait = WAIT_FOR_MAP;
        self->frames_left = 1;
    } else if (strcmp(verb, "frames") == 0) {
        wait_for_frames(self, (int)strtol(arguments, NULL, 10));
    } else if (strcmp(verb, "await") == 0) {
        snprintf(self->name, sizeof self->name, "%s", arguments);
        self->wait = WAIT_FOR_FILE;
    } else if (strcmp(verb, "freeze") == 0 || strcmp(verb, "thaw") == 0) {
        set_pause(self, *verb == 'f');
    } else if (strcmp(verb, "shot") == 0 || strcmp(verb, "instant_shot") == 0) {
        snprintf(self->name, sizeof self->name, "%s", arguments);
        self->wait = WAIT_FOR_SHOT;
        self->frames_left = *verb == 's' ? 2 : 1; /* a console command takes effect a view late */
    } else if (strcmp(verb, "time") == 0) {
        start_timing(self, arguments);
    } else if (strcmp(verb, "input") == 0) {
        send_input(self, arguments);
    } else if (strcmp(verb, "move") == 0) {
        move_file(arguments);
    } else if (strcmp(verb, "gl_error") == 0) {
        record_gl_error();
    } else if (!scene_command(self, verb, arguments)) {
        give_to_console(self, verb, arguments);
    }
}

static void run_next_line(director *self)
{
    char line[768];
    if (!fgets(line, sizeof line, self->script)) {
        give_to_console(self, "echo", "director: the script has ended; quit");
        wait_for_frames(self, INT32_MAX);
        return;
    }
    line[strcspn(line, "#\r\n")] = '\0';
    char *arguments = line + strcspn(line, " ");
    if (*arguments)
        *arguments++ = '\0';
    if (*line)
        run_line(self, line, arguments);
}

void script_begin_frame(director *self)
{
    if (self->wait == WAIT_FOR_TIMING) {
        record_end_frame(self);
        if (--self->frames_left == 0)
            self->wait = WAIT_FOR_NOTHING;
    }
    if (self->wait == WAIT_FOR_FILE && access(self->name, F_OK) == 0)
        self->wait = WAIT_FOR_NOTHING;
    if (self->wait == WAIT_FOR_MAP && self->frames_left-- == 0)
        wait_for_frames(self, SETTLING_FRAMES);
    while (self->wait == WAIT_FOR_NOTHING)
        run_next_line(self);
    if (self->wait == WAIT_FOR_TIMING)
        record_start_frame(self);
}

void script_end_view(director *self)
{
    if (self->wait == WAIT_FOR_PAUSE && self->paused == self->wants_pause)
        self->wait = WAIT_FOR_NOTHING;
    if ((self->wait != WAIT_FOR_FRAMES && self->wait != WAIT_FOR_SHOT) || --self->frames_left > 0)
        return;
    if (self->wait == WAIT_FOR_SHOT)
        record_shot(self->name);
    self->wait = WAIT_FOR_NOTHING;
}

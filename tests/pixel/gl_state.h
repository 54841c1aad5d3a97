/* A host's GL state: making it hostile, and telling whether it changed. */
#ifndef TESTS_PIXEL_GL_STATE_H
#define TESTS_PIXEL_GL_STATE_H

#include "canvas.h"

/* Makes one group of settings hostile, or puts it back to GL's defaults. */
typedef void state_group(bool hostile);

extern state_group *const state_groups[];
extern const size_t state_group_count;

/* Creates the objects that the groups bind. They go with the context. */
void create_hostile_objects(void);

typedef struct state_snapshot {
    size_t count;
    struct state_value {
        GLenum name;
        GLuint index; /* the texture unit or binding point, if it has one */
        GLdouble values[4];
    } entries[512];
} state_snapshot;

void take_snapshot(state_snapshot *snapshot);
void require_state(const state_snapshot *expected);

/* Draws a pass on a clear canvas while the groups are hostile, requires that the state stays as
 * `before` records it, and reads the picture. */
void draw_in_hostile_state(state_group *const *groups, size_t count, state_snapshot *before,
                           void (*draw)(const void *user), const void *user);

#endif

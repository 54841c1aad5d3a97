/* An X server of the test's own with the editor on it, used as a person would: by keys, the pointer
 * and the eye. Places are in pixels from the upper left. */
#ifndef TESTS_EDITOR_DESKTOP_H
#define TESTS_EDITOR_DESKTOP_H

#include "tools/program.h"

#define SCREEN_WIDTH 1100
#define SCREEN_HEIGHT 700

/* The program is skipped without Xvfb and xdotool. */
void desktop_open(void);
void desktop_close(void);

/* The arguments end at the first NULL. It returns once the window has the keyboard. */
#define start_editor(...) desktop_start_editor((const char *[]){EDITOR_PATH, __VA_ARGS__, NULL})
void desktop_start_editor(const char *const *arguments);

/* Requires that it ends by itself, with success and with no complaint from GTK or a sanitizer. */
void await_editor_exit(void);

/* For a teardown: ends an editor that a failed test has left. */
void kill_editor(void);

/* A chain of xdotool's commands, such as "mousemove 10 20 click 1". */
__attribute__((format(printf, 1, 2))) void input(const char *format, ...);

bool title_is(const char *title);
mrw_rgb screen_pixel(int x, int y);

/* Pixels of the area that pass a test, and their mean place. */
typedef struct pixel_match {
    int count, x, y;
} pixel_match;
pixel_match find_pixels(bool (*matches)(mrw_rgb), mrw_rectangle area);

/* Waits for a condition. If it never comes, the test fails and leaves failure.png. */
#define AWAIT(condition)                                                                           \
    for (int tries = 0; !(condition); tries++)                                                     \
    desktop_wait(tries, #condition, __FILE__, __LINE__)
void desktop_wait(int tries, const char *condition, const char *file, int line);

#endif

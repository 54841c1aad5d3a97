/* Another driver, played by a wrapper round the functions of the canvas's context. */
#ifndef TESTS_DRIVERS_DRIVER_H
#define TESTS_DRIVERS_DRIVER_H

#include "pixel/quads.h"

#define MOST_SOURCE_BYTES (1 << 17)

typedef struct driver {
    /* Called in place of the canvas's own, where they are set. driver.c lists those that can be. */
    mrw_gl_api gl;
    struct {
        GLenum name;
        GLint value;
    } claims[2]; /* what glGetIntegerv answers */
    /* May rewrite each shader, whole, before it is compiled. */
    void (*edit_shader)(GLuint shader, char source[MOST_SOURCE_BYTES]);

    mrw_gl_desc backend;
    mrw_renderer_desc renderer;
} driver;

/* Gives the canvas a new renderer on that driver, until the next call or the end of the test. */
void driver_play(const driver *played);
#define PLAY(...) driver_play(&(driver){__VA_ARGS__})

#define DRIVER_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_reset, driver_close)
int driver_close(void **state);

/* For what loads GL by itself. */
mrw_gl_function driver_find(void *unused, const char *name);

/* Returns how many it replaced. */
int replace_all(char source[MOST_SOURCE_BYTES], const char *old, const char *replacement);
void insert_at(char source[MOST_SOURCE_BYTES], char *place, const char *text);

/* After the directives that must come first. */
void insert_at_top(char source[MOST_SOURCE_BYTES], const char *text);

bool is_vertex_shader(GLuint shader);
GLint gl_integer(GLenum name);
void raise_invalid_operation(void);

#endif

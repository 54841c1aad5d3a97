/* A floating-point framebuffer of the canvas's size. */
#ifndef TESTS_PIXEL_FLOAT_TARGET_H
#define TESTS_PIXEL_FLOAT_TARGET_H

#include "canvas.h"

/* It is not bound, and goes with the context. */
GLuint make_float_target(void);

/* X and Y are as for canvas_pixel. */
void require_floats(GLuint framebuffer, int x, int y, float red, float green, float alpha);

#endif

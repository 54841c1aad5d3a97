/* A scene with some of everything: armed players in team colours, props, scenery, a translucent
 * draw and a glow shell. */
#ifndef TESTS_PIXEL_CROWD_H
#define TESTS_PIXEL_CROWD_H

#include "canvas.h"

/* Loads it into the canvas's renderer, and points the canvas's camera at it. The list is valid
 * until the next call. */
const draw_list *crowd_load(void);

#endif

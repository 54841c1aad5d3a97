/* Small scenes with effects, loaded into the canvas's renderer. Each is valid until the next call.
 */
#ifndef TESTS_DRIVERS_SCENES_H
#define TESTS_DRIVERS_SCENES_H

#include "driver.h"

/* An entity of two squares, the second to the lower left of the first, both partly behind a wall.
 */
const draw_list *load_walled_scene(void);

/* Steep squares in plain view, which wear a green fill and outline wherever they are hidden. */
const draw_list *load_steep_scene(void);

/* Draws the first, and fails unless it has its effects. */
picture show_walled_scene(void);

/* Draws the second, and fails if it has any. */
void require_steep_surfaces_unhidden(void);

/* Of the last frame, the pixels that those effects painted. */
int count_green(void);

#endif

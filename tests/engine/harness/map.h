/* Writes a map (BSP 30) of one lit room, 2,048 units wide, whose floor is at Z = 0. It has two
 * brush models round the origin: "*1" is a panel 8 by 64 by 64, and "*2" the same as a grille. */
#ifndef TESTS_ENGINE_MAP_H
#define TESTS_ENGINE_MAP_H

#include <buffer.h>

/* `entities` is the text of all but the world. The caller frees the data. */
sample_buffer map_write(const char *entities);

#endif

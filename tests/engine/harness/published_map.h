/* Lets the SDK's server run a map that was made for another game. */
#ifndef TESTS_ENGINE_PUBLISHED_MAP_H
#define TESTS_ENGINE_PUBLISHED_MAP_H

#include "support/testing.h"

/* Its name inside the engine. */
#define PUBLISHED_MAP "published"

typedef struct published_map {
    int models, missing_models; /* entities, by whether the game has their file */
    int place_count;
    mrw_vec3 places[1024]; /* where a player can stand: starts and monsters' nodes */
} published_map;

/* `path` is absolute, and of the form GAME/maps/NAME.bsp. Each entity with a studio model becomes a
 * prop that stays where it is, and whatever would act, such as a trigger, is left out. A game's
 * code chooses some classes' models: `class_models` gives those as "CLASS=MODEL", up to a NULL. */
void published_map_install(const char *path, char *const *class_models, published_map *map);

#endif

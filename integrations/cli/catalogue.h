/* The models below a folder. */
#ifndef MARROW_CLI_CATALOGUE_H
#define MARROW_CLI_CATALOGUE_H

#include "game.h"

#define MAX_CATALOGUE_MODELS 16384u

typedef struct catalogue {
    char **paths; /* each starts with the folder; in order, ignoring case */
    uint32_t count;
} catalogue;

/* Lists each .mdl file, damaged ones too, unless its header says that it is a companion. The folder
 * is the game's if that has models in it, and else the disk's. Reports a failure, and finding none
 * is one. Free the list either way. */
bool list_models(catalogue *list, const game_options *game, const char *folder);
void free_catalogue(catalogue *list);

#endif

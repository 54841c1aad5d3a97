/* The models that a verb's operands name, by themselves or by their folders. */
#ifndef MARROW_CLI_MODEL_LIST_H
#define MARROW_CLI_MODEL_LIST_H

#include "game.h"

/* It owns the paths. */
typedef struct model_list {
    char **paths; /* those of each folder are in order, ignoring case */
    uint32_t count;
} model_list;

/* `paths` ends with NULL. Reports a failure. Free the list either way. */
bool list_models(model_list *list, const game_options *game, const char *const *paths);
void free_model_list(model_list *list);

#endif

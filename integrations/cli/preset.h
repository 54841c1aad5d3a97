/* Presets: a scene as a player sees it once a server has bound their materials. A name is
 * "FILE.mat:NAME". */
#ifndef MARROW_CLI_PRESET_H
#define MARROW_CLI_PRESET_H

#include "scene.h"

/* Gives the entity that material, in place of an earlier one. It is MRW_ERROR_NOT_FOUND if the
 * model lacks the texture. Only the first use of a preset warns of what it holds. */
bool give_preset(entity *each, const char *name, bool is_first_use, mrw_renderer *renderer,
                 const game_options *game, mrw_error *error);

/* The values of --preset, and how they have fared in all scenes so far. */
typedef struct preset_list {
    const char *names[MAX_LIST_VALUES + 1];
    bool is_used[MAX_LIST_VALUES];
    mrw_error cause; /* of the first that is not used */
} preset_list;

#define PRESET_FLAG(list)                                                                          \
    {                                                                                              \
        "preset", "FILE.mat:NAME...", "Show a server's material, as players see it",               \
            (list)->names, 0                                                                       \
    }

/* These report their failures. The first gives each preset to every entity that has its texture,
 * and the second fails if one has met no such entity. */
bool give_presets(scene *shown, preset_list *list, mrw_renderer *renderer,
                  const game_options *game);
bool check_presets_used(const preset_list *list);

#endif

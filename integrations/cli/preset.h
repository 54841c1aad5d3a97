/* Presets: a scene as a player sees it once a server has bound their materials. A name is
 * "FILE.mat:NAME". */
#ifndef MARROW_CLI_PRESET_H
#define MARROW_CLI_PRESET_H

#include "scene.h"

/* Gives the entity that material, in place of an earlier one. It is MRW_ERROR_NOT_FOUND if the
 * model lacks the texture. Only the first use of a preset warns of what it holds. */
bool give_preset(entity *each, const char *name, bool is_first_use, const cli_host *host,
                 mrw_error *error);

/* How the values of --preset have fared in all scenes so far. */
typedef struct preset_list {
    bool is_used[MAX_LIST_VALUES];
    mrw_error cause; /* of the first that is not used */
} preset_list;

/* clang-format off */
#define PRESET_FLAG {"preset", "FILE.mat:NAME...", "Show a server's material, as players see it"}
#define NO_MATERIALS_FLAG {"no-materials", NULL, "Give everything the stock look"}
/* clang-format on */

/* Ends the program if both of those were given. */
void check_preset_usage(void);

/* These report their failures. The first gives each preset to every entity that has its texture,
 * and the second fails if one has met no such entity. */
bool give_presets(scene *shown, preset_list *list, const cli_host *host);
bool check_presets_used(const preset_list *list);

#endif

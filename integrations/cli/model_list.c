#include "model_list.h"

#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LISTED_MODELS 16384u

/* What the callbacks of a search need. */
typedef struct model_search {
    model_list *list;
    const mrw_files *files;
    bool overflowed;
} model_search;

/* False if the list is full. */
static bool add_unless_companion(model_list *list, const mrw_files *files, const char *path)
{
    if (mrw_identify_mdl(files, path) == MRW_MDL_COMPANION)
        return true;
    if (list->count == MAX_LISTED_MODELS)
        return false;
    list->paths[list->count++] = join_path("", 0, path);
    return true;
}

static bool visit_name(void *user, const char *name)
{
    model_search *search = user;
    search->overflowed = !add_unless_companion(search->list, search->files, name);
    return !search->overflowed;
}

static bool visit_file(void *user, const char *path, file_status status)
{
    model_search *search = user;
    if (status.kind == FILE_KIND_FOLDER)
        report("%s cannot be listed, and is left out", path);
    /* A broken link stays in, to be marked. */
    if (has_ending(path, ".mdl") &&
        (status.kind == FILE_KIND_REGULAR || status.kind == FILE_KIND_MISSING))
        search->overflowed = !add_unless_companion(search->list, NULL, path);
    return !search->overflowed;
}

static int compare_paths(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

/* Adds each .mdl file, damaged ones too, unless its header says that it is a companion. The path is
 * a folder of the game if that has models in it, and else the disk's. Reports a failure, and a
 * folder with no models is one. */
static bool add_models(model_list *list, const game_options *game, const char *path)
{
    model_search search = {list, &game->files, false};
    uint32_t first = list->count;
    file_status status = examine_file(path);
    if (game->opened && *path != '.')
        mrw_game_list(game->opened, path, ".mdl", visit_name, &search, NULL);
    if (status.kind == FILE_KIND_REGULAR && has_ending(path, ".mdl"))
        visit_file(&search, path, status);
    else if (list->count == first && !search.overflowed && !walk_folder(path, visit_file, &search))
        return errno == ENOTDIR ? FAIL("%s is neither a folder nor a .mdl file", path)
                                : FAIL("%s: %s", path, strerror(errno));
    if (search.overflowed)
        return FAIL("%s: there are more than %u models, which is the limit", path,
                    MAX_LISTED_MODELS);
    qsort(list->paths + first, list->count - first, sizeof *list->paths, compare_paths);
    return list->count > first || status.kind == FILE_KIND_REGULAR ||
           FAIL("%s holds no models, in itself or below it", path);
}

bool list_models(model_list *list, const game_options *game, const char *const *paths)
{
    *list = (model_list){allocate(MAX_LISTED_MODELS, sizeof *list->paths), 0};
    for (; *paths; paths++) {
        if (!add_models(list, game, *paths))
            return false;
    }
    return list->count > 0 || FAIL("those files are only the companions of models");
}

void free_model_list(model_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

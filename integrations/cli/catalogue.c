#include "catalogue.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* nftw passes nothing of the caller's to its callback. */
static catalogue *growing;

typedef struct game_walk {
    catalogue *list;
    const mrw_files *files;
    bool overflowed;
} game_walk;

/* False if the list is full. */
static bool add_unless_companion(catalogue *list, const mrw_files *files, const char *path)
{
    if (mrw_identify_mdl(files, path) == MRW_MDL_COMPANION)
        return true;
    if (list->count == MAX_CATALOGUE_MODELS)
        return false;
    list->paths[list->count++] = join_path("", 0, path);
    return true;
}

static bool visit_name(void *user, const char *name)
{
    game_walk *walk = user;
    walk->overflowed = !add_unless_companion(walk->list, walk->files, name);
    return !walk->overflowed;
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    if (kind == FTW_DNR)
        report("%s cannot be listed, and is left out", path);
    const char *extension = strrchr(path + where->base, '.');
    if (!extension || strcasecmp(extension, ".mdl") != 0 || kind == FTW_D || kind == FTW_DNR)
        return 0;
    /* A broken link stays in, to be marked. */
    if (kind == FTW_F && !S_ISREG(status->st_mode))
        return 0;
    return !add_unless_companion(growing, NULL, path);
}

static int compare_paths(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

bool list_models(catalogue *list, const game_options *game, const char *folder)
{
    *list = (catalogue){allocate(MAX_CATALOGUE_MODELS, sizeof *list->paths), 0};
    game_walk walk = {list, &game->files, false};
    if (game->opened && *folder != '.')
        mrw_game_list(game->opened, folder, ".mdl", visit_name, &walk, NULL);
    struct stat status;
    if (list->count == 0 && stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return FAIL("%s is not a folder; marrow render draws one model", folder);
    growing = list;
    int result = list->count > 0 ? walk.overflowed : nftw(folder, visit, 16, 0);
    growing = NULL;
    if (result < 0)
        return FAIL("%s: %s", folder, strerror(errno));
    if (result > 0)
        return FAIL("%s holds more than %u models, which is the limit", folder,
                    MAX_CATALOGUE_MODELS);
    qsort(list->paths, list->count, sizeof *list->paths, compare_paths);
    return list->count > 0 || FAIL("%s holds no models, in itself or below it", folder);
}

void free_catalogue(catalogue *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

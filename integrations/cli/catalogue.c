#include "catalogue.h"

#include <marrow/mdl_format.h>

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* nftw passes nothing of the caller's to its callback. */
static catalogue *growing;

static bool is_companion(const char *path)
{
    mrw_mdl_header header = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(&header, 1, sizeof header, file);
    fclose(file);
    if (memcmp(header.magic, MRW_MDL_GROUP_MAGIC, sizeof header.magic) == 0)
        return true;
    return size == sizeof header && memcmp(header.magic, MRW_MDL_MAGIC, sizeof header.magic) == 0 &&
           header.version == MRW_MDL_VERSION && header.bones.count == 0 &&
           header.body_parts.count == 0 && header.textures.count > 0;
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    if (kind == FTW_DNR)
        report("%s cannot be listed, and is left out", path);
    const char *extension = strrchr(path + where->base, '.');
    if (!extension || strcasecmp(extension, ".mdl") != 0 || kind == FTW_D || kind == FTW_DNR)
        return 0;
    /* A broken link stays in, to be marked. Opening a pipe would wait for ever. */
    if (kind == FTW_F && (!S_ISREG(status->st_mode) || is_companion(path)))
        return 0;
    if (growing->count == MAX_CATALOGUE_MODELS)
        return 1;
    growing->paths[growing->count++] = join_path("", 0, path);
    return 0;
}

static int compare_paths(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

bool list_models(catalogue *list, const char *folder)
{
    *list = (catalogue){allocate(MAX_CATALOGUE_MODELS, sizeof *list->paths), 0};
    struct stat status;
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return FAIL("%s is not a folder; marrow render draws one model", folder);
    growing = list;
    int result = nftw(folder, visit, 16, 0);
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

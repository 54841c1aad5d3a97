#include "find_game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds_materials(const char *folder)
{
    char path[PATH_MAX + sizeof "materials"];
    struct stat status;
    snprintf(path, sizeof path, "%smaterials", folder);
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Cuts `path` up as it goes. What stands before a ".." need not be above the file. */
static bool find_above(char *path, char folder[PATH_MAX])
{
    for (char *slash; (slash = strrchr(path, '/')) && strcmp(slash, "/..") != 0; *slash = '\0') {
        if (strcasecmp(slash, "/models") == 0 || strcasecmp(slash, "/materials") == 0) {
            snprintf(folder, PATH_MAX, "%.*s", (int)(slash + 1 - path), path);
            return true;
        }
    }
    return false;
}

bool find_game_folder(const char *file, char folder[PATH_MAX])
{
    const char *slash = strrchr(file, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash + 1 - file) : 2, slash ? file : "./");
    if (holds_materials(folder))
        return true;

    /* As spelled first, since a game's "models" may be a link to a folder elsewhere. */
    char path[2 * PATH_MAX] = "";
    if (*folder == '/' || getcwd(path, PATH_MAX)) {
        size_t length = strlen(path);
        snprintf(path + length, sizeof path - length, "%s%s", length > 1 ? "/" : "", folder);
        if (find_above(path, folder))
            return true;
    }
    return realpath(folder, path) && find_above(path, folder);
}

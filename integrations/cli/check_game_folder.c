#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* It ends with a slash. */
static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? join_path(path, (size_t)(slash + 1 - path), "") : join_path(".", 1, "");
}

/* The parent of the nearest "models" or "materials" above the file, or NULL. */
static char *find_game_above(const char *path)
{
    char *folder = folder_of(path);
    char *inside = join_path(folder, strlen(folder), "materials");
    bool is_game = is_folder(inside);
    free(inside);
    if (is_game)
        return folder;

    char *game = realpath(folder, NULL);
    free(folder);
    for (char *slash; game && (slash = strrchr(game, '/'));) {
        bool found = strcasecmp(slash, "/models") == 0 || strcasecmp(slash, "/materials") == 0;
        slash[found && slash == game] = '\0';
        if (found)
            return game;
    }
    free(game);
    return NULL;
}

bool use_game_folder(mrw_renderer *renderer, const char *path, const char *fallback)
{
    char *found = find_game_above(path);
    if (!found)
        found = folder_of(fallback);
    mrw_error error;
    bool set = mrw_set_material_directory(renderer, found, &error);
    free(found);
    return set || report_error(&error);
}

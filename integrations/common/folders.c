#include "folders.h"

#include <errno.h>
#include <stdlib.h>

size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !is_separator(path[length - 1]))
        length--;
    return length;
}

/* Walking */

#define BUCKETS 1021

/* A folder that has been entered, in its bucket's list. */
typedef struct entered {
    struct entered *next;
    file_identity identity;
} entered;

/* One call of walk_folder. */
typedef struct walk {
    file_visitor *visit;
    void *user;
    entered *folders[BUCKETS];
    bool has_ended, lacks_memory;
} walk;

/* The paths in one folder. It owns them. */
typedef struct listing {
    const char *folder;
    char **paths;
    size_t count, capacity;
    bool lacks_memory;
} listing;

static void add_path(void *user, const char *name)
{
    listing *list = user;
    if (list->count == list->capacity) {
        char **grown = realloc(list->paths, (2 * list->count + 16) * sizeof *grown);
        list->paths = grown ? grown : list->paths;
        list->capacity = grown ? 2 * list->count + 16 : list->capacity;
    }
    size_t length = strlen(list->folder), size = length + strlen(name) + 2;
    char *path = list->count < list->capacity ? malloc(size) : NULL;
    list->lacks_memory |= !path;
    if (!path)
        return;
    snprintf(path, size, "%s%s%s", list->folder, folder_length(list->folder) < length ? "/" : "",
             name);
    list->paths[list->count++] = path;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static bool is_first_entry(walk *state, file_identity identity)
{
    entered **place = &state->folders[identity.number % BUCKETS];
    while (*place && !is_same_file((*place)->identity, identity))
        place = &(*place)->next;
    if (*place)
        return false;
    *place = malloc(sizeof **place);
    state->lacks_memory |= !*place;
    if (*place)
        **place = (entered){NULL, identity};
    return *place != NULL;
}

/* False if it cannot be listed. */
static bool enter(walk *state, const char *folder, file_identity identity)
{
    listing list = {.folder = folder};
    if (is_first_entry(state, identity) && !list_folder(folder, add_path, &list))
        return false;
    state->lacks_memory |= list.lacks_memory;
    if (list.count > 0)
        qsort(list.paths, list.count, sizeof *list.paths, compare_paths);
    for (size_t i = 0; i < list.count && !state->has_ended && !state->lacks_memory; i++) {
        file_status status = examine_file(list.paths[i]);
        if (status.kind != FILE_KIND_FOLDER || !enter(state, list.paths[i], status.identity))
            state->has_ended = !state->visit(state->user, list.paths[i], status);
    }
    for (size_t i = 0; i < list.count; i++)
        free(list.paths[i]);
    free(list.paths);
    return true;
}

bool walk_folder(const char *folder, file_visitor *visit, void *user)
{
    walk state = {.visit = visit, .user = user};
    errno = ENOTDIR;
    file_status status = examine_file(folder);
    bool listed = status.kind == FILE_KIND_FOLDER && enter(&state, folder, status.identity);
    int cause = state.lacks_memory ? ENOMEM : errno;
    for (size_t i = 0; i < BUCKETS; i++) {
        for (entered *each = state.folders[i], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    }
    errno = cause;
    return listed && !state.lacks_memory;
}

/* A file's game */

static bool holds_materials(const char *folder)
{
    char path[PATH_SIZE + sizeof "materials"];
    snprintf(path, sizeof path, "%smaterials", folder);
    return examine_file(path).kind == FILE_KIND_FOLDER;
}

/* Cuts `path` up as it goes. What stands before a ".." need not be above the file. */
static bool find_above(char *path, char folder[PATH_SIZE])
{
    for (char *slash; (slash = strrchr(path, '/')) && strcmp(slash, "/..") != 0; *slash = '\0') {
        if (strcasecmp(slash, "/models") == 0 || strcasecmp(slash, "/materials") == 0) {
            snprintf(folder, PATH_SIZE, "%.*s", (int)(slash + 1 - path), path);
            return true;
        }
    }
    return false;
}

bool find_game_folder(const char *file, char folder[PATH_SIZE])
{
    int length = (int)folder_length(file);
    snprintf(folder, PATH_SIZE, "%.*s", length ? length : 2, length ? file : "./");
    /* As spelled first, since a game's "models" may be a link to a folder elsewhere. */
    char path[PATH_SIZE];
    return holds_materials(folder) || (make_absolute(folder, path) && find_above(path, folder)) ||
           (resolve_path(folder, path) && find_above(path, folder));
}

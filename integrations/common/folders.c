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

const char *find_ending(const char *path)
{
    const char *dot = strrchr(path + folder_length(path), '.');
    return dot ? dot : path + strlen(path);
}

bool has_ending(const char *path, const char *ending)
{
    return strcasecmp(find_ending(path), ending) == 0;
}

/* Walking */

#define BUCKETS 1021

/* A folder that has been entered, in its bucket's list. */
typedef struct entered {
    struct entered *next;
    file_identity identity;
} entered;

/* One call of walk_folder. It owns all but `folder`, which is being listed. */
typedef struct walk {
    const char *folder;
    char **waiting; /* the paths that are still to be visited, the next one last */
    size_t count, capacity;
    entered *folders[BUCKETS];
    bool lacks_memory;
} walk;

static void add_path(void *user, const char *name)
{
    walk *state = user;
    if (state->count == state->capacity) {
        size_t capacity = 2 * state->count + 16;
        char **grown = realloc(state->waiting, capacity * sizeof *grown);
        state->waiting = grown ? grown : state->waiting;
        state->capacity = grown ? capacity : state->capacity;
    }
    size_t length = strlen(state->folder), size = length + strlen(name) + 2;
    char *path = state->count < state->capacity ? malloc(size) : NULL;
    if (!path) {
        state->lacks_memory = true;
        return;
    }
    const char *slash = folder_length(state->folder) < length ? "/" : "";
    snprintf(path, size, "%s%s%s", state->folder, slash, name);
    state->waiting[state->count++] = path;
}

static int compare_backwards(const void *first, const void *second)
{
    return strcmp(*(char *const *)second, *(char *const *)first);
}

/* False if it cannot be listed. */
static bool enter(walk *state, const char *folder, file_identity identity)
{
    entered **bucket = &state->folders[identity.number % BUCKETS];
    for (const entered *each = *bucket; each; each = each->next) {
        if (is_same_file(each->identity, identity))
            return true;
    }
    entered *added = malloc(sizeof *added);
    if (!added) {
        state->lacks_memory = true;
        return true;
    }
    *added = (entered){*bucket, identity};
    *bucket = added;

    size_t first = state->count;
    state->folder = folder;
    bool listed = list_folder(folder, add_path, state);
    if (state->count > first)
        qsort(state->waiting + first, state->count - first, sizeof(char *), compare_backwards);
    return listed;
}

static void free_walk(walk *state)
{
    while (state->count > 0)
        free(state->waiting[--state->count]);
    free(state->waiting);
    for (size_t i = 0; i < BUCKETS; i++) {
        for (entered *each = state->folders[i], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    }
}

bool walk_folder(const char *folder, file_visitor *visit, void *user)
{
    walk state = {0};
    errno = ENOTDIR;
    file_status status = examine_file(folder);
    bool listed = status.kind == FILE_KIND_FOLDER && enter(&state, folder, status.identity);
    int cause = errno;
    for (bool goes_on = true; goes_on && state.count > 0 && !state.lacks_memory;) {
        char *path = state.waiting[--state.count];
        status = examine_file(path);
        goes_on = (status.kind == FILE_KIND_FOLDER && enter(&state, path, status.identity)) ||
                  visit(user, path, status);
        free(path);
    }
    free_walk(&state);
    errno = state.lacks_memory ? ENOMEM : cause;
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

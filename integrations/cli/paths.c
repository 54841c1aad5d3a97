#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* One name of a path, and whether the disk has been found to have it. */
typedef struct step {
    char *name;
    bool is_matched;
} step;

/* Of several that match, the first in the order of their bytes wins. */
static void respell(void *user, const char *listed)
{
    step *wanted = user;
    if (strcasecmp(listed, wanted->name) != 0 ||
        (wanted->is_matched && strcmp(listed, wanted->name) > 0))
        return;
    memcpy(wanted->name, listed, strlen(listed) + 1);
    wanted->is_matched = true;
}

char *find_on_disk(const char *path)
{
    char *found = join_path("", 0, path);
    for (char *name = found, *end; *name && !path_exists(found); name = end + (*end != '\0')) {
        end = name + strcspn(name, "/\\");
        char after = *end ? '/' : '\0';
        *end = '\0';
        if (end > name && !path_exists(found)) {
            char *folder = join_path(found, (size_t)(name - found), "");
            list_folder(folder, respell, &(step){name, false});
            free(folder);
        }
        *end = after;
    }
    return found;
}

char *number_path(const char *path, uint32_t number, uint32_t count)
{
    if (count == 1)
        return join_path("", 0, path);
    const char *ending = find_ending(path);
    size_t size = strlen(path) + sizeof "_4294967295";
    char *numbered = allocate(size, 1);
    snprintf(numbered, size, "%.*s_%03u%s", (int)(ending - path), path, number, ending);
    return numbered;
}

bool make_folders(const char *path, size_t length)
{
    char *folder = join_path(path, length, "");
    int cause = 0;
    /* A failure counts unless a later step succeeds, since //server is no folder but leads to some.
     */
    for (char *end = folder; *end;) {
        if (!is_separator(*end++))
            continue;
        char next = *end;
        *end = '\0';
        if (path_exists(folder) || make_folder(folder))
            cause = 0;
        else if (cause == 0)
            cause = errno;
        *end = next;
    }
    if (cause != 0)
        report("%s: the folder cannot be made: %s", folder, strerror(cause));
    free(folder);
    return cause == 0;
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report("%s: %s", path, strerror(errno));
        return NULL;
    }
    /* A pipe has no size, so the room grows until a read falls short of it. */
    uint64_t expected = examine_file(path).size;
    char *bytes = NULL;
    *size = 0;
    for (size_t room = 0; expected <= limit && *size == room && room <= limit;) {
        room = room == 0 ? (size_t)expected + 1 : room < limit / 2 ? 2 * room : limit + 1;
        bytes = or_exit(realloc(bytes, room));
        *size += fread(bytes + *size, 1, room - *size, stream);
    }
    bool whole = (!ferror(stream) || FAIL("%s: %s", path, strerror(errno))) &&
                 ((bytes && *size <= limit) ||
                  FAIL("%s: it is larger than the limit of %zu MiB", path, limit >> 20));
    fclose(stream);
    if (whole)
        bytes[*size] = '\0';
    else
        free(bytes);
    return whole ? bytes : NULL;
}

#include "paths.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

char *find_on_disk(const char *path)
{
    if (access(path, F_OK) == 0)
        return join_path("", 0, path);
    size_t size = strlen(path) * 4 + 1, used = 0;
    char *pattern = allocate(size, 1);
    for (const unsigned char *each = (const unsigned char *)path; *each; each++) {
        char *end = pattern + used;
        if (isalpha(*each))
            snprintf(end, size - used, "[%c%c]", tolower(*each), toupper(*each));
        else
            snprintf(end, size - used, strchr("*?[", *each) ? "\\%c" : "%c",
                     *each == '\\' ? '/' : *each);
        used += strlen(end);
    }
    glob_t matches = {0};
    char *found = join_path("", 0, glob(pattern, 0, NULL, &matches) ? path : matches.gl_pathv[0]);
    globfree(&matches);
    free(pattern);
    return found;
}

char *number_path(const char *path, uint32_t number, uint32_t count)
{
    if (count == 1)
        return join_path("", 0, path);
    const char *dot = strrchr(path + folder_length(path), '.');
    size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    size_t size = strlen(path) + sizeof "_4294967295";
    char *numbered = allocate(size, 1);
    snprintf(numbered, size, "%.*s_%03u%s", (int)stem, path, number, path + stem);
    return numbered;
}

bool make_folders(const char *path, size_t length)
{
    char *folder = join_path(path, length, "");
    bool made = true;
    for (char *slash = folder; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(folder, 0777) == 0 || errno == EEXIST ||
               FAIL("%s: the folder cannot be made: %s", folder, strerror(errno));
        *slash = '/';
    }
    free(folder);
    return made;
}

#include "core/base/text.h"

#include <string.h>

bool mrw_starts_ignoring_case(const char *text, const char *prefix)
{
    while (*prefix && mrw_fold_case(*text) == mrw_fold_case(*prefix)) {
        text++;
        prefix++;
    }
    return *prefix == '\0';
}

bool mrw_equal_ignoring_case(const char *a, const char *b)
{
    return mrw_starts_ignoring_case(a, b) && a[strlen(b)] == '\0';
}

/* FNV-1a. */
uint32_t mrw_hash_ignoring_case(const char *text)
{
    uint32_t hash = 2166136261u;
    for (; *text; text++)
        hash = (hash ^ mrw_fold_case(*text)) * 16777619u;
    return hash;
}

const char *mrw_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !mrw_is_separator(name[-1]))
        name--;
    return name;
}

size_t mrw_stem_length(const char *path)
{
    const char *dot = strrchr(mrw_file_name(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

bool mrw_path_leaves_root(const char *path)
{
    if (mrw_is_separator(path[0]) || strchr(path, ':'))
        return true;
    for (const char *dots = strstr(path, ".."); dots; dots = strstr(dots + 1, "..")) {
        if ((dots == path || mrw_is_separator(dots[-1])) && (!dots[2] || mrw_is_separator(dots[2])))
            return true;
    }
    return false;
}

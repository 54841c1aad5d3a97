/* The order of a program's groups, for the editor and the panel. */
#ifndef MARROW_COMMON_EFFECT_GROUPS_H
#define MARROW_COMMON_EFFECT_GROUPS_H

#include <marrow/material.h>

#include <string.h>

/* These are listed last: most work is on the surface. */
static inline bool is_effect_group(const mrw_group_info *group)
{
    static const char *const names[] = {"glitch", "occluded", "outline", "dissolve", "noise"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(group->name, names[i]) == 0)
            return true;
    }
    return false;
}

#endif

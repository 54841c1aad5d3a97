/* The text files beside a model that list its replacement skins. */
#ifndef MRW_REPLACEMENT_SKINS_SKIN_LISTS_H
#define MRW_REPLACEMENT_SKINS_SKIN_LISTS_H

#include "core/material/replacement.h"

#define MRW_LIMIT_SKIN_LIST_BYTES (256 << 10)

static inline void mrw_use_forward_slashes(char *text)
{
    while ((text = strchr(text, '\\')) != NULL)
        *text = '/';
}

/* What a list says of one texture. Zeroed is nothing. */
typedef struct mrw_listed_skin {
    const char *path;        /* as it is written, but with / for \; not checked */
    const char *normal_path; /* likewise; may be NULL */
    uint32_t line, normal_line;
    float scale[2]; /* as in mrw_found_skin */
    bool by_name;   /* and not by "*" */
} mrw_listed_skin;

/* Reads MetaHookSv's or csldr's list into `listed`, which has one for each of the search's skins,
 * and starts zeroed. The error is a fault that costs the whole file, and names it. */
bool mrw_skins_read_list(mrw_skin_search *search, mrw_skin_convention convention,
                         const mrw_memory_file *file, mrw_listed_skin *listed, mrw_error *error);

#endif

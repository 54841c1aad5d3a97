/* The files below a folder. */
#ifndef MRW_GAME_FILES_LOOSE_H
#define MRW_GAME_FILES_LOOSE_H

#include "addons/game_files/listing.h"

/* Says whether a name is left out, with all that is below it. */
typedef bool mrw_loose_filter(const char *name, bool is_folder);

/* Follows links, but not round in a circle. `leaves_out` may be NULL. */
bool mrw_list_loose(const char *folder, mrw_loose_filter *leaves_out, mrw_lister *lister,
                    mrw_error *error);

#endif

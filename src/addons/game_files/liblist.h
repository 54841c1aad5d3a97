/* A mod's liblist.gam: lines of a key and a value, which may be quoted, and // comments. */
#ifndef MRW_GAME_FILES_LIBLIST_H
#define MRW_GAME_FILES_LIBLIST_H

#include "addons/game_files/names.h"

/* The first fallback_dir, or "" if there is none. An error does not name the file. */
bool mrw_read_fallback(const mrw_memory_file *liblist, char folder[MRW_NAME_SIZE],
                       mrw_error *error);

#endif

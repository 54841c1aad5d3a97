/* Which game a file on the disk belongs to, for the command line and the editor. */
#ifndef MARROW_COMMON_FIND_GAME_H
#define MARROW_COMMON_FIND_GAME_H

#include <limits.h>
#include <stdbool.h>

/* Gives the file's own folder if that holds "materials", or else the parent of the nearest "models"
 * or "materials" above it: as the path spells it, or failing that, through its links. With none of
 * these it returns false, and gives the file's own folder. The result ends with a slash. */
bool find_game_folder(const char *file, char folder[PATH_MAX]);

#endif

/* Folders on the disk, for the tools. */
#ifndef MARROW_COMMON_FOLDERS_H
#define MARROW_COMMON_FOLDERS_H

#include "system.h"

/* Of what comes before the file's name, with its slash. */
size_t folder_length(const char *path);

/* From the last dot in the file's name, or else the path's terminator. */
const char *find_ending(const char *path);

/* Such as ".mdl", in any letter case. */
bool has_ending(const char *path, const char *ending);

/* Returns false to end the walk. It is given a folder only if that cannot be listed. */
typedef bool file_visitor(void *user, const char *path, file_status status);

/* Visits all that lies below `folder`, in the order of the names' bytes. It follows links, and
 * enters each folder once. False, with the cause in errno, if `folder` itself cannot be listed or
 * memory runs out. */
bool walk_folder(const char *folder, file_visitor *visit, void *user);

/* Gives the file's own folder if that holds "materials", or else the parent of the nearest "models"
 * or "materials" above it: as the path spells it, or failing that, through its links. With none of
 * these it returns false, and gives the file's own folder. The result ends with a slash. */
bool find_game_folder(const char *file, char folder[PATH_SIZE]);

#endif

/* The names of files within a game, and of its archives. */
#ifndef MRW_GAME_FILES_NAMES_H
#define MRW_GAME_FILES_NAMES_H

#include "addons/game_files/limits.h"

#include <marrow/game.h>

#define MRW_NAME_SIZE (MRW_LIMIT_NAME + 1)

/* Respells it with forward slashes, and without empty or "." steps. Returns NULL, or else its flaw
 * in words that follow "it". */
const char *mrw_tidy_name(const char *given, char name[MRW_NAME_SIZE]);

/* Whether it can be the name of one folder of an installation. */
bool mrw_is_folder_name(const char *name);

/* It leaves out the extension, so that an image's formats, or a model and its document, meet. */
uint32_t mrw_hash_stem(const char *name, size_t stem_length);

bool mrw_has_ending(const char *name, const char *ending);

/* MRW_PLACE_FOLDER for anything that is not named like an archive. */
mrw_place_kind mrw_archive_kind(const char *file_name, bool is_folder);

/* As mrw_compare_names, but in the order in which Quake 3 ranks file names. */
int mrw_compare_archive_names(const char *a, const char *b);

#endif

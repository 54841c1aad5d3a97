/* Quake's archive: a header, uncompressed files, and a directory. */
#ifndef MRW_GAME_FILES_PAK_H
#define MRW_GAME_FILES_PAK_H

#include "addons/game_files/listing.h"

/* An error does not name the archive. */
bool mrw_list_pak(FILE *file, uint64_t file_size, mrw_lister *lister, mrw_error *error);

/* Reads the whole archive. If that fails, the checksum stays unknown. */
void mrw_checksum_pak(FILE *file, mrw_listing *listing);

#endif

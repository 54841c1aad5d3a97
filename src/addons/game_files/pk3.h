/* Quake 3's archive, which is a ZIP. Unless libzip is built in, it is loaded when the first one
 * is opened, so a program that meets none, or finds them all in the cache, neither needs it nor
 * waits for it.
 *
 * No error here names the archive. */
#ifndef MRW_GAME_FILES_PK3_H
#define MRW_GAME_FILES_PK3_H

#include "addons/game_files/archive.h"

typedef struct mrw_libzip mrw_libzip;
typedef struct mrw_pk3 mrw_pk3;
typedef struct mrw_pk3_stream mrw_pk3_stream;

/* Fails if Marrow was built without libzip. So then does all that opens an archive. */
bool mrw_pk3_is_supported(mrw_error *error);

/* Takes the file over, even on failure. `*libzip` starts as NULL, and must outlive the result. */
mrw_pk3 *mrw_pk3_open(mrw_libzip **libzip, FILE *file, uint64_t file_size,
                      const mrw_allocator *allocator, mrw_error *error);

bool mrw_pk3_list(mrw_pk3 *pk3, mrw_listing_builder *builder, mrw_error *error);

mrw_pk3_stream *mrw_pk3_open_entry(mrw_pk3 *pk3, const mrw_entry *entry, mrw_error *error);

/* With `is_last`, it also checks that nothing follows, and the CRC. */
bool mrw_pk3_read(mrw_pk3 *pk3, mrw_pk3_stream *stream, void *destination, size_t size,
                  bool is_last, mrw_error *error);

void mrw_pk3_close_entry(mrw_pk3 *pk3, mrw_pk3_stream *stream);

/* Both ignore NULL. */
void mrw_pk3_close(mrw_pk3 *pk3);
void mrw_libzip_unload(mrw_libzip *libzip, const mrw_allocator *allocator);

#endif

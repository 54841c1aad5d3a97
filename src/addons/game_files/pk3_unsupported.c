/* A build without libzip. No archive opens, so nothing that takes an open one is ever called. */
#include "addons/game_files/pk3.h"

#ifndef MRW_LIBZIP_NAME

#include "core/base/base.h"

bool mrw_pk3_is_supported(mrw_error *error)
{
    return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                    "a .pk3 needs libzip, which this Marrow was built without");
}

mrw_pk3 *mrw_pk3_open(mrw_libzip **libzip, FILE *file, uint64_t file_size,
                      const mrw_allocator *allocator, mrw_error *error)
{
    (void)libzip, (void)file_size, (void)allocator;
    fclose(file);
    mrw_pk3_is_supported(error);
    return NULL;
}

bool mrw_pk3_list(mrw_pk3 *pk3, mrw_lister *lister, mrw_error *error)
{
    (void)pk3, (void)lister;
    return mrw_pk3_is_supported(error);
}

mrw_pk3_stream *mrw_pk3_open_entry(mrw_pk3 *pk3, const mrw_entry *entry, mrw_error *error)
{
    (void)pk3, (void)entry;
    mrw_pk3_is_supported(error);
    return NULL;
}

bool mrw_pk3_read(mrw_pk3 *pk3, mrw_pk3_stream *stream, void *destination, size_t size,
                  bool is_last, mrw_error *error)
{
    (void)pk3, (void)stream, (void)destination, (void)size, (void)is_last;
    return mrw_pk3_is_supported(error);
}

void mrw_pk3_close_entry(mrw_pk3 *pk3, mrw_pk3_stream *stream)
{
    (void)pk3, (void)stream;
}

void mrw_pk3_close(mrw_pk3 *pk3)
{
    (void)pk3;
}

void mrw_libzip_unload(mrw_libzip *libzip, const mrw_allocator *allocator)
{
    (void)libzip, (void)allocator;
}

#endif

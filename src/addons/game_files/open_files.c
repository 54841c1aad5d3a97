#include "addons/game_files/open_files.h"

#include "core/base/base.h"
#include "core/base/text.h"
#include "core/io/directory.h"

#include <errno.h>
#include <string.h>

static mrw_open_file *find_free_file(mrw_open_files *open, mrw_error *error)
{
    for (mrw_open_file *file = open->files; file < open->files + MRW_LIMIT_OPEN_FILES; file++) {
        if (!file->file && !file->stream)
            return file;
    }
    mrw_set_error(error, MRW_ERROR_LIMIT, "%d of the game's files are already open; close one",
                  MRW_LIMIT_OPEN_FILES);
    return NULL;
}

mrw_open_file *mrw_open_disk_file(mrw_open_files *open, const char *path, mrw_error *error)
{
    mrw_open_file *file = find_free_file(open, error);
    if (file)
        file->file = mrw_directory_open(&open->disk, path, &file->left, error);
    return file && file->file ? file : NULL;
}

FILE *mrw_open_unchanged(const mrw_place *place, mrw_error *error)
{
    mrw_stamp stamp = mrw_disk_examine(place->path).stamp;
    FILE *file = NULL;
    if (memcmp(&stamp, &place->listing->stamp, sizeof stamp) != 0)
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "the archive has changed since it was indexed");
    else if (!(file = fopen(place->path, "rb")))
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    return file;
}

static bool open_in_pak(mrw_open_file *file, const mrw_contender *contender, mrw_error *error)
{
    /* The entry may come from the index cache, which is no more to be trusted than the archive. */
    if (contender->entry->position + file->left > contender->place->listing->stamp.size)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "the index puts it outside the archive");
    file->file = mrw_open_unchanged(contender->place, error);
    return file->file && (fseek(file->file, (long)contender->entry->position, SEEK_SET) == 0 ||
                          MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno)));
}

static void close_archive(const mrw_open_files *open, mrw_open_pk3 *archive)
{
    mrw_pk3_close(archive->pk3);
    mrw_listing_let_go(open->allocator, archive->listing);
    *archive = (mrw_open_pk3){0};
}

/* The archive itself, or else the idle one that was used longest ago. While a file is free, there
 * is an idle one. */
static mrw_open_pk3 *choose_archive(mrw_open_files *open, const mrw_listing *listing)
{
    mrw_open_pk3 *oldest = open->archives;
    for (mrw_open_pk3 *each = oldest; each < open->archives + MRW_LIMIT_OPEN_FILES; each++) {
        if (each->listing == listing)
            return each;
        if (each->readers == 0 && (oldest->readers > 0 || each->last_use < oldest->last_use))
            oldest = each;
    }
    return oldest;
}

static bool open_in_pk3(mrw_open_files *open, mrw_open_file *file, const mrw_contender *contender,
                        mrw_error *error)
{
    mrw_listing *listing = contender->place->listing;
    mrw_open_pk3 *archive = choose_archive(open, listing);
    if (archive->listing != listing) {
        close_archive(open, archive);
        FILE *zip = mrw_open_unchanged(contender->place, error);
        if (zip)
            archive->pk3 =
                mrw_pk3_open(&open->libzip, zip, listing->stamp.size, open->allocator, error);
        if (!archive->pk3)
            return false;
        archive->listing = listing;
        listing->users++;
    }
    archive->last_use = ++open->uses;
    file->archive = archive;
    file->stream = mrw_pk3_open_entry(archive->pk3, contender->entry, error);
    archive->readers += file->stream != NULL;
    return file->stream != NULL;
}

static bool open_entry(mrw_open_files *open, mrw_open_file *file, const mrw_contender *contender,
                       mrw_error *error)
{
    file->left = contender->entry->size;
    if (file->left > MRW_LIMIT_ENTRY_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "its stated size is past the limit of %u MiB",
                        MRW_LIMIT_ENTRY_BYTES >> 20);
    if (contender->place->kind == MRW_PLACE_PAK)
        return open_in_pak(file, contender, error);
    /* Nobody need read an empty file, so its size is put to the test now. */
    char nothing;
    return open_in_pk3(open, file, contender, error) &&
           (file->left > 0 ||
            mrw_pk3_read(file->archive->pk3, file->stream, &nothing, 0, true, error));
}

mrw_open_file *mrw_open_contender(mrw_open_files *open, const mrw_contender *contender,
                                  mrw_error *error)
{
    const mrw_place *place = contender->place;
    if (place->kind == MRW_PLACE_FOLDER || place->kind == MRW_PLACE_PK3DIR) {
        char path[MRW_MAX_PATH];
        return mrw_join_path(path, place->path, contender->shown.name, error)
                   ? mrw_open_disk_file(open, path, error)
                   : NULL;
    }
    mrw_open_file *file = find_free_file(open, error);
    if (!file || open_entry(open, file, contender, error))
        return file;
    mrw_locate_error(error, "in %s", place->label);
    mrw_close_open_file(file);
    return NULL;
}

bool mrw_read_open_file(mrw_open_file *file, void *destination, size_t size, mrw_error *error)
{
    if (size > file->left)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "that is more than is left of the file");
    file->left -= size;
    if (file->file)
        return fread(destination, 1, size, file->file) == size ||
               MRW_FAIL(error, MRW_ERROR_UNREADABLE, "reading it failed midway");
    return mrw_pk3_read(file->archive->pk3, file->stream, destination, size, file->left == 0,
                        error) ||
           MRW_FAIL_IN(error, "in %s", mrw_file_name(mrw_listing_text(file->archive->listing)));
}

void mrw_close_open_file(mrw_open_file *file)
{
    if (file->file)
        fclose(file->file);
    if (file->stream) {
        mrw_pk3_close_entry(file->archive->pk3, file->stream);
        file->archive->readers--;
    }
    *file = (mrw_open_file){0};
}

void mrw_open_files_release(mrw_open_files *open)
{
    mrw_directory_forget(&open->disk);
    for (size_t i = 0; i < MRW_LIMIT_OPEN_FILES; i++)
        mrw_close_open_file(&open->files[i]);
    for (size_t i = 0; i < MRW_LIMIT_OPEN_FILES; i++)
        close_archive(open, &open->archives[i]);
    mrw_libzip_unload(open->libzip, open->allocator);
}

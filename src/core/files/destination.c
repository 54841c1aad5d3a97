#include "core/files/destination.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/files/disk_writing.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int folder_length(const char *path)
{
    return (int)(mrw_file_name(path) - path);
}

bool mrw_destination_open(mrw_destination *target, const mrw_files *files, const char *path,
                          mrw_error *error)
{
    mrw_error cause = {MRW_ERROR_UNWRITABLE, "the host's files have no place to save it"};
    /* The second step finds the letter case that the disk has, which spares each host doing so. */
    char located[MRW_MAX_PATH];
    if (!files->locate || !files->locate(files->user, path, located, sizeof located, &cause) ||
        !mrw_directory_files(NULL).locate(NULL, located, target->path, MRW_MAX_PATH, &cause))
        return MRW_FAIL(error, cause.code, "%.400s", cause.message);
    if (!mrw_disk_follow_link(target->path, error))
        return false;
    mrw_disk_make_folders(target->path);
    char folder[MRW_MAX_PATH + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target->path), target->path);
    if (!mrw_disk_lock(folder, &target->lock))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                        "another program has kept its folder locked for %d seconds",
                        MRW_DISK_LOCK_SECONDS);
    target->is_watched = true;
    target->opened = mrw_disk_examine(target->path);
    return true;
}

/* A text editor takes no turn at the lock. */
static bool check_unchanged(const mrw_destination *target, mrw_error *error)
{
    mrw_disk_status now = mrw_disk_examine(target->path);
    return !target->is_watched ||
           (now.inode == target->opened.inode &&
            memcmp(&now.stamp, &target->opened.stamp, sizeof now.stamp) == 0) ||
           MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                    "another program changed it during the save; save again");
}

static bool fail_at(const char *step, mrw_error *error)
{
    return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "%s failed: %s", step, strerror(errno));
}

/* The name does not grow with the target's, and no search for models or documents finds it. */
static int create_temporary(const mrw_destination *target, char *path, size_t size)
{
    unsigned stamp = (unsigned)mrw_clock_ns();
    for (unsigned tries = 1;; tries++) {
        snprintf(path, size, "%.*s.marrow-%08x.tmp", folder_length(target->path), target->path,
                 stamp + tries);
        int file = mrw_disk_create(path, target->path);
        if (file >= 0 || errno != EEXIST || tries == 100)
            return file;
    }
}

/* Closes the file in any case. */
static bool fill(int file, const void *data, size_t size, mrw_error *error)
{
    bool filled = (mrw_disk_write(file, data, size) || fail_at("writing", error)) &&
                  (mrw_disk_flush(file) || fail_at("flushing", error));
    bool closed = mrw_disk_close(file);
    return filled && (closed || fail_at("closing", error));
}

bool mrw_destination_replace(const mrw_destination *target, const void *data, size_t size,
                             mrw_error *error)
{
    /* A rename would take no notice of this. */
    if (mrw_disk_is_read_only(target->path))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "it is read-only");
    char temporary[MRW_MAX_PATH + 32];
    int file = create_temporary(target, temporary, sizeof temporary);
    if (file < 0)
        return fail_at("creating a file in its folder", error);
    bool replaced = fill(file, data, size, error) && check_unchanged(target, error) &&
                    (mrw_disk_rename(temporary, target->path) || fail_at("replacing it", error));
    if (!replaced)
        remove(temporary);
    return replaced;
}

void mrw_destination_close(mrw_destination *target)
{
    mrw_disk_unlock(target->lock);
}

/* A pipe or a device has no contents to keep, and must stay what it is. */
static bool write_to_stream(const char *path, const void *data, size_t size, mrw_error *error)
{
    FILE *stream = fopen(path, "wb");
    bool written = stream && fwrite(data, 1, size, stream) == size;
    return (stream && fclose(stream) == 0 && written) || fail_at("writing", error);
}

bool mrw_replace_file(const char *path, const void *data, size_t size, mrw_error *error)
{
    mrw_destination target = {.is_watched = false};
    mrw_disk_status status = mrw_disk_examine(path);
    bool is_stream = (status.inode != 0 && status.kind != MRW_DISK_FILE) ||
                     strcmp(path, "/dev/stdout") == 0 || strncmp(path, "/dev/fd/", 8) == 0;
    bool written = is_stream ? write_to_stream(path, data, size, error)
                             : mrw_join_path(target.path, "", path, error) &&
                                   mrw_disk_follow_link(target.path, error) &&
                                   mrw_destination_replace(&target, data, size, error);
    return written || MRW_FAIL_IN(error, "%s: it cannot be written", path);
}

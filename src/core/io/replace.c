#include "core/io/replace.h"

#include "core/base/base.h"

#include <errno.h>
#include <stdio.h>

#define LOCK_SECONDS 5

/* What a replace needs of each system */

#ifndef _WIN32

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Failures are left for the file's creation to report. */
static void make_folder(const char *path)
{
    mkdir(path, 0777);
}

/* Makes `path` that of the file itself, if it is a link's. */
static bool follow_link(char path[MRW_MAX_PATH], mrw_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    char real[MRW_MAX_PATH];
    if (!mrw_disk_resolve(path, real))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "it is a link that cannot be followed: %s",
                        strerror(errno));
    return mrw_join_path(path, "", real, error);
}

void mrw_destination_close(mrw_destination *target)
{
    if (target->lock >= 0)
        close((int)target->lock);
}

/* The folder is locked because the file is about to be another, and a lock file could be left.
 * False if another kept the lock for too long. Where nothing can be locked, it succeeds. */
static bool lock_folder(const char *folder, intptr_t *lock)
{
    int opened = open(folder, O_RDONLY | O_CLOEXEC);
    *lock = opened;
    for (int waits = 0; opened >= 0 && waits < LOCK_SECONDS * 200; waits++) {
        if (flock(opened, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 200}, NULL);
    }
    if (opened >= 0)
        close(opened);
    return opened < 0;
}

static bool is_stream(const char *path)
{
    mrw_disk_status status = mrw_disk_examine(path);
    return (status.inode != 0 && status.kind != MRW_DISK_FILE) ||
           strcmp(path, "/dev/stdout") == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

/* Also false if there is no such file. */
static bool is_read_only(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES;
}

/* A descriptor, or -1. The file must be new, and takes the permissions of `model`. */
static int create_file(const char *path, const char *model)
{
    struct stat old;
    bool inherits = stat(model, &old) == 0;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, inherits ? 0600 : 0666);
    if (file >= 0 && inherits) {
        /* Only root may give a file away, and some disks keep neither owners nor modes. */
        bool has_group =
            fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, (uid_t)-1, old.st_gid) == 0;
        (void)has_group;
        fchmod(file, old.st_mode & 0777);
    }
    return file;
}

static bool write_file(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static bool flush_file(int file)
{
    /* EINVAL is from a file system that has nothing to flush to. */
    return fsync(file) == 0 || errno == EINVAL;
}

static bool rename_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

#else

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#define close _close

static void make_folder(const char *path)
{
    CreateDirectoryA(path, NULL);
}

static bool has_attribute(const char *path, DWORD attribute)
{
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

static bool follow_link(char path[MRW_MAX_PATH], mrw_error *error)
{
    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return true;
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    DWORD length = 0;
    if (file != INVALID_HANDLE_VALUE) {
        length = GetFinalPathNameByHandleA(file, path, MRW_MAX_PATH, 0);
        CloseHandle(file);
    }
    return (length > 0 && length < MRW_MAX_PATH) ||
           MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "it is a link that cannot be followed");
}

/* Windows cannot lock a folder, so one lock stands for them all. */
static bool lock_folder(const char *folder, intptr_t *lock)
{
    (void)folder;
    HANDLE mutex = CreateMutexA(NULL, FALSE, "marrow-save");
    *lock = (intptr_t)mutex;
    if (!mutex || WaitForSingleObject(mutex, LOCK_SECONDS * 1000) != WAIT_TIMEOUT)
        return true;
    CloseHandle(mutex);
    return false;
}

void mrw_destination_close(mrw_destination *target)
{
    if (target->lock) {
        ReleaseMutex((HANDLE)target->lock);
        CloseHandle((HANDLE)target->lock);
    }
}

/* NUL or a named pipe. Not COM1 and its like, which a stranger's name for a file could spell. */
static bool is_stream(const char *path)
{
    return mrw_equal_ignoring_case(path, "NUL") || strncmp(path, "\\\\.\\pipe\\", 9) == 0;
}

static bool is_read_only(const char *path)
{
    return has_attribute(path, FILE_ATTRIBUTE_READONLY);
}

/* Permissions come from the folder. */
static int create_file(const char *path, const char *model)
{
    (void)model;
    return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                 _S_IREAD | _S_IWRITE);
}

static bool write_file(int file, const char *bytes, size_t size)
{
    /* A short write sets no cause, and has only this one. */
    errno = ENOSPC;
    return _write(file, bytes, (unsigned)size) == (int)size;
}

static bool flush_file(int file)
{
    return _commit(file) == 0;
}

static bool rename_over(const char *from, const char *to)
{
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    /* Most often another program has the file open. */
    errno = EACCES;
    return false;
}

#endif

/* The replace itself */

void mrw_disk_make_folders(char *path)
{
    for (char *at = path + 1; *at; at++) {
        char letter = *at;
        if (mrw_is_separator(letter)) {
            *at = '\0';
            make_folder(path);
            *at = letter;
        }
    }
}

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
    *target = (mrw_destination){.is_watched = true};
    if (!files->locate || !files->locate(files->user, path, located, sizeof located, &cause) ||
        !mrw_directory_files(NULL).locate(NULL, located, target->path, MRW_MAX_PATH, &cause))
        return MRW_FAIL(error, cause.code, "%.400s", cause.message);
    if (!follow_link(target->path, error))
        return false;
    mrw_disk_make_folders(target->path);
    char folder[MRW_MAX_PATH + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target->path), target->path);
    if (!lock_folder(folder, &target->lock))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE,
                        "another program has kept its folder locked for %d seconds", LOCK_SECONDS);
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
        int file = create_file(path, target->path);
        if (file >= 0 || errno != EEXIST || tries == 100)
            return file;
    }
}

/* An mrw_next_piece for an mrw_memory_file, which it empties. */
static bool take_all(void *user, const void **data, size_t *size)
{
    mrw_memory_file *rest = user;
    *data = rest->data;
    *size = rest->size;
    rest->size = 0;
    return true;
}

static bool write_pieces(int file, mrw_next_piece next, void *user)
{
    const void *data;
    size_t size = 1;
    bool written = true;
    while (written && size > 0)
        written = next(user, &data, &size) && write_file(file, data, size);
    return written;
}

bool mrw_destination_replace_in_pieces(const mrw_destination *target, mrw_next_piece next,
                                       void *user, mrw_error *error)
{
    /* A rename would take no notice of this. */
    if (is_read_only(target->path))
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "it is read-only");
    char temporary[MRW_MAX_PATH + 32];
    int file = create_temporary(target, temporary, sizeof temporary);
    if (file < 0)
        return fail_at("creating a file in its folder", error);
    bool filled = (write_pieces(file, next, user) || fail_at("writing", error)) &&
                  (target->skips_flush || flush_file(file) || fail_at("flushing", error));
    bool closed = close(file) == 0;
    bool replaced = filled && (closed || fail_at("closing", error)) &&
                    check_unchanged(target, error) &&
                    (rename_over(temporary, target->path) || fail_at("replacing it", error));
    if (!replaced)
        remove(temporary);
    return replaced;
}

bool mrw_destination_replace(const mrw_destination *target, const void *data, size_t size,
                             mrw_error *error)
{
    return mrw_destination_replace_in_pieces(target, take_all,
                                             &(mrw_memory_file){.data = data, .size = size}, error);
}

/* A pipe or a device has no contents to keep, and must stay what it is. */
static bool write_to_stream(const char *path, mrw_next_piece next, void *user, mrw_error *error)
{
    FILE *stream = fopen(path, "wb");
    bool written = stream && write_pieces(fileno(stream), next, user);
    return (stream && fclose(stream) == 0 && written) || fail_at("writing", error);
}

bool mrw_replace_file(const char *path, const void *data, size_t size, mrw_error *error)
{
    return mrw_replace_file_in_pieces(path, take_all,
                                      &(mrw_memory_file){.data = data, .size = size}, error);
}

bool mrw_replace_file_in_pieces(const char *path, mrw_next_piece next, void *user, mrw_error *error)
{
    mrw_destination target = {.is_watched = false};
    bool written = is_stream(path)
                       ? write_to_stream(path, next, user, error)
                       : mrw_join_path(target.path, "", path, error) &&
                             follow_link(target.path, error) &&
                             mrw_destination_replace_in_pieces(&target, next, user, error);
    return written || MRW_FAIL_IN(error, "%s: it cannot be written", path);
}

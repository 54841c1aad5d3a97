#include "core/files/disk_writing.h"

#ifndef _WIN32

#include "core/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void mrw_disk_make_folder(const char *path)
{
    mkdir(path, 0777);
}

bool mrw_disk_follow_link(char path[MRW_MAX_PATH], mrw_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    char *real = realpath(path, NULL);
    if (!real)
        return MRW_FAIL(error, MRW_ERROR_UNWRITABLE, "it is a link that cannot be followed: %s",
                        strerror(errno));
    bool fits = strlen(real) < MRW_MAX_PATH;
    if (fits)
        memcpy(path, real, strlen(real) + 1);
    free(real);
    return fits || MRW_FAIL(error, MRW_ERROR_LIMIT, "it is a link to a path that is too long");
}

/* The folder is locked because the file is about to be another, and a lock file could be left. */
bool mrw_disk_lock(const char *folder, intptr_t *lock)
{
    int opened = open(folder, O_RDONLY | O_CLOEXEC);
    *lock = opened;
    for (int waits = 0; opened >= 0 && waits < MRW_DISK_LOCK_SECONDS * 200; waits++) {
        if (flock(opened, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 200}, NULL);
    }
    mrw_disk_unlock(opened);
    return opened < 0;
}

void mrw_disk_unlock(intptr_t lock)
{
    if (lock >= 0)
        close((int)lock);
}

bool mrw_disk_is_read_only(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES;
}

int mrw_disk_create(const char *path, const char *model)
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

bool mrw_disk_write(int file, const char *bytes, size_t size)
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

bool mrw_disk_flush(int file)
{
    /* EINVAL is from a file system that has nothing to flush to. */
    return fsync(file) == 0 || errno == EINVAL;
}

bool mrw_disk_close(int file)
{
    return close(file) == 0;
}

bool mrw_disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

#endif

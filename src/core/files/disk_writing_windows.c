#include "core/files/disk_writing.h"

#ifdef _WIN32

#include "core/base/error.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

void mrw_disk_make_folder(const char *path)
{
    CreateDirectoryA(path, NULL);
}

static bool has_attribute(const char *path, DWORD attribute)
{
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

bool mrw_disk_follow_link(char path[MRW_MAX_PATH], mrw_error *error)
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
bool mrw_disk_lock(const char *folder, intptr_t *lock)
{
    (void)folder;
    HANDLE mutex = CreateMutexA(NULL, FALSE, "marrow-save");
    *lock = (intptr_t)mutex;
    if (!mutex || WaitForSingleObject(mutex, MRW_DISK_LOCK_SECONDS * 1000) != WAIT_TIMEOUT)
        return true;
    CloseHandle(mutex);
    return false;
}

void mrw_disk_unlock(intptr_t lock)
{
    if (lock) {
        ReleaseMutex((HANDLE)lock);
        CloseHandle((HANDLE)lock);
    }
}

bool mrw_disk_is_read_only(const char *path)
{
    return has_attribute(path, FILE_ATTRIBUTE_READONLY);
}

/* Permissions come from the folder. */
int mrw_disk_create(const char *path, const char *model)
{
    (void)model;
    return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                 _S_IREAD | _S_IWRITE);
}

bool mrw_disk_write(int file, const char *bytes, size_t size)
{
    /* A short write sets no cause, and has only this one. */
    errno = ENOSPC;
    return _write(file, bytes, (unsigned)size) == (int)size;
}

bool mrw_disk_flush(int file)
{
    return _commit(file) == 0;
}

bool mrw_disk_close(int file)
{
    return _close(file) == 0;
}

bool mrw_disk_rename(const char *from, const char *to)
{
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    /* Most often another program has the file open. */
    errno = EACCES;
    return false;
}

#endif

#include "core/io/disk.h"

#include "core/base/base.h"

#include <errno.h>
#include <stdlib.h>

bool mrw_join_path(char path[MRW_MAX_PATH], const char *folder, const char *name, mrw_error *error)
{
    size_t length = strlen(folder), name_size = strlen(name) + 1;
    if (length + 1 + name_size > MRW_MAX_PATH)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the path is longer than %d bytes",
                        MRW_MAX_PATH - 1);
    memmove(path, folder, length + 1);
    if (length > 0 && !mrw_is_separator(path[length - 1]))
        path[length++] = '/';
    memcpy(path + length, name, name_size);
    return true;
}

static bool add_item(const char *name, mrw_disk_kind kind, mrw_arena *arena,
                     const mrw_disk_item **first, mrw_error *error)
{
    if (*name == '.')
        return true;
    size_t size = strlen(name) + 1;
    mrw_disk_item *item = mrw_arena_allocate(arena, 1, sizeof *item + size, error);
    if (!item)
        return false;
    *item = (mrw_disk_item){*first, memcpy(item + 1, name, size), kind};
    *first = item;
    return true;
}

#ifdef _WIN32

#include <windows.h>

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static mrw_disk_kind kind_of(DWORD attributes)
{
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? MRW_DISK_FOLDER : MRW_DISK_FILE;
}

mrw_disk_status mrw_disk_examine(const char *path)
{
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &data))
        return (mrw_disk_status){MRW_DISK_OTHER, {0, 0}, 0, 0};
    FILETIME time = data.ftLastWriteTime;
    return (mrw_disk_status){.kind = kind_of(data.dwFileAttributes),
                             .stamp = {join_halves(data.nFileSizeHigh, data.nFileSizeLow),
                                       join_halves(time.dwHighDateTime, time.dwLowDateTime)}};
}

bool mrw_disk_list(const char *folder, mrw_arena *arena, const mrw_disk_item **first,
                   mrw_error *error)
{
    *first = NULL;
    char pattern[MRW_MAX_PATH];
    if (!mrw_join_path(pattern, folder, "*", error))
        return false;
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(pattern, &found);
    if (search == INVALID_HANDLE_VALUE)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "it cannot be listed");
    bool added;
    do {
        added = add_item(found.cFileName, kind_of(found.dwFileAttributes), arena, first, error);
    } while (added && FindNextFileA(search, &found));
    FindClose(search);
    return added;
}

bool mrw_disk_resolve(const char *path, char absolute[MRW_MAX_PATH])
{
    return _fullpath(absolute, *path ? path : ".", MRW_MAX_PATH) != NULL;
}

bool mrw_disk_cache_folder(char path[MRW_MAX_PATH])
{
    const char *folder = getenv("LOCALAPPDATA");
    return folder && *folder && mrw_join_path(path, "", folder, NULL);
}

#else

#include <dirent.h>
#include <sys/stat.h>

mrw_disk_status mrw_disk_examine(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (mrw_disk_status){MRW_DISK_OTHER, {0, 0}, 0, 0};
    uint64_t modified =
        (uint64_t)status.st_mtim.tv_sec * 1000000000u + (uint64_t)status.st_mtim.tv_nsec;
    return (mrw_disk_status){S_ISREG(status.st_mode)   ? MRW_DISK_FILE
                             : S_ISDIR(status.st_mode) ? MRW_DISK_FOLDER
                                                       : MRW_DISK_OTHER,
                             {(uint64_t)status.st_size, modified},
                             status.st_dev,
                             status.st_ino};
}

/* The listing itself usually tells, which saves a system call for each file. */
static mrw_disk_kind kind_of(const char *folder, const struct dirent *entry)
{
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR)
        return entry->d_type == DT_REG ? MRW_DISK_FILE : MRW_DISK_FOLDER;
    char path[MRW_MAX_PATH];
    return mrw_join_path(path, folder, entry->d_name, NULL) ? mrw_disk_examine(path).kind
                                                            : MRW_DISK_OTHER;
}

bool mrw_disk_list(const char *folder, mrw_arena *arena, const mrw_disk_item **first,
                   mrw_error *error)
{
    *first = NULL;
    DIR *stream = opendir(*folder ? folder : ".");
    if (!stream)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "it cannot be listed: %s", strerror(errno));
    bool added = true;
    for (const struct dirent *entry; added && (entry = readdir(stream));)
        added = add_item(entry->d_name, kind_of(folder, entry), arena, first, error);
    closedir(stream);
    return added;
}

bool mrw_disk_resolve(const char *path, char absolute[MRW_MAX_PATH])
{
    return realpath(*path ? path : ".", absolute) != NULL;
}

bool mrw_disk_cache_folder(char path[MRW_MAX_PATH])
{
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (folder && *folder == '/')
        return mrw_join_path(path, "", folder, NULL);
    return home && *home && mrw_join_path(path, home, ".cache", NULL);
}

#endif

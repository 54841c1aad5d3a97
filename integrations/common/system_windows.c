#include "system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <stdlib.h>

/* Passes on the result of a call to Windows, with the cause of a failure in errno. */
static bool succeeded(bool result)
{
    if (result)
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        errno = ENOENT;
        break;
    case ERROR_DIRECTORY:
        errno = ENOTDIR;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EACCES;
    }
    return false;
}

/* _isatty would count NUL. */
bool is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

/* The console outlives the program. */
static UINT shells_code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(shells_code_page);
}

/* Text mode would recode a console's bytes, and with no buffer they would reach it one by one, as
 * parts of characters. */
static void prepare_stream(FILE *stream)
{
    _setmode(_fileno(stream), _O_BINARY);
    if (is_terminal(stream))
        setvbuf(stream, NULL, _IOFBF, 1 << 16);
}

void prepare_output(void)
{
    prepare_stream(stdout);
    prepare_stream(stderr);
    shells_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(GetACP()))
        atexit(restore_console);
}

/* Takes what a call that writes a path returned. */
static bool finish_path(char path[PATH_SIZE], DWORD length)
{
    errno = ENAMETOOLONG;
    if (!succeeded(length > 0) || length >= PATH_SIZE)
        return false;
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}

bool get_program_path(char path[PATH_SIZE])
{
    char launched[PATH_SIZE];
    return finish_path(launched, GetModuleFileNameA(NULL, launched, PATH_SIZE)) &&
           resolve_path(launched, path);
}

uint64_t get_peak_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

bool is_separator(char letter)
{
    return letter == '/' || letter == '\\' || letter == ':';
}

bool is_absolute(const char *path)
{
    return *path && (is_separator(*path) || path[1] == ':');
}

/* A file or a folder, only to ask about it. */
static bool open_handle(const char *path, HANDLE *file)
{
    *file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return succeeded(*file != INVALID_HANDLE_VALUE);
}

bool resolve_path(const char *path, char resolved[PATH_SIZE])
{
    HANDLE file;
    if (!open_handle(path, &file))
        return false;
    bool found = finish_path(resolved, GetFinalPathNameByHandleA(file, resolved, PATH_SIZE, 0));
    CloseHandle(file);
    if (!found)
        return make_absolute(path, resolved); /* some drivers cannot say */
    /* It comes as //?/C:/a or //?/UNC/server/a, forms in which ".." means nothing. */
    bool is_remote = strncmp(resolved, "//?/UNC/", 8) == 0;
    const char *rest = resolved + (is_remote ? 8 : 4);
    memmove(resolved + (is_remote ? 2 : 0), rest, strlen(rest) + 1);
    return true;
}

bool make_absolute(const char *path, char absolute[PATH_SIZE])
{
    return finish_path(absolute, GetFullPathNameA(path, PATH_SIZE, absolute, NULL));
}

file_status examine_file(const char *path)
{
    file_status status = {FILE_KIND_MISSING, 0, {0, 0}};
    HANDLE file;
    if (!open_handle(path, &file))
        return status;
    BY_HANDLE_FILE_INFORMATION info;
    status.kind = FILE_KIND_OTHER;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info))
        status = (file_status){
            info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_KIND_FOLDER : FILE_KIND_REGULAR,
            (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
            {info.dwVolumeSerialNumber, (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow}};
    CloseHandle(file);
    return status;
}

bool path_exists(const char *path)
{
    return succeeded(GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES);
}

bool rename_file(const char *from, const char *to)
{
    return succeeded(MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

bool make_hard_link(const char *from, const char *to)
{
    return succeeded(CreateHardLinkA(to, from, NULL));
}

/* Permissions come from the folder. */
void copy_permissions(const char *from, const char *to)
{
    (void)from;
    (void)to;
}

/* tmpfile would use the root of the drive, where only an administrator may write. */
FILE *open_temporary_file(void)
{
    char folder[PATH_SIZE], path[PATH_SIZE];
    return succeeded(GetTempPathA(sizeof folder, folder) &&
                     GetTempFileNameA(folder, "mrw", 0, path))
               ? fopen(path, "w+bD")
               : NULL;
}

/* The narrow search has room for 260 bytes of a name, which is 86 letters of some scripts. */
bool list_folder(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char text[PATH_SIZE];
    WCHAR pattern[PATH_SIZE];
    snprintf(text, sizeof text, "%s%s", path,
             !*path || is_separator(path[strlen(path) - 1]) ? "*" : "/*");
    MultiByteToWideChar(CP_ACP, 0, text, -1, pattern, PATH_SIZE);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if (!succeeded(search != INVALID_HANDLE_VALUE))
        return false;
    do {
        WideCharToMultiByte(CP_ACP, 0, found.cFileName, -1, text, sizeof text, NULL, NULL);
        if (strcmp(text, ".") != 0 && strcmp(text, "..") != 0)
            visit(user, text);
    } while (FindNextFileW(search, &found));
    FindClose(search);
    return true;
}

bool make_folder(const char *path)
{
    return succeeded(CreateDirectoryA(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS);
}

bool change_folder(const char *path)
{
    return succeeded(SetCurrentDirectoryA(path));
}

void remove_empty_folder(const char *path)
{
    RemoveDirectoryA(path);
}

/* Windows cannot lock a folder, so one lock stands for them all. */
bool lock_folder(const char *path, intptr_t *lock)
{
    errno = ENOTDIR;
    if (examine_file(path).kind != FILE_KIND_FOLDER)
        return false;
    HANDLE mutex = CreateMutexA(NULL, FALSE, "marrow-install");
    *lock = (intptr_t)mutex;
    return succeeded(mutex && WaitForSingleObject(mutex, INFINITE) != WAIT_FAILED);
}

/* Each rename was written through. */
void unlock_folder(intptr_t lock)
{
    ReleaseMutex((HANDLE)lock);
    CloseHandle((HANDLE)lock);
}

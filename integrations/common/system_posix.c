#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void prepare_output(void)
{
    /* So that a limit on the size of files is an error, which leaves nothing behind. */
    signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool get_program_path(char path[PATH_SIZE])
{
    return resolve_path("/proc/self/exe", path);
}

uint64_t get_peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (uint64_t)usage.ru_maxrss;
}

bool is_separator(char letter)
{
    return letter == '/';
}

bool is_absolute(const char *path)
{
    return *path == '/';
}

bool resolve_path(const char *path, char resolved[PATH_SIZE])
{
    return realpath(path, resolved) != NULL;
}

bool make_absolute(const char *path, char absolute[PATH_SIZE])
{
    *absolute = '\0';
    if (!is_absolute(path) && !getcwd(absolute, PATH_SIZE))
        return false;
    size_t used = strlen(absolute), room = PATH_SIZE - used;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(absolute + used, room, "%s%s", used > 1 ? "/" : "", path) < room;
}

file_status examine_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_status){FILE_KIND_MISSING, 0, {0, 0}};
    return (file_status){S_ISREG(status.st_mode)   ? FILE_KIND_REGULAR
                         : S_ISDIR(status.st_mode) ? FILE_KIND_FOLDER
                                                   : FILE_KIND_OTHER,
                         (uint64_t)status.st_size,
                         {status.st_dev, status.st_ino}};
}

bool path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool rename_file(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool make_hard_link(const char *from, const char *to)
{
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0;
}

void copy_permissions(const char *from, const char *to)
{
    struct stat status;
    if (stat(from, &status) == 0)
        chmod(to, status.st_mode & 0777);
}

FILE *open_temporary_file(void)
{
    return tmpfile();
}

bool list_folder(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    DIR *stream = opendir(*path ? path : ".");
    if (!stream)
        return false;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(user, entry->d_name);
    }
    closedir(stream);
    return true;
}

bool make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool change_folder(const char *path)
{
    return chdir(path) == 0;
}

void remove_empty_folder(const char *path)
{
    rmdir(path);
}

bool lock_folder(const char *path, intptr_t *lock)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    *lock = folder;
    return folder >= 0;
}

void unlock_folder(intptr_t lock)
{
    fsync((int)lock);
    close((int)lock);
}

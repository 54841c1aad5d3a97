#include "core/files/directory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

/* Windows already ignores case and takes both slashes. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the other systems respell it. */
bool mrw_match_case(char *path, mrw_error *error)
{
    (void)path;
    (void)error;
    return true;
}

#else

#include <dirent.h>

/* Respells `name`, the end of `path`, as its folder lists it. With no match it is left alone. */
static bool match_step(char *path, char *name, mrw_error *error)
{
    char first_letter = *name;
    *name = '\0';
    DIR *folder = opendir(name == path ? "." : path);
    *name = first_letter;
    if (!folder)
        return true;

    bool matched = false, ambiguous = false;
    for (struct dirent *entry; !ambiguous && (entry = readdir(folder));) {
        if (!mrw_equal_ignoring_case(entry->d_name, name))
            continue;
        ambiguous = matched;
        if (ambiguous)
            mrw_set_error(error, MRW_ERROR_UNREADABLE,
                          "it could mean %s or %s, which differ only in case; rename one", name,
                          entry->d_name);
        memmove(name, entry->d_name, strlen(name));
        matched = true;
    }
    closedir(folder);
    return !ambiguous;
}

bool mrw_match_case(char *path, mrw_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    for (char *step = path; *step;) {
        char *end = step + strcspn(step, "/\\");
        bool last = *end == '\0';
        *end = '\0';
        if (end > step && stat(path, &status) != 0 && !match_step(path, step, error))
            return false;
        if (last)
            break;
        *end = '/';
        step = end + 1;
    }
    return true;
}

#endif

static bool fail_with_errno(mrw_error *error)
{
    if (errno == ENOENT || errno == ENOTDIR)
        return MRW_FAIL(error, MRW_ERROR_NOT_FOUND, "no such file");
    return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
}

static bool locate(void *user, const char *path, char *located, size_t size, mrw_error *error)
{
    const char *root = user;
    if (root && mrw_path_leaves_root(path))
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "the path leads out of %s", root);
    int length = snprintf(located, size, "%s%s%s", root ? root : "", root ? "/" : "", path);
    if (length < 0 || (size_t)length >= size)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the path is longer than %d bytes", (int)size - 1);
    return mrw_match_case(located, error);
}

FILE *mrw_directory_open(const char *root, const char *path, uint64_t *size, mrw_error *error)
{
    char located[MRW_MAX_PATH];
    struct stat status;
    if (!locate((void *)root, path, located, sizeof located, error))
        return NULL;
    /* Opening a pipe would wait for ever. */
    if (stat(located, &status) == 0 && (status.st_mode & S_IFMT) != S_IFREG) {
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "it is a folder or a device, not a file");
        return NULL;
    }
    /* The size is that of the open file, since a save may just have replaced the other. */
    FILE *file = fopen(located, "rb");
    if (file && fstat(fileno(file), &status) == 0) {
        *size = (uint64_t)status.st_size;
        return file;
    }
    fail_with_errno(error);
    if (file)
        fclose(file);
    return NULL;
}

static void *open_file(void *root, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    return mrw_directory_open(root, request->path, size, error);
}

static bool read_file(void *root, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)root;
    (void)error;
    return fread(destination, 1, size, file) == size;
}

static void close_file(void *root, void *file)
{
    (void)root;
    fclose(file);
}

mrw_files mrw_directory_files(char *root)
{
    return (mrw_files){open_file, read_file, close_file, root, locate};
}

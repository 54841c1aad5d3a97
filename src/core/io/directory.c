#include "core/io/directory.h"

#include "core/base/base.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#ifdef _WIN32

/* Windows already ignores case and takes both slashes. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the other systems respell it. */
bool mrw_match_case(mrw_directory *directory, char *path, mrw_error *error)
{
    (void)directory;
    (void)path;
    (void)error;
    return true;
}

#else

#include <dirent.h>
#include <stdlib.h>
#include <time.h>

/* A smaller folder is read again about as fast as it is looked up. */
#define FEWEST_KEPT_NAMES 128

/* A folder's clock ticks, so one that has only just changed may change again and not show it. */
static bool has_settled(mrw_stamp stamp)
{
    const int64_t second = 1000000000, modified = (int64_t)stamp.modified;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return llabs(now.tv_sec * second + now.tv_nsec - modified) >
           (modified % second ? second / 50 : 2 * second);
}

static int compare_names(const void *a, const void *b)
{
    return mrw_compare_names(*(const char *const *)a, *(const char *const *)b);
}

/* Without the memory for it, the folder is read again next time. */
static void keep_names(mrw_directory *directory, const char *folder, mrw_disk_status status)
{
    mrw_folder_names *kept = &directory->kept[directory->next_kept++ % MRW_KEPT_FOLDERS];
    mrw_arena_release(&kept->arena);
    *kept = (mrw_folder_names){.arena.allocator = directory->allocator};
    const mrw_disk_item *first;
    if (!mrw_disk_list(folder, &kept->arena, &first, NULL))
        return;
    for (const mrw_disk_item *item = first; item; item = item->next)
        kept->count++;
    kept->names = mrw_arena_allocate(&kept->arena, kept->count, sizeof *kept->names, NULL);
    if (!kept->names)
        return;
    for (const char **name = kept->names; first; first = first->next)
        *name++ = first->name;
    qsort((void *)kept->names, kept->count, sizeof *kept->names, compare_names);
    kept->status = status;
}

static const mrw_folder_names *find_kept(const mrw_directory *directory, mrw_disk_status status)
{
    for (size_t i = 0; directory && i < MRW_KEPT_FOLDERS; i++) {
        const mrw_disk_status *old = &directory->kept[i].status;
        if (old->kind == MRW_DISK_FOLDER && old->device == status.device &&
            old->inode == status.inode && old->stamp.modified == status.stamp.modified)
            return &directory->kept[i];
    }
    return NULL;
}

/* Respells `name` as `listed`, if that is the first which matches it. */
static bool consider(char *name, const char *listed, bool *matched, mrw_error *error)
{
    if (!mrw_equal_ignoring_case(listed, name))
        return true;
    if (*matched)
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE,
                        "it could mean %s or %s, which differ only in case; rename one", name,
                        listed);
    memmove(name, listed, strlen(name));
    *matched = true;
    return true;
}

static bool match_kept(const mrw_folder_names *kept, char *name, mrw_error *error)
{
    const char **found = bsearch((const void *)&name, (void *)kept->names, kept->count,
                                 sizeof *kept->names, compare_names);
    bool matched = false;
    return !found ||
           (consider(name, *found, &matched, error) &&
            (found == kept->names || consider(name, found[-1], &matched, error)) &&
            (found + 1 == kept->names + kept->count || consider(name, found[1], &matched, error)));
}

/* Respells `name`, the end of `path`, as its folder lists it. With no match it is left alone. */
static bool match_step(mrw_directory *directory, const char *path, char *name, mrw_error *error)
{
    char folder[MRW_MAX_PATH + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    mrw_disk_status status = mrw_disk_examine(folder);
    const mrw_folder_names *kept = find_kept(directory, status);
    if (kept && *name != '.')
        return match_kept(kept, name, error);
    DIR *stream = opendir(folder);
    if (!stream)
        return true;

    bool matched = false, is_clear = true;
    size_t count = 0;
    for (struct dirent *entry; is_clear && (entry = readdir(stream)); count++)
        is_clear = consider(name, entry->d_name, &matched, error);
    closedir(stream);
    if (!kept && directory && directory->allocator && count >= FEWEST_KEPT_NAMES &&
        has_settled(status.stamp))
        keep_names(directory, folder, status);
    return is_clear;
}

bool mrw_match_case(mrw_directory *directory, char *path, mrw_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    for (char *step = path; *step;) {
        char *end = step + strcspn(step, "/\\");
        bool last = *end == '\0';
        *end = '\0';
        if (end > step && stat(path, &status) != 0 && !match_step(directory, path, step, error))
            return false;
        if (last)
            break;
        *end = '/';
        step = end + 1;
    }
    return true;
}

#endif

static bool locate(void *user, const char *path, char *located, size_t size, mrw_error *error)
{
    mrw_directory *directory = user;
    const char *root = directory ? directory->root : NULL;
    if (root && mrw_path_leaves_root(path))
        return MRW_FAIL(error, MRW_ERROR_UNREADABLE, "the path leads out of %s", root);
    int length = snprintf(located, size, "%s%s%s", root ? root : "", root ? "/" : "", path);
    if (length < 0 || (size_t)length >= size)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the path is longer than %d bytes", (int)size - 1);
    return mrw_match_case(directory, located, error);
}

FILE *mrw_directory_open(mrw_directory *directory, const char *path, uint64_t *size,
                         mrw_error *error)
{
    char located[MRW_MAX_PATH];
    struct stat status;
    if (!locate(directory, path, located, sizeof located, error))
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
        if (directory)
            mrw_observe_read(&directory->observer, located);
        return file;
    }
    if (errno == ENOENT || errno == ENOTDIR)
        mrw_set_error(error, MRW_ERROR_NOT_FOUND, "no such file");
    else
        mrw_set_error(error, MRW_ERROR_UNREADABLE, "%s", strerror(errno));
    if (file)
        fclose(file);
    return NULL;
}

static void *open_file(void *user, const mrw_file_request *request, uint64_t *size,
                       mrw_error *error)
{
    return mrw_directory_open(user, request->path, size, error);
}

static bool read_file(void *user, void *file, void *destination, size_t size, mrw_error *error)
{
    (void)user;
    (void)error;
    return fread(destination, 1, size, file) == size;
}

static void close_file(void *user, void *file)
{
    (void)user;
    fclose(file);
}

mrw_files mrw_directory_files(mrw_directory *directory)
{
    return (mrw_files){open_file, read_file, close_file, directory, locate};
}

void mrw_directory_forget(mrw_directory *directory)
{
    for (size_t i = 0; i < MRW_KEPT_FOLDERS; i++) {
        mrw_arena_release(&directory->kept[i].arena);
        directory->kept[i] = (mrw_folder_names){0};
    }
}

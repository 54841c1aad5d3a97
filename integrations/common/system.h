/* What the tools need of the system, beyond ISO C. Paths are UTF-8 on Windows, by the programs'
 * manifest. A failure leaves its cause in errno. */
#ifndef MARROW_COMMON_SYSTEM_H
#define MARROW_COMMON_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef _MSC_VER
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#endif

#define PATH_SIZE 4096

/* The process */

/* Comes first in main. A terminal then takes UTF-8, and a pipe or a file gets the bytes as they
 * are. On Windows, what must be seen at once needs fflush, even on standard error. */
void prepare_output(void);

bool is_terminal(FILE *stream);
bool get_program_path(char path[PATH_SIZE]);
uint64_t get_peak_memory(void);

/* Paths */

/* Whether a name ends there: a slash, and on Windows also a backslash or a drive's colon. */
bool is_separator(char letter);

bool is_absolute(const char *path);

/* Both give forward slashes. The first follows links, and the second leaves them be. */
bool resolve_path(const char *path, char resolved[PATH_SIZE]);
bool make_absolute(const char *path, char absolute[PATH_SIZE]);

/* Files */

typedef enum file_kind {
    FILE_KIND_MISSING, /* or out of reach */
    FILE_KIND_REGULAR,
    FILE_KIND_FOLDER,
    FILE_KIND_OTHER
} file_kind;

/* What tells one file from another, under any name or link. */
typedef struct file_identity {
    uint64_t device, number;
} file_identity;

typedef struct file_status {
    file_kind kind;
    uint64_t size;
    file_identity identity;
} file_status;

static inline bool is_same_file(file_identity a, file_identity b)
{
    return a.device == b.device && a.number == b.number;
}

/* It follows links. */
file_status examine_file(const char *path);

/* A broken link exists. */
bool path_exists(const char *path);

/* Over any file of the new name, in one step. */
bool rename_file(const char *from, const char *to);

bool make_hard_link(const char *from, const char *to);
void copy_permissions(const char *from, const char *to);

/* For writing and reading back. It goes when it is closed, or the program ends. */
FILE *open_temporary_file(void);

/* Folders */

/* Each name but "." and "..", in no order. An empty path is the current folder. */
bool list_folder(const char *path, void (*visit)(void *user, const char *name), void *user);

/* It is no failure that the name is taken. */
bool make_folder(const char *path);

bool change_folder(const char *path);
void remove_empty_folder(const char *path);

/* Waits for any other process that holds the lock. Unlocking flushes the folder's names. */
bool lock_folder(const char *path, intptr_t *lock);
void unlock_folder(intptr_t lock);

#endif

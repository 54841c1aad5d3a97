/* The default files: a directory, with names matched ignoring case and either kind of slash. */
#ifndef MRW_FILES_DIRECTORY_H
#define MRW_FILES_DIRECTORY_H

#include <marrow/files.h>

#define MRW_MAX_PATH 4096

/* `root` must outlive the result. If it is NULL, paths are taken as the system takes them. */
mrw_files mrw_directory_files(char *root);

#endif

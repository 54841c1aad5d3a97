#include "core/files/disk_writing.h"

#include "core/base/text.h"

void mrw_disk_make_folders(char *path)
{
    for (char *at = path + 1; *at; at++) {
        char letter = *at;
        if (mrw_is_separator(letter)) {
            *at = '\0';
            mrw_disk_make_folder(path);
            *at = letter;
        }
    }
}

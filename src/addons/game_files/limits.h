/* What a stranger's archives may cost. docs/reference/files.md states the same. */
#ifndef MRW_GAME_FILES_LIMITS_H
#define MRW_GAME_FILES_LIMITS_H

#define MRW_LIMIT_NAME 255                  /* bytes in a name, and in a folder's own */
#define MRW_LIMIT_ARCHIVE_BYTES 4240000000u /* as in Quake 3 */
#define MRW_LIMIT_ARCHIVE_ENTRIES 65536u    /* as in Xash3D */
#define MRW_LIMIT_ZIP_DIRECTORY_BYTES (16u << 20)
#define MRW_LIMIT_ENTRY_BYTES (256u << 20)
#define MRW_LIMIT_FOLDER_ENTRIES 1048576u /* files and folders below one that is mounted */
#define MRW_LIMIT_GAME_ENTRIES 16777216u
#define MRW_LIMIT_PURE_ARCHIVES 4096u
#define MRW_LIMIT_OPEN_FILES 16
#define MRW_LIMIT_FALLBACKS 8
#define MRW_LIMIT_LIBLIST_BYTES (1u << 20)

#endif

/* The textures of a WAD3 file. */
#ifndef MRW_PREVIEW_WAD_H
#define MRW_PREVIEW_WAD_H

#include <marrow/files.h>

#define MRW_LIMIT_WAD_BYTES (256u << 20)
#define MRW_WAD_NAME_SIZE 16

/* A file whose directory has been checked. It borrows the bytes. */
typedef struct mrw_wad {
    const uint8_t *bytes;
    size_t size;
    const uint8_t *directory;
    uint32_t lump_count;
} mrw_wad;

/* One texture. It points into the file. */
typedef struct mrw_wad_texture {
    uint32_t width, height;
    const uint8_t *indices; /* top row first */
    const uint8_t *palette;
    uint32_t color_count; /* 256 at most */
} mrw_wad_texture;

bool mrw_wad_open(mrw_wad *wad, const mrw_memory_file *file, mrw_error *error);

/* The name of a lump, which may fill its size with no terminator. NULL unless the lump is a texture
 * and is not compressed. */
const char *mrw_wad_texture_name(const mrw_wad *wad, uint32_t lump);

bool mrw_wad_read_texture(const mrw_wad *wad, uint32_t lump, mrw_wad_texture *texture,
                          mrw_error *error);

#endif

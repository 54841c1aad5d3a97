#include "addons/preview/wad.h"

#include "core/base/base.h"

#define WAD_MAX_LUMPS 65536u
#define WAD_MAX_SIDE 2048u
#define TEXTURE_LUMP 0x43

/* The start of the file. */
typedef struct wad_header {
    char magic[4];
    uint32_t lump_count, directory;
} wad_header;

/* One record of its directory. */
typedef struct wad_entry {
    uint32_t offset, stored_size, size;
    uint8_t type, compression, padding[2];
    char name[MRW_WAD_NAME_SIZE];
} wad_entry;

/* The smallest level is followed by a 16-bit count of colours, and then by those. */
typedef struct texture_header {
    char name[MRW_WAD_NAME_SIZE];
    uint32_t width, height;
    uint32_t levels[4]; /* from the start of the lump; each is half the size of the one before */
} texture_header;

static_assert(sizeof(wad_header) == 12 && sizeof(wad_entry) == 32 && sizeof(texture_header) == 40,
              "records must have the size that they have in the file");

bool mrw_wad_open(mrw_wad *wad, const mrw_memory_file *file, mrw_error *error)
{
    wad_header header = {0};
    memcpy(&header, file->data, MRW_MIN(file->size, sizeof header));
    if (memcmp(header.magic, "WAD2", 4) == 0)
        return MRW_FAIL(
            error, MRW_ERROR_UNSUPPORTED,
            "it is a WAD2 of Quake, whose textures have no colours; convert it to WAD3");
    if (memcmp(header.magic, "WAD3", 4) != 0)
        return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "it is not a WAD3 file");
    if (header.lump_count > WAD_MAX_LUMPS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it claims %u lumps, and the limit is %u",
                        header.lump_count, WAD_MAX_LUMPS);
    if (file->size < sizeof header ||
        header.directory + (uint64_t)header.lump_count * sizeof(wad_entry) > file->size)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT,
                        "its directory, %u lumps at offset %u, lies outside the file's %u bytes",
                        header.lump_count, header.directory, (unsigned)file->size);
    const uint8_t *bytes = file->data;
    *wad = (mrw_wad){bytes, file->size, bytes + header.directory, header.lump_count};
    return true;
}

const char *mrw_wad_texture_name(const mrw_wad *wad, uint32_t lump)
{
    assert(lump < wad->lump_count);
    const uint8_t *entry = wad->directory + lump * sizeof(wad_entry);
    if (entry[offsetof(wad_entry, type)] != TEXTURE_LUMP || entry[offsetof(wad_entry, compression)])
        return NULL;
    return (const char *)entry + offsetof(wad_entry, name);
}

static bool check_within(uint64_t end, size_t size, const char *part, mrw_error *error)
{
    return end <= size || MRW_FAIL(error, MRW_ERROR_CORRUPT, "the file ends within its %s", part);
}

bool mrw_wad_read_texture(const mrw_wad *wad, uint32_t lump, mrw_wad_texture *texture,
                          mrw_error *error)
{
    assert(lump < wad->lump_count);
    wad_entry entry;
    texture_header header;
    memcpy(&entry, wad->directory + lump * sizeof entry, sizeof entry);
    if (!check_within((uint64_t)entry.offset + sizeof header, wad->size, "header", error))
        return false;
    const uint8_t *bytes = wad->bytes + entry.offset;
    /* Tools disagree on what a lump's size includes, so the bound is the end of the file. */
    size_t size = wad->size - entry.offset;
    memcpy(&header, bytes, sizeof header);
    if (header.width - 1 >= WAD_MAX_SIDE || header.height - 1 >= WAD_MAX_SIDE)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it is %ux%u; each side must be 1 to %u",
                        header.width, header.height, WAD_MAX_SIDE);
    if (header.levels[0] < sizeof header || header.levels[3] < sizeof header)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it has a header, but no pixels");

    uint16_t color_count;
    uint64_t count_at = (uint64_t)header.levels[3] + (header.width / 8) * (header.height / 8);
    uint64_t palette_at = count_at + sizeof color_count;
    if (!check_within((uint64_t)header.levels[0] + header.width * header.height, size, "pixels",
                      error) ||
        !check_within(palette_at, size, "pixels", error))
        return false;
    memcpy(&color_count, bytes + count_at, sizeof color_count);
    if (color_count == 0 || color_count > 256)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its palette claims %u colours, not 1 to 256",
                        color_count);
    if (!check_within(palette_at + color_count * 3u, size, "palette", error))
        return false;
    *texture = (mrw_wad_texture){header.width, header.height, bytes + header.levels[0],
                                 bytes + palette_at, color_count};
    return true;
}

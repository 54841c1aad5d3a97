/* A backdrop's textures, from a WAD3 file. */
#include "addons/preview/backdrop.h"

#include "core/base/base.h"

#define WAD_MAX_LUMPS 65536u
#define WAD_MAX_SIDE 2048u
#define MAX_TEXELS (32u << 20)
#define NAME_SIZE 16
#define PALETTE_BYTES 768u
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
    char name[NAME_SIZE];
} wad_entry;

/* The smallest level is followed by a 16-bit count of colours, and then by those. */
typedef struct texture_header {
    char name[NAME_SIZE];
    uint32_t width, height;
    uint32_t levels[4]; /* from the start of the lump; each is half the size of the one before */
} texture_header;

static_assert(sizeof(wad_header) == 12 && sizeof(wad_entry) == 32 && sizeof(texture_header) == 40,
              "records must have the size that they have in the file");

static bool check_within(uint64_t end, size_t size, const char *part, mrw_error *error)
{
    return end <= size || MRW_FAIL(error, MRW_ERROR_CORRUPT, "the file ends within its %s", part);
}

static bool read_texture(mrw_backdrop *backdrop, mrw_backdrop_surface *surface,
                         const mrw_memory_file *file, uint32_t offset,
                         const mrw_allocator *allocator, mrw_error *error)
{
    texture_header header;
    if (!check_within((uint64_t)offset + sizeof header, file->size, "header", error))
        return false;
    const uint8_t *bytes = (const uint8_t *)file->data + offset;
    /* Tools disagree on what a lump's size includes, so the bound is the end of the file. */
    size_t size = file->size - offset;
    memcpy(&header, bytes, sizeof header);
    if (header.width - 1 >= WAD_MAX_SIDE || header.height - 1 >= WAD_MAX_SIDE)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "it is %ux%u; each side must be 1 to %u",
                        header.width, header.height, WAD_MAX_SIDE);
    if (header.levels[0] < sizeof header || header.levels[3] < sizeof header)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "it has a header, but no pixels");

    uint16_t color_count;
    uint32_t texels = header.width * header.height;
    uint64_t count_at = (uint64_t)header.levels[3] + (header.width / 8) * (header.height / 8);
    uint64_t palette_at = count_at + sizeof color_count;
    if (!check_within((uint64_t)header.levels[0] + texels, size, "pixels", error) ||
        !check_within(palette_at, size, "pixels", error))
        return false;
    memcpy(&color_count, bytes + count_at, sizeof color_count);
    if (color_count == 0 || color_count > 256)
        return MRW_FAIL(error, MRW_ERROR_CORRUPT, "its palette claims %u colours, not 1 to 256",
                        color_count);
    if (!check_within(palette_at + color_count * 3u, size, "palette", error))
        return false;

    backdrop->texel_count += texels;
    if (backdrop->texel_count > MAX_TEXELS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the backdrop passes the limit of %u texels",
                        MAX_TEXELS);
    surface->indices = mrw_allocate_zeroed(allocator, texels + PALETTE_BYTES, 1, error);
    if (!surface->indices)
        return false;
    memcpy(surface->indices, bytes + header.levels[0], texels);
    memcpy(surface->indices + texels, bytes + palette_at, (size_t)color_count * 3);
    surface->width = header.width;
    surface->height = header.height;
    backdrop->info.texture_count++;
    return true;
}

bool mrw_wad_read(mrw_backdrop *backdrop, const mrw_memory_file *file,
                  const mrw_allocator *allocator, mrw_error *error)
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

    const uint8_t *directory = (const uint8_t *)file->data + header.directory;
    for (uint32_t lump = 0; lump < header.lump_count; lump++) {
        wad_entry entry;
        memcpy(&entry, directory + lump * sizeof entry, sizeof entry);
        if (entry.type != TEXTURE_LUMP || entry.compression)
            continue;
        mrw_backdrop_surface *surface = mrw_obj_find_surface(backdrop, entry.name, NAME_SIZE);
        if (!surface || surface->indices || surface->corner_count == 0)
            continue;
        if (!read_texture(backdrop, surface, file, entry.offset, allocator, error))
            return MRW_FAIL_IN(error, "texture %.*s", NAME_SIZE, entry.name);
    }
    return true;
}

/* The A/B verdict. The share of differing pixels alone misleads, since edges always differ a
 * little: a real fault is a dense patch that is all brighter, or all darker. */
#include "cli_host.h"
#include "picture.h"

#include <stb_image.h>

#define LARGEST_FILE (512u << 20)
#define TOLERANCE 12
#define ALLOWED_PER_THOUSAND 2u
#define TILE_SIDE 16u
#define DENSE_PERCENT 15u
#define FAULT_PIXELS 64u
#define FAULT_BIAS_PERCENT 60

/* How much two pictures differ in one area. */
typedef struct tally {
    uint32_t pixels, differing;
    int64_t change, magnitude; /* over the channels of the differing pixels */
} tally;

/* A tally for each tile of the picture. They are kept. */
typedef struct tiling {
    tally *tiles;
    uint32_t columns, rows;
} tiling;

static tally compare_pixel(const uint8_t *a, const uint8_t *b)
{
    tally found = {.pixels = 1};
    for (int channel = 0; channel < 3; channel++) {
        int change = b[channel] - a[channel];
        found.differing |= abs(change) > TOLERANCE;
        found.change += change;
        found.magnitude += abs(change);
    }
    return found.differing ? found : (tally){.pixels = 1};
}

static void add(tally *sum, tally part)
{
    *sum = (tally){sum->pixels + part.pixels, sum->differing + part.differing,
                   sum->change + part.change, sum->magnitude + part.magnitude};
}

/* Also turns `a` into the picture of the differences: red where `b` is brighter, blue darker. */
static tiling compare_tiles(picture *a, const picture *b, tally *total)
{
    tiling grid = {NULL, (a->width + TILE_SIDE - 1) / TILE_SIDE,
                   (a->height + TILE_SIDE - 1) / TILE_SIDE};
    grid.tiles = keep(allocate((size_t)grid.columns * grid.rows, sizeof *grid.tiles));
    for (size_t i = 0; i < pixel_count(a); i++) {
        uint8_t *pixel = a->pixels + i * 4;
        tally found = compare_pixel(pixel, b->pixels + i * 4);
        add(&grid.tiles[i / a->width / TILE_SIDE * grid.columns + i % a->width / TILE_SIDE], found);
        add(total, found);

        uint8_t dimmed = (uint8_t)((pixel[0] + pixel[1] + pixel[2]) / 9);
        pixel[0] = found.differing && found.change >= 0 ? 255 : dimmed;
        pixel[1] = dimmed;
        pixel[2] = found.differing && found.change < 0 ? 255 : dimmed;
    }
    return grid;
}

static bool is_dense(const tally *tile)
{
    return tile->differing > 0 && tile->differing * 100 >= tile->pixels * DENSE_PERCENT;
}

/* Sums the dense tiles that touch `first`, corners included, and empties them. */
static tally take_cluster(tiling *grid, uint32_t first, uint32_t *pending)
{
    tally cluster = grid->tiles[first];
    grid->tiles[first] = (tally){0};
    pending[0] = first;
    for (size_t count = 1; count > 0;) {
        uint32_t tile = pending[--count];
        for (uint32_t around = 0; around < 9; around++) {
            uint32_t x = tile % grid->columns + around % 3 - 1;
            uint32_t y = tile / grid->columns + around / 3 - 1;
            uint32_t neighbour = y * grid->columns + x;
            if (x < grid->columns && y < grid->rows && is_dense(&grid->tiles[neighbour])) {
                add(&cluster, grid->tiles[neighbour]);
                grid->tiles[neighbour] = (tally){0};
                pending[count++] = neighbour;
            }
        }
    }
    return cluster;
}

static uint32_t print_faults(tiling *grid)
{
    uint32_t tile_count = grid->columns * grid->rows, faults = 0;
    uint32_t *pending = allocate(tile_count, sizeof *pending);
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        if (!is_dense(&grid->tiles[tile]))
            continue;
        tally cluster = take_cluster(grid, tile, pending);
        if (cluster.differing >= FAULT_PIXELS &&
            llabs(cluster.change) * 100 >= cluster.magnitude * FAULT_BIAS_PERCENT) {
            printf("A cluster of %u pixels near %u,%u is %s.\n", cluster.differing,
                   tile % grid->columns * TILE_SIDE, tile / grid->columns * TILE_SIDE,
                   cluster.change > 0 ? "brighter" : "darker");
            faults++;
        }
    }
    free(pending);
    return faults;
}

static bool judge(picture *a, const picture *b)
{
    tally total = {0};
    tiling grid = compare_tiles(a, b, &total);
    printf("%u of %u pixels differ (%.3f%%; 0.2%% may).\n", total.differing, total.pixels,
           100.0 * total.differing / total.pixels);
    bool passed = print_faults(&grid) == 0 &&
                  total.differing * UINT64_C(1000) <= (uint64_t)total.pixels * ALLOWED_PER_THOUSAND;
    puts(passed ? "PASS" : "FAIL");
    return passed;
}

static bool decode(picture *image, const uint8_t *bytes, int size, const char *path)
{
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels))
        return FAIL("%s: it is not a PNG or TGA picture, or its header is damaged", path);
    if ((uint32_t)width > MAX_PICTURE_SIDE || (uint32_t)height > MAX_PICTURE_SIDE)
        return FAIL("%s: it is %dx%d, and the limit is %u a side", path, width, height,
                    MAX_PICTURE_SIDE);
    uint8_t *pixels = stbi_load_from_memory(bytes, size, &width, &height, &channels, 4);
    *image = (picture){keep(pixels), (uint32_t)width, (uint32_t)height};
    return pixels || FAIL("%s: it cannot be decoded: %s", path, stbi_failure_reason());
}

/* PNG or TGA. Its pixels are kept. */
static picture read_picture(const cli_host *host, const char *path)
{
    size_t size;
    picture image = {0};
    void *bytes = read_input(host, path, LARGEST_FILE, &size);
    bool decoded = bytes && decode(&image, bytes, (int)size, path);
    free(bytes);
    or_die(decoded);
    return image;
}

static bool run_compare(cli_host *host, char **paths)
{
    const char *difference = option("output");
    open_game(host, true);
    picture a = read_picture(host, paths[0]), b = read_picture(host, paths[1]);
    or_die(check_output_path(difference) && check_picture_path(difference, false));
    if (a.width != b.width || a.height != b.height)
        die("the sizes differ: %s is %ux%u, and %s is %ux%u", paths[0], a.width, a.height, paths[1],
            b.width, b.height);
    bool passed = judge(&a, &b);
    return (!difference || write_picture(&a, false, difference)) && passed;
}

static const flag flags[] = {
    {"output", "DIFF.png", "Mark where B is brighter in red, and darker in blue"},
    GAME_FLAGS,
    {0},
};

const verb compare_verb = {"compare A.png B.png [-o DIFF.png]",
                           "Judges whether two PNG or TGA pictures show the same thing.",
                           "compare engine.png marrow.png -o diff.png",
                           flags,
                           2,
                           run_compare};

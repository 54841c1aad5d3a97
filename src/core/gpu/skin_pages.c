#include "core/gpu/skin_pages.h"

#include "core/base/base.h"

/* Space within a page. A grid, unlike a shelf or skyline packer, gets back exactly the space of a
 * skin that leaves, so pages do not fragment for good as models come and go. */

/* With cells of 8 texels, a side holds one bordered skin of 1024, two of 512 or four of 256. */
#define GRID_SIDE 132

/* Which cells of one page are taken. Its array owns it. Zeroed is empty. */
typedef struct mrw_page_grid {
    bool taken[GRID_SIDE][GRID_SIDE];
    /* By width: the least height that is known not to fit, or 0. A full page needs no search. */
    uint8_t too_tall[GRID_SIDE + 1];
} mrw_page_grid;

static void mark_cells(mrw_page_grid *grid, mrw_cells cells, bool taken)
{
    assert(cells.x + cells.width <= GRID_SIDE && cells.y + cells.height <= GRID_SIDE);
    for (int y = cells.y; y < cells.y + cells.height; y++) {
        /* No cell is taken twice, or freed twice. */
        assert(!memchr(&grid->taken[y][cells.x], taken, cells.width));
        memset(&grid->taken[y][cells.x], taken, cells.width);
    }
}

static bool find_cells(const mrw_page_grid *grid, mrw_cells *cells)
{
    /* How many free cells each column has, going up from the current row. */
    int free_above[GRID_SIDE] = {0};
    for (int y = 0; y < GRID_SIDE; y++) {
        int tall_columns = 0;
        for (int x = 0; x < GRID_SIDE; x++) {
            free_above[x] = grid->taken[y][x] ? 0 : free_above[x] + 1;
            tall_columns = free_above[x] >= cells->height ? tall_columns + 1 : 0;
            if (tall_columns == cells->width) {
                cells->x = (uint8_t)(x + 1 - cells->width);
                cells->y = (uint8_t)(y + 1 - cells->height);
                return true;
            }
        }
    }
    return false;
}

static bool is_too_tall(const mrw_page_grid *grid, int width, int height)
{
    return grid->too_tall[width] && height >= grid->too_tall[width];
}

/* Takes the topmost, then leftmost, free place of the width and height given, and sets x and y. */
static bool take_cells(mrw_page_grid *grid, mrw_cells *cells)
{
    if (is_too_tall(grid, cells->width, cells->height))
        return false;
    if (find_cells(grid, cells)) {
        mark_cells(grid, *cells, true);
        return true;
    }
    for (int width = cells->width; width <= GRID_SIDE && !is_too_tall(grid, width, cells->height);
         width++)
        grid->too_tall[width] = cells->height;
    return false;
}

static void free_cells(mrw_page_grid *grid, mrw_cells cells)
{
    mark_cells(grid, cells, false);
    memset(grid->too_tall, 0, sizeof grid->too_tall);
}

/* Mipmaps. */

/* A weighted sum of texels. */
typedef struct texel_sum {
    uint64_t color[3], color_weight;
    uint64_t alpha;
} texel_sum;

/* Up to three texels of a row or column, each with its weight. */
typedef struct footprint {
    uint32_t first, count;
    uint32_t weights[3];
} footprint;

static inline texel_sum sum_footprint(mrw_image image, footprint across, footprint down,
                                      mrw_mipmap_filter filter)
{
    texel_sum sum = {0};
    for (uint32_t y = 0; y < down.count; y++) {
        for (uint32_t x = 0; x < across.count; x++) {
            const uint8_t *texel = mrw_image_texel(image, across.first + x, down.first + y);
            uint64_t weight = (uint64_t)across.weights[x] * down.weights[y];
            uint64_t color_weight = filter == MRW_MIPMAP_BY_ALPHA ? texel[3] * weight : weight;
            for (int channel = 0; channel < 3; channel++)
                sum.color[channel] += texel[channel] * color_weight;
            sum.color_weight += color_weight;
            sum.alpha += texel[3] * weight;
        }
    }
    return sum;
}

static footprint find_neighbors(uint32_t size, uint32_t index)
{
    uint32_t first = index ? index - 1 : 0;
    return (footprint){first, MRW_MIN(index + 2, size) - first, {1, 1, 1}};
}

void mrw_image_bleed(mrw_image image)
{
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            uint8_t *texel = mrw_image_texel(image, x, y);
            if (texel[3] != 0)
                continue;
            texel_sum sum = sum_footprint(image, find_neighbors(image.width, x),
                                          find_neighbors(image.height, y), MRW_MIPMAP_BY_ALPHA);
            for (int channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)(sum.alpha ? sum.color[channel] / sum.alpha : 0);
        }
    }
}

static uint32_t level_size(uint32_t size, uint32_t level)
{
    return MRW_MAX(size >> level, 1);
}

/* What one texel of the next level covers, with weights that add up to the size. Where the size is
 * odd it takes parts of three, or else each level would drift further from the last. */
static footprint find_footprint(uint32_t size, uint32_t index)
{
    uint32_t half = size / 2;
    if (size == 1)
        return (footprint){0, 1, {1}};
    if (size % 2 == 0)
        return (footprint){index * 2, 2, {half, half}};
    return (footprint){index * 2, 3, {half - index, half, index + 1}};
}

/* The next mipmap level, by a box filter, in place: no texel is overwritten while a later one still
 * needs it. */
mrw_image mrw_image_halve(mrw_image image, mrw_mipmap_filter filter)
{
    mrw_image half = {image.rgba, level_size(image.width, 1), level_size(image.height, 1)};
    uint64_t weight = (uint64_t)image.width * image.height;
    for (uint32_t y = 0; y < half.height; y++) {
        for (uint32_t x = 0; x < half.width; x++) {
            texel_sum sum = sum_footprint(image, find_footprint(image.width, x),
                                          find_footprint(image.height, y), filter);
            uint8_t *texel = mrw_image_texel(half, x, y);
            for (int channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)((sum.color[channel] + sum.color_weight / 2) /
                                           MRW_MAX(sum.color_weight, 1));
            texel[3] = (uint8_t)((sum.alpha + weight / 2) / weight);
        }
    }
    if (filter == MRW_MIPMAP_BY_ALPHA)
        mrw_image_bleed(half);
    return half;
}

/* Tiles. A skin is laid out so that, inside a shared page, it filters and repeats like a texture of
 * its own. Each mipmap level gets a border of one texel, copied from its opposite edge. Level 0 is
 * at the left, and the others are stacked to its right. skin.frag finds them by the same rule. */

/* A skin on its way to a page. Whoever creates it releases its texels. */
typedef struct skin_tile {
    mrw_image texels;
    uint32_t skin_width, skin_height;
    uint32_t last_level;
} skin_tile;

/* Leaves a row more than the borders need, so that the shader can find a level without a loop. */
static uint32_t level_top(uint32_t height, uint32_t level)
{
    return height - (height >> (level - 1)) + 3 * (level - 1);
}

/* A tile with no level set. */
static bool create_tile(skin_tile *tile, uint32_t width, uint32_t height, bool mipmapped,
                        const mrw_allocator *allocator, mrw_error *error)
{
    *tile = (skin_tile){{NULL, width + 2, height + 2}, width, height, 0};
    while (mipmapped && MRW_MAX(width, height) >> (tile->last_level + 1))
        tile->last_level++;

    mrw_image *texels = &tile->texels;
    if (tile->last_level > 0) {
        texels->width += level_size(width, 1) + 2;
        texels->height = MRW_MAX(texels->height, level_top(height, tile->last_level) + 3);
    }
    texels->rgba = mrw_allocate_zeroed(allocator, (size_t)texels->width * texels->height, 4, error);
    return texels->rgba != NULL;
}

/* Each level is half the one before, rounded down, as in GL. */
static void set_tile_level(skin_tile *tile, uint32_t level, const uint8_t *rgba)
{
    assert(level <= tile->last_level);
    uint32_t height = level_size(tile->skin_height, level);
    size_t row_size = (size_t)level_size(tile->skin_width, level) * 4;
    uint32_t left = level ? tile->skin_width + 2 : 0;
    uint32_t top = level ? level_top(tile->skin_height, level) : 0;
    for (uint32_t y = 0; y < height + 2; y++) {
        const uint8_t *from = rgba + (y + height - 1) % height * row_size;
        uint8_t *to = mrw_image_texel(tile->texels, left, top + y);
        memcpy(to, from + row_size - 4, 4);
        memcpy(to + 4, from, row_size);
        memcpy(to + 4 + row_size, from, 4);
    }
}

/* Arrays of pages, and the placing of tiles in them. */

/* The array of a skin that has a texture of its own. */
#define NO_ARRAY UINT16_MAX

/* What GL 3.3 promises. */
#define MAX_LAYERS 256u

/* The side of a cell, in texels. A large page has the area of four small ones. */
#define SMALL_CELL 8u
#define LARGE_CELL 16u
#define LARGEST_CELL 48u /* of a page that holds an image of 4096x4096 with its mipmaps */

/* What an mrw_image_record can name. */
#define MAX_IMAGE_LAYERS 64u

static mrw_texture_layout array_layout(const mrw_skin_pages *pages, uint32_t width, uint32_t height,
                                       uint32_t layers)
{
    return (mrw_texture_layout){.kind = MRW_KIND_ARRAY,
                                .width = width,
                                .height = height,
                                .layers = layers,
                                .filter = pages->filter};
}

static uint32_t page_side(const mrw_device *device, uint32_t cell_side)
{
    return MRW_MIN(cell_side, device->backend->limits.texture_size / GRID_SIDE) * GRID_SIDE;
}

/* A single array's pages are larger if its images want that, and two of them fit the budget. */
static uint32_t large_side(const mrw_skin_pages *pages, const mrw_device *device)
{
    uint64_t left = device->budget - MRW_MIN(device->stored_bytes - pages->bytes, device->budget);
    uint32_t cell = MRW_MAX(pages->wanted_cell, LARGE_CELL);
    while (cell > LARGE_CELL && 2ull * cell * cell * GRID_SIDE * GRID_SIDE * 4 > left)
        cell -= SMALL_CELL;
    return page_side(device, cell);
}

static uint32_t most_layers(const mrw_skin_pages *pages, const mrw_device *device)
{
    return MRW_MIN(device->backend->limits.texture_layers,
                   pages->single_array ? MAX_IMAGE_LAYERS : MAX_LAYERS);
}

/* A new array has no layers to copy. */
static bool set_layer_count(mrw_skin_pages *pages, mrw_device *device, mrw_page_array *array,
                            uint32_t count, mrw_error *error)
{
    mrw_texture_layout old = array_layout(pages, array->side, array->side, array->layer_count);
    mrw_texture_layout grown = array_layout(pages, array->side, array->side, count);
    uint64_t added = (uint64_t)array->side * array->side * (count - old.layers) * 4;
    if (!mrw_device_check_budget(device, added, error))
        return false;
    mrw_gpu_name texture = mrw_device_create_texture(device, &grown, error);
    mrw_page_grid *grids = texture ? mrw_reallocate(&device->allocator, array->grids, old.layers,
                                                    count, sizeof *grids, error)
                                   : NULL;
    if (!grids) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &texture);
        return false;
    }
    memset(grids + old.layers, 0, (count - old.layers) * sizeof *grids);
    if (array->texture)
        device->backend->commands->copy_texture(device->backend, array->texture, texture, &old);
    mrw_device_delete(device, MRW_OBJECT_TEXTURE, &array->texture);
    *array = (mrw_page_array){texture, array->side, count, grids};
    pages->bytes += added;
    device->stored_bytes += added;
    return true;
}

/* Each array adds a share of all before it. A small share wastes little and takes no time to make.
 * GL 3.3 has few slots, and needs a larger one to keep hundreds of megabytes in one draw call. */
static bool add_array(mrw_skin_pages *pages, mrw_device *device, mrw_image tile, mrw_error *error)
{
    if (!MRW_RESERVE(&device->allocator, pages->arrays, pages->array_capacity,
                     pages->array_count + 1, error))
        return false;

    uint64_t texels = pages->bytes / 4 / (device->backend->limits.indirect_draws ? 32 : 4);
    uint32_t small = page_side(device, SMALL_CELL), large = large_side(pages, device);
    bool is_large = pages->single_array || MRW_MAX(tile.width, tile.height) > small ||
                    texels >= (uint64_t)large * large;
    mrw_page_array array = {.side = is_large ? large : small};
    uint64_t layers = (texels + array.side * array.side / 2) / array.side / array.side;
    if (!set_layer_count(pages, device, &array,
                         (uint32_t)MRW_MIN(MRW_MAX(layers, 1), most_layers(pages, device)), error))
        return false;
    pages->arrays[pages->array_count++] = array;
    pages->texture_count++;
    return true;
}

static bool find_room(mrw_skin_pages *pages, mrw_image tile, mrw_atlas_region *region)
{
    for (uint32_t i = 0; i < pages->array_count; i++) {
        const mrw_page_array *array = &pages->arrays[i];
        if (MRW_MAX(tile.width, tile.height) > array->side)
            continue;
        uint32_t cell_side = array->side / GRID_SIDE;
        mrw_cells cells = {.width = (uint8_t)((tile.width + cell_side - 1) / cell_side),
                           .height = (uint8_t)((tile.height + cell_side - 1) / cell_side)};
        for (uint32_t layer = 0; layer < array->layer_count; layer++) {
            if (take_cells(&array->grids[layer], &cells)) {
                *region = (mrw_atlas_region){.texture = array->texture,
                                             .bytes = tile.width * tile.height * 4,
                                             .array = (uint16_t)i,
                                             .layer = (uint8_t)layer,
                                             .cells = cells};
                return true;
            }
        }
    }
    return false;
}

static bool add_pages(mrw_skin_pages *pages, mrw_device *device, mrw_image tile, mrw_error *error)
{
    if (!pages->single_array || pages->array_count == 0)
        return add_array(pages, device, tile, error);
    uint32_t count = pages->arrays->layer_count;
    if (count == most_layers(pages, device))
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "the pages for material images are full");
    return set_layer_count(pages, device, pages->arrays,
                           MRW_MIN(count + 1 + count / 6, most_layers(pages, device)), error);
}

static bool place_alone(mrw_skin_pages *pages, mrw_device *device, mrw_image tile,
                        mrw_atlas_region *region, mrw_error *error)
{
    assert(!pages->single_array);
    uint32_t largest = device->backend->limits.texture_size;
    if (tile.width > largest || tile.height > largest)
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "it needs %ux%u texels with its borders, and this GL allows %u a side",
                        tile.width, tile.height, largest);
    mrw_texture_layout layout = array_layout(pages, tile.width, tile.height, 1);
    uint64_t bytes = (uint64_t)tile.width * tile.height * 4;
    if (!mrw_device_check_budget(device, bytes, error))
        return false;
    mrw_gpu_name texture = mrw_device_create_texture(device, &layout, error);
    if (!texture)
        return false;
    *region = (mrw_atlas_region){.texture = texture, .bytes = (uint32_t)bytes, .array = NO_ARRAY};
    pages->bytes += region->bytes;
    device->stored_bytes += region->bytes;
    pages->texture_count++;
    return true;
}

static bool place_tile(mrw_skin_pages *pages, mrw_device *device, mrw_image tile,
                       mrw_atlas_region *region, mrw_error *error)
{
    if (!pages->single_array && MRW_MAX(tile.width, tile.height) > page_side(device, LARGE_CELL))
        return place_alone(pages, device, tile, region, error);
    return find_room(pages, tile, region) ||
           (add_pages(pages, device, tile, error) && find_room(pages, tile, region));
}

static bool add_tile(mrw_skin_pages *pages, mrw_device *device, const skin_tile *tile,
                     mrw_atlas_region *region, mrw_error *error)
{
    *region = (mrw_atlas_region){0};
    if (!mrw_device_check_current(device, error) ||
        !place_tile(pages, device, tile->texels, region, error))
        return false;
    uint32_t side = region->array == NO_ARRAY ? 0 : pages->arrays[region->array].side;
    uint32_t cell_side = side / GRID_SIDE;
    mrw_texture_region texels = {region->cells.x * cell_side, region->cells.y * cell_side,
                                 region->layer, tile->texels.width, tile->texels.height};
    float width = (float)(side ? side : texels.width);
    float height = (float)(side ? side : texels.height);
    region->rectangle[0] = (float)(texels.x + 1) / width;
    region->rectangle[1] = (float)(texels.y + 1) / height;
    region->rectangle[2] = (float)tile->skin_width / width;
    region->rectangle[3] = (float)tile->skin_height / height;
    region->mipmapped = tile->last_level > 0;
    pages->region_count++;
    if (mrw_device_write_texture(device, region->texture, texels, tile->texels.rgba, error))
        return true;
    mrw_skin_pages_remove(pages, device, region);
    return false;
}

bool mrw_skin_pages_add(mrw_skin_pages *pages, mrw_device *device, mrw_image image, bool mipmapped,
                        mrw_atlas_region *region, mrw_error *error)
{
    skin_tile tile;
    if (!create_tile(&tile, image.width, image.height, mipmapped, &device->allocator, error))
        return false;
    set_tile_level(&tile, 0, image.rgba);
    for (uint32_t level = 1; level <= tile.last_level; level++) {
        image = mrw_image_halve(image, pages->mipmap_filter);
        set_tile_level(&tile, level, image.rgba);
    }
    bool added = add_tile(pages, device, &tile, region, error);
    mrw_release(&device->allocator, tile.texels.rgba);
    return added;
}

void mrw_skin_pages_remove(mrw_skin_pages *pages, mrw_device *device, mrw_atlas_region *region)
{
    pages->region_count -= region->bytes > 0;
    if (region->array == NO_ARRAY) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &region->texture);
        pages->bytes -= region->bytes;
        device->stored_bytes -= region->bytes;
        pages->texture_count--;
    } else if (region->bytes) {
        assert(region->array < pages->array_count &&
               region->layer < pages->arrays[region->array].layer_count);
        free_cells(&pages->arrays[region->array].grids[region->layer], region->cells);
    }
    *region = (mrw_atlas_region){0};
}

#ifndef NDEBUG
static bool is_empty(const mrw_skin_pages *pages)
{
    for (uint32_t i = 0; i < pages->array_count; i++) {
        for (uint32_t layer = 0; layer < pages->arrays[i].layer_count; layer++) {
            const mrw_page_grid *grid = &pages->arrays[i].grids[layer];
            if (memchr(grid->taken, true, sizeof grid->taken))
                return false;
        }
    }
    return pages->texture_count == pages->array_count;
}
#endif

void mrw_skin_pages_release(mrw_skin_pages *pages, mrw_device *device)
{
    assert(pages->region_count == 0 && is_empty(pages) && device->stored_bytes >= pages->bytes);
    for (uint32_t i = 0; i < pages->array_count; i++) {
        mrw_device_delete(device, MRW_OBJECT_TEXTURE, &pages->arrays[i].texture);
        mrw_release(&device->allocator, pages->arrays[i].grids);
    }
    mrw_release(&device->allocator, pages->arrays);
    device->stored_bytes -= pages->bytes;
    *pages = (mrw_skin_pages){.filter = pages->filter,
                              .mipmap_filter = pages->mipmap_filter,
                              .single_array = pages->single_array,
                              .wanted_cell = pages->wanted_cell};
}

/* Copies of the host's textures. */

/* What a page holds, mipmaps included. */
#define LARGEST_SIDE 1024u

static void make_copy(mrw_host_copy *copy, bool drops_anisotropy, bool with_mipmaps,
                      mrw_skin_pages *pages, mrw_device *device)
{
    mrw_backend *backend = device->backend;
    mrw_host_texture texture = backend->commands->describe_texture(backend, copy->source);
    bool fits = texture.ordinary && texture.filter == pages->filter &&
                (with_mipmaps || !texture.mipmapped) &&
                MRW_MAX(texture.width, texture.height) <= LARGEST_SIDE;
    /* Each driver has its own anisotropic filter, so no shader can match it. */
    if (!fits || (texture.anisotropic && !drops_anisotropy))
        return;

    const mrw_allocator *allocator = &device->allocator;
    skin_tile tile = {0};
    uint8_t *rgba = mrw_allocate(allocator, (size_t)texture.width * texture.height, 4, NULL);
    if (rgba &&
        create_tile(&tile, texture.width, texture.height, texture.mipmapped, allocator, NULL)) {
        for (uint32_t level = 0; level <= tile.last_level; level++) {
            backend->commands->read_texture(backend, copy->source, level, rgba);
            set_tile_level(&tile, level, rgba);
        }
        add_tile(pages, device, &tile, &copy->region, NULL);
    }
    mrw_release(allocator, tile.texels.rgba);
    mrw_release(allocator, rgba);
}

const mrw_atlas_region *mrw_host_copy_find(mrw_host_copy *copy, mrw_host_skin skin,
                                           bool with_mipmaps, mrw_skin_pages *pages,
                                           mrw_device *device)
{
    if (!copy->source && mrw_device_check_current(device, NULL)) {
        copy->source = skin.texture;
        make_copy(copy, skin.drops_anisotropy, with_mipmaps, pages, device);
    }
    return copy->source == skin.texture && copy->region.bytes ? &copy->region : NULL;
}

void mrw_host_copy_release(mrw_host_copy *copy, mrw_skin_pages *pages, mrw_device *device)
{
    mrw_skin_pages_remove(pages, device, &copy->region);
    copy->source = 0;
}

/* Materials' images. */

/* The borders of a dozen mipmap levels. */
#define TILE_MARGIN 48u
#define TRANSPOSED 0x8000u

/* An image that is only long is halved, and costs no larger pages. */
#define MOST_PIXELS_IN_USUAL_PAGES (1u << 20)

static uint32_t tile_side(uint32_t width, uint32_t height)
{
    return MRW_MAX(MRW_MAX(width, height), MRW_MIN(width, height) * 3 / 2) + TILE_MARGIN;
}

bool mrw_image_pages_expect(mrw_skin_pages *pages, const mrw_device *device, uint32_t width,
                            uint32_t height)
{
    const uint32_t step = GRID_SIDE * SMALL_CELL;
    uint32_t cell =
        MRW_MIN((tile_side(width, height) + step - 1) / step * SMALL_CELL, LARGEST_CELL);
    if (width * height <= MOST_PIXELS_IN_USUAL_PAGES || cell <= pages->wanted_cell)
        return false;
    pages->wanted_cell = cell;
    return pages->array_count > 0 && large_side(pages, device) > pages->arrays->side;
}

static bool is_wide(mrw_image source)
{
    return source.width > source.height;
}

/* Copies it to `rgba`, with its longer side down. */
static mrw_image copy_as_portrait(mrw_image source, uint8_t *rgba)
{
    if (!is_wide(source))
        return (mrw_image){memcpy(rgba, source.rgba, (size_t)source.width * source.height * 4),
                           source.width, source.height};
    mrw_image image = {rgba, source.height, source.width};
    for (uint32_t y = 0; y < source.height; y++) {
        for (uint32_t x = 0; x < source.width; x++)
            memcpy(mrw_image_texel(image, y, x), mrw_image_texel(source, x, y), 4);
    }
    return image;
}

bool mrw_image_tile_add(mrw_skin_pages *pages, mrw_device *device, mrw_image source,
                        mrw_atlas_region *region, mrw_error *error)
{
    assert(pages->single_array);
    if (!mrw_device_check_current(device, error))
        return false;
    uint8_t *rgba =
        mrw_allocate(&device->allocator, (size_t)source.width * source.height, 4, error);
    if (!rgba)
        return false;
    mrw_image image = copy_as_portrait(source, rgba);
    uint32_t side = pages->array_count ? pages->arrays->side : large_side(pages, device);
    while (image.height > 1 && tile_side(image.width, image.height) > side)
        image = mrw_image_halve(image, pages->mipmap_filter);

    bool added = mrw_skin_pages_add(pages, device, image, true, region, error);
    mrw_release(&device->allocator, rgba);
    return added;
}

mrw_image_record mrw_image_tile_record(const mrw_skin_pages *pages, mrw_image source,
                                       const mrw_atlas_region *region)
{
    assert(pages->array_count == 1 && region->bytes);
    uint32_t texels[4];
    for (int i = 0; i < 4; i++)
        texels[i] = (uint32_t)(region->rectangle[i] * (float)pages->arrays->side + 0.25f);
    return (mrw_image_record){texels[0] | texels[1] << 13 | (uint32_t)region->layer << 26,
                              (uint16_t)texels[2],
                              (uint16_t)(texels[3] | (is_wide(source) ? TRANSPOSED : 0))};
}

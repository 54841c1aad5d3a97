#include "core/material/image_cache.h"

#include "core/base/base.h"

#define MRW_LIMIT_IMAGE_CACHE_BYTES (384 << 20)

/* Past this, an image may take only a share of what is left, and is halved until it fits that. */
#define FULL_SIZE_BYTES (256 << 20)
#define SHARES 16
#define LEAST_SHARE_BYTES (128 * 128 * 4)

static bool stand_in(const mrw_image_cache *cache, const char *path, mrw_image *image,
                     mrw_error *error)
{
    const char *advice = "a path starts from the folder that holds \"models\"";
    for (const char *letter = path; *letter; letter++) {
        if ((unsigned char)*letter >= 0x80)
            advice = "an accented letter must have the same case and Unicode form as on the disk";
    }
    mrw_set_error(error, MRW_ERROR_NOT_FOUND, "the game has no such file; %s", advice);
    return cache->hooks.make_image &&
           cache->hooks.make_image(path, &cache->device->allocator, image, error);
}

bool mrw_read_image(const mrw_image_cache *cache, const char *path, mrw_image *image,
                    mrw_error *error)
{
    mrw_error cause;
    mrw_memory_file file;
    mrw_arena arena = {.allocator = &cache->device->allocator};
    bool done;
    if (!mrw_read_game_file(cache->game, path, MRW_LIMIT_IMAGE_FILE_BYTES, &arena, &file, &cause))
        done = cause.code == MRW_ERROR_NOT_FOUND && stand_in(cache, path, image, &cause);
    else if (cache->hooks.decode_image)
        done = cache->hooks.decode_image(&file, arena.allocator, image, &cause);
    else
        done = mrw_decode_image(&file, arena.allocator, image, &cause);
    mrw_arena_release(&arena);
    return done || MRW_FAIL(error, cause.code, "%s: %.800s", path, cause.message);
}

static mrw_cached_image *find(const mrw_image_cache *cache, const char *path)
{
    const mrw_hash_link *link = mrw_hash_table_chain(&cache->by_path, mrw_hash_text(path));
    while (link && strcmp(((mrw_cached_image *)link->item)->path, path) != 0)
        link = link->next;
    return link ? link->item : NULL;
}

/* For NULL, the first. */
static mrw_cached_image *next_image(const mrw_image_cache *cache, const mrw_cached_image *cached)
{
    return mrw_hash_table_next(&cache->by_path, cached ? &cached->link : NULL);
}

static size_t bytes_of(mrw_image image)
{
    return (size_t)image.width * image.height * 4;
}

static void make_unread(mrw_image_cache *cache, mrw_cached_image *cached)
{
    mrw_material_image *image = &cached->image;
    if (image->pixels.rgba && cache->retire)
        cache->retire(cache->visitor_user, image);
    cache->bytes -= bytes_of(image->pixels);
    mrw_release(&cache->device->allocator, image->pixels.rgba);
    *image = (mrw_material_image){0};
    cached->state = MRW_UNREAD;
    cache->revision++;
}

static void remove_image(mrw_image_cache *cache, mrw_cached_image *cached)
{
    make_unread(cache, cached);
    mrw_hash_table_remove(&cache->by_path, &cached->link);
    mrw_release(&cache->device->allocator, cached);
}

static void remove_unused(mrw_image_cache *cache)
{
    for (mrw_cached_image *cached = next_image(cache, NULL), *next; cached; cached = next) {
        next = next_image(cache, cached);
        if (cached->users == 0)
            remove_image(cache, cached);
    }
}

static mrw_cached_image *add(mrw_image_cache *cache, const char *path, mrw_error *error)
{
    assert(strlen(path) <= MRW_LIMIT_PATH);
    const mrw_allocator *allocator = &cache->device->allocator;
    mrw_cached_image *cached = mrw_allocate_zeroed(allocator, 1, sizeof *cached, error);
    if (!cached)
        return NULL;
    memcpy(cached->path, path, strlen(path) + 1);
    cached->link = (mrw_hash_link){cached, mrw_hash_text(path), NULL};
    if (mrw_hash_table_add(&cache->by_path, allocator, &cached->link, error))
        return cached;
    mrw_release(allocator, cached);
    return NULL;
}

mrw_cached_image *mrw_images_acquire(mrw_image_cache *cache, const char *path, mrw_error *error)
{
    mrw_cached_image *cached = find(cache, path);
    if (cached || (cached = add(cache, path, error)))
        cached->users++;
    return cached;
}

void mrw_images_release(mrw_image_cache *cache, mrw_cached_image *image)
{
    assert(!image || image->users > 0);
    if (image && --image->users == 0 && image->state != MRW_READ)
        remove_image(cache, image);
}

static bool fit_to_share(mrw_image_cache *cache, const char *path, mrw_image *pixels,
                         mrw_error *error)
{
    size_t share = (MRW_LIMIT_IMAGE_CACHE_BYTES - cache->bytes) / SHARES;
    if (share < LEAST_SHARE_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: the images in use already fill their %d MiB",
                        path, MRW_LIMIT_IMAGE_CACHE_BYTES >> 20);
    if (bytes_of(*pixels) <= share)
        return true;
    while (bytes_of(*pixels) > share)
        *pixels = mrw_image_halve(*pixels, MRW_MIPMAP_PLAIN);
    uint8_t *smaller = mrw_allocate(&cache->device->allocator, bytes_of(*pixels), 1, error);
    if (!smaller)
        return false;
    memcpy(smaller, pixels->rgba, bytes_of(*pixels));
    mrw_release(&cache->device->allocator, pixels->rgba);
    pixels->rgba = smaller;
    mrw_write_log(&cache->device->log, MRW_LOG_INFO,
                  "%s: the images in use pass %d MiB (it is drawn at %ux%u)", path,
                  FULL_SIZE_BYTES >> 20, pixels->width, pixels->height);
    return true;
}

static bool store_pixels(mrw_image_cache *cache, mrw_cached_image *cached, mrw_image original,
                         mrw_error *error)
{
    assert(!cached->image.pixels.rgba);
    mrw_image pixels = original;
    if (cache->bytes + bytes_of(pixels) > FULL_SIZE_BYTES)
        remove_unused(cache);
    if (cache->bytes + bytes_of(pixels) > FULL_SIZE_BYTES &&
        !fit_to_share(cache, cached->path, &pixels, error))
        return false;
    cache->bytes += bytes_of(pixels);
    cached->image = (mrw_material_image){
        .pixels = pixels, .file_size = {original.width, original.height}, .path = cached->path};
    if (cache->admit)
        cache->admit(cache->visitor_user, &cached->image);
    return true;
}

bool mrw_images_read(mrw_image_cache *cache, mrw_cached_image *image)
{
    assert(image->state == MRW_UNREAD);
    char path[sizeof image->path];
    memcpy(path, image->path, sizeof path);
    image->state = MRW_READING;
    uint64_t serial = image->serial = ++cache->revision;

    mrw_error error = {MRW_OK, ""};
    mrw_image pixels = {0};
    bool decoded = mrw_read_image(cache, path, &pixels, &error);
    image = find(cache, path);
    bool wanted = image && image->state == MRW_READING && image->serial == serial;
    if (!wanted || !decoded || !store_pixels(cache, image, pixels, &error))
        mrw_release(&cache->device->allocator, pixels.rgba);
    if (!wanted)
        return false;

    if (error.code != MRW_OK && error.code != MRW_ERROR_CANCELLED)
        MRW_WARN(&cache->device->log, "%s", error.message);
    bool settled = error.code != MRW_ERROR_OUT_OF_MEMORY && error.code != MRW_ERROR_CANCELLED;
    image->state = settled ? MRW_READ : MRW_UNREAD;
    cache->revision++;
    return settled;
}

void mrw_images_forget(mrw_image_cache *cache, const char *path)
{
    for (mrw_cached_image *cached = NULL; (cached = next_image(cache, cached));) {
        if (!path || mrw_equal_ignoring_case(cached->path, path))
            make_unread(cache, cached);
    }
}

void mrw_images_trim(mrw_image_cache *cache)
{
    remove_unused(cache);
    for (mrw_cached_image *cached = NULL; (cached = next_image(cache, cached));) {
        cached->image.lacks_room = false;
        if (!cached->image.pixels.rgba)
            make_unread(cache, cached);
    }
    if (cache->by_path.count == 0)
        mrw_hash_table_release(&cache->by_path, &cache->device->allocator);
}

void mrw_images_each(mrw_image_cache *cache, mrw_image_visitor *visit, void *user)
{
    for (mrw_cached_image *cached = NULL; (cached = next_image(cache, cached));) {
        if (cached->image.pixels.rgba)
            visit(user, &cached->image);
    }
}

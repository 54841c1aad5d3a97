#include "core/material/image_cache.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/material/image_file.h"

#include <string.h>

static mrw_cached_image **find_link(mrw_image_cache *cache, const char *path)
{
    mrw_cached_image **link = &cache->first;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    return link;
}

static void make_unread(mrw_image_cache *cache, mrw_cached_image *cached)
{
    mrw_material_image *image = &cached->image;
    if (image->rgba && cache->retire)
        cache->retire(cache->retire_user, image);
    cache->bytes -= (size_t)image->width * image->height * 4;
    mrw_release(&cache->device->allocator, (void *)image->rgba);
    *image = (mrw_material_image){0};
    cached->state = MRW_UNREAD;
    cache->revision++;
}

static void remove_at(mrw_image_cache *cache, mrw_cached_image **link)
{
    mrw_cached_image *cached = *link;
    make_unread(cache, cached);
    *link = cached->next;
    mrw_release(&cache->device->allocator, cached);
}

static void remove_unused(mrw_image_cache *cache)
{
    for (mrw_cached_image **link = &cache->first; *link;) {
        if ((*link)->users == 0)
            remove_at(cache, link);
        else
            link = &(*link)->next;
    }
}

mrw_cached_image *mrw_images_acquire(mrw_image_cache *cache, const char *path, mrw_error *error)
{
    mrw_cached_image **link = find_link(cache, path);
    if (!*link) {
        *link = mrw_allocate_zeroed(&cache->device->allocator, 1, sizeof **link, error);
        if (!*link)
            return NULL;
        memcpy((*link)->path, path, strlen(path) + 1);
    }
    (*link)->users++;
    return *link;
}

void mrw_images_let_go(mrw_image_cache *cache, mrw_cached_image *image)
{
    if (image && --image->users == 0 && image->state != MRW_READ)
        remove_at(cache, find_link(cache, image->path));
}

static bool admit(mrw_image_cache *cache, mrw_cached_image *cached, mrw_image pixels,
                  mrw_error *error)
{
    size_t bytes = (size_t)pixels.width * pixels.height * 4;
    if (cache->bytes + bytes > MRW_LIMIT_IMAGE_CACHE_BYTES)
        remove_unused(cache);
    if (cache->bytes + bytes > MRW_LIMIT_IMAGE_CACHE_BYTES)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "%s: the images in use already fill their %d MiB",
                        cached->path, MRW_LIMIT_IMAGE_CACHE_BYTES >> 20);
    cache->bytes += bytes;
    cached->image = (mrw_material_image){
        .rgba = pixels.rgba, .width = pixels.width, .height = pixels.height, .path = cached->path};
    return true;
}

bool mrw_images_read(mrw_image_cache *cache, mrw_cached_image *image)
{
    char path[sizeof image->path];
    memcpy(path, image->path, sizeof path);
    image->state = MRW_READING;
    uint64_t ticket = image->ticket = ++cache->revision;

    mrw_error error = {MRW_OK, ""};
    mrw_image pixels = {0};
    bool decoded = mrw_read_image(cache->game, path, &cache->device->allocator, &pixels, &error);
    image = *find_link(cache, path);
    bool wanted = image && image->state == MRW_READING && image->ticket == ticket;
    if (!wanted || !decoded || !admit(cache, image, pixels, &error))
        mrw_release(&cache->device->allocator, pixels.rgba);
    if (!wanted)
        return false;

    if (error.code != MRW_OK && error.code != MRW_ERROR_CANCELLED)
        mrw_log_message(&cache->device->log, MRW_LOG_WARNING, error.message);
    bool settled = error.code != MRW_ERROR_OUT_OF_MEMORY && error.code != MRW_ERROR_CANCELLED;
    image->state = settled ? MRW_READ : MRW_UNREAD;
    cache->revision++;
    return settled;
}

void mrw_images_forget(mrw_image_cache *cache, const char *path)
{
    for (mrw_cached_image *cached = cache->first; cached; cached = cached->next) {
        if (!path || mrw_equal_ignoring_case(cached->path, path))
            make_unread(cache, cached);
    }
}

void mrw_images_trim(mrw_image_cache *cache)
{
    remove_unused(cache);
    for (mrw_cached_image *cached = cache->first; cached; cached = cached->next) {
        cached->image.homeless = false;
        if (!cached->image.rgba)
            make_unread(cache, cached);
    }
}

void mrw_images_each(mrw_image_cache *cache, mrw_image_visitor *visit, void *user)
{
    for (mrw_cached_image *cached = cache->first; cached; cached = cached->next) {
        if (cached->image.rgba)
            visit(user, &cached->image);
    }
}

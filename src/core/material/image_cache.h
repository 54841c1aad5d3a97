/* The images that materials name, each read at most once: a failure is remembered too. */
#ifndef MRW_MATERIAL_IMAGE_CACHE_H
#define MRW_MATERIAL_IMAGE_CACHE_H

#include "core/base/hash_table.h"
#include "core/io/files.h"
#include "core/material/hooks.h"
#include "core/material/surface.h"

/* Of a file that is read on first need. */
typedef enum mrw_read_state {
    MRW_UNREAD,
    MRW_READING, /* a file callback has called back in */
    MRW_READ     /* or failed */
} mrw_read_state;

/* An entry of the cache. Materials count as its users. */
typedef struct mrw_cached_image {
    mrw_material_image image; /* it has no pixels unless it was read well */
    mrw_hash_link link;
    mrw_read_state state;
    uint64_t serial; /* of the read that is under way */
    uint32_t users;
    char path[MRW_LIMIT_PATH + 1];
} mrw_cached_image;

typedef void mrw_image_visitor(void *user, mrw_material_image *image);

/* mrw_materials owns it. */
typedef struct mrw_image_cache {
    const mrw_device *device; /* for its allocator and log */
    const mrw_game_files *game;
    mrw_image_hooks hooks;
    /* Called before an image's pixels are freed. It may be NULL, and must not call back in. */
    mrw_image_visitor *retire;
    mrw_image_visitor *admit; /* likewise, when an image has got its pixels */
    void *visitor_user;

    mrw_hash_table by_path;
    size_t bytes;
    uint64_t revision; /* changes whenever an image's state does */
} mrw_image_cache;

/* The game's image, or else what the hook makes. It is not cached. The host's file callbacks run.
 * The caller releases the pixels. The error names the path. */
bool mrw_read_image(const mrw_image_cache *cache, const char *path, mrw_image *image,
                    mrw_error *error);

/* A reference to the image of this checked path. Reads nothing. */
mrw_cached_image *mrw_images_acquire(mrw_image_cache *cache, const char *path, mrw_error *error);

/* NULL is ignored. An image that was read stays cached until it is trimmed. */
void mrw_images_release(mrw_image_cache *cache, mrw_cached_image *image);

/* Reads an unread image and logs a failure. File callbacks run, so any pointer may be stale
 * afterwards. False if it was cancelled or memory ran out, of which nothing is remembered. */
bool mrw_images_read(mrw_image_cache *cache, mrw_cached_image *image);

/* Makes the image of this path unread, ignoring case. NULL means all. */
void mrw_images_forget(mrw_image_cache *cache, const char *path);

/* Removes the images that no material names, forgets failures and cancels reads. */
void mrw_images_trim(mrw_image_cache *cache);

/* Visits each image that has pixels. */
void mrw_images_each(mrw_image_cache *cache, mrw_image_visitor *visit, void *user);

#endif

#include "core/gpu/host_copy.h"

#include "core/base/memory.h"

/* What a page holds, mipmaps included. */
#define LARGEST_SIDE 1024u

static bool fits_the_pages(mrw_host_texture texture, const mrw_skin_pages *pages, bool with_mipmaps)
{
    return texture.ordinary && texture.filter == pages->filter &&
           (with_mipmaps || !texture.mipmapped) &&
           MRW_MAX(texture.width, texture.height) <= LARGEST_SIDE;
}

static void make_copy(mrw_host_copy *copy, bool drops_anisotropy, bool with_mipmaps,
                      mrw_skin_pages *pages, mrw_device *device)
{
    mrw_backend *backend = device->backend;
    mrw_host_texture texture = backend->commands->describe_texture(backend, copy->source);
    /* Each driver has its own anisotropic filter, so no shader can match it. */
    if (!fits_the_pages(texture, pages, with_mipmaps) || (texture.anisotropic && !drops_anisotropy))
        return;

    const mrw_allocator *allocator = &device->allocator;
    mrw_skin_tile tile = {0};
    uint8_t *rgba = mrw_allocate(allocator, (size_t)texture.width * texture.height, 4, NULL);
    if (rgba && mrw_skin_tile_create(&tile, texture.width, texture.height, texture.mipmapped,
                                     allocator, NULL)) {
        for (uint32_t level = 0; level <= tile.last_level; level++) {
            backend->commands->read_texture(backend, copy->source, level, rgba);
            mrw_skin_tile_set_level(&tile, level, rgba);
        }
        mrw_skin_pages_add_tile(pages, device, &tile, &copy->slot, NULL);
    }
    mrw_release(allocator, tile.texels.rgba);
    mrw_release(allocator, rgba);
}

const mrw_skin_slot *mrw_host_copy_find(mrw_host_copy *copy, mrw_host_skin skin, bool with_mipmaps,
                                        mrw_skin_pages *pages, mrw_device *device)
{
    if (!copy->source && mrw_device_check_current(device, NULL)) {
        copy->source = skin.texture;
        make_copy(copy, skin.drops_anisotropy, with_mipmaps, pages, device);
    }
    return copy->source == skin.texture && copy->slot.bytes ? &copy->slot : NULL;
}

void mrw_host_copy_release(mrw_host_copy *copy, mrw_skin_pages *pages, mrw_device *device)
{
    mrw_skin_pages_remove(pages, device, &copy->slot);
    copy->source = 0;
}

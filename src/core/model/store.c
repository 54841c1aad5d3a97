#include "core/model/store.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/model/mesh_builder.h"
#include "core/model/skin_decoder.h"

void mrw_store_init(mrw_store *store, mrw_device *device, const mrw_look *look,
                    size_t team_color_budget)
{
    *store = (mrw_store){
        .device = device,
        .look = look,
        .vertices = {.item_size = sizeof(mrw_vertex)},
        .indices = {.item_size = sizeof(uint16_t)},
        .pages = {.filter = look->filter},
        .images = {.filter = look->filter, .mipmap_filter = MRW_MIPMAP_PLAIN, .single_array = true},
        .team_skins = {.device = device, .pages = &store->pages, .budget = team_color_budget},
    };
}

bool mrw_store_upload_geometry(mrw_store *store, mrw_model *model, mrw_layer layer,
                               mrw_error *error)
{
    mrw_device *device = store->device;
    mrw_geometry geometry;
    if (!mrw_geometry_build(&geometry, model, layer, store->look->profile, &device->allocator,
                            error))
        return false;
    bool uploaded = (model->indices.count > 0 ||
                     mrw_shared_buffer_add(&store->indices, device, geometry.indices,
                                           2 * model->index_count, &model->indices, error)) &&
                    mrw_shared_buffer_add(&store->vertices, device, geometry.vertices,
                                          geometry.vertex_count + geometry.edge_count,
                                          &model->vertices[layer], error);
    mrw_geometry_release(&geometry, &device->allocator);
    return uploaded;
}

static bool upload_skin(mrw_store *store, const mrw_texture *texture, mrw_team_colors colors,
                        mrw_skin_slot *slot, mrw_error *error)
{
    const mrw_allocator *allocator = &store->device->allocator;
    if (!mrw_texture_check_pixels(texture, error))
        return false;
    mrw_image image = {NULL, texture->info.width, texture->info.height};
    image.rgba = mrw_allocate(allocator, (size_t)image.width * image.height, 4, error);
    if (!image.rgba)
        return false;
    mrw_decode_skin(texture, colors, store->look, image.rgba);
    bool uploaded = mrw_skin_pages_add(&store->pages, store->device, image,
                                       mrw_skin_has_mipmaps(texture, store->look), slot, error);
    mrw_release(allocator, image.rgba);
    return uploaded || MRW_FAIL_IN(error, "texture %s", texture->info.name);
}

const mrw_skin_slot *mrw_store_skin(mrw_store *store, mrw_texture *texture, mrw_team_colors colors,
                                    mrw_error *error)
{
    if (!texture->remap.applies) {
        bool ready =
            texture->slot.bytes || upload_skin(store, texture, colors, &texture->slot, error);
        return ready ? &texture->slot : NULL;
    }
    mrw_team_skin *skin = mrw_team_skins_find(&store->team_skins, texture, colors, error);
    if (skin && !skin->slot.bytes) {
        if (!upload_skin(store, texture, colors, &skin->slot, error))
            return NULL;
        mrw_team_skins_filled(&store->team_skins, skin);
    }
    return skin ? &skin->slot : NULL;
}

const mrw_skin_slot *mrw_store_shell_skin(mrw_store *store, mrw_error *error)
{
    uint8_t white[4] = {255, 255, 255, 255};
    mrw_image image = store->shell_image.rgba ? store->shell_image : (mrw_image){white, 1, 1};
    bool ready = store->shell_slot.bytes || mrw_skin_pages_add(&store->pages, store->device, image,
                                                               false, &store->shell_slot, error);
    return ready ? &store->shell_slot : NULL;
}

bool mrw_store_set_shell_image(mrw_store *store, const uint8_t *rgba, uint32_t width,
                               uint32_t height, mrw_error *error)
{
    const mrw_allocator *allocator = &store->device->allocator;
    mrw_image copy = {NULL, width, height};
    if (rgba) {
        copy.rgba = mrw_allocate(allocator, (size_t)width * height, 4, error);
        if (!copy.rgba)
            return false;
        memcpy(copy.rgba, rgba, (size_t)width * height * 4);
    }
    mrw_release(allocator, store->shell_image.rgba);
    store->shell_image = copy;
    mrw_skin_pages_remove(&store->pages, store->device, &store->shell_slot);
    return true;
}

void mrw_store_evict_host_copies(mrw_store *store, mrw_model *model)
{
    for (uint32_t i = 0; i < model->info.texture_count; i++) {
        mrw_host_copy_release(&model->textures[i].host_copy, &store->pages, store->device);
        model->textures[i].has_host_class = false;
    }
}

void mrw_store_evict_skins(mrw_store *store, mrw_model *model)
{
    for (uint32_t i = 0; i < model->info.texture_count; i++) {
        mrw_texture *texture = &model->textures[i];
        mrw_skin_pages_remove(&store->pages, store->device, &texture->slot);
        mrw_team_skins_evict(&store->team_skins, texture);
    }
}

void mrw_store_evict(mrw_store *store, mrw_model *model)
{
    mrw_store_evict_skins(store, model);
    mrw_store_evict_host_copies(store, model);
    mrw_shared_buffer_remove(&store->indices, &model->indices);
    mrw_shared_buffer_remove(&store->vertices, &model->vertices[MRW_LAYER_SURFACE]);
    mrw_shared_buffer_remove(&store->vertices, &model->vertices[MRW_LAYER_SHELL]);
}

void mrw_store_release(mrw_store *store)
{
    mrw_skin_pages_remove(&store->pages, store->device, &store->shell_slot);
    mrw_skin_pages_release(&store->pages, store->device);
    mrw_skin_pages_release(&store->images, store->device);
    mrw_slot_layouts_release(&store->layouts, store->device);
    mrw_shared_buffer_release(&store->vertices, store->device);
    mrw_shared_buffer_release(&store->indices, store->device);
}

/* Settings, reloading and phases. */
#include "core/material/materials.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/material/wardrobe.h"

#include <string.h>

void mrw_materials_init(mrw_materials *materials, const mrw_model_cache *models,
                        const mrw_files *files)
{
    const mrw_device *device = models->store->device;
    *materials = (mrw_materials){
        .models = models,
        .device = device,
        .game.files = files,
        .programs.allocator = &device->allocator,
        .images = {.device = device, .game = &materials->game, .revision = 1},
    };
}

static void notify(const mrw_materials *materials, mrw_materials_event event)
{
    if (materials->bindings.notify)
        materials->bindings.notify(materials->bindings.user, event);
}

void mrw_materials_set_connected(mrw_materials *materials, bool connected)
{
    if (materials->connected == connected)
        return;
    materials->connected = connected;
    materials->in_own_game = false;
    /* So that every material's surface is made anew. */
    materials->images.revision++;
    notify(materials, MRW_MATERIALS_CONNECTION_CHANGED);
}

void mrw_materials_set_own_game(mrw_materials *materials, bool in_own_game)
{
    materials->images.revision += materials->in_own_game != in_own_game;
    materials->in_own_game = in_own_game;
}

bool mrw_materials_set_directory(mrw_materials *materials, const char *directory, mrw_error *error)
{
    const char *old = materials->game.directory;
    if (strcmp(old ? old : "", directory ? directory : "") == 0)
        return true;
    char *copy = NULL;
    if (directory && *directory) {
        copy = mrw_allocate(&materials->device->allocator, strlen(directory) + 1, 1, error);
        if (!copy)
            return false;
        memcpy(copy, directory, strlen(directory) + 1);
    }
    mrw_release(&materials->device->allocator, materials->game.directory);
    materials->game.directory = copy;
    mrw_images_forget(&materials->images, NULL);
    return true;
}

void mrw_materials_reload(mrw_materials *materials, const char *path)
{
    mrw_images_forget(&materials->images, path);
    for (uint32_t i = 0; i < materials->wardrobe_count; i++) {
        const mrw_wardrobe *wardrobe = materials->wardrobes[i];
        if (wardrobe && (!path || mrw_equal_ignoring_case(wardrobe->path, path)))
            mrw_materials_forget_model(materials, i);
    }
}

void mrw_materials_change_map(mrw_materials *materials)
{
    notify(materials, MRW_MATERIALS_MAP_CHANGED);
    for (uint32_t i = 0; i < materials->wardrobe_count; i++)
        mrw_materials_forget_model(materials, i);
    mrw_images_trim(&materials->images);
    materials->stale_id_logged = false;
}

void mrw_materials_disconnect(mrw_materials *materials)
{
    notify(materials, MRW_MATERIALS_DISCONNECTED);
    mrw_images_forget(&materials->images, NULL);
    mrw_images_trim(&materials->images);
}

void mrw_materials_release(mrw_materials *materials)
{
    const mrw_allocator *allocator = &materials->device->allocator;
    notify(materials, MRW_MATERIALS_SHUT_DOWN);
    materials->bindings = (mrw_binding_hook){0};
    while (materials->edits)
        materials->edits->remove(materials->edits);
    for (uint32_t i = 0; i < materials->host_materials.count; i++)
        mrw_material_free(&materials->images, materials->host_materials.slots[i].item);
    mrw_id_pool_release(&materials->host_materials, allocator);
    mrw_images_trim(&materials->images);
    mrw_catalog_release(&materials->programs);
    mrw_materials_set_directory(materials, NULL, NULL);
    mrw_release(allocator, (void *)materials->wardrobes);
    materials->wardrobes = NULL;
    materials->wardrobe_count = 0;
}

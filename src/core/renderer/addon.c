#include "core/renderer/renderer.h"

mrw_addon mrw_addon_of(const mrw_renderer *renderer)
{
    mrw_renderer *owner = (mrw_renderer *)renderer;
    return (mrw_addon){.renderer = owner,
                       .device = &owner->device,
                       .look = &owner->look,
                       .game = &owner->materials.game,
                       .models = &owner->models,
                       .catalog = &owner->materials.programs,
                       .steps = &owner->views.steps,
                       .view = &owner->queue.run.view};
}

void mrw_renderer_set_image_hooks(mrw_renderer *renderer, mrw_image_hooks hooks)
{
    renderer->materials.images.hooks = hooks;
}

void *mrw_addon_create(mrw_renderer *renderer, const mrw_hooks *hooks, size_t size,
                       mrw_error *error)
{
    mrw_materials *materials = &renderer->materials;
    assert(size >= sizeof(mrw_addon) && hooks->notify && !(hooks->find_bound && materials->binder));
    mrw_addon *addon = mrw_renderer_check_alive(renderer, error)
                           ? mrw_allocate_zeroed(&renderer->device.allocator, 1, size, error)
                           : NULL;
    if (!addon)
        return NULL;
    *addon = mrw_addon_of(renderer);
    addon->listener = (mrw_listener){.hooks = hooks, .next = materials->listeners};
    materials->listeners = &addon->listener;
    materials->editor_count += hooks->find_edited != NULL;
    if (hooks->find_bound)
        materials->binder = &addon->listener;
    return addon;
}

void *mrw_addon_find(const mrw_renderer *renderer, const mrw_hooks *hooks)
{
    mrw_listener *listener = renderer->materials.listeners;
    while (listener && listener->hooks != hooks)
        listener = listener->next;
    return listener;
}

void mrw_addon_detach(mrw_addon *addon)
{
    mrw_materials *materials = &addon->renderer->materials;
    mrw_listener **link = &materials->listeners;
    for (; *link != &addon->listener; link = &(*link)->next)
        assert(*link);
    *link = addon->listener.next;
    materials->editor_count -= addon->listener.hooks->find_edited != NULL;
    if (materials->binder == &addon->listener)
        materials->binder = NULL;
    addon->renderer = NULL;
}

void mrw_addon_destroy(mrw_addon *addon)
{
    mrw_addon_detach(addon);
    mrw_release(&addon->device->allocator, addon);
}

void mrw_renderer_notify(mrw_renderer *renderer, mrw_event event)
{
    for (mrw_listener *listener = renderer->materials.listeners, *next; listener; listener = next) {
        next = listener->next;
        listener->hooks->notify(listener, event);
    }
}

uint32_t mrw_renderer_find_bound(const mrw_renderer *renderer, uint32_t entity,
                                 mrw_entity_material found[MRW_MAX_BOUND_TEXTURES])
{
    return mrw_materials_find_bound(&renderer->materials, entity, found);
}

mrw_material *mrw_renderer_copy_material(mrw_renderer *renderer, const mrw_material_query *query,
                                         mrw_error *error)
{
    mrw_material *copy = NULL;
    mrw_materials_query(&renderer->materials, query, NULL, &copy, error);
    return copy;
}

uint32_t mrw_renderer_count_images(const mrw_renderer *renderer)
{
    return renderer->store.images.region_count;
}

void mrw_renderer_read_materials(mrw_renderer *renderer, mrw_model_id model,
                                 const mrw_material_id *materials)
{
    mrw_materials_choose(&renderer->materials, model, 0, materials);
}

bool mrw_renderer_draw_stock(mrw_renderer *renderer, const mrw_draw_desc *desc, mrw_error *error)
{
    /* With materials off no file is read, so no callback can see the switch. */
    bool was_disabled = renderer->materials.disabled;
    renderer->materials.disabled = true;
    bool drawn = mrw_draw(renderer, desc, error);
    renderer->materials.disabled = was_disabled;
    return drawn;
}

void mrw_renderer_evict_model(mrw_renderer *renderer, mrw_model_id model)
{
    mrw_model *loaded = mrw_cache_get(&renderer->models, model, NULL);
    if (loaded) {
        mrw_renderer_flush(renderer);
        mrw_store_evict(&renderer->store, loaded);
    }
}

void mrw_renderer_evict_targets(mrw_renderer *renderer)
{
    if (renderer->views.depth == 0)
        mrw_view_stack_release(&renderer->views);
}

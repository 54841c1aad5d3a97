/* The phases of a renderer's life. Each discards queued work before it touches a resource. */
#include "core/gpu/tenant.h"
#include "core/renderer/renderer.h"

void mrw_renderer_settle(mrw_renderer *renderer)
{
    mrw_queue_settle(&renderer->queue);
    mrw_view_stack_secure(&renderer->views);
}

void mrw_renderer_retire_image(void *renderer, mrw_material_image *image)
{
    mrw_renderer *owner = renderer;
    image->homeless = false;
    if (image->slot.bytes) {
        mrw_renderer_settle(owner);
        mrw_skin_pages_remove(&owner->store.images, &owner->device, &image->slot);
    }
}

void mrw_renderer_evict_images(mrw_renderer *renderer)
{
    mrw_images_each(&renderer->materials.images, mrw_renderer_retire_image, renderer);
    mrw_skin_pages_release(&renderer->store.images, &renderer->device);
}

void mrw_renderer_evict_model(mrw_renderer *renderer, mrw_model_id model)
{
    mrw_model *loaded = mrw_cache_get(&renderer->models, model, NULL);
    if (loaded) {
        mrw_renderer_settle(renderer);
        mrw_store_evict(&renderer->store, loaded);
    }
}

void mrw_renderer_discard_work(mrw_renderer *renderer, uint32_t view_depth)
{
    mrw_end_parts(renderer);
    mrw_queue_discard(&renderer->queue);
    renderer->in_pass = false;
    mrw_view_stack_pop_to(&renderer->views, view_depth);
}

static void release_gpu_storage(mrw_renderer *renderer)
{
    mrw_tenants_release(&renderer->device);
    mrw_view_stack_release(&renderer->views);
    mrw_renderer_evict_images(renderer);
    mrw_cache_evict_each(&renderer->models, mrw_store_evict);
    mrw_pipeline_release(&renderer->pipeline);
    mrw_store_release(&renderer->store);
}

static void leave_backend(mrw_renderer *renderer)
{
    mrw_renderer_discard_work(renderer, 0);
    release_gpu_storage(renderer);
    mrw_programs_release(&renderer->pipeline.programs, &renderer->device);
    mrw_compositor_release_programs(&renderer->views.compositor, &renderer->device);
    /* Its size followed this backend's limits. */
    mrw_queue_release(&renderer->queue);
    renderer->device.backend = NULL;
}

void mrw_change_map(mrw_renderer *renderer)
{
    mrw_renderer_discard_work(renderer, 0);
    mrw_cache_clear(&renderer->models);
    mrw_materials_change_map(&renderer->materials);
    mrw_directory_forget(&renderer->directory);
    renderer->logged_material_limit = false;
    /* What one map spent on skins, the next may need for geometry. */
    if (renderer->device.stored_bytes > renderer->device.budget / 2)
        release_gpu_storage(renderer);
}

void mrw_disconnect(mrw_renderer *renderer)
{
    mrw_change_map(renderer);
    mrw_materials_disconnect(&renderer->materials);
    release_gpu_storage(renderer);
    mrw_queue_release(&renderer->queue);
    mrw_pose_pool_reset(&renderer->poses);
}

void mrw_context_lost(mrw_renderer *renderer)
{
    /* With no backend, releasing only forgets the names. */
    renderer->device.backend = NULL;
    leave_backend(renderer);
}

bool mrw_set_backend(mrw_renderer *renderer, mrw_backend *backend, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return false;
    if (backend != renderer->device.backend)
        leave_backend(renderer);
    renderer->device.backend = backend;
    return true;
}

void mrw_shutdown(mrw_renderer *renderer)
{
    mrw_disconnect(renderer);
    mrw_materials_release(&renderer->materials);
    leave_backend(renderer);
    mrw_store_set_shell_image(&renderer->store, NULL, 0, 0, NULL);
    mrw_cache_release(&renderer->models);
    renderer->shut_down = true;
}

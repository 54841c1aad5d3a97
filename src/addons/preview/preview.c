/* Opening and closing a preview, and loading what it shows. */
#include "addons/preview/preview.h"

#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/pose/skeleton.h"

static void release_registry_if_idle(mrw_preview_registry *registry)
{
    mrw_renderer *renderer = registry->renderer;
    if (registry->preview_count > 0 ||
        mrw_admissions_spent(&registry->admissions, &renderer->models))
        return;
    mrw_renderer_remove_listener(renderer, &registry->listener);
    mrw_release(&renderer->device.allocator, registry);
}

static void notify_registry(mrw_listener *listener, mrw_event event)
{
    if (event == MRW_EVENT_MAP_CHANGED)
        release_registry_if_idle(MRW_CONTAINER_OF(listener, mrw_preview_registry, listener));
}

static mrw_preview_registry *find_registry(const mrw_renderer *renderer)
{
    mrw_listener *listener = mrw_renderer_find_listener(renderer, notify_registry);
    return listener ? MRW_CONTAINER_OF(listener, mrw_preview_registry, listener) : NULL;
}

static mrw_preview_registry *open_registry(mrw_renderer *renderer, mrw_error *error)
{
    mrw_preview_registry *registry = find_registry(renderer);
    if (registry)
        return registry;
    registry = mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *registry, error);
    if (!registry)
        return NULL;
    registry->renderer = renderer;
    registry->listener.notify = notify_registry;
    mrw_renderer_add_listener(renderer, &registry->listener);
    return registry;
}

static void release_gpu_objects(mrw_preview *preview)
{
    mrw_device *device = &preview->renderer->device;
    mrw_scenery_evict(&preview->scenery, device);
    mrw_render_target_release(&preview->canvas, device);
    preview->result.texture = 0;
    mrw_preview_cancel(preview);
}

static void notify_preview(mrw_listener *listener, mrw_event event)
{
    mrw_preview *preview = MRW_CONTAINER_OF(listener, mrw_preview, listener);
    preview->programs_are_stale |= event == MRW_EVENT_PROGRAMS_RELOADED;
    if (event == MRW_EVENT_GPU_RELEASED)
        release_gpu_objects(preview);
}

mrw_preview *mrw_preview_create(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    mrw_preview *preview =
        mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *preview, error);
    mrw_preview_registry *registry = preview ? open_registry(renderer, error) : NULL;
    if (!registry) {
        mrw_release(&renderer->device.allocator, preview);
        return NULL;
    }
    preview->renderer = renderer;
    preview->registry = registry;
    preview->scenery.pages = (mrw_skin_pages){.filter = renderer->look.filter};
    preview->listener.notify = notify_preview;
    mrw_renderer_add_listener(renderer, &preview->listener);
    registry->preview_count++;
    return preview;
}

/* Images and the targets of effects are pooled with the host's, so they go with the last preview.
 * What the host still needs is made again from memory. */
static void release_pools(mrw_preview_registry *registry)
{
    mrw_renderer *renderer = registry->renderer;
    if (registry->added_images)
        mrw_renderer_evict_images(renderer);
    registry->added_images = false;
    if (renderer->views.depth == 0)
        mrw_view_stack_release(&renderer->views);
}

void mrw_preview_destroy(mrw_preview *preview)
{
    if (!preview)
        return;
    if (preview->busy) {
        preview->cancelled = preview->closing = true;
        return;
    }
    mrw_renderer *renderer = preview->renderer;
    mrw_device *device = &renderer->device;
    mrw_model_id unused[MRW_MAX_PREVIEW_FILES];
    uint32_t count = mrw_admissions_leave(&preview->registry->admissions, &renderer->models,
                                          &preview->claims, unused);
    for (uint32_t i = 0; i < count; i++)
        mrw_renderer_evict_model(renderer, unused[i]);

    if (--preview->registry->preview_count == 0)
        release_pools(preview->registry);
    release_registry_if_idle(preview->registry);

    release_gpu_objects(preview);
    mrw_scenery_replace_backdrop(&preview->scenery, device, (mrw_backdrop){0});
    mrw_renderer_remove_listener(renderer, &preview->listener);
    mrw_release(&device->allocator, preview->parts);
    mrw_release(&device->allocator, preview);
}

void mrw_preview_cancel(mrw_preview *preview)
{
    preview->cancelled = true;
}

bool mrw_preview_enter(mrw_preview *preview, mrw_error *error)
{
    if (preview->busy)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the preview is reading a file; the callback may only cancel or close it");
    if (!mrw_renderer_check_alive(preview->renderer, error))
        return false;
    preview->busy = true;
    preview->cancelled = false;
    preview->session = preview->renderer->models.session;
    return true;
}

mrw_preview_status mrw_preview_leave(mrw_preview *preview, mrw_preview_status status)
{
    preview->busy = false;
    if (preview->closing)
        mrw_preview_destroy(preview);
    return status;
}

bool mrw_preview_may_go_on(const mrw_preview *preview, mrw_error *error)
{
    return (!preview->cancelled && preview->session == preview->renderer->models.session) ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED,
                    "a file callback cancelled the preview, or changed the map or the context");
}

mrw_preview_status mrw_preview_borrow(mrw_preview *preview, const char *path, mrw_model_id *model,
                                      mrw_model_id *loan, mrw_error *error)
{
    mrw_renderer *renderer = preview->renderer;
    *loan = (mrw_model_id){0};
    *model = path ? mrw_cache_find(&renderer->models, path) : *loan;
    if (mrw_model_is_null(*model)) {
        mrw_error cause;
        *model = *loan = mrw_model_load(renderer, path, &cause);
        if (!mrw_preview_may_go_on(preview, error))
            return MRW_PREVIEW_CANCELLED;
        if (mrw_model_is_null(*model)) {
            mrw_copy_error(error, &cause);
            if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
                return MRW_PREVIEW_UNAVAILABLE;
            return cause.code == MRW_ERROR_NOT_FOUND ? MRW_PREVIEW_NOT_FOUND : MRW_PREVIEW_INVALID;
        }
    }
    return mrw_cache_get_drawable(&renderer->models, *model, error) ? MRW_PREVIEW_READY
                                                                    : MRW_PREVIEW_INVALID;
}

void mrw_preview_give_back(mrw_preview *preview, mrw_model_id loan)
{
    /* Another preview may have been given it from a file callback. */
    if (!mrw_admissions_has(&preview->registry->admissions, loan))
        mrw_model_unload(preview->renderer, loan);
}

static mrw_preview_status over_capacity(const char *path, mrw_error *error)
{
    mrw_set_error(error, MRW_ERROR_LIMIT,
                  "previews may load %d models, texture companions included, until mrw_change_map",
                  MRW_MAX_PREVIEW_FILES);
    mrw_locate_error(error, "%s", path);
    return MRW_PREVIEW_OVER_CAPACITY;
}

mrw_preview_status mrw_preview_admit(mrw_preview *preview, const char *path, mrw_model_id *model,
                                     mrw_error *error)
{
    mrw_renderer *renderer = preview->renderer;
    if (path && mrw_get_preview_file_count(renderer) == MRW_MAX_PREVIEW_FILES &&
        mrw_model_is_null(mrw_cache_find(&renderer->models, path)))
        return over_capacity(path, error);

    mrw_model_id id, loan;
    mrw_preview_status status = mrw_preview_borrow(preview, path, &id, &loan, error);
    if (status == MRW_PREVIEW_READY && !mrw_model_is_null(loan) &&
        !mrw_admissions_add(&preview->registry->admissions, &renderer->models, id))
        status = over_capacity(path, error);
    if (status != MRW_PREVIEW_READY) {
        mrw_preview_give_back(preview, loan);
        return status;
    }
    mrw_admissions_claim(&preview->registry->admissions, &renderer->models, &preview->claims, id);
    if (model)
        *model = id;
    return status;
}

mrw_preview_status mrw_preview_load(mrw_preview *preview, const char *path, mrw_model_id *model,
                                    mrw_error *error)
{
    if (!mrw_preview_enter(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    return mrw_preview_leave(preview, mrw_preview_admit(preview, path, model, error));
}

uint32_t mrw_get_preview_file_count(const mrw_renderer *renderer)
{
    const mrw_preview_registry *registry = find_registry(renderer);
    return registry ? mrw_admissions_spent(&registry->admissions, &renderer->models) : 0;
}

mrw_preview_status mrw_preview_measure_sized(mrw_preview *preview, const mrw_preview_model *model,
                                             size_t model_size, mrw_bounds *bounds,
                                             mrw_error *error)
{
    mrw_preview_model entry;
    mrw_read_descriptor(&entry, sizeof entry, model, model_size);
    *bounds = MRW_EMPTY_BOUNDS;
    if (!mrw_preview_enter(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    mrw_model_id id = {0};
    mrw_preview_status status = mrw_preview_admit(preview, entry.path, &id, error);
    if (status != MRW_PREVIEW_READY)
        return mrw_preview_leave(preview, status);

    mrw_staged_pose pose;
    pose.model = mrw_cache_get(&preview->renderer->models, id, NULL);
    if (!mrw_staging_pose(&pose, &entry, &entry, NULL, error))
        return mrw_preview_leave(preview, MRW_PREVIEW_MODEL_FAILED);
    *bounds = mrw_bound_vertices(pose.model, pose.bones, entry.body);
    return mrw_preview_leave(preview, MRW_PREVIEW_READY);
}

static bool backdrop_may_go_on(void *preview, mrw_error *error)
{
    return mrw_preview_may_go_on(preview, error);
}

bool mrw_preview_set_backdrop_sized(mrw_preview *preview, const mrw_backdrop_desc *desc,
                                    size_t desc_size, mrw_error *error)
{
    mrw_backdrop_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!mrw_preview_enter(preview, error))
        return false;
    mrw_device *device = &preview->renderer->device;
    mrw_backdrop_source source = {&preview->renderer->files, &device->allocator, &device->log,
                                  backdrop_may_go_on, preview};
    mrw_backdrop backdrop = {0};
    bool read = !given.path || mrw_backdrop_read(&backdrop, &given, &source, error);
    if (read)
        mrw_scenery_replace_backdrop(&preview->scenery, device, backdrop);
    mrw_preview_leave(preview, MRW_PREVIEW_READY);
    return read;
}

const mrw_backdrop_info *mrw_preview_get_backdrop(const mrw_preview *preview)
{
    const mrw_backdrop *backdrop = &preview->scenery.backdrop;
    return backdrop->corners ? &backdrop->info : NULL;
}

const mrw_preview_result *mrw_preview_get_result(const mrw_preview *preview)
{
    return &preview->result;
}

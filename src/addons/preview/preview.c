/* A preview's life, and the budget within which previews load models. */
#include "addons/preview/preview.h"

#include "core/base/base.h"

/* What a renderer's previews share: the models that they have loaded on this map. It frees itself
 * once there is no preview and no count of files to remember. */
typedef struct mrw_preview_registry {
    mrw_addon core;
    uint32_t preview_count;
    bool added_images; /* by the previews that have closed since there were last none */

    uint32_t spent; /* of MRW_MAX_PREVIEW_FILES; a model may take two */
    uint32_t model_count;
    mrw_model_id models[MRW_MAX_PREVIEW_FILES];
    uint32_t users[MRW_MAX_PREVIEW_FILES]; /* how many previews hold each */
} preview_registry;

/* Opening and closing. */

static void release_registry_if_idle(preview_registry *registry)
{
    if (registry->preview_count == 0 && registry->spent == 0)
        mrw_addon_destroy(&registry->core);
}

static void notify_registry(void *addon, mrw_event event)
{
    preview_registry *registry = addon;
    if (event == MRW_EVENT_MAP_CHANGED) {
        registry->spent = registry->model_count = 0;
        release_registry_if_idle(registry);
    }
}

static void notify_preview(void *addon, mrw_event event)
{
    mrw_preview *preview = addon;
    preview->cancelled |= event == MRW_EVENT_MAP_CHANGED || event == MRW_EVENT_GPU_RELEASED;
    if (event == MRW_EVENT_MAP_CHANGED)
        memset(preview->held, 0, sizeof preview->held);
    if (event == MRW_EVENT_GPU_RELEASED) {
        mrw_backdrop_evict(&preview->backdrop, preview->core.device);
        mrw_render_target_release(&preview->offscreen, preview->core.device);
        preview->result.texture = 0;
    }
}

static const mrw_hooks registry_hooks = {.notify = notify_registry};
static const mrw_hooks preview_hooks = {.notify = notify_preview};

mrw_preview *mrw_preview_create(mrw_renderer *renderer, mrw_error *error)
{
    mrw_preview *preview = mrw_addon_create(renderer, &preview_hooks, sizeof *preview, error);
    if (!preview)
        return NULL;
    preview_registry *registry = mrw_addon_find(renderer, &registry_hooks);
    if (!registry)
        registry = mrw_addon_create(renderer, &registry_hooks, sizeof *registry, error);
    if (!registry) {
        mrw_addon_destroy(&preview->core);
        return NULL;
    }
    preview->registry = registry;
    registry->preview_count++;
    return preview;
}

/* Evicts from the GPU the models that only this preview used. Images and the targets of effects are
 * pooled with the host's, so they go with the last preview. What the host still needs is made again
 * from memory. */
static void leave_registry(mrw_preview *preview)
{
    preview_registry *registry = preview->registry;
    mrw_renderer *renderer = preview->core.renderer;
    for (uint32_t i = 0; i < registry->model_count; i++) {
        assert(!preview->held[i] || registry->users[i] > 0);
        if (preview->held[i] && --registry->users[i] == 0)
            mrw_renderer_evict_model(renderer, registry->models[i]);
    }
    registry->added_images |= preview->added_images;
    assert(registry->preview_count > 0);
    if (--registry->preview_count > 0)
        return;
    if (registry->added_images)
        mrw_renderer_evict_images(renderer);
    registry->added_images = false;
    mrw_renderer_evict_targets(renderer);
    release_registry_if_idle(registry);
}

void mrw_preview_destroy(mrw_preview *preview)
{
    if (!preview)
        return;
    if (preview->busy) {
        preview->cancelled = preview->closing = true;
        return;
    }
    mrw_device *device = preview->core.device;
    leave_registry(preview);
    mrw_backdrop_release(&preview->backdrop, device);
    mrw_render_target_release(&preview->offscreen, device);
    mrw_release(&device->allocator, preview->parts);
    mrw_addon_destroy(&preview->core);
}

void mrw_preview_cancel(mrw_preview *preview)
{
    preview->cancelled = true;
}

const mrw_preview_result *mrw_preview_get_result(const mrw_preview *preview)
{
    return &preview->result;
}

/* Loading. */

bool mrw_preview_begin_call(mrw_preview *preview, mrw_error *error)
{
    if (preview->busy)
        return MRW_FAIL(error, MRW_ERROR_MISUSE,
                        "the preview is reading a file; the callback may only cancel or close it");
    if (!mrw_renderer_check_alive(preview->core.renderer, error))
        return false;
    preview->busy = true;
    preview->cancelled = false;
    return true;
}

mrw_preview_status mrw_preview_end_call(mrw_preview *preview, mrw_preview_status status)
{
    assert(preview->busy);
    preview->busy = false;
    if (preview->closing)
        mrw_preview_destroy(preview);
    return status;
}

bool mrw_preview_check_not_cancelled(const mrw_preview *preview, mrw_error *error)
{
    return !preview->cancelled ||
           MRW_FAIL(error, MRW_ERROR_CANCELLED,
                    "a file callback cancelled the preview, or changed the map or the context");
}

mrw_preview_status mrw_preview_find_or_load(mrw_preview *preview, const char *path,
                                            mrw_model_id *model, mrw_model_id *loaded,
                                            mrw_error *error)
{
    *loaded = (mrw_model_id){0};
    const mrw_model *cached = path ? mrw_cache_find(preview->core.models, path, false) : NULL;
    *model = cached ? cached->id : *loaded;
    if (mrw_model_is_null(*model)) {
        mrw_error cause;
        *model = *loaded = mrw_model_load(preview->core.renderer, path, &cause);
        if (!mrw_preview_check_not_cancelled(preview, error))
            return MRW_PREVIEW_CANCELLED;
        if (mrw_model_is_null(*model)) {
            mrw_copy_error(error, &cause);
            if (cause.code == MRW_ERROR_OUT_OF_MEMORY)
                return MRW_PREVIEW_UNAVAILABLE;
            return cause.code == MRW_ERROR_NOT_FOUND ? MRW_PREVIEW_NOT_FOUND : MRW_PREVIEW_INVALID;
        }
    }
    return mrw_cache_get_drawable(preview->core.models, *model, error) ? MRW_PREVIEW_READY
                                                                       : MRW_PREVIEW_INVALID;
}

/* Gives the count if the model is not among them. */
static uint32_t find_counted(const preview_registry *registry, mrw_model_id id)
{
    uint32_t i = 0;
    while (i < registry->model_count && memcmp(&registry->models[i], &id, sizeof id) != 0)
        i++;
    return i;
}

void mrw_preview_unload_if_uncounted(mrw_preview *preview, mrw_model_id loaded)
{
    /* Another preview may have been given it from a file callback. */
    if (find_counted(preview->registry, loaded) == preview->registry->model_count)
        mrw_model_unload(preview->core.renderer, loaded);
}

static bool has_texture_companion(const mrw_model *model)
{
    mrw_mdl_header header;
    memcpy(&header, model->file.data, sizeof header);
    return model->info.texture_count > 0 &&
           (header.textures.count == 0 || header.textures.offset == 0);
}

/* Notes a use. A model that has just been loaded is counted first, which fails if it does not fit.
 * One that the host loaded is the host's, and is passed over. */
static bool retain_model(mrw_preview *preview, mrw_model_id id, bool just_loaded)
{
    preview_registry *registry = preview->registry;
    uint32_t i = find_counted(registry, id);
    if (i == registry->model_count) {
        if (!just_loaded)
            return true;
        uint32_t cost =
            has_texture_companion(mrw_cache_get(preview->core.models, id, NULL)) ? 2 : 1;
        if (registry->spent + cost > MRW_MAX_PREVIEW_FILES)
            return false;
        registry->spent += cost;
        registry->users[i] = 0;
        registry->models[registry->model_count++] = id;
        assert(registry->model_count <= registry->spent);
    }
    registry->users[i] += !preview->held[i];
    preview->held[i] = true;
    return true;
}

static mrw_preview_status over_capacity(const char *path, mrw_error *error)
{
    mrw_set_error(error, MRW_ERROR_LIMIT,
                  "previews may load %d models, texture companions included, until mrw_change_map",
                  MRW_MAX_PREVIEW_FILES);
    mrw_locate_error(error, "%s", path);
    return MRW_PREVIEW_OVER_CAPACITY;
}

mrw_preview_status mrw_preview_acquire_model(mrw_preview *preview, const char *path,
                                             mrw_model_id *model, mrw_error *error)
{
    if (path && preview->registry->spent == MRW_MAX_PREVIEW_FILES &&
        !mrw_cache_find(preview->core.models, path, false))
        return over_capacity(path, error);

    mrw_model_id id, loaded;
    mrw_preview_status status = mrw_preview_find_or_load(preview, path, &id, &loaded, error);
    if (status == MRW_PREVIEW_READY && !retain_model(preview, id, !mrw_model_is_null(loaded)))
        status = over_capacity(path, error);
    if (status != MRW_PREVIEW_READY)
        mrw_preview_unload_if_uncounted(preview, loaded);
    else if (model)
        *model = id;
    return status;
}

mrw_preview_status mrw_preview_load(mrw_preview *preview, const char *path, mrw_model_id *model,
                                    mrw_error *error)
{
    if (!mrw_preview_begin_call(preview, error))
        return MRW_PREVIEW_UNAVAILABLE;
    return mrw_preview_end_call(preview, mrw_preview_acquire_model(preview, path, model, error));
}

uint32_t mrw_get_preview_file_count(const mrw_renderer *renderer)
{
    const preview_registry *registry = mrw_addon_find(renderer, &registry_hooks);
    return registry ? registry->spent : 0;
}

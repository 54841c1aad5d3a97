/* The list of extra views. */
#include "addons/extra_views/extra_views.h"

#include "core/base/base.h"
#include "core/base/memory.h"
#include "core/base/text.h"

/* A fault comes back in every frame, often by turns with others. */
static bool is_news(mrw_extra_views *views, const char *message)
{
    uint32_t hash = mrw_hash_ignoring_case(message);
    for (size_t i = 0; i < MRW_COUNT_OF(views->logged); i++) {
        if (views->logged[i] == hash)
            return false;
    }
    views->logged[views->log_count++ % MRW_COUNT_OF(views->logged)] = hash;
    return true;
}

bool mrw_extra_report(mrw_extra_views *views, const mrw_error *cause, mrw_error *error)
{
    if (is_news(views, cause->message)) {
        mrw_error line = *cause;
        mrw_locate_error(&line, "an extra view");
        mrw_log_message(&views->renderer->device.log, MRW_LOG_WARNING, line.message);
    }
    mrw_copy_error(error, cause);
    return false;
}

bool mrw_extra_refuse(mrw_extra_views *views, mrw_code code, const char *message, mrw_error *error)
{
    mrw_error cause;
    mrw_set_error(&cause, code, "%s", message);
    return mrw_extra_report(views, &cause, error);
}

static void release_pictures(mrw_listener *listener, mrw_event event)
{
    if (event != MRW_EVENT_GPU_RELEASED)
        return;
    mrw_extra_views *views = MRW_CONTAINER_OF(listener, mrw_extra_views, listener);
    mrw_device *device = &views->renderer->device;
    for (uint32_t i = 0; i < views->count; i++) {
        mrw_render_target_release(&views->list[i].picture, device);
        views->list[i].waiting = (mrw_rectangle){0};
    }
}

mrw_extra_views *mrw_extra_views_create_sized(mrw_renderer *renderer,
                                              const mrw_extra_views_desc *desc, size_t desc_size,
                                              mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return NULL;
    mrw_extra_views *views =
        mrw_allocate_zeroed(&renderer->device.allocator, 1, sizeof *views, error);
    if (!views)
        return NULL;
    views->renderer = renderer;
    mrw_read_descriptor(&views->host, sizeof views->host, desc, desc_size);
    views->listener.notify = release_pictures;
    mrw_renderer_add_listener(renderer, &views->listener);
    return views;
}

void mrw_extra_views_destroy(mrw_extra_views *views)
{
    if (!views)
        return;
    mrw_device *device = &views->renderer->device;
    release_pictures(&views->listener, MRW_EVENT_GPU_RELEASED);
    mrw_renderer_remove_listener(views->renderer, &views->listener);
    mrw_release(&device->allocator, views);
}

mrw_extra_view_id mrw_extra_views_add_sized(mrw_extra_views *views, const mrw_extra_view_desc *desc,
                                            size_t desc_size, mrw_error *error)
{
    if (views->count == MRW_MAX_EXTRA_VIEWS) {
        mrw_error cause;
        mrw_set_error(&cause, MRW_ERROR_LIMIT, "there are %d views already; remove one first",
                      MRW_MAX_EXTRA_VIEWS);
        mrw_extra_report(views, &cause, error);
        return (mrw_extra_view_id){0};
    }
    mrw_extra_view *view = &views->list[views->count++];
    *view = (mrw_extra_view){.serial = ++views->last_serial, .active = true};
    mrw_read_descriptor(&view->desc, sizeof view->desc, desc, desc_size);
    return (mrw_extra_view_id){view->serial};
}

static mrw_extra_view *find(mrw_extra_views *views, mrw_extra_view_id id, mrw_error *error)
{
    for (uint32_t i = 0; i < views->count; i++) {
        if (views->list[i].serial == id.serial)
            return &views->list[i];
    }
    mrw_extra_refuse(views, MRW_ERROR_STALE_ID, "the id is null, or its view was removed", error);
    return NULL;
}

bool mrw_extra_views_remove(mrw_extra_views *views, mrw_extra_view_id view, mrw_error *error)
{
    if (views->is_running)
        return mrw_extra_refuse(views, MRW_ERROR_MISUSE,
                                "a callback cannot remove a view; make it inactive instead", error);
    mrw_extra_view *found = find(views, view, error);
    if (!found)
        return false;
    mrw_render_target_release(&found->picture, &views->renderer->device);
    views->count--;
    memmove(found, found + 1, (size_t)(views->list + views->count - found) * sizeof *found);
    return true;
}

bool mrw_extra_views_set_active(mrw_extra_views *views, mrw_extra_view_id view, bool active,
                                mrw_error *error)
{
    mrw_extra_view *found = find(views, view, error);
    if (found)
        found->active = active;
    return found != NULL;
}

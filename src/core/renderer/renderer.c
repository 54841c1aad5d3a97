/* Creating a renderer, and its settings. */
#include "core/renderer/renderer.h"

#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/base/memory.h"

#define DEFAULT_TEAM_COLOR_BUDGET (32u << 20)
#define DEFAULT_GPU_BUDGET (1u << 30)
#define LARGEST_SHELL_IMAGE 1024u

static bool check_schedule(mrw_schedule schedule, mrw_error *error)
{
    return (unsigned)schedule <= MRW_SCHEDULE_IMMEDIATE ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the schedule is not an mrw_schedule");
}

static bool resolve(mrw_renderer_desc *desc, mrw_error *error)
{
    const mrw_files *files = &desc->files;
    if (!files->open != !files->read || !files->open != !files->close)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "set all three functions of the files, or none");
    if (!mrw_profile_of(desc->shading) || (unsigned)desc->filter > MRW_FILTER_NEAREST ||
        (unsigned)desc->mipmaps > MRW_MIPMAPS_BY_FLAG)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "shading, filter or mipmaps is not of its enum");
    return check_schedule(desc->schedule, error) && mrw_gamma_resolve(&desc->gamma, error) &&
           mrw_allocator_resolve(&desc->allocator, error);
}

static void assemble(mrw_renderer *renderer, const mrw_renderer_desc *desc)
{
    renderer->device =
        (mrw_device){.backend = desc->backend,
                     .allocator = desc->allocator,
                     .log = desc->log,
                     .budget = desc->gpu_budget ? desc->gpu_budget : DEFAULT_GPU_BUDGET};
    renderer->directory.observer = desc->observer;
    renderer->directory.allocator = &renderer->device.allocator;
    renderer->placeholder_skins = desc->placeholder_skins;
    renderer->files = desc->files.open ? desc->files : mrw_directory_files(&renderer->directory);

    mrw_look *look = &renderer->look;
    look->profile = mrw_profile_of(desc->shading);
    look->filter = desc->filter;
    look->mipmaps = desc->mipmaps;
    mrw_gamma_build(&look->gamma, desc->gamma, look->profile);
    mrw_mesh_styles_build(&renderer->styles, look->profile);

    mrw_store_init(&renderer->store, &renderer->device, look,
                   desc->team_color_budget ? desc->team_color_budget : DEFAULT_TEAM_COLOR_BUDGET);
    renderer->models.store = &renderer->store;
    mrw_materials_init(&renderer->materials, &renderer->models, &renderer->files);
    renderer->materials.images.retire = mrw_renderer_retire_image;
    renderer->materials.images.retire_user = renderer;
    renderer->poses.allocator = desc->allocator;
    renderer->pipeline.store = &renderer->store;
    renderer->pipeline.catalog = &renderer->materials.programs;
    mrw_queue_init(&renderer->queue, &renderer->pipeline, desc->schedule, desc->queue_budget);
    mrw_view_stack_init(&renderer->views, &renderer->pipeline, &renderer->poses, desc);
    renderer->queue.before_drain = mrw_view_stack_end_run;
    renderer->queue.user = &renderer->views;
}

mrw_renderer *mrw_renderer_create_sized(const mrw_renderer_desc *desc, size_t desc_size,
                                        mrw_error *error)
{
    mrw_renderer_desc given;
    mrw_read_descriptor(&given, sizeof given, desc, desc_size);
    if (!resolve(&given, error))
        return NULL;
    size_t directory_size = given.directory ? strlen(given.directory) + 1 : 0;
    mrw_renderer *renderer =
        mrw_allocate_zeroed(&given.allocator, 1, sizeof *renderer + directory_size, error);
    if (!renderer)
        return NULL;
    if (directory_size > 1)
        renderer->directory.root = memcpy(renderer + 1, given.directory, directory_size);
    assemble(renderer, &given);
    return renderer;
}

void mrw_renderer_destroy(mrw_renderer *renderer)
{
    if (!renderer)
        return;
    mrw_shutdown(renderer);
    mrw_allocator allocator = renderer->device.allocator;
    mrw_release(&allocator, renderer);
}

bool mrw_renderer_check_alive(const mrw_renderer *renderer, mrw_error *error)
{
    return !renderer->shut_down ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the renderer has been shut down; create another");
}

bool mrw_set_schedule(mrw_renderer *renderer, mrw_schedule schedule, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) || !check_schedule(schedule, error))
        return false;
    mrw_renderer_settle(renderer);
    renderer->queue.schedule = renderer->views.marker.queue.schedule = schedule;
    return true;
}

bool mrw_set_gamma(mrw_renderer *renderer, mrw_gamma gamma, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) || !mrw_gamma_resolve(&gamma, error))
        return false;
    mrw_renderer_settle(renderer);
    mrw_gamma_tables *tables = &renderer->look.gamma;
    uint8_t old_texture_table[sizeof tables->texture];
    memcpy(old_texture_table, tables->texture, sizeof old_texture_table);
    mrw_gamma_build(tables, gamma, renderer->look.profile);
    renderer->pipeline.gamma_is_current = false;
    if (memcmp(old_texture_table, tables->texture, sizeof old_texture_table) != 0)
        mrw_cache_evict_each(&renderer->models, mrw_store_evict_skins);
    return true;
}

void mrw_set_sampler_arrays(mrw_renderer *renderer, bool on)
{
    if (renderer->device.avoids_sampler_arrays != on)
        return;
    mrw_reload_programs(renderer);
    renderer->device.avoids_sampler_arrays = !on;
    mrw_forget_host_skins(renderer);
}

bool mrw_set_shell_image(mrw_renderer *renderer, const uint8_t *rgba, uint32_t width,
                         uint32_t height, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error))
        return false;
    if (rgba && (width - 1 >= LARGEST_SHELL_IMAGE || height - 1 >= LARGEST_SHELL_IMAGE))
        return MRW_FAIL(error, MRW_ERROR_LIMIT,
                        "the shell image is %ux%u; each side must be 1 to %u", width, height,
                        LARGEST_SHELL_IMAGE);
    mrw_renderer_settle(renderer);
    return mrw_store_set_shell_image(&renderer->store, rgba, width, height, error);
}

void mrw_forget_host_skins(mrw_renderer *renderer)
{
    mrw_renderer_settle(renderer);
    mrw_cache_evict_each(&renderer->models, mrw_store_evict_host_copies);
    mrw_slot_layouts_release(&renderer->store.layouts, &renderer->device);
}

const mrw_stats *mrw_get_stats(const mrw_renderer *renderer)
{
    return &renderer->device.stats;
}

void mrw_reset_stats(mrw_renderer *renderer)
{
    renderer->device.stats = (mrw_stats){0};
}

void mrw_set_timing(mrw_renderer *renderer, bool on)
{
    renderer->device.timing = on;
    /* Results still on their way belong to the stretch that ends here. */
    if (on)
        return;
    mrw_gpu_timer_release(&renderer->queue.timer, &renderer->device);
    mrw_gpu_timer_release(&renderer->views.marker.queue.timer, &renderer->device);
}

uint64_t mrw_get_gpu_bytes(const mrw_renderer *renderer)
{
    return renderer->device.stored_bytes;
}

#include "core/renderer/renderer.h"

#include "core/base/base.h"

#include <marrow/stats.h>

/* Creating a renderer, and its settings. */

#define DEFAULT_TEAM_COLOR_BUDGET (32u << 20)
#define DEFAULT_GPU_BUDGET (1u << 30)
#define LARGEST_SHELL_IMAGE 1024u

static bool check_schedule(mrw_schedule schedule, mrw_error *error)
{
    return (unsigned)schedule <= MRW_SCHEDULE_IMMEDIATE ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "the schedule is not an mrw_schedule");
}

static bool check_honored_flags(uint32_t flags, mrw_error *error)
{
    return !(flags & ~(MRW_TEXTURE_FULLBRIGHT | MRW_TEXTURE_BOTH_SIDES)) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE,
                    "only the fullbright and two-sided flags can be honored");
}

static bool resolve(mrw_renderer_desc *desc, mrw_error *error)
{
    const mrw_files *files = &desc->files;
    if (!files->open != !files->read || !files->open != !files->close)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "set all three functions of the files, or none");
    if (!mrw_profile_of(desc->shading) || (unsigned)desc->filter > MRW_FILTER_NEAREST ||
        (unsigned)desc->mipmaps > MRW_MIPMAPS_BY_FLAG)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "shading, filter or mipmaps is not of its enum");
    return check_schedule(desc->schedule, error) &&
           check_honored_flags(desc->honored_flags, error) &&
           mrw_gamma_resolve(&desc->gamma, error) && mrw_allocator_resolve(&desc->allocator, error);
}

/* An mrw_image_visitor for the renderer. */
static void retire_image(void *renderer, mrw_material_image *image)
{
    mrw_renderer *owner = renderer;
    image->lacks_room = false;
    if (image->region.bytes) {
        mrw_renderer_flush(owner);
        mrw_skin_pages_remove(&owner->store.images, &owner->device, &image->region);
    }
}

/* Another. If the image needs larger pages than there are, the others are uploaded again. */
static void admit_image(void *renderer, mrw_material_image *image)
{
    mrw_renderer *owner = renderer;
    if (mrw_image_pages_expect(&owner->store.images, &owner->device, image->pixels.width,
                               image->pixels.height))
        mrw_renderer_evict_images(owner);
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
    mrw_mesh_styles_build(&renderer->styles, look->profile, desc->honored_flags);

    mrw_store_init(&renderer->store, &renderer->device, look,
                   desc->team_color_budget ? desc->team_color_budget : DEFAULT_TEAM_COLOR_BUDGET);
    renderer->models.store = &renderer->store;
    mrw_materials_init(&renderer->materials, &renderer->models, &renderer->files);
    renderer->materials.images.retire = retire_image;
    renderer->materials.images.admit = admit_image;
    renderer->materials.images.visitor_user = renderer;
    renderer->poses.allocator = desc->allocator;
    renderer->pipeline.store = &renderer->store;
    renderer->pipeline.programs.device = &renderer->device;
    renderer->pipeline.programs.look = look;
    renderer->pipeline.programs.catalog = &renderer->materials.programs;
    mrw_queue_init(&renderer->queue, &renderer->pipeline, desc->schedule, desc->queue_budget);
    mrw_view_stack_init(&renderer->views, &renderer->pipeline, &renderer->poses, desc);
    renderer->queue.before_drain = mrw_view_stack_end_run;
    renderer->queue.user = &renderer->views;
}

mrw_renderer *mrw_renderer_create_bare_sized(const mrw_renderer_desc *desc, size_t desc_size,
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
    mrw_release(&renderer->device.allocator, renderer);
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
    mrw_renderer_flush(renderer);
    renderer->queue.schedule = renderer->views.masks.queue.schedule = schedule;
    return true;
}

bool mrw_set_honored_flags(mrw_renderer *renderer, uint32_t flags, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) || !check_honored_flags(flags, error))
        return false;
    if (flags == renderer->styles.honored_flags)
        return true;
    mrw_renderer_flush(renderer);
    mrw_mesh_styles_build(&renderer->styles, renderer->look.profile, flags);
    return true;
}

bool mrw_set_gamma(mrw_renderer *renderer, mrw_gamma gamma, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) || !mrw_gamma_resolve(&gamma, error))
        return false;
    mrw_renderer_flush(renderer);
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
    mrw_renderer_flush(renderer);
    return mrw_store_set_shell_image(&renderer->store, rgba, width, height, error);
}

void mrw_forget_host_skins(mrw_renderer *renderer)
{
    mrw_renderer_flush(renderer);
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
    mrw_gpu_timer_release(&renderer->views.masks.queue.timer, &renderer->device);
}

uint64_t mrw_get_gpu_bytes(const mrw_renderer *renderer)
{
    return renderer->device.stored_bytes;
}

/* The phases of a renderer's life. Each discards queued work before it touches a resource. */

void mrw_renderer_flush(mrw_renderer *renderer)
{
    mrw_queue_flush(&renderer->queue);
    mrw_view_stack_flush_masks(&renderer->views);
}

void mrw_renderer_evict_images(mrw_renderer *renderer)
{
    mrw_images_each(&renderer->materials.images, retire_image, renderer);
    mrw_skin_pages_release(&renderer->store.images, &renderer->device);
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
    mrw_renderer_notify(renderer, MRW_EVENT_GPU_RELEASED);
    mrw_view_stack_release(&renderer->views);
    mrw_renderer_evict_images(renderer);
    mrw_cache_evict_each(&renderer->models, mrw_store_evict);
    mrw_pipeline_release(&renderer->pipeline);
    mrw_store_release(&renderer->store);
    renderer->store.images.wanted_cell = 0;
    mrw_images_each(&renderer->materials.images, admit_image, renderer);
}

static void leave_backend(mrw_renderer *renderer)
{
    mrw_renderer_discard_work(renderer, 0);
    release_gpu_storage(renderer);
    mrw_reload_programs(renderer);
    /* Its size followed this backend's limits. */
    mrw_queue_release(&renderer->queue);
    renderer->device.backend = NULL;
    assert(renderer->device.stored_bytes == 0);
}

void mrw_change_map(mrw_renderer *renderer)
{
    mrw_renderer_discard_work(renderer, 0);
    mrw_materials_forget_documents(&renderer->materials, NULL);
    mrw_cache_clear(&renderer->models);
    mrw_renderer_notify(renderer, MRW_EVENT_MAP_CHANGED);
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
    mrw_renderer_notify(renderer, MRW_EVENT_SHUT_DOWN);
    mrw_materials_release(&renderer->materials);
    leave_backend(renderer);
    mrw_store_set_shell_image(&renderer->store, NULL, 0, 0, NULL);
    mrw_cache_release(&renderer->models);
    renderer->shut_down = true;
}

/* Compiling programs ahead of the draws that need them. */

static bool compile_sources(mrw_programs *programs, mrw_variant variant, mrw_error *error)
{
    if (variant.output == MRW_OUTPUT_SHADOW)
        return mrw_programs_compile(programs, variant, error);
    bool merged = variant.addressing == MRW_BASE_INSTANCE || variant.addressing == MRW_BASE_VERTEX;
    for (mrw_skin_source source = MRW_FROM_PAGES; source < MRW_SKIN_SOURCE_COUNT; source++) {
        variant.source = source;
        variant.has_slots = merged && mrw_slot_count(programs->device, source) > 1;
        if (!mrw_programs_compile(programs, variant, error))
            return false;
    }
    return true;
}

static bool has_weighted_model(const mrw_renderer *renderer)
{
    for (uint32_t i = 0; i < renderer->models.ids.count; i++) {
        const mrw_model *model = mrw_cache_at(&renderer->models, i);
        if (model && model->bone_infos)
            return true;
    }
    return false;
}

static bool compile_level(mrw_renderer *renderer, mrw_level level, bool weights, mrw_error *error)
{
    const bool has_output[MRW_OUTPUT_COUNT] = {
        [MRW_OUTPUT_SURFACE] = true,
        [MRW_OUTPUT_SHELL] = level == MRW_LEVEL_EVERYTHING,
        [MRW_OUTPUT_SHADOW] = level == MRW_LEVEL_PLAIN || level == MRW_LEVEL_FOG,
        [MRW_OUTPUT_MARKS] =
            level == MRW_LEVEL_STUDIO || level == MRW_LEVEL_CEL || level >= MRW_LEVEL_FIRST_HOST,
    };
    mrw_programs *programs = &renderer->pipeline.programs;
    const mrw_addressing addressing = mrw_queue_addressing(&renderer->queue);
    for (mrw_output output = MRW_OUTPUT_SURFACE; output < MRW_OUTPUT_COUNT; output++) {
        mrw_variant variant = {addressing, level, .output = output, .has_weights = weights};
        if (has_output[output] && !compile_sources(programs, variant, error))
            return false;
    }
    return level >= MRW_LEVEL_STUDIO || !mrw_queue_instances(&renderer->queue, addressing) ||
           compile_sources(programs, (mrw_variant){MRW_INSTANCES, .level = level}, error);
}

bool mrw_compile_programs(mrw_renderer *renderer, mrw_error *error)
{
    if (!mrw_renderer_check_alive(renderer, error) ||
        !mrw_device_check_current(&renderer->device, error))
        return false;
    const bool weights = has_weighted_model(renderer);
    uint32_t levels =
        MRW_MAX(MRW_LEVEL_FIRST_HOST, MRW_LEVEL_STUDIO + renderer->materials.programs.count);
    for (mrw_level level = MRW_LEVEL_PLAIN; (uint32_t)level < levels; level++) {
        /* A game that uses neither of these two does not wait for them. */
        bool is_wanted = level < MRW_LEVEL_CEL || level >= MRW_LEVEL_FIRST_HOST ||
                         renderer->materials.programs.named >> (level - MRW_LEVEL_STUDIO) & 1;
        if (is_wanted && !compile_level(renderer, level, weights, error))
            return false;
    }
    for (int step = 0; step < MRW_STEP_COUNT; step++) {
        if (!mrw_step_prepare(&renderer->views.steps, &mrw_screen_steps[step], error))
            return false;
    }
    return true;
}

void mrw_reload_programs(mrw_renderer *renderer)
{
    mrw_renderer_flush(renderer);
    mrw_programs_release(&renderer->pipeline.programs);
    mrw_steps_release_programs(&renderer->views.steps);
}

const char *mrw_batch_end_name(mrw_batch_end reason)
{
    static const char *const names[] = {
        [MRW_END_PASS] = "pass_end",
        [MRW_END_BARRIER] = "barrier",
        [MRW_END_QUEUE_FULL] = "queue_full",
        [MRW_END_RESOURCE_CHANGE] = "resource_change",
        [MRW_END_NOT_DEFERRED] = "not_deferred",
        [MRW_END_RASTER_STATE] = "raster_state",
        [MRW_END_TEXTURE] = "texture",
        [MRW_END_SLICE] = "slice",
        [MRW_END_PACKET] = "packet",
        [MRW_END_MESH_INPUTS] = "mesh_inputs",
        [MRW_END_PROGRAM] = "program",
        [MRW_END_EFFECT] = "effect",
    };
    return (size_t)reason < MRW_COUNT_OF(names) ? names[reason] : NULL;
}

const char *mrw_rigid_fallback_name(mrw_rigid_fallback reason)
{
    static const char *const names[] = {
        [MRW_RIGID_SEVERAL_MESHES] = "several_meshes", [MRW_RIGID_SEVERAL_BONES] = "several_bones",
        [MRW_RIGID_TOO_LARGE] = "too_large",           [MRW_RIGID_OTHER_MODEL] = "other_model",
        [MRW_RIGID_OTHER_STATE] = "other_state",       [MRW_RIGID_MATERIAL] = "material",
    };
    return (size_t)reason < MRW_COUNT_OF(names) ? names[reason] : NULL;
}

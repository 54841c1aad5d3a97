#include "core/effects/compositor.h"

#include "core/base/base.h"
#include "core/effects/retained.h"

#include <math.h>

#define ROWS_IN_WORD 32

bool mrw_compositor_compile(mrw_compositor *compositor, mrw_device *device, mrw_step step,
                            mrw_error *error)
{
    static const mrw_step_source steps[MRW_STEP_COUNT] = {
        {"CLASSIFY",
         {{"u_marks", MRW_UNIT_MARKS},
          {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
          {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"CLASSIFY_SAMPLES",
         {{"u_marks", MRW_UNIT_MARKS},
          {"u_mark_depth", MRW_UNIT_MARK_DEPTH},
          {"u_scene_depth", MRW_UNIT_SCENE_DEPTH},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"PACK_EDGES", {{"u_pixels", MRW_UNIT_PIXELS}}},
        {"SEARCH_COLUMNS", {{"u_edges", MRW_UNIT_STEP}}},
        {"PROBE_ROWS", {{"u_columns", MRW_UNIT_COLUMNS}}},
        {"COMPOSITE",
         {{"u_pixels", MRW_UNIT_PIXELS},
          {"u_columns", MRW_UNIT_COLUMNS},
          {"u_probes", MRW_UNIT_STEP},
          {"u_settings", MRW_UNIT_STREAM}}},
        {"HIGHLIGHT", {{"u_marks", MRW_UNIT_MARKS}}},
    };
    return mrw_step_compile(&compositor->programs[step], device, &steps[step], &compositor->failure,
                            error);
}

static mrw_format with_other_stencil(mrw_format format)
{
    switch (format) {
    case MRW_FORMAT_DEPTH24:
        return MRW_FORMAT_DEPTH24_STENCIL;
    case MRW_FORMAT_DEPTH24_STENCIL:
        return MRW_FORMAT_DEPTH24;
    case MRW_FORMAT_DEPTH_FLOAT:
        return MRW_FORMAT_DEPTH_FLOAT_STENCIL;
    case MRW_FORMAT_DEPTH_FLOAT_STENCIL:
        return MRW_FORMAT_DEPTH_FLOAT;
    default:
        return format;
    }
}

/* The formats must match exactly, and a screen may hold a stencil that it does not report, or keep
 * the one that it reports apart. */
static bool copy_depth(mrw_compositor *compositor, mrw_device *device,
                       const mrw_view_target *view_target, mrw_rectangle area, mrw_error *error)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        mrw_format format = view_target->screen.depth;
        /* With multisampling, some drivers copy only to the same coordinates. */
        mrw_render_target_layout layout = {
            (uint32_t)(view_target->visible.x + view_target->visible.width),
            (uint32_t)(view_target->visible.y + view_target->visible.height), MRW_FORMAT_NONE,
            compositor->stencil_is_misreported ? with_other_stencil(format) : format,
            mrw_view_target_mask_samples(view_target, device)};
        if (!mrw_render_target_reserve(&compositor->scene_depth, device, layout, error))
            return false;
        mrw_pixel_copy copy = {view_target->target.framebuffer,
                               compositor->scene_depth.framebuffer,
                               area,
                               area.x,
                               area.y,
                               MRW_COPY_DEPTH};
        if (device->backend->commands->copy_pixels(device->backend, &copy))
            return true;
        compositor->stencil_is_misreported = !compositor->stencil_is_misreported;
    }
    return MRW_FAIL(error, MRW_ERROR_UNSUPPORTED,
                    "the GL driver refuses to copy the screen's depth, which tells what is hidden");
}

/* Takes a view's settings, and a snapshot of its depth within an area, which may be empty. */
static bool begin_compositing(mrw_compositor *compositor, mrw_device *device,
                              const mrw_view_target *view_target,
                              const mrw_effect_settings *settings, uint32_t settings_count,
                              mrw_rectangle depth_area, mrw_error *error)
{
    uint32_t texels = settings_count * MRW_TEXELS_IN(mrw_effect_settings);
    if (!mrw_blank_array_prepare(&compositor->triangle, device, error))
        return false;
    if (texels > compositor->settings_capacity) {
        uint32_t capacity = MRW_MIN(2 * texels, device->backend->limits.buffer_texels);
        if (!mrw_texel_buffer_resize(&compositor->settings, device, capacity, error))
            return false;
        compositor->settings_capacity = capacity;
    }
    compositor->has_scene_depth =
        view_target->screen.depth != MRW_FORMAT_NONE && !mrw_area_is_empty(depth_area);
    if (compositor->has_scene_depth &&
        !copy_depth(compositor, device, view_target, depth_area, error))
        return false;

    /* Streamed, since a plain write could wait for the last view's draws. */
    const mrw_commands *gl = device->backend->commands;
    gl->save_state(device->backend, &view_target->target);
    mrw_device_stream_buffer(device, compositor->settings.buffer, settings,
                             texels * sizeof(mrw_texel));
    gl->restore_state(device->backend);
    return true;
}

static void draw_step_into(const mrw_step_run *run, const mrw_program *program,
                           const mrw_render_target *target, mrw_rectangle size)
{
    run->device->backend->commands->redirect(run->device->backend, target->framebuffer, size);
    mrw_step_run_draw(run, program);
}

static mrw_step classifying_step(const mrw_render_target *mask)
{
    return mask->layout.samples ? MRW_STEP_CLASSIFY_SAMPLES : MRW_STEP_CLASSIFY;
}

/* The part of its target that each step fills. */
typedef struct step_sizes {
    mrw_rectangle pixels, edges, columns, probes;
} step_sizes;

static step_sizes find_sizes(const mrw_step_uniforms *uniforms)
{
    mrw_rectangle mask = uniforms->mask, reached = uniforms->reached;
    return (step_sizes){{0, 0, mask.width, mask.height},
                        {0, 0, mask.width, (mask.height + ROWS_IN_WORD - 1) / ROWS_IN_WORD},
                        {0, 0, mask.width, reached.height},
                        {0, 0, reached.width / MRW_PROBE_SPACING + 2, reached.height}};
}

static bool reserve_words(mrw_render_target *target, mrw_device *device, mrw_rectangle size,
                          mrw_error *error)
{
    mrw_render_target_layout layout = {(uint32_t)size.width, (uint32_t)size.height, MRW_FORMAT_WORD,
                                       MRW_FORMAT_NONE, 0};
    return mrw_render_target_reserve(target, device, layout, error);
}

static bool prepare_distances(mrw_compositor *compositor, mrw_device *device,
                              const step_sizes *sizes, mrw_error *error)
{
    return reserve_words(&compositor->step, device, mrw_area_union(sizes->edges, sizes->probes),
                         error) &&
           reserve_words(&compositor->columns, device, sizes->columns, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_PACK_EDGES, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_SEARCH_COLUMNS, error) &&
           mrw_compositor_compile(compositor, device, MRW_STEP_PROBE_ROWS, error);
}

static void bind_results(const mrw_step_run *run, const mrw_compositor *compositor)
{
    mrw_step_run_bind(run, MRW_UNIT_STREAM, MRW_KIND_BUFFER, compositor->settings.texture);
    mrw_step_run_bind(run, MRW_UNIT_PIXELS, MRW_KIND_PLAIN, compositor->pixels.color);
    mrw_step_run_bind(run, MRW_UNIT_STEP, MRW_KIND_PLAIN, compositor->step.color);
    mrw_step_run_bind(run, MRW_UNIT_COLUMNS, MRW_KIND_PLAIN, compositor->columns.color);
}

static void measure(const mrw_step_run *run, const mrw_compositor *compositor,
                    const mrw_render_target *mask, const step_sizes *sizes)
{
    const mrw_program *programs = compositor->programs;
    mrw_target target = {.framebuffer = compositor->pixels.framebuffer, .viewport = sizes->pixels};
    mrw_step_run_open(run, &target, MRW_BLEND_OFF, MRW_DEPTH_TEST);
    bind_results(run, compositor);
    mrw_step_run_bind(run, MRW_UNIT_MARKS, mrw_render_target_kind(mask), mask->color);
    mrw_step_run_bind(run, MRW_UNIT_MARK_DEPTH, mrw_render_target_kind(mask), mask->depth);
    mrw_step_run_bind(run, MRW_UNIT_SCENE_DEPTH, mrw_render_target_kind(mask),
                      compositor->has_scene_depth ? compositor->scene_depth.depth : mask->depth);
    mrw_step_run_draw(run, &programs[classifying_step(mask)]);
    if (run->uniforms.reach > 0) {
        draw_step_into(run, &programs[MRW_STEP_PACK_EDGES], &compositor->step, sizes->edges);
        draw_step_into(run, &programs[MRW_STEP_SEARCH_COLUMNS], &compositor->columns,
                       sizes->columns);
        draw_step_into(run, &programs[MRW_STEP_PROBE_ROWS], &compositor->step, sizes->probes);
    }
    mrw_step_run_close(run);
}

static mrw_step_run plan_run(const mrw_compositor *compositor, mrw_device *device,
                             const mrw_view_target *view_target, const mrw_silhouette *silhouette,
                             int32_t reach)
{
    mrw_rectangle reached =
        mrw_area_intersection(mrw_area_grown(silhouette->area, reach), view_target->visible);
    float finest_step = 1.0f / 0xFFFFFF;
    float step = view_target->screen.depth == MRW_FORMAT_DEPTH16 ? 1.0f / 0xFFFF : finest_step;
    return (mrw_step_run){device,
                          &compositor->triangle,
                          {silhouette->area,
                           reached,
                           view_target->visible,
                           reach,
                           view_target->screen.samples,
                           compositor->has_scene_depth ? finest_step + step : -1,
                           0,
                           view_target->target.reversed_depth,
                           view_target->brightest,
                           {0}}};
}

static void open_screen_run(const mrw_step_run *run, const mrw_view_target *view_target)
{
    mrw_target target = view_target->target;
    target.viewport = run->uniforms.reached;
    mrw_step_run_open(run, &target, MRW_BLEND_ALPHA, MRW_DEPTH_TEST);
}

/* `reach` is the largest of the silhouette's settings. */
static bool composite_silhouette(mrw_compositor *compositor, mrw_device *device,
                                 const mrw_view_target *view_target,
                                 const mrw_silhouette *silhouette, int32_t reach, mrw_error *error)
{
    assert(silhouette->mask.framebuffer && silhouette->first_retained == MRW_NO_PACKET);
    mrw_step_run run = plan_run(compositor, device, view_target, silhouette, reach);
    step_sizes sizes = find_sizes(&run.uniforms);
    if (!reserve_words(&compositor->pixels, device, sizes.pixels, error) ||
        !mrw_compositor_compile(compositor, device, classifying_step(&silhouette->mask), error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_COMPOSITE, error) ||
        (reach > 0 && !prepare_distances(compositor, device, &sizes, error)))
        return false;
    measure(&run, compositor, &silhouette->mask, &sizes);
    open_screen_run(&run, view_target);
    bind_results(&run, compositor);
    mrw_step_run_draw(&run, &compositor->programs[MRW_STEP_COMPOSITE]);
    mrw_step_run_close(&run);
    return true;
}

bool mrw_compositor_highlight(mrw_compositor *compositor, mrw_device *device,
                              const mrw_view_target *view_target, const mrw_silhouette *silhouette,
                              uint32_t mark, mrw_error *error)
{
    assert(silhouette->mask.framebuffer && silhouette->mask.layout.samples == 0);
    if (!mrw_blank_array_prepare(&compositor->triangle, device, error) ||
        !mrw_compositor_compile(compositor, device, MRW_STEP_HIGHLIGHT, error))
        return false;
    mrw_step_run run = plan_run(compositor, device, view_target, silhouette, 1);
    run.uniforms.mark = mark;
    open_screen_run(&run, view_target);
    mrw_step_run_bind(&run, MRW_UNIT_MARKS, MRW_KIND_PLAIN, silhouette->mask.color);
    mrw_step_run_draw(&run, &compositor->programs[MRW_STEP_HIGHLIGHT]);
    mrw_step_run_close(&run);
    return true;
}

void mrw_compositor_release_programs(mrw_compositor *compositor, mrw_device *device)
{
    for (int step = 0; step < MRW_STEP_COUNT; step++)
        mrw_program_release(&compositor->programs[step], device);
}

void mrw_compositor_release(mrw_compositor *compositor, mrw_device *device)
{
    mrw_blank_array_release(&compositor->triangle, device);
    mrw_texel_buffer_release(&compositor->settings, device);
    compositor->settings_capacity = 0;
    mrw_render_target_release(&compositor->scene_depth, device);
    mrw_render_target_release(&compositor->pixels, device);
    mrw_render_target_release(&compositor->columns, device);
    mrw_render_target_release(&compositor->step, device);
}

/* The effect list. */

/* Mark 0 is an uncovered pixel, and this one a surface with no effect. */
#define PLAIN_MARK 1u
#define OUTLINE_ALL_EDGES 1

static bool has_effect(const mrw_surface *surface)
{
    return surface && (mrw_role_value(surface, MRW_ROLE_OCCLUDED_AMOUNT) > 0 ||
                       mrw_role_value(surface, MRW_ROLE_OUTLINE_WIDTH) > 0);
}

static mrw_effect_settings settings_of(const mrw_surface *surface, float opacity)
{
    assert(has_effect(surface));
    mrw_effect_settings settings = {.width = mrw_role_value(surface, MRW_ROLE_OUTLINE_WIDTH),
                                    .glow_radius = mrw_role_value(surface, MRW_ROLE_GLOW_RADIUS),
                                    .glow_strength =
                                        mrw_role_value(surface, MRW_ROLE_GLOW_STRENGTH),
                                    .mode = mrw_role_value(surface, MRW_ROLE_OUTLINE_MODE)};
    memcpy(settings.fill_color, mrw_role_values(surface, MRW_ROLE_OCCLUDED_COLOR),
           sizeof settings.fill_color);
    memcpy(settings.line_color, mrw_role_values(surface, MRW_ROLE_OUTLINE_COLOR),
           sizeof settings.line_color);
    opacity *= mrw_role_values(surface, MRW_ROLE_BASE_TINT)[3];
    settings.fill_color[3] *= opacity * mrw_role_value(surface, MRW_ROLE_OCCLUDED_AMOUNT);
    settings.line_color[3] *= opacity;
    return settings;
}

/* The furthest from an edge that anything is drawn, in pixels. */
static int32_t reach_of(const mrw_effect_settings *settings)
{
    float glow = settings->glow_strength > 0 ? settings->glow_radius : 0;
    return settings->width > 0 ? (int32_t)ceilf(settings->width + fmaxf(glow, 1)) : 0;
}

bool mrw_draw_has_effect(const mrw_checked_draw *draw)
{
    for (uint32_t i = 0; draw->surfaces && i < draw->model->info.texture_count; i++) {
        if (has_effect(draw->surfaces[i]))
            return true;
    }
    return false;
}

static void drop_entity_without_effect(mrw_effect_list *effects)
{
    const mrw_effect_entity *last =
        effects->entity_count ? &effects->entities[effects->entity_count - 1] : NULL;
    if (last && !last->has_effect) {
        mrw_retained_truncate(&effects->kept, last->silhouette.first_retained);
        effects->entity_count--;
    }
}

static mrw_effect_entity *find_entity(mrw_effect_list *effects, uint64_t key)
{
    if (effects->entity_count > 0 && effects->entities[effects->entity_count - 1].key != key)
        drop_entity_without_effect(effects);
    for (uint32_t i = effects->entity_count; i-- > 0;) {
        if (effects->entities[i].key == key)
            return &effects->entities[i];
    }
    return NULL;
}

bool mrw_effect_list_select(mrw_effect_list *effects, uint32_t entity)
{
    return find_entity(effects, entity) != NULL;
}

static mrw_effect_entity *add_entity(mrw_effect_list *effects, uint64_t key,
                                     const mrw_allocator *allocator, mrw_error *error)
{
    if (!MRW_RESERVE(allocator, effects->entities, effects->entity_capacity,
                     effects->entity_count + 1, error))
        return NULL;
    effects->entities[effects->entity_count] =
        (mrw_effect_entity){.key = key, .silhouette = MRW_EMPTY_SILHOUETTE};
    return &effects->entities[effects->entity_count++];
}

/* Returns their mark, or 0. */
static uint32_t add_settings(mrw_effect_list *effects, const mrw_effect_settings *added,
                             const mrw_device *device, mrw_error *error)
{
    uint32_t count = effects->settings_count;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what counts
    if (count > 0 && memcmp(&effects->settings[count - 1], added, sizeof *added) == 0)
        return count - 1;
    uint32_t mark = MRW_MAX(count, PLAIN_MARK + 1);
    if (mark >= device->backend->limits.buffer_texels / MRW_TEXELS_IN(mrw_effect_settings)) {
        mrw_set_error(error, MRW_ERROR_LIMIT,
                      "a view has more different effects than this GL's buffer textures hold");
        return 0;
    }
    if (!MRW_RESERVE(&device->allocator, effects->settings, effects->settings_capacity, mark + 1,
                     error))
        return 0;
    effects->settings[0] = effects->settings[PLAIN_MARK] = (mrw_effect_settings){0};
    effects->settings[mark] = *added;
    effects->settings_count = mark + 1;
    return mark;
}

static bool mark_meshes(mrw_effect_list *effects, mrw_effect_entity *entity,
                        const mrw_retained_packet *retained, const mrw_queued_packet *queued,
                        const mrw_device *device, mrw_error *error)
{
    const mrw_surface *const *surfaces = queued->draw ? queued->draw->surfaces : NULL;
    entity->silhouette.displacement =
        fmaxf(entity->silhouette.displacement, queued->packet->displacement);
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        uint32_t texture = effects->kept.meshes[retained->first_mesh + i].texture_index;
        const mrw_surface *surface = surfaces ? surfaces[texture] : NULL;
        uint32_t mark = PLAIN_MARK;
        if (has_effect(surface)) {
            mrw_effect_settings settings =
                settings_of(surface, (float)retained->record.amount / 255);
            mark = add_settings(effects, &settings, device, error);
            entity->reach = MRW_MAX(entity->reach, reach_of(&settings));
            entity->fills |= settings.fill_color[3] > 0;
            entity->needs_depth |= entity->fills || settings.mode != OUTLINE_ALL_EDGES;
        }
        if (mark == 0)
            return false;
        mrw_retained_set_mark(&effects->kept, retained, i, mark);
    }
    return true;
}

mrw_effect_entity *mrw_effect_list_add(mrw_effect_list *effects, const mrw_queued_packet *queued,
                                       const mrw_device *device, mrw_error *error)
{
    uint32_t number = queued->packet->entity;
    uint64_t key = number ? number : (uint64_t)1 << 32 | queued->draw_number;
    mrw_effect_entity *entity = find_entity(effects, key);
    entity = entity ? entity : add_entity(effects, key, &device->allocator, error);
    if (!entity)
        return NULL;
    uint32_t index = effects->kept.count;
    const mrw_retained_packet *retained = mrw_retained_add(
        &effects->kept, &device->allocator, queued->run, queued->packet, queued->pose, error);
    if (!retained || !mark_meshes(effects, entity, retained, queued, device, error)) {
        mrw_retained_truncate(&effects->kept, index);
        return NULL;
    }
    mrw_silhouette_add(&entity->silhouette, &effects->kept, index);
    entity->has_effect = entity->fills || entity->reach > 0;
    return entity;
}

bool mrw_effect_list_flush_masks(mrw_effect_list *effects, const mrw_view_target *view_target,
                                 mrw_mask_renderer *mask_renderer, mrw_error *error)
{
    drop_entity_without_effect(effects);
    bool drawn = true;
    for (uint32_t i = 0; i < effects->entity_count; i++)
        drawn &= mrw_silhouette_draw_early(&effects->entities[i].silhouette, &effects->kept,
                                           view_target, mask_renderer, error);
    mrw_retained_truncate(&effects->kept, 0);
    return drawn;
}

static mrw_rectangle find_depth_area(const mrw_effect_list *effects,
                                     const mrw_view_target *view_target, bool *any_visible)
{
    mrw_rectangle depth_area = {0};
    for (uint32_t i = 0; i < effects->entity_count; i++) {
        const mrw_effect_entity *entity = &effects->entities[i];
        mrw_rectangle area = mrw_silhouette_area(&entity->silhouette, &effects->kept, view_target);
        *any_visible |= !mrw_area_is_empty(area);
        depth_area = entity->needs_depth ? mrw_area_union(depth_area, area) : depth_area;
    }
    return depth_area;
}

bool mrw_effect_list_composite(mrw_effect_list *effects, const mrw_view_target *view_target,
                               mrw_mask_renderer *mask_renderer, mrw_compositor *compositor,
                               mrw_error *error)
{
    mrw_device *device = mrw_mask_renderer_device(mask_renderer);
    drop_entity_without_effect(effects);
    bool any_visible = false;
    mrw_rectangle depth_area = find_depth_area(effects, view_target, &any_visible);
    if (!any_visible)
        return true;
    if (!mrw_device_check_current(device, error) ||
        !begin_compositing(compositor, device, view_target, effects->settings,
                           effects->settings_count, depth_area, error))
        return false;

    bool complete = true;
    for (uint32_t i = 0; i < effects->entity_count; i++) {
        mrw_effect_entity *entity = &effects->entities[i];
        complete &= mrw_silhouette_draw(&entity->silhouette, &effects->kept, view_target,
                                        mask_renderer, error);
        if (!entity->silhouette.mask.framebuffer)
            continue;
        complete &= composite_silhouette(compositor, device, view_target, &entity->silhouette,
                                         entity->reach, error);
        device->stats.silhouettes++;
        mrw_mask_pool_return(&mask_renderer->masks, &entity->silhouette.mask);
    }
    return complete;
}

void mrw_effect_list_clear(mrw_effect_list *effects, mrw_mask_renderer *mask_renderer)
{
    while (effects->entity_count > 0)
        mrw_mask_pool_return(&mask_renderer->masks,
                             &effects->entities[--effects->entity_count].silhouette.mask);
    mrw_retained_truncate(&effects->kept, 0);
    effects->settings_count = 0;
}

void mrw_effect_list_release(mrw_effect_list *effects, const mrw_allocator *allocator)
{
    assert(effects->entity_count == 0);
    mrw_retained_release(&effects->kept, allocator);
    mrw_release(allocator, effects->entities);
    mrw_release(allocator, effects->settings);
    *effects = (mrw_effect_list){0};
}

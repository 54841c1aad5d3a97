#include "core/effects/compositor.h"

#include "core/base/base.h"

#include <math.h>

#define ROWS_IN_WORD 32

static mrw_format with_other_stencil(mrw_format format)
{
    static const mrw_format others[] = {[MRW_FORMAT_DEPTH24] = MRW_FORMAT_DEPTH24_STENCIL,
                                        [MRW_FORMAT_DEPTH24_STENCIL] = MRW_FORMAT_DEPTH24,
                                        [MRW_FORMAT_DEPTH_FLOAT] = MRW_FORMAT_DEPTH_FLOAT_STENCIL,
                                        [MRW_FORMAT_DEPTH_FLOAT_STENCIL] = MRW_FORMAT_DEPTH_FLOAT};
    assert((size_t)format < MRW_COUNT_OF(others));
    return others[format] != MRW_FORMAT_NONE ? others[format] : format;
}

/* The formats must match exactly, and a screen may hold a stencil that it does not report, or keep
 * the one that it reports apart. */
static bool copy_depth(mrw_compositor *compositor, const mrw_view_target *view_target,
                       mrw_rectangle area, mrw_error *error)
{
    mrw_device *device = compositor->device;
    for (int attempt = 0; attempt < 2; attempt++) {
        mrw_format format = view_target->screen.depth;
        /* With multisampling, some drivers copy only to the same coordinates. */
        mrw_render_target_layout layout = {
            (uint32_t)(view_target->visible.x + view_target->visible.width),
            (uint32_t)(view_target->visible.y + view_target->visible.height), MRW_FORMAT_NONE,
            compositor->stencil_is_misreported ? with_other_stencil(format) : format,
            view_target->mask_samples};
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
static bool begin_compositing(mrw_compositor *compositor, const mrw_effect_list *effects,
                              mrw_rectangle depth_area, mrw_error *error)
{
    mrw_device *device = compositor->device;
    const mrw_view_target *view_target = &effects->source.view_target;
    uint32_t texels = effects->settings_count * MRW_TEXELS_IN(mrw_effect_settings);
    if (texels > compositor->settings.capacity) {
        uint32_t capacity = MRW_MIN(2 * texels, device->backend->limits.buffer_texels);
        if (!mrw_texel_buffer_resize(&compositor->settings, device, capacity, error))
            return false;
    }
    compositor->has_scene_depth =
        view_target->screen.depth != MRW_FORMAT_NONE && !mrw_area_is_empty(depth_area);
    if (compositor->has_scene_depth && !copy_depth(compositor, view_target, depth_area, error))
        return false;

    /* Streamed, since a plain write could wait for the last view's draws. */
    const mrw_commands *gl = device->backend->commands;
    gl->save_state(device->backend, &view_target->target);
    mrw_device_stream_buffer(device, compositor->settings.buffer, effects->settings,
                             texels * sizeof(mrw_texel));
    gl->restore_state(device->backend);
    return true;
}

/* Classifies the mask's pixels and, if anything is drawn round them, finds their distances. */
static bool measure(mrw_compositor *compositor, const mrw_render_target *mask,
                    const mrw_step_uniforms *uniforms, mrw_error *error)
{
    mrw_device *device = compositor->device;
    const mrw_rectangle area = uniforms->mask, reached = uniforms->reached;
    const struct {
        mrw_screen_step step;
        mrw_render_target *target;
        int32_t width, height; /* of the part that it fills */
    } stages[] = {
        {mask->layout.samples ? MRW_STEP_CLASSIFY_SAMPLES : MRW_STEP_CLASSIFY, &compositor->pixels,
         area.width, area.height},
        {MRW_STEP_PACK_EDGES, &compositor->edges, area.width,
         (area.height + ROWS_IN_WORD - 1) / ROWS_IN_WORD},
        {MRW_STEP_SEARCH_COLUMNS, &compositor->columns, area.width, reached.height},
        {MRW_STEP_PROBE_ROWS, &compositor->probes, reached.width / MRW_PROBE_SPACING + 2,
         reached.height},
    };
    const size_t count = uniforms->reach > 0 ? MRW_COUNT_OF(stages) : 1;
    for (size_t i = 0; i < count; i++) {
        mrw_render_target_layout layout = {(uint32_t)stages[i].width, (uint32_t)stages[i].height,
                                           MRW_FORMAT_WORD, MRW_FORMAT_NONE, 0};
        if (!mrw_render_target_reserve(stages[i].target, device, layout, error) ||
            !mrw_step_prepare(compositor->steps, &mrw_screen_steps[stages[i].step], error))
            return false;
    }

    /* Each stage after the first reads only what the one before it wrote. */
    mrw_gpu_name inputs[] = {mask->color, mask->depth,
                             compositor->has_scene_depth ? compositor->scene_depth.depth
                                                         : mask->depth,
                             compositor->settings.texture};
    mrw_target first = {.framebuffer = compositor->pixels.framebuffer,
                        .viewport = {0, 0, area.width, area.height}};
    mrw_device_begin_run(device, &first, MRW_BLEND_OFF, MRW_DEPTH_TEST,
                         &compositor->steps->corners);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            device->backend->commands->redirect(
                device->backend, stages[i].target->framebuffer,
                (mrw_rectangle){0, 0, stages[i].width, stages[i].height});
        mrw_step_draw(compositor->steps, stages[i].step, inputs, uniforms);
        inputs[0] = stages[i].target->color;
    }
    mrw_device_end_run(device);
    return true;
}

static void composite_entity(mrw_compositor *compositor, const mrw_view_target *view_target,
                             const mrw_effect_entity *entity, mrw_error *error)
{
    assert(entity->silhouette.first_retained == MRW_NO_PACKET);
    mrw_rectangle area = entity->silhouette.area;
    float finest_step = 1.0f / 0xFFFFFF;
    float step = view_target->screen.depth == MRW_FORMAT_DEPTH16 ? 1.0f / 0xFFFF : finest_step;
    mrw_step_uniforms uniforms = {
        .mask = area,
        .reached = mrw_area_intersection(mrw_area_grown(area, entity->reach), view_target->visible),
        .visible = view_target->visible,
        .reach = entity->reach,
        .samples = view_target->screen.samples,
        .depth_tolerance = compositor->has_scene_depth ? finest_step + step : -1,
        .reversed_depth = view_target->target.reversed_depth,
        .brightest = view_target->brightest};
    if (!measure(compositor, &entity->silhouette.mask, &uniforms, error))
        return;
    const mrw_gpu_name inputs[] = {compositor->pixels.color, compositor->columns.color,
                                   compositor->probes.color, compositor->settings.texture};
    mrw_target screen = view_target->target;
    screen.viewport = uniforms.reached;
    mrw_step_blit(compositor->steps, MRW_STEP_COMPOSITE, inputs, screen, &uniforms, error);
}

void mrw_compositor_release(mrw_compositor *compositor)
{
    mrw_device *device = compositor->device;
    mrw_texel_buffer_release(&compositor->settings, device);
    mrw_render_target_release(&compositor->scene_depth, device);
    mrw_render_target_release(&compositor->pixels, device);
    mrw_render_target_release(&compositor->edges, device);
    mrw_render_target_release(&compositor->columns, device);
    mrw_render_target_release(&compositor->probes, device);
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

static bool shows_effect(const mrw_effect_entity *entity)
{
    return entity->fills || entity->reach > 0;
}

static void drop_entity_without_effect(mrw_effect_list *effects)
{
    uint32_t last = effects->entity_count - 1;
    if (effects->entity_count > 0 && !shows_effect(&effects->entities[last])) {
        mrw_retained_truncate(&effects->source, effects->entities[last].silhouette.first_retained);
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

/* Returns the mark of these settings, or on failure the plain one. */
static uint32_t add_settings(mrw_effect_list *effects, mrw_effect_entity *entity,
                             mrw_effect_settings added, mrw_error *error)
{
    const mrw_device *device = effects->source.masks->device;
    uint32_t count = effects->settings_count;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what counts
    bool repeats = count > 0 && memcmp(&effects->settings[count - 1], &added, sizeof added) == 0;
    uint32_t mark = repeats ? count - 1 : MRW_MAX(count, PLAIN_MARK + 1);
    if (mark >= device->backend->limits.buffer_texels / MRW_TEXELS_IN(mrw_effect_settings)) {
        mrw_set_error(error, MRW_ERROR_LIMIT,
                      "a view has more different effects than this GL's buffer textures hold");
        return PLAIN_MARK;
    }
    if (!MRW_RESERVE(&device->allocator, effects->settings, effects->settings_capacity, mark + 1,
                     error))
        return PLAIN_MARK;
    effects->settings[0] = effects->settings[PLAIN_MARK] = (mrw_effect_settings){0};
    effects->settings[mark] = added;
    effects->settings_count = mark + 1;
    entity->reach = MRW_MAX(entity->reach, reach_of(&added));
    entity->fills |= added.fill_color[3] > 0;
    entity->needs_depth |= entity->fills || added.mode != OUTLINE_ALL_EDGES;
    return mark;
}

static void draw_early(mrw_effect_list *effects, mrw_silhouette *silhouette, mrw_error *error)
{
    effects->source.masks->device->stats.early_masks += silhouette->first_retained != MRW_NO_PACKET;
    mrw_silhouette_draw(silhouette, &effects->source, error);
}

void mrw_effect_list_add(mrw_effect_list *effects, const mrw_queued_packet *queued, bool at_once,
                         mrw_error *error)
{
    uint32_t number = queued->packet->entity;
    uint64_t key = number ? number : (uint64_t)1 << 32 | queued->draw_number;
    mrw_effect_entity *entity = find_entity(effects, key);
    if (!entity) {
        if (!MRW_RESERVE(&effects->source.masks->device->allocator, effects->entities,
                         effects->entity_capacity, effects->entity_count + 1, error))
            return;
        entity = &effects->entities[effects->entity_count++];
        *entity = (mrw_effect_entity){.key = key, .silhouette = MRW_EMPTY_SILHOUETTE};
    }
    const mrw_retained_packet *retained =
        mrw_silhouette_add(&entity->silhouette, &effects->source, queued, error);
    if (!retained)
        return;

    const mrw_surface *const *surfaces = queued->draw ? queued->draw->surfaces : NULL;
    float opacity = (float)retained->record.amount / 255;
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        mrw_retained_mesh *mesh = &effects->source.meshes[retained->first_mesh + i];
        const mrw_surface *surface = surfaces ? surfaces[mesh->draw.texture_index] : NULL;
        mesh->mark = PLAIN_MARK;
        if (has_effect(surface))
            mesh->mark = add_settings(effects, entity, settings_of(surface, opacity), error);
    }
    if (at_once && shows_effect(entity))
        draw_early(effects, &entity->silhouette, error);
}

void mrw_effect_list_flush_masks(mrw_effect_list *effects, mrw_error *error)
{
    drop_entity_without_effect(effects);
    for (uint32_t i = 0; i < effects->entity_count; i++)
        draw_early(effects, &effects->entities[i].silhouette, error);
    mrw_retained_truncate(&effects->source, 0);
}

void mrw_effect_list_composite(mrw_effect_list *effects, mrw_compositor *compositor,
                               mrw_error *error)
{
    drop_entity_without_effect(effects);
    bool any_visible = false;
    mrw_rectangle depth_area = {0};
    for (uint32_t i = 0; i < effects->entity_count; i++) {
        const mrw_effect_entity *entity = &effects->entities[i];
        mrw_rectangle area =
            mrw_area_union(entity->silhouette.area,
                           mrw_silhouette_find_area(&entity->silhouette, &effects->source));
        any_visible |= !mrw_area_is_empty(area);
        depth_area = entity->needs_depth ? mrw_area_union(depth_area, area) : depth_area;
    }
    if (!any_visible || !mrw_device_check_current(compositor->device, error) ||
        !begin_compositing(compositor, effects, depth_area, error))
        return;

    for (uint32_t i = 0; i < effects->entity_count; i++) {
        mrw_effect_entity *entity = &effects->entities[i];
        mrw_silhouette_draw(&entity->silhouette, &effects->source, error);
        if (!entity->silhouette.mask.framebuffer)
            continue;
        composite_entity(compositor, &effects->source.view_target, entity, error);
        compositor->device->stats.silhouettes++;
        mrw_masks_return(effects->source.masks, &entity->silhouette.mask);
    }
}

void mrw_effect_list_clear(mrw_effect_list *effects, size_t budget)
{
    mrw_mask_renderer *masks = effects->source.masks;
    while (effects->entity_count > 0)
        mrw_masks_return(masks, &effects->entities[--effects->entity_count].silhouette.mask);
    effects->settings_count = 0;
    if (mrw_retained_clear(&effects->source, budget)) {
        mrw_release(&masks->device->allocator, effects->entities);
        mrw_release(&masks->device->allocator, effects->settings);
        *effects = (mrw_effect_list){.source.masks = masks};
    }
}

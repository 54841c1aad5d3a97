#include "core/effects/silhouette.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/draw/pipeline.h"

#include <math.h>

/* The pool of masks. */

static uint64_t pixels_of(const mrw_render_target *mask)
{
    return (uint64_t)mask->layout.width * mask->layout.height;
}

/* As fine as the screen's, since a polygon offset counts in the steps of the buffer. */
static mrw_format mask_depth(mrw_format screen)
{
    if (screen == MRW_FORMAT_NONE || screen == MRW_FORMAT_DEPTH_FLOAT_STENCIL)
        return MRW_FORMAT_DEPTH_FLOAT;
    return screen == MRW_FORMAT_DEPTH24_STENCIL ? MRW_FORMAT_DEPTH24 : screen;
}

/* A mask of at least this size, with whatever its last user left in it. */
static bool borrow_mask(const mrw_mask_source *source, mrw_rectangle area, mrw_render_target *mask,
                        mrw_error *error)
{
    assert(!mrw_area_is_empty(area) && !mask->framebuffer);
    mrw_mask_renderer *masks = source->masks;
    mrw_device *device = masks->device;
    mrw_render_target_layout layout = {
        (uint32_t)area.width, (uint32_t)area.height, MRW_FORMAT_RGBA8,
        mask_depth(source->view_target.screen.depth), source->view_target.mask_samples};
    mrw_render_target *smallest = NULL;
    for (uint32_t i = 0; i < masks->idle_count; i++) {
        mrw_render_target *idle = &masks->idle[i];
        if (mrw_render_target_holds(idle, layout) &&
            (!smallest || pixels_of(idle) < pixels_of(smallest)))
            smallest = idle;
    }
    if (smallest) {
        *mask = *smallest;
        *smallest = masks->idle[--masks->idle_count];
    } else if (!MRW_RESERVE(&device->allocator, masks->idle, masks->capacity,
                            masks->idle_count + masks->lent_count + 1, error) ||
               !mrw_render_target_reserve(mask, device, layout, error)) {
        return false;
    }
    masks->lent_count++;
    return true;
}

void mrw_masks_return(mrw_mask_renderer *masks, mrw_render_target *mask)
{
    if (!mask->framebuffer)
        return;
    assert(masks->lent_count > 0 && masks->idle_count < masks->capacity);
    masks->idle[masks->idle_count++] = *mask;
    masks->lent_count--;
    *mask = (mrw_render_target){0};
}

static bool copy_pixels(mrw_backend *backend, mrw_pixel_copy copy, mrw_error *error)
{
    return backend->commands->copy_pixels(backend, &copy) ||
           MRW_FAIL(error, MRW_ERROR_UNSUPPORTED, "the GL driver refuses to copy a mask");
}

/* Copies the corner of `from` to the viewport of `to`, which has the same samples and is clear. */
static bool copy_mask(mrw_mask_renderer *masks, const mrw_render_target *from, mrw_target to,
                      mrw_error *error)
{
    mrw_rectangle place = to.viewport;
    if (from->layout.samples == 0) {
        mrw_pixel_copy copy = {from->framebuffer, to.framebuffer, {0, 0, place.width, place.height},
                               place.x,           place.y,        MRW_COPY_BOTH};
        return copy_pixels(masks->device->backend, copy, error);
    }
    /* With multisampling, some drivers copy only to the same coordinates, so a shader does it. */
    mrw_step_uniforms uniforms = {
        .mask = place, .samples = from->layout.samples, .reversed_depth = to.reversed_depth};
    return mrw_step_blit(masks->steps, MRW_STEP_COPY_SAMPLES,
                         (mrw_gpu_name[]){from->color, from->depth}, to, &uniforms, error);
}

uint64_t mrw_masks_idle_pixels(const mrw_mask_renderer *masks)
{
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < masks->idle_count; i++)
        pixels += pixels_of(&masks->idle[i]);
    return pixels;
}

void mrw_masks_trim(mrw_mask_renderer *masks, uint64_t pixels)
{
    while (mrw_masks_idle_pixels(masks) > pixels) {
        /* One that can never be kept, or else the smallest, for which a large one can stand in. */
        mrw_render_target *worst = masks->idle;
        for (uint32_t i = 1; i < masks->idle_count && pixels_of(worst) <= pixels; i++) {
            if (pixels_of(&masks->idle[i]) > pixels ||
                pixels_of(&masks->idle[i]) < pixels_of(worst))
                worst = &masks->idle[i];
        }
        mrw_render_target_release(worst, masks->device);
        *worst = masks->idle[--masks->idle_count];
    }
}

void mrw_masks_release(mrw_mask_renderer *masks)
{
    assert(masks->lent_count == 0);
    mrw_queue_release(&masks->queue);
    mrw_masks_trim(masks, 0);
    mrw_release(&masks->device->allocator, masks->idle);
    masks->idle = NULL;
    masks->capacity = 0;
}

/* Retained packets. */

static uint32_t kept_texels(const mrw_mesh_draw *mesh)
{
    return MRW_MAX(mesh->surface_texels, MRW_TEXELS_IN(mrw_surface_header));
}

static void keep_mesh(mrw_mask_source *source, const mrw_retained_packet *retained,
                      const mrw_run *run, mrw_mesh_draw mesh)
{
    if (mesh.surface_texels)
        memcpy(source->texels + source->texel_count, run->stream.texels + mesh.record.packet,
               mesh.surface_texels * sizeof(mrw_texel));
    mesh.record.packet = source->texel_count - retained->first_texel;
    mesh.surface_texels = (uint8_t)kept_texels(&mesh);
    mesh.raster = (mrw_raster){MRW_BLEND_OFF, mesh.raster.faces, MRW_DEPTH_WRITE};
    /* Only a mask makes the skin matter. Without one, the host may change it, and no batch ends. */
    if (!(mesh.record.flags & MRW_MESH_MASKED)) {
        mesh.record.flags &= (uint16_t)~MRW_MESH_HOST_SKIN;
        mesh.texture = 0;
    }
    if (!retained->is_ink && mesh.level < MRW_LEVEL_FIRST_HOST)
        mesh.level = MRW_LEVEL_STUDIO;
    source->texel_count += mesh.surface_texels;
    source->meshes[source->mesh_count++] = (mrw_retained_mesh){.draw = mesh};
}

const mrw_retained_packet *mrw_silhouette_add(mrw_silhouette *silhouette, mrw_mask_source *source,
                                              const mrw_queued_packet *queued, mrw_error *error)
{
    const mrw_allocator *allocator = &source->masks->device->allocator;
    const mrw_run *run = queued->run;
    const mrw_packet *packet = queued->packet;
    assert(packet->layer == MRW_LAYER_SURFACE && packet->mesh_count > 0);
    const mrw_mesh_draw *meshes = run->meshes + packet->first_mesh;
    uint32_t texel_count = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        texel_count += kept_texels(&meshes[i]);
    if (!MRW_RESERVE(allocator, source->packets, source->packet_capacity, source->packet_count + 1,
                     error) ||
        !MRW_RESERVE(allocator, source->meshes, source->mesh_capacity,
                     source->mesh_count + packet->mesh_count, error) ||
        !MRW_RESERVE(allocator, source->texels, source->texel_capacity,
                     source->texel_count + texel_count, error))
        return NULL;

    if (silhouette->first_retained == MRW_NO_PACKET)
        silhouette->first_retained = source->packet_count;
    else
        source->packets[silhouette->last_retained].next = source->packet_count;
    silhouette->last_retained = source->packet_count;
    silhouette->displacement = fmaxf(silhouette->displacement, packet->displacement);

    mrw_retained_packet *retained = &source->packets[source->packet_count++];
    *retained = (mrw_retained_packet){.model = packet->model,
                                      .entity = packet->entity,
                                      .is_ink = packet->is_ink,
                                      .pose = mrw_pose_retain(queued->pose),
                                      .view = run->view,
                                      .record = mrw_run_record(run, packet),
                                      .first_mesh = source->mesh_count,
                                      .mesh_count = packet->mesh_count,
                                      .first_texel = source->texel_count,
                                      .texel_count = texel_count,
                                      .next = MRW_NO_PACKET};
    for (uint32_t i = 0; i < packet->mesh_count; i++)
        keep_mesh(source, retained, run, meshes[i]);
    return retained;
}

static uint32_t stage_record(const mrw_retained_packet *retained, mrw_stream *stream)
{
    mrw_packet_record record = retained->record;
    uint32_t bones = mrw_pose_stage(retained->pose, stream).offset;
    record.light_bones += bones - record.bones;
    record.bones = bones;
    record.light_count = 0;
    uint32_t offset = stream->count, texels = mrw_record_texels(&record);
    memcpy(mrw_stream_append(stream, texels), &record, texels * sizeof(mrw_texel));
    return offset;
}

/* Adds it to the run of the masks' queue, whose view is set. */
static bool queue_again(const mrw_mask_source *source, const mrw_retained_packet *retained,
                        mrw_error *error)
{
    mrw_queue *queue = &source->masks->queue;
    assert(queue->run.marks);
    mrw_run *run = &queue->run;
    const mrw_palette *palette = mrw_pose_palette(retained->pose);
    uint32_t texels = mrw_palette_texels(palette) + MRW_PACKET_TEXELS + retained->texel_count;
    if (!mrw_queue_reserve(queue, retained->mesh_count, texels, error))
        return false;

    mrw_packet *packet = &run->packets[run->packet_count++];
    *packet = (mrw_packet){.model = retained->model,
                           .entity = retained->entity,
                           .first_mesh = run->mesh_count,
                           .mesh_count = retained->mesh_count,
                           .record = stage_record(retained, &run->stream),
                           .bone_count = (uint8_t)palette->count};
    uint32_t surfaces = run->stream.count;
    memcpy(mrw_stream_append(&run->stream, retained->texel_count),
           source->texels + retained->first_texel, retained->texel_count * sizeof(mrw_texel));
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        const mrw_retained_mesh *from = &source->meshes[retained->first_mesh + i];
        assert(from->mark != 0);
        mrw_mesh_draw *mesh = &run->meshes[run->mesh_count++];
        *mesh = from->draw;
        mesh->record.packet += surfaces;
        mrw_surface_header header = {
            .packet = packet->record, .mark = from->mark, .is_ink = retained->is_ink};
        memcpy(run->stream.texels + mesh->record.packet, &header, sizeof header);
        packet->needs |= mrw_needs_level(MRW_LEVEL_STUDIO) | mrw_needs_level(mesh->level) |
                         mrw_needs_source(MRW_LAYER_SURFACE, mrw_mesh_source(mesh)) |
                         (mesh->rigid_bone == MRW_WEIGHTED ? MRW_NEEDS_WEIGHTS : 0);
    }
    return mrw_queue_prepare_last_packet(queue, error);
}

void mrw_retained_truncate(mrw_mask_source *source, uint32_t count)
{
    while (source->packet_count > count) {
        const mrw_retained_packet *retained = &source->packets[--source->packet_count];
        mrw_pose_release(retained->pose);
        source->mesh_count = retained->first_mesh;
        source->texel_count = retained->first_texel;
    }
}

bool mrw_retained_clear(mrw_mask_source *source, size_t budget)
{
    const mrw_allocator *allocator = &source->masks->device->allocator;
    mrw_retained_truncate(source, 0);
    size_t bytes = source->packet_capacity * sizeof *source->packets +
                   source->mesh_capacity * sizeof *source->meshes +
                   source->texel_capacity * sizeof *source->texels;
    if (bytes <= budget && budget > 0)
        return false;
    mrw_release(allocator, source->packets);
    mrw_release(allocator, source->meshes);
    mrw_release(allocator, source->texels);
    *source = (mrw_mask_source){.masks = source->masks};
    return true;
}

/* Where they fall on the screen, and drawing them there. */

#define LARGEST_SIDE (1 << 16)

mrw_view_target mrw_view_target_of(const mrw_view *view, mrw_backend *backend)
{
    mrw_view_target view_target = {
        .target = view->target,
        .viewport = mrw_view_viewport(view, backend),
        .screen = backend->commands->describe_screen(backend, view->target.framebuffer)};
    view_target.target.state = (mrw_pass_state){0};
    view_target.visible = mrw_area_intersection(view_target.viewport,
                                                (mrw_rectangle){0, 0, LARGEST_SIDE, LARGEST_SIDE});
    if (view->target.clip.width > 0)
        view_target.visible = mrw_area_intersection(view_target.visible, view->target.clip);
    if (view_target.screen.samples <=
        MRW_MIN(backend->limits.color_samples, backend->limits.depth_samples))
        view_target.mask_samples = view_target.screen.samples;
    return view_target;
}

/* The corners of a model, as they fall on the screen. */
typedef struct projection {
    vec2 low, high; /* in normalised device coordinates */
    bool in_front, behind, broken;
} projection;

static void project(projection *seen, mat4 clip_from_world, mrw_vec3 point)
{
    vec4 clip;
    glm_mat4_mulv(clip_from_world, (vec4){point.x, point.y, point.z, 1}, clip);
    if (!glm_vec4_isvalid(clip)) {
        seen->broken = true;
    } else if (clip[2] < -clip[3] || clip[3] <= 0) {
        seen->behind = true;
    } else {
        vec2 device = {clip[0] / clip[3], clip[1] / clip[3]};
        glm_vec2_minv(seen->low, device, seen->low);
        glm_vec2_maxv(seen->high, device, seen->high);
        seen->in_front = true;
    }
}

/* A model may lie off the screen and be glitched onto it, so this goes a screen beyond. */
static int64_t to_pixel(float device, int32_t start, int32_t size)
{
    return start + (int64_t)floorf((mrw_clamp(device, -3, 3) + 1) / 2 * (float)size);
}

/* From its bones' boxes. It is the whole viewport if one of those crosses the near plane, or is not
 * finite. */
static mrw_rectangle area_of_packet(const mrw_retained_packet *retained, mrw_rectangle viewport,
                                    bool upside_down)
{
    const mrw_transform *bones = mrw_pose_palette(retained->pose)->bones;
    const float stretch = (float)retained->model->most_shares / 255;
    projection seen = {.low = {FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX}};
    mat4 clip_from_world;
    memcpy(clip_from_world, retained->view.uniforms.clip_from_world, sizeof clip_from_world);
    for (int column = 0; upside_down && column < 4; column++)
        clip_from_world[column][1] *= -1;
    for (uint32_t i = 0; i < retained->model->info.bone_count; i++) {
        const mrw_bounds *box = &retained->model->bones[i].box;
        for (int corner = 0; corner < 8 && !mrw_bounds_are_empty(box); corner++) {
            mrw_vec3 point = mrw_transform_point(&bones[i], mrw_bounds_corner(box, corner));
            project(&seen, clip_from_world, point);
            if (stretch > 1)
                project(&seen, clip_from_world,
                        (mrw_vec3){stretch * point.x, stretch * point.y, stretch * point.z});
        }
    }
    if (seen.broken || (seen.in_front && seen.behind))
        return viewport;
    if (!seen.in_front)
        return (mrw_rectangle){0};
    /* One pixel more on each side, for rounding. */
    return mrw_area_between(to_pixel(seen.low[0], viewport.x, viewport.width) - 1,
                            to_pixel(seen.low[1], viewport.y, viewport.height) - 1,
                            to_pixel(seen.high[0], viewport.x, viewport.width) + 2,
                            to_pixel(seen.high[1], viewport.y, viewport.height) + 2);
}

mrw_rectangle mrw_silhouette_find_area(const mrw_silhouette *silhouette,
                                       const mrw_mask_source *source)
{
    const mrw_view_target *view_target = &source->view_target;
    bool unbounded = isinf(silhouette->displacement) && silhouette->first_retained != MRW_NO_PACKET;
    mrw_rectangle area = unbounded ? view_target->visible : (mrw_rectangle){0};
    const mrw_pose *measured = NULL;
    for (uint32_t i = silhouette->first_retained; i != MRW_NO_PACKET; i = source->packets[i].next) {
        const mrw_retained_packet *retained = &source->packets[i];
        if (retained->pose != measured)
            area = mrw_area_union(area, area_of_packet(retained, view_target->viewport,
                                                       view_target->screen.upside_down));
        measured = retained->pose;
    }
    area =
        mrw_area_grown(area, (int32_t)ceilf(mrw_clamp(silhouette->displacement, 0, LARGEST_SIDE)));
    area = mrw_area_intersection(area, view_target->visible);
    if (mrw_area_is_empty(area))
        return area;
    /* Derivatives are taken in blocks of two, which must fall where they did in the picture. */
    return mrw_area_union(area, (mrw_rectangle){area.x & ~1, area.y & ~1, 1, 1});
}

/* What of a pass's state decides which surface its picture has at a pixel. Against a screen's depth
 * the mask is pulled forward, by just more than the two can differ. */
static mrw_pass_state mask_state(const mrw_target *pass, const mrw_mask_source *source)
{
    const mrw_format depth = source->view_target.screen.depth;
    mrw_pass_state state = {.polygon_offset = pass->state.polygon_offset,
                            .clips = pass->state.clips};
    /* The others compare with depth that the mask lacks, so it keeps the nearest. */
    if (pass->state.depth_function == MRW_DEPTH_ALWAYS ||
        pass->state.depth_function == MRW_DEPTH_NEVER)
        state.depth_function = pass->state.depth_function;
    if (depth == MRW_FORMAT_NONE)
        return state;
    /* Corners snap to a fraction of a pixel, and may snap otherwise in a shifted viewport. A line
     * has the depth of its edge, which is up to a pixel away. */
    uint32_t fractions = 1u << MRW_MIN(source->masks->device->backend->limits.subpixel_bits, 8);
    float nearer = pass->reversed_depth ? 1 : -1;
    state.polygon_offset.factor += nearer * (pass->state.wireframe ? 2 : 4 / (float)fractions);
    /* And depth rounds otherwise, though by far less than one of 16 bits' steps. */
    state.polygon_offset.units += depth == MRW_FORMAT_DEPTH16 ? 0 : nearer * 2;
    return state;
}

static mrw_target target_of(const mrw_silhouette *silhouette, const mrw_view_target *view_target,
                            const mrw_target *pass)
{
    mrw_rectangle area = silhouette->area, viewport = view_target->viewport;
    return (mrw_target){
        .framebuffer = silhouette->mask.framebuffer,
        .viewport = {viewport.x - area.x, viewport.y - area.y, viewport.width, viewport.height},
        .clip = {0, 0, area.width, area.height},
        .depth_range = {pass->depth_range[0], pass->depth_range[1]},
        .reversed_depth = pass->reversed_depth,
    };
}

/* Moves what is drawn so far to a mask that covers `area` as well. */
static bool enlarge(mrw_silhouette *silhouette, mrw_rectangle area, const mrw_mask_source *source,
                    mrw_error *error)
{
    mrw_silhouette old = *silhouette;
    area = mrw_area_union(old.area, area);
    mrw_render_target mask = {0};
    if (!borrow_mask(source, area, &mask, error))
        return false;
    silhouette->mask = mask;
    silhouette->area = area;
    if (!old.mask.framebuffer)
        return true;

    assert(old.mask.layout.samples == mask.layout.samples);
    mrw_target target = target_of(silhouette, &source->view_target, &source->view_target.target);
    mrw_device_clear(source->masks->device, &target, (const float[4]){0}, true);
    target.viewport =
        (mrw_rectangle){old.area.x - area.x, old.area.y - area.y, old.area.width, old.area.height};
    bool copied = copy_mask(source->masks, &old.mask, target, error);
    mrw_masks_return(source->masks, &old.mask);
    return copied;
}

bool mrw_silhouette_take_depth(const mrw_silhouette *silhouette, mrw_silhouette *taken,
                               const mrw_mask_source *source, mrw_error *error)
{
    assert(silhouette->mask.layout.samples == 0 &&
           mrw_area_contains(silhouette->area, taken->area));
    mrw_device *device = source->masks->device;
    if (!mrw_device_check_current(device, error) ||
        !borrow_mask(source, taken->area, &taken->mask, error))
        return false;
    mrw_pixel_copy copy = {
        silhouette->mask.framebuffer, taken->mask.framebuffer, taken->area, 0, 0, MRW_COPY_DEPTH};
    copy.area.x -= silhouette->area.x;
    copy.area.y -= silhouette->area.y;
    if (!copy_pixels(device->backend, copy, error))
        return false;
    mrw_target target = target_of(silhouette, &source->view_target, &source->view_target.target);
    mrw_device_clear(device, &target, NULL, true);
    return true;
}

static bool share_run(const mrw_view *a, const mrw_view *b)
{
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): equal bits are what counts
    return memcmp(&a->uniforms, &b->uniforms, sizeof a->uniforms) == 0 &&
           memcmp(&a->target.state, &b->target.state, sizeof a->target.state) == 0 &&
           a->target.depth_range[0] == b->target.depth_range[0] &&
           a->target.depth_range[1] == b->target.depth_range[1];
    // NOLINTEND(bugprone-suspicious-memory-comparison)
}

static bool replay(const mrw_silhouette *silhouette, const mrw_mask_source *source, bool is_new,
                   mrw_error *error)
{
    mrw_queue *queue = &source->masks->queue;
    mrw_run *run = &queue->run;
    for (uint32_t i = silhouette->first_retained; i != MRW_NO_PACKET; i = source->packets[i].next) {
        const mrw_retained_packet *retained = &source->packets[i];
        mrw_view view = retained->view;
        view.target = target_of(silhouette, &source->view_target, &retained->view.target);
        view.target.state = mask_state(&retained->view.target, source);
        mrw_view_set_viewport_uniform(&view, view.target.viewport);
        if (!share_run(&view, &run->view))
            mrw_queue_drain(queue, MRW_END_EFFECT);
        run->view = view;
        if (!queue_again(source, retained, error)) {
            mrw_queue_discard(queue);
            return false;
        }
        run->clears_color |= is_new;
        run->clears_depth |= is_new;
        is_new = false;
    }
    mrw_queue_drain(queue, MRW_END_EFFECT);
    return true;
}

bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_mask_source *source,
                         mrw_error *error)
{
    mrw_rectangle area = mrw_silhouette_find_area(silhouette, source);
    bool is_new = !silhouette->mask.framebuffer;
    bool drawn =
        mrw_area_is_empty(area) ||
        (mrw_device_check_current(source->masks->device, error) &&
         (mrw_area_contains(silhouette->area, area) || enlarge(silhouette, area, source, error)) &&
         replay(silhouette, source, is_new, error));
    silhouette->first_retained = MRW_NO_PACKET;
    if (!drawn) {
        mrw_masks_return(source->masks, &silhouette->mask);
        silhouette->area = (mrw_rectangle){0};
    }
    return drawn;
}

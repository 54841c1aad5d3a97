#include "core/effects/silhouette.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/effects/area.h"

#define LARGEST_SIDE (1 << 16)

mrw_stage mrw_stage_of(const mrw_view *view, mrw_backend *backend)
{
    mrw_stage stage = {.target = view->target,
                       .viewport = mrw_view_viewport(view, backend),
                       .screen =
                           backend->commands->describe_screen(backend, view->target.framebuffer)};
    stage.visible =
        mrw_area_intersection(stage.viewport, (mrw_rectangle){0, 0, LARGEST_SIDE, LARGEST_SIDE});
    if (view->target.clip.width > 0)
        stage.visible = mrw_area_intersection(stage.visible, view->target.clip);
    return stage;
}

uint32_t mrw_stage_mask_samples(const mrw_stage *stage, const mrw_device *device)
{
    const mrw_gpu_limits *limits = &device->backend->limits;
    uint32_t most = MRW_MIN(limits->color_samples, limits->depth_samples);
    return stage->screen.samples <= most ? stage->screen.samples : 0;
}

void mrw_silhouette_add(mrw_silhouette *silhouette, mrw_pieces *kept, uint32_t piece)
{
    if (silhouette->first_piece == MRW_NO_PIECE)
        silhouette->first_piece = piece;
    else
        kept->pieces[silhouette->last_piece].next = piece;
    silhouette->last_piece = piece;
}

void mrw_silhouette_allow_for(mrw_silhouette *silhouette, const mrw_surface *surface)
{
    silhouette->displacement = fmaxf(silhouette->displacement, mrw_surface_displacement(surface));
}

static mrw_rectangle find_area(const mrw_silhouette *silhouette, const mrw_pieces *kept,
                               const mrw_stage *stage)
{
    bool unbounded = isinf(silhouette->displacement) && silhouette->first_piece != MRW_NO_PIECE;
    mrw_rectangle area = unbounded ? stage->visible : (mrw_rectangle){0};
    const mrw_pose *measured = NULL;
    for (uint32_t i = silhouette->first_piece; i != MRW_NO_PIECE; i = kept->pieces[i].next) {
        const mrw_piece *piece = &kept->pieces[i];
        if (piece->pose != measured)
            area = mrw_area_union(
                area, mrw_area_of_piece(piece, stage->viewport, stage->screen.upside_down));
        measured = piece->pose;
    }
    area =
        mrw_area_grown(area, (int32_t)ceilf(mrw_clamp(silhouette->displacement, 0, LARGEST_SIDE)));
    area = mrw_area_intersection(area, stage->visible);
    if (mrw_area_is_empty(area))
        return area;
    /* Derivatives are taken in blocks of two, which must fall where they did in the picture. */
    return mrw_area_union(area, (mrw_rectangle){area.x & ~1, area.y & ~1, 1, 1});
}

mrw_rectangle mrw_silhouette_area(const mrw_silhouette *silhouette, const mrw_pieces *kept,
                                  const mrw_stage *stage)
{
    return mrw_area_union(silhouette->area, find_area(silhouette, kept, stage));
}

static mrw_target target_of(const mrw_silhouette *silhouette, const mrw_stage *stage,
                            const mrw_target *pass)
{
    mrw_rectangle area = silhouette->area, viewport = stage->viewport;
    return (mrw_target){
        .framebuffer = silhouette->mask.framebuffer,
        .viewport = {viewport.x - area.x, viewport.y - area.y, viewport.width, viewport.height},
        .clip = {0, 0, area.width, area.height},
        .depth_range = {pass->depth_range[0], pass->depth_range[1]},
        .reversed_depth = pass->reversed_depth,
        .pulled_forward = true,
    };
}

/* Moves what is drawn so far to a mask that covers `area` as well. */
static bool enlarge(mrw_silhouette *silhouette, mrw_rectangle area, const mrw_stage *stage,
                    mrw_marker *marker, mrw_error *error)
{
    mrw_device *device = mrw_marker_device(marker);
    mrw_silhouette old = *silhouette;
    area = mrw_area_union(old.area, area);
    mrw_canvas mask;
    if (!mrw_mask_pool_borrow(&marker->masks, device, area, mrw_stage_mask_samples(stage, device),
                              &mask, error))
        return false;
    silhouette->mask = mask;
    silhouette->area = area;
    if (!old.mask.framebuffer)
        return true;

    mrw_target target = target_of(silhouette, stage, &stage->target);
    mrw_device_clear(device, &target, (const float[4]){0}, true);
    mrw_rectangle place = {old.area.x - area.x, old.area.y - area.y, old.area.width,
                           old.area.height};
    bool copied = mrw_mask_pool_copy(&marker->masks, device, &old.mask, &mask, place,
                                     target.reversed_depth, error);
    mrw_mask_pool_return(&marker->masks, &old.mask);
    return copied;
}

static bool share_camera(const mrw_view *a, const mrw_view *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what counts
    return memcmp(&a->uniforms, &b->uniforms, offsetof(mrw_view_uniforms, viewport)) == 0 &&
           a->target.depth_range[0] == b->target.depth_range[0] &&
           a->target.depth_range[1] == b->target.depth_range[1];
}

static bool replay(const mrw_silhouette *silhouette, const mrw_pieces *kept, const mrw_stage *stage,
                   mrw_queue *queue, bool is_new, mrw_error *error)
{
    mrw_run *run = &queue->run;
    for (uint32_t i = silhouette->first_piece; i != MRW_NO_PIECE; i = kept->pieces[i].next) {
        const mrw_piece *piece = &kept->pieces[i];
        if (piece->clears_depth || !share_camera(&piece->view, &run->view))
            mrw_queue_drain(queue, MRW_END_EFFECT);
        run->view = piece->view;
        run->view.target = target_of(silhouette, stage, &piece->view.target);
        mrw_view_set_viewport_uniform(&run->view, run->view.target.viewport);
        if (!mrw_pieces_replay(kept, piece, queue, error)) {
            mrw_queue_discard(queue);
            return false;
        }
        run->clears_color |= is_new;
        run->clears_depth |= is_new || piece->clears_depth;
        is_new = false;
    }
    mrw_queue_drain(queue, MRW_END_EFFECT);
    return true;
}

bool mrw_silhouette_draw(mrw_silhouette *silhouette, const mrw_pieces *kept, const mrw_stage *stage,
                         mrw_marker *marker, mrw_error *error)
{
    mrw_rectangle area = find_area(silhouette, kept, stage);
    bool is_new = !silhouette->mask.framebuffer;
    bool drawn =
        mrw_area_is_empty(area) || (mrw_device_check_current(mrw_marker_device(marker), error) &&
                                    (mrw_area_contains(silhouette->area, area) ||
                                     enlarge(silhouette, area, stage, marker, error)) &&
                                    replay(silhouette, kept, stage, &marker->queue, is_new, error));
    silhouette->first_piece = MRW_NO_PIECE;
    if (!drawn) {
        mrw_mask_pool_return(&marker->masks, &silhouette->mask);
        silhouette->area = (mrw_rectangle){0};
    }
    return drawn;
}

bool mrw_silhouette_draw_early(mrw_silhouette *silhouette, const mrw_pieces *kept,
                               const mrw_stage *stage, mrw_marker *marker, mrw_error *error)
{
    mrw_marker_device(marker)->stats.early_masks += silhouette->first_piece != MRW_NO_PIECE;
    return mrw_silhouette_draw(silhouette, kept, stage, marker, error);
}

#include "core/effects/picking.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/effects/retained.h"
#include "core/model/limits.h"

#define MOST_DRAWS (UINT32_MAX / MRW_LIMIT_TEXTURES)

static uint32_t mark_of(uint32_t draw, uint32_t texture)
{
    return (draw + 1) * MRW_LIMIT_TEXTURES + texture;
}

/* One sample, and never compared with the screen's depth. */
static mrw_view_target for_picking(mrw_view_target view_target)
{
    view_target.screen.samples = 0;
    view_target.screen.depth = MRW_FORMAT_NONE;
    return view_target;
}

static bool begin_layer(mrw_picking *picking, const mrw_view_target *view_target,
                        mrw_mask_renderer *mask_renderer, mrw_error *error)
{
    picking->depth_was_cleared = false;
    if (!mrw_picking_flush_mask(picking, view_target, mask_renderer, error))
        return false;
    if (mrw_area_is_empty(picking->layer_area))
        return true;
    if (!MRW_RESERVE(&mrw_mask_renderer_device(mask_renderer)->allocator, picking->layers,
                     picking->layer_capacity, picking->layer_count + 1, error))
        return false;
    mrw_silhouette *ended = &picking->layers[picking->layer_count++];
    *ended = (mrw_silhouette){.area = picking->layer_area};
    picking->layer_area = (mrw_rectangle){0};
    mrw_view_target plain = for_picking(*view_target);
    return mrw_silhouette_take_depth(&picking->silhouette, ended, &plain, mask_renderer, error);
}

bool mrw_picking_add(mrw_picking *picking, const mrw_queued_packet *queued,
                     const mrw_view_target *view_target, mrw_mask_renderer *mask_renderer,
                     mrw_error *error)
{
    assert(queued->draw);
    const mrw_allocator *allocator = &mrw_mask_renderer_device(mask_renderer)->allocator;
    const mrw_checked_draw *draw = queued->draw;
    if (queued->draw_number >= MOST_DRAWS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "a pickable view holds at most %u draws",
                        MOST_DRAWS);
    if (!MRW_RESERVE(allocator, picking->draws, picking->draw_capacity, queued->draw_number + 1,
                     error))
        return false;
    if (picking->depth_was_cleared && !begin_layer(picking, view_target, mask_renderer, error))
        return false;
    mrw_pickable_draw *added = &picking->draws[queued->draw_number];
    const mrw_view *view = &queued->run->view;
    added->hit = (mrw_hit){draw->desc->model, 0, draw->desc->entity, queued->draw_number};
    added->layer = picking->layer_count;
    memcpy(added->clip_from_world, view->uniforms.clip_from_world, sizeof added->clip_from_world);
    memcpy(added->depth_range, view->target.depth_range, sizeof added->depth_range);

    mrw_retained_list *kept = &picking->kept;
    mrw_retained_packet *retained =
        mrw_retained_add(kept, allocator, queued->run, queued->packet, queued->pose, error);
    if (!retained)
        return false;
    for (uint32_t i = 0; i < retained->mesh_count; i++) {
        uint32_t texture = kept->meshes[retained->first_mesh + i].texture_index;
        mrw_retained_set_mark(kept, retained, i, mark_of(queued->draw_number, texture));
        mrw_silhouette_allow_for(&picking->silhouette,
                                 draw->surfaces ? draw->surfaces[texture] : NULL);
    }
    mrw_silhouette_add(&picking->silhouette, kept, kept->count - 1);
    return true;
}

bool mrw_picking_flush_mask(mrw_picking *picking, const mrw_view_target *view_target,
                            mrw_mask_renderer *mask_renderer, mrw_error *error)
{
    mrw_view_target plain = for_picking(*view_target);
    mrw_silhouette waiting = picking->silhouette;
    waiting.area = picking->layer_area;
    picking->layer_area = mrw_silhouette_area(&waiting, &picking->kept, &plain);
    bool drawn =
        mrw_silhouette_draw(&picking->silhouette, &picking->kept, &plain, mask_renderer, error);
    mrw_retained_truncate(&picking->kept, 0);
    if (!drawn) /* and the mask is gone */
        picking->layer_area = (mrw_rectangle){0};
    return drawn;
}

/* Where the three planes of equal x, y and depth meet. Their terms nearly cancel, so those are
 * doubles; the inverse of the whole matrix would be units off, far from the origin. */
static mrw_vec3 unproject(const mrw_pickable_draw *draw, const mrw_view_target *view_target,
                          int32_t x, int32_t y, float depth)
{
    const mrw_rectangle viewport = view_target->viewport;
    const double nearest = draw->depth_range[0], span = draw->depth_range[1] - nearest;
    const double share = span != 0 ? (depth - nearest) / span : 0;
    const double up = (y + 0.5 - viewport.y) / viewport.height * 2 - 1;
    const double device[3] = {(x + 0.5 - viewport.x) / viewport.width * 2 - 1,
                              view_target->screen.upside_down ? -up : up,
                              view_target->screen.depth_from_zero ? share : share * 2 - 1};
    vec3 planes[4], point;
    for (int column = 0; column < 4; column++) {
        const float *terms = draw->clip_from_world[column];
        for (int axis = 0; axis < 3; axis++)
            planes[column][axis] = (float)(device[axis] * terms[3] - terms[axis]);
    }
    mat3 inverse;
    glm_mat3_inv(planes, inverse);
    glm_mat3_mulv(inverse, planes[3], point);
    return (mrw_vec3){-point[0], -point[1], -point[2]};
}

mrw_pick_result mrw_picking_read(const mrw_picking *picking, const mrw_view_target *view_target,
                                 mrw_backend *backend, int32_t x, int32_t y)
{
    assert(picking->kept.count == 0);
    const mrw_silhouette *silhouette = &picking->silhouette;
    if (!mrw_area_contains(silhouette->area, (mrw_rectangle){x, y, 1, 1}))
        return (mrw_pick_result){0};
    uint8_t bytes[4];
    float depth;
    backend->commands->read_pixel(backend, silhouette->mask.framebuffer, x - silhouette->area.x,
                                  y - silhouette->area.y, bytes, &depth);
    uint32_t mark =
        bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    uint32_t draw = mark / MRW_LIMIT_TEXTURES - 1;
    if (draw >= picking->draw_capacity)
        return (mrw_pick_result){0};
    const mrw_pickable_draw *found = &picking->draws[draw];
    /* A failure may have left a layer without a mask. */
    const mrw_silhouette *earlier =
        found->layer < picking->layer_count ? &picking->layers[found->layer] : NULL;
    if (earlier && earlier->mask.framebuffer)
        backend->commands->read_pixel(backend, earlier->mask.framebuffer, x - earlier->area.x,
                                      y - earlier->area.y, bytes, &depth);
    mrw_pick_result result = {found->hit, depth, unproject(found, view_target, x, y, depth)};
    result.hit.texture = mark % MRW_LIMIT_TEXTURES;
    return result;
}

bool mrw_picking_highlight(const mrw_picking *picking, const mrw_hit *hit,
                           const mrw_view_target *view_target, mrw_compositor *compositor,
                           mrw_device *device, mrw_error *error)
{
    assert(picking->kept.count == 0);
    mrw_view_target plain = for_picking(*view_target);
    return !picking->silhouette.mask.framebuffer || mrw_model_is_null(hit->model) ||
           mrw_compositor_highlight(compositor, device, &plain, &picking->silhouette,
                                    mark_of(hit->draw, hit->texture), error);
}

void mrw_picking_clear(mrw_picking *picking, mrw_mask_renderer *mask_renderer)
{
    mrw_mask_pool_return(&mask_renderer->masks, &picking->silhouette.mask);
    mrw_retained_truncate(&picking->kept, 0);
    while (picking->layer_count > 0)
        mrw_mask_pool_return(&mask_renderer->masks, &picking->layers[--picking->layer_count].mask);
    picking->layer_area = (mrw_rectangle){0};
    picking->silhouette = MRW_EMPTY_SILHOUETTE;
    picking->depth_was_cleared = false;
}

void mrw_picking_release(mrw_picking *picking, const mrw_allocator *allocator)
{
    assert(picking->kept.count == 0 && !picking->silhouette.mask.framebuffer);
    mrw_retained_release(&picking->kept, allocator);
    mrw_release(allocator, picking->draws);
    mrw_release(allocator, picking->layers);
    *picking = (mrw_picking){.silhouette = MRW_EMPTY_SILHOUETTE};
}

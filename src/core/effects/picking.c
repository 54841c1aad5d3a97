#include "core/effects/picking.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/limits.h"

#define MOST_DRAWS (UINT32_MAX / MRW_LIMIT_TEXTURES)

static uint32_t mark_of(uint32_t draw, uint32_t texture)
{
    return (draw + 1) * MRW_LIMIT_TEXTURES + texture;
}

static bool begin_layer(mrw_picking *picking, mrw_error *error)
{
    picking->depth_was_cleared = false;
    if (!mrw_picking_flush_mask(picking, error))
        return false;
    if (mrw_area_is_empty(picking->layer_area))
        return true;
    if (!MRW_RESERVE(&picking->source.masks->device->allocator, picking->layers,
                     picking->layer_capacity, picking->layer_count + 1, error))
        return false;
    mrw_silhouette *ended = &picking->layers[picking->layer_count++];
    *ended = (mrw_silhouette){.area = picking->layer_area};
    picking->layer_area = (mrw_rectangle){0};
    return mrw_silhouette_take_depth(&picking->silhouette, ended, &picking->source, error);
}

bool mrw_picking_add(mrw_picking *picking, const mrw_queued_packet *queued,
                     const mrw_view_target *view_target, mrw_error *error)
{
    assert(queued->draw);
    const mrw_allocator *allocator = &picking->source.masks->device->allocator;
    const mrw_checked_draw *draw = queued->draw;
    if (queued->draw_number >= MOST_DRAWS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "a pickable view holds at most %u draws",
                        MOST_DRAWS);
    if (!MRW_RESERVE(allocator, picking->draws, picking->draw_capacity, queued->draw_number + 1,
                     error))
        return false;
    /* One sample, and never compared with the screen's depth. */
    picking->source.view_target = *view_target;
    picking->source.view_target.mask_samples = 0;
    picking->source.view_target.screen.depth = MRW_FORMAT_NONE;
    if (picking->depth_was_cleared && !begin_layer(picking, error))
        return false;
    mrw_pickable_draw *added = &picking->draws[queued->draw_number];
    const mrw_view *view = &queued->run->view;
    added->hit = (mrw_hit){draw->desc->model, 0, draw->desc->entity, queued->draw_number};
    added->layer = picking->layer_count;
    memcpy(added->clip_from_world, view->uniforms.clip_from_world, sizeof added->clip_from_world);
    memcpy(added->depth_range, view->target.depth_range, sizeof added->depth_range);

    const mrw_retained_packet *retained =
        mrw_silhouette_add(&picking->silhouette, &picking->source, queued, error);
    for (uint32_t i = 0; retained && i < retained->mesh_count; i++) {
        mrw_retained_mesh *mesh = &picking->source.meshes[retained->first_mesh + i];
        mesh->mark = mark_of(queued->draw_number, mesh->draw.texture_index);
    }
    return retained != NULL;
}

bool mrw_picking_flush_mask(mrw_picking *picking, mrw_error *error)
{
    picking->layer_area = mrw_area_union(
        picking->layer_area, mrw_silhouette_find_area(&picking->silhouette, &picking->source));
    bool drawn = mrw_silhouette_draw(&picking->silhouette, &picking->source, error);
    mrw_retained_truncate(&picking->source, 0);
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

mrw_pick_result mrw_picking_read(const mrw_picking *picking, int32_t x, int32_t y)
{
    assert(picking->source.packet_count == 0);
    mrw_backend *backend = picking->source.masks->device->backend;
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
    mrw_pick_result result = {found->hit, depth,
                              unproject(found, &picking->source.view_target, x, y, depth)};
    result.hit.texture = mark % MRW_LIMIT_TEXTURES;
    return result;
}

bool mrw_picking_highlight(const mrw_picking *picking, const mrw_hit *hit, mrw_error *error)
{
    assert(picking->source.packet_count == 0);
    const mrw_silhouette *silhouette = &picking->silhouette;
    if (!silhouette->mask.framebuffer || mrw_model_is_null(hit->model))
        return true;
    const mrw_view_target *view_target = &picking->source.view_target;
    mrw_step_uniforms uniforms = {.mask = silhouette->area,
                                  .visible = view_target->visible,
                                  .mark = mark_of(hit->draw, hit->texture)};
    mrw_target screen = view_target->target;
    screen.viewport = mrw_area_intersection(mrw_area_grown(silhouette->area, 1), uniforms.visible);
    return mrw_step_blit(picking->source.masks->steps, MRW_STEP_HIGHLIGHT, &silhouette->mask.color,
                         screen, &uniforms, error);
}

void mrw_picking_clear(mrw_picking *picking, size_t budget)
{
    mrw_mask_renderer *masks = picking->source.masks;
    mrw_masks_return(masks, &picking->silhouette.mask);
    while (picking->layer_count > 0)
        mrw_masks_return(masks, &picking->layers[--picking->layer_count].mask);
    if (mrw_retained_clear(&picking->source, budget)) {
        mrw_release(&masks->device->allocator, picking->draws);
        mrw_release(&masks->device->allocator, picking->layers);
        *picking = (mrw_picking){.source.masks = masks};
    }
    picking->layer_area = (mrw_rectangle){0};
    picking->silhouette = MRW_EMPTY_SILHOUETTE;
    picking->depth_was_cleared = false;
}

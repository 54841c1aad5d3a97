#include "core/effects/picking.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/effects/area.h"
#include "core/model/limits.h"

#define MOST_DRAWS (UINT32_MAX / MRW_LIMIT_TEXTURES)

static uint32_t mark_of(uint32_t draw, uint32_t texture)
{
    return (draw + 1) * MRW_LIMIT_TEXTURES + texture;
}

bool mrw_picking_add(mrw_picking *picking, const mrw_sighting *sighting,
                     const mrw_allocator *allocator, mrw_error *error)
{
    const mrw_subject *subject = sighting->subject;
    if (sighting->draw >= MOST_DRAWS)
        return MRW_FAIL(error, MRW_ERROR_LIMIT, "a pickable view holds at most %u draws",
                        MOST_DRAWS);
    mrw_hit *draws = mrw_reserve(allocator, picking->draws, &picking->draw_capacity,
                                 sighting->draw + 1, sizeof *draws, error);
    if (!draws)
        return false;
    picking->draws = draws;
    draws[sighting->draw] =
        (mrw_hit){subject->desc->model, 0, subject->desc->entity, sighting->draw};

    mrw_pieces *kept = &picking->kept;
    mrw_piece *piece =
        mrw_pieces_keep(kept, allocator, sighting->run, sighting->packet, sighting->pose, error);
    if (!piece)
        return false;
    piece->clears_depth = picking->depth_was_cleared;
    picking->depth_was_cleared = false;
    for (uint32_t i = 0; i < piece->mesh_count; i++) {
        uint32_t texture = kept->meshes[piece->first_mesh + i].texture_index;
        mrw_pieces_set_mark(kept, piece, i, mark_of(sighting->draw, texture));
        mrw_silhouette_allow_for(&picking->silhouette,
                                 subject->surfaces ? subject->surfaces[texture] : NULL);
    }
    mrw_silhouette_add(&picking->silhouette, kept, kept->count - 1);
    return true;
}

static mrw_stage without_multisampling(mrw_stage stage)
{
    stage.screen.samples = 0;
    return stage;
}

bool mrw_picking_secure(mrw_picking *picking, const mrw_stage *stage, mrw_marker *marker,
                        mrw_error *error)
{
    mrw_stage plain = without_multisampling(*stage);
    bool drawn = mrw_silhouette_draw(&picking->silhouette, &picking->kept, &plain, marker, error);
    mrw_pieces_truncate(&picking->kept, 0);
    return drawn;
}

mrw_hit mrw_picking_read(const mrw_picking *picking, mrw_backend *backend, int32_t x, int32_t y)
{
    const mrw_silhouette *silhouette = &picking->silhouette;
    if (!mrw_area_contains(silhouette->area, (mrw_rectangle){x, y, 1, 1}))
        return (mrw_hit){0};
    uint8_t bytes[4];
    backend->commands->read_pixel(backend, silhouette->mask.framebuffer, x - silhouette->area.x,
                                  y - silhouette->area.y, bytes);
    uint32_t mark =
        bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    uint32_t draw = mark / MRW_LIMIT_TEXTURES - 1;
    if (draw >= picking->draw_capacity)
        return (mrw_hit){0};
    mrw_hit hit = picking->draws[draw];
    hit.texture = mark % MRW_LIMIT_TEXTURES;
    return hit;
}

bool mrw_picking_highlight(const mrw_picking *picking, const mrw_hit *hit, const mrw_stage *stage,
                           mrw_compositor *compositor, mrw_device *device, mrw_error *error)
{
    mrw_stage plain = without_multisampling(*stage);
    return !picking->silhouette.mask.framebuffer || mrw_model_is_null(hit->model) ||
           mrw_compositor_highlight(compositor, device, &plain, &picking->silhouette,
                                    mark_of(hit->draw, hit->texture), error);
}

void mrw_picking_clear(mrw_picking *picking, mrw_marker *marker)
{
    mrw_mask_pool_return(&marker->masks, &picking->silhouette.mask);
    mrw_pieces_truncate(&picking->kept, 0);
    picking->silhouette = MRW_EMPTY_SILHOUETTE;
    picking->depth_was_cleared = false;
}

void mrw_picking_release(mrw_picking *picking, const mrw_allocator *allocator)
{
    mrw_pieces_release(&picking->kept, allocator);
    mrw_release(allocator, picking->draws);
    *picking = (mrw_picking){.silhouette = MRW_EMPTY_SILHOUETTE};
}

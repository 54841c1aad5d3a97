#include "core/effects/gathering.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/effects/area.h"

#include <math.h>

/* Mark 0 is an uncovered pixel, and this one a surface with no effect. */
#define PLAIN_MARK 1u

bool mrw_subject_has_effect(const mrw_subject *subject)
{
    for (uint32_t i = 0; subject->surfaces && i < subject->model->info.texture_count; i++) {
        if (mrw_surface_has_effect(subject->surfaces[i]))
            return true;
    }
    return false;
}

static void drop_entity_without_effect(mrw_gathering *gathering)
{
    const mrw_effect_entity *last =
        gathering->entity_count ? &gathering->entities[gathering->entity_count - 1] : NULL;
    if (last && !last->has_effect) {
        mrw_pieces_truncate(&gathering->kept, last->silhouette.first_piece);
        gathering->entity_count--;
    }
}

static mrw_effect_entity *find_entity(mrw_gathering *gathering, uint64_t key)
{
    if (gathering->entity_count > 0 && gathering->entities[gathering->entity_count - 1].key != key)
        drop_entity_without_effect(gathering);
    for (uint32_t i = gathering->entity_count; i-- > 0;) {
        if (gathering->entities[i].key == key)
            return &gathering->entities[i];
    }
    return NULL;
}

bool mrw_gathering_turn_to(mrw_gathering *gathering, uint32_t entity)
{
    return find_entity(gathering, entity) != NULL;
}

static mrw_effect_entity *add_entity(mrw_gathering *gathering, uint64_t key,
                                     const mrw_allocator *allocator, mrw_error *error)
{
    mrw_effect_entity *entities =
        mrw_reserve(allocator, gathering->entities, &gathering->entity_capacity,
                    gathering->entity_count + 1, sizeof *entities, error);
    if (!entities)
        return NULL;
    gathering->entities = entities;
    entities[gathering->entity_count] =
        (mrw_effect_entity){.key = key, .silhouette = MRW_EMPTY_SILHOUETTE};
    return &entities[gathering->entity_count++];
}

/* Returns their mark, or 0. */
static uint32_t add_settings(mrw_gathering *gathering, const mrw_effect_settings *added,
                             const mrw_device *device, mrw_error *error)
{
    uint32_t count = gathering->settings_count;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what counts
    if (count > 0 && memcmp(&gathering->settings[count - 1], added, sizeof *added) == 0)
        return count - 1;
    uint32_t mark = MRW_MAX(count, PLAIN_MARK + 1);
    if (mark >= device->backend->limits.buffer_texels / MRW_TEXELS_IN(mrw_effect_settings)) {
        mrw_set_error(error, MRW_ERROR_LIMIT,
                      "a view has more different effects than this GL's buffer textures hold");
        return 0;
    }
    mrw_effect_settings *settings =
        mrw_reserve(&device->allocator, gathering->settings, &gathering->settings_capacity,
                    mark + 1, sizeof *settings, error);
    if (!settings)
        return 0;
    settings[0] = settings[PLAIN_MARK] = (mrw_effect_settings){0};
    settings[mark] = *added;
    gathering->settings = settings;
    gathering->settings_count = mark + 1;
    return mark;
}

static bool mark_meshes(mrw_gathering *gathering, mrw_effect_entity *entity, const mrw_piece *piece,
                        const mrw_sighting *sighting, const mrw_device *device, mrw_error *error)
{
    const mrw_surface *const *surfaces = sighting->subject ? sighting->subject->surfaces : NULL;
    entity->silhouette.displacement =
        fmaxf(entity->silhouette.displacement, sighting->packet->displacement);
    for (uint32_t i = 0; i < piece->mesh_count; i++) {
        uint32_t texture = gathering->kept.meshes[piece->first_mesh + i].texture_index;
        const mrw_surface *surface = surfaces ? surfaces[texture] : NULL;
        uint32_t mark = PLAIN_MARK;
        if (mrw_surface_has_effect(surface)) {
            mrw_effect_settings settings =
                mrw_effect_settings_of(surface, (float)piece->record.amount / 255);
            mark = add_settings(gathering, &settings, device, error);
            entity->reach = MRW_MAX(entity->reach, mrw_effect_reach(&settings));
            entity->fills |= settings.fill_color[3] > 0;
            entity->needs_depth |= entity->fills || settings.mode != MRW_OUTLINE_ALL_EDGES;
        }
        if (mark == 0)
            return false;
        mrw_pieces_set_mark(&gathering->kept, piece, i, mark);
    }
    return true;
}

mrw_effect_entity *mrw_gathering_add(mrw_gathering *gathering, const mrw_sighting *sighting,
                                     const mrw_device *device, mrw_error *error)
{
    uint32_t number = sighting->packet->entity;
    uint64_t key = number ? number : (uint64_t)1 << 32 | sighting->draw;
    mrw_effect_entity *entity = find_entity(gathering, key);
    entity = entity ? entity : add_entity(gathering, key, &device->allocator, error);
    if (!entity)
        return NULL;
    uint32_t index = gathering->kept.count;
    const mrw_piece *piece = mrw_pieces_keep(&gathering->kept, &device->allocator, sighting->run,
                                             sighting->packet, sighting->pose, error);
    if (!piece || !mark_meshes(gathering, entity, piece, sighting, device, error)) {
        mrw_pieces_truncate(&gathering->kept, index);
        return NULL;
    }
    mrw_silhouette_add(&entity->silhouette, &gathering->kept, index);
    entity->has_effect = entity->fills || entity->reach > 0;
    return entity;
}

bool mrw_gathering_secure(mrw_gathering *gathering, const mrw_stage *stage, mrw_marker *marker,
                          mrw_error *error)
{
    drop_entity_without_effect(gathering);
    bool secured = true;
    for (uint32_t i = 0; i < gathering->entity_count; i++)
        secured &= mrw_silhouette_draw_early(&gathering->entities[i].silhouette, &gathering->kept,
                                             stage, marker, error);
    mrw_pieces_truncate(&gathering->kept, 0);
    return secured;
}

static mrw_rectangle find_depth_area(const mrw_gathering *gathering, const mrw_stage *stage,
                                     bool *any_visible)
{
    mrw_rectangle depth_area = {0};
    for (uint32_t i = 0; i < gathering->entity_count; i++) {
        const mrw_effect_entity *entity = &gathering->entities[i];
        mrw_rectangle area = mrw_silhouette_area(&entity->silhouette, &gathering->kept, stage);
        *any_visible |= !mrw_area_is_empty(area);
        depth_area = entity->needs_depth ? mrw_area_union(depth_area, area) : depth_area;
    }
    return depth_area;
}

bool mrw_gathering_composite(mrw_gathering *gathering, const mrw_stage *stage, mrw_marker *marker,
                             mrw_compositor *compositor, mrw_error *error)
{
    mrw_device *device = mrw_marker_device(marker);
    drop_entity_without_effect(gathering);
    bool any_visible = false;
    mrw_rectangle depth_area = find_depth_area(gathering, stage, &any_visible);
    if (!any_visible)
        return true;
    if (!mrw_device_check_current(device, error) ||
        !mrw_compositor_begin(compositor, device, stage, gathering->settings,
                              gathering->settings_count, depth_area, error))
        return false;

    bool complete = true;
    for (uint32_t i = 0; i < gathering->entity_count; i++) {
        mrw_effect_entity *entity = &gathering->entities[i];
        complete &=
            mrw_silhouette_draw(&entity->silhouette, &gathering->kept, stage, marker, error);
        if (!entity->silhouette.mask.framebuffer)
            continue;
        complete &= mrw_compositor_draw(compositor, device, stage, &entity->silhouette,
                                        entity->reach, error);
        device->stats.silhouettes++;
        mrw_mask_pool_return(&marker->masks, &entity->silhouette.mask);
    }
    return complete;
}

void mrw_gathering_clear(mrw_gathering *gathering, mrw_marker *marker)
{
    while (gathering->entity_count > 0)
        mrw_mask_pool_return(&marker->masks,
                             &gathering->entities[--gathering->entity_count].silhouette.mask);
    mrw_pieces_truncate(&gathering->kept, 0);
    gathering->settings_count = 0;
}

void mrw_gathering_release(mrw_gathering *gathering, const mrw_allocator *allocator)
{
    mrw_pieces_release(&gathering->kept, allocator);
    mrw_release(allocator, gathering->entities);
    mrw_release(allocator, gathering->settings);
    *gathering = (mrw_gathering){0};
}

#include "core/model/store.h"

#include "core/base/base.h"
#include "core/gpu/stream.h"
#include "core/model/ink_hull.h"

/* A skin that this many passes did not use is idle. */
#define IDLE_PASSES 16u

/* Even a tiny skin counts as this much, so that the budget also bounds the search for one. */
#define LEAST_COST (32u << 10)

static uint64_t cost_of(const mrw_team_skin *skin)
{
    return skin->region.bytes ? MRW_MAX(skin->region.bytes, LEAST_COST) : 0;
}

static void empty(mrw_team_skins *skins, mrw_team_skin *skin)
{
    assert(skins->bytes >= cost_of(skin));
    skins->bytes -= cost_of(skin);
    mrw_skin_pages_remove(skins->pages, skins->device, &skin->region);
}

static void unlink_by_age(mrw_team_skins *skins, const mrw_team_skin *skin)
{
    *(skin->older ? &skin->older->newer : &skins->oldest) = skin->newer;
    *(skin->newer ? &skin->newer->older : &skins->newest) = skin->older;
}

static void link_as_newest(mrw_team_skins *skins, mrw_team_skin *skin)
{
    skin->last_pass = skins->pass;
    skin->older = skins->newest;
    skin->newer = NULL;
    *(skins->newest ? &skins->newest->newer : &skins->oldest) = skin;
    skins->newest = skin;
}

static void drop(mrw_team_skins *skins, mrw_team_skin *skin)
{
    empty(skins, skin);
    unlink_by_age(skins, skin);
    mrw_team_skin **link = &skin->texture->team_skins;
    while (*link != skin)
        link = &(*link)->next;
    *link = skin->next;
    mrw_release(&skins->device->allocator, skin);
}

static uint32_t age_of(const mrw_team_skins *skins, const mrw_team_skin *skin)
{
    return skins->pass - skin->last_pass;
}

/* Neither the queue nor a silhouette that is still to be drawn can refer to it. */
static bool is_free(const mrw_team_skins *skins, const mrw_team_skin *skin)
{
    return age_of(skins, skin) > skins->pass - skins->view_pass;
}

static void drop_idle(mrw_team_skins *skins, uint64_t wanted)
{
    for (mrw_team_skin *skin = skins->oldest, *newer; skin; skin = newer) {
        newer = skin->newer;
        if (age_of(skins, skin) < IDLE_PASSES || !is_free(skins, skin) ||
            (skin->region.bytes && skins->bytes + wanted <= skins->budget))
            return;
        drop(skins, skin);
    }
}

void mrw_team_skins_begin_pass(mrw_team_skins *skins, bool begins_view)
{
    skins->pass++;
    if (begins_view)
        skins->view_pass = skins->pass;
    drop_idle(skins, 0);
}

static void make_room(mrw_team_skins *skins, const mrw_texture *texture)
{
    uint64_t wanted = (uint64_t)texture->info.width * texture->info.height * 4;
    drop_idle(skins, wanted);
    if (skins->bytes + wanted <= skins->budget)
        return;
    mrw_team_skin *oldest = NULL;
    for (mrw_team_skin *skin = texture->team_skins; skin; skin = skin->next) {
        if (skin->region.bytes && (!oldest || age_of(skins, skin) >= age_of(skins, oldest)))
            oldest = skin;
    }
    if (oldest && is_free(skins, oldest))
        empty(skins, oldest);
}

/* NULL if memory runs out. Its region may be empty. */
static mrw_team_skin *find_team_skin(mrw_team_skins *skins, mrw_texture *texture,
                                     mrw_team_colors colors, mrw_error *error)
{
    if (texture->remap.bottom_last <= texture->remap.top_last)
        colors.bottom = 0;
    for (mrw_team_skin *skin = texture->team_skins; skin; skin = skin->next) {
        if (skin->colors.top != colors.top || skin->colors.bottom != colors.bottom)
            continue;
        if (skin->last_pass != skins->pass) {
            unlink_by_age(skins, skin);
            link_as_newest(skins, skin);
        }
        return skin;
    }

    make_room(skins, texture);
    mrw_team_skin *skin = mrw_allocate(&skins->device->allocator, 1, sizeof *skin, error);
    if (!skin)
        return NULL;
    *skin = (mrw_team_skin){.colors = colors, .texture = texture, .next = texture->team_skins};
    link_as_newest(skins, skin);
    return texture->team_skins = skin;
}

void mrw_store_init(mrw_store *store, mrw_device *device, const mrw_look *look,
                    size_t team_color_budget)
{
    *store = (mrw_store){
        .device = device,
        .look = look,
        .vertices = {.item_size = sizeof(mrw_vertex)},
        .indices = {.item_size = sizeof(uint16_t)},
        .pages = {.filter = look->filter},
        .images = {.filter = look->filter, .mipmap_filter = MRW_MIPMAP_PLAIN, .single_array = true},
        .team_skins = {.device = device, .pages = &store->pages, .budget = team_color_budget},
    };
}

/* The shader reads weights through the buffer texture, which GL 3.3 may keep short. */
static bool add_vertices(mrw_store *store, const mrw_model *model, const mrw_geometry *geometry,
                         mrw_span *span, mrw_error *error)
{
    if (!mrw_shared_buffer_add(&store->vertices, store->device, geometry->vertices,
                               geometry->vertex_count + geometry->extra_count, span, error))
        return false;
    uint32_t reach = store->device->backend->limits.buffer_texels / MRW_TEXELS_IN(mrw_vertex);
    if (!model->bone_infos || span->first + span->count <= reach)
        return true;
    mrw_shared_buffer_remove(&store->vertices, span);
    return MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "its bone weights do not fit this GL's buffer textures");
}

bool mrw_store_upload_geometry(mrw_store *store, mrw_model *model, mrw_layer layer,
                               mrw_error *error)
{
    assert(model->vertices[layer].count == 0);
    mrw_device *device = store->device;
    mrw_geometry geometry;
    if (!mrw_geometry_build(&geometry, model, layer, store->look->profile, &device->allocator,
                            error))
        return false;
    bool uploaded = (model->indices.count > 0 ||
                     mrw_shared_buffer_add(&store->indices, device, geometry.indices,
                                           2 * model->index_count, &model->indices, error)) &&
                    add_vertices(store, model, &geometry, &model->vertices[layer], error);
    mrw_geometry_release(&geometry, &device->allocator);
    return uploaded;
}

bool mrw_store_upload_ink_hull(mrw_store *store, mrw_model *model, mrw_error *error)
{
    assert(model->ink_vertices.count == 0);
    mrw_device *device = store->device;
    mrw_geometry hull;
    if (!mrw_geometry_build(&hull, model, MRW_LAYER_SURFACE, store->look->profile,
                            &device->allocator, error))
        return false;
    bool uploaded = mrw_geometry_make_ink_hull(&hull, model, &device->allocator, error) &&
                    (model->ink_indices.count > 0 ||
                     mrw_shared_buffer_add(&store->indices, device, hull.cache_indices,
                                           model->index_count, &model->ink_indices, error)) &&
                    add_vertices(store, model, &hull, &model->ink_vertices, error);
    mrw_geometry_release(&hull, &device->allocator);
    return uploaded;
}

static bool upload_skin(mrw_store *store, const mrw_texture *texture, mrw_team_colors colors,
                        mrw_atlas_region *region, mrw_error *error)
{
    assert(region->bytes == 0);
    const mrw_allocator *allocator = &store->device->allocator;
    if (!mrw_texture_check_pixels(texture, error))
        return false;
    mrw_image image = {NULL, texture->info.width, texture->info.height};
    image.rgba = mrw_allocate(allocator, (size_t)image.width * image.height, 4, error);
    if (!image.rgba)
        return false;
    mrw_decode_skin(texture, colors, store->look, image.rgba);
    bool uploaded = mrw_skin_pages_add(&store->pages, store->device, image,
                                       mrw_skin_has_mipmaps(texture, store->look), region, error);
    mrw_release(allocator, image.rgba);
    return uploaded || MRW_FAIL_IN(error, "texture %s", texture->info.name);
}

const mrw_atlas_region *mrw_store_skin(mrw_store *store, mrw_texture *texture,
                                       mrw_team_colors colors, mrw_error *error)
{
    if (!texture->remap.applies) {
        bool ready =
            texture->region.bytes || upload_skin(store, texture, colors, &texture->region, error);
        return ready ? &texture->region : NULL;
    }
    mrw_team_skin *skin = find_team_skin(&store->team_skins, texture, colors, error);
    if (skin && !skin->region.bytes) {
        if (!upload_skin(store, texture, colors, &skin->region, error))
            return NULL;
        store->team_skins.bytes += cost_of(skin);
    }
    return skin ? &skin->region : NULL;
}

const mrw_atlas_region *mrw_store_shell_skin(mrw_store *store, mrw_error *error)
{
    uint8_t white[4] = {255, 255, 255, 255};
    mrw_image image = store->shell_image.rgba ? store->shell_image : (mrw_image){white, 1, 1};
    bool ready =
        store->shell_region.bytes ||
        mrw_skin_pages_add(&store->pages, store->device, image, false, &store->shell_region, error);
    return ready ? &store->shell_region : NULL;
}

bool mrw_store_set_shell_image(mrw_store *store, const uint8_t *rgba, uint32_t width,
                               uint32_t height, mrw_error *error)
{
    const mrw_allocator *allocator = &store->device->allocator;
    mrw_image copy = {NULL, width, height};
    if (rgba) {
        copy.rgba = mrw_allocate(allocator, (size_t)width * height, 4, error);
        if (!copy.rgba)
            return false;
        memcpy(copy.rgba, rgba, (size_t)width * height * 4);
    }
    mrw_release(allocator, store->shell_image.rgba);
    store->shell_image = copy;
    mrw_skin_pages_remove(&store->pages, store->device, &store->shell_region);
    return true;
}

void mrw_store_evict_host_copies(mrw_store *store, mrw_model *model)
{
    for (uint32_t i = 0; i < model->info.texture_count; i++) {
        mrw_host_copy_release(&model->textures[i].host_copy, &store->pages, store->device);
        model->textures[i].has_host_class = false;
    }
}

void mrw_store_evict_skins(mrw_store *store, mrw_model *model)
{
    for (uint32_t i = 0; i < model->info.texture_count; i++) {
        mrw_texture *texture = &model->textures[i];
        mrw_skin_pages_remove(&store->pages, store->device, &texture->region);
        while (texture->team_skins)
            drop(&store->team_skins, texture->team_skins);
    }
}

void mrw_store_evict(mrw_store *store, mrw_model *model)
{
    mrw_store_evict_skins(store, model);
    mrw_store_evict_host_copies(store, model);
    mrw_shared_buffer_remove(&store->indices, &model->indices);
    mrw_shared_buffer_remove(&store->vertices, &model->vertices[MRW_LAYER_SURFACE]);
    mrw_shared_buffer_remove(&store->vertices, &model->vertices[MRW_LAYER_SHELL]);
    mrw_shared_buffer_remove(&store->indices, &model->ink_indices);
    mrw_shared_buffer_remove(&store->vertices, &model->ink_vertices);
}

void mrw_store_release(mrw_store *store)
{
    assert(store->team_skins.bytes == 0 && !store->team_skins.oldest);
    mrw_skin_pages_remove(&store->pages, store->device, &store->shell_region);
    mrw_skin_pages_release(&store->pages, store->device);
    mrw_skin_pages_release(&store->images, store->device);
    mrw_slot_layouts_release(&store->layouts, store->device);
    mrw_shared_buffer_release(&store->vertices, store->device);
    mrw_shared_buffer_release(&store->indices, store->device);
}

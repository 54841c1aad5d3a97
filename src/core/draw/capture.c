#include "core/draw/capture.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/limits.h"

/* All that decides how a submodel's meshes are drawn, their skins aside. It has no padding. */
typedef struct style_key {
    uint32_t first_vertex, first_index;
    uint16_t skin;
    bool may_be_rigid;
    uint8_t overrides; /* the view's and the styles' */
    uint8_t render_mode, faces, least_level;
    bool is_stenciled;
} style_key;

static_assert(sizeof(style_key) == 16, "it is compared as bytes");

/* A layer of a submodel as it was last drawn, which is nearly always how it is drawn next. It lies
 * in the model's arena. */
typedef struct mrw_styled_meshes {
    style_key key;
    uint32_t needs, index_count;
    mrw_mesh_draw meshes[];
} mrw_styled_meshes;

/* One call of mrw_capture, on its stack. */
typedef struct capture {
    mrw_queue *queue;
    mrw_run *run;
    mrw_store *store;
    const mrw_mesh_styles *styles;
    mrw_checked_draw *draw;
    mrw_submodel **submodels;
    uint32_t submodel_count;
    uint32_t bones; /* in the stream */
    bool mirrored;
    bool has_ink;
    mrw_error *error;

    /* Of the packet being written. */
    mrw_layer layer;
    mrw_packet *packet;
    style_key key;
} capture;

/* The layer whose vertices it draws. */
static mrw_layer geometry_of(mrw_layer layer)
{
    return layer == MRW_LAYER_SHELL ? MRW_LAYER_SHELL : MRW_LAYER_SURFACE;
}

/* Returns the number of meshes. */
static uint32_t select_submodels(capture *state)
{
    mrw_submodel *only = state->draw->submodel;
    const mrw_model *model = state->draw->model;
    uint32_t mesh_count = 0;
    for (uint32_t i = 0; i < (only ? 1 : model->info.body_part_count); i++) {
        mrw_submodel *submodel =
            only ? only : mrw_select_submodel(&model->body_parts[i], state->draw->desc->body);
        if (submodel && submodel->mesh_count > 0) {
            state->submodels[state->submodel_count++] = submodel;
            mesh_count += submodel->mesh_count;
        }
    }
    return mesh_count;
}

/* Skins. */

static void use_region(const mrw_atlas_region *region, mrw_mesh_draw *draw)
{
    draw->texture = region->texture;
    draw->record.layer = region->layer;
    draw->record.flags |= region->mipmapped ? MRW_MESH_MIPMAPS : 0;
    memcpy(draw->record.skin_rectangle, region->rectangle, sizeof region->rectangle);
}

static bool use_host_skin(capture *state, mrw_host_skin skin, mrw_texture *texture,
                          mrw_mesh_draw *draw)
{
    mrw_store *store = state->store;
    const mrw_atlas_region *copy = NULL;
    bool lacks_slots = state->run->slot_counts[MRW_FROM_HOST] == 1;
    if (skin.lasting && !skin.rewritten && (lacks_slots || skin.drops_anisotropy) &&
        state->layer == MRW_LAYER_SURFACE && mrw_run_is_merged(state->run))
        copy =
            mrw_host_copy_find(&texture->host_copy, skin, store->look->mipmaps != MRW_MIPMAPS_NONE,
                               &store->pages, store->device);
    if (copy) {
        use_region(copy, draw);
        return true;
    }
    state->draw->is_urgent |= skin.rewritten;
    draw->texture = skin.texture;
    draw->record.flags |= MRW_MESH_HOST_SKIN;
    if (!state->run->layouts || state->layer != MRW_LAYER_SURFACE)
        return true;
    texture->has_host_class =
        texture->has_host_class ||
        mrw_slot_layouts_classify(state->run->layouts, store->device, skin.texture,
                                  &texture->host_class, state->error);
    draw->texture_class = texture->host_class;
    return texture->has_host_class;
}

static bool choose_skin(capture *state, uint32_t texture_index, mrw_mesh_draw *draw)
{
    const mrw_draw_desc *desc = state->draw->desc;
    mrw_texture *texture = &state->draw->model->textures[texture_index];
    bool shell = state->layer == MRW_LAYER_SHELL;
    const mrw_host_skin *host_skin = desc->host_skins ? &desc->host_skins[texture_index] : NULL;
    host_skin = shell ? desc->host_shell_skin : host_skin;
    if (host_skin && host_skin->texture)
        return use_host_skin(state, *host_skin, texture, draw);

    /* Under an image any skin will do, and a resident model has none of its own. */
    const mrw_surface *const *surfaces = state->draw->surfaces;
    const mrw_surface *surface = !texture->indices && surfaces ? surfaces[texture_index] : NULL;
    const mrw_atlas_region *region = &texture->region;
    if (shell || mrw_base_image(surface))
        region = mrw_store_shell_skin(state->store, state->error);
    else if (!region->bytes)
        region = mrw_store_skin(state->store, texture, desc->team_colors, state->error);
    if (region)
        use_region(region, draw);
    return region != NULL;
}

/* Meshes. */

/* All but the packet and the skin. */
static void style_meshes(const capture *state, const mrw_submodel *submodel,
                         mrw_styled_meshes *styled)
{
    const mrw_model *model = state->draw->model;
    const style_key *key = &styled->key;
    const mrw_mesh_style *styles = state->styles->by[key->render_mode][state->layer];
    const uint16_t *skin = mrw_select_skin(model, key->skin);
    styled->needs = model->bone_infos ? MRW_NEEDS_WEIGHTS : 0;
    styled->index_count = 0;
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        const mrw_mesh *mesh = &submodel->meshes[i];
        const uint16_t texture_index = skin[mesh->skin_reference];
        const mrw_texture_info *texture = &model->textures[texture_index].info;
        mrw_mesh_style style = styles[texture->flags % MRW_STYLED_FLAGS];
        if (key->overrides & MRW_OVERRIDE_ORDER)
            style.keeps_order = true;
        if (key->overrides & MRW_OVERRIDE_FOG)
            style.flags &= (uint16_t)~MRW_MESH_UNFOGGED;
        styled->meshes[i] = (mrw_mesh_draw){
            .record = {.base_vertex = key->first_vertex + mesh->base_vertex,
                       .flags = style.flags | (mesh->half_float_uv ? MRW_MESH_UNIT_UV : 0),
                       .skin_size = {(uint16_t)texture->width, (uint16_t)texture->height}},
            .first_index =
                key->first_index + mesh->first_index + (style.keeps_order ? 0 : model->index_count),
            .index_count = mesh->index_count,
            .raster = {style.blend, key->faces,
                       key->is_stenciled ? MRW_DEPTH_WRITE_NEARER_ONCE : style.depth},
            .level = MRW_MAX(key->least_level, style.level),
            .mesh = (uint16_t)(mesh - model->meshes),
            .texture_index = texture_index,
            .rigid_bone = key->may_be_rigid || mesh->rigid_bone == MRW_WEIGHTED ? mesh->rigid_bone
                                                                                : MRW_NOT_RIGID,
        };
        if (texture->flags & state->styles->honored_flags & MRW_TEXTURE_BOTH_SIDES)
            styled->meshes[i].raster.faces = MRW_FACES_BOTH;
        styled->needs |= mrw_needs_level(styled->meshes[i].level);
        styled->index_count += mesh->index_count;
    }
}

/* NULL if memory runs out. */
static const mrw_styled_meshes *find_styled_meshes(const capture *state, mrw_submodel *submodel)
{
    mrw_styled_meshes *styled = submodel->styled[state->layer];
    if (styled && memcmp(&styled->key, &state->key, sizeof state->key) == 0)
        return styled;
    if (!styled)
        styled = mrw_arena_allocate(&state->draw->model->arena, 1,
                                    sizeof *styled + submodel->mesh_count * sizeof *styled->meshes,
                                    state->error);
    if (styled) {
        styled->key = state->key;
        style_meshes(state, submodel, styled);
    }
    return submodel->styled[state->layer] = styled;
}

/* The hottest loop. It reads through locals, since a store of a byte could alias anything else. */
static bool write_meshes(capture *state, mrw_submodel *submodel)
{
    const mrw_styled_meshes *styled = find_styled_meshes(state, submodel);
    if (!styled)
        return false;
    const mrw_texture *textures = state->draw->model->textures;
    const mrw_layer layer = state->layer;
    const bool own_skins = layer == MRW_LAYER_SURFACE && !state->draw->desc->host_skins;
    const uint32_t packet = state->packet->record, count = submodel->mesh_count;
    uint32_t sources = own_skins || layer == MRW_LAYER_SHADOW ? 1u << MRW_FROM_PAGES : 0;

    mrw_mesh_draw *draw = state->run->meshes + state->run->mesh_count;
    state->run->mesh_count += count;
    state->run->index_count += styled->index_count;
    for (const mrw_mesh_draw *mesh = styled->meshes; mesh < styled->meshes + count;
         mesh++, draw++) {
        const mrw_atlas_region *region = &textures[mesh->texture_index].region;
        *draw = *mesh;
        draw->record.packet = packet;
        if (own_skins && region->bytes) {
            use_region(region, draw);
        } else if (layer != MRW_LAYER_SHADOW) {
            if (!choose_skin(state, mesh->texture_index, draw))
                return false;
            sources |= 1u << mrw_mesh_source(draw);
        }
    }
    state->packet->needs |= styled->needs | sources * mrw_needs_source(layer, MRW_FROM_PAGES);
    return true;
}

/* Materials. A mesh's values are a record in the stream and its images are tiles in pages, so
 * neither is GL state, and meshes that differ only in them share a draw call. */

/* As surface.glsl reads it. The values follow. */
typedef struct surface_record {
    mrw_surface_header header;
    mrw_image_record images[MRW_MAX_MATERIAL_IMAGES];
} surface_record;

static_assert(sizeof(surface_record) == sizeof(mrw_texel) * MRW_SURFACE_VALUES &&
                  sizeof(mrw_surface_header) == sizeof(mrw_texel) * MRW_SURFACE_IMAGES,
              "see surface.glsl");
static_assert(MRW_LEVEL_COUNT == MRW_LEVEL_STUDIO + MRW_MAX_MATERIAL_PROGRAMS &&
                  MRW_LEVEL_FINISH == MRW_LEVEL_STUDIO + MRW_PROGRAM_WEAPON_FINISH &&
                  MRW_LEVEL_CEL == MRW_LEVEL_STUDIO + MRW_PROGRAM_CEL,
              "each material program is a level");

static uint32_t surface_texels(const mrw_surface *surface)
{
    return MRW_SURFACE_VALUES + surface->program->value_count / 4;
}

/* Also notes whether any has an ink line. */
static uint32_t count_surface_texels(capture *state)
{
    const mrw_checked_draw *draw = state->draw;
    const uint16_t *skin = mrw_select_skin(draw->model, draw->desc->skin);
    uint32_t texels = 0;
    for (uint32_t i = 0; i < state->submodel_count; i++) {
        const mrw_submodel *submodel = state->submodels[i];
        for (uint32_t j = 0; j < submodel->mesh_count; j++) {
            const mrw_surface *surface = draw->surfaces[skin[submodel->meshes[j].skin_reference]];
            texels += surface ? surface_texels(surface) : 0;
            state->has_ink |= mrw_ink_width(surface) > 0;
        }
    }
    return texels;
}

/* An image that finds no room costs only itself, like one that cannot be read. */
static bool upload_image(const capture *state, mrw_material_image *image)
{
    mrw_store *store = state->store;
    mrw_error cause;
    if (mrw_image_tile_add(&store->images, store->device, image->pixels, &image->region, &cause))
        return true;
    image->lacks_room = cause.code == MRW_ERROR_LIMIT || cause.code == MRW_ERROR_OUT_OF_MEMORY;
    mrw_locate_error(&cause, "%s", image->path);
    if (image->lacks_room)
        MRW_WARN(&store->device->log, "%s", cause.message);
    return image->lacks_room || MRW_FAIL_WITH(state->error, &cause);
}

static bool write_surface(const capture *state, const mrw_surface *surface)
{
    const mrw_material_program *program = surface->program;
    surface_record *record = mrw_stream_append(&state->run->stream, surface_texels(surface));
    *record = (surface_record){.header = {.packet = state->packet->record,
                                          .level = MRW_LEVEL_STUDIO + program->number,
                                          .is_ink = state->packet->is_ink}};
    if (program->value_count > 0)
        memcpy(record + 1, surface->values, program->value_count * sizeof(float));
    for (uint32_t i = 0; i < program->image_count; i++) {
        mrw_material_image *image = surface->images[i];
        if (!image)
            continue;
        if (!image->region.bytes && !image->lacks_room && !upload_image(state, image))
            return false;
        if (image->region.bytes)
            record->images[i] =
                mrw_image_tile_record(&state->store->images, image->pixels, &image->region);
    }
    return true;
}

/* What texel coordinates are divided by, where an image replaces the skin. False if none does. */
static bool find_skin_size(const mrw_surface *surface, uint32_t flags, uint16_t size[2])
{
    const mrw_slot *mode = surface->program->roles[MRW_ROLE_BASE_UV_MODE];
    const mrw_material_image *image = mrw_base_image(surface);
    if (!image || image->lacks_room)
        return false;
    if (surface->skin_size[0]) {
        memcpy(size, surface->skin_size, sizeof surface->skin_size);
    } else if (mode && surface->values[mode->index] >= 0.5f && !(flags & MRW_MESH_CHROME)) {
        size[0] = (uint16_t)MRW_MIN(image->file_size[0], UINT16_MAX);
        size[1] = (uint16_t)MRW_MIN(image->file_size[1], UINT16_MAX);
    }
    return true;
}

/* What a guarded mesh covers must stay the skin's. Added light covers as much as it is bright, and
 * another target would move a masked skin's holes, so those keep the stock colour too. */
static void fit_to_surface(const mrw_surface *surface, mrw_mesh_draw *mesh)
{
    mrw_mesh_record *record = &mesh->record;
    uint16_t size[2] = {record->skin_size[0], record->skin_size[1]};
    bool is_replaced = find_skin_size(surface, record->flags, size);
    bool adds = mesh->raster.blend == MRW_BLEND_ADD || mesh->raster.blend == MRW_BLEND_ADD_BY_ALPHA;
    bool moves_holes =
        (record->flags & MRW_MESH_MASKED) && memcmp(size, record->skin_size, sizeof size) != 0;
    if (surface->is_guarded)
        record->flags |= MRW_MESH_STOCK_ALPHA;
    if (surface->is_guarded && (adds || moves_holes))
        record->flags |= MRW_MESH_STOCK_COLOR;
    else
        memcpy(record->skin_size, size, sizeof size);
    /* A skin that no longer shows need take no slot, and so ends no batch. */
    bool shapes = adds || record->flags & (MRW_MESH_MASKED | MRW_MESH_BLENDED);
    if (is_replaced && surface->program->number < MRW_PROGRAM_FIRST_HOST &&
        !(surface->is_guarded && shapes))
        mesh->texture = 0;
}

/* Gives the packet's meshes their materials. */
static bool attach_surfaces(const capture *state)
{
    mrw_run *run = state->run;
    mrw_packet *packet = state->packet;
    assert(packet == &run->packets[run->packet_count - 1]);
    const mrw_surface *written = NULL;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        mrw_mesh_draw *mesh = &run->meshes[packet->first_mesh + i];
        const mrw_surface *surface = state->draw->surfaces[mesh->texture_index];
        if (!surface)
            continue;
        if (surface != written) {
            written = surface;
            offset = run->stream.count;
            if (!write_surface(state, surface))
                return false;
        }
        mesh->record.packet = offset;
        mesh->surface_texels = (uint8_t)surface_texels(surface);
        mesh->level = (uint8_t)(MRW_LEVEL_STUDIO + surface->program->number);
        mesh->record.flags |=
            MRW_MESH_SURFACE | (mesh->level == MRW_LEVEL_FINISH ? MRW_MESH_FINISH : 0);
        packet->needs |= mrw_needs_level(mesh->level);
        fit_to_surface(surface, mesh);
    }
    if (written && !run->knows_viewport) {
        const mrw_device *device = state->store->device;
        if (!mrw_device_check_current(device, state->error))
            return false;
        mrw_view_set_viewport_uniform(&run->view, mrw_view_viewport(&run->view, device->backend));
        run->knows_viewport = true;
    }
    return true;
}

/* Packets. */

static void write_record(capture *state)
{
    const mrw_checked_draw *draw = state->draw;
    const mrw_packet_record *lit = &draw->records[state->layer];
    uint32_t texels = mrw_record_texels(lit);
    state->packet->record = state->run->stream.count;
    mrw_packet_record *record = mrw_stream_append(&state->run->stream, texels);
    memcpy(record, lit, offsetof(mrw_packet_record, lights));
    if (lit->light_count > 0)
        memcpy(record->lights, lit->lights, lit->light_count * sizeof *lit->lights);
    record->bones = record->light_bones = state->bones;
    record->mirrored = state->mirrored;
    if (draw->palette.light_bones)
        record->light_bones += draw->palette.count * MRW_TEXELS_IN(mrw_transform);
}

static mrw_visible_faces front_faces(const capture *state)
{
    return state->mirrored != state->run->view.mirrored ? MRW_FACES_COUNTERCLOCKWISE
                                                        : MRW_FACES_CLOCKWISE;
}

static style_key find_style_key(const capture *state)
{
    const mrw_checked_draw *draw = state->draw;
    const mrw_draw_desc *desc = draw->desc;
    const mrw_view *view = &state->run->view;
    const bool is_surface = state->layer == MRW_LAYER_SURFACE;
    const bool is_elaborate = draw->records[MRW_LAYER_SURFACE].light_count > 0 ||
                              draw->palette.light_bones || draw->model->has_split_corners;
    return (style_key){
        .first_vertex = draw->model->vertices[geometry_of(state->layer)].first,
        .first_index = draw->model->indices.first,
        .skin = (uint16_t)MRW_MIN(desc->skin, UINT16_MAX),
        .overrides = view->overrides | state->styles->overrides,
        .render_mode = (uint8_t)desc->render_mode,
        .faces = (uint8_t)(desc->culling == MRW_CULL_NONE ? MRW_FACES_BOTH : front_faces(state)),
        .least_level = (uint8_t)(is_surface && is_elaborate ? MRW_LEVEL_EVERYTHING : view->level),
        .is_stenciled = state->layer == MRW_LAYER_SHADOW && desc->shadow.stenciled,
        /* An instance has one matrix, for shape and light alike, and a shell reads its neighbours'.
         */
        .may_be_rigid = is_surface && !draw->palette.light_bones,
    };
}

/* Of the chosen submodels from `first` to before `end`. */
static bool begin_packet(capture *state, mrw_layer layer, uint32_t first, uint32_t end)
{
    assert(first < end && end <= state->submodel_count);
    mrw_run *run = state->run;
    const mrw_checked_draw *draw = state->draw;
    state->layer = layer;
    state->packet = &run->packets[run->packet_count++];
    *state->packet = (mrw_packet){.model = draw->model,
                                  .first_mesh = run->mesh_count,
                                  .entity = draw->desc->entity,
                                  .layer = (uint8_t)layer,
                                  .bone_count = (uint8_t)draw->palette.count};
    state->key = find_style_key(state);
    write_record(state);
    for (uint32_t i = first; i < end; i++) {
        if (!write_meshes(state, state->submodels[i]))
            return false;
    }
    state->packet->mesh_count = run->mesh_count - state->packet->first_mesh;
    return true;
}

static bool end_packet(capture *state)
{
    return (!state->draw->surfaces || state->layer != MRW_LAYER_SURFACE ||
            attach_surfaces(state)) &&
           mrw_queue_prepare_last_packet(state->queue, state->error);
}

static bool write_packet(capture *state, mrw_layer layer, uint32_t first, uint32_t end)
{
    return begin_packet(state, layer, first, end) && end_packet(state);
}

/* The hulls of the meshes that have an ink line. A blended mesh has none, since its hull
 * would show behind it. They come before the surfaces, some of which may write no depth. */
static bool write_ink_packet(capture *state, uint32_t first, uint32_t end)
{
    if (!begin_packet(state, MRW_LAYER_SURFACE, first, end))
        return false;
    mrw_run *run = state->run;
    mrw_packet *packet = state->packet;
    const mrw_model *model = state->draw->model;
    run->mesh_count = packet->first_mesh;
    for (uint32_t i = 0; i < packet->mesh_count; i++) {
        mrw_mesh_draw hull = run->meshes[packet->first_mesh + i];
        if (mrw_ink_width(state->draw->surfaces[hull.texture_index]) == 0 ||
            (hull.record.flags & MRW_MESH_BLENDED)) {
            run->index_count -= hull.index_count;
            continue;
        }
        hull.record.base_vertex = model->ink_vertices.first + model->meshes[hull.mesh].base_vertex;
        hull.first_index = model->ink_indices.first + model->meshes[hull.mesh].first_index;
        hull.raster.faces = (uint8_t)front_faces(state);
        /* Only a mask makes the skin matter. Without one, no batch ends for it. */
        hull.texture = hull.record.flags & MRW_MESH_MASKED ? hull.texture : 0;
        run->meshes[run->mesh_count++] = hull;
    }
    packet->is_ink = true;
    packet->mesh_count = run->mesh_count - packet->first_mesh;
    run->packet_count -= packet->mesh_count == 0;
    return packet->mesh_count == 0 || end_packet(state);
}

/* What GL makes of a corner that is not finite is up to the driver, so such a model is left out. */
static bool stage_bones(capture *state)
{
    const mrw_checked_draw *draw = state->draw;
    const mrw_transform *bones = draw->palette.bones;
    mrw_stream *stream = &state->run->stream;
    const mrw_staged_bones staged =
        draw->pose ? mrw_pose_stage(draw->pose, stream) : mrw_palette_stage(&draw->palette, stream);
    state->bones = staged.offset;
    state->mirrored = mrw_transform_is_mirrored(bones);
    for (uint32_t i = 0; !staged.are_finite && i < draw->palette.count; i++) {
        if (!mrw_bounds_are_empty(&draw->model->bones[i].box) &&
            !mrw_copy_bones(&(mrw_transform){0}, &bones[i], 1))
            return false;
    }
    return true;
}

static bool write_packets(capture *state)
{
    const mrw_checked_draw *draw = state->draw;
    /* Each body part's shadow comes before the next part, as in the engines. */
    uint32_t count = state->submodel_count,
             step = mrw_has_layer(draw, MRW_LAYER_SHADOW) ? 1 : count;
    for (uint32_t i = 0; i < count; i += step) {
        if ((state->has_ink && !write_ink_packet(state, i, i + step)) ||
            (mrw_has_layer(draw, MRW_LAYER_SURFACE) &&
             !write_packet(state, MRW_LAYER_SURFACE, i, i + step)) ||
            (mrw_has_layer(draw, MRW_LAYER_SHADOW) &&
             !write_packet(state, MRW_LAYER_SHADOW, i, i + step)))
            return false;
    }
    return !mrw_has_layer(draw, MRW_LAYER_SHELL) || write_packet(state, MRW_LAYER_SHELL, 0, count);
}

static bool reserve(capture *state, uint32_t layer_meshes)
{
    const mrw_checked_draw *draw = state->draw;
    uint32_t meshes = 0, texels = mrw_palette_texels(&draw->palette);
    uint32_t packets = mrw_has_layer(draw, MRW_LAYER_SHADOW) ? state->submodel_count : 1;
    for (mrw_layer layer = MRW_LAYER_SURFACE; draw->layers >> layer; layer++) {
        if (!mrw_has_layer(draw, layer))
            continue;
        if (draw->model->vertices[geometry_of(layer)].count == 0 &&
            !mrw_store_upload_geometry(state->store, draw->model, geometry_of(layer), state->error))
            return false;
        meshes += layer_meshes;
        texels += packets * MRW_PACKET_TEXELS;
    }
    uint32_t material_texels = draw->surfaces ? count_surface_texels(state) : 0;
    texels += material_texels;
    if (state->has_ink) {
        assert(mrw_has_layer(draw, MRW_LAYER_SURFACE));
        if (draw->model->ink_vertices.count == 0 &&
            !mrw_store_upload_ink_hull(state->store, draw->model, state->error))
            return false;
        meshes += layer_meshes;
        texels += packets * MRW_PACKET_TEXELS + material_texels;
    }
    return mrw_queue_reserve(state->queue, meshes, texels, state->error);
}

bool mrw_capture(mrw_queue *queue, const mrw_mesh_styles *styles, mrw_checked_draw *draw,
                 mrw_error *error)
{
    assert(draw->palette.count == draw->model->info.bone_count);
    assert(!draw->model->info.draw_error);
    mrw_submodel *submodels[MRW_LIMIT_BODY_PARTS];
    mrw_run *run = &queue->run;
    capture state = {.queue = queue,
                     .run = run,
                     .store = queue->pipeline->store,
                     .styles = styles,
                     .draw = draw,
                     .submodels = submodels,
                     .error = error};
    draw->packet_count = 0;
    draw->is_urgent = false;
    uint32_t layer_meshes = select_submodels(&state);
    if (layer_meshes == 0 || draw->layers == 0)
        return true;
    if (!reserve(&state, layer_meshes))
        return false;

    uint32_t packet_count = run->packet_count, mesh_count = run->mesh_count;
    uint32_t texel_count = run->stream.count;
    bool is_finite = stage_bones(&state);
    if (!is_finite || !write_packets(&state)) {
        run->packet_count = packet_count;
        run->mesh_count = mesh_count;
        mrw_stream_rewind(&run->stream, texel_count);
        return !is_finite;
    }
    assert(run->packet_count <= run->mesh_count && run->mesh_count <= queue->mesh_capacity);
    draw->packet_count = run->packet_count - packet_count;
    return true;
}

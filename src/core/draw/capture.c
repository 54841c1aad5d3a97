#include "core/draw/capture.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/draw/surface_record.h"
#include "core/model/limits.h"

typedef struct capture {
    mrw_queue *queue;
    mrw_run *run;
    mrw_store *store;
    const mrw_mesh_styles *styles;
    const mrw_subject *subject;
    const mrw_submodel **submodels;
    uint32_t submodel_count;
    uint32_t bones; /* in the stream */
    bool mirrored;
    bool urgent;
    mrw_error *error;

    /* Of the packet being written. */
    mrw_layer layer;
    mrw_packet *packet;
    uint8_t faces, least_level;
} capture;

/* The layer whose vertices it draws. */
static mrw_layer geometry_of(mrw_layer layer)
{
    return layer == MRW_LAYER_SHELL ? MRW_LAYER_SHELL : MRW_LAYER_SURFACE;
}

/* Returns the number of meshes. */
static uint32_t select_submodels(capture *state, const mrw_submodel *only)
{
    const mrw_model *model = state->subject->model;
    uint32_t mesh_count = 0;
    for (uint32_t i = 0; i < (only ? 1 : model->info.body_part_count); i++) {
        const mrw_submodel *submodel =
            only ? only : mrw_select_submodel(&model->body_parts[i], state->subject->desc->body);
        if (submodel && submodel->mesh_count > 0) {
            state->submodels[state->submodel_count++] = submodel;
            mesh_count += submodel->mesh_count;
        }
    }
    return mesh_count;
}

static uint32_t count_surface_texels(const capture *state)
{
    const mrw_subject *subject = state->subject;
    const uint16_t *skin = mrw_select_skin(subject->model, subject->desc->skin);
    uint32_t texels = 0;
    for (uint32_t i = 0; i < state->submodel_count; i++) {
        const mrw_submodel *submodel = state->submodels[i];
        for (uint32_t j = 0; j < submodel->mesh_count; j++)
            texels +=
                mrw_surface_texels(subject->surfaces[skin[submodel->meshes[j].skin_reference]]);
    }
    return texels;
}

static void use_slot(const mrw_skin_slot *slot, mrw_mesh_draw *draw)
{
    draw->texture = slot->texture;
    draw->record.layer = slot->layer;
    draw->record.flags |= slot->mipmapped ? MRW_MESH_MIPMAPS : 0;
    memcpy(draw->record.skin_rectangle, slot->rectangle, sizeof slot->rectangle);
}

static bool use_host_skin(capture *state, mrw_host_skin skin, mrw_texture *texture,
                          mrw_mesh_draw *draw)
{
    mrw_store *store = state->store;
    const mrw_skin_slot *copy = NULL;
    bool lacks_slots = state->run->slot_counts[MRW_FROM_HOST] == 1;
    if (skin.lasting && !skin.rewritten && (lacks_slots || skin.drops_anisotropy) &&
        state->layer == MRW_LAYER_SURFACE && mrw_run_is_merged(state->run))
        copy =
            mrw_host_copy_find(&texture->host_copy, skin, store->look->mipmaps != MRW_MIPMAPS_NONE,
                               &store->pages, store->device);
    if (copy) {
        use_slot(copy, draw);
        return true;
    }
    state->urgent |= skin.rewritten;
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
    const mrw_draw_desc *desc = state->subject->desc;
    mrw_texture *texture = &state->subject->model->textures[texture_index];
    bool shell = state->layer == MRW_LAYER_SHELL;
    const mrw_host_skin *host_skin = desc->host_skins ? &desc->host_skins[texture_index] : NULL;
    host_skin = shell ? desc->host_shell_skin : host_skin;
    if (host_skin && host_skin->texture)
        return use_host_skin(state, *host_skin, texture, draw);

    const mrw_skin_slot *slot = &texture->slot;
    if (shell)
        slot = mrw_store_shell_skin(state->store, state->error);
    else if (!slot->bytes)
        slot = mrw_store_skin(state->store, texture, desc->team_colors, state->error);
    if (slot)
        use_slot(slot, draw);
    return slot != NULL;
}

/* The hottest loop. It reads through locals, since a store of a byte could alias anything else. */
static bool write_meshes(capture *state, const mrw_submodel *submodel)
{
    const mrw_model *model = state->subject->model;
    const mrw_draw_desc *desc = state->subject->desc;
    const mrw_texture *textures = model->textures;
    const mrw_layer layer = state->layer;
    const mrw_mesh_style *styles = state->styles->by[desc->render_mode][layer];
    const uint16_t *skin = mrw_select_skin(model, desc->skin);
    const uint32_t packet = state->packet->record;
    const uint32_t first_index[] = {model->indices.first + model->index_count,
                                    model->indices.first};
    const uint32_t first_vertex = model->vertices[geometry_of(layer)].first;
    /* An instance has one matrix, for shape and light alike, and a shell reads its neighbours'. */
    const uint8_t not_rigid =
        state->subject->palette.light_bones || layer != MRW_LAYER_SURFACE ? MRW_NOT_RIGID : 0;
    const bool own_skins = layer == MRW_LAYER_SURFACE && !desc->host_skins;
    const uint8_t stenciled = layer == MRW_LAYER_SHADOW && desc->shadow.stenciled;
    const uint8_t faces = state->faces, least_level = state->least_level;
    uint32_t needs = 0, index_count = 0;
    uint16_t number = (uint16_t)(submodel->meshes - model->meshes);

    mrw_mesh_draw *draw = state->run->meshes + state->run->mesh_count;
    state->run->mesh_count += submodel->mesh_count;
    for (const mrw_mesh *mesh = submodel->meshes, *end = mesh + submodel->mesh_count; mesh < end;
         mesh++, draw++) {
        uint16_t texture_index = skin[mesh->skin_reference];
        const mrw_texture *texture = &textures[texture_index];
        const mrw_mesh_style style = styles[texture->info.flags % MRW_STYLED_FLAGS];
        uint8_t level = MRW_MAX(least_level, style.level);
        *draw = (mrw_mesh_draw){
            .record = {.packet = packet,
                       .base_vertex = first_vertex + mesh->base_vertex,
                       .flags = style.flags | (mesh->half_float_uv ? MRW_MESH_UNIT_UV : 0),
                       .skin_size = {(uint16_t)texture->info.width,
                                     (uint16_t)texture->info.height}},
            .first_index = first_index[style.keeps_order] + mesh->first_index,
            .index_count = mesh->index_count,
            .raster = {style.blend, faces, stenciled ? MRW_DEPTH_WRITE_NEARER_ONCE : style.depth},
            .level = level,
            .mesh = number++,
            .texture_index = texture_index,
            .rigid_bone = mesh->rigid_bone | not_rigid,
        };
        if (own_skins && texture->slot.bytes)
            use_slot(&texture->slot, draw);
        else if (layer != MRW_LAYER_SHADOW && !choose_skin(state, texture_index, draw))
            return false;
        needs |= 1u << level | mrw_needs_source(layer, mrw_mesh_source(draw));
        index_count += mesh->index_count;
    }
    state->packet->needs |= needs;
    state->run->index_count += index_count;
    return true;
}

static void write_record(capture *state)
{
    const mrw_subject *subject = state->subject;
    const mrw_packet_record *lit = &subject->records[state->layer];
    uint32_t texels = mrw_record_texels(lit);
    state->packet->record = state->run->stream.count;
    mrw_packet_record *record = mrw_stream_append(&state->run->stream, texels);
    memcpy(record, lit, offsetof(mrw_packet_record, lights));
    if (lit->light_count > 0)
        memcpy(record->lights, lit->lights, lit->light_count * sizeof *lit->lights);
    record->bones = record->light_bones = state->bones;
    record->mirrored = state->mirrored;
    if (subject->palette.light_bones)
        record->light_bones += subject->palette.count * MRW_TEXELS_IN(mrw_transform);

    bool elaborate =
        lit->light_count > 0 || subject->palette.light_bones || subject->model->has_split_corners;
    state->least_level = (uint8_t)state->run->view.level;
    if (elaborate && state->layer == MRW_LAYER_SURFACE)
        state->least_level = MRW_LEVEL_EVERYTHING;
}

/* Of the chosen submodels from `first` to before `end`. */
static bool write_packet(capture *state, mrw_layer layer, uint32_t first, uint32_t end)
{
    mrw_run *run = state->run;
    const mrw_subject *subject = state->subject;
    state->layer = layer;
    state->packet = &run->packets[run->packet_count++];
    *state->packet = (mrw_packet){.model = subject->model,
                                  .first_mesh = run->mesh_count,
                                  .entity = subject->desc->entity,
                                  .layer = (uint8_t)layer,
                                  .bone_count = (uint8_t)subject->palette.count};
    write_record(state);
    for (uint32_t i = first; i < end; i++) {
        if (!write_meshes(state, state->submodels[i]))
            return false;
    }
    state->packet->mesh_count = run->mesh_count - state->packet->first_mesh;
    return (!subject->surfaces || layer != MRW_LAYER_SURFACE ||
            mrw_dress_packet(state->store, run, state->packet, subject->surfaces, state->error)) &&
           mrw_queue_prepare_last_packet(state->queue, state->error);
}

static bool write_packets(capture *state, const bool *layers)
{
    mrw_run *run = state->run;
    const mrw_subject *subject = state->subject;
    state->bones = subject->pose ? mrw_pose_stage(subject->pose, &run->stream)
                                 : mrw_palette_stage(&subject->palette, &run->stream);
    state->mirrored = mrw_transform_is_mirrored(subject->palette.bones);
    state->faces =
        state->mirrored != run->view.mirrored ? MRW_FACES_COUNTERCLOCKWISE : MRW_FACES_CLOCKWISE;
    if (subject->desc->culling == MRW_CULL_NONE)
        state->faces = MRW_FACES_BOTH;

    /* Each body part's shadow comes before the next part, as in the engines. */
    uint32_t count = state->submodel_count, step = layers[MRW_LAYER_SHADOW] ? 1 : count;
    for (uint32_t i = 0; i < count; i += step) {
        if ((layers[MRW_LAYER_SURFACE] && !write_packet(state, MRW_LAYER_SURFACE, i, i + step)) ||
            (layers[MRW_LAYER_SHADOW] && !write_packet(state, MRW_LAYER_SHADOW, i, i + step)))
            return false;
    }
    return !layers[MRW_LAYER_SHELL] || write_packet(state, MRW_LAYER_SHELL, 0, count);
}

static bool reserve(capture *state, const bool *layers, uint32_t layer_meshes)
{
    const mrw_subject *subject = state->subject;
    uint32_t meshes = 0, texels = mrw_palette_texels(&subject->palette);
    uint32_t packets = layers[MRW_LAYER_SHADOW] ? state->submodel_count : 1;
    for (mrw_layer layer = MRW_LAYER_SURFACE; layer <= MRW_LAYER_SHADOW; layer++) {
        if (!layers[layer])
            continue;
        if (subject->model->vertices[geometry_of(layer)].count == 0 &&
            !mrw_store_upload_geometry(state->store, subject->model, geometry_of(layer),
                                       state->error))
            return false;
        meshes += layer_meshes;
        texels += packets * MRW_PACKET_TEXELS;
    }
    if (subject->surfaces)
        texels += count_surface_texels(state);
    return mrw_queue_reserve(state->queue, meshes, texels, state->error);
}

bool mrw_capture(mrw_queue *queue, const mrw_mesh_styles *styles, const mrw_subject *subject,
                 mrw_selection selection, mrw_captured *captured, mrw_error *error)
{
    const mrw_submodel *submodels[MRW_LIMIT_BODY_PARTS];
    mrw_run *run = &queue->run;
    capture state = {.queue = queue,
                     .run = run,
                     .store = queue->pipeline->store,
                     .styles = styles,
                     .subject = subject,
                     .submodels = submodels,
                     .error = error};
    uint32_t layer_meshes = select_submodels(&state, selection.submodel);
    const bool *layers = selection.layers;
    if (layer_meshes == 0 ||
        !(layers[MRW_LAYER_SURFACE] || layers[MRW_LAYER_SHELL] || layers[MRW_LAYER_SHADOW]))
        return true;
    if (!reserve(&state, layers, layer_meshes))
        return false;

    uint32_t packet_count = run->packet_count, mesh_count = run->mesh_count;
    uint32_t texel_count = run->stream.count;
    if (!write_packets(&state, layers)) {
        run->packet_count = packet_count;
        run->mesh_count = mesh_count;
        mrw_stream_rewind(&run->stream, texel_count);
        return false;
    }
    *captured = (mrw_captured){run->packet_count - packet_count, state.urgent};
    return true;
}

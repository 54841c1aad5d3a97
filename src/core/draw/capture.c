#include "core/draw/capture.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/draw/surface_record.h"
#include "core/model/limits.h"

typedef struct capture {
    mrw_run *run;
    mrw_store *store;
    const mrw_subject *subject;
    const mrw_submodel **submodels;
    uint32_t submodel_count;
    uint32_t bones; /* in the stream */
    bool mirrored;
    bool urgent;
    mrw_error *error;

    /* Of the packet being written. */
    mrw_layer layer;
    const mrw_mesh_style *styles;
    mrw_packet *packet;
    uint8_t faces;
} capture;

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

static void use_slot(capture *state, const mrw_skin_slot *slot, mrw_mesh_draw *draw)
{
    state->packet->sources |= 1 << MRW_FROM_PAGES;
    draw->texture = slot->own_texture;
    draw->record.layer = slot->layer;
    draw->record.flags |= slot->mipmapped ? MRW_MESH_MIPMAPS : 0;
    memcpy(draw->record.skin_rectangle, slot->rectangle, sizeof slot->rectangle);
}

static void use_host_skin(capture *state, mrw_host_skin skin, mrw_texture *texture,
                          mrw_mesh_draw *draw)
{
    const mrw_skin_slot *copy = NULL;
    if (skin.lasting && !skin.rewritten && state->layer == MRW_LAYER_SURFACE &&
        mrw_run_is_merged(state->run))
        copy = mrw_host_copy_find(&texture->host_copy, skin, &state->store->pages,
                                  state->store->device);
    if (copy) {
        use_slot(state, copy, draw);
        return;
    }
    state->packet->sources |= 1 << MRW_FROM_HOST;
    state->urgent |= skin.rewritten;
    draw->texture = skin.texture;
    draw->record.flags |= MRW_MESH_HOST_SKIN;
}

static bool choose_skin(capture *state, uint32_t texture_index, mrw_mesh_draw *draw)
{
    const mrw_draw_desc *desc = state->subject->desc;
    mrw_texture *texture = &state->subject->model->textures[texture_index];
    bool shell = state->layer == MRW_LAYER_SHELL;
    const mrw_host_skin *host_skin = desc->host_skins ? &desc->host_skins[texture_index] : NULL;
    host_skin = shell ? desc->host_shell_skin : host_skin;
    if (host_skin && host_skin->texture) {
        use_host_skin(state, *host_skin, texture, draw);
        return true;
    }

    const mrw_skin_slot *slot = &texture->slot;
    if (shell)
        slot = mrw_store_shell_skin(state->store, state->error);
    else if (!slot->bytes)
        slot = mrw_store_skin(state->store, texture, desc->team_colors, state->error);
    if (slot)
        use_slot(state, slot, draw);
    return slot != NULL;
}

/* The hottest loop. It reads through locals, since a store of a byte could alias anything else. */
static bool write_meshes(capture *state, const mrw_submodel *submodel)
{
    const mrw_model *model = state->subject->model;
    const mrw_texture *textures = model->textures;
    const mrw_mesh_style *styles = state->styles;
    const uint16_t *skin = mrw_select_skin(model, state->subject->desc->skin);
    const uint32_t packet = state->packet->record, first_index = model->indices.first;
    const uint32_t first_vertex = model->vertices[state->layer].first;
    /* An instance has one matrix, for shape and light alike. */
    const uint8_t not_rigid = state->subject->palette.light_bones ? MRW_NOT_RIGID : 0;
    const bool own_skins = state->layer == MRW_LAYER_SURFACE && !state->subject->desc->host_skins;
    const uint8_t faces = state->faces;
    uint8_t level = state->packet->level;
    uint16_t number = (uint16_t)(submodel->meshes - model->meshes);

    mrw_mesh_draw *draw = state->run->meshes + state->run->mesh_count;
    state->run->mesh_count += submodel->mesh_count;
    for (const mrw_mesh *mesh = submodel->meshes, *end = mesh + submodel->mesh_count; mesh < end;
         mesh++, draw++) {
        uint16_t texture_index = skin[mesh->skin_reference];
        const mrw_texture *texture = &textures[texture_index];
        const mrw_mesh_style style = styles[texture->info.flags % MRW_STYLED_FLAGS];
        *draw = (mrw_mesh_draw){
            .record = {.packet = packet,
                       .base_vertex = first_vertex + mesh->base_vertex,
                       .flags = style.flags | (mesh->half_float_uv ? MRW_MESH_UNIT_UV : 0),
                       .skin_size = {(uint16_t)texture->info.width,
                                     (uint16_t)texture->info.height}},
            .first_index = first_index + mesh->first_index,
            .index_count = mesh->index_count,
            .raster = {style.blend, faces, style.writes_depth},
            .rigid_bone = mesh->rigid_bone | not_rigid,
            .mesh = number++,
            .texture_index = texture_index,
        };
        level = MRW_MAX(level, style.level);
        if (own_skins && texture->slot.bytes)
            use_slot(state, &texture->slot, draw);
        else if (!choose_skin(state, texture_index, draw))
            return false;
    }
    state->packet->level = level;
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
    state->packet->level = (uint8_t)(elaborate ? MRW_LEVEL_EVERYTHING : state->run->view.level);
}

static bool write_packet(capture *state)
{
    mrw_run *run = state->run;
    const mrw_subject *subject = state->subject;
    state->packet = &run->packets[run->packet_count++];
    *state->packet = (mrw_packet){.model = subject->desc->model.index,
                                  .first_mesh = run->mesh_count,
                                  .bone_count = (uint8_t)subject->palette.count};
    write_record(state);
    for (uint32_t i = 0; i < state->submodel_count; i++) {
        if (!write_meshes(state, state->submodels[i]))
            return false;
    }
    state->packet->mesh_count = run->mesh_count - state->packet->first_mesh;
    return !subject->surfaces || state->layer == MRW_LAYER_SHELL ||
           mrw_dress_packet(state->store, run, state->packet, subject->surfaces, state->error);
}

static bool write_packets(capture *state, mrw_queue *queue, const mrw_mesh_styles *styles,
                          mrw_selection selection)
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

    for (state->layer = selection.first_layer; state->layer <= selection.last_layer;
         state->layer++) {
        state->styles = styles->by[subject->desc->render_mode][state->layer];
        if (!write_packet(state) || !mrw_queue_prepare_last_packet(queue, state->error))
            return false;
    }
    return true;
}

bool mrw_capture(mrw_queue *queue, const mrw_mesh_styles *styles, const mrw_subject *subject,
                 mrw_selection selection, mrw_captured *captured, mrw_error *error)
{
    const mrw_submodel *submodels[MRW_LIMIT_BODY_PARTS];
    mrw_run *run = &queue->run;
    capture state = {.run = run,
                     .store = queue->pipeline->store,
                     .subject = subject,
                     .submodels = submodels,
                     .error = error};
    uint32_t layer_meshes = select_submodels(&state, selection.submodel);
    if (layer_meshes == 0)
        return true;

    uint32_t meshes = 0, texels = mrw_palette_texels(&subject->palette);
    for (mrw_layer layer = selection.first_layer; layer <= selection.last_layer; layer++) {
        if (subject->model->vertices[layer].count == 0 &&
            !mrw_store_upload_geometry(state.store, subject->model, layer, error))
            return false;
        meshes += layer_meshes;
        texels += MRW_PACKET_TEXELS;
    }
    if (subject->surfaces)
        texels += count_surface_texels(&state);
    if (!mrw_queue_reserve(queue, meshes, texels, error))
        return false;

    uint32_t packet_count = run->packet_count, mesh_count = run->mesh_count;
    uint32_t texel_count = run->stream.count;
    if (!write_packets(&state, queue, styles, selection)) {
        run->packet_count = packet_count;
        run->mesh_count = mesh_count;
        mrw_stream_rewind(&run->stream, texel_count);
        return false;
    }
    *captured = (mrw_captured){
        selection.first_layer == MRW_LAYER_SURFACE ? &run->packets[packet_count] : NULL,
        state.urgent};
    return true;
}

/* Body parts, their submodels, and the geometry of those, which is read after the textures. */
#include "core/base/geometry.h"
#include "core/model/reading.h"

#include <stdlib.h>

static bool read_submodel(model_reader *reader, const uint8_t *bytes, mrw_submodel *submodel)
{
    mrw_mdl_submodel record;
    READ_RECORD(record, bytes, 0);
    submodel->record = bytes;
    submodel->info.weighted = (reader->header.flags & MRW_MDL_HAS_BONE_WEIGHTS) &&
                              record.meshes.count != 0 && record.weights[0] != 0 &&
                              record.weights[1] != 0;
    reader->saw_weights |= submodel->info.weighted;
    reader->claimed_meshes += (uint32_t)record.meshes.count;
    submodel->info.name = mrw_copy_name(reader, record.name, sizeof record.name);
    note_oddity(reader, MRW_ODDITY_EMPTY_SUBMODEL, record.meshes.count == 0);
    return submodel->info.name != NULL;
}

static bool read_body_part(model_reader *reader, const mrw_mdl_body_part *record,
                           uint32_t *submodel_total, mrw_body_part *part)
{
    mrw_mdl_table submodels = {record->submodel_count, record->submodels};
    const uint8_t *table =
        mrw_find_table(reader, &reader->model->file, submodels, sizeof(mrw_mdl_submodel),
                       MRW_LIMIT_SUBMODELS, "submodels");
    uint32_t count = (uint32_t)submodels.count;
    if (!table ||
        !mrw_add_to_total(reader, submodel_total, count, MRW_LIMIT_SUBMODELS, "submodels"))
        return false;

    /* With dozens of parts the compiler's product of counts overflows. */
    part->info.base = record->base > 0 ? (uint32_t)record->base : 0;
    part->info.submodel_count = count;
    part->info.name = mrw_copy_name(reader, record->name, sizeof record->name);
    part->submodels = allocate(reader, count, sizeof *part->submodels);
    bool intact = part->info.name && part->submodels;
    for (uint32_t i = 0; intact && i < count; i++)
        intact = read_submodel(reader, table + i * sizeof(mrw_mdl_submodel), &part->submodels[i]);
    return intact;
}

bool mrw_read_body_parts(model_reader *reader)
{
    mrw_model *model = reader->model;
    mrw_mdl_body_part record;
    const uint8_t *table = mrw_find_table(reader, &model->file, reader->header.body_parts,
                                          sizeof record, MRW_LIMIT_BODY_PARTS, "body parts");
    uint32_t count = model->info.body_part_count = (uint32_t)reader->header.body_parts.count;
    if (!table)
        return false;
    model->body_parts = allocate(reader, count, sizeof *model->body_parts);
    uint32_t submodel_total = 0;
    for (uint32_t i = 0; model->body_parts && i < count; i++) {
        READ_RECORD(record, table, i);
        if (!read_body_part(reader, &record, &submodel_total, &model->body_parts[i]))
            return MRW_FAIL_IN(reader->error, "body part %u", i);
    }
    return model->body_parts != NULL;
}

/* Vertices, normals and triangle commands. They are only checked and counted here; the mesh builder
 * turns them into GPU geometry when the model is first drawn. */

/* The submodel that is being read, and the totals so far. */
typedef struct mesh_reader {
    model_reader *reader;
    mrw_submodel *submodel;
    uint32_t point_total, mesh_total, triangle_total;
    bool saw_additive; /* in this submodel */
} mesh_reader;

/* What the walk through one mesh's commands finds. */
typedef struct mesh_survey {
    const mrw_texture_info *texture;
    uint32_t triangle_count;
    bool bone_is_used[MRW_MAX_BONES];
} mesh_survey;

static bool read_points(mesh_reader *state, mrw_mdl_points record, const char *kind,
                        mrw_points *points)
{
    model_reader *reader = state->reader;
    const mrw_model *model = reader->model;
    const uint8_t *bones =
        mrw_find_table(reader, &model->file, (mrw_mdl_table){record.count, record.bones}, 1,
                       MRW_LIMIT_SUBMODEL_POINTS, kind);
    const uint8_t *vectors =
        mrw_find_table(reader, &model->file, (mrw_mdl_table){record.count, record.vectors},
                       sizeof(mrw_vec3), MRW_LIMIT_SUBMODEL_POINTS, kind);
    uint32_t count = (uint32_t)record.count;
    if (!bones || !vectors ||
        !mrw_add_to_total(reader, &state->point_total, count, MRW_LIMIT_POINTS,
                          "vertices and normals") ||
        !mrw_check_sharing(reader, (uint64_t)state->point_total * sizeof(mrw_vec3), "submodels"))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (bones[i] >= model->info.bone_count)
            return CORRUPT(reader, "one of its %s is on bone %u, and there are %u", kind, bones[i],
                           model->info.bone_count);
    }
    *points = (mrw_points){bones, vectors, count, .model = model};
    return true;
}

static bool read_weights(model_reader *reader, int32_t offset, mrw_points *points)
{
    points->weights = mrw_find_table(reader, &reader->model->file,
                                     (mrw_mdl_table){(int32_t)points->count, offset},
                                     sizeof(mrw_mdl_weights), INT32_MAX, "bone weights");
    return points->weights != NULL;
}

static bool measure_weighted_vertex(mrw_model *model, const mrw_points *vertices, uint32_t index)
{
    mrw_influence influences[MRW_MOST_INFLUENCES];
    uint32_t count = mrw_list_influences(vertices, index, influences), shares = 0;
    for (const mrw_influence *each = influences; each < influences + count; each++) {
        if (!mrw_vec3_is_finite(each->vector))
            return false;
        mrw_bounds_add(&model->bones[each->bone].box, each->vector);
        shares += each->share;
    }
    model->most_shares = MRW_MAX(model->most_shares, shares);
    return true;
}

static bool measure_vertices(model_reader *reader, const mrw_points *vertices)
{
    for (uint32_t i = 0; i < vertices->count; i++) {
        mrw_vec3 vertex = mrw_point_at(vertices, i);
        if (!mrw_vec3_is_finite(vertex) ||
            (vertices->weights && !measure_weighted_vertex(reader->model, vertices, i)))
            return CORRUPT(reader, "vertex %u is not a finite number", i);
        if (!vertices->weights)
            mrw_bounds_add(&reader->model->bones[vertices->bones[i]].box, vertex);
    }
    return true;
}

static bool survey_corner(mesh_reader *state, mrw_mdl_corner corner, mesh_survey *survey)
{
    model_reader *reader = state->reader;
    const mrw_points *vertices = &state->submodel->vertices, *normals = &state->submodel->normals;
    if ((uint32_t)corner.vertex >= vertices->count || (uint32_t)corner.normal >= normals->count)
        return CORRUPT(reader, "a triangle uses vertex %d of %u and normal %d of %u", corner.vertex,
                       vertices->count, corner.normal, normals->count);

    uint8_t bone = vertices->bones[corner.vertex], normal_bone = normals->bones[corner.normal];
    survey->bone_is_used[bone] = survey->bone_is_used[normal_bone] = true;
    reader->model->has_split_corners |= bone != normal_bone;

    const mrw_texture_info *texture = survey->texture;
    bool uses_texels = !reader->model->missing_textures &&
                       !(texture->flags & (MRW_TEXTURE_CHROME | MRW_TEXTURE_HALF_FLOAT_UV));
    bool outside = (uint32_t)corner.s > texture->width || (uint32_t)corner.t > texture->height;
    note_oddity(reader, MRW_ODDITY_REPEATING_UV, uses_texels && outside);
    note_oddity(reader, MRW_ODDITY_ZERO_NORMAL,
                mrw_vec3_is_zero(mrw_stored_point(normals, (uint32_t)corner.normal)));
    return true;
}

static bool survey_commands(mesh_reader *state, int32_t offset, mesh_survey *survey)
{
    model_reader *reader = state->reader;
    const mrw_memory_file *file = &reader->model->file;
    for (;;) {
        int16_t command;
        mrw_mdl_corner corner;
        const uint8_t *run = mrw_find_table(reader, file, (mrw_mdl_table){1, offset},
                                            sizeof command, 1, "triangle commands");
        if (!run)
            return false;
        READ_RECORD(command, run, 0);
        int32_t count = abs(command);
        if (count == 0)
            return true;
        if (count < 3)
            return CORRUPT(reader, "a strip or fan has only %d corners", count);

        offset += (int32_t)sizeof command;
        const uint8_t *corners = mrw_find_table(reader, file, (mrw_mdl_table){count, offset},
                                                sizeof corner, INT32_MAX, "triangle corners");
        if (!corners ||
            !mrw_add_to_total(reader, &state->triangle_total, (uint32_t)count - 2,
                              MRW_LIMIT_TRIANGLES, "triangles") ||
            !mrw_check_sharing(reader, (uint64_t)state->triangle_total * sizeof corner, "meshes"))
            return false;
        for (int32_t i = 0; i < count; i++) {
            READ_RECORD(corner, corners, i);
            if (!survey_corner(state, corner, survey))
                return false;
        }
        survey->triangle_count += (uint32_t)count - 2;
        offset += count * (int32_t)sizeof corner;
    }
}

static uint8_t find_rigid_bone(const mesh_survey *survey)
{
    uint8_t found = MRW_NOT_RIGID;
    for (uint8_t bone = 0; bone < MRW_MAX_BONES; bone++) {
        if (survey->bone_is_used[bone] && found != MRW_NOT_RIGID)
            return MRW_NOT_RIGID;
        if (survey->bone_is_used[bone])
            found = bone;
    }
    return found;
}

static bool read_mesh(mesh_reader *state, const mrw_mdl_mesh *record)
{
    model_reader *reader = state->reader;
    mrw_model *model = reader->model;
    if ((uint32_t)record->skin_reference >= model->info.skin_reference_count)
        return CORRUPT(reader, "it uses skin reference %d, and there are %u",
                       record->skin_reference, model->info.skin_reference_count);
    mesh_survey survey = {.texture =
                              &model->textures[model->skin_table[record->skin_reference]].info};
    if (!survey_commands(state, record->commands, &survey))
        return false;

    bool additive = survey.texture->flags & MRW_TEXTURE_ADDITIVE;
    note_oddity(reader, MRW_ODDITY_ADDITIVE_BEFORE_OPAQUE, state->saw_additive && !additive);
    state->saw_additive |= additive;

    for (uint32_t done = 0; done < survey.triangle_count; done += MRW_MAX_MESH_TRIANGLES) {
        uint32_t index_count = MRW_MIN(survey.triangle_count - done, MRW_MAX_MESH_TRIANGLES) * 3;
        model->meshes[model->mesh_count++] = (mrw_mesh){
            .commands = done ? NULL : (const uint8_t *)model->file.data + record->commands,
            .first_index = model->index_count,
            .index_count = index_count,
            .skin_reference = (uint16_t)record->skin_reference,
            .rigid_bone = model->bone_infos ? MRW_WEIGHTED : find_rigid_bone(&survey),
            .half_float_uv = (survey.texture->flags & MRW_TEXTURE_HALF_FLOAT_UV) != 0,
        };
        model->index_count += index_count;
        state->submodel->mesh_count++;
    }
    state->submodel->info.triangle_count += survey.triangle_count;
    return true;
}

static bool read_submodel_geometry(mesh_reader *state, mrw_submodel *submodel)
{
    model_reader *reader = state->reader;
    mrw_mdl_submodel record;
    mrw_mdl_mesh mesh;
    READ_RECORD(record, submodel->record, 0);
    /* Compilers leave anything in the other fields of a blank submodel. */
    if (record.meshes.count == 0)
        return true;
    const uint8_t *table = mrw_find_table(reader, &reader->model->file, record.meshes, sizeof mesh,
                                          MRW_LIMIT_MESHES, "meshes");
    uint32_t count = (uint32_t)record.meshes.count;
    if (!table ||
        !mrw_add_to_total(reader, &state->mesh_total, count, MRW_LIMIT_MESHES, "meshes") ||
        !read_points(state, record.vertices, "vertices", &submodel->vertices) ||
        !read_points(state, record.normals, "normals", &submodel->normals) ||
        (submodel->info.weighted &&
         (!read_weights(reader, record.weights[0], &submodel->vertices) ||
          !read_weights(reader, record.weights[1], &submodel->normals))) ||
        !measure_vertices(reader, &submodel->vertices))
        return false;
    submodel->normals.are_normals = true;

    uint16_t *references = allocate(reader, count, sizeof *references);
    if (!references)
        return false;
    submodel->info.skin_references = references;
    submodel->info.mesh_count = count;
    submodel->info.vertex_count = submodel->vertices.count;
    submodel->meshes = reader->model->meshes + reader->model->mesh_count;
    state->submodel = submodel;
    state->saw_additive = false;
    for (uint32_t i = 0; i < count; i++) {
        READ_RECORD(mesh, table, i);
        if (!read_mesh(state, &mesh))
            return MRW_FAIL_IN(reader->error, "mesh %u", i);
        references[i] = (uint16_t)mesh.skin_reference;
    }
    return true;
}

static bool read_bone_infos(model_reader *reader)
{
    mrw_mdl_table table = reader->header.bones;
    if (!(reader->header.flags & MRW_MDL_HAS_BONE_INFO))
        return CORRUPT(reader, "it has bone weights, but no bind pose");
    table.offset += table.count * (int32_t)sizeof(mrw_mdl_bone);
    reader->model->bone_infos = mrw_find_table(
        reader, &reader->model->file, table, sizeof(mrw_mdl_bone_info), INT32_MAX, "bind matrices");
    return reader->model->bone_infos != NULL;
}

static bool read_meshes(model_reader *reader)
{
    mrw_model *model = reader->model;
    /* Room for the most that the limits let through, with every long mesh split. */
    size_t room = (size_t)MRW_MIN(reader->claimed_meshes, MRW_LIMIT_MESHES) +
                  MRW_LIMIT_TRIANGLES / MRW_MAX_MESH_TRIANGLES;
    model->meshes = allocate(reader, room, sizeof *model->meshes);
    mesh_reader state = {.reader = reader};
    for (uint32_t i = 0; model->meshes && i < model->info.body_part_count; i++) {
        const mrw_body_part *part = &model->body_parts[i];
        for (uint32_t j = 0; j < part->info.submodel_count; j++) {
            if (!read_submodel_geometry(&state, &part->submodels[j]))
                return MRW_FAIL_IN(reader->error, "body part %u, submodel %u", i, j);
        }
    }
    return model->meshes != NULL;
}

bool mrw_read_geometry(model_reader *reader)
{
    if ((!reader->saw_weights || read_bone_infos(reader)) && read_meshes(reader))
        return true;
    reader->model->info.draw_error = mrw_keep_error(reader);
    return reader->model->info.draw_error != NULL;
}

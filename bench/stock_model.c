#include "stock_model.h"

#include <buffer.h>
#include <marrow/mdl_format.h>

#include <cglm/vec3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Records are copied out, because a file need not align them. */
static void read_record(void *record, size_t size, const uint8_t *table, size_t index)
{
    memcpy(record, table + index * size, size);
}

static stock_point *read_points(const uint8_t *file, mrw_mdl_points table, bool normalize)
{
    stock_point *points = sample_allocate((size_t)table.count, sizeof *points);
    for (size_t i = 0; i < (size_t)table.count; i++) {
        vec3 vector;
        read_record(vector, sizeof vector, file + table.vectors, i);
        if (normalize)
            glm_vec3_normalize(vector);
        points[i] = (stock_point){{vector[0], vector[1], vector[2]}, (file + table.bones)[i]};
    }
    return points;
}

/* `w` is 1 for vertices and 0 for normals. */
static stock_blend *read_blends(const uint8_t *file, mrw_mdl_points table, int32_t weights, float w)
{
    mrw_mdl_header header;
    read_record(&header, sizeof header, file, 0);
    const uint8_t *infos =
        file + header.bones.offset + (size_t)header.bones.count * sizeof(mrw_mdl_bone);
    stock_blend *blends = sample_allocate((size_t)table.count, sizeof *blends);
    for (size_t i = 0; i < (size_t)table.count; i++) {
        stock_blend *blend = &blends[i];
        mrw_mdl_weights stored;
        vec3 vector;
        read_record(&stored, sizeof stored, file + weights, i);
        read_record(vector, sizeof vector, file + table.vectors, i);
        for (size_t slot = 0; slot < 4; slot++)
            blend->count += stored.bones[slot] != -1;
        blend->count += blend->count == 0;
        float total = 0;
        for (size_t slot = 0; slot < blend->count; slot++) {
            uint8_t bone = (uint8_t)stored.bones[slot];
            bone = bone < header.bones.count ? bone : (file + table.bones)[i];
            mrw_mdl_bone_info info;
            read_record(&info, sizeof info, infos, bone);
            vec3 local;
            for (size_t axis = 0; axis < 3; axis++)
                local[axis] = glm_vec3_dot(info.pose_to_bone.rows[axis], vector) +
                              w * info.pose_to_bone.rows[axis][3];
            blend->points[slot] = (stock_point){{local[0], local[1], local[2]}, bone};
            total += blend->shares[slot] = (float)stored.shares[slot] / 255;
        }
        blend->shares[0] += fmaxf(1 - total, 0);
    }
    return blends;
}

static float read_coordinate(int16_t stored, uint32_t size, uint32_t flags)
{
    if (!(flags & MRW_TEXTURE_HALF_FLOAT_UV))
        return (float)stored / (float)size;
    int exponent = (uint16_t)stored >> 10 & 0x1F, fraction = (uint16_t)stored & 0x3FF;
    float magnitude =
        exponent ? ldexpf((float)(fraction + 0x400), exponent - 25) : ldexpf((float)fraction, -24);
    return stored < 0 ? -magnitude : magnitude;
}

/* Returns the number of corners in all runs. */
static size_t read_runs(stock_mesh *mesh, const uint8_t *commands, const mrw_texture_info *texture)
{
    sample_buffer runs = {0}, corners = {0};
    int16_t run;
    do {
        read_record(&run, sizeof run, commands, 0);
        commands += sizeof run;
        sample_append(&runs, &run, sizeof run);
        for (int i = 0; i < abs(run); i++, commands += sizeof(mrw_mdl_corner)) {
            mrw_mdl_corner stored;
            read_record(&stored, sizeof stored, commands, 0);
            stock_corner corner = {{read_coordinate(stored.s, texture->width, texture->flags),
                                    read_coordinate(stored.t, texture->height, texture->flags)},
                                   (uint16_t)stored.vertex,
                                   (uint16_t)stored.normal};
            sample_append(&corners, &corner, sizeof corner);
        }
    } while (run != 0);
    mesh->runs = runs.data;
    mesh->run_count = (uint32_t)(runs.size / sizeof run) - 1;
    mesh->run_corners = corners.data;
    return corners.size / sizeof(stock_corner);
}

static bool same_corner(const stock_corner *a, const stock_corner *b)
{
    return a->vertex == b->vertex && a->normal == b->normal && a->uv[0] == b->uv[0] &&
           a->uv[1] == b->uv[1];
}

/* Fills the mesh's distinct corners, and returns which of them each corner of its runs is. */
static uint16_t *merge_corners(stock_mesh *mesh, size_t count, const char **problem)
{
    uint16_t *merged = sample_allocate(count, sizeof *merged);
    /* The corners of each vertex form a chain. A link is an index plus one, and 0 ends it. */
    uint32_t *newest = sample_allocate(STOCK_MAX_POINTS, sizeof *newest);
    uint32_t *older = sample_allocate(count, sizeof *older);
    mesh->corners = sample_allocate(count, sizeof *mesh->corners);
    for (size_t i = 0; i < count; i++) {
        const stock_corner *corner = &mesh->run_corners[i];
        uint32_t link = newest[corner->vertex];
        while (link && !same_corner(&mesh->corners[link - 1], corner))
            link = older[link - 1];
        if (!link) {
            if (mesh->corner_count == STOCK_MAX_CORNERS) {
                *problem = "a mesh with too many corners for 16-bit indices";
                break;
            }
            mesh->corners[mesh->corner_count] = *corner;
            older[mesh->corner_count] = newest[corner->vertex];
            link = newest[corner->vertex] = ++mesh->corner_count;
        }
        merged[i] = (uint16_t)(link - 1);
    }
    free(newest);
    free(older);
    return merged;
}

static void list_triangles(stock_mesh *mesh, const uint16_t *merged, size_t count)
{
    mesh->indices = sample_allocate(3 * count, sizeof *mesh->indices);
    for (const int16_t *run = mesh->runs; *run; merged += abs(*run++)) {
        for (int i = 0; i + 2 < abs(*run); i++) {
            mesh->indices[mesh->index_count++] = merged[*run < 0 ? 0 : i + i % 2];
            mesh->indices[mesh->index_count++] = merged[*run < 0 ? i + 1 : i + 1 - i % 2];
            mesh->indices[mesh->index_count++] = merged[i + 2];
        }
    }
}

/* This is the mesh's slice of the normals, taken from its corners since those were validated. */
static void find_normals(stock_mesh *mesh)
{
    mesh->first_normal = STOCK_MAX_POINTS;
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        uint32_t normal = mesh->corners[i].normal;
        if (normal < mesh->first_normal)
            mesh->first_normal = normal;
        if (normal >= mesh->end_normal)
            mesh->end_normal = normal + 1;
    }
}

static stock_mesh read_mesh(const mrw_renderer *renderer, stock_model *model, const uint8_t *file,
                            const mrw_mdl_mesh *record)
{
    stock_mesh mesh = {
        .texture = (uint32_t)mrw_model_find_texture(
            renderer, model->id,
            model->skin < mrw_model_get_info(renderer, model->id)->skin_count ? model->skin : 0,
            (uint32_t)record->skin_reference)};
    const mrw_texture_info *texture = mrw_model_get_texture(renderer, model->id, mesh.texture);
    if (!texture) {
        model->problem = "a mesh without a texture";
        return mesh;
    }
    mesh.flags = texture->flags;
    mesh.chrome_scale[0] = 32 / (float)texture->width;
    mesh.chrome_scale[1] = 32 / (float)texture->height;
    size_t count = read_runs(&mesh, file + record->commands, texture);
    uint16_t *merged = merge_corners(&mesh, count, &model->problem);
    list_triangles(&mesh, merged, count);
    free(merged);
    find_normals(&mesh);
    return mesh;
}

static void add_part(stock_model *model, const mrw_renderer *renderer, const uint8_t *file,
                     const mrw_mdl_submodel *submodel, bool weighted)
{
    stock_part *part = &model->parts[model->part_count++];
    *part = (stock_part){
        .vertices = read_points(file, submodel->vertices, false),
        .normals = read_points(file, submodel->normals, true),
        .meshes = sample_allocate((size_t)submodel->meshes.count, sizeof(stock_mesh)),
        .vertex_count = (uint32_t)submodel->vertices.count,
        .normal_count = (uint32_t)submodel->normals.count,
        .mesh_count = (uint32_t)submodel->meshes.count,
    };
    if (weighted) {
        part->vertex_blends = read_blends(file, submodel->vertices, submodel->weights[0], 1);
        part->normal_blends = read_blends(file, submodel->normals, submodel->weights[1], 0);
    }
    for (uint32_t i = 0; i < part->mesh_count; i++) {
        mrw_mdl_mesh record;
        read_record(&record, sizeof record, file + submodel->meshes.offset, i);
        part->meshes[i] = read_mesh(renderer, model, file, &record);
        model->triangle_count += part->meshes[i].index_count / 3;
        model->flags |= part->meshes[i].flags;
    }
}

stock_model stock_model_read(const mrw_renderer *renderer, mrw_model_id id, const uint8_t *file,
                             uint32_t body, uint32_t skin)
{
    const mrw_model_info *info = mrw_model_get_info(renderer, id);
    stock_model model = {
        .id = id,
        .body = body,
        .skin = skin,
        .parts = sample_allocate(info->body_part_count, sizeof *model.parts),
        .bone_count = info->bone_count,
    };
    mrw_mdl_header header;
    read_record(&header, sizeof header, file, 0);
    for (uint32_t i = 0; i < info->body_part_count; i++) {
        const mrw_body_part_info *choices = mrw_model_get_body_part(renderer, id, i);
        uint32_t index = choices->base && choices->submodel_count
                             ? body / choices->base % choices->submodel_count
                             : 0;
        const mrw_submodel_info *chosen = mrw_model_get_submodel(renderer, id, i, index);
        if (!chosen || chosen->triangle_count == 0)
            continue;
        mrw_mdl_body_part part;
        mrw_mdl_submodel submodel;
        read_record(&part, sizeof part, file + header.body_parts.offset, i);
        read_record(&submodel, sizeof submodel, file + part.submodels, index);
        add_part(&model, renderer, file, &submodel, chosen->weighted);
    }
    return model;
}

void stock_model_free(stock_model *model)
{
    for (stock_part *part = model->parts; part < model->parts + model->part_count; part++) {
        for (stock_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++) {
            free(mesh->runs);
            free(mesh->run_corners);
            free(mesh->corners);
            free(mesh->indices);
        }
        free(part->vertices);
        free(part->normals);
        free(part->vertex_blends);
        free(part->normal_blends);
        free(part->meshes);
    }
    free(model->file);
    free(model->parts);
}

#include "core/model/mesh_builder.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/model/limits.h"
#include "core/model/shell_normals.h"
#include "core/model/triangle_walk.h"

/* A file made to collide gets duplicate vertices, not quadratic time. */
#define MAX_PROBES 32u

typedef struct corner_entry {
    uint64_t corner;
    uint32_t mesh; /* plus one; an entry of another mesh counts as free */
    uint16_t index;
} corner_entry;

typedef struct builder {
    mrw_geometry *geometry;
    const mrw_model *model;
    const mrw_submodel *submodel;
    mrw_normal *shell_normals; /* NULL for the surface */
    corner_entry *table;
    uint32_t table_size; /* a power of two */
    uint32_t base_vertex;
} builder;

static float from_half(int16_t bits)
{
    unsigned exponent = ((unsigned)bits >> 10) & 31, fraction = (unsigned)bits & 1023;
    float magnitude = exponent ? ldexpf((float)(fraction + 1024), (int)exponent - 25)
                               : ldexpf((float)fraction, -24);
    return bits < 0 ? -magnitude : magnitude;
}

/* Zero stays zero, and so does the NaN that compilers write for a degenerate triangle. */
static void pack_direction(mrw_vec3 direction, int16_t packed[3])
{
    vec3 values = {direction.x, direction.y, direction.z};
    float largest = fmaxf(fabsf(values[0]), fmaxf(fabsf(values[1]), fabsf(values[2])));
    for (int axis = 0; axis < 3 && largest > 0 && mrw_vec3_is_finite(direction); axis++)
        packed[axis] = (int16_t)lroundf(values[axis] / largest * INT16_MAX);
}

static mrw_vertex make_vertex(const builder *state, const mrw_mesh *mesh, mrw_mdl_corner corner)
{
    const mrw_submodel *submodel = state->submodel;
    mrw_vec3 position = mrw_point_at(&submodel->vertices, (uint32_t)corner.vertex);
    mrw_normal normal = {.direction = mrw_point_at(&submodel->normals, (uint32_t)corner.normal),
                         .bone = submodel->normals.bones[corner.normal]};
    if (state->shell_normals)
        normal = state->shell_normals[corner.vertex];
    mrw_vertex vertex = {
        .position = {position.x, position.y, position.z},
        .bone = submodel->vertices.bones[corner.vertex],
        .normal_bone = normal.bone,
        .mesh = (uint16_t)(mesh - state->model->meshes),
    };
    pack_direction(normal.direction, vertex.normal);
    if (state->shell_normals) {
        pack_direction(normal.outward, vertex.outward);
    } else {
        vertex.texel[0] = mesh->half_float_uv ? from_half(corner.s) : (float)corner.s;
        vertex.texel[1] = mesh->half_float_uv ? from_half(corner.t) : (float)corner.t;
    }
    return vertex;
}

static uint16_t index_of_corner(builder *state, const mrw_mesh *mesh, mrw_mdl_corner corner)
{
    corner_entry wanted = {.mesh = (uint32_t)(mesh - state->model->meshes) + 1};
    memcpy(&wanted.corner, &corner, sizeof corner);
    uint32_t hash = (uint32_t)(wanted.corner * 0x9E3779B97F4A7C15u >> 44);

    corner_entry *entry = NULL;
    for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
        entry = &state->table[(hash + probe) & (state->table_size - 1)];
        if (entry->mesh != wanted.mesh)
            break;
        if (entry->corner == wanted.corner)
            return entry->index;
    }
    mrw_geometry *geometry = state->geometry;
    wanted.index = (uint16_t)(geometry->vertex_count - state->base_vertex);
    geometry->vertices[geometry->vertex_count++] = make_vertex(state, mesh, corner);
    *entry = wanted;
    return wanted.index;
}

static void build_submodel(builder *state, const mrw_submodel *submodel)
{
    state->submodel = submodel;
    mrw_triangle_walk walk = {0};
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        mrw_mesh *mesh = &submodel->meshes[i];
        if (state->geometry->vertex_count - state->base_vertex + mesh->index_count > UINT16_MAX)
            state->base_vertex = state->geometry->vertex_count;
        mesh->base_vertex = state->base_vertex;

        mrw_walk_enter(&walk, mesh);
        uint16_t *indices = state->geometry->indices + mesh->first_index;
        for (uint32_t done = 0; done < mesh->index_count; done += 3) {
            mrw_mdl_corner corners[3];
            mrw_walk_take(&walk, corners);
            for (uint32_t corner = 0; corner < 3; corner++)
                indices[done + corner] = index_of_corner(state, mesh, corners[corner]);
        }
    }
}

static void build_submodels(builder *state, const mrw_profile *profile)
{
    const mrw_model *model = state->model;
    mrw_transform rest_pose[MRW_MAX_BONES];
    mrw_model_rest_pose(model, rest_pose);
    for (uint32_t i = 0; i < model->info.body_part_count; i++) {
        const mrw_body_part *part = &model->body_parts[i];
        for (uint32_t j = 0; j < part->info.submodel_count; j++) {
            if (state->shell_normals)
                mrw_find_shell_normals(&part->submodels[j], profile, rest_pose,
                                       state->shell_normals);
            build_submodel(state, &part->submodels[j]);
        }
    }
}

bool mrw_geometry_build(mrw_geometry *geometry, mrw_model *model, mrw_layer layer,
                        const mrw_profile *profile, const mrw_allocator *allocator,
                        mrw_error *error)
{
    builder state = {.geometry = geometry, .model = model, .table_size = MAX_PROBES};
    while (state.table_size < 2 * MRW_MIN(model->index_count, MRW_MAX_MESH_TRIANGLES * 3))
        state.table_size *= 2;
    state.table = mrw_allocate_zeroed(allocator, state.table_size, sizeof *state.table, error);
    if (layer == MRW_LAYER_SHELL)
        state.shell_normals =
            mrw_allocate(allocator, MRW_LIMIT_SUBMODEL_POINTS, sizeof *state.shell_normals, error);
    *geometry = (mrw_geometry){
        .vertices = mrw_allocate(allocator, model->index_count, sizeof(mrw_vertex), error),
        .indices = mrw_allocate(allocator, model->index_count, sizeof(uint16_t), error),
    };

    bool allocated = state.table && geometry->vertices && geometry->indices &&
                     (layer != MRW_LAYER_SHELL || state.shell_normals);
    if (allocated)
        build_submodels(&state, profile);
    else
        mrw_geometry_release(geometry, allocator);
    mrw_release(allocator, state.table);
    mrw_release(allocator, state.shell_normals);
    return allocated;
}

void mrw_geometry_release(mrw_geometry *geometry, const mrw_allocator *allocator)
{
    mrw_release(allocator, geometry->vertices);
    mrw_release(allocator, geometry->indices);
    *geometry = (mrw_geometry){0};
}

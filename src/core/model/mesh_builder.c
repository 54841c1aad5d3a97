#include "core/model/mesh_builder.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/model/limits.h"
#include "core/model/triangle_order.h"
#include "core/model/triangle_walk.h"

/* The one normal along which a glow shell moves a vertex. A vertex on a hard edge has several in
 * the file, and using those would tear the shell open. */
typedef struct shell_normal {
    mrw_vec3 outward; /* along which it moves, in its own bone's space; of any length */
    int16_t first;    /* the first that the vertex is paired with, which places the image */
    bool found;

    /* At a joint, a smooth normal turns with the pose. The shader then works it out from the far
     * edges of the triangles round the vertex, and `outward` is only that of the rest pose. */
    bool at_joint;
    uint32_t weights, first_edge, edge_count; /* its weights, if any, lie just before its edges */
} shell_normal;

/* As stock.vert reads it. */
typedef struct shell_edge {
    struct {
        mrw_vec3 position;
        int32_t bone; /* of a weighted vertex, the texels from here to its weights */
    } ends[2];
} shell_edge;

/* It bounds the shader's loop. A vertex with more triangles keeps its normal of the rest pose. */
#define MOST_EDGES 64u

/* Lists a weighted corner as weights.vert reads it, and returns the room that takes, in vertices.
 * First come the stored position and normal, each with its count of influences; then those. */
static uint32_t list_weights(const mrw_submodel *submodel, mrw_mdl_corner corner, mrw_vertex *room)
{
    assert(submodel->info.weighted);
    mrw_influence texels[2 + 2 * MRW_MOST_INFLUENCES] = {0};
    uint32_t count = 2;
    for (int i = 0; i < 2; i++) {
        const mrw_points *points = i == 0 ? &submodel->vertices : &submodel->normals;
        uint32_t index = (uint32_t)(i == 0 ? corner.vertex : corner.normal);
        texels[i].vector = mrw_stored_point(points, index);
        texels[i].share = (uint16_t)mrw_list_influences(points, index, texels + count);
        count += texels[i].share;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!mrw_vec3_is_finite(texels[i].vector))
            texels[i].vector = (mrw_vec3){0};
    }
    count = (count + 1) / 2;
    if (room)
        memcpy(room, texels, count * sizeof *room);
    return count;
}

static void keep_first_normals(const mrw_submodel *submodel, const mrw_mdl_corner corners[3],
                               bool smooth, shell_normal *normals)
{
    for (int i = 0; i < 3; i++) {
        if (!normals[corners[i].vertex].found)
            normals[corners[i].vertex] = (shell_normal){
                .outward = smooth ? (mrw_vec3){0}
                                  : mrw_point_at(&submodel->normals, (uint32_t)corners[i].normal),
                .first = corners[i].normal,
                .found = true};
    }
}

static void add_face_normal(const mrw_submodel *submodel, const mrw_mdl_corner corners[3],
                            const mrw_transform *rest_pose, shell_normal *normals)
{
    const mrw_points *vertices = &submodel->vertices;
    mrw_vec3 points[3];
    uint8_t bones[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index = (uint32_t)corners[i].vertex;
        bones[i] = vertices->bones[index];
        points[i] = mrw_transform_point(&rest_pose[bones[i]], mrw_point_at(vertices, index));
    }
    vec3 first_edge, last_edge, outward;
    glm_vec3_sub(MRW_XYZ(points[1]), MRW_XYZ(points[0]), first_edge);
    glm_vec3_sub(MRW_XYZ(points[2]), MRW_XYZ(points[0]), last_edge);
    glm_vec3_cross(last_edge, first_edge, outward);

    for (int i = 0; i < 3; i++) {
        shell_normal *normal = &normals[corners[i].vertex];
        vec3 sum = {normal->outward.x, normal->outward.y, normal->outward.z};
        /* Into the bone's space, by the transpose of its rotation. */
        for (int axis = 0; axis < 3; axis++)
            glm_vec3_muladds((float *)rest_pose[bones[i]].rows[axis], outward[axis], sum);
        normal->outward = mrw_vec3_from(sum);
        normal->edge_count++;
        normal->at_joint |= submodel->info.weighted || bones[0] != bones[1] || bones[0] != bones[2];
    }
}

/* Writes one for each of the submodel's vertices, and returns the room for their weights and edges.
 * `rest_pose` is needed for smooth normals only. */
static uint32_t find_shell_normals(const mrw_submodel *submodel, const mrw_profile *profile,
                                   const mrw_transform *rest_pose, shell_normal *normals)
{
    memset(normals, 0, submodel->vertices.count * sizeof *normals);
    for (triangle_walk walk = {.submodel = submodel}; walk_next(&walk);) {
        keep_first_normals(submodel, walk.corners, profile->shell_has_smooth_normals, normals);
        if (profile->shell_has_smooth_normals)
            add_face_normal(submodel, walk.corners, rest_pose, normals);
    }
    uint32_t room = 0;
    for (uint32_t i = 0; i < submodel->vertices.count; i++) {
        shell_normal *normal = &normals[i];
        normal->at_joint &= normal->edge_count <= MOST_EDGES;
        normal->weights = room;
        if (normal->found && submodel->info.weighted)
            room += list_weights(
                submodel, (mrw_mdl_corner){.vertex = (int16_t)i, .normal = normal->first}, NULL);
        normal->first_edge = room;
        room += normal->at_joint ? normal->edge_count : 0;
        normal->edge_count = 0;
    }
    return room;
}

/* Writes those edges, and sets each normal's count of them. */
static void list_shell_edges(const mrw_submodel *submodel, shell_normal *normals, shell_edge *edges)
{
    const mrw_points *vertices = &submodel->vertices;
    for (triangle_walk walk = {.submodel = submodel}; walk_next(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            shell_normal *normal = &normals[walk.corners[corner].vertex];
            if (!normal->at_joint)
                continue;
            uint32_t edge = normal->first_edge + normal->edge_count++;
            for (int i = 0; i < 2; i++) {
                uint32_t index = (uint32_t)walk.corners[(corner + 1 + i) % 3].vertex;
                int32_t to_weights = 2 * ((int32_t)normals[index].weights - (int32_t)edge) - i;
                edges[edge].ends[i].position = mrw_point_at(vertices, index);
                edges[edge].ends[i].bone = vertices->weights ? to_weights : vertices->bones[index];
            }
        }
    }
}

/* A file made to collide gets duplicate vertices, not quadratic time. */
#define MAX_PROBES 32u
#define UNNUMBERED UINT16_MAX

static_assert(sizeof(shell_edge) == sizeof(mrw_vertex) &&
                  2 * sizeof(mrw_influence) == sizeof(mrw_vertex),
              "they share a buffer");

/* A slot of the hash table that merges equal corners. */
typedef struct corner_entry {
    mrw_mdl_corner corner;
    uint16_t mesh; /* plus one; an entry of another mesh counts as free */
    uint16_t index;
} corner_entry;

/* Indices come first, so that the vertices can be given exactly the room that they need. */
typedef struct builder {
    mrw_geometry *geometry;
    const mrw_model *model;
    const mrw_profile *profile;
    const mrw_submodel *submodel;
    mrw_transform rest_pose[MRW_MAX_BONES];

    /* While indexing. The arrays serve one mesh at a time. */
    corner_entry *table;
    uint32_t table_size; /* a power of two */
    mrw_vec3 *points;    /* in the rest pose */
    uint32_t point_count;
    uint16_t *numbers;
    mrw_triangle_order *order;
    uint32_t base_vertex;

    /* While making vertices. */
    bool *made;
    shell_normal *shell_normals; /* NULL for the surface */
    uint32_t next_extra;         /* among the vertices; on a shell, the first of this submodel */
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

static mrw_vertex make_vertex(builder *state, const mrw_mesh *mesh, mrw_mdl_corner corner)
{
    const mrw_submodel *submodel = state->submodel;
    const shell_normal *shell = state->shell_normals ? &state->shell_normals[corner.vertex] : NULL;
    if (shell)
        corner.normal = shell->first;
    mrw_vec3 position = mrw_point_at(&submodel->vertices, (uint32_t)corner.vertex);
    mrw_vertex vertex = {
        .position = {position.x, position.y, position.z},
        .bone = submodel->vertices.bones[corner.vertex],
        .normal_bone = submodel->normals.bones[corner.normal],
        .mesh = (uint16_t)(mesh - state->model->meshes),
    };
    pack_direction(mrw_point_at(&submodel->normals, (uint32_t)corner.normal), vertex.normal);

    uint32_t extra = state->next_extra + (shell ? shell->weights : 0);
    uint32_t weights_room = submodel->info.weighted
                                ? list_weights(submodel, corner, state->geometry->vertices + extra)
                                : 0;
    extra -= mesh->base_vertex;
    if (shell || weights_room)
        vertex.extra_high = (uint16_t)(extra >> 16 | (weights_room ? MRW_HAS_WEIGHTS : 0));
    if (shell) {
        pack_direction(shell->outward, vertex.outward);
        vertex.edge_count = (uint16_t)shell->edge_count;
        vertex.extra_low = (uint16_t)extra;
        return vertex;
    }
    vertex.texel[0] = mesh->half_float_uv ? from_half(corner.s) : (float)corner.s;
    vertex.texel[1] = mesh->half_float_uv ? from_half(corner.t) : (float)corner.t;
    if (weights_room)
        vertex.weights_low = (uint16_t)extra;
    state->next_extra += weights_room;
    return vertex;
}

static uint16_t index_of_corner(builder *state, const mrw_mesh *mesh, mrw_mdl_corner corner)
{
    corner_entry wanted = {corner, (uint16_t)(mesh - state->model->meshes + 1),
                           (uint16_t)state->point_count};
    uint64_t bits;
    memcpy(&bits, &corner, sizeof corner);
    uint32_t hash = (uint32_t)(bits * 0x9E3779B97F4A7C15u >> 44);

    corner_entry *entry = NULL;
    for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
        entry = &state->table[(hash + probe) & (state->table_size - 1)];
        if (entry->mesh != wanted.mesh)
            break;
        if (memcmp(&entry->corner, &corner, sizeof corner) == 0)
            return entry->index;
    }
    const mrw_points *vertices = &state->submodel->vertices;
    state->points[state->point_count++] =
        mrw_transform_point(&state->rest_pose[vertices->bones[corner.vertex]],
                            mrw_point_at(vertices, (uint32_t)corner.vertex));
    if (vertices->weights)
        state->geometry->extra_count += list_weights(state->submodel, corner, NULL);
    *entry = wanted;
    return wanted.index;
}

/* In the order of first use, so that vertices are fetched in the order that they lie in. */
static void number_vertices(builder *state, mrw_mesh *mesh)
{
    assert(mesh->index_count <= 3 * MRW_MAX_MESH_TRIANGLES);
    mrw_geometry *geometry = state->geometry;
    if (geometry->vertex_count - state->base_vertex + mesh->index_count > UINT16_MAX)
        state->base_vertex = geometry->vertex_count;
    mesh->base_vertex = state->base_vertex;

    memset(state->numbers, 0xFF, state->point_count * sizeof *state->numbers);
    uint32_t end = mesh->first_index + mesh->index_count;
    for (uint32_t i = mesh->first_index; i < end; i++) {
        uint16_t *number = &state->numbers[geometry->cache_indices[i]];
        if (*number == UNNUMBERED)
            *number = (uint16_t)(geometry->vertex_count++ - state->base_vertex);
        geometry->cache_indices[i] = *number;
    }
    for (uint32_t i = mesh->first_index; i < end; i++)
        geometry->indices[i] = state->numbers[geometry->indices[i]];
}

static void index_submodel(builder *state)
{
    triangle_walk walk = {.submodel = state->submodel};
    for (uint32_t i = 0; i < state->submodel->mesh_count; i++) {
        mrw_mesh *mesh = &state->submodel->meshes[i];
        uint16_t *indices = state->geometry->indices + mesh->first_index;
        state->point_count = 0;
        for (uint32_t done = 0; done < mesh->index_count && walk_next(&walk); done += 3) {
            for (uint32_t corner = 0; corner < 3; corner++)
                indices[done + corner] = index_of_corner(state, mesh, walk.corners[corner]);
        }
        mrw_indexed_mesh indexed = {state->points, indices, state->point_count,
                                    mesh->index_count / 3};
        mrw_order_triangles(state->order, indexed,
                            state->geometry->cache_indices + mesh->first_index);
        number_vertices(state, mesh);
    }
}

static void count_shell_edges(builder *state)
{
    state->geometry->extra_count +=
        find_shell_normals(state->submodel, state->profile, state->rest_pose, state->shell_normals);
}

static void make_submodel_vertices(builder *state)
{
    uint32_t shell_room = 0;
    if (state->shell_normals) {
        shell_room = find_shell_normals(state->submodel, state->profile, state->rest_pose,
                                        state->shell_normals);
        list_shell_edges(state->submodel, state->shell_normals,
                         (void *)(state->geometry->vertices + state->next_extra));
    }
    for (triangle_walk walk = {.submodel = state->submodel}; walk_next(&walk);) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex =
                walk.mesh->base_vertex + state->geometry->indices[walk.first_index + corner];
            if (!state->made[vertex])
                state->geometry->vertices[vertex] =
                    make_vertex(state, walk.mesh, walk.corners[corner]);
            state->made[vertex] = true;
        }
    }
    state->next_extra += shell_room;
}

static void for_each_submodel(builder *state, void (*visit)(builder *state))
{
    for (uint32_t i = 0; i < state->model->info.body_part_count; i++) {
        const mrw_body_part *part = &state->model->body_parts[i];
        for (uint32_t j = 0; j < part->info.submodel_count; j++) {
            state->submodel = &part->submodels[j];
            visit(state);
        }
    }
}

static bool build_indices(builder *state, const mrw_allocator *allocator, mrw_error *error)
{
    const mrw_model *model = state->model;
    uint32_t most = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++)
        most = MRW_MAX(most, model->meshes[i].index_count);
    state->table_size = MAX_PROBES;
    while (state->table_size < 2 * most)
        state->table_size *= 2;

    mrw_geometry *geometry = state->geometry;
    geometry->indices = mrw_allocate(allocator, model->index_count, 2 * sizeof(uint16_t), error);
    mrw_arena scratch = {.allocator = allocator};
    state->table = mrw_arena_allocate(&scratch, state->table_size, sizeof *state->table, error);
    state->points = mrw_arena_allocate(&scratch, most, sizeof *state->points, error);
    state->numbers = mrw_arena_allocate(&scratch, most, sizeof *state->numbers, error);
    state->order = mrw_triangle_order_create(most / 3, &scratch, error);
    bool allocated =
        geometry->indices && state->table && state->points && state->numbers && state->order;
    if (allocated) {
        geometry->cache_indices = geometry->indices + model->index_count;
        for_each_submodel(state, index_submodel);
    }
    mrw_arena_release(&scratch);
    return allocated;
}

static bool build_vertices(builder *state, mrw_layer layer, const mrw_allocator *allocator,
                           mrw_error *error)
{
    mrw_geometry *geometry = state->geometry;
    if (layer == MRW_LAYER_SHELL) {
        state->shell_normals =
            mrw_allocate(allocator, MRW_LIMIT_SUBMODEL_POINTS, sizeof(shell_normal), error);
        if (!state->shell_normals)
            return false;
        geometry->extra_count = 0; /* its corners share the weights of their vertex */
        for_each_submodel(state, count_shell_edges);
    }
    state->next_extra = geometry->vertex_count;
    geometry->vertices = mrw_allocate(allocator, geometry->vertex_count + geometry->extra_count,
                                      sizeof(mrw_vertex), error);
    state->made = mrw_allocate_zeroed(allocator, geometry->vertex_count, sizeof(bool), error);
    bool allocated = geometry->vertices && state->made;
    if (allocated)
        for_each_submodel(state, make_submodel_vertices);
    mrw_release(allocator, state->made);
    mrw_release(allocator, state->shell_normals);
    return allocated;
}

bool mrw_geometry_build(mrw_geometry *geometry, mrw_model *model, mrw_layer layer,
                        const mrw_profile *profile, const mrw_allocator *allocator,
                        mrw_error *error)
{
    assert(layer != MRW_LAYER_SHADOW);
    *geometry = (mrw_geometry){0};
    builder state = {.geometry = geometry, .model = model, .profile = profile};
    mrw_model_rest_pose(model, state.rest_pose);
    if (build_indices(&state, allocator, error) && build_vertices(&state, layer, allocator, error))
        return true;
    mrw_geometry_release(geometry, allocator);
    return false;
}

void mrw_geometry_release(mrw_geometry *geometry, const mrw_allocator *allocator)
{
    mrw_release(allocator, geometry->vertices);
    mrw_release(allocator, geometry->indices);
    *geometry = (mrw_geometry){0};
}

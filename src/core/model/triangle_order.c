#include "core/model/triangle_order.h"

#include "core/base/base.h"
#include "core/base/geometry.h"

#define NONE UINT16_MAX
#define GRID_SIDE 16

/* A triangle, as the sweep sees it. */
typedef struct sweep_face {
    vec3 normal;
    vec3 min, max;
    float start, end; /* along the sweep */
    uint16_t first_slab, last_slab;
    uint16_t next; /* in its cell */
    bool has_area;
} sweep_face;

/* A vertex, as the ordering sees it. */
typedef struct cache_vertex {
    uint32_t shaded_at;
    uint16_t first, count; /* in `adjacent` */
    uint16_t live;         /* how many of those are not yet drawn */
} cache_vertex;

/* A triangle's place in its coplanar group. */
typedef struct cache_triangle {
    uint16_t next_in_group;
    uint16_t group_cursor; /* on a group's first: the next of the group to be written */
    bool drawn;
} cache_triangle;

/* Arrays that are large enough for any mesh of one model. The arena owns it. */
struct mrw_triangle_order {
    mrw_indexed_mesh mesh;
    uint16_t *groups; /* for each triangle, the first of those whose order it must keep */

    /* While finding the groups. */
    sweep_face *faces;
    uint16_t *sorted, *slab_starts;
    int32_t steps_left;
    uint16_t cells[GRID_SIDE][GRID_SIDE];

    /* While ordering. */
    cache_vertex *vertices;
    cache_triangle *triangles;
    uint16_t *adjacent;  /* the triangles of each vertex */
    uint16_t *dead_ends; /* a stack of the vertices that were used */
    uint32_t dead_end_count;
    uint32_t time;       /* advances with each vertex that is shaded */
    uint32_t unfinished; /* every vertex before it is finished */
};

mrw_triangle_order *mrw_triangle_order_create(uint32_t most_triangles, mrw_arena *arena,
                                              mrw_error *error)
{
    uint32_t corners = most_triangles * 3;
    assert(corners <= NONE);
    mrw_triangle_order *state = mrw_arena_allocate(arena, 1, sizeof *state, error);
    if (!state)
        return NULL;
    state->groups = mrw_arena_allocate(arena, most_triangles, sizeof(uint16_t), error);
    state->faces = mrw_arena_allocate(arena, most_triangles, sizeof(sweep_face), error);
    state->sorted = mrw_arena_allocate(arena, most_triangles, sizeof(uint16_t), error);
    state->slab_starts = mrw_arena_allocate(arena, most_triangles + 1, sizeof(uint16_t), error);
    state->vertices = mrw_arena_allocate(arena, corners, sizeof(cache_vertex), error);
    state->triangles = mrw_arena_allocate(arena, most_triangles, sizeof(cache_triangle), error);
    state->adjacent = mrw_arena_allocate(arena, corners, sizeof(uint16_t), error);
    state->dead_ends = mrw_arena_allocate(arena, corners, sizeof(uint16_t), error);
    bool allocated = state->groups && state->faces && state->sorted && state->slab_starts &&
                     state->vertices && state->triangles && state->adjacent && state->dead_ends;
    return allocated ? state : NULL;
}

/* Coplanar groups, by a sweep through the mesh. The faces that it is crossing are kept in a grid by
 * their normals, so each face meets only those that are both near it and nearly parallel. */

/* A 24-bit depth buffer tells surfaces this far apart from about 1,000 units away. Surfaces that
 * cross at a wider angle than this, in radians, tie on less than a pixel's width. */
#define MAX_DISTANCE 0.02f
#define MAX_ANGLE 0.02f
/* As a part of an edge's length. Neighbours reach this far over it by rounding alone. */
#define EDGE_TOLERANCE 1e-4f

#define STEPS_FOR_EACH_FACE 256
#define STEPS_OF_EXACT_TEST 8

/* At right angles, and askew, since models line up with their own axes. */
static const vec3 sweep_axis = {2 / 7.0f, 3 / 7.0f, 6 / 7.0f};
static const vec3 grid_axes[2] = {{3 / 7.0f, -6 / 7.0f, 2 / 7.0f}, {6 / 7.0f, 2 / 7.0f, -3 / 7.0f}};

static void get_corners(const mrw_triangle_order *state, uint32_t triangle, vec3 corners[3])
{
    for (uint32_t i = 0; i < 3; i++)
        glm_vec3_copy(MRW_XYZ(state->mesh.points[state->mesh.indices[triangle * 3 + i]]),
                      corners[i]);
}

static void measure_face(sweep_face *face, vec3 corners[3])
{
    vec3 first_edge, last_edge, along;
    glm_vec3_sub(corners[1], corners[0], first_edge);
    glm_vec3_sub(corners[2], corners[0], last_edge);
    glm_vec3_cross(first_edge, last_edge, face->normal);
    float length = glm_vec3_norm(face->normal);
    face->has_area = isnormal(length);
    if (!face->has_area)
        return;
    glm_vec3_scale(face->normal, 1 / length, face->normal);
    for (int i = 0; i < 3; i++) {
        vec3 values = {corners[0][i], corners[1][i], corners[2][i]};
        face->min[i] = glm_vec3_min(values);
        face->max[i] = glm_vec3_max(values) + MAX_DISTANCE;
        along[i] = glm_vec3_dot(corners[i], (float *)sweep_axis);
    }
    face->start = glm_vec3_min(along);
    face->end = glm_vec3_max(along) + MAX_DISTANCE;
}

/* A counting sort into as many slabs as there are triangles. Returns how many have an area. */
static uint32_t sort_faces(const mrw_triangle_order *state, uint32_t count)
{
    sweep_face *faces = state->faces;
    float start = FLT_MAX, end = -FLT_MAX, last = (float)(count - 1);
    for (uint32_t i = 0; i < count; i++) {
        vec3 corners[3];
        get_corners(state, i, corners);
        measure_face(&faces[i], corners);
        if (faces[i].has_area) {
            start = glm_min(start, faces[i].start);
            end = glm_max(end, faces[i].end);
        }
    }
    uint16_t *starts = state->slab_starts;
    memset(starts, 0, (count + 1) * sizeof *starts);
    float scale = last / glm_max(end - start, MAX_DISTANCE);
    for (sweep_face *face = faces; face < faces + count; face++) {
        face->first_slab = (uint16_t)mrw_clamp((face->start - start) * scale, 0, last);
        face->last_slab = (uint16_t)mrw_clamp((face->end - start) * scale, 0, last);
        starts[face->first_slab + 1] += face->has_area;
    }
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) {
        if (faces[i].has_area)
            state->sorted[starts[faces[i].first_slab]++] = (uint16_t)i;
    }
    return starts[count];
}

/* How far each of `corners` lies from `origin`, along `axis`. */
static void project(vec3 corners[3], vec3 origin, vec3 axis, vec3 distances)
{
    for (int i = 0; i < 3; i++) {
        vec3 offset;
        glm_vec3_sub(corners[i], origin, offset);
        distances[i] = glm_vec3_dot(offset, axis);
    }
}

/* Whether `other` lies wholly off the triangle's plane, or beyond one of its edges. */
static bool separates(vec3 corners[3], vec3 normal, vec3 other[3])
{
    vec3 distances, edge, inward;
    for (int i = 0; i < 3; i++) {
        glm_vec3_sub(corners[(i + 1) % 3], corners[i], edge);
        glm_vec3_cross(normal, edge, inward);
        project(other, corners[i], inward, distances);
        if (glm_vec3_max(distances) <= EDGE_TOLERANCE * glm_vec3_norm2(edge))
            return true;
    }
    project(other, corners[0], normal, distances);
    return glm_vec3_min(distances) > MAX_DISTANCE || glm_vec3_max(distances) < -MAX_DISTANCE;
}

/* Back to back counts too, since a host may turn culling off. */
static bool may_overlap(sweep_face *a, sweep_face *b)
{
    bool near = true;
    for (int i = 0; i < 3; i++)
        near &= (a->min[i] <= b->max[i]) & (b->min[i] <= a->max[i]);
    return near && fabsf(glm_vec3_dot(a->normal, b->normal)) >= 1 - MAX_ANGLE * MAX_ANGLE / 2;
}

static uint16_t find_group(uint16_t *groups, uint16_t triangle)
{
    while (groups[triangle] != triangle)
        triangle = groups[triangle] = groups[groups[triangle]];
    return triangle;
}

static void join_if_overlapping(mrw_triangle_order *state, uint16_t a, uint16_t b)
{
    state->steps_left -= STEPS_OF_EXACT_TEST;
    vec3 a_corners[3], b_corners[3];
    get_corners(state, a, a_corners);
    get_corners(state, b, b_corners);
    if (separates(a_corners, state->faces[a].normal, b_corners) ||
        separates(b_corners, state->faces[b].normal, a_corners))
        return;
    uint16_t a_group = find_group(state->groups, a), b_group = find_group(state->groups, b);
    state->groups[MRW_MAX(a_group, b_group)] = MRW_MIN(a_group, b_group);
}

/* Also drops the faces that the sweep has left behind. */
static void meet_cell(mrw_triangle_order *state, uint16_t triangle, uint16_t *link)
{
    sweep_face *faces = state->faces;
    for (; *link != NONE; state->steps_left--) {
        sweep_face *other = &faces[*link];
        if (other->last_slab < faces[triangle].first_slab) {
            *link = other->next;
            continue;
        }
        if (may_overlap(&faces[triangle], other))
            join_if_overlapping(state, triangle, *link);
        link = &other->next;
    }
}

static int cell_at(float place)
{
    return (int)mrw_clamp(place * GRID_SIDE, 0, GRID_SIDE - 1);
}

static void enter_face(mrw_triangle_order *state, uint16_t triangle)
{
    sweep_face *face = &state->faces[triangle];
    float u = fabsf(glm_vec3_dot(face->normal, (float *)grid_axes[0]));
    float v = fabsf(glm_vec3_dot(face->normal, (float *)grid_axes[1]));
    for (int row = cell_at(v - MAX_ANGLE); row <= cell_at(v + MAX_ANGLE); row++) {
        for (int column = cell_at(u - MAX_ANGLE); column <= cell_at(u + MAX_ANGLE); column++)
            meet_cell(state, triangle, &state->cells[row][column]);
    }
    uint16_t *cell = &state->cells[cell_at(v)][cell_at(u)];
    face->next = *cell;
    *cell = triangle;
}

/* Triangles that overlap, directly or by way of others, form a group. Time is linear: a mesh that
 * would take longer becomes a single group. */
static void find_coplanar_groups(mrw_triangle_order *state)
{
    const uint32_t triangle_count = state->mesh.triangle_count;
    state->steps_left = (int32_t)triangle_count * STEPS_FOR_EACH_FACE;
    memset(state->cells, 0xFF, sizeof state->cells);
    for (uint32_t i = 0; i < triangle_count; i++)
        state->groups[i] = (uint16_t)i;
    uint32_t face_count = sort_faces(state, triangle_count);
    for (uint32_t i = 0; i < face_count && state->steps_left >= 0; i++)
        enter_face(state, state->sorted[i]);
    /* Each links to an earlier one, which by now names its group. */
    for (uint32_t i = 0; i < triangle_count; i++)
        state->groups[i] = state->steps_left < 0 ? 0 : state->groups[state->groups[i]];
}

/* Tipsify, of Sander, Nehab and Barczak: draw every triangle round one vertex, then move to a
 * neighbour that will still be in the cache when its own triangles are done. */

/* An order made for a small cache suits a larger one, but not the other way round. */
#define CACHE_SIZE 16u

static void link_vertices(mrw_triangle_order *state)
{
    const mrw_indexed_mesh *mesh = &state->mesh;
    memset(state->vertices, 0, mesh->vertex_count * sizeof *state->vertices);
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++)
        state->vertices[mesh->indices[i]].count++;
    for (uint32_t i = 1; i < mesh->vertex_count; i++)
        state->vertices[i].first = state->vertices[i - 1].first + state->vertices[i - 1].count;
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        cache_vertex *vertex = &state->vertices[mesh->indices[i]];
        state->adjacent[vertex->first + vertex->live++] = (uint16_t)(i / 3);
    }
}

static void link_groups(mrw_triangle_order *state)
{
    cache_triangle *triangles = state->triangles;
    for (uint32_t i = 0; i < state->mesh.triangle_count; i++)
        triangles[i] = (cache_triangle){.group_cursor = NONE};
    for (uint32_t i = state->mesh.triangle_count; i-- > 0;) {
        triangles[i].next_in_group = triangles[state->groups[i]].group_cursor;
        triangles[state->groups[i]].group_cursor = (uint16_t)i;
    }
}

static void draw_triangle(mrw_triangle_order *state, uint32_t triangle, uint16_t output[3])
{
    const mrw_indexed_mesh *mesh = &state->mesh;
    cache_triangle *triangles = state->triangles;
    triangles[triangle].drawn = true;
    for (uint32_t i = triangle * 3; i < triangle * 3 + 3; i++) {
        cache_vertex *vertex = &state->vertices[mesh->indices[i]];
        state->dead_ends[state->dead_end_count++] = mesh->indices[i];
        vertex->live--;
        if (state->time - vertex->shaded_at > CACHE_SIZE)
            vertex->shaded_at = state->time++;
    }
    /* A group fills the places of its triangles in its own order. */
    uint16_t *cursor = &triangles[state->groups[triangle]].group_cursor;
    memcpy(output, &mesh->indices[(size_t)*cursor * 3], 3 * sizeof *output);
    *cursor = triangles[*cursor].next_in_group;
}

/* Of the vertices just used, the oldest that would outlast its own fan. */
static uint32_t best_neighbour(const mrw_triangle_order *state, uint32_t first)
{
    uint32_t best = NONE, best_priority = 0;
    for (uint32_t i = first; i < state->dead_end_count; i++) {
        const cache_vertex *vertex = &state->vertices[state->dead_ends[i]];
        uint32_t age = state->time - vertex->shaded_at;
        uint32_t priority = age + 2u * vertex->live <= CACHE_SIZE ? age + 1 : 1;
        if (vertex->live && priority > best_priority) {
            best = state->dead_ends[i];
            best_priority = priority;
        }
    }
    return best;
}

static uint32_t leave_dead_end(mrw_triangle_order *state)
{
    while (state->dead_end_count > 0) {
        uint32_t vertex = state->dead_ends[--state->dead_end_count];
        if (state->vertices[vertex].live)
            return vertex;
    }
    for (; state->unfinished < state->mesh.vertex_count; state->unfinished++) {
        if (state->vertices[state->unfinished].live)
            return state->unfinished;
    }
    return NONE;
}

void mrw_order_triangles(mrw_triangle_order *state, mrw_indexed_mesh mesh, uint16_t *ordered)
{
    state->mesh = mesh;
    find_coplanar_groups(state);
    link_vertices(state);
    link_groups(state);
    state->time = CACHE_SIZE + 1;
    state->dead_end_count = state->unfinished = 0;
    size_t written = 0;
    for (uint32_t center = leave_dead_end(state); center != NONE;) {
        const cache_vertex *vertex = &state->vertices[center];
        uint32_t first_used = state->dead_end_count;
        for (uint32_t i = 0; i < vertex->count; i++) {
            uint32_t triangle = state->adjacent[vertex->first + i];
            if (!state->triangles[triangle].drawn)
                draw_triangle(state, triangle, &ordered[3 * written++]);
        }
        center = best_neighbour(state, first_used);
        if (center == NONE)
            center = leave_dead_end(state);
    }
    assert(written == mesh.triangle_count);
}

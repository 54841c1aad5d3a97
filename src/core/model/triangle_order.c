#include "core/model/triangle_order.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <assert.h>
#include <string.h>

/* A sweep through the mesh. The faces that it is crossing are kept in a grid by their normals, so
 * each face meets only those that are both near it and nearly parallel. */

/* A 24-bit depth buffer tells surfaces this far apart from about 1,000 units away. Surfaces that
 * cross at a wider angle than this, in radians, tie on less than a pixel's width. */
#define MAX_DISTANCE 0.02f
#define MAX_ANGLE 0.02f
/* As a part of an edge's length. Neighbours reach this far over it by rounding alone. */
#define EDGE_TOLERANCE 1e-4f

#define GRID_SIDE 16
#define NO_FACE UINT16_MAX
#define STEPS_FOR_EACH_FACE 256
#define STEPS_OF_EXACT_TEST 8

/* At right angles, and askew, since models line up with their own axes. */
static const vec3 sweep_axis = {2 / 7.0f, 3 / 7.0f, 6 / 7.0f};
static const vec3 grid_axes[2] = {{3 / 7.0f, -6 / 7.0f, 2 / 7.0f}, {6 / 7.0f, 2 / 7.0f, -3 / 7.0f}};

/* A triangle, as the sweep sees it. */
typedef struct mrw_face {
    vec3 normal;
    vec3 min, max;
    float start, end; /* along the sweep */
    uint16_t first_slab, last_slab;
    uint16_t next; /* in its cell */
    bool has_area;
} mrw_face;

/* One search, on the stack. */
typedef struct sweep {
    mrw_coplanar_search *search;
    const mrw_vec3 *points;
    const uint16_t *indices;
    int32_t steps_left;
    uint16_t cells[GRID_SIDE][GRID_SIDE];
} sweep;

bool mrw_coplanar_search_init(mrw_coplanar_search *search, uint32_t most_triangles,
                              mrw_arena *arena, mrw_error *error)
{
    *search = (mrw_coplanar_search){
        .faces = mrw_arena_allocate(arena, most_triangles, sizeof(mrw_face), error),
        .sorted = mrw_arena_allocate(arena, most_triangles, sizeof(uint16_t), error),
        .slab_starts = mrw_arena_allocate(arena, most_triangles + 1, sizeof(uint16_t), error),
        .groups = mrw_arena_allocate(arena, most_triangles, sizeof(uint16_t), error),
    };
    return search->faces && search->sorted && search->slab_starts && search->groups;
}

static void get_corners(const sweep *state, uint32_t triangle, vec3 corners[3])
{
    for (uint32_t i = 0; i < 3; i++)
        glm_vec3_copy(MRW_XYZ(state->points[state->indices[triangle * 3 + i]]), corners[i]);
}

static void measure_face(mrw_face *face, vec3 corners[3])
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
static uint32_t sort_faces(const sweep *state, uint32_t count)
{
    mrw_face *faces = state->search->faces;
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
    uint16_t *starts = state->search->slab_starts;
    memset(starts, 0, (count + 1) * sizeof *starts);
    float scale = last / glm_max(end - start, MAX_DISTANCE);
    for (mrw_face *face = faces; face < faces + count; face++) {
        face->first_slab = (uint16_t)mrw_clamp((face->start - start) * scale, 0, last);
        face->last_slab = (uint16_t)mrw_clamp((face->end - start) * scale, 0, last);
        starts[face->first_slab + 1] += face->has_area;
    }
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) {
        if (faces[i].has_area)
            state->search->sorted[starts[faces[i].first_slab]++] = (uint16_t)i;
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
static bool may_overlap(mrw_face *a, mrw_face *b)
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

static void join_if_overlapping(sweep *state, uint16_t a, uint16_t b)
{
    mrw_coplanar_search *search = state->search;
    state->steps_left -= STEPS_OF_EXACT_TEST;
    vec3 a_corners[3], b_corners[3];
    get_corners(state, a, a_corners);
    get_corners(state, b, b_corners);
    if (separates(a_corners, search->faces[a].normal, b_corners) ||
        separates(b_corners, search->faces[b].normal, a_corners))
        return;
    uint16_t a_group = find_group(search->groups, a), b_group = find_group(search->groups, b);
    search->groups[MRW_MAX(a_group, b_group)] = MRW_MIN(a_group, b_group);
}

/* Also drops the faces that the sweep has left behind. */
static void meet_cell(sweep *state, uint16_t triangle, uint16_t *link)
{
    mrw_face *faces = state->search->faces;
    for (; *link != NO_FACE; state->steps_left--) {
        mrw_face *other = &faces[*link];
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

static void enter_face(sweep *state, uint16_t triangle)
{
    mrw_face *face = &state->search->faces[triangle];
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

void mrw_find_coplanar_groups(mrw_coplanar_search *search, const mrw_vec3 *points,
                              const uint16_t *indices, uint32_t triangle_count)
{
    sweep state = {search, points, indices, (int32_t)triangle_count * STEPS_FOR_EACH_FACE, {{0}}};
    memset(state.cells, 0xFF, sizeof state.cells);
    for (uint32_t i = 0; i < triangle_count; i++)
        search->groups[i] = (uint16_t)i;
    uint32_t face_count = sort_faces(&state, triangle_count);
    for (uint32_t i = 0; i < face_count && state.steps_left >= 0; i++)
        enter_face(&state, search->sorted[i]);
    /* Each links to an earlier one, which by now names its group. */
    for (uint32_t i = 0; i < triangle_count; i++)
        search->groups[i] = state.steps_left < 0 ? 0 : search->groups[search->groups[i]];
}

/* Tipsify, of Sander, Nehab and Barczak: draw every triangle round one vertex, then move to a
 * neighbour that will still be in the cache when its own triangles are done. */

/* An order made for a small cache suits a larger one, but not the other way round. */
#define CACHE_SIZE 16u
#define NONE UINT16_MAX

/* A vertex, as the ordering sees it. */
typedef struct mrw_cache_vertex {
    uint32_t shaded_at;
    uint16_t first, count; /* in `adjacent` */
    uint16_t live;         /* how many of those are not yet drawn */
} mrw_cache_vertex;

/* A triangle's place in its coplanar group. */
typedef struct mrw_cache_triangle {
    uint16_t next_in_group;
    uint16_t group_cursor; /* on a group's first: the next of the group to be written */
    bool drawn;
} mrw_cache_triangle;

/* One ordering, on the stack. */
typedef struct ordering {
    mrw_cache_optimizer work;
    const mrw_indexed_mesh *mesh;
    uint16_t *output;
    uint32_t time; /* advances with each vertex that is shaded */
    uint32_t dead_end_count;
    uint32_t unfinished; /* every vertex before it is finished */
} ordering;

bool mrw_cache_optimizer_init(mrw_cache_optimizer *optimizer, uint32_t most_triangles,
                              mrw_arena *arena, mrw_error *error)
{
    uint32_t corners = most_triangles * 3;
    assert(corners <= NONE);
    *optimizer = (mrw_cache_optimizer){
        .vertices = mrw_arena_allocate(arena, corners, sizeof(mrw_cache_vertex), error),
        .adjacent = mrw_arena_allocate(arena, corners, sizeof(uint16_t), error),
        .dead_ends = mrw_arena_allocate(arena, corners, sizeof(uint16_t), error),
        .triangles = mrw_arena_allocate(arena, most_triangles, sizeof(mrw_cache_triangle), error),
    };
    return optimizer->vertices && optimizer->adjacent && optimizer->dead_ends &&
           optimizer->triangles;
}

static void link_vertices(const mrw_cache_optimizer *work, const mrw_indexed_mesh *mesh)
{
    memset(work->vertices, 0, mesh->vertex_count * sizeof *work->vertices);
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++)
        work->vertices[mesh->indices[i]].count++;
    for (uint32_t i = 1; i < mesh->vertex_count; i++)
        work->vertices[i].first = work->vertices[i - 1].first + work->vertices[i - 1].count;
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        mrw_cache_vertex *vertex = &work->vertices[mesh->indices[i]];
        work->adjacent[vertex->first + vertex->live++] = (uint16_t)(i / 3);
    }
}

static void link_groups(mrw_cache_triangle *triangles, const mrw_indexed_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        triangles[i] = (mrw_cache_triangle){.group_cursor = NONE};
    for (uint32_t i = mesh->triangle_count; i-- > 0;) {
        triangles[i].next_in_group = triangles[mesh->groups[i]].group_cursor;
        triangles[mesh->groups[i]].group_cursor = (uint16_t)i;
    }
}

static void draw_triangle(ordering *state, uint32_t triangle)
{
    const mrw_indexed_mesh *mesh = state->mesh;
    mrw_cache_triangle *triangles = state->work.triangles;
    triangles[triangle].drawn = true;
    for (uint32_t i = triangle * 3; i < triangle * 3 + 3; i++) {
        mrw_cache_vertex *vertex = &state->work.vertices[mesh->indices[i]];
        state->work.dead_ends[state->dead_end_count++] = mesh->indices[i];
        vertex->live--;
        if (state->time - vertex->shaded_at > CACHE_SIZE)
            vertex->shaded_at = state->time++;
    }
    /* A group fills the places of its triangles in its own order. */
    uint16_t *cursor = &triangles[mesh->groups[triangle]].group_cursor;
    memcpy(state->output, &mesh->indices[(size_t)*cursor * 3], 3 * sizeof *state->output);
    state->output += 3;
    *cursor = triangles[*cursor].next_in_group;
}

/* Of the vertices just used, the oldest that would outlast its own fan. */
static uint32_t best_neighbour(const ordering *state, uint32_t first)
{
    uint32_t best = NONE, best_priority = 0;
    for (uint32_t i = first; i < state->dead_end_count; i++) {
        const mrw_cache_vertex *vertex = &state->work.vertices[state->work.dead_ends[i]];
        uint32_t age = state->time - vertex->shaded_at;
        uint32_t priority = age + 2u * vertex->live <= CACHE_SIZE ? age + 1 : 1;
        if (vertex->live && priority > best_priority) {
            best = state->work.dead_ends[i];
            best_priority = priority;
        }
    }
    return best;
}

static uint32_t leave_dead_end(ordering *state)
{
    while (state->dead_end_count > 0) {
        uint32_t vertex = state->work.dead_ends[--state->dead_end_count];
        if (state->work.vertices[vertex].live)
            return vertex;
    }
    for (; state->unfinished < state->mesh->vertex_count; state->unfinished++) {
        if (state->work.vertices[state->unfinished].live)
            return state->unfinished;
    }
    return NONE;
}

void mrw_optimize_for_cache(mrw_cache_optimizer *optimizer, const mrw_indexed_mesh *mesh,
                            uint16_t *ordered)
{
    link_vertices(optimizer, mesh);
    link_groups(optimizer->triangles, mesh);
    ordering state = {.work = *optimizer, .mesh = mesh, .time = CACHE_SIZE + 1};
    state.output = ordered;
    for (uint32_t center = leave_dead_end(&state); center != NONE;) {
        const mrw_cache_vertex *vertex = &optimizer->vertices[center];
        uint32_t first_used = state.dead_end_count;
        for (uint32_t i = 0; i < vertex->count; i++) {
            uint32_t triangle = optimizer->adjacent[vertex->first + i];
            if (!optimizer->triangles[triangle].drawn)
                draw_triangle(&state, triangle);
        }
        center = best_neighbour(&state, first_used);
        if (center == NONE)
            center = leave_dead_end(&state);
    }
    assert(state.output == ordered + (size_t)mesh->triangle_count * 3);
}

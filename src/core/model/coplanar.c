/* A sweep through the mesh. The faces that it is crossing are kept in a grid by their normals, so
 * each face meets only those that are both near it and nearly parallel. */
#include "core/model/coplanar.h"

#include "core/base/geometry.h"
#include "core/base/memory.h"

#include <string.h>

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

typedef struct mrw_face {
    vec3 normal;
    vec3 min, max;
    float start, end; /* along the sweep */
    uint16_t first_slab, last_slab;
    uint16_t next; /* in its cell */
    bool has_area;
} mrw_face;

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

/* Tipsify, of Sander, Nehab and Barczak: draw every triangle round one vertex, then move to a
 * neighbour that will still be in the cache when its own triangles are done. */
#include "core/model/vertex_cache.h"

#include <assert.h>
#include <string.h>

/* An order made for a small cache suits a larger one, but not the other way round. */
#define CACHE_SIZE 16u
#define NONE UINT16_MAX

typedef struct mrw_cache_vertex {
    uint32_t shaded_at;
    uint16_t first, count; /* in `adjacent` */
    uint16_t live;         /* how many of those are not yet drawn */
} mrw_cache_vertex;

typedef struct mrw_cache_triangle {
    uint16_t next_in_group;
    uint16_t group_cursor; /* on a group's first: the next of the group to be written */
    bool drawn;
} mrw_cache_triangle;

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

/* Shares equal vertices and normals, and joins triangles into strips and fans. */
#include "mdl_sections.h"

#include <stdlib.h>
#include <string.h>

/* A submodel's vertices, or its normals. */
typedef struct point_list {
    sample_buffer bones, vectors;
} point_list;

/* One way to begin a strip or a fan: with this corner of its first triangle. */
typedef struct run_start {
    bool fan;
    size_t first_corner;
} run_start;

/* Returns the point's index, adding it unless it is there from `first` on. */
static int16_t share_point(point_list *points, size_t first, uint8_t bone, mrw_vec3 vector)
{
    const uint8_t *bones = points->bones.data;
    const mrw_vec3 *vectors = points->vectors.data;
    /* Backwards, because neighbouring triangles share the newest points. */
    for (size_t i = points->bones.size; i-- > first;) {
        if (vectors[i].x == vector.x && vectors[i].y == vector.y && vectors[i].z == vector.z &&
            bones[i] == bone)
            return (int16_t)i;
    }
    sample_require(points->bones.size <= INT16_MAX, "a submodel has too many points");
    sample_append(&points->vectors, &vector, sizeof vector);
    return (int16_t)sample_append(&points->bones, &bone, 1);
}

/* Writes the list and frees it. */
static mrw_mdl_points flush_points(sample_buffer *file, point_list *points)
{
    mrw_mdl_points record = {.count = (int32_t)points->bones.size};
    record.bones = sample_append_aligned(file, points->bones.data, points->bones.size);
    record.vectors = sample_append_aligned(file, points->vectors.data, points->vectors.size);
    free(points->bones.data);
    free(points->vectors.data);
    return record;
}

/* The corner that completes the edge from `a` to `b`, or NULL if the triangle lacks that edge. */
static const mrw_mdl_corner *third_corner(const mrw_mdl_corner *triangle, const mrw_mdl_corner *a,
                                          const mrw_mdl_corner *b)
{
    for (size_t i = 0; i < 3; i++) {
        if (memcmp(&triangle[i], a, sizeof *a) == 0 &&
            memcmp(&triangle[(i + 1) % 3], b, sizeof *b) == 0)
            return &triangle[(i + 2) % 3];
    }
    return NULL;
}

/* Fills `run` with as many of the triangles as join up in order, and returns how many did. */
static size_t follow_run(const mrw_mdl_corner *triangles, size_t count, run_start start,
                         mrw_mdl_corner *run)
{
    for (size_t i = 0; i < 3; i++)
        run[i] = triangles[(start.first_corner + i) % 3];
    size_t joined = 1;
    for (; joined < count && joined + 2 < INT16_MAX; joined++) {
        size_t odd = joined % 2;
        const mrw_mdl_corner *a = start.fan ? &run[0] : &run[joined + odd];
        const mrw_mdl_corner *b = start.fan ? &run[joined + 1] : &run[joined + 1 - odd];
        const mrw_mdl_corner *next = third_corner(&triangles[joined * 3], a, b);
        if (!next)
            break;
        run[joined + 2] = *next;
    }
    return joined;
}

static int32_t write_commands(sample_buffer *file, const mrw_mdl_corner *triangles, size_t count)
{
    int32_t commands = sample_append_aligned(file, NULL, 0);
    mrw_mdl_corner *run = sample_allocate(count + 2, sizeof *run);
    while (count > 0) {
        run_start best = {0};
        size_t longest = 0;
        for (size_t way = 0; way < 6; way++) {
            run_start start = {.fan = way >= 3, .first_corner = way % 3};
            size_t joined = follow_run(triangles, count, start, run);
            if (joined > longest) {
                longest = joined;
                best = start;
            }
        }
        size_t corners = follow_run(triangles, count, best, run) + 2;
        int16_t command = (int16_t)(best.fan ? -(int)corners : (int)corners);
        sample_append(file, &command, sizeof command);
        sample_append(file, run, corners * sizeof *run);
        triangles += longest * 3;
        count -= longest;
    }
    sample_append(file, NULL, sizeof(int16_t));
    free(run);
    return commands;
}

static mrw_mdl_mesh write_mesh(sample_buffer *file, const sample_mesh *mesh, point_list *vertices,
                               point_list *normals)
{
    size_t first_normal = normals->bones.size;
    size_t corner_count = (size_t)mesh->triangle_count * 3;
    mrw_mdl_corner *corners = sample_allocate(corner_count, sizeof *corners);
    for (size_t i = 0; i < corner_count; i++) {
        const sample_corner *corner = &mesh->corners[i];
        uint8_t normal_bone = corner->has_normal_bone ? corner->normal_bone : corner->bone;
        corners[i] = (mrw_mdl_corner){
            .vertex = share_point(vertices, 0, corner->bone, corner->position),
            .normal = share_point(normals, first_normal, normal_bone, corner->normal),
            .s = corner->s,
            .t = corner->t,
        };
    }
    mrw_mdl_mesh record = {
        .triangle_count = (int32_t)mesh->triangle_count,
        .commands = write_commands(file, corners, mesh->triangle_count),
        .skin_reference = mesh->skin_reference,
        .normal_count = (int32_t)(normals->bones.size - first_normal),
    };
    free(corners);
    return record;
}

mrw_mdl_submodel sample_write_geometry(sample_buffer *file, const sample_submodel *submodel)
{
    point_list vertices = {0}, normals = {0};
    mrw_mdl_submodel record = {.meshes.count = (int32_t)submodel->mesh_count};
    record.meshes.offset =
        sample_append_aligned(file, NULL, submodel->mesh_count * sizeof(mrw_mdl_mesh));
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        mrw_mdl_mesh mesh = write_mesh(file, &submodel->meshes[i], &vertices, &normals);
        sample_store(file, record.meshes.offset, i, &mesh, sizeof mesh);
    }
    record.vertices = flush_points(file, &vertices);
    record.normals = flush_points(file, &normals);
    return record;
}

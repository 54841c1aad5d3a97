#include "core/model/ink_hull.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/shaders/interface.h"

#include <stdlib.h>

/* A sharper corner gets a thinner line, rather than a spike. */
#define LONGEST_MITRE 2

static_assert(LONGEST_MITRE * MRW_INK_UNIT <= INT16_MAX, "it must fit a vertex's normal");

static int by_place(const void *a, const void *b)
{
    const mrw_vertex *first = *(mrw_vertex *const *)a, *second = *(mrw_vertex *const *)b;
    if (first->bone != second->bone)
        return first->bone - second->bone;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): they are copies of one another
    return memcmp(first->position, second->position, sizeof first->position);
}

/* The move that comes nearest to 1 along each normal, by least squares. Where the normals leave it
 * open, a slight pull towards their mean decides. */
static void find_mitre(mrw_vertex *const *corners, uint32_t count, uint8_t bone, vec3 mitre)
{
    const float pull = 0.01f;
    mat3 products;
    vec3 sum = {0};
    glm_mat3_identity(products);
    glm_mat3_scale(products, pull * (float)count);
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i]->normal_bone != bone)
            continue;
        vec3 normal = {corners[i]->normal[0], corners[i]->normal[1], corners[i]->normal[2]};
        glm_vec3_normalize(normal);
        glm_vec3_muladds(normal, 1 + pull, sum);
        for (int axis = 0; axis < 3; axis++)
            glm_vec3_muladds(normal, normal[axis], products[axis]);
    }
    glm_mat3_inv(products, products);
    glm_mat3_mulv(products, sum, mitre);
    if (glm_vec3_norm(mitre) > LONGEST_MITRE)
        glm_vec3_scale_as(mitre, LONGEST_MITRE, mitre);
}

/* The corners in one place must move alike, or the hull would tear at hard edges and seams. */
static void weld(mrw_vertex *const *corners, uint32_t count)
{
    uint8_t bone = UINT8_MAX;
    for (uint32_t i = 0; i < count; i++)
        bone = MRW_MIN(bone, corners[i]->normal_bone);
    vec3 mitre;
    find_mitre(corners, count, bone, mitre);
    for (uint32_t i = 0; i < count; i++) {
        corners[i]->normal_bone = bone;
        for (int axis = 0; axis < 3; axis++)
            corners[i]->normal[axis] = (int16_t)lroundf(mitre[axis] * MRW_INK_UNIT);
    }
}

/* A weighted vertex moves along its blended normal, so each bone of that gets the mitre. */
static void share_mitre(const mrw_model *model, mrw_vertex *base, uint16_t index)
{
    const mrw_vertex *vertex = &base[index];
    if (!(vertex->extra_high & MRW_HAS_WEIGHTS))
        return;
    const mrw_transform own = mrw_pose_to_bone(model, vertex->normal_bone);
    vec3 in_bind_pose = {0};
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_muladds((float *)own.rows[axis], vertex->normal[axis], in_bind_pose);

    mrw_influence *weights =
        (void *)(base + ((vertex->extra_high & ~MRW_HAS_WEIGHTS) << 16 | vertex->weights_low));
    mrw_influence *of_normal = weights + 2 + weights[0].share;
    for (mrw_influence *each = of_normal; each < of_normal + weights[1].share; each++) {
        mrw_transform to_bone = mrw_pose_to_bone(model, each->bone);
        vec3 mitre;
        for (int axis = 0; axis < 3; axis++)
            mitre[axis] = glm_vec3_dot(to_bone.rows[axis], in_bind_pose);
        each->vector = glm_vec3_isvalid(mitre) ? mrw_vec3_from(mitre) : (mrw_vec3){0};
    }
}

bool mrw_geometry_make_ink_hull(mrw_geometry *geometry, const mrw_model *model,
                                const mrw_allocator *allocator, mrw_error *error)
{
    uint32_t count = geometry->vertex_count;
    mrw_vertex **sorted = mrw_allocate(allocator, count, sizeof(mrw_vertex *), error);
    if (!sorted)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &geometry->vertices[i];
    qsort((void *)sorted, count, sizeof(mrw_vertex *), by_place);
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end == count || by_place((void *)&sorted[first], (void *)&sorted[end]) != 0) {
            weld(sorted + first, end - first);
            first = end;
        }
    }
    mrw_release(allocator, (void *)sorted);

    uint16_t *indices = geometry->cache_indices;
    for (const mrw_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; model->bone_infos && i < mesh->index_count; i++)
            share_mitre(model, geometry->vertices + mesh->base_vertex,
                        indices[mesh->first_index + i]);
    }
    for (uint32_t i = 0; i < model->index_count; i += 3) {
        uint16_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
    return true;
}

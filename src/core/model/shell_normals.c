#include "core/model/shell_normals.h"

#include "core/base/geometry.h"
#include "core/model/triangle_walk.h"

/* It bounds the shader's loop. A vertex with more triangles keeps its normal of the rest pose. */
#define MOST_EDGES 64u

static void keep_first_normals(const mrw_submodel *submodel, const mrw_mdl_corner corners[3],
                               bool smooth, mrw_normal *normals)
{
    for (int i = 0; i < 3; i++) {
        uint32_t index = (uint32_t)corners[i].normal;
        mrw_vec3 direction = mrw_point_at(&submodel->normals, index);
        if (!normals[corners[i].vertex].found)
            normals[corners[i].vertex] = (mrw_normal){.direction = direction,
                                                      .outward = smooth ? (mrw_vec3){0} : direction,
                                                      .bone = submodel->normals.bones[index],
                                                      .found = true};
    }
}

static void add_face_normal(const mrw_submodel *submodel, const mrw_mdl_corner corners[3],
                            const mrw_transform *rest_pose, mrw_normal *normals)
{
    const mrw_points *vertices = &submodel->vertices;
    mrw_vec3 points[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index = (uint32_t)corners[i].vertex;
        points[i] =
            mrw_transform_point(&rest_pose[vertices->bones[index]], mrw_point_at(vertices, index));
    }
    vec3 first_edge, last_edge, outward;
    glm_vec3_sub(MRW_XYZ(points[1]), MRW_XYZ(points[0]), first_edge);
    glm_vec3_sub(MRW_XYZ(points[2]), MRW_XYZ(points[0]), last_edge);
    glm_vec3_cross(last_edge, first_edge, outward);

    for (int i = 0; i < 3; i++) {
        mrw_normal *normal = &normals[corners[i].vertex];
        const mrw_transform *bone = &rest_pose[vertices->bones[corners[i].vertex]];
        vec3 sum = {normal->outward.x, normal->outward.y, normal->outward.z};
        /* Into the bone's space, by the transpose of its rotation. */
        for (int axis = 0; axis < 3; axis++)
            glm_vec3_muladds((float *)bone->rows[axis], outward[axis], sum);
        normal->outward = mrw_vec3_from(sum);
        normal->edge_count++;
        normal->at_joint |=
            vertices->bones[corners[0].vertex] != vertices->bones[corners[1].vertex] ||
            vertices->bones[corners[0].vertex] != vertices->bones[corners[2].vertex];
    }
}

uint32_t mrw_find_shell_normals(const mrw_submodel *submodel, const mrw_profile *profile,
                                const mrw_transform *rest_pose, mrw_normal *normals)
{
    memset(normals, 0, submodel->vertices.count * sizeof *normals);
    mrw_triangle_walk walk = {0};
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        mrw_walk_enter(&walk, &submodel->meshes[i]);
        for (uint32_t left = submodel->meshes[i].index_count; left > 0; left -= 3) {
            mrw_mdl_corner corners[3];
            mrw_walk_take(&walk, corners);
            keep_first_normals(submodel, corners, profile->shell_has_smooth_normals, normals);
            if (profile->shell_has_smooth_normals)
                add_face_normal(submodel, corners, rest_pose, normals);
        }
    }
    uint32_t edge_count = 0;
    for (mrw_normal *normal = normals; normal < normals + submodel->vertices.count; normal++) {
        normal->at_joint &= normal->edge_count <= MOST_EDGES;
        normal->first_edge = edge_count;
        edge_count += normal->at_joint ? normal->edge_count : 0;
        normal->edge_count = 0;
    }
    return edge_count;
}

static void add_far_edge(const mrw_points *vertices, const mrw_mdl_corner corners[3],
                         int near_corner, mrw_shell_edge *edge)
{
    for (int i = 0; i < 2; i++) {
        uint32_t index = (uint32_t)corners[(near_corner + 1 + i) % 3].vertex;
        edge->ends[i].position = mrw_point_at(vertices, index);
        edge->ends[i].bone = vertices->bones[index];
    }
}

void mrw_list_shell_edges(const mrw_submodel *submodel, mrw_normal *normals, mrw_shell_edge *edges)
{
    mrw_triangle_walk walk = {0};
    for (uint32_t i = 0; i < submodel->mesh_count; i++) {
        mrw_walk_enter(&walk, &submodel->meshes[i]);
        for (uint32_t left = submodel->meshes[i].index_count; left > 0; left -= 3) {
            mrw_mdl_corner corners[3];
            mrw_walk_take(&walk, corners);
            for (int corner = 0; corner < 3; corner++) {
                mrw_normal *normal = &normals[corners[corner].vertex];
                if (normal->at_joint)
                    add_far_edge(&submodel->vertices, corners, corner,
                                 &edges[normal->first_edge + normal->edge_count++]);
            }
        }
    }
}

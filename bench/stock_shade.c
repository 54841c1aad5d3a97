#include "stock_shade.h"

#include <cglm/struct.h>

#define DEFAULT_GAMMA 2.5
#define LAMBERT_WRAP 1.4953241f

void stock_shader_init(stock_shader *shader, mrw_gamma gamma)
{
    double screen = gamma.gamma > 0 ? gamma.gamma : DEFAULT_GAMMA;
    double light = gamma.lightgamma > 0 ? gamma.lightgamma : DEFAULT_GAMMA;
    double knee = 0.125 - 0.075 * pow(fmin(gamma.brightness, 1), 2);
    for (size_t level = 0; level < 256; level++) {
        double linear = fmax(gamma.brightness, 1) * pow((double)level * 4 / 1023, light);
        linear = linear <= knee ? linear / knee / 8 : (1 + 7 * (linear - knee) / (1 - knee)) / 8;
        shader->light_table[level] = (float)floor(1023 * pow(fmin(linear, 1), 1 / screen)) / 1023;
    }
}

static vec3s to_vector(mrw_vec3 vector)
{
    return (vec3s){{vector.x, vector.y, vector.z}};
}

static float dot(mrw_vec3 a, mrw_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* A unit vector in a bone's space. Bones are scaled evenly, so the transpose does. */
static mrw_vec3 into_bone(const mrw_transform *bone, vec3s world)
{
    vec3s local;
    for (size_t axis = 0; axis < 3; axis++)
        local.raw[axis] = bone->rows[0][axis] * world.x + bone->rows[1][axis] * world.y +
                          bone->rows[2][axis] * world.z;
    local = glms_vec3_normalize(local);
    return (mrw_vec3){local.x, local.y, local.z};
}

void stock_shade_entity(stock_shader *shader, const bench_entity *each)
{
    for (uint32_t bone = 0; bone < each->model->bone_count; bone++) {
        shader->light_directions[bone] =
            into_bone(&each->draw.bones[bone], to_vector(each->draw.light.direction));
        shader->has_chrome_axes[bone] = false;
    }
}

static float apply_row(const float row[4], mrw_vec3 point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

static inline vec3s blend(const stock_blend *point, const mrw_transform *bones, float w)
{
    vec3s sum = {0};
    for (uint32_t i = 0; i < point->count; i++) {
        const mrw_transform *bone = &bones[point->points[i].bone];
        const mrw_vec3 vector = point->points[i].vector;
        for (size_t axis = 0; axis < 3; axis++) {
            const float *row = bone->rows[axis];
            sum.raw[axis] +=
                point->shares[i] * (dot((mrw_vec3){row[0], row[1], row[2]}, vector) + w * row[3]);
        }
    }
    return sum;
}

/* Its normals go into their own bones' spaces, where light and chrome expect them. */
static void blend_part(stock_shader *shader, const mrw_transform *bones, const stock_part *part)
{
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        vec3s position = blend(&part->vertex_blends[i], bones, 1);
        shader->positions[i] = (mrw_vec3){position.x, position.y, position.z};
    }
    for (uint32_t i = 0; i < part->normal_count; i++) {
        uint32_t bone = part->normals[i].bone;
        shader->blended_normals[i] =
            (stock_point){into_bone(&bones[bone], blend(&part->normal_blends[i], bones, 0)), bone};
    }
}

void stock_shade_part(stock_shader *shader, const bench_entity *each, const stock_part *part)
{
    if (part->vertex_blends) {
        blend_part(shader, each->draw.bones, part);
        return;
    }
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        stock_point vertex = part->vertices[i];
        const mrw_transform *bone = &each->draw.bones[vertex.bone];
        shader->positions[i] = (mrw_vec3){apply_row(bone->rows[0], vertex.vector),
                                          apply_row(bone->rows[1], vertex.vector),
                                          apply_row(bone->rows[2], vertex.vector)};
    }
}

static inline stock_color color_of(const stock_shader *shader, mrw_vec3 tint, uint8_t alpha,
                                   float level)
{
    float light = 255 * shader->light_table[(int)glm_clamp(level, 0, 255)];
    return (stock_color){{(uint8_t)(tint.x * light + 0.5f), (uint8_t)(tint.y * light + 0.5f),
                          (uint8_t)(tint.z * light + 0.5f), alpha}};
}

static void light_normals(stock_shader *shader, const bench_entity *each,
                          const stock_point *normals, const stock_mesh *mesh)
{
    /* Copies, since a store of bytes would make the compiler read the originals again. */
    mrw_light light = each->draw.light;
    uint8_t alpha = each->draw.render_amount;
    uint32_t end = mesh->end_normal;
    if (mesh->flags & MRW_TEXTURE_FLAT_SHADE) {
        stock_color flat = color_of(shader, light.color, alpha, light.ambient + 0.8f * light.shade);
        for (uint32_t i = mesh->first_normal; i < end; i++)
            shader->colors[i] = flat;
        return;
    }
    float full = light.ambient + light.shade, falloff = light.shade / LAMBERT_WRAP;
    for (uint32_t i = mesh->first_normal; i < end; i++) {
        float away = dot(normals[i].vector, shader->light_directions[normals[i].bone]);
        float level = full - falloff * glm_max(0, away + (LAMBERT_WRAP - 1));
        shader->colors[i] = color_of(shader, light.color, alpha, level);
    }
}

static void find_chrome_axes(mrw_vec3 axes[2], const bench_scene *shown, const mrw_transform *bone)
{
    vec3s origin = {{bone->rows[0][3], bone->rows[1][3], bone->rows[2][3]}};
    vec3s forward = glms_vec3_sub(origin, to_vector(shown->eye));
    vec3s up = glms_vec3_cross(forward, to_vector(shown->right));
    axes[0] = into_bone(bone, glms_vec3_cross(up, forward));
    axes[1] = into_bone(bone, up);
}

void stock_shade_mesh(stock_shader *shader, const bench_scene *shown, const bench_entity *each,
                      const stock_part *part, const stock_mesh *mesh)
{
    const stock_point *normals = part->normal_blends ? shader->blended_normals : part->normals;
    light_normals(shader, each, normals, mesh);
    if (!(mesh->flags & MRW_TEXTURE_CHROME))
        return;
    for (uint32_t i = mesh->first_normal; i < mesh->end_normal; i++) {
        stock_point normal = normals[i];
        mrw_vec3 *axes = shader->chrome_axes[normal.bone];
        if (!shader->has_chrome_axes[normal.bone]) {
            find_chrome_axes(axes, shown, &each->draw.bones[normal.bone]);
            shader->has_chrome_axes[normal.bone] = true;
        }
        for (size_t axis = 0; axis < 2; axis++)
            shader->chrome[i][axis] =
                (dot(normal.vector, axes[axis]) + 1) * mesh->chrome_scale[axis];
    }
}

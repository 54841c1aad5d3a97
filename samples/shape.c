#include "shape.h"

#include <marrow/model.h>

#include <cglm/struct.h>
#include <stdlib.h>
#include <string.h>

/* What the original engine allows a submodel. */
#define MAX_POINTS 2048

/* One copy of a shape. A place on it is a number of sides round, and a number of rings along. */
typedef struct surface {
    sample_builder *builder;
    const sample_shape *shape;
    mrw_vec3 offset;
    bool mirrored;
    float sides, last_ring;
    uint32_t cuts, columns;
} surface;

static sample_ring ring_at(const surface *on, float along)
{
    along = glm_clamp(along, 0, on->last_ring);
    const sample_ring *low = &on->shape->rings.items[(size_t)floorf(along)];
    const sample_ring *high = &on->shape->rings.items[(size_t)ceilf(along)];
    float weight = along - floorf(along), scale = 1 + on->builder->bulk;
    return (sample_ring){glm_lerp(low->along, high->along, weight),
                         glm_lerp(low->depth, high->depth, weight) * scale,
                         glm_lerp(low->width, high->width, weight) * scale,
                         glm_lerp(low->shift, high->shift, weight) * scale};
}

/* The cross-section, from -1 to 1 both ways. It starts at the back and runs anticlockwise. */
static vec2s outline_at(const surface *on, float round)
{
    static const vec2s box[] = {{{-1, -1}}, {{1, -1}}, {{1, 1}}, {{-1, 1}}, {{-1, -1}}};
    round = fmodf(round + on->sides, on->sides);
    if (on->shape->sides == 0)
        return glms_vec2_lerp(box[(size_t)round], box[(size_t)round + 1], round - floorf(round));
    float angle = 2 * GLM_PIf * round / on->sides;
    vec2s circle = {{-cosf(angle), -sinf(angle)}};
    float to_square = 1 / fmaxf(fabsf(circle.x), fabsf(circle.y));
    return glms_vec2_scale(circle, glm_lerp(1, to_square, on->shape->square));
}

static vec3s point_at(const surface *on, float round, float along)
{
    sample_ring ring = ring_at(on, along);
    vec2s outline = outline_at(on, round);
    return (vec3s){{outline.x * ring.depth + ring.shift, outline.y * ring.width, ring.along}};
}

static vec3s normal_at(const surface *on, float round, float along)
{
    float step = 0.5f / (float)on->cuts;
    /* At a pole the ring is a point, so its direction is taken from a little way off. */
    float inside = glm_clamp(along, 0.01f, on->last_ring - 0.01f);
    vec3s across =
        glms_vec3_sub(point_at(on, round + step, inside), point_at(on, round - step, inside));
    vec3s up = glms_vec3_sub(point_at(on, round, along + step), point_at(on, round, along - step));
    return glms_vec3_normalize(glms_vec3_cross(glms_vec3_normalize(across), up));
}

/* From the shape's upright space to its bone's. */
static mrw_vec3 orient(const surface *on, vec3s vector, mrw_vec3 origin)
{
    if (on->shape->axis == FORWARD)
        vector = (vec3s){{vector.z, vector.y, vector.x}};
    else if (on->shape->axis == SIDEWAYS)
        vector = (vec3s){{vector.y, vector.z, vector.x}};
    float y = vector.y + origin.y;
    return (mrw_vec3){vector.x + origin.x, on->mirrored ? -y : y, vector.z + origin.z};
}

static sample_corner make_corner(const surface *on, vec3s point, vec3s normal, uint32_t panel,
                                 vec2s in_panel)
{
    const sample_shape *shape = on->shape;
    const sample_builder *builder = on->builder;
    const sample_skin *skin = builder->skins[shape->skin];
    mrw_vec3 origin = {shape->at.x + on->offset.x, shape->at.y + on->offset.y,
                       shape->at.z + on->offset.z};
    bool twin = on->mirrored && shape->bone >= builder->first_left_bone;
    /* A texel's margin keeps the neighbouring panel out of the filter. */
    float s = glm_lerp(1, (float)skin->panel_width - 1, in_panel.x);
    sample_corner corner = {
        .position = orient(on, point, origin),
        .normal = orient(on, normal, (mrw_vec3){0}),
        .s = (int16_t)(lroundf(s) + (long)(panel * skin->panel_width)),
        .t = (int16_t)lroundf(glm_lerp(1, (float)skin->height - 1, in_panel.y)),
        .bone = (uint8_t)(shape->bone + (twin ? builder->left_bone_count : 0)),
    };
    if (builder->weigh)
        builder->weigh(&corner);
    return corner;
}

/* The corner of a quad that lies `right` and `up`, 0 or 1 each, from its first. */
static sample_corner side_corner(const surface *on, uint32_t column, uint32_t row, uint32_t right,
                                 uint32_t up)
{
    bool box = on->shape->sides == 0;
    float cuts = (float)on->cuts;
    float round = (float)(column + right) / cuts, along = (float)(row + up) / cuts;
    vec3s normal = normal_at(on, box ? ((float)column + 0.5f) / cuts : round,
                             box || on->shape->creased ? ((float)row + 0.5f) / cuts : along);
    vec3s point = point_at(on, round, along);
    float top = ring_at(on, on->last_ring).along, bottom = ring_at(on, 0).along;
    vec2s in_panel = {
        {box ? (float)(column % on->cuts + right) / cuts : fabsf(2 * round / on->sides - 1),
         (top - point.z) / (top - bottom)}};
    return make_corner(on, point, normal, on->shape->panel, in_panel);
}

static vec3s to_vector(mrw_vec3 vector)
{
    return (vec3s){{vector.x, vector.y, vector.z}};
}

/* Winds the triangle clockwise as seen from where its normals point, or drops it if it is empty. */
static void add_triangle(const surface *on, sample_corner a, sample_corner b, sample_corner c)
{
    vec3s first = to_vector(a.position);
    vec3s area = glms_vec3_cross(glms_vec3_sub(to_vector(b.position), first),
                                 glms_vec3_sub(to_vector(c.position), first));
    if (glms_vec3_norm(area) < 1e-6f)
        return;
    vec3s outside =
        glms_vec3_add(to_vector(a.normal), glms_vec3_add(to_vector(b.normal), to_vector(c.normal)));
    bool clockwise = glms_vec3_dot(area, outside) < 0;
    sample_corner triangle[] = {a, clockwise ? b : c, clockwise ? c : b};
    sample_append(&on->builder->corners[on->builder->part][on->shape->skin], triangle,
                  sizeof triangle);
}

/* Makes room for some rings of points, in a new body part if need be. */
static void reserve_rings(const surface *on, uint32_t rings)
{
    sample_builder *builder = on->builder;
    builder->points += rings * on->columns;
    if (builder->points <= MAX_POINTS)
        return;
    builder->points = 2 * on->columns;
    builder->part++;
    sample_require(builder->part < SAMPLE_MAX_PARTS, "a model has too many body parts");
}

static void add_band(const surface *on, uint32_t row)
{
    reserve_rings(on, row == 0 || on->shape->creased ? 2 : 1);
    for (uint32_t column = 0; column < on->columns; column++) {
        sample_corner upper_left = side_corner(on, column, row, 0, 1);
        sample_corner lower_right = side_corner(on, column, row, 1, 0);
        add_triangle(on, side_corner(on, column, row, 0, 0), upper_left, lower_right);
        add_triangle(on, lower_right, upper_left, side_corner(on, column, row, 1, 1));
    }
}

static sample_corner cap_corner(const surface *on, uint32_t column, float along)
{
    float round = (float)column / (float)on->cuts;
    vec2s outline = outline_at(on, round);
    return make_corner(on, point_at(on, round, along), (vec3s){{0, 0, along > 0 ? 1 : -1}},
                       on->shape->panel + on->shape->cap,
                       (vec2s){{(1 + outline.y) / 2, (1 - outline.x) / 2}});
}

static void add_cap(const surface *on, float along)
{
    reserve_rings(on, 1);
    for (uint32_t column = 1; column + 1 < on->columns; column++)
        add_triangle(on, cap_corner(on, 0, along), cap_corner(on, column, along),
                     cap_corner(on, column + 1, along));
}

static void add_shape(sample_builder *builder, const sample_shape *shape, mrw_vec3 offset,
                      bool mirrored)
{
    uint32_t sides = shape->sides ? shape->sides : 4, bands = (uint32_t)shape->rings.count - 1;
    uint32_t cuts = builder->extra_cuts + 1;
    surface on = {builder, shape, offset, mirrored, (float)sides, (float)bands, cuts, sides * cuts};
    for (uint32_t row = 0; row < bands * cuts; row++)
        add_band(&on, row);
    if (!shape->open) {
        add_cap(&on, 0);
        add_cap(&on, on.last_ring);
    }
}

void sample_add_shapes(sample_builder *builder, sample_shapes shapes, mrw_vec3 offset)
{
    for (size_t i = 0; i < shapes.count; i++) {
        add_shape(builder, &shapes.items[i], offset, false);
        if (shapes.items[i].paired)
            add_shape(builder, &shapes.items[i], offset, true);
    }
}

/* One mesh for each skin that the part uses. */
static sample_submodel gather_meshes(const sample_buffer *corners, sample_mesh *meshes)
{
    sample_submodel submodel = {.name = "shapes", .meshes = meshes};
    for (int32_t skin = 0; skin < SAMPLE_MAX_SKINS; skin++) {
        uint32_t triangles = (uint32_t)(corners[skin].size / (3 * sizeof(sample_corner)));
        if (triangles > 0)
            meshes[submodel.mesh_count++] = (sample_mesh){corners[skin].data, triangles, skin};
    }
    return submodel;
}

/* A box round the corners of one bone. False if it has none. */
static bool fit_hitbox(const sample_builder *builder, const sample_model *model, uint32_t bone,
                       mrw_mdl_hitbox *hitbox)
{
    mat4s to_bone = GLMS_MAT4_IDENTITY_INIT;
    if (model->pose_to_bone) {
        memcpy(&to_bone, &model->pose_to_bone[bone], sizeof(mrw_transform));
        to_bone = glms_mat4_transpose(to_bone);
    }
    vec3s min = glms_vec3_broadcast(FLT_MAX), max = glms_vec3_broadcast(-FLT_MAX);
    for (uint32_t i = 0; i < (builder->part + 1) * SAMPLE_MAX_SKINS; i++) {
        const sample_buffer *mesh = &builder->corners[i / SAMPLE_MAX_SKINS][i % SAMPLE_MAX_SKINS];
        const sample_corner *corners = mesh->data;
        for (size_t j = 0; j < mesh->size / sizeof *corners; j++) {
            if (corners[j].bone != bone)
                continue;
            vec3s point = glms_mat4_mulv3(to_bone, to_vector(corners[j].position), 1);
            min = glms_vec3_minv(min, point);
            max = glms_vec3_maxv(max, point);
        }
    }
    *hitbox = (mrw_mdl_hitbox){(int32_t)bone,
                               builder->hit_groups ? builder->hit_groups[bone] : 0,
                               {min.x, min.y, min.z},
                               {max.x, max.y, max.z}};
    return min.x <= max.x;
}

sample_files sample_build(sample_builder *builder, sample_model model)
{
    mrw_rgb palette[256];
    sample_mix_palette(builder->scheme, palette);
    sample_texture textures[SAMPLE_MAX_SKINS];
    uint32_t skins = 0;
    for (; skins < SAMPLE_MAX_SKINS && builder->skins[skins]; skins++)
        textures[skins] = sample_paint(builder->skins[skins], palette);

    sample_mesh meshes[SAMPLE_MAX_PARTS][SAMPLE_MAX_SKINS];
    sample_submodel submodels[SAMPLE_MAX_PARTS];
    sample_body_part parts[SAMPLE_MAX_PARTS];
    for (uint32_t part = 0; part <= builder->part; part++) {
        submodels[part] = gather_meshes(builder->corners[part], meshes[part]);
        parts[part] = (sample_body_part){"body", &submodels[part], 1};
    }
    mrw_mdl_hitbox hitboxes[MRW_MAX_BONES];
    for (uint32_t bone = 0; bone == 0 || bone < model.bone_count; bone++)
        model.hitbox_count += fit_hitbox(builder, &model, bone, &hitboxes[model.hitbox_count]);
    model.hitboxes = hitboxes;
    model.textures = textures;
    model.texture_count = skins;
    model.body_parts = parts;
    model.body_part_count = builder->part + 1;
    sample_files files = sample_write(&model);

    for (uint32_t skin = 0; skin < skins; skin++) {
        free((void *)textures[skin].indices);
        for (uint32_t part = 0; part <= builder->part; part++)
            free(builder->corners[part][skin].data);
    }
    return files;
}

#include "addons/authoring/unwrap.h"

#include "core/base/base.h"
#include "core/base/geometry.h"
#include "core/base/memory.h"
#include "core/renderer/renderer.h"

#define MAX_PIXEL_VISITS (64.0 * MRW_MAX_UNWRAP_SIDE * MRW_MAX_UNWRAP_SIDE)

/* Gives each chart its place, and leaves it empty. */
static void plan_charts(mrw_unwrap *unwrap, const mrw_model *model, const uint16_t *textures)
{
    for (uint32_t i = 0; i < model->mesh_count; i++)
        unwrap->charts[textures[model->meshes[i].skin_reference]].count +=
            model->meshes[i].index_count;
    for (uint32_t i = 0, first = 0; i < unwrap->chart_count; i++) {
        uint32_t count = unwrap->charts[i].count;
        const mrw_texture_info *texture = &model->textures[i].info;
        unwrap->charts[i] = (mrw_chart){texture->width, texture->height, first, 0};
        first += count;
    }
}

static mrw_solid_corner pose_corner(const mrw_vertex *vertex, const mrw_transform *bones)
{
    vec3 stored = {vertex->normal[0], vertex->normal[1], vertex->normal[2]}, normal;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = glm_vec3_dot((float *)bones[vertex->normal_bone].rows[axis], stored);
    glm_vec3_normalize(normal);
    mrw_solid_corner corner = {
        mrw_transform_point(&bones[vertex->bone], mrw_vec3_from(vertex->position)),
        mrw_vec3_from(normal)};
    bool finite = mrw_vec3_is_finite(corner.position) && mrw_vec3_is_finite(corner.normal);
    return finite ? corner : (mrw_solid_corner){0};
}

static void lay_out(mrw_unwrap *unwrap, const mrw_model *model, uint32_t skin,
                    const mrw_geometry *geometry, mrw_solid_corner *solid)
{
    const uint16_t *textures = mrw_select_skin(model, skin);
    plan_charts(unwrap, model, textures);
    mrw_transform bones[MRW_MAX_BONES];
    mrw_model_rest_pose(model, bones);
    for (const mrw_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        mrw_chart *chart = &unwrap->charts[textures[mesh->skin_reference]];
        float width = mesh->half_float_uv ? 1 : (float)chart->width;
        float height = mesh->half_float_uv ? 1 : (float)chart->height;
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            const mrw_vertex *vertex =
                &geometry->vertices[mesh->base_vertex + geometry->indices[mesh->first_index + i]];
            uint32_t place = chart->first + chart->count++;
            solid[place] = pose_corner(vertex, bones);
            unwrap->corners[place] =
                (mrw_flat_corner){vertex->texel[0] / width, vertex->texel[1] / height, 0};
        }
    }
}

static bool fill(mrw_unwrap *unwrap, mrw_model *model, uint32_t skin, const mrw_profile *profile,
                 mrw_error *error)
{
    const mrw_allocator *allocator = &unwrap->allocator;
    size_t path_size = strlen(model->info.path) + 1;
    unwrap->path = mrw_allocate(allocator, path_size, 1, error);
    unwrap->chart_count = model->info.texture_count;
    unwrap->charts = mrw_allocate_zeroed(allocator, unwrap->chart_count, sizeof(mrw_chart), error);
    unwrap->corners = mrw_allocate(allocator, model->index_count, sizeof(mrw_flat_corner), error);
    mrw_solid_corner *solid = mrw_allocate(allocator, model->index_count, sizeof *solid, error);
    mrw_geometry geometry;
    bool filled =
        unwrap->path && unwrap->charts && unwrap->corners && solid &&
        mrw_geometry_build(&geometry, model, MRW_LAYER_SURFACE, profile, allocator, error);
    if (filled) {
        memcpy(unwrap->path, model->info.path, path_size);
        lay_out(unwrap, model, skin, &geometry, solid);
        mrw_geometry_release(&geometry, allocator);
        filled =
            mrw_shade_by_curvature(solid, unwrap->corners, model->index_count, allocator, error);
    }
    mrw_release(allocator, solid);
    return filled;
}

mrw_unwrap *mrw_unwrap_model(mrw_model *model, uint32_t skin, const mrw_profile *profile,
                             const mrw_allocator *allocator, mrw_error *error)
{
    if (skin > 0 && skin >= model->info.skin_count) {
        mrw_set_error(error, MRW_ERROR_MISUSE, "%s has no skin %u; it has %u, numbered from 0",
                      model->info.path, skin, model->info.skin_count);
        return NULL;
    }
    mrw_unwrap *unwrap = mrw_allocate_zeroed(allocator, 1, sizeof *unwrap, error);
    if (!unwrap)
        return NULL;
    unwrap->allocator = *allocator;
    if (fill(unwrap, model, skin, profile, error))
        return unwrap;
    mrw_unwrap_destroy(unwrap);
    return NULL;
}

void mrw_unwrap_destroy(mrw_unwrap *unwrap)
{
    if (!unwrap)
        return;
    mrw_allocator allocator = unwrap->allocator;
    mrw_release(&allocator, unwrap->path);
    mrw_release(&allocator, unwrap->charts);
    mrw_release(&allocator, unwrap->corners);
    mrw_release(&allocator, unwrap);
}

uint32_t mrw_unwrap_get_triangle_count(const mrw_unwrap *unwrap, uint32_t texture)
{
    return texture < unwrap->chart_count ? unwrap->charts[texture].count / 3 : 0;
}

bool mrw_check_pixel_visits(double visits, mrw_error *error)
{
    return visits <= MAX_PIXEL_VISITS ||
           MRW_FAIL(error, MRW_ERROR_LIMIT,
                    "its triangles repeat it over %.0f million pixels, and the limit is %.0f "
                    "million; ask for a smaller image",
                    visits / 1e6, MAX_PIXEL_VISITS / 1e6);
}

static uint32_t scale_side(uint32_t side, const mrw_chart *chart, uint32_t longer_side)
{
    uint64_t longer = MRW_MAX(chart->width, chart->height);
    uint64_t scaled = longer_side ? ((uint64_t)side * longer_side + longer / 2) / longer : side;
    return (uint32_t)MRW_MIN(MRW_MAX(scaled, MRW_MIN_UNWRAP_SIDE), MRW_MAX_UNWRAP_SIDE);
}

static bool check_request(const mrw_unwrap *unwrap, const mrw_unwrap_image_desc *desc,
                          mrw_error *error)
{
    if (desc->texture >= unwrap->chart_count)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "%s has no texture %u", unwrap->path,
                        desc->texture);
    if (desc->content != MRW_UNWRAP_WIREFRAME && desc->content != MRW_UNWRAP_EDGES)
        return MRW_FAIL(error, MRW_ERROR_MISUSE, "content is not an mrw_unwrap_content");
    return (desc->scratches >= 0 && desc->scratches <= 1) ||
           MRW_FAIL(error, MRW_ERROR_MISUSE, "scratches must be from 0 to 1");
}

mrw_unwrap_image *mrw_unwrap_draw_sized(const mrw_unwrap *unwrap, const mrw_unwrap_image_desc *desc,
                                        size_t desc_size, mrw_error *error)
{
    mrw_unwrap_image_desc wanted;
    mrw_read_descriptor(&wanted, sizeof wanted, desc, desc_size);
    if (!check_request(unwrap, &wanted, error))
        return NULL;

    const mrw_chart *chart = &unwrap->charts[wanted.texture];
    uint32_t width = scale_side(chart->width, chart, wanted.longer_side);
    uint32_t height = scale_side(chart->height, chart, wanted.longer_side);
    mrw_unwrap_image *image =
        mrw_allocate_zeroed(&unwrap->allocator, 1, sizeof *image + width * height * 4, error);
    if (!image)
        return NULL;
    *image = (mrw_unwrap_image){(uint8_t *)(image + 1), width, height};
    if (wanted.content == MRW_UNWRAP_EDGES
            ? mrw_bake_edges(unwrap, chart, wanted.scratches, image, error)
            : mrw_draw_wireframe(unwrap, chart, image, error))
        return image;
    mrw_locate_error(error, "%s: texture %u", unwrap->path, wanted.texture);
    mrw_unwrap_release_image(unwrap, image);
    return NULL;
}

void mrw_unwrap_release_image(const mrw_unwrap *unwrap, mrw_unwrap_image *image)
{
    mrw_release(&unwrap->allocator, image);
}

mrw_unwrap *mrw_unwrap_create(const mrw_renderer *renderer, mrw_model_id model, uint32_t skin,
                              mrw_error *error)
{
    mrw_model *found = mrw_cache_get_drawable(&renderer->models, model, error);
    return found ? mrw_unwrap_model(found, skin, renderer->look.profile,
                                    &renderer->device.allocator, error)
                 : NULL;
}

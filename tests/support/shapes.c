#include "support/shapes.h"

#include "support/testing.h"

#include <string.h>

static const sample_corner corners[] = {{.position = {0, 0, 0}, .normal = {1, 0, 0}},
                                        {.position = {0, 1, 0}, .normal = {1, 0, 0}},
                                        {.position = {0, 0, 2}, .normal = {1, 0, 0}}};
static const sample_mesh triangle = {corners, 1, 0};
static const sample_submodel triangle_submodel = {"triangle", &triangle, 1};
const sample_body_part test_triangle_part = {"body", &triangle_submodel, 1};

sample_files test_write_triangle(sample_model model)
{
    if (model.body_part_count == 0) {
        model.body_parts = &test_triangle_part;
        model.body_part_count = 1;
    }
    return sample_write(&model);
}

sample_files test_write_meshes(const char *name, const char *letters)
{
    static const char initials[] = "omca";
    static const sample_texture textures[] = {{.name = "opaque"},
                                              {.name = "masked", .flags = MRW_TEXTURE_MASKED},
                                              {.name = "chrome", .flags = MRW_TEXTURE_CHROME},
                                              {.name = "additive", .flags = MRW_TEXTURE_ADDITIVE}};
    sample_mesh meshes[64];
    sample_submodel submodel = {.meshes = meshes, .mesh_count = (uint32_t)strlen(letters)};
    REQUIRE(submodel.mesh_count <= COUNT_OF(meshes));
    for (uint32_t i = 0; i < submodel.mesh_count; i++)
        meshes[i] = (sample_mesh){corners, 1, (int32_t)strcspn(initials, (char[]){letters[i], 0})};
    return sample_write(&(sample_model){.name = name,
                                        .body_parts = &(sample_body_part){"body", &submodel, 1},
                                        .body_part_count = 1,
                                        .textures = textures,
                                        .texture_count = COUNT_OF(textures)});
}

#include "client/test_quad.h"

#include "client/state.h"

enum {
    SKIN_SIDE = 16
};

typedef struct quad_file {
    mrw_mdl_header header;
    mrw_mdl_bone bone;
    mrw_mdl_body_part part;
    mrw_mdl_submodel submodel;
    mrw_mdl_mesh mesh;
    mrw_mdl_texture texture;
    mrw_vec3 vertices[4], normal;
    int16_t skin_family, fan;
    mrw_mdl_corner corners[4];
    int16_t end_of_commands;
    uint8_t point_bones[4];
    uint8_t pixels[SKIN_SIDE * SKIN_SIDE];
    mrw_rgb palette[256];
} quad_file;

#define AT(member) ((int32_t)offsetof(quad_file, member))

static const quad_file blank_quad = {
    .header = {.magic = {'I', 'D', 'S', 'T'},
               .version = MRW_MDL_VERSION,
               .length = sizeof(quad_file),
               .bones = {1, AT(bone)},
               .textures = {1, AT(texture)},
               .pixel_data = AT(pixels),
               .skin_references = 1,
               .skin_families = {1, AT(skin_family)},
               .body_parts = {1, AT(part)}},
    .bone = {.parent = -1, .controllers = {-1, -1, -1, -1, -1, -1}},
    .part = {.submodel_count = 1, .base = 1, .submodels = AT(submodel)},
    .submodel = {.meshes = {1, AT(mesh)},
                 .vertices = {4, AT(point_bones), AT(vertices)},
                 .normals = {1, AT(point_bones), AT(normal)}},
    .mesh = {.triangle_count = 2, .commands = AT(fan), .normal_count = 1},
    .texture = {"quad", MRW_TEXTURE_FULLBRIGHT, SKIN_SIDE, SKIN_SIDE, AT(pixels)},
    /* With no camera these are device coordinates: the whole viewport, in front of everything. */
    .vertices = {{-1, 1, -0.999f}, {1, 1, -0.999f}, {1, -1, -0.999f}, {-1, -1, -0.999f}},
    .normal = {0, 0, 1},
    .fan = -4,
    .corners = {{0, 0, 1, 1},
                {1, 0, SKIN_SIDE - 1, 1},
                {2, 0, SKIN_SIDE - 1, SKIN_SIDE - 1},
                {3, 0, 1, SKIN_SIDE - 1}},
    .palette = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}},
};

static mrw_model_id load_quad(mrw_renderer *renderer)
{
    quad_file quad = blank_quad;
    for (int y = 0; y < SKIN_SIDE; y++)
        for (int x = 0; x < SKIN_SIDE; x++)
            quad.pixels[y * SKIN_SIDE + x] = (uint8_t)(2 * (2 * y / SKIN_SIDE) + 2 * x / SKIN_SIDE);
    return mrw_model_load_memory(renderer, &(mrw_memory_file){"*test_quad", &quad, sizeof quad}, 1,
                                 NULL);
}

void test_quad_draw(client_plugin *plugin)
{
    mrw_renderer *renderer = plugin->renderer;
    if (!mrw_interceptor_prepare(plugin->interceptor, NULL))
        return;
    if (!mrw_model_get_info(renderer, plugin->test_quad))
        plugin->test_quad = load_quad(renderer);

    const mrw_transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    mrw_pass_desc pass = {.kind = MRW_PASS_IMMEDIATE, .viewport = {16, 16, 64, 64}};
    mrw_draw_desc draw = {.model = plugin->test_quad,
                          .bones = &identity,
                          .light = {.ambient = 255},
                          .culling = MRW_CULL_NONE};
    mrw_interceptor_begin_pass(plugin->interceptor, MRW_PASS_IMMEDIATE);
    if (!mrw_begin_pass(renderer, &pass, NULL))
        return;
    mrw_draw(renderer, &draw, NULL);
    mrw_end_pass(renderer, NULL);
}

#include "flag_model.h"

#define CORNER(y, z)                                                                               \
    {                                                                                              \
        .position = {0, y, z}, .normal = { 1, 0, 0 }                                               \
    }
#define RECTANGLE(y)                                                                               \
    CORNER(-(y), 0), CORNER(-(y), 16), CORNER(y, 16), CORNER(-(y), 0), CORNER(y, 16), CORNER(y, 0)

sample_model flag_model(const char *name)
{
    static const sample_corner wide[] = {RECTANGLE(8)}, narrow[] = {RECTANGLE(4)};
    static const sample_mesh meshes[] = {{wide, 2, 0}, {narrow, 2, 0}};
    static const sample_submodel submodels[] = {{"wide", &meshes[0], 1}, {"narrow", &meshes[1], 1}};
    static const sample_body_part part = {"cloth", submodels, 2};
    static const sample_bone bone = {.name = "pole", .parent = -1};
    static const sample_key keys[] = {{{0, 0, 0}}, {{0, 0, 8}}, {{0, 0, 16}}};
    static const sample_sequence sequences[] = {
        {.label = "hang", .fps = 1}, {.label = "rise", .fps = 30, .frame_count = 3, .keys = keys}};
    static const mrw_rgb red = {255, 0, 0}, green = {0, 255, 0};
    static const sample_texture textures[] = {
        {.name = "red.bmp", .palette = &red, .palette_count = 1},
        {.name = "green.bmp", .palette = &green, .palette_count = 1}};
    static const int16_t skins[] = {0, 1};
    return (sample_model){.name = name,
                          .bones = &bone,
                          .bone_count = 1,
                          .sequences = sequences,
                          .sequence_count = 2,
                          .body_parts = &part,
                          .body_part_count = 1,
                          .textures = textures,
                          .texture_count = 2,
                          .skins = skins,
                          .skin_count = 2,
                          .skin_reference_count = 1};
}

#include "quads.h"

#include <stdio.h>

#define MAX_QUADS 16

void quad_corners(const quad *square, const sample_texture *texture, sample_corner corners[6])
{
    static const int clockwise[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const int16_t whole[4] = {0, 0, (int16_t)texture->width, (int16_t)texture->height};
    const int16_t *texels = square->texels[2] || square->texels[3] ? square->texels : whole;
    float half = square->size != 0 ? square->size / 2 : 8;
    for (int i = 0; i < 6; i++) {
        const int *corner = clockwise[square->faces_away ? 5 - i : i];
        corners[i] = (sample_corner){
            .position = {square->x + (corner[0] ? half : -half),
                         square->y + (corner[1] ? -half : half), square->z},
            .normal = square->normal,
            .s = texels[corner[0] * 2],
            .t = texels[corner[1] * 2 + 1],
            .bone = square->bone,
            .has_normal_bone = true,
            .normal_bone = square->normal_bone,
        };
    }
}

mrw_draw_desc load_model(sample_model model)
{
    static unsigned serial;
    char name[32];
    snprintf(name, sizeof name, "model%u.mdl", serial++);
    model.name = name;
    return (mrw_draw_desc){.model = test_load_files(canvas.renderer, sample_write(&model)),
                           .light = {.ambient = 255}};
}

static mrw_draw_desc load(const quad *quads, uint32_t count, bool as_bodies)
{
    static const sample_bone bones[] = {{.name = "first", .parent = -1},
                                        {.name = "second", .parent = -1}};
    sample_corner corners[MAX_QUADS][6];
    sample_mesh meshes[MAX_QUADS];
    sample_submodel submodels[MAX_QUADS];
    sample_texture textures[MAX_QUADS];
    mrw_rgb colors[MAX_QUADS];
    bool two_bones = false;
    REQUIRE(count <= MAX_QUADS);
    for (uint32_t i = 0; i < count; i++) {
        const quad *square = &quads[i];
        colors[i] = square->color.r || square->color.g || square->color.b ? square->color : WHITE;
        sample_texture plain = {.width = 1, .height = 1, .palette = &colors[i], .palette_count = 1};
        textures[i] = square->texture ? *square->texture : plain;
        textures[i].flags |= square->flags;
        quad_corners(square, &textures[i], corners[i]);
        meshes[i] = (sample_mesh){corners[i], 2, (int32_t)i};
        submodels[i] = (sample_submodel){.meshes = &meshes[i], .mesh_count = as_bodies ? 1 : count};
        two_bones |= square->bone || square->normal_bone;
    }
    /* Bodies can be instanced together only if they share a skin. */
    for (uint32_t i = 0; as_bodies && i < count; i++)
        meshes[i].skin_reference = 0;
    sample_body_part part = {.submodels = submodels, .submodel_count = as_bodies ? count : 1};
    return load_model((sample_model){.bones = bones,
                                     .bone_count = two_bones ? 2 : 1,
                                     .body_parts = &part,
                                     .body_part_count = 1,
                                     .textures = textures,
                                     .texture_count = count});
}

mrw_draw_desc load_quads(const quad *quads, size_t count)
{
    return load(quads, (uint32_t)count, false);
}

mrw_draw_desc load_bodies(const quad *quads, size_t count)
{
    return load(quads, (uint32_t)count, true);
}

const sample_texture *half_hole(mrw_rgb solid)
{
    static const uint8_t indices[] = {0, 0, 255, 255};
    static mrw_rgb palette[256] = {[255] = {255, 0, 255}};
    static const sample_texture texture = {.flags = MRW_TEXTURE_MASKED,
                                           .width = 4,
                                           .height = 1,
                                           .indices = indices,
                                           .palette = palette};
    palette[0] = solid;
    return &texture;
}

mrw_transform moved_to(float x, float y, float z)
{
    return (mrw_transform){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

GLuint host_texture(const uint8_t *rgba, uint32_t width, uint32_t height, GLint filter)
{
    const mrw_gl_api *gl = &canvas.gl;
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, rgba);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                      filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    if (filter == GL_LINEAR_MIPMAP_LINEAR)
        gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

GLuint plain_texture(mrw_rgb rgb)
{
    return host_texture((const uint8_t[]){rgb.r, rgb.g, rgb.b, 255}, 1, 1, GL_LINEAR);
}

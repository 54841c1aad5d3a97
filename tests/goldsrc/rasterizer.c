/* The fake engine's pixels on a real context, with glBegin, as a reference. It leaves out entity
 * lights, and pushes a shell along each corner's own normal, which is the engines' way only on flat
 * models. */
#include "model_engine.h"
#include "pixel/formulas.h"

#include <math.h>
#include <stdlib.h>

#define TEXTURE_MAX_ANISOTROPY 0x84FE

static mrw_vec3 apply(const mrw_transform *bone, mrw_vec3 v, float weight)
{
    float out[3];
    for (int i = 0; i < 3; i++) {
        const float *row = bone->rows[i];
        out[i] = row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3] * weight;
    }
    return (mrw_vec3){out[0], out[1], out[2]};
}

static void set_lit_color(mrw_vec3 normal, uint32_t flags)
{
    const mrw_light *light = &engine.light;
    float opacity = engine.opacity;
    double cosine = normal.x * light->direction.x + normal.y * light->direction.y +
                    normal.z * light->direction.z;
    double level = flags & MRW_TEXTURE_FLAT_SHADE
                       ? light->ambient + 0.8 * light->shade
                       : light_level(light->ambient, light->shade, cosine);
    mrw_gamma gamma = {mrw_fake_value("gamma"), 2, 2.5f, mrw_fake_value("brightness")};
    float lit = (float)brightness(engine.host, gamma, level);
    if (engine.render_mode == MRW_RENDER_ADDITIVE)
        engine.gl.Color4f(opacity, opacity, opacity, opacity);
    else
        engine.gl.Color4f(light->color.x * lit, light->color.y * lit, light->color.z * lit,
                          opacity);
}

static texel_position find_chrome(mrw_vec3 normal, const mrw_transform *bone)
{
    mrw_camera camera = mrw_camera_perspective(&engine.camera);
    float phase = (float)engine.time * mrw_fake_value("r_glowshellfreq");
    mrw_vec3 swirl = {4000 * cosf(phase), 4000 * sinf(phase), 4000 * cosf(0.33f * phase)};
    return chrome_texel(normal, apply(bone, (mrw_vec3){0}, 1),
                        engine.forced_flags ? swirl : engine.camera.origin,
                        (mrw_vec3){camera.view[0], camera.view[4], camera.view[8]});
}

static mrw_vec3 place_vertex(int16_t vertex)
{
    const mrw_mdl_points *vertices = &engine.submodel->vertices;
    uint8_t *file = (uint8_t *)engine.header;
    return apply(&engine.bones[file[vertices->bones + vertex]],
                 RECORDS(mrw_vec3, file, vertices->vectors)[vertex], 1);
}

static void draw_corner(mrw_mdl_corner corner, const mrw_mdl_texture *texture, uint32_t flags)
{
    const mrw_mdl_points *normals = &engine.submodel->normals;
    uint8_t *file = (uint8_t *)engine.header;
    const mrw_transform *bone = &engine.light_bones[file[normals->bones + corner.normal]];
    mrw_vec3 normal = apply(bone, RECORDS(mrw_vec3, file, normals->vectors)[corner.normal], 0);
    mrw_vec3 at = place_vertex(corner.vertex);

    const engine_entity_state *state = &engine.entity->base.current;
    if (engine.forced_flags) {
        float push =
            (float)state->render_amount * (engine.host == MRW_SHADING_XASH3D ? 1.0f / 128 : 0.05f);
        at = (mrw_vec3){at.x + normal.x * push, at.y + normal.y * push, at.z + normal.z * push};
        engine.gl.Color3ub(state->render_color.r, state->render_color.g, state->render_color.b);
    } else {
        set_lit_color(normal, flags);
    }
    texel_position texel = flags & MRW_TEXTURE_CHROME ? find_chrome(normal, bone)
                                                      : (texel_position){corner.s, corner.t};
    engine.gl.TexCoord2d(texel.s / texture->width, texel.t / texture->height);
    engine.gl.Vertex3f(at.x, at.y, at.z);
}

static void draw_mesh(const mrw_mdl_mesh *mesh, const mrw_mdl_texture *texture)
{
    const mrw_gl_api *gl = &engine.gl;
    uint32_t flags = texture->flags | (uint32_t)engine.forced_flags;
    bool adds = (flags & MRW_TEXTURE_ADDITIVE) && engine.render_mode == MRW_RENDER_NORMAL;
    if (flags & MRW_TEXTURE_MASKED) {
        gl->Enable(GL_ALPHA_TEST);
        gl->AlphaFunc(GL_GREATER, 0.5f);
    }
    if (adds) {
        gl->Enable(GL_BLEND);
        gl->BlendFunc(GL_ONE, GL_ONE);
        gl->DepthMask(GL_FALSE);
    }
    const int16_t *command = RECORDS(int16_t, engine.header, mesh->commands);
    while (*command) {
        gl->Begin(*command > 0 ? GL_TRIANGLE_STRIP : GL_TRIANGLE_FAN);
        for (int left = abs(*command++); left > 0; left--, command += 4)
            draw_corner((mrw_mdl_corner){command[0], command[1], command[2], command[3]}, texture,
                        flags);
        gl->End();
    }
    gl->Disable(GL_ALPHA_TEST);
    if (adds) {
        gl->Disable(GL_BLEND);
        gl->DepthMask(GL_TRUE);
    }
}

static void draw_meshes(void)
{
    mrw_mdl_header *header = mrw_fake_texture_header(engine.header);
    const int16_t *skins = RECORDS(int16_t, header, header->skin_families.offset);
    int16_t family = engine.entity->base.current.skin;
    if (family > 0 && family < header->skin_families.count)
        skins += family * header->skin_references;
    for (int32_t i = 0; i < engine.submodel->meshes.count; i++) {
        const mrw_mdl_mesh *mesh =
            RECORDS(mrw_mdl_mesh, engine.header, engine.submodel->meshes.offset) + i;
        const mrw_mdl_texture *texture =
            RECORDS(mrw_mdl_texture, header, header->textures.offset) + skins[mesh->skin_reference];
        if (!engine.forced_flags)
            mrw_fake_bind_skin(texture->pixels);
        draw_mesh(mesh, texture);
    }
}

static void draw_flattened(const mrw_mdl_mesh *mesh)
{
    const int16_t *command = RECORDS(int16_t, engine.header, mesh->commands);
    while (*command) {
        engine.gl.Begin(*command > 0 ? GL_TRIANGLE_STRIP : GL_TRIANGLE_FAN);
        for (int left = abs(*command++); left > 0; left--, command += 4) {
            mrw_vec3 at = place_vertex(command[0]), light = engine.light.direction;
            float reach = 8 * (at.z - engine.ground);
            engine.gl.Vertex3f(at.x + light.x * reach, at.y + light.y * reach, engine.ground + 1);
        }
        engine.gl.End();
    }
}

static void draw_flattened_meshes(void)
{
    for (int32_t i = 0; i < engine.submodel->meshes.count; i++)
        draw_flattened(RECORDS(mrw_mdl_mesh, engine.header, engine.submodel->meshes.offset) + i);
}

static void draw_quad(const float *const corners[4])
{
    engine.gl.Begin(GL_QUADS);
    for (int i = 0; i < 4; i++)
        engine.gl.Vertex3fv(corners[i]);
    engine.gl.End();
}

static void draw_square(const scene_entity *entity)
{
    const mrw_gl_api *gl = &engine.gl;
    mrw_rgb tint = entity->base.current.render_color;
    mrw_vec3 at = entity->origin;
    bool is_normal = entity->base.current.render_mode == MRW_RENDER_NORMAL;
    bool is_soft = is_normal && entity->kind == ENTITY_SPRITE && engine.has_soft_sprites &&
                   engine.host == MRW_SHADING_GOLDSRC;
    if (!is_normal || is_soft) {
        gl->Enable(GL_BLEND);
        gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        gl->DepthMask(is_normal);
    }
    gl->Color4ub(tint.r, tint.g, tint.b, (GLubyte)(is_soft ? 128 : engine.opacity * 255));
    gl->Begin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        gl->TexCoord2i(i == 1 || i == 2, i > 1);
        gl->Vertex3f(at.x, at.y + (i == 1 || i == 2 ? -20.0f : 20), at.z + (i > 1 ? -20.0f : 20));
    }
    gl->End();
    gl->Disable(GL_BLEND);
    gl->DepthMask(GL_TRUE);
}

static void write_image(const uint8_t *rgba, uint32_t width, uint32_t height)
{
    engine.gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, rgba);
    engine.gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    float anisotropy = engine.host == MRW_SHADING_GOLDSRC ? mrw_fake_value("gl_ansio") : 0;
    if (anisotropy > 1)
        engine.gl.TexParameterf(GL_TEXTURE_2D, TEXTURE_MAX_ANISOTROPY, anisotropy);
}

static void write_texture(const loaded_texture *texture)
{
    static const uint8_t sprite[] = {255, 255, 255, 255, 90, 90, 90, 255,
                                     150, 150, 150, 255, 30, 30, 30, 255};
    const mrw_texture_info *info =
        mrw_model_get_texture(engine.poser, texture->model, texture->index);
    if (!info) {
        write_image(sprite, 2, 2);
        return;
    }
    uint8_t *rgba = malloc((size_t)info->width * info->height * 4);
    assert_ok(rgba && mrw_model_decode_texture(engine.poser, texture->model, texture->index,
                                               texture->colors, rgba, &test_error));
    write_image(rgba, info->width, info->height);
    free(rgba);
}

static void clear(void)
{
    mrw_offscreen_clear(engine.offscreen, (mrw_rgb){40, 60, 70}, 255);
}

const engine_rasterizer model_engine_rasterizer = {
    .clear = clear,
    .write_texture = write_texture,
    .draw_meshes = draw_meshes,
    .draw_flattened_meshes = draw_flattened_meshes,
    .draw_square = draw_square,
    .draw_quad = draw_quad,
};

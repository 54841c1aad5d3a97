#include "stock_draw.h"

#include "fail.h"
#include "stock_shade.h"

#include <buffer.h>

#include <string.h>

typedef enum blending {
    BLEND_OPAQUE,
    BLEND_TRANSLUCENT,
    BLEND_ADDITIVE
} blending;

/* A vertex in the client arrays. */
typedef struct array_vertex {
    mrw_vec3 position;
    float uv[2];
    stock_color color;
} array_vertex;

/* One texture's GL names, each 0 until it is uploaded. */
typedef GLuint team_skins[STOCK_TEAMS];

/* The baselines' GL state and scratch arrays. The rig owns it, and the scene. */
struct stock_renderer {
    const bench_scene *scene;
    bool has_gl;
    mrw_gl_api gl;
    team_skins **skins; /* by a model's index, and then a texture's */
    size_t model_count;
    sample_buffer uploaded; /* each of those names once */

    /* What GL is set to, so that nothing is set twice. */
    GLuint texture;
    blending blend;
    bool masked;

    stock_shader shader;
    array_vertex vertices[STOCK_MAX_CORNERS];
};

static GLuint upload_skin(const mrw_gl_api *gl, const mrw_renderer *renderer, mrw_model_id model,
                          uint32_t index, mrw_team_colors colors)
{
    const mrw_texture_info *info = mrw_model_get_texture(renderer, model, index);
    uint8_t *rgba = sample_allocate((size_t)info->width * info->height, 4);
    mrw_error error;
    if (!mrw_model_decode_texture(renderer, model, index, colors, rgba, &error))
        bench_fail(info->name, error.message);
    GLuint name;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)info->width, (GLsizei)info->height, 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    free(rgba);
    return name;
}

static void upload_skins(stock_renderer *stock, const mrw_renderer *renderer,
                         const bench_entity *each, const stock_part *part)
{
    mrw_model_id model = each->model->id;
    team_skins **skins = &stock->skins[model.index];
    if (!*skins)
        *skins =
            sample_allocate(mrw_model_get_info(renderer, model)->texture_count, sizeof **skins);
    for (uint32_t i = 0; i < part->mesh_count; i++) {
        uint32_t index = part->meshes[i].texture;
        GLuint *names = (*skins)[index];
        size_t team = mrw_model_get_texture(renderer, model, index)->team_colored ? each->team : 0;
        if (!names[team]) {
            names[team] = upload_skin(&stock->gl, renderer, model, index, each->draw.team_colors);
            sample_append(&stock->uploaded, &names[team], sizeof *names);
        }
        names[each->team] = names[team];
    }
}

static void set_fog(const mrw_gl_api *gl, const mrw_fog *fog)
{
    static const GLint modes[] = {GL_LINEAR, GL_LINEAR, GL_EXP, GL_EXP2};
    (fog->mode == MRW_FOG_NONE ? gl->Disable : gl->Enable)(GL_FOG);
    gl->Fogi(GL_FOG_MODE, modes[fog->mode]);
    gl->Fogfv(GL_FOG_COLOR, (GLfloat[]){fog->color.x, fog->color.y, fog->color.z, 1});
    gl->Fogf(GL_FOG_START, fog->start);
    gl->Fogf(GL_FOG_END, fog->end);
    gl->Fogf(GL_FOG_DENSITY, fog->density);
}

/* This is set once, outside any timed frame. Marrow puts back whatever of it that it changes. */
static void set_lasting_state(const stock_renderer *stock)
{
    const mrw_gl_api *gl = &stock->gl;
    gl->MatrixMode(GL_PROJECTION);
    gl->LoadMatrixf(stock->scene->pass.camera.projection);
    gl->MatrixMode(GL_MODELVIEW);
    gl->LoadMatrixf(stock->scene->pass.camera.view);
    set_fog(gl, &stock->scene->pass.fog);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->Enable(GL_CULL_FACE);
    gl->CullFace(GL_FRONT);
    gl->AlphaFunc(GL_GREATER, 0.5f);
    gl->Enable(GL_TEXTURE_2D);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->VertexPointer(3, GL_FLOAT, sizeof(array_vertex), &stock->vertices->position);
    gl->TexCoordPointer(2, GL_FLOAT, sizeof(array_vertex), stock->vertices->uv);
    gl->ColorPointer(4, GL_UNSIGNED_BYTE, sizeof(array_vertex), &stock->vertices->color);
    gl->EnableClientState(GL_VERTEX_ARRAY);
    gl->EnableClientState(GL_TEXTURE_COORD_ARRAY);
    gl->EnableClientState(GL_COLOR_ARRAY);
}

stock_renderer *stock_create(const mrw_gl_api *gl, const mrw_renderer *renderer,
                             const bench_scene *shown)
{
    stock_renderer *stock = sample_allocate(1, sizeof *stock);
    stock->scene = shown;
    stock_shader_init(&stock->shader, shown->gamma);
    if (!gl)
        return stock;
    stock->has_gl = true;
    stock->gl = *gl;
    const bench_entity *end = shown->entities + shown->entity_count;
    for (const bench_entity *each = shown->entities; each < end; each++) {
        if (each->model->id.index >= stock->model_count)
            stock->model_count = each->model->id.index + 1;
    }
    stock->skins = sample_allocate(stock->model_count, sizeof(team_skins *));
    for (const bench_entity *each = shown->entities; each < end; each++) {
        for (uint32_t part = 0; part < each->model->part_count; part++)
            upload_skins(stock, renderer, each, &each->model->parts[part]);
    }
    set_lasting_state(stock);
    return stock;
}

void stock_destroy(stock_renderer *stock)
{
    if (!stock)
        return;
    if (stock->has_gl)
        stock->gl.DeleteTextures((GLsizei)(stock->uploaded.size / sizeof(GLuint)),
                                 stock->uploaded.data);
    for (size_t i = 0; i < stock->model_count; i++)
        free(stock->skins[i]);
    free(stock->skins);
    free(stock->uploaded.data);
    free(stock);
}

static void set_raster(stock_renderer *stock, blending blend, bool masked)
{
    const mrw_gl_api *gl = &stock->gl;
    if (masked != stock->masked)
        (masked ? gl->Enable : gl->Disable)(GL_ALPHA_TEST);
    if ((blend == BLEND_OPAQUE) != (stock->blend == BLEND_OPAQUE))
        (blend == BLEND_OPAQUE ? gl->Disable : gl->Enable)(GL_BLEND);
    if ((blend == BLEND_ADDITIVE) != (stock->blend == BLEND_ADDITIVE))
        gl->DepthMask(blend != BLEND_ADDITIVE);
    if (blend != stock->blend && blend == BLEND_ADDITIVE)
        gl->BlendFunc(GL_ONE, GL_ONE);
    if (blend != stock->blend && blend == BLEND_TRANSLUCENT)
        gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    stock->blend = blend;
    stock->masked = masked;
}

static void set_mesh_state(stock_renderer *stock, const bench_entity *each, const stock_mesh *mesh)
{
    blending blend = mesh->flags & MRW_TEXTURE_ADDITIVE ? BLEND_ADDITIVE : BLEND_OPAQUE;
    set_raster(stock, each->draw.render_mode == MRW_RENDER_NORMAL ? blend : BLEND_TRANSLUCENT,
               mesh->flags & MRW_TEXTURE_MASKED);
    GLuint texture = stock->skins[each->model->id.index][mesh->texture][each->team];
    if (texture != stock->texture)
        stock->gl.BindTexture(GL_TEXTURE_2D, texture);
    stock->texture = texture;
}

static uint64_t draw_runs(const stock_renderer *stock, const stock_mesh *mesh)
{
    if (!stock->has_gl)
        return mesh->run_count;
    const mrw_gl_api *gl = &stock->gl;
    const stock_shader *shader = &stock->shader;
    const stock_corner *corner = mesh->run_corners;
    bool chrome = mesh->flags & MRW_TEXTURE_CHROME;
    for (const int16_t *run = mesh->runs; *run; run++) {
        gl->Begin(*run < 0 ? GL_TRIANGLE_FAN : GL_TRIANGLE_STRIP);
        for (const stock_corner *end = corner + abs(*run); corner < end; corner++) {
            gl->TexCoord2fv(chrome ? shader->chrome[corner->normal] : corner->uv);
            gl->Color4ubv(shader->colors[corner->normal].rgba);
            gl->Vertex3fv(&shader->positions[corner->vertex].x);
        }
        gl->End();
    }
    return mesh->run_count;
}

static uint64_t draw_arrays(stock_renderer *stock, const stock_mesh *mesh)
{
    const stock_shader *shader = &stock->shader;
    const stock_corner *corners = mesh->corners;
    uint32_t count = mesh->corner_count;
    bool chrome = mesh->flags & MRW_TEXTURE_CHROME;
    if (count == 0)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        array_vertex *vertex = &stock->vertices[i];
        vertex->position = shader->positions[corners[i].vertex];
        memcpy(vertex->uv, chrome ? shader->chrome[corners[i].normal] : corners[i].uv,
               sizeof vertex->uv);
        vertex->color = shader->colors[corners[i].normal];
    }
    if (stock->has_gl)
        stock->gl.DrawRangeElements(GL_TRIANGLES, 0, count - 1, (GLsizei)mesh->index_count,
                                    GL_UNSIGNED_SHORT, mesh->indices);
    return 1;
}

static uint64_t draw_entity(stock_renderer *stock, const bench_entity *each, stock_method method)
{
    uint64_t draw_calls = 0;
    stock_shade_entity(&stock->shader, each);
    for (uint32_t i = 0; i < each->model->part_count; i++) {
        const stock_part *part = &each->model->parts[i];
        stock_shade_part(&stock->shader, each, part);
        for (const stock_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count;
             mesh++) {
            stock_shade_mesh(&stock->shader, stock->scene, each, part, mesh);
            if (stock->has_gl)
                set_mesh_state(stock, each, mesh);
            draw_calls +=
                method == STOCK_IMMEDIATE ? draw_runs(stock, mesh) : draw_arrays(stock, mesh);
        }
    }
    return draw_calls;
}

uint64_t stock_draw(stock_renderer *stock, stock_method method)
{
    uint64_t draw_calls = 0;
    for (size_t i = 0; i < stock->scene->entity_count; i++)
        draw_calls += draw_entity(stock, &stock->scene->entities[i], method);
    /* The clear before the next frame turns depth writing on, which must not come as news. */
    if (stock->has_gl)
        set_raster(stock, BLEND_OPAQUE, false);
    return draw_calls;
}

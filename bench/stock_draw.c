#include "stock_draw.h"

#include "fail.h"
#include "stock_shade.h"

#include <buffer.h>

#include <glad/gl.h>
#include <string.h>

typedef enum blending {
    OPAQUE,
    TRANSLUCENT,
    ADDITIVE
} blending;

/* A vertex in the client arrays. */
typedef struct array_vertex {
    mrw_vec3 position;
    float uv[2];
    stock_color color;
} array_vertex;

/* The baselines' GL state and scratch arrays. The rig owns it, and the scene. */
struct stock_renderer {
    const bench_scene *scene;
    bool has_gl;
    GladGLContext gl;

    /* What GL is set to, so that nothing is set twice. */
    GLuint texture;
    blending blend;
    bool masked;

    stock_shader shader;
    array_vertex vertices[STOCK_MAX_CORNERS];
};

static GLADapiproc find_function(void *offscreen, const char *name)
{
    return mrw_offscreen_get_proc_address(offscreen, name);
}

static GLuint upload_skin(const GladGLContext *gl, const mrw_renderer *renderer, mrw_model_id model,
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

static void upload_part_skins(const GladGLContext *gl, const mrw_renderer *renderer,
                              const stock_model *model, const stock_part *part)
{
    for (uint32_t i = 0; i < part->mesh_count; i++) {
        uint32_t index = part->meshes[i].texture;
        uint32_t *names = model->textures[index];
        bool team_colored = mrw_model_get_texture(renderer, model->id, index)->team_colored;
        for (size_t team = 0; team < STOCK_TEAMS && !names[team]; team++) {
            names[team] = team == 0 || team_colored
                              ? upload_skin(gl, renderer, model->id, index, bench_team_colors[team])
                              : names[0];
        }
    }
}

static void upload_skins(const GladGLContext *gl, const mrw_renderer *renderer,
                         const bench_model_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        for (uint32_t part = 0; part < set->models[i].part_count; part++)
            upload_part_skins(gl, renderer, &set->models[i], &set->models[i].parts[part]);
    }
}

/* This is set once, outside any timed frame. Marrow puts back whatever of it that it changes. */
static void set_lasting_state(const stock_renderer *stock)
{
    const GladGLContext *gl = &stock->gl;
    gl->MatrixMode(GL_PROJECTION);
    gl->LoadMatrixf(stock->scene->camera.projection);
    gl->MatrixMode(GL_MODELVIEW);
    gl->LoadMatrixf(stock->scene->camera.view);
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

stock_renderer *stock_create(mrw_offscreen *offscreen, const mrw_renderer *renderer,
                             const bench_scene *scene)
{
    stock_renderer *stock = sample_allocate(1, sizeof *stock);
    stock->scene = scene;
    stock_shader_init(&stock->shader);
    if (!offscreen)
        return stock;
    stock->has_gl = true;
    if (!gladLoadGLContextUserPtr(&stock->gl, find_function, offscreen))
        bench_fail("the baselines", "cannot load GL's functions");
    upload_skins(&stock->gl, renderer, &scene->bodies);
    upload_skins(&stock->gl, renderer, &scene->carried);
    set_lasting_state(stock);
    return stock;
}

void stock_destroy(stock_renderer *stock)
{
    free(stock);
}

static void set_raster(stock_renderer *stock, blending blend, bool masked)
{
    const GladGLContext *gl = &stock->gl;
    if (masked != stock->masked)
        (masked ? gl->Enable : gl->Disable)(GL_ALPHA_TEST);
    if ((blend == OPAQUE) != (stock->blend == OPAQUE))
        (blend == OPAQUE ? gl->Disable : gl->Enable)(GL_BLEND);
    if ((blend == ADDITIVE) != (stock->blend == ADDITIVE))
        gl->DepthMask(blend != ADDITIVE);
    if (blend != stock->blend && blend == ADDITIVE)
        gl->BlendFunc(GL_ONE, GL_ONE);
    if (blend != stock->blend && blend == TRANSLUCENT)
        gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    stock->blend = blend;
    stock->masked = masked;
}

static void set_mesh_state(stock_renderer *stock, const bench_entity *entity,
                           const stock_mesh *mesh)
{
    blending blend = mesh->flags & MRW_TEXTURE_ADDITIVE ? ADDITIVE : OPAQUE;
    set_raster(stock, entity->render_mode == MRW_RENDER_NORMAL ? blend : TRANSLUCENT,
               mesh->flags & MRW_TEXTURE_MASKED);
    GLuint texture = entity->model->textures[mesh->texture][entity->team];
    if (texture != stock->texture)
        stock->gl.BindTexture(GL_TEXTURE_2D, texture);
    stock->texture = texture;
}

static uint64_t draw_runs(const stock_renderer *stock, const stock_mesh *mesh)
{
    if (!stock->has_gl)
        return mesh->run_count;
    const GladGLContext *gl = &stock->gl;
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

static uint64_t draw_entity(stock_renderer *stock, const bench_entity *entity, stock_method method)
{
    uint64_t draw_calls = 0;
    stock_shade_entity(&stock->shader, entity);
    for (uint32_t i = 0; i < entity->model->part_count; i++) {
        const stock_part *part = &entity->model->parts[i];
        stock_shade_part(&stock->shader, entity, part);
        for (const stock_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count;
             mesh++) {
            stock_shade_mesh(&stock->shader, stock->scene, entity, part, mesh);
            if (stock->has_gl)
                set_mesh_state(stock, entity, mesh);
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
        set_raster(stock, OPAQUE, false);
    return draw_calls;
}

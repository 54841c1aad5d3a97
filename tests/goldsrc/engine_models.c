/* The model engine's memory: each header has just the bytes that the real engine would keep, so the
 * sanitizers catch a read past them. */
#include "engine_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define TEXTURE_MAX_ANISOTROPY 0x84FE

static void bind_name(GLuint name)
{
    engine_require_true_cache();
    if (engine.cached_texture != name)
        engine.gl.BindTexture(GL_TEXTURE_2D, name);
    engine.cached_texture = name;
}

void engine_require_true_cache(void)
{
    GLint bound = 0;
    engine.gl.GetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    assert_int_equal(bound, engine.cached_texture);
}

static void write_image(const uint8_t *rgba, uint32_t width, uint32_t height)
{
    engine.gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, rgba);
    engine.gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    float anisotropy = engine.host == MRW_SHADING_GOLDSRC ? engine_value("gl_ansio") : 0;
    if (anisotropy > 1)
        engine.gl.TexParameterf(GL_TEXTURE_2D, TEXTURE_MAX_ANISOTROPY, anisotropy);
}

static void write_texture(const loaded_texture *texture)
{
    static const uint8_t sprite[] = {255, 255, 255, 255, 90, 90, 90, 255,
                                     150, 150, 150, 255, 30, 30, 30, 255};
    bind_name(texture->name);
    if (!engine.offscreen)
        return;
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

void engine_upload_textures(void)
{
    engine.gl.BindTexture(GL_TEXTURE_2D, engine.cached_texture = 0);
    engine.team_texture_count = 0;
    for (uint32_t slot = SHELL_SPRITE_SLOT; slot < engine.texture_count; slot++) {
        engine.gl.GenTextures(1, &engine.textures[slot].name);
        write_texture(&engine.textures[slot]);
    }
}

void engine_bind_slot(int32_t slot)
{
    bind_name(engine.textures[slot].name);
}

static int32_t current_owner(void)
{
    if (engine.host == MRW_SHADING_GOLDSRC)
        return engine.entity->base.index;
    return engine.entity == engine.view_model ? -1 : engine.entity->base.current.number;
}

static void delete_team_texture(team_texture *copy)
{
    bind_name(0);
    if (engine.offscreen)
        engine.gl.DeleteTextures(1, &copy->texture.name);
    *copy = engine.team_textures[--engine.team_texture_count];
}

/* Xash3D rewrites a texture for other colours. Otherwise the engines free it. */
static void update_team_textures(void)
{
    bool changed = false;
    for (uint32_t i = engine.team_texture_count; i-- > 0;) {
        team_texture *copy = &engine.team_textures[i];
        bool same_model = copy->render_model == engine.render_model;
        if (copy->owner != current_owner() ||
            (same_model && !memcmp(&copy->texture.colors, &engine.colors, sizeof engine.colors)))
            continue;
        if (!changed)
            engine_will_draw("rewrite");
        changed = true;
        copy->texture.colors = engine.colors;
        if (same_model && engine.host == MRW_SHADING_XASH3D)
            write_texture(&copy->texture);
        else
            delete_team_texture(copy);
    }
}

void engine_set_team_colors(int top, int bottom)
{
    engine.colors = (mrw_team_colors){(uint8_t)top, (uint8_t)bottom};
    engine.has_colors = true;
    if (engine.host == MRW_SHADING_XASH3D)
        update_team_textures();
}

static GLuint find_skin(int32_t slot)
{
    const loaded_texture *shared = &engine.textures[slot];
    bool goldsrc = engine.host == MRW_SHADING_GOLDSRC;
    if (!mrw_model_get_texture(engine.poser, shared->model, shared->index)->team_colored ||
        !(goldsrc ? engine.entity->base.index > 0 : engine.has_colors))
        return shared->name;
    if (goldsrc)
        update_team_textures();
    team_texture *copy = engine.team_textures;
    for (; copy < engine.team_textures + engine.team_texture_count; copy++) {
        if (copy->owner == current_owner() && copy->slot == slot)
            return copy->texture.name;
    }
    REQUIRE(engine.team_texture_count++ < ENGINE_MAX_TEAM_TEXTURES);
    *copy = (team_texture){*shared, current_owner(), slot, engine.render_model};
    copy->texture.colors = engine.colors;
    engine.gl.GenTextures(1, &copy->texture.name);
    write_texture(&copy->texture);
    return copy->texture.name;
}

void engine_bind_skin(int32_t slot)
{
    bind_name(find_skin(slot));
}

/* Here the slots stay the model's, and the entity's copy is found when one is turned to a name. */
const void *engine_current_textures(const engine_entity *entity)
{
    REQUIRE(entity == &engine.entity->base);
    return RECORDS(uint8_t, engine.header, engine.header->textures.offset);
}

/* The context has no stencil buffer. */
intptr_t engine_get_parameter(int which, int argument)
{
    return which == ENGINE_PARAMETER_GL_TEXTURE ? (intptr_t)find_skin(argument) : 0;
}

/* A record's offset of its pixels becomes a slot of the engine's. */
static void load_textures(mrw_mdl_header *header, mrw_model_id model)
{
    for (int32_t i = 0; i < header->textures.count; i++) {
        REQUIRE(engine.texture_count < ENGINE_MAX_TEXTURES);
        mrw_mdl_texture *records = RECORDS(mrw_mdl_texture, header, header->textures.offset);
        records[i].pixels = (int32_t)engine.texture_count;
        loaded_texture *texture = &engine.textures[engine.texture_count++];
        *texture = (loaded_texture){.model = model, .index = (uint32_t)i};
        engine.gl.GenTextures(1, &texture->name);
        write_texture(texture);
    }
}

static size_t kept_size(const mrw_mdl_header *header)
{
    bool drops_pixels = engine.host == MRW_SHADING_GOLDSRC && header->textures.offset != 0;
    return (size_t)(drops_pixels ? header->pixel_data : header->length);
}

static mrw_mdl_header *copy_header(const mrw_mdl_header *header, size_t extra)
{
    mrw_mdl_header *copy = malloc(kept_size(header) + extra);
    REQUIRE(copy);
    return memcpy(copy, header, kept_size(header));
}

/* Xash3D puts the companion's records and skin table behind the model. */
static mrw_mdl_header *join(const mrw_mdl_header *model, const mrw_mdl_header *companion)
{
    size_t records = (size_t)companion->textures.count * sizeof(mrw_mdl_texture);
    size_t skins = (size_t)companion->skin_families.count * (size_t)companion->skin_references * 2;
    mrw_mdl_header *joined = copy_header(model, records + skins);
    memcpy((uint8_t *)joined + model->length,
           (const uint8_t *)companion + companion->textures.offset, records + skins);
    joined->textures = (mrw_mdl_table){companion->textures.count, model->length};
    joined->skin_references = companion->skin_references;
    joined->skin_families =
        (mrw_mdl_table){companion->skin_families.count, model->length + (int32_t)records};
    joined->length += (int32_t)(records + skins);
    return joined;
}

static loaded_model *add_model(const char *name, mrw_mdl_header *header, mrw_model_id id)
{
    REQUIRE(engine.model_count < ENGINE_MAX_MODELS);
    loaded_model *model = &engine.models[engine.model_count++];
    *model = (loaded_model){.base = {.type = ENGINE_MODEL_IS_STUDIO, .flags = header->flags},
                            .header = header,
                            .id = id};
    snprintf(model->base.name, sizeof model->base.name, "%s", name);
    load_textures(header, id);
    return model;
}

engine_model *model_engine_load(sample_files files)
{
    mrw_model_id id = mrw_model_load_memory(engine.poser, files.files, files.count, &test_error);
    assert_ok(!mrw_model_is_null(id));
    const mrw_mdl_header *header = files.files[0].data;
    const mrw_mdl_header *companion = header->textures.count == 0 ? files.files[1].data : NULL;
    bool joins = companion && engine.host == MRW_SHADING_XASH3D;
    loaded_model *model = add_model(files.files[0].name,
                                    joins ? join(header, companion) : copy_header(header, 0), id);
    model->is_cached = true;
    if (companion && !joins)
        add_model(files.files[1].name, copy_header(companion, 0), id);
    sample_files_free(&files);
    return &model->base;
}

void model_engine_unload_all(void)
{
    for (uint32_t i = 0; i < engine.model_count; i++)
        free(engine.models[i].header);
    for (uint32_t slot = SHELL_SPRITE_SLOT + 1; engine.offscreen && slot < engine.texture_count;
         slot++) {
        bind_name(0);
        engine.gl.DeleteTextures(1, &engine.textures[slot].name);
    }
    while (engine.team_texture_count > 0)
        delete_team_texture(engine.team_textures);
    engine.model_count = 0;
    engine.texture_count = SHELL_SPRITE_SLOT + 1;
    engine.header = NULL;
    mrw_change_map(engine.poser);
}

void model_engine_relocate(engine_model *model)
{
    loaded_model *loaded = (loaded_model *)model;
    mrw_mdl_header *old = loaded->header;
    loaded->header = copy_header(old, 0);
    if (engine.header == old)
        engine.header = loaded->header;
    free(old);
}

mrw_mdl_header *engine_model_data(engine_model *model)
{
    loaded_model *loaded = (loaded_model *)model;
    if (!loaded->is_cached) {
        loaded->is_cached = true;
        engine_calls(CALL_LOAD);
    }
    return loaded->header;
}

engine_model *engine_model_for_name(const char *name, int fatal_if_missing)
{
    for (uint32_t i = 0; i < engine.model_count; i++) {
        if (strcasecmp(engine.models[i].base.name, name) == 0) {
            engine_model_data(&engine.models[i].base);
            return &engine.models[i].base;
        }
    }
    REQUIRE(!fatal_if_missing);
    return NULL;
}

mrw_mdl_header *engine_texture_header(mrw_mdl_header *header)
{
    for (uint32_t i = 0; header->textures.offset == 0 && i + 1 < engine.model_count; i++) {
        if (engine.models[i].header == header)
            return engine.models[i + 1].header;
    }
    return header;
}

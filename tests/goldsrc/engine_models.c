/* The model engine's memory: each header has just the bytes that the real engine would keep, so the
 * sanitizers catch a read past them. */
#include "engine_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    for (uint32_t slot = SHELL_SPRITE_SLOT; slot < engine.texture_count; slot++) {
        engine.gl.GenTextures(1, &engine.textures[slot].name);
        write_texture(&engine.textures[slot]);
    }
}

void engine_bind_slot(int32_t slot)
{
    loaded_texture *texture = &engine.textures[slot];
    const mrw_texture_info *info =
        mrw_model_get_texture(engine.poser, texture->model, texture->index);
    if (info && info->team_colored &&
        memcmp(&texture->colors, &engine.entity->colors, sizeof texture->colors) != 0) {
        texture->colors = engine.entity->colors;
        write_texture(texture);
    }
    bind_name(texture->name);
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
    *model = (loaded_model){.base.flags = header->flags, .header = header, .id = id};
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

/* The fake engine's textures: their slots, its record of the bound one, and team colours. */
#include "fake_engine/engine.h"

#include <string.h>

static void bind_name(GLuint name)
{
    mrw_fake_check_texture_cache();
    if (mrw_fake.cached_texture != name)
        mrw_fake.gl.BindTexture(GL_TEXTURE_2D, name);
    mrw_fake.cached_texture = name;
}

void mrw_fake_check_texture_cache(void)
{
    GLint bound = 0;
    mrw_fake.gl.GetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    mrw_fake_expect((GLuint)bound == mrw_fake.cached_texture, "GL_Bind",
                    "the bound texture is not the one that the engine last bound");
}

static void write_texture(const loaded_texture *texture)
{
    bind_name(texture->name);
    if (mrw_fake.rasterizer)
        mrw_fake.rasterizer->write_texture(texture);
}

void mrw_fake_upload_textures(void)
{
    mrw_fake.gl.BindTexture(GL_TEXTURE_2D, mrw_fake.cached_texture = 0);
    mrw_fake.team_texture_count = 0;
    for (uint32_t slot = SHELL_SPRITE_SLOT; slot < mrw_fake.texture_count; slot++) {
        mrw_fake.gl.GenTextures(1, &mrw_fake.textures[slot].name);
        write_texture(&mrw_fake.textures[slot]);
    }
}

void mrw_fake_bind_slot(int32_t slot)
{
    bind_name(mrw_fake.textures[slot].name);
}

static int32_t current_owner(void)
{
    if (mrw_fake.host == MRW_SHADING_GOLDSRC)
        return mrw_fake.entity->base.index;
    return mrw_fake.entity == mrw_fake.view_model ? -1 : mrw_fake.entity->base.current.number;
}

static void delete_team_texture(team_texture *copy)
{
    bind_name(0);
    mrw_fake.gl.DeleteTextures(1, &copy->texture.name);
    *copy = mrw_fake.team_textures[--mrw_fake.team_texture_count];
}

/* Xash3D rewrites a texture for other colours. Otherwise the engines free it. */
static void update_team_textures(void)
{
    bool changed = false;
    for (uint32_t i = mrw_fake.team_texture_count; i-- > 0;) {
        team_texture *copy = &mrw_fake.team_textures[i];
        bool same_model = copy->render_model == mrw_fake.render_model;
        if (copy->owner != current_owner() ||
            (same_model &&
             !memcmp(&copy->texture.colors, &mrw_fake.colors, sizeof mrw_fake.colors)))
            continue;
        if (!changed)
            mrw_fake_will_draw("rewrite");
        changed = true;
        copy->texture.colors = mrw_fake.colors;
        if (same_model && mrw_fake.host == MRW_SHADING_XASH3D)
            write_texture(&copy->texture);
        else
            delete_team_texture(copy);
    }
}

void mrw_fake_set_team_colors(int top, int bottom)
{
    mrw_fake.colors = (mrw_team_colors){(uint8_t)top, (uint8_t)bottom};
    mrw_fake.has_colors = true;
    if (mrw_fake.host == MRW_SHADING_XASH3D)
        update_team_textures();
}

static GLuint find_skin(int32_t slot)
{
    const loaded_texture *shared = &mrw_fake.textures[slot];
    bool goldsrc = mrw_fake.host == MRW_SHADING_GOLDSRC;
    const mrw_texture_info *info =
        mrw_model_get_texture(mrw_fake.poser, shared->model, shared->index);
    if (!info || !info->team_colored ||
        !(goldsrc ? mrw_fake.entity->base.index > 0 : mrw_fake.has_colors))
        return shared->name;
    if (goldsrc)
        update_team_textures();
    team_texture *copy = mrw_fake.team_textures;
    for (; copy < mrw_fake.team_textures + mrw_fake.team_texture_count; copy++) {
        if (copy->owner == current_owner() && copy->slot == slot)
            return copy->texture.name;
    }
    if (!mrw_fake_expect(mrw_fake.team_texture_count < ENGINE_MAX_TEAM_TEXTURES, "StudioSetupSkin",
                         "the entities have over 2,048 team-coloured textures"))
        return shared->name;
    mrw_fake.team_texture_count++;
    *copy = (team_texture){*shared, current_owner(), slot, mrw_fake.render_model};
    copy->texture.colors = mrw_fake.colors;
    mrw_fake.gl.GenTextures(1, &copy->texture.name);
    write_texture(&copy->texture);
    return copy->texture.name;
}

void mrw_fake_bind_skin(int32_t slot)
{
    bind_name(find_skin(slot));
}

/* Here the slots stay the model's, and the entity's copy is found when one is turned to a name. */
const void *mrw_fake_current_textures(const engine_entity *entity)
{
    mrw_fake_expect(entity == &mrw_fake.entity->base, "StudioGetTexture",
                    "it is not the current entity");
    return RECORDS(uint8_t, mrw_fake.header, mrw_fake.header->textures.offset);
}

/* The context has no stencil buffer. */
intptr_t mrw_fake_get_parameter(int which, int argument)
{
    return which == ENGINE_PARAMETER_GL_TEXTURE ? (intptr_t)find_skin(argument) : 0;
}

/* A record's offset of its pixels becomes a slot of the engine's. */
void mrw_fake_load_textures(mrw_mdl_header *header, mrw_model_id model)
{
    for (int32_t i = 0; i < header->textures.count; i++) {
        assert(mrw_fake.texture_count < ENGINE_MAX_TEXTURES);
        mrw_mdl_texture *records = RECORDS(mrw_mdl_texture, header, header->textures.offset);
        records[i].pixels = (int32_t)mrw_fake.texture_count;
        loaded_texture *texture = &mrw_fake.textures[mrw_fake.texture_count++];
        *texture = (loaded_texture){.model = model, .index = (uint32_t)i};
        mrw_fake.gl.GenTextures(1, &texture->name);
        write_texture(texture);
    }
}

void mrw_fake_delete_textures(void)
{
    while (mrw_fake.texture_count > SHELL_SPRITE_SLOT + 1) {
        bind_name(0);
        mrw_fake.gl.DeleteTextures(1, &mrw_fake.textures[--mrw_fake.texture_count].name);
    }
    while (mrw_fake.team_texture_count > 0)
        delete_team_texture(mrw_fake.team_textures);
}

/* The models and entities that the interceptor's tests are played with. */
#include "game.h"

#include <stdio.h>
#include <string.h>

#define MAX_MESHES 32

static void write_square(sample_corner corners[6], uint32_t place)
{
    static const int clockwise[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    float step = (float)place * 6;
    for (int i = 0; i < 6; i++) {
        int right = clockwise[i][0], down = clockwise[i][1];
        corners[i] = (sample_corner){
            .position = {step, (right ? -14.0f : 14.0f) - step, (down ? 20.0f : 48.0f) + step},
            .normal = {-1, 0, 0},
            .s = (int16_t)(right * 4),
            .t = (int16_t)(down * 2)};
    }
}

static const sample_texture *textures(void)
{
    static const uint8_t plain[] = {0, 1, 2, 3, 3, 2, 1, 0},
                         holed[] = {0, 1, 2, 255, 2, 0, 255, 255};
    static const uint8_t team[] = {160, 160, 200, 200, 1, 1, 2, 2};
    static const mrw_rgb palette[256] = {
        {220, 60, 30},  {40, 190, 70},         {50, 80, 230},
        {230, 220, 90}, [160] = {240, 20, 20}, [200] = {200, 30, 30}};
    static const sample_texture all[] = {
        {"opaque", 0, 4, 2, plain, palette, 0},
        {"masked", MRW_TEXTURE_MASKED, 4, 2, holed, palette, 0},
        {"chrome", MRW_TEXTURE_CHROME, 2, 4, plain, palette, 0},
        {"additive", MRW_TEXTURE_ADDITIVE, 4, 2, plain, palette, 0},
        {"DM_Base.bmp", 0, 4, 2, team, palette, 0},
    };
    return all;
}

sample_files game_write(const char *name, const char *letters, bool texture_companion)
{
    static const int16_t skins[] = {0, 1, 2, 3, 4, 2, 1, 0, 3, 4};
    sample_corner corners[MAX_MESHES][6];
    sample_mesh meshes[MAX_MESHES];
    sample_submodel submodels[MAX_MESHES] = {{.name = "first", .meshes = meshes}};
    sample_body_part parts[MAX_MESHES] = {{.submodels = submodels, .submodel_count = 1}};
    sample_submodel *submodel = submodels;
    uint32_t mesh_count = 0, part_count = 1;
    REQUIRE(strlen(letters) < MAX_MESHES);
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == ' ' || *letter == '/') {
            *++submodel = (sample_submodel){.name = "later", .meshes = &meshes[mesh_count]};
            if (*letter == ' ')
                parts[part_count++].submodels = submodel;
            parts[part_count - 1].submodel_count++;
            continue;
        }
        write_square(corners[mesh_count], mesh_count);
        meshes[mesh_count] =
            (sample_mesh){corners[mesh_count], 2, (int32_t)strcspn("omcat", (char[]){*letter, 0})};
        mesh_count++;
        submodel->mesh_count++;
    }
    return sample_write(&(sample_model){.name = name,
                                        .body_parts = parts,
                                        .body_part_count = part_count,
                                        .textures = textures(),
                                        .texture_count = 5,
                                        .skins = skins,
                                        .skin_count = 2,
                                        .texture_companion = texture_companion});
}

scene_entity game_entity(const char *letters)
{
    char name[32];
    snprintf(name, sizeof name, "models/%u.mdl", engine.model_count);
    engine_model *model = model_engine_load(game_write(name, letters, false));
    return game_numbered((scene_entity){.base.model = model}, (int32_t)engine.model_count);
}

scene_entity game_numbered(scene_entity entity, int32_t index)
{
    entity.base.index = entity.base.current.number = index;
    return entity;
}

scene_entity game_in_mode(scene_entity entity, mrw_render_mode mode, int amount)
{
    entity.base.current.render_mode = (int32_t)mode;
    entity.base.current.render_amount = amount;
    return entity;
}

scene_entity game_with_shell(scene_entity entity)
{
    entity.base.current.render_effect = ENGINE_EFFECT_GLOW_SHELL;
    entity.base.current.render_color = (mrw_rgb){20, 90, 160};
    if (entity.base.current.render_mode == MRW_RENDER_NORMAL)
        entity.base.current.render_amount = 200;
    return entity;
}

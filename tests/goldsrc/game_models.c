/* The models and entities that the interceptor's tests are played with. */
#include "game.h"

#include <stdio.h>

sample_files game_write(const char *name, const char *letters, bool texture_companion)
{
    return mrw_fake_write_model(name, letters, texture_companion);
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

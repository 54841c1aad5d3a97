/* What the model engine's own files share. */
#ifndef TESTS_GOLDSRC_ENGINE_PARTS_H
#define TESTS_GOLDSRC_ENGINE_PARTS_H

#include "model_engine.h"

#define SHELL_SPRITE_SLOT 1
#define RECORDS(type, header, offset) ((type *)(void *)((uint8_t *)(header) + (offset)))

static inline void engine_calls(engine_call call)
{
    if (engine.call)
        engine.call(call);
}

static inline void engine_will_draw(const char *what)
{
    if (engine.will_draw)
        engine.will_draw(what);
}

/* Fills in the functions that the engine uses with ones that keep state and draw nothing. */
void fake_gl_load(GladGLContext *gl);
mrw_gl_function fake_gl_find(const char *name);

void engine_fill_tables(void);
float engine_value(const char *name);
engine_variable *engine_find_variable(const char *name);

mrw_mdl_header *engine_model_data(engine_model *model);
engine_model *engine_model_for_name(const char *name, int fatal_if_missing);
mrw_mdl_header *engine_texture_header(mrw_mdl_header *header);

/* Both bind through the cache. The second takes the current entity's copy, if it is to have one. */
void engine_bind_slot(int32_t slot);
void engine_bind_skin(int32_t slot);
void engine_set_team_colors(int top, int bottom);
const void *engine_current_textures(const engine_entity *entity);
intptr_t engine_get_parameter(int which, int argument);
void engine_require_true_cache(void);
void engine_upload_textures(void);

void engine_draw_points(void);
mrw_vec3 engine_place_vertex(int16_t vertex);

void engine_find_light(engine_entity *entity, engine_lighting *lighting);
engine_color engine_sample_light(const mrw_vec3 *start, const mrw_vec3 *end, mrw_vec3 *spot,
                                 mrw_vec3 *direction);
void engine_draw_shadow(void);
void engine_draw_sprite_shadow(int sprite, float *a, float *b, float *c, float *d);

/* The client's StudioDrawModel. Without `draws` it only sets up the bones. */
void client_draw_model(bool draws);

#endif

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
void paper_gl_load(GladGLContext *gl);
mrw_gl_function paper_gl_find(const char *name);

void engine_fill_tables(void);
float engine_value(const char *name);
engine_variable *engine_find_variable(const char *name);

mrw_mdl_header *engine_model_data(engine_model *model);
engine_model *engine_model_for_name(const char *name, int fatal_if_missing);
mrw_mdl_header *engine_texture_header(mrw_mdl_header *header);

/* Binds through the cache. A team-coloured skin is first rewritten for the current entity. */
void engine_bind_slot(int32_t slot);
void engine_require_true_cache(void);
void engine_upload_textures(void);

void engine_draw_points(void);

/* The client's StudioDrawModel. Without `draws` it only sets up the bones. */
void client_draw_model(bool draws);

#endif

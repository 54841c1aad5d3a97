/* The fake engine as these tests use it: a failure ends the test, and on a real context it draws.
 */
#ifndef TESTS_GOLDSRC_MODEL_ENGINE_H
#define TESTS_GOLDSRC_MODEL_ENGINE_H

#include "fake_engine/engine.h"
#include "support/testing.h"

/* An installed library may export no name as plain as this. */
#define engine mrw_fake

extern const engine_rasterizer model_engine_rasterizer;

/* `offscreen` is a current compatibility context with a square picture, or NULL. */
void model_engine_open(mrw_shading host, mrw_offscreen *offscreen);
void model_engine_close(void);

/* Uploads every skin to another context, as after a video restart. */
void model_engine_move_to(mrw_offscreen *offscreen);

/* For mrw_interceptor_desc. */
mrw_gl_function model_engine_find_gl(void *user, const char *name);

/* Takes the files, and frees them. */
engine_model *model_engine_load(sample_files files);

/* Registers the variable if it is new. */
engine_variable *model_engine_set(const char *name, const char *value);

void model_engine_frame(scene_entity *entities, size_t count);

#endif

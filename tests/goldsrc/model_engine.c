#include "model_engine.h"

mrw_gl_function model_engine_find_gl(void *user, const char *name)
{
    return engine.offscreen ? mrw_offscreen_get_proc_address(engine.offscreen, name)
                            : mrw_fake_engine_get_proc_address(user, name);
}

void model_engine_move_to(mrw_offscreen *offscreen)
{
    engine.offscreen = offscreen;
    engine.rasterizer = &model_engine_rasterizer;
    REQUIRE(mrw_gl_load(&engine.gl, model_engine_find_gl, NULL));
    mrw_fake_start_context();
}

void model_engine_open(mrw_shading host, mrw_offscreen *offscreen)
{
    /* A test that failed has left its own behind, perhaps without its context. */
    engine.poser = NULL;
    assert_ok(mrw_fake_engine_create(&(mrw_fake_engine_desc){.host = host}, &test_error));
    engine.trims_headers = true;
    if (offscreen)
        model_engine_move_to(offscreen);
}

void model_engine_close(void)
{
    mrw_fake_engine_destroy(&engine);
    if (engine.fault.code != MRW_OK)
        test_stop(engine.fault.message, __FILE__, __LINE__);
}

engine_model *model_engine_load(sample_files files)
{
    engine_model *model = mrw_fake_load(files.files, files.count, &test_error);
    assert_ok(model);
    sample_files_free(&files);
    return model;
}

engine_variable *model_engine_set(const char *name, const char *value)
{
    assert_ok(mrw_fake_engine_set_variable(&engine, name, value, &test_error));
    return mrw_fake_find_variable(name);
}

void model_engine_frame(scene_entity *entities, size_t count)
{
    assert_ok(mrw_fake_draw_frame(entities, count, &test_error));
}
